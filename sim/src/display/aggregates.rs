//! Other simulators' aggregates. One that is small on the screen is drawn in place of its members.

use std::collections::HashSet;

use cgf_pdu::{EntityId, EntityType};
use cgf_terrain::Arena;
use glam::{DVec2, Vec3};

use super::course::Course;
use super::scene::{SIDES, side};
use super::stage::Stage;
use super::symbol::Symbol;
use super::units::room_m;
use crate::catalog::Damage;
use crate::link::{InPlan, RemoteAggregate};

/// The aggregates to draw, and the remote entities that they stand for.
#[derive(Default)]
pub(super) struct Aggregates {
    pub(super) symbols: Vec<(EntityId, Symbol)>,
    pub(super) hidden_entities: HashSet<EntityId>,
}

/// The first `most` aggregates whose centres are in view.
pub(super) fn in_view(
    stage: Stage,
    plane: &Arena,
    pixel_m: f64,
    is_in_view: impl Fn(DVec2) -> bool,
    most: usize,
) -> Aggregates {
    let now = stage.world.link_now();
    let placed = stage
        .aggregates
        .iter(now)
        .filter_map(|(id, row)| Some((id, &row.value, row.in_plan(plane, now)?)));
    let (mut drawn, mut hidden_units) = (Aggregates::default(), HashSet::new());
    for (id, aggregate, place) in placed.filter(|(.., place)| is_in_view(place.at)).take(most) {
        if is_small(stage, plane, pixel_m, aggregate, place.at) {
            drawn.hidden_entities.extend(&aggregate.entities);
            // An aggregate that is hidden already hides none that is drawn, so a ring keeps a symbol.
            let is_hidden = hidden_units.contains(&id);
            let may_hide = |it: &&EntityId| **it > id || !is_hidden && **it != id;
            hidden_units.extend(aggregate.subunits.iter().filter(may_hide).copied());
        }
        drawn.symbols.push((id, symbol(stage, aggregate, &place)));
    }
    drawn.symbols.retain(|(id, _)| !hidden_units.contains(id));
    drawn
}

/// Whether the members would crowd each other. Some senders give every aggregate a size of 1 m, so
/// the members' own places count too.
fn is_small(
    stage: Stage,
    plane: &Arena,
    pixel_m: f64,
    aggregate: &RemoteAggregate,
    centre: DVec2,
) -> bool {
    let (tracker, now) = (&stage.world.tracker, stage.world.link_now());
    let entities = aggregate
        .entities
        .iter()
        .filter_map(|id| Some(tracker.get(*id)?.position_m(now).into()));
    let subunits = aggregate
        .subunits
        .iter()
        .filter_map(|id| Some(stage.aggregates.get(*id, now)?.position_m(now)));
    let places = entities
        .chain(subunits)
        .filter_map(|at| plane.from_geocentric(at));
    let widths_m = places.map(|([x, y, _], _)| 2.0 * centre.distance(DVec2::new(x, y)));
    let stated_m = f64::from(Vec3::from(aggregate.state.size_m).truncate().length());
    // A subunit needs about as much room as four entities.
    let count = aggregate.entities.len() + 4 * aggregate.subunits.len();
    widths_m.fold(stated_m, f64::max) <= room_m(count, pixel_m)
}

fn symbol(stage: Stage, aggregate: &RemoteAggregate, place: &InPlan) -> Symbol {
    let (state, now) = (&aggregate.state, stage.world.link_now());
    Symbol {
        course: Course::straight(now, place.at, place.velocity_mps, place.heading_rad),
        name: state.marking.text(),
        side: SIDES[side(state.force)],
        local: false,
        icon: icon(state.aggregate_type),
        damage: Damage::None,
        hull: None,
        turret: None,
        strength: None,
        damaged: None,
        echelon: Some(aggregate.echelon().unwrap_or("unit")),
        riders: None,
        height: None,
        radar: None,
        route: Vec::new(),
        fix: None,
    }
}

/// The icon for the domain and the subcategory of an aggregate's type in SISO-REF-010.
fn icon(aggregate: EntityType) -> &'static str {
    match (aggregate.domain, aggregate.subcategory) {
        (_, 14..=16) => "rotary",
        (2, _) | (_, 9 | 13) => "fixed_wing",
        (3 | 4, _) => "ship",
        (_, 2 | 6 | 17 | 22) => "armor",
        (_, 3) => "infantry",
        (_, 4 | 18 | 19) => "mechanized",
        (_, 7 | 8) => "artillery",
        (_, 11) => "air_defense",
        _ => "unknown",
    }
}
