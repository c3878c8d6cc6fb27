//! What a source says about a stretch of road.

use super::{MAX_ROOM_M, RoadClass, RoadStructure};
use crate::surface::Surface;

/// The room on each side of a two-way bridge or tunnel, in which two tanks can pass.
const TWO_WAY_ROOM_M: f64 = 4.3;
/// The room on each side of a one-way bridge or tunnel.
const ONE_WAY_ROOM_M: f64 = 3.25;

/// The properties that hold along a whole edge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Profile {
    /// How important it is.
    pub class: RoadClass,
    /// What it is made of.
    pub surface: Surface,
    /// What carries or covers it.
    pub structure: RoadStructure,
    /// Its layer, from -5 to 5.
    pub layer: i8,
    /// Whether traffic goes only in the direction of its line.
    pub is_one_way: bool,
    /// Whether civil traffic may use it.
    pub is_public: bool,
    /// Whether the source gave its width.
    pub is_width_known: bool,
    /// The width of the carriageway.
    pub width_m: f32,
    /// The speed limit.
    pub speed_limit_mps: f32,
    /// The widest hull that it takes; infinite if there is no limit.
    pub max_width_m: f32,
    /// The tallest hull that it takes; infinite if there is no limit.
    pub max_height_m: f32,
    /// Its weight limit; infinite if there is none.
    pub max_mass_kg: f32,
}

impl Profile {
    /// A two-way road on the ground, with the usual speed limit of its class.
    pub fn new(class: RoadClass, surface: Surface, width_m: f64) -> Self {
        let limit_kmh = match class {
            RoadClass::Motorway => 120.0,
            RoadClass::Trunk => 100.0,
            RoadClass::Primary | RoadClass::Secondary => 80.0,
            RoadClass::Tertiary => 70.0,
            RoadClass::Unclassified => 60.0,
            RoadClass::Residential => 50.0,
            RoadClass::Service | RoadClass::Track => 30.0,
            RoadClass::Path => 20.0,
        };
        Self {
            class,
            surface,
            structure: RoadStructure::Ground,
            layer: 0,
            is_one_way: false,
            is_public: class <= RoadClass::Residential,
            is_width_known: false,
            width_m: width_m as f32,
            speed_limit_mps: limit_kmh / 3.6,
            max_width_m: f32::INFINITY,
            max_height_m: f32::INFINITY,
            max_mass_kg: f32::INFINITY,
        }
    }

    /// A road of which only the surface and the width are known.
    pub fn of_strip(surface: Surface, width_m: f64) -> Self {
        let class = match (surface, width_m) {
            (_, ..2.5) => RoadClass::Path,
            (Surface::Track, _) => RoadClass::Track,
            (_, ..4.5) => RoadClass::Service,
            (_, ..7.0) => RoadClass::Unclassified,
            (_, ..10.0) => RoadClass::Secondary,
            _ => RoadClass::Trunk,
        };
        Self::new(class, surface, width_m)
    }

    pub fn carries_vehicles(&self) -> bool {
        self.class != RoadClass::Path
    }

    /// Whether it is on a bridge or in a tunnel.
    pub fn is_off_ground(&self) -> bool {
        matches!(
            self.structure,
            RoadStructure::Bridge | RoadStructure::Tunnel
        )
    }

    /// The distance from its centre line to a railing or a tunnel's wall.
    pub fn built_room_m(&self) -> f64 {
        let half_m = f64::from(self.width_m) / 2.0;
        let room_m = if self.is_width_known || !self.carries_vehicles() {
            half_m + if half_m < 2.5 { 0.5 } else { 1.0 }
        } else if self.is_one_way {
            (half_m + 1.0).max(ONE_WAY_ROOM_M)
        } else {
            (half_m + 1.0).max(TWO_WAY_ROOM_M)
        };
        room_m.min(MAX_ROOM_M)
    }

    /// The steepest grade that roads of its class are built with.
    pub fn max_grade(&self) -> f64 {
        match self.class {
            RoadClass::Motorway | RoadClass::Trunk => 0.07,
            RoadClass::Primary | RoadClass::Secondary => 0.1,
            RoadClass::Track => 0.2,
            RoadClass::Path => 0.3,
            _ => 0.15,
        }
    }
}
