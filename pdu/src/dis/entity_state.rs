//! Entity State, and its short form Entity State Update.

use super::header::{Header, body};
use super::layout::Layout;
use super::parameter::{self, Parameter};
use crate::dead_reckoning::Kinematics;
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::appearance::Appearance;
use crate::values::entity_type::EntityType;
use crate::values::force::Force;
use crate::values::id::EntityId;
use crate::values::marking::Marking;
use crate::values::pdu_type::PduType;

/// Where an Entity State keeps its number of parameter records.
const COUNT_OFFSET: usize = 19;

/// What an entity is, where it is, and how it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EntityState<'a> {
    /// The entity.
    pub id: EntityId,
    /// Its side.
    pub force: Force,
    /// What its own side sees.
    pub entity_type: EntityType,
    /// What other sides see.
    pub alternative_type: EntityType,
    /// Its position and motion at the header's timestamp.
    pub kinematics: Kinematics,
    /// Damage, smoke and state.
    pub appearance: Appearance,
    /// The "other parameters" of dead reckoning, which no algorithm needs.
    pub dead_reckoning_other: [u8; 15],
    /// Its name.
    pub marking: Marking,
    /// What it can supply or repair.
    pub capabilities: u32,
    /// Articulated and attached parts. Only the first 255 are encoded.
    pub parameters: &'a [Parameter],
}

impl<'a> EntityState<'a> {
    /// The size in bytes, before the parameter records.
    pub(crate) const SIZE: usize = 144;

    /// Appends the PDU to `out`.
    #[inline]
    pub fn encode(&self, header: Header, out: &mut Vec<u8>) {
        let (count, parameters) = parameter::counted(self.parameters);
        let motion = &self.kinematics;
        // Written in place: a copy from the stack would stall on the many small stores.
        let start = out.len();
        out.extend_from_slice(&[0; Self::SIZE]);
        let to = &mut &mut out[start..][..Self::SIZE];
        header.put(PduType::ENTITY_STATE, Self::SIZE + parameters.len(), to);
        self.id.put(to);
        self.force.put(to);
        count.put(to);
        self.entity_type.put(to);
        self.alternative_type.put(to);
        motion.velocity_mps.put(to);
        motion.position_m.put(to);
        motion.angles_rad.put(to);
        self.appearance.put(to);
        motion.algorithm.put(to);
        self.dead_reckoning_other.put(to);
        motion.acceleration_mps2.put(to);
        motion.rates_radps.put(to);
        self.marking.put(to);
        self.capabilities.put(to);
        out.extend_from_slice(parameters);
    }

    /// The length that the count of records implies, for the PDU at the start of `bytes`.
    pub(crate) fn implied_length(bytes: &[u8]) -> usize {
        parameter::size_with(Self::SIZE, bytes.get(COUNT_OFFSET).copied().unwrap_or(0))
    }
}

impl<'a> Layout<'a> for EntityState<'a> {
    #[inline]
    fn write(&self, header: Header, _: PduType, out: &mut Vec<u8>) {
        self.encode(header, out);
    }

    #[inline]
    fn read(pdu: &'a [u8], _: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, PduType::ENTITY_STATE, Self::SIZE)?;
        // With every check made first, the fields go straight to their places.
        let count = pdu[COUNT_OFFSET];
        let parameters = parameter::read(pdu, PduType::ENTITY_STATE, Self::SIZE, count)?;
        let (id, force, _count) = (get(from), get(from), u8::get(from));
        let (entity_type, alternative_type) = (get(from), get(from));
        let (velocity_mps, position_m, angles_rad) = (get(from), get(from), get(from));
        let (appearance, algorithm, dead_reckoning_other) = (get(from), get(from), get(from));
        Ok(Self {
            id,
            force,
            entity_type,
            alternative_type,
            kinematics: Kinematics {
                position_m,
                velocity_mps,
                angles_rad,
                algorithm,
                acceleration_mps2: get(from),
                rates_radps: get(from),
            },
            appearance,
            dead_reckoning_other,
            marking: get(from),
            capabilities: get(from),
            parameters,
        })
    }
}

/// The fields of an [`EntityState`] that change often. The others keep their last values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EntityStateUpdate<'a> {
    /// The entity.
    pub id: EntityId,
    /// Velocity, in the axes of the entity's dead-reckoning algorithm.
    pub velocity_mps: [f32; 3],
    /// Geocentric position.
    pub position_m: [f64; 3],
    /// Psi, theta and phi.
    pub angles_rad: [f32; 3],
    /// Damage, smoke and state.
    pub appearance: Appearance,
    /// Articulated and attached parts. Only the first 255 are encoded.
    pub parameters: &'a [Parameter],
}

impl<'a> EntityStateUpdate<'a> {
    const SIZE: usize = 72;

    /// The entity's `last` kinematics, brought up to date.
    pub fn applied_to(&self, last: &Kinematics) -> Kinematics {
        let Self {
            velocity_mps,
            position_m,
            angles_rad,
            ..
        } = *self;
        Kinematics {
            position_m,
            velocity_mps,
            angles_rad,
            ..*last
        }
    }
}

impl<'a> Layout<'a> for EntityStateUpdate<'a> {
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let (count, parameters) = parameter::counted(self.parameters);
        header.put(pdu_type, Self::SIZE + parameters.len(), out);
        self.id.put(out);
        [0, count].put(out);
        self.velocity_mps.put(out);
        self.position_m.put(out);
        self.angles_rad.put(out);
        self.appearance.put(out);
        out.extend_from_slice(parameters);
    }

    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        let (id, [_padding, count]): (_, [u8; 2]) = (get(from), get(from));
        Ok(Self {
            id,
            velocity_mps: get(from),
            position_m: get(from),
            angles_rad: get(from),
            appearance: get(from),
            parameters: parameter::read(pdu, pdu_type, Self::SIZE, count)?,
        })
    }
}
