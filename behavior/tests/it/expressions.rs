//! The expression language.

use cgf_behavior::{Expression, Type};

use crate::harness::Run;

fn value(code: &str) -> String {
    let mut run = Run::new("variables.goal = 'position'\nscript.main.sequence = 'wait(1h)'");
    match run.agent.evaluate(&run.library, &mut run.world, code) {
        Ok(value) => value.show(&|_| "me".to_owned()),
        Err(fault) => fault.to_string(),
    }
}

#[test]
fn expressions_have_these_values() {
    for (code, due) in [
        ("1 + 2 * 3 - 8 / 4 / 2", "6"),
        ("-7 % 3", "2"),
        ("NOT 1 > 2 And !false || false", "true"),
        ("false and 1 / 0 > 0", "false"),
        ("1 < 2 ? 'a' : 'b'", "'a'"),
        (
            "[250ms, 2min, 1h, 36km/h, 1.5km, 1e3, round(1rad)]",
            "[0.25, 120, 3600, 10, 1500, 1000, 57]",
        ),
        ("2 * (1, 2) + (10, 10) / 5 - (1, 1)", "(3, 5)"),
        ("distance((1, 1), (4, 5)) + (7, 8).y", "13"),
        ("bearing((0, 0), (-1, 0))", "270"),
        ("offset((0, 0), 30, 10)", "(5, 8.66)"),
        ("inside((1, 1), [(0, 0), (4, 0), (0, 4)])", "true"),
        ("inside((3, 3), [(0, 0), (4, 0), (0, 4)])", "false"),
        ("inside((3, 3), [(4, 0), (0, 4)])", "true"),
        ("center([(0, 0), (4, 2)])", "(2, 1)"),
        ("without(append([1, 2], 3), 1)[1]", "3"),
        ("contains([me], me) and length([]) == 0", "true"),
        ("clamp(abs(-9), min(1, 2), max(sqrt(16), floor(2.9)))", "4"),
        (
            "'at ' + (1, 2) + \" # \" + true # a comment",
            "'at (1, 2) # true'",
        ),
        ("goal == nothing", "true"),
        ("distance(goal, (0, 0))", "`from` of `distance` is nothing"),
        ("[1][1]", "a list of 1 has no item 1; the first is 0"),
        ("1e300 * 1e300", "a number is too large"),
    ] {
        assert_eq!(value(code), due, "{code}");
    }
}

#[test]
fn an_expression_with_no_agent_cannot_ask_about_one() {
    let mut run = Run::new(
        "script.main.sequence = 'wait(1h)'\ninference.i = { evidence.a = \"flag('x')\", rules = 'if a then b' }",
    );
    let shorthand = |name: &str| (name == "noon").then(|| "12h".to_owned());
    let compile = |code| Expression::compile(&run.library, code, Type::Boolean, &shorthand);
    assert!(compile("i.b > 0").is_err());
    let early = compile("time() < Noon").unwrap();
    assert!(
        compile("true and flag('x')")
            .unwrap_err()
            .to_string()
            .contains("1:10: `flag` is about")
    );
    assert_eq!(
        early.evaluate(&run.library, &mut run.world),
        Ok(true.into())
    );
}
