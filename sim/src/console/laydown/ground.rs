//! Areas, minefields, obstacles and lanes. A list of tables that nothing has changed stays as it is.

use cgf_pdu::Force;
use cgf_terrain::{Position, Terrain};
use glam::DVec2;

use super::losses::Losses;
use crate::agents::{Areas, corners_of};
use crate::engineering::{FieldworkSpec, MINES_PER_HECTARE};
use crate::exercise::Exercise;
use crate::scenario::{AreaEntry, MinefieldEntry, ObstacleEntry, Scenario};
use crate::text::values::rounded;
use crate::text::words::quoted;
use crate::world::{Fieldwork, FieldworkKind};

pub(super) struct Ground {
    areas: Areas,
    /// Only ours.
    fieldworks: Vec<Fieldwork>,
}

impl Ground {
    pub(super) fn take(exercise: &Exercise) -> Self {
        let works = exercise.world.fieldworks.list.iter();
        Self {
            areas: exercise.agents.areas.clone(),
            fieldworks: works.filter(|work| work.is_ours).cloned().collect(),
        }
    }

    pub(super) fn write(&self, scenario: &mut Scenario, terrain: &Terrain, losses: &mut Losses) {
        if scenario.resolve_areas(terrain).ok().as_ref() != Some(&self.areas) {
            let areas = self.areas.iter().map(|(name, corners)| AreaEntry {
                name: name.clone(),
                polygon: corners_of(corners).map(|at| local(at.into())).collect(),
            });
            scenario.areas = areas.collect();
        }
        let first = scenario.fieldworks(terrain).unwrap_or_default();
        let is_same = |(spec, work): (&FieldworkSpec, &Fieldwork)| {
            (&spec.name, spec.kind, &spec.outline) == (&work.name, work.kind, &work.outline)
                && (spec.known(), spec.mines_per_hectare) == (work.known, work.mines_per_hectare)
        };
        if first.len() == self.fieldworks.len() && first.iter().zip(&self.fieldworks).all(is_same) {
            return;
        }
        scenario.minefields.clear();
        scenario.obstacles.retain(ObstacleEntry::is_ground);
        for work in &self.fieldworks {
            self.add(work, scenario, losses);
        }
    }

    fn add(&self, work: &Fieldwork, scenario: &mut Scenario, losses: &mut Losses) {
        let namesakes = self.fieldworks.iter().filter(|it| it.name == work.name);
        let (lanes, barriers): (Vec<_>, Vec<_>) =
            namesakes.partition(|it| it.kind == FieldworkKind::Lane);
        let lanes = lanes.iter().map(|it| [it.outline[0], it.outline[1]]);
        let lanes = lanes.map(|ends| ends.map(local)).collect();
        // All know of an obstacle that has no force.
        let is_secret = work.kind == FieldworkKind::Obstacle && work.known != [true; 4];
        let force = Some(work.force).filter(|force| *force != Force::default() || is_secret);
        let is_news = |side: &Force| match force {
            Some(force) => force.side() != *side,
            None => work.kind == FieldworkKind::Minefield,
        };
        let sides = (0..4).map(Force).filter(|side| work.is_known_to(*side));
        let known_to = sides.filter(is_news).collect();
        let name = Some(work.name.clone());
        let polygon = work.outline.iter().copied().map(local).collect();
        match work.kind {
            FieldworkKind::Minefield => scenario.minefields.push(MinefieldEntry {
                name,
                force,
                polygon,
                density: Some(work.mines_per_hectare).filter(|it| *it != MINES_PER_HECTARE),
                known_to,
                lanes,
            }),
            FieldworkKind::Obstacle => scenario.obstacles.push(ObstacleEntry {
                name,
                force,
                polygon,
                known_to,
                lanes,
            }),
            FieldworkKind::Lane if barriers.is_empty() => losses.add(format!(
                "the lane through {} is left out, as that belongs to another node",
                quoted(&work.name)
            )),
            FieldworkKind::Lane => {}
        }
    }
}

fn local(at: DVec2) -> Position {
    Position::Local(at.to_array().map(|metres| rounded(metres, 2)))
}
