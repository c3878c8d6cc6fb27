//! Choosing PDUs by exercise, type, force, entity and place.

use std::collections::HashMap;

use cgf_pdu::{Appearance, Body, EntityId, Family, Force, Pdu, PduType, Received, any_management};
use cgf_terrain::Geodetic;

use super::decoder::subject;

/// The most entities whose force is remembered. Past this limit the forces are learnt afresh.
const REMEMBERED_MAX: usize = 2_000_000;

/// The area between two parallels, and eastwards from one meridian to another.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    south_west: Geodetic,
    north_east: Geodetic,
}

impl Area {
    /// The area between two corners. It may cross the 180th meridian.
    pub fn new(south_west: Geodetic, north_east: Geodetic) -> Result<Self, &'static str> {
        if south_west.lat_deg >= north_east.lat_deg {
            return Err("an area is its south-west corner, then its north-east one");
        }
        Ok(Self {
            south_west,
            north_east,
        })
    }

    fn contains(&self, position_m: [f64; 3]) -> bool {
        let (at, west, east) = (
            Geodetic::from_geocentric(position_m),
            self.south_west.lon_deg,
            self.north_east.lon_deg,
        );
        let width_deg = if east >= west {
            east - west
        } else {
            east - west + 360.0
        };
        (self.south_west.lat_deg..=self.north_east.lat_deg).contains(&at.lat_deg)
            && (at.lon_deg - west).rem_euclid(360.0) <= width_deg
    }
}

/// Chooses PDUs. A list that is empty lets everything through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The exercises that pass.
    pub exercises: Vec<u8>,
    /// The PDU types that pass.
    pub types: Vec<PduType>,
    /// The forces whose entities pass.
    pub forces: Vec<Force>,
    /// The entities whose PDUs pass.
    pub entities: Vec<EntityId>,
    /// The area in which PDUs pass.
    pub area: Option<Area>,
    /// Each entity's force, for the PDUs that do not carry it.
    pub known_forces: HashMap<EntityId, Force>,
}

impl Filter {
    /// Whether the filter lets everything through.
    pub fn is_empty(&self) -> bool {
        let lengths = [
            self.exercises.len(),
            self.types.len(),
            self.forces.len(),
            self.entities.len(),
        ];
        lengths == [0; 4] && self.area.is_none()
    }

    /// Whether a PDU passes. One with no entity passes any force, and one with no position any area.
    pub fn admits(&mut self, received: &Received<'_>) -> bool {
        let (pdu, subject) = (&received.pdu, subject(&received.pdu));
        allows(&self.exercises, received.header.exercise)
            && subject.is_none_or(|id| self.admits_force(id, pdu))
            && self.admits_type(pdu)
            && (self.entities.is_empty() || subject.is_some_and(|id| self.entities.contains(&id)))
            && self
                .area
                .zip(position(pdu))
                .is_none_or(|(area, at)| area.contains(at))
    }

    /// Whether the PDU's type passes.
    pub fn admits_type(&self, pdu: &Pdu<'_>) -> bool {
        allows(&self.types, pdu.pdu_type())
    }

    fn admits_force(&mut self, id: EntityId, pdu: &Pdu<'_>) -> bool {
        if self.forces.is_empty() {
            return true;
        }
        if self.known_forces.len() > REMEMBERED_MAX {
            self.known_forces.clear();
        }
        let force = match pdu {
            // An entity's final state may hold nothing but its id.
            Pdu::EntityState(state) if state.appearance.has(Appearance::DEACTIVATED) => {
                self.known_forces.get(&id).copied().unwrap_or(state.force)
            }
            Pdu::EntityState(state) => *self.known_forces.entry(id).insert_entry(state.force).get(),
            _ => match (pdu.body(), self.known_forces.get(&id)) {
                (Ok(Body::AggregateState(aggregate)), _) => aggregate.force,
                (_, Some(force)) => *force,
                // A radio need not be on an entity.
                _ if pdu.pdu_type().family() == Some(Family::Radio) => return true,
                _ => Force::OTHER,
            },
        };
        self.forces.contains(&force) || self.forces.contains(&force.side())
    }
}

fn allows<T: PartialEq>(list: &[T], value: T) -> bool {
    list.is_empty() || list.contains(&value)
}

/// The geocentric place that a PDU is about, if it gives one.
pub fn position(pdu: &Pdu<'_>) -> Option<[f64; 3]> {
    let active = |appearance: Appearance| !appearance.has(Appearance::DEACTIVATED);
    match pdu.body().ok()? {
        Body::EntityState(state) => active(state.appearance).then_some(state.kinematics.position_m),
        Body::EntityStateUpdate(update) => active(update.appearance).then_some(update.position_m),
        // Many radios leave their antenna's place 0.
        Body::Transmitter(radio) => Some(radio.antenna_m).filter(|at| *at != [0.0; 3]),
        Body::AggregateState(aggregate) => Some(aggregate.position_m),
        Body::Fire(fire) => Some(fire.position_m),
        Body::Detonation(detonation) => Some(detonation.position_m),
        Body::Collision(_)
        | Body::CollisionElastic(_)
        | Body::Signal(_)
        | Body::Receiver(_)
        | Body::Emission(_)
        | Body::Iff(_)
        | cgf_pdu::any_logistics!(_)
        | cgf_pdu::any_environment!()
        | any_management!()
        | Body::Other(_) => None,
    }
}
