//! What the display manager remembers.

use std::collections::VecDeque;

use cgf_executive::Time;
use cgf_pdu::EntityId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::camera::Camera;
use crate::combat::Tracer;
use crate::motion::Bounds;
use crate::text::values::rounded;
use crate::world::World;

/// A shot fades over this time, unless so many have been fired since.
const SHOT_S: f64 = 4.0;
/// A slow shell is drawn until this long after it has landed.
const LANDED_S: f64 = 2.0;
const SHOTS_MAX: usize = 256;

#[derive(Clone, Debug)]
struct Shot {
    time_s: f64,
    /// The seconds from its firing until it begins to fade.
    held_s: f64,
    /// For another node's, which also fades while we are paused: the link time.
    heard: Option<Time>,
    shooter: EntityId,
    from: DVec2,
    to: DVec2,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Display {
    pub(crate) camera: Camera,
    /// How many checkpoints the running node has taken in.
    #[serde(skip)]
    pub(crate) restores: u64,
    /// Oldest first.
    #[serde(skip)]
    shots: VecDeque<Shot>,
}

impl Display {
    /// Takes note of a shot that this node has just fired.
    pub(crate) fn notice_shot(&mut self, world: &World, tracer: &Tracer) {
        self.remember(Shot {
            time_s: world.now().seconds(),
            held_s: (tracer.flight_s + LANDED_S - SHOT_S).max(0.0),
            heard: None,
            shooter: tracer.shooter,
            from: tracer.from,
            to: tracer.to,
        });
    }

    /// Takes note of another node's Detonation, at a geocentric point.
    pub(crate) fn notice_burst(&mut self, world: &World, shooter: EntityId, position_m: [f64; 3]) {
        let in_plan = |point_m| {
            let ([x, y, _], _) = world.terrain.arena().from_geocentric(point_m)?;
            Some(DVec2::new(x, y))
        };
        if let Some(to) = in_plan(position_m).filter(|_| world.roster.by_id(shooter).is_none()) {
            let (now, track) = (world.link_now(), world.tracker.get(shooter));
            let from = track.and_then(|it| in_plan(it.position_m(now).into()));
            self.remember(Shot {
                time_s: world.now().seconds(),
                held_s: 0.0,
                heard: Some(now),
                shooter,
                from: from.unwrap_or(to),
                to,
            });
        }
    }

    fn remember(&mut self, shot: Shot) {
        if self.shots.len() == SHOTS_MAX {
            self.shots.pop_front();
        }
        self.shots.push_back(shot);
    }

    /// The recent shots that may cross the bounds, each as `[time, x, y, x, y]`. A shot fades from that time on.
    /// `is_shown` is asked about its shooter.
    pub(crate) fn shots(
        &self,
        world: &World,
        bounds: &Bounds,
        is_shown: impl Fn(EntityId) -> bool,
    ) -> Vec<[f64; 5]> {
        self.shots
            .iter()
            .filter(|shot| is_shown(shot.shooter))
            .filter(|shot| {
                (0.0..shot.held_s + SHOT_S).contains(&(world.now().seconds() - shot.time_s))
            })
            .filter(|shot| {
                shot.heard
                    .is_none_or(|it| world.link_now().seconds_since(it) < SHOT_S)
            })
            .filter(|shot| Bounds::around(shot.from, shot.to, 0.0).overlaps(bounds))
            .map(|shot| {
                [
                    shot.time_s + shot.held_s,
                    shot.from.x,
                    shot.from.y,
                    shot.to.x,
                    shot.to.y,
                ]
                .map(|number| rounded(number, 2))
            })
            .collect()
    }
}
