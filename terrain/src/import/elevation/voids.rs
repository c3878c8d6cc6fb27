//! Fills the voids of a grid from their neighbours.

/// How often the filled samples are evened out at each scale.
const SWEEPS: usize = 6;

/// The height at a column and row, which must lie within the grid.
pub(super) fn interpolate(heights: &[f32], [columns, rows]: [usize; 2], [x, y]: [f64; 2]) -> f64 {
    let (column, row) = (x as usize, y as usize);
    let along = |row: usize| {
        let [near, far] = [column, (column + 1).min(columns - 1)]
            .map(|column| f64::from(heights[row * columns + column]));
        near + (far - near) * (x - column as f64)
    };
    along(row) + (along((row + 1).min(rows - 1)) - along(row)) * (y - row as f64)
}

/// Replaces each NaN by a smooth surface that meets the known heights, of which there must be one.
/// It starts from a filled grid of half the resolution, so a wide void takes few sweeps.
/// Returns whether each sample was a void, or nothing if none was.
pub(super) fn fill(heights: &mut [f32], size @ [columns, rows]: [usize; 2]) -> Vec<bool> {
    if !heights.iter().any(|z| z.is_nan()) {
        return Vec::new();
    }
    let was_void: Vec<bool> = heights.iter().map(|z| z.is_nan()).collect();
    let half = size.map(|count| count.div_ceil(2));
    let mean = |index: usize| {
        let (column, row) = (index % half[0] * 2, index / half[0] * 2);
        let block = (row..rows.min(row + 2))
            .flat_map(|row| &heights[row * columns..][column..columns.min(column + 2)]);
        let (sum, count) = block
            .filter(|z| !z.is_nan())
            .fold((0.0, 0.0), |(sum, count), z| (sum + z, count + 1.0));
        sum / count
    };
    let mut coarse: Vec<f32> = (0..half[0] * half[1]).map(mean).collect();
    fill(&mut coarse, half);
    let places = || {
        let voids = was_void.iter().enumerate().filter(|(_, is_void)| **is_void);
        voids.map(|(index, _)| (index, index % columns, index / columns))
    };
    for (index, column, row) in places() {
        heights[index] = interpolate(
            &coarse,
            half,
            [column, row].map(|at| (at as f64 / 2.0 - 0.25).max(0.0)),
        ) as f32;
    }
    for (index, column, row) in (0..SWEEPS).flat_map(|_| places()) {
        let across = heights[index - usize::from(column > 0)]
            + heights[index + usize::from(column + 1 < columns)];
        let along = heights[index - columns * usize::from(row > 0)]
            + heights[index + columns * usize::from(row + 1 < rows)];
        heights[index] = (across + along) / 4.0;
    }
    was_void
}
