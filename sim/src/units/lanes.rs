//! A member's lane beside its leader's line, and the way that it takes along it.

use cgf_terrain::{BarrierKind, Terrain};
use glam::DVec2;

use super::guide::Guide;
use crate::catalog::PlatformType;
use crate::motion::{Bounds, is_drivable};

/// Near a gap, lanes close in by this much for each metre along the line.
const FUNNEL: f64 = 0.6;
/// How many of its own lengths of sight a member may move aside to pass something in its lane.
const SIDESTEPS: [f64; 6] = [0.0, -0.25, 0.25, -0.6, 0.6, -1.2];

pub(super) struct Lane<'a> {
    pub(super) guide: &'a Guide,
    pub(super) terrain: &'a Terrain,
    pub(super) kind: &'a PlatformType,
    /// To the right of the line, where there is room.
    pub(super) aside_m: f64,
    /// How far ahead the member aims.
    pub(super) sight_m: f64,
    /// Whether it can go wherever the leader has gone.
    pub(super) fits: bool,
}

impl Lane<'_> {
    /// How far to the right of the line the lane is here.
    pub(super) fn aside_at_m(&self, along_m: f64) -> f64 {
        let room_m = (self.guide.gap_distances_m(along_m).0 - self.sight_m).max(0.0) * FUNNEL;
        self.aside_m.clamp(-room_m, room_m)
    }

    /// Whether the lane is in the leader's tracks here, or has begun to close in on them.
    pub(super) fn is_closing(&self, along_m: f64) -> bool {
        let ahead_m = self.guide.gap_distances_m(along_m).1;
        let is_near = (ahead_m - 3.0 * self.sight_m) * FUNNEL < self.aside_m.abs();
        is_near || self.aside_at_m(along_m).abs() < self.sight_m / 5.0
    }

    /// The way that the formation faces here. A far lane takes it over a long stretch, so that
    /// it does not swing at every corner.
    pub(super) fn direction(&self, along_m: f64) -> DVec2 {
        let span_m = self.sight_m.max(2.0 * self.aside_at_m(along_m).abs());
        self.guide.direction(along_m, span_m)
    }

    pub(super) fn at(&self, along_m: f64) -> DVec2 {
        self.shifted(along_m, 0.0)
    }

    /// The point of the lane, moved so far outwards, and kept in the arena.
    fn shifted(&self, along_m: f64, outward_m: f64) -> DVec2 {
        let aside_m = self.aside_at_m(along_m) + outward_m * self.aside_m.signum();
        let point = self.guide.at(along_m) - self.direction(along_m).perp() * aside_m;
        let size = DVec2::from(self.terrain.arena().size_m());
        let margin = DVec2::splat(self.kind.length_m + 2.0).min(size / 2.0);
        point.clamp(margin, size - margin)
    }

    /// How far along the line a member is, given about where it was.
    pub(super) fn locate(&self, position: DVec2, last_m: f64) -> f64 {
        let reach_m = 2.0 * self.sight_m;
        let (along_m, off_m) =
            self.guide
                .nearest(position, last_m - reach_m / 4.0, last_m + reach_m);
        if off_m < self.sight_m / 10.0
            && along_m > self.guide.start_m()
            && along_m < self.guide.end_m()
        {
            return along_m;
        }
        let abeam_m = self.abeam_m(position, last_m);
        // Inside a sharp bend the lane folds back on itself, and the member takes it up beyond that.
        let leads_on = |&m: &f64| {
            let step = self.at(m + self.sight_m) - self.at(m);
            step.dot(self.direction(m)) > self.sight_m / 4.0
                || m + self.sight_m > self.guide.end_m()
        };
        let steps = (0..=(4.0 * self.aside_m.abs() / self.sight_m).ceil() as u32).take(100);
        let mut onward = steps.map(|step| abeam_m + f64::from(step) * self.sight_m / 2.0);
        onward.find(leads_on).unwrap_or(abeam_m)
    }

    /// The place on the line, next from `from_m`, that has a point neither ahead nor behind it.
    fn abeam_m(&self, position: DVec2, mut from_m: f64) -> f64 {
        let ahead_m = |m: f64| (position - self.guide.at(m)).dot(self.direction(m));
        let (mut off_m, mut reach_m) = (ahead_m(from_m), 2.0 * self.sight_m);
        for _ in 0..8 {
            if off_m.abs() < 0.1 {
                break;
            }
            let step_m = off_m.clamp(-reach_m, reach_m);
            let next_m = ahead_m(from_m + step_m);
            // Outside a bend a whole step overshoots, and would swing to and fro for ever.
            if next_m * off_m < 0.0 {
                reach_m = step_m.abs() / 2.0;
            }
            (from_m, off_m) = (from_m + step_m, next_m);
        }
        from_m
    }

    pub(super) fn is_drivable(&self, from: DVec2, to: DVec2) -> bool {
        !self.kind.abilities().plans_routes
            || is_drivable(self.terrain, from, to, &self.kind.mobility)
    }

    /// A way from a member's place to the lane at `to_m` that needs no planning, if there is one.
    pub(super) fn way(&self, position: DVec2, along_m: f64, to_m: f64) -> Option<Vec<DVec2>> {
        let aim_m = to_m.min(along_m + self.sight_m);
        if !self.kind.abilities().plans_routes {
            return Some(vec![self.at(to_m)]);
        }
        let is_in_file = self.aside_at_m(aim_m) == 0.0;
        if is_in_file
            && self.fits
            && let Some(points) = self.in_tracks(position, along_m, to_m)
        {
            return Some(points);
        }
        // Where it is to stop, it goes to the very place or not at all.
        let sidesteps = if aim_m < to_m {
            &SIDESTEPS[..]
        } else {
            &SIDESTEPS[..1]
        };
        sidesteps.iter().find_map(|step| {
            let [aim, end] = [aim_m, to_m].map(|m| self.shifted(m, step * self.sight_m));
            let is_open =
                self.is_drivable(position, aim) && (aim == end || self.is_drivable(aim, end));
            is_open.then(|| {
                if aim == end {
                    vec![aim]
                } else {
                    vec![aim, end]
                }
            })
        })
    }

    /// The way on to the leader's tracks and along them.
    fn in_tracks(&self, position: DVec2, along_m: f64, to_m: f64) -> Option<Vec<DVec2>> {
        let (guide, off_m) = (self.guide, position.distance(self.guide.at(along_m)));
        let is_laid = |m: f64| (guide.start_m()..=guide.end_m()).contains(&m);
        let onward = |from_m: f64| {
            guide
                .between(from_m, to_m)
                .map(|it| it.1)
                .chain([guide.at(to_m)])
        };
        if !is_laid(to_m) {
            return None;
        } else if off_m < 0.5 && is_laid(along_m) {
            return Some(onward(along_m + 0.1 + 2.0 * off_m).collect());
        }
        let near_m = (6.0 * off_m).clamp(self.sight_m / 4.0, self.sight_m);
        let joins = [near_m, self.sight_m / 4.0, self.sight_m, 2.0 * self.sight_m]
            .map(|m| to_m.min(along_m + m));
        let join_m = joins
            .into_iter()
            .find(|&m| is_laid(m) && self.is_drivable(position, guide.at(m)))?;
        let join = (join_m < to_m).then(|| guide.at(join_m));
        Some(join.into_iter().chain(onward(join_m + 0.1)).collect())
    }

    /// Where to plan a route to, with how far along the line that is: the first place in the lane
    /// from `from_m` on that has room and no water between it and the leader's tracks, and no
    /// further than `last_m`. Failing that, the tracks at `else_m`.
    pub(super) fn rendezvous(&self, from_m: f64, last_m: f64, else_m: f64) -> (f64, DVec2) {
        let places = (0..8).map(|step| last_m.min(from_m + f64::from(step) * self.sight_m));
        let is_good = |&(along_m, own): &(f64, DVec2)| {
            let is_open = self.aside_at_m(along_m) != 0.0
                && self
                    .terrain
                    .is_free(own.into(), 3.0 * self.kind.mobility.swing_m());
            is_open && !self.is_water_between(own, self.guide.at(along_m))
        };
        let tracks = self.terrain.arena().clamp(self.guide.at(else_m).into());
        places
            .map(|m| (m, self.at(m)))
            .find(is_good)
            .unwrap_or((else_m, tracks.into()))
    }

    fn is_water_between(&self, a: DVec2, b: DVec2) -> bool {
        let (bounds, mut crosses) = (Bounds::around(a, b, 0.0), false);
        let parts = |line: [DVec2; 2], ends: [DVec2; 2]| {
            let [first, second] = ends.map(|end| (line[1] - line[0]).perp_dot(end - line[0]));
            first * second < 0.0
        };
        self.terrain
            .barriers([bounds.low.into(), bounds.high.into()], |barrier| {
                let bank = [barrier.from, barrier.to].map(DVec2::from);
                crosses |= barrier.kind == BarrierKind::Water
                    && parts([a, b], bank)
                    && parts(bank, [a, b]);
            });
        crosses
    }
}
