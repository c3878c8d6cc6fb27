//! Orientation as Euler angles, as body axes, and as heading, pitch and roll.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

/// Nearer than this to straight up or down, heading and roll cannot be told apart.
const VERTICAL_RAD: f64 = 1e-6;

/// An entity's body axes, as unit vectors in geocentric coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyAxes {
    /// The body's x axis.
    pub forward: [f64; 3],
    /// The body's y axis.
    pub right: [f64; 3],
    /// The body's z axis.
    pub down: [f64; 3],
}

/// Orientation against the local horizon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attitude {
    /// Clockwise from north, from 0 up to 2π.
    pub heading_rad: f64,
    /// Positive with the nose up.
    pub pitch_rad: f64,
    /// Positive with the right side down.
    pub roll_rad: f64,
}

impl BodyAxes {
    /// The axes for the DIS angles psi, theta and phi.
    pub fn from_angles(angles_rad: [f32; 3]) -> Self {
        Self::from_matrix(euler_matrix(angles_rad.map(f64::from)))
    }

    /// The DIS angles psi, theta and phi. They are finite at the singularities too.
    pub fn angles(&self) -> [f32; 3] {
        euler_angles(self.matrix()).map(|angle| angle as f32)
    }

    /// The axes for an attitude, where `east_north_up` holds the local unit vectors in geocentric
    /// coordinates.
    pub fn from_attitude(attitude: Attitude, east_north_up: [[f64; 3]; 3]) -> Self {
        let local = euler_matrix([attitude.heading_rad, attitude.pitch_rad, attitude.roll_rad]);
        Self::from_matrix(north_east_down(east_north_up) * local)
    }

    /// The attitude against the local unit vectors `east_north_up`.
    pub fn attitude(&self, east_north_up: [[f64; 3]; 3]) -> Attitude {
        let local = north_east_down(east_north_up).transpose() * self.matrix();
        let [heading_rad, pitch_rad, roll_rad] = euler_angles(local);
        // Due north comes back from f32 angles as a tiny value of either sign, not as 2π.
        let heading_rad = if heading_rad < -1e-6 {
            heading_rad + TAU
        } else {
            heading_rad.abs()
        };
        Attitude {
            heading_rad,
            pitch_rad,
            roll_rad,
        }
    }

    /// The angle of the single rotation that takes these axes to `other`, from 0 to π.
    pub fn angle_to_rad(&self, other: &Self) -> f64 {
        let difference = self.matrix() - other.matrix();
        let squares: f64 = difference
            .to_cols_array()
            .iter()
            .map(|value| value * value)
            .sum();
        2.0 * libm::asin((squares / 8.0).sqrt().min(1.0))
    }

    /// The body-to-world rotation.
    pub(crate) fn matrix(&self) -> DMat3 {
        DMat3::from_cols_array_2d(&[self.forward, self.right, self.down])
    }

    pub(crate) fn from_matrix(body_to_world: DMat3) -> Self {
        let [forward, right, down] = body_to_world.to_cols_array_2d();
        Self {
            forward,
            right,
            down,
        }
    }
}

fn north_east_down([east, north, up]: [[f64; 3]; 3]) -> DMat3 {
    DMat3::from_cols(north.into(), east.into(), -DVec3::from(up))
}

/// The body-to-world rotation for turns about z, then the new y, then the new x.
fn euler_matrix([psi, theta, phi]: [f64; 3]) -> DMat3 {
    let ((sin_psi, cos_psi), (sin_theta, cos_theta)) = (libm::sincos(psi), libm::sincos(theta));
    let (sin_phi, cos_phi) = libm::sincos(phi);
    let forward = DVec3::new(cos_psi * cos_theta, sin_psi * cos_theta, -sin_theta);
    let right = DVec3::new(-sin_psi, cos_psi, 0.0);
    let down = forward.cross(right);
    DMat3::from_cols(
        forward,
        right * cos_phi + down * sin_phi,
        down * cos_phi - right * sin_phi,
    )
}

/// The inverse of [`euler_matrix`]. Phi is measured from the psi that was chosen, so the three
/// angles give the right rotation even where psi alone is ill-conditioned.
fn euler_angles(body_to_world: DMat3) -> [f64; 3] {
    let DMat3 {
        x_axis: forward,
        y_axis: right,
        z_axis: down,
    } = body_to_world;
    let level = forward.truncate().length();
    let unrolled_right = if level > VERTICAL_RAD {
        DVec3::new(-forward.y, forward.x, 0.0)
    } else {
        right.with_z(0.0)
    };
    let psi = libm::atan2(-unrolled_right.x, unrolled_right.y);
    let phi = libm::atan2(-down.dot(unrolled_right), right.dot(unrolled_right));
    [psi, libm::atan2(-forward.z, level), phi]
}
