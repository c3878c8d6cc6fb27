//! The identifiers of entities and events.

use std::fmt;
use std::str::FromStr;

use super::text::{ParseError, numbers, serde_as_text};
use crate::field::record;

/// An entity's identifier, written `site:application:entity`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId {
    /// The facility.
    pub site: u16,
    /// The simulator within the site.
    pub application: u16,
    /// The entity within the simulator; 0 is the simulator itself.
    pub entity: u16,
}

impl EntityId {
    /// The address of every entity of every simulator.
    pub const ALL: Self = Self::new(0xFFFF, 0xFFFF, 0xFFFF);
    /// No entity, as the target of a shot at the ground.
    pub const NONE: Self = Self::new(0, 0, 0);
    /// The highest number that an entity, an application or a site may have.
    pub const MAX_NUMBER: u16 = 65_533;

    /// An identifier from its three numbers.
    pub const fn new(site: u16, application: u16, entity: u16) -> Self {
        Self {
            site,
            application,
            entity,
        }
    }

    /// Whether this address, which may have "all" for either number, names that simulator.
    pub fn addresses(self, site: u16, application: u16) -> bool {
        [site, Self::ALL.site].contains(&self.site)
            && [application, Self::ALL.application].contains(&self.application)
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!(
            "{}:{}:{}",
            self.site, self.application, self.entity
        ))
    }
}

impl FromStr for EntityId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let [site, application, entity] = numbers(text, &[':'])
            .ok_or_else(|| ParseError::new(text, "an id: three numbers, as in 1:1990:7"))?;
        Ok(Self {
            site,
            application,
            entity,
        })
    }
}

/// The identifier that ties a shot to its detonation, or names a collision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId {
    /// The facility.
    pub site: u16,
    /// The simulator that issued the event.
    pub application: u16,
    /// That simulator's count of events.
    pub number: u16,
}

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        EntityId::new(self.site, self.application, self.number).fmt(f)
    }
}

impl FromStr for EventId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let EntityId {
            site,
            application,
            entity: number,
        } = text.parse()?;
        Ok(Self {
            site,
            application,
            number,
        })
    }
}

record!(EntityId {
    site,
    application,
    entity
});
record!(EventId {
    site,
    application,
    number
});
serde_as_text!(EntityId);
serde_as_text!(EventId);
