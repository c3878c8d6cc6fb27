//! Scanning: what each sensor makes out, when its time comes.

use std::cell::LazyCell;

use cgf_executive::{BlockId, Priority};
use cgf_pdu::Force;
use glam::DVec2;

use super::census::{Census, Entry};
use super::coverage::Coverage;
use super::state::{Sensing, TICK_US, alert};
use super::surroundings::Surroundings;
use crate::catalog::{Damage, Sensor};
use crate::events::EventData;
use crate::kernel::{Purpose, Random, cohort};
use crate::messages::{CombatMessage, Contact, Source, are_enemies};
use crate::text::values::rounded;
use crate::world::{EntityView, World};

/// The part of a sensor's range at which it finds a person, and anything in cover.
const PERSON_SHARE: f64 = 0.4;
const HIDDEN_SHARE: f64 = 0.5;
/// The part of its range that a sensor keeps at night, unless it is thermal.
const NIGHT_SHARE: f64 = 0.25;
/// The chance that one scan misses a new contact at the very edge of its range.
const MISS_CHANCE: f64 = 0.7;
/// What is left of a scan's chance to find something that is in cover.
const HIDDEN_CHANCE: f64 = 0.15;

/// A turret begins a sweep of its sector every so many ticks.
const SWEEP_TICKS: u64 = 36;

/// Cohorts take their turns at different ticks.
fn is_due(sensor: &Sensor, entity: BlockId, tick: u64) -> bool {
    (tick + cohort(entity)).is_multiple_of(sensor.period.as_micros() as u64 / TICK_US)
}

impl Sensing {
    /// Handles the message that a tick has come, and says how many entities scanned.
    pub(crate) fn scan(&mut self, world: &mut World) -> usize {
        let tick = world.now().micros() / TICK_US;
        let (mut due, mut sweeping, mut covered) = (Vec::new(), Vec::new(), Coverage::default());
        for body in world
            .bodies
            .iter()
            .filter(|body| body.damage != Damage::Destroyed && body.model.carrier().is_none())
        {
            let kind = &world.catalog[body.kind];
            if (tick + body.id.index() as u64).is_multiple_of(SWEEP_TICKS)
                && (kind.has_turret() || kind.is_person())
            {
                sweeping.push(body.id);
            }
            let sensors = kind.sensors.iter();
            let ranges = sensors
                .filter(|sensor| is_due(sensor, body.id, tick))
                .map(|sensor| sensor.range);
            if let Some(range_m) = ranges.reduce(f64::max) {
                if world.tracker.len() > 0 {
                    covered.add(&body.sweep, range_m);
                }
                due.push(body.id);
            }
        }
        if !due.is_empty() {
            let (census, mut near) = (self.census(world, &covered), Surroundings::default());
            for &entity in &due {
                self.look_round(world, entity, &census, &mut near);
            }
        }
        for entity in sweeping {
            world.send(entity, Priority::Normal, CombatMessage::Sweep);
        }
        self.scanning = false;
        self.keep_scanning(world);
        due.len()
    }

    /// Everything that is in the fight, and that one of our sides would look for.
    fn census(&self, world: &World, covered: &Coverage) -> Census {
        let mut census = Census::default();
        let is_sought = |side: Force| self.sides[usize::from(side.0)] < world.roster.len();
        if self.sides.iter().all(|count| *count < world.roster.len()) {
            for identity in world.roster.iter() {
                let body = &world.bodies[identity.block];
                if body.damage != Damage::Destroyed && body.model.carrier().is_none() {
                    let (at, flies) = (world.state(body.id).position, !body.model.is_grounded());
                    census.add(
                        identity.force.side(),
                        Entry {
                            id: identity.id,
                            at,
                            flies,
                        },
                    );
                }
            }
        }
        if world.tracker.len() > 0 {
            let tracks = world.tracker.in_columns(covered.columns(world));
            let tracks = tracks.filter(|track| track.can_be_sensed());
            let tracks = tracks.filter(|track| is_sought(track.force.side()));
            for other in tracks.filter_map(|track| EntityView::remote(world, track)) {
                if other.damage != Damage::Destroyed && !other.is_hidden {
                    let (id, at, flies) = (other.id, other.position(), other.airborne);
                    census.add(other.side, Entry { id, at, flies });
                }
            }
        }
        census.sort();
        census
    }

    fn look_round(
        &mut self,
        world: &mut World,
        entity: BlockId,
        census: &Census,
        near: &mut Surroundings,
    ) {
        let (now, tick) = (world.now(), world.now().micros() / TICK_US);
        let mut ranges_m = [0.0_f64; 2];
        for sensor in world
            .kind(entity)
            .sensors
            .iter()
            .filter(|sensor| is_due(sensor, entity, tick))
        {
            for (range_m, airborne) in ranges_m.iter_mut().zip([false, true]) {
                *range_m =
                    range_m.max(self.reach_m(sensor) * f64::from(sensor.sees.holds(airborne)));
            }
        }
        // An aircraft may be standing on the ground.
        ranges_m[1] = ranges_m[1].max(ranges_m[0]);
        let (side, at) = (
            world.roster[entity].force.side(),
            world.state(entity).position,
        );
        near.gather(world, census, side, at, ranges_m);
        if near.is_empty() && self.knowledge.get(entity).is_none() {
            return;
        }

        let me = EntityView::local(world, entity);
        let mut random = Random::at(self.seed, Purpose::Scan, me.id, now);
        let mut news = false;
        for id in near.choose(world, self.contacts(entity, now), at, &mut random) {
            let other = EntityView::find(world, id).filter(|other| !other.is_hidden);
            let Some(seen) =
                other.and_then(|other| self.look(world, entity, [&me, &other], near, &mut random))
            else {
                continue;
            };
            let knowledge = self.knowledge(entity);
            let is_first = knowledge
                .find(id)
                .is_none_or(|known| known.sight_until.is_none());
            news |= knowledge.learn(&seen, now);
            if is_first && !seen.destroyed {
                let target = world.name_of(id);
                let [x, y] = [seen.at.x, seen.at.y].map(|m| rounded(m, 1));
                world.emit(
                    entity,
                    EventData::Detected {
                        target,
                        x,
                        y,
                        observer_id: me.id.to_string(),
                        target_id: id.to_string(),
                    },
                );
            }
        }
        if self.knowledge.get(entity).is_some() {
            self.knowledge[entity].age(side, now);
            self.report(world, entity, news);
        }
        if news {
            alert(world, entity);
        }
    }

    fn reach_m(&self, sensor: &Sensor) -> f64 {
        match sensor.radar {
            true => sensor.range,
            false if self.is_night && !sensor.thermal => {
                (NIGHT_SHARE * sensor.range).min(self.visibility_m)
            }
            false => sensor.range.min(self.visibility_m),
        }
    }

    /// What the sensors that are due make of another entity, if they find it.
    fn look(
        &self,
        world: &World,
        entity: BlockId,
        [me, other]: [&EntityView; 2],
        near: &Surroundings,
        random: &mut Random,
    ) -> Option<Contact> {
        const LIFE_FORM: u8 = 3;
        let (now, tick) = (world.now(), world.now().micros() / TICK_US);
        let known = self.contact(entity, other.id, now);
        // Every sensor is turned on a contact that is in sight, or has given itself away by firing.
        let is_marked = known.is_some_and(|known| known.attacker || known.is_in_sight(now));
        let size = if other.dis.kind == LIFE_FORM {
            PERSON_SHARE
        } else {
            1.0
        };
        let distance_m = me.foot.distance(other.foot);
        let facing =
            DVec2::from_angle(-world.bodies[entity].turret.value_at(now)).rotate(me.direction);
        let cosine = facing.dot((other.position() - me.position()).normalize_or(facing));
        let covers = |sensor: &&Sensor| {
            let is_in_view = is_marked
                || sensor.field >= 360.0
                || cosine >= libm::cos((sensor.field / 2.0).to_radians());
            is_due(sensor, entity, tick)
                && is_in_view
                && (!sensor.radar || !world.sky.silent.contains(&entity.index()))
                && sensor.sees.holds(other.airborne)
                && distance_m <= self.reach_m(sensor).min(sensor.range * size)
        };
        let finds = |sensor: &Sensor, luck: f64, (share, keenness): (f64, f64)| {
            let part = distance_m / (sensor.range * share).min(self.reach_m(sensor));
            is_marked || part <= 1.0 && luck < keenness * (1.0 - MISS_CHANCE * part)
        };
        // Luck is drawn first, as a sensor that would miss a target in the open needs no sight line.
        let sensors = world.kind(entity).sensors.iter().filter(covers);
        let sensors = sensors
            .map(|sensor| (sensor, random.between(0.0, 1.0)))
            .filter(|(sensor, luck)| finds(sensor, *luck, (size, 1.0)));
        // The ground does not change, so two that have not moved since the last scan are still in sight.
        let is_as_before = |known: &Contact| {
            let body = &world.bodies[entity];
            (known.source, known.at) == (Source::Seen, other.foot)
                && known.is_in_sight(now)
                && body.activity.is_rest()
                && body.activity.start <= known.time
                && body.model.is_grounded()
                && !world.kind(entity).sensors.iter().any(|it| it.radar)
        };
        // The beam of a radar that is an emitter bends with the air, and reaches beyond the horizon.
        let (in_sight, in_beam) = (
            LazyCell::new(|| known.is_some_and(is_as_before) || me.sees(world, other)),
            LazyCell::new(|| me.is_in_radar_sight(world, other)),
        );
        let mut sensors = sensors
            .filter(|(sensor, _)| {
                if sensor.emitter.is_some() {
                    *in_beam
                } else {
                    *in_sight
                }
            })
            .peekable();
        sensors.peek()?;
        let is_screened = me.is_screened_by(world, &near.clouds, other);
        let sensors = sensors.filter(|(sensor, _)| sensor.radar || !is_screened);

        let is_hidden = !is_marked && other.is_in_cover(world, me);
        let (share, keenness) = if is_hidden {
            (size * HIDDEN_SHARE, HIDDEN_CHANCE)
        } else {
            (size, 1.0)
        };
        let mut found: Option<(&Sensor, bool)> = None;
        for (sensor, luck) in sensors {
            if finds(sensor, luck, (share, keenness)) {
                // A radar asks the transponder, and an enemy does not answer.
                let answers =
                    || !are_enemies(me.side, other.side) && world.squawk(other.id).is_some();
                let identifies = distance_m <= sensor.identify_m() * share
                    || sensor.emitter.is_some() && answers()
                    || known.is_some_and(|known| known.attacker);
                found = Some((
                    sensor,
                    identifies || found.is_some_and(|(_, identified)| identified),
                ));
            }
        }
        let (sensor, identifies) = found?;
        Some(Contact {
            id: other.id,
            source: Source::Seen,
            time: now,
            at: other.foot,
            velocity_mps: other.velocity_mps,
            airborne: other.airborne,
            identity: identifies.then_some((other.side, other.guise)),
            destroyed: other.damage == Damage::Destroyed,
            attacker: false,
            sight_until: Some((now + sensor.period).plus_seconds(0.1)),
        })
    }
}
