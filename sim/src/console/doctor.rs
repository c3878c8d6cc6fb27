//! `peers` and `doctor`: why somebody, on either side, might be seeing nothing.

use std::time::Duration;

use cgf_pdu::Protocol;
use cgf_terrain::{Geodetic, Position};
use glam::DVec2;
use serde::Serialize;

use super::health::FileFailure;
use super::remote_units::PeerRadios;
use crate::catalog::TypePrefix;
use crate::exercise::Exercise;
use crate::kernel::as_map;
use crate::link::{Fault, Peer};
use crate::text::values::rounded;
use crate::world::World;

/// The most senders that one kind of finding is made about.
const SENDERS_MAX: usize = 5;
/// The most tracks that are compared with our ground.
const TRACKS_MAX: usize = 10_000;
/// Ground that differs by more than this shows in the other side's picture.
const HEIGHT_TOLERANCE_M: f64 = 3.0;

/// What only the program knows about the network and itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkReport {
    /// What is sent, and where to.
    pub description: String,
    /// The files that have failed.
    pub failures: Vec<FileFailure>,
    /// Whether nothing can leave this machine.
    pub loopback: bool,
    /// Datagrams that the system refused to send.
    pub send_errors: u64,
    /// Why the latest was refused.
    pub last_send_error: Option<String>,
    /// Datagrams that the system threw away because they were not read in time.
    pub overflows: u64,
    /// How far the simulation is behind the clock.
    pub lag: Duration,
    /// Link seconds to a real second, if the program has a clock.
    pub speed: Option<f64>,
    /// The CPU time that the program has used.
    pub cpu: Duration,
    /// Its resident memory.
    pub resident_bytes: u64,
}

/// One sender.
#[derive(Serialize)]
pub(super) struct PeerRow {
    address: String,
    version: Option<u8>,
    exercise: Option<u8>,
    /// Each is `SITE:APPLICATION`.
    applications: Vec<String>,
    pdus: u64,
    /// PDUs a second.
    rate: f64,
    /// The seconds by which the sender's timestamps are ahead of ours.
    clock_offset: Option<f64>,
    silent_for: f64,
    /// How often each fault was seen.
    #[serde(serialize_with = "as_map")]
    faults: Vec<(&'static str, u64)>,
    #[serde(flatten)]
    radios: PeerRadios,
}

pub(super) fn peers(exercise: &Exercise) -> Vec<PeerRow> {
    let now = exercise.world.link_now();
    let mut radios = PeerRadios::of_all(exercise);
    let row = |(address, peer): (&String, &Peer)| {
        let (applications, faults) = (peer.applications.iter(), peer.faults.iter());
        PeerRow {
            address: address.clone(),
            version: peer.version,
            exercise: peer.exercise,
            applications: applications
                .map(|(site, number)| format!("{site}:{number}"))
                .collect(),
            pdus: peer.pdus,
            rate: rounded(peer.rate(now), 1),
            clock_offset: peer
                .clock_offset_us
                .map(|offset_us| rounded(offset_us as f64 / 1e6, 3)),
            silent_for: rounded(now.seconds_since(peer.heard), 1),
            faults: faults
                .map(|(fault, (count, _))| (fault.code(), *count))
                .collect(),
            radios: radios.remove(address.as_str()).unwrap_or_default(),
        }
    };
    exercise.inbox.peers.iter().map(row).collect()
}

#[derive(Serialize)]
struct Finding {
    code: &'static str,
    advice: String,
}

#[derive(Default, Serialize)]
#[serde(transparent)]
struct Findings {
    list: Vec<Finding>,
}

impl Findings {
    fn add(&mut self, code: &'static str, advice: impl Into<String>) {
        let alike = self.list.iter().filter(|finding| finding.code == code);
        if alike.count() < SENDERS_MAX {
            let advice = advice.into();
            self.list.push(Finding { code, advice });
        }
    }
}

/// The reply to `doctor`.
#[derive(Serialize)]
pub(super) struct Diagnosis {
    sending: String,
    protocol: Protocol,
    exercise: u8,
    site: u16,
    application: u16,
    pdus_out: u64,
    pdus_in: u64,
    arena: String,
    local_entities: usize,
    /// The mean position of our entities, if there are any.
    entities_around: Option<String>,
    cached_patches: usize,
    patch_evictions: u64,
    findings: Findings,
}

pub(super) fn doctor(exercise: &Exercise, report: &LinkReport) -> Diagnosis {
    let (world, link) = (&exercise.world, &exercise.outbox.link);
    let mut findings = Findings::default();
    for FileFailure { part, reason } in &report.failures {
        let (code, meaning) = part.finding();
        findings.add(code, format!("{reason}; {meaning}"));
    }
    examine_sending(exercise, report, &mut findings);
    examine_peers(exercise, &mut findings);
    examine_tracks(world, &mut findings);
    examine_munitions(exercise, &mut findings);
    let arena = world.terrain.arena();
    let place = |at: DVec2| {
        let place = Geodetic::from_geocentric(world.geocentric_m(at).into());
        format!(
            "{}, {:.0} m above the ellipsoid",
            in_degrees(place),
            place.alt_m
        )
    };
    let positions = world
        .roster
        .iter()
        .map(|identity| world.state(identity.block).position);
    let middle = positions.sum::<DVec2>() / world.roster.len() as f64;
    let ([width_m, height_m], cache) = (arena.size_m(), world.terrain.cache_stats());
    let center = in_degrees(arena.center());
    Diagnosis {
        sending: report.description.clone(),
        protocol: link.protocol,
        exercise: link.exercise,
        site: link.site,
        application: link.application,
        pdus_out: exercise.outbox.pdus,
        pdus_in: exercise.inbox.counts.pdus,
        arena: format!("{width_m:.0} by {height_m:.0} m around {center}"),
        local_entities: world.roster.len(),
        entities_around: middle.is_finite().then(|| place(middle)),
        cached_patches: cache.patches,
        patch_evictions: cache.evictions,
        findings,
    }
}

/// A place to about a decimetre, for people.
fn in_degrees(place: Geodetic) -> Position {
    let [lat_deg, lon_deg] = [place.lat_deg, place.lon_deg].map(|it| rounded(it, 6));
    Position::Geographic(Geodetic::new(lat_deg, lon_deg, 0.0))
}

fn examine_sending(exercise: &Exercise, report: &LinkReport, findings: &mut Findings) {
    if report.loopback {
        let advice = "nothing leaves this machine, as the node is still on loopback; set network.interface to join a LAN";
        findings.add("loopback", advice);
    }
    if let Some(cause) = &report.last_send_error {
        let count = report.send_errors;
        findings.add(
            "send_errors",
            format!("{count} datagrams could not be sent, most lately because: {cause}"),
        );
    }
    if report.overflows > 0 {
        let count = report.overflows;
        let advice = format!(
            "the system dropped {count} datagrams that were not read in time; raise net.core.rmem_max"
        );
        findings.add("overflows", advice);
    }
    if exercise.updates.shedding > 0 {
        let advice = "the node cannot keep up, and publishes less than its thresholds ask; set network.bundle, or share the entities among several nodes";
        findings.add("overloaded", advice);
    }
    if exercise.world.roster.len() == 0 {
        findings.add(
            "no_entities",
            "this node has no entities, so others see nothing of it",
        );
    }
    if exercise.outbox.is_silent(&exercise.world) {
        let advice = "a Stop PDU has told the node to send no states; a Start, `pause` or `resume` ends that";
        findings.add("silenced", advice);
    }
    if exercise.world.executive.is_paused() {
        findings.add(
            "paused",
            "the node is paused, so its entities are frozen; `resume` starts it",
        );
    }
}

fn examine_peers(exercise: &Exercise, findings: &mut Findings) {
    let peers = &exercise.inbox.peers;
    if peers.iter().next().is_none() {
        let advice = "nobody has been heard; compare network.port, network.interface and network.address with theirs, and look for a firewall";
        findings.add("silence", advice);
    }
    let ours = exercise.outbox.protocol();
    for (address, peer) in peers.iter() {
        for (fault, (count, cause)) in &peer.faults {
            if *fault != Fault::ZeroLength {
                findings.add(
                    fault.code(),
                    format!("from {address}, {count} times: {cause}"),
                );
            }
        }
        let advice = match (ours, peer.version) {
            (Protocol::Dis7, Some(4..=6)) => {
                "may ignore our version 7; try network.protocol = \"dis6\""
            }
            (Protocol::Dis6, Some(7)) => {
                "may ignore our version 6; try network.protocol = \"dis7\""
            }
            _ => continue,
        };
        let version = peer.version.unwrap_or_default();
        findings.add(
            "other_version",
            format!("{address} sends DIS version {version}, and {advice}"),
        );
    }
}

fn examine_tracks(world: &World, findings: &mut Findings) {
    let (arena, now) = (world.terrain.arena(), world.link_now());
    let (mut outside, mut heights_m) = (Vec::new(), Vec::new());
    for track in world.tracker.iter().take(TRACKS_MAX) {
        let position_m = track.position_m(now);
        match arena.from_geocentric(position_m.into()) {
            Some(([x, y, alt_m], _)) if arena.contains([x, y]) => {
                if track.entity_type.domain == 1 {
                    heights_m.push(alt_m - world.terrain.ground([x, y]).alt_m());
                }
            }
            _ => outside.push(position_m),
        }
    }
    if let Some(&first) = outside.first() {
        let place = Position::Geographic(Geodetic::from_geocentric(first.into()));
        let distance_km = first.distance(arena.center().to_geocentric().into()) / 1e3;
        let advice = format!(
            "{} remote entities are outside our arena, one at {place}, {distance_km:.0} km from its centre; move the scenario's terrain there",
            outside.len()
        );
        findings.add("far_away", advice);
    }
    heights_m.sort_by(f64::total_cmp);
    let median_m = heights_m.get(heights_m.len() / 2);
    if let Some(median_m) =
        median_m.filter(|m| (*m - world.height_offset_m).abs() > HEIGHT_TOLERANCE_M)
    {
        let off_m = median_m - world.height_offset_m;
        let side = if off_m > 0.0 { "above" } else { "below" };
        let advice = format!(
            "remote land entities are {:.1} m {side} our ground; `set terrain.height_offset {median_m:.1}` would match them",
            off_m.abs()
        );
        findings.add("height", advice);
    }
}

fn examine_munitions(exercise: &Exercise, findings: &mut Findings) {
    let world = &exercise.world;
    for unknown in exercise.combat.unknown.recent(world.link_now()) {
        let (dis, count) = (unknown.dis, unknown.detonations);
        let words = world.type_names.describe(dis);
        let (name, prefix) = (
            &world.catalog[unknown.counted_as].name,
            TypePrefix::family(dis),
        );
        let advice = format!(
            "munition {dis} ({words}) is in no table, so its {count} detonations counted as `{name}`; \
            add the line also = [\"{prefix}\"] to a [[munition]] with the name of the one that it is like"
        );
        findings.add("unknown_munition", advice);
    }
}
