//! The shapes of generated roads, villages and woods.

use std::f64::consts::TAU;

use super::noise::Dice;
use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment};
use crate::surface::Surface;

/// How far a village reaches from its junction.
pub(super) const VILLAGE_M: f64 = 190.0;

/// A road through the stops. It is straight near each, and bends between those that are far apart.
pub(super) fn winding(stops: &[Point], dice: &mut Dice) -> Vec<[f64; 2]> {
    let mut line = vec![stops[0].into()];
    for pair in stops.windows(2) {
        let leg = Segment::new(pair[0], pair[1]);
        let straight = VILLAGE_M / leg.length();
        if straight < 0.3 {
            let sway = leg.span().perp() * dice.between(-0.05, 0.05);
            for (step, bend) in (0..).zip([0.0, 0.6, 1.0, 0.5, -0.4, -0.5, 0.0]) {
                let along = straight + (1.0 - 2.0 * straight) * f64::from(step) / 6.0;
                line.push((leg.at(along) + sway * bend).into());
            }
        }
        line.push(leg.to.into());
    }
    line
}

/// Houses on both sides of the streets that run from a junction towards four points.
pub(super) fn village(
    junction: Point,
    streets: [Point; 4],
    dice: &mut Dice,
    features: &mut Vec<Feature>,
) {
    let rings = vec![blob(junction, VILLAGE_M * 0.7, dice)];
    features.push(Feature::Area {
        surface: Surface::Urban,
        rings,
    });
    for towards in streets {
        let forward = (towards - junction).normalize();
        for plot in 0..dice.between(2.0, 5.0) as u32 {
            for side in [-1.0, 1.0] {
                let along_m = 48.0 + 31.0 * f64::from(plot) + dice.between(-3.0, 3.0);
                let center = Point::new(along_m, side * dice.between(17.0, 21.0));
                let half = Point::new(dice.between(5.0, 8.0), dice.between(4.0, 5.5));
                let corners = Rect::new(center - half, center + half).corners();
                let outline =
                    corners.map(|corner| (junction + forward.rotate(corner.into())).into());
                let height_m = dice.between(5.0, 11.0).round();
                features.push(Feature::Building {
                    rings: vec![outline.to_vec()],
                    height_m,
                });
            }
        }
    }
}

/// A wood, a field, a treeline or a few trees, within 1.3 times `radius_m` of a point.
pub(super) fn countryside(
    center: Point,
    radius_m: f64,
    dice: &mut Dice,
    features: &mut Vec<Feature>,
) {
    let mut area = |surface, dice: &mut Dice| {
        features.push(Feature::Area {
            surface,
            rings: vec![blob(center, radius_m, dice)],
        });
    };
    match dice.between(0.0, 100.0) as u32 {
        0..45 => area(Surface::Woods, dice),
        45..52 => area(Surface::Scrub, dice),
        52..62 => area(Surface::Field, dice),
        62..78 => {
            let arm = Point::from_angle(dice.between(0.0, TAU)) * radius_m;
            let line = [center - arm, center + dice.offset(15.0), center + arm]
                .map(Into::into)
                .to_vec();
            features.push(Feature::Treeline {
                line,
                height_m: 12.0,
            });
        }
        _ => features.extend((0..3).map(|_| Feature::Tree {
            at: (center + dice.offset(radius_m)).into(),
            height_m: dice.between(8.0, 20.0).round(),
        })),
    }
}

/// An uneven anticlockwise ring, within 1.3 times `radius_m` of a point.
fn blob(center: Point, radius_m: f64, dice: &mut Dice) -> Vec<[f64; 2]> {
    let mut spoke = Point::from_angle(dice.between(0.0, TAU)) * radius_m;
    let turn = Point::from_angle(TAU / 11.0);
    let corner = |_| {
        spoke = turn.rotate(spoke);
        (center + spoke * dice.between(0.7, 1.3)).into()
    };
    (0..11).map(corner).collect()
}
