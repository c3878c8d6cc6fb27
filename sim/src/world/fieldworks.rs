//! Minefields, obstacles and the lanes through them, and the ground as each side knows it.
//!
//! Obstacles are barriers of the terrain itself. A side that knows of a minefield, or does not know of
//! an obstacle, gets a twin of the terrain whose barriers are just those that it knows of. Routes,
//! formations and posts are worked out on that twin.

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, Force};
use cgf_terrain::Terrain;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::polygon::Polygon;
use super::state::World;
use crate::kernel::keywords;

/// The most minefields, obstacles and lanes, and the most corners of one.
pub(crate) const FIELDWORKS_MAX: usize = 1_000;
pub(crate) const CORNERS_MAX: usize = 250;
pub(crate) const LANE_WIDTH_M: f64 = 16.0;
/// The most pieces that lanes cut one minefield or obstacle into. Further lanes do not count.
const PIECES_MAX: usize = 64;

keywords! {
    /// What engineers have built or cleared.
    FieldworkKind, "fieldwork" {
        Minefield = "minefield",
        Obstacle = "obstacle",
        Lane = "lane",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fieldwork {
    /// Its id on the network. The segments of another simulator's linear object share one.
    pub(crate) id: EntityId,
    /// Whether this node publishes it.
    pub(crate) is_ours: bool,
    pub(crate) name: String,
    pub(crate) kind: FieldworkKind,
    /// Its corners; for a lane, its two ends.
    pub(crate) outline: Vec<DVec2>,
    /// Who made it.
    pub(crate) force: Force,
    /// Whether each side knows of it, by the side's number.
    pub(crate) known: [bool; 4],
    pub(crate) mines_per_hectare: f64,
}

impl Fieldwork {
    pub(crate) fn is_known_to(&self, side: Force) -> bool {
        self.known[usize::from(side.0)]
    }

    pub(crate) fn is_valid(&self) -> bool {
        (2..=CORNERS_MAX).contains(&self.outline.len())
            && self.outline.iter().all(|corner| corner.length() < 1e6)
            && (0.0..=1e6).contains(&self.mines_per_hectare)
    }
}

#[derive(Default)]
pub(crate) struct Fieldworks {
    /// After a change, [`World::lay_fieldworks`] brings the rest up to date.
    pub(crate) list: Vec<Fieldwork>,
    /// What the lanes leave of each minefield and obstacle, with its place in the list.
    pieces: Vec<(usize, Polygon)>,
    /// By the side's number, for the sides whose knowledge differs from the terrain.
    twins: [Option<Box<Terrain>>; 4],
    /// The barriers that the terrain has been given.
    solid: Vec<Vec<[f64; 2]>>,
}

impl Fieldworks {
    pub(crate) fn of(list: Vec<Fieldwork>) -> Self {
        Self {
            list,
            ..Self::default()
        }
    }

    /// The ground that is mined or barred, piece by piece, with each piece's place in the list.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (usize, &Fieldwork, &Polygon)> {
        let pieces = self.pieces.iter();
        pieces.map(|(place, piece)| (*place, &self.list[*place], piece))
    }

    /// Whether a side knows a point to be mined or barred.
    pub(crate) fn bar(&self, side: Force, at: DVec2) -> bool {
        self.pieces()
            .any(|(_, work, piece)| work.is_known_to(side) && piece.holds(at))
    }

    /// The place in the list of our own minefield or obstacle with this name.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let mut works = self.list.iter();
        works.position(|work| work.is_ours && work.name.eq_ignore_ascii_case(name.trim()))
    }

    fn cut(&self, work: &Fieldwork) -> Vec<Polygon> {
        let mut pieces = vec![Polygon::new(&work.outline)];
        for lane in self.list.iter().filter(|it| it.kind == FieldworkKind::Lane) {
            let (from, to) = (lane.outline[0], lane.outline[1]);
            let left = (to - from).normalize_or(DVec2::X).perp();
            let is_crossed = |piece: &mut Polygon| piece.crossings_m(from, to).is_some();
            let crossed: Vec<_> = pieces.extract_if(.., is_crossed).collect();
            pieces.extend(
                crossed
                    .iter()
                    .flat_map(|piece| {
                        [left, -left]
                            .map(|side| piece.beyond(from + side * LANE_WIDTH_M / 2.0, side))
                    })
                    .flatten(),
            );
            if pieces.len() >= PIECES_MAX {
                break;
            }
        }
        pieces
    }

    fn barriers(&self, counts: impl Fn(&Fieldwork) -> bool) -> Vec<Vec<[f64; 2]>> {
        let pieces = self.pieces().filter(|(_, work, _)| counts(work));
        let corners = pieces.map(|(.., piece)| piece.corners.iter().map(DVec2::to_array).collect());
        corners.collect()
    }
}

impl World {
    /// Brings the terrain and each side's twin of it into line with the list of fieldworks.
    pub(crate) fn lay_fieldworks(&mut self) {
        let works = &mut self.fieldworks;
        let blocking = (0..)
            .zip(&works.list)
            .filter(|(_, work)| work.kind != FieldworkKind::Lane);
        let pieces = blocking
            .flat_map(|(place, work)| works.cut(work).into_iter().map(move |piece| (place, piece)));
        works.pieces = pieces.collect();
        let solid = works.barriers(|work| work.kind == FieldworkKind::Obstacle);
        for side in 0..4 {
            let known = works.barriers(|work| work.known[side]);
            let twin = &mut works.twins[side];
            match known == solid {
                true => *twin = None,
                false => twin
                    .get_or_insert_with(|| Box::new(self.terrain.clone()))
                    .set_temporary_obstacles(&known),
            }
        }
        if solid != works.solid {
            self.terrain.set_temporary_obstacles(&solid);
            works.solid = solid;
        }
    }

    /// Takes over a terrain that may have the barriers of another exercise's fieldworks.
    pub(crate) fn adopt_terrain(&mut self) {
        self.terrain.set_temporary_obstacles(&self.fieldworks.solid);
        self.lay_fieldworks();
    }

    /// The ground as an entity's side knows it.
    pub(crate) fn known_ground(&self, entity: BlockId) -> &Terrain {
        let side = self.roster[entity].force.side();
        let twin = self.fieldworks.twins[usize::from(side.0)].as_deref();
        twin.unwrap_or(&self.terrain)
    }
}
