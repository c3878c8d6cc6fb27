//! The articulated parts of an entity with a turret, as they were last sent.

use cgf_pdu::{Articulation, Parameter};
use serde::{Deserialize, Serialize};

use super::truth::Truth;

/// The rate of the main gun's elevation.
const GUN_ELEVATION_RATE: u32 = Articulation::GUN_ELEVATION + 1;
/// Each record's kind, and the part that it is mounted on. The gun is on the turret, which is part 1.
const RECORDS: [(u32, u16); 4] = [
    (Articulation::TURRET_AZIMUTH, 0),
    (Articulation::TURRET_AZIMUTH_RATE, 0),
    (Articulation::GUN_ELEVATION, 1),
    (GUN_ELEVATION_RATE, 1),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Parts {
    values: [f32; 4],
    /// How often each value has changed from one PDU to the next.
    changes: [u8; 4],
    /// Whether the gun has ever been seen to move. Until then its rate is left out, which keeps the
    /// PDUs of a crowd that never fights short.
    has_gun_rate: bool,
}

impl Parts {
    /// The parts for the next PDU.
    pub(super) fn after(mut self, truth: &Truth) -> Self {
        let azimuth_rad = truth.turret_rad.rem_euclid(std::f64::consts::TAU);
        let values = [
            azimuth_rad,
            truth.turret_radps,
            truth.gun_rad,
            truth.gun_radps,
        ];
        for (index, value) in values.map(|value| value as f32).into_iter().enumerate() {
            let has_changed = std::mem::replace(&mut self.values[index], value) != value;
            self.changes[index] = self.changes[index].wrapping_add(has_changed.into());
        }
        self.has_gun_rate |= truth.gun_rad != 0.0 || truth.gun_radps != 0.0;
        self
    }

    /// The records, and how many of them are sent.
    pub(super) fn records(&self) -> ([Parameter; 4], usize) {
        let record = |index: usize| {
            let part = Articulation {
                change: self.changes[index],
                attached_to: RECORDS[index].1,
                kind: RECORDS[index].0,
                value: self.values[index],
            };
            part.to_parameter()
        };
        (
            std::array::from_fn(record),
            3 + usize::from(self.has_gun_rate),
        )
    }
}
