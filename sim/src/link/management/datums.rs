//! The datums that this node can report and set. The ids are those of SISO-REF-010.

use cgf_executive::BlockId;
use cgf_pdu::{DataQuery, Datums, EntityId};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::world::World;

const ENTITY_TYPE: u32 = 11_000;
/// The seven numbers of the entity type, one by one.
const TYPE_NUMBERS: [u32; 7] = [11_110, 11_120, 11_130, 11_140, 11_150, 11_160, 11_170];
const FORCE: u32 = 11_200;
const MARKING: u32 = 13_100;
/// The site, the application and the entity's number.
const ID_NUMBERS: [u32; 3] = [15_100, 15_200, 15_300];
const GEOCENTRIC: u32 = 31_200;
const EXERCISE_SECONDS: u32 = 52_380;

/// The most ids of each kind that are taken from one query.
const IDS_MAX: usize = 256;

/// The ids of the datums that an answer is to hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wanted {
    fixed: Vec<u32>,
    variable: Vec<u32>,
}

impl Wanted {
    pub(super) fn by(query: &DataQuery) -> Self {
        let ids = |ids: &[[u8; 4]]| {
            ids.iter()
                .take(IDS_MAX)
                .copied()
                .map(u32::from_be_bytes)
                .collect()
        };
        Self {
            fixed: ids(query.fixed_ids),
            variable: ids(query.variable_ids),
        }
    }

    /// Only an entity's place.
    pub(super) fn place() -> Self {
        Self {
            fixed: Vec::new(),
            variable: vec![GEOCENTRIC],
        }
    }

    /// The present values of those that are known, for the node or for one of its entities.
    pub(super) fn values<'a>(
        &self,
        world: &World,
        id: EntityId,
        storage: &'a mut Vec<u8>,
    ) -> Datums<'a> {
        let entity = world.roster.by_id(id);
        let mut fixed = entity.map_or_else(Vec::new, |entity| fixed_datums(world, entity));
        let mut variable = entity.map_or_else(Vec::new, |entity| variable_datums(world, entity));
        if entity.is_some() || id.entity == 0 {
            fixed.extend(
                ID_NUMBERS
                    .into_iter()
                    .zip([id.site, id.application, id.entity].map(u32::from)),
            );
            fixed.push((EXERCISE_SECONDS, world.now().seconds() as u32));
        }
        fixed.retain(|(id, _)| self.fixed.contains(id));
        variable.retain(|(id, _)| self.variable.contains(id));
        let variable: Vec<_> = variable
            .iter()
            .map(|(id, value)| (*id, &value[..]))
            .collect();
        Datums::build(&fixed, &variable, storage).unwrap_or_default()
    }
}

fn fixed_datums(world: &World, entity: BlockId) -> Vec<(u32, u32)> {
    let dis = world.kind(entity).dis;
    let mut numbers = [
        dis.kind,
        dis.domain,
        0,
        dis.category,
        dis.subcategory,
        dis.specific,
        dis.extra,
    ]
    .map(u32::from);
    numbers[2] = dis.country.into();
    let force = (FORCE, world.roster[entity].force.0.into());
    TYPE_NUMBERS
        .into_iter()
        .zip(numbers)
        .chain([force])
        .collect()
}

fn variable_datums(world: &World, entity: BlockId) -> Vec<(u32, Vec<u8>)> {
    let dis = world.kind(entity).dis;
    let [high, low] = dis.country.to_be_bytes();
    let record = vec![
        dis.kind,
        dis.domain,
        high,
        low,
        dis.category,
        dis.subcategory,
        dis.specific,
        dis.extra,
    ];
    let position_m = world.pose(entity).position_m() + DVec3::Z * world.height_offset_m;
    let (position_m, _) = world.terrain.arena().to_geocentric(position_m.into());
    vec![
        (ENTITY_TYPE, record),
        (
            MARKING,
            world.roster[entity].marking.to_string().into_bytes(),
        ),
        (GEOCENTRIC, position_m.map(f64::to_be_bytes).concat()),
    ]
}

/// The geocentric coordinates among some datums.
pub(super) fn place(datums: &Datums) -> Option<[f64; 3]> {
    let datum = datums.variable().find(|datum| datum.id == GEOCENTRIC)?;
    match datum.value.as_chunks() {
        (&[x, y, z], []) => Some([x, y, z].map(f64::from_be_bytes)),
        _ => None,
    }
}
