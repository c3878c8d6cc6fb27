//! The fixtures of format 1 hold the structs and variants that the release could save.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use cgf_sim::{Saved, Simulation};
use rmpv::Value;
use serde_json::json;

use super::tracer::{Shape, shape_at};
use super::{fixtures, unpacked};
use crate::harness::{AMPLE, EQUATOR, Rig};

/// What the released program never wrote, and why.
const NEVER_SAVED: &[(&str, &str)] = &[
    (
        "Message::struck Message::fired Message::burst Burst Message::command",
        "an input causes it, and the call that takes the input handles it before returning",
    ),
    (
        "Message::collided Impact Message::damaged Message::driven Message::order_ended",
        "a handler sends it with no delay, and a checkpoint is taken between instants",
    ),
    (
        "Order::back",
        "only behaviours give it, and their orders never wait in a queue",
    ),
];

/// Variants with no content that the release could save, at moments that no script has caught.
const NOT_CAUGHT: [&str; 2] = ["Ending::cancelled", "FrameActivity::ready"];

/// `Message` from `cgf_sim::store::v1::messages::Message<..> ..`.
fn short(identity: &str) -> &str {
    let path = identity.split([' ', '<']).next().unwrap();
    path.rsplit("::").next().unwrap()
}

/// Adds the name of every struct and variant at or below a path.
fn declared(path: &[usize], names: &mut BTreeSet<String>, seen: &mut BTreeSet<String>) {
    let shape = shape_at::<Saved>(path);
    match &shape {
        Shape::Struct(identity, _) if identity.is_empty() => {}
        Shape::Struct(identity, _) | Shape::Enum(identity, _) if !seen.insert(identity.clone()) => {
            return;
        }
        Shape::Struct(identity, _) => drop(names.insert(short(identity).to_owned())),
        Shape::Enum(identity, variants) => {
            names.extend(
                variants
                    .iter()
                    .map(|it| format!("{}::{it}", short(identity))),
            );
        }
        _ => {}
    }
    for part in 0..shape.parts() {
        declared(&[path, &[part]].concat(), names, seen);
    }
}

#[derive(Default)]
struct Found {
    names: BTreeSet<String>,
    shapes: HashMap<Vec<usize>, Shape>,
}

impl Found {
    fn add(&mut self, path: &[usize], value: &Value) {
        let shape = self.shapes.entry(path.to_vec());
        let shape = shape.or_insert_with(|| shape_at::<Saved>(path)).clone();
        let place = |names: &[&str], key: &Value| {
            names
                .iter()
                .position(|it| key.as_str() == Some(it))
                .unwrap()
        };
        let parts: Vec<(usize, &Value)> = match (&shape, value) {
            (Shape::Plain(_), _) | (Shape::Option, Value::Nil) => Vec::new(),
            (Shape::Option, _) => vec![(0, value)],
            (Shape::List, Value::Array(items)) => items.iter().map(|it| (0, it)).collect(),
            (Shape::Tuple(_), Value::Array(items)) => items.iter().enumerate().collect(),
            (Shape::Map, Value::Map(entries)) => entries.iter().map(|it| (1, &it.1)).collect(),
            (Shape::Struct(identity, fields), Value::Map(entries)) => {
                self.names.insert(short(identity).to_owned());
                entries
                    .iter()
                    .map(|it| (place(fields, &it.0), &it.1))
                    .collect()
            }
            (Shape::Enum(identity, variants), _) => {
                let content = value.as_map().map(|entries| &entries[0]);
                let variant = place(variants, content.map_or(value, |it| &it.0));
                self.names
                    .insert(format!("{}::{}", short(identity), variants[variant]));
                content.map(|it| (variant, &it.1)).into_iter().collect()
            }
            _ => panic!("{value} is no {shape:?}"),
        };
        for (part, value) in parts {
            self.add(&[path, &[part]].concat(), value);
        }
    }
}

#[test]
fn the_fixtures_of_format_1_hold_every_message_and_type_that_could_be_saved() {
    let (mut all, mut seen, mut found) = (BTreeSet::new(), BTreeSet::new(), Found::default());
    // The last key at the top is that of format 2.
    for key in 0..shape_at::<Saved>(&[]).parts() - 1 {
        declared(&[key], &mut all, &mut seen);
    }
    for folder in ["format-1", "format-1/states"] {
        for file in fs::read_dir(fixtures().join(folder)).unwrap() {
            let file = file.unwrap().path();
            if file
                .extension()
                .is_some_and(|it| it == "cgfc" || it == "cgfj")
            {
                found.add(&[], &unpacked(&file));
            }
        }
    }
    let excused = NEVER_SAVED
        .iter()
        .flat_map(|(names, _why)| names.split(' '));
    let missing = all.difference(&found.names).map(String::as_str);
    assert_eq!(
        missing.collect::<BTreeSet<_>>(),
        excused.chain(NOT_CAUGHT).collect()
    );
    assert_eq!(
        all.iter().filter(|it| it.starts_with("Message::")).count(),
        30
    );
}

/// As `serde_json` would have written it.
fn as_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Nil => json!(null),
        Value::Boolean(truth) => json!(truth),
        Value::Integer(number) => number
            .as_u64()
            .map_or(json!(number.as_i64()), |it| json!(it)),
        Value::F32(number) => json!(number),
        Value::F64(number) => json!(number.clamp(f64::MIN, f64::MAX)),
        Value::String(text) => json!(text.as_str()),
        Value::Array(items) => items.iter().map(as_json).collect(),
        Value::Map(entries) => {
            let key = |key: &Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
            entries
                .iter()
                .map(|it| (key(&it.0), as_json(&it.1)))
                .collect()
        }
        _ => panic!("format 1 has no {value}"),
    }
}

fn restored(state: &serde_json::Value) -> Rig {
    let saved: Saved = serde_json::from_str(&state.to_string()).unwrap();
    let terrain = saved.scenario().terrain(&fixtures(), AMPLE).unwrap();
    let mut rig = Rig::new(EQUATOR);
    rig.simulation = Simulation::restore(saved, terrain).unwrap();
    rig
}

#[test]
fn the_shape_of_format_1_is_read_through_serde_with_its_keys_in_any_order() {
    let file = fixtures().join("format-1/states/orders.cgfc");
    let mut state = as_json(&unpacked(&file));
    let in_order = restored(&state).ask("list");
    state.sort_all_objects();
    assert_eq!(restored(&state).ask("list"), in_order);
    assert!(in_order.as_array().unwrap().len() > 20);

    state["bodies"][0]["wings"] = json!(2);
    let error = serde_json::from_value::<Saved>(state).unwrap_err();
    assert!(error.to_string().contains("`bodies.0.wings`"), "{error}");
}

#[test]
fn the_messages_that_no_fixture_can_hold_are_upgraded_too() {
    let mut state = as_json(&unpacked(&fixtures().join("format-1/states/orders.cgfc")));
    let (entity, point) = (state["minds"]["minds"][0]["entity"].clone(), [0.0; 3]);
    let (stranger, tow) = ("9:9:1", "2.2.225.1.1.0.0");
    let burst = json!({"shooter": stranger, "target": stranger, "munition": tow, "result": 1,
        "at": point, "course": point, "event": "9:9:5", "serial": 1});
    let impact =
        json!({"entity": entity, "other": stranger, "velocity_mps": point, "offset_m": point});
    let messages = [
        json!({"struck": stranger}),
        json!({"fired": {"shooter": stranger, "target": stranger}}),
        json!({"burst": burst}),
        json!({"collided": impact}),
        json!({"driven": "arrived"}),
        json!({"order_ended": {"token": 99, "ending": "cancelled"}}),
        json!("damaged"),
        json!({"command": {"ticket": 900, "line": "status"}}),
    ];
    let executive = &mut state["executive"];
    for message in messages {
        let sequence = executive["sent"].as_u64().unwrap();
        executive["sent"] = json!(sequence + 1);
        let timer = json!({"clock": "link", "due": executive["link_time"], "priority": "normal", "sequence": sequence});
        let envelope = json!({"timer": timer, "to": entity, "message": message});
        executive["messages"].as_array_mut().unwrap().push(envelope);
    }
    let mut rig = restored(&state);
    rig.run(0.1);
    assert!(rig.reply(900).unwrap().is_ok());
    assert!(
        rig.pdus()
            .any(|it| matches!(it.1, cgf_pdu::Pdu::Collision(_)))
    );
}
