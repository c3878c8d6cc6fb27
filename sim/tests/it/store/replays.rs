//! A replay says when, and in which subsystem, it parted from its run.

use std::time::Duration;

use cgf_sim::{Journal, Played, Saved, Simulation};
use serde_json::{Value, json};

use crate::harness::{AMPLE, EQUATOR, Rig, crowd, load};

/// The journal of a run of so many seconds, with one command a second for as long as they last.
fn journal(scenario: &str, seconds: usize, commands: &[&str]) -> Vec<u8> {
    let mut rig = Rig::new(scenario);
    rig.simulation.start_journal();
    let mut bytes = Vec::new();
    for second in 0..seconds {
        rig.run(1.0);
        commands.get(second).map(|command| rig.send(command));
        bytes.extend(rig.simulation.poll_journal());
    }
    bytes
}

/// Replays from a starting state that may have been changed, and gives what differed first.
fn replay(bytes: &[u8], change: impl Fn(&mut Value)) -> Option<(u64, Vec<String>)> {
    let (mut journal, saved) = Journal::open(bytes).unwrap();
    let mut state = json!(saved);
    change(&mut state["sections"]);
    let saved: Saved = serde_json::from_value(state).unwrap();
    let terrain = load(EQUATOR.as_bytes(), AMPLE).unwrap().2;
    let mut simulation = Simulation::restore(saved, terrain).unwrap();
    // The run recorded no true states, and a replay may.
    simulation.set_truth_period(Some(Duration::from_secs(7)));
    while !matches!(
        journal.play(&mut simulation, Duration::MAX).unwrap(),
        Played::Cut
    ) {
        while simulation.poll_datagram().is_some() || simulation.poll_sample().is_some() {}
    }
    let (time, sections) = journal.differing_sections()?;
    assert!(journal.diverged().is_some_and(|first| first <= time));
    Some((time.as_secs(), sections.to_vec()))
}

fn only(versions: &mut Value) -> &mut Value {
    versions
        .as_object_mut()
        .unwrap()
        .values_mut()
        .next()
        .unwrap()
}

#[test]
fn a_true_replay_matches_every_hash_and_a_false_one_names_the_time_and_the_section() {
    let scenario = format!(
        "{EQUATOR}{}",
        crowd("T", 20, r#"["1000,1000", "1300,1300"]"#)
    );
    let mut commands = vec![
        "unit Red t72-platoon 5000,6500 heading 180 force opposing",
        "unit Blue m1a1-platoon 5000,5000",
        "task Blue attack 5000,6500",
        "step 90s",
        "resume",
    ];
    commands.resize(22, "status");
    commands.push("create Late hmmwv 8000,8000");
    commands.push("speed Late 30");
    let bytes = journal(&scenario, 60, &commands);
    assert_eq!(replay(&bytes, |_| {}), None);

    let (time_s, sections) = replay(&bytes, |sections| {
        let types = only(&mut sections["catalog"])["types"]
            .as_array_mut()
            .unwrap();
        let hmmwv = types.iter_mut().find(|it| it["name"] == "hmmwv").unwrap();
        hmmwv["acceleration_mps2"] = json!(0.3);
    })
    .unwrap();
    assert!((24..=29).contains(&time_s), "{time_s}");
    assert!(
        sections.contains(&"motion".into()) && !sections.contains(&"units".into()),
        "{sections:?}"
    );
}

#[test]
fn in_a_large_exercise_the_hashes_go_round_every_entity() {
    let parked = "[[crowd]]\nprefix = 'T'\ntype = 'hmmwv'\ncount = 4500\n";
    let bytes = journal(&format!("{EQUATOR}{parked}"), 12, &[]);
    let times = [3_000, 3_001, 3_002].map(|entity| {
        let (time_s, sections) = replay(&bytes, |sections| {
            only(&mut sections["motion"])["bodies"][entity]["range_m"] = json!(5e4);
        })
        .unwrap();
        assert_eq!(sections, ["motion"]);
        time_s
    });
    assert_eq!(times, [1, 6, 11]);
}
