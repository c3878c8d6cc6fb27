//! What stops a hull. An m1a1 is 7.9 m long and a t72 6.9 m.

use cgf_pdu::{Collision, EntityId, Pdu};

use crate::harness::{EQUATOR, Rig, crowd, obstacle, remote, sampling};

#[test]
fn two_hulls_stop_nose_to_nose_and_tell_the_network() {
    let mut rig = Rig::tank(&[
        "create B m1a1 5000,5200 heading 180",
        "speed A 10",
        "speed B 10",
    ]);
    rig.run(20.0);
    rig.expect("A", &[("y", 5100.0 - 3.95), ("speed", 0.0)], 0.005);
    rig.expect("B", &[("y", 5100.0 + 3.95), ("speed", 0.0)], 0.005);
    assert_eq!(rig.events_of("collided").len(), 2);
    let collisions = rig.pdus().filter_map(|(_, pdu)| match pdu {
        Pdu::Collision(collision) => Some(collision),
        _ => None,
    });
    let collisions: Vec<_> = collisions.collect();
    let own = collisions.iter().find(|c| c.issuer.entity == 1).unwrap();
    assert_eq!(
        (collisions.len(), own.other.entity, own.mass_kg),
        (2, 2, 57_000.0)
    );
    assert!((own.velocity_mps[2] - 10.0).abs() < 1e-3);
    assert!(own.offset_m[0] == 3.95 && own.offset_m[1].abs() < 1e-6);
}

#[test]
fn a_hull_that_touches_can_back_away_but_not_push() {
    let mut rig = Rig::tank(&["create B m1a1 5000,5050", "goto A 5000,5100"]);
    rig.run(20.0);
    rig.tell(&["goto A 5000,5100"]);
    rig.run(5.0);
    assert_eq!(
        [&rig.end_of(1)["code"], &rig.end_of(2)["code"]],
        ["collided"; 2]
    );
    assert_eq!(rig.events_of("collided").len(), 2);
    rig.ask("speed A -2");
    rig.run(2.0);
    rig.expect("A", &[("y", 5050.0 - 7.9 - 3.0)], 0.01);
}

#[test]
fn a_collision_that_was_foreseen_does_not_happen_if_the_other_leaves() {
    let mut rig = Rig::tank(&["create B m1a1 5000,5060", "speed A 10"]);
    rig.run(7.0);
    rig.ask("remove B");
    rig.run(5.0);
    rig.expect("A", &[("y", 5095.0)], 1e-3);
}

#[test]
fn an_obstacle_stops_a_hull_at_its_face() {
    let mut rig = Rig::new(&format!(
        "{EQUATOR}{}",
        obstacle([200.0, 0.0], [200.5, 500.0])
    ));
    rig.tell(&["create A m1a1 100,100", "goto A 300,100 speed 18"]);
    rig.run(30.0);
    rig.expect("A", &[("x", 200.0 - 3.95 - 0.005), ("speed", 0.0)], 0.005);
    assert_eq!(rig.events_of("collided")[0]["with"], "obstacle");
    assert_eq!(rig.refusal("create B t72 200.2,50").code, "blocked");
}

#[test]
fn the_edge_stops_a_hull_and_a_point_on_it_can_be_reached() {
    let mut rig = Rig::new(EQUATOR);
    rig.tell(&[
        "create A m1a1 10,100 heading 270",
        "speed A 18",
        "create B m1a1 9900,9950",
        "goto B 10000,10000",
    ]);
    rig.run(30.0);
    rig.expect("A", &[("x", 0.005), ("speed", 0.0)], 0.005);
    assert_eq!(
        [&rig.end_of(1)["code"], &rig.end_of(2)["event"]],
        ["arena_edge", "arrived"]
    );
}

#[test]
fn fuel_runs_out_at_the_exact_distance() {
    let thirsty = "[[type]]\nname = \"thirsty\"\nlike = \"m1a1\"\nfuel = 20\nrange = 200\n";
    let entity = "[[entity]]\nname = \"A\"\ntype = \"thirsty\"\nat = \"100,100\"\nfuel = 10\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{thirsty}{entity}"));
    rig.ask("goto A 100,900");
    rig.run(10.0);
    rig.expect("A", &[("fuel", 2.5)], 1e-4);
    rig.run(10.0);
    rig.expect("A", &[("y", 200.0), ("fuel", 0.0), ("speed", 0.0)], 1e-4);
    assert_eq!(rig.events_of("out_of_fuel")[0]["time"], 12.5);
    rig.ask("heading A 90");
    assert_eq!(
        [&rig.end_of(1)["code"], &rig.end_of(2)["code"]],
        ["out_of_fuel"; 2]
    );
}

#[test]
fn a_remote_hull_stops_ours_and_its_own_report_is_not_told_twice() {
    let mut rig = Rig::tank(&["heading A 90", "then speed A 10"]);
    rig.run(14.0);
    rig.hear(1.0, Pdu::EntityState(remote(100.0, 0.0)));
    rig.run(1.0);
    rig.expect("A", &[("x", 5100.0 - 3.45 - 3.95), ("speed", 0.0)], 0.01);
    let collision = Pdu::Collision(Collision {
        issuer: EntityId::new(2, 3, 4),
        other: EntityId::new(1, 1990, 1),
        ..Collision::default()
    });
    rig.hear(2.0, collision);
    assert_eq!(rig.events_of("collided").len(), 1);
    rig.ask("speed A -2");
    rig.run(5.0);
    rig.hear(7.0, collision);
    assert_eq!(rig.events_of("collided")[1]["with"], "2:3:4");
    rig.expect("A", &[("speed", 0.0)], 0.0);
}

#[test]
fn no_two_hulls_of_a_dense_crowd_ever_overlap() {
    let crowd = crowd("T", 60, r#"["100,100", "400,400"]"#);
    let mut rig = Rig::with(&format!("{EQUATOR}{crowd}"), sampling(0.25));
    rig.run(300.0);
    assert!(rig.events_of("collided").len() > 100);
    for instant in rig.samples.chunks(60) {
        for (a, b) in instant
            .iter()
            .flat_map(|a| instant.iter().map(move |b| (a, b)))
        {
            if a.name == b.name || (a.x - b.x).hypot(a.y - b.y) > 8.0 {
                continue;
            }
            for (ahead, aside) in [
                (3.45, 1.8),
                (3.45, -1.8),
                (-3.45, 1.8),
                (-3.45, -1.8),
                (3.45, 0.0),
                (-3.45, 0.0),
            ] {
                let (sin, cos) = a.heading.to_radians().sin_cos();
                let (x, y) = (
                    a.x + ahead * sin + aside * cos - b.x,
                    a.y + ahead * cos - aside * sin - b.y,
                );
                let (sin, cos) = b.heading.to_radians().sin_cos();
                let inside = (x * sin + y * cos).abs() < 3.449 && (x * cos - y * sin).abs() < 1.799;
                assert!(!inside, "{a:?} is in {b:?}");
            }
        }
    }
    let last_minute = rig
        .samples
        .iter()
        .filter(|s| s.time > 240.0 && s.speed > 1.0);
    let moving: std::collections::HashSet<_> = last_minute.map(|s| &s.name).collect();
    assert!(moving.len() >= 55, "only {} still move", moving.len());
}

#[test]
fn a_collision_is_told_to_the_other_node_in_simnet_too() {
    let [mut ours, mut theirs] = [7, 8].map(|application| {
        let mut settings = cgf_sim::Settings::default();
        (settings.link.protocol, settings.link.application) =
            (cgf_pdu::Protocol::Simnet, application);
        Rig::with(EQUATOR, settings)
    });
    // A hull at rest learns of a collision only from the PDU.
    ours.tell(&["create A m1a1 5000,5000"]);
    theirs.tell(&["create B m1a1 5000,5100 heading 180", "speed B 5"]);
    for _ in 0..300 {
        ours.run(0.1);
        theirs.run(0.1);
        for (_, datagram) in std::mem::take(&mut theirs.datagrams) {
            ours.hear_bytes(&datagram);
        }
        for (_, datagram) in std::mem::take(&mut ours.datagrams) {
            theirs.hear_bytes(&datagram);
        }
    }
    let counts = [&ours, &theirs].map(|it| it.events_of("collided").len());
    assert_eq!(counts, [1, 1]);
    theirs.expect("B", &[("speed", 0.0), ("y", 5008.0)], 2.0);
}
