//! A user's file goes on meaning the same when the host's own files gain the names that it uses.

use cgf_behavior::{Expression, Library, Source, Type, Vocabulary, Word};

use crate::harness::{Run, World};

/// Only `first` and `rank` were in the host's first release.
const HOST: &str = r#"
variables.mood = "text = 'calm'"
messages.hello = "number"
blackboard.team.size = 3
descriptors = { rank = ["low"], grade = ["fine"] }

[inference.guess]
evidence.sure = "true"
rules = ["if sure then right with 1"]

[script.later]
params.pause = 0
params.whose = "text = mood"
sequence = """
  say('later ' + whose + ' ' + team.size + ' ' + guess.right); send(me, hello, 1); paint(red)
  become(grade, fine); graded(); order('later'); say(amber)
"""

[script.graded]
sequence = "say('plain')"
variant.good = { for = { grade = "fine" }, sequence = "say('fine')" }

[defaults.later]
pause = 1

[script.first]
sequence = "later(pause = 2)"
"#;
const HOSTS_LOG: [&str; 5] = ["later calm 3 1", "red", "fine", "later", "amber"];

fn library(user: &str) -> Library {
    let mut vocabulary = Vocabulary::new([
        Word::action("say(what: text)", "Logs."),
        Word::question("light() -> amber|green", "Never asked."),
        Word::question(
            "dark() -> boolean",
            "Never asked: the harness acts by position.",
        ),
        Word::action("paint(color: red|green)", "Logs the colour."),
        Word::action("order(behavior: text)", "Logs the behaviour's name."),
    ]);
    vocabulary.share_only(&["first"], &["rank"], &["green"]);
    if user.contains("# area") {
        vocabulary.define("amber", [1.0, 2.0].into());
    }
    let host = Source::new("host.toml", HOST).replaceable();
    let library = Library::load(vocabulary, &[host, Source::new("user.toml", user)]);
    library.unwrap_or_else(|error| panic!("{user}: {error:#}"))
}

/// What is logged by the user's own statements, and then by the host's `first`.
fn log(declarations: &str, statements: &str) -> Vec<String> {
    let user = format!("{declarations}\n[script.main]\nsequence = \"{statements}; first()\"");
    let mut run = Run::of(library(&user));
    run.step();
    run.world.log
}

#[test]
fn a_name_that_the_host_gained_later_stays_the_users_and_the_host_keeps_its_own() {
    let cases = [
        ("", "say('mine')"),
        ("variables.mood = 5", "if mood == 5 then say('mine')"),
        ("variables.mood = \"text = 'mine'\"", "say(mood)"),
        ("variables = { red = 1, amber = 2 }", "say('mine')"),
        (
            "messages.hello = 'text'",
            "send(me, hello, 'a'); say('mine')",
        ),
        ("blackboard.team.size = \"text = 'mine'\"", "say(team.size)"),
        (
            "blackboard.guess.right = \"text = 'mine'\"",
            "say(guess.right)",
        ),
        (
            "descriptors.grade = ['poor/fine']",
            "become(grade, poor); say('mine')",
        ),
        ("script.guess.sequence = \"say('mine')\"", "guess()"),
        ("script.graded.sequence = \"say('mine')\"", "graded()"),
        (
            "script.graded.variant.all = { for = {}, sequence = \"say('mine')\" }",
            "graded()",
        ),
        ("# area", "if amber.x == 1 then say('mine')"),
    ];
    for (declarations, statements) in cases {
        let log = log(declarations, statements);
        assert_eq!(log[0], "mine", "{declarations}");
        assert_eq!(log[1..], HOSTS_LOG, "{declarations}");
    }
}

#[test]
fn the_hosts_code_names_its_own_behaviour_in_calls_defaults_and_text() {
    let own = "script.later.sequence = \"say('mine')\"\nscript.builtin_later.sequence = 'wait(1)'";
    let kept = "builtin_builtin_later";
    let expected = ["mine", "later calm 3 1", "red", "fine", kept, "amber"];
    assert_eq!(log(own, "later()"), expected);
    assert_eq!(library(own).behavior(kept).unwrap().parameters().len(), 2);
}

#[test]
fn a_first_name_is_replaced_and_a_later_one_only_when_the_file_says_so() {
    let first = "script.first.sequence = \"say('mine')\"";
    assert_eq!(log(first, "say('main')"), ["main", "mine"]);
    let graded = "overrides = ['graded']\nscript.graded.sequence = \"say('mine')\"";
    assert_eq!(log(graded, "say('main')")[3], "mine");
}

#[test]
fn an_entity_keeps_its_name_when_an_answer_gains_it() {
    let library = library("");
    let value = |code| {
        let entity = |_: &str| Some("7".to_owned());
        let expression = Expression::compile(&library, code, Type::Any, &entity).unwrap();
        expression.evaluate(&library, &mut World::default())
    };
    assert_eq!(value("amber"), Ok(7.0.into()));
    assert_eq!(value("green"), Ok("green".into()));
}
