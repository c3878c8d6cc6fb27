//! The nine dead-reckoning algorithms.

use glam::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::field::record;
use crate::orientation::BodyAxes;

/// Nearer the earth's centre than this is at least 50 km underground.
const MIN_RADIUS_M: f64 = 6.3e6;
/// Well beyond the moon.
const MAX_RADIUS_M: f64 = 1e9;
/// Several times escape velocity.
const MAX_SPEED_MPS: f64 = 1e5;
/// Above that of a shell in the barrel.
const MAX_ACCELERATION_MPS2: f64 = 1e7;

/// The number of a dead-reckoning algorithm. In the names, F or R is a fixed or rotating
/// orientation, P or V a constant velocity or acceleration, and W or B world or body axes.
/// Numbers outside 2 to 9 do not move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Algorithm(pub u8);

impl Algorithm {
    /// 1: no motion.
    pub const STATIC: Self = Self(1);
    /// 2: constant velocity.
    pub const FPW: Self = Self(2);
    /// 3: constant velocity, rotating.
    pub const RPW: Self = Self(3);
    /// 4: constant acceleration, rotating.
    pub const RVW: Self = Self(4);
    /// 5: constant acceleration.
    pub const FVW: Self = Self(5);
    /// 6: as 2, in body axes.
    pub const FPB: Self = Self(6);
    /// 7: as 3, in body axes.
    pub const RPB: Self = Self(7);
    /// 8: as 4, in body axes.
    pub const RVB: Self = Self(8);
    /// 9: as 5, in body axes.
    pub const FVB: Self = Self(9);

    fn moves(self) -> bool {
        matches!(self.0, 2..=9)
    }

    fn rotates(self) -> bool {
        matches!(self, Self::RPW | Self::RVW | Self::RPB | Self::RVB)
    }

    fn accelerates(self) -> bool {
        matches!(self, Self::RVW | Self::FVW | Self::RVB | Self::FVB)
    }

    /// Whether velocity and acceleration are given in body axes.
    pub fn in_body_axes(self) -> bool {
        matches!(self.0, 6..=9)
    }
}

record!(Algorithm { 0 });

/// Where an entity was at one instant, and how to extrapolate from there. It takes 80 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kinematics {
    /// Geocentric position.
    pub position_m: [f64; 3],
    /// Velocity: geocentric, or in body axes for algorithms 6 to 9.
    pub velocity_mps: [f32; 3],
    /// Acceleration, in the same axes as the velocity.
    pub acceleration_mps2: [f32; 3],
    /// Psi, theta and phi, against the geocentric axes.
    pub angles_rad: [f32; 3],
    /// Rates of turn about the body's forward, right and down axes.
    pub rates_radps: [f32; 3],
    /// Which of these the extrapolation uses.
    pub algorithm: Algorithm,
}

/// Why a state cannot be that of a real entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Implausible {
    /// The named field holds NaN or an infinity.
    #[error("its {0} is NaN or infinite")]
    NotFinite(&'static str),
    /// The location is all zeros.
    #[error("its location is (0, 0, 0), the centre of the earth")]
    Unset,
    /// The location is small enough to be a latitude and longitude.
    #[error("its location looks like degrees, but DIS wants geocentric metres")]
    Degrees,
    /// The location is deep underground, as local or map coordinates would be.
    #[error("its location is deep inside the earth; DIS wants geocentric metres, not local ones")]
    InsideEarth,
    /// The named field is beyond anything that flies.
    #[error("its {0} is impossibly large")]
    TooLarge(&'static str),
}

fn wide(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

impl Kinematics {
    /// The geocentric position `dt_s` later. Algorithms 1 to 5 need no trigonometry.
    #[inline]
    pub fn position_after(&self, dt_s: f64) -> [f64; 3] {
        let shift = if self.algorithm.in_body_axes() {
            self.shift_in_body_axes(dt_s)
        } else {
            (self.velocity() + self.acceleration() * (dt_s / 2.0)) * dt_s
        };
        (DVec3::from(self.position_m) + shift).into()
    }

    /// The geocentric velocity `dt_s` later; zero if the algorithm does not move.
    pub fn velocity_after(&self, dt_s: f64) -> [f64; 3] {
        let velocity = self.velocity() + self.acceleration() * dt_s;
        if self.algorithm.in_body_axes() {
            return (self.axes_after(dt_s).matrix() * velocity).into();
        }
        velocity.into()
    }

    /// The body axes `dt_s` later.
    pub fn axes_after(&self, dt_s: f64) -> BodyAxes {
        let axes = BodyAxes::from_angles(self.angles_rad);
        let (axis, rate) = self.rates().normalize_and_length();
        if rate == 0.0 {
            return axes;
        }
        BodyAxes::from_matrix(axes.matrix() * DMat3::from_axis_angle(axis, rate * dt_s))
    }

    /// The same motion, described from `dt_s` later.
    #[must_use]
    pub fn after(&self, dt_s: f64) -> Self {
        let turns = self.rates() != DVec3::ZERO;
        Self {
            position_m: self.position_after(dt_s),
            velocity_mps: (wide(self.velocity_mps) + self.acceleration() * dt_s)
                .as_vec3()
                .into(),
            angles_rad: if turns {
                self.axes_after(dt_s).angles()
            } else {
                self.angles_rad
            },
            ..*self
        }
    }

    /// Whether extrapolation leaves both position and orientation as they are.
    pub fn is_stationary(&self) -> bool {
        [self.velocity(), self.acceleration(), self.rates()] == [DVec3::ZERO; 3]
    }

    /// Says why this state should not be tracked. One that passes extrapolates to finite numbers.
    pub fn check(&self) -> Result<(), Implausible> {
        let position = DVec3::from(self.position_m);
        let (velocity, acceleration) = (wide(self.velocity_mps), wide(self.acceleration_mps2));
        for (vector, limit, name) in [
            (position, MAX_RADIUS_M, "location"),
            (velocity, MAX_SPEED_MPS, "velocity"),
            (acceleration, MAX_ACCELERATION_MPS2, "acceleration"),
            (wide(self.angles_rad), f64::INFINITY, "orientation"),
            (wide(self.rates_radps), f64::INFINITY, "angular velocity"),
        ] {
            if !vector.is_finite() {
                return Err(Implausible::NotFinite(name));
            }
            if vector.length_squared() > limit * limit {
                return Err(Implausible::TooLarge(name));
            }
        }
        if position.length_squared() >= MIN_RADIUS_M * MIN_RADIUS_M {
            Ok(())
        } else if position == DVec3::ZERO {
            Err(Implausible::Unset)
        } else if position.truncate().abs().max_element() <= 360.0 {
            Err(Implausible::Degrees)
        } else {
            Err(Implausible::InsideEarth)
        }
    }

    #[inline]
    fn velocity(&self) -> DVec3 {
        if self.algorithm.moves() {
            wide(self.velocity_mps)
        } else {
            DVec3::ZERO
        }
    }

    #[inline]
    fn acceleration(&self) -> DVec3 {
        if self.algorithm.accelerates() {
            wide(self.acceleration_mps2)
        } else {
            DVec3::ZERO
        }
    }

    fn rates(&self) -> DVec3 {
        if self.algorithm.rotates() {
            wide(self.rates_radps)
        } else {
            DVec3::ZERO
        }
    }

    /// The integral of a velocity that changes evenly in axes that turn evenly.
    fn shift_in_body_axes(&self, dt_s: f64) -> DVec3 {
        let turn = self.rates() * dt_s;
        let x = turn.length();
        let (x2, (sin, cos)) = (x * x, libm::sincos(x));
        // The closed forms cancel to nothing for a small turn, where their series take over.
        let (first, second) = if x < 0.01 {
            (
                [1.0 / 6.0 - x2 / 120.0, 1.0 - x2 / 6.0, 0.5 - x2 / 24.0],
                [0.125 - x2 / 144.0, 0.5 - x2 / 8.0, 1.0 / 3.0 - x2 / 30.0],
            )
        } else {
            let even = cos + x * sin - 1.0;
            (
                [(x - sin) / (x2 * x), sin / x, (1.0 - cos) / x2],
                [
                    (x2 / 2.0 - even) / (x2 * x2),
                    even / x2,
                    (sin - x * cos) / (x2 * x),
                ],
            )
        };
        let apply = |[along, plain, across]: [f64; 3], vector: DVec3| {
            turn * (along * turn.dot(vector)) + vector * plain + turn.cross(vector) * across
        };
        let shift = apply(first, self.velocity()) + apply(second, self.acceleration()) * dt_s;
        BodyAxes::from_angles(self.angles_rad).matrix() * shift * dt_s
    }
}
