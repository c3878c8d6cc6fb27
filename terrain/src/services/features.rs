//! The features in an area, and the nearest tree.

use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment, ring};
use crate::patch::Layout;
use crate::surface::Surface;
use crate::terrain::Terrain;

impl Terrain {
    /// Visits the features whose bounds overlap the box with these opposite corners.
    ///
    /// Each building, bridge and tree is visited once, whole. Other features are visited in parts,
    /// with one part for each patch that the feature crosses.
    pub fn features(&self, [a, b]: [[f64; 2]; 2], mut visit: impl FnMut(&Feature)) {
        let rect = Rect::new(a, b);
        let mut parts = Vec::new();
        for place in self.layout.under(&rect) {
            let number = self.layout.number(place);
            for feature in &self.patch(number).features {
                let bounds = feature.bounds();
                if !bounds.overlaps(&rect) {
                    continue;
                }
                if !feature.is_kept_whole() {
                    feature.cut(&Layout::square_at(place), false, &mut parts);
                    parts.drain(..).for_each(|part| visit(&part));
                } else if self.layout.locate(bounds.min.max(rect.min)).0 == number {
                    visit(feature);
                }
            }
        }
    }

    /// The nearest single tree, point of a treeline or point of a wood within `reach_m`.
    pub fn nearest_tree(&self, at: [f64; 2], reach_m: f64) -> Option<[f64; 2]> {
        let center = Point::from(at);
        let mut search_m = reach_m.min(250.0);
        loop {
            let mut nearest = (search_m, None);
            let mut offer = |point: Point| {
                if point.distance(center) <= nearest.0 {
                    nearest = (point.distance(center), Some(point.into()));
                }
            };
            self.features(
                [center - search_m, center + search_m].map(Into::into),
                |feature| match feature {
                    Feature::Tree { at, .. } => offer((*at).into()),
                    Feature::Treeline { line, .. } => {
                        Segment::along(line).for_each(|part| offer(part.nearest(center)))
                    }
                    Feature::Area {
                        surface: Surface::Woods,
                        rings,
                    } if ring::encloses(rings, center) => offer(center),
                    Feature::Area {
                        surface: Surface::Woods,
                        rings,
                    } => {
                        // Cutting a wood to a patch can leave an edge along the patch's side with no
                        // wood behind it.
                        for edge in rings.iter().flat_map(|points| ring::edges(points)) {
                            if ring::encloses(rings, edge.at(0.5) + edge.direction().perp() * 1e-3)
                            {
                                offer(edge.nearest(center));
                            }
                        }
                    }
                    _ => {}
                },
            );
            if nearest.1.is_some() || search_m >= reach_m.min(1e6) {
                return nearest.1;
            }
            search_m = (search_m * 2.0).min(reach_m);
        }
    }
}
