//! A viewer's frame: the display manager's deltas, and what the console would say beside them.

use std::collections::BTreeSet;

use cgf_terrain::{Position, Terrain};
use serde::Serialize;
use serde_json::{Map, Value};

use super::describe::{EntityDescription, UnitDescription};
use super::doctor::{doctor, peers};
use super::open_orders::Holder;
use super::remote_units::AggregateDescription;
use super::roll::{LISTED_MAX, Roll};
use super::state::Console;
use crate::agents::corners_of;
use crate::display::{
    Area, Camera, CameraDescription, Layer, Scene, Scope, Snapshot, Stage, Viewer, Viewport,
    clouds, fieldworks, missiles, survey,
};
use crate::exercise::Exercise;
use crate::kernel::{UnitId, to_json};
use crate::motion::Bounds;

/// The most runs of cached patches in a frame.
const RUNS_MAX: usize = 10_000;

/// What a viewport holds now, for a frame or a snapshot.
struct Contents {
    selection: Option<EntityDescription>,
    scene: Scene,
    shots: Vec<[f64; 5]>,
    patches: Vec<[f64; 4]>,
}

impl Contents {
    fn of(exercise: &Exercise, port: &Viewport) -> Self {
        let world = &exercise.world;
        let camera = &exercise.display.camera.for_viewer(port.layers.as_deref());
        let selected = port.selected.as_ref();
        let selection = selected.and_then(|name| EntityDescription::named(exercise, name).ok());
        let shows = |layer| camera.shows(layer) && port.origin.is_none();
        Self {
            scene: survey(
                stage(exercise, camera),
                port,
                selection.as_ref().map(|entity| entity.id),
            ),
            // A remote entity's age would make every frame news.
            selection: selection.map(EntityDescription::without_age),
            shots: match shows(Layer::Shots) {
                true => exercise.display.shots(world, &port.bounds(), |_| true),
                false => Vec::new(),
            },
            patches: match shows(Layer::Patches) {
                true => cached_runs(&world.terrain, &port.bounds()),
                false => Vec::new(),
            },
        }
    }
}

/// The whole exercise, as it truly is.
pub(super) fn stage<'a>(exercise: &'a Exercise, camera: &'a Camera) -> Stage<'a> {
    Stage {
        world: &exercise.world,
        driving: &exercise.driving,
        units: &exercise.units,
        updates: &exercise.updates,
        aggregates: &exercise.inbox.aggregates,
        camera,
        scope: Scope::All,
        contacts: &[],
    }
}

#[derive(Serialize)]
struct CameraPanel {
    #[serde(flatten)]
    camera: CameraDescription,
    moves: u64,
}

impl Console {
    pub(crate) fn frame(&self, exercise: &Exercise, viewer: &mut Viewer, port: &Viewport) -> Value {
        let Exercise {
            world,
            units,
            agents,
            display,
            ..
        } = exercise;
        let mut frame = Map::new();
        frame.insert("link_time".into(), world.link_now().seconds().into());
        frame.insert("status".into(), to_json(&self.status(exercise)));
        if viewer.needs_ground(display.restores) {
            frame.insert("ground".into(), to_json(&Ground::of(exercise)));
        }
        let contents = Contents::of(exercise, port);
        viewer.show_scene(contents.scene, &mut frame);

        let camera = CameraPanel {
            camera: display.camera.describe(world.terrain.arena()),
            moves: display.camera.moves,
        };
        let unit = port.selected.as_ref().and_then(|name| units.find(name));
        let selection = contents.selection.as_ref();
        let ours = selection.and_then(|entity| world.roster.by_id(entity.id));
        let holder = unit.map(Holder::Unit).or(ours.map(Holder::Entity));
        let orders = holder.map(|holder| self.open_orders(exercise, holder));
        let ours = ours.or(unit.and_then(|unit| units[unit].leader));
        let mut show = |part, value| viewer.show(part, value, &mut frame);
        show("camera", to_json(&camera));
        show("shots", to_json(&contents.shots));
        show("areas", to_json(&areas(exercise)));
        show("fieldworks", to_json(&fieldworks(world)));
        show("clouds", to_json(&clouds(world)));
        show("missiles", to_json(&missiles(world)));
        show("barrages", to_json(&self.barrages(exercise)));
        show("orders", to_json(&orders));
        show("schedule", to_json(&self.scheduled(exercise)));
        show("speed", to_json(&self.report.speed));
        show("patches", to_json(&contents.patches));
        show(
            "unit",
            to_json(&unit.map(|unit| UnitPanel::of(exercise, unit))),
        );
        let aggregate = port
            .selected
            .as_ref()
            .and_then(|key| AggregateDescription::named(exercise, key));
        show("aggregate", to_json(&aggregate));
        show("selection", to_json(&selection));
        show(
            "stack",
            to_json(&ours.map(|entity| agents.describe(world, entity))),
        );
        show("breakpoints", to_json(&agents.breakpoints(world)));
        if let Some(part) = &port.find {
            show("roll", to_json(&Roll::of(exercise, Scope::All, part, port)));
        }
        if port.network {
            show("peers", to_json(&peers(exercise)));
            show("doctor", to_json(&doctor(exercise, &self.report)));
        }
        frame.into()
    }
}

/// All that a picture of the viewport shows.
pub(crate) fn snapshot(exercise: &Exercise, port: &Viewport) -> Snapshot {
    let (ground, contents) = (Ground::of(exercise), Contents::of(exercise, port));
    Snapshot {
        link_time_s: exercise.world.link_now().seconds(),
        time_s: exercise.world.now().seconds(),
        layers: (exercise.display.camera.for_viewer(port.layers.as_deref())).layer_names(),
        areas: ground.areas,
        fieldworks: fieldworks(&exercise.world),
        clouds: clouds(&exercise.world),
        missiles: missiles(&exercise.world),
        obstacles: ground.obstacles,
        selected_at: contents.selection.and_then(|entity| entity.position()),
        symbols: contents.scene.drawn_symbols(),
        clusters: contents.scene.drawn_clusters(),
        shots: contents.shots,
        patches: contents.patches,
    }
}

/// What `show` says of the selected unit.
#[derive(Serialize)]
pub(super) struct UnitPanel {
    #[serde(flatten)]
    unit: UnitDescription,
    /// The keys of the symbols that the unit's first entities may be in.
    keys: BTreeSet<String>,
    /// Those entities' posts: the place, the hide behind it, and the middle of the sector.
    posts: Vec<[[f64; 2]; 3]>,
    /// Where its members were destroyed.
    losses: Vec<[f64; 2]>,
}

impl UnitPanel {
    pub(super) fn of(exercise: &Exercise, unit: UnitId) -> Self {
        let (units, mut keys) = (&exercise.units, BTreeSet::new());
        let mut posts = Vec::new();
        for entity in units.entities(unit).into_iter().take(LISTED_MAX) {
            let post = exercise.tactics.post(entity);
            posts.extend(post.map(|it| [it.at, it.hide, it.sector].map(|at| at.round().into())));
            keys.insert(exercise.world.roster[entity].id.to_string());
            let chain = units
                .unit_of(entity)
                .into_iter()
                .flat_map(|own| units.chain(own));
            let subunits = chain.take_while(|above| *above != unit);
            keys.extend(subunits.map(|subunit| units[subunit].name.clone()));
        }
        let losses = units.losses(&exercise.world, unit).into_iter();
        Self {
            unit: UnitDescription::of(exercise, unit),
            keys,
            posts,
            losses: losses.map(|at| at.round().into()).collect(),
        }
    }
}

/// The part of a frame that only a restore changes.
#[derive(Serialize)]
pub(super) struct Ground<'a> {
    name: Option<&'a str>,
    size: [f64; 2],
    sea: bool,
    sources: &'a [String],
    credits: &'a [String],
    areas: Vec<Area>,
    obstacles: Vec<Vec<[f64; 2]>>,
}

impl<'a> Ground<'a> {
    pub(super) fn of(exercise: &'a Exercise) -> Self {
        let (scenario, terrain) = (&exercise.scenario, &exercise.world.terrain);
        let corners = |polygon: &[Position]| -> Vec<_> {
            let resolved = polygon.iter().map(|corner| terrain.arena().resolve(corner));
            resolved.flatten().collect()
        };
        let obstacles = scenario.obstacles.iter().filter(|it| it.is_ground());
        Self {
            name: scenario.name.as_deref(),
            size: terrain.arena().size_m(),
            sea: terrain.is_sea(),
            sources: &terrain.description().sources,
            credits: &terrain.description().credits,
            areas: areas(exercise),
            obstacles: obstacles
                .map(|obstacle| corners(&obstacle.polygon))
                .collect(),
        }
    }
}

pub(super) fn areas(exercise: &Exercise) -> Vec<Area> {
    let areas = exercise.agents.areas.iter().map(|(name, corners)| Area {
        name: name.clone(),
        corners: corners_of(corners).collect(),
    });
    areas.collect()
}

/// Each run of cached patches along a row, as its west, south, east and north edges.
fn cached_runs(terrain: &Terrain, bounds: &Bounds) -> Vec<[f64; 4]> {
    let mut runs: Vec<[f64; 4]> = Vec::new();
    for [x, y] in terrain.cached_patches([bounds.low.into(), bounds.high.into()]) {
        match runs.last_mut() {
            Some(run) if (run[2], run[1]) == (x, y) => run[2] += Terrain::PATCH_M,
            _ => runs.push([x, y, x + Terrain::PATCH_M, y + Terrain::PATCH_M]),
        }
    }
    runs.truncate(RUNS_MAX);
    runs
}
