//! Recognising a PDU that has already crossed, when another relay brings it round again.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use cgf_pdu::{Appearance, Body, Collision, EntityState, Header, Pdu, Received};
use cgf_wire::network::Address;

/// A PDU is remembered for between one and two of these periods.
const MEMORY: Duration = Duration::from_secs(1);
/// The most PDUs in one generation. A full generation ages early.
const GENERATION_MAX: usize = 1_000_000;

/// The side that a PDU came in on, and from whom.
pub type Origin = (usize, Option<Address>);

pub struct Loops {
    hasher: RandomState,
    /// The origin of each recently seen PDU and entity, with the newer generation first.
    generations: [HashMap<u64, Origin>; 2],
    aged: Instant,
}

impl Loops {
    pub fn new(now: Instant) -> Self {
        Self {
            hasher: RandomState::new(),
            generations: Default::default(),
            aged: now,
        }
    }

    /// Whether a PDU is a copy of a PDU that came from another origin a moment ago. A sender that
    /// repeats its own PDUs makes no copies.
    pub fn is_copy(&mut self, now: Instant, origin: Origin, received: &Received<'_>) -> bool {
        let (side, _) = origin;
        let collided = |it: Collision| self.hasher.hash_one((it.issuer, it.event.number));
        let content = match received.pdu.body() {
            Ok(Body::EntityState(state)) => self.content(&state),
            Ok(Body::Collision(collision)) => collided(collision),
            // It comes back from SIMNET as a plain Collision.
            Ok(Body::CollisionElastic(collision)) => collided(collision.plain()),
            _ => self
                .hasher
                .hash_one((received.pdu.pdu_type(), received.bytes.get(Header::SIZE..))),
        };
        // An entity lives on one side, whatever a relay does to its states.
        let entity = match received.pdu {
            Pdu::EntityState(state) => Some(self.hasher.hash_one(state.id)),
            Pdu::EntityStateUpdate(update) => Some(self.hasher.hash_one(update.id)),
            _ => None,
        };
        self.age(now);
        let marks = [
            entity.map(|entity| (entity, (side, None))),
            Some((content, origin)),
        ];
        let differs =
            |&(key, origin): &(u64, Origin)| self.find(key).is_some_and(|first| first != origin);
        let copy = marks.iter().flatten().any(differs);
        if !copy {
            self.generations[0].extend(marks.into_iter().flatten());
        }
        copy
    }

    /// Remembers a state that the gateway made itself, on behalf of the entity's sender.
    pub fn made(&mut self, now: Instant, origin: Origin, state: &EntityState<'_>) {
        self.age(now);
        let marks = [
            (self.hasher.hash_one(state.id), (origin.0, None)),
            (self.content(state), origin),
        ];
        self.generations[0].extend(marks);
    }

    /// A hash of the parts of a state that survive translation and a new timestamp.
    fn content(&self, state: &EntityState<'_>) -> u64 {
        let active = !state.appearance.has(Appearance::DEACTIVATED);
        let position_cm = state
            .kinematics
            .position_m
            .map(|part| (part * 100.0).round() as i64);
        self.hasher
            .hash_one((state.id, active.then_some(position_cm)))
    }

    fn find(&self, key: u64) -> Option<Origin> {
        self.generations
            .iter()
            .find_map(|generation| generation.get(&key))
            .copied()
    }

    fn age(&mut self, now: Instant) {
        let elapsed = now - self.aged;
        if elapsed >= 2 * MEMORY {
            self.generations[0].clear();
        }
        if elapsed >= MEMORY || self.generations[0].len() >= GENERATION_MAX {
            self.generations.swap(0, 1);
            self.generations[0].clear();
            self.aged = now;
        }
    }
}
