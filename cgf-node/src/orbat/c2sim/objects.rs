//! The units, platforms and map graphics that C2SIM documents define.

use std::collections::HashMap;

use cgf_pdu::Force;
use cgf_terrain::Geodetic;

use super::values::locations;
use crate::orbat::model::{Graphic, Item, Orbat, Origin};
use crate::orbat::xml::{Element, number};

const UNITS: [&str; 2] = ["Unit", "NonMilitaryOrganization"];
const PLATFORMS: [&str; 5] = [
    "Vehicle",
    "Aircraft",
    "SurfaceVessel",
    "SubsurfaceVessel",
    "Person",
];
const GRAPHICS: [&str; 6] = [
    "Point",
    "Line",
    "Route",
    "Boundary",
    "TacticalArea",
    "TaskGraphic",
];
const DIS_FIELDS: [&str; 7] = [
    "Kind",
    "Domain",
    "Country",
    "Category",
    "SubCategory",
    "Specific",
    "Extra",
];

/// What orders can refer to, by UUID in lower case.
#[derive(Default)]
pub struct Objects {
    /// Indices among the items.
    pub actors: HashMap<String, usize>,
    /// The points of each graphic, and whether they outline an area.
    pub graphics: HashMap<String, (Vec<Geodetic>, bool)>,
}

impl Objects {
    /// Adds the items and the graphics to `orbat`. An order can define graphics too.
    pub fn read(
        documents: &[(String, Element)],
        forces: &HashMap<String, Force>,
        orbat: &mut Orbat,
    ) -> Self {
        let (mut objects, mut actors) = (Self::default(), Vec::new());
        for (file, root) in documents {
            let entities = root
                .descendants()
                .filter(|it| it.is("Entity") || it.is("PlanBody"));
            for entity in entities {
                // The element that says what the entity is lies within a chain of its kinds.
                let element = entity
                    .descendants()
                    .find(|it| it.at("UUID").is_some())
                    .unwrap_or(entity);
                let (uuid, is_any) = (element.handle("UUID"), |names: &[&str]| {
                    names.iter().any(|it| element.is(it))
                });
                let name = [element.text("Name"), element.text("Marking")]
                    .into_iter()
                    .find(|it| !it.is_empty());
                let origin = Origin::new(
                    file,
                    element.line,
                    name.unwrap_or_default(),
                    element.find_text("APP6C-SIDC"),
                );
                if objects.actors.contains_key(&uuid) || objects.graphics.contains_key(&uuid) {
                    orbat
                        .left_out
                        .push(origin.remark("an earlier object has its UUID"));
                } else if is_any(&UNITS) || is_any(&PLATFORMS) {
                    let mut item = item(element, origin, is_any(&UNITS));
                    item.force = forces
                        .get(&element.handle("EntityDescriptor/Side"))
                        .copied();
                    let status = element.find_text("OperationalStatusCode");
                    if !["", "FullyOperational"].contains(&status) {
                        orbat.notes.push(
                            item.origin
                                .remark(format!("it is {status}, but starts undamaged")),
                        );
                    }
                    objects.actors.insert(uuid, orbat.items.len());
                    actors.push((element, orbat.items.len()));
                    add_with_resources(element, item, orbat);
                } else if is_any(&GRAPHICS) {
                    objects.add_graphic(element, origin, orbat);
                } else {
                    orbat
                        .left_out
                        .push(origin.remark(format!("a <{}> is not read", element.name)));
                }
                objects.actors.remove("");
                objects.graphics.remove("");
            }
        }
        for (element, index) in actors {
            let superior = objects
                .actors
                .get(&element.handle("EntityDescriptor/Superior"))
                .copied();
            orbat.items[index].superior = superior
                .filter(|it| orbat.items[*it].is_unit)
                .or(orbat.items[index].superior);
            for subordinate in element.all("Subordinate").filter(|_| element.is("Unit")) {
                if let Some(lower) = objects.actors.get(&subordinate.own_text().to_lowercase()) {
                    orbat.items[*lower].superior.get_or_insert(index);
                }
            }
        }
        objects
    }

    fn add_graphic(&mut self, element: &Element, origin: Origin, orbat: &mut Orbat) {
        match places(element) {
            Ok(points) if !points.is_empty() => {
                let is_area = element.is("TacticalArea");
                self.graphics
                    .insert(element.handle("UUID"), (points.clone(), is_area));
                orbat.graphics.push(Graphic { origin, points });
            }
            fault => orbat
                .left_out
                .push(origin.remark(fault.err().unwrap_or("it has no location".into()))),
        }
    }
}

fn places(element: &Element) -> Result<Vec<Geodetic>, String> {
    let states = element
        .all("CurrentState")
        .flat_map(Element::descendants)
        .chain([element]);
    Ok(states
        .map(locations)
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}

fn item(element: &Element, origin: Origin, is_unit: bool) -> Item {
    let mut item = Item::new(origin, is_unit);
    item.dis = entity_type(element);
    item.place = places(element).map(|all| all.first().copied()).transpose();
    item.heading_deg = number(element.find_text("HeadingAngle"))
        .filter(|it| it.abs() <= 360.0)
        .unwrap_or(0.0);
    let echelon = match &*element.text("EchelonCode").to_uppercase() {
        "TEAM" => Some("team"),
        "SQUAD" => Some("squad"),
        "SECT" | "FLIGHT" => Some("section"),
        "PLT" => Some("platoon"),
        "COY" | "COYG" => Some("company"),
        "BN" | "BNG" | "BATGRP" | "SQDRNA" | "SQDRNM" => Some("battalion"),
        "RGT" | "WING" => Some("regiment"),
        "BDE" | "BDEGRP" => Some("brigade"),
        "DIV" | "CORPS" | "ARMY" | "AG" => Some("division"),
        _ => None,
    };
    item.is_single = echelon.is_none() && !item.dis.is_empty();
    item.echelon = echelon
        .or(item.echelon_of_symbol())
        .unwrap_or_default()
        .to_owned();
    item
}

/// The DIS type, if it is that of a platform or a life form. Many files have types of kind 0.
fn entity_type(element: &Element) -> String {
    let field = |name| {
        element
            .at("SISOEntityType")
            .and_then(|it| it.text(&format!("DIS{name}")).parse().ok())
    };
    let numbers: [u16; 7] = DIS_FIELDS.map(|name| field(name).unwrap_or(0));
    match numbers[0] {
        1 | 3 => numbers.map(|it| it.to_string()).join("."),
        _ => String::new(),
    }
}

/// Adds an item. The platforms among a unit's resources become its equipment.
fn add_with_resources(element: &Element, item: Item, orbat: &mut Orbat) {
    let (file, holder) = (
        item.origin.file.clone(),
        Some(orbat.items.len()).filter(|_| item.is_unit),
    );
    orbat.items.push(item);
    for resource in element.all("Resource") {
        let origin = Origin::new(&file, resource.line, resource.text("Name"), "");
        let mut equipment = Item::new(origin, false);
        let quantities =
            ["OperationalQuantity", "OnHandQuantity"].map(|it| number(resource.text(it)));
        equipment.quantity = quantities
            .into_iter()
            .flatten()
            .next()
            .unwrap_or(1.0)
            .to_string();
        (equipment.dis, equipment.superior) = (entity_type(resource), holder);
        equipment.model = equipment.origin.name.clone();
        match holder.is_some() && !equipment.dis.is_empty() {
            true => orbat.items.push(equipment),
            false => orbat
                .left_out
                .push(equipment.origin.remark("supplies are not read")),
        }
    }
}
