//! `view save`: a whole frame of the display manager, drawn with no browser.

use cgf_sim::internal::{Area, Cluster, Snapshot as Frame};
use cgf_sim::{Simulation, Viewport};
use cgf_terrain::{RouteRequest, Terrain};

use super::lettering::{self, ADVANCE};
use super::overlay::Overlay;
use super::symbols::{self, INK, colours, oval, placed};
use crate::picture::{Colour, Picture};

const PAPER: Colour = [228, 231, 226];
const GRID: Colour = [128, 140, 150];
const FIELDWORK: [u8; 3] = [21, 122, 46];
/// On the open sea, the scenario's obstacles are land.
const SHORE: Colour = [217, 214, 174];
const SHOT: Colour = [255, 120, 0];
const MARK: Colour = [130, 40, 170];
/// With more symbols than this, names would hide the map.
const LABELS_MAX: usize = 150;
/// The length of a missile's tail.
const TAIL_PIXELS: f64 = 14.0;

type Point = [f64; 2];

pub struct Snapshot {
    port: Viewport,
    frame: Frame,
    /// The planning rules of the selected entity.
    rules: Option<RouteRequest>,
}

fn rectangle([west, south]: Point, [east, north]: Point) -> Vec<Point> {
    vec![
        [west, south],
        [east, south],
        [east, north],
        [west, north],
        [west, south],
    ]
}

/// The smallest of 1, 2, 5, 10, 20... that is at least this length.
fn round_up(length_m: f64) -> f64 {
    let unit_m = 10f64.powf(length_m.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|it| it * unit_m);
    steps.find(|it| *it >= length_m).unwrap_or(10.0 * unit_m)
}

impl Snapshot {
    pub fn take(simulation: &Simulation, port: &Viewport) -> anyhow::Result<Self> {
        Ok(Self {
            frame: simulation.snapshot(port)?,
            rules: port
                .selected
                .as_ref()
                .and_then(|it| simulation.planning_rules(it)),
            port: port.clone(),
        })
    }

    fn shows(&self, layer: &str) -> bool {
        self.frame.layers.contains(&layer)
    }

    fn bounds(&self) -> [Point; 2] {
        let Viewport {
            center,
            pixels,
            pixel_m,
            ..
        } = self.port;
        [-0.5, 0.5].map(|half| [0, 1].map(|axis| center[axis] + half * pixels[axis] * pixel_m))
    }

    pub fn draw(&self, terrain: &Terrain) -> anyhow::Result<Vec<u8>> {
        let mut picture = Picture::new(self.bounds(), self.port.pixels[0] as u32);
        self.draw_ground(&mut picture, terrain);
        self.draw_forces(&mut picture);
        self.draw_margin(&mut picture, terrain);
        picture.to_png()
    }

    fn draw_ground(&self, picture: &mut Picture, terrain: &Terrain) {
        let (frame, [min, max]) = (&self.frame, self.bounds());
        let all = rectangle(min, max);
        picture.fill(std::slice::from_ref(&all), PAPER, false);
        if self.shows("terrain") {
            picture.draw_map(terrain);
            let size_m = terrain.arena().size_m();
            let cut = |corner: Point| [0, 1].map(|it| corner[it].clamp(min[it], max[it]));
            picture.fill(&[all, rectangle(cut([0.0; 2]), cut(size_m))], PAPER, false);
        }
        picture.line(&rectangle([0.0; 2], terrain.arena().size_m()), GRID, 1.5);
        let at = frame.selected_at;
        for layer in ["visible", "cover", "planner"]
            .into_iter()
            .filter(|it| self.shows(it))
        {
            let overlay = at.and_then(|at| Overlay::draw(terrain, layer, at, self.rules.as_ref()));
            overlay.inspect(|it| picture.lay_over(&it.cells, it.bounds));
        }
        if self.shows("grid") {
            self.draw_grid(picture);
        }
        for &[west, south, east, north] in &frame.patches {
            picture.line(&rectangle([west, south], [east, north]), MARK, 1.0);
        }
        if self.shows("areas") {
            for corners in &frame.obstacles {
                let colour = if terrain.is_sea() { SHORE } else { [70; 3] };
                picture.fill(std::slice::from_ref(corners), colour, true);
            }
            for work in &frame.fieldworks {
                let ring = [&work.corners, &work.corners[..1]].concat();
                if work.kind != "minefield" {
                    let grey = if work.kind == "lane" { 240 } else { 70 };
                    picture.fill(std::slice::from_ref(&ring), [grey; 3], true);
                }
                picture.line(&ring, FIELDWORK, 2.0);
                if work.kind != "lane" {
                    let start = placed(picture, ring[0], &[[0.0, -16.0]])[0];
                    lettering::write(
                        picture,
                        start,
                        &format!("{} ({})", work.name, work.kind),
                        FIELDWORK,
                    );
                }
            }
            for Area { name, corners } in &frame.areas {
                let ring = match corners[..] {
                    [a, b] => rectangle(a, b),
                    _ => [corners, &corners[..1]].concat(),
                };
                picture.line(&ring, MARK, 1.5);
                lettering::write(
                    picture,
                    placed(picture, ring[0], &[[4.0; 2]])[0],
                    name,
                    MARK,
                );
            }
        }
    }

    fn draw_grid(&self, picture: &mut Picture) {
        let ([min, max], step_m) = (self.bounds(), round_up(120.0 * self.port.pixel_m));
        for axis in [0, 1] {
            for line in (min[axis] / step_m).ceil() as i64..=(max[axis] / step_m).floor() as i64 {
                let mut ends = [[min[0], max[1]], [max[0], min[1]]];
                ends.iter_mut()
                    .for_each(|end| end[axis] = line as f64 * step_m);
                picture.line(&ends, GRID, 0.5);
                let start = placed(picture, ends[0], &[[4.0, [-14.0, 4.0][axis]]])[0];
                lettering::write(picture, start, &ends[0][axis].to_string(), [80, 90, 100]);
            }
        }
    }

    fn draw_forces(&self, picture: &mut Picture) {
        let frame = &self.frame;
        for &[x, y, radius_m, _] in &frame.clouds {
            let ring = placed(
                picture,
                [x, y],
                &oval(|_| [radius_m / self.port.pixel_m; 2]),
            );
            picture.fill(std::slice::from_ref(&ring), [235; 3], true);
        }
        // Every merchant ship has a radar, so a neutral's is drawn only if it is selected.
        let is_selected = |at: Point| {
            frame
                .selected_at
                .is_some_and(|it| (it[0] - at[0]).hypot(it[1] - at[1]) < 0.1)
        };
        let few = frame
            .symbols
            .iter()
            .filter(|_| frame.symbols.len() <= LABELS_MAX);
        for symbol in few.filter(|it| it.side != "neutral" || is_selected(it.at)) {
            symbols::draw_radar(picture, symbol);
        }
        for &[x, y, east_mps, north_mps] in &frame.missiles {
            let tail = [east_mps, north_mps]
                .map(|it| -TAIL_PIXELS * it / east_mps.hypot(north_mps).max(1.0));
            picture.line(&placed(picture, [x, y], &[tail, [0.0; 2]]), SHOT, 1.8);
            picture.line(&[[x, y]; 2], INK, 6.0);
        }
        for symbol in &frame.symbols {
            let route = [&[symbol.at], &symbol.route[..]].concat();
            picture.line(&route, colours(symbol.side)[1], 1.6);
        }
        for &[_, x, y, to_x, to_y] in &frame.shots {
            picture.line(&[[x, y], [to_x, to_y]], SHOT, 1.8);
        }
        for &Cluster { at, side, count } in &frame.clusters {
            let (label, [fill, dark]) = (count.to_string(), colours(side));
            let half = label.len() as f64 * ADVANCE / 2.0;
            let ring = placed(picture, at, &oval(|_| [half + 7.0, 11.0]));
            picture.fill(std::slice::from_ref(&ring), fill, true);
            picture.line(&ring, dark, 1.2);
            let start = placed(picture, at, &[[1.5 - half, -4.0]])[0];
            lettering::write(picture, start, &label, INK);
        }
        let labelled =
            self.shows("labels") && frame.symbols.len() + frame.clusters.len() <= LABELS_MAX;
        for symbol in &frame.symbols {
            symbols::draw(picture, symbol);
            if let Some([sent, x, y, vx, vy, ax, ay]) = symbol.fix {
                let t = frame.link_time_s - sent;
                let reckoned = [x + (vx + ax * t / 2.0) * t, y + (vy + ay * t / 2.0) * t];
                picture.line(&[[x, y], reckoned, symbol.at], MARK, 1.2);
                picture.line(&[[x, y]; 2], MARK, 6.0);
                picture.line(&placed(picture, reckoned, &oval(|_| [5.0; 2])), MARK, 1.5);
            }
        }
        let mut taken = Vec::new();
        for symbol in frame.symbols.iter().filter(|_| labelled) {
            symbols::label(picture, symbol, &mut taken);
        }
    }

    /// The scale bar, the time and the credits.
    fn draw_margin(&self, picture: &mut Picture, terrain: &Terrain) {
        let ([min, max], bar_m) = (self.bounds(), round_up(100.0 * self.port.pixel_m));
        let end = 60.0 + bar_m / self.port.pixel_m;
        let bar = [[60.0, 24.0], [60.0, 16.0], [end, 16.0], [end, 24.0]];
        picture.line(&placed(picture, min, &bar), INK, 2.0);
        let time = self.frame.time_s;
        let caption = format!("{bar_m} m   time {time:.1} s");
        lettering::write(
            picture,
            placed(picture, min, &[[end + 10.0, 16.0]])[0],
            &caption,
            INK,
        );
        let credits = terrain
            .description()
            .credits
            .iter()
            .filter(|_| self.shows("terrain"));
        for (row, credit) in credits.enumerate() {
            let offset = [
                -10.0 - credit.chars().count() as f64 * ADVANCE,
                16.0 * (row + 1) as f64,
            ];
            lettering::write(
                picture,
                placed(picture, [max[0], min[1]], &[offset])[0],
                credit,
                INK,
            );
        }
    }
}
