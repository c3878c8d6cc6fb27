//! An entity as others see it, whether it is ours or another node's.

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, EntityType, Force};
use cgf_terrain::{BarrierKind, Surface, Terrain};
use glam::{DVec2, DVec3};

use crate::catalog::{Damage, PlatformType};
use crate::motion::{MotionModel, Posture};
use crate::tracker::{Medium, Track};
use crate::world::{Clouds, World};

/// How far up an entity its hull is taken to be.
pub(crate) const HULL_PART: f64 = 0.4;
/// An aircraft that is lower than this counts as on the ground.
const AIRBORNE_M: f64 = 3.0;
/// A remote aircraft that is faster than this is flying, even if its height puts it under the ground.
const FLYING_MPS: f64 = 15.0;
/// How high such an aircraft is taken to be.
const LOW_FLIGHT_M: f64 = 30.0;
/// A submarine that is deeper than this is out of sight.
const SUBMERGED_M: f64 = 8.0;

/// A person this near to a building is in its shelter.
const BY_A_WALL_M: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct EntityView {
    pub(crate) id: EntityId,
    pub(crate) side: Force,
    pub(crate) dis: EntityType,
    /// The type that other sides take it for.
    pub(crate) guise: EntityType,
    /// Of its underside: x, y and z in the terrain's datum.
    pub(crate) foot: DVec3,
    /// The unit vector that it faces.
    pub(crate) direction: DVec2,
    pub(crate) velocity_mps: DVec2,
    pub(crate) height_m: f64,
    pub(crate) airborne: bool,
    pub(crate) damage: Damage,
    pub(crate) is_person: bool,
    pub(crate) is_prone: bool,
    /// Whether no sensor finds it, as with a passenger or a submarine under water.
    pub(crate) is_hidden: bool,
    pub(crate) has_surrendered: bool,
    /// Whether gunners leave it alone, unless they are ordered to fire at it.
    pub(crate) is_spared: bool,
}

impl EntityView {
    pub(crate) fn find(world: &World, id: EntityId) -> Option<Self> {
        match world.roster.by_id(id) {
            Some(entity) => Some(Self::local(world, entity)),
            None => Self::remote(world, world.tracker.get(id)?),
        }
    }

    pub(crate) fn local(world: &World, entity: BlockId) -> Self {
        let (identity, body) = (&world.roster[entity], &world.bodies[entity]);
        let (state, kind) = (world.state(entity), &world.catalog[body.kind]);
        let ground_m = world.terrain.z_m(state.position.into());
        let model = &world.bodies.moving(entity).model;
        let z_m = model.height_m(state.position, ground_m, world.now());
        Self {
            id: identity.id,
            side: identity.force.side(),
            dis: kind.dis,
            guise: kind.dis,
            foot: state.position.extend(z_m),
            direction: state.direction,
            velocity_mps: state.direction * state.speed_mps,
            height_m: kind.height_m,
            airborne: !model.is_grounded() && z_m > ground_m + AIRBORNE_M,
            damage: body.damage,
            is_person: kind.is_person(),
            is_prone: body.stance.posture == Posture::Prone && state.speed_mps == 0.0,
            is_hidden: body.model.carrier().is_some(),
            has_surrendered: false,
            is_spared: false,
        }
    }

    /// `None` if the entity is far from the arena. Other simulators' ground differs from ours, so heights
    /// count from the sender's ground, and whatever stands on that ground is put on ours.
    pub(crate) fn remote(world: &World, track: &Track) -> Option<Self> {
        let (placed, dis, damage) = (world.place(track)?, track.entity_type, track.damage());
        let ground = world.terrain.ground(placed.position.into());
        let sent_m = || placed.alt_m - world.ground_offset_m(track.id) - ground.alt_m();
        let is_flying = || placed.velocity_mps.length() > FLYING_MPS && damage.can_move();
        let lift_m = match track.medium() {
            Medium::Air | Medium::Free if sent_m() > AIRBORNE_M => sent_m(),
            Medium::Air if is_flying() => LOW_FLIGHT_M,
            Medium::Underwater if sent_m() < -SUBMERGED_M => sent_m(),
            _ => 0.0,
        };
        Some(Self {
            id: track.id,
            side: track.force.side(),
            dis,
            guise: track.guise(),
            foot: placed.position.extend(ground.z_m + lift_m),
            direction: placed.direction,
            velocity_mps: placed.velocity_mps,
            height_m: world.catalog.nearest(dis).map_or(2.5, |kind| kind.height_m),
            airborne: lift_m > 0.0,
            damage,
            is_person: track.is_life_form(),
            is_prone: track.is_prone(),
            is_hidden: lift_m < 0.0 || !track.can_be_sensed(),
            has_surrendered: track.has_surrendered(),
            is_spared: track.is_spared(),
        })
    }

    pub(crate) fn position(&self) -> DVec2 {
        self.foot.truncate()
    }

    /// The point that is this part of the way up it.
    pub(crate) fn raised(&self, part: f64) -> DVec3 {
        self.foot + DVec3::Z * self.height_m * part
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.velocity_mps.length_squared() > 0.25
    }

    /// Whether the entity stands still behind a crest that hides its hull from another, or among trees,
    /// bushes or houses.
    pub(crate) fn is_in_cover(&self, world: &World, from: &Self) -> bool {
        let (eye, hull) = (from.raised(1.0).into(), self.raised(HULL_PART).into());
        !self.is_moving()
            && !self.airborne
            && (conceals(&world.terrain, self.position(), self.is_person)
                || !world.terrain.is_visible(eye, hull))
    }

    /// Whether smoke lies between the tops of two figures.
    pub(crate) fn is_screened_from(&self, world: &World, other: &Self) -> bool {
        self.is_screened_by(world, &world.clouds, other)
    }

    /// The same for some of the clouds.
    pub(crate) fn is_screened_by(&self, world: &World, clouds: &Clouds, other: &Self) -> bool {
        let ground_m = |at: DVec2| world.terrain.z_m(at.into());
        clouds.hide(
            [self, other].map(|it| it.raised(1.0)),
            world.now(),
            ground_m,
        )
    }

    /// Whether the ground and what stands on it let the tops of two figures see each other.
    pub(crate) fn sees(&self, world: &World, other: &Self) -> bool {
        let (eye, top) = (self.raised(1.0), other.raised(1.0));
        world.terrain.is_visible(eye.into(), top.into())
    }
}

/// Whether the ground at a point gives something to stand behind. A person needs no more than the
/// wall of a house.
pub(crate) fn conceals(terrain: &Terrain, at: DVec2, is_person: bool) -> bool {
    let surface = terrain.ground(at.into()).surface;
    matches!(surface, Surface::Woods | Surface::Urban | Surface::Scrub)
        || is_person && terrain.blocked_by(at.into(), BY_A_WALL_M) == Some(BarrierKind::Building)
}

impl World {
    /// An entity's type, or for a remote one, the known type that is most like it.
    pub(crate) fn kind_of(&self, id: EntityId, dis: EntityType) -> Option<&PlatformType> {
        let local = self.roster.by_id(id).map(|entity| self.kind(entity));
        local.or_else(|| self.catalog.nearest(dis))
    }

    /// An entity's name, or else its marking, or else its id.
    pub(crate) fn name_of(&self, id: EntityId) -> String {
        let name = match self.roster.by_id(id) {
            Some(entity) => Some(self.roster[entity].name.to_string()),
            None => self.tracker.get(id).map(|track| track.marking.to_string()),
        };
        name.filter(|name| !name.is_empty())
            .unwrap_or_else(|| id.to_string())
    }

    /// The name of a DIS type, or its numbers.
    pub(crate) fn type_name(&self, dis: EntityType) -> String {
        let known = self.catalog.exact(dis);
        known.map_or_else(|| dis.to_string(), |kind| kind.name.clone())
    }
}
