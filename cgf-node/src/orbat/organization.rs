//! What each item of an order of battle becomes.

use cgf_pdu::Force;
use cgf_sim::internal::is_built_in_ship;
use cgf_terrain::Geodetic;

use super::model::{Item, Remark};
use super::symbols::{Found, Symbols, Wanted};

const QUANTITY_MAX: usize = 100;
/// The echelons that are tried, in turn, for a unit that has none.
const SMALLEST: [&str; 4] = ["squad", "section", "platoon", "company"];

/// An item that has a type or a template, a force and a place.
#[derive(Clone, Copy)]
pub struct Mapped<'a> {
    /// The item's type, or its template.
    pub kind: &'a str,
    pub is_template: bool,
    pub place: Geodetic,
    pub quantity: usize,
}

pub struct Organization<'a> {
    /// For each item, what it becomes by itself. A unit that only holds others has nothing.
    pub mapped: Vec<Option<Mapped<'a>>>,
    pub left_out: Vec<Remark>,
    pub notes: Vec<Remark>,
    /// Whether all items are ships. With any other item the ground is land, and ships are left out.
    pub is_at_sea: bool,
}

impl<'a> Organization<'a> {
    pub fn of(items: &[Item], symbols: &'a Symbols) -> Self {
        let mut organization = Self {
            mapped: vec![None; items.len()],
            left_out: Vec::new(),
            notes: Vec::new(),
            is_at_sea: false,
        };
        // If the file lists subunits or equipment for a unit, that list is complete, so the unit
        // gets no template. Equipment comes first, since only what can be used counts.
        let mut has_list = vec![false; items.len()];
        for (index, item) in items.iter().enumerate() {
            let is_mapped = !item.is_unit && organization.add(index, item, symbols);
            if let Some(superior) = item.superior {
                has_list[superior] |=
                    item.is_unit || is_mapped && item.is_member_of(&items[superior]);
            }
        }
        for (index, item) in items.iter().enumerate() {
            if item.is_unit && !has_list[index] {
                organization.add(index, item, symbols);
            }
        }
        organization.choose_ground(items);
        organization
    }

    fn choose_ground(&mut self, items: &[Item]) {
        let is_ship = |it: &Mapped| is_built_in_ship(it.kind);
        self.is_at_sea = self.mapped.iter().flatten().all(is_ship);
        for (item, mapped) in items.iter().zip(&mut self.mapped) {
            if let Some(ship) = mapped.take_if(|it| !self.is_at_sea && is_ship(it)) {
                self.notes.retain(|note| {
                    (&note.origin.file, note.origin.line) != (&item.origin.file, item.origin.line)
                });
                self.left_out.push(item.origin.remark(format!(
                    "the imported ground is flat land; add it as a `{}` when the scenario has a coast",
                    ship.kind
                )));
            }
        }
    }

    /// Maps an item, or says why not.
    fn add(&mut self, index: usize, item: &Item, symbols: &'a Symbols) -> bool {
        match map(item, symbols) {
            Ok((mapped, notes)) => {
                self.mapped[index] = Some(mapped);
                self.notes
                    .extend(notes.iter().map(|note| item.origin.remark(note)));
            }
            Err(reason) => self.left_out.push(item.origin.remark(reason)),
        }
        self.mapped[index].is_some()
    }
}

/// The item as it is mapped, and how that differs from what the file says.
fn map<'a>(item: &Item, symbols: &'a Symbols) -> Result<(Mapped<'a>, Vec<String>), String> {
    let force = item
        .force
        .ok_or("it belongs to no side that the file has")?;
    let place = item
        .place
        .clone()
        .unwrap_or(Err("it has no location".into()))?;
    let (wanted, Found { best, available }) = look_up(item, force, symbols)?;
    let is_template = matches!(wanted, Wanted::Template(_));
    let noun = if is_template { "template" } else { "type" };
    let kind = available.ok_or(format!("this build has no {noun} `{best}`"))?;
    let mut notes = Vec::new();
    match wanted {
        Wanted::Template(echelon) if echelon != item.echelon => {
            notes.push(format!("it has no echelon, and is taken for a {echelon}"));
        }
        Wanted::Type if item.is_unit && !item.is_single => {
            notes.push(format!("no template fits this unit, so it is one `{kind}`"));
        }
        _ => {}
    }
    if kind != best {
        notes.push(format!(
            "this build has no {noun} `{best}`, so `{kind}` stands in"
        ));
    }
    let quantity = match item.quantity.as_str() {
        "" => Some(1),
        text => text
            .parse()
            .ok()
            .filter(|it| (1..=QUANTITY_MAX).contains(it)),
    };
    let quantity = quantity.ok_or(format!("its quantity is not from 1 to {QUANTITY_MAX}"))?;
    Ok((
        Mapped {
            kind,
            is_template,
            place,
            quantity,
        },
        notes,
    ))
}

/// Files list drones and boats as units, so a unit with no template may still have a type.
fn look_up<'a, 'b>(
    item: &'b Item,
    force: Force,
    symbols: &'a Symbols,
) -> Result<(Wanted<'b>, Found<'a>), String> {
    let mut tries = match (item.is_unit, item.is_single) {
        (false, _) => vec![Wanted::Type],
        (true, true) => vec![Wanted::Type, Wanted::Template(&item.echelon)],
        (true, false) => vec![Wanted::Template(&item.echelon), Wanted::Type],
    };
    if item.is_unit && item.echelon.is_empty() {
        tries.extend(SMALLEST.map(Wanted::Template));
    }
    let found = tries
        .into_iter()
        .find_map(|wanted| Some((wanted, symbols.look_up(item, force, wanted)?)));
    found.ok_or_else(|| match item.is_unit {
        true => format!(
            "the table has no template for its symbol, force and echelon `{}`",
            item.echelon
        ),
        false => format!(
            "the table has no type for its symbol, force and model `{}`",
            Some(&item.model)
                .filter(|it| !it.is_empty())
                .unwrap_or(&item.dis)
        ),
    })
}
