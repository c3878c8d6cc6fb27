//! Collision-Elastic.

use super::layout::Fixed;
use super::warfare::Collision;
use crate::field::record;
use crate::values::id::{EntityId, EventId};

/// A collision, with what the other entity's simulator needs to work out a rebound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CollisionElastic {
    /// The entity whose simulator reports it.
    pub issuer: EntityId,
    /// What it met; [`EntityId::NONE`] for the terrain.
    pub other: EntityId,
    /// The issuer's number for the event.
    pub event: EventId,
    /// The geocentric velocity of the issuer's point of contact.
    pub velocity_mps: [f32; 3],
    /// The issuer's mass.
    pub mass_kg: f32,
    /// The point of contact in the other entity's body axes.
    pub offset_m: [f32; 3],
    /// The intermediate results xx, xy and xz of the issuer's inertia.
    pub inertia_x: [f32; 3],
    /// The intermediate results yy, yz and zz.
    pub inertia_yz: [f32; 3],
    /// The geocentric unit normal of the surface at the point of contact.
    pub normal: [f32; 3],
    /// The coefficient of restitution.
    pub restitution: f32,
}

impl CollisionElastic {
    /// The fields that a plain Collision has too.
    pub fn plain(&self) -> Collision {
        Collision {
            issuer: self.issuer,
            other: self.other,
            event: self.event,
            collision_type: 1,
            velocity_mps: self.velocity_mps,
            mass_kg: self.mass_kg,
            offset_m: self.offset_m,
        }
    }
}

impl Fixed for CollisionElastic {
    const SIZE: usize = 100;
}

record!(CollisionElastic {
    issuer, other, event + 2, velocity_mps, mass_kg, offset_m, inertia_x, inertia_yz, normal, restitution
});
