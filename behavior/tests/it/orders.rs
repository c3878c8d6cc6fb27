//! Actions that take time, timers, and what wakes an agent.

use cgf_behavior::{Fault, Status};

use crate::harness::{FLAGS, Run, load};

const TRAVELS: &str = r#"
    [script.main]
    sequence = ["work('go', 10s)", "say('there@' + time())"]
    on = { when = "flag('alarm')", do = "work('hide', 5s)" }
    until = "flag('recall')"
"#;

#[test]
fn a_suspended_order_is_taken_up_with_what_was_left() {
    let mut run = Run::new(TRAVELS);
    run.until(4.0).flag("alarm", true);
    assert_eq!(run.world.orders, [(2, 9_000_000)]);
    assert_eq!(run.until(60.0).log(), "go hide go there@15");
}

#[test]
fn leaving_a_state_cancels_its_order() {
    let mut run = Run::new(TRAVELS);
    run.flag("recall", true);
    assert_eq!((run.status, run.world.orders), (Status::Completed, vec![]));
}

#[test]
fn a_failed_order_is_an_error() {
    let mut run = Run::new(TRAVELS);
    assert!(!run.agent.order_ended(&run.library, 7, Ok(())));
    assert!(
        run.agent
            .order_ended(&run.library, 1, Err(Fault::new("no_route", "blocked")))
    );
    assert_eq!(run.step().fault().code(), "no_route");
}

#[test]
fn orders_that_end_at_once_cannot_hold_time_still() {
    let mut run = Run::new("script.main = { sequence = \"work('x', 0)\", repeat = true }");
    assert_eq!(run.until(1.0).fault().code(), "limit");
}

#[test]
fn an_agent_that_waits_on_events_is_never_stepped() {
    let mut run = Run::new("script.main.sequence = \"wait_until(flag('x') and said('y'))\"");
    assert_eq!(run.status, Status::Waiting { until_us: None });
    assert!(run.agent.awaits(FLAGS));
    assert_eq!(run.until(1_000.0).steps, 1);
    // Now the polled half of the condition matters.
    assert_eq!(run.flag("x", true).until(1_010.0).steps, 12);
}

#[test]
fn polls_are_spread_over_the_second() {
    let library = load("script.main.sequence = \"wait_until(said('y'))\"");
    let mut tenths = [0; 10];
    for me in 0..1_000 {
        let mut run = Run::of(library.clone());
        run.world.me = me;
        let Status::Waiting {
            until_us: Some(until_us),
        } = run.step().status
        else {
            panic!()
        };
        tenths[(until_us - 1) as usize / 100_000] += 1;
    }
    assert!(
        tenths.iter().all(|count| (60..140).contains(count)),
        "{tenths:?}"
    );
}

#[test]
fn after_wakes_at_exactly_its_time() {
    let mut run = Run::new(
        "script.main.sequence = [{ do = '', until = 'after(2500ms)' }, \"say('' + time())\"]",
    );
    assert_eq!((run.until(9.0).log().as_str(), run.steps), ("2.5", 2));
}

#[test]
fn parallel_tasks_share_variables_and_end_with_their_frame() {
    let mut run = Run::new(
        r#"
        variables.spotted = false
        [script.main]
        sequence = ["crew()", "say('after')", "wait(1h)"]
        [script.crew]
        sequence = "wait_until(spotted); say('driver'); wait(1s)"
        parallel = { commander = "wait(2s); spotted = true", gunner = "gun()" }
        [script.gun]
        sequence = "work('aim', 1h)"
        always = "say('safe')"
        "#,
    );
    let names: Vec<_> = run
        .agent
        .stacks(&run.library)
        .iter()
        .map(|it| it.name)
        .collect();
    assert_eq!(names, ["main", "commander", "gunner"]);
    assert_eq!(run.until(2.0).log(), "aim driver");
    assert_eq!(run.until(3.0).log(), "aim driver safe after");
    assert_eq!(
        (run.agent.stacks(&run.library).len(), run.world.orders.len()),
        (1, 0)
    );
}

#[test]
fn a_script_of_only_parallel_tasks_ends_with_the_last() {
    let mut run = Run::new("script.main.parallel = ['wait(3s)', 'wait(1s)', 'wait(3s)']");
    assert_ne!(run.until(2.9).status, Status::Completed);
    assert_eq!(run.until(3.0).status, Status::Completed);
}
