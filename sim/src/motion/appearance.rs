//! The appearance bits of our entities, as SISO-REF-010 lays them out for each kind and domain.

use cgf_pdu::Appearance;
use cgf_terrain::Surface;
use serde::{Deserialize, Serialize};

use super::body::Body;
use crate::catalog::{Damage, PlatformType};

/// The two bits that give the size of a land platform's dust cloud.
pub(crate) const DUST: Appearance = Appearance(3 << 7);
/// A land platform's launcher is raised, or its radar is in operation.
const LAUNCHER: Appearance = Appearance(1 << 16);
const LAND: u8 = 1;

/// How a person holds itself while it stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Posture {
    #[default]
    Upright,
    Kneeling,
    Prone,
}

/// What an entity shows of the fight that it is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stance {
    /// Whether a person's weapon is in its firing position, or a launcher is raised.
    pub(crate) is_presenting: bool,
    pub(crate) posture: Posture,
}

impl Body {
    /// The bits for its level of damage, which platforms and life forms share.
    fn damage_appearance(&self) -> Appearance {
        Appearance::default().with_damage([0, 2, 2, 3][self.damage as usize])
    }

    /// The bits of a platform, but for its dust.
    pub(super) fn platform_appearance(&self, kind: &PlatformType) -> Appearance {
        let (damage, destroyed) = (self.damage, self.damage == Damage::Destroyed);
        let shared = self
            .damage_appearance()
            .with(
                Appearance::POWER_PLANT,
                self.range_m > 0.0 && damage.can_move(),
            )
            .with(Appearance::MOBILITY_KILL, !damage.can_move())
            .with(Appearance::ENGINE_SMOKE, damage == Damage::Mobility)
            .with(Appearance::SMOKE, destroyed)
            .with(Appearance::FLAMES, destroyed);
        // On an aircraft, these two bits mean night vision and an afterburner.
        if kind.dis.domain != LAND {
            return shared;
        }
        let is_raised = self.stance.is_presenting || kind.sensors.iter().any(|sensor| sensor.radar);
        shared
            .with(Appearance::FIREPOWER_KILL, !damage.can_fire())
            .with(LAUNCHER, is_raised && damage.can_fire())
    }

    /// The bits of a life form.
    pub(super) fn person_appearance(&self, kind: &PlatformType, speed_mps: f64) -> Appearance {
        // Prone, kneeling, standing, walking or running.
        let posture = match speed_mps.abs() {
            _ if self.damage == Damage::Destroyed => 5,
            0.0 if self.stance.posture == Posture::Prone => 5,
            0.0 if self.stance.posture == Posture::Kneeling => 4,
            0.0 => 1,
            ..=2.0 => 2,
            _ => 3,
        };
        // None, stowed, in its firing position or deployed.
        let weapon = match self.stance.is_presenting {
            _ if kind.weapons.is_empty() => 0,
            _ if !self.damage.can_fire() => 1,
            true => 3,
            false => 2,
        };
        Appearance(self.damage_appearance().0 | posture << 16 | weapon << 24)
    }
}

/// The dust cloud behind a vehicle: none, small, medium or large.
pub(super) fn dust(kind: &PlatformType, surface: Surface, speed_mps: f64) -> Appearance {
    let largest = match surface {
        _ if kind.dis.domain != LAND => 0,
        Surface::Sand | Surface::Field | Surface::Track | Surface::Firm => 3,
        Surface::Open | Surface::Scrub => 2,
        Surface::Woods | Surface::Rock => 1,
        _ => 0,
    };
    let size: u32 = match speed_mps.abs() {
        ..2.0 => 0,
        ..7.0 => 1,
        ..13.0 => 2,
        _ => 3,
    };
    Appearance(size.min(largest) << 7)
}
