//! Terrain made from a seed, one patch at a time: hills, woods, a river, roads and villages.

use super::noise::{Dice, noise};
use super::settlement;
use crate::coordinates::Arena;
use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment};
use crate::patch::{CELLS, Content, Layout, POST_M, Posts, posts};
use crate::surface::Surface;

/// Changes whenever the same seed gives different ground.
pub(crate) const VERSION: u64 = 1;
/// The wavelength and amplitude of each scale of hills.
const HILLS_M: [(f64, f64); 4] = [
    (3100.0, 190.0),
    (1130.0, 116.0),
    (410.0, 40.0),
    (150.0, 9.5),
];
const MEAN_HEIGHT_M: f64 = 300.0;
const RIVER_WIDTH_M: f64 = 16.0;
/// The distance along y between the river's points.
const RIVER_STEP_M: f64 = 50.0;
/// How far the valley reaches from the river.
const VALLEY_M: f64 = 900.0;
/// The side of the squares that each hold one wood, field or treeline at most.
const PLOT_M: f64 = 700.0;

/// The purposes that random numbers are drawn for; the hills take those below these.
#[derive(Clone, Copy)]
enum Draw {
    River = 8,
    Junction,
    Road,
    Village,
    Plot,
}

/// A landscape. The river runs along y between two columns of a lattice of road junctions.
#[derive(Clone)]
pub(crate) struct Generator {
    /// The seed.
    seed: u64,
    /// Where the river's mean line meets a row of junctions.
    anchor: Point,
    /// The distance between junctions.
    spacing_m: f64,
}

impl Generator {
    pub fn new(arena: &Arena, seed: u64) -> Self {
        let size = Point::from(arena.size_m());
        let mut dice = Dice::at(seed, Draw::River as u64, [0; 2]);
        let anchor = size * (dice.offset(0.08) + 0.5);
        Self {
            seed,
            anchor,
            spacing_m: (size.min_element() / 2.5).clamp(1000.0, 3000.0),
        }
    }

    /// The patch at a column and row.
    pub fn content(&self, place: [usize; 2]) -> Content {
        let square = Layout::square_at(place);
        let mut whole = Vec::new();
        self.river(&square, &mut whole);
        for junction in lattice(
            &square.grown(self.spacing_m * 0.3),
            self.junction_origin(),
            self.spacing_m,
        ) {
            self.roads(junction, &mut whole);
            self.village(junction, &square, &mut whole);
        }
        for plot in lattice(&square.grown(PLOT_M / 2.0), Point::ZERO, PLOT_M) {
            self.plot(plot, &square, &mut whole);
        }
        let mut features = Vec::new();
        whole
            .iter()
            .for_each(|feature| feature.cut(&square, true, &mut features));
        let posts =
            Posts::from_fn(|[x, y]| self.post_m([place[0] * CELLS + x, place[1] * CELLS + y]));
        Content {
            posts,
            geoid_m: [0.0; 4],
            features,
        }
    }

    fn post_m(&self, [column, row]: [usize; 2]) -> f32 {
        let at = Point::new(column as f64, row as f64) * POST_M;
        // Each scale is turned against the last, so that no ridges line up with the axes.
        let mut turned = at;
        let mut hills_m = 0.0;
        for (purpose, (wavelength_m, amplitude_m)) in (0..).zip(HILLS_M) {
            turned = Point::new(0.8, 0.6).rotate(turned);
            hills_m += amplitude_m * noise(self.seed, purpose, turned / wavelength_m);
        }
        if (at.x - self.anchor.x).abs() < VALLEY_M + self.spacing_m * 0.2 {
            let out = ((at.x - self.river_x(at.y)).abs() / VALLEY_M).min(1.0);
            let floor_m = -55.0;
            hills_m = floor_m + (hills_m - floor_m) * out * out * (3.0 - 2.0 * out);
        }
        (MEAN_HEIGHT_M + hills_m) as f32
    }

    fn river_x(&self, y: f64) -> f64 {
        let along = Point::new(y / (self.spacing_m * 0.4), 0.37);
        self.anchor.x + self.spacing_m * 0.2 * noise(self.seed, Draw::River as u64, along)
    }

    fn river_point(&self, step: i64) -> Point {
        let y = step as f64 * RIVER_STEP_M;
        Point::new(self.river_x(y), y)
    }

    fn river(&self, square: &Rect, features: &mut Vec<Feature>) {
        if (square.min.x - self.anchor.x).abs() < self.spacing_m {
            let steps =
                (square.min.y / RIVER_STEP_M) as i64 - 1..=(square.max.y / RIVER_STEP_M) as i64 + 1;
            let line = steps.map(|step| self.river_point(step).into()).collect();
            features.push(Feature::Strip {
                surface: Surface::Water,
                line,
                width_m: RIVER_WIDTH_M,
            });
        }
    }

    /// Where junction 0, 0 would be without its random offset: the first east of the river.
    fn junction_origin(&self) -> Point {
        self.anchor + Point::X * self.spacing_m / 2.0
    }

    fn junction(&self, place: [i64; 2]) -> Point {
        let offset = Dice::at(self.seed, Draw::Junction as u64, place).offset(0.13);
        self.junction_origin()
            + (Point::new(place[0] as f64, place[1] as f64) + offset) * self.spacing_m
    }

    /// Every road and bridge that may touch an arena, whole.
    pub fn all_roads(&self, arena: &Arena) -> Vec<Feature> {
        let extent = Rect::new([0.0; 2], arena.size_m()).grown(self.spacing_m * 0.3);
        let mut features = Vec::new();
        for junction in lattice(&extent, self.junction_origin(), self.spacing_m) {
            self.roads(junction, &mut features);
        }
        features
    }

    /// A junction's roads to the east and the north.
    fn roads(&self, place @ [column, row]: [i64; 2], features: &mut Vec<Feature>) {
        let here = self.junction(place);
        let mut dice = Dice::at(self.seed, Draw::Road as u64, place);
        let is_main = row % 2 == 0;
        let mut stops = vec![here];
        if column == -1 {
            stops.extend(self.bridge(here.y, if is_main { 13.0 } else { 7.0 }, features));
        }
        stops.push(self.junction([column + 1, row]));
        let road = settlement::winding(&stops, &mut dice);
        features.push(Feature::Strip {
            surface: Surface::Road,
            line: road,
            width_m: if is_main { 7.5 } else { 5.5 },
        });
        let track = settlement::winding(&[here, self.junction([column, row + 1])], &mut dice);
        let surface = if column % 2 == 0 {
            Surface::Road
        } else {
            Surface::Track
        };
        features.push(Feature::Strip {
            surface,
            line: track,
            width_m: 5.0,
        });
    }

    /// A junction's village, if it has one that reaches a square.
    fn village(&self, place @ [column, row]: [i64; 2], square: &Rect, features: &mut Vec<Feature>) {
        let here = self.junction(place);
        let mut dice = Dice::at(self.seed, Draw::Village as u64, place);
        if (place == [0, 0] || dice.chance(0.4))
            && square.grown(settlement::VILLAGE_M).contains(here)
        {
            let neighbours = [[1, 0], [0, 1], [-1, 0], [0, -1]]
                .map(|[x, y]| self.junction([column + x, row + y]));
            let streets = neighbours.map(|next| {
                let is_over_river = (next.x < self.anchor.x) != (here.x < self.anchor.x);
                let west = if next.x < here.x { next } else { here };
                if is_over_river {
                    self.crossing(west.y, 70.0)[usize::from(next == west)]
                } else {
                    next
                }
            });
            settlement::village(here, streets, &mut dice, features);
        }
    }

    /// The points this far west and east of the river, square to it, near a given y.
    fn crossing(&self, y: f64, reach_m: f64) -> [Point; 2] {
        let step = (y / RIVER_STEP_M) as i64;
        let reach = Segment::new(self.river_point(step), self.river_point(step + 1));
        [1.0, -1.0].map(|side| reach.at(0.5) + reach.direction().perp() * side * reach_m)
    }

    /// Adds the bridge near a given y, and returns the ends of its straight approaches.
    fn bridge(&self, y: f64, width_m: f64, features: &mut Vec<Feature>) -> [Point; 2] {
        let ends = self.crossing(y, RIVER_WIDTH_M / 2.0 + 4.0);
        let ends = ends.map(|end| {
            [
                end.x,
                end.y,
                posts::height_at(end, |post| self.post_m(post)),
            ]
        });
        features.push(Feature::Bridge { ends, width_m });
        self.crossing(y, 70.0)
    }

    fn plot(&self, place: [i64; 2], square: &Rect, features: &mut Vec<Feature>) {
        let mut dice = Dice::at(self.seed, Draw::Plot as u64, place);
        let center = (Point::new(place[0] as f64, place[1] as f64) + dice.offset(0.25)) * PLOT_M;
        let radius_m = dice.between(110.0, 260.0);
        let is_by_river = (center.x - self.river_x(center.y)).abs() < radius_m * 1.4 + 40.0;
        let cell = ((center - self.junction_origin()) / self.spacing_m).round();
        let to_junction_m = center.distance(self.junction([cell.x as i64, cell.y as i64]));
        if !is_by_river
            && to_junction_m > radius_m + settlement::VILLAGE_M
            && square.grown(radius_m * 1.3).contains(center)
        {
            settlement::countryside(center, radius_m, &mut dice, features);
        }
    }
}

/// The points of a lattice that are south-west corners of the squares that a box overlaps, and
/// those of the next column and row.
fn lattice(rect: &Rect, origin: Point, spacing_m: f64) -> impl Iterator<Item = [i64; 2]> + use<> {
    let [first, last] = [rect.min, rect.max].map(|corner| ((corner - origin) / spacing_m).floor());
    let columns = first.x as i64..=last.x as i64 + 1;
    (first.y as i64..=last.y as i64 + 1)
        .flat_map(move |row| columns.clone().map(move |column| [column, row]))
}
