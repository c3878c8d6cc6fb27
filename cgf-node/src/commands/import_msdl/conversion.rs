//! From an order of battle to the text of a scenario.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use cgf_pdu::Force;
use cgf_terrain::{Arena, Geodetic, Position};
use cgf_text::printable;
use serde::Serialize;

use super::orbat::Item;
use super::symbols::Symbols;
use super::writer::Writer;

/// The room around the outermost items.
const MARGIN_M: f64 = 5_000.0;
/// How far from the middle of the forces an item may be, so that one arena holds them all.
const REACH_M: f64 = 200_000.0;
/// The distances between items of equipment, and between units, that are given one place.
const SPACING_M: [f64; 2] = [20.0, 400.0];
/// Such items stand in rows of so many.
const ROW: usize = 10;
const QUANTITY_MAX: usize = 100;

/// A node holds no more entities than this.
const ITEMS_MAX: usize = 1_000_000;

/// An item that is not in the scenario.
#[derive(Serialize)]
pub struct Unmapped {
    pub line: usize,
    pub name: String,
    pub symbol: String,
    pub reason: String,
}

#[derive(Default, Serialize)]
pub struct Conversion {
    #[serde(skip)]
    pub text: String,
    pub units: usize,
    pub entities: usize,
    /// The units that have something listed under them, and so get no template.
    pub headquarters: usize,
    pub unmapped: Vec<Unmapped>,
}

/// An item with everything that a scenario needs to know about it.
struct Mapped<'a> {
    item: &'a Item<'a>,
    /// The item's template or type.
    kind: &'a str,
    force: Force,
    place: Geodetic,
    quantity: usize,
}

/// One unit or entity, and its x and y in the frame.
struct Placed<'a> {
    mapped: &'a Mapped<'a>,
    at: [f64; 2],
}

impl Conversion {
    pub fn of(title: &str, items: &[Item], symbols: &Symbols) -> anyhow::Result<Self> {
        let mut conversion = Self::default();
        // If the file lists anything under a unit, that list is complete, so the unit gets no
        // template.
        let superiors: HashSet<_> = items.iter().filter_map(|item| item.superior).collect();
        conversion.headquarters = superiors.len();
        let mut mapped = Vec::new();
        for (_, item) in items
            .iter()
            .enumerate()
            .filter(|(index, _)| !superiors.contains(index))
        {
            match map(item, symbols) {
                Ok(it) => mapped.push(it),
                Err(reason) => conversion.leave_out(item, reason),
            }
        }
        let total: usize = mapped.iter().map(|it| it.quantity).sum();
        anyhow::ensure!(
            total <= ITEMS_MAX,
            "its quantities add up to {total}, and the limit is {ITEMS_MAX}"
        );
        let mut writer = Writer::new(title, items);
        if let Some(middle) = middle(&mapped) {
            let frame = Arena::from_center(middle, [Arena::MAX_SIZE_M; 2])?;
            let placed = conversion.place(&mapped, &frame);
            conversion.write(&mut writer, &placed, &frame);
        }
        conversion.text = writer.text;
        conversion.unmapped.sort_by_key(|it| it.line);
        for Unmapped {
            line,
            name,
            symbol,
            reason,
        } in &conversion.unmapped
        {
            let note = printable(&format!("line {line}, {name} ({symbol}): {reason}"));
            let _ = write!(conversion.text, "\n# Not imported: {note}\n");
        }
        Ok(conversion)
    }

    fn leave_out(&mut self, item: &Item, reason: String) {
        let short = |text: &str| text.chars().take(200).collect();
        let (name, symbol) = (short(item.name), short(item.symbol));
        self.unmapped.push(Unmapped {
            line: item.line,
            name,
            symbol,
            reason: short(&reason),
        });
    }

    /// Gives each entity and unit an x and y in the frame, and spreads out those that share a
    /// place.
    fn place<'a>(&mut self, mapped: &'a [Mapped<'a>], frame: &Arena) -> Vec<Placed<'a>> {
        let (mut placed, mut crowding) = (Vec::new(), HashMap::<_, usize>::new());
        for it in mapped {
            let is_near = |at: &[f64; 2]| {
                at.iter()
                    .all(|m| (m - Arena::MAX_SIZE_M / 2.0).abs() <= REACH_M)
            };
            let Some([x, y]) = frame.from_geodetic(it.place).filter(is_near) else {
                self.leave_out(
                    it.item,
                    "it is over 200 km from the middle of the others".into(),
                );
                continue;
            };
            for _ in 0..it.quantity {
                let count = crowding
                    .entry([x, y].map(|m| m.round() as i64))
                    .or_default();
                let spacing_m = SPACING_M[usize::from(it.item.is_unit)];
                let [east_m, south_m] =
                    [*count % ROW, *count / ROW].map(|it| it as f64 * spacing_m);
                placed.push(Placed {
                    mapped: it,
                    at: frame.clamp([x + east_m, y - south_m]),
                });
                *count += 1;
            }
        }
        placed
    }

    fn write(&mut self, writer: &mut Writer, placed: &[Placed], frame: &Arena) {
        let position = |[x, y]: [f64; 2]| Position::Geographic(frame.to_geodetic([x, y, 0.0]));
        let [across, along] = [0, 1].map(|axis| {
            let metres = placed.iter().map(|placed| placed.at[axis]);
            metres.fold([f64::MAX, f64::MIN], |[low, high], m| {
                [low.min(m), high.max(m)]
            })
        });
        let center = position([across, along].map(|[low, high]| low.midpoint(high)));
        // The arena's axes are turned a little from the frame's.
        let span_m = (across[1] - across[0]).max(along[1] - along[0]) * 1.1 + 2.0 * MARGIN_M;
        let size_m = ((span_m / 1e3).ceil() * 1e3).min(Arena::MAX_SIZE_M);
        writer.terrain(center, size_m);
        for &Placed { mapped, at } in placed {
            writer.item(mapped.item, mapped.kind, mapped.force, position(at));
            self.units += usize::from(mapped.item.is_unit);
            self.entities += usize::from(!mapped.item.is_unit);
        }
    }
}

fn map<'a>(item: &'a Item, symbols: &'a Symbols) -> Result<Mapped<'a>, String> {
    let force = item
        .force
        .ok_or("it belongs to no side that the file has")?;
    let kind = symbols
        .look_up(item, force)
        .ok_or_else(|| match item.is_unit {
            true => format!(
                "the table has no template for its symbol, force and echelon `{}`",
                item.echelon
            ),
            false => format!(
                "the table has no type for its symbol, force and model `{}`",
                item.model
            ),
        })?;
    let quantity = Some(item.quantity)
        .filter(|it| !it.is_empty())
        .unwrap_or("1")
        .parse()
        .ok();
    let quantity = quantity.filter(|it| (1..=QUANTITY_MAX).contains(it));
    Ok(Mapped {
        item,
        kind,
        force,
        place: item.place.clone()?,
        quantity: quantity.ok_or(format!("its quantity is not from 1 to {QUANTITY_MAX}"))?,
    })
}

/// The place of the item nearest to the median of all, which a few strays cannot drag away.
fn middle(mapped: &[Mapped]) -> Option<Geodetic> {
    let points: Vec<_> = mapped.iter().map(|it| it.place.to_geocentric()).collect();
    let median = |axis: usize| {
        let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let median = [median(0)?, median(1)?, median(2)?];
    let square = |point: &[f64; 3]| {
        (0..3)
            .map(|axis| (point[axis] - median[axis]).powi(2))
            .sum::<f64>()
    };
    let nearest = points
        .iter()
        .zip(mapped)
        .min_by(|a, b| square(a.0).total_cmp(&square(b.0)));
    nearest.map(|(_, item)| item.place)
}
