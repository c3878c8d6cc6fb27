//! What a route is asked to do.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::route::RouteError;
use crate::coordinates::Arena;
use crate::mobility::Mobility;

const MAX_VIA: usize = 256;
const MAX_THREATS: usize = 16;
const MAX_KEEP_OUT_CORNERS: usize = 8192;

/// Everything that a route depends on, apart from the terrain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RouteRequest {
    /// Where the hull is.
    pub from: [f64; 2],
    /// The unit vector that it faces along. Without it, the hull is taken to be free to pivot.
    #[serde(default)]
    pub facing: Option<[f64; 2]>,
    /// The points to pass through, in order.
    #[serde(default)]
    pub via: Vec<[f64; 2]>,
    /// Where to stop.
    pub to: [f64; 2],
    /// The hull.
    pub mobility: Mobility,
    /// What makes one route better than another.
    #[serde(default)]
    pub preference: Preference,
    /// Where the observers are that a covered route hides from.
    #[serde(default)]
    pub threats: Vec<[f64; 2]>,
    /// More ground to stay off, such as that under parked hulls.
    #[serde(default)]
    pub keep_out: Vec<KeepOut>,
    /// Whether to search every cell, and not only a corridor. It is slow; it is the yardstick.
    #[serde(default)]
    pub exhaustive: bool,
    /// Gaps narrower than this, up to 100 m, are listed as passages too, even if two hulls fit.
    #[serde(default)]
    pub passage_m: f64,
    /// Whether a rough route will do. It is as clear of barriers, and takes far less work in open
    /// country, but overlooks small patches of good going or of cover.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rough: bool,
}

/// What makes one route better than another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preference {
    /// The least time.
    #[default]
    Fast,
    /// The least distance.
    Short,
    /// The least time, counting time off roads and tracks three times.
    Road,
    /// The least time, counting time in sight of a threat ten times.
    Covered,
}

/// Ground that one route stays off. One that the hull starts in is ignored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KeepOut {
    /// A disc.
    Disc {
        /// Its centre.
        center: [f64; 2],
        /// Its radius.
        radius_m: f64,
    },
    /// A polygon, by its corners.
    Polygon(Vec<[f64; 2]>),
}

impl FromStr for Preference {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.to_ascii_lowercase().as_str() {
            "fast" => Ok(Self::Fast),
            "short" => Ok(Self::Short),
            "road" => Ok(Self::Road),
            "covered" => Ok(Self::Covered),
            _ => Err("the preferences are fast, short, road and covered"),
        }
    }
}

impl RouteRequest {
    /// A request for the fastest route between two points.
    pub fn new(from: [f64; 2], to: [f64; 2], mobility: Mobility) -> Self {
        let (facing, via, preference, threats, keep_out, exhaustive) = Default::default();
        Self {
            from,
            facing,
            via,
            to,
            mobility,
            preference,
            threats,
            keep_out,
            exhaustive,
            passage_m: 0.0,
            rough: false,
        }
    }

    pub(super) fn check(&self, arena: &Arena) -> Result<(), RouteError> {
        let mut stops = [&self.from, &self.to].into_iter().chain(&self.via);
        if let Some(&stop) = stops.find(|&&stop| !arena.contains(stop)) {
            return Err(RouteError::OutsideArena(stop));
        }
        let Mobility {
            half_length_m,
            half_width_m,
            height_m,
            max_grade,
            ..
        } = self.mobility;
        let mut numbers: Vec<f64> = self
            .threats
            .iter()
            .chain(&self.facing)
            .flatten()
            .copied()
            .collect();
        let mut corners = 0;
        for shape in &self.keep_out {
            match shape {
                KeepOut::Disc {
                    center: [x, y],
                    radius_m,
                } => {
                    numbers.extend([x, y, radius_m]);
                    corners += 8;
                }
                KeepOut::Polygon(points) => {
                    numbers.extend(points.as_flattened());
                    corners += points.len();
                }
            }
        }
        let is_sized = [half_length_m, half_width_m, height_m]
            .iter()
            .all(|size_m| (0.01..=30.0).contains(size_m));
        let rules = [
            (
                self.via.len() <= MAX_VIA,
                "a route has at most 256 via points",
            ),
            (
                self.threats.len() <= MAX_THREATS,
                "a route has at most 16 threats",
            ),
            (
                corners <= MAX_KEEP_OUT_CORNERS,
                "a route keeps out of at most 1024 discs or 8192 corners",
            ),
            (
                numbers.iter().all(|value| value.abs() <= 1e6),
                "threats and keep-outs lie within 1000 km",
            ),
            (
                is_sized,
                "routes are planned for hulls from 2 cm to 60 m long and wide, and up to 30 m tall",
            ),
            (
                max_grade > 0.0,
                "the steepest grade that a hull climbs must be above zero",
            ),
        ];
        rules
            .iter()
            .find(|rule| !rule.0)
            .map_or(Ok(()), |rule| Err(RouteError::Invalid(rule.1)))
    }
}
