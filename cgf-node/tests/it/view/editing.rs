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

    let added = json!({"file": "more.toml", "text": "[script.more]\nsequence = 'halt()'\n"});
    page.call("save", added.clone()).unwrap();
    page.call("save", added)
        .expect("the same save may come twice");
    assert_eq!(
        folder.read("site/scenario.toml"),
        SCENARIO.replace("\"guard.toml\"", "\"guard.toml\", \"more.toml\"")
    );
}

#[test]
fn removing_a_part_leaves_the_comments_about_other_things() {
    let go = "[machine.guard.state.go]\n# Slowly.\ndo = 'speed(5)'\nnext = 'stand'\n";
    let stand = "# It stands.\n[machine.guard.state.stand]\n# Hard.\ndo = 'halt()' # now\n\n";
    let text = format!(
        "# Guards.\n{go}# do = 'speed(9)'\n\n# --- Resting ---\n\n{stand}\
         [machine.guard.state.rest]\n# About the rest.\n[machine.guard.state.last]\n# The end.\n"
    );
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    for (path, gone) in [
        ("stand", stand),
        ("go", go),
        ("go.do", "do = 'speed(5)'\n"),
        ("last", "[machine.guard.state.last]\n"),
    ] {
        let changed = draft(&page, &text, &[(path, json!("remove"))]).unwrap();
        assert_eq!(changed["text"], text.replace(gone, ""), "{path}");
    }
}

#[test]
fn each_built_in_behaviour_is_copied_alone_and_can_be_had_back() {
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    let library = page.call("library", json!(null)).unwrap();
    let built_ins = library["builtIns"].as_array().unwrap();
    let words = library["palette"].as_array().unwrap();
    let behaviors = words.iter().filter(|it| it["topic"] == "Behaviours");
    assert_eq!(built_ins.len(), behaviors.count() - 2);
    // Together the copies define nothing twice, and lack nothing.
    let mut all = String::new();
    for copy in built_ins {
        let (name, text) = (
            copy["name"].as_str().unwrap(),
            copy["text"].as_str().unwrap(),
        );
        let (head, tables) = text.split_once("\n\n").unwrap();
        assert!(head.ends_with(&format!("overrides = [\"{name}\"]")));
        // In a user's file, a behaviour would hide the action that it means to call.
        assert_eq!(words.iter().filter(|it| it["name"] == name).count(), 1);
        all += tables;
    }
    let reviewed = page.call("draft", json!({"file": "all.toml", "text": all}));
    let findings = reviewed.unwrap()["findings"].take();
    let is_warning =
        |it: &Value| it["fatal"] == false && it["message"].to_string().contains("takes the place");
    assert!(
        findings[0].is_object() && findings.as_array().unwrap().iter().all(is_warning),
        "{findings}"
    );

    let copy = built_ins
        .iter()
        .find(|it| it["name"] == "drill_duck")
        .unwrap();
    let text = copy["text"].as_str().unwrap().replace("25", "35");
    page.call("save", json!({"file": "duck.toml", "text": text}))
        .unwrap();
    page.command("reload").unwrap();
    assert!(
        page.command("graph drill_duck")
            .unwrap()
            .to_string()
            .contains("35")
    );
    page.call(
        "save",
        json!({"file": "duck.toml", "text": "version = 1\n", "base": text}),
    )
    .unwrap();
    assert!(!folder.path("site/duck.toml").exists());
    assert_eq!(folder.read("site/scenario.toml"), SCENARIO);
}

const USERS: &str = r#"behaviors = ["guard.toml", "users.toml"]
[terrain]
size = 2000
[[entity]]
name = "idle"  # idle
type = "t72"
at = "900,900"
behavior = "Idle"
[[order]]
time = "1m"
command = 'then behave "idle" idle'
"#;
const CALLERS: &str = r#"[script.caller]
about = "idle()"
sequence = ["say('idle'); IDLE", "if true then { idle() }\nidle()", "command(\"idle\") # idle"]
parallel = { idle = "idle()" }
[script.idle.variant.green]
for = { expertise = "low" }
sequence = "halt()"
[machine.own]
state.idle.next = [{ when = "fuel() < 1", to = "idle", interrupt = true }]
[machine.other]
state.a.next = [{ when = "fuel() < 1", to = "idle", interrupt = true }]
"#;

#[test]
fn the_users_of_a_behaviour_follow_its_new_name_or_are_named() {
    let folder = site(&[
        ("scenario.toml", USERS),
        ("guard.toml", GUARD),
        ("users.toml", CALLERS),
    ]);
    let page = Page::open(&folder, &["--paused"]);
    let save = |text: &str| {
        page.call(
            "save",
            json!({"file": "guard.toml", "text": text, "base": GUARD}),
        )
    };
    let refusal = save(&GUARD.replace("script.idle", "script.lazy")).unwrap_err();
    for user in [
        "scenario.toml:8:",
        "scenario.toml:11:",
        "users.toml:3:",
        "users.toml:11:",
    ] {
        assert!(refusal.contains(user), "{refusal}");
    }
    assert_eq!(folder.read("site/guard.toml"), GUARD);

    page.node.ask("step 1s");
    save(&GUARD.replace("[script.idle]", "[script.lazy]\nformerly = 'idle'")).unwrap();
    assert_eq!(
        folder.read("site/scenario.toml"),
        USERS
            .replace("\"Idle", "\"lazy")
            .replace("\" idle'", "\" lazy'")
    );
    let callers = r#"[script.caller]
about = "idle()"
sequence = ["say('idle'); lazy", "if true then { lazy() }\nlazy()", "command(\"lazy\") # idle"]
parallel = { idle = "lazy()" }
[script.lazy.variant.green]
for = { expertise = "low" }
sequence = "halt()"
[machine.own]
state.idle.next = [{ when = "fuel() < 1", to = "idle", interrupt = true }]
[machine.other]
state.a.next = [{ when = "fuel() < 1", to = "lazy", interrupt = true }]
"#;
    assert_eq!(folder.read("site/users.toml"), callers);
    folder.run(&["check", "site/scenario.toml"]).ok();
    // The node that is running goes on, and can start again, under the new name.
    for command in ["reload", "reset"] {
        page.node.ask(command);
        page.node.ask("step 1s");
        assert_eq!(page.node.ask("stack idle")["behavior"], "lazy", "{command}");
    }
}

#[test]
fn a_save_that_would_stop_the_scenario_from_starting_is_refused() {
    let scenario = USERS.replace(", \"users.toml\"", "");
    let folder = site(&[("scenario.toml", &scenario), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    let text = format!("{GUARD}params.span = 'number'\n");
    let saving = json!({"file": "guard.toml", "text": text, "base": GUARD});
    let refusal = page.call("save", saving).unwrap_err();
    assert!(
        refusal.contains("scenario.toml:8:") && refusal.contains("`span` is missing"),
        "{refusal}"
    );
    assert_eq!(folder.read("site/guard.toml"), GUARD);
}

#[test]
fn a_taken_name_and_a_bare_entity_are_explained() {
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    for (text, advice) in [
        (
            format!("{GUARD}[script.idle]\n"),
            "`idle` is already defined",
        ),
        (
            GUARD.replace("fuel()", "distance(me, Enemy)"),
            "write entity('Enemy')",
        ),
    ] {
        let findings = draft(&page, &text, &[]).unwrap()["findings"].to_string();
        assert!(findings.contains(advice), "{findings}");
    }
}

#[test]
fn a_breakpoint_follows_a_state_that_is_renamed_in_the_file() {
    let folder = site(&[("scenario.toml", SCENARIO), ("guard.toml", GUARD)]);
    let page = Page::open(&folder, &[]);
    page.node.ask("break guard.stand");
    folder.write("site/guard.toml", GUARD.replace("stand", "stay"));
    page.node.ask("reload");
    assert_eq!(page.node.ask("break")[0]["state"], "guard.stay");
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
