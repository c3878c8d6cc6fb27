//! IFF transponders: ours on the wire, and the codes of other simulators'.

use cgf_executive::{BlockId, Time};
use cgf_pdu::{Body, Iff};
use serde::{Deserialize, Serialize};

use super::may_send;
use crate::catalog::Transponder as Fitted;
use crate::link::Outbox;
use crate::motion::MotionModel;
use crate::world::{Sky, World};

/// A change is published within the first of these, and the whole state at the second.
const LOOK_S: f64 = 2.0;
const HEARTBEAT_S: f64 = 10.0;
/// The most codes of other simulators that are kept.
const HEARD_MAX: usize = 10_000;
const HUNDRED_FEET_M: f64 = 30.48;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Transponder {
    pub(super) entity: BlockId,
    look: Time,
    heartbeat: Time,
    /// Modes 3/A and C, as they were last published.
    shown: [u16; 2],
}

impl Transponder {
    pub(super) fn new(entity: BlockId, look: Time) -> Self {
        Self {
            entity,
            look,
            heartbeat: Time::ZERO,
            shown: [0; 2],
        }
    }

    pub(super) fn tick(&mut self, world: &World, outbox: &mut Outbox) {
        let (now, entity) = (world.now(), self.entity);
        if now < self.look {
            return;
        }
        self.look = now.plus_seconds(LOOK_S);
        let (id, body) = (world.roster[entity].id, &world.bodies[entity]);
        let modes = world.squawk(id).map_or([0; 2], |code| {
            let z_m = match body.model.flight() {
                Some(flight) if !flight.is_landed => {
                    flight.height_m(body.activity.from.position, f64::MIN, now)
                }
                _ => crate::world::EntityView::local(world, entity).foot.z,
            };
            let level = (z_m / HUNDRED_FEET_M).round();
            [
                Iff::swap_digits(code),
                (level.abs().min(2_047.0) as u16) << 1 | u16::from(level < 0.0),
            ]
            .map(|it| it | Iff::ON)
        });
        let has_changed = std::mem::replace(&mut self.shown, modes) != modes;
        if !has_changed && now < self.heartbeat || !may_send(world, outbox, 6) {
            return;
        }
        self.heartbeat = now.plus_seconds(HEARTBEAT_S);
        let iff = Iff {
            emitter: id,
            system: match world.kind(entity).transponder {
                Fitted::None | Fitted::Civil => [1, 3],
                Fitted::MarkXii => [1, 2],
                Fitted::Soviet => [3, 4],
            },
            options: [0, has_changed.into(), 0, 0],
            // The bits of modes 1, 2, 4 and S are set, as it does not have them. It has layer 1.
            status: [0b101_0110 | u8::from(modes[0] != 0), 0, 0b10, 0],
            modes: [0, 0, modes[0], 0, modes[1], 0],
            ..Iff::default()
        };
        outbox.send_body(world, &Body::Iff(iff));
    }
}

/// Takes in another simulator's transponder.
pub(crate) fn notice_iff(world: &mut World, iff: &Iff) {
    let (now, heard) = (world.link_now(), &mut world.sky.heard);
    if heard.len() >= HEARD_MAX {
        heard.retain(|(.., time)| now.seconds_since(*time) < Sky::SQUAWK_TIMEOUT_S);
    }
    match (
        heard.binary_search_by_key(&iff.emitter, |it| it.0),
        iff.squawk(),
    ) {
        (Ok(place), Some(code)) => heard[place] = (iff.emitter, code, now),
        (Ok(place), None) if iff.is_transponder() => drop(heard.remove(place)),
        (Err(place), Some(code)) if heard.len() < HEARD_MAX => {
            heard.insert(place, (iff.emitter, code, now))
        }
        _ => {}
    }
}
