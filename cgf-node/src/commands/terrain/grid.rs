//! `terrain route --grid`: the planner's search on a Moving AI benchmark.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use cgf_terrain::Grid;
use serde_json::json;

use super::database::print;

const FILE_BYTES_MAX: u64 = 32 << 20;

/// Prints the length of each query's path; `inf`, or JSON's null, if there is none.
pub fn lengths(map: &Path, queries: &Path, as_json: bool) -> anyhow::Result<()> {
    let grid: Grid = read(map)?
        .parse()
        .with_context(|| map.display().to_string())?;
    let mut pairs = Vec::new();
    for (line, number) in read(queries)?.lines().map(str::trim).zip(1..) {
        if !line.is_empty() && !line.to_ascii_lowercase().starts_with("version") {
            pairs.push(
                query(line, &grid)
                    .with_context(|| format!("{}: line {number}", queries.display()))?,
            );
        }
    }
    ensure!(!pairs.is_empty(), "{} has no queries", queries.display());
    pairs.into_iter().try_for_each(|[from, to]| {
        let length = grid.path_length(from, to).unwrap_or(f64::INFINITY);
        print(as_json, &json!(length), format!("{length:.8}"))
    })
}

fn read(path: &Path) -> anyhow::Result<String> {
    let mut text = String::new();
    File::open(path)
        .and_then(|file| file.take(FILE_BYTES_MAX + 1).read_to_string(&mut text))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        text.len() as u64 <= FILE_BYTES_MAX,
        "{} is larger than 32 MiB",
        path.display()
    );
    Ok(cgf_text::encoding::normalized(&text))
}

fn query(line: &str, grid: &Grid) -> anyhow::Result<[[usize; 2]; 2]> {
    // The map's name can hold spaces, so the fields are counted from the end.
    let numbers: Vec<usize> = line
        .split_whitespace()
        .rev()
        .skip(1)
        .take(4)
        .map_while(|word| word.parse().ok())
        .collect();
    let (&[goal_y, goal_x, start_y, start_x], 9..) =
        (&numbers[..], line.split_whitespace().count())
    else {
        bail!(
            "a query is a bucket, a map, its width and height, the start's x and y, the goal's x and y, and a length"
        );
    };
    let [width, height] = grid.size();
    ensure!(
        start_x.max(goal_x) < width && start_y.max(goal_y) < height,
        "the query is outside the map, which is {width} by {height}"
    );
    Ok([[start_x, start_y], [goal_x, goal_y]])
}
