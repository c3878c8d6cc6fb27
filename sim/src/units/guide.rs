//! The line that a formation follows: its leader's planned route, or else the trail that it leaves.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::driving::{Node, nearest_node, node_where};

/// How much of a trail is kept.
const TRAIL_M: f64 = 1_500.0;
/// A trail gets a new node once the leader is this far from the last.
const TRAIL_STEP_M: f64 = 4.0;
/// How far along the line, either way from where it last was, a member is looked for.
const SEARCH_M: f64 = 1_200.0;
/// A route's first node is no further along it than this.
const FIRST_NODE_M: f64 = 30.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Guide {
    /// In order of their marks. There is at least one.
    line: Vec<Node>,
    /// The way that it runs while it has no length.
    facing: DVec2,
    /// The number of the leader's route. A trail has none, and may lead where a member cannot go.
    pub(super) route: Option<u64>,
}

impl Guide {
    pub(super) fn trail(position: DVec2, facing: DVec2) -> Self {
        Self {
            line: vec![Node::new(position, 1.0)],
            facing,
            route: None,
        }
    }

    /// The leader's route, less any manoeuvre by which the leader gets out of a tight place.
    pub(super) fn planned(route: u64, line: &[Node], facing: DVec2) -> Self {
        let start = line
            .iter()
            .take(8)
            .rposition(|node| node.is_reverse || node.mark_m < 0.0);
        // The next node may be the far end of a long first leg, which must not be lost.
        let is_near = |node: &Node| node.mark_m < FIRST_NODE_M;
        let start = start.map_or(0, |index| {
            index + usize::from(!line[index].is_reverse && line.get(index + 1).is_some_and(is_near))
        });
        let mut line = line[start..].to_vec();
        line.dedup_by(|later, earlier| later.mark_m <= earlier.mark_m + 0.01);
        line[0].is_reverse = false;
        Self {
            line,
            facing,
            route: Some(route),
        }
    }

    /// Extends a trail to where the leader is now, and gives the leader's mark.
    pub(super) fn extend_to(&mut self, position: DVec2, facing: DVec2) -> f64 {
        let last = self.line[self.line.len() - 1];
        let mark_m = last.mark_m + last.at.distance(position);
        if mark_m > last.mark_m + TRAIL_STEP_M {
            self.line.push(Node {
                mark_m,
                ..Node::new(position, 1.0)
            });
            let old = self
                .line
                .partition_point(|node| node.mark_m < mark_m - TRAIL_M);
            self.line.drain(..old);
        }
        self.facing = facing;
        mark_m
    }

    pub(super) fn line(&self) -> &[Node] {
        &self.line
    }

    pub(super) fn start_m(&self) -> f64 {
        self.line[0].mark_m
    }

    pub(super) fn end_m(&self) -> f64 {
        self.line[self.line.len() - 1].mark_m
    }

    /// The node at a mark. Past either end, the line runs straight on across country.
    pub(super) fn at(&self, mark_m: f64) -> Node {
        const TANGENT_M: f64 = 60.0;
        let (start_m, end_m) = (self.start_m(), self.end_m());
        let inside = |mark_m: f64| node_where(&self.line, |node| node.mark_m, mark_m);
        let edge_m = mark_m.clamp(start_m, end_m);
        if edge_m == mark_m {
            return inside(mark_m);
        }
        let inner_m = edge_m + TANGENT_M.copysign(edge_m - mark_m);
        let chord = inside(edge_m.max(inner_m)).at - inside(edge_m.min(inner_m)).at;
        let follows_leader = self.route.is_none() && mark_m > end_m;
        let direction = if chord.length() > 1.0 && !follows_leader {
            chord.normalize()
        } else {
            self.facing
        };
        Node {
            mark_m,
            ..Node::new(inside(edge_m).at + direction * (mark_m - edge_m), 1.0)
        }
    }

    /// The way that it runs, taken over `span_m` to each side of a mark.
    pub(super) fn direction(&self, mark_m: f64, span_m: f64) -> DVec2 {
        (self.at(mark_m + span_m).at - self.at(mark_m - span_m).at).normalize_or(self.facing)
    }

    /// The mark that a point is nearest to, looking around another, and how near it is.
    pub(super) fn locate(&self, point: DVec2, level: f64, around_m: f64) -> (f64, f64) {
        let [first, last] = [-SEARCH_M, SEARCH_M].map(|off_m| {
            self.line
                .partition_point(|node| node.mark_m < around_m + off_m)
        });
        let near = &self.line[first.max(1) - 1..(last + 1).min(self.line.len())];
        let (node, distance_m) =
            nearest_node(near, point, level).unwrap_or((near[0], near[0].at.distance(point)));
        let beyond_m = (point - node.at).dot(self.direction(node.mark_m, 20.0));
        let is_off_end = node.mark_m <= self.start_m() && beyond_m < 0.0
            || node.mark_m >= self.end_m() && beyond_m > 0.0;
        (node.mark_m + beyond_m * f64::from(is_off_end), distance_m)
    }

    /// Whether a stored guide can be worked with.
    pub(super) fn is_valid(&self) -> bool {
        !self.line.is_empty()
            && self
                .line
                .iter()
                .all(|node| node.mark_m.abs() < 1e12 && node.at.length() < 1e7)
            && self.line.is_sorted_by_key(|node| node.mark_m)
    }
}
