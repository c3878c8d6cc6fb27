//! The live settings. A value goes through serde, so that it is read as in a configuration file.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::console::call::Call;
use crate::console::command::{Command, Rehearsal, Spec};
use crate::console::parser::Parser;
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal, TrackerSettings, UpdateSettings};
use crate::sensing::Sensing;
use crate::text::explain_unknown;
use crate::text::values::{parse_number, within};
use crate::text::words::unknown;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("get [KEY]", "Show a live setting, or all of them")
            .steps(|parser| Ok(parser.words.take_if_any().map(str::to_lowercase)), |call, key| get(call.exercise, key.as_deref())),
        Spec::new("set KEY VALUE", "Change a live setting")
            .logged()
            .checked_steps(parse_set, check_set, set),
    ]
}

/// The settings that can change while the node runs, laid out as in a configuration file.
#[derive(Serialize, Deserialize)]
struct Live {
    update: UpdateSettings,
    tracker: TrackerSettings,
    terrain: LiveTerrain,
    network: LiveNetwork,
    arena: LiveArena,
}

#[derive(Serialize, Deserialize)]
struct LiveTerrain {
    height_offset: f64,
}

#[derive(Serialize, Deserialize)]
struct LiveNetwork {
    obey: bool,
}

#[derive(Serialize, Deserialize)]
struct LiveArena {
    visibility: f64,
    night: bool,
}

fn live(exercise: &Exercise) -> Value {
    json!(Live {
        update: exercise.updates.settings().clone(),
        tracker: exercise.world.tracker.settings().clone(),
        terrain: LiveTerrain {
            height_offset: exercise.world.height_offset_m
        },
        arena: LiveArena {
            visibility: exercise.sensing.visibility_m,
            night: exercise.sensing.is_night,
        },
        network: LiveNetwork {
            obey: exercise.outbox.link.obey
        },
    })
}

/// Every setting that the simulation knows, by its dotted key.
fn all(exercise: &Exercise) -> Map<String, Value> {
    let mut flat = Map::new();
    for (table, keys) in live(exercise).as_object().into_iter().flatten() {
        for (key, value) in keys.as_object().into_iter().flatten() {
            flat.insert(format!("{table}.{key}"), value.clone());
        }
    }
    let link = &exercise.outbox.link;
    let fixed = [
        ("network.protocol", json!(link.protocol)),
        ("network.exercise", json!(link.exercise)),
        ("network.site", json!(link.site)),
        ("network.application", json!(link.application)),
        ("network.bundle", json!(link.bundle)),
        ("network.radio", json!(link.radio)),
        ("network.aggregates", json!(link.aggregates)),
    ];
    flat.extend(fixed.map(|(key, value)| (key.to_owned(), value)));
    flat
}

fn get(exercise: &Exercise, key: Option<&str>) -> Result<Value, Refusal> {
    let all = all(exercise);
    let Some(key) = key else {
        return Ok(all.into());
    };
    all.get(key).cloned().ok_or_else(|| {
        let keys: Vec<_> = all.keys().map(String::as_str).collect();
        Refusal::of(Code::NoSuchSetting, unknown("live setting", key, &keys))
    })
}

/// The live settings with one changed, if that is acceptable.
fn changed(exercise: &Exercise, key: &str, text: &str) -> Result<Live, Refusal> {
    get(exercise, Some(key))?;
    let refuse = |cause: String| Refusal::of(Code::BadValue, format!("{key}: {cause}"));
    let mut tree = live(exercise);
    let Some(slot) = tree.pointer_mut(&format!("/{}", key.replace('.', "/"))) else {
        let reason = format!("{key} is fixed while the node runs; set it in the configuration");
        return Err(Refusal::of(Code::FixedSetting, reason));
    };
    *slot = match slot {
        Value::Number(_) => parse_number(text).map_err(refuse)?.into(),
        Value::Bool(_) => text
            .to_lowercase()
            .parse::<bool>()
            .map_err(|_| refuse("give true or false".into()))?
            .into(),
        _ => text.into(),
    };
    let live: Live = serde_json::from_value(tree)
        .map_err(|error| refuse(explain_unknown(&error.to_string())))?;
    let valid = live.update.validate().and(live.tracker.validate());
    valid.map_err(|error| refuse(error.cause))?;
    within(live.terrain.height_offset, -1e4..=1e4, "m").map_err(refuse)?;
    Sensing::check_visibility(live.arena.visibility).map_err(refuse)?;
    Ok(live)
}

struct Change {
    key: String,
    value: String,
}

fn parse_set(parser: &mut Parser) -> Result<Change, Refusal> {
    Ok(Change {
        key: parser.words.word("the key")?.to_lowercase(),
        value: parser.words.word("the value")?.to_owned(),
    })
}

fn check_set(rehearsal: &mut Rehearsal, Change { key, value }: Change) -> Result<(), String> {
    let live = changed(rehearsal.exercise, &key, &value);
    live.map(drop).map_err(|refusal| refusal.reason)
}

fn set(call: &mut Call, Change { key, value }: Change) -> Result<(), Refusal> {
    let exercise = &mut *call.exercise;
    let live = changed(exercise, &key, &value)?;
    exercise.sensing.visibility_m = live.arena.visibility;
    exercise.sensing.is_night = live.arena.night;
    exercise.outbox.link.obey = live.network.obey;
    exercise.world.height_offset_m = live.terrain.height_offset;
    match key.split('.').next() {
        Some("update" | "terrain") => exercise.updates.configure(&mut exercise.world, live.update),
        Some("tracker") => exercise.configure_tracker(live.tracker),
        _ => {}
    }
    Ok(())
}
