//! Which tracks might be near a point: an R-tree of padded geocentric boxes.
//!
//! A track gets a new box only when it might leave its old one. Old boxes stay in the tree until
//! they outnumber the live ones, and then it is built again: removing one from among many equal
//! boxes would take time in proportion to their number, and a sender can make them equal.

use std::collections::HashMap;

use cgf_pdu::EntityId;
use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree};

/// Boxes are this much larger than they need be, for rounding and for small moves.
const PAD_M: f64 = 20.0;

type Corners = [[f32; 3]; 2];
type Entry = GeomWithData<Rectangle<[f32; 3]>, EntityId>;

#[derive(Debug, Default)]
pub(super) struct TrackIndex {
    tree: RTree<Entry>,
    /// The box that counts for each track.
    boxes: HashMap<EntityId, Corners>,
}

fn cube(centre: DVec3, half_m: f64) -> AABB<[f32; 3]> {
    let corner = |point: DVec3| point.to_array().map(|metres| metres as f32);
    // An f32 is exact to half a metre at the earth's radius.
    AABB::from_corners(corner(centre - half_m - 1.0), corner(centre + half_m + 1.0))
}

fn entry(id: EntityId, [low, high]: Corners) -> Entry {
    Entry::new(Rectangle::from_corners(low, high), id)
}

impl TrackIndex {
    /// Makes sure that the track's box holds everything within `reach_m` of `centre`.
    pub(super) fn cover(&mut self, id: EntityId, centre: DVec3, reach_m: f64) {
        let old = self.boxes.get(&id).map(|c| AABB::from_corners(c[0], c[1]));
        if old.is_some_and(|old| old.contains_envelope(&cube(centre, reach_m))) {
            return;
        }
        let new = cube(centre, 3.0 * reach_m + PAD_M);
        let corners = [new.lower(), new.upper()];
        self.boxes.insert(id, corners);
        self.tree.insert(entry(id, corners));
        self.tidy();
    }

    pub(super) fn remove(&mut self, id: EntityId) {
        if self.boxes.remove(&id).is_some() {
            self.tidy();
        }
    }

    fn tidy(&mut self) {
        if self.tree.size() > 2 * self.boxes.len() {
            let entries = self.boxes.iter().map(|(id, corners)| entry(*id, *corners));
            self.tree = RTree::bulk_load(entries.collect());
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    /// In order, the ids of all tracks within `radius_m` of a point, and perhaps of others.
    pub(super) fn candidates(&self, centre: DVec3, radius_m: f64) -> Vec<EntityId> {
        let found = self
            .tree
            .locate_in_envelope_intersecting(cube(centre, radius_m));
        let mut ids: Vec<_> = found.map(|entry| entry.data).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
