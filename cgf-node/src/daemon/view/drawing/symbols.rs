//! Military symbols in a picture. They are plainer than the page's: aircraft have no frames of their own.

use std::f64::consts::TAU;

use cgf_sim::internal::DrawnSymbol;

use super::lettering;
use crate::picture::{Colour, Picture};

pub const INK: Colour = [20, 24, 32];
type Shape = Vec<[f64; 2]>;

/// The fill of a side's frames, and the colour of its lines.
pub fn colours(side: &str) -> [Colour; 2] {
    match side {
        "friendly" => [[128, 224, 255], [0, 90, 170]],
        "opposing" => [[255, 128, 128], [190, 20, 30]],
        "neutral" => [[170, 255, 170], [0, 120, 50]],
        _ => [[255, 255, 128], [140, 120, 0]],
    }
}

pub fn oval(radius: impl Fn(f64) -> [f64; 2]) -> Shape {
    let angles = (0..=32).map(|step| f64::from(step) * TAU / 32.0);
    angles
        .map(|it| [radius(it)[0] * it.cos(), radius(it)[1] * it.sin()])
        .collect()
}

fn frame(side: &str) -> Shape {
    let square = |x: f64, y: f64| vec![[-x, -y], [x, -y], [x, y], [-x, y], [-x, -y]];
    match side {
        "friendly" => square(12.0, 8.0),
        "opposing" => vec![
            [-12.0, 0.0],
            [0.0, 12.0],
            [12.0, 0.0],
            [0.0, -12.0],
            [-12.0, 0.0],
        ],
        "neutral" => square(9.0, 9.0),
        _ => oval(|angle| [8.0 + 3.5 * (2.0 * angle).cos().abs(); 2]),
    }
}

fn icon(name: &str) -> Vec<Shape> {
    let tracks = || oval(|_| [6.5, 3.2]);
    let cross = || {
        vec![
            vec![[-6.0, -5.0], [6.0, 5.0]],
            vec![[-6.0, 5.0], [6.0, -5.0]],
        ]
    };
    match name {
        "armor" => vec![tracks()],
        "mechanized" => [vec![tracks()], cross()].concat(),
        "infantry" => cross(),
        "artillery" | "munition" => vec![oval(|_| [1.5; 2])],
        "air_defense" => vec![vec![[-6.0, -4.0], [-3.0, 0.0], [3.0, 0.0], [6.0, -4.0]]],
        "wheeled" => vec![vec![[0.0, -5.0], [0.0, 5.0]]],
        "rotary" | "fixed_wing" => vec![vec![
            [-6.0, -3.0],
            [6.0, 3.0],
            [6.0, -3.0],
            [-6.0, 3.0],
            [-6.0, -3.0],
        ]],
        "drone" => vec![vec![[-6.0, 2.0], [0.0, -3.0], [6.0, 2.0]]],
        "ship" => vec![vec![
            [-6.0, 1.0],
            [6.0, 1.0],
            [3.0, -3.0],
            [-3.0, -3.0],
            [-6.0, 1.0],
        ]],
        _ => Vec::new(),
    }
}

/// A shape in pixels, as points on the ground around `at`.
pub fn placed(picture: &Picture, at: [f64; 2], shape: &[[f64; 2]]) -> Shape {
    let ground = |point: &[f64; 2]| [0, 1].map(|axis| at[axis] + point[axis] * picture.pixel_m());
    shape.iter().map(ground).collect()
}

pub fn draw(picture: &mut Picture, symbol: &DrawnSymbol) {
    let line = |picture: &mut Picture, shape: &[[f64; 2]], colour, pixels| {
        picture.line(&placed(picture, symbol.at, shape), colour, pixels);
    };
    let ray = |angle: f64, pixels: f64| [[0.0; 2], [pixels * angle.sin(), pixels * angle.cos()]];
    let (heading, [fill, dark]) = (symbol.heading_rad, colours(symbol.side));
    let is_lost = symbol.is_destroyed;
    if !is_lost {
        line(picture, &ray(heading, 24.0), INK, 1.2);
        let turret = symbol
            .turret_deg
            .map(|it| ray(heading + it.to_radians(), 18.0));
        turret.inspect(|it| line(picture, it, dark, 3.0));
    }
    let outline = frame(symbol.side);
    let fill = match (is_lost, symbol.local) {
        (true, _) => [170; 3],
        (false, true) => fill,
        (false, false) => [255; 3],
    };
    picture.fill(&[placed(picture, symbol.at, &outline)], fill, true);
    match symbol.local {
        true => line(picture, &outline, INK, 1.4),
        false => line(picture, &outline, dark, 2.4),
    }
    icon(symbol.icon)
        .iter()
        .for_each(|it| line(picture, it, INK, 1.2));
    if symbol.is_damaged {
        line(picture, &[[-12.0, -12.0], [12.0, 12.0]], INK, 2.0);
    }
    if is_lost {
        line(picture, &[[-12.0, 12.0], [12.0, -12.0]], INK, 2.0);
    }
}

/// A dashed circle or sector at the range of the symbol's radar.
pub fn draw_radar(picture: &mut Picture, symbol: &DrawnSymbol) {
    const STEPS: u32 = 180;
    let Some([range_m, field_deg]) = symbol.radar else {
        return;
    };
    let ([x, y], colour) = (symbol.at, colours(symbol.side)[1]);
    let point = |step: u32| {
        let part = f64::from(step) / f64::from(STEPS) - 0.5;
        let angle = symbol.heading_rad + part * field_deg.to_radians();
        [x + range_m * angle.sin(), y + range_m * angle.cos()]
    };
    for step in (0..STEPS).step_by(3) {
        picture.line(&[step, step + 1, step + 2].map(point), colour, 1.0);
    }
    if field_deg < 360.0 {
        picture.line(&[point(0), symbol.at, point(STEPS)], colour, 0.5);
    }
}

/// Writes the symbol's name and height beside it, unless the entity is a wreck or the name would
/// lie on another. `taken` has the middle and the half width of each name so far, in pixels.
pub fn label(picture: &mut Picture, symbol: &DrawnSymbol, taken: &mut Vec<[f64; 3]>) {
    let label = match symbol.strength {
        _ if symbol.is_destroyed => return,
        Some([left, all]) => format!("{} {left}/{all}", symbol.name),
        None => symbol.name.clone(),
    };
    let start = placed(picture, symbol.at, &[[17.0, -4.0]])[0];
    let half = label.chars().count() as f64 * lettering::ADVANCE / 2.0;
    let [x, y] = start.map(|it| it / picture.pixel_m());
    if taken
        .iter()
        .any(|it| (it[0] - x - half).abs() < it[2] + half && (it[1] - y).abs() < 12.0)
    {
        return;
    }
    taken.push([x + half, y, half]);
    lettering::write(picture, start, &label, INK);
    if let Some(height_m) = symbol.height_m {
        let below = placed(picture, symbol.at, &[[17.0, -18.0]])[0];
        lettering::write(
            picture,
            below,
            &format!("{height_m} m"),
            colours(symbol.side)[1],
        );
    }
}
