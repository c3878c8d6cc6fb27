//! Our entities' side of the DIS exchange with another simulator's truck.

use cgf_executive::{BlockId, Time};
use cgf_pdu::{Body, EntityId, Service};
use serde::{Deserialize, Serialize};

use super::serving::{REACH_M, is_beside};
use super::stock::{Goods, Stock};
use super::{LOOK_TICKS, Logistics, mend, needs_repair};
use crate::combat::{self, Combat};
use crate::link::Outbox;
use crate::messages::Duty;
use crate::motion::Bounds;
use crate::world::{EntityView, World};

/// How often a request is repeated.
const REPEAT_S: f64 = 5.0;
/// How long an entity does not ask a truck that has refused it.
const REST_S: f64 = 120.0;
/// The longest that an entity takes over a transfer. A supplier gives up after a minute.
const TRANSFER_MAX_S: f64 = 45.0;
/// How often a receipt is sent, a second apart, as nothing acknowledges it.
const RECEIPTS: u8 = 3;
/// The most trucks of other simulators that are known, and the most requests.
const KNOWN_MAX: usize = 1_000;
/// The capability bits for ammunition, fuel and repair.
const AMMUNITION: u32 = 1;
const FUEL: u32 = 2;
const REPAIR: u32 = 8;
/// The result of a repair that has ended well.
const ENDED: u16 = 1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct RemoteSupplier {
    id: EntityId,
    capabilities: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    AskingForSupplies,
    AskingForRepair,
    Transferring,
    /// So many more receipts are to be sent.
    Thanking(u8),
    Resting,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) receiver: BlockId,
    supplier: EntityId,
    stage: Stage,
    /// What is asked for, and then what is taken.
    pub(super) goods: Goods,
    /// When the stage has its next step.
    due: Time,
}

impl Logistics {
    /// Takes note of what another simulator's entity says that it can supply.
    pub(crate) fn notice_supplier(&mut self, world: &mut World, id: EntityId, capabilities: u32) {
        let suppliers = &mut self.remote_suppliers;
        match suppliers.binary_search_by_key(&id, |known| known.id) {
            Ok(place) => suppliers[place].capabilities = capabilities,
            Err(place)
                if suppliers.len() < KNOWN_MAX
                    && capabilities & (AMMUNITION | FUEL | REPAIR) != 0 =>
            {
                suppliers.insert(place, RemoteSupplier { id, capabilities });
                world.keep_ticking(Duty::Logistics, &mut self.is_ticking);
            }
            Err(_) => {}
        }
    }

    /// Takes a logistics PDU that names one of our entities as the receiver.
    pub(crate) fn be_served(&mut self, world: &mut World, outbox: &mut Outbox, body: &Body) {
        let cgf_pdu::any_logistics!(service) = body else {
            return;
        };
        let (now, entity) = (world.now(), world.roster.by_id(service.receiver));
        let mut requests = self.requests.iter_mut();
        let Some(request) =
            requests.find(|it| Some(it.receiver) == entity && it.supplier == service.supplier)
        else {
            return;
        };
        match (body, request.stage) {
            (Body::ResupplyOffer(_), Stage::AskingForSupplies) => {
                request.goods = std::mem::take(&mut request.goods).among(world, service.supplies());
                let seconds = request.goods.handling_s(world).min(TRANSFER_MAX_S);
                (request.stage, request.due) = (Stage::Transferring, now.plus_seconds(seconds));
            }
            (Body::ResupplyCancel(_), Stage::AskingForSupplies | Stage::Transferring) => {
                request.rest(now)
            }
            // A repeat means that the answer was lost.
            (Body::RepairComplete(_), Stage::AskingForRepair | Stage::Resting) => {
                if request.stage == Stage::AskingForRepair && needs_repair(world, request.receiver)
                {
                    mend(world, request.receiver, world.name_of(request.supplier));
                    request.rest(now);
                }
                outbox.send_body(
                    world,
                    &Body::RepairResponse(Service {
                        code: ENDED,
                        ..*service
                    }),
                );
            }
            _ => {}
        }
    }

    /// Has the entities in need that stand beside other simulators' trucks ask them, and carries the
    /// exchanges on.
    pub(super) fn tend_requests(&mut self, cx: &mut combat::Context, combat: &mut Combat) {
        self.remote_suppliers
            .retain(|it| cx.world.tracker.get(it.id).is_some());
        if self.ticks.is_multiple_of(LOOK_TICKS) {
            for supplier in self.remote_suppliers.clone() {
                self.ask(cx.world, combat, supplier);
            }
        }
        self.requests
            .retain_mut(|request| request.go_on(cx.world, cx.outbox, combat));
    }

    fn ask(
        &mut self,
        world: &World,
        combat: &Combat,
        RemoteSupplier { id, capabilities }: RemoteSupplier,
    ) {
        let Some(truck) =
            EntityView::find(world, id).filter(|it| !it.is_moving() && it.damage.can_move())
        else {
            return;
        };
        let [fuel, ammunition_kg] =
            [FUEL, AMMUNITION].map(|bit| 1e9 * f64::from(capabilities & bit != 0));
        let (stock, mut near) = (
            Stock {
                fuel,
                ammunition_kg,
            },
            Vec::new(),
        );
        world.bodies.near(
            &Bounds::around(truck.position(), truck.position(), REACH_M),
            |it| near.push(it),
        );
        near.sort_unstable();
        for receiver in near {
            let is_asking = self.requests.iter().any(|it| {
                it.receiver == receiver && (it.stage != Stage::Resting || it.supplier == id)
            });
            let stage =
                if is_asking || self.requests.len() >= KNOWN_MAX || !is_beside(world, receiver, id)
                {
                    continue;
                } else if !Goods::urgently_wanted(world, combat, receiver)
                    .within(world, stock)
                    .is_empty()
                {
                    Stage::AskingForSupplies
                } else if capabilities & REPAIR != 0 && needs_repair(world, receiver) {
                    Stage::AskingForRepair
                } else {
                    continue;
                };
            self.requests.push(Request {
                receiver,
                supplier: id,
                stage,
                goods: Goods::wanted(world, combat, receiver).within(world, stock),
                due: world.now(),
            });
        }
    }
}

impl Request {
    fn rest(&mut self, now: Time) {
        (self.stage, self.due) = (Stage::Resting, now.plus_seconds(REST_S));
    }

    /// Takes the next step if it is due, and says whether the exchange goes on.
    fn go_on(&mut self, world: &mut World, outbox: &mut Outbox, combat: &mut Combat) -> bool {
        let (now, records) = (world.now(), self.goods.records(world));
        let service = Service {
            receiver: world.roster[self.receiver].id,
            supplier: self.supplier,
            code: Service::RESUPPLY,
            records: &records,
        };
        let (body, stage, wait_s) = match self.stage {
            Stage::AskingForSupplies | Stage::AskingForRepair | Stage::Transferring
                if !is_beside(world, self.receiver, self.supplier) =>
            {
                if self.stage != Stage::AskingForRepair {
                    outbox.send_body(world, &Body::ResupplyCancel(service));
                }
                return false;
            }
            _ if now < self.due => return true,
            Stage::Resting => return false,
            Stage::AskingForSupplies => (Body::ServiceRequest(service), self.stage, REPEAT_S),
            Stage::AskingForRepair => {
                let (code, records) = (Service::REPAIR, &[][..]);
                (
                    Body::ServiceRequest(Service {
                        code,
                        records,
                        ..service
                    }),
                    self.stage,
                    REPEAT_S,
                )
            }
            Stage::Transferring => {
                self.goods
                    .deliver(world, combat, self.receiver, &world.name_of(self.supplier));
                (
                    Body::ResupplyReceived(service),
                    Stage::Thanking(RECEIPTS - 1),
                    1.0,
                )
            }
            Stage::Thanking(..=1) => (Body::ResupplyReceived(service), Stage::Resting, REST_S),
            Stage::Thanking(left) => (
                Body::ResupplyReceived(service),
                Stage::Thanking(left - 1),
                1.0,
            ),
        };
        outbox.send_body(world, &body);
        (self.stage, self.due) = (stage, now.plus_seconds(wait_s));
        true
    }
}
