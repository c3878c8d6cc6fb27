//! Supply and repair. A truck that has no other order drives up to the friends near it that are in need,
//! and serves them one at a time. `serving` and `requesting` do the same with other simulators.

mod requesting;
mod serving;
mod stock;

use std::collections::{BTreeMap, BTreeSet};

use cgf_executive::{BlockId, Priority, Time};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::catalog::Damage;
use crate::combat::{self, Combat, inflict};
use crate::events::EventData;
use crate::messages::{Duty, ExerciseMessage, Itinerary};
use crate::motion::Bounds;
use crate::world::World;
use requesting::{RemoteSupplier, Request};
use serving::Offer;
use stock::{Goods, Stock};

/// How far a truck drives to a friend by itself, and how near it has to stand.
pub(crate) const ROUND_M: f64 = 700.0;
const BESIDE_M: f64 = 45.0;
/// An idle truck looks for friends in need once in so many ticks.
const LOOK_TICKS: u64 = 5;
/// The time that a repair takes.
const REPAIR_S: f64 = 300.0;
/// A truck that has not reached a friend in this time tries the others first.
const APPROACH_S: f64 = 300.0;

/// A truck's visit to one of our entities.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Visit {
    receiver: BlockId,
    /// When the work is done, or before it has begun, when the truck gives up.
    due: Time,
    has_begun: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Supplier {
    entity: BlockId,
    /// What it has handed out.
    given: Stock,
    visit: Option<Visit>,
    /// The friends that it has failed to reach since it last served one.
    missed: Vec<BlockId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Logistics {
    /// By the index of the entity's block.
    suppliers: BTreeMap<usize, Supplier>,
    /// To other simulators' entities.
    offers: Vec<Offer>,
    /// To other simulators' trucks.
    requests: Vec<Request>,
    remote_suppliers: Vec<RemoteSupplier>,
    ticks: u64,
    is_ticking: bool,
}

/// Whether a vehicle is damaged in a way that a crew can mend.
fn needs_repair(world: &World, entity: BlockId) -> bool {
    matches!(
        world.bodies[entity].damage,
        Damage::Mobility | Damage::Firepower
    ) && !world.kind(entity).is_person()
}

/// Whether an entity is alive, and stands on the ground outside any carrier.
fn is_standing(world: &World, entity: BlockId) -> bool {
    world.bodies[entity].damage != Damage::Destroyed
        && world.carrier(entity).is_none()
        && world.is_parked(entity)
}

impl Logistics {
    /// Takes note of an entity, if it carries anything for others.
    pub(crate) fn add(&mut self, world: &mut World, entity: BlockId) {
        if world.kind(entity).cargo.capabilities() != 0 {
            let supplier = Supplier {
                entity,
                given: Stock::default(),
                visit: None,
                missed: Vec::new(),
            };
            self.suppliers.insert(entity.index(), supplier);
            world.keep_ticking(Duty::Logistics, &mut self.is_ticking);
        }
    }

    /// Forgets an entity that is about to be removed.
    pub(crate) fn remove(&mut self, entity: BlockId) {
        self.suppliers.remove(&entity.index());
        self.offers.retain(|offer| offer.supplier != entity);
        self.requests.retain(|request| request.receiver != entity);
    }

    /// Gives a truck its full load again.
    pub(crate) fn restock(&mut self, entity: BlockId) {
        if let Some(supplier) = self.suppliers.get_mut(&entity.index()) {
            supplier.given = Stock::default();
        }
    }

    /// The litres and the kilograms that a truck carries; nothing for any other entity.
    pub(crate) fn cargo(&self, world: &World, entity: BlockId) -> Option<[f64; 2]> {
        let (given, cargo) = (
            self.suppliers.get(&entity.index())?.given,
            world.kind(entity).cargo,
        );
        Some(
            [
                cargo.fuel - given.fuel,
                cargo.ammunition - given.ammunition_kg,
            ]
            .map(|left| left.max(0.0)),
        )
    }

    /// What a truck carries and has not offered to anyone.
    fn stock(&self, world: &World, entity: BlockId) -> Stock {
        let [fuel, ammunition_kg] = self.cargo(world, entity).unwrap_or_default();
        let offers = self
            .offers
            .iter()
            .filter(|it| it.supplier == entity && it.is_open(world.now()));
        offers.fold(
            Stock {
                fuel,
                ammunition_kg,
            },
            |left, offer| left.minus(offer.weight(world)),
        )
    }

    /// Whether a truck can do anything for an entity that is in need.
    fn can_help(&self, world: &World, combat: &Combat, truck: BlockId, other: BlockId) -> bool {
        let is_friend = world.roster[other].force.side() == world.roster[truck].force.side();
        is_friend
            && other != truck
            && is_standing(world, other)
            && (world.kind(truck).cargo.repairs && needs_repair(world, other)
                || !Goods::urgently_wanted(world, combat, other)
                    .within(world, self.stock(world, truck))
                    .is_empty())
    }

    /// The friends within reach of a place that any of some trucks can help, nearest first.
    pub(crate) fn needy(
        &self,
        world: &World,
        combat: &Combat,
        trucks: &[BlockId],
        (near, reach_m): (DVec2, f64),
    ) -> Vec<BlockId> {
        let is_truck =
            |it: &&BlockId| self.suppliers.contains_key(&it.index()) && world.can_move(**it);
        let distance_m = |other: BlockId| world.state(other).position.distance(near);
        let mut found = Vec::new();
        if trucks.iter().any(|it| is_truck(&it)) {
            world
                .bodies
                .near(&Bounds::around(near, near, reach_m), |other| {
                    let mut trucks = trucks.iter().filter(is_truck);
                    if trucks.any(|&truck| self.can_help(world, combat, truck, other))
                        && distance_m(other) <= reach_m
                    {
                        found.push(other);
                    }
                });
        }
        found.sort_by(|&a, &b| distance_m(a).total_cmp(&distance_m(b)).then(a.cmp(&b)));
        found
    }

    pub(crate) fn tick(&mut self, cx: &mut combat::Context, combat: &mut Combat) {
        (self.is_ticking, self.ticks) = (false, self.ticks + 1);
        let visits = self.suppliers.values().filter_map(|it| it.visit);
        let mut served: BTreeSet<_> = visits.map(|visit| visit.receiver).collect();
        let is_due = |it: &&Supplier| {
            it.visit.is_some() || (self.ticks + it.entity.index() as u64).is_multiple_of(LOOK_TICKS)
        };
        let due: Vec<_> = self
            .suppliers
            .values()
            .filter(is_due)
            .map(|it| (it.entity, it.visit))
            .collect();
        for (truck, visit) in due {
            let next = match visit {
                Some(visit) => self.go_on(cx, combat, truck, visit),
                None => self.set_off(cx, combat, truck, &served),
            };
            served.extend(next.map(|visit| visit.receiver));
            self.supplier(truck).visit = next;
        }
        self.tend_offers(cx.world, cx.outbox);
        self.tend_requests(cx, combat);
        if !self.suppliers.is_empty()
            || !self.remote_suppliers.is_empty()
            || !self.requests.is_empty()
        {
            cx.world.keep_ticking(Duty::Logistics, &mut self.is_ticking);
        }
    }

    fn supplier(&mut self, truck: BlockId) -> &mut Supplier {
        self.suppliers
            .get_mut(&truck.index())
            .expect("only a supplier makes a visit or an offer")
    }

    /// Sends an idle truck to the nearest friend in need that no other truck serves.
    fn set_off(
        &mut self,
        cx: &mut combat::Context,
        combat: &Combat,
        truck: BlockId,
        served: &BTreeSet<BlockId>,
    ) -> Option<Visit> {
        let (world, now) = (&*cx.world, cx.world.now());
        let is_serving = self
            .offers
            .iter()
            .any(|it| it.supplier == truck && it.is_open(now));
        if !cx.driving.is_idle(truck)
            || !is_standing(world, truck)
            || is_serving
            || cx.sensing.is_under_fire(truck, now)
        {
            return None;
        }
        let here = world.state(truck).position;
        let missed = &self.suppliers[&truck.index()].missed;
        let mut needy = self
            .needy(world, combat, &[truck], (here, ROUND_M))
            .into_iter();
        let receiver = needy.find(|it| {
            !served.contains(it) && !missed.contains(it) && !cx.sensing.is_under_fire(*it, now)
        })?;
        let there = world.state(receiver).position;
        if here.distance(there) > BESIDE_M {
            let itinerary = Itinerary::direct(
                there.move_towards(here, BESIDE_M / 2.0),
                world.kind(truck).cruise_speed_mps,
            );
            cx.driving.lead(cx.world, truck, itinerary, None);
        }
        Some(Visit {
            receiver,
            due: now.plus_seconds(APPROACH_S),
            has_begun: false,
        })
    }

    /// Takes a visit a step further, unless it is over.
    fn go_on(
        &mut self,
        cx: &mut combat::Context,
        combat: &mut Combat,
        truck: BlockId,
        visit: Visit,
    ) -> Option<Visit> {
        let (now, receiver, world) = (cx.world.now(), visit.receiver, &mut *cx.world);
        world
            .bodies
            .get(receiver)
            .filter(|_| is_standing(world, receiver))?;
        let distance_m = world
            .state(truck)
            .position
            .distance(world.state(receiver).position);
        if distance_m > BESIDE_M || !is_standing(world, truck) {
            let is_on_its_way = !visit.has_begun && now < visit.due && !cx.driving.is_idle(truck);
            if !is_on_its_way && !visit.has_begun {
                self.supplier(truck).missed.push(receiver);
            }
            return is_on_its_way.then_some(visit);
        }
        let goods = Goods::wanted(world, combat, receiver).within(world, self.stock(world, truck));
        let repairs = world.kind(truck).cargo.repairs && needs_repair(world, receiver);
        if !visit.has_begun {
            let seconds = goods.handling_s(world).max(REPAIR_S * f64::from(repairs));
            let (due, has_begun) = (now.plus_seconds(seconds), true);
            return Some(Visit {
                receiver,
                due,
                has_begun,
            });
        } else if now < visit.due {
            return Some(visit);
        }
        let (supplier, name) = (self.supplier(truck), world.roster[truck].name.to_string());
        (supplier.given, supplier.missed) = (supplier.given.plus(goods.weight(world)), Vec::new());
        goods.deliver(world, combat, receiver, &name);
        if repairs {
            mend(world, receiver, name);
        }
        None
    }

    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool, munitions: usize) -> bool {
        let is_supplier = |entity: BlockId| {
            self.suppliers
                .get(&entity.index())
                .is_some_and(|it| it.entity == entity)
        };
        self.ticks < 1 << 60
            && self
                .suppliers
                .values()
                .all(|it| is_entity(it.entity) && is_supplier(it.entity))
            && self.offers.iter().all(|it| is_supplier(it.supplier))
            && self
                .requests
                .iter()
                .all(|it| is_entity(it.receiver) && it.goods.is_valid(munitions))
    }
}

/// Takes an entity's damage away.
fn mend(world: &mut World, entity: BlockId, supplier: String) {
    inflict(world, entity, Damage::None, None);
    world.send(entity, Priority::Normal, ExerciseMessage::Alert);
    let receiver = world.roster[entity].name.to_string();
    world.emit(entity, EventData::Repaired { supplier, receiver });
}
