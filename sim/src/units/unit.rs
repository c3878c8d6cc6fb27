//! The order of battle: units, their members, and what each has been told to do.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cgf_executive::{BlockId, Time};
use cgf_pdu::Force;
use foldhash::HashMap;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::conduct::Conduct;
use super::march::March;
use super::spec::UnitSpec;
use super::task_force::Share;
use crate::catalog::{Damage, Formation, Template};
use crate::kernel::{Numbered, UnitId};
use crate::messages::{Assignment, OrderOutcome};
use crate::world::World;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) template: Option<String>,
    pub(crate) force: Force,
    pub(crate) parent: Option<UnitId>,
    pub(crate) subunits: Vec<UnitId>,
    /// The unit's own members, in the order in which command passes. Subunits' members come next.
    pub(crate) members: Vec<BlockId>,
    pub(crate) formation: Formation,
    pub(super) spacing_m: f64,
    /// Nobody, in the confusion after a loss.
    pub(crate) leader: Option<BlockId>,
    /// Given to each behaviour that it gives, such as its expertise.
    pub(super) descriptors: Vec<(String, String)>,
    /// What the members do while they have no leader.
    pub(super) standing: Option<Assignment>,
    /// Whether the operator has tasked it apart from its parent.
    pub(super) apart: bool,
    pub(super) mission: Option<Box<Mission>>,
    /// With their order numbers: the missions that wait for that one.
    pub(super) queue: VecDeque<(u64, Assignment)>,
    /// Whether each kind of timer is on its way, indexed by `UnitTimer`.
    #[serde(with = "super::record::by_timer")]
    pub(super) timer_pending: [bool; 4],
    /// When the unit last reported its contacts.
    pub(super) reported: Option<Time>,
    /// When it was last told to get out from under shellfire, with no mission.
    #[serde(default)]
    pub(super) fled: Option<Time>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mission {
    pub(super) assignment: Assignment,
    /// The number of the operator's order.
    pub(super) order: Option<u64>,
    /// Whether the mission is the unit's part of its parent's mission.
    pub(super) handed_down: bool,
    /// Whether the whole unit was small enough, at the mission's start, to move as one formation.
    pub(super) together: bool,
    /// Whether the unit's own formation has yet to finish.
    pub(super) under_way: bool,
    /// The entity whose behaviour it is, and the serial of that role.
    pub(super) runner: Option<(BlockId, u64)>,
    /// The subunits that have yet to finish their parts.
    pub(super) waiting: Vec<UnitId>,
    /// The parts that have yet to be handed down to some of those.
    #[serde(default, skip_serializing_if = "VecDeque::is_empty")]
    pub(super) unbriefed: VecDeque<Share>,
    /// How the mission has gone so far: the weightiest outcome of any part.
    pub(super) outcome: Option<OrderOutcome>,
    /// Where the leader stood at the mission's start, and the way that the leader faced.
    pub(super) origin: (DVec2, DVec2),
    /// The members that were in the fight at the mission's start.
    pub(super) roll: Vec<BlockId>,
    /// The via points that have been passed, which a new commander does not go back to.
    pub(super) passed: Vec<DVec2>,
    /// The one that its commander has chosen in place of the unit's own.
    pub(super) formation: Option<Formation>,
    pub(super) march: Option<March>,
    pub(super) drills: Vec<Drill>,
    #[serde(default)]
    pub(super) conduct: Conduct,
}

/// A behaviour that the commander has ordered one member to carry out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Drill {
    pub(super) entity: BlockId,
    pub(super) serial: u64,
    /// Until the order gets through.
    pub(super) unheard: Option<Assignment>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) unit: UnitId,
    /// Whether the operator has given it an order of its own, and not yet released it.
    pub(super) detached: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Units {
    /// By number, which is the order of making.
    pub(super) units: Numbered<UnitId, Box<Unit>>,
    /// By name in lower case.
    pub(super) names: BTreeMap<String, UnitId>,
    /// By the index of the entity's block.
    pub(super) members: Numbered<usize, Member>,
    pub(super) made: UnitId,
    /// The exercise's.
    pub(super) seed: u64,
    /// How many roles have been given.
    pub(super) serials: u64,
    /// The unit of each commander that leads a march. It is built when first needed.
    #[serde(skip)]
    pub(super) marching: Option<HashMap<BlockId, UnitId>>,
}

impl Units {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    /// Makes a new entity a member of a unit. The unit and its parents are made if they are new.
    pub(crate) fn enlist(&mut self, entity: BlockId, spec: &UnitSpec) {
        let unit = self.establish(spec);
        self[unit].members.push(entity);
        let detached = false;
        self.members
            .insert(entity.index(), Member { unit, detached });
        for unit in self.chain(unit) {
            let unit = &mut self[unit];
            if unit.leader.is_none() && unit.mission.is_none() {
                unit.leader = Some(entity);
            }
        }
    }

    fn establish(&mut self, spec: &UnitSpec) -> UnitId {
        if let Some(known) = self.find(&spec.name) {
            return known;
        }
        let parent = spec.parent.as_ref().map(|parent| self.establish(parent));
        self.made.0 += 1;
        let unit = Unit {
            name: spec.name.clone(),
            template: spec.template.clone(),
            force: spec.force,
            parent,
            subunits: Vec::new(),
            members: Vec::new(),
            formation: spec.formation,
            spacing_m: spec.spacing_m,
            leader: None,
            descriptors: spec.descriptors.clone(),
            standing: spec.standing.clone(),
            apart: false,
            mission: None,
            queue: VecDeque::new(),
            timer_pending: [false; 4],
            reported: None,
            fled: None,
        };
        self.units.insert(self.made, unit.into());
        self.names.insert(spec.name.to_lowercase(), self.made);
        if let Some(parent) = parent {
            let made = self.made;
            self[parent].subunits.push(made);
        }
        self.made
    }

    /// What a new subunit needs to know of a unit that is there already.
    pub(crate) fn spec(&self, unit: UnitId) -> Arc<UnitSpec> {
        Arc::new(UnitSpec {
            parent: self[unit].parent.map(|parent| self.spec(parent)),
            ..UnitSpec::new(&self[unit].name, self[unit].force)
        })
    }

    /// Forgets a unit that has no subunits left.
    pub(super) fn disband(&mut self, number: UnitId) {
        if let Some(unit) = self.units.remove(number) {
            self.names.remove(&unit.name.to_lowercase());
            if let Some(parent) = unit.parent {
                // Units are disbanded from the last made to the first.
                let subunits = &mut self[parent].subunits;
                let place = subunits.iter().rposition(|subunit| *subunit == number);
                place.map(|place| subunits.remove(place));
            }
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<UnitId> {
        self.names.get(&name.trim().to_lowercase()).copied()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.units.iter().map(|(number, unit)| (number, &**unit))
    }

    /// The unit that an entity is a member of.
    pub(crate) fn unit_of(&self, entity: BlockId) -> Option<UnitId> {
        self.members.get(entity.index()).map(|member| member.unit)
    }

    pub(crate) fn is_detached(&self, entity: BlockId) -> bool {
        self.members
            .get(entity.index())
            .is_some_and(|member| member.detached)
    }

    /// A unit, and then each above it.
    pub(crate) fn chain(&self, unit: UnitId) -> Vec<UnitId> {
        self.upwards(unit).collect()
    }

    /// The same, for a caller that changes nothing.
    pub(super) fn upwards(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(Some(unit), |unit| self[*unit].parent)
    }

    /// Every entity of a unit and of its subunits, in the order in which command passes.
    pub(crate) fn entities(&self, unit: UnitId) -> Vec<BlockId> {
        let mut entities = Vec::new();
        self.add_entities(&self[unit], &mut entities);
        entities
    }

    fn add_entities(&self, unit: &Unit, entities: &mut Vec<BlockId>) {
        entities.extend(&unit.members);
        for subunit in &unit.subunits {
            self.add_entities(&self[*subunit], entities);
        }
    }

    /// Whether all of a unit's troops ride, and it has some.
    pub(super) fn is_aboard(&self, world: &World, unit: UnitId) -> bool {
        let first = self.find_troop(world, unit, true, &|_| true);
        first.is_some_and(|first| world.carrier(first).is_some())
    }

    /// How many of so many places a unit's entities leave free; nothing if they need more.
    pub(super) fn places_left(&self, unit: UnitId, places: usize) -> Option<usize> {
        let left = places.checked_sub(self[unit].members.len())?;
        let mut subunits = self[unit].subunits.iter();
        subunits.try_fold(left, |left, subunit| self.places_left(*subunit, left))
    }

    /// Whether a unit moves as one formation. A larger unit hands its missions down to its subunits.
    pub(super) fn is_small(&self, unit: UnitId) -> bool {
        let settled = self[unit].mission.as_ref().map(|mission| mission.together);
        settled.unwrap_or_else(|| self.places_left(unit, Template::TOGETHER_MAX).is_some())
    }

    /// Whether a member is in the fight, and has no order of its own.
    pub(super) fn obeys(&self, world: &World, member: BlockId) -> bool {
        world.bodies[member].damage != Damage::Destroyed && !self.is_detached(member)
    }

    /// The entities that are in the fight and obey a unit: its own members, and those of its subunits
    /// too if it is small or `deep` is set. Riders count only if all ride.
    pub(super) fn troops(&self, world: &World, unit: UnitId, deep: bool) -> Vec<BlockId> {
        let mut troops = Vec::with_capacity(16);
        self.add_troops(world, &self[unit], deep || self.is_small(unit), &mut troops);
        if troops.iter().any(|it| world.carrier(*it).is_none()) {
            troops.retain(|it| world.carrier(*it).is_none());
        }
        troops
    }

    /// The first of those troops that passes a test. It looks no further than it must.
    pub(super) fn find_troop(
        &self,
        world: &World,
        unit: UnitId,
        deep: bool,
        test: &dyn Fn(BlockId) -> bool,
    ) -> Option<BlockId> {
        let deep = deep || self.is_small(unit);
        let find =
            |test: &dyn Fn(BlockId) -> bool| self.find_obeying(world, &self[unit], deep, test);
        let all_ride = find(&|it| world.carrier(it).is_none()).is_none();
        find(&|it| (all_ride || world.carrier(it).is_none()) && test(it))
    }

    fn find_obeying(
        &self,
        world: &World,
        unit: &Unit,
        deep: bool,
        test: &dyn Fn(BlockId) -> bool,
    ) -> Option<BlockId> {
        let mut members = unit.members.iter().copied();
        let own = members.find(|it| self.obeys(world, *it) && test(*it));
        let subunits = unit.subunits.iter().map(|subunit| &self[*subunit]);
        let mut subunits = subunits.take_while(|_| deep).filter(|it| !it.apart);
        own.or_else(|| subunits.find_map(|it| self.find_obeying(world, it, true, test)))
    }

    fn add_troops(&self, world: &World, unit: &Unit, deep: bool, troops: &mut Vec<BlockId>) {
        troops.extend(unit.members.iter().filter(|it| self.obeys(world, **it)));
        let subunits = unit.subunits.iter().map(|subunit| &self[*subunit]);
        for subunit in subunits.take_while(|_| deep).filter(|it| !it.apart) {
            self.add_troops(world, subunit, true, troops);
        }
    }

    /// The unit whose mission an entity is carrying out as its commander.
    pub(crate) fn commanded_by(&self, entity: BlockId) -> Option<UnitId> {
        let runs = |unit: &UnitId| {
            self[*unit]
                .mission
                .as_ref()
                .and_then(|mission| mission.runner)
                .is_some_and(|(runner, _)| runner == entity)
        };
        self.upwards(self.unit_of(entity)?).find(runs)
    }

    /// An entity, followed by the entities that it commands in its mission, if there are any.
    pub(crate) fn command_of(&self, world: &World, entity: BlockId) -> Vec<BlockId> {
        let troops = self
            .commanded_by(entity)
            .map(|unit| self.troops(world, unit, false));
        let others = troops
            .into_iter()
            .flatten()
            .filter(|member| *member != entity);
        std::iter::once(entity).chain(others).collect()
    }

    /// Who is carrying out the mission that an entity is part of.
    pub(crate) fn commander_of(&self, entity: BlockId) -> Option<BlockId> {
        let mut chain = self.upwards(self.unit_of(entity)?);
        chain.find_map(|unit| Some(self[unit].mission.as_ref()?.runner?.0))
    }

    /// The mission that an entity is carrying out as a commander.
    pub(super) fn mission_of(&self, entity: BlockId) -> Option<&Mission> {
        self[self.commanded_by(entity)?].mission.as_deref()
    }
}

impl Unit {
    pub(crate) fn present_formation(&self) -> Formation {
        let chosen = self.mission.as_ref().and_then(|mission| mission.formation);
        chosen.unwrap_or(self.formation)
    }

    /// Its mission and then those that are queued, each with the number of its order.
    pub(crate) fn missions(&self) -> impl Iterator<Item = (Option<u64>, &Assignment)> {
        let running = self.mission.iter().map(|it| (it.order, &it.assignment));
        running.chain(self.queue.iter().map(|(order, it)| (Some(*order), it)))
    }

    /// The name of its mission, and the number of that order.
    pub(crate) fn mission(&self) -> Option<(&str, Option<u64>)> {
        let mission = self.mission.as_ref()?;
        Some((&mission.assignment.behavior, mission.order))
    }
}

const DISBANDED: &str = "a unit's number is dropped everywhere when it is disbanded";

impl Index<UnitId> for Units {
    type Output = Unit;

    fn index(&self, number: UnitId) -> &Unit {
        self.units.get(number).expect(DISBANDED)
    }
}

impl IndexMut<UnitId> for Units {
    fn index_mut(&mut self, number: UnitId) -> &mut Unit {
        self.units.get_mut(number).expect(DISBANDED)
    }
}
