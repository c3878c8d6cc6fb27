//! Aggregate State, both ways.

use super::Exercise;
use super::packing::aggregate;
use crate::harness::Folder;
use crate::wire::{assert_near, distance_m};

#[test]
fn another_simulators_aggregate_is_listed() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "", "");
    exercise.send(&[aggregate(exercise.at([700.0, 900.0], 0.0))]);
    let company = &exercise.node.ask("aggregates")[0];
    let words = ["name", "force", "echelon", "formation"].map(|key| company[key].as_str().unwrap());
    assert_eq!(words, ["2 Coy", "opposing", "company", "line"]);
    assert_eq!(company["entities"][1], "9:1:2");
    assert_near(&company["y"], 900.0, 0.2);
    assert_near(&company["heading"], 90.0, 0.1);
    assert_eq!(exercise.node.ask("show aggregate:9:1:500")["name"], "2 Coy");
}

#[test]
fn our_platoon_is_an_aggregate_of_its_living_members() {
    let folder = Folder::new();
    let unit = "[[unit]]\nname = 'P'\ntemplate = 't72-platoon'\nat = '900,900'\nformation = 'column'\nspacing = 50\nheading = 0\n";
    let exercise = Exercise::start(&folder, unit, "--set network.aggregates=true");
    let platoon = exercise.expect(33, |_| true);
    platoon.assert_readable();
    // A Russian platoon of armour, in column.
    assert_eq!(
        (&platoon.0[20..26], platoon.long(28)),
        (&[1, 1, 0, 222, 3, 2][..], 5)
    );
    assert_eq!((&platoon.0[33..35], platoon.short(126)), (&b"P\0"[..], 4));
    assert_eq!(platoon.id(132), exercise.id("P-1"));
    assert!(distance_m(platoon.world(88), exercise.at([900.0, 825.0], 0.0)) < 1.0);

    exercise.node.ask("damage P-1 destroyed");
    assert_eq!(
        exercise.expect(33, |it| it.short(126) == 3).id(132),
        exercise.id("P-2")
    );
}
