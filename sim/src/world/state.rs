//! What drivers and managers share: the executive, the ground, and everything on it.

use std::f64::consts::{PI, TAU};

use cgf_executive::{BlockId, Clock, Executive, Priority, Time, Timer};
use cgf_terrain::Terrain;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{Clouds, Fieldworks, Sky};
use crate::catalog::{Catalog, PlatformType, TypeNames};
use crate::events::{EventData, EventLog, OrderEnd};
use crate::kernel::Roster;
use crate::messages::{AgentMessage, Duty, ExerciseMessage, Message, OrderOutcome, Waiter};
use crate::motion::{Activity, Bodies, Pose, State};
use crate::tracker::Tracker;

/// An aircraft that is lower than this has landed.
const LANDED_M: f64 = 2.5;

/// The control blocks of the managers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Managers {
    pub(crate) initialization: BlockId,
    pub(crate) update: BlockId,
    pub(crate) network: BlockId,
    pub(crate) tracker: BlockId,
    pub(crate) planner: BlockId,
    pub(crate) console: BlockId,
}

impl Managers {
    pub(crate) fn register(executive: &mut Executive<Message>) -> Self {
        Self {
            initialization: executive.register(),
            update: executive.register(),
            network: executive.register(),
            tracker: executive.register(),
            planner: executive.register(),
            console: executive.register(),
        }
    }
}

pub(crate) struct World {
    pub(crate) executive: Executive<Message>,
    pub(crate) managers: Managers,
    pub(crate) terrain: Terrain,
    pub(crate) catalog: Catalog,
    /// The words for DIS types. They are only shown, and are not saved.
    pub(crate) type_names: TypeNames,
    pub(crate) roster: Roster,
    pub(crate) bodies: Bodies,
    pub(crate) tracker: Tracker,
    pub(crate) clouds: Clouds,
    pub(crate) sky: Sky,
    pub(crate) fieldworks: Fieldworks,
    pub(crate) events: EventLog,
    /// Metres added to the heights that are sent.
    pub(crate) height_offset_m: f64,
}

impl World {
    /// Whether the node has so many entities that their routes, surveys and scans must take less work each.
    pub(crate) fn is_large(&self) -> bool {
        self.roster.len() >= 2_000
    }

    /// Exercise time.
    pub(crate) fn now(&self) -> Time {
        self.executive.now(Clock::Exercise)
    }

    pub(crate) fn link_now(&self) -> Time {
        self.executive.now(Clock::Link)
    }

    /// Sends a message that is handled in this instant.
    pub(crate) fn send(&mut self, to: BlockId, priority: Priority, message: impl Into<Message>) {
        self.executive.send(to, priority, message.into());
    }

    /// Sends a message of normal priority at an exercise time.
    pub(crate) fn send_at(&mut self, to: BlockId, due: Time, message: impl Into<Message>) -> Timer {
        let executive = &mut self.executive;
        executive.send_at(to, Priority::Normal, Clock::Exercise, due, message.into())
    }

    /// Sends a message of low priority at a link time, so that motion at that instant comes first.
    pub(crate) fn send_at_link(
        &mut self,
        to: BlockId,
        due: Time,
        message: impl Into<Message>,
    ) -> Timer {
        let executive = &mut self.executive;
        executive.send_at(to, Priority::Low, Clock::Link, due, message.into())
    }

    /// Asks for a subsystem's next tick, unless `is_ticking` says that one is on its way.
    pub(crate) fn keep_ticking(&mut self, duty: Duty, is_ticking: &mut bool) {
        if !std::mem::replace(is_ticking, true) {
            let due = self.now().plus_seconds(duty.period_s());
            self.send_at(
                self.managers.initialization,
                due,
                ExerciseMessage::Tick(duty),
            );
        }
    }

    /// Tells a behaviour how the order that it waits for has ended.
    pub(crate) fn tell(&mut self, Waiter { entity, token }: Waiter, outcome: OrderOutcome) {
        self.send(
            entity,
            Priority::Normal,
            AgentMessage::OrderEnded { token, outcome },
        );
    }

    /// Logs an event about one of our entities.
    pub(crate) fn emit(&mut self, entity: BlockId, data: EventData) {
        let now = self.now();
        self.events.log(now, Some(&self.roster[entity].name), data);
    }

    /// Logs an event about the unit or the entity with this name.
    pub(crate) fn emit_named(&mut self, name: &str, data: EventData) {
        self.events.log(self.now(), Some(name), data);
    }

    /// Logs an event about no entity.
    pub(crate) fn announce(&mut self, data: EventData) {
        self.events.log(self.now(), None, data);
    }

    /// The end of an entity's order, at the place where the entity is now.
    pub(crate) fn order_end(&self, entity: BlockId, order: Option<u64>) -> OrderEnd {
        OrderEnd::at(order, self.state(entity).position)
    }

    /// Tells the operator how the order with this number ended.
    pub(crate) fn end_order(&mut self, entity: BlockId, order: u64, outcome: &OrderOutcome) {
        self.emit(entity, outcome.event(self.order_end(entity, Some(order))));
    }

    pub(crate) fn kind(&self, entity: BlockId) -> &PlatformType {
        &self.catalog[self.bodies[entity].kind]
    }

    pub(crate) fn state(&self, entity: BlockId) -> State {
        self.bodies[entity].activity.state_at(self.now())
    }

    /// Zero on the ground, more on a bridge and less in a tunnel.
    pub(crate) fn level(&self, entity: BlockId) -> f64 {
        self.bodies[entity].model.level()
    }

    pub(crate) fn pose(&self, entity: BlockId) -> Pose {
        Pose::at(self.bodies.moving(entity), self.now(), &self.terrain)
    }

    /// Moves an entity to a new place and stops it there. An aircraft that can fly is then flying.
    pub(crate) fn put(&mut self, entity: BlockId, rest: Activity) {
        let kind = &self.catalog[self.bodies[entity].kind];
        self.bodies.place(entity, kind, rest, &self.terrain);
    }

    /// Begins the activity that an entity's driver has decided on.
    pub(crate) fn begin(&mut self, entity: BlockId, activity: Activity) {
        self.bodies.begin(entity, activity);
        let kind = &self.catalog[self.bodies[entity].kind];
        self.bodies.follow_activity(entity, kind, &self.terrain);
    }

    /// Starts the turret towards an angle, the short way round, and says when it will be there.
    pub(crate) fn slew_turret(&mut self, entity: BlockId, to_rad: f64) -> Time {
        self.slew_turret_at(entity, to_rad, f64::MAX)
    }

    /// The same, no faster than at a given rate.
    pub(crate) fn slew_turret_at(&mut self, entity: BlockId, to_rad: f64, radps: f64) -> Time {
        let (now, turret) = (self.now(), self.bodies[entity].turret);
        let by_rad = (to_rad - turret.value_at(now) + PI).rem_euclid(TAU) - PI;
        let ramp = turret.slew(now, by_rad, self.kind(entity).turret_rate_radps.min(radps));
        self.bodies.set_turret(entity, ramp);
        ramp.end
    }

    /// Starts the gun towards an elevation within its limits, and says when it will be there.
    pub(crate) fn slew_gun(&mut self, entity: BlockId, to_rad: f64) -> Time {
        let (now, gun, kind) = (self.now(), self.bodies[entity].gun, self.kind(entity));
        let by_rad = to_rad.clamp(kind.gun_min_rad, kind.gun_max_rad) - gun.value_at(now);
        let ramp = gun.slew(now, by_rad, kind.gun_rate_radps);
        self.bodies.set_gun(entity, ramp);
        ramp.end
    }

    /// What an entity rides in, if it does.
    pub(crate) fn carrier(&self, entity: BlockId) -> Option<BlockId> {
        self.bodies[entity].model.carrier()
    }

    /// Whether an entity stands still, and is not in the air.
    pub(crate) fn is_parked(&self, entity: BlockId) -> bool {
        let body = self.bodies.moving(entity);
        !body.activity.travels()
            && (body.model.is_grounded() || self.pose(entity).lift_m < LANDED_M)
    }

    /// Whether an entity is of a type that moves, has the power to, and does not ride.
    pub(crate) fn can_move(&self, entity: BlockId) -> bool {
        self.kind(entity).top_speed_mps > 0.0
            && self.bodies[entity].has_power(self.now())
            && self.carrier(entity).is_none()
    }

    /// The litres that are left.
    pub(crate) fn fuel(&self, entity: BlockId) -> f64 {
        let kind = self.kind(entity);
        kind.fuel * self.bodies[entity].range_at_m(self.now()) / kind.range_m
    }

    /// The geocentric point on the ground at `at`, as other nodes see our ground.
    pub(crate) fn geocentric_m(&self, at: DVec2) -> DVec3 {
        let alt_m = self.terrain.ground(at.into()).alt_m() + self.height_offset_m;
        let (point, _) = self.terrain.arena().to_geocentric([at.x, at.y, alt_m]);
        point.into()
    }
}
