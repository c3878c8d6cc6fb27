//! One viewer's picture, and the deltas that keep it true.

use std::collections::HashMap;

use cgf_terrain::{Arena, Geodetic};
use glam::DVec2;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::camera::Camera;
use super::scene::Scene;
use crate::kernel::{Code, Refusal, to_json};
use crate::motion::Bounds;

const PIXELS_MAX: f64 = 16_384.0;
/// So that a symbol on the edge is drawn, and one that comes into view is known already.
const MARGIN_PIXELS: f64 = 64.0;

/// What a viewer looks at.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Viewport {
    /// The middle of the picture, in metres.
    pub center: [f64; 2],
    /// The side of a pixel.
    pub pixel_m: f64,
    /// The picture's width and height.
    pub pixels: [f64; 2],
    /// For remote entities far from the arena: the latitude and longitude that metres count from.
    pub origin: Option<[f64; 2]>,
    /// An entity or unit to describe, wherever it is.
    pub selected: Option<String>,
    /// Asks for the order of battle: the names that contain this.
    pub find: Option<String>,
    /// In a large exercise, the units whose parts the order of battle lists.
    pub open: Vec<String>,
    /// How many rows of each kind the order of battle has for a force, if not the usual number.
    pub rows: Option<usize>,
    /// The names of the layers to draw, if not those that `view layer` has chosen.
    pub layers: Option<Vec<String>>,
    /// Shows only what this force or unit knows.
    pub side: Option<String>,
    /// Asks for `peers` and `doctor`.
    pub network: bool,
}

impl Viewport {
    pub(crate) fn of(camera: &Camera, arena: &Arena) -> Self {
        Self {
            center: camera.center(arena).into(),
            pixel_m: camera.width_m(arena) / Camera::PICTURE_PIXELS.x,
            pixels: Camera::PICTURE_PIXELS.into(),
            selected: camera.selected.clone(),
            layers: Some(camera.layer_names().into_iter().map(Into::into).collect()),
            ..Self::default()
        }
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let is_valid = self.center.iter().all(|metres| metres.abs() <= 1e7)
            && (1e-3..=1e5).contains(&self.pixel_m)
            && self
                .pixels
                .iter()
                .all(|side| (1.0..=PIXELS_MAX).contains(side))
            && (self.origin.is_none() || self.far_plane().is_some());
        let reason =
            "a view is on the earth, with 1 to 16384 pixels a side, each of 1 mm to 100 km";
        is_valid
            .then_some(())
            .ok_or_else(|| Refusal::of(Code::Limit, reason))
    }

    /// The frame that the viewport's metres are in, unless that frame is the exercise's own.
    pub fn far_plane(&self) -> Option<Arena> {
        let [lat_deg, lon_deg] = self.origin?;
        Arena::from_center(Geodetic::new(lat_deg, lon_deg, 0.0), [10.0; 2]).ok()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let half_m = DVec2::from(self.pixels) / 2.0 * self.pixel_m;
        let center = DVec2::from(self.center);
        Bounds::around(
            center - half_m,
            center + half_m,
            MARGIN_PIXELS * self.pixel_m,
        )
    }
}

/// What one viewer has been sent. A new viewer is sent everything.
#[derive(Debug, Default)]
pub struct Viewer {
    scene: Scene,
    panels: HashMap<&'static str, Value>,
    /// How many restores there had been when the viewer was last sent the ground.
    restores: Option<u64>,
}

impl Viewer {
    /// Writes into a frame how the scene differs from the viewer's. Null stands for what has gone.
    pub(crate) fn show_scene(&mut self, now: Scene, frame: &mut Map<String, Value>) {
        let (known, mut symbols, mut clusters) = (&mut self.scene, Map::new(), Map::new());
        let gone = known
            .symbols
            .extract_if(|key, _| !now.symbols.contains_key(key));
        symbols.extend(gone.map(|(key, _)| (key.to_string(), Value::Null)));
        for (key, symbol) in now.symbols {
            if let Some(old) = known.symbols.get_mut(&key) {
                let changes = old.update(symbol, now.slack_m);
                if !changes.is_empty() {
                    symbols.insert(key.to_string(), changes.into());
                }
            } else {
                symbols.insert(key.to_string(), to_json(&symbol));
                known.symbols.insert(key, symbol);
            }
        }

        let gone = known
            .clusters
            .keys()
            .filter(|cell| !now.clusters.contains_key(cell));
        clusters.extend(gone.map(|cell| (cell.to_string(), Value::Null)));
        for (cell, cluster) in &now.clusters {
            if known.clusters.get(cell) != Some(cluster) {
                clusters.insert(cell.to_string(), to_json(cluster));
            }
        }
        known.clusters = now.clusters;

        for (part, mut changes) in [("symbols", symbols), ("clusters", clusters)] {
            if !changes.is_empty() {
                changes.sort_keys();
                frame.insert(part.into(), changes.into());
            }
        }
    }

    /// Writes a part into a frame, if the viewer does not have it as it is.
    pub(crate) fn show(&mut self, part: &'static str, now: Value, frame: &mut Map<String, Value>) {
        if self.panels.get(part) != Some(&now) {
            self.panels.insert(part, now.clone());
            frame.insert(part.into(), now);
        }
    }

    /// Whether the viewer must be sent the ground, whose areas and obstacles only a restore can change.
    pub(crate) fn needs_ground(&mut self, restores: u64) -> bool {
        self.restores.replace(restores) != Some(restores)
    }
}
