//! The rules of the road at sea. A ship tries courses and speeds against the shore and against other
//! ships' present motion, and takes the safe one that the rules like best.

use cgf_executive::BlockId;
use glam::DVec2;

use super::fairway::Waters;
use super::helm::Helm;
use crate::motion::{Bounds, State};
use crate::world::{EntityView, World};

/// Ships are looked for this far away, and so many of the nearest are heeded.
const LOOKOUT_M: f64 = 10_000.0;
const HEEDED_MAX: usize = 12;
/// Two ships under way pass no nearer than their two lengths and this.
const PASSING_M: f64 = 100.0;
/// How often the course is thought over.
pub(super) const WATCH_S: f64 = 4.0;
/// A short run ahead or astern must be clear for this long.
const SHORT_S: f64 = 2.0 * WATCH_S;
/// The steps of a trial run.
const STEPS: u32 = 30;
/// The alterations that are tried, in degrees to starboard. Each is large enough to be seen.
const ALTERATIONS_DEG: [f64; 12] = [
    0.0, 20.0, 35.0, 50.0, 70.0, 90.0, 130.0, -20.0, -35.0, -50.0, -90.0, -130.0,
];
/// The cosine of the angle from the bow beyond which a ship is overtaking: 22.5° abaft the beam.
const ABAFT: f64 = -0.383;
/// The cosine of the angle from the bow within which a ship is ahead: 6°.
const AHEAD: f64 = 0.9945;
/// The costs of a trial, in degrees of alteration to starboard.
const TO_PORT: f64 = 150.0;
const STOPPING: f64 = 160.0;
const CROSSING_AHEAD: f64 = 200.0;
const EMBAYED: f64 = 400.0;
const TOO_CLOSE: f64 = 2_000.0;
const AGROUND: f64 = 10_000.0;

struct Vessel {
    at: DVec2,
    velocity_mps: DVec2,
    /// The least distance to pass it at.
    berth_m: f64,
}

impl Vessel {
    /// How far ahead a meeting with it counts. Both ships of a meeting come to the same figure.
    fn notice_s(&self) -> f64 {
        (0.8 * self.berth_m).max(150.0)
    }
}

/// What a ship is to steer.
#[derive(Clone, Copy)]
pub(super) struct Con {
    pub(super) direction: DVec2,
    pub(super) speed_mps: f64,
    /// Whether it only goes a little way ahead or astern, to turn where there is no room to.
    pub(super) is_short: bool,
}

impl Con {
    fn new(direction: DVec2, speed_mps: f64) -> Self {
        Self {
            direction,
            speed_mps,
            is_short: false,
        }
    }
}

/// The point that a ship makes for.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) at: DVec2,
    pub(super) stops: bool,
    /// The corner of its way that follows, if one does.
    pub(super) next: Option<DVec2>,
}

pub(super) struct Watch<'a> {
    helm: &'a Helm,
    waters: &'a Waters<'a>,
    size_m: DVec2,
    others: Vec<Vessel>,
    /// How far ahead it looks.
    horizon_s: f64,
}

impl<'a> Watch<'a> {
    pub(super) fn new(
        world: &World,
        entity: BlockId,
        helm: &'a Helm,
        waters: &'a Waters<'a>,
    ) -> Self {
        let (kind, me) = (world.kind(entity), helm.state);
        let mut views = Vec::new();
        world.bodies.near_hulls(
            &Bounds::around(me.position, me.position, LOOKOUT_M),
            |other| {
                if other != entity && world.kind(other).abilities().floats {
                    views.push(EntityView::local(world, other));
                }
            },
        );
        if world.tracker.len() > 0 {
            let tracks =
                world
                    .tracker
                    .near(world.geocentric_m(me.position), LOOKOUT_M, world.link_now());
            let ships = tracks
                .into_iter()
                .filter(|it| (it.entity_type.kind, it.entity_type.domain) == (1, 3));
            views.extend(ships.filter_map(|track| EntityView::remote(world, track)));
        }
        let range_m = |view: &EntityView| view.position().distance(me.position);
        views.sort_by(|a, b| range_m(a).total_cmp(&range_m(b)).then(a.id.cmp(&b.id)));
        let others = views.iter().take(HEEDED_MAX).filter_map(|view| {
            let lengths_m = kind.length_m
                + world
                    .kind_of(view.id, view.dis)
                    .map_or(0.0, |it| it.length_m);
            // Head on, a ship does not count on the other's alteration, so both alter.
            let bearing = (view.position() - me.position).normalize_or_zero();
            let is_head_on =
                bearing.dot(me.direction) > AHEAD && view.direction.dot(me.direction) < -0.9;
            let vessel = Vessel {
                at: view.position(),
                velocity_mps: if is_head_on {
                    -bearing * view.velocity_mps.length()
                } else {
                    view.velocity_mps
                },
                berth_m: if view.is_moving() {
                    lengths_m + PASSING_M
                } else {
                    0.6 * lengths_m + 10.0
                },
            };
            (!stands_on(helm, &vessel)).then_some(vessel)
        });
        let others: Vec<_> = others.collect();
        let own_s = (kind.cruise_speed_mps / helm.braking_mps2()
            + 2.0 * kind.turn_radius_m / kind.cruise_speed_mps)
            .min(900.0);
        Self {
            helm,
            waters,
            size_m: world.terrain.arena().size_m().into(),
            horizon_s: others.iter().map(Vessel::notice_s).fold(own_s, f64::max),
            others,
        }
    }

    /// The course and speed for a ship that wants to make for a mark, and whether they give way.
    pub(super) fn choose(&self, mark: Mark, speed_mps: f64, is_giving_way: bool) -> (Con, bool) {
        let state = self.helm.state;
        let wanted = (mark.at - state.position).normalize_or(state.direction);
        let direct = Con::new(wanted, speed_mps);
        // One that has given way comes back only when it is well clear.
        let caution = if is_giving_way { 1.15 } else { 1.0 };
        let mut best = (self.trial(direct, Some(mark), caution).0, direct, false);
        let is_land_ahead = best.0 >= AGROUND;
        for share in [1.0, 0.5, 0.0] {
            for degrees in ALTERATIONS_DEG {
                let cost =
                    degrees.abs() + TO_PORT * f64::from(degrees < 0.0) + STOPPING * (1.0 - share);
                if cost > 0.0 && cost < best.0 {
                    let direction = DVec2::from_angle(-degrees.to_radians()).rotate(wanted);
                    let con = Con::new(direction, share * speed_mps);
                    let (risk, end) = self.trial(con, None, 1.15);
                    let mut cost = cost + risk;
                    // It does not give way into a bay or a harbour.
                    if cost < best.0 && share > 0.0 && self.waters.gap_m(end, mark.at) == 0.0 {
                        cost += EMBAYED;
                    }
                    if cost < best.0 {
                        best = (cost, con, true);
                    }
                }
            }
        }
        if is_land_ahead && best.1.speed_mps == 0.0 {
            best.1 = self.short_turn(wanted).unwrap_or(best.1);
        }
        (best.1, best.2)
    }

    /// A ship that has no room to turn goes astern and ahead by turns, and swings its bow round meanwhile.
    fn short_turn(&self, wanted: DVec2) -> Option<Con> {
        let (state, slow_mps) = (self.helm.state, -self.helm.limits.least_mps);
        let speeds = [-slow_mps, slow_mps].into_iter();
        let speeds = speeds.filter(|mps| (0.0..=1.01).contains(&(state.speed_mps / mps)));
        let cons = [wanted, state.direction].into_iter().flat_map(|direction| {
            speeds.clone().map(move |speed_mps| Con {
                direction,
                speed_mps,
                is_short: true,
            })
        });
        let mut safe = cons.filter(|con| self.trial(*con, None, 1.0).0 < CROSSING_AHEAD);
        safe.next()
    }

    /// The cost of the dangers on a trial run, and how far the run was kept clear of the shore. With a mark
    /// it steers for that.
    fn trial(&self, con: Con, mut mark: Option<Mark>, caution: f64) -> (f64, DVec2) {
        let (limits, mut state, mut direction) =
            (&self.helm.limits, self.helm.state, con.direction);
        let room_m = match con.is_short {
            true => SHORT_S * con.speed_mps.abs(),
            false => 3.0 * limits.radius_m,
        };
        let (mut shore_left_m, mut end) = (self.helm.stopping_m() + room_m, state.position);
        // A ship that is too near to the shore already may come hardly any nearer.
        let (gap_m, hull_m) = (self.waters.gap_m(end, end), self.waters.least_m);
        let least_m = (1.3 * hull_m)
            .min(0.98 * gap_m)
            .max(hull_m.min(0.999 * gap_m));
        let (mut t, mut aground, mut dangers) = (0.0, 0.0_f64, [0.0_f64; HEEDED_MAX]);
        for step in 0..STEPS {
            // The first steps are the shortest, as the turn is in them.
            let dt = self.horizon_s * f64::from(2 * step + 1) / f64::from(STEPS * STEPS);
            let (from, mut speed_mps) = (state.position, con.speed_mps);
            if let Some(Mark { at, stops, next }) = mark {
                let left_m = from.distance(at);
                direction = (at - from).normalize_or(direction);
                if stops {
                    speed_mps = speed_mps.min((2.0 * self.helm.braking_mps2() * left_m).sqrt());
                }
                if left_m < (state.speed_mps * dt).max(self.waters.least_m) {
                    if stops {
                        break;
                    }
                    mark = next.map(|at| Mark {
                        at,
                        stops: false,
                        next: None,
                    });
                    // With nowhere to go on to, it needs only the room to stop.
                    if mark.is_none() {
                        let stop_m = self.helm.stopping_m() + WATCH_S * con.speed_mps;
                        shore_left_m =
                            shore_left_m.min(stop_m - from.distance(self.helm.state.position));
                    }
                }
            }
            advance(&mut state, self.helm, Con::new(direction, speed_mps), dt);
            if shore_left_m > 0.0 {
                let is_inside =
                    state.position.min_element() >= 0.0 && state.position.cmple(self.size_m).all();
                if !is_inside || self.waters.gap_m(from, state.position) < least_m {
                    aground = AGROUND * (2.0 - t / self.horizon_s);
                    break;
                }
                (shore_left_m, end) =
                    (shore_left_m - from.distance(state.position), state.position);
            }
            for (other, danger) in self
                .others
                .iter()
                .zip(&mut dangers)
                .filter(|(other, _)| t < other.notice_s())
            {
                let offset = from - (other.at + other.velocity_mps * t);
                let change = state.position - from - other.velocity_mps * dt;
                let part =
                    (-offset.dot(change) / change.length_squared().max(1e-9)).clamp(0.0, 1.0);
                // A ship that is opening the range is doing what it can.
                let closeness = 1.0 - (offset + change * part).length() / (caution * other.berth_m);
                if part > 0.0 && closeness > 0.0 {
                    *danger = danger.max(TOO_CLOSE * closeness + CROSSING_AHEAD);
                }
                let bow = other.velocity_mps.normalize_or_zero();
                let is_across = bow.perp_dot(offset) * bow.perp_dot(offset + change) < 0.0
                    && bow.perp_dot(state.direction).abs() > 0.5;
                if is_across && (0.0..2.0 * other.berth_m).contains(&offset.dot(bow)) {
                    *danger = danger.max(CROSSING_AHEAD);
                }
            }
            t += dt;
        }
        (aground + dangers.iter().sum::<f64>(), end)
    }
}

/// Moves a ship on by one step of a trial run.
fn advance(state: &mut State, helm: &Helm, con: Con, dt: f64) {
    let limits = &helm.limits;
    let change_mps = (con.speed_mps - state.speed_mps)
        .clamp(-limits.braking_mps2 * dt, limits.acceleration_mps2 * dt);
    let run_m = (state.speed_mps + change_mps / 2.0) * dt;
    let most_rad = (run_m.abs() / limits.radius_m).min(limits.turn_radps * dt);
    let half =
        DVec2::from_angle(-state.turn_to_rad(con.direction).clamp(-most_rad, most_rad) / 2.0);
    state.position += half.rotate(state.direction) * run_m;
    state.direction = half.rotate(half.rotate(state.direction));
    state.speed_mps += change_mps;
}

/// Whether a ship is to keep its course and speed: the other is overtaking it or crossing from port,
/// and there is still time for the other to keep clear.
fn stands_on(helm: &Helm, other: &Vessel) -> bool {
    let (me, offset) = (helm.state, other.at - helm.state.position);
    let (bearing, bow) = (
        offset.normalize_or_zero(),
        other.velocity_mps.normalize_or_zero(),
    );
    let is_overtaken = bearing.dot(me.direction) < ABAFT;
    let is_overtaking = (-bearing).dot(bow) < ABAFT;
    let is_head_on = bow.dot(me.direction) < -0.96;
    let crosses_from_port = bearing.dot(me.right()) < 0.0 && !is_head_on && !is_overtaking;
    let relative_mps = other.velocity_mps - me.direction * me.speed_mps;
    let nearest_s = (-offset.dot(relative_mps) / relative_mps.length_squared().max(1e-9)).max(0.0);
    let is_dangerous = (offset + relative_mps * nearest_s).length() < 0.7 * other.berth_m;
    let last_s = other.notice_s() / 2.0;
    let must_act = is_dangerous && nearest_s < last_s || offset.length() < other.berth_m;
    other.velocity_mps.length() > 0.5 && (is_overtaken || crosses_from_port) && !must_act
}
