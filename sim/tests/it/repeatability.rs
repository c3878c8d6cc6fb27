//! The same inputs give the same bytes, whatever else differs.

use cgf_pdu::Pdu;
use cgf_sim::{RestoreError, Saved, Simulation};
use cgf_terrain::CacheBudget;

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, crowd, load, remote, sampling};

/// Hills with wanderers that collide, routes that cross, and orders of every kind.
fn busy() -> String {
    let mut text = format!("{HILLS}center = \"0N,0E\"\n");
    text += &crowd("T", 60, r#"["2700,2700", "3300,3300"]"#);
    text += &crowd("W", 40, r#"["0,0", "6000,6000"]"#);
    for (time, command) in [
        (1, "route T1 5500,5500"),
        (1, "route T2 500,5500 prefer covered threat 3000,4000"),
        (1, "route T3 3000,2500"),
        (1, "then route T3 3000,3500"),
        (2, "turret T4 170"),
        (20, "remove T5"),
        (30, "turn W1 left 5"),
        (40, "set update.period 50ms"),
    ] {
        text += &format!("[[order]]\ntime = \"{time}s\"\ncommand = \"{command}\"\n");
    }
    text
}

/// Runs for 90 s with traffic from another node, calling `between` every 33 ms.
fn play(rig: &mut Rig, mut between: impl FnMut(&mut Rig, u32)) {
    for tick in 0..2_700 {
        rig.run(0.033);
        if tick % 100 == 7 && tick < 1_500 {
            let time = rig.now_s();
            rig.hear(
                100.0 + time,
                Pdu::EntityState(remote(5.0 * time - 100.0, 5.0)),
            );
        }
        between(rig, tick);
    }
}

#[track_caller]
fn assert_same(a: &Rig, b: &Rig) {
    assert!(a.datagrams.len() > 2_000 && !a.events_of("collided").is_empty());
    assert!(a.events == b.events, "the events differ");
    assert!(a.samples == b.samples, "the true states differ");
    assert!(a.datagrams == b.datagrams, "the datagrams differ");
    assert_eq!(a.simulation.status(), b.simulation.status());
}

#[test]
fn a_cache_of_16_patches_changes_nothing() {
    let [mut ample, mut tight] = [AMPLE, CacheBudget::Patches(16)]
        .map(|cache| Rig::open(busy().as_bytes(), sampling(1.0), cache).unwrap());
    play(&mut ample, |_, _| {});
    play(&mut tight, |rig, _| drop(rig.ask("show T1")));
    assert_same(&ample, &tight);
    let doctor = tight.ask("doctor");
    assert!(doctor["cached_patches"] == 16 && doctor["patch_evictions"].as_u64() > Some(100));
}

#[test]
fn a_run_that_is_saved_and_restored_equals_the_unbroken_one() {
    let [mut unbroken, mut broken] = [(); 2].map(|()| Rig::with(&busy(), sampling(1.0)));
    play(&mut unbroken, |_, _| {});
    play(&mut broken, |rig, tick| {
        // The second of these falls while routes are being planned.
        if [0, 31, 70].contains(&tick) || tick % 450 == 207 {
            let saved = rig.simulation.save();
            assert!(tick != 31 || format!("{saved:?}").contains("slices"));
            let terrain = load(busy().as_bytes(), AMPLE).unwrap().2;
            rig.simulation =
                Simulation::restore(Saved::decode(&saved.encode()).unwrap(), terrain).unwrap();
        }
    });
    assert_same(&unbroken, &broken);
    let other = load(EQUATOR.as_bytes(), AMPLE).unwrap().2;
    assert!(matches!(
        Simulation::restore(broken.simulation.save(), other),
        Err(RestoreError::Terrain)
    ));
}

#[test]
fn trajectories_do_not_depend_on_the_update_period() {
    let [fine, coarse] = ["20ms", "1s"].map(|period| {
        let mut rig = Rig::with(&busy(), sampling(0.25));
        rig.tell(&[&format!("set update.period {period}"), "goto W2 3000,100"]);
        rig.run(39.0);
        rig
    });
    assert!(fine.samples == coarse.samples && fine.datagrams != coarse.datagrams);
}

#[test]
fn a_reset_runs_as_a_fresh_start_with_that_seed_does() {
    let mut settings = sampling(1.0);
    settings.seed = Some(99);
    let mut fresh = Rig::with(&busy(), settings);
    fresh.run(35.0);
    let mut reset = Rig::with(&busy(), sampling(1.0));
    reset.run(25.0);
    assert!(reset.samples[..100] != fresh.samples[..100]);
    reset.ask("reset seed 99");
    reset.samples.retain(|_| false);
    reset.run(35.0);
    assert!(reset.samples[..] == fresh.samples[100..]);
}

#[test]
fn nothing_that_was_due_at_a_reset_outlives_it() {
    // A scan, a sample and an order are all due at the reset's instant.
    let scenario = "entity = [{ name = 'A', type = 'truck', at = '0,0' }, \
        { name = 'B', type = 'ural', at = '900,0', force = 'opposing' }]\n\
        order = [{ time = '10s', command = 'reset' }, { time = '10s', command = 'remove B' }]";
    let mut rig = Rig::with(scenario, sampling(1.0));
    rig.run(55.5);
    rig.ask("show B");
    let saved = serde_json::to_string(&rig.simulation.save()).unwrap();
    let waiting = [r#"{"sensing":"scan"}"#, r#"{"exercise":"truth"}"#]
        .map(|message| saved.matches(message).count());
    assert_eq!(waiting, [1, 1]);
}

#[test]
fn another_runs_order_of_the_same_number_is_not_taken_for_ours() {
    let saved = Rig::tank(&["goto A 5000,5100"]).simulation.save();
    let mut rig = Rig::tank(&["goto A 5000,9000"]);
    let waiting = rig.send("wait 1");
    rig.simulation.handle_restore(saved).unwrap();
    rig.collect();
    assert_eq!(rig.reply(waiting).unwrap().unwrap()["event"], "cancelled");
}
