//! The types and munitions as they are stored: resolved, so that a restored exercise keeps its
//! figures whatever a later build has built in.

use serde::{Deserialize, Serialize};

use super::equipment::FITTINGS_MAX;
use super::lookup::Catalog;
use super::munition::{Munition, MunitionIndex};
use super::names::{Named, position};
use super::platform::PlatformType;

/// The indices of types and munitions in all other sections are places in these lists.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedCatalog {
    pub(crate) types: Vec<PlatformType>,
    pub(crate) munitions: Vec<Munition>,
}

impl SavedCatalog {
    /// Whether a file of definitions could have given this.
    pub(crate) fn is_valid(&self) -> bool {
        /// Above any catalog, and low enough for an index.
        const ENTRIES_MAX: usize = 10_000;
        let mut weapons = self.types.iter().flat_map(|kind| &kind.weapons);
        self.types.len().max(self.munitions.len()) <= ENTRIES_MAX
            && self.types.iter().all(PlatformType::is_valid)
            && self.munitions.iter().all(Munition::is_valid)
            && weapons.all(|weapon| weapon.munition.is_below(self.munitions.len()))
    }
}

impl Catalog {
    pub(crate) fn save(&self) -> SavedCatalog {
        SavedCatalog {
            types: self.types.clone(),
            munitions: self.munitions.clone(),
        }
    }

    /// The stored types and munitions, and after them those of this catalog that have other names.
    pub(crate) fn restore(self, saved: SavedCatalog) -> Self {
        let (mut types, mut munitions) = (saved.types, saved.munitions);
        let places = self
            .munitions
            .into_iter()
            .map(|munition| add(&mut munitions, munition));
        let places: Vec<usize> = places.collect();
        for mut kind in self.types {
            for weapon in &mut kind.weapons {
                weapon.munition = MunitionIndex(places[usize::from(weapon.munition.0)] as u16);
            }
            add(&mut types, kind);
        }
        Self {
            types,
            munitions,
            ..self
        }
    }
}

/// The place of the entry with this one's name, which is added if there is none.
fn add<T: Named>(entries: &mut Vec<T>, entry: T) -> usize {
    position(entries, entry.name()).unwrap_or_else(|| {
        entries.push(entry);
        entries.len() - 1
    })
}

impl PlatformType {
    fn is_valid(&self) -> bool {
        let mobility = &self.mobility;
        // Each value, with the least and the greatest that the laws of motion can work with.
        let bounded = [
            (self.length_m, 0.0, 1e3),
            (self.width_m, 0.0, 1e3),
            (self.height_m, 0.01, 1e3),
            (self.mass_kg, 0.1, 1e12),
            (self.top_speed_mps, 0.0, 1e4),
            (self.cruise_speed_mps, 0.0, 1e4),
            (self.reverse_speed_mps, 0.0, 1e4),
            (self.min_speed_mps, 0.0, 1e4),
            (self.acceleration_mps2, 0.001, 1e9),
            (self.braking_mps2, 0.001, 1e9),
            (self.turn_rate_radps, 1e-4, 1e2),
            (self.turn_radius_m, 0.1, 1e5),
            (self.altitude_m, 0.0, 1e5),
            (self.climb_rate_mps, 0.01, 1e4),
            (self.max_slope_rad, 0.01, 1.5),
            (self.fuel, 0.0, 1e9),
            (self.range_m, 0.0, 1e12),
            (self.turret_rate_radps, 0.0, 1e2),
            (self.gun_rate_radps, 1e-4, 1e2),
            (self.gun_min_rad, -2.0, 0.0),
            (self.gun_max_rad, 0.0, 2.0),
            (mobility.half_length_m, 0.001, 1e3),
            (mobility.half_width_m, 0.001, 1e3),
            (mobility.height_m, 0.01, 1e3),
            (mobility.max_grade, 0.01, 1e2),
        ];
        bounded
            .iter()
            .all(|(value, low, high)| (low..=high).contains(&value))
            && self.sensors.len().max(self.weapons.len()) <= FITTINGS_MAX
            && self.sensors.iter().all(|sensor| sensor.checked().is_ok())
            && self.weapons.iter().all(|weapon| weapon.checked().is_ok())
            && self.radio.checked().is_ok()
            && self.cargo.checked().is_ok()
            && self.flight.is_none_or(|it| it.checked().is_ok())
    }
}

impl Munition {
    fn is_valid(&self) -> bool {
        (1.0..=1e7).contains(&self.range_m)
            && (0.0..=self.range_m).contains(&self.min_range_m)
            && (1.0..=1e5).contains(&self.speed_mps)
            && (0.0..=1e4).contains(&self.blast_m)
            && self.burst > 0
            && self.shell.checked().is_ok()
            && self.guidance.is_none_or(|it| it.checked().is_ok())
    }
}
