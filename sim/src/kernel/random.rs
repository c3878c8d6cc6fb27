//! Seeded random streams that can be saved.

use cgf_executive::Time;
use cgf_pdu::EntityId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// A stream of random numbers, of which every entity has its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Random(u64);

/// What chance is drawn for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Scan = 1,
    Hearing,
    Radio,
    Gunnery,
    Choice,
    Damage,
    Command,
    Sweep,
    Mines,
    Decoy,
}

impl Random {
    /// The stream for one thing that one entity does at one instant. It need not be saved.
    ///
    /// Key a stream only by what `reset` and `restore` turn back. Link time and the numbers of
    /// orders, events and DIS events all go on, so a fight that drew on them would not repeat.
    pub(crate) fn at(seed: u64, purpose: Purpose, id: EntityId, time: Time) -> Self {
        let parts = [purpose as u16, id.site, id.application, id.entity];
        let stream = parts
            .iter()
            .fold(0, |all, part| all << 16 | u64::from(*part));
        Self::new(Self::new(seed, stream).0, time.micros())
    }

    /// One of several independent streams that would otherwise be this one.
    pub(crate) fn branch(self, key: u64) -> Self {
        Self::new(self.0, key)
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// A point whose two coordinates are independent, and normal with a deviation of 1 (Box and Muller).
    pub(crate) fn normal(&mut self) -> DVec2 {
        let radius = (-2.0 * libm::log(self.between(1e-9, 1.0))).sqrt();
        DVec2::from_angle(self.between(0.0, std::f64::consts::TAU)) * radius
    }

    /// Stream number `stream` of a scenario's seed.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let mixed = fastrand::Rng::with_seed(seed).u64(..);
        Self(fastrand::Rng::with_seed(mixed ^ stream).u64(..))
    }

    /// Uniform from `low` up to `high`.
    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let fraction = generator.f64();
        self.0 = generator.get_seed();
        low + (high - low) * fraction
    }

    /// Uniform in a rectangle.
    pub(crate) fn point(&mut self, low: DVec2, high: DVec2) -> DVec2 {
        DVec2::new(self.between(low.x, high.x), self.between(low.y, high.y))
    }
}
