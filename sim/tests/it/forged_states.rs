//! A saved state whose checksum would be right, and whose content is not.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cgf_pdu::Pdu;
use cgf_sim::Saved;
use serde_json::{Value, json};

use crate::harness::{EQUATOR, Rig, crowd, remote};

/// The JSON pointer of every value, with one item standing for each list of them.
fn places(value: &Value, at: &str, all: &mut Vec<String>) {
    all.push(at.to_owned());
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                places(value, &format!("{at}/{}", key.replace('/', "~1")), all);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().take(40) {
                places(item, &format!("{at}/{index}"), all);
            }
        }
        _ => {}
    }
}

fn forgeries(value: &Value) -> Vec<Value> {
    match value {
        Value::Number(number) if number.is_f64() => vec![json!(0.0), json!(-1e300), json!(1e300)],
        Value::Number(_) => vec![json!(0), json!(99), json!(u32::MAX), json!(1_u64 << 62)],
        Value::Bool(truth) => vec![json!(!truth)],
        Value::Array(items) if !items.is_empty() => vec![json!([]), json!([items[0], items[0]])],
        Value::String(_) => vec![json!("")],
        _ => vec![Value::Null],
    }
}

#[test]
fn a_state_with_any_one_value_forged_is_refused_or_runs() {
    let scenario = format!(
        "{EQUATOR}{}",
        crowd("T", 2, r#"["4900,4900", "5100,5100"]"#)
    );
    let mut rig = Rig::new(&scenario);
    rig.tell(&[
        "create A m1a1 5000,5200",
        "route A 5000,5300",
        "then turret A 90",
        "unit U hmmwv-section 4000,4000",
        "task U move 4000,4500",
        "then task U move 4100,4500",
        "create E t72 5000,7500 heading 180 force opposing",
        "roe E free",
        "roe A free",
    ]);
    rig.hear(100.0, Pdu::EntityState(remote(0.0, 5.0)));
    // A round is in flight.
    while rig.events_of("fired").iter().all(|it| it["shooter"] != "E") {
        assert!(rig.now_s() < 60.0);
        rig.run(0.1);
    }
    rig.ask("barrage 6000,6000");
    let state = json!(rig.simulation.save());
    let (mut all, mut refused, mut panics) = (Vec::new(), 0, Vec::new());
    places(&state, "", &mut all);
    let stride = std::env::var_os("CGF_TEST_FULL").map_or(4, |_| 1);
    for place in all.iter().step_by(stride) {
        for forgery in forgeries(state.pointer(place).unwrap()) {
            let mut forged = state.clone();
            *forged.pointer_mut(place).unwrap() = forgery.clone();
            let Ok(saved) = serde_json::from_str::<Saved>(&forged.to_string()) else {
                continue;
            };
            let mut rig = Rig::new(EQUATOR);
            let ran = catch_unwind(AssertUnwindSafe(|| {
                refused += usize::from(rig.simulation.handle_restore(saved).is_err());
                rig.run(10.0);
                rig.tell(&["list", "units"]);
            }));
            panics.extend(ran.err().map(|_| format!("{place} = {forgery}")));
        }
    }
    assert!(panics.is_empty(), "{panics:#?}");
    assert!(refused > 50);
}
