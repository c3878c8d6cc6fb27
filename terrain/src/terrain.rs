//! The terrain manager: a source of patches behind a cache.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::cache::{Cache, CacheBudget, CacheStats};
use crate::coordinates::Arena;
use crate::geometry::{Point, Rect};
use crate::hash::{mix, mix_rounded};
use crate::obstacles::{ObstacleError, Obstacles};
use crate::patch::{Content, Layout, PATCH_M, Patch, posts};
use crate::planner::Sights;
use crate::roads::network::Network;
use crate::roads::{self, SamplerCache};
use crate::source::file::{self, Database, Description, FileError};
use crate::source::generator::{self, Generator};
use crate::surface::Surface;
use crate::tile::TileCache;

/// The ground of an arena and everything on it.
///
/// Queries never fail, and their results never depend on the cache. A query for a point outside the
/// arena is answered for the nearest point inside.
pub struct Terrain {
    /// The terrain's sources, credits and counts.
    description: Description,
    /// How the arena is divided into patches.
    pub(crate) layout: Layout,
    /// Where the patches come from.
    source: Source,
    /// Whether flat terrain is water.
    is_sea: bool,
    /// The patches in memory.
    cache: RefCell<Cache>,
    /// The memory that the patch cache and the tile cache may use together.
    budget: CacheBudget,
    /// The planner's tiles in memory.
    pub(crate) tiles: RefCell<TileCache>,
    /// What the threats of the latest covered routes see.
    pub(crate) sights: RefCell<Sights>,
    /// The obstacle polygons that have been added to the terrain.
    pub(crate) obstacles: Obstacles,
    /// Those of them that stay when the temporary ones are replaced.
    lasting: Obstacles,
    /// The road network, which twins share. If no file holds it, it is made when first needed.
    network: Arc<OnceLock<Network>>,
    /// The samplers of places on the roads that were made last.
    pub(crate) samplers: SamplerCache,
    /// A hash of the source and the obstacles.
    fingerprint: u64,
    /// The patches found damaged so far, and the reports not yet taken.
    damage: RefCell<(BTreeSet<usize>, Vec<DamagedPatch>)>,
}

#[derive(Clone)]
enum Source {
    /// Flat ground: its exact height, and one patch that serves for every place.
    Flat(f64, Arc<Patch>),
    Generated(Generator),
    File(Arc<Database>),
}

/// A patch that could not be read. Its ground is closed: nothing may enter it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("terrain patch {number} at {},{} is damaged and its ground is closed: {cause}", corner[0], corner[1])]
#[non_exhaustive]
pub struct DamagedPatch {
    /// Its number, row by row from the south-west.
    pub number: usize,
    /// Its south-west corner.
    pub corner: [f64; 2],
    /// What is wrong with it.
    pub cause: String,
}

/// The same ground and obstacles, with an empty cache.
impl Clone for Terrain {
    fn clone(&self) -> Self {
        self.twin(self.budget)
    }
}

impl Terrain {
    /// The side of a patch.
    pub const PATCH_M: f64 = PATCH_M;

    /// Level, firm ground at a height above the ellipsoid. It needs no patches in the cache.
    pub fn flat(arena: Arena, height_m: f64, budget: CacheBudget) -> Self {
        let patch = Patch::new(
            Layout::square_at([0; 2]),
            Content::level(height_m as f32, 0.0),
            Surface::Firm,
        );
        let description = Description::new(arena, vec![format!("flat at {height_m} m")]);
        Self::new(
            description,
            Source::Flat(height_m, Arc::new(patch)),
            height_m.to_bits(),
            budget,
        )
    }

    /// Open water at the height of the ellipsoid.
    #[doc(hidden)]
    pub fn sea(arena: Arena, budget: CacheBudget) -> Self {
        let patch = Patch::new(
            Layout::square_at([0; 2]),
            Content::level(0.0, 0.0),
            Surface::Water,
        );
        let description = Description::new(arena, vec!["open sea".to_owned()]);
        // No flat ground has a height with these bits.
        let mut sea = Self::new(
            description,
            Source::Flat(0.0, Arc::new(patch)),
            u64::MAX,
            budget,
        );
        sea.is_sea = true;
        sea
    }

    /// Whether it is all open water.
    #[doc(hidden)]
    #[inline]
    pub fn is_sea(&self) -> bool {
        self.is_sea
    }

    /// Hills, woods, a river, roads and villages, made from a seed as they are needed.
    pub fn generated(arena: Arena, seed: u64, budget: CacheBudget) -> Self {
        let source = Source::Generated(Generator::new(&arena, seed));
        let description = Description::new(arena, vec![format!("generated from seed {seed}")]);
        Self::new(description, source, mix(generator::VERSION, seed), budget)
    }

    /// The terrain in a `.cgft` file, which stays open.
    pub fn open(path: &Path, budget: CacheBudget) -> Result<Self, FileError> {
        let (database, description, network) = Database::open(path)?;
        Ok(Self {
            network: Arc::new(network.map_or_else(OnceLock::new, OnceLock::from)),
            ..Self::of_database(database, description, budget)
        })
    }

    pub(crate) fn of_database(
        database: Database,
        description: Description,
        budget: CacheBudget,
    ) -> Self {
        let identity = database.fingerprint;
        Self::new(
            description,
            Source::File(Arc::new(database)),
            identity,
            budget,
        )
    }

    fn new(description: Description, source: Source, identity: u64, budget: CacheBudget) -> Self {
        let arena = &description.arena;
        let layout = Layout::of(arena);
        let (center, size_m) = (arena.center(), arena.size_m());
        // An eighth of the budget goes to the planner.
        let (patches, tile_bytes) = match budget {
            CacheBudget::Bytes(bytes) => (CacheBudget::Bytes(bytes - bytes / 8), bytes / 8),
            CacheBudget::Patches(patches) => (budget, patches.saturating_mul(16 << 10)),
        };
        Self {
            fingerprint: mix_rounded(
                mix_rounded(identity, &[center.lat_deg, center.lon_deg], 1e-7),
                &size_m,
                1e-3,
            ),
            description,
            layout,
            is_sea: false,
            source,
            cache: RefCell::new(Cache::new(layout.count(), patches)),
            budget,
            tiles: RefCell::new(TileCache::new(tile_bytes)),
            sights: RefCell::default(),
            obstacles: Obstacles::default(),
            lasting: Obstacles::default(),
            network: Arc::default(),
            samplers: RefCell::default(),
            damage: RefCell::default(),
        }
    }

    /// The same ground and obstacles with a cache of their own, as for another thread.
    pub fn twin(&self, budget: CacheBudget) -> Self {
        Self {
            obstacles: self.obstacles.clone(),
            lasting: self.lasting.clone(),
            network: Arc::clone(&self.network),
            fingerprint: self.fingerprint,
            is_sea: self.is_sea,
            ..Self::new(self.description.clone(), self.source.clone(), 0, budget)
        }
    }

    /// The south-west corners of the cached patches under a box, row by row.
    pub fn cached_patches(&self, [a, b]: [[f64; 2]; 2]) -> Vec<[f64; 2]> {
        let (cache, places) = (self.cache.borrow(), self.layout.under(&Rect::new(a, b)));
        let cached = places.filter(|&place| cache.peek(self.layout.number(place)).is_some());
        cached
            .map(|place| Layout::square_at(place).min.into())
            .collect()
    }

    /// Writes the terrain, without its obstacles, to a `.cgft` file, whole or not at all.
    /// `progress` is called with the number of patches done and the total.
    pub fn save(&self, path: &Path, mut progress: impl FnMut(u64, u64)) -> Result<(), FileError> {
        let content = |number| {
            progress(number as u64, self.layout.count() as u64);
            self.content(number)
        };
        file::write(path, &self.description, content, |_| {
            roads::record::encode(self.network(), self)
        })
    }

    /// Adds a polygon that nothing may drive over.
    pub fn add_obstacle(&mut self, polygon: &[[f64; 2]]) -> Result<(), ObstacleError> {
        self.obstacles.add(polygon)?;
        self.lasting.add(polygon)?;
        self.fingerprint = mix_rounded(self.fingerprint, polygon.as_flattened(), 1e-3);
        self.tiles.get_mut().clear();
        self.samplers.get_mut().clear();
        Ok(())
    }

    /// Replaces the obstacles that come and go during an exercise. They are no part of the
    /// fingerprint. A polygon that cannot be an obstacle is left out.
    #[doc(hidden)]
    pub fn set_temporary_obstacles(&mut self, polygons: &[Vec<[f64; 2]>]) {
        self.obstacles = self.lasting.clone();
        for polygon in polygons {
            self.obstacles.add(polygon).ok();
        }
        self.tiles.get_mut().clear();
        self.samplers.get_mut().clear();
    }

    /// The terrain's arena.
    #[inline]
    pub fn arena(&self) -> &Arena {
        &self.description.arena
    }

    /// Its sources, credits and counts.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// A number that is the same for the same ground and obstacles, in any build.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The format version of the file that the terrain was opened from.
    pub fn file_format(&self) -> Option<u32> {
        match &self.source {
            Source::File(database) => Some(database.version),
            _ => None,
        }
    }

    /// The road network.
    #[inline]
    pub(crate) fn network(&self) -> &Network {
        self.network.get_or_init(|| match &self.source {
            Source::Flat(..) => Network::default(),
            Source::Generated(generator) => Network::generated(generator, self.arena()),
            Source::File(_) => Network::of_strips(self),
        })
    }

    /// The version of the generator that made it, if it was generated.
    pub fn generator_version(&self) -> Option<u64> {
        matches!(self.source, Source::Generated(_)).then_some(generator::VERSION)
    }

    /// How many columns and rows of patches it has.
    pub fn patch_counts(&self) -> [usize; 2] {
        self.layout.counts
    }

    /// The lowest and highest ground. For generated terrain this makes every patch.
    pub fn height_range_m(&self) -> [f64; 2] {
        let range = |number| match &self.source {
            Source::File(database) => database.range_m(number),
            _ => self.with_patch(number, |patch| patch.posts.range_m()),
        };
        let ranges = (0..self.layout.count()).map(range);
        ranges
            .fold([f32::MAX, f32::MIN], |all, one| {
                [all[0].min(one[0]), all[1].max(one[1])]
            })
            .map(f64::from)
    }

    /// What the patch cache holds and has done.
    pub fn cache_stats(&self) -> CacheStats {
        self.cache.borrow().stats
    }

    /// The damaged patches found since the last call. Each is reported once.
    pub fn take_damage(&self) -> Vec<DamagedPatch> {
        std::mem::take(&mut self.damage.borrow_mut().1)
    }

    /// What is known to be wrong with the file: that it has been cut since it was opened, or that
    /// patches could not be read.
    pub fn damage_summary(&self) -> Option<String> {
        let Source::File(database) = &self.source else {
            return None;
        };
        let closed = self.damage.borrow().0.len();
        let closed = (closed > 0).then(|| format!("{closed} of its patches could not be read"));
        let cut = database.check_length().err().map(|cause| cause.to_string());
        let causes: Vec<_> = cut.into_iter().chain(closed).collect();
        (!causes.is_empty()).then(|| format!("the terrain file is damaged: {}", causes.join("; ")))
    }

    /// The number of the patch under a point. An entity's region changes when this does.
    #[inline]
    pub fn patch_number(&self, at: [f64; 2]) -> u32 {
        self.layout.locate(at.into()).0 as u32
    }

    /// Fetches the nine patches around a point, unless the cache is too small to hold them.
    pub fn fetch_region(&self, at: [f64; 2]) {
        for place in self
            .layout
            .under(&Rect::around(self.arena().clamp(at).into(), PATCH_M))
        {
            if !self.cache.borrow().holds_fewer_than(9) {
                self.with_patch(self.layout.number(place), |_| ());
            }
        }
    }

    /// Prefetches the ground at these points into the processor's caches. Fetching all the points
    /// at once is quicker than waiting for each at its query. This loads no patch.
    pub fn warm(&self, points: &[[f64; 2]]) {
        let cache = self.cache.borrow();
        for points in points.chunks(32) {
            let mut cells = [None; 32];
            for (cell, &at) in cells.iter_mut().zip(points) {
                let (_, number, local) = self.locate(at);
                *cell = cache
                    .peek(number)
                    .map(|patch| (patch, posts::locate(local).0));
            }
            for &(patch, [column, row]) in cells.iter().flatten() {
                let heights = patch.posts.corners([column, row]);
                let header = (
                    patch.geoid_m(Point::ZERO),
                    patch.closed,
                    patch.cover.bytes(),
                );
                black_box((header, patch.cover.summary([column, row]), heights));
            }
        }
    }

    /// The height of the ground if the terrain is flat; otherwise `None`.
    #[inline]
    pub(crate) fn level_m(&self) -> Option<f64> {
        if let Source::Flat(height_m, _) = self.source {
            Some(height_m)
        } else {
            None
        }
    }

    /// The nearest point of the arena, its patch, and the point measured from that patch's corner.
    #[inline]
    pub(crate) fn locate(&self, at: [f64; 2]) -> (Point, usize, Point) {
        let point = self.arena().clamp(at).into();
        let (number, local) = self.layout.locate(point);
        (point, number, local)
    }

    /// Reads a patch. `read` must not query the terrain.
    #[inline]
    pub(crate) fn with_patch<R>(&self, number: usize, read: impl FnOnce(&Arc<Patch>) -> R) -> R {
        let mut cache = self.cache.borrow_mut();
        read(match &self.source {
            Source::Flat(_, patch) => patch,
            _ => cache.get(number, || self.load(number)),
        })
    }

    /// A patch that can be held across other queries.
    pub(crate) fn patch(&self, number: usize) -> Arc<Patch> {
        self.with_patch(number, Arc::clone)
    }

    pub(crate) fn content(&self, number: usize) -> std::io::Result<Content> {
        match &self.source {
            Source::Flat(height_m, _) => Ok(Content::level(*height_m as f32, 0.0)),
            Source::Generated(generator) => Ok(generator.content(self.layout.place(number))),
            Source::File(database) => database.read(number),
        }
    }

    fn load(&self, number: usize) -> Patch {
        let square = self.layout.square(number);
        let (damaged, reports) = &mut *self.damage.borrow_mut();
        // A patch that failed once stays closed, so that eviction cannot change a result.
        if !damaged.contains(&number) {
            match self.content(number) {
                Ok(content) => return Patch::new(square, content, Surface::Open),
                Err(cause) => reports.push(DamagedPatch {
                    number,
                    corner: square.min.into(),
                    cause: cause.to_string(),
                }),
            }
            damaged.insert(number);
        }
        let Source::File(database) = &self.source else {
            unreachable!("only a file can fail to give a patch");
        };
        Patch::closed(square, database.stand_in(number))
    }
}
