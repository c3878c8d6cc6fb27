//! What a checkpoint of format 2 does with sections and fields that are missing, unknown or newer.

use cgf_sim::{RestoreError, Saved};
use serde_json::{Value, json};

use crate::harness::{EQUATOR, HILLS, Rig};

fn state(rig: &Rig) -> Value {
    json!(rig.simulation.save())
}

/// Reads the state from a checkpoint, which is put together here as its documented layout says.
fn decode(state: &Value) -> Result<Saved, RestoreError> {
    let mut packer = lz4_flex::frame::FrameEncoder::new(Vec::new());
    rmp_serde::encode::write(&mut packer, state).unwrap();
    let packed = packer.finish().unwrap();
    let length = (packed.len() as u64).to_le_bytes();
    let body = [&2_u32.to_le_bytes()[..], &length, &packed].concat();
    let checksum = crc32fast::hash(&body).to_le_bytes();
    Saved::decode(&[&b"CGFCHKP\n"[..], &checksum, &body].concat())
}

fn restore(rig: &mut Rig, state: &Value) -> Result<Value, RestoreError> {
    rig.simulation.handle_restore(decode(state)?)
}

/// A section's record, whatever its version is.
fn record<'a>(state: &'a mut Value, section: &str) -> &'a mut Value {
    let versions = state["sections"][section].as_object_mut().unwrap();
    versions.values_mut().next().unwrap()
}

#[test]
fn a_state_goes_through_json_and_back_unchanged() {
    let mut rig = Rig::tank(&[
        "unit U hmmwv-section 4000,4000",
        "goto A 5000,5200",
        "roe A free",
    ]);
    rig.run(3.0);
    let text = serde_json::to_string(&rig.simulation.save()).unwrap();
    let again: Saved = serde_json::from_str(&text).unwrap();
    assert!(again.encode() == rig.simulation.save().encode());
}

#[test]
fn a_missing_section_is_an_empty_subsystem() {
    let whole = state(&Rig::new(EQUATOR));
    let mut required = Vec::new();
    for name in whole["sections"].as_object().unwrap().keys() {
        let (mut state, mut rig) = (whole.clone(), Rig::new(EQUATOR));
        state["sections"].as_object_mut().unwrap().remove(name);
        if let Err(error) = restore(&mut rig, &state) {
            assert!(
                error.to_string().contains(&format!("no section `{name}`")),
                "{error}"
            );
            required.push(name.as_str());
            continue;
        }
        rig.tell(&["create A m1a1 5000,5000", "goto A 5000,5100"]);
        rig.run(60.0);
        rig.expect("A", &[("y", 5100.0)], 0.1);
    }
    assert_eq!(
        required,
        ["exercise", "ground", "catalog", "executive", "outbox"]
    );

    let mut rig = Rig::tank(&["roe A free"]);
    let mut state = state(&rig);
    state["sections"].as_object_mut().unwrap().remove("combat");
    restore(&mut rig, &state).unwrap();
    assert_eq!(rig.ask("show A")["roe"], "return");
}

#[test]
fn what_only_a_newer_build_knows_is_refused_by_name() {
    type Change = fn(&mut Value);
    let changes: [(Change, &str); 6] = [
        (
            |it| it["sections"]["weather"] = json!({"v1": {}}),
            "section `weather`",
        ),
        (
            |it| it["sections"]["driving"] = json!({"v99": {}}),
            "v99 of its section `driving`",
        ),
        (
            |it| record(it, "motion")["bodies"][0]["keel"] = json!(1),
            "bodies.keel`",
        ),
        (|it| record(it, "combat")["mines"] = json!(null), "mines`"),
        (|it| it["notes"] = json!(1), "field `notes`"),
        (
            |it| record(it, "exercise")["grammar"] = json!(99),
            "version 99 of the console's",
        ),
    ];
    let mut rig = Rig::tank(&[]);
    let whole = state(&rig);
    restore(&mut rig, &whole).unwrap();
    for (change, cause) in changes {
        let mut state = whole.clone();
        change(&mut state);
        let error = restore(&mut rig, &state).unwrap_err().to_string();
        assert!(
            error.contains("newer build") && error.contains(cause),
            "{error}"
        );
    }
    let mut state = whole.clone();
    record(&mut state, "combat")["mines"] = json!(null);
    let error = serde_json::from_value::<Saved>(state).unwrap_err();
    assert!(error.to_string().contains("mines`"), "{error}");
}

#[test]
fn ground_from_another_generator_is_refused_as_such() {
    let mut rig = Rig::new(HILLS);
    let mut state = state(&rig);
    assert_eq!(record(&mut state, "ground")["generator"], 1);
    record(&mut state, "ground")["generator"] = json!(7);
    assert!(matches!(
        restore(&mut rig, &state),
        Err(RestoreError::Generator(7, 1))
    ));
}

#[test]
fn a_restored_exercise_keeps_the_figures_that_it_was_saved_with() {
    let mut rig = Rig::tank(&[]);
    // As from a build whose tank is slower, and which has no other type.
    let mut state = state(&rig);
    let types = record(&mut state, "catalog")["types"]
        .as_array_mut()
        .unwrap();
    types.truncate(1);
    assert_eq!(types[0]["name"], "m1a1");
    types[0]["top_speed_mps"] = json!(2.0);
    restore(&mut rig, &state).unwrap();
    rig.tell(&["create B t72 4000,5000", "speed A 9", "speed B 9"]);
    rig.run(30.0);
    let [slow, fast] = ["show A", "show B"].map(|it| rig.ask(it)["speed"].as_f64().unwrap());
    assert!(slow > 0.5 && slow <= 2.0 && fast > 8.0, "{slow} {fast}");
}
