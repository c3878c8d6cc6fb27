//! Where other nodes' entities are in the arena, and which of them are solid.

use cgf_pdu::{EntityId, EntityType};
use glam::{DVec2, DVec3};

use crate::motion::{Activity, Bounds, Hull, Mover, State};
use crate::tracker::Track;
use crate::world::World;

/// How far from our ground a remote hull is looked for, and how far it may come in an
/// activity's time. Other simulators' ground often differs from ours by a geoid's height.
const REMOTE_MARGIN_M: f64 = 150.0;

/// A remote entity in the arena's plan.
pub(crate) struct Placed {
    pub(crate) position: DVec2,
    /// Above the ellipsoid, as its sender has it.
    pub(crate) alt_m: f64,
    pub(crate) direction: DVec2,
    pub(crate) velocity_mps: DVec2,
}

impl Placed {
    /// Without any sideways motion.
    pub(crate) fn state(&self) -> State {
        State {
            position: self.position,
            direction: self.direction,
            speed_mps: self.velocity_mps.dot(self.direction),
        }
    }
}

impl World {
    /// Where a remote entity is now, unless that is far from the arena.
    pub(crate) fn place(&self, track: &Track) -> Option<Placed> {
        let (now, arena) = (self.link_now(), self.terrain.arena());
        let ([x, y, alt_m], axes) = arena.from_geocentric(track.position_m(now).into())?;
        let in_plan = |vector: [f64; 3]| DVec3::from(axes.to_local(vector)).truncate();
        Some(Placed {
            position: DVec2::new(x, y),
            alt_m,
            direction: in_plan(track.axes(now).forward).normalize_or(DVec2::Y),
            velocity_mps: in_plan(track.velocity_mps(now).into()),
        })
    }

    /// The metres by which the ground of an entity's simulator is above ours. Until that simulator has
    /// shown its ground, it is taken to have the ground that we publish.
    pub(crate) fn ground_offset_m(&self, id: EntityId) -> f64 {
        let estimate_m = self.tracker.grounds.offset_m(id);
        estimate_m.unwrap_or(self.height_offset_m)
    }

    /// Learns about a sender's ground from the new fix of one of its entities.
    pub(crate) fn survey_ground(&mut self, id: EntityId) {
        let (now, arena) = (self.link_now(), self.terrain.arena());
        if self.tracker.grounds.wants(id, now)
            && let Some(track) = self.tracker.get(id).filter(|track| track.is_on_land())
            && let Some(([x, y, alt_m], _)) = arena.from_geocentric(track.fix.position_m)
            && arena.contains([x, y])
        {
            let height_m = alt_m - self.terrain.ground([x, y]).alt_m();
            self.tracker.grounds.add(id, height_m, now);
        }
    }

    /// A remote vehicle, person or building as a hull that goes straight on from now. Other entities
    /// have none.
    pub(crate) fn remote_hull(&self, track: &Track) -> Option<Mover> {
        const CULTURAL_FEATURE: u8 = 5;
        let dis = track.entity_type;
        let hull = match dis.kind {
            CULTURAL_FEATURE => self.catalog.exact(dis).map(Hull::of).or(structure(dis))?,
            _ if track.is_on_land() => Hull::of(self.catalog.nearest(dis)?),
            _ => return None,
        };
        let activity = Activity::steady(self.now(), self.place(track)?.state());
        Some(Mover { activity, hull })
    }

    /// The remote hulls that might come into the bounds in the next few seconds, in order of id.
    pub(crate) fn remote_hulls(&self, bounds: &Bounds) -> Vec<(EntityId, Mover)> {
        if self.tracker.len() == 0 {
            return Vec::new();
        }
        let centre = self.geocentric_m(bounds.low.midpoint(bounds.high));
        let radius_m = bounds.low.distance(bounds.high) / 2.0 + REMOTE_MARGIN_M;
        let near = self.tracker.near(centre, radius_m, self.link_now());
        let hull = |track: &Track| Some((track.id, self.remote_hull(track)?));
        near.into_iter().filter_map(hull).collect()
    }
}

/// A notional outline for a cultural feature of SISO-REF-010 that stands in a vehicle's way. An Entity
/// State gives no size.
fn structure(dis: EntityType) -> Option<Hull> {
    let [length_m, width_m] = match (dis.domain, dis.category, dis.subcategory) {
        // A building, a storage tank, a temporary building.
        (1, 2 | 15 | 30, _) => [10.0, 10.0],
        // A cargo container.
        (1, 16, _) => [6.0, 2.5],
        // A tower; and an abatis, a log crib, dragon's teeth, a concrete barrier or a roadblock.
        (1, 17, _) | (1, 5, 5 | 7 | 14..=17) => [4.0, 4.0],
        _ => return None,
    };
    Some(Hull {
        half_length_m: length_m / 2.0,
        half_width_m: width_m / 2.0,
    })
}
