//! Which tracks might be near a point: an R-tree of the cubic cells that hold any.
//!
//! A track is filed under the cell of its fix, in the finest grid whose cells are padded by as far
//! as it can be extrapolated. So most fixes change nothing in the tree, and no two of its boxes
//! are equal, however many tracks a sender piles up in one place.

use std::collections::hash_map::Entry;

use cgf_pdu::EntityId;
use foldhash::{HashMap, HashSet};
use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// The side of a cell of the finest grid. Each grid's is four times the last.
const CELL_MIN_M: f64 = 1_024.0;
/// The coarsest grid, whose padding takes in everything.
const LEVEL_MAX: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cell {
    level: u8,
    /// Geocentric, in sides of a cell.
    corner: [i32; 3],
}

/// A track, and a ball that it stays in.
#[derive(Clone, Copy, Debug)]
struct Member {
    id: EntityId,
    centre_m: [f32; 3],
    reach_m: f32,
}

/// All that is within a radius of the line between two geocentric points.
pub(crate) struct Column {
    pub(crate) ends_m: [DVec3; 2],
    pub(crate) radius_m: f64,
}

type Padded = GeomWithData<Rectangle<[f64; 3]>, Cell>;

fn side_m(level: u8) -> f64 {
    CELL_MIN_M * (1_u64 << (2 * level)) as f64
}

impl Cell {
    fn of(centre: DVec3, reach_m: f64) -> Self {
        let level = (0..LEVEL_MAX).find(|&level| reach_m <= side_m(level) / 2.0);
        let level = level.unwrap_or(LEVEL_MAX);
        let corner = (centre / side_m(level)).floor().to_array();
        Self {
            level,
            corner: corner.map(|sides| sides as i32),
        }
    }

    fn padded(self) -> Padded {
        let corner = DVec3::from(self.corner.map(f64::from));
        let [low, high] = [-0.5, 1.5].map(|sides| ((corner + sides) * side_m(self.level)).into());
        Padded::new(Rectangle::from_corners(low, high), self)
    }
}

#[derive(Debug, Default)]
pub(super) struct TrackIndex {
    tree: RTree<Padded>,
    cells: HashMap<Cell, Vec<Member>>,
    /// Each track's cell, and its place among the members.
    homes: HashMap<EntityId, (Cell, u32)>,
}

impl TrackIndex {
    /// Files a track that stays within `reach_m` of `centre`.
    pub(super) fn cover(&mut self, id: EntityId, centre: DVec3, reach_m: f64) {
        let cell = Cell::of(centre, reach_m);
        let member = Member {
            id,
            centre_m: centre.to_array().map(|metres| metres as f32),
            // An f32 is exact to one part in 16 million.
            reach_m: (reach_m + (reach_m + centre.abs().max_element()) * 1e-6) as f32,
        };
        match self.homes.get(&id) {
            Some(&(home, place)) if home == cell => {
                let members = self.cells.get_mut(&cell).expect("a home has members");
                members[place as usize] = member;
                return;
            }
            Some(_) => self.remove(id),
            None => {}
        }
        let members = self.cells.entry(cell).or_insert_with(|| {
            self.tree.insert(cell.padded());
            Vec::with_capacity(1)
        });
        self.homes.insert(id, (cell, members.len() as u32));
        members.push(member);
    }

    pub(super) fn remove(&mut self, id: EntityId) {
        let Some((cell, place)) = self.homes.remove(&id) else {
            return;
        };
        let Entry::Occupied(mut members) = self.cells.entry(cell) else {
            unreachable!("a home has members");
        };
        members.get_mut().swap_remove(place as usize);
        if let Some(moved) = members.get().get(place as usize) {
            self.homes.insert(moved.id, (cell, place));
        } else if members.get().is_empty() {
            members.remove();
            self.tree.remove(&cell.padded());
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.homes.is_empty()
    }

    /// In order, the ids of all tracks in any of some columns, and of others in the same cells.
    pub(super) fn in_columns(&self, columns: impl Iterator<Item = Column>) -> Vec<EntityId> {
        let mut cells = HashSet::default();
        for Column { ends_m, radius_m } in columns {
            let [foot, top] = ends_m;
            let (low, high) = (foot.min(top) - radius_m, foot.max(top) + radius_m);
            let is_in = |cell: &&Padded| {
                let [low, high] = [cell.geom().lower(), cell.geom().upper()].map(DVec3::from);
                let aside_m = (low.midpoint(high) - foot).reject_from(top - foot).length();
                aside_m <= radius_m + low.distance(high) / 2.0
            };
            let around = AABB::from_corners(low.into(), high.into());
            let found = self.tree.locate_in_envelope_intersecting(around);
            cells.extend(found.filter(is_in).map(|cell| cell.data));
        }
        let members = cells.iter().flat_map(|cell| &self.cells[cell]);
        let mut ids: Vec<_> = members.map(|member| member.id).collect();
        ids.sort_unstable();
        ids
    }

    /// In order, the ids of all tracks within `radius_m` of a point, and perhaps of others.
    pub(super) fn candidates(&self, centre: DVec3, radius_m: f64) -> Vec<EntityId> {
        let around = AABB::from_corners((centre - radius_m).into(), (centre + radius_m).into());
        let cells = self.tree.locate_in_envelope_intersecting(around);
        let may_be_near = |member: &&Member| {
            let distance_m = centre.distance(member.centre_m.map(f64::from).into());
            distance_m <= radius_m + f64::from(member.reach_m)
        };
        let members = cells.flat_map(|cell| &self.cells[&cell.data]);
        let mut ids: Vec<_> = members
            .filter(may_be_near)
            .map(|member| member.id)
            .collect();
        ids.sort_unstable();
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_search_of_every_track_finds() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut index, mut truth) = (TrackIndex::default(), HashMap::default());
        let mut found = 0;
        for _ in 0..20_000 {
            let id = EntityId::new(1, 1, random.u16(1..400));
            let offset = DVec3::from([(); 3].map(|()| random.f64() * 8e3));
            let centre = DVec3::new(4e6, -4e3, 4.8e6) + offset;
            let reach_m = 10_f64.powf(random.f64() * 4.0);
            match random.u8(..4) {
                0 => {
                    index.remove(id);
                    truth.remove(&id);
                }
                1 => {
                    let candidates = index.candidates(centre, reach_m);
                    for (id, &(at, theirs_m)) in &truth {
                        let gap_m = centre.distance(at) - reach_m - theirs_m;
                        let listed = candidates.binary_search(id).is_ok();
                        assert!(listed == (gap_m <= 0.0) || (0.0..10.0).contains(&gap_m));
                        found += usize::from(listed);
                    }
                }
                _ => {
                    index.cover(id, centre, reach_m);
                    truth.insert(id, (centre, reach_m));
                }
            }
        }
        assert!(found > 10_000);
        truth.into_keys().for_each(|id| index.remove(id));
        assert!(index.cells.is_empty() && index.tree.size() == 0);
    }
}
