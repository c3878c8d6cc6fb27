//! Messages and blackboards.

use cgf_behavior::{Agent, Event, Status, Value};

use crate::harness::{Run, World, load};

const TALK: &str = r#"
    messages = { report = "number", hello = "nothing" }
    blackboard.team.leader = "entity"

    [script.main]
    on = [
      { when = "received(report) and content(report) > 5", do = "say(sender(report) + ':' + content(report))" },
      { when = "received(hello)", do = "say('hello@' + time())" },
    ]
    [script.tell]
    params = { to = "entity", value = "number" }
    sequence = "send(to, report, value); send(to, hello, delay = 3s); team.leader = me; say('' + team.leader)"
    [script.obey]
    sequence = "wait_until(team.leader != nothing); say('' + team.leader)"
"#;

/// Has these entities each send a report to entity 0, in this order, in one instant.
fn talk(run: &mut Run, senders: [(u64, f64); 3]) {
    for (sender, value) in senders {
        let arguments = [("to", Value::Entity(0)), ("value", value.into())];
        let mut agent = Agent::default();
        agent
            .start(&run.library, &run.library.call("tell", &arguments).unwrap())
            .unwrap();
        run.world.me = sender;
        assert_eq!(agent.step(&run.library, &mut run.world), Status::Completed);
    }
    assert_eq!(std::mem::take(&mut run.world.log), ["nothing"; 3]);
}

#[test]
fn messages_arrive_a_moment_later_whatever_the_order_of_agents() {
    for senders in [
        [(1, 7.0), (2, 3.0), (3, 9.0)],
        [(3, 9.0), (2, 3.0), (1, 7.0)],
    ] {
        let mut run = Run::new(TALK);
        talk(&mut run, senders);
        for (_, message) in std::mem::take(&mut run.world.post) {
            assert!(run.agent.deliver(message));
        }
        assert_eq!(run.step().log(), "");
        assert_eq!(run.until(0.001).log(), "#1:7 #3:9");
        assert_eq!(run.until(9.0).log(), "#1:7 #3:9 hello@3 hello@3 hello@3");
        assert_eq!(run.agent.messages(), ["report"]);
    }
}

#[test]
fn a_blackboard_changes_a_moment_later_whatever_the_order_of_agents() {
    for senders in [[2, 1, 3], [3, 2, 1]] {
        let mut run = Run::of(load(TALK));
        run.agent.stop(&run.library, &mut run.world);
        run.start("obey");
        talk(&mut run, senders.map(|it| (it, 0.0)));
        assert!(run.step().agent.awaits(Event::BLACKBOARD));
        assert_eq!(run.until(0.001).step().log(), "#1");
    }
}

#[test]
fn a_full_inbox_drops_its_oldest_message() {
    let mut run = Run::new(TALK);
    run.world = World::default();
    talk(&mut run, [(1, 0.0); 3]);
    let kept = (0..70).filter(|_| run.agent.deliver(run.world.post[0].1.clone()));
    assert_eq!((kept.count(), run.agent.messages().len()), (64, 64));
}
