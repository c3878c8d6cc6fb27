//! What the tags of a way say about it as a road.

use super::tags::{Tags, length_m};
use crate::roads::profile::Profile;
use crate::roads::{RoadClass, RoadStructure};
use crate::surface::Surface;

const LANE_M: f64 = 3.0;
const MILE_KM: f64 = 1.609_344;

/// A road's properties, and whether its traffic goes against the order of its points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct RoadTags {
    /// Its properties.
    pub profile: Profile,
    /// Whether its points must be reversed.
    pub is_reversed: bool,
}

impl Tags<'_> {
    /// What they make of a line as a part of the road network.
    pub fn road(&self) -> Option<RoadTags> {
        let highway = self.first(&["highway", "kind"]);
        let (surface, usual_m) = self.paving(&highway)?;
        let class = match highway.trim_end_matches("_link") {
            // The outline of a square is no road to drive along.
            _ if self.has("area") => RoadClass::Path,
            "road" | "yes" => RoadClass::Unclassified,
            "living_street" => RoadClass::Residential,
            "pedestrian" | "busway" => RoadClass::Service,
            name => {
                let known = RoadClass::ALL.iter().find(|entry| entry.1 == name);
                known.map_or(RoadClass::Path, |entry| entry.0)
            }
        };
        let is_one_way = match &*self.raw("oneway") {
            "yes" | "true" | "1" | "-1" | "reverse" => true,
            "" => {
                highway == "motorway" || matches!(&*self.get("junction"), "roundabout" | "circular")
            }
            _ => false,
        };
        let lanes = self
            .get("lanes")
            .parse::<u8>()
            .ok()
            .filter(|lanes| (1..=12).contains(lanes));
        let tagged_m = self.size_m("width");
        let width_m = tagged_m.unwrap_or(match (lanes, is_one_way) {
            (Some(lanes @ 2..), _) => (f64::from(lanes) * LANE_M).max(usual_m.min(7.5)),
            (None, true) if class <= RoadClass::Trunk && !highway.ends_with("_link") => 7.5,
            (Some(_), _) | (None, true) => usual_m.min(4.5),
            (None, false) => usual_m,
        });
        let mut profile = Profile::new(class, surface, width_m.min(60.0));
        profile.is_one_way = is_one_way;
        profile.is_width_known = tagged_m.is_some();
        (profile.structure, profile.layer) = self.structure();
        profile.is_public &= self.admits_cars();
        let usual_kmh = (highway == "living_street").then_some(20.0);
        if let Some(limit_kmh) = speed_kmh(&self.get("maxspeed")).or(usual_kmh) {
            profile.speed_limit_mps = (limit_kmh / 3.6) as f32;
        }
        let limit = |value: Option<f64>| value.map_or(f32::INFINITY, |value| value as f32);
        profile.max_width_m = limit(length_m(&self.first(&["maxwidth:physical", "maxwidth"])));
        profile.max_height_m = limit(length_m(&self.first(&["maxheight:physical", "maxheight"])));
        profile.max_mass_kg = limit(mass_kg(&self.get("maxweight")));
        Some(RoadTags {
            profile,
            is_reversed: matches!(&*self.get("oneway"), "-1" | "reverse"),
        })
    }

    /// What carries or covers a way, and its layer.
    fn structure(&self) -> (RoadStructure, i8) {
        let layer = self
            .get("layer")
            .parse::<f64>()
            .map_or(0, |layer| layer.clamp(-5.0, 5.0) as i8);
        match &*self.get("tunnel") {
            "building_passage" | "avalanche_protector" | "passage" => (RoadStructure::Roofed, 0),
            "" if self.has("bridge") => (RoadStructure::Bridge, if layer == 0 { 1 } else { layer }),
            "" if self.get("location") == "underground" => (RoadStructure::Tunnel, layer.min(-1)),
            "" if self.has("covered") => (RoadStructure::Roofed, layer),
            "" => (RoadStructure::Ground, layer),
            _ => (RoadStructure::Tunnel, if layer == 0 { -1 } else { layer }),
        }
    }

    /// Whether the most specific access tag lets the public drive here.
    fn admits_cars(&self) -> bool {
        let keys = ["motorcar", "motor_vehicle", "vehicle", "access"];
        let rule = keys
            .iter()
            .map(|key| self.raw(key))
            .find(|value| !value.is_empty());
        !matches!(
            rule.as_deref(),
            Some(
                "no" | "false" | "private" | "agricultural" | "forestry" | "military" | "emergency"
            )
        )
    }

    /// The surface and the usual width of a kind of highway.
    pub fn paving(&self, kind: &str) -> Option<(Surface, f64)> {
        let (surface, width_m) = match kind.trim_end_matches("_link") {
            "motorway" | "trunk" => (Surface::Road, 11.0),
            "primary" | "secondary" => (Surface::Road, 7.5),
            "tertiary" | "unclassified" | "residential" | "road" | "yes" => (Surface::Road, 5.5),
            "service" | "living_street" | "pedestrian" | "busway" => (Surface::Road, 4.0),
            "track" => (Surface::Track, 3.0),
            "path" | "footway" | "cycleway" | "bridleway" | "steps" => (Surface::Track, 2.0),
            _ => return None,
        };
        let surface = match &*self.get("surface") {
            "unpaved" | "gravel" | "fine_gravel" | "pebblestone" | "compacted" | "dirt"
            | "ground" | "earth" | "mud" | "clay" | "grass" | "grass_paver" | "sand" | "rock"
            | "woodchips" => Surface::Track,
            "paved" | "asphalt" | "chipseal" | "concrete" | "concrete:lanes"
            | "concrete:plates" | "paving_stones" | "sett"
                if kind == "track" =>
            {
                Surface::Road
            }
            _ => surface,
        };
        Some((surface, width_m))
    }
}

/// A number, and the unit that follows it.
fn quantity(text: &str) -> Option<(f64, &str)> {
    let (value, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some((value.trim().replace(',', ".").parse().ok()?, unit))
}

/// Reads `50`, `30 mph`, `walk` or a zone such as `de:urban`.
fn speed_kmh(text: &str) -> Option<f64> {
    let first = text.split(';').next()?;
    let kmh = match first.rsplit(':').next()? {
        "walk" | "living_street" => 10.0,
        "urban" => 50.0,
        other => match quantity(other.trim_start_matches("zone"))? {
            (value, "" | "km/h" | "kmh" | "kph") => value,
            (value, "mph") => value * MILE_KM,
            _ => return None,
        },
    };
    (3.0..=300.0).contains(&kmh).then_some(kmh)
}

/// Reads `7.5`, `7,5 t`, `3500 kg`, `10 st` or `8000 lbs`.
fn mass_kg(text: &str) -> Option<f64> {
    let mass_kg = match quantity(text)? {
        (value, "" | "t") => value * 1000.0,
        (value, "kg") => value,
        (value, "st") => value * 907.185,
        (value, "lbs") => value * 0.453_592,
        _ => return None,
    };
    (100.0..=1e6).contains(&mass_kg).then_some(mass_kg)
}
