//! Interference laws: when an activity will meet something.

mod kernel;
mod laws;
mod scene;

use cgf_executive::Time;

pub(crate) use scene::{Meeting, Scene};

/// The first thing that the scene's body meets in the rest of its activity.
pub(crate) fn foresee(scene: &Scene) -> Option<(Time, Meeting)> {
    let laws = [
        laws::hulls,
        laws::remote_hulls,
        laws::barriers,
        laws::edge,
        laws::fuel,
        laws::ground,
    ];
    kernel::earliest(&laws, scene, scene.body.activity.end)
}
