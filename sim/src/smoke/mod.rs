//! Making smoke with shells and with vehicles' launchers, and sharing clouds with other simulators.
//! The clouds themselves are part of the world, as they hide entities from each other.

use std::collections::BTreeMap;
use std::time::Duration;

use cgf_executive::BlockId;
use cgf_pdu::{Body, EntityId, EntityType, EnvironmentalProcess};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::catalog::{Payload, Screen};
use crate::driving::check_able;
use crate::events::EventData;
use crate::kernel::{Code, Refusal};
use crate::link::Outbox;
use crate::messages::{Burst, Duty};
use crate::world::{Cloud, Clouds, World};

/// A salvo is one grenade at each of these angles from the turret, which lands this far away.
const SALVO_RAD: [f64; 3] = [-0.7, 0.0, 0.7];
const THROW_M: f64 = 30.0;
const GRENADE: Screen = Screen {
    radius: 18.0,
    lasts: Duration::from_secs(75),
};
/// What another simulator's smoke shell makes here.
const FOREIGN_SHELL: Screen = Screen {
    radius: 40.0,
    lasts: Duration::from_secs(120),
};
/// The warheads of SISO-REF-010 that make smoke.
const SMOKE_WARHEADS: std::ops::Range<u16> = 2000..3000;
/// How often a cloud is published, and how long another simulator's cloud lasts with no news of it.
const HEARTBEAT_S: u64 = 3;
const TIMEOUT_S: f64 = 40.0;
/// The widest cloud that is taken from another simulator.
const RADIUS_MAX_M: f64 = 5_000.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Smoke {
    /// The salvos that each vehicle has fired, by the index of its block.
    fired: BTreeMap<usize, u8>,
    /// The number of our latest cloud.
    number: u16,
    is_ticking: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedSmoke {
    pub(crate) clouds: Clouds,
    pub(crate) launchers: Smoke,
}

impl Smoke {
    /// Begins a cloud of our own.
    pub(crate) fn release(
        &mut self,
        world: &mut World,
        outbox: &Outbox,
        at: DVec3,
        screen: Screen,
    ) {
        self.number = self.number % EntityId::MAX_NUMBER + 1;
        let id = EntityId {
            entity: self.number,
            ..outbox.link.node()
        };
        let cloud = Cloud {
            id: Some(id),
            is_ours: true,
            ..Cloud::new(at, world.now(), screen)
        };
        self.add(world, cloud);
    }

    fn add(&mut self, world: &mut World, cloud: Cloud) {
        world.clouds.add(cloud);
        world.keep_ticking(Duty::Smoke, &mut self.is_ticking);
    }

    pub(crate) fn salvos(&self, world: &World, entity: BlockId) -> u8 {
        let fired = self.fired.get(&entity.index()).copied().unwrap_or(0);
        world.kind(entity).smoke_salvos.saturating_sub(fired)
    }

    /// Gives an entity all its salvos back, or forgets one that is about to be removed.
    pub(crate) fn reload(&mut self, entity: BlockId) {
        self.fired.remove(&entity.index());
    }

    /// Fires a salvo towards a threat, or else the way that the turret points.
    pub(crate) fn fire_salvo(
        &mut self,
        world: &mut World,
        outbox: &Outbox,
        entity: BlockId,
        threat: Option<DVec2>,
    ) -> Result<(), Refusal> {
        check_able(world, entity, false)?;
        if world.kind(entity).smoke_salvos == 0 {
            let reason = format!("type {} has no smoke launchers", world.kind(entity).name);
            return Err(Refusal::of(Code::NoWeapon, reason));
        } else if self.salvos(world, entity) == 0 {
            return Err(Refusal::of(
                Code::NoAmmunition,
                "it has no smoke grenades left",
            ));
        }
        *self.fired.entry(entity.index()).or_default() += 1;
        let (state, turret) = (world.state(entity), world.bodies[entity].turret);
        let facing = DVec2::from_angle(-turret.value_at(world.now())).rotate(state.direction);
        let way = threat.map_or(facing, |at| (at - state.position).normalize_or(facing));
        for angle_rad in SALVO_RAD {
            let at = state.position + DVec2::from_angle(angle_rad).rotate(way) * THROW_M;
            let at = at.extend(world.terrain.z_m(at.into()));
            self.release(world, outbox, at, GRENADE);
        }
        world.emit(entity, EventData::Smoke);
        Ok(())
    }

    /// Begins a cloud where another simulator's smoke shell has burst.
    pub(crate) fn notice_burst(&mut self, world: &mut World, burst: &Burst) {
        if let Payload::Munition { warhead, .. } = burst.payload
            && SMOKE_WARHEADS.contains(&warhead)
            && !burst.result.is_dud()
            && burst.at.length() < 1e6
        {
            self.add(world, Cloud::new(burst.at, world.now(), FOREIGN_SHELL));
        }
    }

    /// Takes in another simulator's cloud, if it is smoke with a sphere near the arena.
    pub(crate) fn notice_process(&mut self, world: &mut World, process: &EnvironmentalProcess) {
        let is_smoke = (process.kind.kind, process.kind.category) == (4, 1);
        let sphere = process.first_sphere().filter(|_| is_smoke);
        let is_theirs = |cloud: &Cloud| !cloud.is_ours && cloud.id == Some(process.id);
        if process.status & EnvironmentalProcess::LAST != 0 {
            world.clouds.list.retain(|cloud| !is_theirs(cloud));
        } else if let Some((centre_m, radius_m)) = sphere
            && !world.roster.claims(process.id)
            && (0.0..=RADIUS_MAX_M).contains(&radius_m.into())
            && let Some((at, _)) = world.terrain.arena().from_geocentric(centre_m)
        {
            let cloud = Cloud {
                id: Some(process.id),
                is_ours: false,
                origin: at.into(),
                born: world.now(),
                radius_m: radius_m.into(),
                life_s: TIMEOUT_S,
                is_steady: true,
            };
            self.add(world, cloud);
        }
    }

    /// Publishes our clouds, and drops those that have faded.
    pub(crate) fn tick(&mut self, world: &mut World, outbox: &mut Outbox) {
        self.is_ticking = false;
        let now = world.now();
        for cloud in world.clouds.list.iter().filter(|cloud| cloud.is_ours) {
            let is_over = cloud.density(now) == 0.0;
            if is_over || (cloud.age_s(now) as u64).is_multiple_of(HEARTBEAT_S) {
                publish(world, outbox, cloud, is_over);
            }
        }
        world.clouds.list.retain(|cloud| cloud.density(now) > 0.0);
        if !world.clouds.list.is_empty() {
            world.keep_ticking(Duty::Smoke, &mut self.is_ticking);
        }
    }
}

/// Tells other simulators that all our clouds are gone.
pub(crate) fn withdraw_clouds(world: &World, outbox: &mut Outbox) {
    for cloud in world.clouds.list.iter().filter(|cloud| cloud.is_ours) {
        publish(world, outbox, cloud, true);
    }
}

fn publish(world: &World, outbox: &mut Outbox, cloud: &Cloud, is_last: bool) {
    let now = world.now();
    let centre_m = world.geocentric_m(world.clouds.centre(cloud, now));
    let process = EnvironmentalProcess {
        id: cloud.id.unwrap_or_default(),
        kind: EntityType {
            kind: 4,
            domain: 2,
            category: 1,
            ..EntityType::default()
        },
        model: 0,
        status: match is_last {
            true => EnvironmentalProcess::LAST,
            false => EnvironmentalProcess::ACTIVE,
        },
        count: 1,
        sequence: cloud.age_s(now) as u16,
        records: &EnvironmentalProcess::sphere(centre_m.into(), cloud.radius_m(now) as f32),
    };
    outbox.send_environment(world, &Body::EnvironmentalProcess(process));
}
