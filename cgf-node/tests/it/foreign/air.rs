//! Another simulator's aircraft against our missile site, and its radars and missiles against our jet.

use std::time::Duration;

use serde_json::Value;

use super::packing::{Heard, Pack, SITE, State};
use super::{EQUATOR, Exercise, entity};
use crate::harness::{Folder, eventually};
use crate::runs::{IMPORTED, population};
use crate::terrain::sources::import;
use crate::wire::distance_m;

const JET: [u16; 3] = [SITE, 1, 1];
const SAM: [f64; 2] = [18_000.0, 5_000.0];

impl Exercise<'_> {
    fn now_s(&self) -> f64 {
        self.node.ask("status")["time"].as_f64().unwrap()
    }

    /// The state of something that flies level, stamped with the time at which it is true.
    fn flying(&self, state: State, time_s: f64, [at, mps]: [[f64; 2]; 2], up_m: f64) -> Vec<u8> {
        let [here, next] = [at, [at[0] + mps[0], at[1] + mps[1]]].map(|at| self.at(at, up_m));
        let mut pdu = State { at: here, ..state }.pdu();
        let velocity =
            Pack::default().floats(&[0, 1, 2].map(|axis| (next[axis] - here[axis]) as f32));
        pdu[4..8].copy_from_slice(
            &((((time_s + 1.0) / 3_600.0 * 2_f64.powi(31)) as u32) << 1).to_be_bytes(),
        );
        pdu[36..48].copy_from_slice(&velocity.0);
        pdu[88] = 2;
        pdu
    }
}

/// The first event of a kind that passes a test, in the file `events`.
fn event(folder: &Folder, kind: &str, is_it: impl Fn(&Value) -> bool) -> Option<Value> {
    let events = folder.read("events");
    let mut events = events
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    events.find(|it| it["event"] == kind && is_it(it))
}

/// What the pilot of the other simulator's jet has seen.
#[derive(Debug, Default)]
struct Flight {
    /// Each first sight, in order.
    seen: Vec<&'static str>,
    /// The missile's distance from the jet in each of its states.
    ranges_m: Vec<f64>,
    is_hit: bool,
}

impl Flight {
    fn note(&mut self, pdu: &Heard, jet: [f64; 3], missile: &mut Option<[u16; 3]>) {
        let sight = match pdu.pdu_type() {
            // The first beam searches. A second that is on tracks, and names its target.
            23 if pdu.0[29] > 1 && pdu.0[145] == 1 && pdu.0[144] == 4 && pdu.id(152) == JET => {
                "tracking"
            }
            23 if pdu.0[92] == 1 => "search",
            2 if pdu.id(18) == JET => {
                missile.get_or_insert(pdu.id(24));
                "fire"
            }
            1 if Some(pdu.id(12)) == *missile && pdu.0[20] == 2 => {
                self.ranges_m.push(distance_m(pdu.world(48), jet));
                "missile"
            }
            3 if Some(pdu.id(24)) == *missile => {
                self.is_hit = pdu.id(18) == JET && matches!(pdu.0[100], 1 | 2);
                assert!(
                    self.is_hit || pdu.0[100] == 25,
                    "a missile that misses bursts in the air"
                );
                "detonation"
            }
            _ => return,
        };
        if !self.seen.contains(&sight) {
            self.seen.push(sight);
        }
    }
}

/// Flies at an SA-8 until its first missile has burst, or as far as x = 11,000. A pilot who `turns` does so
/// at the launch, at 5 g.
fn fly(folder: &Folder, ground: &str, (seed, up_m): (u64, f64), turns: bool) -> Flight {
    let sam = format!("seed = {seed}\n") + &entity("Sam", "sa8", SAM, "roe = 'free'");
    let exercise = Exercise::start_on(folder, ground, &sam, "--speed 8");
    let (mut flight, mut missile) = (Flight::default(), None);
    let (mut at, mut course_rad) = (
        [
            3_500.0,
            SAM[1] + 2_000.0 * (fastrand::Rng::with_seed(seed).f64() - 0.5),
        ],
        0.0_f64,
    );
    let (mut time_s, state) = (
        exercise.now_s(),
        State::opposing(1, "1.2.222.1.2.1.0", [0.0; 3]),
    );
    while !flight.seen.contains(&"detonation") && (at[0] < 11_000.0 || missile.is_some()) {
        let step_s = exercise.now_s() - time_s;
        time_s += step_s;
        assert!(time_s < 600.0, "{flight:?}");
        at = [
            at[0] + 280.0 * course_rad.cos() * step_s,
            at[1] + 280.0 * course_rad.sin() * step_s,
        ];
        if turns && missile.is_some() {
            course_rad = (course_rad + 5.0 * 9.81 / 280.0 * step_s).min(std::f64::consts::PI);
        }
        let mps = [280.0 * course_rad.cos(), 280.0 * course_rad.sin()];
        exercise.sender.send(
            exercise.port,
            &exercise.flying(state, time_s, [at, mps], up_m),
        );
        for pdu in exercise.heard.try_iter() {
            flight.note(&pdu, exercise.at(at, up_m), &mut missile);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    flight
}

#[test]
fn a_pilot_sees_search_tracking_a_missile_and_its_burst_and_lives_longer_by_turning_away() {
    let count = population(2, 20);
    let hits = [false, true].map(|turns| {
        let flights =
            (0..count as u64).map(|seed| fly(&Folder::new(), EQUATOR, (seed, 1_500.0), turns));
        let hits = flights.filter(|flight| {
            assert_eq!(
                flight.seen,
                ["search", "tracking", "fire", "missile", "detonation"]
            );
            assert!(
                flight.ranges_m[0] > 7_000.0
                    && (turns || *flight.ranges_m.last().unwrap() < 2_500.0),
                "{flight:?}"
            );
            flight.is_hit
        });
        hits.count()
    });
    println!(
        "of {count} flights, {} that go straight are hit, and {} that turn away",
        hits[0], hits[1]
    );
    assert!(2 * hits[0] >= count && 4 * hits[1] <= count);
}

#[test]
fn a_pilot_who_flies_low_behind_a_ridge_is_not_tracked() {
    let folder = Folder::new();
    // A ridge 300 m high runs north at x = 14.5 km.
    let row: String = (0..40)
        .map(|column| if column == 27 { "300 " } else { "0 " })
        .collect();
    folder.write(
        "ridge.asc",
        format!(
            "ncols 40\nnrows 24\nxllcorner -0.0075\nyllcorner -0.0075\ncellsize 0.005\n{}",
            format!("{row}\n").repeat(24)
        ),
    );
    import(&folder, "ridge.asc --bounds 0N,0E 0.09N,0.18E");
    assert_eq!(fly(&folder, IMPORTED, (1, 150.0), false).seen, ["search"]);
    assert!(
        fly(&folder, IMPORTED, (1, 2_500.0), false)
            .seen
            .contains(&"tracking")
    );
}

/// An Emission of the other simulator's entity 1, with one beam.
fn emission(function: u8, target: Option<[u16; 3]>) -> Vec<u8> {
    let head = Pack::default()
        .shorts(&[SITE, 1, 1, SITE, 1, 1])
        .bytes(&[0, 1, 0, 0, 0, 1, 0, 0]);
    let beam = head
        .shorts(&[5_570])
        .bytes(&[4, 1])
        .floats(&[0.0; 3])
        .bytes(&[0, 1, 0, 0])
        .floats(&[0.0; 10]);
    let beam = beam.bytes(&[function, target.is_some().into(), 0, 0, 0, 0, 0, 0]);
    target
        .into_iter()
        .fold(beam, |beam, id| beam.shorts(&id).shorts(&[0]))
        .pdu(23)
}

#[test]
fn our_jet_hears_another_simulators_radar_and_flees_from_its_missile() {
    let folder = Folder::new();
    let tables = entity("Jet", "f16c", [19_000.0, 10_000.0], "roe = 'hold'")
        + "[[order]]\ncommand = 'speed Jet 100'\n";
    let exercise = Exercise::start(&folder, &tables, "--speed 4 --events events");
    let (jet, site) = (
        exercise.id("Jet"),
        State::opposing(1, "1.1.222.28.6.2.0", exercise.at([1_000.0, 10_000.0], 0.0)),
    );
    // A PDU that is cut short, and a beam on someone else, are no warning.
    exercise.send(&[site.pdu(), emission(4, Some([9, 9, 9]))]);
    for length in 28..108 {
        let mut pdu = emission(4, Some(jet))[..length].to_vec();
        pdu[9] = length as u8;
        exercise.sender.send(exercise.port, &pdu);
    }
    for (mode, pdu) in [
        ("search", emission(1, None)),
        ("track", emission(4, Some(jet))),
        ("guidance", emission(7, Some(jet))),
    ] {
        assert!(
            event(&folder, "radar_warning", |it| it["mode"] == mode
                || it["mode"] == "guidance")
            .is_none()
        );
        exercise.send(&[site.pdu(), pdu]);
        eventually(mode, || {
            event(&folder, "radar_warning", |it| {
                it["mode"] == mode && it["emitter"] == "X1"
            })
        });
    }
    // The first missile is flying away, and the second is coming.
    for (number, east_mps) in [(2, -600.0), (3, 600.0)] {
        let shown = exercise.node.ask("show Jet");
        let at = [
            shown["x"].as_f64().unwrap() - 4_000.0,
            shown["y"].as_f64().unwrap(),
        ];
        let missile = State::opposing(number, "2.1.222.1.18.0.0", [0.0; 3]);
        let time_s = exercise.now_s();
        exercise.send(&[exercise.flying(missile, time_s, [at, [east_mps, 0.0]], 7_000.0)]);
        eventually("two seconds", || {
            (exercise.now_s() > time_s + 2.0).then_some(())
        });
    }
    assert_eq!(
        eventually("a warning", || event(&folder, "missile_warning", |_| true))["missile_id"],
        format!("{SITE}:1:3")
    );
    exercise.expect(2, |fire| fire.0[64] == 8 && fire.id(12) == jet);
    assert!((exercise.node.ask("show Jet")["heading"].as_f64().unwrap() - 270.0).abs() > 5.0);
}

#[test]
fn another_simulators_transponder_is_shown_and_lets_our_radar_identify_it() {
    let folder = Folder::new();
    let kind = "[[type]]\nname = 'dim'\nlike = 'radar'\nsensors = [{ range = 40000, identify = 100, radar = true, \
        emitter = { name = 1, function = 2, frequency = 1e9, power = 90, prf = 300 } }]\n";
    let exercise = Exercise::start(
        &folder,
        &(entity("Radar", "dim", SAM, "") + kind),
        "--speed 4",
    );
    let airliner = State {
        force: 3,
        ..State::opposing(1, "1.2.71.87.32.1.0", exercise.at([2_000.0; 2], 3_000.0))
    };
    let contact = || {
        exercise.send(&[airliner.pdu()]);
        exercise
            .node
            .ask("contacts Radar")
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == "X1")
            .cloned()
    };
    assert_ne!(eventually("a contact", contact)["force"], "neutral");
    let head = Pack::default()
        .shorts(&[SITE, 1, 1, SITE, 1, 1])
        .floats(&[0.0; 3])
        .shorts(&[1, 3, 0, 0]);
    exercise.send(&[head
        .bytes(&[1, 0, 2, 0])
        .shorts(&[0, 0, 1 << 13 | 0o0077, 0, 0, 0])
        .pdu(28)]);
    assert_eq!(exercise.node.ask("show X1")["squawk"], "7700");
    eventually("its identity", || {
        contact().filter(|it| it["force"] == "neutral")
    });
}
