//! Motion as a function of time: activities, and the laws that start and end them.

mod activity;
mod appearance;
mod body;
mod clearway;
mod climb;
mod contact;
mod hull;
pub(crate) mod interference;
mod models;
mod pose;
mod ramp;
mod reaction;
mod sweeps;

pub(crate) use activity::{Activity, Bounds, State, seconds_to_close};
pub(crate) use appearance::{DUST, Posture, Stance};
pub(crate) use body::{Bodies, Body};
pub(crate) use clearway::{is_drivable, is_open};
pub(crate) use contact::Mover;
pub(crate) use hull::Hull;
pub(crate) use models::{Deck, GRAVITY_MPS2, Model, MotionModel, RoadContact};
pub(crate) use pose::Pose;
pub(crate) use reaction::{ACTIVITY_MAX_S, Influence, Limits, react};
pub(crate) use sweeps::Sweeps;
