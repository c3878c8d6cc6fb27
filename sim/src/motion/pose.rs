//! A hull on the ground or in the air, in three dimensions.

use cgf_executive::Time;
use cgf_terrain::{Ground, Terrain};
use glam::{DVec2, DVec3};

use super::activity::{Activity, State};
use super::body::Body;
use super::models::MotionModel;

/// The true state of a hull at one instant, in the arena's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) state: State,
    /// The plane that it lies on.
    pub(crate) ground: Ground,
    /// How far above that it flies.
    pub(crate) lift_m: f64,
    /// The unit vector along the hull.
    pub(crate) forward: DVec3,
    /// The unit vector out of its roof.
    pub(crate) up: DVec3,
    pub(crate) velocity_mps: DVec3,
    pub(crate) acceleration_mps2: DVec3,
    /// Its rate of turn, clockwise from above: about `up` on the ground, and about the vertical in flight.
    pub(crate) yaw_radps: f64,
}

impl Pose {
    pub(crate) fn at(body: &Body, time: Time, terrain: &Terrain) -> Self {
        let activity = &body.activity;
        let state = activity.state_at(time);
        let ground = terrain.ground(state.position.into());
        body.model.pose(activity, state, ground, time)
    }

    /// A hull that lies on the plane of the ground.
    pub(super) fn grounded(activity: &Activity, state: State, ground: Ground) -> Self {
        let gradient = DVec2::from(ground.gradient);
        let on_plane = |vector: DVec2| vector.extend(vector.dot(gradient));
        let along = on_plane(state.direction);
        let normal = (-gradient).extend(1.0);
        let (along_squared, normal_length) = (along.length_squared(), normal.length());
        let turn_radps = activity.turn_rate_at(state.speed_mps);
        let sideways = state.right() * (state.speed_mps * turn_radps);
        Self {
            state,
            ground,
            lift_m: 0.0,
            forward: along / along_squared.sqrt(),
            up: normal / normal_length,
            velocity_mps: along * state.speed_mps,
            acceleration_mps2: along * activity.acceleration_mps2 + on_plane(sideways),
            yaw_radps: turn_radps * normal_length / along_squared,
        }
    }

    /// The same, but not moving, as while the exercise is paused.
    pub(crate) fn frozen(self) -> Self {
        Self {
            velocity_mps: DVec3::ZERO,
            acceleration_mps2: DVec3::ZERO,
            yaw_radps: 0.0,
            ..self
        }
    }

    pub(crate) fn is_flying(&self) -> bool {
        self.lift_m > 0.0
    }

    /// Its rates of roll, pitch and yaw, about its own axes.
    pub(crate) fn rates_radps(&self) -> [f64; 3] {
        if !self.is_flying() || self.yaw_radps == 0.0 {
            return [0.0, 0.0, self.yaw_radps];
        }
        [-self.forward.z, -self.right().z, self.up.z].map(|part| part * self.yaw_radps)
    }

    /// The unit vector out of its right side.
    pub(crate) fn right(&self) -> DVec3 {
        self.forward.cross(self.up)
    }

    /// x, y and the height above the ellipsoid.
    pub(crate) fn position_m(&self) -> DVec3 {
        self.state
            .position
            .extend(self.ground.alt_m() + self.lift_m)
    }
}
