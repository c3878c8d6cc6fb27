//! The entities that a scenario starts with, worked out in full before any is made, so that a
//! scenario that fails changes nothing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use cgf_pdu::{EntityId, Force};
use cgf_terrain::{Arena, BarrierKind, Position, Terrain};
use glam::DVec2;

use super::condition::Condition;
use super::file::{CrowdEntry, EntityEntry};
use crate::catalog::{Catalog, Damage, PlatformType, Roe, TypeIndex};
use crate::driving::{Berth, TrafficSide, Waters, is_on_road, keeps_to_streets, road_user};
use crate::kernel::Random;
use crate::messages::{Assignment, Waypoint};
use crate::motion::{Bodies, Bounds, Hull, RoadContact, State};
use crate::text::KeyError;
use crate::text::values::within;
use crate::text::words::{check_name, quoted};
use crate::units::UnitSpec;

/// How many places are tried for one member of a crowd.
const TRIES_MAX: usize = 1_000;
/// The room left around the circle that a member of a crowd can turn in.
const ELBOW_ROOM_M: f64 = 1.0;

/// An entity that is yet to be made.
#[derive(Clone, Debug)]
pub(crate) struct EntitySpec {
    pub(crate) name: String,
    pub(crate) kind: TypeIndex,
    pub(crate) force: Force,
    pub(crate) state: State,
    /// The road that it is made on, if any.
    pub(crate) road: Option<RoadContact>,
    /// The marking, if it differs from the name.
    pub(crate) marking: Option<String>,
    pub(crate) number: Option<u16>,
    /// The node that owns it, if the scenario names one.
    pub(crate) application: Option<u16>,
    /// If the tank is not full.
    pub(crate) fuel: Option<f64>,
    /// Whether an aircraft starts on the ground.
    pub(crate) is_landed: bool,
    pub(crate) roe: Option<Roe>,
    /// The name of its radio net.
    pub(crate) net: Option<Arc<str>>,
    pub(crate) unit: Option<Arc<UnitSpec>>,
    /// The name of the entity that it starts aboard.
    pub(crate) carrier: Option<String>,
    pub(crate) condition: Condition,
    /// A crowd shares one.
    pub(crate) behavior: Option<Arc<Assignment>>,
}

impl EntitySpec {
    pub(crate) fn new(name: &str, kind: TypeIndex, force: Option<Force>, state: State) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            force: force.unwrap_or(Force::FRIENDLY),
            state,
            road: None,
            marking: None,
            number: None,
            application: None,
            fuel: None,
            is_landed: false,
            roe: None,
            net: None,
            unit: None,
            carrier: None,
            condition: Condition::default(),
            behavior: None,
        }
    }
}

/// A position's x and y, if it is in the arena.
pub(crate) fn position_in(arena: &Arena, position: &Position) -> Result<DVec2, String> {
    let at = arena.resolve(position).map_err(|error| error.to_string())?;
    // A corner that is given in degrees comes back a little to either side of itself.
    let inside = DVec2::from(arena.clamp(at));
    if inside.distance(at.into()) <= 0.01 {
        return Ok(inside);
    }
    let [width, height] = arena.size_m();
    let origin = Position::Geographic(arena.origin());
    Err(format!(
        "{position} is outside the arena, which runs from 0,0 ({origin}) to {width},{height}"
    ))
}

/// Refuses to put a type that stands on the ground inside a building, deep water or an obstacle. A road
/// may run through the first two. A ship needs open water.
pub(crate) fn check_place(
    terrain: &Terrain,
    platform: &PlatformType,
    at: DVec2,
) -> Result<(), String> {
    if platform.abilities().floats && !Waters::new(terrain, platform).has_berth(at) {
        return Err(format!(
            "{:.0},{:.0} is not open water with room for a ship of {} m",
            at.x, at.y, platform.length_m
        ));
    }
    match terrain
        .blocked_by(at.into(), 0.0)
        .filter(|_| platform.abilities().is_grounded)
    {
        Some(BarrierKind::Building | BarrierKind::Water)
            if is_on_road(terrain, at, &platform.road_user()) =>
        {
            Ok(())
        }
        Some(kind) => Err(format!(
            "{:.0},{:.0} is not free ground: {}",
            at.x,
            at.y,
            kind.name()
        )),
        None => Ok(()),
    }
}

/// Refuses an `[[entity]]` that cannot start at its place. A wreck or a rider can be on any ground,
/// and an aircraft with a `flight` table beyond the arena.
pub(crate) fn check_start(
    terrain: &Terrain,
    catalog: &Catalog,
    spec: &EntitySpec,
) -> Result<(), KeyError> {
    let (kind, here) = (&catalog[spec.kind], spec.state.position);
    let is_free = spec.carrier.is_some() || spec.condition.damage == Damage::Destroyed;
    let may_leave = spec.carrier.is_some() || kind.flight.is_some() && !spec.is_landed;
    if !may_leave || !Waypoint::is_in_reach(terrain.arena(), here) {
        position_in(terrain.arena(), &Position::Local(here.into())).map_err(at("at"))?;
    }
    if !is_free {
        check_place(terrain, kind, here).map_err(at("at"))?;
    }
    let cause = match spec.is_landed.then(|| terrain.blocked_by(here.into(), 0.0)) {
        Some(_) if kind.flight.is_none() => "only a type with a `flight` table can land".to_owned(),
        Some(Some(barrier)) => format!("this is not free ground: {}", barrier.name()),
        _ => return Ok(()),
    };
    Err(KeyError::new("landed", cause))
}

pub(crate) struct Spawner<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) catalog: &'a Catalog,
    pub(super) side: TrafficSide,
    /// In an exercise that is under way: the hulls that are there, and which names are in use.
    present: Option<Present<'a>>,
    /// The units so far, by name in lower case.
    pub(super) unit_specs: BTreeMap<String, Arc<UnitSpec>>,
    /// The names of those that a template has made.
    pub(super) raised: HashSet<String>,
    capacity: usize,
    pub(super) specs: Vec<EntitySpec>,
    /// In lower case.
    names: HashSet<String>,
    numbers: HashSet<u16>,
    /// The centres and radii of the hulls so far, by every square of ground that they reach.
    places: HashMap<[i32; 2], Vec<(DVec2, f64)>>,
}

/// What an exercise that is under way holds already.
#[derive(Clone, Copy)]
struct Present<'a> {
    bodies: &'a Bodies,
    is_taken: IsTaken<'a>,
}

type IsTaken<'a> = &'a dyn Fn(&str) -> bool;

pub(super) fn at(key: &str) -> impl Fn(String) -> KeyError {
    move |cause| KeyError::new(key, cause)
}

impl<'a> Spawner<'a> {
    /// With room for `capacity` entities.
    pub(crate) fn new(
        terrain: &'a Terrain,
        catalog: &'a Catalog,
        side: TrafficSide,
        capacity: usize,
    ) -> Self {
        Self {
            terrain,
            catalog,
            side,
            present: None,
            unit_specs: BTreeMap::new(),
            raised: HashSet::new(),
            capacity,
            specs: Vec::new(),
            names: HashSet::new(),
            numbers: HashSet::new(),
            places: HashMap::new(),
        }
    }

    /// Keeps clear of the hulls and the names of an exercise that is under way.
    pub(crate) fn among(&mut self, bodies: &'a Bodies, is_taken: IsTaken<'a>) {
        self.present = Some(Present { bodies, is_taken });
    }

    /// Lets a unit that is there already be a parent.
    pub(crate) fn know(&mut self, spec: Arc<UnitSpec>) {
        self.unit_specs.insert(spec.name.to_lowercase(), spec);
    }

    pub(crate) fn finish(self) -> Vec<EntitySpec> {
        self.specs
    }

    pub(super) fn entity(&mut self, entry: &EntityEntry) -> Result<(), KeyError> {
        self.check_room(1).map_err(at("name"))?;
        let name = self.claim(&entry.name).map_err(at("name"))?;
        let kind = self.catalog.find(&entry.r#type).map_err(at("type"))?;
        let (arena, platform) = (self.terrain.arena(), &self.catalog[kind]);
        let position = position_in(arena, &entry.at).or_else(|outside| {
            let beyond = arena.resolve(&entry.at).ok().map(DVec2::from);
            let may_leave = platform.flight.is_some() || entry.carrier.is_some();
            beyond.filter(|_| may_leave).ok_or(outside)
        });
        let state = State::at_rest(position.map_err(at("at"))?, entry.heading.0);
        if let Some(number) = entry.number {
            within(number.into(), 1.0..=EntityId::MAX_NUMBER.into(), "").map_err(at("number"))?;
            if !self.numbers.insert(number) {
                return Err(KeyError::new("number", format!("{number} is given twice")));
            }
        }
        let fuel = (entry.fuel).map(|fuel| within(fuel, 0.0..=platform.fuel, "litres"));
        let user = road_user(platform, entry.force.unwrap_or(Force::FRIENDLY));
        let road = || Berth::road_under(self.terrain, &state, &user, self.side);
        let spec = EntitySpec {
            road: entry.on_road.then(road).flatten(),
            carrier: entry.carrier.as_ref().map(|name| name.trim().to_owned()),
            condition: entry.condition(platform)?,
            marking: entry.marking.clone(),
            number: entry.number,
            is_landed: entry.landed,
            roe: entry.roe,
            net: entry.net.as_deref().map(Arc::from),
            application: entry.application,
            fuel: fuel.transpose().map_err(at("fuel"))?,
            behavior: entry.assignment()?,
            ..EntitySpec::new(name, kind, entry.force, state)
        };
        check_start(self.terrain, self.catalog, &spec)?;
        self.enlist(spec);
        Ok(())
    }

    pub(super) fn crowd(&mut self, entry: &CrowdEntry, mut random: Random) -> Result<(), KeyError> {
        self.check_room(entry.count).map_err(at("count"))?;
        let kind = self.catalog.find(&entry.r#type).map_err(at("type"))?;
        let arena = self.terrain.arena();
        let (area, behavior) = (entry.bounds(arena)?, entry.assignment(arena)?);
        let radius_m = Hull::of(&self.catalog[kind]).radius_m() + ELBOW_ROOM_M;
        let user = road_user(&self.catalog[kind], entry.force.unwrap_or(Force::FRIENDLY));
        let is_traffic = behavior.as_ref().is_some_and(|given| {
            let is = |name: &str| given.behavior.eq_ignore_ascii_case(name);
            self.catalog[kind].abilities().plans_routes
                && (is("traffic") || is("wander") && keeps_to_streets(self.terrain, &user))
        });
        let roads = is_traffic
            .then(|| {
                self.terrain
                    .road_places([area.low.into(), area.high.into()], &user)
            })
            .filter(|roads| roads.length_m() > 0.0);
        let mut draw = || random.point(area.low, area.high);
        let mut points: Vec<_> = (0..entry.count).map(|_| draw()).collect();
        // Neighbours on the ground become neighbours in memory, and share the patches that they load.
        points.sort_by_key(|point| [point.y, point.x].map(|m| (m / Terrain::PATCH_M) as i32));
        for (index, first) in points.into_iter().enumerate() {
            let berth = match &roads {
                Some(roads) => {
                    let places = (0..TRIES_MAX)
                        .filter_map(|_| roads.place(self.terrain, random.between(0.0, 1.0)));
                    let mut berths = places.map(|place| Berth::in_lane(&place, &user, self.side));
                    berths
                        .find(|berth| self.is_vacant(berth.state.position, radius_m + ELBOW_ROOM_M))
                }
                None => {
                    let others = std::iter::repeat_with(|| random.point(area.low, area.high));
                    let mut tries = std::iter::once(first).chain(others).take(TRIES_MAX);
                    let position = tries.find(|&point| self.is_free(kind, point, radius_m));
                    position.map(|position| Berth {
                        state: State::at_rest(position, random.between(0.0, TAU)),
                        road: None,
                    })
                }
            };
            let Some(Berth { state, road }) = berth else {
                let room = if roads.is_some() {
                    "room on its roads"
                } else {
                    "free ground"
                };
                return Err(KeyError::new(
                    "count",
                    format!("the area has {room} for only about {index}"),
                ));
            };
            let name = entry.name(index);
            let spec = EntitySpec::new(
                self.claim(&name).map_err(at("prefix"))?,
                kind,
                entry.force,
                state,
            );
            self.enlist(EntitySpec {
                road,
                behavior: behavior.clone(),
                roe: entry.roe,
                application: entry.application,
                ..spec
            });
        }
        Ok(())
    }

    pub(super) fn check_room(&self, more: usize) -> Result<(), String> {
        if more > self.capacity - self.specs.len() {
            return Err(format!(
                "this node can have {} entities in all",
                self.capacity
            ));
        }
        Ok(())
    }

    pub(super) fn claim<'n>(&mut self, name: &'n str) -> Result<&'n str, String> {
        let name = check_name(name)?;
        if self.present.is_some_and(|present| (present.is_taken)(name)) {
            return Err(format!(
                "there is already an entity or a unit named {}",
                quoted(name)
            ));
        }
        match self.names.insert(name.to_lowercase()) {
            true => Ok(name),
            false => Err(format!("two entities are named {}", quoted(name))),
        }
    }

    pub(super) fn is_free(&self, kind: TypeIndex, point: DVec2, radius_m: f64) -> bool {
        let kind = &self.catalog[kind];
        self.is_vacant(point, radius_m)
            && match kind.abilities() {
                abilities if abilities.floats => Waters::new(self.terrain, kind).has_berth(point),
                abilities
                    if kind.flight.is_some()
                        || abilities.keeps_altitude && self.terrain.is_sea() =>
                {
                    self.terrain.arena().contains(point.into())
                }
                _ => self.terrain.is_free(point.into(), radius_m),
            }
    }

    /// Whether no hull stands within a distance of a point.
    pub(super) fn is_vacant(&self, point: DVec2, radius_m: f64) -> bool {
        let hulls = squares(point, radius_m).filter_map(|square| self.places.get(&square));
        let clear =
            |(centre, theirs_m): &(DVec2, f64)| centre.distance(point) >= radius_m + theirs_m;
        let mut is_vacant = hulls.flatten().all(clear);
        if let Some(Present { bodies, .. }) = self.present {
            bodies.near(&Bounds::around(point, point, radius_m), |_| {
                is_vacant = false
            });
        }
        is_vacant
    }

    pub(super) fn enlist(&mut self, spec: EntitySpec) {
        let hull = (
            spec.state.position,
            Hull::of(&self.catalog[spec.kind]).radius_m(),
        );
        for square in squares(hull.0, hull.1) {
            self.places.entry(square).or_default().push(hull);
        }
        self.specs.push(spec);
    }
}

/// The 50 m squares that a circle reaches.
fn squares(centre: DVec2, radius_m: f64) -> impl Iterator<Item = [i32; 2]> {
    let square = |point: DVec2| point.to_array().map(|metres| (metres / 50.0) as i32);
    let (low, high) = (square(centre - radius_m), square(centre + radius_m));
    (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |y| [x, y]))
}

impl EntityEntry {
    pub(crate) fn assignment(&self) -> Result<Option<Arc<Assignment>>, KeyError> {
        assignment(self.behavior.as_deref(), None)
    }
}

impl CrowdEntry {
    /// The name of the member with this place, from 0.
    pub(crate) fn name(&self, index: usize) -> String {
        format!("{}{}", self.prefix.trim(), index + 1)
    }

    pub(crate) fn assignment(&self, arena: &Arena) -> Result<Option<Arc<Assignment>>, KeyError> {
        assignment(self.behavior.as_deref(), Some(self.bounds(arena)?))
    }

    fn bounds(&self, arena: &Arena) -> Result<Bounds, KeyError> {
        let corner = |position| position_in(arena, position).map_err(at("area"));
        match self.area.as_deref() {
            None => Ok(Bounds::around(DVec2::ZERO, arena.size_m().into(), 0.0)),
            Some([a, b]) => Ok(Bounds::around(corner(a)?, corner(b)?, 0.0)),
            Some(_) => Err(KeyError::new("area", "give two opposite corners")),
        }
    }
}

fn assignment(
    text: Option<&str>,
    area: Option<Bounds>,
) -> Result<Option<Arc<Assignment>>, KeyError> {
    let parsed = text
        .map(Assignment::parse)
        .transpose()
        .map_err(at("behavior"))?;
    Ok(parsed.map(|assignment| Arc::new(Assignment { area, ..assignment })))
}
