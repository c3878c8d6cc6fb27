//! What a survey is asked for, and what it gives.

use cgf_executive::BlockId;
use cgf_terrain::Mobility;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::exposure::Silhouette;

/// What the crews want of their posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Wish {
    /// To fire on any of the targets, which are known enemies.
    Enemy,
    /// To fire on as many as possible of the targets, which are places where an enemy may be.
    Area,
    /// To have the better of an enemy that passes the targets in their order.
    Avenue,
    /// To be seen from none of the targets.
    Hide,
}

impl Wish {
    /// How many times the usual number of places are looked at. A defence has the time for more.
    pub(super) fn care(self) -> usize {
        if self == Self::Avenue { 3 } else { 1 }
    }
}

/// Everything that a survey depends on, apart from the terrain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SurveyRequest {
    pub(crate) wish: Wish,
    /// The eyes of the enemies, in the terrain's datum.
    pub(crate) targets: Vec<DVec3>,
    /// Where an enemy is expected to set out from. Its quickest route to the crews gives the targets.
    pub(crate) approach_from: Option<DVec2>,
    pub(crate) crews: Vec<Crew>,
    /// How far from its `near` a crew's post may be.
    pub(crate) reach_m: f64,
    /// Whether the crews have one `near`, and stay together at the best place within reach of it.
    pub(crate) is_grouped: bool,
    pub(crate) ranges: Ranges,
    pub(crate) silhouette: Silhouette,
    pub(crate) mobility: Mobility,
    /// The least distance between two posts.
    pub(crate) spacing_m: f64,
    /// The places that other friends hold, or that are not to be used again.
    pub(crate) taken: Vec<DVec2>,
    /// Where friends were lost.
    pub(crate) losses: Vec<DVec2>,
    /// Whether it looks at only half as many places.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_hasty: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Crew {
    pub(crate) entity: BlockId,
    pub(crate) at: DVec2,
    /// The middle of the ground in which its post is looked for.
    pub(crate) near: DVec2,
    /// The post that it is on its way to, which it keeps unless another is clearly better.
    pub(crate) bound_for: Option<DVec2>,
    /// Whether its post is where it stands, as it is in a fight or cannot move.
    pub(crate) stays: bool,
}

/// The distances from a post to its targets.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ranges {
    /// No post is nearer than this to any target.
    pub(crate) least_m: f64,
    pub(crate) best_m: Option<f64>,
    /// A target that is further than this does not count.
    pub(crate) most_m: f64,
}

/// One crew's place in a fight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Post {
    /// Where it fires from.
    pub(crate) at: DVec2,
    /// Where it waits out of sight, close behind. The same as `at` if there is no such place.
    pub(crate) hide: DVec2,
    /// The middle of what it watches.
    pub(crate) sector: DVec2,
    /// Whether the post does what was wished: it sees a target, or it hides from all.
    pub(crate) serves: bool,
    /// Whether it is hull-down or concealed towards most of the targets that it sees.
    pub(crate) is_covered: bool,
}

impl SurveyRequest {
    /// Whether a stored request can be worked on.
    pub(super) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        let places = self.crews.iter().flat_map(|crew| [crew.at, crew.near]);
        let mut places = places.chain(self.targets.iter().map(|eye| eye.truncate()));
        !self.crews.is_empty()
            && !self.targets.is_empty()
            && self.crews.iter().all(|crew| is_entity(crew.entity))
            && places.all(|at| at.length() < 1e7)
            && (0.0..=1e4).contains(&self.reach_m)
            && (0.1..=1e4).contains(&self.spacing_m)
    }
}
