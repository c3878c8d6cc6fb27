//! Driving, measured over populations of trips.

mod cross_country;
mod meetings;
mod road_trips;
mod streets;
mod town;

use std::collections::BTreeMap;

use crate::harness::data;
use crate::runs::Fix;

/// The tables that make a vehicle, or a unit if `who` is a template, and send it by road to a goal.
fn road_trip(name: &str, who: &str, start: &str, heading: f64, goal: &str) -> String {
    let (table, command) = match who.contains('-') {
        true => (
            format!("[[unit]]\ntemplate = \"{who}\"\nformation = \"column\""),
            format!("task {name} march {goal}"),
        ),
        false => (
            format!("[[entity]]\ntype = \"{who}\""),
            format!("route {name} {goal} prefer road"),
        ),
    };
    format!(
        "{table}\nname = \"{name}\"\nat = \"{start}\"\nheading = {heading}\n[[order]]\ncommand = \"{command}\"\n"
    )
}

/// Distances to lines in degrees, as OpenStreetMap has them.
struct CentreLines {
    east_m: f64,
    cells: BTreeMap<[i64; 2], Vec<[[f64; 2]; 2]>>,
}

impl CentreLines {
    const CELL_M: f64 = 50.0;

    fn of(area: &str) -> Self {
        let file = std::fs::File::open(data(&format!("trips/{area}-roads.json.gz"))).unwrap();
        let lines: Vec<Vec<[f64; 2]>> =
            serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(file)))
                .unwrap();
        let mut all = Self {
            east_m: 111_320.0 * lines[0][0][0].to_radians().cos(),
            cells: BTreeMap::new(),
        };
        for leg in lines.iter().flat_map(|line| line.windows(2)) {
            let [a, b] = [leg[0], leg[1]].map(|[lat, lon]| all.plan(lat, lon));
            let [columns, rows] = [0, 1].map(|axis| {
                let cell = |metres: f64| (metres / Self::CELL_M).floor() as i64;
                cell(a[axis].min(b[axis]) - 10.0)..=cell(a[axis].max(b[axis]) + 10.0)
            });
            for cell in columns.flat_map(|column| rows.clone().map(move |row| [column, row])) {
                all.cells.entry(cell).or_default().push([a, b]);
            }
        }
        all
    }

    fn plan(&self, lat: f64, lon: f64) -> [f64; 2] {
        [lon * self.east_m, lat * 111_200.0]
    }

    /// Whether a fix is within a distance, of 10 m at most, of any line.
    fn hold(&self, fix: &Fix, within_m: f64) -> bool {
        let [x, y] = self.plan(fix.lat, fix.lon);
        let legs = self
            .cells
            .get(&[x, y].map(|metres| (metres / Self::CELL_M).floor() as i64));
        legs.into_iter().flatten().any(|[a, b]| {
            let (east, north) = (b[0] - a[0], b[1] - a[1]);
            let part = (((x - a[0]) * east + (y - a[1]) * north)
                / (east * east + north * north).max(1e-9))
            .clamp(0.0, 1.0);
            (x - a[0] - east * part).hypot(y - a[1] - north * part) <= within_m
        })
    }
}
