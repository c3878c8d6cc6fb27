//! The kernel that runs any list of interference laws.

use cgf_executive::Time;

/// The earliest prediction of any law; of equal ones, that of the first in the list. A law gives
/// the first moment, no later than `until`, at which the scene's activity meets something.
pub(crate) fn earliest<Scene, Outcome>(
    laws: &[impl Fn(&Scene, Time) -> Option<(Time, Outcome)>],
    scene: &Scene,
    until: Time,
) -> Option<(Time, Outcome)> {
    let predictions = laws.iter().filter_map(|law| law(scene, until));
    predictions.min_by_key(|prediction| prediction.0)
}

#[cfg(test)]
mod tests {
    //! Robots and a ball: another world, with laws of its own, on the same kernel.

    use glam::DVec2;

    use super::{Time, earliest};
    use crate::motion::{Activity, State, seconds_to_close};

    const TOUCH_M: f64 = 0.5;
    const WALL_X_M: f64 = 20.0;

    /// Everything moves along the x axis.
    struct Pitch {
        robot: Activity,
        ball: Activity,
    }

    #[derive(Debug, PartialEq)]
    enum Meeting {
        Kick,
        Wall,
    }

    fn at(seconds: f64) -> Time {
        Time::ZERO.plus_seconds(seconds)
    }

    fn resting(x_m: f64) -> Activity {
        let state = State {
            position: DVec2::new(x_m, 0.0),
            direction: DVec2::X,
            speed_mps: 0.0,
        };
        Activity::steady(Time::ZERO, state)
    }

    /// The reaction law: the old activity is settled, and the new speed is taken at once.
    fn driven(old: &Activity, time: Time, speed_mps: f64) -> Activity {
        Activity::steady(
            time,
            State {
                speed_mps,
                ..old.state_at(time)
            },
        )
    }

    /// When a body closes a gap at this speed, if that is no later than `until`.
    fn closes(from: &Activity, gap_m: f64, speed_mps: f64, until: Time) -> Option<Time> {
        let time = from
            .start
            .plus_seconds(seconds_to_close(gap_m, speed_mps, 0.0));
        (speed_mps > 0.0 && time <= until).then_some(time)
    }

    fn kick(Pitch { robot, ball }: &Pitch, until: Time) -> Option<(Time, Meeting)> {
        let gap_m = ball.state_at(robot.start).position.x - robot.from.position.x - TOUCH_M;
        let time = closes(
            robot,
            gap_m,
            robot.from.speed_mps - ball.from.speed_mps,
            until,
        )?;
        Some((time, Meeting::Kick))
    }

    fn wall(Pitch { ball, .. }: &Pitch, until: Time) -> Option<(Time, Meeting)> {
        let time = closes(
            ball,
            WALL_X_M - ball.from.position.x,
            ball.from.speed_mps,
            until,
        )?;
        Some((time, Meeting::Wall))
    }

    #[test]
    fn a_robots_place_follows_from_its_activities() {
        let (v1, v2) = (1.3, 0.7);
        let influences = [(3.0, v1), (5.0, 0.0), (6.0, v2)].into_iter();
        let robot = influences.fold(resting(0.0), |old, (time, speed)| {
            driven(&old, at(time), speed)
        });
        assert!((robot.state_at(at(9.0)).position.x - (2.0 * v1 + 3.0 * v2)).abs() < 1e-9);
    }

    #[test]
    fn the_ball_starts_to_roll_at_exactly_the_touch() {
        let laws = [wall, kick];
        let mut pitch = Pitch {
            robot: driven(&resting(0.0), Time::ZERO, 1.0),
            ball: resting(5.5),
        };
        assert_eq!(earliest(&laws, &pitch, at(4.9)), None);
        let (time, meeting) = earliest(&laws, &pitch, Time::NEVER).unwrap();
        assert_eq!(
            (time, meeting),
            (Time::from_micros(5_000_000), Meeting::Kick)
        );

        pitch.ball = driven(&pitch.ball, time, 2.0);
        assert!((pitch.ball.state_at(at(6.0)).position.x - 7.5).abs() < 1e-9);
        assert_eq!(
            earliest(&laws, &pitch, Time::NEVER),
            Some((at(12.25), Meeting::Wall))
        );
    }
}
