//! What an order of battle says, whatever its format.

use std::time::Duration;

use cgf_pdu::Force;
use cgf_terrain::Geodetic;
use serde::Serialize;

/// The most links that are followed in a chain of command or allegiance, so that a circular chain
/// ends.
pub const CHAIN_MAX: usize = 32;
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

#[derive(Default)]
pub struct Orbat {
    pub title: String,
    /// The date and time at the start, in the form of RFC 3339.
    pub start_time: Option<String>,
    pub items: Vec<Item>,
    pub graphics: Vec<Graphic>,
    pub tasks: Vec<Task>,
    /// Whether the files have tasks, even if none could be read.
    pub has_orders: bool,
    /// The rules of engagement of the units that have no task, if not the default.
    pub idle_roe: Option<&'static str>,
    /// What the reader could not take.
    pub left_out: Vec<Remark>,
    /// What it took otherwise than as written.
    pub notes: Vec<Remark>,
}

/// Where a thing is written, and what it is called there.
#[derive(Clone, Default, Serialize)]
pub struct Origin {
    pub line: usize,
    pub name: String,
    /// Its MIL-STD-2525B or APP-6 code, if it has one.
    pub symbol: String,
    pub file: String,
}

/// Why a thing is left out of the scenario, or is changed.
#[derive(Serialize)]
pub struct Remark {
    #[serde(flatten)]
    pub origin: Origin,
    pub reason: String,
}

/// A unit, or an item of equipment.
#[derive(Clone)]
pub struct Item {
    pub origin: Origin,
    pub is_unit: bool,
    /// Whether it is written as a unit, but stands for one vehicle or person.
    pub is_single: bool,
    /// A unit's echelon, in lower case.
    pub echelon: String,
    /// An item of equipment's, such as `M1A1`.
    pub model: String,
    /// Its DIS entity type, with points between the numbers; empty if it has none.
    pub dis: String,
    pub quantity: String,
    pub heading_deg: f64,
    pub formation: String,
    pub spacing_m: Option<f64>,
    /// The index of the unit that commands or holds this item.
    pub superior: Option<usize>,
    /// `None` if the item gives no place.
    pub place: Option<Result<Geodetic, String>>,
    pub force: Option<Force>,
}

/// A named point, line or area.
pub struct Graphic {
    pub origin: Origin,
    pub points: Vec<Geodetic>,
}

/// What a task asks for, as the mission that carries it out.
#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Move,
    Attack,
    Defend,
    Occupy,
    Screen,
    Recon,
    Patrol,
    Withdraw,
    Ambush,
    Support,
    Hold,
}

pub struct Task {
    pub origin: Origin,
    /// The index of the item that carries it out.
    pub performer: usize,
    pub verb: Verb,
    /// The way there, and last the place where the task is carried out.
    pub points: Vec<Geodetic>,
    /// The rules of engagement, as the word for `weapons`.
    pub roe: Option<&'static str>,
    /// The earliest exercise time at which it starts. `None` if its start refers only to tasks that
    /// are not there.
    pub start: Option<Duration>,
    pub duration: Option<Duration>,
    pub links: Vec<Link>,
}

/// A task waits for a moment of another.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    /// The other task's index.
    pub task: usize,
    /// Whether the moment is that task's end, and not its start.
    pub is_end: bool,
    pub delay: Duration,
}

impl Orbat {
    /// Makes every unit hold its fire, whatever its orders say.
    pub fn hold_fire(&mut self) {
        self.idle_roe = Some("hold");
        self.tasks
            .iter_mut()
            .for_each(|task| task.roe = Some("hold"));
    }
}

impl Origin {
    pub fn new(file: &str, line: usize, name: &str, symbol: &str) -> Self {
        Self {
            line,
            name: short(name),
            symbol: short(symbol),
            file: file.to_owned(),
        }
    }

    pub fn remark(&self, reason: impl AsRef<str>) -> Remark {
        Remark {
            origin: self.clone(),
            reason: short(reason.as_ref()),
        }
    }
}

fn short(text: &str) -> String {
    text.chars().take(200).collect()
}

impl Item {
    /// An item about which nothing else is known yet.
    pub fn new(origin: Origin, is_unit: bool) -> Self {
        Self {
            origin,
            is_unit,
            is_single: false,
            echelon: String::new(),
            model: String::new(),
            dis: String::new(),
            quantity: String::new(),
            heading_deg: 0.0,
            formation: String::new(),
            spacing_m: None,
            superior: None,
            place: None,
            force: None,
        }
    }

    fn letter(&self, index: usize) -> u8 {
        let letter = self.origin.symbol.as_bytes().get(index);
        letter.map_or(b'-', u8::to_ascii_uppercase)
    }

    pub fn echelon_of_symbol(&self) -> Option<&'static str> {
        ECHELONS
            .get(usize::from(self.letter(11).wrapping_sub(b'A')))
            .copied()
    }

    /// Whether its symbol or its DIS type puts it in the air or on the sea.
    pub fn is_off_the_ground(&self) -> bool {
        let function = self.origin.symbol.get(4..7).unwrap_or_default();
        b"ASU".contains(&self.letter(2))
            || function.eq_ignore_ascii_case("UCV")
            || matches!(self.dis.split('.').nth(1), Some("2" | "3" | "4"))
    }

    /// Whether this is equipment that keeps formation in a unit. A drone of a ground unit does not.
    pub fn is_member_of(&self, unit: &Self) -> bool {
        !self.is_unit
            && self.force == unit.force
            && self.is_off_the_ground() == unit.is_off_the_ground()
    }

    fn force_of_symbol(&self) -> Option<Force> {
        match self.letter(1) {
            b'F' | b'A' => Some(Force::FRIENDLY),
            b'H' | b'S' | b'J' | b'K' => Some(Force::OPPOSING),
            b'N' => Some(Force::NEUTRAL),
            _ => None,
        }
    }
}

/// An item's index, and then those of its superiors.
pub fn chain(items: &[Item], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |it| items[*it].superior).take(CHAIN_MAX)
}

/// Gives each item its nearest superior's place and force where it has none of its own, and breaks
/// circular chains of command.
pub fn inherit(items: &mut [Item]) {
    let inherited = |index| {
        let above = || chain(items, index).map(|it| &items[it]);
        let force = above()
            .find_map(|it| it.force)
            .or(items[index].force_of_symbol());
        let superior = items[index]
            .superior
            .filter(|_| above().count() < CHAIN_MAX);
        (above().find_map(|it| it.place.clone()), force, superior)
    };
    let inherited: Vec<_> = (0..items.len()).map(inherited).collect();
    for (item, values) in items.iter_mut().zip(inherited) {
        (item.place, item.force, item.superior) = values;
    }
}

/// A latitude and longitude, if they are on the earth.
pub fn on_earth(lat_deg: f64, lon_deg: f64) -> Result<Geodetic, String> {
    match lat_deg.abs() <= 90.0 && lon_deg.abs() <= 180.0 {
        true => Ok(Geodetic::new(lat_deg, lon_deg, 0.0)),
        false => Err("its location is not on the earth".into()),
    }
}
