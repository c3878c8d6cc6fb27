//! What is in the air and is no platform: missiles, bombs and decoys, and the signals of radars and
//! transponders.

use std::collections::{BTreeMap, BTreeSet};

use cgf_executive::{BlockId, Time};
use cgf_pdu::{EntityId, EntityType, Force};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{EntityView, World};
use crate::catalog::Transponder;
use crate::messages::Shot;
use crate::tracker::Track;

/// The most missiles and bombs in flight, and the most decoys.
pub(crate) const MISSILES_MAX: usize = 4_096;
/// The radar horizon for each square root of a metre of height, with standard refraction.
const HORIZON_M: f64 = 4_122.0;

/// A small thing in flight. It is published as an entity, and is not on the roster.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Projectile {
    pub(crate) id: EntityId,
    pub(crate) force: Force,
    pub(crate) dis: EntityType,
    pub(crate) born: Time,
    /// When it has this motion, which is in the terrain's datum.
    pub(crate) time: Time,
    pub(crate) at: DVec3,
    pub(crate) velocity_mps: DVec3,
    pub(crate) acceleration_mps2: DVec3,
    /// When it was last published, and its geocentric position, velocity and acceleration then.
    pub(crate) sent: Option<(Time, [DVec3; 3])>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Missile {
    pub(crate) body: Projectile,
    pub(crate) shot: Shot,
    /// How far off its target it aims.
    pub(crate) error_m: DVec3,
    /// The decoy that it has gone for, and where that was.
    pub(crate) lure: Option<DVec3>,
    /// The decoys that have had their chance.
    pub(crate) seen: Vec<EntityId>,
    /// Whether it has lost its guidance for good.
    pub(crate) is_blind: bool,
}

impl Missile {
    /// Whether it is homing on an entity.
    pub(crate) fn homes_on(&self, id: EntityId) -> bool {
        self.shot.target == id && self.lure.is_none() && !self.is_blind
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sky {
    pub(crate) missiles: Vec<Missile>,
    pub(crate) decoys: Vec<Projectile>,
    pub(crate) is_ticking: bool,
    /// The entities whose radars are switched off, by the indices of their blocks.
    pub(crate) silent: BTreeSet<usize>,
    /// The codes that have been ordered, likewise. `None` is a transponder that is switched off.
    pub(crate) squawks: BTreeMap<usize, Option<u16>>,
    /// Other simulators' codes, and the link times at which they were heard, in order of id.
    pub(crate) heard: Vec<(EntityId, u16, Time)>,
}

impl Sky {
    /// Another simulator's code is dropped after this long.
    pub(crate) const SQUAWK_TIMEOUT_S: f64 = 24.0;

    pub(crate) fn is_valid(&self, munitions: usize) -> bool {
        let bodies = self.missiles.iter().map(|it| &it.body).chain(&self.decoys);
        let mut motions = bodies.flat_map(|it| [it.at, it.velocity_mps, it.acceleration_mps2]);
        self.missiles.len().max(self.decoys.len()) <= MISSILES_MAX
            && self
                .missiles
                .iter()
                .all(|it| it.shot.munition.is_below(munitions))
            && motions.all(|it| it.length() < 1e8)
    }
}

impl World {
    /// Whether an entity's radars are switched on, and it is in a state to work them.
    pub(crate) fn radiates(&self, entity: BlockId) -> bool {
        self.bodies[entity].damage.can_fire() && !self.sky.silent.contains(&entity.index())
    }

    /// The mode 3/A code of an entity whose transponder is on. Ours make theirs from their ids, until
    /// they are given one, and those codes are none of the emergency codes.
    pub(crate) fn squawk(&self, id: EntityId) -> Option<u16> {
        let Some(entity) = self.roster.by_id(id) else {
            let heard = &self.sky.heard;
            let (_, code, time) = heard[heard.binary_search_by_key(&id, |it| it.0).ok()?];
            return (self.link_now().seconds_since(time) < Sky::SQUAWK_TIMEOUT_S).then_some(code);
        };
        let works = self.kind(entity).transponder != Transponder::None
            && self.bodies[entity].damage.can_move();
        let ordered = self.sky.squawks.get(&entity.index()).copied();
        ordered
            .unwrap_or(Some(0o2000 + id.entity % 0o5000))
            .filter(|_| works)
    }
}

impl EntityView {
    /// Whether a radar's beam gets from the top of one figure to the top of another.
    pub(crate) fn is_in_radar_sight(&self, world: &World, other: &Self) -> bool {
        let (ends, terrain) = ([self, other].map(|it| it.raised(1.0)), &world.terrain);
        // Beyond the arena there are no hills, but there is still a horizon.
        if !ends
            .iter()
            .all(|end| terrain.arena().contains([end.x, end.y]))
        {
            let [a_m, b_m] = ends.map(|end| terrain.z_m([end.x, end.y]));
            let horizons_m = ends.map(|end| HORIZON_M * (end.z - a_m.min(b_m)).max(0.0).sqrt());
            if self.position().distance(other.position()) > horizons_m[0] + horizons_m[1] {
                return false;
            }
        }
        terrain.is_in_radar_sight(ends[0].into(), ends[1].into())
    }

    /// Its velocity with its rate of climb.
    pub(crate) fn velocity_in_space_mps(&self, world: &World) -> DVec3 {
        if let Some(entity) = world.roster.by_id(self.id) {
            return world.pose(entity).velocity_mps;
        }
        let climb_mps = world
            .tracker
            .get(self.id)
            .filter(|_| self.airborne)
            .and_then(|track| {
                let (_, axes) = world
                    .terrain
                    .arena()
                    .from_geocentric(track.position_m(world.link_now()).into())?;
                Some(axes.to_local(track.velocity_mps(world.link_now()).into())[2])
            });
        self.velocity_mps.extend(climb_mps.unwrap_or(0.0))
    }
}

impl World {
    /// The remote entities within a distance of an entity, in order of id.
    pub(crate) fn tracks_around(
        &self,
        centre: &EntityView,
        radius_m: f64,
    ) -> impl Iterator<Item = (&Track, EntityView)> {
        let ground = self.terrain.ground(centre.position().into());
        let at = centre.foot + DVec3::Z * (ground.geoid_m + self.height_offset_m);
        let (point, _) = self.terrain.arena().to_geocentric(at.into());
        let tracks = self.tracker.near(point.into(), radius_m, self.link_now());
        tracks
            .into_iter()
            .filter_map(|track| Some((track, EntityView::remote(self, track)?)))
    }
}
