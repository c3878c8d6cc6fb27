//! Units that are drawn as one symbol, because their members would crowd each other.

use cgf_executive::BlockId;
use glam::DVec2;

use super::course::Course;
use super::scene::{SIDES, side};
use super::stage::Stage;
use super::symbol::{Symbol, by_range, height, icon, radar};
use crate::catalog::Damage;
use crate::kernel::UnitId;
use crate::motion::Bounds;

/// Members need this much room, times the square root of their number.
const ROOM_PIXELS: f64 = 18.0;
/// A unit that is wider than this is not drawn as one symbol, however many members it has.
const WIDTH_PIXELS_MAX: f64 = 100.0;

pub(super) struct Collapsed {
    unit: UnitId,
    /// The entities that are not destroyed. Wrecks are drawn where they lie.
    pub(super) members: Vec<BlockId>,
    entities: usize,
    pub(super) at: DVec2,
}

/// The width up to which a unit with so many members is drawn as one symbol.
pub(super) fn room_m(members: usize, pixel_m: f64) -> f64 {
    (ROOM_PIXELS * (members as f64).sqrt()).min(WIDTH_PIXELS_MAX) * pixel_m
}

/// The highest units that are small enough, with pixels of this size.
pub(super) fn collapse(stage: Stage, pixel_m: f64) -> Vec<Collapsed> {
    let Stage {
        world,
        units,
        scope,
        ..
    } = stage;
    let tops = units
        .iter()
        .filter(|(id, _)| scope.parent(units, *id).is_none() && scope.has_unit(units, *id));
    let (mut open, mut collapsed): (Vec<_>, _) = (tops.map(|(id, _)| id).collect(), Vec::new());
    while let Some(unit) = open.pop() {
        let mut members = units.entities(unit);
        let entities = members.len();
        members.retain(|member| world.bodies[*member].damage != Damage::Destroyed);
        let places: Vec<_> = members
            .iter()
            .map(|member| world.state(*member).position)
            .collect();
        let [first, _, ..] = places[..] else { continue };
        let grow = |bounds: Bounds, at: &DVec2| {
            Bounds::around(bounds.low.min(*at), bounds.high.max(*at), 0.0)
        };
        let bounds = places.iter().fold(Bounds::around(first, first, 0.0), grow);
        let count = places.len() as f64;
        if bounds.low.distance(bounds.high) > room_m(places.len(), pixel_m) {
            open.extend(&units[unit].subunits);
            continue;
        }
        let at = places.iter().sum::<DVec2>() / count;
        collapsed.push(Collapsed {
            unit,
            members,
            entities,
            at,
        });
    }
    collapsed
}

impl Collapsed {
    pub(super) fn symbol(&self, stage: Stage, with_route: bool) -> Symbol {
        let (world, unit) = (stage.world, &stage.units[self.unit]);
        let leader = unit.leader.unwrap_or(self.members[0]);
        let states = self.members.iter().map(|member| world.state(*member));
        let velocity_mps = states
            .map(|state| state.direction * state.speed_mps)
            .sum::<DVec2>();
        let velocity_mps = velocity_mps / self.members.len() as f64;
        let heading_rad = world.state(leader).heading_rad();
        let is_damaged = |member: &&BlockId| world.bodies[**member].damage != Damage::None;
        Symbol {
            course: Course::straight(world.now(), self.at, velocity_mps, heading_rad),
            name: unit.name.clone(),
            side: SIDES[side(unit.force)],
            local: true,
            icon: icon(world.kind(leader).dis),
            damage: Damage::None,
            hull: None,
            turret: None,
            strength: Some([self.members.len(), self.entities]),
            damaged: Some(self.members.iter().filter(is_damaged).count()).filter(|it| *it > 0),
            echelon: None,
            riders: None,
            height: height(world, leader),
            radar: self
                .members
                .iter()
                .filter_map(|it| radar(world, *it))
                .max_by(by_range),
            route: stage.route(leader, with_route),
            fix: None,
        }
    }
}
