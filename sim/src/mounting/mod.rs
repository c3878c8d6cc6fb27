//! People who get into carriers and out of them. While they ride, their motion is the carrier's.

mod seating;

use cgf_executive::{BlockId, Time};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::catalog::Damage;
use crate::driving::Driving;
use crate::events::EventData;
use crate::kernel::{Code, Refusal};
use crate::messages::{Duty, Itinerary, OrderOutcome, Waiter};
use crate::motion::State;
use crate::world::World;
use seating::{door, place_beside};

pub(crate) use seating::Seat;

/// How long people have to get in or out, with the time that a carrier takes to stop.
const PATIENCE_S: f64 = 900.0;
/// A person this near to a carrier's door can get in.
const AT_THE_DOOR_M: f64 = 8.0;

/// Some people on their way into carriers, or out of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Transfer {
    /// Nobody waits for people who bail out of a carrier that cannot move.
    waiter: Option<Waiter>,
    is_mounting: bool,
    /// Those who have yet to get in or out.
    seats: Vec<Seat>,
    /// The helicopters that have been told to land for them.
    landed: Vec<BlockId>,
    deadline: Time,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mounting {
    transfers: Vec<Transfer>,
    is_ticking: bool,
}

impl Mounting {
    /// Has people walk to the seats that [`seats_for`](Self::seats_for) has found them, and get in.
    pub(crate) fn mount(&mut self, world: &mut World, waiter: Waiter, seats: Vec<Seat>) {
        self.begin(world, Some(waiter), true, seats);
    }

    /// Has the living riders among some entities, and those in them, get out once their carriers stop.
    pub(crate) fn dismount(
        &mut self,
        world: &mut World,
        waiter: Option<Waiter>,
        entities: &[BlockId],
    ) {
        let seats = Seat::taken(world, entities);
        self.begin(world, waiter, false, seats);
    }

    /// Refuses entities of which none rides or carries anyone.
    pub(crate) fn check_riders(world: &World, entities: &[BlockId]) -> Result<(), Refusal> {
        match Seat::taken(world, entities).is_empty() {
            true => Err(Refusal::of(Code::NoRiders, "nobody rides there")),
            false => Ok(()),
        }
    }

    fn begin(
        &mut self,
        world: &mut World,
        waiter: Option<Waiter>,
        is_mounting: bool,
        seats: Vec<Seat>,
    ) {
        for earlier in &mut self.transfers {
            earlier
                .seats
                .retain(|old| seats.iter().all(|new| new.rider != old.rider));
        }
        self.transfers.push(Transfer {
            waiter,
            is_mounting,
            seats,
            landed: Vec::new(),
            deadline: world.now().plus_seconds(PATIENCE_S),
        });
        world.keep_ticking(Duty::Mounting, &mut self.is_ticking);
    }

    /// Stops what a behaviour no longer waits for.
    pub(crate) fn cancel(&mut self, world: &mut World, driving: &mut Driving, waiter: Waiter) {
        for transfer in self
            .transfers
            .extract_if(.., |it| it.waiter == Some(waiter))
        {
            transfer.wind_up(world, driving);
        }
    }

    /// Has the riders of a carrier that can no longer move get out.
    pub(crate) fn damaged(&mut self, world: &mut World, entity: BlockId) {
        if world.bodies[entity].damage == Damage::Mobility
            && Self::check_riders(world, &[entity]).is_ok()
            && world.carrier(entity).is_none()
        {
            self.dismount(world, None, &[entity]);
        }
    }

    /// Forgets an entity that is about to be removed, and puts its riders on the ground.
    pub(crate) fn remove(&mut self, world: &mut World, driving: &mut Driving, entity: BlockId) {
        for transfer in &mut self.transfers {
            transfer
                .seats
                .retain(|seat| seat.rider != entity && seat.carrier != entity);
            transfer.landed.retain(|carrier| *carrier != entity);
            transfer.waiter.take_if(|waiter| waiter.entity == entity);
        }
        for rider in world.bodies.riders(entity).to_vec() {
            let at = place_beside(world, entity).unwrap_or(world.state(entity).position);
            alight(world, driving, rider, at);
        }
    }

    pub(crate) fn tick(&mut self, world: &mut World, driving: &mut Driving) {
        self.is_ticking = false;
        self.transfers.retain_mut(|transfer| {
            let Some(outcome) = transfer.advance(world, driving) else {
                return true;
            };
            transfer.wind_up(world, driving);
            transfer
                .waiter
                .inspect(|&waiter| world.tell(waiter, outcome));
            false
        });
        if !self.transfers.is_empty() {
            world.keep_ticking(Duty::Mounting, &mut self.is_ticking);
        }
    }

    pub(crate) fn is_valid(
        &self,
        is_entity: &dyn Fn(BlockId) -> bool,
        has_agent: &dyn Fn(BlockId) -> bool,
    ) -> bool {
        self.transfers.iter().all(|transfer| {
            let seated = transfer
                .seats
                .iter()
                .flat_map(|seat| [seat.rider, seat.carrier]);
            seated.chain(transfer.landed.iter().copied()).all(is_entity)
                && transfer.seats.iter().all(|seat| seat.rider != seat.carrier)
                && transfer
                    .waiter
                    .is_none_or(|waiter| has_agent(waiter.entity))
        })
    }
}

impl Transfer {
    /// Lets one person through each carrier's door, and says how the transfer has ended if it has.
    fn advance(&mut self, world: &mut World, driving: &mut Driving) -> Option<OrderOutcome> {
        let (is_mounting, mut busy) = (self.is_mounting, Vec::new());
        self.seats.retain(|seat| {
            let is_to_do = match is_mounting {
                true => world.can_move(seat.rider),
                false => world.carrier(seat.rider) == Some(seat.carrier),
            };
            is_to_do && world.bodies[seat.rider].damage != Damage::Destroyed
        });
        let is_lost =
            |seat: &&Seat| is_mounting && world.bodies[seat.carrier].damage == Damage::Destroyed;
        if let Some(seat) = self.seats.iter().find(is_lost) {
            let reason = format!("{} has been destroyed", world.roster[seat.carrier].name);
            return Some(OrderOutcome::failed(Code::Destroyed, reason));
        }
        self.seats.retain_mut(|seat| {
            land(world, driving, seat.carrier, &mut self.landed);
            let is_open = world.is_parked(seat.carrier) && !busy.contains(&seat.carrier);
            let is_through = match is_mounting {
                true => get_in(world, driving, seat, is_open),
                false => is_open && get_out(world, driving, seat),
            };
            busy.extend(is_through.then_some(seat.carrier));
            !is_through
        });
        let Some(seat) = self.seats.first() else {
            return Some(OrderOutcome::Completed);
        };
        (world.now() > self.deadline).then(|| {
            let [rider, carrier] = [seat.rider, seat.carrier].map(|it| &world.roster[it].name);
            let reason = match (world.is_parked(seat.carrier), is_mounting) {
                (false, _) => format!("{carrier} has not stopped for {rider}"),
                (true, true) => format!("{rider} cannot get to {carrier}"),
                (true, false) => format!("there is no free ground beside {carrier}"),
            };
            OrderOutcome::failed(Code::Blocked, reason)
        })
    }

    /// Stops those who still walk, and has the helicopters take off again.
    fn wind_up(&self, world: &mut World, driving: &mut Driving) {
        for seat in self.seats.iter().filter(|seat| seat.goal.is_some()) {
            driving.pull_up(world, seat.rider);
        }
        for &carrier in &self.landed {
            world
                .bodies
                .set_altitude(carrier, world.kind(carrier).altitude_m, false);
            driving.steer(world, carrier);
        }
    }
}

/// Has a helicopter that hovers come down.
fn land(world: &mut World, driving: &mut Driving, carrier: BlockId, landed: &mut Vec<BlockId>) {
    let hovers = !world.bodies[carrier].activity.travels() && !world.is_parked(carrier);
    if hovers && !landed.contains(&carrier) {
        landed.push(carrier);
        world.bodies.set_altitude(carrier, 0.0, false);
        driving.steer(world, carrier);
    }
}

/// Sends a person to its carrier's door, or through it if it `is_open`. Says whether the person is in.
fn get_in(world: &mut World, driving: &mut Driving, seat: &mut Seat, is_open: bool) -> bool {
    let (rider, goal) = (seat.rider, door(world, seat.carrier));
    let here = world.state(rider).position;
    let is_there = here
        .distance(goal)
        .min(here.distance(world.state(seat.carrier).position))
        < AT_THE_DOOR_M;
    if is_there && is_open {
        driving.board(world, rider, seat.carrier);
        let carrier = world.roster[seat.carrier].name.to_string();
        world.emit(rider, EventData::Mounted { carrier });
        return true;
    }
    let is_on_its_way = !driving.is_idle(rider)
        && seat
            .goal
            .is_some_and(|old| old.distance(goal) < 2.0 * AT_THE_DOOR_M);
    if !is_there && !is_on_its_way {
        seat.goal = Some(goal);
        let kind = world.kind(rider);
        let speed_mps = kind.cruise_speed_mps.midpoint(kind.top_speed_mps);
        driving.lead(world, rider, Itinerary::direct(goal, speed_mps), None);
    }
    false
}

/// Puts a rider on the ground beside its carrier, and says whether there was room.
fn get_out(world: &mut World, driving: &mut Driving, seat: &Seat) -> bool {
    let place = place_beside(world, seat.carrier);
    place
        .inspect(|&at| alight(world, driving, seat.rider, at))
        .is_some()
}

fn alight(world: &mut World, driving: &mut Driving, rider: BlockId, at: DVec2) {
    let moving = world.bodies.moving(rider);
    let (road, carrier) = (
        moving.model.road().copied(),
        world.roster[moving.id].name.to_string(),
    );
    driving.place(
        world,
        rider,
        State::at_rest(at, world.state(rider).heading_rad()),
    );
    world
        .bodies
        .set_road(rider, road.filter(|road| road.deck.is_some()));
    if world.bodies[rider].damage != Damage::Destroyed {
        world.emit(rider, EventData::Dismounted { carrier });
    }
}
