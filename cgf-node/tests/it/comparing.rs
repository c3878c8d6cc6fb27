//! `batch` compares courses of action, reports with plots, and records its runs.

use crate::harness::Folder;
use crate::wire::{assert_near, words};

/// Two batches' worth of rows, whose differences are 1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6 and 1.4.
/// They are Student's own example of 1908, whose paired interval is 0.700 to 2.460.
fn sleep_trial() -> String {
    let drugs = [
        [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
        [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
    ];
    let mut text = String::from("drug,seed,hours,setup\n<i>,11,9,s00000000\n");
    for (drug, hours) in ["<i>", "b"].into_iter().zip(drugs) {
        let rows = (1..)
            .zip(hours)
            .map(|(seed, hours)| format!("{drug},{seed},{hours},s00000000\n"));
        text.extend(rows);
    }
    text
}

#[test]
fn differences_are_paired_by_seed() {
    let folder = Folder::new();
    folder.write("r.csv", sleep_trial());
    let answer = folder
        .run(&words(
            "batch --merge r.csv --compare --json --report r.html",
        ))
        .json();
    let row = &answer["differences"][0];
    assert!(answer["baseline"]["drug"] == "<i>" && row["runs"] == 10 && row["verdict"] == "higher");
    for (key, hours) in [("mean", 1.58), ("low", 0.700), ("high", 2.460)] {
        assert_near(&row[key], hours, 1e-3);
    }
    let page = folder.read("r.html");
    assert!(page.contains("0.7001 to 2.46") && page.contains("<svg") && !page.contains("<i>"));

    let reversed = folder
        .run(&words("batch --merge r.csv --baseline drug=b"))
        .ok();
    assert!(
        reversed.contains("-1.58") && reversed.contains("lower"),
        "{reversed}"
    );
    folder
        .run(&words("batch --merge r.csv --baseline drug=c"))
        .fails(1, &["baseline's values"]);
    assert!(
        folder
            .run(&words("batch --merge r.csv --json"))
            .json()
            .is_array()
    );
}

#[test]
fn a_real_change_shows_an_idle_one_does_not_and_each_run_is_recorded() {
    let folder = Folder::new();
    let scenario = r#"
        terrain = { size = 3000 }
        crowd = [
          { prefix = "B", type = "m1a1", count = 2, roe = "free", area = ["1000,500", "2000,700"] },
          { prefix = "R", type = "t72", count = 2, roe = "free", force = "opposing", area = ["1000,1500", "2000,1700"] },
        ]"#;
    folder.write("s.toml", scenario);
    let batch = "batch s.toml --duration 1m --seeds 12 --compare --json";
    let line = format!("{batch} --vary visibility=9000,8000,100 --record runs -o r.csv");
    let answer = folder.run(&words(&line)).json();
    let rows = answer["differences"].as_array().unwrap().iter();
    let verdicts = rows.filter(|row| row["measure"] == "opposing_left");
    let verdicts = verdicts.map(|row| format!("{} {}", row["visibility"], row["verdict"]));
    assert_eq!(
        Vec::from_iter(verdicts),
        ["100.0 \"higher\"", "8000.0 \"same\""]
    );

    let rows = folder.read("r.csv");
    assert_eq!(std::fs::read_dir(folder.path("runs")).unwrap().count(), 36);
    for row in rows.lines().skip(1) {
        let cells = Vec::from_iter(row.split(','));
        let file = format!("runs/visibility={}_seed{}.pcap", cells[0], cells[1]);
        let account = folder.run(&["debrief", &file, "--json"]).json();
        assert_eq!(
            account["shots"].as_array().unwrap().len().to_string(),
            cells[7]
        );
    }
    folder.run(&words(batch)).fails(2, &["two or more values"]);
}
