//! The order in which messages arrive, and what becomes of those that do not.

use cgf_executive::Clock::{Exercise, Link};
use cgf_executive::Priority::{High, Low, Normal, Urgent};
use cgf_executive::{Executive, Time};

fn at(micros: u64) -> Time {
    Time::from_micros(micros)
}

/// Every message up to link time `limit`, with the exercise time that its handler would see.
fn run<M>(executive: &mut Executive<M>, limit: u64) -> Vec<(u64, M)> {
    let mut seen = Vec::new();
    while executive.advance(at(limit)) {
        while let Some((_, message)) = executive.poll() {
            seen.push((executive.now(Exercise).micros(), message));
        }
    }
    seen
}

#[test]
fn a_higher_priority_overtakes_even_when_sent_by_a_handler() {
    let mut executive = Executive::new();
    let block = executive.register();
    executive.send(block, Low, 'a');
    executive.send(block, Normal, 'b');
    executive.send(block, Normal, 'c');
    assert_eq!(executive.poll(), Some((block, 'b')));
    executive.send(block, Urgent, 'd');
    assert_eq!(run(&mut executive, 0), [(0, 'd'), (0, 'c'), (0, 'a')]);
}

#[test]
fn a_pause_holds_exercise_messages_and_not_link_messages() {
    let mut executive = Executive::new();
    let block = executive.register();
    executive.send_at(block, Normal, Exercise, at(300), "drive");
    executive.send_at(block, Normal, Link, at(500), "heartbeat");
    assert_eq!(run(&mut executive, 100), []);
    executive.set_paused(true);
    assert_eq!(run(&mut executive, 1_000), [(100, "heartbeat")]);
    executive.set_paused(false);
    assert_eq!(executive.next_due(), Some(at(1_200)));
    assert_eq!(run(&mut executive, 2_000), [(300, "drive")]);
}

#[test]
fn a_step_moves_only_the_exercise_clock() {
    let mut executive = Executive::new();
    let block = executive.register();
    executive.set_paused(true);
    executive.send_at(block, Normal, Exercise, at(300), "drive");
    executive.send_at(block, Normal, Link, at(200), "heartbeat");
    assert!(executive.step(at(400)));
    assert_eq!(executive.poll(), Some((block, "drive")));
    assert!(!executive.step(at(400)));
    assert_eq!(executive.now(Exercise), at(400));
    assert_eq!(executive.now(Link), at(0));
}

#[test]
fn a_message_for_a_removed_block_never_reaches_its_successor() {
    let mut executive = Executive::new();
    let old = executive.register();
    executive.send_at(old, Normal, Exercise, at(10), "old");
    executive.remove(old);
    let new = executive.register();
    assert_eq!(new.index(), old.index());
    executive.send_at(new, Normal, Exercise, at(10), "new");
    assert_eq!(run(&mut executive, 10), [(10, "new")]);
    assert_eq!(executive.undeliverable(), 1);
}

#[test]
fn a_message_can_be_cancelled_until_it_is_delivered() {
    let mut executive = Executive::new();
    let block = executive.register();
    let first = executive.send_at(block, High, Exercise, at(10), 1);
    let second = executive.send_at(block, Normal, Exercise, at(10), 2);
    assert!(executive.advance(at(10)));
    assert_eq!(executive.poll(), Some((block, 1)));
    assert_eq!(executive.cancel(first), None);
    assert_eq!(executive.cancel(second), Some(2));
    assert_eq!(executive.cancel(second), None);
    assert_eq!(executive.poll(), None);
}

/// The reference is a plain list, sorted by due time, priority and order of sending.
#[test]
fn random_sends_cancels_and_restores_agree_with_a_sorted_list() {
    let mut random = fastrand::Rng::with_seed(1990);
    let mut executive = Executive::new();
    let block = executive.register();
    let mut pending = Vec::new();
    let mut now = 0;
    for serial in 0..30_000_u32 {
        let due = now + [random.u64(0..3), random.u64(0..400) * 5_000][random.usize(0..2)];
        let rank = random.usize(0..4);
        let clock = [Exercise, Link][random.usize(0..2)];
        let priority = [Urgent, High, Normal, Low][rank];
        let timer = executive.send_at(block, priority, clock, at(due), serial);
        pending.push((due, rank, serial, timer));
        if random.u8(0..3) == 0 {
            let (_, _, serial, timer) = pending.swap_remove(random.usize(0..pending.len()));
            assert_eq!(executive.cancel(timer), Some(serial));
        }
        if serial % 1_000 == 0 {
            let text = serde_json::to_string(&executive.save()).unwrap();
            executive = Executive::restore(serde_json::from_str(&text).unwrap());
        }
        if serial % 50 == 0 {
            now += random.u64(0..20) * 5_000;
            pending.sort_by_key(|&(due, rank, serial, _)| (due, rank, serial));
            let count = pending.partition_point(|entry| entry.0 <= now);
            let expected: Vec<_> = pending.drain(..count).map(|e| (e.0, e.2)).collect();
            assert_eq!(run(&mut executive, now), expected);
        }
    }
}
