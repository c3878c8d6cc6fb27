//! The order of battle in an MSDL document: its units and equipment, and whose they are.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use cgf_pdu::Force;
use cgf_terrain::Geodetic;
use cgf_text::printable;

use super::location::location;
use super::xml::Element;

/// The most links that are followed in a chain of command or allegiance, so that a circular chain
/// ends.
const CHAIN_MAX: usize = 32;
/// The echelons that a symbol's twelfth letter stands for, from `A` on.
const ECHELONS: [&str; 10] = [
    "team",
    "squad",
    "section",
    "platoon",
    "company",
    "battalion",
    "regiment",
    "brigade",
    "division",
    "corps",
];

/// A unit, or an item of equipment.
pub struct Item<'a> {
    pub is_unit: bool,
    pub line: usize,
    pub name: &'a str,
    /// The item's MIL-STD-2525B code.
    pub symbol: &'a str,
    /// A unit's echelon, in lower case.
    pub echelon: String,
    /// An item of equipment's, such as `M1A1`.
    pub model: &'a str,
    pub quantity: &'a str,
    pub heading_deg: f64,
    pub formation: &'a str,
    /// The index of the unit that commands or holds this item.
    pub superior: Option<usize>,
    /// The item's own place, or else the place of its nearest superior.
    pub place: Result<Geodetic, String>,
    pub force: Option<Force>,
}

/// Reads the units, then the equipment. The side named by `friendly` is ours. By default that is
/// the side with a name like Friendly or Blue, or else the first side.
pub fn read<'a>(root: &'a Element, friendly: Option<&str>) -> anyhow::Result<Vec<Item<'a>>> {
    let is_msdl = root.name.eq_ignore_ascii_case("MilitaryScenario");
    ensure!(
        is_msdl,
        "the document is <{}>, and MSDL's is <MilitaryScenario>",
        printable(&root.name)
    );
    let forces = forces(root, friendly)?;
    let list = |path, name| root.at(path).into_iter().flat_map(move |it| it.all(name));
    let units: Vec<_> = list("Organizations/Units", "Unit").collect();
    let by_handle: HashMap<_, _> = units
        .iter()
        .map(|it| handle(it, &["ObjectHandle"]))
        .zip(0..)
        .collect();
    let elements: Vec<_> = units
        .iter()
        .copied()
        .chain(list("Organizations/Equipment", "EquipmentItem"))
        .collect();
    let superior = |index: &usize| {
        let superior = handle(
            elements[*index],
            &[
                "Relations/ForceRelation/ForceRelationData/CommandRelation/CommandingSuperiorHandle",
                "Relations/HoldingOrganization/OwnerData/UnitOwnerHandle",
            ],
        );
        by_handle
            .get(&superior)
            .copied()
            .filter(|_| !superior.is_empty())
    };
    let side = |element: &Element| {
        forces.get(&handle(
            element,
            &[
                "Relations/ForceRelation/ForceRelationData/ForceSideHandle",
                "Relations/HoldingOrganization/OwnerData/ForceOwnerHandle",
            ],
        ))
    };
    let item = |(index, element): (usize, &&'a Element)| {
        let chain = || {
            std::iter::successors(Some(index), superior)
                .take(CHAIN_MAX)
                .map(|it| elements[it])
        };
        let symbol = element.text("SymbolIdentifier");
        let letter = |at: usize| {
            symbol
                .as_bytes()
                .get(at)
                .map_or(b'-', u8::to_ascii_uppercase)
        };
        let by_symbol = ECHELONS
            .get(usize::from(letter(11).wrapping_sub(b'A')))
            .copied();
        let echelon = Some(element.text("UnitSymbolModifiers/Echelon")).filter(|it| !it.is_empty());
        let heading = element.text("Disposition/DirectionOfMovement").parse().ok();
        let place = chain().find_map(|it| it.at("Disposition/Location"));
        let affiliation = match letter(1) {
            b'F' | b'A' => Some(Force::FRIENDLY),
            b'H' | b'S' | b'J' | b'K' => Some(Force::OPPOSING),
            b'N' => Some(Force::NEUTRAL),
            _ => None,
        };
        Item {
            is_unit: index < units.len(),
            line: element.line,
            name: element.text("Name"),
            symbol,
            echelon: echelon.or(by_symbol).unwrap_or_default().to_lowercase(),
            model: element.text("EquipmentSymbolModifiers/EquipmentType"),
            quantity: element.text("EquipmentSymbolModifiers/Quantity"),
            heading_deg: heading.filter(|it: &f64| it.abs() <= 360.0).unwrap_or(0.0),
            formation: element.text("Disposition/OwnFormation/FormationData/GroundFormationType"),
            superior: superior(&index).filter(|_| chain().count() < CHAIN_MAX),
            place: place
                .ok_or("it has no location".to_owned())
                .and_then(location),
            force: chain().find_map(side).copied().or(affiliation),
        }
    };
    Ok(elements.iter().enumerate().map(item).collect())
}

/// The handle at the first of the paths that has a handle.
fn handle(element: &Element, paths: &[&str]) -> String {
    let found = paths
        .iter()
        .map(|path| element.text(path))
        .find(|it| !it.is_empty());
    found.unwrap_or_default().to_lowercase()
}

/// The force of each `ForceSide`, by its handle: how its side and ours regard each other.
fn forces(root: &Element, friendly: Option<&str>) -> anyhow::Result<HashMap<String, Force>> {
    let all: Vec<_> = root
        .at("ForceSides")
        .into_iter()
        .flat_map(|it| it.all("ForceSide"))
        .collect();
    let own = |it: &Element| handle(it, &["ObjectHandle"]);
    let by_handle: HashMap<_, _> = all.iter().map(|it| (own(it), *it)).collect();
    let side_of = |force: &Element| {
        let liege = |it: &&Element| by_handle.get(&handle(it, &["AllegianceHandle"])).copied();
        own(std::iter::successors(Some(force), liege)
            .take(CHAIN_MAX)
            .last()
            .unwrap_or(force))
    };
    let name = |it: &Element| it.text("ForceSideName").to_lowercase();
    let ours = match friendly {
        Some(wanted) => Some(
            all.iter()
                .find(|it| name(it) == wanted.trim().to_lowercase())
                .with_context(|| {
                    let names: Vec<_> = all
                        .iter()
                        .take(20)
                        .map(|it| it.text("ForceSideName"))
                        .collect();
                    format!(
                        "no side is named `{}`; there are {}",
                        printable(wanted),
                        printable(&names.join(", "))
                    )
                })?,
        ),
        None => (all.iter().find(|it| {
            ["friend", "blu"]
                .iter()
                .any(|word| name(it).starts_with(word))
        }))
        .or(all.first()),
    };
    let ours = ours.map(|it| side_of(it)).unwrap_or_default();

    let mut sides = HashMap::from([(ours.clone(), Force::FRIENDLY)]);
    for (force, side) in all.iter().map(|it| (it, side_of(it))) {
        for association in force
            .at("Associations")
            .into_iter()
            .flat_map(|it| it.all("Association"))
        {
            let regard = match &*association.text("Relationship").to_uppercase() {
                "FR" | "AFR" => Force::FRIENDLY,
                "HO" | "AHO" | "SUSPCT" | "JOKER" | "FAKER" => Force::OPPOSING,
                _ => continue,
            };
            let other = by_handle
                .get(&handle(association, &["AffiliateHandle"]))
                .map(|it| side_of(it));
            match other {
                Some(other) if side == ours => sides.entry(other).or_insert(regard),
                Some(other) if other == ours => sides.entry(side.clone()).or_insert(regard),
                _ => continue,
            };
        }
    }
    let force = |it: &&Element| {
        (
            own(it),
            sides.get(&side_of(it)).copied().unwrap_or(Force::NEUTRAL),
        )
    };
    Ok(all
        .iter()
        .map(force)
        .filter(|(handle, _)| !handle.is_empty())
        .collect())
}
