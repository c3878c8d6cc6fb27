//! The checked constructors of orders, which console commands and behaviour words share.

use super::{Itinerary, Order};
use crate::text::values::within;

impl Order {
    /// The fastest turn that can be ordered, in degrees a second.
    pub(crate) const TURN_DEGPS_MAX: f64 = 720.0;

    pub(crate) fn acceleration(mps2: f64) -> Result<Self, String> {
        within(mps2, 0.01..=1e9, "m/s²").map(|mps2| Self::Acceleration { mps2 })
    }

    pub(crate) fn altitude(height_m: f64) -> Result<Self, String> {
        Self::height(height_m).map(|m| Self::Altitude { m, is_msl: false })
    }

    /// Checks a height to fly at.
    pub(crate) fn height(height_m: f64) -> Result<f64, String> {
        within(height_m, 5.0..=20_000.0, "m")
    }

    /// To the right if the rate is positive, and straight on if the rate is 0.
    pub(crate) fn turn(rate_degps: f64) -> Result<Self, String> {
        let rates = -Self::TURN_DEGPS_MAX..=Self::TURN_DEGPS_MAX;
        let radps = within(rate_degps, rates, "degrees a second")?.to_radians();
        Ok(Self::Turn { radps })
    }

    /// Checks the speed of a `goto` or a `route`.
    pub(crate) fn travel_speed(mps: f64) -> Result<f64, String> {
        within(mps, 0.01..=1_000.0, "m/s")
    }
}

impl Itinerary {
    /// The most via points of one route.
    pub(crate) const VIA_MAX: usize = 64;
}
