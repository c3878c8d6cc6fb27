//! What the `view` commands set: where the display looks, and what it draws.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use cgf_terrain::Arena;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::text::values::rounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layer {
    Terrain,
    Grid,
    Labels,
    Units,
    Areas,
    Routes,
    Shots,
    Fixes,
    Visible,
    Planner,
    Patches,
    Cover,
    Posts,
}

impl Layer {
    pub(crate) const NAMES: [(&str, Self); 13] = [
        ("terrain", Self::Terrain),
        ("grid", Self::Grid),
        ("labels", Self::Labels),
        ("units", Self::Units),
        ("areas", Self::Areas),
        ("routes", Self::Routes),
        ("shots", Self::Shots),
        ("fixes", Self::Fixes),
        ("visible", Self::Visible),
        ("planner", Self::Planner),
        ("patches", Self::Patches),
        ("cover", Self::Cover),
        ("posts", Self::Posts),
    ];
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Camera {
    /// The arena's middle, until it is set.
    pub(crate) center: Option<DVec2>,
    /// The ground from the left edge to the right one; the whole arena, until it is set.
    pub(crate) width_m: Option<f64>,
    /// The entity whose visible area and local map are drawn.
    pub(crate) selected: Option<String>,
    pub(crate) layers: BTreeSet<Layer>,
    /// Counts the commands that moved the camera, so that a page follows even a repeated command.
    pub(crate) moves: u64,
}

impl Default for Camera {
    fn default() -> Self {
        use Layer::{Areas, Grid, Labels, Routes, Shots, Terrain, Units};
        Self {
            center: None,
            width_m: None,
            selected: None,
            layers: [Terrain, Grid, Labels, Units, Areas, Routes, Shots].into(),
            moves: 0,
        }
    }
}

impl Camera {
    pub(crate) const WIDTHS_M: RangeInclusive<f64> = 10.0..=2e6;
    /// The width and height of what `view save` writes.
    pub(crate) const PICTURE_PIXELS: DVec2 = DVec2::new(1600.0, 1000.0);

    pub(crate) fn center(&self, arena: &Arena) -> DVec2 {
        self.center.unwrap_or(DVec2::from(arena.size_m()) / 2.0)
    }

    pub(crate) fn width_m(&self, arena: &Arena) -> f64 {
        let fitting_m = DVec2::from(arena.size_m()) / Self::PICTURE_PIXELS * Self::PICTURE_PIXELS.x;
        self.width_m.unwrap_or(fitting_m.max_element())
    }

    pub(crate) fn shows(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    /// The camera with a viewer's own layers, if the viewer has chosen any.
    pub(crate) fn for_viewer(&self, layers: Option<&[String]>) -> Self {
        let mut camera = self.clone();
        if let Some(names) = layers {
            let chosen = Layer::NAMES
                .iter()
                .filter(|it| names.iter().any(|name| name == it.0));
            camera.layers = chosen.map(|(_, layer)| *layer).collect();
        }
        camera
    }

    /// The names of the layers that are switched on.
    pub(crate) fn layer_names(&self) -> Vec<&'static str> {
        let shown = Layer::NAMES
            .into_iter()
            .filter(|(_, layer)| self.shows(*layer));
        shown.map(|(name, _)| name).collect()
    }

    pub(crate) fn describe(&self, arena: &Arena) -> CameraDescription {
        let center = self.center(arena);
        CameraDescription {
            x: rounded(center.x, 2),
            y: rounded(center.y, 2),
            scale: rounded(self.width_m(arena), 2),
            selected: self.selected.clone(),
            layers: self.layers.clone(),
        }
    }
}

/// The reply to a `view` command.
#[derive(Serialize)]
pub(crate) struct CameraDescription {
    x: f64,
    y: f64,
    /// The metres from the left edge to the right edge.
    scale: f64,
    selected: Option<String>,
    layers: BTreeSet<Layer>,
}
