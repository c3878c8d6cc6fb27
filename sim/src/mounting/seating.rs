//! Who sits where, and where people stand when they get out.

use cgf_executive::BlockId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Mounting;
use crate::catalog::Damage;
use crate::kernel::{Code, Refusal, sunflower};
use crate::motion::Bounds;
use crate::world::World;

/// The farthest that people walk to a carrier.
const REACH_M: f64 = 500.0;
/// How far behind a carrier its door is, and the room that a person needs.
const DOOR_M: f64 = 2.5;
const ROOM_M: f64 = 0.8;
/// How many places beside a carrier are tried.
const PLACES: u32 = 400;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) rider: BlockId,
    pub(super) carrier: BlockId,
    /// Where the rider has last been sent, to get in.
    pub(super) goal: Option<DVec2>,
}

fn is_alive(world: &World, entity: BlockId) -> bool {
    world.bodies[entity].damage != Damage::Destroyed
}

impl Seat {
    /// The seats of the living riders among some entities, and of those who ride in them.
    pub(crate) fn taken(world: &World, entities: &[BlockId]) -> Vec<Self> {
        let aboard = entities
            .iter()
            .flat_map(|entity| world.bodies.riders(*entity));
        let mut riders: Vec<_> = aboard.chain(entities).copied().collect();
        riders.retain(|rider| is_alive(world, *rider));
        riders.sort_unstable();
        riders.dedup();
        let seat = |rider| {
            let (carrier, goal) = (world.carrier(rider)?, None);
            Some(Self {
                rider,
                carrier,
                goal,
            })
        };
        riders.into_iter().filter_map(seat).collect()
    }
}

impl Mounting {
    fn free_seats(&self, world: &World, carrier: BlockId, except: &[BlockId]) -> usize {
        let aboard = world
            .bodies
            .riders(carrier)
            .iter()
            .filter(|it| is_alive(world, **it));
        let coming = self
            .transfers
            .iter()
            .filter(|it| it.is_mounting)
            .flat_map(|it| &it.seats);
        let coming = coming.filter(|seat| seat.carrier == carrier && !except.contains(&seat.rider));
        usize::from(world.kind(carrier).seats).saturating_sub(aboard.count() + coming.count())
    }

    /// A seat for each of the people in some squads who is on foot. A squad stays together if it can.
    pub(crate) fn seats_for(
        &self,
        world: &World,
        mut squads: Vec<Vec<BlockId>>,
        carriers: &[BlockId],
    ) -> Result<Vec<Seat>, Refusal> {
        for squad in &mut squads {
            squad.retain(|it| world.kind(*it).can_ride() && world.can_move(*it));
        }
        let people = squads.concat();
        let Some(&first) = people.first() else {
            return Err(Refusal::of(
                Code::NoRiders,
                "nobody there is on foot and able to walk",
            ));
        };
        let side = world.roster[first].force.side();
        let is_carrier = |it: &&BlockId| {
            let kind = world.kind(**it);
            !kind.can_ride()
                && kind.abilities().can_stop
                && world.bodies[**it].damage.can_move()
                && world.roster[**it].force.side() == side
        };
        let carriers = carriers.iter().filter(is_carrier);
        let mut free: Vec<_> = carriers
            .map(|&it| (it, self.free_seats(world, it, &people)))
            .collect();
        let count: usize = free.iter().map(|(_, seats)| seats).sum();
        if count < people.len() {
            let reason = format!(
                "{} need a seat, and working carriers of their side have {count} free",
                people.len()
            );
            return Err(Refusal::of(Code::NoSeats, reason));
        }
        let mut seats = Vec::new();
        for squad in squads {
            for (seated, &rider) in squad.iter().enumerate() {
                let here = world.state(rider).position;
                let distance_m = |carrier: BlockId| world.state(carrier).position.distance(here);
                let last = seats
                    .last()
                    .filter(|_| seated > 0)
                    .map(|seat: &Seat| seat.carrier);
                let rank = |&(carrier, room): &(BlockId, usize)| {
                    let is_far = distance_m(carrier) > REACH_M;
                    (
                        is_far,
                        Some(carrier) != last,
                        room < squad.len() - seated,
                        distance_m(carrier) as u64,
                    )
                };
                let best = free
                    .iter_mut()
                    .filter(|(_, room)| *room > 0)
                    .min_by_key(|it| rank(it));
                let (carrier, room) = best.expect("the seats have been counted");
                if distance_m(*carrier) > REACH_M {
                    let [rider, name] = [rider, *carrier].map(|it| &world.roster[it].name);
                    let reason = format!(
                        "{rider} is {:.0} m from {name}, and walks {REACH_M} m at most to a carrier",
                        distance_m(*carrier)
                    );
                    return Err(Refusal::of(Code::OutOfRange, reason));
                }
                *room -= 1;
                let (carrier, goal) = (*carrier, None);
                seats.push(Seat {
                    rider,
                    carrier,
                    goal,
                });
            }
        }
        Ok(seats)
    }
}

/// The place behind a carrier at which people get in and out.
pub(super) fn door(world: &World, carrier: BlockId) -> DVec2 {
    let state = world.state(carrier);
    let at = state.position - state.direction * (world.kind(carrier).length_m / 2.0 + DOOR_M);
    world.terrain.arena().clamp(at.into()).into()
}

/// The free place that is nearest to a carrier's door.
pub(super) fn place_beside(world: &World, carrier: BlockId) -> Option<DVec2> {
    let is_on_deck = world.bodies[carrier]
        .model
        .road()
        .is_some_and(|road| road.deck.is_some());
    let is_free = |at: &DVec2| {
        let mut is_free = is_on_deck || world.known_ground(carrier).is_free(at.to_array(), ROOM_M);
        world
            .bodies
            .near(&Bounds::around(*at, *at, 2.0 * ROOM_M), |other| {
                let (hull, state) = (world.bodies[other].hull, world.state(other));
                let nearest = DVec2::from(hull.nearest_m(&state, *at));
                let nearest =
                    state.position + state.direction * nearest.x + state.right() * nearest.y;
                is_free &= hull.is_point() || nearest.distance(*at) > 2.0 * ROOM_M;
            });
        is_free
    };
    let door = door(world, carrier);
    (0..PLACES)
        .map(|nth| door + sunflower(nth.into()) * 2.0 * ROOM_M)
        .find(is_free)
}
