//! A radar's beams, and its Emission PDUs.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use cgf_executive::{BlockId, Time};
use cgf_pdu::{Beam, Body, Emission, EmitterSystem, EntityId};
use serde::{Deserialize, Serialize};

use super::may_send;
use crate::catalog::{Seeker, Sensor};
use crate::combat::{Combat, Context};
use crate::world::{EntityView, World};

/// The functions of beams in SISO-REF-010.
pub(super) const SEARCH: u8 = 1;
pub(super) const TRACKING: u8 = 4;
pub(super) const ILLUMINATION: u8 = 7;
const HEARTBEAT_S: f64 = 5.0;
/// A beam that has turned this far is published again. It is half of a tracking beam's width too.
const TURN_RAD: f64 = std::f64::consts::PI / 180.0;
/// An enemy is tracked from this many times the range of the longest missile.
const TRACKING_SHARE: f64 = 1.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Radar {
    pub(super) entity: BlockId,
    /// What was last published, and when.
    shown: Option<(Time, Beams)>,
}

/// What the beams are doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Beams {
    is_on: bool,
    /// The tracked entity, with its azimuth to the right of the hull's heading, and its elevation.
    tracked: Option<(EntityId, [f64; 2])>,
    /// Whether it lights that entity up for a missile.
    is_guiding: bool,
}

impl Beams {
    fn is_like(&self, other: &Self) -> bool {
        let state = |it: &Self| (it.is_on, it.is_guiding, it.tracked.map(|(id, _)| id));
        let angles = |it: &Self| it.tracked.map_or([0.0; 2], |(_, angles)| angles);
        state(self) == state(other)
            && (0..2).all(|axis| (angles(self)[axis] - angles(other)[axis]).abs() < TURN_RAD)
    }

    /// Whether the beams for search, tracking and guidance are on.
    fn lit(&self) -> [bool; 3] {
        [self.is_on, self.tracked.is_some(), self.is_guiding]
    }
}

impl Radar {
    pub(super) fn new(entity: BlockId) -> Self {
        Self {
            entity,
            shown: None,
        }
    }

    /// Publishes the radar if it has news or owes a heartbeat, and then gives what it sent.
    pub(super) fn tick(
        &mut self,
        cx: &mut Context,
        combat: &Combat,
    ) -> Option<(EntityId, Vec<EmitterSystem>)> {
        let (world, beams) = (&*cx.world, self.beams(cx, combat));
        let is_same = self
            .shown
            .as_ref()
            .is_some_and(|(_, shown)| shown.is_like(&beams));
        let is_fresh =
            |(time, _): &(Time, Beams)| world.now().seconds_since(*time) < HEARTBEAT_S - 0.01;
        if is_same && self.shown.as_ref().is_some_and(is_fresh) {
            return None;
        }
        let before = self
            .shown
            .replace((world.now(), beams.clone()))
            .unwrap_or_default()
            .1;
        // Version 7 names a beam that has ended. Earlier versions leave it out.
        let ended = before
            .lit()
            .map(|was_lit| was_lit && cx.outbox.version() >= 7);
        let sensors = world
            .kind(self.entity)
            .sensors
            .iter()
            .filter(|it| it.emitter.is_some());
        let systems: Vec<_> = (1..)
            .zip(sensors)
            .filter_map(|(number, sensor)| system(number, sensor, &beams, ended))
            .collect();
        let (emitter, mut bytes) = (world.roster[self.entity].id, Vec::new());
        systems.iter().for_each(|system| system.encode(&mut bytes));
        if may_send(world, cx.outbox, 5) {
            let emission = Emission {
                emitter,
                event: Default::default(),
                // Every PDU has all the systems and beams, which makes it a full update.
                update: 0,
                count: systems.len() as u8,
                systems: &bytes,
            };
            cx.outbox.send_body(world, &Body::Emission(emission));
        }
        Some((emitter, systems))
    }

    fn beams(&self, cx: &Context, combat: &Combat) -> Beams {
        let (world, entity) = (&*cx.world, self.entity);
        if !world.radiates(entity) {
            return Beams::default();
        }
        let id = world.roster[entity].id;
        let guided = world.sky.missiles.iter().find(|it| {
            let guidance = world.catalog[it.shot.munition].guidance;
            it.shot.shooter == id
                && !it.is_blind
                && guidance.is_some_and(|it| it.seeker == Seeker::SemiActive)
        });
        let target = guided
            .map(|it| it.shot.target)
            .or_else(|| self.choose(cx, combat));
        let tracked = target
            .and_then(|id| EntityView::find(world, id))
            .map(|target| {
                let offset_m = target.foot - EntityView::local(world, entity).raised(1.0);
                let azimuth_rad = world.state(entity).turn_to_rad(offset_m.truncate());
                (
                    target.id,
                    [
                        azimuth_rad,
                        libm::atan2(offset_m.z, offset_m.truncate().length()),
                    ],
                )
            });
        Beams {
            is_on: true,
            tracked,
            is_guiding: guided.is_some() && tracked.is_some(),
        }
    }

    /// The aircraft in sight that the gunner is laying on, or else the nearest that it may soon fire at.
    fn choose(&self, cx: &Context, combat: &Combat) -> Option<EntityId> {
        let (world, entity) = (&*cx.world, self.entity);
        let (now, here, laid) = (
            world.now(),
            world.state(entity).position,
            combat.target(entity),
        );
        let reach_m = TRACKING_SHARE * missile_range_m(world, entity);
        let contacts = cx
            .sensing
            .threats(world, entity)
            .filter(|it| it.airborne && it.is_in_sight(now));
        let ranked =
            contacts.map(|it| (laid != Some(it.id), it.position(now).distance(here), it.id));
        let near = ranked.filter(|(_, range_m, _)| *range_m < reach_m);
        near.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map(|(.., id)| id)
    }
}

fn missile_range_m(world: &World, entity: BlockId) -> f64 {
    let munitions = world
        .kind(entity)
        .weapons
        .iter()
        .map(|weapon| &world.catalog[weapon.munition]);
    munitions
        .filter(|it| it.against.holds(true))
        .fold(0.0, |range_m, it| it.range_m.max(range_m))
}

/// A type's first emitter tracks and guides. Any others only search.
fn system(number: u8, sensor: &Sensor, beams: &Beams, ended: [bool; 3]) -> Option<EmitterSystem> {
    let emitter = sensor.emitter?;
    let (target, [azimuth_rad, elevation_rad]) = beams.tracked.unwrap_or_default();
    let pencil = [azimuth_rad, TURN_RAD, elevation_rad, TURN_RAD, 0.0];
    let fan = [
        0.0,
        sensor.field.to_radians() / 2.0,
        FRAC_PI_4 / 2.0,
        FRAC_PI_2 - FRAC_PI_4 / 2.0,
        0.0,
    ];
    let kinds = [(SEARCH, fan), (TRACKING, pencil), (ILLUMINATION, pencil)];
    let beams = (1..).zip(kinds).zip(beams.lit().into_iter().zip(ended));
    let beams = beams
        .take(if number == 1 { 3 } else { 1 })
        .filter(|(_, (is_lit, has_ended))| *is_lit || *has_ended);
    let beams = beams.map(|((number, (function, scan)), (is_lit, _))| {
        // An illuminator sends a continuous wave.
        let pulsed = f64::from(function != ILLUMINATION);
        Beam {
            number,
            signal: [
                emitter.frequency,
                0.0,
                emitter.power,
                emitter.prf * pulsed,
                pulsed,
            ]
            .map(|it| it as f32),
            scan: scan.map(|it| it as f32),
            function,
            is_off: !is_lit,
            targets: Vec::from_iter((is_lit && function != SEARCH).then_some(target)),
        }
    });
    Some(EmitterSystem {
        name: emitter.name,
        function: emitter.function,
        number,
        offset_m: [0.0; 3],
        beams: beams.collect(),
    })
}
