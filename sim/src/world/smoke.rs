//! Clouds of smoke. A cloud's place, size and density are functions of time.

use cgf_executive::Time;
use cgf_pdu::EntityId;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::catalog::Screen;
use crate::motion::Bounds;

/// The most clouds. A further one takes the place of the oldest.
const CLOUDS_MAX: usize = 1_000;
/// How long a cloud takes to build up.
const BUILDING_S: f64 = 8.0;
/// How much a cloud spreads in its life, as a part of its radius.
const SPREAD: f64 = 0.5;
/// A cloud fades in this last part of its life.
const FADING: f64 = 0.35;
/// This much of full smoke hides whatever is behind it.
const OPAQUE_M: f64 = 15.0;

/// A ball of smoke whose centre is on the ground.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cloud {
    /// Its id on the network. Smoke from another simulator's shell has none.
    pub(crate) id: Option<EntityId>,
    /// Whether this node publishes it.
    pub(crate) is_ours: bool,
    /// Its centre when it began, in the terrain's datum.
    pub(crate) origin: DVec3,
    pub(crate) born: Time,
    pub(crate) radius_m: f64,
    pub(crate) life_s: f64,
    /// Whether its sender gives its size, so that it neither builds up nor spreads here.
    pub(crate) is_steady: bool,
}

impl Cloud {
    pub(crate) fn new(origin: DVec3, born: Time, screen: Screen) -> Self {
        Self {
            id: None,
            is_ours: false,
            origin,
            born,
            radius_m: screen.radius,
            life_s: screen.lasts.as_secs_f64(),
            is_steady: false,
        }
    }

    pub(crate) fn age_s(&self, now: Time) -> f64 {
        now.seconds_since(self.born).max(0.0)
    }

    pub(crate) fn radius_m(&self, now: Time) -> f64 {
        let age_s = self.age_s(now);
        match self.is_steady {
            true => self.radius_m,
            false => {
                let built = (age_s / BUILDING_S).min(1.0).sqrt();
                self.radius_m * built * (1.0 + SPREAD * age_s / self.life_s)
            }
        }
    }

    /// From 1, down to 0 at the end of its life.
    pub(crate) fn density(&self, now: Time) -> f64 {
        ((1.0 - self.age_s(now) / self.life_s) / FADING).clamp(0.0, 1.0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clouds {
    /// The velocity of the air.
    pub(crate) wind_mps: DVec2,
    /// Oldest first.
    pub(crate) list: Vec<Cloud>,
}

impl Clouds {
    pub(crate) fn add(&mut self, cloud: Cloud) {
        self.list
            .retain(|old| old.id.is_none() || old.id != cloud.id);
        if self.list.len() == CLOUDS_MAX {
            self.list.remove(0);
        }
        self.list.push(cloud);
    }

    /// Where a cloud has drifted to, in plan. Another simulator says where its own cloud is.
    pub(crate) fn centre(&self, cloud: &Cloud, now: Time) -> DVec2 {
        cloud.origin.truncate() + self.wind_mps * cloud.age_s(now) * f64::from(!cloud.is_steady)
    }

    /// The clouds that reach into some bounds.
    pub(crate) fn within(&self, bounds: &Bounds, now: Time) -> Self {
        let reaches = |cloud: &&Cloud| {
            let at = self.centre(cloud, now);
            Bounds::around(at, at, cloud.radius_m * (1.0 + SPREAD)).overlaps(bounds)
        };
        Self {
            wind_mps: self.wind_mps,
            list: self.list.iter().filter(reaches).copied().collect(),
        }
    }

    /// Whether smoke hides two points from each other. `ground_m` gives the ground's height at a place.
    pub(super) fn hide(
        &self,
        [from, to]: [DVec3; 2],
        now: Time,
        ground_m: impl Fn(DVec2) -> f64,
    ) -> bool {
        if self.list.is_empty() {
            return false;
        }
        let (direction, length_m) = (to - from).normalize_and_length();
        let across = direction.truncate().normalize_or_zero().perp();
        let (middle, wind_mps) = (from.midpoint(to).truncate(), self.wind_mps.length());
        let may_reach = |cloud: &&Cloud| {
            let reach_m = cloud.radius_m * (1.0 + SPREAD) + wind_mps * cloud.life_s;
            cloud.origin.truncate().distance_squared(middle) < (length_m / 2.0 + reach_m).powi(2)
        };
        let depth_m = |cloud: &Cloud| {
            let (at, radius_m) = (self.centre(cloud, now), cloud.radius_m(now));
            if (at - from.truncate()).dot(across).abs() >= radius_m {
                return 0.0;
            }
            let centre = at.extend(ground_m(at)) - from;
            let along_m = centre.dot(direction);
            let half_m = (radius_m.powi(2) - centre.length_squared() + along_m.powi(2))
                .max(0.0)
                .sqrt();
            let chord_m = (along_m + half_m).min(length_m) - (along_m - half_m).max(0.0);
            chord_m.max(0.0) * cloud.density(now)
        };
        self.list.iter().filter(may_reach).map(depth_m).sum::<f64>() > OPAQUE_M
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_sane = |cloud: &Cloud| {
            cloud.origin.length() < 1e7
                && (0.0..=1e4).contains(&cloud.radius_m)
                && (1.0..=1e4).contains(&cloud.life_s)
        };
        self.wind_mps.length() < 1e3
            && self.list.len() <= CLOUDS_MAX
            && self.list.iter().all(is_sane)
    }
}
