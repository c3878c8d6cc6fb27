//! Tables, TOML, variables and schemas.

use regex::Regex;

use super::utf16;
use crate::harness::{Finished, Folder, free_port};
use crate::wire::words;

fn check(content: impl AsRef<[u8]>) -> Finished {
    let folder = Folder::new();
    folder.write("s.toml", content);
    folder.run(&words("check s.toml"))
}

fn train(folder: &Folder, table: &str) -> Finished {
    folder.write("t.csv", table);
    folder.run(&words(
        "train t.csv --inputs x --outputs y --passes 5 -o net.toml --json",
    ))
}

#[test]
fn titles_and_totals_are_not_data() {
    let folder = Folder::new();
    let clean = "run,x,y\na,1,2\nb,2,4\nc,3,6\n";
    train(&folder, clean).ok();
    let net = folder.read("net.toml");
    let dressed = format!(
        "Results, first series\nExported:,today,by me\n,,\n{clean}\nTotal,6,12\nAverage,2,4\nSource: a trial\n"
    );
    for table in [
        dressed.clone(),
        dressed.replace(',', ";").replacen(';', ",", 1),
    ] {
        let result = train(&folder, &table);
        result.fails(0, &["t.csv:", "sums up the others"]);
        assert_eq!(result.json()["samples"], 3);
        assert_eq!(folder.read("net.toml"), net);
    }
    let by_expertise = "expertise,x,y\nlow,1,2\naverage,2,4\n";
    assert_eq!(train(&folder, by_expertise).json()["samples"], 2);
}

#[test]
fn files_that_would_fill_the_memory_are_refused() {
    let folder = Folder::new();
    train(&folder, &format!("x,y\n{}", "1,2\n".repeat(2_000_001)))
        .fails(1, &["limit of 2000000 rows"]);
    check(format!("entity = [{}]", "{a=1},".repeat(750_001)))
        .fails(1, &["s.toml", "750000 tables and lists"]);
}

#[test]
fn pasted_spaces_are_spaces_outside_strings() {
    let folder = Folder::new();
    folder.write("b.toml", "[script.rest]\nsequence\u{A0}= 'halt()'\n");
    let entity = "[[entity]]\n\u{A0}\u{A0}name\u{A0}=\u{202F}'A'\u{200B}\ntype = 't72'\nat = '5,5'\nbehavior = 'rest'\n";
    folder.write("s.toml", format!("behaviors = ['b.toml']\n{entity}"));
    assert_eq!(
        folder
            .run(&words("simulate s.toml --duration 1s --json"))
            .json()["local_entities"],
        1
    );
    check("[[entity]]\nname = 'A'\ntype = 'x\u{A0}y'\nat = '5,5'")
        .fails(1, &["s.toml:3:8", "`x\u{A0}y`"]);
}

#[test]
fn broken_utf16_is_refused_where_it_breaks() {
    let mut bytes = utf16("seed = 1\nname = 'X'");
    let letter = bytes.iter().position(|byte| *byte == b'X').unwrap();
    bytes[letter + 1] = 0xD8;
    check(bytes).fails(1, &["s.toml:2:9", "not valid UTF-16"]);
}

#[test]
fn text_from_a_file_cannot_act_on_the_terminal() {
    for key in ["behaviors", "definitions"] {
        let result = check(format!("{key} = [\"k\\u001b[2J\\u202e\"]"));
        result.fails(1, &["cannot read k\\u{1b}[2J\\u{202e}"]);
        assert!(result.stderr.is_ascii() && !result.stderr.contains('\x1b'));
    }
}

#[test]
fn variables_take_switches_in_any_spelling_and_one_underscore_is_named() {
    let folder = Folder::new();
    for (value, is_on) in [("TRUE", true), ("1", true), ("Off", false), ("0", false)] {
        let node = folder.node(
            free_port(),
            10,
            &["--set", &format!("network.obey={value}")],
        );
        assert!(
            node.ctl("get network.obey")
                .ok()
                .contains(&is_on.to_string()),
            "{value}"
        );
    }
    folder.write("s.toml", "");
    let mut command = folder.command(&words("simulate s.toml --duration 1s"));
    command.envs([
        ("CGF_UPDATE_PERIOD", "1s"),
        ("CGF_NETWORK__BUNDLE", "TRUE"),
        ("CGF_OTHER_THING", "1"),
    ]);
    let result = folder.spawn(command).finish();
    result.fails(
        0,
        &["CGF_UPDATE_PERIOD is ignored; write CGF_UPDATE__PERIOD"],
    );
    assert!(!result.stderr.contains("OTHER"), "{result:?}");
}

#[test]
fn the_schema_takes_the_values_that_the_program_takes() {
    let schema = Folder::new().run(&words("generate schema scenario")).json();
    let entity = "[[entity]]\nname = 'A'\ntype = 't72'\nat = '5,5'\n";
    for (kind, start, values) in [
        (
            "force",
            format!("{entity}force"),
            &["blue", "Opposing", "friendly2", "friendly11", "4", "256"][..],
        ),
        (
            "angle",
            format!("{entity}heading"),
            &["north", "90", "-1.5 RAD", "45°", "1.2.3"],
        ),
        (
            "speed",
            "[[type]]\nname = 't72'\ntop_speed".into(),
            &["30 mph", "70 km/h", "20m/s", "-20"],
        ),
        (
            "duration",
            "[[order]]\ncommand = 'pause'\ntime".into(),
            &["5s", "-5s", "1.5 min", "..s", "5"],
        ),
    ] {
        let forms = schema["definitions"][kind]["anyOf"].as_array().unwrap();
        let pattern =
            Regex::new(forms.iter().find_map(|it| it["pattern"].as_str()).unwrap()).unwrap();
        for value in values {
            let is_taken = check(format!("{start} = '{value}'")).status == Some(0);
            assert_eq!(pattern.is_match(value), is_taken, "{kind} {value}");
        }
    }
}
