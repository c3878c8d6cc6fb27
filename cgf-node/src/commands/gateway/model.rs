//! What the far side believes about each entity, and when it must be told more.
//!
//! The far side's view of an entity can drift for two reasons: the gateway held a state back, or
//! SIMNET dropped the acceleration and rotation. The sender knows of neither, so the gateway sends
//! states on its behalf.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use cgf_pdu::{
    Algorithm, Appearance, Articulation, EntityId, EntityState, EntityStateUpdate, Header,
    Kinematics, Parameter, Timestamp,
};
use cgf_wire::network::Address;
use cgf_wire::traffic::distance_m;

use super::settings::DirectionSettings;

/// The most entities that are modelled. The states of further entities cross unchanged.
const ENTITIES_MAX: usize = 2_000_000;
/// How long after its last state the gateway goes on speaking for an entity.
const SPEAKS_FOR: Duration = Duration::from_secs(6);
/// How long a silent entity is remembered. This is longer than the timeout of a stationary entity.
const REMEMBERS: Duration = Duration::from_secs(150);
/// Timestamps that disagree with the arrival times by more than this are not believed.
const JITTER_MAX_S: f64 = 2.0;

/// An exercise and an entity in it.
type Key = (u8, EntityId);

struct Entity {
    /// The latest state, without its parameter records.
    state: EntityState<'static>,
    parameters: Vec<Parameter>,
    header: Header,
    source: Address,
    heard: Instant,
    /// The kinematics that the far side extrapolates.
    believed: Kinematics,
    /// The time from `believed` to `state`; negative if the gateway has spoken since.
    believed_age_s: f64,
    /// The turret and gun that the far side has.
    believed_parts_rad: [f32; 2],
    /// When the far side was last told.
    told: Instant,
    /// Whether the far side has not been told of `state`.
    held: bool,
}

pub struct Model {
    entities: BTreeMap<Key, Entity>,
    rules: Rules,
}

struct Rules {
    /// Whether states within the thresholds are held back.
    thins: bool,
    /// Whether the far side extrapolates by velocity alone.
    first_order: bool,
    position_m: f64,
    orientation_rad: f64,
    heartbeat: Duration,
}

impl Model {
    pub fn new(settings: &DirectionSettings, first_order: bool) -> Self {
        let rules = Rules {
            thins: settings
                .position_threshold
                .or(settings.orientation_threshold)
                .is_some(),
            first_order,
            position_m: settings.position_threshold.unwrap_or(1.0),
            orientation_rad: settings.orientation_threshold.unwrap_or(3.0).to_radians(),
            heartbeat: settings.heartbeat,
        };
        Self {
            entities: BTreeMap::new(),
            rules,
        }
    }

    /// Whether the far side needs whole states, and cannot be given updates as they come.
    pub fn needs_whole_states(&self) -> bool {
        self.rules.thins || self.rules.first_order
    }

    /// The whole state that an update stands for, if the entity is known.
    pub fn completed<'a>(
        &self,
        exercise: u8,
        update: &EntityStateUpdate<'a>,
    ) -> Option<EntityState<'a>> {
        let last = self.entities.get(&(exercise, update.id))?.state;
        let EntityStateUpdate {
            appearance,
            parameters,
            ..
        } = *update;
        Some(EntityState {
            kinematics: update.applied_to(&last.kinematics),
            appearance,
            parameters,
            ..last
        })
    }

    /// Forgets an entity, and gives its last state if the far side knew of it.
    pub fn remove(&mut self, exercise: u8, id: EntityId) -> Option<EntityState<'static>> {
        self.entities
            .remove(&(exercise, id))
            .map(|entity| entity.state)
    }

    /// Records a state, and says whether the state should cross.
    pub fn hear(
        &mut self,
        now: Instant,
        source: Address,
        header: Header,
        state: &EntityState<'_>,
    ) -> bool {
        let (key, rules) = ((header.exercise, state.id), &self.rules);
        if state.appearance.has(Appearance::DEACTIVATED) || state.kinematics.check().is_err() {
            self.entities.remove(&key);
            return true;
        }
        let mut fresh = Entity::new(now, source, header, state, rules);
        let Some(entity) = self.entities.get_mut(&key) else {
            if self.entities.len() < ENTITIES_MAX {
                self.entities.insert(key, fresh);
            }
            return true;
        };
        let arrival_s = (now - entity.heard).as_secs_f64();
        let stamped_s = header.timestamp.micros_since(entity.header.timestamp) as f64 / 1e6;
        let believable = stamped_s != 0.0 && (stamped_s - arrival_s).abs() <= JITTER_MAX_S;
        if believable && stamped_s < 0.0 {
            return !rules.thins;
        }
        let age_s = entity.believed_age_s + if believable { stamped_s } else { arrival_s };
        let look = |state: &EntityState<'_>| {
            (
                state.appearance,
                state.marking,
                state.force,
                state.entity_type,
            )
        };
        let turned = (fresh
            .believed_parts_rad
            .iter()
            .zip(entity.believed_parts_rad))
        .any(|(now, then)| f64::from(now - then).abs() > rules.orientation_rad);
        // The far side may extrapolate the turret too.
        let slew = |parts| Articulation::find(parts, Articulation::TURRET_AZIMUTH_RATE);
        let crosses = !rules.thins
            || turned
            || slew(state.parameters) != slew(&entity.parameters)
            || look(state) != look(&entity.state)
            || now - entity.told >= rules.heartbeat
            || rules.exceeded(&entity.believed.after(age_s), &state.kinematics);
        if !crosses {
            (fresh.believed, fresh.believed_age_s) = (entity.believed, age_s);
            (fresh.believed_parts_rad, fresh.told, fresh.held) =
                (entity.believed_parts_rad, entity.told, true);
        }
        *entity = fresh;
        crosses
    }

    /// Calls `tell` with a state for each entity that the far side has drifted from.
    pub fn tick(&mut self, now: Instant, mut tell: impl FnMut(Address, Header, &EntityState<'_>)) {
        let rules = &self.rules;
        self.entities.retain(|_, entity| {
            let silence = now - entity.heard;
            let sender_keeps_up = !entity.held
                && entity.believed_age_s == 0.0
                && entity.believed == moving(&entity.state);
            if sender_keeps_up || silence > SPEAKS_FOR && !entity.held {
                return silence < REMEMBERS;
            }
            let silence_s = silence.min(SPEAKS_FOR).as_secs_f64();
            let kinematics = moving(&entity.state).after(silence_s);
            let due = entity.held && (now - entity.told >= rules.heartbeat || silence > SPEAKS_FOR);
            if due
                || rules.exceeded(
                    &entity.believed.after(entity.believed_age_s + silence_s),
                    &kinematics,
                )
            {
                let stamp = entity.header.timestamp;
                let later = Timestamp::from_micros(
                    stamp.micros() + (silence_s * 1e6) as i64,
                    stamp.is_absolute(),
                );
                let timestamp = if stamp.0 <= 1 { stamp } else { later };
                let state = EntityState {
                    kinematics,
                    parameters: &entity.parameters,
                    ..entity.state
                };
                tell(
                    entity.source,
                    Header {
                        timestamp,
                        ..entity.header
                    },
                    &state,
                );
                (entity.believed, entity.believed_age_s) = (rules.as_believed(&state), -silence_s);
                (entity.believed_parts_rad, entity.told, entity.held) =
                    (parts_rad(&entity.parameters), now, false);
            }
            true
        });
    }
}

impl Entity {
    /// An entity whose latest state the far side has.
    fn new(
        now: Instant,
        source: Address,
        header: Header,
        state: &EntityState<'_>,
        rules: &Rules,
    ) -> Self {
        let EntityState {
            id,
            force,
            entity_type,
            alternative_type,
            kinematics,
            appearance,
            marking,
            capabilities,
            ..
        } = *state;
        Self {
            state: EntityState {
                id,
                force,
                entity_type,
                alternative_type,
                kinematics,
                appearance,
                marking,
                capabilities,
                ..EntityState::default()
            },
            parameters: state.parameters.to_vec(),
            header,
            source,
            heard: now,
            believed: rules.as_believed(state),
            believed_age_s: 0.0,
            believed_parts_rad: parts_rad(state.parameters),
            told: now,
            held: false,
        }
    }
}

impl Rules {
    fn as_believed(&self, state: &EntityState<'_>) -> Kinematics {
        let motion = moving(state);
        if !self.first_order || matches!(motion.algorithm, Algorithm::STATIC | Algorithm::FPW) {
            return motion;
        }
        let velocity_mps = motion.velocity_after(0.0).map(|part| part as f32);
        Kinematics {
            velocity_mps,
            algorithm: Algorithm::FPW,
            ..motion
        }
    }

    fn exceeded(&self, believed: &Kinematics, truth: &Kinematics) -> bool {
        distance_m(believed.position_m, truth.position_m) > self.position_m
            || believed
                .axes_after(0.0)
                .angle_to_rad(&truth.axes_after(0.0))
                > self.orientation_rad
    }
}

/// The motion that a receiver extrapolates: none, for a frozen entity.
fn moving(state: &EntityState<'_>) -> Kinematics {
    let frozen = state.appearance.has(Appearance::FROZEN);
    Kinematics {
        algorithm: if frozen {
            Algorithm::STATIC
        } else {
            state.kinematics.algorithm
        },
        ..state.kinematics
    }
}

fn parts_rad(parameters: &[Parameter]) -> [f32; 2] {
    [Articulation::TURRET_AZIMUTH, Articulation::GUN_ELEVATION]
        .map(|kind| Articulation::find(parameters, kind).unwrap_or(0.0))
}
