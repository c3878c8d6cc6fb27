//! Tacview's ACMI 2.2, as a file or as a live stream.

use std::collections::HashMap;
use std::time::Duration;

use cgf_pdu::{EntityId, Force};
use cgf_sim::internal::EntityRecord;

use super::geoid::Geoid;
use super::{Category, utc_text};

/// What a reader has been told of one entity.
#[derive(Default)]
struct Object {
    number: u64,
    transform: String,
    properties: Vec<String>,
    is_destroyed: bool,
    /// The last frame that the entity was in.
    frame: u64,
}

/// Writes the lines that bring one reader up to date.
#[derive(Default)]
pub struct Encoder {
    objects: HashMap<EntityId, Object>,
    objects_made: u64,
    frames: u64,
    /// The latest time that has been written, as its line.
    moment: String,
    geoid: Geoid,
}

/// The lines that a file or a stream starts with. `epoch` is the time since 1970 at time 0.
pub fn header(title: &str, epoch: Duration) -> String {
    format!(
        "FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceTime={}\n\
         0,DataSource=DIS\n0,DataRecorder=cgf-node {}\n0,Title={}\n",
        utc_text(epoch),
        env!("CARGO_PKG_VERSION"),
        text(title)
    )
}

impl Encoder {
    /// Every entity at one time. Those that are missing are removed.
    pub fn frame(&mut self, time_s: f64, records: &[EntityRecord]) -> String {
        let mut lines = self.moment(time_s);
        self.frames += 1;
        for record in records {
            self.update(record, &mut lines);
        }
        let gone = (self.objects).extract_if(|_, object| object.frame != self.frames);
        let mut gone: Vec<_> = gone.map(|(_, object)| object.number).collect();
        gone.sort_unstable();
        lines.extend(gone.iter().map(|number| format!("-{number:x}\n")));
        lines
    }

    /// A line in Tacview's log about an entity.
    pub fn message(&mut self, time_s: f64, about: Option<EntityId>, sentence: &str) -> String {
        let object = about.and_then(|id| self.objects.get(&id));
        let subject = object.map_or(String::new(), |object| format!("{:x}|", object.number));
        self.moment(time_s) + &format!("0,Event=Message|{subject}{}\n", text(sentence))
    }

    /// An entity's loss, at a time between frames.
    pub fn loss(&mut self, time_s: f64, id: Option<EntityId>, sentence: &str) -> String {
        let mut lines = self.message(time_s, id, sentence);
        if let Some(object) = id.and_then(|id| self.objects.get_mut(&id)) {
            object.is_destroyed = true;
            lines += &destroyed(object);
        }
        lines
    }

    fn moment(&mut self, time_s: f64) -> String {
        let line = format!("#{time_s:.3}\n");
        match std::mem::replace(&mut self.moment, line.clone()) == line {
            true => String::new(),
            false => line,
        }
    }

    fn update(&mut self, record: &EntityRecord, lines: &mut String) {
        let object = self.objects.entry(record.id).or_insert_with(|| {
            self.objects_made += 1;
            Object {
                number: self.objects_made,
                is_destroyed: record.is_destroyed(),
                ..Object::default()
            }
        });
        let (place, attitude) = (record.place, record.attitude);
        let transform = format!(
            "{:.7}|{:.7}|{:.2}|{:.1}|{:.1}|{:.1}",
            place.lon_deg,
            place.lat_deg,
            self.geoid.above_sea_level_m(place),
            attitude.roll_rad.to_degrees(),
            attitude.pitch_rad.to_degrees(),
            attitude.heading_rad.to_degrees().rem_euclid(360.0)
        );
        let properties = properties(record);
        let changed = (properties.iter()).filter(|property| !object.properties.contains(property));
        let changed: String = changed.map(|property| format!(",{property}")).collect();
        // A reader glides between two positions, so an entity that stands still must say so.
        let has_moved = transform != object.transform;
        if has_moved || !record.is_destroyed() || !changed.is_empty() {
            let written = if has_moved { &transform } else { "||" };
            *lines += &format!("{:x},T={written}{changed}\n", object.number);
        }
        if record.is_destroyed() && !object.is_destroyed {
            *lines += &destroyed(object);
        }
        (object.transform, object.properties) = (transform, properties);
        (object.is_destroyed, object.frame) = (record.is_destroyed(), self.frames);
    }
}

fn destroyed(object: &Object) -> String {
    format!("0,Event=Destroyed|{:x}|\n", object.number)
}

fn properties(record: &EntityRecord) -> Vec<String> {
    let colour = match record.force.side() {
        Force::FRIENDLY => "Blue",
        Force::OPPOSING => "Red",
        Force::NEUTRAL => "Green",
        _ => "Orange",
    };
    let health = match record.damage {
        "none" => 1.0,
        _ if record.is_destroyed() => 0.0,
        _ => 0.5,
    };
    let always = [
        format!("Type={}", Category::of(record.entity_type).acmi()),
        format!("Name={}", text(&record.type_name)),
        format!("CallSign={}", text(&record.name)),
        format!("Registration={}", record.id),
        format!("Coalition={}", record.force.side()),
        format!("Color={colour}"),
        format!("Health={health}"),
    ];
    let group = (record.unit.as_ref()).map(|unit| format!("Group={}", text(unit)));
    always.into_iter().chain(group).collect()
}

/// Text as one value. Only a comma has an escape, so whatever else would end the value is replaced.
fn text(text: &str) -> String {
    let breaks = |it: char| it.is_control() || matches!(it, '\\' | '|' | '\u{2028}' | '\u{2029}');
    text.replace(breaks, "_").replace(',', "\\,")
}
