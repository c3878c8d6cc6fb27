//! Fire, Detonation and Collision.

use super::header::{Header, body};
use super::layout::{Fixed, Layout};
use super::parameter::{self, Parameter};
use crate::field::{Field, get, record};
use crate::malformed::Malformed;
use crate::values::entity_type::EntityType;
use crate::values::id::{EntityId, EventId};
use crate::values::pdu_type::PduType;

/// What was fired. Version 7 has two more forms, for expendables and explosions, which the header's
/// status bits select; in those only `munition` has its meaning, and the rest keeps the bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Descriptor {
    /// The type of the munition.
    pub munition: EntityType,
    /// The kind of warhead.
    pub warhead: u16,
    /// The kind of fuse.
    pub fuse: u16,
    /// The rounds in the burst.
    pub quantity: u16,
    /// Rounds a minute; 0 for a single round.
    pub rate: u16,
}

record!(Descriptor {
    munition,
    warhead,
    fuse,
    quantity,
    rate
});

/// A weapon was fired.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fire {
    /// Who fired.
    pub shooter: EntityId,
    /// At whom, if anyone.
    pub target: EntityId,
    /// The munition, if it is an entity of its own.
    pub munition: EntityId,
    /// Shared with the Detonation that follows.
    pub event: EventId,
    /// The fire mission; 0 if unknown.
    pub fire_mission: u32,
    /// The geocentric position of the muzzle.
    pub position_m: [f64; 3],
    /// What was fired.
    pub descriptor: Descriptor,
    /// The geocentric velocity at launch.
    pub velocity_mps: [f32; 3],
    /// The range that the gunner assumed; 0 if unknown.
    pub range_m: f32,
}

impl Fixed for Fire {
    const SIZE: usize = 96;
}

record!(Fire {
    shooter,
    target,
    munition,
    event,
    fire_mission,
    position_m,
    descriptor,
    velocity_mps,
    range_m
});

/// A munition struck or burst.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detonation<'a> {
    /// Who fired.
    pub shooter: EntityId,
    /// Who was hit, if anyone.
    pub target: EntityId,
    /// The munition, if it is an entity of its own.
    pub munition: EntityId,
    /// Shared with the Fire that came before.
    pub event: EventId,
    /// The munition's geocentric velocity just before.
    pub velocity_mps: [f32; 3],
    /// The geocentric position of the burst.
    pub position_m: [f64; 3],
    /// What burst.
    pub descriptor: Descriptor,
    /// The burst's position in the target's body axes.
    pub target_offset_m: [f32; 3],
    /// 1 is a hit on an entity, 3 on the ground; the standard lists the rest.
    pub result: u8,
    /// Kept so that the PDU re-encodes exactly.
    pub padding: [u8; 2],
    /// The target's parts that were affected. Only the first 255 are encoded.
    pub parameters: &'a [Parameter],
}

impl Detonation<'_> {
    const SIZE: usize = 104;
}

impl<'a> Layout<'a> for Detonation<'a> {
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let (count, parameters) = parameter::counted(self.parameters);
        header.put(pdu_type, Self::SIZE + parameters.len(), out);
        self.shooter.put(out);
        self.target.put(out);
        self.munition.put(out);
        self.event.put(out);
        self.velocity_mps.put(out);
        self.position_m.put(out);
        self.descriptor.put(out);
        self.target_offset_m.put(out);
        [self.result, count].put(out);
        self.padding.put(out);
        out.extend_from_slice(parameters);
    }

    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        Ok(Self {
            shooter: get(from),
            target: get(from),
            munition: get(from),
            event: get(from),
            velocity_mps: get(from),
            position_m: get(from),
            descriptor: get(from),
            target_offset_m: get(from),
            result: get(from),
            parameters: parameter::read(pdu, pdu_type, Self::SIZE, get(from))?,
            padding: get(from),
        })
    }
}

/// An entity ran into something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Collision {
    /// The entity whose simulator reports it.
    pub issuer: EntityId,
    /// What it met; [`EntityId::NONE`] for the terrain.
    pub other: EntityId,
    /// The issuer's number for the event.
    pub event: EventId,
    /// 0 is inelastic, 1 elastic.
    pub collision_type: u8,
    /// The issuer's geocentric velocity.
    pub velocity_mps: [f32; 3],
    /// The issuer's mass.
    pub mass_kg: f32,
    /// The point of contact in the other entity's body axes.
    pub offset_m: [f32; 3],
}

impl Fixed for Collision {
    const SIZE: usize = 60;
}

record!(Collision { issuer, other, event, collision_type + 1, velocity_mps, mass_kg, offset_m });
