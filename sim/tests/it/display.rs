//! Graphics deltas: a viewer is sent what changed in its view, and nothing else.

use cgf_pdu::{Appearance, Articulation, Detonation, Pdu};
use cgf_sim::{Viewer, Viewport};
use serde_json::{Value, json};

use crate::harness::{EARTH_M, EQUATOR, HILLS, Rig, crowd, remote};

const A: &str = "1:1990:1";

/// A picture of 1000 by 1000 pixels.
fn port(center: [f64; 2], pixel_m: f64) -> Viewport {
    let mut port = Viewport::default();
    (port.center, port.pixel_m, port.pixels) = (center, pixel_m, [1000.0; 2]);
    port
}

fn keys(object: &Value) -> Vec<&str> {
    let keys = object.as_object().into_iter().flat_map(|it| it.keys());
    keys.map(String::as_str).collect()
}

fn frame(rig: &Rig, viewer: &mut Viewer, port: &Viewport) -> Value {
    rig.simulation.frame(viewer, port).unwrap()
}

#[test]
fn a_scene_at_rest_sends_no_entity_data() {
    let (mut rig, mut viewer) = (Rig::tank(&["view layer fixes on"]), Viewer::default());
    let mut port = port([5000.0; 2], 1.0);
    (port.selected, port.find) = (Some("R".into()), Some(String::new()));
    rig.hear(1.0, Pdu::EntityState(remote(100.0, 0.0)));
    rig.run(1.0);
    assert_eq!(
        keys(&frame(&rig, &mut viewer, &port)["symbols"]),
        [A, "2:3:4"]
    );
    for second in 2..20 {
        rig.hear(second.into(), Pdu::EntityState(remote(100.0, 0.0)));
        rig.run(1.0);
        assert_eq!(
            keys(&frame(&rig, &mut viewer, &port)),
            ["link_time", "status"]
        );
    }
}

#[test]
fn only_the_attributes_that_changed_are_sent() {
    let (mut rig, mut viewer) = (Rig::tank(&[]), Viewer::default());
    let port = port([5000.0; 2], 2.0);
    let first = frame(&rig, &mut viewer, &port);
    assert_eq!(
        first["symbols"][A]["course"],
        json!([0.0, 5000.0, 5000.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    );
    assert_eq!(first["symbols"][A]["icon"], "armor");
    let mut after = |command: &str, seconds| {
        rig.ask(command);
        rig.run(seconds);
        frame(&rig, &mut viewer, &port)["symbols"].take()
    };
    assert_eq!(after("turret A 90", 5.0), json!({A: {"turret": 90.0}}));
    // 2 m/s² for 5 s, and 5 s more at 10 m/s.
    let course = [15.0, 5000.0, 5075.0, 0.0, 10.0, 0.0, 0.0, 0.0];
    assert_eq!(after("speed A 10", 10.0), json!({A: {"course": course}}));
    assert_eq!(after("", 60.0), Value::Null, "cruising is extrapolated");
    assert_eq!(after("", 60.0), json!({A: null}), "it has left the view");
}

#[test]
fn extrapolating_the_frames_stays_with_the_truth() {
    let mut rig = Rig::tank(&["goto A 5200,5100", "then goto A 4900,4800"]);
    let (mut viewer, mut course, mut sent) = (Viewer::default(), [0.0; 8], 0);
    for _ in 0..600 {
        rig.run(0.2);
        let symbols = frame(&rig, &mut viewer, &port([5000.0; 2], 1.0))["symbols"].take();
        if let Ok(new) = serde_json::from_value(symbols[A]["course"].clone()) {
            (course, sent) = (new, sent + 1);
        }
        let [start, mut x, mut y, direction, speed, acceleration, turn, _] = course;
        let step = (rig.now_s() - start) / 1000.0;
        for t in (0..1000).map(|it| (f64::from(it) + 0.5) * step) {
            x += (direction + turn * t).sin() * (speed + acceleration * t) * step;
            y += (direction + turn * t).cos() * (speed + acceleration * t) * step;
        }
        rig.expect("A", &[("x", x), ("y", y)], 0.3);
    }
    rig.expect("A", &[("x", 4900.0), ("y", 4800.0)], 0.1);
    assert!(sent < 40, "{sent} courses in 600 frames");
}

#[test]
fn a_dense_scene_is_counted_and_a_close_one_is_drawn() {
    let mut rig = Rig::new(&format!(
        "{EQUATOR}{}",
        crowd("T", 50_000, "[\"0,0\", \"10000,10000\"]")
    ));
    let mut viewer = Viewer::default();
    let mut all = port([5000.0; 2], 10.0);
    all.selected = Some("T7".into());
    let far = frame(&rig, &mut viewer, &all);
    let counts = far["clusters"]
        .as_object()
        .unwrap()
        .values()
        .map(|it| it[3].as_u64().unwrap());
    assert_eq!(counts.sum::<u64>(), 50_000);
    assert_eq!(keys(&far["symbols"]), ["1:1990:7"]);
    assert!(far.to_string().len() < 30_000);

    let near = frame(&rig, &mut viewer, &port([5000.0; 2], 0.5));
    assert!(
        near["clusters"]
            .as_object()
            .unwrap()
            .values()
            .all(Value::is_null)
    );
    let mut within = |metres: u32| {
        rig.ask(&format!("near 5000,5000 {metres}"))
            .as_array()
            .unwrap()
            .clone()
    };
    assert!(
        within(250)
            .iter()
            .all(|it| near["symbols"][it["id"].as_str().unwrap()]["name"] == it["name"])
    );
    assert!((80..=within(400).len()).contains(&keys(&near["symbols"]).len()));
}

#[test]
fn a_remote_entity_is_shown_as_it_was_sent_wherever_it_is() {
    let mut rig = Rig::new(EQUATOR);
    let turret = [Articulation::new(Articulation::TURRET_AZIMUTH, 0, -0.5).to_parameter()];
    let mut state = remote(6_000.0, 5.0);
    (state.appearance, state.parameters) = (Appearance::MOBILITY_KILL, &turret);
    rig.hear(1.0, Pdu::EntityState(state));
    let outside = frame(
        &rig,
        &mut Viewer::default(),
        &port([11_000.0, 5_000.0], 1.0),
    );
    let symbol = &outside["symbols"]["2:3:4"];
    assert_eq!(
        (&symbol["local"], &symbol["damage"]),
        (&json!(false), &json!("mobility"))
    );
    assert_eq!(symbol["turret"], 331.0);
    let course: [f64; 8] = serde_json::from_value(symbol["course"].clone()).unwrap();
    let east = [
        0.0,
        11_000.0,
        5_000.0,
        std::f64::consts::FRAC_PI_2,
        5.0,
        0.0,
        0.0,
        0.0,
    ];
    assert!(
        course.iter().zip(east).all(|(a, b)| (a - b).abs() < 0.02),
        "{course:?}"
    );

    // On the equator at 90°E, geocentric z is still north.
    state.kinematics.position_m = [0.0, EARTH_M, 300.0];
    rig.hear(2.0, Pdu::EntityState(state));
    let mut far = port([0.0; 2], 1.0);
    far.origin = Some([0.0, 90.0]);
    let y = frame(&rig, &mut Viewer::default(), &far)["symbols"]["2:3:4"]["course"][2].as_f64();
    assert!((y.unwrap() - 300.0).abs() < 6.0, "{y:?}");
}

#[test]
fn being_watched_changes_nothing() {
    let run = |watched: bool| {
        let mut rig = Rig::new(&format!(
            "{HILLS}{}",
            crowd("T", 30, "[\"0,0\", \"3000,3000\"]")
        ));
        rig.tell(&[
            "view layer fixes on",
            "view layer patches on",
            "route T1 5000,5000",
        ]);
        let (mut viewer, mut port) = (Viewer::default(), port([2000.0; 2], 8.0));
        (port.selected, port.find, port.network) = (Some("T2".into()), Some("t".into()), true);
        for _ in 0..100 {
            rig.run(0.37);
            if watched {
                frame(&rig, &mut viewer, &port);
                rig.simulation.laydown();
            }
        }
        (rig.datagrams, rig.events)
    };
    assert!(run(true) == run(false));
}

#[test]
fn the_view_commands_move_the_camera_and_refuse_nonsense() {
    let mut rig = Rig::tank(&[
        "view center 1000,2000",
        "view pan 50,-25",
        "VIEW Scale 3200",
    ]);
    let port = rig.simulation.viewport();
    assert_eq!((port.center, port.pixel_m), ([1050.0, 1975.0], 2.0));
    assert_eq!(rig.ask("view center a")["x"], 5000.0);
    let has_grid = |result: Value| {
        result["layers"]
            .as_array()
            .unwrap()
            .contains(&json!("grid"))
    };
    assert!(has_grid(rig.ask("view")) && !has_grid(rig.ask("view layer grid off")));
    for (command, reason) in [
        ("view layer rotes on", "did you mean `routes`"),
        ("view scale 0", "10"),
        ("view pan 50N,11E", "metres east and north"),
        ("view center B", "unknown entity"),
        ("view select B", "unknown entity"),
        ("view save notes.txt", "does not end in .png"),
    ] {
        let refusal = rig.refusal(command);
        assert!(refusal.reason.contains(reason), "{command}: {refusal}");
    }
    for (center, pixel_m) in [([f64::NAN, 0.0], 1.0), ([0.0; 2], 0.0), ([1e300, 0.0], 1.0)] {
        let refused = rig
            .simulation
            .frame(&mut Viewer::default(), &self::port(center, pixel_m));
        assert_eq!(refused.unwrap_err().code, "limit");
    }
}

#[test]
fn a_unit_is_one_symbol_until_there_is_room_for_its_parts() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&["unit Red t72-company 5000,5000", "damage Red.1-2 destroyed"]);
    let shown = rig.ask("show Red");
    let mut scene = |command: &str, pixel_m| {
        rig.ask(command);
        let frame = frame(&rig, &mut Viewer::default(), &port([5000.0; 2], pixel_m));
        let symbols = frame["symbols"].as_object().unwrap().values();
        let mut names: Vec<_> = symbols
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect();
        names.sort();
        (names, frame)
    };
    let (names, far) = scene("", 50.0);
    assert_eq!(names, ["Red", "Red.1-2"], "a wreck stays where it lies");
    assert_eq!(far["symbols"]["Red"]["strength"], json!([13, 14]));
    let x = far["symbols"]["Red"]["course"][1].as_f64().unwrap();
    assert!((x - shown["x"].as_f64().unwrap()).abs() < 0.1);
    assert_eq!(
        scene("", 7.0).0,
        ["Red-1", "Red-2", "Red.1", "Red.1-2", "Red.2", "Red.3"]
    );
    assert_eq!(scene("", 1.0).0.len(), 14);
    assert_eq!(scene("view layer units off", 50.0).0.len(), 14);
}

#[test]
fn our_shots_and_those_of_others_are_drawn_for_a_while() {
    let mut rig = Rig::tank(&["create B truck 5000,5800", "fire A B"]);
    let shots =
        |rig: &Rig| frame(rig, &mut Viewer::default(), &port([5000.0; 2], 5.0))["shots"].take();
    while rig.events_of("fired").is_empty() {
        assert!(shots(&rig) == json!([]) && rig.now_s() < 60.0);
        rig.run(0.5);
    }
    let [_, x, y, to_x, to_y]: [f64; 5] = serde_json::from_value(shots(&rig)[0].take()).unwrap();
    assert!((x - 5000.0).hypot(y - 5000.0) < 10.0 && (to_x - 5000.0).hypot(to_y - 5800.0) < 200.0);
    rig.run(4.0);

    rig.ask("pause");
    let burst = Detonation {
        shooter: remote(0.0, 0.0).id,
        position_m: [EARTH_M, -900.0, 400.0],
        ..Detonation::default()
    };
    rig.hear(1.0, Pdu::EntityState(remote(700.0, 0.0)));
    rig.hear(1.0, Pdu::Detonation(burst));
    assert_eq!(
        shots(&rig)[0].as_array().unwrap()[1..],
        [5700.0, 5000.0, 4100.0, 5400.0]
    );
    rig.run(4.0);
    assert_eq!(shots(&rig), json!([]));
}
