//! Units within units, and orders that meet or follow each other.

use crate::harness::{EQUATOR, finish, rig};

const BATTALION: &str = "unit Bn t72-battalion 3000,3000";

#[test]
fn a_large_unit_that_joins_a_march_comes_along() {
    let scenario = format!(
        "{EQUATOR}[[unit]]\nname = 'Top'\n[[unit]]\nname = 'Mid'\nparent = 'Top'\n\
         [[unit]]\nname = 'P'\ntemplate = 't72-platoon'\nparent = 'Mid'\nat = '3000,3500'\n"
    );
    let mut rig = rig(&scenario, &["task Top move 3000,6000"]);
    rig.run(10.0);
    rig.tell(&[&format!("{BATTALION} parent Mid")]);
    assert_eq!(finish(&mut rig, 1)["event"], "arrived");
    assert!(rig.ask("show Bn.3.3-4")["y"].as_f64() > Some(4_000.0));
}

#[test]
fn a_queued_mission_leaves_a_subunit_to_its_own() {
    let orders = [
        BATTALION,
        "task Bn move 3000,3100",
        "then task Bn move 3000,3300",
        "task Bn.1 move 8000,8000",
    ];
    let mut rig = rig(EQUATOR, &orders);
    assert_eq!(finish(&mut rig, 2)["event"], "arrived");
    assert_eq!(finish(&mut rig, 3)["event"], "arrived");
    rig.expect("Bn.1-1", &[("x", 8_000.0), ("y", 8_000.0)], 5.0);
}

#[test]
fn a_subunit_goes_on_with_its_queue_after_its_part() {
    let orders = [
        BATTALION,
        "task Bn move 3000,3300",
        "then task Bn.1 move 6000,3000",
    ];
    let mut rig = rig(EQUATOR, &orders);
    assert_eq!(finish(&mut rig, 1)["event"], "arrived");
    assert_eq!(finish(&mut rig, 2)["event"], "arrived");
    rig.expect("Bn.1-1", &[("x", 6_000.0), ("y", 3_000.0)], 5.0);
}

#[test]
fn subunits_patrol_side_by_side() {
    let mut rig = rig(EQUATOR, &[BATTALION, "task Bn patrol 3000,4000 3000,5000"]);
    assert_eq!(finish(&mut rig, 1)["event"], "completed");
    let [one, other] = ["Bn.2-1", "Bn.3-1"].map(|it| rig.ask(&format!("show {it}")));
    let off = |key: &str| one[key].as_f64().unwrap() - other[key].as_f64().unwrap();
    assert!(off("x").hypot(off("y")) > 400.0, "{one} {other}");
}

#[test]
fn a_missions_rule_of_engagement_ends_with_a_halt_or_the_next_mission() {
    for next in [
        "halt A",
        "task A move 3000,3500",
        "then task A move 3000,3500",
    ] {
        let mut rig = rig(
            EQUATOR,
            &["create A t72 3000,3000", "task A attack 3000,3300"],
        );
        rig.run(5.0);
        assert_eq!(rig.ask("show A")["roe"], "free");
        rig.tell(&[next]);
        finish(&mut rig, 2);
        assert_eq!(rig.ask("show A")["roe"], "return", "{next}");
    }
}

#[test]
fn a_released_member_takes_its_commanders_rule_of_engagement() {
    let orders = [
        "unit P t72-platoon 3000,3000",
        "halt P-3",
        "task P attack 3000,6000",
    ];
    let mut rig = rig(EQUATOR, &orders);
    rig.run(5.0);
    assert_eq!(rig.ask("show P-3")["roe"], "return");
    rig.tell(&["release P-3"]);
    assert_eq!(rig.ask("show P-3")["roe"], "free");
}

#[test]
fn a_halt_ends_standing_orders() {
    let unit =
        "[[unit]]\nname = 'P'\ntemplate = 't72-platoon'\nat = '3000,3000'\nstanding = 'wander'\n";
    let mut rig = rig(&format!("{EQUATOR}{unit}"), &["task P move 3000,6000"]);
    rig.run(10.0);
    rig.tell(&["damage P-1 destroyed"]);
    rig.run(1.0);
    assert_eq!(rig.ask("show P-3")["behavior"], "wander");
    rig.tell(&["halt P"]);
    rig.run(30.0);
    let member = rig.ask("show P-3");
    assert!(
        member["behavior"].is_null() && member["speed"] == 0.0,
        "{member}"
    );
}

#[test]
fn a_march_is_in_column_and_leaves_the_formation_as_it_was() {
    let orders = [
        "unit P t72-platoon 3000,3000 formation line",
        "task P march 3000,3500",
    ];
    let mut rig = rig(EQUATOR, &orders);
    rig.run(5.0);
    assert_eq!(rig.ask("show P")["formation"], "column");
    finish(&mut rig, 1);
    assert_eq!(rig.ask("show P")["formation"], "line");
}

#[test]
fn a_refused_order_detaches_nobody() {
    let mut rig = rig(EQUATOR, &["unit P t72-platoon 3000,3000"]);
    assert_eq!(rig.refusal("then altitude P-2 100").code, "cannot_fly");
    assert_eq!(rig.ask("show P")["detached"], serde_json::json!([]));
}
