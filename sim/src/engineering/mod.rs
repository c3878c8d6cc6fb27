//! Minefields and obstacles at work: mines that go off, what each side finds, and breaching.

mod objects;

use cgf_executive::{BlockId, Time};
use cgf_pdu::{EntityId, Force};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::catalog::Damage;
use crate::combat::{self, Combat};
use crate::events::EventData;
use crate::kernel::{Code, Purpose, Random, Refusal};
use crate::link::Outbox;
use crate::messages::{Duty, OrderOutcome, Waiter};
use crate::motion::Bounds;
use crate::text::values::{rounded, within};
use crate::units::Units;
use crate::world::{CORNERS_MAX, FIELDWORKS_MAX, Fieldwork, FieldworkKind, Polygon, World};

pub(crate) use objects::{News, withdraw_fieldworks};

/// A minefield's density, unless one is given. A tank gets about 90 m into such a field.
pub(crate) const MINES_PER_HECTARE: f64 = 100.0;
/// The part of a hull's width that sets mines off.
const TREAD: f64 = 0.3;
/// An obstacle is seen from this far away.
const SEEN_M: f64 = 150.0;
/// How near to its edge an entity has to be to breach something.
const BREACHING_M: f64 = 120.0;
/// The time that a lane takes: to prepare, and for each metre.
const CLEARING_S: (f64, f64) = (60.0, 0.5);
/// A lane reaches this far beyond each edge.
const OVERRUN_M: f64 = 10.0;
/// The ticks between two heartbeats of an object.
const HEARTBEAT_TICKS: u64 = 20;

/// A minefield or an obstacle that is yet to be made.
#[derive(Clone, Debug)]
pub(crate) struct FieldworkSpec {
    pub(crate) name: String,
    pub(crate) kind: FieldworkKind,
    pub(crate) outline: Vec<DVec2>,
    /// Who makes it, and so knows of it. With nobody, every side knows of an obstacle, and none of a minefield.
    pub(crate) force: Option<Force>,
    /// The other sides that know of it.
    pub(crate) known_to: Vec<Force>,
    pub(crate) mines_per_hectare: f64,
}

impl FieldworkSpec {
    /// A lane through the minefield or obstacle with this name.
    pub(crate) fn lane(name: &str, ends: [DVec2; 2], known_to: Vec<Force>) -> Self {
        Self {
            name: name.to_owned(),
            kind: FieldworkKind::Lane,
            outline: ends.into(),
            force: None,
            known_to,
            mines_per_hectare: 0.0,
        }
    }

    /// Whether each side knows of it at first, by the side's number.
    pub(crate) fn known(&self) -> [bool; 4] {
        let is_public = self.force.is_none() && self.kind == FieldworkKind::Obstacle;
        let forces = || self.force.iter().chain(&self.known_to);
        std::array::from_fn(|side| is_public || forces().any(|it| usize::from(it.side().0) == side))
    }

    /// The key that is wrong, and why.
    pub(crate) fn check(&self) -> Result<(), (&'static str, String)> {
        within(self.mines_per_hectare, 1.0..=10_000.0, "mines a hectare")
            .map_err(|cause| ("density", cause))?;
        check_outline(&self.outline).map_err(|cause| ("polygon", cause))
    }
}

fn check_outline(outline: &[DVec2]) -> Result<(), String> {
    if !(2..=CORNERS_MAX).contains(&outline.len()) {
        Err(format!(
            "give from 3 to {CORNERS_MAX} corners, or two opposite corners of a box"
        ))
    } else if Polygon::new(outline).area_m2() < 1.0 {
        Err("its corners enclose no ground".to_owned())
    } else {
        Ok(())
    }
}

/// A lane that is being cleared.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Breach {
    waiter: Waiter,
    /// Of what it goes through.
    name: String,
    ends: [DVec2; 2],
    done: Time,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Engineering {
    breaches: Vec<Breach>,
    /// What other simulators have said of their objects since the last tick.
    news: Vec<News>,
    /// The number of our latest object.
    number: u16,
    ticks: u64,
    is_ticking: bool,
    /// Whether the list of fieldworks has changed, and the rest of the exercise has yet to heed that.
    #[serde(skip)]
    pub(crate) has_changed: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedEngineering {
    pub(crate) fieldworks: Vec<Fieldwork>,
    pub(crate) engineers: Engineering,
}

impl Engineering {
    /// Makes a minefield or an obstacle, which is published at the next tick.
    pub(crate) fn build(
        &mut self,
        world: &mut World,
        outbox: &Outbox,
        spec: FieldworkSpec,
    ) -> Result<(), Refusal> {
        if world.fieldworks.list.len() >= FIELDWORKS_MAX {
            return Err(Refusal::of(
                Code::Limit,
                "there can be 1000 minefields, obstacles and lanes",
            ));
        }
        self.number = self.number % EntityId::MAX_NUMBER + 1;
        world.fieldworks.list.push(Fieldwork {
            id: EntityId {
                entity: self.number,
                ..outbox.link.node()
            },
            is_ours: true,
            kind: spec.kind,
            force: spec.force.unwrap_or_default(),
            known: spec.known(),
            mines_per_hectare: spec.mines_per_hectare,
            name: spec.name,
            outline: spec.outline,
        });
        (self.has_changed, self.ticks) = (true, 0);
        world.keep_ticking(Duty::Engineering, &mut self.is_ticking);
        Ok(())
    }

    /// Gives the fieldwork at a place in the list other corners. Its lanes stay where they are.
    pub(crate) fn reshape(
        &mut self,
        world: &mut World,
        place: usize,
        outline: Vec<DVec2>,
    ) -> Result<(), Refusal> {
        check_outline(&outline).map_err(|cause| Refusal::of(Code::BadValue, cause))?;
        world.fieldworks.list[place].outline = outline;
        (self.has_changed, self.ticks) = (true, 0);
        Ok(())
    }

    /// Takes away the fieldwork at a place in the list, with our lanes through it.
    pub(crate) fn demolish(&mut self, world: &mut World, outbox: &mut Outbox, place: usize) {
        let name = world.fieldworks.list[place].name.clone();
        let list = &mut world.fieldworks.list;
        let gone: Vec<_> = list
            .extract_if(.., |it| it.is_ours && it.name == name)
            .collect();
        gone.iter()
            .for_each(|work| objects::publish(world, outbox, work, true));
        self.has_changed = true;
    }

    /// Lets an entity's side know of the minefields and obstacles at a place that it has been told of.
    pub(crate) fn reveal(&mut self, world: &mut World, entity: BlockId, at: DVec2) {
        let pieces = world.fieldworks.pieces();
        let near = pieces.filter(|(.., piece)| piece.distance_m(at) < BREACHING_M);
        for place in near.map(|(place, ..)| place).collect::<Vec<_>>() {
            self.learn(world, entity, place);
        }
    }

    /// Lets an entity's side know of a fieldwork, and says whether that is news.
    fn learn(&mut self, world: &mut World, entity: BlockId, place: usize) -> bool {
        let side = usize::from(world.roster[entity].force.side().0);
        let work = &mut world.fieldworks.list[place];
        let is_news = !std::mem::replace(&mut work.known[side], true);
        if is_news {
            let (kind, name) = (work.kind.name(), work.name.clone());
            world.emit(entity, EventData::Found { kind, name });
            self.has_changed = true;
        }
        is_news
    }

    /// Has an entity clear a lane through the first known minefield or obstacle towards a place.
    pub(crate) fn breach(
        &mut self,
        world: &mut World,
        waiter: Waiter,
        towards: DVec2,
    ) -> Result<(), Refusal> {
        let here = world.state(waiter.entity).position;
        let crossing = first_crossing(world, waiter.entity, towards);
        let Some((name, ends)) = crossing.filter(|(_, ends)| ends[0].distance(here) <= BREACHING_M)
        else {
            return Err(Refusal::of(
                Code::NoFieldwork,
                "it stands before no minefield or obstacle that it knows of",
            ));
        };
        let seconds = CLEARING_S.0 + CLEARING_S.1 * ends[0].distance(ends[1]);
        let (name, done) = (name.to_owned(), world.now().plus_seconds(seconds));
        self.breaches.push(Breach {
            waiter,
            name,
            ends,
            done,
        });
        world.keep_ticking(Duty::Engineering, &mut self.is_ticking);
        Ok(())
    }

    /// Stops an entity's breach: the one with that token, or any.
    pub(crate) fn cancel(&mut self, entity: BlockId, token: Option<u64>) {
        let is_it =
            |waiter: Waiter| waiter.entity == entity && token.is_none_or(|it| it == waiter.token);
        self.breaches.retain(|breach| !is_it(breach.waiter));
    }

    pub(crate) fn tick(&mut self, cx: &mut combat::Context, combat: &mut Combat, units: &Units) {
        self.is_ticking = false;
        for (entity, place) in encounters(cx.world, cx.sensing.seed) {
            let work = &cx.world.fieldworks.list[place];
            let (kind, at) = (work.kind, cx.world.state(entity).position);
            if self.learn(cx.world, entity, place)
                && let Some(unit) = units.unit_of(entity)
            {
                let text = format!("{} near {:.0},{:.0}; halting", kind.name(), at.x, at.y);
                units.tell_operator(cx.world, unit, entity, text);
            }
            let mine = if cx.world.kind(entity).is_person() {
                "ap-mine"
            } else {
                "at-mine"
            };
            if kind == FieldworkKind::Minefield
                && let Ok(mine) = cx.world.catalog.find_munition(mine)
            {
                combat.set_off_mine(cx, entity, mine);
            }
        }
        self.finish_breaches(cx.world, cx.outbox);
        for news in std::mem::take(&mut self.news) {
            self.has_changed |= news.apply(&mut cx.world.fieldworks.list);
        }
        if self.ticks.is_multiple_of(HEARTBEAT_TICKS) {
            for work in cx.world.fieldworks.list.iter().filter(|work| work.is_ours) {
                objects::publish(cx.world, cx.outbox, work, false);
            }
        }
        self.ticks += 1;
        if !cx.world.fieldworks.list.is_empty() || !self.breaches.is_empty() {
            cx.world
                .keep_ticking(Duty::Engineering, &mut self.is_ticking);
        }
    }

    fn finish_breaches(&mut self, world: &mut World, outbox: &Outbox) {
        let done: Vec<_> = self
            .breaches
            .extract_if(.., |it| it.done <= world.now())
            .collect();
        for Breach {
            waiter, name, ends, ..
        } in done
        {
            let lane = FieldworkSpec::lane(&name, ends, vec![world.roster[waiter.entity].force]);
            let outcome = match self.build(world, outbox, lane) {
                Ok(()) => {
                    let [from, to] = ends.map(|at| [rounded(at.x, 1), rounded(at.y, 1)]);
                    world.emit(waiter.entity, EventData::Breached { name, from, to });
                    OrderOutcome::Completed
                }
                Err(refusal) => OrderOutcome::failed(refusal.code, refusal.reason),
            };
            world.tell(waiter, outcome);
        }
    }
}

impl SavedEngineering {
    pub(crate) fn is_valid(&self, has_agent: &dyn Fn(BlockId) -> bool) -> bool {
        let Engineering {
            breaches,
            news,
            ticks,
            ..
        } = &self.engineers;
        let mut works = self
            .fieldworks
            .iter()
            .chain(news.iter().flat_map(|it| &it.works));
        self.fieldworks.len() <= FIELDWORKS_MAX
            && *ticks < 1 << 60
            && works.all(Fieldwork::is_valid)
            && breaches
                .iter()
                .all(|it| has_agent(it.waiter.entity) && it.ends.iter().all(|at| at.length() < 1e6))
    }
}

/// The first minefield or obstacle that an entity knows of on its straight way to a place, or just
/// beyond that place: its name, and the ends of a lane through it.
pub(crate) fn first_crossing(
    world: &World,
    entity: BlockId,
    towards: DVec2,
) -> Option<(&str, [DVec2; 2])> {
    let (state, side) = (world.state(entity), world.roster[entity].force.side());
    let (here, direction) = (
        state.position,
        (towards - state.position).normalize_or(state.direction),
    );
    let known = world
        .fieldworks
        .pieces()
        .filter(|(_, work, _)| work.is_known_to(side));
    let crossings = known.filter_map(|(_, work, piece)| {
        let [first_m, last_m] = piece.crossings_m(here, here + direction * 1e6)?;
        let first_m = first_m * f64::from(!piece.holds(here));
        (first_m < here.distance(towards) + BREACHING_M).then_some((work, first_m, last_m))
    });
    let (work, first_m, last_m) = crossings.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let ends = [first_m - OVERRUN_M, last_m + OVERRUN_M].map(|at_m| here + direction * at_m);
    Some((&work.name, ends))
}

/// The entities that strike a mine in this tick, or come within sight of an obstacle that their side does not
/// know of. Each comes with that fieldwork's place in the list.
fn encounters(world: &World, seed: u64) -> Vec<(BlockId, usize)> {
    let mut found = Vec::new();
    for (place, work, piece) in world.fieldworks.pieces() {
        let is_mined = work.kind == FieldworkKind::Minefield;
        if !is_mined && work.known == [true; 4] {
            continue;
        }
        let reach_m = if is_mined { 0.0 } else { SEEN_M };
        world.bodies.near(
            &Bounds::around(piece.bounds.low, piece.bounds.high, reach_m),
            |entity| {
                let (body, identity, state) = (
                    &world.bodies[entity],
                    &world.roster[entity],
                    world.state(entity),
                );
                let meets = || match is_mined {
                    // A hull that backs up keeps to its own tracks.
                    true if state.speed_mps > 0.0
                        && body.model.level() == 0.0
                        && piece.holds(state.position) =>
                    {
                        let width_m = (2.0 * body.hull.half_width_m).max(1.0) * TREAD;
                        let swept_m2 = width_m * state.speed_mps * Duty::Engineering.period_s();
                        let miss = libm::exp(-swept_m2 * work.mines_per_hectare / 10_000.0);
                        !Random::at(seed, Purpose::Mines, identity.id, world.now()).chance(miss)
                    }
                    true => false,
                    false => {
                        !work.is_known_to(identity.force.side())
                            && piece.distance_m(state.position) < SEEN_M
                    }
                };
                if body.model.is_grounded() && body.damage != Damage::Destroyed && meets() {
                    found.push((entity, place));
                }
            },
        );
    }
    found.sort_unstable();
    found.dedup_by_key(|(entity, _)| *entity);
    found
}
