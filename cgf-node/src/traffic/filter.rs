//! Choosing PDUs by exercise, type, force, entity and place.

use std::collections::HashMap;

use cgf_pdu::{Appearance, EntityId, Force, Pdu, PduType, Received};
use cgf_terrain::Geodetic;

use super::decoder::subject;
use super::frame::place;
use crate::output::Exit;

/// The most entities whose force is remembered; past that they are learnt afresh.
const REMEMBERED_MAX: usize = 2_000_000;

/// What lies between two parallels, and east from one meridian to another.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    south_west: Geodetic,
    north_east: Geodetic,
}

impl Area {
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

/// An empty list lets everything through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub exercises: Vec<u8>,
    pub types: Vec<PduType>,
    pub forces: Vec<Force>,
    pub entities: Vec<EntityId>,
    pub area: Option<Area>,
    /// Each entity's force, for the PDUs that do not carry it.
    pub known_forces: HashMap<EntityId, Force>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        let lengths = [
            self.exercises.len(),
            self.types.len(),
            self.forces.len(),
            self.entities.len(),
        ];
        lengths == [0; 4] && self.area.is_none()
    }

    /// Force and area say nothing about a PDU that has no entity, or no position.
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
            // A last state may hold nothing but the id.
            Pdu::EntityState(state) if state.appearance.has(Appearance::DEACTIVATED) => {
                self.known_forces.get(&id).copied().unwrap_or(state.force)
            }
            Pdu::EntityState(state) => *self.known_forces.entry(id).insert_entry(state.force).get(),
            _ => self.known_forces.get(&id).copied().unwrap_or_default(),
        };
        self.forces.contains(&force) || self.forces.contains(&force.side())
    }
}

fn allows<T: PartialEq>(list: &[T], value: T) -> bool {
    list.is_empty() || list.contains(&value)
}

fn position(pdu: &Pdu<'_>) -> Option<[f64; 3]> {
    let active = |appearance: Appearance| !appearance.has(Appearance::DEACTIVATED);
    match pdu {
        Pdu::EntityState(state) => active(state.appearance).then_some(state.kinematics.position_m),
        Pdu::EntityStateUpdate(update) => active(update.appearance).then_some(update.position_m),
        Pdu::Fire(fire) => Some(fire.position_m),
        Pdu::Detonation(detonation) => Some(detonation.position_m),
        _ => None,
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Filters (lists take commas)")]
pub struct FilterArgs {
    /// Only these exercises
    #[arg(long, value_name = "N", value_delimiter = ',')]
    exercise: Vec<u8>,
    /// Only these PDU types, by number or by name, like entity-state,fire
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<PduType>,
    /// Only entities of these forces
    #[arg(long, value_name = "FORCE", value_delimiter = ',')]
    force: Vec<Force>,
    /// Only PDUs about these entities, like 1:1990:7
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    entity: Vec<EntityId>,
    /// Only what lies between two corners, like 50.0N,11.5E 50.1N,11.6E
    #[arg(long, num_args = 2, value_names = ["SW", "NE"], value_parser = place, action = clap::ArgAction::Set)]
    area: Vec<Geodetic>,
}

impl FilterArgs {
    pub fn filter(&self) -> anyhow::Result<Filter> {
        let area = self
            .area
            .first_chunk()
            .map(|&[south_west, north_east]| Area::new(south_west, north_east));
        Ok(Filter {
            exercises: self.exercise.clone(),
            types: self.types.clone(),
            forces: self.force.clone(),
            entities: self.entity.clone(),
            area: area
                .transpose()
                .map_err(|cause| Exit::Usage(format!("--area: {cause}")))?,
            known_forces: HashMap::new(),
        })
    }
}
