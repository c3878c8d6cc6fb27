//! Our trucks' side of the DIS exchange with another simulator's entity.
//!
//! Supplies that are offered are set aside, and leave the truck when the receiver says what it took.
//! A repeated request gets the same offer, and a repeated receipt counts once. A receipt that comes after
//! the offer has run out still counts, as the receiver has the supplies.

use cgf_executive::{BlockId, Time};
use cgf_pdu::{Body, EntityId, EntityType, Service, Supply, Timestamp};
use serde::{Deserialize, Serialize};

use super::stock::Stock;
use super::{Logistics, REPAIR_S, is_standing};
use crate::events::EventData;
use crate::link::Outbox;
use crate::text::values::rounded;
use crate::world::{EntityView, World};

/// How near another simulator's entity has to be, to be served or to serve.
pub(super) const REACH_M: f64 = 100.0;
/// How long supplies are set aside with no word from the receiver.
const OPEN_S: f64 = 60.0;
/// How long an exchange is remembered after that.
const REMEMBERED_S: f64 = 600.0;
/// How often a repair's end is told until the receiver answers.
const REPEAT_S: f64 = 5.0;
/// The most exchanges that are remembered.
const OFFERS_MAX: usize = 1_000;
/// The repair code for "all that was needed".
const ALL_REPAIRS: u16 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Offered(Vec<(EntityType, f64)>),
    /// The repair is done at this time, and that is told from then on.
    Repairing(Time),
    /// The exchange is over. This is the timestamp of the PDU that ended it.
    Settled(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Offer {
    pub(super) supplier: BlockId,
    receiver: EntityId,
    stage: Stage,
    /// When the receiver last asked.
    asked: Time,
    /// The timestamp of the receipt that ended the exchange before this one.
    last_receipt: Option<u32>,
}

impl Offer {
    pub(super) fn is_open(&self, now: Time) -> bool {
        match self.stage {
            Stage::Offered(_) => now.seconds_since(self.asked) < OPEN_S,
            Stage::Repairing(done) => now.seconds_since(done.max(self.asked)) < OPEN_S,
            Stage::Settled(_) => false,
        }
    }

    pub(super) fn weight(&self, world: &World) -> Stock {
        match &self.stage {
            Stage::Offered(supplies) => weight(world, supplies),
            Stage::Repairing(_) | Stage::Settled(_) => Stock::default(),
        }
    }

    fn service<'a>(&self, world: &World, code: u16, records: &'a [[u8; 12]]) -> Service<'a> {
        Service {
            receiver: self.receiver,
            supplier: world.roster[self.supplier].id,
            code,
            records,
        }
    }
}

fn weight(world: &World, supplies: &[(EntityType, f64)]) -> Stock {
    let each = supplies
        .iter()
        .filter_map(|&(kind, amount)| Some(Stock::per_unit(world, kind)?.times(amount)));
    each.fold(Stock::default(), Stock::plus)
}

/// Whether one of our entities stands near enough to another simulator's, which is of its side.
pub(super) fn is_beside(world: &World, entity: BlockId, other: EntityId) -> bool {
    let is_near = |other: EntityView| {
        other.side == world.roster[entity].force.side()
            && other.position().distance(world.state(entity).position) <= REACH_M
    };
    let other = world
        .tracker
        .get(other)
        .and_then(|track| EntityView::remote(world, track));
    is_standing(world, entity) && other.is_some_and(is_near)
}

impl Logistics {
    /// Takes a logistics PDU that names one of our trucks as the supplier.
    pub(crate) fn serve(
        &mut self,
        world: &mut World,
        outbox: &mut Outbox,
        body: &Body,
        stamp: Timestamp,
    ) {
        let cgf_pdu::any_logistics!(service) = body else {
            return;
        };
        let truck = world.roster.by_id(service.supplier);
        let Some(truck) = truck.filter(|it| self.suppliers.contains_key(&it.index())) else {
            return;
        };
        let place = self
            .offers
            .iter()
            .position(|it| (it.supplier, it.receiver) == (truck, service.receiver));
        if let Body::ServiceRequest(_) = body {
            return self.answer(world, outbox, (truck, place), service, stamp);
        }
        let Some(offer) = place.map(|place| &mut self.offers[place]) else {
            return;
        };
        let names = [
            world.roster[truck].name.to_string(),
            world.name_of(service.receiver),
        ];
        let is_repeat = stamp.0 != 0 && offer.last_receipt == Some(stamp.0);
        match (body, &offer.stage) {
            (Body::ResupplyReceived(_), Stage::Offered(offered)) if !is_repeat => {
                let taken = |&(kind, most): &(EntityType, f64)| {
                    let amounts = service
                        .supplies()
                        .filter(|it| it.kind == kind)
                        .map(|it| f64::from(it.amount).max(0.0));
                    (kind, amounts.sum::<f64>().min(most))
                };
                let taken: Vec<_> = offered.iter().map(taken).collect();
                offer.stage = Stage::Settled(stamp.0);
                let (weight, [supplier, receiver]) = (weight(world, &taken), names);
                let given = &mut self.supplier(truck).given;
                *given = given.plus(weight);
                let rounds = taken.iter().map(|(_, amount)| amount).sum::<f64>() - weight.fuel;
                let (fuel, rounds) = (rounded(weight.fuel, 1), rounded(rounds, 1));
                world.emit(
                    truck,
                    EventData::Resupplied {
                        supplier,
                        receiver,
                        fuel,
                        rounds,
                    },
                );
            }
            (Body::RepairResponse(_), Stage::Repairing(done)) => {
                if *done <= world.now() && service.code == 1 {
                    let [supplier, receiver] = names;
                    world.emit(truck, EventData::Repaired { supplier, receiver });
                }
                offer.stage = Stage::Settled(stamp.0);
            }
            (Body::ResupplyCancel(_), Stage::Offered(_)) => offer.stage = Stage::Settled(stamp.0),
            _ => {}
        }
    }

    /// Answers a request. `place` is that of the last exchange between the same two.
    fn answer(
        &mut self,
        world: &World,
        outbox: &mut Outbox,
        (truck, place): (BlockId, Option<usize>),
        request: &Service,
        stamp: Timestamp,
    ) {
        let (now, is_repair) = (world.now(), request.code == Service::REPAIR);
        let old = place.map(|place| self.offers[place].clone());
        let settled = old.as_ref().and_then(|old| match old.stage {
            Stage::Settled(stamp) => Some(stamp),
            Stage::Offered(_) | Stage::Repairing(_) => None,
        });
        // A request that was sent before the last exchange ended has only been held up.
        let is_stale =
            settled.is_some_and(|end| end != 0 && stamp.micros_since(Timestamp(end)) <= 0);
        let is_wanted =
            request.code == Service::RESUPPLY || is_repair && world.kind(truck).cargo.repairs;
        if is_stale || !is_wanted || place.is_none() && self.offers.len() >= OFFERS_MAX {
            return;
        } else if !is_beside(world, truck, request.receiver) {
            if !is_repair {
                outbox.send_body(world, &Body::ResupplyCancel(*request));
            }
            return;
        }
        place.map(|place| self.offers.remove(place));
        let last_receipt = settled.or(old.as_ref().and_then(|old| old.last_receipt));
        let stage = match old.filter(|old| old.is_open(now)).map(|old| old.stage) {
            Some(stage @ Stage::Repairing(_)) if is_repair => stage,
            Some(stage @ Stage::Offered(_)) if !is_repair => stage,
            _ if is_repair => Stage::Repairing(now.plus_seconds(REPAIR_S)),
            _ => {
                let mut stock = self.stock(world, truck);
                let offered = request.supplies().filter_map(|Supply { kind, amount }| {
                    let amount =
                        stock.take(Stock::per_unit(world, kind)?, f64::from(amount).max(0.0));
                    (amount > 0.0).then_some((kind, amount))
                });
                Stage::Offered(offered.collect())
            }
        };
        let offer = Offer {
            supplier: truck,
            receiver: request.receiver,
            stage,
            asked: now,
            last_receipt,
        };
        if let Stage::Offered(supplies) = &offer.stage {
            let records = supplies.iter().map(|&(kind, amount)| {
                Supply {
                    kind,
                    amount: amount as f32,
                }
                .to_record()
            });
            let records: Vec<_> = records.collect();
            let service = offer.service(world, 0, &records);
            outbox.send_body(
                world,
                &match records.is_empty() {
                    true => Body::ResupplyCancel(service),
                    false => Body::ResupplyOffer(service),
                },
            );
        }
        self.offers.push(offer);
    }

    /// Tells of the repairs that are done, drops those whose two have parted, and forgets old exchanges.
    pub(super) fn tend_offers(&mut self, world: &World, outbox: &mut Outbox) {
        let now = world.now();
        self.offers.retain(|offer| {
            if let Stage::Repairing(done) = offer.stage {
                let is_due = now >= done && now.seconds_since(done) % REPEAT_S < 1.0;
                if is_due && offer.is_open(now) {
                    outbox.send_body(
                        world,
                        &Body::RepairComplete(offer.service(world, ALL_REPAIRS, &[])),
                    );
                } else if now < done {
                    return is_beside(world, offer.supplier, offer.receiver);
                }
            }
            now.seconds_since(offer.asked) < REMEMBERED_S
        });
    }
}
