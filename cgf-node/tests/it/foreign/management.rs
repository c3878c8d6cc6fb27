//! An exercise manager's requests, plain and reliable.

use super::packing::{Heard, Pack, SITE};
use super::{EQUATOR, Exercise, entity};
use crate::harness::{Folder, eventually, free_port};
use crate::wire::{Peer, assert_near, distance_m, words};

const MANAGER: [u16; 3] = [SITE, 1, 0];
const NODE: [u16; 3] = [1, 10, 0];
const ALL: [u16; 3] = [u16::MAX; 3];
/// The reliable form of each PDU has a type that is this much higher.
const RELIABLE: u8 = 40;
const ABLE: u16 = 1;
const UNABLE: u16 = 2;
const GEOCENTRIC: u32 = 31_200;
const FAST_BEAT: &str = "--set update.heartbeat=100ms";

/// Sends requests in one of the two forms, and takes their answers.
struct Manager<'a> {
    exercise: Exercise<'a>,
    /// 0, or [`RELIABLE`].
    form: u8,
    request: u32,
}

/// Runs a test with each form, against a node with one tank.
fn with_both_forms(arguments: &str, test: impl Fn(&mut Manager)) {
    for form in [0, RELIABLE] {
        let folder = Folder::new();
        let exercise =
            Exercise::start(&folder, &entity("T", "m1a1", [300.0, 300.0], ""), arguments);
        test(&mut Manager {
            exercise,
            form,
            request: 100,
        });
    }
}

impl Manager<'_> {
    fn head(&mut self, to: [u16; 3]) -> Pack {
        self.request += 1;
        Pack::default().shorts(&MANAGER).shorts(&to)
    }

    /// The reliability service, if the form has one, and the request's number.
    fn numbered(&self, pack: Pack) -> Pack {
        pack.bytes(&[0; 4][..4 * usize::from(self.form > 0)])
            .longs(&[self.request])
    }

    fn ask(&self, pdu_type: u8, body: Pack, answer_type: u8) -> Heard {
        self.exercise.send(&[body.pdu(pdu_type + self.form)]);
        let offset = if answer_type == 15 { 28 } else { 24 };
        let answer = self.exercise.expect(answer_type + self.form, |it| {
            it.long(offset) == self.request
        });
        answer.assert_readable();
        assert_eq!(answer.id(18), MANAGER);
        answer
    }

    /// The response flag of the Acknowledge, after a check of what it acknowledges.
    fn acknowledged(&self, pdu_type: u8, body: Pack) -> u16 {
        let answer = self.ask(pdu_type, body, 15);
        assert_eq!(answer.short(24), u16::from(pdu_type) - 10);
        answer.short(26)
    }

    fn create_or_remove(&mut self, pdu_type: u8, to: [u16; 3]) -> u16 {
        let head = self.head(to);
        self.acknowledged(pdu_type, self.numbered(head))
    }

    fn start(&mut self, to: [u16; 3], hour: u32) -> u16 {
        let head = self.head(to).longs(&[0, 0, hour, 0]);
        self.acknowledged(13, self.numbered(head))
    }

    fn stop(&mut self, to: [u16; 3], reason: u8, behavior: u8) -> u16 {
        let head = self
            .head(to)
            .longs(&[0, 0])
            .bytes(&[reason, behavior, 0, 0]);
        self.acknowledged(14, head.longs(&[self.request]))
    }

    /// The status of the Action Response.
    fn act(&mut self, to: [u16; 3], action: u32) -> u32 {
        let head = self.head(to);
        self.ask(16, self.numbered(head).longs(&[action, 0, 0]), 17)
            .long(28)
    }

    fn status(&self, field: &str) -> serde_json::Value {
        self.exercise.node.ask("status")[field].clone()
    }
}

#[test]
fn remove_is_obeyed_and_create_is_declined() {
    with_both_forms("", |manager| {
        let tank = manager.exercise.id("T");
        assert_eq!(manager.create_or_remove(11, [1, 10, 77]), UNABLE);
        assert_eq!(manager.create_or_remove(12, [1, 10, 77]), UNABLE);
        assert_eq!(manager.status("local_entities"), 2);
        assert_eq!(manager.create_or_remove(12, tank), ABLE);
        assert_eq!(manager.status("local_entities"), 1);
    });
}

#[test]
fn a_reliable_request_that_is_repeated_gets_the_same_answer() {
    with_both_forms("", |manager| {
        let tank = manager.exercise.id("T");
        assert_eq!(manager.create_or_remove(12, tank), ABLE);
        manager.request -= 1;
        let again = if manager.form == RELIABLE {
            ABLE
        } else {
            UNABLE
        };
        assert_eq!(manager.create_or_remove(12, tank), again);
    });
}

#[test]
fn stop_and_start_are_obeyed_for_the_node_and_declined_for_one_entity() {
    with_both_forms("", |manager| {
        assert_eq!(manager.stop(manager.exercise.id("T"), 1, 2), UNABLE);
        assert_eq!(manager.status("paused"), false);
        assert_eq!(manager.stop(NODE, 1, 2), ABLE);
        assert_eq!(manager.status("paused"), true);
        // The hours from 1970 to noon on 1 January 2000.
        assert_eq!(manager.start(ALL, 262_980), ABLE);
        assert_eq!(manager.status("paused"), false);
        assert!(
            manager
                .status("date")
                .as_str()
                .unwrap()
                .starts_with("2000-01-01T12:00")
        );
    });
}

#[test]
fn a_node_that_does_not_obey_still_answers() {
    with_both_forms("--set network.obey=false", |manager| {
        assert_eq!(manager.stop(ALL, 1, 2), UNABLE);
        assert_eq!(
            manager.create_or_remove(12, manager.exercise.id("T")),
            UNABLE
        );
        assert_eq!(
            (manager.status("paused"), manager.status("local_entities")),
            (false.into(), 2.into())
        );
    });
}

#[test]
fn a_stop_silences_the_node_unless_it_asks_for_updates() {
    with_both_forms(FAST_BEAT, |manager| {
        let tank = manager.exercise.id("T");
        assert_eq!(manager.stop(ALL, 1, 2), ABLE);
        for _ in 0..5 {
            manager
                .exercise
                .expect(1, |it| it.is_state_of(tank) && it.bits(21, 1) == 1);
        }
        assert_eq!(manager.start(ALL, 0), ABLE);
        assert_eq!(manager.stop(ALL, 1, 0), ABLE);
        eventually("silence", || {
            let before = manager.status("pdus_out");
            std::thread::sleep(std::time::Duration::from_millis(500));
            (before == manager.status("pdus_out")).then_some(())
        });
        assert_eq!(manager.start(ALL, 0), ABLE);
        manager
            .exercise
            .expect(1, |it| it.is_state_of(tank) && it.bits(21, 1) == 0);
    });
}

#[test]
fn termination_takes_the_entities_off_the_network_and_a_reset_puts_them_back() {
    with_both_forms(FAST_BEAT, |manager| {
        let tank = manager.exercise.id("T");
        manager.exercise.node.ask("damage T destroyed");
        assert_eq!(manager.stop(ALL, 6, 2), ABLE);
        assert_eq!(manager.exercise.node.ask("show T")["damage"], "none");
        let body = manager
            .head(ALL)
            .longs(&[0, 0])
            .bytes(&[2, 0, 0, 0])
            .longs(&[1]);
        manager.exercise.send(&[body.pdu(14 + manager.form)]);
        manager
            .exercise
            .expect(1, |it| it.is_state_of(tank) && it.bits(23, 1) == 1);
    });
}

#[test]
fn an_action_is_done_or_rejected() {
    const RECONSTITUTE: u32 = 25;
    const COMPLETE: u32 = 4;
    const REJECTED: u32 = 5;
    with_both_forms("", |manager| {
        let tank = manager.exercise.id("T");
        manager.exercise.node.ask("damage T destroyed");
        assert_eq!(manager.act(tank, 9_999), REJECTED);
        assert_eq!(manager.act(tank, RECONSTITUTE), COMPLETE);
        assert_eq!(manager.exercise.node.ask("show T")["damage"], "none");
    });
}

#[test]
fn data_answers_a_query_and_a_set() {
    const FORCE: u32 = 11_200;
    with_both_forms("", |manager| {
        let tank = manager.exercise.id("T");
        let head = manager.head(tank);
        let query = manager
            .numbered(head)
            .longs(&[0, 2, 1, FORCE, 999_999, GEOCENTRIC]);
        let data = manager.ask(18, query, 20);
        assert_eq!(
            [32, 36, 40, 44, 48, 52].map(|it| data.long(it)),
            [1, 1, FORCE, 1, GEOCENTRIC, 192]
        );
        assert!(distance_m(data.world(56), manager.exercise.at([300.0, 300.0], 0.0)) < 0.1);

        let (head, there) = (manager.head(tank), manager.exercise.at([700.0, 900.0], 0.0));
        let set = manager
            .numbered(head)
            .bytes(&[0; 4][..4 * usize::from(manager.form == 0)]);
        let data = manager.ask(19, set.longs(&[0, 1, GEOCENTRIC, 192]).world(there), 20);
        assert!(distance_m(data.world(48), there) < 0.1);
        assert_near(&manager.exercise.node.ask("show T")["y"], 900.0, 0.1);
    });
}

#[test]
fn a_request_to_another_node_gets_no_answer() {
    with_both_forms("", |manager| {
        let head = manager.head([1, 11, 0]).longs(&[0, 0]).bytes(&[1, 2, 0, 0]);
        manager
            .exercise
            .send(&[head.longs(&[1]).pdu(14 + manager.form)]);
        assert!(manager.exercise.drain().iter().all(|it| it.pdu_type() == 1));
        assert_eq!(manager.status("paused"), false);
    });
}

#[test]
fn our_start_carries_the_scenarios_date() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "start_time = '2000-01-01T12:30:00Z'\n", "--paused");
    exercise.node.ask("exercise start");
    let start = exercise.expect(13, |_| true);
    start.assert_readable();
    assert_eq!(start.long(32), 262_980);
    assert!((f64::from(start.long(36)) / 2_f64.powi(32) - 0.5).abs() < 0.001);
}

#[test]
fn a_node_answers_for_the_further_applications_that_its_entities_use() {
    let folder = Folder::new();
    let crowd = "[[crowd]]\nprefix = 'C'\ntype = 'civilian'\ncount = 65600\nforce = 'neutral'\n";
    let (port, peer) = (free_port(), Peer::new());
    folder.write("s.toml", format!("{EQUATOR}{crowd}"));
    let line = format!("s.toml --paused --set network.address={}", peer.address());
    let node = folder.node(port, 10, &words(&line));
    let remove = Pack::default()
        .shorts(&MANAGER)
        .shorts(&[1, 11, 5])
        .longs(&[1]);
    peer.send(port, &remove.pdu(12));
    eventually("the entity to be removed", || {
        (node.ask("status")["local_entities"] == 65_599).then_some(())
    });
}
