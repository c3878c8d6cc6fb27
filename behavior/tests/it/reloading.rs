//! Running agents whose files change.

use cgf_behavior::{Note, SavedAgent, Status};

use crate::harness::{Run, load};

const FILE: &str = r#"
    [script.main]
    sequence = ["say('begin')", "leg()", "say('last')"]
    always = "say('main-always')"
    [machine.leg]
    locals.laps = 0
    state.out.do = "laps += 1; work('out', 10s); say('laps' + laps)"
    always = "say('leg-always')"
"#;

fn changed(from: &str, to: &str) -> Run {
    assert!(FILE.contains(from));
    let mut run = Run::new(FILE);
    run.until(4.0).reload(&FILE.replace(from, to));
    run.world.log.drain(..2);
    run
}

#[test]
fn a_script_keeps_its_place_when_tasks_are_added() {
    let mut run = changed(
        "\"leg()\",",
        "\"say('before')\", \"leg()\", \"say('after')\",",
    );
    assert_eq!(
        run.until(10.0).log(),
        "laps1 leg-always after last main-always"
    );
    assert_eq!(run.world.notes, []);
}

#[test]
fn new_locals_and_parallel_tasks_join_a_running_frame() {
    let mut run = changed(
        "locals.laps = 0",
        "locals = { new = 7, laps = 0 }\nparallel = \"say('' + new)\"",
    );
    assert!(run.until(10.0).log().starts_with("7 laps1"));
}

#[test]
fn a_state_whose_running_statement_changed_is_entered_again() {
    let mut run = changed("work('out', 10s)", "work('far', 20s)");
    assert_eq!(run.world.orders, [(2, 24_000_000)]);
    assert!(run.until(24.0).log().starts_with("far laps2"));
}

#[test]
fn a_stack_whose_state_is_gone_starts_again() {
    let run = changed("state.out", "state.away");
    assert_eq!(run.log(), "leg-always main-always begin out");
    assert_eq!(run.world.orders, [(2, 14_000_000)]);
    let why = "`leg.out` is gone or has changed; `main` starts again";
    assert_eq!(run.world.notes, [Note::Restarted(why.to_owned())]);
}

#[test]
fn an_agent_whose_behaviour_is_gone_fails() {
    let run = changed("script.main", "script.other");
    assert_eq!(
        (run.fault().code(), run.world.orders.len()),
        ("no_such_behavior", 0)
    );
}

#[test]
fn the_first_saved_format_still_loads_and_a_newer_one_is_refused() {
    let json = r#"{"version":1,"instant_us":0,"moves":3,"stacks":[{"frames":[
        {"behavior":"main","state":"leg()","statement":["leg()",0],"activity":"calling","entered_us":0},
        {"behavior":"leg","state":"out","statement":["work('out', 10s)",0],"activity":{"order":5},
         "entered_us":0,"values":{"laps":{"number":3.0}},
         "arguments":{"what":{"text":"out"},"time":{"number":10.0}}}]}]}"#;
    let restore = |json: &str| {
        serde_json::from_str::<SavedAgent>(json)
            .unwrap()
            .restore(&load(FILE))
    };
    let mut run = Run::of(load(FILE));
    run.agent = restore(json).unwrap();
    assert!(run.agent.order_ended(&run.library, 5, Ok(())));
    assert_eq!(run.step().status, Status::Completed);
    assert!(run.log().starts_with("laps3"));
    assert!(restore(&json.replace("\"version\":1", "\"version\":2")).is_err());
}
