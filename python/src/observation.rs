//! What an agent observes, and which actions it may take.

use cgf_pdu::Force;
use cgf_sim::internal::{KnownContact, Perception};

/// The names of the numbers about the agent itself, about each ally, and about each contact.
pub const OWN: [&str; 11] = [
    "alive",
    "x",
    "y",
    "facing_east",
    "facing_north",
    "speed",
    "can_move",
    "can_fire",
    "under_fire",
    "ammunition",
    "time",
];
pub const ALLY: [&str; 3] = ["present", "east", "north"];
pub const CONTACT: [&str; 9] = [
    "present",
    "in_sight",
    "hostile",
    "east",
    "north",
    "range",
    "velocity_east",
    "velocity_north",
    "age",
];
/// The actions before those that fire at each contact.
pub const MANEUVERS: [&str; 10] = [
    "continue",
    "halt",
    "north",
    "north_east",
    "east",
    "south_east",
    "south",
    "south_west",
    "west",
    "north_west",
];

/// The distance, the speed and the age that count as 1.
const DISTANCE_M: f64 = 5_000.0;
const SPEED_MPS: f64 = 25.0;
const AGE_S: f64 = 90.0;

#[derive(Clone, Copy)]
pub enum Action {
    Continue,
    Halt,
    Move {
        heading_deg: usize,
    },
    /// At the contact in this place of the observation.
    Fire(usize),
}

impl Action {
    pub fn numbered(number: usize) -> Self {
        match number {
            0 => Self::Continue,
            1 => Self::Halt,
            2..10 => Self::Move {
                heading_deg: 45 * (number - 2),
            },
            _ => Self::Fire(number - MANEUVERS.len()),
        }
    }

    /// `agent` is `None` for one that has been removed.
    pub fn is_allowed(self, agent: Option<&Perception>) -> bool {
        match (self, agent.filter(|agent| !agent.is_destroyed)) {
            (Self::Continue, _) => true,
            (_, None) => false,
            (Self::Halt | Self::Move { .. }, Some(agent)) => agent.can_move,
            (Self::Fire(place), Some(agent)) => {
                agent.can_fire && agent.contacts.get(place).is_some_and(|it| it.is_in_sight)
            }
        }
    }
}

pub fn are_enemies(a: Force, b: Force) -> bool {
    [a.min(b), a.max(b)] == [Force::FRIENDLY, Force::OPPOSING]
}

/// The shape of an observation.
#[derive(Clone, Copy)]
pub struct Layout {
    pub allies: usize,
    pub contacts: usize,
}

/// What an observation is measured against.
#[derive(Clone, Copy)]
pub struct Scale {
    pub arena_m: [f64; 2],
    /// The part of the episode's steps that have been taken.
    pub progress: f64,
}

impl Layout {
    pub fn features(self) -> usize {
        OWN.len() + self.allies * ALLY.len() + self.contacts * CONTACT.len()
    }

    pub fn actions(self) -> usize {
        MANEUVERS.len() + self.contacts
    }

    /// Appends a living agent's observation. `allies` are the places of its side's other entities.
    pub fn observe(
        self,
        agent: &Perception,
        mut allies: Vec<[f64; 2]>,
        scale: Scale,
        out: &mut Vec<f32>,
    ) {
        let offset =
            |at: [f64; 2]| [0, 1].map(|axis| (at[axis] - agent.position_m[axis]) / DISTANCE_M);
        let range = |at| {
            offset(at)
                .iter()
                .map(|part| part * part)
                .sum::<f64>()
                .sqrt()
        };
        allies.sort_by(|a, b| range(*a).total_cmp(&range(*b)));
        let ally = |at: &[f64; 2]| [1.0, offset(*at)[0], offset(*at)[1]];
        let contact = |contact: &KnownContact| -> [f64; CONTACT.len()] {
            let is_hostile = contact
                .identity
                .is_some_and(|(side, _)| are_enemies(agent.side, side));
            let [east, north] = offset(contact.position_m);
            let [velocity_east, velocity_north] = contact.velocity_mps.map(|it| it / SPEED_MPS);
            [
                1.0,
                contact.is_in_sight.into(),
                is_hostile.into(),
                east,
                north,
                range(contact.position_m),
                velocity_east,
                velocity_north,
                contact.age_s / AGE_S,
            ]
        };
        put(out, own(agent, scale));
        for place in 0..self.allies {
            put(out, allies.get(place).map(ally).unwrap_or_default());
        }
        for place in 0..self.contacts {
            put(
                out,
                agent.contacts.get(place).map(contact).unwrap_or_default(),
            );
        }
    }
}

/// An entity's numbers about itself.
pub fn own(entity: &Perception, scale: Scale) -> [f64; OWN.len()] {
    let [x, y] = [0, 1].map(|axis| 2.0 * entity.position_m[axis] / scale.arena_m[axis] - 1.0);
    [
        (!entity.is_destroyed).into(),
        x,
        y,
        entity.direction[0],
        entity.direction[1],
        entity.speed_mps / SPEED_MPS,
        entity.can_move.into(),
        entity.can_fire.into(),
        entity.is_under_fire.into(),
        entity.ammunition,
        scale.progress,
    ]
}

/// Appends numbers, each cut to the range from -1 to 1.
pub fn put<const N: usize>(out: &mut Vec<f32>, numbers: [f64; N]) {
    out.extend(numbers.map(|number| number.clamp(-1.0, 1.0) as f32));
}
