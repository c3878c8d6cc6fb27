//! The fields of each PDU, by name.

use cgf_pdu::simnet::FlatFrame;
use cgf_pdu::{
    Articulation, Body, BodyAxes, ClockTime, Datums, Descriptor, Kinematics, Parameter, Pdu,
    Reliable,
};
use cgf_terrain::Geodetic;
use cgf_text::values::rounded;
use cgf_wire::traffic::{SimnetFrame, rows};
use serde_json::{Map, Value, json};

use super::radio;

pub type Fields = Map<String, Value>;

/// The body of a PDU. `flat` is given for SIMNET.
pub fn body(pdu: &Pdu<'_>, flat: Option<&SimnetFrame>) -> Fields {
    let addressed = |from, to| json!({ "from": from, "to": to });
    let Ok(body) = pdu.body() else {
        return Fields::new();
    };
    let parts = match body {
        Body::EntityState(state) => vec![
            json!({
                "id": state.id,
                "marking": state.marking.to_string(),
                "entity_type": state.entity_type,
                "force": state.force,
                "appearance": state.appearance,
                "dr_algorithm": state.kinematics.algorithm,
            }),
            motion(&state.kinematics, flat),
            articulations(state.parameters),
        ],
        Body::EntityStateUpdate(update) => vec![
            json!({ "id": update.id, "appearance": update.appearance }),
            motion(&update.applied_to(&Kinematics::default()), None),
            articulations(update.parameters),
        ],
        Body::Fire(fire) => vec![
            json!({ "shooter": fire.shooter, "target": fire.target, "event": fire.event }),
            burst(fire.descriptor, fire.position_m),
            json!({ "range": fire.range_m }),
        ],
        Body::Detonation(hit) => vec![
            json!({ "shooter": hit.shooter, "target": hit.target, "event": hit.event }),
            burst(hit.descriptor, hit.position_m),
            json!({ "result": hit.result }),
        ],
        Body::CollisionElastic(collision) => vec![
            json!({ "id": collision.issuer, "other": collision.other, "event": collision.event }),
            json!({ "mass": collision.mass_kg, "restitution": collision.restitution }),
        ],
        Body::Collision(collision) => {
            vec![
                json!({ "id": collision.issuer, "other": collision.other, "event": collision.event }),
            ]
        }
        Body::Transmitter(transmitter) => radio::transmitter(&transmitter),
        Body::Signal(signal) => radio::signal(&signal),
        Body::Receiver(receiver) => radio::receiver(&receiver),
        Body::AggregateState(aggregate) => vec![
            json!({
                "id": aggregate.id,
                "marking": aggregate.marking.text(),
                "aggregate_type": aggregate.aggregate_type,
                "force": aggregate.force,
                "state": aggregate.state_word(),
                "formation": aggregate.formation_word(),
            }),
            motion(&aggregate.kinematics(), None),
            json!({
                "aggregates": Vec::from_iter(aggregate.aggregates.iter()),
                "entities": Vec::from_iter(aggregate.entities.iter()),
                "silent_entities": aggregate.silent.entities(),
            }),
        ],
        Body::CreateEntity(order)
        | Body::RemoveEntity(order)
        | Body::CreateEntityR(Reliable { plain: order, .. })
        | Body::RemoveEntityR(Reliable { plain: order, .. }) => {
            vec![
                addressed(order.originator, order.receiver),
                json!({ "request": order.request }),
            ]
        }
        Body::StartResume(start) | Body::StartResumeR(Reliable { plain: start, .. }) => vec![
            addressed(start.originator, start.receiver),
            json!({ "request": start.request, "at": seconds(start.real_time), "simulation_time": seconds(start.simulation_time) }),
        ],
        Body::StopFreeze(stop) | Body::StopFreezeR(Reliable { plain: stop, .. }) => vec![
            addressed(stop.originator, stop.receiver),
            json!({ "request": stop.request, "at": seconds(stop.real_time), "reason": stop.reason, "frozen_behavior": stop.frozen_behavior }),
        ],
        Body::Acknowledge(answer) | Body::AcknowledgeR(answer) => vec![
            addressed(answer.originator, answer.receiver),
            json!({ "request": answer.request, "acknowledged": answer.acknowledged, "response": answer.response }),
        ],
        Body::DataQuery(query) | Body::DataQueryR(Reliable { plain: query, .. }) => {
            let ids = query
                .fixed_ids
                .iter()
                .chain(query.variable_ids)
                .map(|id| u32::from_be_bytes(*id));
            vec![
                addressed(query.originator, query.receiver),
                json!({ "request": query.request, "datums": ids.collect::<Value>() }),
            ]
        }
        Body::Data(data)
        | Body::SetData(data)
        | Body::DataR(Reliable { plain: data, .. })
        | Body::SetDataR(Reliable { plain: data, .. }) => vec![
            addressed(data.originator, data.receiver),
            json!({ "request": data.request, "datums": datum_ids(data.datums) }),
        ],
        Body::EventReport(report) | Body::EventReportR(report) => vec![
            addressed(report.originator, report.receiver),
            json!({ "event_type": report.event_type, "datums": datum_ids(report.datums) }),
        ],
        Body::Comment(comment) | Body::CommentR(comment) => {
            let lines = comment.datums.variable().map(|datum| {
                String::from_utf8_lossy(datum.value)
                    .trim_end_matches('\0')
                    .to_owned()
            });
            vec![
                addressed(comment.originator, comment.receiver),
                json!({ "text": lines.collect::<Vec<_>>().join("\n") }),
            ]
        }
        Body::ActionRequest(action) | Body::ActionRequestR(Reliable { plain: action, .. }) => vec![
            addressed(action.originator, action.receiver),
            json!({ "request": action.request, "action": action.code, "datums": datum_ids(action.datums) }),
        ],
        Body::ActionResponse(action) | Body::ActionResponseR(action) => vec![
            addressed(action.originator, action.receiver),
            json!({ "request": action.request, "status": action.code, "datums": datum_ids(action.datums) }),
        ],
        Body::RecordR(records) | Body::SetRecordR(records) | Body::RecordQueryR(records) => vec![
            addressed(records.originator, records.receiver),
            json!({ "request": records.request }),
        ],
        cgf_pdu::any_logistics!(service) => {
            let supplies = service
                .supplies()
                .map(|it| json!({ "type": it.kind, "amount": it.amount }));
            vec![
                json!({ "receiver": service.receiver, "supplier": service.supplier }),
                json!({ "code": service.code, "supplies": supplies.collect::<Value>() }),
            ]
        }
        Body::EnvironmentalProcess(process) => vec![
            json!({ "id": process.id, "process_type": process.kind, "status": process.status }),
            json!({ "radius": process.first_sphere().map(|(_, radius_m)| radius_m) }),
        ],
        Body::Emission(emission) => {
            let systems = emission.systems().into_iter().map(|system| {
let beams = system.beams.iter().map(|it| json!({ "function": it.function, "frequency": it.signal[0], "on": !it.is_off, "targets": it.targets }));
json!({ "name": system.name, "function": system.function, "beams": beams.collect::<Value>() })
});
            vec![json!({ "id": emission.emitter, "systems": systems.collect::<Value>() })]
        }
        Body::Iff(iff) => vec![
            json!({ "id": iff.emitter, "system_type": iff.system[0] }),
            json!({ "squawk": iff.squawk().map(|code| format!("{code:04o}")) }),
        ],
        Body::LinearObject(object) => vec![
            json!({ "id": object.head.id, "object_type": object.head.object_type }),
            json!({ "force": object.head.force, "segments": object.segments().count() }),
        ],
        Body::ArealObject(object) => vec![
            json!({ "id": object.head.id, "object_type": object.head.object_type }),
            json!({ "force": object.head.force, "corners": object.records.len() }),
        ],
        Body::Other(_) => Vec::new(),
    };
    merged(parts)
}

/// The members of several objects, in order.
pub fn merged(parts: impl IntoIterator<Item = Value>) -> Fields {
    let members = |part| {
        if let Value::Object(members) = part {
            members
        } else {
            Map::new()
        }
    };
    parts.into_iter().flat_map(members).collect()
}

fn place(position_m: Option<[f64; 3]>) -> Value {
    let at = position_m.map(Geodetic::from_geocentric);
    json!({
        "lat": at.map(|at| rounded(at.lat_deg, 9)),
        "lon": at.map(|at| rounded(at.lon_deg, 9)),
        "alt": at.map(|at| rounded(at.alt_m, 4)),
    })
}

fn motion(motion: &Kinematics, flat: Option<&SimnetFrame>) -> Value {
    if let Err(why) = motion.check() {
        let rest =
            json!({ "heading": null, "pitch": null, "roll": null, "implausible": why.to_string() });
        return merged([place(None), rest]).into();
    }
    let position_m = motion.position_m;
    let flat_m = flat.and_then(|flat| flat.to_flat(position_m));
    let unplaced = flat.filter(|flat| !flat.placed);
    let horizon = match unplaced.zip(flat_m) {
        Some((flat, flat_m)) => flat.axes(flat_m),
        None => rows(Geodetic::from_geocentric(position_m).axes()),
    };
    let attitude = BodyAxes::from_angles(motion.angles_rad).attitude(horizon);
    let speed_mps = motion
        .velocity_mps
        .iter()
        .map(|&part| f64::from(part).powi(2))
        .sum::<f64>()
        .sqrt();
    merged([
        flat_m.map_or(
            Value::Null,
            |[x, y, z]| json!({ "x": rounded(x, 4), "y": rounded(y, 4), "z": rounded(z, 4) }),
        ),
        place(unplaced.is_none().then_some(position_m)),
        json!({
            "heading": rounded(attitude.heading_rad.to_degrees(), 4) % 360.0,
            "pitch": rounded(attitude.pitch_rad.to_degrees(), 4),
            "roll": rounded(attitude.roll_rad.to_degrees(), 4),
            "speed": rounded(speed_mps, 4),
        }),
    ])
    .into()
}

fn articulations(parameters: &[Parameter]) -> Value {
    let named = [
        ("turret", Articulation::TURRET_AZIMUTH),
        ("gun", Articulation::GUN_ELEVATION),
    ];
    let found = named.into_iter().filter_map(|(name, kind)| {
        Some((
            name,
            rounded(
                f64::from(Articulation::find(parameters, kind)?).to_degrees(),
                4,
            ),
        ))
    });
    found.collect()
}

/// A place that a PDU may leave unset.
pub fn place_if_plausible(position_m: [f64; 3]) -> Value {
    let plausible = Kinematics {
        position_m,
        ..Kinematics::default()
    }
    .check()
    .is_ok();
    place(plausible.then_some(position_m))
}

fn burst(descriptor: Descriptor, position_m: [f64; 3]) -> Value {
    let what = json!({ "munition": descriptor.munition, "quantity": descriptor.quantity });
    merged([what, place_if_plausible(position_m)]).into()
}

fn datum_ids(datums: Datums<'_>) -> Value {
    datums
        .fixed()
        .map(|(id, _)| id)
        .chain(datums.variable().map(|datum| datum.id))
        .collect()
}

fn seconds(time: ClockTime) -> f64 {
    time.unix_micros() as f64 / 1e6
}
