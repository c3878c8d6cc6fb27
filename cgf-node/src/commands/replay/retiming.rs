//! Timestamps and rates that suit the replay, where the capture's would not.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use cgf_pdu::{Articulation, Body, Header, Parameter, Pdu, Received, Timestamp, any_management};
use cgf_wire::network::Address;
use cgf_wire::traffic::subject;

/// A sender's clock that strays further than this from the capture's clock is taken to have been
/// reset.
const STRAY_MAX_US: i64 = 60_000_000;
/// The most senders' clocks that are followed. Past this limit they are all learnt afresh.
const CLOCKS_MAX: usize = 65_536;

/// Where a datagram stands in the capture, and in the replay.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// Since the start of this loop, by the capture's clock.
    pub captured: Duration,
    /// The time since the start of the first loop, by the capture's clock.
    pub played: Duration,
}

/// A source address, and a site and application.
type Sender = (Option<Address>, Option<(u16, u16)>);

pub struct Retiming {
    /// How many seconds of the capture pass in one second of the receiver's clock.
    rate: f64,
    /// When the replay began, since 1970.
    began_us: i64,
    /// How far each sender's clock is ahead of the capture's.
    offsets_us: HashMap<Sender, i64>,
}

impl Retiming {
    pub fn new(rate: f64) -> Self {
        let began_us = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros() as i64;
        Self {
            rate,
            began_us,
            offsets_us: HashMap::new(),
        }
    }

    /// The header to send. The sender's own spacing of its stamps is kept, since it is finer than
    /// the capture's; an absolute stamp is moved to the present.
    pub fn header(
        &mut self,
        source: Option<Address>,
        received: &Received<'_>,
        moment: Moment,
    ) -> Header {
        let stamp = received.header.timestamp;
        let unchanged =
            self.rate == 1.0 && moment.played == moment.captured && !stamp.is_absolute();
        if !received.timed || stamp.0 <= 1 {
            return received.header;
        }
        if self.offsets_us.len() >= CLOCKS_MAX {
            self.offsets_us.clear();
        }
        let captured_us = moment.captured.as_micros() as i64;
        let simulator = subject(&received.pdu).map(|id| (id.site, id.application));
        let offset_us = self
            .offsets_us
            .entry((source, simulator))
            .or_insert(stamp.micros() - captured_us);
        let mut stray_us =
            stamp.micros_since(Timestamp::from_micros(*offset_us + captured_us, false));
        if stray_us.abs() > STRAY_MAX_US {
            (*offset_us, stray_us) = (stamp.micros() - captured_us, 0);
        }
        if unchanged {
            return received.header;
        }
        let elapsed_us = ((moment.played.as_micros() as f64 + stray_us as f64) / self.rate) as i64;
        let base_us = if stamp.is_absolute() {
            self.began_us
        } else {
            *offset_us
        };
        let timestamp =
            Timestamp::from_micros(base_us.saturating_add(elapsed_us), stamp.is_absolute());
        Header {
            timestamp,
            ..received.header
        }
    }

    /// The PDU's body with its rates scaled to the replay's speed, or `None` if they need no
    /// change. `parts` is room for the articulations.
    pub fn hastened<'a>(&self, pdu: &Pdu<'a>, parts: &'a mut Vec<Parameter>) -> Option<Body<'a>> {
        let rate = Some(self.rate as f32).filter(|&rate| rate != 1.0)?;
        let scale = |vector: &mut [f32; 3], factor: f32| *vector = vector.map(|part| part * factor);
        let mut body = pdu.body().ok()?;
        let parameters = match &mut body {
            Body::EntityState(state) => {
                scale(&mut state.kinematics.velocity_mps, rate);
                scale(&mut state.kinematics.rates_radps, rate);
                scale(&mut state.kinematics.acceleration_mps2, rate * rate);
                &mut state.parameters
            }
            Body::EntityStateUpdate(update) => {
                scale(&mut update.velocity_mps, rate);
                &mut update.parameters
            }
            Body::AggregateState(aggregate) => {
                scale(&mut aggregate.velocity_mps, rate);
                return Some(body);
            }
            Body::Fire(_)
            | Body::Detonation(_)
            | Body::Collision(_)
            | Body::CollisionElastic(_)
            | Body::Transmitter(_)
            | Body::Signal(_)
            | Body::Receiver(_)
            | Body::Emission(_)
            | Body::Iff(_)
            | cgf_pdu::any_logistics!(_)
            | cgf_pdu::any_environment!()
            | any_management!()
            | Body::Other(_) => return None,
        };
        parts.clear();
        parts.extend(parameters.iter().map(|record| {
            match Articulation::from_parameter(record) {
                // A part has sixteen metrics, and each even metric is the rate of the metric before
                // it.
                Some(part) if matches!(part.kind % 32, 2..=16) && part.kind % 2 == 0 => {
                    Articulation {
                        value: part.value * rate,
                        ..part
                    }
                    .to_parameter()
                }
                _ => *record,
            }
        }));
        *parameters = parts;
        Some(body)
    }
}
