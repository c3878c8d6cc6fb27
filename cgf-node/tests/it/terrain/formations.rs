//! A company in formation on real ground.

use std::collections::BTreeMap;

use serde_json::Value;

use super::sources::{bayreuth, open};
use crate::harness::{Folder, free_port};
use crate::wire::{json_lines, words};

#[test]
#[ignore = "needs the third-party data"]
fn a_company_crosses_bayreuth_and_its_river_on_one_order() {
    let folder = Folder::new();
    bayreuth(&folder, "north-bayreuth.osm.pbf");
    let ground = open(&folder);
    folder.write("s.toml", "[terrain]\nfile = \"t.cgft\"\n");
    let node = folder.node(
        free_port(),
        1990,
        &words("s.toml --paused --events e.jsonl --truth t.csv --truth-period 500ms"),
    );
    node.ask("unit C m1a1-company 1000,3500 heading 20");
    node.ask("task C move 8200,5000");

    let mut errors_m = Vec::new();
    while !node.ask("show C")["mission"].is_null() {
        assert!(node.ask("step 30s")["time"].as_f64() < Some(3_600.0));
        let all = node.ask("list");
        let is_in_the_open =
            |it: &Value| ground.is_free(["x", "y"].map(|axis| it[axis].as_f64().unwrap()), 30.0);
        let members = all
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| is_in_the_open(it));
        errors_m.extend(members.filter_map(|it| it["station_error"].as_f64()));
    }
    node.stop();
    errors_m.sort_by(f64::total_cmp);
    let median_m = errors_m[errors_m.len() / 2];

    let events = json_lines(&folder.read("e.jsonl"));
    let told: Vec<_> = events
        .iter()
        .filter(|it| it["event"] != "created" && it["event"] != "removed")
        .collect();
    assert!(told.len() == 1 && told[0]["event"] == "arrived", "{told:?}");
    // For each tank: where it was last, how far it has driven, and whether that was over a bridge.
    let (truth, mut tanks) = (folder.read("t.csv"), BTreeMap::new());
    for row in truth
        .lines()
        .skip(1)
        .map(|row| row.split(',').collect::<Vec<_>>())
    {
        let [time, x, y, speed] = [0, 2, 3, 9].map(|column| row[column].parse::<f64>().unwrap());
        let (last, driven_m, bridged) = tanks.entry(row[1]).or_insert(([x, y], 0.0, false));
        *driven_m += (x - last[0]).hypot(y - last[1]);
        (*last, *bridged) = (
            [x, y],
            *bridged || ground.ground([x, y]).surface.name() == "bridge",
        );
        assert!(
            speed == 0.0 || Some(time - 5.0) < told[0]["time"].as_f64(),
            "{row:?} after arrival"
        );
    }
    println!(
        "{:.0} m in {} s, median station error {median_m} m",
        tanks["C-1"].1, told[0]["time"]
    );
    assert!(tanks.len() == 14 && tanks["C-1"].1 > 8_000.0 && median_m < 10.0);
    for (name, ([x, y], _, bridged)) in tanks {
        assert!(
            bridged && (x - 8_200.0).hypot(y - 5_000.0) < 800.0,
            "{name}"
        );
    }
}
