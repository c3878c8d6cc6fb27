//! Local and remote entities, seen alike.

use cgf_behavior::{Fault, Value};
use cgf_executive::BlockId;
use cgf_pdu::{EntityId, Force};
use glam::DVec2;

use crate::catalog::Damage;
use crate::kernel::Code;
use crate::motion::{Bounds, State};
use crate::tracker::Track;
use crate::world::World;

/// How far above or below our ground a remote entity is still found over a point.
const CEILING_M: f64 = 15_000.0;

/// An id as behaviours hold it.
pub(crate) fn number(id: EntityId) -> u64 {
    u64::from(id.site) << 32 | u64::from(id.application) << 16 | u64::from(id.entity)
}

pub(crate) fn id(number: u64) -> EntityId {
    EntityId::new((number >> 32) as u16, (number >> 16) as u16, number as u16)
}

/// One of our entities, or another node's.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Local(BlockId),
    Remote(&'a Track),
}

impl<'a> Subject<'a> {
    pub(crate) fn find(world: &'a World, entity: u64) -> Option<Self> {
        let local = world.roster.by_id(id(entity)).map(Self::Local);
        local.or_else(|| world.tracker.get(id(entity)).map(Self::Remote))
    }

    /// By name, id or marking. Of several with one marking, the one with the lowest id.
    pub(crate) fn named(world: &'a World, word: &str) -> Option<Self> {
        world.roster.find(word).map(Self::Local).or_else(|| {
            let marked = || {
                world
                    .tracker
                    .iter()
                    .filter(|track| track.marking.matches(word))
                    .min_by_key(|track| track.id)
            };
            word.parse()
                .map_or_else(|_| marked(), |id| world.tracker.get(id))
                .map(Self::Remote)
        })
    }

    /// The entity that an argument holds.
    pub(crate) fn of(world: &'a World, argument: &Value) -> Result<Self, Fault> {
        let entity = argument.entity()?;
        Self::find(world, entity).ok_or_else(|| {
            Fault::new(
                Code::NoSuchEntity.name(),
                format_args!("{} is gone", id(entity)),
            )
        })
    }

    /// The entities within the bounds in plan, with their positions, in no particular order.
    pub(crate) fn within(world: &'a World, bounds: &Bounds) -> Vec<(Self, DVec2)> {
        let mut near = Vec::new();
        world
            .bodies
            .near(bounds, |entity| near.push(Self::Local(entity)));
        if world.tracker.len() > 0 {
            let centre = world.geocentric_m(bounds.low.midpoint(bounds.high));
            let radius_m = libm::hypot(bounds.low.distance(bounds.high) / 2.0, CEILING_M);
            near.extend(
                world
                    .tracker
                    .near(centre, radius_m, world.link_now())
                    .into_iter()
                    .map(Self::Remote),
            );
        }
        let placed = near
            .into_iter()
            .filter_map(|subject| Some((subject, subject.state(world).ok()?.position)));
        placed
            .filter(|(_, at)| bounds.overlaps(&Bounds::around(*at, *at, 0.0)))
            .collect()
    }

    pub(crate) fn number(self, world: &World) -> u64 {
        match self {
            Self::Local(entity) => number(world.roster[entity].id),
            Self::Remote(track) => number(track.id),
        }
    }

    /// `friendly`, `opposing`, `neutral` or `other`.
    pub(crate) fn side(self, world: &World) -> Force {
        match self {
            Self::Local(entity) => world.roster[entity].force.side(),
            Self::Remote(track) => track.force.side(),
        }
    }

    pub(crate) fn damage(self, world: &World) -> Damage {
        match self {
            Self::Local(entity) => world.bodies[entity].damage,
            Self::Remote(track) => track.damage(),
        }
    }

    pub(crate) fn type_name(self, world: &World) -> String {
        match self {
            Self::Local(entity) => world.kind(entity).name.to_lowercase(),
            Self::Remote(track) => world.type_name(track.entity_type).to_lowercase(),
        }
    }

    pub(crate) fn state(self, world: &World) -> Result<State, Fault> {
        let track = match self {
            Self::Local(entity) => return Ok(world.state(entity)),
            Self::Remote(track) => track,
        };
        let far = || {
            Fault::new(
                Code::OutsideArena.name(),
                format_args!("{} is far from the arena", track.id),
            )
        };
        Ok(world.place(track).ok_or_else(far)?.state())
    }
}

/// What to call an entity, even one that is gone.
pub(crate) fn name(world: &World, entity: u64) -> String {
    world.name_of(id(entity))
}
