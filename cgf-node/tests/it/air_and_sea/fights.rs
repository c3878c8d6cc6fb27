//! Radars, missiles, bombs and the missions that use them.

use super::{FLAT, events, offset, order, place, run, second, table};
use crate::harness::{Folder, shipped};
use crate::runs::{Run, population};

const MIDDLE: [f64; 2] = [150_000.0; 2];

#[test]
fn a_radar_finds_a_low_aircraft_at_the_radar_horizon() {
    for (mast_m, height_m) in [(4.0_f64, 50.0_f64), (25.0, 100.0), (49.0, 400.0)] {
        let types = format!(
            "[[type]]\nname = 'mast'\nlike = 'radar'\nheight = {mast_m}\nsensors = [{{ range = 200000, period = '0.25s', radar = true, \
             emitter = {{ name = 1, function = 2, frequency = 1e9, power = 90, prf = 300 }} }}]\n\
             [[type]]\nname = 'jet'\nlike = 'b737'\nheight = 0.1\n"
        );
        let horizon_m = 4_120.0 * (mast_m.sqrt() + height_m.sqrt());
        let jet = table(
            "RedJet",
            "jet",
            [10_000.0 + horizon_m + 12_000.0, 50_000.0],
            270.0,
            "",
        );
        let types =
            types + &format!("altitude = {height_m}\nclimb_rate = 50\nflight = {{ pull = 20 }}\n");
        let radar = table("Radar", "mast", [10_000.0, 50_000.0], 0.0, "");
        // It starts at 300 m at least, so the radar waits until it is down.
        let orders = [
            order(0, "emit Radar off"),
            order(20, "emit Radar on"),
            order(0, &format!("fly RedJet 0,50000 altitude {height_m} msl")),
        ];
        let run = run(&[FLAT, &types, &radar, &jet, &orders.concat()], 70.0);
        let range_m = events(&run, "Radar", "detected")[0]["x"].as_f64().unwrap() - 10_000.0;
        println!("from {mast_m} m to {height_m} m: {range_m:.0} m, against {horizon_m:.0} m");
        assert!((range_m / horizon_m - 1.0).abs() < 0.015);
    }
}

/// The part of some seeded runs in which the first missile of an SA-8 harms a jet that flies past it.
fn harmed(flight: &str, more: &str) -> f64 {
    let count = population(8, 100);
    let results = (0..count as u64).filter(|seed| {
        let mut random = fastrand::Rng::with_seed(*seed);
        let (bearing, aside) = (360.0 * random.f64(), 20.0 * (random.f64() - 0.5));
        let types = format!(
            "[[type]]\nname = 'jet'\nlike = 'f16c'\nweapons = []\naltitude = {}\n{flight}\n\
             [[type]]\nname = 'sa8'\nweapons = [{{ munition = '9m33', rounds = 1, reload = '9s' }}]\n",
            random.u32(500..3_000)
        );
        let jet = table("Jet", "jet", offset(MIDDLE, bearing, 15_000.0), bearing + 180.0 + aside, "");
        let sam = table("RedSam", "sa8", MIDDLE, bearing, "roe = 'free'");
        let run = run(&[&format!("seed = {seed}\n"), FLAT, &types, more, &jet, &sam, &order(0, "speed Jet 230")], 70.0);
        assert_eq!(run.count("fired"), 1, "{seed}");
        run.count("hit") > 0
    });
    results.count() as f64 / count as f64
}

#[test]
fn a_missile_hits_a_steady_jet_and_can_miss_be_outrun_or_be_decoyed() {
    let (blind, munition) = ("flight = { bank = 80 }", "[[munition]]\nname = '9m33'\n");
    // This one is too slow to get away, and hardly turns.
    let sluggish = |decoys| {
        format!("top_speed = 230\nflight = {{ bank = 5, warner = true, decoys = {decoys} }}")
    };
    let gullible = format!("{munition}guidance = {{ seeker = 'semi-active', decoyed = 0.5 }}\n");
    let rates = [
        harmed(blind, ""),
        harmed(
            blind,
            &format!("{munition}guidance = {{ seeker = 'active', error = 40 }}\n"),
        ),
        harmed("flight = { bank = 80, warner = true }", ""),
        harmed(&sluggish(0), &gullible),
        harmed(&sluggish(15), &gullible),
    ];
    println!("harmed: steady, poor seeker, fleeing, no decoys, decoys: {rates:.2?}");
    assert!(rates[0] > 0.7 && rates[3] > 0.7);
    assert!(rates[1] < 0.4 && rates[2] < 0.4 && rates[4] < 0.4);
}

#[test]
fn a_semi_active_missile_is_lost_with_its_radar() {
    for (command, hits) in [
        ("emit RedSam on", 1),
        ("emit RedSam off", 0),
        ("damage RedSam destroyed", 0),
    ] {
        let (jet, sam) = (
            table("Air", "b737", [128_000.0, 150_000.0], 90.0, ""),
            table("RedSam", "sa6", MIDDLE, 270.0, "roe = 'free'"),
        );
        let orders = order(0, "speed Air 230") + &order(25, command);
        let run = run(&[FLAT, &jet, &sam, &orders], 50.0);
        assert!(second(&run, "RedSam", "fired") < 25);
        assert_eq!(run.count("hit"), hits, "{command}");
    }
}

#[test]
fn a_battery_shares_out_its_targets() {
    let jets = (0..3).map(|nth| {
        let name = format!("Jet{nth}");
        table(
            &name,
            "jet",
            [136_000.0, 148_500.0 + 1_500.0 * f64::from(nth)],
            90.0,
            "",
        ) + &order(0, &format!("speed {name} 200"))
    });
    let kind = "[[type]]\nname = 'jet'\nlike = 'b737'\naltitude = 2000\n";
    let battery = table("Red", "sa8-battery", MIDDLE, 270.0, "roe = 'free'");
    let run = run(&[FLAT, kind, &battery, &jets.collect::<String>()], 60.0);
    let (shots, first_hit_s) = (
        events(&run, "Red", "fired"),
        second(&run, "Jet", "hit") as f64,
    );
    let early = shots
        .iter()
        .filter(|shot| shot["time"].as_f64().unwrap() < first_hit_s);
    let mut targets: Vec<_> = early.map(|shot| shot["target"].as_str().unwrap()).collect();
    targets.sort_unstable();
    assert_eq!(targets, ["Jet0", "Jet1", "Jet2"]);
}

#[test]
fn a_patrol_commits_on_an_intruder_and_leaves_an_airliner_alone() {
    let count = population(3, 30);
    let mut kills = 0;
    for seed in 0..count as u64 {
        let bearing = 360.0 * fastrand::Rng::with_seed(seed).f64();
        let mission = [
            "cap 170000,150000 130000,150000",
            "patrol 170000,150000 130000,150000 laps=20",
            "cap 150000,150000",
        ][seed as usize % 3];
        let run = run(
            &[
                &format!("seed = {seed}\n"),
                FLAT,
                &table("Cap", "f16c-pair", MIDDLE, 90.0, "roe = 'free'"),
                &table(
                    "Air",
                    "b737",
                    [100_000.0, 140_000.0],
                    90.0,
                    "force = 'neutral'",
                ),
                &table(
                    "RedMig",
                    "mig29",
                    offset(MIDDLE, bearing, 110_000.0),
                    bearing + 180.0,
                    "roe = 'hold'",
                ),
                &order(0, &format!("task Cap {mission}")),
                &order(0, "goto Air 280000,160000"),
                &order(
                    0,
                    &format!(
                        "goto RedMig {}",
                        place(offset(MIDDLE, bearing + 190.0, 100_000.0))
                    ),
                ),
            ],
            800.0,
        );
        let (shots, fired_s) = (events(&run, "Cap", "fired"), second(&run, "Cap", "fired"));
        assert!(shots.iter().all(|shot| shot["target"] == "RedMig"));
        let (leader, mig) = (&run.tracks["Cap-1"], &run.tracks["RedMig"]);
        assert!(
            leader.iter().all(|fix| fix.speed > 200.0),
            "{seed}: it never slows to fight"
        );
        assert!(
            leader[fired_s].speed > 280.0 && leader[fired_s].distance_m(&mig[fired_s]) < 41_000.0,
            "{seed}"
        );
        assert!(
            events(&run, "Cap", "failed").is_empty(),
            "{seed}: {:?}",
            run.trouble()
        );
        kills += events(&run, "RedMig", "destroyed").len();
    }
    println!("the patrol destroys {kills} of {count} intruders, which flee and put out decoys");
    assert!(3 * kills >= count);
}

#[test]
fn fighters_intercept_an_aircraft_that_they_cannot_yet_see() {
    let (pair, target) = (
        table("P", "f16c-pair", [50_000.0; 2], 270.0, ""),
        table("RedAir", "b737", [190_000.0, 20_000.0], 330.0, ""),
    );
    let run = run(
        &[
            FLAT,
            &pair,
            &target,
            &order(0, "speed RedAir 230"),
            &order(0, "task P intercept RedAir"),
        ],
        500.0,
    );
    assert!(second(&run, "P", "completed") >= second(&run, "RedAir", "destroyed"));
}

#[test]
fn a_strike_bombs_its_place_from_any_side_and_comes_home() {
    let (count, mut kills) = (population(4, 40), 0);
    for seed in 0..count as u64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let start = offset(
            MIDDLE,
            360.0 * random.f64(),
            3_000.0 + 30_000.0 * random.f64(),
        );
        let kind = format!(
            "[[type]]\nname = 'f16c'\nlike = 'f16c'\naltitude = {}\n[[template]]\nname = 'my-pair'\nmembers = ['2 f16c']\n",
            random.u32(300..7_000)
        );
        let pair = table("P", "my-pair", start, 360.0 * random.f64(), "");
        let trucks = table("RedNear", "ural", MIDDLE, 0.0, "")
            + &table("RedFar", "ural", [150_600.0; 2], 0.0, "");
        let run = run(
            &[
                &format!("seed = {seed}\n"),
                FLAT,
                &kind,
                &pair,
                &trucks,
                &order(0, "task P strike 150000,150000"),
            ],
            700.0,
        );
        assert_eq!(run.count("fired"), 8, "{seed}: {:?}", run.trouble());
        let home = run.tracks["P-1"][second(&run, "P", "completed")];
        assert!(
            (home.x - start[0]).hypot(home.y - start[1]) < 500.0
                && events(&run, "RedFar", "hit").is_empty()
        );
        kills += events(&run, "RedNear", "destroyed").len();
    }
    println!("the strike destroys {kills} of {count} trucks");
    assert!(10 * kills >= 9 * count);
}

#[test]
fn the_shipped_air_defence_exercise_has_a_fight_that_spares_the_airliner() {
    let scenario = std::fs::read_to_string(shipped("scenarios/air-defense.toml")).unwrap();
    let run = Run::try_of(&Folder::new(), &scenario, 800.0, 10).unwrap();
    for (name, kind) in [
        ("Strike", "radar_warning"),
        ("Sweep", "fired"),
        ("Mig", "fired"),
        ("", "destroyed"),
    ] {
        assert!(!events(&run, name, kind).is_empty(), "{name} {kind}");
    }
    assert!(
        events(&run, "", "fired")
            .iter()
            .all(|shot| shot["target"] != "Airliner")
    );
    assert_eq!(run.tracks["Airliner"][80].z, 10_500.0);
}
