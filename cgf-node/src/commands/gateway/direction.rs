//! One way through the gateway: datagrams and the time go in, datagrams come out.

use std::fmt;
use std::time::{Duration, Instant};

use cgf_pdu::{Appearance, Codec, EntityState, Header, Pdu, PduType, Protocol, Received};
use cgf_wire::network::Address;
use cgf_wire::traffic::{Filter, SimnetFrame};
use serde::Serialize;

use super::loops::Loops;
use super::model::Model;
use super::settings::GatewayConfig;

/// The largest bundle, which fits in one Ethernet frame.
const BUNDLE_BYTES_MAX: usize = 1400;
const WARNING_PERIOD: Duration = Duration::from_secs(30);

/// What became of each PDU.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pdus_in: u64,
    pdus_out: u64,
    malformed: u64,
    other_exercise: u64,
    filtered: u64,
    thinned: u64,
    /// Copies of PDUs that had already crossed.
    looped: u64,
    /// PDUs that the far side's protocol has no form for.
    untranslatable: u64,
    /// States that the gateway made itself; they are part of `pdus_out`.
    added: u64,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} PDUs in, {} out", self.pdus_in, self.pdus_out)?;
        let others = [
            (self.malformed, "malformed"),
            (self.other_exercise, "of another exercise"),
            (self.filtered, "filtered out"),
            (self.thinned, "thinned"),
            (self.looped, "came round a loop"),
            (self.untranslatable, "untranslatable"),
            (self.added, "added"),
        ];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {count} {what}"))
    }
}

pub struct Direction {
    reader: Codec,
    frame: SimnetFrame,
    crossing: Crossing,
}

/// The state that changes while a datagram is read.
struct Crossing {
    /// The side that PDUs come in on: 0 for a, 1 for b.
    side: usize,
    enabled: bool,
    /// The exercises that cross, each with its number on the far side.
    exercises: Vec<(u8, u8)>,
    filter: Filter,
    model: Model,
    outlet: Outlet,
    /// When each kind of warning was last given.
    warned: Vec<(&'static str, Instant)>,
}

struct Outlet {
    writer: Codec,
    frame: SimnetFrame,
    bundle: bool,
    datagrams: Vec<Vec<u8>>,
    counts: Counts,
}

impl Direction {
    /// The direction away from `side`.
    pub fn new(config: &GatewayConfig, side: usize) -> anyhow::Result<Self> {
        let (near, far, settings) = [
            (&config.a, &config.b, &config.a_to_b),
            (&config.b, &config.a, &config.b_to_a),
        ][side];
        let frame = config.simnet.frame()?;
        let crossing = Crossing {
            side,
            enabled: settings.enabled,
            exercises: match &settings.exercises[..] {
                [] => vec![(near.exercise, far.exercise)],
                listed => listed.iter().map(|&number| (number, number)).collect(),
            },
            filter: settings.filter().map_err(anyhow::Error::msg)?,
            model: Model::new(settings, far.protocol == Protocol::Simnet),
            outlet: Outlet {
                writer: config.simnet.codec(far.protocol),
                frame: frame.clone(),
                bundle: far.bundle,
                datagrams: Vec::new(),
                counts: Counts::default(),
            },
            warned: Vec::new(),
        };
        Ok(Self {
            reader: config.simnet.codec(near.protocol),
            frame,
            crossing,
        })
    }

    pub fn handle(&mut self, now: Instant, source: Address, datagram: &[u8], loops: &mut Loops) {
        let crossing = &mut self.crossing;
        self.reader.decode(datagram, &self.frame, |received| {
            match received.and_then(Received::checked) {
                Ok(received) => crossing.take(now, source, &received, loops),
                Err(fault) => {
                    crossing.outlet.counts.malformed += 1;
                    crossing.warn(
                        now,
                        "malformed",
                        format_args!("malformed PDU from {source}: {fault}"),
                    );
                }
            }
        });
    }

    pub fn tick(&mut self, now: Instant, loops: &mut Loops) {
        let Crossing {
            side,
            model,
            outlet,
            ..
        } = &mut self.crossing;
        model.tick(now, |source, header, state| {
            loops.made(now, (*side, Some(source)), state);
            outlet.counts.added += u64::from(outlet.write(header, &Pdu::EntityState(*state)));
        });
    }

    /// The datagrams to send on the far side.
    pub fn datagrams(&mut self) -> impl Iterator<Item = Vec<u8>> {
        self.crossing.outlet.datagrams.drain(..)
    }

    pub fn counts(&self) -> Counts {
        self.crossing.outlet.counts
    }
}

impl Crossing {
    fn take(&mut self, now: Instant, source: Address, received: &Received<'_>, loops: &mut Loops) {
        let (counts, exercise) = (&mut self.outlet.counts, received.header.exercise);
        counts.pdus_in += 1;
        if !self.enabled {
            counts.filtered += 1;
            return;
        }
        let Some(&(_, far_exercise)) = self.exercises.iter().find(|(near, _)| *near == exercise)
        else {
            counts.other_exercise += 1;
            let message = format_args!(
                "{source} is in exercise {exercise}, which does not cross; set exercise or exercises"
            );
            return self.warn(now, "exercise", message);
        };
        let header = Header {
            exercise: far_exercise,
            ..received.header
        };
        if loops.is_copy(now, (self.side, Some(source)), received) {
            counts.looped += 1;
            let message = format_args!(
                "{source} sends back what has crossed, or uses the same entity ids; it is dropped"
            );
            return self.warn(now, "loop", message);
        }
        if !self.filter.admits(received) {
            counts.filtered += 1;
            return self.retire(header, &received.pdu);
        }
        let pdu = match received.pdu {
            Pdu::EntityStateUpdate(update) if self.model.needs_whole_states() => self
                .model
                .completed(far_exercise, &update)
                .map_or(received.pdu, Pdu::EntityState),
            pdu => pdu,
        };
        match &pdu {
            Pdu::EntityState(state) if !self.model.hear(now, source, header, state) => {
                counts.thinned += 1
            }
            _ if self.outlet.write(header, &pdu) => {}
            _ => {
                self.outlet.counts.untranslatable += 1;
                if let Pdu::EntityState(EntityState { id, .. }) = pdu {
                    self.model.remove(far_exercise, id);
                    self.warn(
                        now,
                        "frame",
                        format_args!(
                            "{id} is not within 500 km of the [simnet] arena, and cannot cross"
                        ),
                    );
                }
            }
        }
    }

    /// Tells the far side that an entity it knew is gone, when that entity no longer passes.
    fn retire(&mut self, header: Header, pdu: &Pdu<'_>) {
        let id = match pdu {
            Pdu::EntityState(state) => state.id,
            // An update that is refused only for its PDU type does not retire the entity.
            Pdu::EntityStateUpdate(update) if self.filter.admits_type(pdu) => update.id,
            _ => return,
        };
        if let Some(last) = self.model.remove(header.exercise, id) {
            let gone = EntityState {
                appearance: last.appearance.with(Appearance::DEACTIVATED, true),
                ..last
            };
            self.outlet.counts.added +=
                u64::from(self.outlet.write(header, &Pdu::EntityState(gone)));
        }
    }

    fn warn(&mut self, now: Instant, kind: &'static str, message: fmt::Arguments<'_>) {
        self.warned.retain(|(_, time)| now - *time < WARNING_PERIOD);
        if self.warned.iter().all(|(given, _)| *given != kind) {
            self.warned.push((kind, now));
            tracing::warn!("on [{}], {message}", ["a", "b"][self.side]);
        }
    }
}

impl Outlet {
    /// Queues a PDU in the far side's protocol, if it has a form there.
    fn write(&mut self, header: Header, pdu: &Pdu<'_>) -> bool {
        let protocol = self.writer.protocol;
        let translated = protocol.header(header.exercise, header.timestamp);
        // Status bits mean something only from version 7 to version 7.
        let is_same_version = header.version == translated.version;
        let header = if is_same_version { header } else { translated };
        let too_new = protocol == Protocol::Dis6 && pdu.pdu_type().first_version() > Some(6);
        let mut bytes = Vec::new();
        let (writer, frame) = (&self.writer, &self.frame);
        let is_written = match pdu.pdu_type() {
            _ if too_new => false,
            // These two are laid out differently in version 7.
            PduType::TRANSMITTER | PduType::ACTION_REQUEST_R if !is_same_version => {
                let write = |body| writer.encode_body(header, &body, frame, &mut bytes);
                pdu.body().is_ok_and(write)
            }
            _ => writer.encode(header, pdu, frame, &mut bytes),
        };
        if !is_written {
            return false;
        }
        self.counts.pdus_out += 1;
        match self.datagrams.last_mut() {
            Some(open)
                if self.bundle
                    && open.len().next_multiple_of(8) + bytes.len() <= BUNDLE_BYTES_MAX =>
            {
                open.resize(open.len().next_multiple_of(8), 0);
                open.append(&mut bytes);
            }
            _ => self.datagrams.push(bytes),
        }
        true
    }
}
