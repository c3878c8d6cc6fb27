//! `batch`, `evolve`, `train`, and stepping from outside.

use std::fs;
use std::process::Command;

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Finished, Folder, eventually, free_port, shipped};
use crate::wire::{assert_near, json_lines, words};

const CAUGHT: &str = "--until=distance(Hound,Hare1)<50";

/// A folder with the pursuit example in it.
fn pursuit() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("behaviors")).unwrap();
    for file in [
        "pursuit.toml",
        "behaviors/pursue.toml",
        "behaviors/drift.toml",
    ] {
        fs::copy(shipped(&format!("scenarios/{file}")), folder.path(file)).unwrap();
    }
    folder
}

fn batch(folder: &Folder, options: &str) -> Finished {
    folder.run(&words(&format!(
        "batch pursuit.toml --duration 10m {CAUGHT} {options}"
    )))
}

/// The summary's row for a measure, in the `nth` set of values.
fn estimate(summary: &Value, nth: usize, measure: &str) -> Value {
    let mut rows = summary
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["measure"] == measure);
    rows.nth(nth).unwrap().clone()
}

#[test]
fn two_shards_give_the_same_rows_as_one_batch() {
    let folder = pursuit();
    let options =
        "--seeds 5 --vary pursue.look=20,2 --vary entity.hound.at=900,900;3000,3000 --json";
    let whole = batch(&folder, &format!("{options} -o whole.csv --jobs 3")).json();
    assert_eq!(folder.read("whole.csv").lines().count(), 21);
    for (first, second) in [(1, 2), (0, 1)] {
        for (shard, file) in [(first, "a.csv"), (second, "b.csv")] {
            let _ = fs::remove_file(folder.path(file));
            batch(
                &folder,
                &format!("{options} -o {file} --shard {shard}/2 --jobs 1"),
            )
            .ok();
            assert_eq!(folder.read(file).lines().count(), 11);
        }
        let joined = folder.run(&words(&format!(
            "batch --merge a.csv b.csv -o {first}.csv --json"
        )));
        assert_eq!(joined.json(), whole);
        assert_eq!(
            folder.read(&format!("{first}.csv")),
            folder.read("whole.csv")
        );
    }
}

#[test]
fn a_row_is_what_simulate_gives_and_the_summary_is_students() {
    let folder = Folder::new();
    let crowd = "[[crowd]]\nprefix = 'T'\ntype = 't72'\ncount = 30\narea = ['0,0', '250,250']\nbehavior = 'wander'\n";
    folder.write("own.toml", "[[type]]\nname = 't72'\nlength = 9\n");
    folder.write("s.toml", format!("definitions = ['own.toml']\n{crowd}"));
    let line =
        "batch s.toml --duration 1m --seeds 11..14 --measure twice=2*collided -o r.csv --json";
    let summary = folder.run(&words(line)).json();
    let counts = [11, 12, 13, 14].map(|seed| {
        folder
            .run(&words(&format!(
                "simulate s.toml --duration 1m --seed {seed} --events e"
            )))
            .ok();
        let events = json_lines(&folder.read("e"));
        let count = events.iter().filter(|it| it["event"] == "collided").count();
        let rows = folder.read("r.csv");
        let row: Vec<_> = rows.lines().nth(seed - 10).unwrap().split(',').collect();
        assert_eq!(
            [row[0], row[5], row[11]],
            [seed, count, 2 * count].map(|it| it.to_string())
        );
        count as f64
    });
    let mean = counts.iter().sum::<f64>() / 4.0;
    let sd = (counts.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 3.0).sqrt();
    assert!(sd > 0.0);
    assert_near(
        &estimate(&summary, 0, "collided")["high"],
        mean + 3.182 * sd / 2.0,
        0.01,
    );
}

#[test]
fn a_batch_that_was_killed_goes_on_and_refuses_another_setup() {
    let folder = pursuit();
    batch(&folder, "--seeds 60 -o whole.csv").ok();
    let line = format!("batch pursuit.toml --duration 10m {CAUGHT} --seeds 100000 -j 1 -o r.csv");
    let running = folder.spawn(folder.command(&words(&line)));
    eventually("rows", || {
        fs::read_to_string(folder.path("r.csv"))
            .ok()
            .filter(|it| it.lines().count() > 4)
    });
    batch(&folder, "-o r.csv").fails(1, &["another batch is writing it"]);
    running.signal(Signal::KILL);
    running.finish();
    // A row in which a time is made up shows that it is not run again; the next is torn.
    let rows = folder.read("r.csv");
    let rows: Vec<_> = rows.lines().collect();
    let forged = format!("1,1234.5,{}", rows[1].splitn(3, ',').nth(2).unwrap());
    folder.write(
        "r.csv",
        [rows[0], &forged, rows[2], &rows[3][..rows[3].len() - 2]].join("\n"),
    );
    batch(&folder, "--seeds 60 -o r.csv").fails(0, &["2 runs are done already, and 58 are left"]);
    assert_eq!(
        folder.read("r.csv"),
        folder.read("whole.csv").replace(rows[1], &forged)
    );

    let before = folder.read("r.csv");
    folder.write(
        "pursuit.toml",
        folder.read("pursuit.toml").replace("= 11", "= 12"),
    );
    batch(&folder, "-o r.csv").fails(1, &["cannot add to r.csv", "other files"]);
    batch(&folder, "-o pursuit.toml").fails(1, &["cannot add to pursuit.toml"]);
    assert_eq!(folder.read("r.csv"), before);
}

#[test]
fn mistakes_are_named_and_values_cannot_act_as_formulas() {
    let folder = pursuit();
    for (options, status, phrase) in [
        ("--vary pursue.led=1", 1, "did you mean `lead`"),
        ("--vary pursue.lead=1,7", 1, "must be from 0 to 2"),
        ("--vary entity.cat.heading=1", 1, "has no entity `cat`"),
        ("--vary type.m1a1.top_sped=1", 1, "did you mean `top_speed`"),
        ("--vary entity.hound.type=dog", 1, "unknown type `dog`"),
        (
            "--measure x=distance(Hund,Hare1)",
            1,
            "in `distance(Hund,Hare1)`",
        ),
        ("--measure time=1", 2, "two columns"),
        ("--shard 3/2", 2, "at most N"),
        ("--seeds 0..99999999", 2, "1000000"),
    ] {
        batch(&folder, options).fails(status, &[phrase]);
    }
    let options =
        "--seeds 1 --vary entity.hound.marking==1+1,@A --vary entity.hound.heading=-5 -o r.csv";
    batch(&folder, options).ok();
    let rows = folder.read("r.csv");
    assert!(
        rows.contains("\n'=1+1,-5,1,") && rows.contains("\n'@A,-5,1,"),
        "{rows}"
    );
    batch(&folder, options).fails(0, &["0 are left"]);
    folder.write("r.csv", rows.replace(',', ";").replace("-5", "-5,5"));
    batch(&folder, options).fails(1, &["r.csv:2:", "a number or a position"]);
}

#[test]
fn evolved_values_beat_the_starting_ones_on_unseen_seeds() {
    let folder = pursuit();
    let line = format!(
        "evolve pursuit.toml --duration 10m {CAUGHT} --behavior pursue --fitness -time() --population 10 --generations 4 --json -o"
    );
    let report = folder.run(&words(&format!("{line} tuned.toml"))).json();
    assert!(report["gain"]["low"].as_f64() > Some(0.0), "{report}");
    folder
        .run(&words(&format!("{line} behaviors/pursue.toml")))
        .fails(1, &["holds more than"]);
    folder
        .run(&words(&format!("{line} tuned.toml --parameters lead")))
        .fails(1, &["`defaults.pursue.", "would be lost"]);

    // A scenario that names the file gets the same gain, on the same 30 unseen seeds.
    let time = || {
        estimate(&batch(&folder, "--seeds 9..38 --json").json(), 0, "time")["mean"]
            .as_f64()
            .unwrap()
    };
    let before = time();
    folder.write(
        "pursuit.toml",
        folder
            .read("pursuit.toml")
            .replace("behaviors = [", "behaviors = ['tuned.toml', "),
    );
    assert_near(&report["gain"]["mean"], before - time(), 0.01);
    folder.run(&words("check pursuit.toml tuned.toml")).ok();
}

#[test]
fn a_net_learns_from_recorded_runs_where_entities_are_going() {
    let folder = pursuit();
    let crowd =
        "[[crowd]]\nprefix = 'T'\ntype = 't72'\ncount = 40\nbehavior = 'wander reach=5000'\n";
    folder.write("s.toml", crowd);
    folder
        .run(&words(
            "simulate s.toml --duration 10m --truth t.csv --truth-period 10s",
        ))
        .ok();
    let line = "train t.csv --inputs heading,speed --outputs x,y --ahead 20s --passes 60 -o behaviors/drift.toml --json";
    let report = folder.run(&words(line)).json();
    assert!(
        report["held_out_error"].as_f64().unwrap()
            < report["error_of_the_mean"].as_f64().unwrap() / 2.0,
        "{report}"
    );

    let behaviors = "--vary=entity.hound.behavior=pursue quarry=Hare1,pursue_by_net quarry=Hare1";
    let args = [
        "batch",
        "pursuit.toml",
        "--duration=10m",
        CAUGHT,
        "--seeds=30",
        "--json",
        behaviors,
    ];
    let summary = folder.run(&args).json();
    let [plain, by_net] = [0, 1].map(|nth| estimate(&summary, nth, "time")["mean"].as_f64());
    assert!(
        by_net < plain && estimate(&summary, 1, "failed")["mean"] == 0.0,
        "{summary}"
    );
}

#[test]
fn a_csv_file_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let clean = "a,b,y\n0,0,0.5\n0,1,1.5\n1,0,1.5\n1,1,0.5\n";
    let train = |bytes: &[u8]| {
        folder.write("t.csv", bytes);
        folder.run(&words(
            "train t.csv --inputs a,b --outputs y -o xor.toml --json",
        ))
    };
    assert!(train(clean.as_bytes()).json()["error"].as_f64() < Some(0.01));
    let net = folder.read("xor.toml");
    let utf16 = format!("\u{FEFF}{}", clean.replace(',', "\t"));
    for saved in [
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", clean.replace(',', ";").replace('.', ",")).into_bytes(),
        clean
            .to_uppercase()
            .replace(',', " , ")
            .replace('\n', ",\n\n")
            .into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        train(&saved).ok();
        assert_eq!(folder.read("xor.toml"), net);
    }
    train(clean.replace("1,1,", "1,one,").as_bytes())
        .fails(1, &["t.csv:5: b: `one` is not a number"]);
    train(clean.replace(".5", ",5").as_bytes()).fails(1, &["t.csv:2: this row has more cells"]);
    train(b"a;b;y\n1.153;0;0,5\n").fails(1, &["t.csv:2: a:", "both decimal commas and points"]);
    train(b"a,b\n1,2\n").fails(1, &["no column `y`"]);
    train(b"a,b,y\ncaf\xE9").fails(1, &["t.csv:2:4", "UTF-8"]);
}

#[test]
#[ignore = "needs Python"]
fn the_python_example_steps_a_node_repeatably() {
    let folder = pursuit();
    let node = folder.node(free_port(), 10, &["pursuit.toml", "--paused"]);
    let mut command = Command::new(std::env::var("CGF_TEST_PYTHON").unwrap_or("python3".into()));
    command
        .arg(shipped("examples/stepping.py"))
        .arg(folder.path(&node.socket));
    let printed = folder.spawn(command).finish().ok();
    let lines: Vec<_> = printed.lines().collect();
    assert!(
        lines.len() == 4 && lines[0] == lines[3] && lines[0][7..] != lines[1][7..],
        "{printed}"
    );
    assert!(!printed.contains("600"), "{printed}");
}
