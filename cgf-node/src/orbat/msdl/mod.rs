//! The order of battle in an MSDL document (SISO-STD-007).

mod location;

use std::collections::HashMap;

use anyhow::Context;
use cgf_text::printable;

use super::model::{Item, Orbat, Origin, inherit};
use super::sides::{Side, forces};
use super::xml::{Element, number};
use location::location;

/// The parts of a document that are not read.
const UNREAD: [&str; 7] = [
    "Environment/ScenarioWeather",
    "Environment/METOC",
    "Overlays",
    "Installations",
    "TacticalGraphics",
    "MOOTWGraphics",
    "Deployment",
];

/// Reads the units, then the equipment. `friendly` names our side.
pub fn read(file: &str, root: &Element, friendly: Option<&str>) -> anyhow::Result<Orbat> {
    let root = root.find("MilitaryScenario").with_context(|| {
        format!(
            "the document is <{}>, and MSDL's is <MilitaryScenario>",
            printable(&root.name)
        )
    })?;
    let list = |path, name| root.at(path).into_iter().flat_map(move |it| it.all(name));
    let sides: Vec<_> = list("ForceSides", "ForceSide").map(side).collect();
    let forces = forces(&sides, friendly)?;
    let units = || list("Organizations/Units", "Unit");
    let mut by_handle: HashMap<_, _> = units()
        .map(|it| it.handle("ObjectHandle"))
        .zip(0..)
        .collect();
    by_handle.remove("");

    let mut orbat = Orbat {
        title: root.text("ScenarioID/name").to_owned(),
        ..Orbat::default()
    };
    for element in units().chain(list("Organizations/Equipment", "EquipmentItem")) {
        let (mut item, mut slips) = (item(file, element), Vec::new());
        let related = |name| {
            element
                .at("Relations")
                .map(|it| it.find_text(name).to_lowercase())
        };
        let superiors = ["CommandingSuperiorHandle", "UnitOwnerHandle"].map(related);
        item.superior = superiors
            .iter()
            .flatten()
            .find_map(|it| by_handle.get(it))
            .copied();
        let sides = ["ForceSideHandle", "ForceOwnerHandle"].map(related);
        item.force = sides
            .iter()
            .flatten()
            .find_map(|it| forces.get(it))
            .copied();
        item.place = element
            .at("Disposition/Location")
            .and_then(|it| location(it, &mut slips));
        orbat
            .notes
            .extend(slips.iter().map(|slip| item.origin.remark(slip)));
        if element
            .find("Holdings")
            .is_some_and(|it| !it.children().is_empty())
        {
            orbat
                .notes
                .push(item.origin.remark("its holdings are not read"));
        }
        orbat.items.push(item);
    }
    inherit(&mut orbat.items);
    distrust_uniform_echelons(&mut orbat);
    for part in UNREAD.iter().filter_map(|path| root.at(path)) {
        if !part.children().is_empty() {
            let reason = format!(
                "this part, with {} entries, is not read",
                part.children().len()
            );
            orbat
                .notes
                .push(Origin::new(file, part.line, &part.name, "").remark(reason));
        }
    }
    Ok(orbat)
}

fn side(element: &Element) -> Side<'_> {
    let associations = element
        .at("Associations")
        .map(Element::children)
        .unwrap_or_default();
    Side {
        handle: element.handle("ObjectHandle"),
        name: element.text("ForceSideName"),
        liege: element.handle("AllegianceHandle"),
        relations: associations
            .iter()
            .map(|it| (it.handle("AffiliateHandle"), it.text("Relationship")))
            .collect(),
    }
}

/// What an element says of itself.
fn item(file: &str, element: &Element) -> Item {
    let origin = Origin::new(
        file,
        element.line,
        element.text("Name"),
        element.text("SymbolIdentifier"),
    );
    let mut item = Item::new(origin, element.is("Unit"));
    let formation = |name| element.text(&format!("Disposition/OwnFormation/{name}"));
    let headings = [
        element.text("Disposition/DirectionOfMovement"),
        formation("FormationOrientation"),
    ];
    item.heading_deg = headings
        .into_iter()
        .filter_map(number)
        .find(|it| it.abs() <= 360.0)
        .unwrap_or(0.0);
    item.formation = formation("FormationData/GroundFormationType").to_owned();
    item.spacing_m = number(formation("FormationSpacing"));
    item.model = element
        .text("EquipmentSymbolModifiers/EquipmentType")
        .to_owned();
    item.quantity = element.text("EquipmentSymbolModifiers/Quantity").to_owned();
    item.echelon = match element.text("UnitSymbolModifiers/Echelon") {
        "" => item.echelon_of_symbol().unwrap_or_default().to_owned(),
        echelon => echelon.to_lowercase(),
    };
    // A land unit's type is that of an aggregate, whose numbers mean other things.
    let dis = element
        .at("Model/EntityType")
        .map(entity_type)
        .unwrap_or_default();
    if !item.is_unit || dis.split('.').nth(1) != Some("1") {
        item.dis = dis;
    }
    item
}

/// Seven numbers, as one text or as an element for each.
fn entity_type(element: &Element) -> String {
    let parts = element
        .descendants()
        .map(Element::own_text)
        .filter(|it| !it.is_empty());
    parts.collect::<Vec<_>>().join(".").replace(':', ".")
}

/// Some servers give every unit one echelon, whatever it is. The symbols then know better.
fn distrust_uniform_echelons(orbat: &mut Orbat) {
    let mut units: Vec<_> = orbat.items.iter_mut().filter(|it| it.is_unit).collect();
    if units.len() < 2 || units.iter().any(|it| it.echelon != units[0].echelon) {
        return;
    }
    for unit in &mut units {
        if let Some(echelon) = unit.echelon_of_symbol().filter(|it| *it != unit.echelon) {
            let reason = format!(
                "every unit is marked `{}`, so its symbol's echelon, {echelon}, is used",
                unit.echelon
            );
            orbat.notes.push(unit.origin.remark(reason));
            unit.echelon = echelon.to_owned();
        }
    }
}
