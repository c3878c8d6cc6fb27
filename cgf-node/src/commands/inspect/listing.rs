//! A line for each PDU.

use std::io::{self, BufWriter, Stdout, Write};
use std::time::Duration;

use cgf_pdu::{EntityType, Malformed, Pdu, Protocol, Received};
use cgf_sim::internal::TypeNames;
use cgf_text::printable;
use cgf_text::values::rounded;
use cgf_wire::capture::Datagram;
use cgf_wire::traffic::SimnetFrame;
use serde_json::{Value, json};

use super::fields::{self, merged};

/// How many malformed PDUs a JSON listing warns of.
const WARNINGS_MAX: u32 = 10;

pub struct Listing {
    out: BufWriter<Stdout>,
    json: bool,
    names: TypeNames,
    /// The warnings given so far.
    warnings: u32,
}

impl Listing {
    pub fn new(json: bool, names: TypeNames) -> Self {
        Self {
            out: BufWriter::new(io::stdout()),
            json,
            names,
            warnings: 0,
        }
    }

    pub fn add(
        &mut self,
        datagram: &Datagram,
        start: Duration,
        received: &Result<Received<'_>, Malformed>,
        frame: &SimnetFrame,
    ) -> io::Result<()> {
        let elapsed_s = datagram.time.as_secs_f64() - start.as_secs_f64();
        let source = datagram.source.map(|source| source.to_string());
        let shown_source = source.as_deref().unwrap_or("-");
        let received = match received {
            Ok(received) => received,
            Err(fault) if !self.json => {
                return writeln!(
                    self.out,
                    "{elapsed_s:10.3} {shown_source:21} malformed: {fault}"
                );
            }
            Err(fault) => {
                if self.warnings < WARNINGS_MAX {
                    self.warnings += 1;
                    tracing::warn!(
                        "malformed PDU at {elapsed_s:.3} s from {shown_source}: {fault}"
                    );
                }
                return Ok(());
            }
        };
        let Received {
            header, pdu, bytes, ..
        } = received;
        let simnet = Protocol::of(bytes) == Some(Protocol::Simnet);
        let protocol = if simnet { "simnet" } else { "dis" };
        let mut body = fields::body(pdu, simnet.then_some(frame));
        if let Some(dis) = type_of(pdu) {
            body.insert("description".into(), self.names.describe(dis).into());
        }
        if self.json {
            let head = json!({
                "time": datagram.time.as_secs_f64(),
                "source": source,
                "protocol": protocol,
                "version": header.version,
                "exercise": header.exercise,
                "type": pdu.pdu_type().0,
                "name": pdu.pdu_type(),
                "length": bytes.len(),
                "timestamp": header.timestamp.micros() as f64 / 1e6,
                "absolute": header.timestamp.is_absolute(),
            });
            return writeln!(
                self.out,
                "{}",
                crate::terminal::output::json_line(&merged([head, body.into()]))?
            );
        }
        let (version, exercise, name) = (header.version, header.exercise, pdu.pdu_type());
        write!(
            self.out,
            "{elapsed_s:10.3} {shown_source:21} {protocol}{version} ex {exercise} {} {name}",
            header.timestamp
        )?;
        if body.is_empty() {
            write!(self.out, " length={}", bytes.len())?;
        }
        for (name, value) in &body {
            if let Some(text) = shown(name, value) {
                write!(self.out, " {name}={text}")?;
            }
        }
        writeln!(self.out)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The type of the entity or the munition that a PDU is about.
fn type_of(pdu: &Pdu<'_>) -> Option<EntityType> {
    match pdu {
        Pdu::EntityState(state) => Some(state.entity_type),
        Pdu::Fire(fire) => Some(fire.descriptor.munition),
        Pdu::Detonation(detonation) => Some(detonation.descriptor.munition),
        _ => None,
    }
}

/// A field as a person reads it.
fn shown(name: &str, value: &Value) -> Option<String> {
    Some(match (name, value) {
        (_, Value::Null) => return None,
        ("appearance", _) => format!("{:#010x}", value.as_u64()?),
        ("lat" | "lon", _) => format!("{:.7}", value.as_f64()?),
        ("marking" | "description" | "net" | "text" | "implausible", Value::String(text)) => {
            format!("\"{}\"", printable(text))
        }
        (_, Value::String(text)) => text.clone(),
        _ if value.is_f64() => rounded(value.as_f64()?, 2).to_string(),
        _ => value.to_string(),
    })
}
