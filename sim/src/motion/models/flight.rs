//! Flying within an airframe's limits. Such an aircraft can take off, land, and hit the ground.

use cgf_executive::Time;
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, Terrain};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::MotionModel;
use crate::catalog::{Airframe, PlatformType};
use crate::motion::activity::{Activity, State};
use crate::motion::body::Body;
use crate::motion::climb::Climb;
use crate::motion::pose::Pose;
use crate::motion::ramp::Ramp;
use crate::motion::reaction::Limits;

pub(crate) const GRAVITY_MPS2: f64 = 9.81;
/// To keep a height above the ground, it looks this many half seconds ahead.
const AHEAD_STEPS: u32 = 40;
/// A fixed wing that is put into the air is at least this far above the ground.
const START_M: f64 = 300.0;
/// A rotor that comes down for its riders hovers this high.
const HOVER_M: f64 = 1.0;
/// The sine of a fixed wing's steepest climb or dive.
const STEEPEST: f64 = 0.6;
/// With no power it falls this fast at most, and the air slows it at this rate.
const FALL_MPS: f64 = 150.0;
const DRAG_MPS2: f64 = 3.0;
/// For this long after it lifts off, rising ground only lifts it.
const LIFT_OFF_S: f64 = 15.0;
/// No ground is taken to be steeper than this grade, in the search for where it is hit.
const GRADE_MAX: f64 = 2.0;
const GEAR_DOWN: Appearance = Appearance(1 << 25);
const WEIGHT_ON_WHEELS: Appearance = Appearance(1 << 31);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FlightModel {
    climb: Climb,
    /// To the right.
    bank: Ramp,
    /// The height to keep, and whether that is above sea level or above the ground.
    pub(super) altitude_m: f64,
    pub(super) is_msl: bool,
    /// The height and the rate that a landing or a leader asks for instead.
    #[serde(default)]
    pub(crate) guided: Option<[f64; 2]>,
    pub(crate) is_landed: bool,
    pub(crate) is_gear_down: bool,
    /// Whether a rotor on the ground is to lift off, even if it goes nowhere.
    pub(crate) is_lifting: bool,
    /// Until when the ground cannot be hit.
    safe_until: Time,
    /// Until when it flees a missile, and in which direction.
    pub(crate) evasion: Option<(Time, DVec2)>,
    /// How many metres of its range it burns in a second of flight.
    burn_mps: f64,
}

impl FlightModel {
    pub(super) fn new(kind: &PlatformType) -> Self {
        Self {
            climb: Climb::default(),
            bank: Ramp::default(),
            altitude_m: kind.altitude_m,
            is_msl: !kind.abilities().can_stop,
            guided: None,
            is_landed: false,
            is_gear_down: false,
            is_lifting: false,
            safe_until: Time::ZERO,
            evasion: None,
            burn_mps: kind.cruise_speed_mps,
        }
    }

    /// Whether it flies at a height above sea level.
    pub(crate) fn keeps_level(&self) -> bool {
        self.is_msl && !self.is_landed
    }

    /// Puts it on its wheels.
    pub(crate) fn touch_down(&mut self) {
        (self.is_landed, self.is_lifting, self.evasion) = (true, false, None);
        (self.climb, self.bank) = Default::default();
    }

    /// How fast it rolls and pitches at most, at a speed. Its PDUs give neither rate.
    pub(crate) fn swing_radps(&self, time: Time, speed_mps: f64) -> f64 {
        libm::hypot(
            self.bank.rate_at(time),
            self.climb.at(time)[2] / speed_mps.max(60.0),
        )
    }

    /// How long its climb keeps its present acceleration.
    pub(crate) fn steady_s(&self, time: Time) -> f64 {
        self.climb.steady_s(time)
    }

    /// When it first meets the ground in an activity.
    pub(crate) fn impact(
        &self,
        activity: &Activity,
        terrain: &Terrain,
        span: [Time; 2],
    ) -> Option<Time> {
        let (mut time, mut until) = (span[0].max(self.safe_until), span[1]);
        if self.is_landed {
            return None;
        } else if !activity.travels() {
            until = until.min(self.climb.end.max(time));
        }
        let speed_mps = activity
            .from
            .speed_mps
            .abs()
            .max(activity.speed_at(until).abs());
        let closing_mps = GRADE_MAX * speed_mps + self.climb.steepest_mps() + 0.01;
        // The time to fall from the ceiling at the least rate bounds the search.
        until = until.min(time.plus_seconds(200_000.0));
        while time <= until {
            let at = activity.state_at(time).position;
            let gap_m = self.climb.at(time)[0] - terrain.z_m(at.into());
            if gap_m <= 0.0 {
                return Some(time);
            }
            time = time.plus_seconds((gap_m / closing_mps).clamp(0.05, 60.0));
        }
        None
    }

    /// The height that it is to be at.
    fn wanted_m(&self, activity: &Activity, terrain: &Terrain) -> f64 {
        if self.is_msl {
            return self.altitude_m;
        }
        let grounds = (0..=AHEAD_STEPS).map(|step| {
            let t = f64::from(step) / 2.0;
            let end = activity.state_after(t.min(activity.duration_s()));
            let more_m = end.speed_mps * (t - activity.duration_s()).max(0.0);
            terrain
                .ground((end.position + end.direction * more_m).into())
                .z_m
        });
        grounds.fold(f64::MIN, f64::max) + self.altitude_m.max(HOVER_M)
    }

    fn lift_off(&mut self, kind: &PlatformType, activity: &Activity, terrain: &Terrain) {
        let is_ready = match kind.abilities().can_stop {
            true => self.is_lifting || activity.travels(),
            false => {
                activity.from.speed_mps >= kind.min_speed_mps && activity.acceleration_mps2 >= 0.0
            }
        };
        if is_ready && self.guided.is_none() {
            let ground_m = terrain.z_m(activity.from.position.into());
            (self.is_landed, self.climb) = (false, Climb::level(ground_m));
            self.safe_until = activity.start.plus_seconds(LIFT_OFF_S);
            self.clear(ground_m);
        }
    }

    /// Raises a level that is too near to the ground that it starts from.
    fn clear(&mut self, ground_m: f64) {
        if self.is_msl {
            self.altitude_m = self.altitude_m.max(ground_m + START_M);
        }
    }
}

fn airframe(kind: &PlatformType) -> Airframe {
    kind.flight.unwrap_or_default()
}

impl MotionModel for FlightModel {
    fn limits(&self, kind: &PlatformType, state: &State, _: &Ground, powered: bool) -> Limits {
        let banked_mps2 = GRAVITY_MPS2 * libm::tan(airframe(kind).bank.to_radians());
        let limits = Limits {
            greatest_mps: kind.top_speed_mps,
            least_mps: match kind.abilities().can_stop {
                true => -kind.reverse_speed_mps,
                false if self.is_landed => 0.0,
                false => kind.min_speed_mps,
            },
            acceleration_mps2: kind.acceleration_mps2,
            braking_mps2: kind.braking_mps2,
            turn_radps: kind
                .turn_rate_radps
                .min(banked_mps2 / state.speed_mps.abs()),
            radius_m: 0.0,
        };
        if powered {
            return limits;
        }
        let drift_mps = state.speed_mps.clamp(0.0, kind.min_speed_mps) * f64::from(!self.is_landed);
        Limits {
            greatest_mps: drift_mps,
            least_mps: drift_mps,
            braking_mps2: DRAG_MPS2,
            turn_radps: 0.0,
            ..limits
        }
    }

    fn pose(&self, activity: &Activity, state: State, ground: Ground, time: Time) -> Pose {
        let [z_m, climb_mps, pull_mps2] = self.climb.at(time);
        if self.is_landed || z_m <= ground.z_m {
            return Pose::grounded(activity, state, ground);
        }
        // The nose follows the climb only at speed, so a rotor rises level.
        let rise = climb_mps * state.speed_mps / (state.speed_mps.powi(2) + 900.0);
        let (forward, right) = (
            state.direction.extend(rise).normalize(),
            state.right().extend(0.0),
        );
        let (sin, cos) = libm::sincos(self.bank.value_at(time));
        let sideways = state.right() * (state.speed_mps * activity.turn_radps);
        Pose {
            state,
            ground,
            lift_m: z_m - ground.z_m,
            forward,
            up: DVec3::cross(right, forward) * cos + right * sin,
            velocity_mps: (state.direction * state.speed_mps).extend(climb_mps),
            acceleration_mps2: (state.direction * activity.acceleration_mps2 + sideways)
                .extend(pull_mps2),
            yaw_radps: activity.turn_radps,
        }
    }

    fn height_m(&self, _: DVec2, ground_m: f64, time: Time) -> f64 {
        match self.is_landed {
            true => ground_m,
            false => self.climb.at(time)[0].max(ground_m),
        }
    }

    fn is_climbing(&self, time: Time) -> bool {
        time < self.climb.end.max(self.bank.end)
    }

    fn range_used_m(&self, activity: &Activity, seconds: f64) -> f64 {
        self.burn_mps * seconds * f64::from(!self.is_landed || activity.travels())
    }

    fn seconds_to_empty(&self, body: &Body) -> Option<f64> {
        let burns = !self.is_landed || body.activity.travels();
        (burns && body.damage.can_move() && body.range_m > 0.0)
            .then(|| body.range_m / self.burn_mps)
    }

    fn appearance(&self, body: &Body, kind: &PlatformType, _: &Pose) -> Appearance {
        body.platform_appearance(kind)
            .with(GEAR_DOWN, self.is_landed || self.is_gear_down)
            .with(WEIGHT_ON_WHEELS, self.is_landed)
    }

    /// An aircraft that is in the air stays there, at its height and its cruising speed.
    fn place(
        &mut self,
        kind: &PlatformType,
        rest: &mut Activity,
        terrain: &Terrain,
        powered: bool,
    ) {
        if self.is_landed || !powered {
            return self.touch_down();
        }
        self.clear(terrain.z_m(rest.from.position.into()));
        if !kind.abilities().can_stop {
            rest.from.speed_mps = kind.cruise_speed_mps.max(kind.min_speed_mps);
            rest.end = rest.start;
        }
        (self.climb, self.bank) = (Climb::level(self.wanted_m(rest, terrain)), Ramp::default());
    }

    fn follow(
        &mut self,
        kind: &PlatformType,
        activity: &Activity,
        terrain: &Terrain,
        powered: bool,
    ) -> bool {
        if self.is_landed && powered {
            self.lift_off(kind, activity, terrain);
        }
        if self.is_landed {
            return false;
        }
        let (now, frame, speed_mps) = (activity.start, airframe(kind), activity.from.speed_mps);
        let most_rad = frame.bank.to_radians();
        let bank_rad =
            libm::atan(speed_mps * activity.turn_radps / GRAVITY_MPS2).clamp(-most_rad, most_rad);
        let (roll_rad, was_changing) = (bank_rad - self.bank.value_at(now), self.is_climbing(now));
        self.bank = self.bank.slew(now, roll_rad, frame.roll_rate.to_radians());
        let most_mps = match kind.abilities().can_stop {
            true => kind.climb_rate_mps,
            false => kind.climb_rate_mps.min(STEEPEST * speed_mps),
        };
        let [target_m, rate_mps] = match self.guided {
            _ if !powered => [-20_000.0, FALL_MPS],
            Some([target_m, rate_mps]) => [target_m, rate_mps.min(most_mps)],
            None => [self.wanted_m(activity, terrain), most_mps],
        };
        let target_m = target_m.min(frame.ceiling);
        if target_m != self.climb.target_m || now < self.climb.end {
            let pull_mps2 = if powered { frame.pull } else { GRAVITY_MPS2 };
            self.climb = self
                .climb
                .towards(now, target_m, rate_mps.max(0.1), pull_mps2);
        }
        was_changing || self.is_climbing(now)
    }

    fn set_altitude(&mut self, altitude_m: f64, is_msl: bool) {
        (self.altitude_m, self.is_msl) = (altitude_m, is_msl);
    }
}
