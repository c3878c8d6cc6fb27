//! Flying, on rotors or wings. The height changes at one rate, like a turret's slew.

use cgf_executive::Time;
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Abilities, GRAVITY_MPS2, MotionModel};
use crate::catalog::PlatformType;
use crate::motion::activity::{Activity, State};
use crate::motion::body::Body;
use crate::motion::pose::Pose;
use crate::motion::ramp::Ramp;
use crate::motion::reaction::Limits;

pub(super) const ROTARY_WING: Abilities = Abilities {
    is_grounded: false,
    plans_routes: false,
    keeps_altitude: true,
    can_stop: true,
    floats: false,
};
pub(super) const FIXED_WING: Abilities = Abilities {
    can_stop: false,
    ..ROTARY_WING
};

/// The ground is looked at this many seconds ahead, once for each.
const AHEAD_S: u32 = 12;
/// An aircraft climbs as steeply as it must to stay this far above the ground.
const CLEARANCE_M: f64 = 4.0;
/// A change of height that is not worth making.
const LEVEL_M: f64 = 2.0;
/// How fast one with no power comes down.
const SINK_MPS: f64 = 12.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AirModel {
    /// Its height in the terrain's datum. Where that is under the ground, it has landed.
    z: Ramp,
    /// The height above the ground that it is to keep.
    pub(super) altitude_m: f64,
    /// Whether that is above sea level instead. It still climbs over higher ground.
    #[serde(default)]
    pub(super) is_msl: bool,
    /// How many metres of its range it burns in a second.
    burn_mps: f64,
}

impl AirModel {
    pub(crate) fn new(kind: &PlatformType) -> Self {
        Self {
            z: Ramp::default(),
            altitude_m: kind.altitude_m,
            is_msl: false,
            burn_mps: kind.cruise_speed_mps,
        }
    }

    /// The height to keep over ground of this height.
    fn wanted_m(&self, ground_m: f64) -> f64 {
        match self.is_msl {
            true => self.altitude_m.max(ground_m + CLEARANCE_M),
            false => ground_m + self.altitude_m,
        }
    }

    /// The law of height: the climb that goes with an activity. It keeps its altitude above the
    /// highest ground ahead, or with no rate of climb, comes down.
    fn climb(&self, activity: &Activity, terrain: &Terrain, climb_mps: f64) -> Ramp {
        let ground_m = |t: f64| {
            // Beyond the activity, it is taken to go straight on.
            let end = activity.state_after(t.min(activity.duration_s()));
            let more_s = (t - activity.duration_s()).max(0.0);
            let at = end.position + end.direction * end.speed_mps * more_s;
            terrain.z_m(at.into())
        };
        let now = activity.start;
        let z_m = self.z.value_at(now).max(ground_m(0.0));
        let from = Ramp::fixed(z_m);
        if climb_mps == 0.0 {
            return from.slew(now, -z_m.abs() - 20_000.0, SINK_MPS);
        }
        let (mut highest_m, mut rate_mps) = (ground_m(0.0), climb_mps);
        for t in (1..=AHEAD_S * 2).map(|half| f64::from(half) / 2.0) {
            highest_m = highest_m.max(ground_m(t));
            rate_mps = rate_mps.max((highest_m + CLEARANCE_M - z_m) / t);
        }
        match self.wanted_m(highest_m) - z_m {
            change_m if (-LEVEL_M..=0.0).contains(&change_m) => from,
            change_m => from.slew(now, change_m, rate_mps),
        }
    }
}

impl MotionModel for AirModel {
    fn limits(&self, kind: &PlatformType, _: &State, _: &Ground, powered: bool) -> Limits {
        let power = f64::from(powered);
        let least_mps = match kind.abilities().can_stop {
            true => -kind.reverse_speed_mps,
            false => kind.min_speed_mps,
        };
        Limits {
            greatest_mps: power * kind.top_speed_mps,
            least_mps: power * least_mps,
            acceleration_mps2: kind.acceleration_mps2,
            braking_mps2: kind.braking_mps2,
            turn_radps: power * kind.turn_rate_radps,
            radius_m: 0.0,
        }
    }

    fn pose(&self, activity: &Activity, state: State, ground: Ground, time: Time) -> Pose {
        match self.z.value_at(time) {
            z_m if z_m > ground.z_m => flying(
                activity,
                state,
                ground,
                z_m - ground.z_m,
                self.z.rate_at(time),
            ),
            _ => Pose::grounded(activity, state, ground),
        }
    }

    fn height_m(&self, _: DVec2, ground_m: f64, time: Time) -> f64 {
        self.z.value_at(time).max(ground_m)
    }

    fn is_climbing(&self, time: Time) -> bool {
        self.z.rate_at(time) != 0.0
    }

    fn range_used_m(&self, _: &Activity, seconds: f64) -> f64 {
        self.burn_mps * seconds
    }

    fn seconds_to_empty(&self, body: &Body) -> Option<f64> {
        (body.damage.can_move() && body.range_m > 0.0).then(|| body.range_m / self.burn_mps)
    }

    fn appearance(&self, body: &Body, kind: &PlatformType, _: &Pose) -> Appearance {
        body.platform_appearance(kind)
    }

    /// An aircraft that has the power to fly is flying at once.
    fn place(
        &mut self,
        kind: &PlatformType,
        rest: &mut Activity,
        terrain: &Terrain,
        powered: bool,
    ) {
        let ground_m = terrain.z_m(rest.from.position.into());
        self.z = Ramp::fixed(if powered {
            self.wanted_m(ground_m)
        } else {
            ground_m
        });
        if powered && !kind.abilities().can_stop {
            rest.from.speed_mps = kind.min_speed_mps;
            rest.end = rest.start;
        }
    }

    fn follow(
        &mut self,
        kind: &PlatformType,
        activity: &Activity,
        terrain: &Terrain,
        powered: bool,
    ) -> bool {
        self.z = self.climb(activity, terrain, kind.climb_rate_mps * f64::from(powered));
        true
    }

    fn set_altitude(&mut self, altitude_m: f64, is_msl: bool) {
        (self.altitude_m, self.is_msl) = (altitude_m, is_msl);
    }
}

/// It banks into a turn, and its nose follows a climb only at speed.
fn flying(activity: &Activity, state: State, ground: Ground, lift_m: f64, climb_mps: f64) -> Pose {
    let sideways = state.right() * (state.speed_mps * activity.turn_radps);
    let rise = climb_mps * state.speed_mps / (state.speed_mps.powi(2) + 900.0);
    let forward = state.direction.extend(rise).normalize();
    let lift = sideways.extend(GRAVITY_MPS2);
    Pose {
        state,
        ground,
        lift_m,
        forward,
        up: lift.reject_from_normalized(forward).normalize(),
        velocity_mps: (state.direction * state.speed_mps).extend(climb_mps),
        acceleration_mps2: (state.direction * activity.acceleration_mps2 + sideways).extend(0.0),
        yaw_radps: activity.turn_radps,
    }
}
