//! Measures the legs of a route: their room, their cost, and where they are too narrow for two.

use std::collections::VecDeque;

use super::gaps;
use super::route::{Passage, Route, Waypoint};
use super::site::Site;
use super::straighten::line_cost;
use super::survey::Survey;
use super::walls::{self, WallKind};
use crate::geometry::{Point, Segment};
use crate::hash::mix_all;

/// The most room that is measured.
const AMPLE_M: f64 = 20.0;
/// The length of a leg that is measured in one step.
const PIECE_M: f64 = 60.0;

/// A route that is being measured.
pub(super) struct Tape {
    /// The pieces still to measure, each with the index of its leg's waypoint.
    pieces: VecDeque<(Segment, usize)>,
    /// The route, whose length is that of the pieces measured so far.
    route: Route,
    /// Whether the route has stayed between close walls since the last narrow place.
    is_hemmed: bool,
}

impl Tape {
    pub fn new(start: Point, legs: &[(Point, bool)], goal_moved_m: f64) -> Self {
        let mut tape = Self {
            pieces: VecDeque::new(),
            route: Route {
                goal_moved_m,
                ..Route::default()
            },
            is_hemmed: false,
        };
        let mut from = start;
        for (index, &(to, reverse)) in legs.iter().enumerate() {
            tape.pieces.extend(
                Segment::new(from, to)
                    .pieces(PIECE_M)
                    .map(|piece| (piece, index)),
            );
            tape.route.waypoints.push(Waypoint {
                at: to.into(),
                leg_room_m: AMPLE_M,
                reverse,
            });
            from = to;
        }
        tape
    }

    /// Measures one piece, and gives the route when there are none left.
    pub fn step(&mut self, site: Site, survey: &mut Survey) -> Option<Route> {
        let Some((piece, index)) = self.pieces.pop_front() else {
            let length_m = self.route.length_m;
            self.route
                .passages
                .iter_mut()
                .for_each(|passage| passage.end_m = passage.end_m.min(length_m));
            return Some(std::mem::take(&mut self.route));
        };
        // Two hulls pass with their turning circles apart, and each with its clearance to the side.
        let narrow_m = 2.0 * (site.hull().clearance_m() + site.hull().swing_m()) + 1.0;
        let narrow_m = narrow_m
            .max(site.rules.request.passage_m)
            .min(narrow_m.max(100.0));
        let mut walls = site.walls(piece.bounds().grown(AMPLE_M.max(narrow_m)));
        let waypoint = &mut self.route.waypoints[index];
        waypoint.leg_room_m = walls
            .iter()
            .map(|wall| wall.line.separation(&piece))
            .fold(waypoint.leg_room_m, f64::min);

        walls.retain(|wall| {
            wall.kind != WallKind::KeepOut && wall.line.separation(&piece) < narrow_m
        });
        let pinches = gaps::pinches(
            site,
            &walls,
            piece.bounds().grown(narrow_m / 2.0),
            [site.hull().half_width_m, narrow_m],
        );
        let mut crossed: Vec<_> = pinches
            .iter()
            .filter_map(|&pinch| Some((piece.crossing(&pinch)?, pinch)))
            .collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_hemmed =
            |fraction: f64| walls::room_m(&walls, piece.at(fraction), narrow_m) < narrow_m / 2.0;
        let mut previous = 0.0;
        for (fraction, pinch) in crossed {
            self.is_hemmed &= is_hemmed(f64::midpoint(previous, fraction));
            self.pass(site, piece, fraction, pinch);
            previous = fraction;
        }
        self.is_hemmed &= is_hemmed(1.0);
        self.route.length_m += piece.length();
        self.route.cost_m += match site.rules.request.rough {
            true => piece.length() * site.ground_cost(piece.at(0.5)),
            false => line_cost(site, survey, piece, f64::INFINITY).0,
        };
        None
    }

    /// Notes a narrow place, as part of the last passage if there is no room to wait between them.
    fn pass(&mut self, site: Site, piece: Segment, fraction: f64, pinch: Segment) {
        let along_m = self.route.length_m + piece.length() * fraction;
        let middle = pinch.at(0.5);
        // Any fixed direction will do that no gap is likely to lie exactly along.
        let across = pinch.span() * pinch.span().dot(Point::new(0.8731, 0.4876)).signum();
        let passage = Passage {
            // JSON readers keep only 53 bits of a number.
            id: mix_all(0, &(middle * 8.0 + 0.37).floor().to_array()) >> 11,
            at: middle.into(),
            forward: across.perp_dot(piece.span()) > 0.0,
            start_m: (along_m - site.hull().swing_m()).max(0.0),
            end_m: along_m + site.hull().swing_m(),
            width_m: pinch.length(),
        };
        match self.route.passages.last_mut() {
            Some(last) if self.is_hemmed || passage.start_m <= last.end_m => {
                let named = if passage.id < last.id { passage } else { *last };
                let width_m = last.width_m.min(passage.width_m);
                *last = Passage {
                    start_m: last.start_m,
                    end_m: passage.end_m,
                    width_m,
                    ..named
                };
            }
            _ => self.route.passages.push(passage),
        }
        self.is_hemmed = true;
    }
}
