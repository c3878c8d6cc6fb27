//! The search for a route, in slices.

use rustc_hash::FxHashSet;

use super::approach::{self, Approach};
use super::coarse::{Coarse, Corridor, Progress};
use super::passages::Tape;
use super::request::RouteRequest;
use super::route::{Route, RouteError};
use super::site::{Rules, Site};
use super::sketch::sketch;
use super::straighten::Straightener;
use super::survey::Survey;
use super::wavefront::{Field, Wavefront};
use crate::geometry::{Point, Segment};
use crate::terrain::Terrain;
use crate::tile::{AREA, Cell, Link, Place};

/// The cells that the wavefront takes in one step.
const BATCH: u32 = 64;
/// The search from the goal takes one step for this many of the search from the start.
const BACKWARD_SHARE: u32 = 12;

/// A search for a route that can be worked on a little at a time.
///
/// Its result depends only on the terrain and the request, and the number of slices that it takes
/// only on those and the budgets. So it can be saved as its request and a count of slices.
pub struct RouteSearch {
    /// The request, and the work done.
    rules: Rules,
    /// The work allowed so far.
    allowed: u64,
    /// Everything else.
    progress: Journey,
}

/// The state of a search.
struct Journey {
    /// The tiles touched.
    survey: Survey,
    /// The legs to the stops reached so far: each one's end, and whether the hull backs along it.
    legs: Vec<(Point, bool)>,
    /// How many stops those legs reach.
    stops_reached: usize,
    /// The ways from the last stop onto the grid; only the chosen one once there is a corridor.
    departures: Vec<Approach>,
    /// The same from the grid to the next stop.
    arrivals: Vec<Approach>,
    /// What comes next.
    stage: Stage,
}

enum Stage {
    Check,
    Depart,
    Arrive,
    /// The search, one from the goal that soon shows if the goal is shut in, and the steps taken.
    Coarse(Box<Coarse>, Option<Box<Coarse>>, u32),
    /// The wavefront, and the tiles that it is confined to.
    Fine(Box<Wavefront>, Option<FxHashSet<Place>>),
    Straighten(Straightener),
    Measure(Tape),
    Done(Result<Route, RouteError>),
}

impl RouteSearch {
    /// A search that has done no work yet.
    pub fn new(request: RouteRequest) -> Self {
        let (survey, legs, stops_reached, departures, arrivals) = Default::default();
        let progress = Journey {
            survey,
            legs,
            stops_reached,
            departures,
            arrivals,
            stage: Stage::Check,
        };
        Self {
            rules: Rules::new(request),
            allowed: 0,
            progress,
        }
    }

    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.rules.work.get()
    }

    /// Does up to `budget` more work, at about 0.1 µs a unit, and gives the result once there is one.
    /// A step that runs over the budget is paid for out of later ones.
    pub fn advance(&mut self, terrain: &Terrain, budget: u64) -> Option<Result<Route, RouteError>> {
        self.allowed = self.allowed.saturating_add(budget);
        loop {
            if let Stage::Done(result) = &self.progress.stage {
                return Some(result.clone());
            }
            if self.work() >= self.allowed {
                return None;
            }
            if let Err(error) = self.progress.step(Site::new(terrain, &self.rules)) {
                self.progress.stage = Stage::Done(Err(error));
            }
        }
    }
}

impl Terrain {
    /// Plans a route in one go.
    pub fn route(&self, request: RouteRequest) -> Result<Route, RouteError> {
        RouteSearch::new(request)
            .advance(self, u64::MAX)
            .expect("an endless budget ends in a result")
    }
}

impl Journey {
    fn step(&mut self, site: Site) -> Result<(), RouteError> {
        let request = &site.rules.request;
        let stop = *request.via.get(self.stops_reached).unwrap_or(&request.to);
        let survey = &mut self.survey;
        match &mut self.stage {
            Stage::Check => {
                request.check(site.terrain.arena())?;
                self.stage = Stage::Depart;
            }
            Stage::Depart => {
                let (mut at, mut facing) = (
                    Point::from(request.from),
                    request
                        .facing
                        .and_then(|to| Point::from(to).try_normalize()),
                );
                for &(end, reverse) in &self.legs {
                    facing = (if reverse { at - end } else { end - at })
                        .try_normalize()
                        .or(facing);
                    at = end;
                }
                self.departures = approach::departures(site, survey, at, facing)?;
                self.stage = Stage::Arrive;
            }
            Stage::Arrive => {
                self.arrivals = approach::arrivals(site, survey, stop.into())?;
                let ends = Segment::new(self.departures[0].landing, self.arrivals[0].landing);
                if let Some(corners) = request.rough.then(|| sketch(site, ends)).flatten() {
                    self.finish_stop(request, &corners);
                    return Ok(());
                }
                let [from, to] = [&self.departures, &self.arrivals]
                    .map(|ways| ways.iter().map(Approach::terminal).collect::<Vec<_>>());
                let search = |from, to| Box::new(Coarse::new(from, to, site));
                self.stage = Stage::Coarse(search(&from, &to), Some(search(&to, &from)), 0);
            }
            Stage::Coarse(forward, backward, steps) => {
                *steps += 1;
                // A covered route is found far sooner from its more exposed end, so both ends take turns.
                let is_its_turn = site.is_hiding() || *steps % BACKWARD_SHARE == 0;
                if let Some(search) = backward.as_mut().filter(|_| is_its_turn)
                    && let Some(mut corridor) = outcome(search.step(site, survey), stop)?
                {
                    *backward = None;
                    if site.is_hiding() {
                        std::mem::swap(&mut corridor.source, &mut corridor.target);
                        self.refine(site, &corridor);
                        return Ok(());
                    }
                }
                if let Some(corridor) = outcome(forward.step(site, survey), stop)? {
                    self.refine(site, &corridor);
                }
            }
            Stage::Fine(wavefront, tiles) => {
                site.charge(BATCH as usize / 2);
                if let Some(path) = outcome(
                    wavefront.advance(
                        &mut Confined {
                            site,
                            survey,
                            tiles,
                        },
                        BATCH,
                    ),
                    stop,
                )? {
                    let mut points = vec![self.departures[0].landing];
                    for (cell, link) in path {
                        points.extend(
                            link.iter()
                                .flat_map(|link| [link.run.from, link.run.to])
                                .chain([cell.center()]),
                        );
                    }
                    points.push(self.arrivals[0].landing);
                    site.charge(points.len() / 4);
                    self.stage = Stage::Straighten(Straightener::new(points));
                }
            }
            Stage::Straighten(straightener) => {
                if let Some(corners) = straightener.step(site, survey) {
                    self.finish_stop(request, &corners);
                }
            }
            Stage::Measure(tape) => {
                if let Some(route) = tape.step(site, survey) {
                    self.stage = Stage::Done(Ok(route));
                }
            }
            Stage::Done(_) => {}
        }
        Ok(())
    }

    /// Starts the wavefront in the tiles of a corridor and those next to them. A covered route keeps
    /// to the corridor, as its wavefront is barely aimed, and fills all that it is given.
    fn refine(&mut self, site: Site, corridor: &Corridor) {
        self.departures = vec![self.departures.swap_remove(corridor.source)];
        self.arrivals = vec![self.arrivals.swap_remove(corridor.target)];
        let steps = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]];
        let steps = &steps[..if site.is_hiding() { 1 } else { 5 }];
        let around = |cell: &Cell| {
            let [column, row] = cell.tile();
            (steps.iter()).map(move |[east, north]| [column + east, row + north])
        };
        let tiles = (!site.rules.request.exhaustive)
            .then(|| corridor.cells.iter().flat_map(around).collect());
        site.charge(corridor.cells.len() * 2);
        let [start, goal] =
            [&self.departures, &self.arrivals].map(|ways| Cell::under(ways[0].landing));
        let wavefront = Wavefront::new(
            &mut Confined {
                site,
                survey: &mut self.survey,
                tiles: &tiles,
            },
            start,
            goal,
        );
        self.stage = Stage::Fine(wavefront.into(), tiles);
    }

    fn finish_stop(&mut self, request: &RouteRequest, corners: &[Point]) {
        self.legs.append(&mut self.departures[0].legs);
        self.legs
            .extend(corners[1..].iter().map(|&corner| (corner, false)));
        self.legs.append(&mut self.arrivals[0].legs);
        self.stops_reached += 1;
        self.stage = Stage::Depart;
        if self.stops_reached > request.via.len() {
            if self.legs.is_empty() {
                self.legs.push((request.from.into(), false));
            }
            let moved_m = self.legs[self.legs.len() - 1].0.distance(request.to.into());
            self.stage = Stage::Measure(Tape::new(request.from.into(), &self.legs, moved_m));
        }
    }
}

fn outcome<T>(progress: Progress<T>, stop: [f64; 2]) -> Result<Option<T>, RouteError> {
    match progress {
        Progress::Searching => Ok(None),
        Progress::Found(found) => Ok(Some(found)),
        Progress::Exhausted => Err(RouteError::Unreachable(stop)),
        Progress::TooLarge => Err(RouteError::TooFar),
    }
}

/// The terrain's tiles, as far as they are in a corridor.
struct Confined<'a> {
    /// The terrain.
    site: Site<'a>,
    /// The tiles touched.
    survey: &'a mut Survey,
    /// The corridor, if there is one.
    tiles: &'a Option<FxHashSet<Place>>,
}

impl Field for Confined<'_> {
    fn tile(&mut self, place: Place) -> Option<([u8; AREA], Vec<Link>)> {
        if self
            .tiles
            .as_ref()
            .is_some_and(|tiles| !tiles.contains(&place))
        {
            return None;
        }
        self.site.charge(10);
        self.survey
            .tile(self.site, place)
            .map(|it| (it.paces(), it.tile.links.to_vec()))
    }
}
