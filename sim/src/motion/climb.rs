//! A change of height in closed form: pull up or push over, hold the rate, and level off.

use cgf_executive::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Climb {
    start: Time,
    /// The height and the rate of climb at the start.
    from: [f64; 2],
    /// The seconds and the acceleration of each phase.
    phases: [[f64; 2]; 3],
    pub(crate) target_m: f64,
    /// When it is level at the target.
    pub(crate) end: Time,
}

impl Climb {
    pub(crate) fn level(target_m: f64) -> Self {
        Self {
            target_m,
            ..Self::default()
        }
    }

    /// The quickest way to another height within a rate and an acceleration, from this climb at `now`.
    pub(crate) fn towards(&self, now: Time, target_m: f64, rate_mps: f64, pull_mps2: f64) -> Self {
        let [z_m, from_mps, _] = self.at(now);
        let change_m = target_m - z_m;
        let sign = (change_m - from_mps * from_mps.abs() / (2.0 * pull_mps2)).signum();
        let most_mps = (sign * pull_mps2 * change_m + from_mps * from_mps / 2.0)
            .max(0.0)
            .sqrt();
        let held_mps = sign * most_mps.min(rate_mps);
        let [first_s, last_s] = [held_mps - from_mps, held_mps].map(|it| it.abs() / pull_mps2);
        let held_m = change_m - ((from_mps + held_mps) * first_s + held_mps * last_s) / 2.0;
        let held_s = if held_mps == 0.0 {
            0.0
        } else {
            (held_m / held_mps).max(0.0)
        };
        Self {
            start: now,
            from: [z_m, from_mps],
            phases: [
                [first_s, pull_mps2.copysign(held_mps - from_mps)],
                [held_s, 0.0],
                [last_s, -sign * pull_mps2],
            ],
            target_m,
            end: now.plus_seconds(first_s + held_s + last_s),
        }
    }

    /// The height, its rate and its acceleration.
    pub(crate) fn at(&self, time: Time) -> [f64; 3] {
        if time < self.end {
            let ([mut z_m, mut mps], mut left_s) = (self.from, time.seconds_since(self.start));
            for [seconds, mps2] in self.phases {
                let t = left_s.min(seconds);
                (z_m, mps) = (z_m + (mps + mps2 * t / 2.0) * t, mps + mps2 * t);
                if left_s < seconds {
                    return [z_m, mps, mps2];
                }
                left_s -= seconds;
            }
        }
        [self.target_m, 0.0, 0.0]
    }

    /// How long its acceleration stays as it is.
    pub(crate) fn steady_s(&self, time: Time) -> f64 {
        let mut left_s = -time.seconds_since(self.start);
        for [seconds, _] in self.phases.into_iter().filter(|_| time < self.end) {
            left_s += seconds;
            if left_s > 0.0 {
                return left_s;
            }
        }
        f64::MAX
    }

    /// Its greatest rate, up or down.
    pub(crate) fn steepest_mps(&self) -> f64 {
        let [seconds, mps2] = self.phases[0];
        self.from[1]
            .abs()
            .max((self.from[1] + seconds * mps2).abs())
    }
}
