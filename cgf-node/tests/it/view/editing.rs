//! The editor's changes to a behaviour file, which leave the rest of it as it was written.

use serde_json::{Value, json};

use super::{Page, site};

const SCENARIO: &str =
    "# Mine.\nBehaviors = [\"guard.toml\"] # the files\n\n[terrain]\nsize = 2000\n";
const GUARD: &str = r#"# Guards.
[machine.guard]

# First go there.
[machine.guard.state.Go]
DO = "speed(5)"   # not too fast
next = [
  # Fuel comes first.
  { when = "fuel() < 1", to = "end" },  # dry
  "stand",  # the usual way
]

[machine.guard.state.stand]
do = "halt()"

# Another.
[script.idle]
sequence = "wait(1h)"
"#;

fn draft(page: &Page, text: &str, changes: &[(&str, Value)]) -> Result<Value, String> {
    let step = |it: &str| it.parse::<usize>().map_or_else(|_| json!(it), Value::from);
    let changes = changes.iter().map(|(path, action)| {
        let path = format!("machine.guard.state.{path}");
        json!({"path": path.split('.').map(step).collect::<Vec<_>>(), "action": action})
    });
    page.call(
        "draft",
        json!({"file": "guard.toml", "text": text, "changes": changes.collect::<Vec<_>>()}),
    )
}

#[test]
fn a_change_touches_only_its_own_lines() {
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    let dry = "  # Fuel comes first.\n  { when = \"fuel() < 1\", to = \"end\" },  # dry\n";
    let usual = "  \"stand\",  # the usual way\n";
    let [both, swapped] = [[dry, usual].concat(), [usual, dry].concat()];
    for (path, action, old, new) in [
        ("go.next.1", json!("raise"), &*both, &*swapped),
        ("go.do", json!({"set": "speed(9)"}), "speed(5)", "speed(9)"),
        (
            "go.next.0.when",
            json!({"set": "false"}),
            "fuel() < 1",
            "false",
        ),
        ("go.next.1", json!({"set": "end"}), "\"stand\"", "\"end\""),
        ("go.next.0", json!("remove"), dry, ""),
        (
            "go.next.1",
            json!("remove"),
            "  \"stand\",  # the usual way\n",
            "",
        ),
        (
            "go.next",
            json!({"append": "end"}),
            "way\n",
            "way\n  \"end\",\n",
        ),
        (
            "stand.next",
            json!({"append": "go"}),
            "halt()\"\n",
            "halt()\"\nnext = [\"go\"]\n",
        ),
        ("stand.do", json!("remove"), "do = \"halt()\"\n", ""),
        ("go", json!({"rename": "drive"}), "state.Go", "state.drive"),
        (
            "rest",
            json!("create"),
            "\n# Another",
            "\n[machine.guard.state.rest]\n\n# Another",
        ),
    ] {
        let changed = draft(&page, GUARD, &[(path, action.clone())]).unwrap();
        assert_eq!(
            changed["text"].as_str().unwrap(),
            GUARD.replace(old, new),
            "{path}: {action}"
        );
    }
    let no_comma = GUARD.replace("\"stand\",", "\"stand\"");
    let raised = draft(&page, &no_comma, &[("go.next.1", json!("raise"))]).unwrap();
    assert_eq!(raised["text"], GUARD.replace(&both, &swapped));
    assert!(draft(&page, GUARD, &[("go.next", json!({"set": "end"}))]).is_err());
    assert!(draft(&page, GUARD, &[("go.next.7", json!("remove"))]).is_err());
    assert!(draft(&page, GUARD, &[("go", json!({"rename": "Stand"}))]).is_err());
}

#[test]
fn every_way_of_writing_a_machine_can_be_changed() {
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    let changes = [
        (
            "a.next",
            json!({"append": {"when": "fuel() < 1", "to": "c"}}),
        ),
        ("a.next.1", json!("raise")),
        ("c", json!("create")),
        ("c.do", json!({"set": "halt()\nsay('x')"})),
        ("a", json!({"rename": "z"})),
    ];
    let expected = json!({
        "z": {"next": [{"when": "fuel() < 1", "to": "c"}, {"to": "b"}]}, "b": {"do": "halt()"},
        "c": {"do": "halt()\nsay('x')"},
    });
    for text in [
        "[machine.guard]\nstate.a.next = { to = 'b' }\nstate.b.do = 'halt()'\n",
        "machine.guard.state = { a = { next = [{ to = 'b' }] }, b = { do = 'halt()' } }\n",
        "[[machine.guard.state.a.next]]\nto = 'b'\n[machine.guard.state.b]\ndo = 'halt()'\n",
        "[machine.guard.state.a.next]\nto = 'b'\n[machine.guard.state.b]\ndo = 'halt()'\n",
        "\u{FEFF}[Machine.Guard.State]\r\nA = { Next = { to = 'b' } }\r\nB = { do = 'halt()' }\r\n",
    ] {
        let changed = draft(&page, text, &changes).unwrap();
        let states = &changed["tree"]["machine"]["guard"]["state"];
        assert_eq!(states, &expected, "{}", changed["text"]);
        assert_eq!(
            states.as_object().unwrap().keys().next().unwrap(),
            "z",
            "{}",
            changed["text"]
        );
        assert_eq!(changed["findings"], json!([]), "{}", changed["text"]);
    }
}

#[test]
fn a_mistake_is_placed_and_is_never_saved() {
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    let text = GUARD.replace("fuel()", "fule()");
    let finding = draft(&page, &text, &[]).unwrap()["findings"][0].take();
    assert_eq!(
        finding["path"],
        json!(["machine", "guard", "state", "go", "next", 0, "when"])
    );
    assert!(finding["line"] == 9 && finding["message"].as_str().unwrap().contains("`fuel`"));
    let broken = draft(&page, "[machine\n", &[]).unwrap();
    assert!(broken["tree"].is_null() && broken["findings"][0]["line"] == 1);

    let save = |file: &str, text: &str, base: &str| {
        page.call("save", json!({"file": file, "text": text, "base": base}))
    };
    assert!(
        save("guard.toml", &text, GUARD)
            .unwrap_err()
            .contains("guard.toml:9:")
    );
    assert!(
        save("guard.toml", "", "what it was before")
            .unwrap_err()
            .starts_with("conflict")
    );
    assert!(
        save("scenario.toml", "", SCENARIO)
            .unwrap_err()
            .starts_with("file_exists")
    );
    assert_eq!(
        [
            folder.read("site/guard.toml"),
            folder.read("site/scenario.toml")
        ],
        [GUARD, SCENARIO]
    );
}

#[test]
fn saving_keeps_line_ends_and_names_a_new_file_in_the_scenario() {
    let crlf = |text: &str| text.replace('\n', "\r\n");
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", &crlf(GUARD))]);
    let page = Page::open(&folder, &[]);
    let text = GUARD.replace("speed(5)", "speed(9)");
    page.call(
        "save",
        json!({"file": "guard.toml", "text": text, "base": GUARD}),
    )
    .unwrap();
    assert_eq!(folder.read("site/guard.toml"), crlf(&text));

    // Each built-in file can be copied as it is, to be changed.
    let library = page.call("library", json!(null)).unwrap();
    let mut listed = "\"guard.toml\"".to_owned();
    for file in library["files"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["builtIn"] == true)
    {
        let name = file["name"].as_str().unwrap().replace("built-in ", "");
        page.call("save", json!({"file": name, "text": file["text"]}))
            .unwrap();
        listed += &format!(", \"{name}\"");
    }
    assert!(listed.contains("wander.toml"));
    assert_eq!(
        folder.read("site/scenario.toml"),
        SCENARIO.replace("\"guard.toml\"", &listed)
    );
    page.command("reload").unwrap();
}

#[test]
fn a_file_that_the_editor_added_outlasts_a_restore_and_a_save() {
    let tank = "[[entity]]\nname = 'A'\ntype = 't72'\nat = '9,9'\n";
    let scenario = format!("{SCENARIO}{tank}");
    let folder = site(&[("scenario.toml", &scenario), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    let added = json!({"file": "more.toml", "text": "[script.more]\nsequence = 'wait(1h)'\n"});
    page.call("save", added).unwrap();
    for command in ["reload", "behave A more", "checkpoint c", "restore c"] {
        page.node.ask(command);
    }
    assert_eq!(page.node.ask("show A")["behavior"], "more");
    page.node.stop();

    let page = Page::open(&folder, &["--restore", "c"]);
    page.command("save out.toml").unwrap();
    let saved = folder.read("site/out.toml");
    assert!(
        saved.starts_with("# Mine.") && saved.contains("more.toml"),
        "{saved}"
    );
}
