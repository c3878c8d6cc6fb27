//! The road network and the sea, in the `terrain` subcommands.

use serde_json::{Value, json};

use super::sources::*;
use crate::harness::{Folder, shipped};
use crate::wire::assert_near;

/// A folder in which `t.cgft` is the fixture of a format: a one-way tunnel 3 m wide, a road round
/// it by the north, and the sea in the south.
fn village(format: u32) -> Folder {
    let folder = Folder::new();
    let stored = shipped(&format!("terrain/tests/fixtures/format-{format}.cgft"));
    folder.write("t.cgft", std::fs::read(stored).unwrap());
    folder
}

fn by_road(folder: &Folder, more: &str) -> Value {
    terrain(folder, &format!("route t.cgft {more} --prefer road --json")).json()
}

#[test]
fn info_measures_the_roads_and_says_what_an_old_database_lacks() {
    let new = terrain(&village(2), "info t.cgft --json").json();
    let roads = json!({"length": 1800.0, "one_way": 400.0, "bridges": 40.0, "tunnels": 400.0, "paths": 200.0});
    assert_eq!(
        [&new["format"], &new["roads"], &new["reimport_adds"]],
        [&json!(2), &roads, &Value::Null]
    );
    let old = terrain(&village(1), "info t.cgft").stdout;
    assert!(
        old.contains("Importing again would add tunnels") && old.contains("1.4 km for vehicles"),
        "{old}"
    );
}

#[test]
fn a_route_that_prefers_roads_takes_the_tunnel_if_the_hull_fits() {
    let folder = village(2);
    let narrow = by_road(&folder, "150,400 850,400 --hull-width 2.4");
    assert_near(&narrow["length"], 700.0, 1.0);
    assert_near(&by_road(&folder, "150,400 850,400")["length"], 1300.0, 1.0);
    assert_near(
        &by_road(&folder, "150,400 850,400 --hull-width 2.4 --via 600,700")["length"],
        1300.0,
        5.0,
    );
    // The ends are joined to the road across country, and a trip far from any road ignores the roads.
    assert_near(&by_road(&folder, "150,300 850,400")["length"], 1400.0, 5.0);
    assert_near(&by_road(&folder, "600,950 650,950")["length"], 50.0, 1.0);
    terrain(&folder, "route t.cgft 150,400 500,20 --prefer road")
        .fails(1, &["deep water", "goal_blocked"]);
}

#[test]
fn exported_roads_import_as_the_same_network() {
    let folder = village(2);
    let before = terrain(&folder, "info t.cgft --json").json();
    terrain(&folder, "export t.cgft -o map.geojson").ok();
    let after = import(&folder, "map.geojson --bounds 0N,10E 0.009044N,10.008983E");
    assert_eq!(after["roads"], before["roads"]);
    for kind in ["building", "wall", "cliff", "water"] {
        assert_eq!(after["features"][kind], before["features"][kind], "{kind}");
        assert!(before["features"][kind].as_u64() > Some(0), "{kind}");
    }
    assert_eq!(probe(&folder, "200,401")["surface"], "road");
}
