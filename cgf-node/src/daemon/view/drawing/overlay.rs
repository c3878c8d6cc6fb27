//! What one entity can see, where there is cover from it, and where the planner would let it drive.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cgf_sim::internal::{Exposure, exposure};
use cgf_terrain::{LocalMap, MapCell, RouteRequest, Terrain};
use serde_json::{Value, json};
use tiny_skia::{ColorU8, Pixmap};

/// The height of the eye, and of the target that it looks for.
const EYE_M: f64 = 2.5;
/// The side of a cell in metres, and the number of cells on each side of the middle cell.
const VISIBLE: (f64, u32) = (30.0, 100);
const COVER: (f64, u32) = (15.0, 133);
const PLANNER: (f64, u32) = (4.0, 75);

type Colour = [u8; 4];

/// A square of see-through cells.
pub struct Overlay {
    pub bounds: [[f64; 2]; 2],
    pub cells: Pixmap,
}

impl Overlay {
    /// The layer `visible`, `cover` or `planner` around a point. Only a local entity has planning rules.
    pub fn draw(
        terrain: &Terrain,
        layer: &str,
        at: [f64; 2],
        rules: Option<&RouteRequest>,
    ) -> Option<Self> {
        let arena = terrain.arena();
        match layer {
            _ if !arena.contains(at) => None,
            "visible" => {
                let (cell_m, cells) = VISIBLE;
                let range_m = cell_m * f64::from(cells);
                let eye = [at[0], at[1], terrain.ground(at).z_m + EYE_M];
                let area = terrain.visible_area(eye, EYE_M, range_m, cell_m);
                Self::fill(at, VISIBLE, |cell| match area.contains(cell) {
                    _ if !arena.contains(cell) => [0; 4],
                    true => [255, 240, 120, 70],
                    false if (cell[0] - at[0]).hypot(cell[1] - at[1]) <= range_m => {
                        [20, 24, 48, 120]
                    }
                    false => [0; 4],
                })
            }
            "cover" => {
                let eye = [at[0], at[1], terrain.ground(at).z_m + EYE_M];
                Self::fill(at, COVER, |cell| match arena.contains(cell) {
                    true => shelter(exposure(terrain, cell, eye)),
                    false => [0; 4],
                })
            }
            "planner" => {
                let map =
                    LocalMap::new(terrain, rules?, Self::bounds(at, PLANNER), PLANNER.0).ok()?;
                Self::fill(at, PLANNER, |cell| map.cell(cell).map_or([0; 4], going))
            }
            _ => None,
        }
    }

    fn bounds(at: [f64; 2], (cell_m, cells): (f64, u32)) -> [[f64; 2]; 2] {
        let reach_m = cell_m * (f64::from(cells) + 0.5);
        [at.map(|it| it - reach_m), at.map(|it| it + reach_m)]
    }

    fn fill(at: [f64; 2], grid: (f64, u32), colour: impl Fn([f64; 2]) -> Colour) -> Option<Self> {
        let (bounds @ [min, max], side) = (Self::bounds(at, grid), 2 * grid.1 + 1);
        let mut cells = Pixmap::new(side, side)?;
        for (index, pixel) in (0..).zip(cells.pixels_mut()) {
            let [east_m, south_m] =
                [index % side, index / side].map(|it| (f64::from(it) + 0.5) * grid.0);
            let [red, green, blue, alpha] = colour([min[0] + east_m, max[1] - south_m]);
            *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        }
        Some(Self { bounds, cells })
    }

    pub fn to_json(&self) -> Option<Value> {
        let png = STANDARD.encode(self.cells.encode_png().ok()?);
        Some(json!({"bounds": self.bounds, "png": png}))
    }
}

/// Dark in dead ground, blue where a tank is turret-down, green where it can fire from cover, and
/// red in the open.
fn shelter(exposure: Exposure) -> Colour {
    match exposure {
        Exposure::DeadGround => [20, 24, 48, 100],
        Exposure::TurretDown => [40, 110, 255, 190],
        Exposure::HullDown => [0, 220, 70, 220],
        Exposure::Concealed => [0, 170, 140, 170],
        _ => [255, 90, 60, 70],
    }
}

/// Red where the hull cannot go, purple where a threat sees it, and from green to amber with cost.
fn going(cell: &MapCell) -> Colour {
    let hard = ((cell.cost - 1.0) / 3.0).clamp(0.0, 1.0);
    match (cell.passable, cell.seen) {
        (false, _) => [210, 30, 40, 170],
        (true, true) => [150, 50, 200, 120],
        (true, false) => [
            (40.0 + 215.0 * hard) as u8,
            (200.0 - 50.0 * hard) as u8,
            60,
            110,
        ],
    }
}
