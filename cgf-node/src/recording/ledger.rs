//! Who was there, who fired at whom, and who was destroyed.

use std::collections::{HashMap, VecDeque};

use cgf_pdu::{Detonation, EntityId, EntityType, Force};
use cgf_sim::internal::EntityRecord;
use cgf_sim::{Event, EventKind, Simulation};
use cgf_text::values::rounded;
use serde::{Deserialize, Serialize};

use super::playback::Cue;
use crate::interchange::Category;

/// The most entities, and the most kills, that are listed.
const ROWS_MAX: usize = 1_000_000;
/// A detonation's shot is looked for among this many of the latest.
const IN_FLIGHT_MAX: usize = 4_096;

#[derive(Serialize)]
pub struct Entity {
    pub name: String,
    pub id: EntityId,
    pub force: Force,
    #[serde(rename = "type")]
    pub type_name: String,
    pub entity_type: EntityType,
    /// The type in words.
    pub description: String,
    pub unit: Option<String>,
    pub appeared: f64,
    /// When it last left the exercise, unless it is there at the end.
    pub left: Option<f64>,
    /// When it was last destroyed.
    pub destroyed: Option<f64>,
    /// The damage that it last showed.
    pub damage: &'static str,
    pub shots: u64,
    pub hits: u64,
    pub kills: u64,
    /// Whether the journal's own node simulated it.
    #[serde(skip)]
    pub is_local: bool,
    /// Whether it has been far from the arena, and so off the map.
    #[serde(skip)]
    pub has_strayed: bool,
}

impl Entity {
    /// The type's name, or else the type in words.
    pub fn type_label(&self) -> &str {
        match self.type_name.parse::<EntityType>() {
            Ok(_) => &self.description,
            Err(_) => &self.type_name,
        }
    }

    /// Munitions in flight are entities too, but their end is no loss.
    pub fn can_be_lost(&self) -> bool {
        Category::of(self.entity_type) != Category::Munition
    }
}

/// The fields that shots, detonations and kills share.
#[derive(Clone, Serialize)]
pub struct Engagement {
    pub time: f64,
    pub shooter: Option<String>,
    pub target: Option<String>,
    /// The munition's name, or else its DIS type.
    pub munition: Option<String>,
    pub shooter_id: Option<EntityId>,
    pub target_id: Option<EntityId>,
    pub event_id: Option<String>,
    /// The munition's name, or else its type in words.
    pub munition_description: Option<String>,
    /// Whether the shooter and the target are of one side.
    pub fratricide: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Miss,
    Hit,
    Kill,
}

#[derive(Clone, Serialize)]
pub struct Shot {
    #[serde(flatten)]
    pub engagement: Engagement,
    pub range: Option<f64>,
    /// Unknown until the shot's detonation comes.
    pub outcome: Option<Outcome>,
    #[serde(skip)]
    pub from: Option<[f64; 2]>,
    #[serde(skip)]
    pub to: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub struct Burst {
    #[serde(flatten)]
    engagement: Engagement,
    /// The detonation result of SISO-REF-010.
    result: u8,
}

#[derive(Serialize)]
pub struct Kill {
    #[serde(flatten)]
    pub engagement: Engagement,
    pub range: Option<f64>,
    pub lat: Option<f64>,
    pub lon: Option<f64>,
    #[serde(skip)]
    pub from: Option<[f64; 2]>,
    #[serde(skip)]
    pub at: Option<[f64; 2]>,
}

impl Engagement {
    /// The words for the munition, the range and any fratricide, each after a space.
    fn circumstances(&self, range_m: Option<f64>) -> String {
        let phrases = [
            (self.munition_description.as_ref()).map(|name| format!(" with {name}")),
            range_m.map(|range_m| format!(" at {range_m:.0} m")),
            self.fratricide.then(|| " (fratricide)".to_owned()),
        ];
        phrases.into_iter().flatten().collect()
    }
}

impl Shot {
    pub fn sentence(&self) -> String {
        let engagement = &self.engagement;
        format!(
            "{} fires on {}{}",
            engagement
                .shooter
                .as_deref()
                .unwrap_or("An unknown shooter"),
            engagement.target.as_deref().unwrap_or("an area"),
            engagement.circumstances(self.range)
        )
    }
}

impl Kill {
    pub fn sentence(&self) -> String {
        let engagement = &self.engagement;
        format!(
            "{} destroyed by {}{}",
            engagement.target.as_deref().unwrap_or_default(),
            (engagement.shooter.as_deref()).unwrap_or("an unknown shooter"),
            engagement.circumstances(self.range)
        )
    }
}

/// What a cue added to the ledger.
pub enum Entry<'a> {
    Shot(&'a Shot),
    Kill(&'a Kill),
    Sample(Vec<EntityRecord>),
}

/// The fields of the events that the ledger reads.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    id: Option<EntityId>,
    shooter_id: Option<EntityId>,
    target_id: Option<EntityId>,
    munition: Option<String>,
    event_id: Option<String>,
    from: Option<[f64; 2]>,
    to: Option<[f64; 2]>,
    range: Option<f64>,
    result: u8,
}

#[derive(Default)]
pub struct Ledger {
    /// In order of appearance.
    pub entities: Vec<Entity>,
    /// The latest shots and detonations.
    pub shots: VecDeque<Shot>,
    pub detonations: VecDeque<Burst>,
    pub kills: Vec<Kill>,
    /// How many shots and detonations there have been in all.
    pub shot_count: usize,
    pub detonation_count: usize,
    /// How many detonations belong to no known shot.
    strays: usize,
    /// Whether an entity or a kill had no room.
    is_full: bool,
    kept_max: usize,
    places: HashMap<EntityId, usize>,
    /// By name, which is all that a `removed` event gives.
    local_places: HashMap<String, usize>,
}

impl Ledger {
    /// A ledger that lists every shot, up to the limit.
    pub fn complete() -> Self {
        Self {
            kept_max: ROWS_MAX,
            ..Self::default()
        }
    }

    /// A ledger that keeps only the shots that may still be in flight.
    pub fn running() -> Self {
        Self {
            kept_max: IN_FLIGHT_MAX,
            ..Self::default()
        }
    }

    /// An entity's place in [`entities`](Self::entities).
    pub fn place(&self, id: Option<EntityId>) -> Option<usize> {
        self.places.get(&id?).copied()
    }

    pub fn entity(&self, id: Option<EntityId>) -> Option<&Entity> {
        Some(&self.entities[self.place(id)?])
    }

    fn entity_mut(&mut self, id: Option<EntityId>) -> Option<&mut Entity> {
        let place = self.place(id)?;
        Some(&mut self.entities[place])
    }

    pub fn take(&mut self, simulation: &Simulation, time_s: f64, cue: &Cue) -> Option<Entry<'_>> {
        match cue {
            Cue::Event(event) => self.take_event(simulation, time_s, event),
            Cue::Detonation(pdu) => {
                self.add_burst(simulation, time_s, Fields::of(pdu));
                None
            }
            Cue::Sample => {
                let records: Vec<_> = simulation.entity_records().collect();
                for record in &records {
                    self.enrol(simulation, time_s, record);
                }
                Some(Entry::Sample(records))
            }
        }
    }

    fn take_event(
        &mut self,
        simulation: &Simulation,
        time_s: f64,
        event: &Event,
    ) -> Option<Entry<'_>> {
        let fields = || Fields::deserialize(&event.details).ok();
        match event.kind()? {
            EventKind::Created | EventKind::RemoteAppeared => {
                let record = simulation.entity_record(fields()?.id?)?;
                let known = self.entity(Some(record.id));
                let was_whole = known.is_some_and(|entity| entity.damage != record.damage);
                self.enrol(simulation, time_s, &record);
                // An entity that comes back as a wreck was destroyed while nothing was heard of it.
                let loss = Fields {
                    target_id: Some(record.id),
                    ..Fields::default()
                };
                if was_whole && record.is_destroyed() {
                    return self.add_kill(simulation, time_s, loss);
                }
            }
            EventKind::RemoteLeft => self.entity_mut(fields()?.id)?.left = Some(time_s),
            EventKind::Fired | EventKind::RemoteFired => {
                return self.add_shot(simulation, time_s, fields()?);
            }
            EventKind::RemoteDetonated => self.add_burst(simulation, time_s, fields()?),
            EventKind::Destroyed | EventKind::RemoteDestroyed => {
                return self.add_kill(simulation, time_s, fields()?);
            }
            EventKind::Removed => {
                let place = *self.local_places.get(event.entity.as_deref()?)?;
                self.entities[place].left = Some(time_s);
            }
            _ => {}
        }
        None
    }

    fn enrol(&mut self, simulation: &Simulation, time_s: f64, record: &EntityRecord) {
        if !self.places.contains_key(&record.id) && self.entities.len() < ROWS_MAX {
            self.places.insert(record.id, self.entities.len());
            self.entities.push(Entity {
                name: String::new(),
                id: record.id,
                force: record.force,
                type_name: record.type_name.clone(),
                entity_type: record.entity_type,
                description: simulation.describe_type(record.entity_type),
                unit: None,
                appeared: time_s,
                left: None,
                destroyed: None,
                damage: record.damage,
                shots: 0,
                hits: 0,
                kills: 0,
                is_local: record.is_local(),
                has_strayed: false,
            });
        }
        let Some(place) = self.place(Some(record.id)) else {
            self.is_full = true;
            return;
        };
        let entity = &mut self.entities[place];
        (entity.force, entity.damage, entity.left) = (record.force, record.damage, None);
        entity.has_strayed |= record.position_m.is_none();
        if entity.name != record.name {
            entity.name.clone_from(&record.name);
            let local = record.is_local().then(|| (record.name.clone(), place));
            self.local_places.extend(local);
        }
        // A wreck may drop out of its unit, whose loss it still is.
        if entity.unit.is_none() || record.unit.is_some() && !record.is_destroyed() {
            entity.unit.clone_from(&record.unit);
        }
    }

    fn engagement(&self, simulation: &Simulation, time_s: f64, fields: &Fields) -> Engagement {
        let name = |id: Option<EntityId>| {
            let known = self.entity(id).map(|entity| entity.name.clone());
            known.or(id.map(|id| id.to_string()))
        };
        let side = |id| self.entity(id).map(|entity| entity.force.side());
        let describe = |munition: &String| match munition.parse() {
            Ok(entity_type) => simulation.describe_type(entity_type),
            Err(_) => munition.clone(),
        };
        let (shooter_id, target_id) = (fields.shooter_id, fields.target_id);
        Engagement {
            time: rounded(time_s, 6),
            shooter: name(shooter_id),
            target: name(target_id),
            munition: fields.munition.clone(),
            shooter_id,
            target_id,
            event_id: fields.event_id.clone(),
            munition_description: fields.munition.as_ref().map(describe),
            fratricide: shooter_id != target_id
                && side(shooter_id).is_some_and(|it| it != Force::OTHER)
                && side(shooter_id) == side(target_id),
        }
    }

    fn add_shot(
        &mut self,
        simulation: &Simulation,
        time_s: f64,
        fields: Fields,
    ) -> Option<Entry<'_>> {
        let to = fields.to.or_else(|| position(simulation, fields.target_id));
        // A barrage's rounds come from no gun, and so from nowhere in particular.
        let from = fields.shooter_id.and(fields.from);
        let range = fields.range.or(distance_m(from, to));
        let shot = Shot {
            engagement: self.engagement(simulation, time_s, &fields),
            range: fields.shooter_id.and(range),
            outcome: None,
            from,
            to,
        };
        if let Some(shooter) = self.entity_mut(fields.shooter_id) {
            shooter.shots += 1;
        }
        self.shot_count += 1;
        push_within(&mut self.shots, shot, self.kept_max);
        self.shots.back().map(Entry::Shot)
    }

    /// Gives an outcome to the shot of a detonation or a kill, and returns that shot.
    fn settle(&mut self, fields: &Fields, outcome: Outcome) -> Option<&Shot> {
        let key = (&fields.event_id, fields.shooter_id);
        let mut latest = self.shots.iter_mut().rev().take(IN_FLIGHT_MAX);
        let shot = latest.find(|it| (&it.engagement.event_id, it.engagement.shooter_id) == key)?;
        shot.outcome = shot.outcome.max(Some(outcome));
        Some(shot)
    }

    fn add_burst(&mut self, simulation: &Simulation, time_s: f64, mut fields: Fields) {
        let is_hit = Simulation::is_hit(fields.result);
        match self.settle(&fields, if is_hit { Outcome::Hit } else { Outcome::Miss }) {
            Some(shot) => fields.munition.clone_from(&shot.engagement.munition),
            None => self.strays += 1,
        }
        if let Some(shooter) = self.entity_mut(fields.shooter_id) {
            shooter.hits += u64::from(is_hit);
        }
        let burst = Burst {
            engagement: self.engagement(simulation, time_s, &fields),
            result: fields.result,
        };
        self.detonation_count += 1;
        push_within(&mut self.detonations, burst, self.kept_max);
    }

    fn add_kill(
        &mut self,
        simulation: &Simulation,
        time_s: f64,
        fields: Fields,
    ) -> Option<Entry<'_>> {
        self.is_full |= self.kills.len() == ROWS_MAX;
        if self.kills.len() == ROWS_MAX || !self.entity(fields.target_id)?.can_be_lost() {
            return None;
        }
        let wreck = simulation.entity_record(fields.target_id?);
        let at = position(simulation, fields.target_id);
        let shot = self.settle(&fields, Outcome::Kill);
        let (muzzle, shot_range_m) = shot.map_or((None, None), |shot| (shot.from, shot.range));
        let from = muzzle.or_else(|| position(simulation, fields.shooter_id));
        let engagement = self.engagement(simulation, time_s, &fields);
        let target = self.entity_mut(fields.target_id)?;
        (target.destroyed, target.damage) = (Some(engagement.time), "destroyed");
        if let Some(shooter) = self.entity_mut(fields.shooter_id) {
            shooter.kills += 1;
        }
        self.kills.push(Kill {
            engagement,
            range: distance_m(from, at).or(shot_range_m),
            lat: wreck.as_ref().map(|it| rounded(it.place.lat_deg, 7)),
            lon: wreck.as_ref().map(|it| rounded(it.place.lon_deg, 7)),
            from,
            at,
        });
        self.kills.last().map(Entry::Kill)
    }

    /// What the ledger could not find out, or had no room for.
    pub fn gaps(&self) -> Vec<String> {
        let count = |test: &dyn Fn(&Shot) -> bool| self.shots.iter().filter(|it| test(it)).count();
        let is_unseen = |id: Option<_>| id.is_some() && self.place(id).is_none();
        let unexplained = (self.kills.iter()).filter(|kill| kill.engagement.shooter.is_none());
        let counts = [
            (
                count(&|shot| shot.outcome.is_none()),
                "shots whose detonation is not in the recording",
            ),
            (
                self.strays,
                "detonations whose shot is not in the recording",
            ),
            (
                count(&|shot| is_unseen(shot.engagement.shooter_id)),
                "shots by entities that sent no state",
            ),
            (unexplained.count(), "kills with no known shooter"),
            (
                self.entities.iter().filter(|it| it.has_strayed).count(),
                "entities that were over 500 km from the arena, and off the map",
            ),
            (
                self.shot_count - self.shots.len(),
                "early shots that are counted but not listed",
            ),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let full = format!("only the first {ROWS_MAX} entities and kills are listed");
        (counts.map(|(count, what)| format!("{what}: {count}")))
            .chain(self.is_full.then_some(full))
            .collect()
    }
}

impl Fields {
    fn of(pdu: &Detonation) -> Self {
        let entity = |id: EntityId| Some(id).filter(|id| id.entity != 0);
        Self {
            shooter_id: entity(pdu.shooter),
            target_id: entity(pdu.target),
            munition: Some(pdu.descriptor.munition.to_string()),
            event_id: Some(pdu.event.to_string()),
            result: pdu.result,
            ..Self::default()
        }
    }
}

fn push_within<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(item);
}

fn position(simulation: &Simulation, id: Option<EntityId>) -> Option<[f64; 2]> {
    let [x, y, _] = simulation.entity_record(id?)?.position_m?;
    Some([x, y])
}

fn distance_m(from: Option<[f64; 2]>, to: Option<[f64; 2]>) -> Option<f64> {
    let (from, to) = (from?, to?);
    Some(rounded(libm::hypot(to[0] - from[0], to[1] - from[1]), 0))
}
