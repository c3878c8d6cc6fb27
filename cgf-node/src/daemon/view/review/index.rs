//! Playing a recording onto a tape, and listing what the timeline marks.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_pdu::{EntityId, Force};
use cgf_sim::internal::EntityRecord;
use cgf_sim::{Event, EventKind, Simulation, Viewer};
use serde::Serialize;
use serde_json::{Value, json};

use super::tape::{BYTES_MAX, DAMAGE, DESTROYED, Pose, Tape, Tracer};
use crate::recording::{Cue, Entry, Ledger, Playback, Shot};

const PERIOD: Duration = Duration::from_secs(1);
/// The most kills, and the most other events, that the timeline marks.
const MARKS_MAX: usize = 2_000;
/// How long a remote entity's side is taken to know of those that it exchanged fire with.
const MEMORY_S: f64 = 90.0;
/// The timeline shows the number of shots in each of this many spans.
const SPANS: usize = 300;
const SIDES: [Force; 3] = [Force::FRIENDLY, Force::OPPOSING, Force::NEUTRAL];

/// An event on the timeline.
#[derive(Serialize)]
struct Mark {
    time: f64,
    /// `kill`, `fratricide`, or an event's kind.
    kind: String,
    text: String,
    /// For a kill: the target, its side, and where it was.
    id: Option<EntityId>,
    side: Option<Force>,
    at: Option<[f64; 2]>,
}

pub struct Index {
    pub tape: Tape,
    pub ledger: Ledger,
    /// What the page is told of the whole recording.
    pub contents: Value,
}

/// What is gathered while the recording plays.
#[derive(Default)]
struct Notes {
    marks: Vec<Mark>,
    /// The shots since the last sample.
    tracers: Vec<Tracer>,
    /// The time of each sample that had shots, and their number.
    fire: Vec<(f64, usize)>,
    /// By side and entity: when and where a remote entity of the side exchanged fire with the entity.
    exchanges: BTreeMap<(u8, u32), (f64, [f64; 2])>,
    /// The west, south, east and north edges of all positions.
    bounds: Option<[f32; 4]>,
}

impl Index {
    pub fn build(playback: &mut Playback) -> anyhow::Result<Self> {
        let cannot_write = || format!("cannot write to {}", std::env::temp_dir().display());
        let (mut tape, mut ledger) = (Tape::new().with_context(cannot_write)?, Ledger::running());
        let mut notes = Notes::default();
        playback.play(PERIOD, None, |playback, time_s, cue| {
            if let Cue::Event(event) = cue
                && notes.marks.len() < MARKS_MAX
            {
                notes.marks.extend(Mark::of_event(time_s, event));
            }
            match ledger.take(&playback.simulation, time_s, &cue) {
                Some(Entry::Shot(shot)) => {
                    let shot = shot.clone();
                    notes.add_shot(&ledger, &shot);
                }
                Some(Entry::Sample(records)) => {
                    let poses = notes.poses(&ledger, &playback.simulation, time_s, &records);
                    let tracers = std::mem::take(&mut notes.tracers);
                    notes
                        .fire
                        .extend((!tracers.is_empty()).then_some((time_s, tracers.len())));
                    tape.append(time_s, &poses, &tracers)
                        .with_context(cannot_write)?;
                    ensure!(
                        tape.bytes <= BYTES_MAX,
                        "the recording is too large to review: its samples pass {} GiB",
                        BYTES_MAX >> 30
                    );
                }
                Some(Entry::Kill(_)) | None => {}
            }
            Ok(())
        })?;
        let contents = notes.contents(playback, &ledger)?;
        Ok(Self {
            tape,
            ledger,
            contents,
        })
    }
}

impl Mark {
    /// The ends of the operator's orders, reports, changes of command, and restores.
    fn of_event(time_s: f64, event: &Event) -> Option<Self> {
        let is_marked = event.order.is_some()
            || matches!(
                event.kind()?,
                EventKind::Report | EventKind::TookCommand | EventKind::Restored
            );
        let field = |key| event.details.get(key)?.as_str();
        let detail = ["text", "reason", "mission", "unit"]
            .into_iter()
            .find_map(field);
        let words = [event.entity.as_deref(), Some(&event.event), detail];
        is_marked.then(|| Self {
            time: time_s,
            kind: event.event.clone(),
            text: Vec::from_iter(words.into_iter().flatten()).join(" · "),
            id: None,
            side: None,
            at: None,
        })
    }
}

impl Notes {
    fn add_shot(&mut self, ledger: &Ledger, shot: &Shot) {
        let (Some(from), Some(to)) = (shot.from.or(shot.to), shot.to.or(shot.from)) else {
            return;
        };
        let engagement = &shot.engagement;
        let (shooter, target) = (engagement.shooter_id, engagement.target_id);
        let mut sides = 0;
        for (party, other, at) in [(shooter, target, to), (target, shooter, from)] {
            let Some(party) = ledger.entity(party) else {
                continue;
            };
            let side = party.force.side().0;
            sides |= 1 << side;
            if let Some(other) = ledger.place(other).filter(|_| !party.is_local && side != 0) {
                self.exchanges
                    .insert((side, other as u32), (engagement.time, at));
            }
        }
        self.tracers.push(Tracer {
            time_s: engagement.time,
            line_m: [from[0], from[1], to[0], to[1]].map(|metres| metres as f32),
            sides,
        });
    }

    /// The truth, and then each side's contacts.
    fn poses(
        &mut self,
        ledger: &Ledger,
        simulation: &Simulation,
        time_s: f64,
        records: &[EntityRecord],
    ) -> Vec<Pose> {
        let truth = |record: &EntityRecord| {
            Some(Pose {
                entity: ledger.place(Some(record.id))? as u32,
                position_m: record.position_m?.map(|metres| metres as f32),
                heading_rad: record.heading_rad as f32,
                speed_mps: record.speed_mps as f32,
                damage: DAMAGE.iter().position(|word| *word == record.damage)? as u8,
                observer: 0,
                is_identified: true,
            })
        };
        let mut poses: Vec<_> = records.iter().filter_map(truth).collect();
        for [x, y, _] in poses.iter().map(|pose| pose.position_m) {
            let [west, south, east, north] = self.bounds.unwrap_or([x, y, x, y]);
            self.bounds = Some([west.min(x), south.min(y), east.max(x), north.max(y)]);
        }
        self.exchanges
            .retain(|_, (then_s, _)| time_s - *then_s <= MEMORY_S);
        let mut contacts = BTreeMap::new();
        let mut add = |observer, entity, [x, y]: [f64; 2], pose| {
            let position_m = [x as f32, y as f32, 0.0];
            let pose = Pose {
                entity,
                position_m,
                observer,
                ..pose
            };
            contacts.insert((observer, entity), pose);
        };
        for (&(observer, entity), &(_, at)) in &self.exchanges {
            let pose = Pose {
                is_identified: true,
                ..Pose::default()
            };
            add(observer, entity, at, pose);
        }
        for side in SIDES {
            for contact in simulation.side_contacts(side) {
                let [east_mps, north_mps] = contact.velocity_mps;
                let pose = Pose {
                    heading_rad: libm::atan2(east_mps, north_mps) as f32,
                    speed_mps: libm::hypot(east_mps, north_mps) as f32,
                    damage: if contact.is_destroyed { DESTROYED } else { 0 },
                    is_identified: contact.identity.is_some(),
                    ..Pose::default()
                };
                if let Some(entity) = ledger.place(Some(contact.id)) {
                    add(side.0, entity as u32, contact.position_m, pose);
                }
            }
        }
        poses.extend(contacts.into_values());
        poses
    }

    fn contents(mut self, playback: &Playback, ledger: &Ledger) -> anyhow::Result<Value> {
        let mut missing = playback.gaps();
        if self.marks.len().max(ledger.kills.len()) >= MARKS_MAX {
            missing.push(format!(
                "the timeline marks only the first {MARKS_MAX} kills and other events"
            ));
        }
        missing.iter().for_each(|gap| tracing::warn!("{gap}"));
        self.marks
            .extend(ledger.kills.iter().take(MARKS_MAX).map(|kill| {
                Mark {
                    time: kill.engagement.time,
                    kind: if kill.engagement.fratricide {
                        "fratricide"
                    } else {
                        "kill"
                    }
                    .to_owned(),
                    text: kill.sentence(),
                    id: kill.engagement.target_id,
                    side: (ledger.entity(kill.engagement.target_id)).map(|it| it.force.side()),
                    at: kill.at,
                }
            }));
        self.marks.sort_by(|a, b| a.time.total_cmp(&b.time));
        let (start_s, end_s, mut fire) = (playback.start_s, playback.time_s(), vec![0; SPANS]);
        for (time_s, shots) in self.fire {
            let span = (time_s - start_s) / (end_s - start_s) * SPANS as f64;
            fire[(span as usize).min(SPANS - 1)] += shots;
        }
        // A live frame of a place far from the arena has the ground and the layers, and nothing else.
        let mut nowhere = playback.simulation.viewport();
        (nowhere.center, nowhere.pixel_m, nowhere.selected) = ([-9e6; 2], 1.0, None);
        let backdrop = playback
            .simulation
            .frame(&mut Viewer::default(), &nowhere)?;
        Ok(json!({
            "title": playback.title,
            "start": start_s,
            "end": end_s,
            "is_journal": playback.is_journal,
            "has_ground": playback.has_ground,
            "bounds": self.bounds,
            "marks": self.marks,
            "fire": fire,
            "missing": missing,
            "backdrop": backdrop,
        }))
    }
}
