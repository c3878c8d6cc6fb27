//! What an author is told about a file.

use cgf_behavior::{Library, Source};

use crate::harness::{Run, vocabulary};

fn messages(file: &str) -> String {
    match Library::check(vocabulary(), &[Source::new("f", file)]) {
        Ok((_, warnings)) => warnings
            .iter()
            .map(|it| format!("warning {it}\n"))
            .collect(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_mistake_in_code_is_placed_and_explained() {
    for (code, column, message) in [
        (
            "sya('x')",
            0,
            "unknown action or behaviour `sya`; did you mean `say`?",
        ),
        (
            "say(cuont)",
            4,
            "unknown name `cuont`; did you mean `count`?",
        ),
        (
            "if falg('x') then finish",
            3,
            "unknown question `falg`; did you mean `flag`?",
        ),
        (
            "work('x', 'y')",
            10,
            "`time` must be a number, but this is text",
        ),
        (
            "work('x')",
            0,
            "`time` is missing from `work(what: text, time: duration)`",
        ),
        ("work('x', tmie = 1)", 10, "did you mean `time`?"),
        ("say('x', 1)", 9, "one argument too many"),
        ("paint(gren)", 6, "did you mean `green`?"),
        ("if count = 1 then finish", 9, "to compare, write `==`"),
        ("if count then finish", 3, "must be true or false"),
        ("if 1 < count < 3 then finish", 13, "cannot be chained"),
        ("if done then finish", 3, "`done` needs brackets"),
        ("wait(10m)", 5, "could be metres or minutes"),
        ("say(‘x’)", 4, "straight quotes"),
        ("say('x'", 7, "expected `,` or `)`, but it ends here"),
        ("say('x') say('y')", 9, "expected `;` or a new line"),
        ("limit = 2", 0, "is a parameter"),
        ("flag('x')", 0, "only gives a value"),
        ("retry", 0, "only be used in `catch`"),
        ("main(limit = 11)", 0, "must be from 0 to 9"),
        (r#"say(\"\u00e9\" + nope)"#, 17, "unknown name `nope`"),
    ] {
        let file = format!(
            "[script.main]\nparams.limit = {{ default = 1, min = 0, max = 9 }}\nlocals.count = 0\n\
             sequence = \"{code}\""
        );
        let (found, place) = (messages(&file), format!("f:4:{}: ", 13 + column));
        assert!(
            found.starts_with(&place) && found.contains(message),
            "{code}: {found}"
        );
    }
}

#[test]
fn a_mistake_in_the_layout_is_placed_and_explained() {
    for (file, due) in [
        (
            "[machin.a]",
            "f:1:2: unknown key `machin`; did you mean `machine`?",
        ),
        (
            "version = 2",
            "f:1:11: this build reads behaviour files of version 1",
        ),
        (
            "[machine.a]\nstate.b.next = 'ned'",
            "f:2:17: unknown state `ned`; did you mean `end`?",
        ),
        (
            "[machine.take-cover]",
            "f:1:10: `take-cover` cannot be a name",
        ),
        (
            "script.wait.sequence = ''",
            "f:1:8: `wait` is already a word",
        ),
        (
            "script.a.sequence = ''\nrules.a.rule = ''",
            "is already defined at f:",
        ),
        (
            "[script.a]\nparams.x = 'postion'",
            "f:2:13: unknown type `postion`; did you mean `position`?",
        ),
        (
            "[script.a]\nsequence = '''\n  finish\n  oops()\n'''",
            "f:4:3: unknown action",
        ),
        (
            "[script.a]\nsequence = ''\nalways = 'wait(1)'",
            "f:3:11: `always` runs in an instant",
        ),
        (
            "rules.a.rule = 'if true then finish; finish'",
            "f:1:38: this is outside the rule's `if`",
        ),
        (
            "inference.i.rules = ['if a then b', 'if b then a']",
            "f:1:22: this rule rests on",
        ),
        (
            "net.n = { layers = [1, 1], weights = [1] }",
            "f:1:5: these layers need 2 weights, not 1",
        ),
        ("[script.a]\nsequence = say('x')", "f:2:12: "),
        (
            "machine.a.state = { b = {}, c = {} }",
            "warning f:1:29: `c` can never be reached",
        ),
        (
            "descriptors.d = ['x']\nscript.a.sequence = 'b()'\nscript.b.variant.v = { for.d = 'x', sequence = '' }",
            "warning f:2:22: no variant of `b` fits an agent with no descriptors",
        ),
    ] {
        assert!(messages(file).contains(due), "{file}: {}", messages(file));
    }
}

#[test]
fn several_mistakes_are_shown_at_once_with_their_lines() {
    let file = "[script.a]\nsequence = [\n  'one()',\n  'wait(two)',\n]";
    let error = Library::load(vocabulary(), &[Source::new("f", file)]).unwrap_err();
    assert_eq!(error.mistakes.len(), 2);
    assert!(
        format!("{error:#}").ends_with("\n    'wait(two)',\n          ^"),
        "{error:#}"
    );
}

#[test]
fn nesting_and_size_are_limited() {
    for code in [
        "(".repeat(5_000),
        "1+".repeat(5_000) + "1",
        "-".repeat(5_000),
        "x".repeat(20_000),
    ] {
        assert!(messages(&format!("script.a.sequence = 'wait({code})'")).contains("limit of"));
    }
    assert!(
        messages(&format!(
            "script.a.sequence = '{}'",
            "if true then ".repeat(999)
        ))
        .contains("limit of")
    );
    let rules = "'if true then finish',".repeat(256);
    let sets: String = (0..40)
        .map(|it| format!("rules.r{it}.rule = [{rules}]\n"))
        .collect();
    assert!(messages(&sets).contains("limit of 1000000 transitions"));
    assert!(messages(&"#".repeat(5 << 20)).contains("limit of 4 MiB"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let file = "\u{FEFF}[Script.MAIN]\r\nSequence = '''\r\n SAY('Hi')\r\n Paint(RED) '''\r\n";
    assert_eq!(Run::new(file).log(), "Hi red");
}

#[test]
fn a_later_file_can_replace_or_extend_only_a_replaceable_one() {
    let built_in = Source::new(
        "built-in",
        "descriptors.skill = ['low']\nscript.main.sequence = \"say('old')\"",
    );
    let replaces = Source::new("mine", "script.main.sequence = \"say('new')\"");
    let extends = Source::new(
        "mine",
        "rules.main.variant.v = { for.skill = 'low', rule = \"say('low')\" }",
    );
    assert!(Library::load(vocabulary(), &[built_in.clone(), replaces.clone()]).is_err());
    for (mine, due) in [(replaces, "new"), (extends, "low")] {
        let mut run =
            Run::of(Library::load(vocabulary(), &[built_in.clone().replaceable(), mine]).unwrap());
        run.agent.describe(&run.library, "skill", "low").unwrap();
        assert_eq!(run.step().log(), due);
    }
}
