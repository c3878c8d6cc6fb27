//! What a type is for in a fight, which follows from its armour, weapons and sensors.

use super::lookup::Catalog;
use super::platform::{Armor, PlatformType};
use crate::kernel::keywords;

/// A weapon that reaches further than this on the ground is not fired over open sights.
const DIRECT_FIRE_MAX_M: f64 = 10_000.0;
/// An unarmed type that sees this far on the ground is a scout.
const SCOUTING_M: f64 = 3_000.0;

keywords! {
    /// The branch that a type serves in.
    Arm, "arm" {
        Trains = "trains",
        Scouts = "scouts",
        AirDefense = "air_defense",
        Artillery = "artillery",
        Aviation = "aviation",
        Infantry = "infantry",
        Carriers = "carriers",
        Tanks = "tanks",
    }
}

impl Catalog {
    pub(crate) fn arm(&self, kind: &PlatformType) -> Arm {
        let range_m = self.ground_range_m(kind);
        match kind.armor {
            _ if kind.weapons.is_empty() && kind.ground_sight_m() >= SCOUTING_M => Arm::Scouts,
            _ if kind.weapons.is_empty() => Arm::Trains,
            _ if range_m == 0.0 => Arm::AirDefense,
            Armor::Air => Arm::Aviation,
            _ if range_m > DIRECT_FIRE_MAX_M || self.is_gun(kind) => Arm::Artillery,
            Armor::Person => Arm::Infantry,
            Armor::Heavy => Arm::Tanks,
            Armor::Light | Armor::Soft => Arm::Carriers,
        }
    }

    /// Whether a type stands on the ground and fires indirectly.
    pub(crate) fn is_gun(&self, kind: &PlatformType) -> bool {
        let mut munitions = kind.weapons.iter().map(|weapon| &self[weapon.munition]);
        kind.armor != Armor::Air && munitions.any(|munition| munition.is_indirect())
    }

    /// The range of the type's longest weapon against targets on the ground; 0 if it has none.
    pub(crate) fn ground_range_m(&self, kind: &PlatformType) -> f64 {
        let munitions = kind.weapons.iter().map(|weapon| &self[weapon.munition]);
        munitions
            .filter(|munition| munition.against.holds(false))
            .fold(0.0, |range_m, munition| munition.range_m.max(range_m))
    }
}

impl PlatformType {
    /// The range of its best sensor against a vehicle on the ground.
    pub(crate) fn ground_sight_m(&self) -> f64 {
        let sensors = self.sensors.iter().filter(|it| it.sees.holds(false));
        sensors.fold(0.0, |range_m, sensor| sensor.range.max(range_m))
    }

    /// How long a near miss keeps its crew's heads down.
    pub(crate) fn suppression_s(&self) -> f64 {
        match self.armor {
            Armor::Person => 8.0,
            Armor::Soft | Armor::Light | Armor::Air => 5.0,
            Armor::Heavy => 2.0,
        }
    }
}
