//! What OpenStreetMap tags, and the properties of GeoJSON features, stand for.

use super::road_tags::RoadTags;
use crate::barrier::BarrierKind;
use crate::roads::RoadStructure;
use crate::roads::junctions::CentreLine;
use crate::roads::profile::Profile;
use crate::surface::Surface;

const FOOT_M: f64 = 0.3048;
const STOREY_M: f64 = 3.0;
/// A stream or ditch that is wider than this cannot be forded.
const WIDEST_FORD_M: f64 = 8.0;

/// What a shape is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Class {
    Area(Surface),
    Building {
        height_m: f64,
    },
    /// A roof on posts.
    Roof,
    Way {
        profile: Profile,
        width_m: f64,
    },
    /// A bridge that is not part of a way, with the width between its railings.
    Deck {
        width_m: f64,
    },
    Waterway {
        surface: Surface,
        width_m: f64,
        is_tunnel: bool,
    },
    Treeline {
        height_m: f64,
    },
    Tree {
        height_m: f64,
    },
    /// The edge of the sea, with the land on its left.
    Coastline,
    /// A wall or a cliff.
    Wall(BarrierKind),
    /// An opening in a wall.
    Gate,
    Railway,
}

/// A feature in longitude and latitude.
pub(super) struct Shape {
    /// What it is.
    pub class: Class,
    /// Its lines; for an area, pieces of outline in any order and direction.
    pub lines: Vec<Vec<[f64; 2]>>,
}

/// What the map sources hold, in longitude and latitude.
#[derive(Default)]
pub(super) struct Drawing {
    /// The features.
    pub shapes: Vec<Shape>,
    /// The roads.
    pub roads: Vec<CentreLine>,
    /// How many points have come from GeoJSON and shapefiles.
    pub layer_points: usize,
}

impl Drawing {
    /// Adds a road. `nodes` has the source's id of each point, or is empty.
    pub fn add_road(&mut self, tags: RoadTags, mut points: Vec<[f64; 2]>, mut nodes: Vec<i64>) {
        if tags.is_reversed {
            points.reverse();
            nodes.reverse();
        }
        self.roads.push(CentreLine {
            profile: tags.profile,
            points,
            nodes,
        });
    }
}

/// Keys and values.
pub(super) struct Tags<'a>(pub &'a [(&'a str, &'a str)]);

impl Tags<'_> {
    /// A value in lower case; empty if the key is absent or says no.
    pub fn get(&self, key: &str) -> String {
        Some(self.raw(key))
            .filter(|value| value != "no" && value != "false")
            .unwrap_or_default()
    }

    /// A value in lower case; empty if the key is absent.
    pub fn raw(&self, key: &str) -> String {
        let value = self
            .0
            .iter()
            .find(|tag| tag.0.trim().eq_ignore_ascii_case(key))
            .map_or("", |tag| tag.1.trim());
        value.to_ascii_lowercase()
    }

    /// The value of the first of these keys that has one.
    pub fn first(&self, keys: &[&str]) -> String {
        keys.iter()
            .map(|key| self.get(key))
            .find(|value| !value.is_empty())
            .unwrap_or_default()
    }

    pub fn has(&self, key: &str) -> bool {
        !self.get(key).is_empty()
    }

    /// A height or a width, under its own key or the one that export writes.
    pub fn size_m(&self, key: &str) -> Option<f64> {
        length_m(&self.get(key)).or_else(|| length_m(&self.get(&format!("{key}_m"))))
    }

    /// Whether a thing lies below the ground or under a cover, so that the ground above it is free.
    fn is_underground(&self) -> bool {
        let is_below = self.get("layer").starts_with('-');
        let is_parking = self.get("amenity") == "parking" || self.get("building") == "parking";
        let is_water = self.get("natural") == "water"
            || self.has("waterway")
            || matches!(&*self.get("landuse"), "reservoir" | "basin");
        self.get("location") == "underground"
            || self.get("parking") == "underground" && (is_below || !self.has("building:levels"))
            || is_parking && is_below
            || is_water && (self.has("tunnel") || self.has("covered"))
    }

    /// What they make of a point.
    pub fn point(&self) -> Option<Class> {
        if matches!(
            &*self.get("barrier"),
            "gate" | "lift_gate" | "swing_gate" | "sliding_gate" | "entrance" | "sally_port"
        ) {
            return Some(Class::Gate);
        }
        let is_tree = self.get("natural") == "tree" || self.get("kind") == "tree";
        is_tree.then(|| Class::Tree {
            height_m: self.size_m("height").unwrap_or(12.0),
        })
    }

    /// What they make of a closed outline.
    pub fn area(&self) -> Option<Class> {
        if self.is_underground() {
            return None;
        }
        let is_raised = self
            .size_m("min_height")
            .is_some_and(|height_m| height_m >= STOREY_M)
            || length_m(&self.get("building:min_level")).is_some();
        if matches!(
            &*self.get("building"),
            "roof" | "carport" | "bridge" | "canopy"
        ) || self.has("building") && is_raised
        {
            return Some(Class::Roof);
        }
        if self.has("building") || self.get("kind") == "building" {
            let by_storeys =
                length_m(&self.get("building:levels")).map(|storeys| storeys * STOREY_M + 1.5);
            let is_low = matches!(
                &*self.get("building"),
                "garage" | "garages" | "shed" | "hut"
            );
            return Some(Class::Building {
                height_m: self.size_m("height").or(by_storeys).unwrap_or(if is_low {
                    3.0
                } else {
                    8.0
                }),
            });
        }
        let surface = ["kind", "natural", "waterway", "landuse", "leisure"]
            .into_iter()
            .find_map(|key| {
                Some(match (key, &*self.get(key)) {
                    ("kind", "river")
                    | ("natural", "water")
                    | ("waterway", "riverbank" | "dock") => Surface::Water,
                    ("kind", name) => {
                        Surface::ALL
                            .iter()
                            .find(|entry| entry.1 == name && entry.0 != Surface::Bridge)?
                            .0
                    }
                    ("landuse", "reservoir" | "basin") => Surface::Water,
                    ("natural", "wood") | ("landuse", "forest") => Surface::Woods,
                    ("natural", "scrub" | "heath") | ("landuse", "orchard" | "vineyard") => {
                        Surface::Scrub
                    }
                    ("natural", "wetland" | "mud" | "marsh") => Surface::Marsh,
                    ("natural", "sand" | "beach" | "dune" | "shingle") => Surface::Sand,
                    ("natural", "bare_rock" | "scree" | "glacier") | ("landuse", "quarry") => {
                        Surface::Rock
                    }
                    ("landuse", "farmland" | "farm") => Surface::Field,
                    (
                        "landuse",
                        "residential" | "commercial" | "industrial" | "retail" | "farmyard",
                    ) => Surface::Urban,
                    ("landuse", "allotments" | "cemetery") | ("leisure", "garden") => {
                        Surface::Urban
                    }
                    _ => return None,
                })
            });
        let is_paved = self.has("highway") && self.has("area");
        let is_dry =
            self.has("intermittent") || matches!(&*self.get("basin"), "detention" | "infiltration");
        match surface.or(is_paved.then_some(Surface::Road))? {
            Surface::Water if is_dry => Some(Class::Area(Surface::Marsh)),
            surface => Some(Class::Area(surface)),
        }
    }

    /// What they make of a line.
    pub fn line(&self) -> Option<Class> {
        let waterway = |width_m: f64, is_deep: bool| {
            let width_m = self.size_m("width").unwrap_or(width_m);
            let is_deep = (is_deep || width_m > WIDEST_FORD_M) && !self.has("intermittent");
            let surface = if is_deep {
                Surface::Water
            } else {
                Surface::Stream
            };
            Class::Waterway {
                surface,
                width_m,
                is_tunnel: self.has("tunnel") || self.is_underground(),
            }
        };
        let row = |height_m| Class::Treeline {
            height_m: self.size_m("height").unwrap_or(height_m),
        };
        let is_railway = self.get("kind") == "railway"
            || matches!(
                &*self.get("railway"),
                "rail" | "light_rail" | "narrow_gauge" | "subway" | "preserved"
            );
        if is_railway && !self.has("highway") {
            let is_on_ground = !self.has("tunnel") && !self.has("bridge") && !self.is_underground();
            return is_on_ground.then_some(Class::Railway);
        }
        self.way().or_else(|| {
            Some(
                match &*self.first(&["waterway", "natural", "barrier", "kind"]) {
                    "river" | "canal" => waterway(10.0, true),
                    "coastline" => Class::Coastline,
                    "cliff" => Class::Wall(BarrierKind::Cliff),
                    "wall" | "retaining_wall" | "city_wall" => Class::Wall(BarrierKind::Wall),
                    "stream" | "ditch" | "drain" => waterway(2.0, false),
                    "tree_row" | "treeline" => row(12.0),
                    "hedge" => row(2.5),
                    "bridge" => Class::Deck {
                        width_m: self.size_m("width").unwrap_or(7.0),
                    },
                    _ => return None,
                },
            )
        })
    }

    /// What they make of a way that shows on the ground.
    fn way(&self) -> Option<Class> {
        let (profile, kind) = (self.road()?.profile, self.first(&["highway", "kind"]));
        let width_m = self
            .size_m("width")
            .unwrap_or(self.paving(&kind)?.1)
            .min(60.0);
        (profile.structure != RoadStructure::Tunnel && kind != "steps")
            .then_some(Class::Way { profile, width_m })
    }
}

/// Reads `12`, `1,8`, `12.5 m`, `40 ft`, `574'` or `6'2"`, from 0.1 to 2000 m.
pub(super) fn length_m(text: &str) -> Option<f64> {
    let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let metres = if let Some((feet, inches)) = text.split_once(['\'', '’', '′']) {
        (number(feet)? + number(inches.trim_end_matches(['"', '″'])).unwrap_or(0.0) / 12.0) * FOOT_M
    } else {
        let (value, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        match unit {
            "" | "m" | "meter" | "meters" | "metre" | "metres" => number(value)?,
            "ft" | "feet" | "foot" => number(value)? * FOOT_M,
            _ => return None,
        }
    };
    (0.1..=2000.0).contains(&metres).then_some(metres)
}
