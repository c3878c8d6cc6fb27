//! What must hold in every trial.

use std::time::Duration;

use cgf_pdu::{Appearance, Frames, Pdu};
use cgf_sim::{Journal, Played, Simulation};
use cgf_terrain::{BarrierKind, Geodetic};
use serde_json::Value;

use super::trial::Trial;

/// The threshold, and what a vehicle can drift in the update period of 20 ms.
const ERROR_MAX_M: f64 = 1.0 + 1.5;
/// A driver dithers if it changes between forwards and backwards so often, and stays so near.
const REVERSALS_MAX: usize = 24;
const NOWHERE_M: f64 = 15.0;
/// The most instants with work in them, for each entity and second. Activities that end at once
/// would make thousands. One that moves may be looked at in each update period.
const INSTANTS_AT_REST: f64 = 10.0;
const INSTANTS_MOVING: f64 = 70.0;

/// How an entity has shunted since it last got anywhere.
#[derive(Default)]
pub struct Shunting {
    place: [f64; 2],
    is_backing: bool,
    reversals: usize,
}

impl Trial {
    pub fn check_wire(&mut self) {
        for (time_s, datagram) in self.rig.datagrams.drain(..) {
            for frame in Frames::new(&datagram) {
                if let Pdu::EntityState(state) = frame.unwrap().decode().unwrap()
                    && !state.appearance.has(Appearance::DEACTIVATED)
                {
                    state.kinematics.check().expect("a plausible state");
                    self.heard
                        .insert(state.id.to_string(), (time_s, state.kinematics));
                }
            }
        }
    }

    pub fn check_ends(&mut self) {
        self.stepped.clear();
        for event in self.rig.events.drain(..) {
            if event["event"] == "mounted" || event["event"] == "dismounted" {
                self.stepped.insert(event["entity"].to_string());
            }
            if let Some(order) = event["order"].as_u64() {
                self.open.remove(&order);
                assert!(self.ended.insert(order), "a second end: {event}");
            }
        }
    }

    pub fn check_entity(&self, entity: &Value) {
        // JSON has no NaN, and writes null for it.
        let number = |key: &str| {
            entity[key]
                .as_f64()
                .unwrap_or_else(|| panic!("{key} of {entity}"))
        };
        let [x, y, z, lat, lon, alt, ..] = [
            "x", "y", "z", "lat", "lon", "alt", "heading", "pitch", "roll", "speed", "fuel",
        ]
        .map(number);
        let flies = entity["entity_type"].as_str().unwrap().starts_with("1.2.");
        assert!(
            flies || self.terrain.arena().contains([x, y]),
            "outside: {entity}"
        );
        // Positions are rounded to a millimetre, which can cross the edge of a bridge.
        let around = [[-1e-3, -1e-3], [-1e-3, 1e-3], [1e-3, -1e-3], [1e-3, 1e-3]];
        let heights_m =
            around.map(|[east, north]| z - self.terrain.ground([x + east, y + north]).z_m);
        let height_m = heights_m.into_iter().fold(f64::MIN, f64::max);
        assert!(height_m > -0.01, "under the ground: {entity}");
        let indoors = self.terrain.blocked_by([x, y], 0.0) == Some(BarrierKind::Building);
        assert!(!indoors || flies, "in a building: {entity}");

        let (sent_s, fix) = &self.heard[entity["id"].as_str().unwrap()];
        let age_s = self.rig.now_s() - sent_s;
        let (seen, truth) = (
            fix.position_after(age_s),
            Geodetic::new(lat, lon, alt).to_geocentric(),
        );
        let error_m = (0..3)
            .map(|axis| (seen[axis] - truth[axis]).powi(2))
            .sum::<f64>()
            .sqrt();
        assert!(age_s <= 5.001, "silent for {age_s} s: {entity}");
        // One that is stopped dead, as in a crash, is seen to go on for the rest of that period.
        let speed_mps = glam::Vec3::from(fix.velocity_mps).length();
        let most_m = ERROR_MAX_M.max(1.0 + 0.02 * f64::from(speed_mps));
        let has_stepped = self.stepped.contains(&entity["name"].to_string());
        assert!(
            error_m <= most_m || has_stepped,
            "seen {error_m} m off: {entity}"
        );
    }

    pub fn check_progress(&mut self, entity: &Value) {
        let [x, y, speed] = ["x", "y", "speed"].map(|key| entity[key].as_f64().unwrap());
        let shunting = self.shunting.entry(entity["id"].to_string()).or_default();
        if (x - shunting.place[0]).hypot(y - shunting.place[1]) > NOWHERE_M {
            (shunting.place, shunting.reversals) = ([x, y], 0);
        }
        if speed != 0.0 && shunting.is_backing != (speed < 0.0) {
            shunting.is_backing ^= true;
            shunting.reversals += 1;
        }
        assert!(shunting.reversals <= REVERSALS_MAX, "dithers: {entity}");
    }

    pub fn check_effort(&self, instants: usize, seconds: f64, entities: &[Value]) {
        // The route planner works in each millisecond, and the managers have their ticks.
        let allowance = |entity: &Value| match entity["speed"] == 0.0 {
            true => INSTANTS_AT_REST,
            false => INSTANTS_MOVING,
        };
        let most = seconds * (1_200.0 + entities.iter().map(allowance).sum::<f64>());
        let now_s = self.rig.now_s();
        assert!(
            instants as f64 <= most,
            "{instants} instants in {seconds} s, at {now_s} s"
        );
    }

    /// Ends the journal, and replays it. Every hash of the state must match.
    pub fn check_replay(&mut self) {
        self.journal.extend(self.rig.simulation.poll_journal());
        self.rig.simulation.stop_journal();
        let bytes = std::mem::take(&mut self.journal);
        let (mut journal, saved) = Journal::open(&bytes[..]).unwrap();
        let mut replay = Simulation::restore(saved, self.fresh_terrain()).unwrap();
        while !matches!(
            journal.play(&mut replay, Duration::MAX).unwrap(),
            Played::Cut
        ) {
            while replay.poll_datagram().is_some() || replay.poll_event().is_some() {}
        }
        assert_eq!(journal.differing_sections(), None);
        assert_eq!(journal.diverged(), None);
    }
}
