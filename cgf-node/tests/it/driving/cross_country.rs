//! Platoons and companies that move across country in formation.

use cgf_terrain::{CacheBudget, Terrain};

use crate::harness::Folder;
use crate::runs::{Fix, IMPORTED, Run, import_area, population};
use crate::terrain::sources::open;

/// Whether a track turns a full circle one way, and ends within a hull's few lengths of where it began.
fn circles(track: &[Fix]) -> bool {
    (0..track.len())
        .filter(|&start| track[start].speed != 0.0)
        .any(|start| {
            let mut turned = 0.0;
            let nearby = track[start..]
                .windows(2)
                .take_while(|step| step[1].distance_m(&track[start]) < 40.0);
            nearby.into_iter().any(|step| {
                turned += (step[1].heading - step[0].heading + 540.0) % 360.0 - 180.0;
                turned.abs() >= 360.0
            })
        })
}

/// Moves seeded units between seeded places. `ground` gives a move's terrain, and its table.
fn moves(folder: &Folder, what: &str, ground: impl Fn(u64) -> (Terrain, String)) {
    let (count, mut arrived) = (population(6, 100), 0);
    for seed in 0..count as u64 {
        let (mut random, (terrain, table)) = (fastrand::Rng::with_seed(seed), ground(seed));
        let size = terrain.arena().size_m();
        let mut place = || {
            let mut points = std::iter::repeat_with(|| {
                size.map(|side_m| 800.0 + (side_m - 1_600.0) * random.f64())
            });
            points
                .find(|&at| terrain.is_free(at, 30.0) && terrain.ground(at).steepest_grade() < 0.3)
                .unwrap()
        };
        let mut pairs = std::iter::repeat_with(|| [place(), place()]);
        let [from, to] = pairs
            .find(|[a, b]| (1_000.0..3_000.0).contains(&(a[0] - b[0]).hypot(a[1] - b[1])))
            .unwrap();
        let template = ["m1a1-platoon", "m1a1-company"][seed as usize % 2];
        let formation = ["wedge", "line", "column", "vee", "echelon"][random.usize(..5)];
        let scenario = format!(
            "{table}[[unit]]\nname = \"U\"\ntemplate = \"{template}\"\nformation = \"{formation}\"\nat = \"{:.0},{:.0}\"\nheading = {}\n\
             [[order]]\ncommand = \"task U move {:.0},{:.0}\"\n",
            from[0],
            from[1],
            random.u32(..360),
            to[0],
            to[1]
        );
        let run = Run::of(folder, &scenario, 2_400.0);
        assert_eq!(run.count("collided"), 0, "{scenario}\n{:?}", run.trouble());
        assert!(
            run.tracks.values().all(|track| !circles(track)),
            "a member circles:\n{scenario}"
        );
        arrived += usize::from(run.arrival_s(1).is_some());
    }
    println!("{what}: {arrived} of {count} moves arrive, with no collision and no circling");
    assert!(
        arrived as f64 >= 0.99 * count as f64,
        "{arrived} of {count}"
    );
}

#[test]
fn units_cross_generated_ground() {
    moves(&Folder::new(), "generated ground", |seed| {
        let table = format!("seed = {seed}\n[terrain]\nkind = \"generated\"\nsize = 6000\n");
        let document = cgf_sim::text::Document::decode("s.toml", table.as_bytes()).unwrap();
        let scenario = cgf_sim::Scenario::parse(&document).unwrap();
        (
            scenario
                .terrain(std::path::Path::new("."), CacheBudget::default())
                .unwrap(),
            table,
        )
    });
}

#[test]
#[ignore = "needs the third-party data"]
fn units_cross_the_country_near_bayreuth() {
    let folder = Folder::new();
    import_area(&folder, "bayreuth");
    moves(&folder, "Bayreuth", |_| {
        (open(&folder), IMPORTED.to_owned())
    });
}

#[test]
fn a_company_passes_an_obstacle_on_one_side() {
    let folder = Folder::new();
    for seed in 0..population(4, 40) as u64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (half_m, y) = (
            30.0 + 400.0 * random.f64(),
            3_000.0 + 300.0 * (random.f64() - 0.5),
        );
        let [south, north] = [3_000.0 - half_m, 3_000.0 + half_m];
        let scenario = format!(
            "[terrain]\nsize = 6000\n[[obstacle]]\npolygon = [\"2980,{south}\", \"3020,{south}\", \"3020,{north}\", \"2980,{north}\"]\n\
             [[unit]]\nname = \"U\"\ntemplate = \"m1a1-company\"\nformation = \"{}\"\nat = \"1500,{y}\"\nheading = 90\n\
             [[order]]\ncommand = \"task U move 4200,3000\"\n",
            ["line", "wedge"][seed as usize % 2]
        );
        let run = Run::of(&folder, &scenario, 1_200.0);
        assert!(
            run.arrival_s(1).is_some() && run.count("collided") == 0,
            "{scenario}\n{:?}",
            run.trouble()
        );
        let passes_north =
            |track: &Vec<Fix>| track.iter().find(|fix| fix.x > 3_000.0).unwrap().y > 3_000.0;
        let northern = run
            .tracks
            .values()
            .filter(|track| passes_north(track))
            .count();
        assert!(
            [0, 14].contains(&northern),
            "{northern} pass to the north:\n{scenario}"
        );
    }
}
