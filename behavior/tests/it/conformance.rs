//! The semantics of hierarchical state machines, one case a test.

use cgf_behavior::{Agent, Status};

use crate::harness::{Run, World, load};

/// A behaviour `b` of two states, with `extra` keys and this first action.
fn b(extra: &str, first: &str) -> String {
    format!(
        r#"
        [machine.b]
        {extra}
        state.one = {{ do = "{first}", next = "two" }}
        state.two = {{ do = "say('b2')" }}
        "#
    )
}

/// A `main` that calls `b`, and leaves for `target` once b1 has run.
const LEAVES_AFTER_B1: &str = r#"
    [machine.main]
    state.first = { do = "say('a1'); b()", next = [{ when = "said('b1')", to = "target" }] }
    state.target = { do = "say('target')" }
"#;

const CALLS_B: &str = "script.main.sequence = 'b()'\n";

const CATCHES: &str = r#"
    [script.main]
    sequence = ["b()", "say('a2')"]
    catch = "say('A-catch:' + error_code()); resume"
    always = "say('A-always')"
"#;

#[test]
fn a_call_runs_between_the_callers_states_and_takes_no_time() {
    let main = r#"
        [machine.main]
        state.one = { do = "say('a1')", next = "two" }
        state.two = { do = "b()", next = [{ to = "three" }] }
        state.three = { do = "say('a2')" }
    "#;
    let run = Run::new(&(main.to_owned() + &b("", "say('b1')")));
    assert_eq!(
        (run.log().as_str(), run.status),
        ("a1 b1 b2 a2", Status::Completed)
    );
}

#[test]
fn a_callers_transition_pops_the_callee_and_runs_its_always() {
    let b = b("always = \"say('B-always')\"", "say('b1')");
    assert_eq!(
        Run::new(&format!("{LEAVES_AFTER_B1}{b}")).log(),
        "a1 b1 B-always target"
    );
}

#[test]
fn the_lower_frame_wins_when_two_conditions_come_true_together() {
    let mut run = Run::new(
        r#"
        [machine.main]
        state.one = { do = "b()", next = { when = "flag('x')", to = "two" } }
        state.two.do = "say('A')"
        [machine.b]
        state.one.next = { when = "flag('x')", to = "two" }
        state.two.do = "say('B')"
        "#,
    );
    assert_eq!(run.flag("x", true).log(), "A");
}

const COUNTS: &str = r#"
    [machine.main.state.counting]
    do = "count()"
    next = [
      { when = "flag('leave')", to = "target" },
      { when = "flag('alarm')", to = "c", interrupt = true },
    ]
    [machine.main.state.target]
    do = "say('target')"

    [machine.count]
    locals.n = 0
    state.up.do = "n += 1; say('' + n); wait(10s)"
    state.up.next = [{ when = "done() and n < 3", to = "up" }, "end"]

    [script.c]
    sequence = "say('C'); wait(2s); say('C-ends')"
"#;

#[test]
fn an_interrupted_frame_goes_on_where_it_was() {
    let mut run = Run::new(COUNTS);
    assert_eq!(
        run.until(1.0).flag("alarm", true).until(60.0).log(),
        "1 C C-ends 2 3"
    );
}

#[test]
fn no_frame_under_an_interrupt_is_tried() {
    let mut run = Run::new(COUNTS);
    run.flag("alarm", true).until(1.0).flag("leave", true);
    assert_eq!(run.log(), "1 C");
    assert_eq!(run.until(2.0).log(), "1 C C-ends target");
}

#[test]
fn an_interrupt_fires_again_only_after_its_condition_was_false() {
    let mut run = Run::new(COUNTS);
    assert_eq!(run.flag("alarm", true).until(3.0).log(), "1 C C-ends");
    run.flag("alarm", false).flag("alarm", true).until(4.0);
    // It also counts if that happens while the interrupt runs.
    run.flag("alarm", false).flag("alarm", true).until(9.0);
    assert_eq!(run.log(), "1 C C-ends C C-ends C C-ends");
}

#[test]
fn frames_under_a_non_interruptible_one_wait_for_it() {
    let b = b("interruptible = false", "say('b1')");
    assert_eq!(
        Run::new(&format!("{LEAVES_AFTER_B1}{b}")).log(),
        "a1 b1 b2 target"
    );
}

#[test]
fn an_error_goes_to_the_caller_after_the_callees_always() {
    let b = b("always = \"say('B-always')\"", "flaky('b1', 1)");
    assert_eq!(
        Run::new(&format!("{CATCHES}{b}")).log(),
        "b1 B-always A-catch:jammed a2 A-always"
    );
}

#[test]
fn retry_runs_the_failed_action_again() {
    let b = b("catch = 'retry'", "flaky('b1', 2)");
    assert_eq!(Run::new(&format!("{CALLS_B}{b}")).log(), "b1 b1 b1 b2");
}

#[test]
fn retry_gives_up_after_its_count() {
    let run = Run::new(&format!(
        "{CALLS_B}{}",
        b("catch = 'retry(1)'", "flaky('b1', 2)")
    ));
    assert_eq!(
        (run.log().as_str(), run.fault().code()),
        ("b1 b1", "jammed")
    );
}

#[test]
fn resume_goes_on_after_the_failed_action() {
    let b = b("catch = 'resume'", "flaky('b1', 9)");
    assert_eq!(Run::new(&format!("{CALLS_B}{b}")).log(), "b1 b2");
}

#[test]
fn rethrow_ends_the_frame_and_passes_the_error_on() {
    let keys = "catch = \"say('B-catch'); rethrow\"\nalways = \"say('B-always')\"";
    let run = Run::new(&format!("{CATCHES}{}", b(keys, "flaky('b1', 1)")));
    assert_eq!(run.log(), "b1 B-catch B-always A-catch:jammed a2 A-always");
}

#[test]
fn a_catch_that_takes_time_is_not_interrupted() {
    let b = b(
        "catch = \"wait(5s); say('caught'); resume\"",
        "flaky('b1', 1)",
    );
    let mut run = Run::new(&format!("{LEAVES_AFTER_B1}{b}"));
    assert_eq!(run.until(4.0).log(), "a1 b1");
    assert_eq!(run.until(5.0).log(), "a1 b1 caught target");
}

#[test]
fn a_failed_condition_that_is_resumed_counts_as_false() {
    let mut run = Run::new(
        r#"
        [machine.main]
        catch = "say(error()); resume"
        state.one.next = [{ when = "1 / time() > 0", to = "end" }, { when = "flag('x')", to = "end" }]
        "#,
    );
    assert_eq!(run.log(), "division by zero");
    assert_eq!(run.until(1.0).status, Status::Completed);
}

#[test]
fn always_runs_innermost_first_when_the_host_stops_the_agent() {
    let b = b("always = \"say('B-always')\"", "work('b1', 9)");
    let mut run = Run::new(&format!("{CATCHES}{b}"));
    run.agent.stop(&run.library, &mut run.world);
    assert_eq!(run.log(), "b1 B-always A-always");
    assert_eq!(
        (run.world.orders.len(), &run.step().status),
        (0, &Status::Idle)
    );
}

const VARIANTS: &str = r#"
    [descriptors]
    expertise = ["low", "low/conscript", "high"]
    morale = ["poor", "poor/broken"]

    [script.main]
    sequence = "say('root')"
    variant.low = { for.expertise = "low", sequence = "say('low'); wait(1s); say('still-low')" }
    variant.broken = { for.morale = "broken", sequence = "say('broken')" }

    [script.twice]
    sequence = ["main()", "main()"]
"#;

fn described(descriptors: &[(&str, &str)]) -> String {
    let mut run = Run::of(load(VARIANTS));
    for (tree, value) in descriptors {
        run.agent.describe(&run.library, tree, value).unwrap();
    }
    run.step().log()
}

#[test]
fn a_variant_fits_agents_at_or_below_its_node() {
    let chosen = ["low", "high", "conscript"].map(|it| described(&[("expertise", it)]));
    assert_eq!(chosen, ["low", "root", "low"]);
}

#[test]
fn the_first_tree_decides_between_variants() {
    assert_eq!(described(&[("morale", "broken")]), "broken");
    assert_eq!(
        described(&[("morale", "broken"), ("expertise", "low")]),
        "low"
    );
}

#[test]
fn a_changed_descriptor_changes_only_later_calls() {
    let mut run = Run::of(load(VARIANTS));
    run.agent.stop(&run.library, &mut run.world);
    run.agent
        .describe(&run.library, "expertise", "low")
        .unwrap();
    run.start("twice");
    run.step();
    run.agent
        .describe(&run.library, "expertise", "high")
        .unwrap();
    assert_eq!(run.until(5.0).log(), "low still-low root");
}

#[test]
fn spinning_and_endless_calls_stop_only_their_own_agent() {
    let library = load(
        r#"
        machine.spin = { catch = "resume", state = { a.next = "b", b.next = "a" } }
        script.dive = { catch = "resume", sequence = "dive()" }
        plans.rush = { every = 0, plan.p = { when = true, step = "", until = false } }
        script.calm.sequence = "say('fine')"
        "#,
    );
    let mut world = World::default();
    let [spin, dive, rush, calm] = ["spin", "dive", "rush", "calm"].map(|name| {
        let mut agent = Agent::default();
        agent
            .start(&library, &library.call(name, &[]).unwrap())
            .unwrap();
        agent.step(&library, &mut world)
    });
    for (status, frames) in [(spin, 1), (dive, 32), (rush, 1)] {
        let Status::Failed(fault) = status else {
            panic!("{status:?}")
        };
        assert_eq!((fault.code(), fault.stack().len()), ("limit", frames));
    }
    assert_eq!(
        (calm, world.log),
        (Status::Completed, vec!["fine".to_owned()])
    );
}

#[test]
fn an_uncaught_error_shows_the_stack_with_lines() {
    let run = Run::new(&format!(
        "{CALLS_B}{}",
        b("", "fail('no fuel', code = 'dry')")
    ));
    assert_eq!(
        (run.fault().code(), run.fault().reason()),
        ("dry", "no fuel")
    );
    assert_eq!(
        run.fault().stack(),
        ["main.b() (test.toml:1)", "b.one (test.toml:5)"]
    );
}
