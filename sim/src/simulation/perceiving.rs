//! What one of our entities knows, for an agent outside the simulation.

use cgf_pdu::{EntityId, Force};
use glam::DVec2;

use super::Simulation;
use super::observing::KnownContact;
use crate::catalog::Damage;
use crate::exercise::Exercise;

/// One of our entities as its own crew knows it. Positions are in the arena's plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Perception {
    /// The entity's side.
    pub side: Force,
    /// Where the entity is.
    pub position_m: [f64; 2],
    /// The unit vector that the hull faces.
    pub direction: [f64; 2],
    /// The speed, which is negative backwards.
    pub speed_mps: f64,
    /// Whether the entity is a wreck.
    pub is_destroyed: bool,
    /// Whether its damage lets it move.
    pub can_move: bool,
    /// Whether it has a weapon that works, and a round left.
    pub can_fire: bool,
    /// Whether it was fired on a moment ago.
    pub is_under_fire: bool,
    /// The part of its first weapon's rounds that is left.
    pub ammunition: f64,
    /// The living entities that it knows of and does not know to be of its side, nearest first.
    pub contacts: Vec<KnownContact>,
}

#[doc(hidden)]
impl Simulation {
    /// The id and the name of each of our entities.
    pub fn local_entities(&self) -> impl Iterator<Item = (EntityId, &str)> {
        let roster = self.exercise.world.roster.iter();
        roster.map(|identity| (identity.id, &*identity.name))
    }

    /// What one of our entities knows, unless it has been removed.
    pub fn perception(&self, id: EntityId) -> Option<Perception> {
        let Exercise {
            world,
            sensing,
            combat,
            ..
        } = &self.exercise;
        let entity = world.roster.by_id(id)?;
        let (state, damage) = (world.state(entity), world.bodies[entity].damage);
        let side = world.roster[entity].force.side();
        let mut contacts: Vec<_> = (sensing.contacts(entity, world.now()))
            .filter(|it| !it.destroyed && it.identity.is_none_or(|(theirs, _)| theirs != side))
            .map(|contact| KnownContact::of(world, contact))
            .collect();
        let range = |it: &KnownContact| state.position.distance_squared(DVec2::from(it.position_m));
        contacts.sort_by(|a, b| range(a).total_cmp(&range(b)));
        let first_weapon = (combat
            .rounds(world, entity)
            .zip(&world.kind(entity).weapons))
        .next();
        Some(Perception {
            side,
            position_m: state.position.into(),
            direction: state.direction.into(),
            speed_mps: state.speed_mps,
            is_destroyed: damage == Damage::Destroyed,
            can_move: damage.can_move(),
            can_fire: damage.can_fire() && combat.rounds(world, entity).any(|left| left > 0),
            is_under_fire: sensing.is_under_fire(entity, world.now()),
            ammunition: first_weapon.map_or(0.0, |(left, weapon)| {
                f64::from(left) / f64::from(weapon.rounds.max(1))
            }),
            contacts,
        })
    }
}
