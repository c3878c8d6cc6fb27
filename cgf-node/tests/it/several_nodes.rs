//! One scenario file, split between nodes by its `application` keys.

use std::collections::BTreeSet;

use crate::harness::Folder;
use crate::wire::{json_lines, words};

const SPLIT: &str = r#"
seed = 3
entity = [
  { name = "Blue", type = "m1a1", at = "500,500" },
  { name = "Red one", type = "t72", at = "900,900", application = 2100 },
]
crowd = [
  { prefix = "B", type = "m1a1", count = 2, area = ["0,0", "60,60"] },
  { prefix = "R", type = "t72", count = 2, area = ["0,0", "60,60"], application = 2100 },
]
order = [
  { command = "goto Blue 500,520" },
  { command = 'then goto "red one" 900,920' },
  { command = "heading R2 10" },
  { command = "create Late t72 2000,2000", application = 2100 },
  { command = "turret Late 10" },
  { command = "create Spare m1a1 3000,3000" },
]
"#;

#[test]
fn the_shares_of_a_scenario_add_up_to_the_whole() {
    let folder = Folder::new();
    folder.write("s.toml", SPLIT);
    let run = |options: &str| {
        let line = format!("simulate s.toml --duration 30s --truth t --events e {options}");
        let log = folder.run(&words(line.trim())).stderr;
        let events = json_lines(&folder.read("e"));
        assert!(
            events.iter().all(|it| it["event"] != "failed"),
            "{events:?}"
        );
        let rows = folder.read("t");
        let rows: BTreeSet<_> = rows.lines().skip(1).map(str::to_owned).collect();
        let names = rows.iter().map(|row| row.split(',').nth(1).unwrap());
        let names = Vec::from_iter(names.collect::<BTreeSet<_>>()).join(",");
        (rows, names, log)
    };
    let [blue, red, idle] =
        [1990, 2100, 7].map(|it| run(&format!("--set network.application={it}")));
    assert_eq!(blue.1, "B1,B2,Blue,Spare");
    assert_eq!(red.1, "Late,R1,R2,Red one");
    assert_eq!(&blue.0 | &red.0, run("").0);
    assert!(idle.0.is_empty() && idle.2.contains("gives nothing to application 7"));

    folder.write("s.toml", SPLIT.replacen("2100", "0", 1));
    let checked = folder.run(&words("check s.toml"));
    checked.fails(1, &["s.toml:5:", "entity[1].application"]);
}
