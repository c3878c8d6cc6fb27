//! Finding what is in a viewport, and how it looks.

use std::collections::{HashMap, HashSet};

use cgf_executive::BlockId;
use cgf_pdu::EntityId;
use cgf_terrain::Arena;
use glam::{DVec2, DVec3};

use super::aggregates;
use super::camera::Layer;
use super::course::Course;
use super::scene::{Cell, Cluster, Key, SIDES, Scene, side};
use super::scope::Scope;
use super::stage::Stage;
use super::symbol::{Symbol, height, icon, radar, shown_height_m};
use super::units::collapse;
use super::viewer::Viewport;
use crate::catalog::Damage;
use crate::messages::Contact;
use crate::motion::Bounds;
use crate::text::values::rounded;
use crate::tracker::{Medium, Track};
use crate::world::World;

/// With more entities than this in view, those that share a cell are sent as a count.
const SYMBOLS_MAX: usize = 1_000;
/// A cell is from one to two times this wide, and wider if there would be too many.
const CELL_PIXELS: f64 = 44.0;
const CELLS_MAX: f64 = 1_500.0;
/// With more entities than this in view, only the selected one's route is drawn.
const ROUTES_MAX: usize = 200;

#[derive(Clone, Copy)]
enum Subject<'a> {
    Local(BlockId),
    Remote(&'a Track),
    Contact(&'a Contact),
}

struct Sighting<'a> {
    subject: Subject<'a>,
    at: DVec2,
    side: usize,
}

/// The scene in a viewport. The selected entity is always in the scene.
pub(crate) fn survey(stage: Stage, port: &Viewport, selected: Option<EntityId>) -> Scene {
    let (world, far_plane) = (stage.world, port.far_plane());
    let plane = far_plane.as_ref().unwrap_or(world.terrain.arena());
    let mut scene = Scene {
        slack_m: port.pixel_m / 4.0,
        ..Scene::default()
    };
    let mut seen = remotes(world, plane, &port.bounds());
    if far_plane.is_none() {
        add_locals(world, &port.bounds(), &mut seen);
        let contacts = stage.contacts.iter().map(|contact| Sighting {
            subject: Subject::Contact(contact),
            at: contact.at.truncate(),
            side: side(contact.force()),
        });
        seen.extend(contacts.filter(|sighting| holds(&port.bounds(), sighting.at)));
    }
    let is_in_scope = |subject: &Subject| match subject {
        Subject::Local(entity) => stage.scope.has_entity(world, stage.units, *entity),
        Subject::Remote(track) => stage.scope.has_track(track),
        Subject::Contact(_) => true,
    };
    seen.retain(|sighting| is_in_scope(&sighting.subject));
    let routes = stage.camera.shows(Layer::Routes);
    let mut units = match far_plane.is_none() && stage.camera.shows(Layer::Units) {
        true => collapse(stage, port.pixel_m),
        false => Vec::new(),
    };
    units.retain(|unit| holds(&port.bounds(), unit.at));
    // So many units would be as dense as entities, which can be counted.
    if units.len() > SYMBOLS_MAX {
        units.clear();
    }
    let within: HashSet<_> = units.iter().flat_map(|unit| &unit.members).collect();
    if !within.is_empty() {
        seen.retain(|sighting| !matches!(sighting.subject, Subject::Local(entity) if within.contains(&entity)));
    }
    if stage.camera.shows(Layer::Units) && stage.scope == Scope::All {
        let is_in_view = |at| holds(&port.bounds(), at);
        let drawn = aggregates::in_view(stage, plane, port.pixel_m, is_in_view, SYMBOLS_MAX);
        if !drawn.hidden_entities.is_empty() {
            seen.retain(|sighting| !matches!(sighting.subject, Subject::Remote(track) if drawn.hidden_entities.contains(&track.id)));
        }
        let symbols = drawn.symbols.into_iter();
        scene
            .symbols
            .extend(symbols.map(|(id, symbol)| (Key::Aggregate(id), symbol)));
    }
    let all_routes = routes && seen.len() + units.len() <= ROUTES_MAX;
    for symbol in units.iter().map(|unit| unit.symbol(stage, all_routes)) {
        scene.symbols.insert(Key::Unit(symbol.name.clone()), symbol);
    }
    if seen.len() > SYMBOLS_MAX {
        seen = gather(seen, port, &mut scene.clusters);
    }
    let chosen = selected.and_then(|id| match world.roster.by_id(id) {
        Some(entity) => far_plane.is_none().then_some(Subject::Local(entity)),
        None => world.tracker.get(id).map(Subject::Remote),
    });
    let chosen = chosen.filter(is_in_scope);
    let subjects = seen.iter().map(|sighting| (sighting.subject, all_routes));
    for (subject, with_route) in subjects.chain(chosen.map(|subject| (subject, routes))) {
        scene.symbols.extend(match subject {
            Subject::Local(entity) => {
                let key = Key::Entity(world.roster[entity].id);
                Some((key, local(stage, entity, with_route)))
            }
            Subject::Remote(track) => {
                remote(stage, plane, track).map(|symbol| (Key::Entity(track.id), symbol))
            }
            Subject::Contact(contact) => Some((Key::Entity(contact.id), contact.symbol(world))),
        });
    }
    scene
}

fn holds(bounds: &Bounds, at: DVec2) -> bool {
    bounds.overlaps(&Bounds::around(at, at, 0.0))
}

fn add_locals(world: &World, bounds: &Bounds, seen: &mut Vec<Sighting>) {
    let mut entities = Vec::new();
    world.bodies.near(bounds, |entity| entities.push(entity));
    entities.retain(|entity| world.carrier(*entity).is_none());
    // In this order they lie in memory.
    entities.sort_unstable();
    let sightings = entities.into_iter().map(|entity| Sighting {
        subject: Subject::Local(entity),
        at: world.state(entity).position,
        side: side(world.roster[entity].force),
    });
    seen.extend(sightings.filter(|sighting| holds(bounds, sighting.at)));
}

fn remotes<'a>(world: &'a World, plane: &Arena, bounds: &Bounds) -> Vec<Sighting<'a>> {
    let sighting = |track: &'a Track| {
        let ([x, y, _], _) = plane.from_geocentric(track.position_m(world.link_now()).into())?;
        let at = DVec2::new(x, y);
        holds(bounds, at).then(|| Sighting {
            subject: Subject::Remote(track),
            at,
            side: side(track.force),
        })
    };
    world.tracker.iter().filter_map(sighting).collect()
}

/// The entities of one side in one cell.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    /// Of the entities' positions.
    sum: DVec2,
}

/// Counts the entities that share a cell with others of their side, and gives back the rest.
fn gather<'a>(
    seen: Vec<Sighting<'a>>,
    port: &Viewport,
    clusters: &mut HashMap<Cell, Cluster>,
) -> Vec<Sighting<'a>> {
    let pixels = CELL_PIXELS.max((port.pixels[0] * port.pixels[1] / CELLS_MAX).sqrt());
    // Cells lie still on the ground while the view pans, and for a while as it zooms.
    let cell_m = libm::exp2(libm::log2(pixels * port.pixel_m).ceil());
    let bounds = port.bounds();
    let first = (bounds.low / cell_m).floor();
    let counts = (bounds.high / cell_m).floor() - first + 1.0;
    let index = |sighting: &Sighting| {
        let place = (sighting.at / cell_m).floor() - first;
        (place.y * counts.x + place.x) as usize * SIDES.len() + sighting.side
    };
    let mut tallies = vec![Tally::default(); counts.element_product() as usize * SIDES.len()];
    for sighting in &seen {
        let tally = &mut tallies[index(sighting)];
        tally.count += 1;
        tally.sum += sighting.at;
    }
    for (place, &Tally { count, sum }) in tallies
        .iter()
        .enumerate()
        .filter(|(_, tally)| tally.count > 1)
    {
        let (mean, side) = (sum / count as f64, place % SIDES.len());
        let (cell, step_m) = ((mean / cell_m).floor(), cell_m / 8.0);
        let cluster = Cluster {
            at: ((mean / step_m).round() * step_m).into(),
            side: SIDES[side],
            count,
        };
        let (column, row) = (cell.x as i64, cell.y as i64);
        clusters.insert(Cell { column, row, side }, cluster);
    }
    let alone = seen
        .into_iter()
        .filter(|sighting| tallies[index(sighting)].count == 1);
    alone.collect()
}

fn local(stage: Stage, entity: BlockId, with_route: bool) -> Symbol {
    let world = stage.world;
    let (identity, body) = (&world.roster[entity], &world.bodies[entity]);
    let (kind, now) = (world.kind(entity), world.now());
    let fix = stage.updates.last_fix(entity);
    Symbol {
        course: Course::following(&body.activity, now),
        name: identity.name.to_string(),
        side: SIDES[side(identity.force)],
        local: true,
        icon: icon(kind.dis),
        damage: body.damage,
        hull: Some([kind.length_m, kind.width_m]),
        turret: kind
            .has_turret()
            .then(|| whole_degrees(body.turret.value_at(now))),
        strength: None,
        damaged: None,
        echelon: None,
        riders: Some(world.bodies.riders(entity).len())
            .filter(|count| *count > 0 && body.damage != Damage::Destroyed),
        height: height(world, entity),
        radar: radar(world, entity),
        route: stage.route(entity, with_route),
        fix: fix
            .filter(|_| stage.camera.shows(Layer::Fixes))
            .map(|(sent, motion)| {
                let [at, velocity, acceleration] = motion.map(DVec3::truncate);
                // The heartbeats of an entity at rest are no news.
                let moves = velocity != DVec2::ZERO || acceleration != DVec2::ZERO;
                let time_s = if moves { sent.seconds() } else { 0.0 };
                [
                    time_s,
                    at.x,
                    at.y,
                    velocity.x,
                    velocity.y,
                    acceleration.x,
                    acceleration.y,
                ]
                .map(|number| rounded(number, 3))
            }),
    }
}

fn remote(stage: Stage, plane: &Arena, track: &Track) -> Option<Symbol> {
    let now = stage.world.link_now();
    let ([x, y, alt_m], axes) = plane.from_geocentric(track.position_m(now).into())?;
    let velocity_mps = DVec3::from(axes.to_local(track.velocity_mps(now).into())).truncate();
    let attitude = track.axes(now).attitude([axes.east, axes.north, axes.up]);
    let fix = plane.from_geocentric(track.fix.position_m);
    let kind = stage.world.catalog.nearest(track.entity_type);
    Some(Symbol {
        course: Course::straight(now, DVec2::new(x, y), velocity_mps, attitude.heading_rad),
        name: track.marking.to_string(),
        side: SIDES[side(track.force)],
        local: false,
        icon: icon(track.entity_type),
        damage: track.damage(),
        hull: kind.map(|kind| [kind.length_m, kind.width_m]),
        turret: track
            .turret_rad
            .map(|turret_rad| whole_degrees(turret_rad.into())),
        strength: None,
        damaged: None,
        echelon: None,
        riders: None,
        height: (track.medium() == Medium::Air)
            .then(|| shown_height_m(alt_m - stage.world.terrain.ground([x, y]).geoid_m)),
        radar: None,
        route: Vec::new(),
        fix: fix
            .filter(|_| stage.camera.shows(Layer::Fixes))
            .map(|([x, y, _], _)| [0.0, rounded(x, 2), rounded(y, 2), 0.0, 0.0, 0.0, 0.0]),
    })
}

fn whole_degrees(angle_rad: f64) -> f64 {
    angle_rad.to_degrees().round().rem_euclid(360.0)
}
