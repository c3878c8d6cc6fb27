//! One of our units as an Aggregate State.

use cgf_executive::BlockId;
use cgf_pdu::{AggregateMarking, AggregateState, Body, BodyAxes, EntityId, EntityType, IdList};
use glam::{DVec2, DVec3};

use crate::catalog::{Damage, Formation};
use crate::kernel::UnitId;
use crate::link::Outbox;
use crate::units::Units;
use crate::world::{EntityView, World};

/// The most subunits that are listed. With a unit's own members, they fit in an Ethernet frame.
const SUBUNITS_MAX: usize = 160;
/// SISO-REF-010's categories from the lowest up: element, platoon, company, battalion, brigade,
/// division and corps.
const ECHELONS: [u8; 7] = [2, 3, 5, 6, 8, 9, 10];
const LIFE_FORM: u8 = 3;

/// Sends a unit's state. Wrecks are no part of the unit, so one that is wiped out has no members.
pub(super) fn send_aggregate(world: &World, units: &Units, outbox: &mut Outbox, unit: UnitId) {
    let is_alive = |entity: &BlockId| world.bodies[*entity].damage != Damage::Destroyed;
    send(world, units, outbox, unit, &is_alive);
}

/// Sends the last state of a unit, which has no members.
pub(super) fn send_disbanded(world: &World, units: &Units, outbox: &mut Outbox, unit: UnitId) {
    send(world, units, outbox, unit, &|_| false);
}

/// Units count down from the highest number, and entities up from the lowest.
fn aggregate_id(node: EntityId, unit: UnitId) -> Option<EntityId> {
    let entity = (EntityId::MAX_NUMBER + 1).checked_sub(unit.0.try_into().ok()?)?;
    (entity > 0).then_some(EntityId { entity, ..node })
}

fn send(
    world: &World,
    units: &Units,
    outbox: &mut Outbox,
    number: UnitId,
    counts: &dyn Fn(&BlockId) -> bool,
) {
    let (unit, node, mut entities) = (&units[number], outbox.link.node(), units.entities(number));
    if entities.iter().any(counts) {
        entities.retain(counts);
    }
    let (Some(id), Some(&first)) = (aggregate_id(node, number), entities.first()) else {
        return;
    };
    let leader = EntityView::local(world, unit.leader.unwrap_or(first));
    let extent = Extent::of(world, &entities, leader.direction);
    let geoid_m = world
        .terrain
        .ground(extent.centre.truncate().into())
        .geoid_m;
    let centre = extent.centre + DVec3::Z * (geoid_m + world.height_offset_m);
    let (position_m, axes) = world.terrain.arena().to_geocentric(centre.into());
    let geocentric = |vector: DVec2| axes.to_geocentric([vector.x, vector.y, 0.0]);
    let facing = BodyAxes {
        forward: geocentric(leader.direction),
        right: geocentric(-leader.direction.perp()),
        down: axes.up.map(|part| -part),
    };

    let members = unit.members.iter().filter(|it| counts(it));
    let subunits = unit
        .subunits
        .iter()
        .filter(|it| units.entities(**it).iter().any(counts));
    let subunits = subunits.filter_map(|subunit| aggregate_id(node, *subunit));
    let (mut member_ids, mut subunit_ids) = (Vec::new(), Vec::new());
    let state = AggregateState {
        id,
        force: unit.force,
        state: match unit.subunits.is_empty() {
            true => AggregateState::DISAGGREGATED,
            false => AggregateState::FULLY_DISAGGREGATED,
        },
        aggregate_type: aggregate_type(world, units, number, leader.dis),
        formation: match unit.present_formation() {
            Formation::Vee => 2,
            Formation::Wedge => 3,
            Formation::Line => 4,
            Formation::Column => 5,
            Formation::Echelon => 0,
        },
        marking: AggregateMarking::new(&unit.name),
        size_m: extent.size_m.as_vec3().into(),
        angles_rad: facing.angles(),
        position_m,
        velocity_mps: match world.executive.is_paused() {
            true => [0.0; 3],
            false => geocentric(extent.velocity_mps).map(|part| part as f32),
        },
        aggregates: IdList::build(subunits.take(SUBUNITS_MAX), &mut subunit_ids),
        entities: IdList::build(members.map(|it| world.roster[*it].id), &mut member_ids),
        ..AggregateState::default()
    };
    outbox.send_body(world, &Body::AggregateState(state));
}

/// Where some entities are as a whole.
struct Extent {
    centre: DVec3,
    velocity_mps: DVec2,
    /// Of the box about the centre that holds them all: ahead, across and upwards.
    size_m: DVec3,
}

impl Extent {
    fn of(world: &World, entities: &[BlockId], ahead: DVec2) -> Self {
        let views: Vec<_> = entities
            .iter()
            .map(|it| EntityView::local(world, *it))
            .collect();
        let count = views.len() as f64;
        let centre = views.iter().map(|view| view.foot).sum::<DVec3>() / count;
        let size_m = |(view, entity): (&EntityView, &BlockId)| {
            let (offset, length_m) = (view.foot - centre, world.kind(*entity).length_m);
            let in_plan = offset.truncate();
            let reach_m = DVec3::new(in_plan.dot(ahead), in_plan.perp_dot(ahead), offset.z).abs();
            2.0 * reach_m + DVec3::new(length_m, length_m, view.height_m)
        };
        Self {
            centre,
            velocity_mps: views.iter().map(|view| view.velocity_mps).sum::<DVec2>() / count,
            size_m: views
                .iter()
                .zip(entities)
                .map(size_m)
                .fold(DVec3::ZERO, DVec3::max),
        }
    }
}

/// A military hierarchy, whose arm, domain and country are those of its leader's type.
fn aggregate_type(world: &World, units: &Units, unit: UnitId, leader: EntityType) -> EntityType {
    const PLATOON: u8 = 3;
    const BATTERY: u8 = 4;
    const ARTILLERY: [u8; 3] = [7, 8, 11];
    let arm = match (leader.kind, leader.domain, leader.category) {
        (LIFE_FORM, ..) => 3,  // Infantry
        (_, 1, 1) => 2,        // Armour
        (_, 1, 2) => 4,        // Mechanized infantry
        (_, 1, 4) => 8,        // Self-propelled artillery
        (_, 1, 5) => 7,        // Artillery
        (_, 1, 28) => 11,      // Air defence artillery
        (_, 2, 20) => 15,      // Attack helicopters
        (_, 2, 21..=25) => 14, // Other rotary wings
        (_, 2, _) => 13,       // Fixed wings
        _ => 0,
    };
    let echelon = ECHELONS[rank(world, units, unit).min(ECHELONS.len() - 1)];
    let has_headquarters = !units[unit].subunits.is_empty() && !units[unit].members.is_empty();
    EntityType {
        kind: 1,
        domain: leader.domain,
        country: leader.country,
        category: if echelon == PLATOON && ARTILLERY.contains(&arm) {
            BATTERY
        } else {
            echelon
        },
        subcategory: arm,
        specific: has_headquarters.into(),
        extra: 0,
    }
}

/// A unit's place in [`ECHELONS`]: one above its highest subunit's. With no subunits, a unit on
/// foot is an element, and any other is a platoon.
fn rank(world: &World, units: &Units, unit: UnitId) -> usize {
    let below = units[unit]
        .subunits
        .iter()
        .map(|it| rank(world, units, *it) + 1);
    let rides = |member: &BlockId| world.kind(*member).dis.kind != LIFE_FORM;
    below
        .max()
        .unwrap_or_else(|| units[unit].members.iter().any(rides).into())
}
