//! Totals, in memory that does not grow with the length of a capture.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::time::Duration;

use cgf_pdu::{Appearance, EntityId, Malformed, Pdu, PduType, Protocol, Received};
use cgf_terrain::Geodetic;
use cgf_text::values::rounded;
use cgf_wire::capture::Datagram;
use cgf_wire::network::Address;
use cgf_wire::traffic::SimnetFrame;
use serde_json::{Value, json};

/// The most entities that are counted.
const ENTITIES_MAX: usize = 4_000_000;
/// The most rows of senders.
const SENDERS_MAX: usize = 256;

/// A source, whether it speaks SIMNET, its version, and its exercise.
type Sender = (Option<Address>, bool, u8, u8);

#[derive(Default)]
pub struct Summary {
    pub datagrams: u64,
    pub pdus: u64,
    malformed: Fault,
    implausible: Fault,
    /// PDUs whose length field was 0.
    zero_length: u64,
    entities: HashSet<EntityId>,
    types: BTreeMap<PduType, u64>,
    senders: BTreeMap<Sender, u64>,
    /// The earliest and the latest time.
    span: Option<[Duration; 2]>,
    /// The least and the greatest latitude, longitude and height.
    bounds: Option<[[f64; 3]; 2]>,
}

/// How often a kind of fault occurred, and its first case.
#[derive(Default)]
struct Fault {
    count: u64,
    first: Option<String>,
}

impl Fault {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(describe);
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.count)?;
        self.first
            .iter()
            .try_for_each(|first| write!(f, " (first: {first})"))
    }
}

impl Summary {
    pub fn add(
        &mut self,
        datagram: &Datagram,
        received: &Result<Received<'_>, Malformed>,
        frame: &SimnetFrame,
    ) {
        let [first, last] = self.span.get_or_insert([datagram.time; 2]);
        (*first, *last) = (datagram.time.min(*first), datagram.time.max(*last));
        let received = match received {
            Ok(received) => received,
            Err(fault) => return self.malformed.add(|| fault.to_string()),
        };
        self.pdus += 1;
        self.zero_length += u64::from(received.zero_length);
        *self.types.entry(received.pdu.pdu_type()).or_default() += 1;
        let simnet = Protocol::of(received.bytes) == Some(Protocol::Simnet);
        let sender = (
            datagram.source,
            simnet,
            received.header.version,
            received.header.exercise,
        );
        if self.senders.len() < SENDERS_MAX || self.senders.contains_key(&sender) {
            *self.senders.entry(sender).or_default() += 1;
        }
        let Pdu::EntityState(state) = &received.pdu else {
            return;
        };
        if self.entities.len() < ENTITIES_MAX {
            self.entities.insert(state.id);
        }
        match state.kinematics.check() {
            _ if state.appearance.has(Appearance::DEACTIVATED) => {}
            Err(why) => self.implausible.add(|| format!("{}: {why}", state.id)),
            Ok(()) if simnet && !frame.placed => {}
            Ok(()) => {
                let Geodetic {
                    lat_deg,
                    lon_deg,
                    alt_m,
                } = Geodetic::from_geocentric(state.kinematics.position_m);
                let at = [lat_deg, lon_deg, alt_m];
                let [least, greatest] = self.bounds.get_or_insert([at; 2]);
                *least = std::array::from_fn(|axis| least[axis].min(at[axis]));
                *greatest = std::array::from_fn(|axis| greatest[axis].max(at[axis]));
            }
        }
    }

    fn duration_s(&self) -> f64 {
        self.span
            .map_or(0.0, |[first, last]| (last - first).as_secs_f64())
    }

    pub fn to_json(&self) -> Value {
        let sender = |(&(source, simnet, version, exercise), pdus): (&Sender, &u64)| {
            let source = source.map(|source| source.to_string());
            json!({ "source": source, "protocol": protocol(simnet), "version": version, "exercise": exercise, "pdus": pdus })
        };
        let range = |axis: usize| {
            self.bounds
                .map(|ends| ends.map(|end| rounded(end[axis], 7)))
        };
        json!({
            "datagrams": self.datagrams,
            "pdus": self.pdus,
            "malformed": self.malformed.count,
            "entities": self.entities.len(),
            "implausible": self.implausible.count,
            "zero_length": self.zero_length,
            "duration": self.duration_s(),
            "lat": range(0),
            "lon": range(1),
            "alt": range(2),
            "types": self.types.iter().map(|(name, &count)| (name.to_string(), count)).collect::<Value>(),
            "senders": self.senders.iter().map(sender).collect::<Value>(),
        })
    }
}

fn protocol(simnet: bool) -> &'static str {
    if simnet { "simnet" } else { "dis" }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "datagrams    {} in {:.1} s",
            self.datagrams,
            self.duration_s()
        )?;
        writeln!(f, "pdus         {}", self.pdus)?;
        writeln!(f, "malformed    {}", self.malformed)?;
        write!(f, "entities     {}", self.entities.len())?;
        if self.entities.len() == ENTITIES_MAX {
            write!(f, " or more")?;
        }
        if self.implausible.count > 0 {
            write!(f, "\nimplausible  {}", self.implausible)?;
        }
        if self.zero_length > 0 {
            write!(
                f,
                "\nlength 0     {} (some receivers will refuse these)",
                self.zero_length
            )?;
        }
        if let Some([[south, west, low], [north, east, high]]) = self.bounds {
            write!(
                f,
                "\nwhere        latitude {south:.4} to {north:.4}, longitude {west:.4} to {east:.4}, {low:.0} to {high:.0} m above the ellipsoid"
            )?;
        }
        for (index, (pdu_type, count)) in self.types.iter().enumerate() {
            let title = if index == 0 { "types" } else { "" };
            write!(f, "\n{title:12} {count:<9} {pdu_type}")?;
        }
        for (index, (&(source, simnet, version, exercise), count)) in
            self.senders.iter().enumerate()
        {
            let title = if index == 0 { "senders" } else { "" };
            write!(
                f,
                "\n{title:12} {count:<9} {}{version}, exercise {exercise}",
                protocol(simnet)
            )?;
            source
                .iter()
                .try_for_each(|source| write!(f, ", from {source}"))?;
        }
        Ok(())
    }
}
