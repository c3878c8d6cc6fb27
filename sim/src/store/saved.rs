//! The public face of a saved state, and its shape in any serde format.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cgf_pdu::EntityId;
use cgf_terrain::Terrain;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StringDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sectioned::{NEWER, unknown_field};
use super::sections::{Running, Sections};
use super::{GRAMMAR_VERSION, upgrade, v1};
use crate::console::Console;
use crate::exercise::Exercise;
use crate::scenario::{Behaviors, Scenario};
use crate::text::KeyError;

/// The only key at the top of format 2. Format 1 has no such key.
const SECTIONS: &str = "sections";

/// Everything needed to go on with a run. [`encode`](Self::encode) makes it a checkpoint.
///
/// It serializes as named sections. It deserializes from those, or from the shape of format 1.
#[derive(Debug)]
pub struct Saved(Box<Sections>);

/// Why a saved state cannot be gone on with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The bytes do not start as a checkpoint does.
    #[error("this is not a checkpoint")]
    NotACheckpoint,
    /// They are not as they were written.
    #[error("the checkpoint is damaged: {0}")]
    Damaged(String),
    /// It holds the entities of this other site and application.
    #[error("it was saved by node {0}:{1}; give this node that site and application")]
    Node(u16, u16),
    /// It was saved by a later build.
    #[error(
        "the checkpoint is of format {0}, from a newer build; this one reads format {VERSION}",
        VERSION = super::container::VERSION
    )]
    Version(u32),
    /// It was saved on other ground.
    #[error("it was saved on other terrain, or with other obstacles")]
    Terrain,
    /// Its scenario is not acceptable.
    #[error(transparent)]
    Scenario(#[from] KeyError),
    /// It holds a section, a field or a version that only a later build knows.
    #[error("the checkpoint is from a newer build: {0}")]
    Unknown(String),
    /// Its ground came from the first of these versions of the generator, and ours from the second.
    #[error("its ground was made by generator {0}, and this ground by generator {1}")]
    Generator(u64, u64),
}

impl Saved {
    pub(crate) fn of(ex: &Exercise, console: &Console) -> Self {
        Self(Box::new(Sections::of(&Running { ex, console })))
    }

    /// Reads either format. It is for `input` to refuse unknown fields.
    pub(super) fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(match AnyFormat::deserialize(input)? {
            AnyFormat::One(old) => Box::new(upgrade::checkpoint(&old).map_err(Error::custom)?),
            AnyFormat::Two(sections) => sections,
        }))
    }

    /// The scenario that the run started from, for its terrain and its behaviour files.
    pub fn scenario(&self) -> &Scenario {
        &self.0.exercise.scenario
    }

    /// Whether these are the behaviour files that it runs, to the letter.
    pub fn runs(&self, behaviors: &Behaviors) -> bool {
        let theirs = behaviors.sources.iter().map(|source| source.text());
        theirs.eq(self.0.agents.texts())
    }

    pub(crate) fn node(&self) -> EntityId {
        self.0.outbox.link.node()
    }

    pub(crate) fn restore(self, terrain: Terrain) -> Result<(Exercise, Console), RestoreError> {
        let sections = self.0;
        let grammar = sections.exercise.grammar;
        if grammar > GRAMMAR_VERSION {
            let cause = format!("{NEWER}version {grammar} of the console's language");
            return Err(RestoreError::Unknown(cause));
        }
        if let Some((theirs, ours)) = sections.ground.generator.zip(terrain.generator_version())
            && theirs != ours
        {
            return Err(RestoreError::Generator(theirs, ours));
        }
        if sections.ground.fingerprint != terrain.fingerprint() {
            return Err(RestoreError::Terrain);
        }
        let invalid = |part| RestoreError::Damaged(format!("there is a fault in its {part}"));
        sections.check().map_err(invalid)?;
        // A fault that the checks miss must not end the node that is running.
        let assembled = catch_unwind(AssertUnwindSafe(|| sections.assemble(terrain)));
        Ok(assembled.map_err(|_| invalid("state"))??)
    }
}

impl Serialize for Saved {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map([(SECTIONS, &self.0)])
    }
}

impl<'de> Deserialize<'de> for Saved {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut unknown = None;
        let mut note = |path: serde_ignored::Path<'_>| {
            unknown.get_or_insert_with(|| path.to_string().replace("?.", ""));
        };
        let saved = Self::read(serde_ignored::Deserializer::new(input, &mut note))?;
        unknown.map_or(Ok(saved), |path| Err(unknown_field(&path)))
    }
}

enum AnyFormat {
    One(Box<v1::Checkpoint>),
    Two(Box<Sections>),
}

impl<'de> Deserialize<'de> for AnyFormat {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        const KEYS: [&str; v1::FIELDS.len() + 1] = {
            let mut keys = [SECTIONS; v1::FIELDS.len() + 1];
            let (first, _) = keys.split_at_mut(v1::FIELDS.len());
            first.copy_from_slice(&v1::FIELDS);
            keys
        };
        input.deserialize_struct("Saved", &KEYS, FormatVisitor)
    }
}

/// Tells the format by the first key, so that nothing is held twice in memory.
struct FormatVisitor;

impl<'de> Visitor<'de> for FormatVisitor {
    type Value = AnyFormat;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved state")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<AnyFormat, A::Error> {
        let Some(first) = rest.next_key::<String>()? else {
            return Err(Error::missing_field(SECTIONS));
        };
        if first != SECTIONS {
            let first = Some(first);
            let whole = MapAccessDeserializer::new(Rewound { first, rest });
            return Deserialize::deserialize(whole).map(AnyFormat::One);
        }
        let sections = rest.next_value()?;
        match rest.next_key::<String>()? {
            Some(key) => Err(unknown_field(&key)),
            None => Ok(AnyFormat::Two(sections)),
        }
    }

    /// Format 1, from a serializer that writes a struct as a list.
    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<AnyFormat, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(fields)).map(AnyFormat::One)
    }
}

/// A map whose first key has been read, and is given again.
struct Rewound<A> {
    first: Option<String>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Rewound<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        match self.first.take() {
            Some(key) => seed.deserialize(StringDeserializer::new(key)).map(Some),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.rest.next_value_seed(seed)
    }
}
