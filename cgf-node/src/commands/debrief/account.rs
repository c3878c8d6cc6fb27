//! All that a debrief says, in the shape of its JSON.

use std::collections::{BTreeMap, VecDeque};

use cgf_pdu::Force;
use serde::Serialize;

use crate::interchange::utc_text;
use crate::recording::{Burst, Entity, Kill, Ledger, Playback, Shot};
use crate::report::clock;

/// The version of the JSON. A later build adds fields under the same version.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Account<'a> {
    version: u32,
    pub file: &'a str,
    /// `capture` or `journal`.
    source: &'static str,
    /// The date at time 0, unless the recording was made in virtual time and has none.
    date: Option<String>,
    pub start: f64,
    pub end: f64,
    /// What the recording does not tell.
    pub missing: Vec<String>,
    pub forces: Vec<Tally<'a>>,
    pub units: Vec<Tally<'a>>,
    entities: &'a [Entity],
    shots: &'a VecDeque<Shot>,
    detonations: &'a VecDeque<Burst>,
    pub kills: &'a [Kill],
    /// The numbers of entities, shots and detonations.
    #[serde(skip)]
    counts: [usize; 3],
}

/// How a force or a unit fared. Munitions in flight do not count.
#[derive(Default, Serialize)]
pub struct Tally<'a> {
    pub force: Force,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<&'a str>,
    pub entities: usize,
    pub lost: usize,
    /// How many of the losses were to its own side.
    pub fratricides: usize,
    pub shots: u64,
    pub hits: u64,
    pub kills: u64,
    /// The time of each loss.
    pub loss_times: Vec<f64>,
}

impl<'a> Account<'a> {
    pub fn of(playback: &'a Playback, ledger: &'a Ledger) -> Self {
        let is_dated = playback.epoch.as_secs() > 0;
        Self {
            version: VERSION,
            file: &playback.title,
            source: if playback.is_journal {
                "journal"
            } else {
                "capture"
            },
            date: is_dated.then(|| utc_text(playback.epoch)),
            start: playback.start_s,
            end: playback.time_s(),
            missing: [playback.gaps(), ledger.gaps()].concat(),
            forces: tallies(ledger, |_| Some(None)),
            units: tallies(ledger, |entity| entity.unit.as_deref().map(Some)),
            entities: &ledger.entities,
            shots: &ledger.shots,
            detonations: &ledger.detonations,
            kills: &ledger.kills,
            counts: [
                ledger.entities.len(),
                ledger.shot_count,
                ledger.detonation_count,
            ],
        }
    }

    /// The recording in one sentence.
    pub fn summary(&self) -> String {
        let [entities, shots, detonations] = self.counts;
        let date =
            (self.date.as_ref()).map(|date| format!(" from {} UTC", date[..19].replace('T', " ")));
        format!(
            "A {} of {}{}. Entities: {entities}. Shots: {shots}. Detonations: {detonations}. Kills: {}.",
            self.source,
            clock(self.end - self.start),
            date.unwrap_or_default(),
            self.kills.len()
        )
    }
}

/// A tally for each side and name. `name` gives `None` for an entity that is in no tally.
fn tallies<'a>(
    ledger: &'a Ledger,
    name: impl Fn(&'a Entity) -> Option<Option<&'a str>>,
) -> Vec<Tally<'a>> {
    let key = |entity: &'a Entity| Some((entity.force.side(), name(entity)?));
    let mut tallies = BTreeMap::<_, Tally>::new();
    for entity in ledger.entities.iter().filter(|entity| entity.can_be_lost()) {
        let Some((force, unit)) = key(entity) else {
            continue;
        };
        let tally = tallies.entry((force, unit)).or_default();
        (tally.force, tally.unit) = (force, unit);
        tally.entities += 1;
        tally.shots += entity.shots;
        tally.hits += entity.hits;
        tally.kills += entity.kills;
    }
    for Kill { engagement, .. } in &ledger.kills {
        let key = ledger.entity(engagement.target_id).and_then(key);
        if let Some(tally) = key.and_then(|key| tallies.get_mut(&key)) {
            tally.lost += 1;
            tally.fratricides += usize::from(engagement.fratricide);
            tally.loss_times.push(engagement.time);
        }
    }
    tallies.into_values().collect()
}
