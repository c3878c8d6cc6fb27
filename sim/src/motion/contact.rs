//! When two moving hulls first touch, by conservative advancement.

use cgf_executive::Time;
use glam::DVec2;

use super::activity::{Activity, State, seconds_to_close};
use super::hull::Hull;

/// Hulls this close touch. Corner to corner, that is a true distance of 1 cm.
const TOUCH_M: f64 = 0.007;
/// Each advance aims to leave this gap, so that rounding never makes an overlap.
const AIM_M: f64 = 0.003;
/// The least that an advance may close the gap by, so that touching hulls can slide and part.
const PROBE_M: f64 = 0.002;
/// More advances than any pair of real vehicles needs. Past it, they are taken to touch.
const ADVANCES_MAX: usize = 100_000;

/// A hull and what it is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub(crate) hull: Hull,
    pub(crate) activity: Activity,
}

impl Mover {
    /// A wall from one point to another, reaching `half_width_m` to each side.
    pub(crate) fn wall(from: DVec2, to: DVec2, half_width_m: f64) -> Self {
        let state = State {
            position: from.midpoint(to),
            direction: (to - from).normalize_or(DVec2::Y),
            speed_mps: 0.0,
        };
        Self {
            hull: Hull {
                half_length_m: from.distance(to) / 2.0,
                half_width_m,
            },
            activity: Activity::steady(Time::ZERO, state),
        }
    }

    /// Bounds on how fast any point of the hull moves along `axis`, and on how fast that grows in
    /// the next `span_s`.
    fn approach(&self, state: &State, axis: DVec2, span_s: f64) -> (f64, f64) {
        let (a, w) = (self.activity.acceleration_mps2, self.activity.turn_radps);
        let along = state.direction.dot(axis);
        if w == 0.0 {
            return (state.speed_mps * along, a * along);
        }
        let fastest = state
            .speed_mps
            .abs()
            .max((state.speed_mps + a * span_s).abs());
        let w = self.activity.turn_rate_at(fastest);
        let swing = w.abs() * self.hull.radius_m();
        (state.speed_mps * along + swing, a.abs() + fastest * w.abs())
    }
}

/// The first moment from `now` to `until` at which two hulls touch and are closing.
/// Hulls that already overlap may do anything but push further in.
pub(crate) fn first_contact(a: &Mover, b: &Mover, now: Time, until: Time) -> Option<Time> {
    if a.activity.is_rest() && b.activity.is_rest() {
        return None;
    }
    let span_s = until.seconds_since(now);
    let elapsed_s = [a, b].map(|mover| now.seconds_since(mover.activity.start));
    let measure = |t: f64| {
        let first = a.activity.state_after(elapsed_s[0] + t);
        let second = b.activity.state_after(elapsed_s[1] + t);
        let (gap_m, axis) = a.hull.gap_m(&first, &b.hull, &second);
        (first, second, gap_m, axis)
    };

    let (mut first, mut second, mut gap_m, mut axis) = measure(0.0);
    if gap_m < -TOUCH_M {
        let (first_later, second_later, ..) = measure(span_s.min(0.1));
        let apart = (second.position - first.position).dot(axis);
        let apart_later = (second_later.position - first_later.position).dot(axis);
        return (apart > 1e-6 && apart_later < apart - 1e-6).then_some(now);
    }
    let mut t = 0.0;
    for _ in 0..ADVANCES_MAX {
        let mine = a.approach(&first, axis, span_s - t);
        let theirs = b.approach(&second, -axis, span_s - t);
        let safe_m = (gap_m - AIM_M).max(PROBE_M);
        let next = t + seconds_to_close(safe_m, mine.0 + theirs.0, mine.1 + theirs.1);
        let touching = gap_m <= TOUCH_M;
        if next >= span_s && !touching {
            return None;
        }
        let before_m = gap_m;
        (first, second, gap_m, axis) = measure(next.min(span_s));
        if touching && gap_m < before_m - 1e-7 {
            break;
        }
        if next >= span_s {
            return None;
        }
        t = next;
    }
    Some(now.plus_seconds(t).min(until))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TANK: Hull = Hull {
        half_length_m: 4.0,
        half_width_m: 2.0,
    };
    const END: Time = Time::from_micros(4_000_000);

    fn tank(x: f64, y: f64, heading_deg: f64, speed_mps: f64) -> Mover {
        let from = State {
            speed_mps,
            ..State::at_rest(DVec2::new(x, y), heading_deg.to_radians())
        };
        Mover {
            hull: TANK,
            activity: Activity::steady(Time::ZERO, from),
        }
    }

    fn contact(a: &Mover, b: &Mover) -> Option<f64> {
        first_contact(a, b, Time::ZERO, END).map(Time::seconds)
    }

    #[test]
    fn head_on_hulls_touch_within_a_centimetre() {
        let time = contact(&tank(0.0, 0.0, 90.0, 10.0), &tank(48.0, 0.0, 270.0, 10.0));
        assert!((2.0 - 0.01 / 20.0..=2.0).contains(&time.unwrap()));
    }

    #[test]
    fn touching_hulls_may_slide_and_part_but_not_close() {
        let parked = tank(0.0, 0.0, 0.0, 0.0);
        assert_eq!(contact(&tank(4.005, 0.0, 0.0, 5.0), &parked), None);
        assert_eq!(contact(&tank(0.0, 8.005, 0.0, 5.0), &parked), None);
        assert_eq!(contact(&tank(0.0, 8.005, 0.0, -5.0), &parked), Some(0.0));
    }

    #[test]
    fn overlapping_hulls_may_only_move_apart() {
        let parked = tank(0.0, 0.0, 0.0, 0.0);
        assert_eq!(contact(&tank(0.0, 7.0, 0.0, 5.0), &parked), None);
        assert_eq!(contact(&tank(0.0, 7.0, 0.0, -5.0), &parked), Some(0.0));
        assert_eq!(contact(&tank(0.0, 0.0, 30.0, 5.0), &parked), None);
    }

    #[test]
    fn no_overlap_that_small_steps_find_is_missed() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut draw = |low: f64, high: f64| low + (high - low) * random.f64();
        let mut contacts = 0;
        for _ in 0..2_000 {
            let [a, b] = [0.0, 30.0].map(|x| {
                let mut mover = tank(x, draw(0.0, 20.0), draw(0.0, 360.0), draw(4.0, 15.0));
                mover.activity.acceleration_mps2 = draw(-1.0, 2.0);
                mover.activity.turn_radps = draw(-0.5, 0.5) * draw(0.0, 2.0).floor();
                mover
            });
            let gap_m = |t: f64| {
                let (first, second) = (a.activity.state_after(t), b.activity.state_after(t));
                TANK.gap_m(&first, &TANK, &second).0
            };
            let found = contact(&a, &b);
            let steps = (found.unwrap_or(4.0) * 500.0) as u32;
            assert!((0..=steps).all(|step| gap_m(f64::from(step) / 500.0) > 0.0));
            if let Some(t) = found {
                assert!((0.0..=0.0071).contains(&gap_m(t)), "{a:?} {b:?}");
                contacts += 1;
            }
        }
        assert!(contacts > 100, "only {contacts} pairs met");
    }
}
