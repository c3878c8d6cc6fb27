//! A viewer's frame: the display manager's deltas, and what the console would say beside them.

use std::collections::BTreeSet;

use cgf_executive::BlockId;
use cgf_terrain::Terrain;
use serde_json::{Map, Value, json};

use super::describe::{self, Status};
use super::state::Console;
use super::{doctor, intelligence};
use crate::catalog::Damage;
use crate::display::{Layer, Stage, Viewer, Viewport, survey};
use crate::exercise::Exercise;
use crate::kernel::UnitId;
use crate::motion::Bounds;
use crate::units::Unit;

/// The order of battle lists this many units, and as many local and remote entities.
const LISTED_MAX: usize = 300;
/// The most runs of cached patches in a frame.
const RUNS_MAX: usize = 10_000;

impl Console {
    pub(crate) fn frame(&self, exercise: &Exercise, viewer: &mut Viewer, port: &Viewport) -> Value {
        let (world, camera) = (&exercise.world, &exercise.display.camera);
        let mut frame = Map::new();
        frame.insert("link_time".into(), world.link_now().seconds().into());
        frame.insert(
            "status".into(),
            json!(Status::of(exercise, self.report.overflows)),
        );
        if viewer.needs_ground(exercise.display.restores) {
            frame.insert("ground".into(), ground(exercise));
        }

        let mut selection = port
            .selected
            .as_ref()
            .and_then(|it| describe::show(exercise, it).ok());
        let fields = selection.as_mut().and_then(Value::as_object_mut);
        // A remote entity's age would make every frame news.
        fields.map(|fields| fields.shift_remove("age"));
        let id = selection
            .as_ref()
            .and_then(|it| it["id"].as_str()?.parse().ok());
        let stage = Stage {
            world,
            driving: &exercise.driving,
            units: &exercise.units,
            updates: &exercise.updates,
            camera,
        };
        viewer.show_scene(survey(stage, port, id), &mut frame);

        let mut show = |part, value| viewer.show(part, value, &mut frame);
        let mut setting = camera.describe(world.terrain.arena());
        setting["moves"] = camera.moves.into();
        show("camera", setting);
        let layer = |layer| camera.shows(layer) && port.origin.is_none();
        let bounds = port.bounds();
        show(
            "shots",
            match layer(Layer::Shots) {
                true => exercise.display.shots(world, &bounds),
                false => json!([]),
            },
        );
        show(
            "patches",
            match layer(Layer::Patches) {
                true => json!(cached_runs(&world.terrain, &bounds)),
                false => json!([]),
            },
        );
        let units = &exercise.units;
        let unit = port.selected.as_ref().and_then(|it| units.find(it));
        let ours = id.and_then(|id| world.roster.by_id(id));
        let ours = ours.or(unit.and_then(|it| units[it].leader));
        show("unit", unit.map(|it| selected_unit(exercise, it)).into());
        show("selection", selection.into());
        show(
            "stack",
            ours.map(|it| exercise.agents.describe(world, it)).into(),
        );
        show("breakpoints", exercise.agents.breakpoints(world));
        if let Some(part) = &port.find {
            show("roll", roll(exercise, &part.trim().to_lowercase()));
        }
        if port.network {
            show("peers", doctor::peers(exercise));
            show("doctor", doctor::doctor(exercise, &self.report));
        }
        frame.into()
    }
}

/// What `show` says of a unit, and the keys of the symbols that its first entities may be in.
fn selected_unit(exercise: &Exercise, unit: UnitId) -> Value {
    let (units, mut keys) = (&exercise.units, BTreeSet::new());
    for entity in units.entities(unit).into_iter().take(LISTED_MAX) {
        keys.insert(exercise.world.roster[entity].id.to_string());
        let above = units
            .unit_of(entity)
            .into_iter()
            .flat_map(|it| units.chain(it));
        keys.extend(
            above
                .take_while(|it| *it != unit)
                .map(|it| units[it].name.clone()),
        );
    }
    let mut shown = intelligence::unit(exercise, unit);
    shown["keys"] = json!(keys);
    shown
}

/// What never changes.
fn ground(exercise: &Exercise) -> Value {
    let (scenario, terrain) = (&exercise.scenario, &exercise.world.terrain);
    let corners = |polygon: &[_]| -> Vec<_> {
        let resolved = polygon.iter().map(|it| terrain.arena().resolve(it));
        resolved.flatten().collect()
    };
    let areas = scenario.areas.iter();
    let areas = areas.map(|it| json!({"name": it.name, "corners": corners(&it.polygon)}));
    let obstacles = scenario.obstacles.iter().map(|it| corners(&it.polygon));
    json!({
        "name": scenario.name, "size": terrain.arena().size_m(),
        "sources": terrain.description().sources, "credits": terrain.description().credits,
        "areas": areas.collect::<Vec<_>>(), "obstacles": obstacles.collect::<Vec<_>>(),
    })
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

/// The order of battle: the first units and entities whose names contain `part`, which is in lower
/// case. It has no positions, so that it seldom changes.
fn roll(exercise: &Exercise, part: &str) -> Value {
    let (world, units) = (&exercise.world, &exercise.units);
    let matches = |name: &str| part.is_empty() || name.to_lowercase().contains(part);
    let name = |unit: Option<UnitId>| unit.map(|it| &units[it].name);
    let listed = units
        .iter()
        .filter(|it| matches(&it.1.name))
        .take(LISTED_MAX);
    let unit = |(number, unit): (UnitId, &Unit)| {
        let entities = units.entities(number);
        let alive = entities
            .iter()
            .filter(|it| world.bodies[**it].damage != Damage::Destroyed);
        json!({
            "name": unit.name, "force": unit.force.side(), "parent": name(unit.parent),
            "mission": unit.mission().map(|it| it.0), "strength": alive.count(), "entities": entities.len(),
        })
    };
    let listed: Vec<_> = listed.map(unit).collect();

    let row = |entity: BlockId| {
        let it = &world.roster[entity];
        json!({
            "id": it.id, "name": it.name, "force": it.force.side(), "type": world.kind(entity).name,
            "parent": name(units.unit_of(entity)), "damage": world.bodies[entity].damage,
        })
    };
    let ours = world.roster.iter().filter(|it| matches(&it.name));
    let ours: Vec<_> = ours.take(LISTED_MAX).map(|it| row(it.block)).collect();

    let tracks = world.tracker.iter();
    let tracks =
        tracks.filter(|it| matches(&it.marking.to_string()) || matches(&it.id.to_string()));
    let mut tracks: Vec<_> = tracks.take(LISTED_MAX).collect();
    tracks.sort_by_key(|track| track.id);
    let theirs = tracks.iter().map(|it| {
        let kind = world.type_name(it.entity_type);
        json!({
            "id": it.id, "name": it.marking.to_string(), "force": it.force.side(), "type": kind,
            "damage": Damage::shown_by(it.appearance),
        })
    });
    let more = [listed.len(), ours.len(), tracks.len()].contains(&LISTED_MAX);
    json!({"units": listed, "local": ours, "remote": theirs.collect::<Vec<_>>(), "more": more})
}
