//! What is refused, and with which reason.

use super::{FLAT, events, order, run, table};
use crate::harness::{Folder, free_port};
use crate::runs::Run;

#[test]
fn a_scenario_that_cannot_be_is_refused_with_its_key() {
    let (at, sea) = ([500.0; 2], "[terrain]\nkind = 'sea'\n");
    let like =
        |kind: &str, keys: &str| format!("{FLAT}[[type]]\nname = 'own'\nlike = '{kind}'\n{keys}\n");
    for (scenario, phrases) in [
        (
            FLAT.to_owned() + &table("S", "destroyer", at, 0.0, ""),
            ["entity[0].at", "not open water"],
        ),
        (
            sea.to_owned() + &table("T", "t72", at, 0.0, ""),
            ["entity[0].at", "not free ground"],
        ),
        (
            sea.to_owned() + &table("J", "f16c", at, 0.0, "landed = true"),
            ["entity[0].landed", "not free ground"],
        ),
        (
            FLAT.to_owned() + &table("T", "t72", at, 0.0, "landed = true"),
            ["entity[0].landed", "`flight` table"],
        ),
        (
            sea.to_owned() + "height = 5\n",
            ["terrain.height", "only flat"],
        ),
        (
            like("b737", "altitude = 13000"),
            ["altitude", "ceiling of 12500 m"],
        ),
        (
            like("b737", "flight = { bank = 90 }"),
            ["flight.bank", "85"],
        ),
        (
            like("t72", "flight = {}"),
            ["flight", "`rotary` or a `fixed`"],
        ),
        (like("destroyer", "length = 501"), ["length", "500"]),
        (
            format!("{FLAT}[[munition]]\nname = 'own'\nlike = 'aim9'\nguidance = {{ gain = 0 }}\n"),
            ["guidance.gain", "6"],
        ),
    ] {
        let error = Run::try_of(&Folder::new(), &scenario, 1.0, 1)
            .err()
            .unwrap();
        assert!(phrases.iter().all(|it| error.contains(it)), "{error}");
    }
}

#[test]
fn an_order_that_a_type_cannot_obey_is_refused_with_the_reason() {
    let folder = Folder::new();
    let kinds = [("Air", "b737"), ("Tank", "t72"), ("Drone", "rq7")];
    let tables = (1..)
        .zip(kinds)
        .map(|(nth, (name, kind))| table(name, kind, [100.0 * f64::from(nth); 2], 0.0, ""));
    folder.write("s.toml", FLAT.to_owned() + &tables.collect::<String>());
    let node = folder.node(free_port(), 10, &["s.toml"]);
    for (command, reason) in [
        ("altitude Air 13000 msl", "ceiling of 12500 m"),
        (
            "fly Air 5000,5000 9000,9000 altitude 12600",
            "ceiling of 12500 m",
        ),
        ("fly Air 5000,750000", "400 km"),
        ("fly Air 5000,5000 sped 3", "speed"),
        ("fly Tank 5000,5000", "does not fly"),
        ("land Drone 5000,5000", "no `flight` table"),
        ("create S destroyer 900,900", "not open water"),
        ("emit Tank off", "has no radar"),
        ("squawk Tank 1200", "has no transponder"),
        ("squawk Air 7800", "four digits from 0 to 7"),
    ] {
        node.ctl(command).fails(1, &[reason]);
    }
    node.ask("squawk Air 0417");
    assert_eq!(node.ask("show Air")["squawk"], "0417");
    node.ask("squawk Air off");
    assert!(node.ask("show Air")["squawk"].is_null());
}

#[test]
fn a_mission_or_a_target_of_the_wrong_domain_fails_with_the_reason() {
    let kinds = [
        ("Jet", "f16c"),
        ("Sam", "sa6"),
        ("Tank", "m1a1"),
        ("Air", "b737"),
        ("RedTank", "t72"),
    ];
    let tables = (1..).zip(kinds).map(|(nth, (name, kind))| {
        table(
            name,
            kind,
            [1_000.0 * f64::from(nth); 2],
            0.0,
            "roe = 'hold'",
        )
    });
    let tables: String = tables.collect();
    for (command, name, reason) in [
        (
            "task Jet intercept RedTank",
            "Jet",
            "only aircraft in flight",
        ),
        ("fire Sam RedTank", "Sam", "no weapon that can harm"),
        (
            "task Tank cap 5000,5000",
            "Tank",
            "needs fixed-wing aircraft",
        ),
        ("task Air strike 5000,5000", "Air", "no bombs"),
    ] {
        let run = run(&[FLAT, &tables, &order(0, command)], 5.0);
        let failures = events(&run, name, "failed");
        assert!(
            failures[0]["reason"].as_str().unwrap().contains(reason),
            "{failures:?}"
        );
    }
    let island = "[terrain]\nkind = 'sea'\n[[obstacle]]\npolygon = ['4000,0', '5000,0', '5000,20000', '4000,20000']\n";
    for (goal, code) in [("4500,1000", "goal_blocked"), ("9000,1000", "unreachable")] {
        let run = run(
            &[
                island,
                &table("S", "container-ship", [1_000.0; 2], 0.0, ""),
                &order(0, &format!("route S {goal}")),
            ],
            5.0,
        );
        assert_eq!(events(&run, "S", "failed")[0]["code"], code);
    }
}
