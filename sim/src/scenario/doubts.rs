//! Positions in metres that were probably meant as degrees.

use cgf_terrain::{Arena, Position};

use super::file::Scenario;
use crate::text::KeyError;

/// The most warnings about one scenario.
const DOUBTS_MAX: usize = 10;

/// A warning about the first such position in a command, or in a behaviour's arguments.
pub(crate) fn doubt_in(text: &str, arena: &Arena) -> Option<String> {
    let is_in_number = |c: char| c.is_ascii_digit() || "+-.".contains(c);
    text.match_indices(',').find_map(|(at, _)| {
        let (before, after) = (text[..at].trim_end(), text[at + 1..].trim_start());
        let first = before.rsplit(|c| !is_in_number(c)).next()?;
        let second = after.split(|c| !is_in_number(c)).next()?;
        arena.doubt(&Position::Local([
            first.parse().ok()?,
            second.parse().ok()?,
        ]))
    })
}

/// Warnings about such positions in a scenario, each with its key.
pub fn doubts(scenario: &Scenario, arena: &Arena) -> Vec<KeyError> {
    let mut doubts = Vec::new();
    let mut check = |table: &str, index, key: &str, positions: &[Position], text: Option<&str>| {
        let doubt = positions.iter().find_map(|position| arena.doubt(position));
        if let Some(doubt) = doubt.or_else(|| doubt_in(text?, arena))
            && doubts.len() < DOUBTS_MAX
        {
            doubts.push(KeyError::new(format!("{table}[{index}].{key}"), doubt));
        }
    };
    for (index, entity) in scenario.entities.iter().enumerate() {
        check("entity", index, "at", &[entity.at], None);
        check("entity", index, "behavior", &[], entity.behavior.as_deref());
    }
    for (index, crowd) in scenario.crowds.iter().enumerate() {
        check(
            "crowd",
            index,
            "area",
            crowd.area.as_deref().unwrap_or_default(),
            None,
        );
        check("crowd", index, "behavior", &[], crowd.behavior.as_deref());
    }
    for (index, unit) in scenario.units.iter().enumerate() {
        check("unit", index, "at", unit.at.as_slice(), None);
        check("unit", index, "mission", &[], unit.mission.as_deref());
    }
    for (index, area) in scenario.areas.iter().enumerate() {
        check("area", index, "polygon", &area.polygon, None);
    }
    for (index, obstacle) in scenario.obstacles.iter().enumerate() {
        check("obstacle", index, "polygon", &obstacle.polygon, None);
    }
    for (index, minefield) in scenario.minefields.iter().enumerate() {
        check("minefield", index, "polygon", &minefield.polygon, None);
    }
    for (index, order) in scenario.orders.iter().enumerate() {
        check("order", index, "command", &[], Some(&order.command));
    }
    doubts
}
