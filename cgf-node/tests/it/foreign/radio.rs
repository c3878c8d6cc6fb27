//! Radios on the wire: ours, another simulator's, and reports between nodes.

use super::packing::{speech, transmitter};
use super::{EQUATOR, Exercise, entity};
use crate::harness::{Folder, eventually, free_port};
use crate::wire::{distance_m, words};

#[test]
fn another_simulators_radio_is_listed() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "", "");
    exercise.send(&[
        transmitter(exercise.at([900.0; 2], 3.0)),
        speech(),
        speech(),
    ]);
    let radio = &exercise.node.ask("radios")[0];
    assert_eq!(
        (&radio["id"], &radio["radio"]),
        (&"9:1:1".into(), &3.into())
    );
    assert_eq!(
        (&radio["frequency"], &radio["signals"]),
        (&45_500_000.into(), &2.into())
    );
    assert_eq!(exercise.node.ask("peers")[0]["frequencies"][0], 45_500_000);
}

#[test]
fn a_report_is_a_signal_between_two_transmitter_states() {
    let folder = Folder::new();
    let tables = entity("Eye", "hmmwv", [500.0, 500.0], "")
        + &entity("Red", "ural", [900.0, 500.0], "force = 'opposing'");
    let exercise = Exercise::start(&folder, &tables, "--set network.radio=true");
    let eye = exercise.id("Eye");
    let keyed = exercise.expect(25, |it| it.id(12) == eye && it.0[28] == 2);
    let signal = exercise.expect(26, |it| it.id(12) == eye);
    let idle = exercise.expect(25, |it| it.id(12) == eye);
    for pdu in [&keyed, &signal, &idle] {
        pdu.assert_readable();
    }
    assert_eq!((idle.0[28], &signal.0[32..36]), (1, &b"CGF1"[..]));
    assert!((30_000_000..88_000_000).contains(&keyed.long(76)));
    assert!(distance_m(keyed.world(32), exercise.at([500.0, 500.0], 4.0)) < 1.0);
}

/// Whether a platoon on one node learns from a scout on another of an enemy that the platoon cannot
/// see, and sets out for it.
fn is_alerted(radio: bool) -> bool {
    let (folder, port) = (Folder::new(), free_port());
    folder.write(
        "b.toml",
        "version = 1\n[script.alert]\nsequence = 'wait_until(threat() != nothing); lead(threat())'\n",
    );
    let scout = entity(
        "Scout",
        "hmmwv",
        [8000.0, 1000.0],
        "application = 20\nnet = 'recce'",
    );
    let enemy = entity(
        "Red",
        "ural",
        [8500.0, 1000.0],
        "application = 20\nforce = 'opposing'",
    );
    let unit = "[[unit]]\nname = 'P'\ntemplate = 'm1a1-platoon'\nat = '1000,1000'\nheading = 90\nnet = 'recce'\napplication = 10\nmission = 'alert'\n";
    folder.write(
        "s.toml",
        format!("behaviors = ['b.toml']\n{EQUATOR}{scout}{enemy}{unit}"),
    );
    let line = format!("s.toml --set network.radio={radio}");
    let [platoon, scouts] =
        [10, 20].map(|application| folder.node(port, application, &words(&line)));
    eventually("the sighting", || {
        scouts.ask("contacts Scout").get(0).map(drop)
    });
    // A scout repeats its report every 10 s, and one in twenty is lost.
    let seen_s = scouts.ask("status")["time"].as_f64().unwrap();
    eventually("the platoon to move, or not to", || {
        let is_moving = platoon.ask("show P-1")["x"].as_f64().unwrap() > 1002.0;
        let waited_s = scouts.ask("status")["time"].as_f64().unwrap() - seen_s;
        (is_moving || waited_s > if radio { 45.0 } else { 12.0 }).then_some(is_moving)
    })
}

#[test]
fn a_scout_on_one_node_alerts_a_platoon_on_another() {
    std::thread::scope(|scope| {
        let control = scope.spawn(|| is_alerted(false));
        assert!(is_alerted(true) && !control.join().unwrap());
    });
}

#[test]
fn hills_weaken_radio() {
    let heard = |kind: &str| {
        let is_heard = |seed: &u16| {
            let folder = Folder::new();
            let places = [
                ("Scout", "friendly", [800, 7000]),
                ("Red", "opposing", [800, 7012]),
                ("Far", "friendly", [14000, 7000]),
            ];
            folder.write(
                "s.toml",
                format!("seed = {seed}\n[terrain]\nkind = '{kind}'\nsize = 15000\n"),
            );
            let node = folder.node(free_port(), 10, &words("s.toml --paused"));
            for (name, force, [x, y]) in places {
                node.ask(&format!("create {name} hmmwv {x},{y} force {force}"));
            }
            node.ask("step 60s");
            let knows = |name| node.ask(&format!("contacts {name}")).get(0).is_some();
            assert!(knows("Scout"));
            knows("Far")
        };
        (1..=4).filter(is_heard).count()
    };
    assert!(heard("flat") == 4 && heard("generated") <= 1);
}
