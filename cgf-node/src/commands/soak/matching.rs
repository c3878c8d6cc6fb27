//! Pairing the Entity States that a relay returns with those that were sent.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use cgf_pdu::{Appearance, EntityId, EntityState, Kinematics, Timestamp};
use cgf_wire::traffic::distance_m;

use super::quantiles::Quantiles;

/// The most states of one entity that can be awaited at once. An older state counts as lost.
const AWAITED_MAX: usize = 4096;
/// Timestamps this close count as equal, since SIMNET rounds to milliseconds.
const SAME_STAMP_US: i64 = 1000;

#[derive(Clone, Copy)]
struct Fix {
    time: Instant,
    stamp: Timestamp,
    /// `None` for a deactivation, or a state with no real place.
    motion: Option<Kinematics>,
}

impl Fix {
    fn new(time: Instant, stamp: Timestamp, state: &EntityState<'_>) -> Self {
        let placed =
            !state.appearance.has(Appearance::DEACTIVATED) && state.kinematics.check().is_ok();
        Self {
            time,
            stamp,
            motion: placed.then_some(state.kinematics),
        }
    }

    /// The distance to `other`, from where this will be after `dt_s`.
    fn miss_m(&self, dt_s: f64, other: &Self) -> f64 {
        match (self.motion, other.motion) {
            (Some(from), Some(to)) => distance_m(from.position_after(dt_s), to.position_m),
            (None, None) => 0.0,
            _ => f64::INFINITY,
        }
    }

    fn extrapolated_miss_m(&self, other: &Self) -> f64 {
        self.miss_m(other.stamp.micros_since(self.stamp) as f64 / 1e6, other)
    }
}

#[derive(Default)]
struct Entity {
    /// Sent and not yet returned, oldest first.
    awaited: VecDeque<Fix>,
    /// The last few states that the relay returned, as they were sent.
    matched: VecDeque<Fix>,
    /// The last state that the relay returned, as it arrived.
    returned: Option<Fix>,
}

#[derive(Default)]
pub struct Matching {
    entities: HashMap<EntityId, Entity>,
    /// Within this, two positions are the same.
    tolerance_m: f64,
    /// The latency that is acceptable.
    patience: Duration,
    pub sent: u64,
    pub matched: u64,
    pub added: u64,
    pub latency_ms: Quantiles,
    pub error_m: Quantiles,
    pub dr_error_m: Quantiles,
}

impl Matching {
    pub fn new(tolerance_m: f64, patience: Duration) -> Self {
        Self {
            tolerance_m,
            patience,
            ..Self::default()
        }
    }

    /// How long a state is awaited before it counts as lost, not late.
    pub fn window(&self) -> Duration {
        self.patience * 2 + Duration::from_secs(1)
    }

    pub fn send(&mut self, now: Instant, stamp: Timestamp, state: &EntityState<'_>) {
        let window = self.window();
        let awaited = &mut self.entities.entry(state.id).or_default().awaited;
        while awaited.len() >= AWAITED_MAX
            || awaited
                .front()
                .is_some_and(|oldest| now - oldest.time > window)
        {
            awaited.pop_front();
        }
        awaited.push_back(Fix::new(now, stamp, state));
        self.sent += 1;
    }

    /// Takes a state from the relay. A state of an entity that we never sent belongs to another
    /// sender.
    pub fn receive(&mut self, now: Instant, stamp: Timestamp, state: &EntityState<'_>) {
        let Some(entity) = self.entities.get_mut(&state.id) else {
            return;
        };
        let fix = Fix::new(now, stamp, state);
        let moving = |last: &Fix| {
            last.motion.is_some_and(|motion| !motion.is_stationary()) && fix.motion.is_some()
        };
        if let Some(last) = entity.returned.replace(fix).filter(moving) {
            self.dr_error_m.add(last.extrapolated_miss_m(&fix));
        }

        // Among equal positions the timestamp decides. After that, the oldest state that would be
        // in time wins.
        let rank = |sent: &Fix| {
            let miss_m = sent.miss_m(0.0, &fix);
            let other_stamp = stamp.micros_since(sent.stamp).abs() > SAME_STAMP_US;
            let far = miss_m > self.tolerance_m;
            (
                far,
                other_stamp,
                if far { miss_m.to_bits() } else { 0 },
                now - sent.time > self.patience,
            )
        };
        let best = (0..entity.awaited.len()).min_by_key(|&index| rank(&entity.awaited[index]));
        let repeat_m = (entity.matched.iter().map(|sent| sent.miss_m(0.0, &fix)))
            .chain(
                entity
                    .matched
                    .iter()
                    .chain(&entity.awaited)
                    .map(|sent| sent.extrapolated_miss_m(&fix)),
            )
            .fold(f64::INFINITY, f64::min);
        let explained =
            |&index: &usize| !rank(&entity.awaited[index]).0 || repeat_m > self.tolerance_m;
        let Some(sent) = best
            .filter(explained)
            .and_then(|index| entity.awaited.remove(index))
        else {
            self.added += 1;
            if fix.motion.is_some() && repeat_m.is_finite() {
                self.error_m.add(repeat_m);
            }
            return;
        };
        self.matched += 1;
        self.latency_ms.add((now - sent.time).as_secs_f64() * 1e3);
        self.error_m.add(sent.miss_m(0.0, &fix));
        entity.matched.push_front(sent);
        entity.matched.truncate(8);
    }

    /// How many of the entities that were sent have come back.
    pub fn entities_seen(&self) -> u64 {
        self.entities
            .values()
            .filter(|entity| entity.returned.is_some())
            .count() as u64
    }
}
