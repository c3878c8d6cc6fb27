//! Overload control: when a node that is behind its clock publishes less, and when it recovers.

use std::time::Duration;

use cgf_sim::Relief;

/// A node is behind when it lags by more than this, which is longer than an idle node sleeps.
const BEHIND: Duration = Duration::from_millis(500);
/// The node sheds one more stage when it has been behind for this long without catching up.
const PATIENCE: Duration = Duration::from_millis(500);
/// Less than this is no gain.
const GAIN: Duration = Duration::from_millis(20);
/// The node skips a lag longer than this, since making it up would send a storm of old PDUs.
const LAG_MAX: Duration = Duration::from_secs(2);
/// The node goes back a stage when it has not been behind for this long.
const CALM: Duration = Duration::from_secs(5);
/// The least time between warnings of skipped time.
const WARNING_PERIOD: Duration = Duration::from_secs(10);

pub enum Measure {
    /// Go to this stage of publishing less.
    Shed(u8),
    /// Jump to the present.
    Skip,
}

/// All times are real ones, whatever the speed of the node's clock.
#[derive(Default)]
pub struct Governor {
    /// Since when the node has been behind at this stage, and its worst lag since.
    behind: Option<(Duration, Duration)>,
    /// When the node was last behind, or last went back a stage.
    troubled: Duration,
    /// How many times the node's lag has been judged.
    turns: u64,
    /// When skipped time was last logged.
    warned: Option<Duration>,
}

impl Governor {
    /// Chooses and logs what to do at `now`, when the simulation is `lag` behind and shedding at
    /// `stage`.
    pub fn judge(&mut self, now: Duration, lag: Duration, stage: u8) -> Option<Measure> {
        self.turns += 1;
        let lag_s = lag.as_secs_f64();
        if lag <= BEHIND {
            self.behind = None;
            if stage == 0 || now < self.troubled + CALM {
                return None;
            }
            self.troubled = now;
            match stage - 1 {
                0 => tracing::info!("the node has recovered, and publishes normally"),
                _ => tracing::info!("the overload is easing: updates go out once a second at most"),
            }
            return Some(Measure::Shed(stage - 1));
        }
        self.troubled = now;
        // In the first turn every behaviour starts at once. That is start-up, not overload.
        let starting = self.turns <= 2;
        if starting || lag > LAG_MAX {
            self.behind = None;
            if !starting && self.warned.is_none_or(|time| now >= time + WARNING_PERIOD) {
                self.warned = Some(now);
                tracing::warn!(
                    "the node was stopped or is overloaded: it skips {lag_s:.1} s, in which exercise time stands still"
                );
            }
            return Some(Measure::Skip);
        }
        let (since, worst) = self.behind.unwrap_or((now, lag));
        self.behind = Some((since, worst.max(lag)));
        if now < since + PATIENCE {
            return None;
        }
        self.behind = Some((now, lag));
        if lag + GAIN < worst || stage == Relief::STAGE_MAX {
            return None;
        }
        let measure = match stage {
            0 => "updates go out once a second at most",
            _ => "only heartbeats go out",
        };
        tracing::warn!("the node is overloaded, and {lag_s:.1} s behind: {measure}");
        Some(Measure::Shed(stage + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The measures for a node that does `speed(time)` of real time's work, over a minute.
    fn measures(speed: impl Fn(f64) -> f64) -> Vec<String> {
        let (mut governor, mut stage, mut lag_s) = (Governor::default(), 0, 0.0_f64);
        let mut taken = Vec::new();
        for tick in 1..6_000 {
            let now = Duration::from_millis(10 * tick);
            lag_s = (lag_s + 0.01 * (1.0 - speed(now.as_secs_f64()))).max(0.0);
            match governor.judge(now, Duration::from_secs_f64(lag_s), stage) {
                Some(Measure::Shed(next)) => {
                    stage = next;
                    taken.push(format!("stage {stage}"));
                }
                Some(Measure::Skip) => {
                    lag_s = 0.0;
                    taken.push("skip".to_owned());
                }
                None => {}
            }
        }
        taken.dedup();
        taken
    }

    #[test]
    fn an_overload_is_met_in_order_and_taken_back_in_order() {
        let taken = measures(|time| if time < 20.0 { 0.5 } else { 3.0 });
        assert_eq!(taken, ["stage 1", "stage 2", "skip", "stage 1", "stage 0"]);
    }

    #[test]
    fn a_hiccup_that_is_being_made_up_changes_nothing() {
        let speed = |time| if (5.0..5.7).contains(&time) { 0.0 } else { 1.5 };
        assert_eq!(measures(speed), [""; 0]);
    }
}
