//! A debrief's map of tracks and kills.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cgf_pdu::EntityId;
use cgf_sim::internal::EntityRecord;
use cgf_terrain::Terrain;

use crate::picture::Picture;
use crate::recording::Ledger;
use crate::report::{Axis, escape, plot};

/// With more points than this, every track is thinned.
const POINTS_MAX: usize = 100_000;
/// The most tracks and kills that are drawn.
const DRAWN_MAX: usize = 5_000;
/// With more entities or kills than this, names and numbers would hide the map.
const LABELS_MAX: usize = 100;
const SIZE: [f64; 2] = [960.0, 680.0];

type Point = [f64; 2];

/// Where the first entities have been.
#[derive(Default)]
pub struct Trails {
    points: BTreeMap<EntityId, Vec<Point>>,
    /// How far an entity goes before its trail gets another point.
    spacing_m: f64,
}

impl Trails {
    pub fn extend(&mut self, records: &[EntityRecord]) {
        for record in records {
            let has_room = self.points.len() < DRAWN_MAX || self.points.contains_key(&record.id);
            if let Some([x, y, _]) = record.position_m.filter(|_| has_room) {
                add(
                    self.points.entry(record.id).or_default(),
                    [x, y],
                    self.spacing_m,
                );
            }
        }
        while self.points.values().map(Vec::len).sum::<usize>() > POINTS_MAX {
            self.spacing_m = 2.0 * self.spacing_m + 5.0;
            for trail in self.points.values_mut() {
                for point in std::mem::take(trail) {
                    add(trail, point, self.spacing_m);
                }
            }
        }
    }
}

/// A trail ends at the latest point, and its other points are further apart than the spacing.
fn add(trail: &mut Vec<Point>, point: Point, spacing_m: f64) {
    if let [.., [x, y], last] = &mut trail[..]
        && libm::hypot(last[0] - *x, last[1] - *y) <= spacing_m
    {
        *last = point;
    } else {
        trail.push(point);
    }
}

/// The south-west and north-east corners of a box of the picture's shape around the points.
fn frame(points: impl Iterator<Item = Point> + Clone) -> Option<[Point; 2]> {
    let end =
        |axis: usize, pick: fn(f64, f64) -> f64| points.clone().map(|it| it[axis]).reduce(pick);
    let (low, high) = (
        [end(0, f64::min)?, end(1, f64::min)?],
        [end(0, f64::max)?, end(1, f64::max)?],
    );
    let pixel_m = [0, 1].map(|axis| 1.2 * (high[axis] - low[axis]) / SIZE[axis]);
    let pixel_m = pixel_m[0].max(pixel_m[1]).max(0.5);
    let corner =
        |sign: f64| [0, 1].map(|axis| (low[axis] + high[axis] + sign * SIZE[axis] * pixel_m) / 2.0);
    Some([corner(-1.0), corner(1.0)])
}

/// The map as HTML, on the exercise's ground if that is known.
pub fn draw(ledger: &Ledger, trails: &Trails, ground: Option<&Terrain>) -> anyhow::Result<String> {
    let Some(bounds @ [low, high]) = frame(trails.points.values().flatten().copied()) else {
        return Ok("<p>The recording has no positions.</p>\n".to_owned());
    };
    let [width, height] = SIZE;
    let east = Axis::new([low[0], high[0]], [0.0, width], 0.0);
    let north = Axis::new([low[1], high[1]], [height, 0.0], 0.0);
    let pixel = |[x, y]: Point| [east.at(x), north.at(y)];
    let mut content = format!("<rect width=\"{width}\" height=\"{height}\" fill=\"#f1f2ee\"/>");
    if let Some(terrain) = ground {
        let mut picture = Picture::new(bounds, 1_440);
        picture.draw_map(terrain);
        let png = BASE64_STANDARD.encode(picture.to_png()?);
        content += &format!(
            "<image width=\"{width}\" height=\"{height}\" opacity=\"0.55\" href=\"data:image/png;base64,{png}\"/>\n"
        );
    }
    let mut labels = Labels::default();
    let trails =
        (trails.points.iter()).filter_map(|(id, trail)| Some((ledger.entity(Some(*id))?, trail)));
    let trails: Vec<_> = trails.filter(|(entity, _)| entity.can_be_lost()).collect();
    for (entity, trail) in &trails {
        let points = trail.iter().map(|point| pixel(*point));
        let points: String = points.map(|[x, y]| format!("{x},{y} ")).collect();
        let ([x, y], radius) = (
            pixel(trail[trail.len() - 1]),
            entity.destroyed.map_or(3.5, |_| 0.0),
        );
        content += &format!(
            "<g class=\"{}\"><title>{}</title><polyline class=\"line\" opacity=\"0.55\" points=\"{points}\"/>\
             <circle class=\"dot\" cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"/></g>\n",
            entity.force.side(),
            escape(&entity.name)
        );
        labels
            .taken
            .extend((trails.len() <= LABELS_MAX).then_some([x - 4.0, y, x + 4.0]));
    }
    let side =
        |id| (ledger.entity(id)).map_or("other".to_owned(), |it| it.force.side().to_string());
    for (number, kill) in (1..=DRAWN_MAX).zip(&ledger.kills) {
        let Some([x, y]) = kill.at.map(pixel) else {
            continue;
        };
        let (shooter, target) = (
            side(kill.engagement.shooter_id),
            side(kill.engagement.target_id),
        );
        if let Some([from_x, from_y]) = kill.from.map(pixel) {
            content += &format!(
                "<path class=\"line {shooter}\" opacity=\"0.6\" stroke-dasharray=\"2 4\" d=\"M{from_x} {from_y}L{x} {y}\"/>"
            );
        }
        content += &format!(
            "<path class=\"line {target}\" stroke-width=\"2.5\" d=\"M{x} {y}m-5-5l10 10m0-10l-10 10\"><title>{}</title></path>\n",
            escape(&kill.sentence())
        );
        if ledger.kills.len() <= LABELS_MAX {
            labels.add([x, y], &number.to_string(), &target);
        }
    }
    let survivors = (trails.iter()).filter(|(entity, _)| entity.destroyed.is_none());
    for (entity, trail) in survivors.filter(|_| trails.len() <= LABELS_MAX) {
        labels.add(
            pixel(trail[trail.len() - 1]),
            &entity.name,
            &side(Some(entity.id)),
        );
    }
    content += &(labels.svg + &scale_bar(&east, low[0]));
    let credits = ground.map(|terrain| escape(&terrain.description().credits.join(" · ")));
    let undrawn = (ledger.entities.len().max(ledger.kills.len()) > DRAWN_MAX)
        .then(|| format!("Only the first {DRAWN_MAX} tracks and kills are drawn. "));
    Ok(format!(
        "{}<p class=\"dim\">North is up. A line is a track, and a dot is where a survivor ended. A cross is a kill, \
         with its number in the table below, and a dotted line comes from the shooter. {}{}</p>\n",
        plot(SIZE, "A map of the tracks and the kills", &content),
        undrawn.unwrap_or_default(),
        credits.unwrap_or_default()
    ))
}

fn scale_bar(east: &Axis, west_m: f64) -> String {
    let (length, y) = (east.at(west_m + east.step()), SIZE[1] - 18.0);
    let text = match east.step() {
        metres @ 1_000.0.. => format!("{} km", metres / 1_000.0),
        metres => format!("{metres} m"),
    };
    format!(
        "<path class=\"line\" stroke-width=\"1.5\" d=\"M18 {y}m0-6v6h{length}v-6\"/>\
         <text class=\"label\" x=\"26\" y=\"{y}\" dy=\"-5\">{text}</text>"
    )
}

/// Labels that keep clear of each other. One that has no room is left out.
#[derive(Default)]
struct Labels {
    /// The left end, the height and the right end of what is on the map.
    taken: Vec<[f64; 3]>,
    svg: String,
}

impl Labels {
    fn add(&mut self, [x, y]: Point, text: &str, class: &str) {
        let width = 7.0 * text.chars().count() as f64;
        let places = [
            [8.0, 0.0],
            [-8.0 - width, 0.0],
            [-width / 2.0, -14.0],
            [-width / 2.0, 14.0],
        ];
        let is_free = |&[left, y]: &Point| {
            let overlaps =
                |it: &[f64; 3]| left < it[2] && it[0] < left + width && (it[1] - y).abs() < 11.0;
            !self.taken.iter().any(overlaps)
        };
        if let Some([left, y]) = places
            .map(|[dx, dy]| [x + dx, y + dy])
            .into_iter()
            .find(is_free)
        {
            self.taken.push([left, y, left + width]);
            self.svg += &format!(
                "<text class=\"label {class}\" x=\"{left:.1}\" y=\"{y:.1}\" dy=\"4\">{}</text>\n",
                escape(text)
            );
        }
    }
}
