//! Networks for ground that stores none: generated ground, and files of format 1.

use super::junctions::{CentreLine, Linework};
use super::network::Network;
use super::profile::Profile;
use crate::cache::CacheBudget;
use crate::coordinates::Arena;
use crate::feature::Feature;
use crate::geometry::{Point, Segment};
use crate::patch::Layout;
use crate::source::generator::Generator;
use crate::surface::Surface;
use crate::terrain::Terrain;

/// A file of format 1 with more patches than this gets no network, since all must be read.
const MAX_PATCHES: usize = 40_000;

/// The centre line of a feature that is a road or a track.
fn centre_line(feature: Feature) -> Option<CentreLine> {
    match feature {
        Feature::Strip {
            surface: surface @ (Surface::Road | Surface::Track),
            line,
            width_m,
        } => Some(CentreLine {
            profile: Profile::of_strip(surface, width_m),
            points: line,
            nodes: Vec::new(),
        }),
        _ => None,
    }
}

impl Network {
    /// The roads of generated ground. This makes no patch.
    pub fn generated(generator: &Generator, arena: &Arena) -> Self {
        let (mut lines, mut bridges) = (Vec::new(), Vec::new());
        for feature in generator.all_roads(arena) {
            if let Feature::Bridge {
                ends: [a, b],
                width_m,
            } = feature
            {
                bridges.push((Point::new(a[0] + b[0], a[1] + b[1]) / 2.0, width_m));
            }
            lines.extend(centre_line(feature));
        }
        let mut network = Linework::new(lines, arena).into_network();
        for (middle, width_m) in bridges {
            for number in network.edges_in(&Segment::new(middle, middle).bounds().grown(1.0)) {
                let edge = &mut network.edges[number];
                if Segment::along(&edge.line).any(|part| part.distance_squared(middle) < 1.0) {
                    edge.narrowest_m = width_m as f32;
                }
            }
        }
        network
    }

    /// The roads that the strips in a terrain's patches make. They have no tunnels, levels or
    /// one-way streets, and their classes are guessed from their widths.
    pub fn of_strips(terrain: &Terrain) -> Self {
        let layout = terrain.layout;
        if layout.count() > MAX_PATCHES {
            return Self::default();
        }
        let mut parts = Vec::new();
        for number in 0..layout.count() {
            let square = Layout::square_at(layout.place(number));
            // A damaged patch has no roads, and is reported when its ground is used.
            for feature in terrain.content(number).iter().flat_map(|at| &at.features) {
                if matches!(feature, Feature::Strip { surface, .. } if surface.is_way()) {
                    feature.cut(&square, false, &mut parts);
                }
            }
        }
        let lines = parts.into_iter().filter_map(centre_line).collect();
        let mut linework = Linework::new(lines, terrain.arena());
        if linework.join_crossings().is_err() {
            return Self::default();
        }
        let mut network = linework.into_network();
        network.survey(&terrain.twin(CacheBudget::Bytes(32 << 20)));
        network
    }
}
