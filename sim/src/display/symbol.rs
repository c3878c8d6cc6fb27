//! The attributes that trigger a frame.

use std::cmp::Ordering;

use cgf_executive::BlockId;
use cgf_pdu::EntityType;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::course::Course;
use crate::catalog::Damage;
use crate::world::{EntityView, World};

/// Declares a symbol's attributes. A viewer is sent one when it differs from what that viewer has.
macro_rules! frame_triggering {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// An entity or a unit, as it is drawn.
        #[derive(Clone, Debug, Serialize)]
        pub(super) struct Symbol {
            /// The one attribute that changes by itself: it differs when extrapolating it fails.
            pub(super) course: Course,
            $($(#[$doc])* pub(super) $name: $type,)*
        }

        impl Symbol {
            /// Brings a viewer's copy up to date, and gives the attributes that changed.
            pub(super) fn update(&mut self, now: Self, slack_m: f64) -> Map<String, Value> {
                let mut changes = Map::new();
                if !now.course.follows_from(&self.course, slack_m) {
                    self.course = now.course;
                    changes.insert("course".into(), json!(self.course));
                }
                $(if self.$name != now.$name {
                    self.$name = now.$name;
                    changes.insert(stringify!($name).into(), json!(self.$name));
                })*
                changes
            }
        }
    };
}

frame_triggering! {
    /// A remote entity's marking.
    name: String,
    /// `friendly`, `opposing`, `neutral` or `other`.
    side: &'static str,
    /// Whether this node simulates the entity.
    local: bool,
    /// What goes in the symbol's frame.
    icon: &'static str,
    damage: Damage,
    /// The hull's length and width in metres, if they are known.
    hull: Option<[f64; 2]>,
    /// Whole degrees clockwise from the hull's heading.
    turret: Option<f64>,
    /// For a unit: how many of its members are not destroyed, and how many it has.
    strength: Option<[usize; 2]>,
    /// For a unit: how many of those that are not destroyed cannot move or cannot fire, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    damaged: Option<usize>,
    /// For another simulator's unit: `platoon` and so on, or `unit` if its type does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    echelon: Option<&'static str>,
    /// How many people ride in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    riders: Option<usize>,
    /// An aircraft's height above sea level, in steps that grow with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    /// The range in metres and the field in degrees of its longest radar, while that is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    radar: Option<[f64; 2]>,
    /// The points that the entity has yet to drive through.
    route: Vec<[f64; 2]>,
    /// The last state on the network: link time, then position, velocity and acceleration in plan.
    fix: Option<[f64; 7]>,
}

/// The icon for a kind, domain and category of SISO-REF-010.
pub(super) fn icon(dis: EntityType) -> &'static str {
    match (dis.kind, dis.domain, dis.category) {
        (1, 1, 1) => "armor",
        (1, 1, 2 | 3) => "mechanized",
        (1, 1, 4 | 5 | 10) => "artillery",
        (1, 1, 28) => "air_defense",
        (1, 1, _) => "wheeled",
        (1, 2, 20..=25) => "rotary",
        (1, 2, 50) => "drone",
        (1, 2 | 5, _) => "fixed_wing",
        (1, 3 | 4, _) => "ship",
        (2, ..) => "munition",
        (3, ..) => "infantry",
        _ => "unknown",
    }
}

/// One of our aircraft's height, as its symbol has it.
pub(super) fn height(world: &World, entity: BlockId) -> Option<f64> {
    let flies = world.kind(entity).abilities().keeps_altitude;
    flies.then(|| shown_height_m(EntityView::local(world, entity).foot.z))
}

pub(super) fn shown_height_m(z_m: f64) -> f64 {
    let step_m = if z_m < 1_000.0 { 10.0 } else { 100.0 };
    (z_m / step_m).round() * step_m
}

/// The range and the field of an entity's longest radar, while that is on.
pub(super) fn radar(world: &World, entity: BlockId) -> Option<[f64; 2]> {
    let sensors = world.kind(entity).sensors.iter();
    let radars = sensors.filter(|it| it.emitter.is_some() && world.radiates(entity));
    radars.map(|it| [it.range, it.field]).max_by(by_range)
}

pub(super) fn by_range(a: &[f64; 2], b: &[f64; 2]) -> Ordering {
    a[0].total_cmp(&b[0])
}
