//! Other simulators' aggregates. They are listed and drawn, and nothing in the simulation depends
//! on them.

use cgf_executive::Time;
use cgf_pdu::{AggregateState, BodyAxes, EntityId, IdList};
use cgf_terrain::Arena;
use glam::{DVec2, DVec3};

use super::recent::{Recent, Row};

/// 2.4 heartbeats: of 30 s for an aggregate that moves, and of 60 s for one that stands still.
const MOVING_TIMEOUT_S: f64 = 72.0;
const STATIONARY_TIMEOUT_S: f64 = 144.0;
/// The most entities, and the most subunits, that are kept of one aggregate.
const MEMBERS_MAX: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct RemoteAggregate {
    /// The last PDU, without its lists.
    pub(crate) state: AggregateState<'static>,
    pub(crate) subunits: Vec<EntityId>,
    pub(crate) entities: Vec<EntityId>,
    /// How many of its entities send no states of their own.
    pub(crate) silent_entities: usize,
}

pub(crate) type RemoteAggregates = Recent<EntityId, RemoteAggregate>;

impl RemoteAggregates {
    /// Takes in a plausible state, and says whether there was room for it.
    pub(super) fn observe(&mut self, pdu: &AggregateState, now: Time) -> bool {
        // DIS cannot deactivate an aggregate. One that is nothing but its members ends with them.
        let is_only_members = [
            AggregateState::DISAGGREGATED,
            AggregateState::FULLY_DISAGGREGATED,
        ]
        .contains(&pdu.state);
        let is_empty = [pdu.aggregates, pdu.entities] == [IdList::default(); 2];
        if is_only_members && is_empty && pdu.silent == Default::default() {
            self.remove(pdu.id);
            return true;
        }
        let timeout_s = match pdu.velocity_mps == [0.0; 3] {
            true => STATIONARY_TIMEOUT_S,
            false => MOVING_TIMEOUT_S,
        };
        let Some(known) = self.hear(pdu.id, now, timeout_s) else {
            return false;
        };
        *known = RemoteAggregate {
            state: AggregateState {
                id: pdu.id,
                force: pdu.force,
                state: pdu.state,
                aggregate_type: pdu.aggregate_type,
                formation: pdu.formation,
                marking: pdu.marking,
                size_m: pdu.size_m,
                angles_rad: pdu.angles_rad,
                position_m: pdu.position_m,
                velocity_mps: pdu.velocity_mps,
                ..AggregateState::default()
            },
            subunits: pdu.aggregates.iter().take(MEMBERS_MAX).collect(),
            entities: pdu.entities.iter().take(MEMBERS_MAX).collect(),
            silent_entities: pdu.silent.entities(),
        };
        true
    }
}

/// An aggregate in the plan of an arena.
pub(crate) struct InPlan {
    pub(crate) at: DVec2,
    pub(crate) velocity_mps: DVec2,
    pub(crate) heading_rad: f64,
}

impl Row<RemoteAggregate> {
    /// Where the aggregate's centre is at a link time, in geocentric coordinates.
    pub(crate) fn position_m(&self, now: Time) -> [f64; 3] {
        let motion = self.value.state.kinematics();
        motion.after(now.seconds_since(self.heard)).position_m
    }

    /// `None` if the aggregate is far from the arena.
    pub(crate) fn in_plan(&self, arena: &Arena, now: Time) -> Option<InPlan> {
        let state = &self.value.state;
        let ([x, y, _], axes) = arena.from_geocentric(self.position_m(now))?;
        let attitude =
            BodyAxes::from_angles(state.angles_rad).attitude([axes.east, axes.north, axes.up]);
        Some(InPlan {
            at: DVec2::new(x, y),
            velocity_mps: DVec3::from(axes.to_local(state.velocity_mps.map(f64::from))).truncate(),
            heading_rad: attitude.heading_rad,
        })
    }
}

impl RemoteAggregate {
    /// The echelon in a word, if the type gives one.
    pub(crate) fn echelon(&self) -> Option<&'static str> {
        const ECHELONS: [&str; 10] = [
            "vehicle",
            "element",
            "platoon",
            "battery",
            "company",
            "battalion",
            "regiment",
            "brigade",
            "division",
            "corps",
        ];
        let category = usize::from(self.state.aggregate_type.category);
        ECHELONS.get(category.checked_sub(1)?).copied()
    }
}
