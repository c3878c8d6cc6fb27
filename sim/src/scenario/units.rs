//! The entity specs that a template makes of a `[[unit]]` table.

use std::sync::Arc;

use cgf_pdu::Force;
use glam::DVec2;

use super::file::{Scenario, UnitEntry};
use super::spawner::{EntitySpec, Spawner, at, position_in};
use crate::catalog::{Catalog, Template};
use crate::kernel::Random;
use crate::messages::Assignment;
use crate::motion::{Hull, State};
use crate::text::KeyError;
use crate::text::values::within;
use crate::text::words::unknown;
use crate::units::UnitSpec;
use cgf_terrain::Terrain;

/// The most units above one.
const PARENTS_MAX: usize = 8;
/// How many places are tried for a member whose station is not free. They reach about 500 m.
const TRIES_MAX: u32 = 2_500;

impl Spawner<'_> {
    /// `index` is its place among the scenario's units.
    pub(crate) fn unit(&mut self, entry: &UnitEntry, index: usize) -> Result<(), KeyError> {
        let parent = entry.parent.as_deref().map(|name| self.spec(name));
        let parent = parent.transpose().map_err(at("parent"))?;
        let force = entry
            .force
            .or(parent.as_ref().map(|parent| parent.force))
            .unwrap_or(Force::FRIENDLY);
        if parent
            .as_ref()
            .is_some_and(|parent| parent.force.side() != force.side())
        {
            return Err(KeyError::new("parent", "that unit is of another force"));
        } else if parent
            .as_ref()
            .is_some_and(|parent| parent.chain().count() > PARENTS_MAX)
        {
            return Err(KeyError::new(
                "parent",
                "units can have 8 levels of parents",
            ));
        }
        let template = entry
            .template
            .as_deref()
            .map(|name| self.catalog.template(name));
        let template = template.transpose().map_err(at("template"))?;
        let spacing = entry.spacing.map(|m| within(m, 3.0..=2_000.0, "m"));
        let spacing = spacing.transpose().map_err(at("spacing"))?;
        let template = template.map(|template| template.spaced(spacing));
        let mission = entry.mission.as_deref().map(Assignment::parse_loose);
        let standing = entry.standing.as_deref().map(Assignment::parse);
        let expertise = entry
            .expertise
            .iter()
            .map(|level| ("expertise".to_owned(), level.trim().to_owned()));
        let spec = UnitSpec {
            index,
            parent,
            formation: (entry
                .formation
                .or(template.as_ref().map(|template| template.formation)))
            .unwrap_or_default(),
            descriptors: expertise.collect(),
            standing: standing.transpose().map_err(at("standing"))?,
            mission: mission.transpose().map_err(at("mission"))?,
            ..UnitSpec::new(entry.name.trim(), force)
        };
        let Some(template) = template else {
            if entry.at.is_some() || entry.count.is_some() || entry.roe.is_some() {
                return Err(KeyError::new(
                    "template",
                    "a unit with `at`, `count` or `roe` needs one",
                ));
            }
            return self.establish(spec).map(drop);
        };

        let position = entry
            .at
            .as_ref()
            .ok_or(KeyError::new("at", "give the place of its leader"))?;
        let position = position_in(self.terrain.arena(), position).map_err(at("at"))?;
        let (count, step) = (
            entry.count.unwrap_or(1),
            DVec2::from(entry.step.unwrap_or_default()),
        );
        self.check_room(count.saturating_mul(template.entities))
            .map_err(at("count"))?;
        if count == 0 || count > 1 && !(1.0..1e6).contains(&step.length()) {
            return Err(KeyError::new(
                "count",
                "give 1 or more, and for more a `step`, like [2000, 0]",
            ));
        }
        for nth in 0..count {
            let leader = State::at_rest(position + step * nth as f64, entry.heading.0);
            if !self.terrain.arena().contains(leader.position.into()) {
                return Err(KeyError::new(
                    "count",
                    format!("number {} is outside the arena", nth + 1),
                ));
            }
            let mut spec = spec.clone();
            if entry.count.is_some() {
                spec.name += &(nth + 1).to_string();
            }
            let stations = template.stations(spec.formation).into_iter();
            let mut places = stations.map(|station| {
                leader.position + leader.right() * station.x + leader.direction * station.y
            });
            self.raise(entry, &template, spec, None, &mut places)?;
        }
        Ok(())
    }

    fn spec(&self, name: &str) -> Result<Arc<UnitSpec>, String> {
        let known = self.unit_specs.get(&name.trim().to_lowercase()).cloned();
        known.ok_or_else(|| {
            let names: Vec<_> = self
                .unit_specs
                .values()
                .take(1_000)
                .map(|part| part.name.as_str())
                .collect();
            format!(
                "{}; a parent comes before its units",
                unknown("unit", name, &names)
            )
        })
    }

    fn establish(&mut self, spec: UnitSpec) -> Result<Arc<UnitSpec>, KeyError> {
        self.claim(&spec.name).map_err(at("name"))?;
        let spec = Arc::new(spec);
        self.unit_specs
            .insert(spec.name.to_lowercase(), Arc::clone(&spec));
        Ok(spec)
    }

    /// Enlists a unit's members, named `NAME-1` and so on, and then its subunits, `NAME.1` and so on.
    fn raise(
        &mut self,
        entry: &UnitEntry,
        template: &Template,
        spec: UnitSpec,
        shared_net: Option<&Arc<str>>,
        places: &mut dyn Iterator<Item = DVec2>,
    ) -> Result<(), KeyError> {
        let spec = self.establish(UnitSpec {
            template: Some(template.name.clone()),
            spacing_m: template.spacing_m,
            ..spec
        })?;
        let net = shared_net
            .cloned()
            .unwrap_or_else(|| spec.name.as_str().into());
        for (nth, (kind, station)) in template.members.iter().zip(&mut *places).enumerate() {
            let name = format!("{}-{}", spec.name, nth + 1);
            let kind = self.catalog.find(kind).map_err(at("template"))?;
            let position = self.room_near(station, Hull::of(&self.catalog[kind]).radius_m() + 1.0);
            let position = position.ok_or_else(|| {
                KeyError::new("at", format!("there is no free ground for {name}"))
            })?;
            let state = State::at_rest(position, entry.heading.0);
            let entity_spec = EntitySpec::new(
                self.claim(&name).map_err(at("name"))?,
                kind,
                Some(spec.force),
                state,
            );
            self.enlist(EntitySpec {
                unit: Some(Arc::clone(&spec)),
                net: Some(Arc::clone(&net)),
                roe: entry.roe,
                application: entry.application,
                ..entity_spec
            });
        }
        let shared_net = (template.entities <= Template::TOGETHER_MAX).then_some(&net);
        for (nth, subunit) in template.units.iter().enumerate() {
            let below = UnitSpec {
                parent: Some(Arc::clone(&spec)),
                formation: template.passed_down(spec.formation, subunit),
                ..UnitSpec::new(&format!("{}.{}", spec.name, nth + 1), spec.force)
            };
            self.raise(entry, subunit, below, shared_net, places)?;
        }
        Ok(())
    }

    /// The station itself, or else the first free place on a spiral around it.
    fn room_near(&self, station: DVec2, radius_m: f64) -> Option<DVec2> {
        let centre = DVec2::from(self.terrain.arena().clamp(station.into()));
        let spiral = (0..TRIES_MAX)
            .map(f64::from)
            .map(|nth| centre + DVec2::from_angle(nth * 2.399_963) * 10.0 * nth.sqrt());
        spiral
            .into_iter()
            .find(|&point| self.is_free(point, radius_m))
    }
}

/// The scenario's entities, then its crowds and then its units, of which there may be `capacity` in all.
pub(crate) fn spawn_all(
    scenario: &Scenario,
    terrain: &Terrain,
    catalog: &Catalog,
    seed: u64,
    capacity: usize,
) -> Result<Vec<EntitySpec>, KeyError> {
    let mut spawner = Spawner::new(terrain, catalog, capacity);
    let within = |table: &str, index, error: KeyError| {
        KeyError::new(format!("{table}[{index}].{}", error.key), error.cause)
    };
    for (index, entry) in scenario.entities.iter().enumerate() {
        spawner
            .entity(entry)
            .map_err(|error| within("entity", index, error))?;
    }
    for (index, entry) in scenario.crowds.iter().enumerate() {
        let random = Random::new(seed, u64::MAX - index as u64);
        spawner
            .crowd(entry, random)
            .map_err(|error| within("crowd", index, error))?;
    }
    for (index, entry) in scenario.units.iter().enumerate() {
        spawner
            .unit(entry, index)
            .map_err(|error| within("unit", index, error))?;
    }
    Ok(spawner.finish())
}
