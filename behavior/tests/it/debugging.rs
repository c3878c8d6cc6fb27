//! Seeing inside an agent.

use cgf_behavior::{Note, Status};

use crate::harness::{Run, load};

const FILE: &str = r#"
[machine.main]
locals.patience = 2
state.watch.next = [
  { when = "flag('x') and patience < 1", to = "act" },
  { when = "flag(\"y\")", to = "act", interrupt = true },
]
state.act.do = "say('act')"
"#;

#[test]
fn the_trace_says_which_condition_fired_and_why() {
    let mut run = Run::new(FILE);
    run.flag("x", true).world.tracing = true;
    assert!(
        run.agent
            .set(&run.library, "patience", true.into())
            .is_err()
    );
    run.agent.set(&run.library, "Patience", 0.5.into()).unwrap();
    let due = [
        "main.watch: `flag('x') and patience < 1` is true: flag('x') = true, patience = 0.5",
        "main.act: entered",
        "main.act: say('act')",
        "main.act: ends",
    ];
    assert_eq!(
        run.step().world.notes,
        due.map(|it| Note::Trace(it.to_owned()))
    );
}

#[test]
fn a_breakpoint_stops_before_its_state_acts() {
    let mut run = Run::new(FILE);
    run.world.breakpoint = Some("act");
    assert_eq!(
        (run.flag("y", true).log().as_str(), &run.status),
        ("", &Status::Break)
    );
    let stacks = run.agent.stacks(&run.library);
    let frames: Vec<_> = stacks[0]
        .frames
        .iter()
        .map(|it| (it.state, it.role, it.line))
        .collect();
    assert_eq!(frames, [("watch", "call", 4), ("act", "interrupt", 8)]);
    assert_eq!(stacks[0].frames[0].values, [("patience", &2.0.into())]);
    assert_eq!(run.step().log(), "act");
}

#[test]
fn a_behaviour_is_drawn_as_a_graph() {
    let dot = load(FILE).graphviz("main").unwrap();
    assert!(
        dot.contains(r#"v0_1 [label="act\nsay('act')\l", peripheries=2];"#),
        "{dot}"
    );
    assert!(
        dot.contains(r#"v0_0 -> v0_1 [label="flag(\"y\")", style=dashed];"#),
        "{dot}"
    );
}
