//! The commands that turn a scenario's areas, minefields and obstacles into those of the present.

use std::fmt::Write;

use cgf_pdu::Force;
use glam::DVec2;

use crate::exercise::Exercise;
use crate::text::values::rounded;
use crate::world::FieldworkKind;

/// Each area and fieldwork by its name, with the command that makes it.
type Made = Vec<(String, String)>;

pub(super) fn ground_changes(exercise: &Exercise) -> Vec<String> {
    let (before, now) = (at_the_start(exercise), at_present(exercise));
    let gone = before.iter().filter(|it| !now.contains(it));
    let new = now.iter().filter(|it| !before.contains(it));
    gone.map(|(name, _)| format!("remove \"{name}\""))
        .chain(new.map(|(_, command)| command.clone()))
        .collect()
}

fn at_the_start(exercise: &Exercise) -> Made {
    let (scenario, terrain) = (&exercise.scenario, &exercise.world.terrain);
    let areas = scenario.areas.iter().map(|area| {
        let corners = area
            .polygon
            .iter()
            .filter_map(|it| terrain.arena().resolve(it).ok());
        making("area", &area.name, corners.map(DVec2::from))
    });
    let works = scenario
        .fieldworks(terrain)
        .into_iter()
        .flatten()
        .map(|it| {
            fieldwork(
                it.kind,
                &it.name,
                &it.outline,
                it.force.unwrap_or_default(),
                it.mines_per_hectare,
            )
        });
    areas.chain(works).collect()
}

fn at_present(exercise: &Exercise) -> Made {
    let areas = exercise.agents.areas.iter();
    let areas = areas.map(|(name, corners)| {
        let corners = corners.list().into_iter().flatten();
        making(
            "area",
            name,
            corners.flat_map(|it| it.position()).map(DVec2::from),
        )
    });
    let works = exercise.world.fieldworks.list.iter();
    let works = works
        .filter(|it| it.is_ours && it.kind != FieldworkKind::Lane)
        .map(|it| {
            fieldwork(
                it.kind,
                &it.name,
                &it.outline,
                it.force,
                it.mines_per_hectare,
            )
        });
    areas.chain(works).collect()
}

fn fieldwork(
    kind: FieldworkKind,
    name: &str,
    outline: &[DVec2],
    force: Force,
    density: f64,
) -> (String, String) {
    let (name, mut command) = making(kind.name(), name, outline.iter().copied());
    if force != Force::default() {
        _ = write!(command, " force {force}");
    }
    if kind == FieldworkKind::Minefield {
        _ = write!(command, " density {density}");
    }
    (name, command)
}

fn making(verb: &str, name: &str, corners: impl Iterator<Item = DVec2>) -> (String, String) {
    let corners: Vec<_> = corners
        .map(|at| format!("{},{}", rounded(at.x, 2), rounded(at.y, 2)))
        .collect();
    (
        name.to_owned(),
        format!("{verb} \"{name}\" {}", corners.join(" ")),
    )
}
