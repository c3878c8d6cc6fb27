//! Behaviours in a simulation: as orders, on the ground, among others, and under the debugger.

use cgf_pdu::{EntityState, Force, Pdu};
use cgf_sim::text::Document;
use cgf_sim::{Behaviors, Scenario, Settings, Simulation};
use serde_json::{Value, json};

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, crowd, load, obstacle, remote};

const FORD: &str =
    "[[area]]\nname = 'Ford'\npolygon = ['5100,4900', '5300,4900', '5300,5100', '5100,5100']\n";

fn reload(rig: &mut Rig, file: &str) {
    let document = Document::decode("b.toml", file.as_bytes()).unwrap();
    let behaviors = Behaviors::check(&[document], &Scenario::default());
    rig.simulation
        .handle_reload(behaviors.unwrap_or_else(|error| panic!("{error}")))
        .unwrap();
    rig.collect();
}

/// Tank `A` at 5000,5000, with this behaviour file and these commands.
fn tank(file: &str, commands: &[&str]) -> Rig {
    let mut rig = Rig::tank(&[]);
    reload(&mut rig, file);
    rig.tell(commands);
    rig
}

fn said(rig: &Rig) -> Vec<&str> {
    rig.events_of("said")
        .iter()
        .map(|it| it["text"].as_str().unwrap())
        .collect()
}

fn ends(rig: &Rig) -> String {
    let ends = rig.events.iter().filter(|it| it["order"].is_u64());
    let ends = ends.map(|it| format!("{}:{}", it["order"], it["event"].as_str().unwrap()));
    ends.collect::<Vec<_>>().join(" ")
}

const TRIP: &str = r#"
    [script.trip]
    params = { to = "position" }
    sequence = "goto(to)"
    always = "say('over')"
"#;

#[test]
fn a_behaviour_is_an_order_that_queues_with_the_others() {
    let commands = [
        "goto A 5000,5100",
        "then behave A trip to=5100,5100",
        "then heading A 180",
        "then behave A trip to=5100,5000",
        "then behave A trip to=5000,5000",
    ];
    let mut rig = tank(TRIP, &commands);
    rig.run(200.0);
    assert_eq!(
        ends(&rig),
        "1:arrived 2:completed 3:completed 4:completed 5:completed"
    );
    assert!((rig.end_of(4)["x"].as_f64().unwrap() - 5100.0).abs() < 0.5);
    rig.expect("A", &[("x", 5000.0), ("y", 5000.0)], 0.5);
}

#[test]
fn every_way_to_lose_a_behaviour_ends_its_order_and_runs_always() {
    for command in ["halt A", "behave A wander", "remove A", "reset"] {
        let mut rig = tank(
            TRIP,
            &["goto A 10,10", "behave A trip to=5000,9000", "then halt A"],
        );
        rig.run(5.0);
        assert_eq!(rig.ask("show A")["order"], 2);
        rig.ask(command);
        assert_eq!(
            (ends(&rig).as_str(), said(&rig)),
            ("1:cancelled 2:cancelled 3:cancelled", vec!["over"]),
            "{command}"
        );
    }
}

#[test]
fn a_behaviour_that_fails_or_spins_stops_only_its_own_entity() {
    let file = format!(
        "machine.spin.state = {{ a = {{ do = 'speed(5)', next = 'b' }}, b.next = 'a' }}\n{TRIP}"
    );
    let mut rig = tank(
        &file,
        &[
            "create B t72 100,100",
            "create C t72 300,100",
            "behave A spin",
            "behave B trip to=100,200",
        ],
    );
    rig.tell(&["behave C trip to=-50,0"]);
    rig.run(60.0);
    assert_eq!(ends(&rig), "1:failed 3:failed 2:completed");
    assert_eq!(
        (&rig.end_of(1)["code"], &rig.end_of(3)["code"]),
        (&json!("limit"), &json!("outside_arena"))
    );
    assert_eq!(rig.end_of(3)["stack"], json!(["trip.goto(to) (b.toml:5)"]));
    rig.expect("A", &[("y", 5000.0), ("speed", 0.0)], 1e-6);
}

#[test]
fn a_suspended_route_is_taken_up_without_the_points_that_it_passed() {
    let file = r#"
        [script.tour]
        sequence = "route((5300, 5600), via = [(5000, 5300), (5300, 5300)]); say('arrived ' + arrived())"
        on = { when = "here().x > 5100", do = "wait(20s); say('stood at ' + speed_of(me))" }
    "#;
    let mut rig = tank(file, &["behave A tour"]);
    rig.run(300.0);
    assert_eq!(said(&rig), ["stood at 0", "arrived true"]);
    let after: Vec<_> = rig.samples.iter().skip_while(|it| it.x < 5110.0).collect();
    assert!(after.iter().all(|it| it.x >= 5110.0));
    assert!(
        after
            .iter()
            .any(|it| (it.x - 5300.0).hypot(it.y - 5300.0) < 15.0)
    );
}

#[test]
fn arguments_are_read_by_their_types() {
    let file = r#"
        [script.show]
        params = { t = "duration", v = "speed", b = false, who = "entity", way = "path", word = "text" }
        sequence = "say(t + ' ' + v + ' ' + b + ' ' + who + ' ' + way + ' ' + word + ' ' + is(expertise, low))"
    "#;
    let mut rig = tank(
        file,
        &["BEHAVE a Show t=2m v=36km/h B=TRUE who=a way=1,2;0N,0E word=\"x y\" expertise=Low"],
    );
    assert_eq!(
        said(&rig),
        ["120 10 true A [(1, 2), (5000, 5000)] x y true"]
    );
    for (command, why) in [
        ("behave A wandr", "did you mean `wander`?"),
        ("behave A show", "`t` is missing"),
        ("behave A wander rech=5", "did you mean `reach`?"),
        ("behave A wander reach=5", "must be from 10 to 20000"),
        ("behave A wander area=Ford", "unknown area `Ford`"),
        ("behave A wander expertise=lwo", "did you mean `low`?"),
        ("behave A wander fast", "not of the form KEY=VALUE"),
    ] {
        let reason = rig.refusal(command).reason;
        assert!(reason.contains(why), "{command}: {reason}");
    }
}

#[test]
fn a_scenario_names_the_line_of_a_bad_behaviour_or_condition() {
    for (text, due) in [
        (
            crowd("T", 2, "['0,0', '99,99']").replace("wander", "wander area=Frod"),
            "s.toml:12:12: crowd[0].behavior: `area`: unknown area `Frod`; did you mean `Ford`?",
        ),
        (
            "[[order]]\nwhen = 'fuel() < 1'\ncommand = 'pause'".to_owned(),
            "s.toml:8:8: order[0].when: column 1: `fuel` is about the entity",
        ),
        (
            FORD.to_owned(),
            "area[1].name: `Ford` is a force's name or another area's",
        ),
    ] {
        let error = Rig::open(
            format!("{EQUATOR}{FORD}{text}").as_bytes(),
            Settings::default(),
            AMPLE,
        )
        .err()
        .unwrap();
        assert!(error.contains(due), "{error}");
    }
}

#[test]
fn an_order_waits_for_its_condition_and_remote_entities_count() {
    let order = "[[order]]\nwhen = \"count(opposing, Ford) >= 1 and entity('R').x > A.x\"\ncommand = 'turret A 90'";
    let mut rig = Rig::new(&format!(
        "{EQUATOR}{FORD}[[entity]]\nname = 'A'\ntype = 'm1a1'\nat = '5000,5050'\n{order}"
    ));
    rig.hear(
        0.0,
        Pdu::EntityState(EntityState {
            force: Force::OPPOSING,
            ..remote(45.0, 10.0)
        }),
    );
    rig.run(5.9);
    rig.expect("A", &[("turret", 0.0)], 0.0);
    assert_eq!(rig.ask("ask A sensed(120)")["value"], json!(["R"]));
    assert_eq!(rig.ask("ask A nearest(110)")["value"], Value::Null);
    // It enters at 5.5 s, and the turret turns 40 degrees a second from the next whole second.
    rig.run(1.1);
    rig.expect("A", &[("turret", 40.0)], 1e-3);
    rig.run(5.0);
    assert_eq!(ends(&rig), "1:completed");
}

#[test]
fn questions_tell_of_the_vehicle_and_the_ground() {
    let mut rig = Rig::new(&format!(
        "{EQUATOR}{}",
        obstacle([4900.0, 5100.0], [5100.0, 5120.0])
    ));
    rig.tell(&[
        "create A m1a1 5000,5000 heading 30",
        "create B t72 5000,4000 force opposing",
    ]);
    for (code, due) in [
        (
            "[fuel(), fuel_range(), top_speed(), cruise_speed(), heading_of(me)]",
            json!([1900.0, 460000.0, 18.5, 10.0, 30.0]),
        ),
        (
            "[is_open((5000, 5200)), is_open((5000, 4800)), is_free((5000, 5110))]",
            json!([false, true, false]),
        ),
        (
            "distance(free_point((5000, 5105), 50), (5000, 5095)) < 2",
            json!(true),
        ),
        (
            "[height(me), slope(me), round(place('0N,0E').x)]",
            json!([0.0, 0.0, 5000.0]),
        ),
        (
            "visible(me, nearest(2km)) and has_turret() and not is_on(me, woods)",
            json!(true),
        ),
        (
            "[type_of(entity('b')), force_of(entity('B')), name_of(me)]",
            json!(["t72", "opposing", "A"]),
        ),
        (
            "[exists(entity('C')), length(sensed(2km, friendly)) == 0]",
            json!([false, true]),
        ),
    ] {
        assert_eq!(rig.ask(&format!("ask A {code}"))["value"], due, "{code}");
    }
    assert_eq!(rig.ask("eval distance(A, B)")["value"], 1000.0);
    assert!(
        rig.ask("help route")
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row["usage"].as_str().unwrap().starts_with("route(to:"))
    );
}

const TEAM: &str = r#"
    messages.ping = "number"
    blackboard.team.goal = "position"
    variables.pings = 0

    [script.lead]
    sequence = ["wait(random(2, 9))", "team.goal = open_point(arena(), 300)", "send(nearest(9km, friendly), ping, 1, 2s)"]
    repeat = true
    catch = "resume"

    [script.member]
    sequence = { do = "wander(reach = 200)", until = "false" }
    parallel = "lead()"
    on = [
      { when = "received(ping)", do = "pings += content(ping); turret(pings * 20)" },
      { when = "team.goal != nothing and distance(me, team.goal) < 200", do = "halt(); wait(1s)" },
    ]
"#;

#[test]
fn a_blackboard_wakes_its_readers_of_the_same_force() {
    let file = "blackboard.team.go = false\nscript.obey.sequence = \"wait_until(team.go); say(me + '@' + time())\"\nscript.call.sequence = 'wait(3s); team.go = true'";
    let mut rig = tank(
        file,
        &[
            "create B t72 100,100",
            "create C t72 300,100 force opposing",
            "behave B obey",
            "behave C obey",
            "behave A call",
        ],
    );
    rig.run(9.0);
    assert_eq!(said(&rig), ["B@3.001"]);
}

#[test]
fn restoring_or_looking_changes_nothing_that_behaviours_do() {
    let scenario = format!("{HILLS}{}", crowd("T", 12, "['2700,2700', '3300,3300']"));
    let [unbroken, disturbed] = [false, true].map(|disturbed| {
        let mut rig = Rig::new(&scenario);
        reload(&mut rig, TEAM);
        (1..=12).for_each(|it| drop(rig.ask(&format!("behave T{it} member"))));
        for _ in 0..40 {
            rig.run(1.7);
            if disturbed {
                rig.tell(&["ask T1 random(0, 1)", "stack T2"]);
                let json = serde_json::to_string(&rig.simulation.save()).unwrap();
                let (_, _, terrain) = load(scenario.as_bytes(), AMPLE).unwrap();
                rig.simulation =
                    Simulation::restore(serde_json::from_str(&json).unwrap(), terrain).unwrap();
            }
        }
        let pings = (1..=12).map(|it| {
            rig.ask(&format!("ask T{it} pings"))["value"]
                .as_f64()
                .unwrap()
        });
        assert!(
            pings.sum::<f64>() > 50.0 && rig.events_of("failed").is_empty(),
            "{:?}",
            rig.events_of("failed")
        );
        (rig.events, rig.datagrams)
    });
    assert!(unbroken == disturbed);
}

#[test]
fn the_debugger_breaks_steps_sets_and_traces() {
    let file = r#"
        [machine.drill]
        locals.ready = false
        state.one = { do = "wait(2s)", next = "two" }
        state.two = { do = "say('two')", next = { when = "ready", to = "three" } }
        state.three = { do = "wait(3s)", next = "four" }
        state.four.do = "say('four')"
    "#;
    let mut rig = tank(file, &["break Drill.two A", "behave A drill"]);
    assert!(
        rig.refusal("break drill.tow")
            .reason
            .contains("did you mean `two`?")
    );
    rig.run(9.0);
    let status = rig.ask("status");
    assert_eq!(
        (&status["time"], &status["paused"], said(&rig).len()),
        (&json!(2.0), &json!(true), 0)
    );
    assert_eq!(
        rig.ask("stack A")["frames"][0]["values"],
        json!({"ready": false})
    );
    rig.refusal("assign A ready=true nope=1");
    assert_eq!(rig.ask("ask A ready")["value"], false);
    rig.tell(&["assign A ready=true", "trace A on"]);
    for (state, time) in [("three", 2.0), ("four", 5.0)] {
        let ticket = rig.send("next A");
        rig.run(0.001);
        let reply = rig.reply(ticket).unwrap().unwrap();
        assert_eq!(
            (&reply["frames"][0]["state"], &reply["time"]),
            (&json!(state), &json!(time))
        );
    }
    assert!(
        rig.events_of("trace")
            .iter()
            .any(|it| it["text"] == "drill.two: `ready` is true: ready = true")
    );
    rig.ask("resume");
    assert_eq!(
        (said(&rig), ends(&rig).as_str()),
        (vec!["two", "four"], "1:completed")
    );
}

#[test]
fn a_reload_restarts_a_lost_state_with_an_event() {
    let mut rig = tank(TRIP, &["behave A trip to=5000,5200"]);
    rig.run(5.0);
    reload(&mut rig, &TRIP.replace("goto(to)", "goto(to + (100, 0))"));
    rig.run(90.0);
    assert_eq!(
        (rig.events_of("restarted").len(), ends(&rig).as_str()),
        (1, "1:completed")
    );
    rig.expect("A", &[("x", 5100.0), ("y", 5200.0)], 0.5);
}

#[test]
fn a_condition_that_names_a_unit_or_a_bare_member_is_told_what_to_write() {
    let unit = "[[unit]]\nname = 'Blue'\ntemplate = 't72-platoon'\nat = '500,500'\n";
    for (who, advice) in [
        ("Blue-1", "write entity('Blue-1')"),
        ("entity('Blue')", "`Blue` is a unit"),
        ("Blue", "unknown name `blue`"),
    ] {
        let text = format!("{unit}[[order]]\nwhen = \"speed_of({who}) > 1\"\ncommand = 'pause'");
        let error = Rig::open(text.as_bytes(), Settings::default(), AMPLE)
            .err()
            .unwrap();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn messages_that_are_never_due_are_bounded() {
    let sends = "send(me, m, delay = 1000h); ".repeat(100);
    let file = format!(
        "messages.m = 'nothing'\n[script.flood]\nrepeat = true\nsequence = '{sends}wait(1ms)'"
    );
    let mut rig = tank(&file, &["behave A flood"]);
    rig.run(30.0);
    assert_eq!(rig.end_of(1)["code"], "limit");
}
