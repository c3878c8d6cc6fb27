//! The terrain's speed figures, in CPU time:
//! `CGF_TEST_DATA=... cargo bench -p cgf-terrain --features import [-- grids|bayreuth|generated|tile|roads]`.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use cgf_terrain::import::{ImportOptions, import};
use cgf_terrain::{
    Arena, CacheBudget, Geodetic, Grid, Mobility, RoadRequest, RoadUser, RouteRequest, RouteSearch,
    Terrain,
};
use fastrand::Rng;
use glam::DVec2;
use rustix::time::{ClockId, clock_gettime};

fn main() {
    let data = PathBuf::from(
        std::env::var("CGF_TEST_DATA").expect("CGF_TEST_DATA names the test data folder"),
    );
    let words: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    // The tile goes first, so that the peak memory is its own.
    let parts: [(_, fn(&Path)); 5] = [
        ("tile", tile),
        ("grids", grids),
        ("bayreuth", bayreuth),
        ("generated", generated),
        ("roads", roads),
    ];
    for (name, run) in parts {
        if words.is_empty() || words.iter().any(|word| word == name) {
            run(&data);
        }
    }
}

/// The result of some work, and its CPU seconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let now = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
    };
    let start = now();
    (black_box(work()), now() - start)
}

fn quantile(values: &[f64], fraction: f64) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * fraction).round() as usize]
}

fn grids(data: &Path) {
    let mut log_ratios = Vec::new();
    for name in [
        "Berlin_0_256",
        "Paris_0_1024",
        "maze512-16-0",
        "random512-10-0",
    ] {
        let read =
            |end: &str| std::fs::read_to_string(data.join(format!("grids/{name}.{end}"))).unwrap();
        let (text, queries) = (read("map"), read("map.scen"));
        let grid: Grid = text.parse().unwrap();
        let rows: Vec<_> = text.lines().skip(4).map(str::as_bytes).collect();
        let queries: Vec<_> = queries.lines().skip(1).collect();
        let (mut ours_s, mut theirs_s) = (0.0, 0.0);
        for query in queries.iter().step_by(queries.len() / 150) {
            let numbers: Vec<usize> = query
                .split('\t')
                .skip(4)
                .take(4)
                .map(|word| word.parse().unwrap())
                .collect();
            let (from, to) = ([numbers[0], numbers[1]], [numbers[2], numbers[3]]);
            let (ours, seconds) = timed(|| grid.path_length(from, to).unwrap());
            let (theirs, baseline) = timed(|| baseline_length(&rows, from, to));
            assert!(
                (ours - theirs).abs() < 0.01,
                "{query}: {ours} against {theirs}"
            );
            (ours_s, theirs_s) = (ours_s + seconds, theirs_s + baseline);
        }
        println!(
            "{name}: {:.0} ms, pathfinding's A* {:.0} ms: {:.1} times as fast",
            ours_s * 1e3,
            theirs_s * 1e3,
            theirs_s / ours_s
        );
        log_ratios.push((theirs_s / ours_s).ln());
    }
    println!(
        "grids, geometric mean: {:.1} times as fast",
        (log_ratios.iter().sum::<f64>() / 4.0).exp()
    );
}

/// The `pathfinding` crate's A*, with integer costs, an octile estimate and no allocation per node.
fn baseline_length(rows: &[&[u8]], from: [usize; 2], to: [usize; 2]) -> f64 {
    const STRAIGHT: u32 = 33_461;
    const DIAGONAL: u32 = 47_321;
    let [from, to] = [from, to].map(|[x, y]| (x as i32, y as i32));
    let is_free = |x: i32, y: i32| {
        rows.get(y as usize)
            .and_then(|row| row.get(x as usize))
            .is_some_and(|cell| b".G".contains(cell))
    };
    let successors = |&(x, y): &(i32, i32)| {
        [
            (1, 0),
            (0, 1),
            (-1, 0),
            (0, -1),
            (1, 1),
            (-1, 1),
            (-1, -1),
            (1, -1),
        ]
        .into_iter()
        .filter(move |&(dx, dy)| {
            is_free(x + dx, y + dy) && (dx * dy == 0 || is_free(x + dx, y) && is_free(x, y + dy))
        })
        .map(move |(dx, dy)| {
            (
                (x + dx, y + dy),
                if dx * dy == 0 { STRAIGHT } else { DIAGONAL },
            )
        })
    };
    let estimate = |&(x, y): &(i32, i32)| {
        let (dx, dy) = (x.abs_diff(to.0), y.abs_diff(to.1));
        dx.abs_diff(dy) * STRAIGHT + dx.min(dy) * DIAGONAL
    };
    f64::from(
        pathfinding::prelude::astar(&from, successors, estimate, |&cell| cell == to)
            .unwrap()
            .1,
    ) / f64::from(STRAIGHT)
}

fn imported(
    data: &Path,
    names: &[&str],
    bounds: Option<[Geodetic; 2]>,
    budget: CacheBudget,
) -> Terrain {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut options) = (folder.path().join("bench.cgft"), ImportOptions::default());
    options.bounds = bounds;
    let sources: Vec<_> = names
        .iter()
        .map(|name| data.join("terrain").join(name))
        .collect();
    let (_, seconds) = timed(|| import(&sources, &path, &options, |_| ()).unwrap());
    println!(
        "import of {}: {seconds:.2} s, {:.1} MB",
        names.join(" "),
        path.metadata().unwrap().len() as f64 / 1e6
    );
    Terrain::open(&path, budget).unwrap()
}

/// Seeded pairs of free points, this far apart.
fn pairs(terrain: &Terrain, apart_m: f64, count: usize) -> Vec<[[f64; 2]; 2]> {
    let mut random = Rng::with_seed(1);
    let pair = || {
        let from = DVec2::new(random.f64(), random.f64()) * DVec2::from(terrain.arena().size_m());
        [
            from,
            from + DVec2::from_angle(random.f64() * std::f64::consts::TAU) * apart_m,
        ]
        .map(Into::into)
    };
    std::iter::repeat_with(pair)
        .filter(|ends| ends.iter().all(|&end| terrain.is_free(end, 8.0)))
        .take(count)
        .collect()
}

fn request([from, to]: [[f64; 2]; 2]) -> RouteRequest {
    RouteRequest::new(from, to, Mobility::new(7.9, 3.7, 0.6))
}

fn bayreuth(data: &Path) {
    let sources = [
        "bayreuth/N49E011.hgt.zip",
        "bayreuth/N50E011.hgt.zip",
        "bayreuth/north-bayreuth.osm.gz",
    ];
    let bounds = Some([
        Geodetic::new(49.97, 11.47, 0.0),
        Geodetic::new(50.05, 11.61, 0.0),
    ]);
    let terrain = imported(data, &sources, bounds, CacheBudget::default());
    let ends = pairs(&terrain, 9000.0, 41);

    let (mut search, mut slices_s) = (RouteSearch::new(request(ends[0])), Vec::new());
    while let (None, seconds) = timed(|| search.advance(&terrain, 2000)) {
        slices_s.push(seconds);
    }
    let total_s: f64 = slices_s.iter().sum();
    println!(
        "9 km route, cold: {:.0} ms; {:.0} ns a unit of work; longest slice of 2,000 units {:.2} ms",
        total_s * 1e3,
        total_s * 1e9 / search.work() as f64,
        quantile(&slices_s, 1.0) * 1e3
    );
    let (mut times_s, mut excesses, mut full_s) = (Vec::new(), Vec::new(), Vec::new());
    for &pair in &ends {
        let mut exhaustive = request(pair);
        exhaustive.exhaustive = true;
        let (best, seconds) = timed(|| terrain.route(exhaustive).unwrap());
        full_s.push(seconds);
        let (route, seconds) = timed(|| terrain.route(request(pair)).unwrap());
        times_s.push(seconds);
        excesses.push((route.cost_m / best.cost_m - 1.0) * 100.0);
    }
    let [median_ms, worst_ms, full_ms] = [
        quantile(&times_s, 0.5),
        quantile(&times_s, 1.0),
        quantile(&full_s, 0.5),
    ]
    .map(|seconds| seconds * 1e3);
    println!(
        "9 km route, warm: median {median_ms:.1} ms, worst {worst_ms:.1} ms; full resolution {full_ms:.0} ms"
    );
    println!(
        "its cost over full resolution: median {:.1}%, worst {:.1}%",
        quantile(&excesses, 0.5),
        quantile(&excesses, 1.0)
    );

    // From higher up more lines are clear, and so are followed to their ends.
    for eye_m in [2.5, 30.0, 60.0] {
        let raised = |at @ [x, y]: [f64; 2]| [x, y, terrain.ground(at).z_m + eye_m];
        let lines: Vec<_> = pairs(&terrain, 3000.0, 50_000)
            .into_iter()
            .map(|pair| pair.map(raised))
            .collect();
        let (clear, seconds) = timed(|| {
            lines
                .iter()
                .filter(|[from, to]| terrain.is_visible(*from, *to))
                .count()
        });
        println!(
            "3 km sight line at {eye_m} m: {:.2} µs; {:.1}% clear",
            seconds * 1e6 / 50_000.0,
            clear as f64 / 500.0
        );
    }
    print_hilliness("Bayreuth", &terrain);
}

fn print_hilliness(name: &str, terrain: &Terrain) {
    let (mut slope, mut change) = (0.0, 0.0);
    for ends in pairs(terrain, 30.0, 100_000) {
        let [here, there] = ends.map(|at| DVec2::from(terrain.ground(at).gradient));
        (slope, change) = (
            slope + here.length().atan().to_degrees(),
            change + here.distance(there).atan().to_degrees(),
        );
    }
    println!(
        "{name}: mean slope {:.2}°, mean change of tilt in 30 m {:.2}°",
        slope / 1e5,
        change / 1e5
    );
}

fn generated(_: &Path) {
    let arena = Arena::from_origin(Geodetic::new(50.0, 11.5, 0.0), [100_000.0; 2]).unwrap();
    let terrain = Terrain::generated(arena, 1, CacheBudget::default());
    let (_, seconds) = timed(|| terrain.height_range_m());
    let stats = terrain.cache_stats();
    println!(
        "generated, 100 km a side: {:.0} µs and {} bytes a patch",
        seconds * 1e6 / stats.misses as f64,
        stats.bytes / stats.patches
    );
    let boxes = pairs(&terrain, 70.0, 1_000_000);
    let (_, ground_s) = timed(|| {
        boxes
            .iter()
            .map(|ends| black_box(terrain.ground(ends[0])).z_m)
            .sum::<f64>()
    });
    let (_, barriers_s) = timed(|| {
        boxes
            .iter()
            .for_each(|&ends| terrain.barriers(ends, |barrier| _ = black_box(barrier)))
    });
    println!(
        "at random places: ground {:.0} ns, barriers {:.0} ns",
        ground_s * 1e3,
        barriers_s * 1e3
    );
    print_hilliness("generated", &terrain);
    long_route(&terrain);
}

fn long_route(terrain: &Terrain) {
    let (route, seconds) = timed(|| terrain.route(request(pairs(terrain, 60_000.0, 1)[0])));
    println!(
        "60 km route, cold: {:.0} ms for {:?} m",
        seconds * 1e3,
        route.map(|route| route.length_m.round())
    );
}

fn roads(data: &Path) {
    let bounds = Some([
        Geodetic::new(42.43, 1.41, 0.0),
        Geodetic::new(42.66, 1.79, 0.0),
    ]);
    let sources = ["andorra/N42E001.hgt.zip", "andorra/andorra.osm.pbf"];
    road_routes(
        "Andorra",
        &imported(data, &sources, bounds, CacheBudget::default()),
    );
    let bounds = Some([
        Geodetic::new(49.97, 11.47, 0.0),
        Geodetic::new(50.05, 11.61, 0.0),
    ]);
    let sources = [
        "bayreuth/N49E011.hgt.zip",
        "bayreuth/N50E011.hgt.zip",
        "bayreuth/north-bayreuth.osm.pbf",
    ];
    road_routes(
        "Bayreuth",
        &imported(data, &sources, bounds, CacheBudget::default()),
    );
    let generated = |side_m| {
        let arena = Arena::from_origin(Geodetic::new(50.0, 11.5, 0.0), [side_m; 2]).unwrap();
        Terrain::generated(arena, 1, CacheBudget::default())
    };
    road_routes("generated", &generated(20_000.0));
    let (_, seconds) = timed(|| generated(Arena::MAX_SIZE_M).has_roads());
    println!(
        "the network of the largest generated arena: {:.0} ms",
        seconds * 1e3
    );
}

/// Times a truck's routes of 9 to 11 km, between seeded places on the roads.
fn road_routes(name: &str, terrain: &Terrain) {
    let mut truck = RoadUser::new(Mobility::new(7.3, 2.4, 0.5));
    (truck.turn_radius_m, truck.speed_mps) = (10.0, 12.0);
    let places = terrain.road_places([[0.0; 2], terrain.arena().size_m()], &truck);
    let (mut random, mut times_s, mut work) = (Rng::with_seed(1), Vec::new(), 0);
    while times_s.len() < 101 {
        let [from, to] = [(); 2].map(|()| places.place(terrain, random.f64()).unwrap().point.at);
        let request = RoadRequest::new(from, to, truck.clone());
        let (route, seconds) = timed(|| terrain.road_route(&request).unwrap());
        if (9000.0..11_000.0).contains(&route.length_m) {
            times_s.push(seconds);
            work += route.work;
        }
    }
    println!(
        "{name}, 10 km by road: median {:.2} ms, worst {:.2} ms; {:.0} ns a unit of work",
        quantile(&times_s, 0.5) * 1e3,
        quantile(&times_s, 1.0) * 1e3,
        times_s.iter().sum::<f64>() * 1e9 / work as f64
    );
}

fn tile(data: &Path) {
    let terrain = imported(
        data,
        &["elevation/N48W125.hgt.zip"],
        None,
        CacheBudget::Bytes(64 << 20),
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!(
        "peak memory: {}",
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .unwrap_or("unknown")
            .trim()
    );
    let (_, seconds) = timed(|| pairs(&terrain, 0.0, 200_000));
    let stats = terrain.cache_stats();
    println!("200,000 random places in a 64 MiB cache: {seconds:.2} s; {stats:?}");
}
