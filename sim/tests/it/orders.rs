//! Order numbers, `then`, `wait`, and the commands that govern time.

use serde_json::json;

use crate::harness::{EQUATOR, Rig};

#[test]
fn a_new_order_cancels_the_current_one_and_the_queue() {
    let mut rig = Rig::tank(&["goto A 5000,6000", "then goto A 6000,6000"]);
    rig.run(10.0);
    assert_eq!(rig.ask("show A")["order"], 1);
    assert_eq!(rig.ask("halt A"), json!({"order": 3}));
    rig.run(10.0);
    let ends = [1, 2, 3].map(|order| &rig.end_of(order)["event"]);
    assert_eq!(ends, ["cancelled", "cancelled", "completed"]);
    assert_eq!(rig.end_of(3)["time"], 12.5);
    assert!(rig.ask("show A")["order"].is_null());
}

#[test]
fn orders_for_different_controls_run_side_by_side() {
    let mut rig = Rig::tank(&[
        "goto A 5000,5100",
        "turret A 90",
        "then speed A 4",
        "then heading A 90",
    ]);
    rig.run(30.0);
    let ends = [1, 2, 3, 4].map(|order| &rig.end_of(order)["event"]);
    assert_eq!(ends, ["arrived", "completed", "completed", "completed"]);
    rig.expect(
        "A",
        &[("speed", 4.0), ("heading", 90.0), ("turret", 90.0)],
        1e-3,
    );
}

#[test]
fn removal_and_failure_end_every_order() {
    let mut rig = Rig::tank(&["goto A 5000,6000", "then halt A", "remove A"]);
    rig.tell(&[
        "create B m1a1 100,100",
        "create C m1a1 100,150",
        "goto B 100,300",
        "then goto B 300,300",
    ]);
    rig.run(30.0);
    let ends = [1, 2, 3, 4].map(|order| &rig.end_of(order)["event"]);
    assert_eq!(ends, ["cancelled", "cancelled", "failed", "cancelled"]);
}

#[test]
fn wait_replies_at_the_end_or_at_once_or_at_its_timeout() {
    let mut rig = Rig::tank(&["speed A 10"]);
    let [patient, hasty] = ["wait 1", "wait 1 timeout 2s"].map(|command| rig.send(command));
    rig.run(4.0);
    assert!(rig.reply(patient).is_none());
    assert_eq!(rig.reply(hasty).unwrap().unwrap_err().code, "timeout");
    rig.run(1.0);
    assert_eq!(rig.reply(patient).unwrap().unwrap()["event"], "completed");
    assert_eq!(rig.ask("wait 1")["time"], 5.0);
    assert_eq!(rig.refusal("wait 2").code, "no_such_order");
}

#[test]
fn a_step_runs_exercise_time_alone_and_stays_paused() {
    let mut rig = Rig::tank(&["pause", "speed A 10"]);
    rig.run(30.0);
    rig.expect("A", &[("y", 5000.0)], 0.0);
    let step = rig.send("step 10s");
    rig.run(0.0);
    assert_eq!(rig.reply(step).unwrap().unwrap()["time"], 10.0);
    rig.run(30.0);
    rig.expect("A", &[("y", 5075.0)], 1e-3);
    assert!((rig.states().last().unwrap().1.kinematics.position_m[2] - 75.0).abs() < 1e-3);
    rig.ask("resume");
    rig.run(1.0);
    assert_eq!(rig.ask("status")["time"], 11.0);
}

#[test]
fn scenario_orders_run_at_their_times_and_a_refusal_is_an_event() {
    let orders = [
        ("2s", "speed A 4"),
        ("0s", "create A t72 50,50"),
        ("9s", "remove A"),
        ("10s", "halt A"),
    ];
    let orders = orders
        .map(|(time, command)| format!("[[order]]\ntime = \"{time}\"\ncommand = \"{command}\"\n"));
    let mut rig = Rig::new(&format!("{EQUATOR}{}", orders.concat()));
    rig.run(11.0);
    let kinds: Vec<_> = rig.events.iter().map(|event| &event["event"]).collect();
    assert_eq!(kinds, ["created", "completed", "removed", "failed"]);
    assert_eq!(rig.events[3]["code"], "no_such_entity");
}

#[test]
fn entity_numbers_run_on_into_the_next_application() {
    let entity = "[[entity]]\nname = \"Z\"\ntype = \"t72\"\nat = \"5,5\"\nnumber = 2\n";
    let crowd = "[[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = 65534\n";
    let mut rig = Rig::new(&format!("{EQUATOR}{entity}{crowd}"));
    let ids = ["Z", "T1", "T2", "T65532", "T65533"]
        .map(|name| rig.ask(&format!("show {name}"))["id"].take());
    assert_eq!(
        ids,
        [
            "1:1990:2",
            "1:1990:1",
            "1:1990:3",
            "1:1990:65533",
            "1:1991:1"
        ]
    );
    assert_eq!(rig.ask("create \"New One\" t72 9,9")["id"], "1:1991:3");
    assert_eq!(rig.ask("show 1:1991:3")["name"], "New One");
}
