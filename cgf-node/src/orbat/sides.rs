//! Which of a file's sides are friendly, opposing and neutral.

use std::collections::HashMap;

use anyhow::Context;
use cgf_pdu::Force;
use cgf_text::printable;

use super::model::CHAIN_MAX;

/// A side, or a force that belongs to one. Handles are in lower case.
pub struct Side<'a> {
    pub handle: String,
    pub name: &'a str,
    /// The handle of the side that it belongs to, if any.
    pub liege: String,
    /// Other sides' handles, each with a code of hostility such as `HO`.
    pub relations: Vec<(String, &'a str)>,
}

/// The force of each side, by its handle: how that side and ours regard each other. The side named
/// by `friendly` is ours. By default that is the side with a name like Friendly, Blue or NATO, or
/// else the first side.
pub fn forces(all: &[Side], friendly: Option<&str>) -> anyhow::Result<HashMap<String, Force>> {
    let named = all.iter().filter(|side| !side.handle.is_empty());
    let by_handle: HashMap<_, _> = named.map(|side| (side.handle.as_str(), side)).collect();
    let top = |side: &Side| {
        let lieges = std::iter::successors(Some(side), |it| by_handle.get(&*it.liege).copied());
        lieges.take(CHAIN_MAX).last().unwrap_or(side).handle.clone()
    };
    let ours = our_side(all, friendly)?.map(top).unwrap_or_default();

    let mut forces = HashMap::from([(ours.clone(), Force::FRIENDLY)]);
    for side in all {
        for (other, code) in &side.relations {
            let regard = match &*code.to_uppercase() {
                "FR" | "AFR" => Force::FRIENDLY,
                "HO" | "AHO" | "SUSPCT" | "JOKER" | "FAKER" => Force::OPPOSING,
                _ => continue,
            };
            match by_handle.get(other.as_str()).map(|it| top(it)) {
                Some(other) if top(side) == ours => forces.entry(other).or_insert(regard),
                Some(other) if other == ours => forces.entry(top(side)).or_insert(regard),
                _ => continue,
            };
        }
    }
    let force = |side: &&Side| {
        let force = forces.get(&top(side)).copied();
        (side.handle.clone(), force.unwrap_or(Force::NEUTRAL))
    };
    Ok(by_handle.values().map(force).collect())
}

fn our_side<'a>(all: &'a [Side], friendly: Option<&str>) -> anyhow::Result<Option<&'a Side<'a>>> {
    let Some(wanted) = friendly else {
        let starts = |word: &&str| {
            all.iter()
                .find(|side| side.name.to_lowercase().starts_with(word))
        };
        return Ok(["friend", "blu", "nato"]
            .iter()
            .find_map(starts)
            .or(all.first()));
    };
    let is_wanted = |side: &&Side| side.name.to_lowercase() == wanted.trim().to_lowercase();
    all.iter().find(is_wanted).map(Some).with_context(|| {
        let names: Vec<_> = all.iter().take(20).map(|side| side.name).collect();
        printable(&format!(
            "no side is named `{wanted}`; there are {}",
            names.join(", ")
        ))
    })
}
