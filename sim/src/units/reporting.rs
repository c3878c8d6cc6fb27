//! Contact reports up the chain of command, and from its top to the operator.

use std::collections::BTreeMap;

use cgf_executive::BlockId;
use glam::DVec2;

use super::unit::Units;
use crate::events::EventData;
use crate::kernel::UnitId;
use crate::messages::UnitTimer;
use crate::sensing::Sensing;
use crate::world::World;

/// A commander gathers news for this long before it reports.
const GATHERING_S: f64 = 2.0;
/// The least time between a commander's reports.
const REPORT_GAP_S: f64 = 30.0;

impl Units {
    /// Has each unit that an entity leads report soon, if the entity knows of an enemy.
    pub(crate) fn alerted(&mut self, world: &mut World, sensing: &Sensing, entity: BlockId) {
        let Some(mut unit) = self.unit_of(entity) else {
            return;
        };
        // The highest unit that the entity leads reports for the units below.
        while let Some(parent) = self[unit]
            .parent
            .filter(|parent| self[*parent].leader == Some(entity))
        {
            unit = parent;
        }
        if self[unit].leader == Some(entity) && sensing.threats(world, entity).next().is_some() {
            let since_s = self[unit]
                .reported
                .map_or(f64::INFINITY, |time| world.now().seconds_since(time));
            self.set_timer(
                world,
                unit,
                UnitTimer::Report,
                GATHERING_S.max(REPORT_GAP_S - since_s),
            );
        }
    }

    pub(super) fn report_contacts(&mut self, world: &mut World, sensing: &Sensing, unit: UnitId) {
        let Some(leader) = self[unit].leader else {
            return;
        };
        if sensing.threats(world, leader).next().is_none() {
            return;
        }
        self[unit].reported = Some(world.now());
        // A unit that is shared among nodes has a leader on each of them.
        let addressee = self[unit].parent.unwrap_or(unit);
        sensing.relay_to_other_nodes(world, leader, &self[addressee].name);
        // What the scouts have found goes down to the subunits that are on other nets.
        let subordinates = self[unit].subunits.iter().filter_map(|it| self[*it].leader);
        for subordinate in subordinates.filter(|it| !sensing.nets.stations(leader).contains(it)) {
            sensing.relay(world, leader, subordinate);
        }
        match self.chain(unit)[1..]
            .iter()
            .find_map(|above| self[*above].leader)
        {
            Some(superior) if !sensing.nets.stations(leader).contains(&superior) => {
                sensing.relay(world, leader, superior);
            }
            Some(_) => {}
            None => self.tell_operator(world, unit, leader, situation(world, sensing, leader)),
        }
    }

    /// Passes an entity's own words to the operator, unless they are about a part of a larger
    /// unit's mission.
    pub(crate) fn report(&self, world: &mut World, entity: BlockId, text: &str) {
        match self.commanded_by(entity) {
            Some(unit)
                if self[unit]
                    .mission
                    .as_ref()
                    .is_some_and(|mission| mission.handed_down) => {}
            Some(unit) => self.tell_operator(world, unit, entity, text.to_owned()),
            None => {
                let (unit, text) = (None, text.to_owned());
                world.emit(entity, EventData::Report { unit, text });
            }
        }
    }

    pub(crate) fn tell_operator(
        &self,
        world: &mut World,
        unit: UnitId,
        leader: BlockId,
        text: String,
    ) {
        let unit = Some(self[unit].name.clone());
        world.emit(leader, EventData::Report { unit, text });
    }
}

/// The enemies that an entity knows of, in words: `contact: 3 t72 near 5200,4100, moving west`.
pub(crate) fn situation(world: &World, sensing: &Sensing, entity: BlockId) -> String {
    let (mut kinds, mut count) = (BTreeMap::new(), 0.0);
    let (mut place, mut velocity_mps) = (DVec2::ZERO, DVec2::ZERO);
    for contact in sensing.threats(world, entity) {
        let kind = contact
            .identity
            .map_or("unidentified".to_owned(), |(_, dis)| world.type_name(dis));
        *kinds.entry(kind).or_insert(0) += 1;
        (count, place) = (count + 1.0, place + contact.position(world.now()));
        velocity_mps += contact.velocity_mps;
    }
    if kinds.is_empty() {
        return "no contact".to_owned();
    }
    let kinds: Vec<_> = kinds
        .iter()
        .map(|(kind, count)| format!("{count} {kind}"))
        .collect();
    let ways = [
        "north",
        "north-east",
        "east",
        "south-east",
        "south",
        "south-west",
        "west",
        "north-west",
    ];
    let eighths = libm::atan2(velocity_mps.x, velocity_mps.y) / std::f64::consts::FRAC_PI_4;
    let motion = match velocity_mps.length() / count < 0.5 {
        true => "halted".to_owned(),
        false => format!("moving {}", ways[(eighths.round() + 8.0) as usize % 8]),
    };
    let [x, y] = (place / count)
        .to_array()
        .map(|m| (m / 10.0).round() * 10.0 + 0.0);
    format!("contact: {} near {x},{y}, {motion}", kinds.join(" and "))
}
