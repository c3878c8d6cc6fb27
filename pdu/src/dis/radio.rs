//! Transmitter, Signal and Receiver.

use super::header::{Header, body};
use super::layout::{Fixed, Layout, fitting, within_length_field};
use crate::field::{Field, get, record};
use crate::malformed::{Malformed, require};
use crate::values::entity_type::EntityType;
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;

/// One radio of an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RadioId {
    /// The entity that carries the radio.
    pub entity: EntityId,
    /// The radio's number within the entity.
    pub number: u16,
}

record!(RadioId { entity, number });

/// What a transmitter or a receiver is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RadioState(pub u8);

impl RadioState {
    /// Switched off.
    pub const OFF: Self = Self(0);
    /// Switched on, and idle.
    pub const ON: Self = Self(1);
    /// Transmitting, or receiving.
    pub const ACTIVE: Self = Self(2);

    /// The state in a word. `active` is the word for [`Self::ACTIVE`].
    pub fn word(self, active: &'static str) -> &'static str {
        match self {
            Self::OFF => "off",
            Self::ON => "on",
            Self::ACTIVE => active,
            _ => "other",
        }
    }
}

/// How a transmitter modulates its carrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modulation {
    /// Bit 0 is frequency hopping.
    pub spread_spectrum: u16,
    /// 1 is amplitude, and 3 is angle.
    pub major: u16,
    /// The kind within the major modulation.
    pub detail: u16,
    /// 1 is a generic radio, and 5 is SINCGARS.
    pub system: u16,
}

record!(Modulation {
    spread_spectrum,
    major,
    detail,
    system
});

/// The state of a radio's transmitter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transmitter<'a> {
    /// The radio.
    pub radio: RadioId,
    /// The kind of radio.
    pub radio_type: EntityType,
    /// Whether it is on, and transmitting.
    pub state: RadioState,
    /// Who or what speaks into it.
    pub input_source: u8,
    /// Where the antenna is, in geocentric coordinates.
    pub antenna_m: [f64; 3],
    /// Where the antenna is on its entity.
    pub antenna_offset_m: [f32; 3],
    /// The kind of `pattern`. 0 is isotropic.
    pub pattern_type: u16,
    /// The centre frequency.
    pub frequency_hz: u64,
    /// The bandwidth.
    pub bandwidth_hz: f32,
    /// The average power.
    pub power_dbm: f32,
    /// The modulation.
    pub modulation: Modulation,
    /// The encryption device. 0 is none.
    pub crypto_system: u16,
    /// The key in that device.
    pub crypto_key: u16,
    /// The modulation's parameters, as they are on the wire.
    pub modulation_parameters: &'a [u8],
    /// The antenna's pattern, as it is on the wire.
    pub pattern: &'a [u8],
    /// How many variable records there are, and their bytes. Only version 7 has them.
    pub records: (u16, &'a [u8]),
}

impl Transmitter<'_> {
    const SIZE: usize = 104;
    /// A variable record starts with its type, and a length that counts these bytes too.
    const RECORD_HEAD: usize = 6;
}

impl<'a> Layout<'a> for Transmitter<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let pdu = within_length_field(pdu);
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        let (radio, radio_type) = (get(from), get(from));
        let (state, input_source, count) = (RadioState(get(from)), get(from), u16::get(from));
        let (antenna_m, antenna_offset_m) = (get(from), get(from));
        let (pattern_type, pattern_size) = (get(from), usize::from(u16::get(from)));
        let (frequency_hz, bandwidth_hz, power_dbm) = (get(from), get(from), get(from));
        let (modulation, crypto_system, crypto_key) = (get(from), get(from), get(from));
        let pattern_start = Self::SIZE + usize::from(u8::get(from));
        let records_start = pattern_start + pattern_size;

        // Before version 7, the count is padding.
        let count = if pdu[0] >= 7 { count } else { 0 };
        let mut end = records_start;
        for _ in 0..count {
            require(pdu, end + Self::RECORD_HEAD, pdu_type.label())?;
            let length = u16::get(&mut &pdu[end + 4..]);
            end += usize::from(length).max(Self::RECORD_HEAD);
        }
        require(pdu, end, pdu_type.label())?;
        Ok(Self {
            radio,
            radio_type,
            state,
            input_source,
            antenna_m,
            antenna_offset_m,
            pattern_type,
            frequency_hz,
            bandwidth_hz,
            power_dbm,
            modulation,
            crypto_system,
            crypto_key,
            modulation_parameters: &pdu[Self::SIZE..pattern_start],
            pattern: &pdu[pattern_start..records_start],
            records: (count, &pdu[records_start..end]),
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let parameters = self.modulation_parameters;
        let parameters = &parameters[..parameters.len().min(u8::MAX.into())];
        let pattern = fitting(self.pattern, Self::SIZE + parameters.len());
        let size = Self::SIZE + parameters.len() + pattern.len();
        let has_records = header.version >= 7 && size + self.records.1.len() <= u16::MAX.into();
        let (count, records) = if has_records {
            self.records
        } else {
            (0, &[][..])
        };
        header.put(pdu_type, size + records.len(), out);
        self.radio.put(out);
        self.radio_type.put(out);
        [self.state.0, self.input_source].put(out);
        count.put(out);
        self.antenna_m.put(out);
        self.antenna_offset_m.put(out);
        self.pattern_type.put(out);
        (pattern.len() as u16).put(out);
        self.frequency_hz.put(out);
        self.bandwidth_hz.put(out);
        self.power_dbm.put(out);
        self.modulation.put(out);
        self.crypto_system.put(out);
        self.crypto_key.put(out);
        [parameters.len() as u8, 0, 0, 0].put(out);
        for part in [parameters, pattern, records] {
            out.extend_from_slice(part);
        }
    }
}

/// A piece of what a radio transmits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signal<'a> {
    /// The radio.
    pub radio: RadioId,
    /// The top two bits are the class. For audio, the other bits name the codec.
    pub encoding: u16,
    /// The tactical data link, or 0.
    pub data_link: u16,
    /// Samples a second for audio, and bits a second for data.
    pub sample_rate: u32,
    /// The length of `data`, which need not be whole bytes.
    pub length_bits: u16,
    /// How many samples of audio there are.
    pub samples: u16,
    /// The data without its padding.
    pub data: &'a [u8],
}

impl Signal<'_> {
    /// The encoding of application-specific data, which starts with a protocol number.
    pub const APPLICATION_DATA: u16 = 2 << 14;
    const SIZE: usize = 32;

    /// The class of the encoding, in a word.
    pub fn class(&self) -> &'static str {
        ["audio", "binary", "application", "database"][usize::from(self.encoding >> 14)]
    }
}

impl<'a> Layout<'a> for Signal<'a> {
    /// The padding after the data may be missing.
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let from = &mut body(pdu, pdu_type, Self::SIZE)?;
        let (radio, encoding, data_link) = (get(from), get(from), get(from));
        let (sample_rate, length_bits, samples) = (get(from), u16::get(from), get(from));
        let end = Self::SIZE + usize::from(length_bits.div_ceil(8));
        require(pdu, end, pdu_type.label())?;
        Ok(Self {
            radio,
            encoding,
            data_link,
            sample_rate,
            length_bits,
            samples,
            data: &pdu[Self::SIZE..end],
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let length_bits = usize::from(self.length_bits).min(8 * self.data.len());
        let data = &self.data[..length_bits.div_ceil(8)];
        let (start, size) = (out.len(), Self::SIZE + data.len().next_multiple_of(4));
        header.put(pdu_type, size, out);
        self.radio.put(out);
        self.encoding.put(out);
        self.data_link.put(out);
        self.sample_rate.put(out);
        (length_bits as u16).put(out);
        self.samples.put(out);
        out.extend_from_slice(data);
        out.resize(start + size, 0);
    }
}

/// The state of a radio's receiver.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Receiver {
    /// The radio.
    pub radio: RadioId,
    /// A [`RadioState`], in two bytes.
    pub state: u16,
    /// The power that it receives.
    pub power_dbm: f32,
    /// The radio that it hears.
    pub transmitter: RadioId,
}

impl Receiver {
    /// The state in a word.
    pub fn state_word(&self) -> &'static str {
        RadioState(self.state.try_into().unwrap_or(u8::MAX)).word("receiving")
    }
}

impl Fixed for Receiver {
    const SIZE: usize = 36;
}

record!(Receiver { radio, state + 2, power_dbm, transmitter });
