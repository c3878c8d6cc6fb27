//! What is asked of the road network, and what it answers.

use serde::{Deserialize, Serialize};

use crate::mobility::Mobility;
use crate::surface::Surface;

/// How important a road is. The biggest sorts first.
// The discriminants are stored in terrain files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RoadClass {
    /// A motorway or its slip road.
    Motorway,
    /// A main road just below a motorway.
    Trunk,
    /// A road between large towns.
    Primary,
    /// A road between towns.
    Secondary,
    /// A road between villages.
    Tertiary,
    /// Any other public through road.
    Unclassified,
    /// A street of houses.
    Residential,
    /// A driveway, an alley, a bus lane or a pedestrian street.
    Service,
    /// A farm or forest track.
    Track,
    /// A footpath, a cycleway or steps. It carries no vehicle.
    Path,
}

impl RoadClass {
    /// Every class and its name, in the order of their discriminants.
    pub(crate) const ALL: [(Self, &str); 10] = [
        (Self::Motorway, "motorway"),
        (Self::Trunk, "trunk"),
        (Self::Primary, "primary"),
        (Self::Secondary, "secondary"),
        (Self::Tertiary, "tertiary"),
        (Self::Unclassified, "unclassified"),
        (Self::Residential, "residential"),
        (Self::Service, "service"),
        (Self::Track, "track"),
        (Self::Path, "path"),
    ];

    /// The value of OpenStreetMap's `highway` tag for this class.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// What carries or covers a road.
// The discriminants are stored in terrain files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RoadStructure {
    /// It lies on the ground, in the open.
    Ground,
    /// It lies on the ground, under a roof or through a building.
    Roofed,
    /// It is on a bridge or a viaduct.
    Bridge,
    /// It is in a tunnel.
    Tunnel,
}

/// Which way the traffic goes, as seen in the direction of travel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RoadFlow {
    /// Both ways.
    TwoWay,
    /// Only this way.
    OneWay,
    /// Only the other way.
    WrongWay,
}

/// Who wants to use the roads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoadUser {
    /// The hull.
    pub mobility: Mobility,
    /// Its mass, for weight limits.
    pub mass_kg: f64,
    /// The radius of its tightest turn; zero if it pivots.
    pub turn_radius_m: f64,
    /// Its cruising speed.
    pub speed_mps: f64,
    /// Whether it walks, and so may take any way in either direction.
    pub on_foot: bool,
    /// Whether it keeps to public roads, and strictly obeys one-way streets and weight limits.
    pub civil: bool,
}

impl RoadUser {
    /// A military vehicle that pivots, cruises at 10 m/s and is within every weight limit.
    pub fn new(mobility: Mobility) -> Self {
        Self {
            mobility,
            mass_kg: 0.0,
            turn_radius_m: 0.0,
            speed_mps: 10.0,
            on_foot: false,
            civil: false,
        }
    }
}

/// A point of a road's centre line, as seen in the direction of travel.
///
/// The class, width, surface, speed limit and flow hold from this point to the next. Where
/// `deck_m` is set or `is_covered` is true, the barriers on the ground do not apply to the road:
/// `room_m` takes their place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoadPoint {
    /// Where it is.
    pub at: [f64; 2],
    /// The road's height in the terrain's datum, on a bridge or in a tunnel. `None` means the
    /// height that [`Terrain::ground`](crate::Terrain::ground) gives.
    pub deck_m: Option<f64>,
    /// The smoothed rise per metre.
    pub grade: f64,
    /// Its layer: zero on the ground, more on bridges and less in tunnels. It changes by at most
    /// 1 in 20 m along a road that carries vehicles.
    pub level: f64,
    /// The width of the carriageway.
    pub width_m: f64,
    /// The distance to the nearest barrier on the left and on the right, up to 8 m, beside the
    /// segments that meet at this point.
    pub room_m: [f64; 2],
    /// How important the road is.
    pub class: RoadClass,
    /// What the road is made of.
    pub surface: Surface,
    /// The posted speed limit, or the usual one for the class.
    pub speed_limit_mps: f64,
    /// Which way the traffic goes.
    pub flow: RoadFlow,
    /// Whether it is in a tunnel or under a roof.
    pub is_covered: bool,
    /// Whether three or more ways meet here. Paths count only for a point on a path.
    pub is_junction: bool,
}

/// A place on a road, and a direction along the road.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoadPlace {
    /// The point of the centre line.
    pub point: RoadPoint,
    /// The unit vector along the road.
    pub direction: [f64; 2],
    /// How far the point is from the place that was asked about.
    pub distance_m: f64,
}

/// Everything that a route by road depends on, apart from the terrain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoadRequest {
    /// Where the user is.
    pub from: [f64; 2],
    /// Where it wants to go.
    pub to: [f64; 2],
    /// Who travels.
    pub user: RoadUser,
    /// The unit vector that it faces along.
    pub facing: Option<[f64; 2]>,
    /// The level that it is on, where roads lie above each other.
    pub from_level: Option<f64>,
    /// The cost of setting off against `facing`.
    pub about_turn_s: f64,
    /// How far from the network the start and the goal may be.
    pub reach_m: f64,
    /// The centres and radii of discs that close the roads on the ground that pass through them.
    /// A disc with no such road closes the bridges in it.
    pub avoid: Vec<([f64; 2], f64)>,
    /// The vehicles that stand in queues: each one's place, the way that it faces, and the seconds that
    /// it costs a user who comes up behind it.
    #[serde(default)]
    pub queues: Vec<([f64; 2], [f64; 2], f64)>,
}

impl RoadRequest {
    /// A request for the quickest route between two places within 500 m of a road.
    pub fn new(from: [f64; 2], to: [f64; 2], user: RoadUser) -> Self {
        Self {
            from,
            to,
            user,
            facing: None,
            from_level: None,
            about_turn_s: 30.0,
            reach_m: 500.0,
            avoid: Vec::new(),
            queues: Vec::new(),
        }
    }
}

/// A route along the centre lines of roads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoadRoute {
    /// Its points, from the road near the start to the road near the goal. There is at least one.
    pub points: Vec<RoadPoint>,
    /// Its length.
    pub length_m: f64,
    /// The time that it takes at cruising speed, within the speed limits.
    pub time_s: f64,
    /// The work of finding it, in units of about 0.1 µs.
    pub work: u64,
}

/// A stretch of road between two junctions, for drawing and export.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Road<'a> {
    /// Its centre line. A one-way road runs in the direction of its traffic.
    pub line: &'a [[f64; 2]],
    /// How important it is.
    pub class: RoadClass,
    /// What it is made of.
    pub surface: Surface,
    /// The width of the carriageway.
    pub width_m: f64,
    /// The posted speed limit, or the usual one for the class.
    pub speed_limit_mps: f64,
    /// Whether traffic goes only one way.
    pub is_one_way: bool,
    /// Whether civil traffic may use it.
    pub is_public: bool,
    /// What carries or covers it.
    pub structure: RoadStructure,
    /// Its layer: zero on the ground, more on bridges and less in tunnels.
    pub layer: i8,
}
