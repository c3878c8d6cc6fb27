//! Lines that no hull may cross.

use serde::{Deserialize, Serialize};

use crate::geometry::Segment;

/// A line segment that no hull may cross.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Barrier {
    /// One end. Looking from this end to the other, the solid side is on the left.
    pub from: [f64; 2],
    /// The other end.
    pub to: [f64; 2],
    /// What the barrier is the edge of.
    pub kind: BarrierKind,
}

/// What a barrier is the edge of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BarrierKind {
    /// A building.
    Building,
    /// Water too deep to ford.
    Water,
    /// The side of a bridge.
    Railing,
    /// The ground of a damaged patch.
    Closed,
    /// An obstacle added to the terrain.
    Obstacle,
    /// A free-standing wall or a retaining wall.
    Wall,
    /// A cliff.
    Cliff,
}

impl BarrierKind {
    /// A noun for messages and events.
    pub fn name(self) -> &'static str {
        match self {
            Self::Building => "building",
            Self::Water => "water",
            Self::Railing => "railing",
            Self::Closed => "closed ground",
            Self::Obstacle => "obstacle",
            Self::Wall => "wall",
            Self::Cliff => "cliff",
        }
    }
}

impl Barrier {
    #[inline]
    pub(crate) fn new(segment: Segment, kind: BarrierKind) -> Self {
        Self {
            from: segment.from.into(),
            to: segment.to.into(),
            kind,
        }
    }

    #[inline]
    pub(crate) fn segment(&self) -> Segment {
        Segment::new(self.from, self.to)
    }
}
