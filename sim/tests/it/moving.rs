//! Wheels, feet, rotors and wings.

use cgf_pdu::EntityType;
use cgf_sim::Sample;

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, load, sampling};

fn rig(ground: &str, commands: &[&str]) -> Rig {
    let mut rig = Rig::with(ground, sampling(0.1));
    rig.tell(commands);
    rig
}

fn turned_deg(a: &Sample, b: &Sample) -> f64 {
    ((b.heading - a.heading + 540.0) % 360.0 - 180.0).abs()
}

#[test]
fn every_built_in_type_goes_on_the_wire_with_its_dis_type() {
    for (name, dis) in [
        ("m1a1", "1.1.225.1.1.2.0"),
        ("m2a2", "1.1.225.2.1.1.0"),
        ("t72", "1.1.222.1.2.1.0"),
        ("bmp2", "1.1.222.2.2.1.0"),
        ("hmmwv", "1.1.225.6.1.1.0"),
        ("truck", "1.1.225.7.12.8.0"),
        ("ural", "1.1.222.7.11.0.0"),
        ("rifleman-us", "3.1.225.1.41.1.0"),
        ("rifleman-ru", "3.1.222.1.206.1.0"),
        ("ah64", "1.2.225.20.1.1.0"),
        ("rq7", "1.2.225.50.8.2.0"),
        ("radar", "1.1.225.28.6.4.0"),
        ("sa8", "1.1.222.28.7.2.0"),
    ] {
        let mut rig = rig(
            EQUATOR,
            &[&format!("create A {name} 5000,5000"), "goto A 5030,5040"],
        );
        rig.run(90.0);
        assert_eq!(
            rig.states()[0].1.entity_type,
            dis.parse::<EntityType>().unwrap()
        );
        let end = rig.end_of(1);
        match name {
            "radar" => assert_eq!(end["code"], "immobile"),
            _ => assert_eq!(end["event"], "arrived", "{name}"),
        }
    }
}

#[test]
fn wheels_keep_to_their_turning_circle_and_reach_any_point() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut reversed = 0;
    for _ in 0..60 {
        let reach_m = [6.0, 25.0, 200.0][random.usize(..3)];
        let [x, y] = [(); 2].map(|()| 5_000.0 + reach_m * (2.0 * random.f64() - 1.0));
        let mut rig = rig(
            EQUATOR,
            &["create A truck 5000,5000", &format!("goto A {x},{y}")],
        );
        rig.run(120.0);
        assert_eq!(rig.end_of(1)["event"], "arrived", "{x},{y}");
        rig.expect("A", &[("x", x), ("y", y), ("speed", 0.0)], 2.0);
        let steps = rig.samples.windows(2);
        let rolled_m: f64 = steps
            .clone()
            .map(|it| (it[1].x - it[0].x).hypot(it[1].y - it[0].y))
            .sum();
        let turned_rad: f64 = steps
            .map(|it| turned_deg(&it[0], &it[1]).to_radians())
            .sum();
        assert!(
            turned_rad * 10.0 <= rolled_m * 1.1 + 0.5,
            "{x},{y}: {turned_rad} rad in {rolled_m} m"
        );
        reversed += usize::from(rig.samples.iter().any(|it| it.speed < -0.5));
    }
    assert!(reversed > 20, "{reversed}");
}

#[test]
fn wheels_turn_on_the_spot_only_by_going_to_and_fro() {
    let mut rig = rig(EQUATOR, &["create A hmmwv 5000,5000", "turn A left 20"]);
    rig.run(5.0);
    rig.expect("A", &[("heading", 0.0)], 0.0);
    rig.ask("heading A 170");
    rig.run(60.0);
    assert_eq!(rig.end_of(2)["event"], "completed");
    rig.expect("A", &[("heading", 170.0), ("speed", 0.0)], 0.01);
    rig.expect("A", &[("x", 5_000.0), ("y", 5_000.0)], 5.0);
}

#[test]
fn people_walk_and_use_no_fuel() {
    let mut rig = rig(
        EQUATOR,
        &["create A rifleman-us 5000,5000", "goto A 5000,5150"],
    );
    rig.run(120.0);
    assert!((100.0..102.0).contains(&rig.end_of(1)["time"].as_f64().unwrap()));
    // SISO-REF-010: a life form's posture is in bits 16 to 19; 2 is walking, and 1 standing.
    let postures: Vec<_> = rig
        .states()
        .iter()
        .map(|it| it.1.appearance.0 >> 16 & 15)
        .collect();
    assert!(
        postures.contains(&2) && postures.ends_with(&[1]),
        "{postures:?}"
    );
    rig.expect("A", &[("fuel", 0.0)], 0.0);
}

#[test]
fn aircraft_fly_low_over_hills_and_never_into_them() {
    let ground = load(HILLS.as_bytes(), AMPLE).unwrap().2;
    for kind in ["ah64", "rq7"] {
        let create = format!("create A {kind} 500,500");
        let mut rig = rig(
            HILLS,
            &[
                &create,
                "altitude A 10",
                "route A 500,5500 via 5500,5500 5500,500 speed 80",
            ],
        );
        rig.run(500.0);
        assert_eq!(rig.end_of(2)["event"], "arrived");
        let mut heights: Vec<_> = rig
            .samples
            .iter()
            .map(|it| it.z - ground.ground([it.x, it.y]).z_m)
            .collect();
        heights.sort_by(f64::total_cmp);
        assert!(
            heights[0] > 2.0 && heights[heights.len() / 2] < 50.0,
            "{kind} {}",
            heights[0]
        );
        assert!(rig.events_of("collided").is_empty());
    }
}

#[test]
fn a_fixed_wing_circles_and_banks_where_a_helicopter_hovers() {
    let mut rig = rig(
        EQUATOR,
        &["create W rq7 5000,5000", "create H ah64 3000,3000"],
    );
    rig.run(100.0);
    rig.expect(
        "H",
        &[("x", 3_000.0), ("z", 60.0), ("speed", 0.0), ("roll", 0.0)],
        0.01,
    );
    // At 28 m/s and 10 degrees a second, tan(bank) = 28 × 0.1745 / 9.81.
    rig.expect("W", &[("z", 600.0), ("speed", 28.0), ("roll", 26.5)], 0.1);
    rig.expect("W", &[("x", 5_000.0), ("y", 5_000.0)], 325.0);
    rig.ask("speed W 50");
    rig.run(400.0);
    rig.expect("W", &[("x", 5_000.0), ("y", 5_000.0)], 5_800.0);
}

#[test]
fn an_aircraft_that_runs_out_of_fuel_comes_down() {
    for (kind, fuel, lasts_s) in [("ah64", 14.0, 90.0), ("rq7", 0.22, 108.3)] {
        let entity = format!(
            "[[entity]]\nname = \"A\"\ntype = \"{kind}\"\nat = \"5000,5000\"\nfuel = {fuel}\n"
        );
        let mut rig = rig(&format!("{EQUATOR}{entity}"), &[]);
        rig.run(200.0);
        let empty = rig.events_of("out_of_fuel");
        assert!(
            empty.len() == 1 && (empty[0]["time"].as_f64().unwrap() - lasts_s).abs() < 0.1,
            "{empty:?}"
        );
        rig.expect("A", &[("z", 0.0), ("speed", 0.0), ("fuel", 0.0)], 0.001);
        assert_eq!(
            rig.states().last().unwrap().1.kinematics.velocity_mps,
            [0.0; 3]
        );
        rig.ask("resupply A");
        rig.run(30.0);
        assert!(rig.ask("show A")["z"].as_f64() > Some(50.0));
    }
}
