//! The laws. Only those for fuel and for the ground hold for aircraft.

use cgf_executive::{BlockId, Time};
use glam::DVec2;

use super::scene::{Meeting, Scene};
use crate::motion::contact::{Mover, first_contact};
use crate::motion::hull::Hull;
use crate::motion::models::MotionModel;

/// Hulls whose levels differ by more than this are on roads above each other.
const SAME_LEVEL: f64 = 0.3;

type Prediction = Option<(Time, Meeting)>;

/// Two activities are compared only while both last. Whichever begins its next one looks again,
/// even if that is rest, so no stretch of time is missed.
pub(super) fn hulls(scene: &Scene, until: Time) -> Prediction {
    let body = scene.body;
    if body.hull.is_point() {
        return None;
    }
    let mut first: Option<(Time, BlockId)> = None;
    scene.bodies.near_hulls(&body.sweep, |id| {
        let other = &scene.bodies[id];
        if id == body.id
            || other.hull.is_point()
            || (body.model.level() - other.model.level()).abs() > SAME_LEVEL
        {
            return;
        }
        let until = until.min(other.activity.end);
        if let Some(time) = first_contact(&body.mover(), &other.mover(), scene.now, until) {
            first = Some(first.map_or((time, id), |first| first.min((time, id))));
        }
    });
    let (time, other) = first?;
    let serial = scene.bodies[other].serial;
    Some((time, Meeting::Hull { other, serial }))
}

pub(super) fn remote_hulls(scene: &Scene, until: Time) -> Prediction {
    // Another node's hull is taken to be on the ground.
    if scene.body.model.level().abs() > SAME_LEVEL {
        return None;
    }
    let contacts = scene.remotes.iter().filter_map(|(id, other)| {
        let time = first_contact(&scene.body.mover(), other, scene.now, until)?;
        Some((time, Meeting::Remote(*id)))
    });
    contacts.min_by_key(|contact| contact.0)
}

/// A road has its own room, which its route was chosen by, and may run over, under or through a barrier.
pub(super) fn barriers(scene: &Scene, until: Time) -> Prediction {
    let body = scene.body;
    if body.activity.is_rest() || body.model.road().is_some() || !body.model.is_on_surface() {
        return None;
    }
    let mut first: Option<Time> = None;
    let corners = [body.sweep.low.into(), body.sweep.high.into()];
    scene.terrain.barriers(corners, |barrier| {
        let wall = Mover::wall(barrier.from.into(), barrier.to.into(), 0.0);
        let until = first.unwrap_or(until);
        first = first_contact(&body.mover(), &wall, scene.now, until).or(first);
    });
    Some((first?, Meeting::Barrier))
}

/// A hull may overhang the edge, but its centre stays in the arena.
pub(super) fn edge(scene: &Scene, until: Time) -> Prediction {
    const WALL_M: f64 = 1_000.0;
    let size = DVec2::from(scene.terrain.arena().size_m());
    let sweep = &scene.body.sweep;
    let is_inside = sweep.low.min_element() > 0.0 && sweep.high.cmplt(size).all();
    if is_inside || !scene.body.model.is_on_surface() {
        return None;
    }
    let centre = Mover {
        hull: Hull::default(),
        activity: scene.body.activity,
    };
    let (low, high) = (DVec2::splat(-WALL_M), size + WALL_M);
    let corners = [low, low.with_x(high.x), high, high.with_x(low.x), low];
    let contacts = corners.windows(2).filter_map(|side| {
        let wall = Mover::wall(side[0], side[1], WALL_M);
        first_contact(&centre, &wall, scene.now, until)
    });
    Some((contacts.min()?, Meeting::Edge))
}

pub(super) fn fuel(scene: &Scene, until: Time) -> Prediction {
    let body = scene.body;
    let time = body
        .activity
        .start
        .plus_seconds(body.model.seconds_to_empty(body)?);
    (time <= until).then_some((time, Meeting::EmptyTank))
}

pub(super) fn ground(scene: &Scene, until: Time) -> Prediction {
    let flight = scene.body.model.flight()?;
    Some((
        flight.impact(&scene.body.activity, scene.terrain, [scene.now, until])?,
        Meeting::Ground,
    ))
}
