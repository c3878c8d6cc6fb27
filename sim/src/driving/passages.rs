//! Passages too narrow for two hulls to pass, reserved by direction.
//!
//! They are compared by where they run, so two routes need not agree on where one begins.

use std::collections::BTreeMap;

use cgf_executive::{BlockId, Time};
use serde::{Deserialize, Serialize};

use super::path::Path;

/// A hull waits this far before a passage, and holds it until this far after, which leaves those
/// coming out the room to get round those waiting.
pub(super) const APRON_M: f64 = 50.0;
/// Once one side has waited this long, the other lets no more hulls in.
const TURN_S: f64 = 90.0;
/// Paths that run against each other nearer than this are through one passage.
const WIDTH_M: f64 = 12.0;
/// Hulls come up to a passage at least this far behind each other, so that its mouth never jams.
const HEADWAY_M: f64 = 15.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Request {
    entity: BlockId,
    path: Path,
    /// How far it had to go to the entry when it last asked; negative once it is in.
    entry_m: f64,
    since: Time,
    granted: bool,
}

/// Each hull has one request at most, and is listed by the index of its block.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Passages(BTreeMap<usize, Request>);

/// Whether two paths run through one place in opposite directions.
pub(super) fn opposed(a: &Path, b: &Path) -> bool {
    a.bounds(WIDTH_M).overlaps(&b.bounds(0.0))
        && a.beads(WIDTH_M / 2.0).any(|(point, direction)| {
            let (distance_m, theirs) = b.nearest(point);
            distance_m < WIDTH_M && direction.dot(theirs) < -0.2
        })
}

/// Whether two paths go into one passage the same way.
pub(super) fn alike(a: &Path, b: &Path) -> bool {
    a.start().distance(b.start()) < APRON_M && !opposed(a, b)
}

impl Passages {
    /// Asks for a passage that is `entry_m` ahead, or goes on asking. If the hull must wait, says
    /// how far it may go first.
    pub(super) fn ask(
        &mut self,
        entity: BlockId,
        path: &Path,
        entry_m: f64,
        now: Time,
    ) -> Option<f64> {
        let known = self.0.get(&entity.index());
        let (since, mut granted) = known.map_or((now, false), |known| (known.since, known.granted));
        granted = granted
            || !self.0.values().any(|other| {
                let overdue = now.seconds_since(other.since) > TURN_S;
                let comes_first = overdue && (other.since, other.entity) < (since, entity);
                other.entity != entity
                    && (other.granted || comes_first)
                    && opposed(path, &other.path)
            });
        let request = Request {
            entity,
            path: path.clone(),
            entry_m,
            since,
            granted,
        };
        self.0.insert(entity.index(), request);
        // One that is inside already can only go on.
        if entry_m <= 0.0 {
            return None;
        } else if !granted {
            return Some(entry_m - APRON_M);
        }
        let ahead = self.0.values().filter(|other| {
            let is_nearer = (other.entry_m, other.entity) < (entry_m, entity);
            other.granted && is_nearer && other.entry_m > 0.0 && alike(path, &other.path)
        });
        ahead
            .map(|other| entry_m - other.entry_m - HEADWAY_M)
            .reduce(f64::min)
    }

    pub(super) fn is_granted(&self, entity: BlockId) -> bool {
        self.0
            .get(&entity.index())
            .is_some_and(|request| request.granted)
    }

    pub(super) fn release(&mut self, entity: BlockId) {
        self.0.remove(&entity.index());
    }
}
