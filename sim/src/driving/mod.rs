//! Drivers: they take orders, and turn them into influences on their hulls.

mod ability;
mod commands;
mod damage;
mod driver;
mod drivers;
mod fieldworks;
mod handover;
mod helm;
mod journey;
mod lanes;
mod leg;
mod manual;
mod meetings;
mod navigation;
mod path;
mod pilot;
mod planner;
mod queries;
mod record;
mod roadside;
mod routing;
mod shunting;
mod station;
mod task;
mod throttle;
mod traffic;
mod trip;

pub(crate) use ability::{check_able, check_afoot, check_fitted};
pub(crate) use drivers::Driving;
pub(crate) use journey::{Convoy, UnitProfile};
pub(crate) use lanes::TrafficSide;
pub(crate) use path::{Node, line_from, mark_back_from, nearest_node, node_where};
pub(crate) use record::SavedDriving;
pub(crate) use roadside::{Berth, Queue, is_on_road, keeps_to_streets};
pub(crate) use routing::road_user;
