//! Electromagnetic Emission and IFF: what radars and transponders radiate.

use bytes::BufMut;

use super::header::{Header, body};
use super::layout::{Layout, fitting};
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::id::{EntityId, EventId};
use crate::values::pdu_type::PduType;

const SYSTEM_BYTES: usize = 20;
const BEAM_BYTES: usize = 52;
const TARGET_BYTES: usize = 8;

/// The state of an entity's emitters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Emission<'a> {
    /// The entity that emits.
    pub emitter: EntityId,
    /// Ties related PDUs together.
    pub event: EventId,
    /// 0 for a heartbeat, and 1 for a change.
    pub update: u8,
    /// How many systems it has.
    pub count: u8,
    /// Its systems, as they are on the wire.
    pub systems: &'a [u8],
}

/// One beam of an emitter system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Beam {
    /// Its number within its system.
    pub number: u8,
    /// Its frequency and bandwidth in Hz, power in dBm, pulses a second, and pulse width in µs.
    pub signal: [f32; 5],
    /// The centre and half the sweep in azimuth, the same in elevation, and the phase of the sweep.
    pub scan: [f32; 5],
    /// What it is for, as SISO-REF-010 numbers that.
    pub function: u8,
    /// Whether it has been switched off, which only version 7 can say.
    pub is_off: bool,
    /// The entities that it tracks or illuminates. Ten are sent at most.
    pub targets: Vec<EntityId>,
}

/// One emitter system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmitterSystem {
    /// Its name, as SISO-REF-010 numbers that.
    pub name: u16,
    /// What it is for, likewise.
    pub function: u8,
    /// Its number within its entity.
    pub number: u8,
    /// Where it is, in the entity's axes.
    pub offset_m: [f32; 3],
    /// Its beams. Seven are sent at most, so that the system's length fits its field.
    pub beams: Vec<Beam>,
}

impl EmitterSystem {
    /// Appends the system's record.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let (start, beams) = (out.len(), &self.beams[..self.beams.len().min(7)]);
        [0, beams.len() as u8, 0, 0].put(out);
        self.name.put(out);
        [self.function, self.number].put(out);
        self.offset_m.put(out);
        for beam in beams {
            let targets = &beam.targets[..beam.targets.len().min(10)];
            let words = (BEAM_BYTES + TARGET_BYTES * targets.len()) / 4;
            [words as u8, beam.number, 0, 0].put(out);
            beam.signal
                .iter()
                .chain(&beam.scan)
                .for_each(|it| it.put(out));
            [
                beam.function,
                targets.len() as u8,
                0,
                beam.is_off.into(),
                0,
                0,
                0,
                0,
            ]
            .put(out);
            for target in targets {
                target.put(out);
                [0_u8; 2].put(out);
            }
        }
        out[start] = ((out.len() - start) / 4) as u8;
    }
}

impl Emission<'_> {
    const SIZE: usize = 28;

    /// Its systems, up to the first that is cut short. They are found by their counts, as senders
    /// leave the lengths at 0.
    pub fn systems(&self) -> Vec<EmitterSystem> {
        let mut rest = self.systems;
        (0..self.count)
            .map_while(|_| read_system(&mut rest))
            .collect()
    }
}

fn read_system(rest: &mut &[u8]) -> Option<EmitterSystem> {
    let from = &mut rest.split_off(..SYSTEM_BYTES)?;
    let [_, beams, ..]: [u8; 4] = get(from);
    Some(EmitterSystem {
        name: get(from),
        function: get(from),
        number: get(from),
        offset_m: get(from),
        beams: (0..beams).map(|_| read_beam(rest)).collect::<Option<_>>()?,
    })
}

fn read_beam(rest: &mut &[u8]) -> Option<Beam> {
    let from = &mut rest.split_off(..BEAM_BYTES)?;
    let [_, number, ..]: [u8; 4] = get(from);
    let [signal, scan] = [(); 2].map(|()| [(); 5].map(|()| get(from)));
    let [function, count, _, status]: [u8; 4] = get(from);
    let targets = rest.split_off(..TARGET_BYTES * usize::from(count))?;
    Some(Beam {
        number,
        signal,
        scan,
        function,
        is_off: status & 1 == 1,
        targets: targets
            .chunks(TARGET_BYTES)
            .map(|mut it| get(&mut it))
            .collect(),
    })
}

impl<'a> Layout<'a> for Emission<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        let (emitter, event) = (get(from), get(from));
        let [update, count, ..]: [u8; 4] = get(from);
        Ok(Self {
            emitter,
            event,
            update,
            count,
            systems: fitting(from, Self::SIZE),
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let systems = fitting(self.systems, Self::SIZE);
        header.put(pdu_type, Self::SIZE + systems.len(), out);
        self.emitter.put(out);
        self.event.put(out);
        [self.update, self.count, 0, 0].put(out);
        out.put_slice(systems);
    }
}

/// The state of a transponder or an interrogator. Only its first layer is read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Iff<'a> {
    /// The entity that has it.
    pub emitter: EntityId,
    /// Ties related PDUs together.
    pub event: EventId,
    /// Where its antenna is, in the entity's axes.
    pub offset_m: [f32; 3],
    /// The system's type and name, as SISO-REF-010 numbers them.
    pub system: [u16; 2],
    /// Its mode, its change and options, its designator, and its own data.
    pub options: [u8; 4],
    /// Its status, its first data field, its layers and its second data field.
    pub status: [u8; 4],
    /// A transponder's modes 1, 2, 3/A, 4, C and S.
    pub modes: [u16; 6],
    /// The further layers, as they are on the wire.
    pub layers: &'a [u8],
}

impl Iff<'_> {
    const SIZE: usize = 60;
    /// The bit of a mode that is switched on.
    pub const ON: u16 = 1 << 13;

    /// A code's four octal digits as a mode holds them, with the first digit lowest; and the reverse.
    pub fn swap_digits(code: u16) -> u16 {
        (0..4).fold(0, |swapped, digit| swapped << 3 | code >> (3 * digit) & 7)
    }

    /// Whether the system answers, and is no interrogator.
    pub fn is_transponder(&self) -> bool {
        !matches!(self.system[0], 2 | 4)
    }

    /// The mode 3/A code, if this is a transponder that is on and gives one.
    pub fn squawk(&self) -> Option<u16> {
        let is_on = self.status[0] & 1 == 1 && self.modes[2] & Self::ON != 0;
        (is_on && self.is_transponder()).then(|| Self::swap_digits(self.modes[2]))
    }
}

impl<'a> Layout<'a> for Iff<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        Ok(Self {
            emitter: get(from),
            event: get(from),
            offset_m: get(from),
            system: [get(from), get(from)],
            options: get(from),
            status: get(from),
            modes: [(); 6].map(|()| get(from)),
            layers: fitting(from, Self::SIZE),
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let layers = fitting(self.layers, Self::SIZE);
        header.put(pdu_type, Self::SIZE + layers.len(), out);
        self.emitter.put(out);
        self.event.put(out);
        self.offset_m.put(out);
        self.system.iter().for_each(|it| it.put(out));
        self.options.put(out);
        self.status.put(out);
        self.modes.iter().for_each(|it| it.put(out));
        out.put_slice(layers);
    }
}
