//! What a driver knows when it decides, and its one way to act.

use cgf_executive::{BlockId, Time};

use super::path::{Chassis, Footprint};
use crate::motion::{Activity, Influence, Limits, MotionModel, State, react};
use crate::world::World;

/// A planned stop uses this much of the brakes. The rest absorbs rounding and late starts.
const BRAKING_SHARE: f64 = 0.8;
const EASY_BRAKING_SHARE: f64 = 0.55;
/// No decision stands for less than this, so that time always moves on.
const DECISION_MIN_S: f64 = 0.001;

#[derive(Clone, Copy, Debug)]
pub(super) struct Helm {
    pub(super) now: Time,
    pub(super) state: State,
    pub(super) limits: Limits,
    /// The standard acceleration that was ordered; infinite for whatever the hull can do.
    pub(super) acceleration_mps2: f64,
    /// Whether it flies at a height above sea level, so that the ground does not change what it does.
    pub(super) keeps_level: bool,
}

impl Helm {
    pub(super) fn new(world: &World, entity: BlockId, acceleration_mps2: Option<f64>) -> Self {
        let now = world.now();
        let body = &world.bodies[entity];
        let mut state = body.activity.state_at(now);
        if state.speed_mps.abs() < 1e-9 {
            state.speed_mps = 0.0;
        }
        let ground = world.terrain.ground(state.position.into());
        let powered = body.has_power(now);
        Self {
            now,
            state,
            limits: body
                .model
                .limits(&world.catalog[body.kind], &state, &ground, powered),
            acceleration_mps2: acceleration_mps2.unwrap_or(f64::INFINITY),
            keeps_level: body
                .model
                .flight()
                .is_some_and(|flight| flight.keeps_level()),
        }
    }

    /// The deceleration that stops and corners are planned with.
    pub(super) fn braking_mps2(&self) -> f64 {
        (self.limits.braking_mps2 * BRAKING_SHARE).min(self.acceleration_mps2)
    }

    /// The deceleration of a driver on a journey, who brakes in good time.
    pub(super) fn easy_braking_mps2(&self) -> f64 {
        (self.limits.braking_mps2 * EASY_BRAKING_SHARE).min(self.acceleration_mps2)
    }

    /// What the hull's paths must suit, among these standing hulls.
    pub(super) fn chassis<'a>(
        &self,
        world: &'a World,
        entity: BlockId,
        standing: &'a [Footprint],
    ) -> Chassis<'a> {
        let kind = world.kind(entity);
        // A hull that is in a minefield has to cross its edge.
        let is_inside = world
            .fieldworks
            .bar(world.roster[entity].force.side(), self.state.position);
        Chassis {
            terrain: if is_inside {
                &world.terrain
            } else {
                world.known_ground(entity)
            },
            hull: world.bodies[entity].hull,
            turn_radius_m: self.limits.radius_m,
            turn_radps: kind.turn_rate_radps,
            can_reverse: kind.reverse_speed_mps > 0.0,
            max_grade: kind.mobility.max_grade,
            braking_mps2: self.easy_braking_mps2(),
            standing,
        }
    }

    /// How far the hull goes in a planned stop from its present speed.
    pub(super) fn stopping_m(&self) -> f64 {
        self.state.speed_mps.powi(2) / (2.0 * self.braking_mps2())
    }

    /// What the hull makes of a wish for a speed and a rate of turn.
    pub(super) fn ask(&self, speed_mps: f64, turn_radps: f64) -> Activity {
        self.ask_at(speed_mps, self.acceleration_mps2, turn_radps)
    }

    pub(super) fn ask_at(&self, speed_mps: f64, rate_mps2: f64, turn_radps: f64) -> Activity {
        let influence = Influence {
            speed_mps,
            acceleration_mps2: rate_mps2,
            turn_radps,
        };
        react(self.now, self.state, influence, &self.limits)
    }

    /// The rate and the time that turn the hull through a signed angle as fast as it can. The time
    /// is whole microseconds and the rate is fitted to it, so the angle comes out exact.
    pub(super) fn turn_through(&self, angle_rad: f64) -> (f64, f64) {
        let fastest_s = (angle_rad.abs() / self.limits.turn_radps).max(DECISION_MIN_S);
        let seconds = (fastest_s * 1e6).ceil() / 1e6;
        (angle_rad / seconds, seconds)
    }

    /// The activity, cut short so that the driver decides again in `seconds`.
    pub(super) fn review_in(&self, seconds: f64, mut activity: Activity) -> Activity {
        let review = self.now.plus_seconds(seconds.max(DECISION_MIN_S));
        activity.end = activity.end.min(review);
        activity
    }
}
