//! The events that a side is told of.

use std::collections::HashSet;

use super::knowledge::Picture;
use super::only;
use crate::events::{Event, EventKind};
use crate::exercise::Exercise;
use crate::kernel::Refusal;

/// Of the whole exercise.
const PUBLIC: [EventKind; 4] = [
    EventKind::Paused,
    EventKind::Resumed,
    EventKind::Reset,
    EventKind::Restored,
];

/// The fields that a side gets of an event about one of its own. It gets no other kind of event.
fn fields(kind: EventKind) -> Option<&'static str> {
    use EventKind as Kind;
    Some(match kind {
        Kind::Arrived | Kind::Completed | Kind::Cancelled => "x y unit mission behavior",
        Kind::Failed => "x y unit mission behavior code reason",
        Kind::Collided => "with",
        Kind::Detour => "length straight",
        Kind::Detected => "target_id x y",
        Kind::Fired => "target_id munition from to",
        Kind::Hit => "aspect damage",
        Kind::Mounted | Kind::Dismounted => "carrier",
        Kind::FireCalled => "guns munition x y",
        Kind::Found => "kind name",
        Kind::Breached => "name from to",
        Kind::Resupplied => "supplier receiver fuel rounds",
        Kind::Repaired => "supplier receiver",
        Kind::RadarWarning => "mode",
        Kind::TookCommand => "unit",
        Kind::Report => "unit text",
        Kind::Stalled | Kind::OutOfFuel | Kind::Destroyed | Kind::Smoke => "",
        Kind::Landed | Kind::Crashed | Kind::KeptClear => "",
        Kind::MissileWarning | Kind::Dispensed | Kind::Decoyed => "",
        _ => return None,
    })
}

const WITH_NAMES: [&str; 6] = ["reason", "with", "text", "carrier", "supplier", "receiver"];

/// The last `most` of those events that the side may know of, with what it may know of each.
pub(crate) fn side_events(
    exercise: &Exercise,
    word: &str,
    events: Vec<Event>,
    most: usize,
) -> Result<Vec<Event>, Refusal> {
    let picture = Picture::of(exercise, word)?;
    // An earlier bearer of a name may have been another side's.
    let mut renamed = HashSet::new();
    let latest_first = events.into_iter().rev().filter_map(|mut event| {
        let kind = event.kind()?;
        let fields = match &event.entity {
            None => PUBLIC.contains(&kind).then_some("")?,
            Some(name) if kind == EventKind::Removed => {
                renamed.insert(name.to_lowercase());
                return None;
            }
            Some(name) => {
                let is_own = picture.own(name).is_some();
                fields(kind).filter(|_| is_own && !renamed.contains(&name.to_lowercase()))?
            }
        };
        let mut details = only(&event.details, fields);
        picture.mask(&mut details, &WITH_NAMES);
        event.details = serde_json::from_value(details).ok()?;
        Some(event)
    });
    let mut known: Vec<_> = latest_first.take(most).collect();
    known.reverse();
    Ok(known)
}
