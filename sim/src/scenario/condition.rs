//! The keys with which an `[[entity]]` starts in the middle of things, as those of a saved scenario do.

use std::collections::HashMap;
use std::sync::Arc;

use super::file::EntityEntry;
use super::spawner::{Spawner, at};
use crate::catalog::{Damage, PlatformType, Roe};
use crate::messages::Order;
use crate::text::KeyError;
use crate::text::words::{quoted, unknown};

/// How an entity differs from a new one. It takes effect once all entities are there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Condition {
    pub(crate) damage: Damage,
    /// Whether it takes no part in its unit's missions, until it is released.
    pub(crate) is_detached: bool,
    /// The rule that a mission has left it with, which the next mission drops.
    pub(crate) mission_roe: Option<Roe>,
    /// The height that an aircraft keeps, and whether that is above sea level.
    pub(crate) altitude: Option<(f64, bool)>,
}

impl EntityEntry {
    pub(super) fn condition(&self, kind: &PlatformType) -> Result<Condition, KeyError> {
        let ceiling_m = kind.flight.map_or(f64::MAX, |flight| flight.ceiling);
        let height = |height_m| match Order::height(height_m)? {
            _ if !kind.abilities().keeps_altitude => {
                Err(format!("type {} does not fly", kind.name))
            }
            height_m if height_m > ceiling_m => Err(format!("its ceiling is {ceiling_m} m")),
            height_m => Ok((height_m, self.msl)),
        };
        if self.detached && self.unit.is_none() {
            return Err(KeyError::new("detached", "give its `unit` too"));
        } else if self.msl && self.altitude.is_none() {
            return Err(KeyError::new("msl", "give its `altitude` too"));
        }
        Ok(Condition {
            damage: self.damage.unwrap_or_default(),
            is_detached: self.detached,
            mission_roe: self.mission_roe,
            altitude: self
                .altitude
                .map(height)
                .transpose()
                .map_err(at("altitude"))?,
        })
    }
}

impl Spawner<'_> {
    /// Puts an entity that has been made, the one at this place, into the unit that it names.
    pub(super) fn join(&mut self, entry: &EntityEntry, index: usize) -> Result<(), KeyError> {
        let Some(name) = &entry.unit else {
            return Ok(());
        };
        let unit = self.spec(name).map_err(at("unit"))?;
        if self.raised.contains(&unit.name) {
            let cause = "that unit's `template` makes its members; name a unit that has none";
            return Err(KeyError::new("unit", cause));
        } else if entry.force.is_some_and(|it| it.side() != unit.force.side()) {
            return Err(KeyError::new("unit", "that unit is of another force"));
        }
        let spec = &mut self.specs[index];
        spec.force = entry.force.unwrap_or(unit.force);
        spec.net.get_or_insert_with(|| Arc::from(&*unit.name));
        spec.unit = Some(unit);
        Ok(())
    }

    /// Refuses the first of a scenario's own entities that cannot ride in the carrier that it names.
    pub(super) fn check_riders(&self, count: usize) -> Result<(), (usize, KeyError)> {
        if self.specs[..count].iter().all(|it| it.carrier.is_none()) {
            return Ok(());
        }
        let named = self.specs.iter().map(|it| (it.name.to_lowercase(), it));
        let (named, mut taken): (HashMap<_, _>, _) = (named.collect(), HashMap::new());
        // Those of templates have their seats first.
        for (index, rider) in self.specs.iter().enumerate().rev() {
            let Some(name) = &rider.carrier else { continue };
            let fault = |cause: String| (index, KeyError::new("carrier", cause));
            let carrier = named.get(&name.to_lowercase());
            let carrier = carrier.ok_or_else(|| fault(unknown("entity", name, &[])))?;
            let (kind, taken) = (&self.catalog[carrier.kind], taken.entry(&carrier.name));
            let taken = taken.or_insert(0_usize);
            *taken += usize::from(rider.condition.damage != Damage::Destroyed);
            if !self.catalog[rider.kind].can_ride() {
                return Err(fault("only a person can ride".to_owned()));
            } else if kind.can_ride() || (*taken).max(1) > kind.seats.into() {
                return Err(fault(format!("{} has no seat for it", quoted(name))));
            } else if carrier.application != rider.application {
                return Err(fault(format!("{} is another node's", quoted(name))));
            }
        }
        Ok(())
    }
}
