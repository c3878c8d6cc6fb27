//! The table of commands, and all that reads it.

use std::fmt::Write;

use cgf_sim::internal::{file_argument, takes_entity};
use cgf_sim::{LinkReport, Settings, keywords};

use crate::harness::{AMPLE, EQUATOR, Rig};

const MANUAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/console.md");
const TABLE_HEAD: &str = "| Usage | What it does |\n|---|---|\n";

/// `CGF_UPDATE_DOCS=1` writes the table into the manual.
#[test]
fn the_manual_lists_every_command_as_help_does() {
    let mut table = TABLE_HEAD.to_owned();
    for row in Rig::new(EQUATOR).ask("help").as_array().unwrap() {
        let usage = row["usage"].as_str().unwrap().replace('|', "\\|");
        writeln!(table, "| `{usage}` | {} |", row["effect"].as_str().unwrap()).unwrap();
    }
    let manual = std::fs::read_to_string(MANUAL).unwrap();
    let start = manual.find(TABLE_HEAD).unwrap();
    let end = start + manual[start..].find("\n\n").unwrap() + 1;
    if std::env::var_os("CGF_UPDATE_DOCS").is_some() {
        std::fs::write(MANUAL, [&manual[..start], &table, &manual[end..]].concat()).unwrap();
    } else {
        let advice = "run this test with CGF_UPDATE_DOCS=1";
        assert_eq!(manual[start..end], table, "{advice}");
    }
}

#[test]
fn every_command_has_one_row_with_its_help_and_its_usage() {
    let mut rig = Rig::new(EQUATOR);
    let name = |row: &serde_json::Value| {
        let usage = row["usage"].as_str().unwrap();
        usage.split(' ').next().unwrap().to_owned()
    };
    let all = rig.ask("help");
    for command in keywords(None) {
        // A second row with the same name would be listed, but never found.
        let listed = all.as_array().unwrap().iter();
        let listed: Vec<_> = listed.filter(|row| name(row) == command).collect();
        let explained = rig.ask(&format!("help {}", command.to_uppercase()));
        let explained: Vec<_> = explained.as_array().unwrap().iter().collect();
        assert!(
            !listed.is_empty() && explained.starts_with(&listed),
            "{command}"
        );

        if takes_entity(command) {
            let reason = rig.refusal(command).reason;
            let has_usage =
                |first| reason.contains(&format!("is missing (usage: {command} {first}"));
            assert!(has_usage("NAME") || has_usage("UNIT"), "{reason}");
        }
    }
}

#[test]
fn only_an_order_can_follow_then() {
    let mut rig = Rig::tank(&["create B t72 5000,5500 force opposing"]);
    for order in ["halt A", "gun A 5", "fire A B", "behave A wander"] {
        assert!(rig.ask(&format!("then {order}"))["order"].is_u64());
    }
    for command in ["status", "repair A", "barrage 100,100", "remove B"] {
        let reason = rig.refusal(&format!("then {command}")).reason;
        assert!(reason.ends_with("cannot follow `then`"), "{reason}");
    }
    assert_eq!(
        rig.refusal("then then halt A").reason,
        "`then` is not an order (usage: then ORDER...)"
    );
}

#[test]
fn the_program_learns_of_files_entities_and_reports_from_the_table() {
    let cut = |line| file_argument(line).map(|cut| [cut.before, cut.file, cut.after]);
    assert_eq!(cut("checkpoint a"), Some(["checkpoint ", "a", ""]));
    assert_eq!(cut("restore a # b"), Some(["restore ", "a", ""]));
    assert_eq!(
        cut(" View  SAVE \"é b.png\""),
        Some(["View  SAVE ", "é b.png", ""])
    );
    assert_eq!(
        cut("save a.toml replace"),
        Some(["save ", "a.toml", "replace"])
    );
    for line in [
        "",
        "save",
        "save # a",
        "view select a",
        "show a",
        "save \"a",
    ] {
        assert_eq!(cut(line), None, "{line}");
    }
    assert!(["halt", "Show", "trace"].into_iter().all(takes_entity));
    assert!(
        !["create", "barrage", "nonsense"]
            .into_iter()
            .any(takes_entity)
    );
    assert!(
        ["status", "Doctor # a", "metrics"]
            .into_iter()
            .all(LinkReport::is_read_by)
    );
    assert!(
        !["peers", "help status", ""]
            .into_iter()
            .any(LinkReport::is_read_by)
    );
}

#[test]
fn a_scenario_cannot_give_a_command_that_needs_a_client() {
    let open = |command: &str| {
        let scenario = format!("{EQUATOR}[[order]]\ncommand = \"{command}\"\n");
        Rig::open(scenario.as_bytes(), Settings::default(), AMPLE).err()
    };
    for command in [
        "wait 1",
        "step 1s",
        "restore a",
        "next A",
        "reload",
        "watch",
        "format json",
    ] {
        let error = open(command).unwrap();
        assert!(error.contains("is only for a console client"), "{error}");
    }
    for command in ["checkpoint a", "shutdown", "pause", "list", "# nothing"] {
        assert_eq!(open(command), None);
    }
}

#[test]
fn each_scope_sends_an_order_to_its_nodes() {
    let mut scenario = format!(
        "application = 100\n{EQUATOR}\
         [[entity]]\nname = \"Far one\"\ntype = \"m1a1\"\nat = \"100,100\"\napplication = 200\n"
    );
    let commands = [
        "CREATE Made m1a1 300,300",
        "then halt made",
        "halt \"far one\"",
        "barrage 900,900",
        "view scale 500",
    ];
    for command in commands {
        writeln!(scenario, "[[order]]\ntime = \"1s\"\ncommand = '{command}'").unwrap();
    }
    for (application, expected) in [(100, &[0, 1, 3, 4][..]), (200, &[2, 4]), (300, &[4])] {
        let mut settings = Settings::default();
        settings.link.application = application;
        let laydown = Rig::with(&scenario, settings).simulation.laydown();
        let orders = laydown["order"].as_array().unwrap().iter();
        let ours: Vec<_> = orders
            .map(|order| order["command"].as_str().unwrap())
            .collect();
        let expected: Vec<_> = expected.iter().map(|index| commands[*index]).collect();
        assert_eq!(ours, expected, "application {application}");
    }
}

#[test]
fn a_laydown_keeps_the_riders_and_what_was_built_or_removed() {
    let tables = "[[minefield]]\nname = 'Old'\npolygon = ['100,100', '200,200']\n\
        [[minefield]]\nname = 'Kept'\npolygon = ['100,300', '200,400']\n\
        [[unit]]\nname = 'P'\ntemplate = 'us-mech-platoon'\nat = '3000,3000'\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{tables}"));
    rig.tell(&[
        "remove Old",
        "minefield New 700,700 800,800 force opposing",
        "area Ford 10,10 90,90",
        "dismount P.1",
    ]);
    rig.run(60.0);
    let mut again = Rig::new(&rig.simulation.laydown().to_string());
    again.run(1.0);
    assert_eq!(again.ask("show P.2-1")["carrier"], "P-2");
    assert!(again.ask("show P.1-1")["carrier"].is_null());
    again.tell(&["remove Kept", "remove New", "remove Ford"]);
    again.refusal("remove Old");
}
