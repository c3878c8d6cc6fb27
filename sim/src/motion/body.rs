//! The physical side of our entities.

use std::collections::BTreeMap;
use std::ops::Index;

use cgf_executive::{BlockId, Time};
use cgf_terrain::Terrain;
use foldhash::HashSet;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::activity::{Activity, Bounds, State};
use super::appearance::Stance;
use super::contact::Mover;
use super::hull::Hull;
use super::models::{FlightModel, Model, MotionModel, RoadContact};
use super::ramp::Ramp;
use super::sweeps::Sweeps;
use crate::catalog::{Damage, PlatformType, TypeIndex};
use crate::kernel::Slots;

/// Bounds are widened by this, so that hulls that touch always have bounds that overlap.
const MARGIN_M: f64 = 0.01;

/// Everything from which an entity's physical state at any moment follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) id: BlockId,
    pub(crate) kind: TypeIndex,
    pub(crate) hull: Hull,
    pub(crate) activity: Activity,
    /// Counts activities, so that a prediction about an earlier one is known to be stale.
    pub(crate) serial: u32,
    /// How far the fuel lasts from the start of the activity.
    pub(crate) range_m: f64,
    /// Clockwise from the hull's heading.
    pub(crate) turret: Ramp,
    /// Above the hull's plane.
    pub(crate) gun: Ramp,
    pub(crate) stance: Stance,
    /// What the hull covers in the activity.
    pub(crate) sweep: Bounds,
    pub(crate) damage: Damage,
    pub(crate) model: Model,
}

impl Body {
    /// At rest, with a full tank.
    pub(crate) fn new(id: BlockId, index: TypeIndex, kind: &PlatformType, rest: Activity) -> Self {
        let hull = Hull::of(kind);
        Self {
            id,
            kind: index,
            hull,
            activity: rest,
            serial: 0,
            range_m: kind.range_m,
            turret: Ramp::default(),
            gun: Ramp::default(),
            stance: Stance::default(),
            sweep: rest.sweep(hull.radius_m() + MARGIN_M),
            damage: Damage::None,
            model: Model::new(kind),
        }
    }

    pub(crate) fn mover(&self) -> Mover {
        Mover {
            hull: self.hull,
            activity: self.activity,
        }
    }

    /// How far the fuel lasts from `time`.
    pub(crate) fn range_at_m(&self, time: Time) -> f64 {
        let elapsed_s = time.seconds_since(self.activity.start);
        let used_m = self.model.range_used_m(&self.activity, elapsed_s);
        (self.range_m - used_m).max(0.0)
    }

    /// Whether it has fuel, and an engine that works.
    pub(crate) fn has_power(&self, time: Time) -> bool {
        self.damage.can_move() && self.range_at_m(time) > 0.0
    }
}

/// All bodies, and the index of where they are going.
#[derive(Debug)]
pub(crate) struct Bodies {
    bodies: Slots<Body>,
    /// The sweeps of all but `aircraft`.
    sweeps: Sweeps,
    /// Those with a `flight` table, in no order. Their sweeps are too long for a grid, and may be far outside it.
    aircraft: HashSet<BlockId>,
    /// Those who ride in each carrier, in order. It follows from their models.
    riders: BTreeMap<BlockId, Vec<BlockId>>,
    /// Those whose motion has changed since the update manager last looked.
    pub(crate) changed: Vec<BlockId>,
}

impl Bodies {
    pub(crate) fn new(size_m: DVec2) -> Self {
        Self {
            bodies: Slots::default(),
            sweeps: Sweeps::new(size_m),
            aircraft: HashSet::default(),
            riders: BTreeMap::new(),
            changed: Vec::new(),
        }
    }

    pub(crate) fn insert(&mut self, body: Body) {
        if let Some(carrier) = body.model.carrier() {
            self.riders.entry(carrier).or_default().push(body.id);
        }
        match body.model.flight() {
            Some(_) => _ = self.aircraft.insert(body.id),
            None => self.sweeps.insert(body.id, body.sweep),
        }
        self.bodies.insert(body.id, body);
    }

    pub(crate) fn remove(&mut self, id: BlockId) {
        self.leave_carrier(id);
        if let Some(body) = self.bodies.remove(id)
            && !self.aircraft.remove(&id)
        {
            self.sweeps.remove(id, &body.sweep);
        }
    }

    /// The body, unless its entity has been removed.
    pub(crate) fn get(&self, id: BlockId) -> Option<&Body> {
        self.bodies.get(id).filter(|body| body.id == id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter()
    }

    /// Settles the present activity at the start of the next, and begins that.
    pub(crate) fn begin(&mut self, id: BlockId, next: Activity) {
        let body = &mut self.bodies[id];
        let old = &body.activity;
        let carries_on = next.from.speed_mps == old.from.speed_mps
            && [next, *old].map(|a| (a.acceleration_mps2, a.turn_radps)) == [(0.0, 0.0); 2];
        if !carries_on {
            self.changed.push(id);
        }
        body.range_m = body.range_at_m(next.start);
        body.activity = next;
        body.serial = body.serial.wrapping_add(1);
        let old = std::mem::replace(&mut body.sweep, next.sweep(body.hull.radius_m() + MARGIN_M));
        if body.model.flight().is_none() {
            self.sweeps.remove(id, &old);
            self.sweeps.insert(id, body.sweep);
        }
        for seat in 0..self.riders(id).len() {
            self.begin(self.riders(id)[seat], next);
        }
    }

    /// Those who ride in a carrier, the dead too.
    pub(crate) fn riders(&self, carrier: BlockId) -> &[BlockId] {
        self.riders.get(&carrier).map_or(&[], Vec::as_slice)
    }

    /// The body whose motion an entity has: its carrier's, or else its own.
    pub(crate) fn moving(&self, id: BlockId) -> &Body {
        let body = &self.bodies[id];
        body.model
            .carrier()
            .map_or(body, |carrier| &self.bodies[carrier])
    }

    /// Seats a person in a carrier. A rider is a point, which other hulls pass through.
    pub(crate) fn board(&mut self, rider: BlockId, carrier: BlockId) {
        let riders = self.riders.entry(carrier).or_default();
        riders.insert(riders.partition_point(|it| *it < rider), rider);
        let body = &mut self.bodies[rider];
        (body.model, body.hull) = (Model::carried_by(carrier), Hull::default());
        body.stance = Stance::default();
        self.begin(rider, self.bodies[carrier].activity);
        self.changed.push(rider);
    }

    /// Takes a body off its carrier's list, and says whether it rode.
    fn leave_carrier(&mut self, id: BlockId) -> bool {
        let Some(carrier) = self.get(id).and_then(|body| body.model.carrier()) else {
            return false;
        };
        let riders = self.riders.entry(carrier).or_default();
        riders.retain(|rider| *rider != id);
        if riders.is_empty() {
            self.riders.remove(&carrier);
        }
        true
    }

    /// Stops a hull where it is, at once.
    pub(crate) fn stop_dead(&mut self, id: BlockId, now: Time) {
        let still = State {
            speed_mps: 0.0,
            ..self.bodies[id].activity.state_at(now)
        };
        self.begin(id, Activity::steady(now, still));
    }

    /// Sets how far the fuel lasts from now. The driver must then decide again.
    pub(crate) fn set_range(&mut self, id: BlockId, now: Time, range_m: f64) {
        let old = self.bodies[id].activity;
        let (start, from) = (now, old.state_at(now));
        self.begin(id, Activity { start, from, ..old });
        self.bodies[id].range_m = range_m;
        self.changed.push(id);
    }

    pub(crate) fn set_damage(&mut self, id: BlockId, damage: Damage) {
        self.bodies[id].damage = damage;
        self.changed.push(id);
    }

    /// Moves an entity to a new place, given as an activity at rest. A rider leaves its carrier.
    pub(crate) fn place(
        &mut self,
        id: BlockId,
        kind: &PlatformType,
        mut rest: Activity,
        terrain: &Terrain,
    ) {
        let has_ridden = self.leave_carrier(id);
        let body = &mut self.bodies[id];
        if has_ridden {
            (body.model, body.hull) = (Model::new(kind), Hull::of(kind));
        }
        let powered = body.has_power(rest.start);
        body.model.place(kind, &mut rest, terrain, powered);
        self.begin(id, rest);
        self.changed.push(id);
    }

    /// Lets an entity's motion model follow the activity that its driver has just begun.
    pub(crate) fn follow_activity(&mut self, id: BlockId, kind: &PlatformType, terrain: &Terrain) {
        let body = &mut self.bodies[id];
        let powered = body.damage.can_move() && body.range_m > 0.0;
        if body.model.follow(kind, &body.activity, terrain, powered) {
            self.changed.push(id);
        }
    }

    /// Puts a hull on a road, or takes it off.
    pub(crate) fn set_road(&mut self, id: BlockId, road: Option<RoadContact>) {
        let model = &mut self.bodies[id].model;
        if model
            .road()
            .into_iter()
            .chain(&road)
            .any(|road| road.deck.is_some())
        {
            self.changed.push(id);
        }
        model.set_road(road);
    }

    pub(crate) fn set_altitude(&mut self, id: BlockId, altitude_m: f64, is_msl: bool) {
        self.bodies[id].model.set_altitude(altitude_m, is_msl);
        self.changed.push(id);
    }

    /// The state of an aircraft that has a `flight` table. Its driver must then decide again.
    pub(crate) fn flight_mut(&mut self, id: BlockId) -> Option<&mut FlightModel> {
        match &mut self.bodies[id].model {
            Model::Flight(model) => Some(model),
            _ => None,
        }
    }

    pub(crate) fn set_turret(&mut self, id: BlockId, turret: Ramp) {
        self.bodies[id].turret = turret;
        self.changed.push(id);
    }

    pub(crate) fn set_gun(&mut self, id: BlockId, gun: Ramp) {
        self.bodies[id].gun = gun;
        self.changed.push(id);
    }

    pub(crate) fn set_stance(&mut self, id: BlockId, stance: Stance) {
        if std::mem::replace(&mut self.bodies[id].stance, stance) != stance {
            self.changed.push(id);
        }
    }

    /// Reads the index around these bodies ahead of its use.
    pub(crate) fn prefetch_neighbours(&self, entities: &[BlockId]) {
        let bodies = entities.iter().filter_map(|&it| self.bodies.get(it));
        let bodies = bodies.filter(|body| body.model.flight().is_none());
        self.sweeps.prefetch(bodies.map(|body| &body.sweep));
    }

    /// Calls `each` for every body whose sweep overlaps the bounds, in no particular order.
    pub(crate) fn near(&self, bounds: &Bounds, mut each: impl FnMut(BlockId)) {
        self.near_hulls(bounds, &mut each);
        let aircraft = self.aircraft.iter().copied();
        aircraft
            .filter(|id| self.bodies[*id].sweep.overlaps(bounds))
            .for_each(each);
    }

    /// The same for a caller that looks only for solid hulls. It may leave out others, and is quicker.
    pub(crate) fn near_hulls(&self, bounds: &Bounds, each: impl FnMut(BlockId)) {
        self.sweeps.overlapping(bounds, each);
    }
}

impl Index<BlockId> for Bodies {
    type Output = Body;

    fn index(&self, id: BlockId) -> &Body {
        &self.bodies[id]
    }
}
