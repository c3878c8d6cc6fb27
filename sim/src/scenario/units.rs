//! The entity specs that a template makes of a `[[unit]]` table.

use std::sync::Arc;

use cgf_pdu::Force;
use glam::DVec2;

use super::file::{Scenario, UnitEntry};
use super::spawner::{EntitySpec, Spawner, at, position_in};
use crate::catalog::{Catalog, Formation, Template};
use crate::driving::{Berth, Queue, road_user};
use crate::kernel::{Random, sunflower};
use crate::messages::Assignment;
use crate::motion::{Hull, State, is_drivable};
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
        // A saved scenario lists the subunits of templates too.
        let parents_max = PARENTS_MAX * (1 + usize::from(entry.made_from.is_some()));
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
            .is_some_and(|parent| parent.chain().count() > parents_max)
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
            if entry.at.is_some()
                || entry.count.is_some()
                || entry.roe.is_some()
                || entry.net.is_some()
            {
                return Err(KeyError::new(
                    "template",
                    "a unit with `at`, `count`, `roe` or `net` needs one",
                ));
            }
            let label = (entry.made_from.as_deref()).map(|name| self.catalog.template(name));
            let label = label.transpose().map_err(at("made_from"))?;
            let spec = UnitSpec {
                template: label.map(|template| template.name.clone()),
                spacing_m: spacing.unwrap_or(spec.spacing_m),
                ..spec
            };
            return self.establish(spec).map(drop);
        };
        if entry.made_from.is_some() {
            return Err(KeyError::new("made_from", "give this or `template`"));
        }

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
            let stations = template.stations(spec.formation);
            let mut places = match self.column_on_road(&template, &spec, &leader, &stations) {
                Some(berths) => berths,
                None => stations
                    .iter()
                    .map(|station| {
                        let position = leader.position
                            + leader.right() * station.x
                            + leader.direction * station.y;
                        Berth {
                            state: State { position, ..leader },
                            road: None,
                        }
                    })
                    .collect(),
            }
            .into_iter();
            let net = entry.net.as_deref().map(Arc::from);
            self.raise(entry, &template, spec, net.as_ref(), &mut places)?;
        }
        Ok(())
    }

    pub(super) fn spec(&self, name: &str) -> Result<Arc<UnitSpec>, String> {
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
        places: &mut dyn Iterator<Item = Berth>,
    ) -> Result<(), KeyError> {
        let first = self.specs.len();
        let spec = self.establish(UnitSpec {
            template: Some(template.name.clone()),
            spacing_m: template.spacing_m,
            ..spec
        })?;
        self.raised.insert(spec.name.clone());
        let net = shared_net
            .cloned()
            .unwrap_or_else(|| spec.name.as_str().into());
        for (nth, (kind, berth)) in template.members.iter().zip(&mut *places).enumerate() {
            let name = format!("{}-{}", spec.name, nth + 1);
            let kind = self.catalog.find(kind).map_err(at("template"))?;
            let radius_m = Hull::of(&self.catalog[kind]).radius_m() + 1.0;
            let road = berth
                .road
                .filter(|_| self.is_vacant(berth.state.position, radius_m - 1.0));
            let position = road
                .map(|_| berth.state.position)
                .or_else(|| self.room_near(kind, berth.state.position, radius_m));
            let position = position.ok_or_else(|| {
                KeyError::new("at", format!("there is no free ground for {name}"))
            })?;
            let state = State {
                position,
                ..berth.state
            };
            let entity_spec = EntitySpec::new(
                self.claim(&name).map_err(at("name"))?,
                kind,
                Some(spec.force),
                state,
            );
            self.enlist(EntitySpec {
                road,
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
        match template.is_mounted {
            true => self.seat(first).map_err(at("template")),
            false => Ok(()),
        }
    }

    /// Seats the people among the entities from this one on in the carriers that come before them. A
    /// squad stays together if it can.
    fn seat(&mut self, first: usize) -> Result<(), String> {
        let (catalog, specs) = (self.catalog, &mut self.specs[first..]);
        let mut free: Vec<_> = specs
            .iter()
            .map(|it| usize::from(catalog[it.kind].seats))
            .collect();
        let mut last = None;
        for place in 0..specs.len() {
            let rider = &specs[place];
            let is_mate = |other: &&EntitySpec| {
                other.unit.as_ref().map(Arc::as_ptr) == rider.unit.as_ref().map(Arc::as_ptr)
            };
            let has_mate_before = specs[..place].last().is_some_and(|it| is_mate(&it));
            let squad = specs[place..].iter().take_while(is_mate).count();
            let rank = |&carrier: &usize| match &rider.carrier {
                Some(name) => (specs[carrier].name != *name, false),
                None => (
                    !has_mate_before || last != Some(carrier),
                    free[carrier] < squad,
                ),
            };
            if catalog[rider.kind].can_ride() {
                last = (0..place)
                    .filter(|it| free[*it] > 0 && !catalog[specs[*it].kind].can_ride())
                    .min_by_key(rank);
                let carrier = last
                    .ok_or_else(|| format!("no vehicle before {} has a seat for it", rider.name))?;
                free[carrier] -= 1;
                specs[place].carrier = Some(specs[carrier].name.clone());
            }
        }
        Ok(())
    }

    /// The places of a unit that is made in column on a road: along that road, behind its leader. Where the
    /// road is short the column closes up, and those that still find no room stand on beyond its end. If
    /// that ground is built on, they stand in the streets nearby, as they might not get out of a yard.
    fn column_on_road(
        &self,
        template: &Template,
        spec: &UnitSpec,
        leader: &State,
        stations: &[DVec2],
    ) -> Option<Vec<Berth>> {
        let kinds: Vec<_> = template
            .types()
            .iter()
            .filter_map(|name| Some(&self.catalog[self.catalog.find(name).ok()?]))
            .collect();
        let is_ground_column = spec.formation == Formation::Column
            && template.entities <= Template::TOGETHER_MAX
            && kinds.iter().all(|kind| kind.abilities().plans_routes);
        let largest = kinds
            .iter()
            .max_by(|a, b| a.width_m.total_cmp(&b.width_m))
            .filter(|_| is_ground_column)?;
        let length_m = -stations.last()?.y;
        let user = road_user(largest, spec.force);
        let queue = Queue::behind(
            self.terrain,
            leader,
            1.2 * length_m + 20.0,
            &user,
            self.side,
        )?;
        let (share, least_m) = (
            (queue.length_m() / length_m).min(1.0),
            2.0 * Hull::of(largest).radius_m() + 1.0,
        );
        let mut berths = vec![Berth {
            state: *leader,
            ..queue.berth(0.0)
        }];
        let mut behind_m = 0.0_f64;
        for station in &stations[1..] {
            behind_m = (behind_m + least_m).max(-station.y * share);
            // It leaves a place that another hull has taken, and a bend in which it would be too near.
            let is_vacant = |berth: &Berth| {
                self.is_vacant(berth.state.position, least_m / 2.0)
                    && berths
                        .iter()
                        .all(|other| other.state.position.distance(berth.state.position) > least_m)
            };
            while behind_m <= queue.length_m() && !is_vacant(&queue.berth(behind_m)) {
                behind_m += 2.0;
            }
            let mut berth = queue.berth(behind_m.min(queue.length_m()));
            if behind_m > queue.length_m() {
                berth.state.position -= berth.state.direction * (behind_m - queue.length_m());
                berth.road = None;
                let (end, at) = (
                    queue.berth(queue.length_m()).state.position,
                    berth.state.position,
                );
                if !is_drivable(self.terrain, end, at, &largest.mobility) {
                    let streets = spiral(leader.position)
                        .filter_map(|at| Berth::near(self.terrain, at, &user, self.side));
                    // Those that wait for their turn leave room to pull out.
                    let mut roomy = streets.filter(|street| {
                        let is_apart = |other: &Berth| {
                            other.state.position.distance(street.state.position) > 2.0 * least_m
                        };
                        is_vacant(street) && berths.iter().all(is_apart)
                    });
                    berth = roomy.next().unwrap_or(berth);
                }
            }
            berths.push(berth);
        }
        Some(berths)
    }

    /// The station itself, or else the first free place on a spiral around it.
    fn room_near(
        &self,
        kind: crate::catalog::TypeIndex,
        station: DVec2,
        radius_m: f64,
    ) -> Option<DVec2> {
        let centre = DVec2::from(self.terrain.arena().clamp(station.into()));
        spiral(centre).find(|&point| self.is_free(kind, point, radius_m))
    }
}

/// Places that lie further and further from a centre.
fn spiral(centre: DVec2) -> impl Iterator<Item = DVec2> {
    let steps = (0..TRIES_MAX).map(f64::from);
    steps.map(move |nth| centre + sunflower(nth) * 10.0)
}

/// The scenario's entities, then its crowds and then its units, of which there may be `capacity` in all.
pub(crate) fn spawn_all(
    scenario: &Scenario,
    terrain: &Terrain,
    catalog: &Catalog,
    seed: u64,
    capacity: usize,
) -> Result<Vec<EntitySpec>, KeyError> {
    let mut spawner = Spawner::new(terrain, catalog, scenario.terrain.traffic_side, capacity);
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
    for (index, entry) in scenario.entities.iter().enumerate() {
        spawner
            .join(entry, index)
            .map_err(|error| within("entity", index, error))?;
    }
    spawner
        .check_riders(scenario.entities.len())
        .map_err(|(index, error)| within("entity", index, error))?;
    Ok(spawner.finish())
}
