//! Aggregate State: a unit as one thing.

use super::header::{Header, body};
use super::layout::{Layout, fitting, within_length_field};
use crate::dead_reckoning::{Algorithm, Kinematics};
use crate::field::{Field, get, record};
use crate::malformed::{Malformed, require};
use crate::values::entity_type::EntityType;
use crate::values::force::Force;
use crate::values::id::EntityId;
use crate::values::marking::{ascii, shown};
use crate::values::pdu_type::PduType;

/// The size of a silent system's record, less the appearances that may follow it.
const SILENT_SIZE: usize = 12;

/// A unit's name. It is shown as a [`Marking`](crate::Marking) is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AggregateMarking {
    character_set: u8,
    bytes: [u8; 31],
}

record!(AggregateMarking {
    character_set,
    bytes
});

impl AggregateMarking {
    /// The first 31 characters of `text`, with `?` for those that are not printable ASCII.
    pub fn new(text: &str) -> Self {
        Self {
            character_set: 1,
            bytes: ascii(text),
        }
    }

    /// The name as it is shown.
    pub fn text(&self) -> String {
        shown(&self.bytes).map(char::from).collect()
    }
}

/// A list of ids, as it is on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdList<'a>(&'a [[u8; 6]]);

impl<'a> IdList<'a> {
    /// Encodes ids into `storage`.
    pub fn build(ids: impl IntoIterator<Item = EntityId>, storage: &'a mut Vec<u8>) -> Self {
        storage.clear();
        ids.into_iter().for_each(|id| id.put(storage));
        Self(storage.as_chunks().0)
    }

    /// The ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = EntityId> + use<'a> {
        self.0.iter().map(|id| get(&mut &id[..]))
    }
}

/// The members that send no PDUs of their own, counted by type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SilentSystems<'a> {
    /// How many records there are of aggregates, and then of entities.
    counts: [u16; 2],
    /// Those records.
    bytes: &'a [u8],
    /// The sum of the counts in the records of entities.
    entities: u32,
}

impl<'a> SilentSystems<'a> {
    /// How many silent entities there are.
    pub fn entities(&self) -> usize {
        self.entities as usize
    }

    fn read(
        pdu: &'a [u8],
        name: &'static str,
        start: usize,
        counts: [u16; 2],
    ) -> Result<Self, Malformed> {
        let (mut end, mut entities) = (start + SILENT_SIZE * usize::from(counts[0]), 0);
        for _ in 0..counts[1] {
            require(pdu, end + SILENT_SIZE, name)?;
            let from = &mut &pdu[end..];
            entities += u32::from(u16::get(from));
            end += SILENT_SIZE + 4 * usize::from(u16::get(from));
        }
        require(pdu, end, name)?;
        Ok(Self {
            counts,
            bytes: &pdu[start..end],
            entities,
        })
    }
}

/// The state of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggregateState<'a> {
    /// The aggregate's id.
    pub id: EntityId,
    /// Its side.
    pub force: Force,
    /// Whether its members send states of their own, such as [`Self::DISAGGREGATED`].
    pub state: u8,
    /// The category is the echelon, and the subcategory is the arm.
    pub aggregate_type: EntityType,
    /// 1 is an assembly, 2 a vee, 3 a wedge, 4 a line and 5 a column.
    pub formation: u32,
    /// Its name.
    pub marking: AggregateMarking,
    /// Its length, width and height.
    pub size_m: [f32; 3],
    /// The way that it faces, as Euler angles.
    pub angles_rad: [f32; 3],
    /// Its centre of mass, in geocentric coordinates.
    pub position_m: [f64; 3],
    /// In geocentric coordinates.
    pub velocity_mps: [f32; 3],
    /// Its subunits that send Aggregate States.
    pub aggregates: IdList<'a>,
    /// Its members that send Entity States.
    pub entities: IdList<'a>,
    /// Its other members.
    pub silent: SilentSystems<'a>,
    /// The count of variable datums, and the datums. Real senders get their lengths wrong, so they
    /// are passed on and never read. Empty stands for a count of 0.
    pub datums: &'a [u8],
}

impl AggregateState<'_> {
    /// The state of a unit whose members send Entity States.
    pub const DISAGGREGATED: u8 = 2;
    /// The state of a unit whose subunits are all disaggregated too.
    pub const FULLY_DISAGGREGATED: u8 = 3;
    const LISTS_OFFSET: usize = 132;
    const NO_DATUMS: &'static [u8] = &[0; 4];

    /// The centre's motion, which goes straight on.
    pub fn kinematics(&self) -> Kinematics {
        Kinematics {
            position_m: self.position_m,
            velocity_mps: self.velocity_mps,
            angles_rad: self.angles_rad,
            algorithm: Algorithm::FPW,
            ..Kinematics::default()
        }
    }

    /// The state in a word.
    pub fn state_word(&self) -> &'static str {
        match self.state {
            1 => "aggregated",
            Self::DISAGGREGATED => "disaggregated",
            Self::FULLY_DISAGGREGATED => "fully_disaggregated",
            4 => "pseudo_disaggregated",
            5 => "partially_disaggregated",
            _ => "other",
        }
    }

    /// The formation in a word.
    pub fn formation_word(&self) -> &'static str {
        let words = ["other", "assembly", "vee", "wedge", "line", "column"];
        words.get(self.formation as usize).unwrap_or(&words[0])
    }
}

impl<'a> Layout<'a> for AggregateState<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let (pdu, name) = (within_length_field(pdu), pdu_type.label());
        let from = &mut body(pdu, pdu_type, Self::LISTS_OFFSET + Self::NO_DATUMS.len())?;
        let head = Self {
            id: get(from),
            force: get(from),
            state: get(from),
            aggregate_type: get(from),
            formation: get(from),
            marking: get(from),
            size_m: get(from),
            angles_rad: get(from),
            position_m: get(from),
            velocity_mps: get(from),
            ..Self::default()
        };
        let (aggregates, entities) = (usize::from(u16::get(from)), usize::from(u16::get(from)));
        let ids_end = Self::LISTS_OFFSET + 6 * (aggregates + entities);
        let silent_start = ids_end.next_multiple_of(4);
        let silent = SilentSystems::read(pdu, name, silent_start, [get(from), get(from)])?;
        let datums_start = silent_start + silent.bytes.len();
        require(pdu, datums_start + Self::NO_DATUMS.len(), name)?;
        let ids = pdu[Self::LISTS_OFFSET..ids_end].as_chunks().0;
        let (aggregates, entities) = ids.split_at(aggregates);
        Ok(Self {
            aggregates: IdList(aggregates),
            entities: IdList(entities),
            silent,
            datums: Some(&pdu[datums_start..])
                .filter(|it| *it != Self::NO_DATUMS)
                .unwrap_or_default(),
            ..head
        })
    }

    /// The lists of ids are encoded as far as they fit.
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let fixed = Self::LISTS_OFFSET + self.silent.bytes.len();
        let room = (usize::from(u16::MAX) - fixed - Self::NO_DATUMS.len()) / 4 * 4 / 6;
        let aggregates = &self.aggregates.0[..self.aggregates.0.len().min(room)];
        let entities = &self.entities.0[..self.entities.0.len().min(room - aggregates.len())];
        let ids_size = (6 * (aggregates.len() + entities.len())).next_multiple_of(4);
        let datums = match self.datums.len() < Self::NO_DATUMS.len() {
            true => Self::NO_DATUMS,
            false => fitting(self.datums, fixed + ids_size),
        };
        let start = out.len();
        header.put(pdu_type, fixed + ids_size + datums.len(), out);
        self.id.put(out);
        self.force.put(out);
        self.state.put(out);
        self.aggregate_type.put(out);
        self.formation.put(out);
        self.marking.put(out);
        self.size_m.put(out);
        self.angles_rad.put(out);
        self.position_m.put(out);
        self.velocity_mps.put(out);
        let listed = [aggregates.len() as u16, entities.len() as u16];
        for count in listed.into_iter().chain(self.silent.counts) {
            count.put(out);
        }
        out.extend_from_slice(aggregates.as_flattened());
        out.extend_from_slice(entities.as_flattened());
        out.resize(start + Self::LISTS_OFFSET + ids_size, 0);
        out.extend_from_slice(self.silent.bytes);
        out.extend_from_slice(datums);
    }
}
