//! A commander leading its unit somewhere in formation.

use cgf_executive::{BlockId, Priority};
use cgf_pdu::EntityId;
use glam::DVec2;

use super::Context;
use super::follower::Follower;
use super::guide::Guide;
use super::march::{Lead, March};
use super::unit::Units;
use crate::catalog::Formation;
use crate::driving::{UnitProfile, check_able, road_user};
use crate::kernel::{Code, Refusal, UnitId};
use crate::messages::{AgentMessage, Issuer, Itinerary, OrderOutcome, UnitTimer};
use crate::world::{EntityView, World};

/// A formation goes at this part of its slowest member's cruising speed, so that all can catch up.
const PACE: f64 = 0.85;
/// In a column nobody has a longer way than the leader.
const COLUMN_PACE: f64 = 0.95;

impl Units {
    /// Whether an entity commands a unit in a mission.
    pub(crate) fn is_commanding(&self, entity: BlockId) -> bool {
        self.commanded_by(entity).is_some()
    }

    /// Has a commander lead its unit along a route. Its behaviour is told the end with `token`.
    pub(crate) fn lead(
        &mut self,
        cx: &mut Context,
        (commander, token): (BlockId, u64),
        mut itinerary: Itinerary,
    ) -> Result<(), Refusal> {
        let unit = self.commanded_by(commander).ok_or_else(no_unit)?;
        check_able(cx.world, commander, true)?;
        if !cx.world.bodies[commander].has_power(cx.world.now()) {
            return Err(Refusal::of(Code::OutOfFuel, "it has no fuel"));
        } else if !cx.world.can_move(commander) {
            return Err(Refusal::of(Code::Immobile, "this type cannot move"));
        }
        self.stop_march(cx, unit);
        let passed = self[unit].mission.iter().flat_map(|it| &it.passed);
        let passed = passed
            .zip(&itinerary.via)
            .take_while(|(a, b)| a == b)
            .count();
        itinerary.via.drain(..passed);
        let mut march = self.march(
            cx.world,
            unit,
            (commander, token),
            &EntityView::local(cx.world, commander),
        );
        march.speed_mps = itinerary.speed_mps.unwrap_or(march.speed_mps);
        (march.vias, itinerary.speed_mps) = (itinerary.via.clone(), Some(march.speed_mps));
        let profile = self.profile(cx.world, unit, commander);
        cx.driving.lead(cx.world, commander, itinerary, profile);
        self.set_off(cx.world, unit, march);
        Ok(())
    }

    /// Has a commander's whole unit keep station on another entity.
    pub(crate) fn escort(
        &mut self,
        cx: &mut Context,
        (commander, token): (BlockId, u64),
        id: EntityId,
    ) -> Result<(), Refusal> {
        let unit = self.commanded_by(commander).ok_or_else(no_unit)?;
        let leader = EntityView::find(cx.world, id)
            .ok_or_else(|| Refusal::of(Code::NoSuchEntity, format!("{id} is gone")))?;
        if cx
            .world
            .roster
            .by_id(id)
            .is_some_and(|it| self.troops(cx.world, unit, false).contains(&it))
        {
            return Err(Refusal::of(
                Code::BadValue,
                "a unit cannot follow one of its own members",
            ));
        }
        self.stop_march(cx, unit);
        let march = self.march(cx.world, unit, (commander, token), &leader);
        self.set_off(cx.world, unit, march);
        Ok(())
    }

    /// What the route of a unit's formation must suit; nothing if the commander is alone.
    fn profile(&self, world: &World, unit: UnitId, commander: BlockId) -> Option<UnitProfile> {
        let mut troops = self.troops(world, unit, false);
        troops.retain(|&member| {
            member != commander
                && world.can_move(member)
                && world.kind(member).abilities().plans_routes
        });
        let mut user = road_user(world.kind(commander), world.roster[commander].force);
        for member in troops.iter().map(|&member| world.kind(member).road_user()) {
            let (all, own) = (&mut user.mobility, &member.mobility);
            all.half_length_m = all.half_length_m.max(own.half_length_m);
            all.half_width_m = all.half_width_m.max(own.half_width_m);
            all.height_m = all.height_m.max(own.height_m);
            all.max_grade = all.max_grade.min(own.max_grade);
            user.mass_kg = user.mass_kg.max(member.mass_kg);
            user.turn_radius_m = user.turn_radius_m.max(member.turn_radius_m);
            user.speed_mps = user.speed_mps.min(member.speed_mps);
            user.on_foot &= member.on_foot;
        }
        let is_column = self[unit].present_formation() == Formation::Column;
        (!troops.is_empty()).then_some(UnitProfile { user, is_column })
    }

    fn march(
        &self,
        world: &World,
        unit: UnitId,
        (commander, token): (BlockId, u64),
        leader: &EntityView,
    ) -> March {
        let troops = self.troops(world, unit, false);
        let mobile = troops.iter().filter(|it| world.can_move(**it));
        let speeds = mobile.map(|it| world.kind(*it).cruise_speed_mps);
        let slowest_mps = speeds.reduce(f64::min).unwrap_or(1.0);
        let is_column = self[unit].present_formation() == Formation::Column;
        let pace = if is_column { COLUMN_PACE } else { PACE };
        March {
            unit,
            is_halted: false,
            is_hurrying: false,
            is_column,
            leader_m: 0.0,
            commander,
            token,
            lead: match leader.id == world.roster[commander].id {
                true => Lead::Driving,
                false => Lead::Escorting(leader.id),
            },
            speed_mps: slowest_mps * if troops.len() > 1 { pace } else { 1.0 },
            spacing_m: self[unit].spacing_m,
            guide: Guide::trail(leader.position(), leader.direction),
            followers: Vec::new(),
            vias: Vec::new(),
        }
    }

    fn set_off(&mut self, world: &mut World, unit: UnitId, march: March) {
        let delay_s = world.kind(march.commander).radio.delay.as_secs_f64();
        if let Some(marching) = &mut self.marching {
            marching.insert(march.commander, unit);
        }
        if let Some(mission) = &mut self[unit].mission {
            mission.march = Some(march);
        }
        self.give_stations(world, unit);
        self.set_timer(world, unit, UnitTimer::Tick, delay_s);
    }

    /// Each entity of a unit's formation, wrecks too, with its place in it. Places do not change
    /// with losses, so that nobody has to cross the formation. `deep` is as for `troops`.
    fn places(
        &self,
        unit: UnitId,
        formation: Formation,
        extra: usize,
        deep: bool,
    ) -> (Vec<BlockId>, Vec<DVec2>) {
        let subunits = self[unit]
            .subunits
            .iter()
            .filter(|it| (deep || self.is_small(unit)) && !self[**it].apart);
        let (below, blocks): (Vec<_>, Vec<_>) = subunits
            .map(|it| self.places(*it, formation, 0, true))
            .unzip();
        let own = &self[unit].members;
        let stations = formation.stations(self[unit].spacing_m, own.len() + extra, blocks);
        ([own.clone(), below.concat()].concat(), stations)
    }

    /// Makes a follower of everyone who should be one, and gives each its station.
    fn give_stations(&mut self, world: &World, unit: UnitId) {
        let mut troops = self.troops(world, unit, false);
        troops.retain(|member| !self.is_told_off(unit, *member));
        let march = self[unit].mission.as_ref().and_then(|it| it.march.as_ref());
        let Some((commander, lead)) = march.map(|it| (it.commander, it.lead)) else {
            return;
        };
        // The entity that is escorted takes the first place.
        let extra = usize::from(matches!(lead, Lead::Escorting(_)));
        let (entities, stations) = self.places(unit, self[unit].present_formation(), extra, false);
        let own = entities
            .iter()
            .position(|it| *it == commander && extra == 0);
        let origin = stations[own.unwrap_or(0)];
        let is_column = self[unit].present_formation() == Formation::Column;
        let Some(march) = self.march_mut(unit) else {
            return;
        };
        let reforms = std::mem::replace(&mut march.is_column, is_column) != is_column;
        for (&entity, &station) in entities.iter().zip(&stations[extra..]) {
            let can_follow = troops.contains(&entity) && world.can_move(entity);
            match march.followers.iter_mut().find(|it| it.entity == entity) {
                Some(follower) if reforms || follower.station != station - origin => {
                    (follower.station, follower.join_m) = (station - origin, None);
                }
                Some(_) => {}
                None if can_follow && (entity != commander || extra == 1) => {
                    march
                        .followers
                        .push(Follower::new(entity, station - origin, world.now()));
                }
                None => {}
            }
        }
    }

    pub(super) fn march_mut(&mut self, unit: UnitId) -> Option<&mut March> {
        self[unit].mission.as_mut()?.march.as_mut()
    }

    /// Drops the followers that are no longer among a unit's troops, and adds those who are back.
    pub(super) fn update_followers(&mut self, cx: &mut Context, unit: UnitId, troops: &[BlockId]) {
        let Some(march) = self.march_mut(unit) else {
            return;
        };
        for gone in march
            .followers
            .extract_if(.., |it| !troops.contains(&it.entity))
        {
            cx.driving.pull_up(cx.world, gone.entity);
        }
        let is_in = |entity: &BlockId| {
            *entity == march.commander || march.followers.iter().any(|it| it.entity == *entity)
        };
        if troops.iter().any(|it| !is_in(it) && cx.world.can_move(*it)) {
            self.give_stations(cx.world, unit);
        }
    }

    /// Changes a unit's formation, on the move too.
    pub(crate) fn set_formation(&mut self, world: &World, unit: UnitId, formation: Formation) {
        self[unit].formation = formation;
        if let Some(mission) = &mut self[unit].mission {
            mission.formation = None;
        }
        self.give_stations(world, unit);
        for subunit in self[unit].subunits.clone() {
            self.set_formation(world, subunit, formation);
        }
    }

    /// Changes the formation for the rest of the mission that an entity commands, if it does.
    pub(crate) fn form(&mut self, world: &World, commander: BlockId, formation: Formation) {
        if let Some(unit) = self.commanded_by(commander)
            && let Some(mission) = &mut self[unit].mission
        {
            mission.formation = Some(formation);
            self.give_stations(world, unit);
        }
    }

    /// Halts the march that a commander's behaviour no longer waits for.
    pub(crate) fn abandon(&mut self, cx: &mut Context, commander: BlockId, token: u64) {
        if let Some(unit) = self.commanded_by(commander)
            && self.march_mut(unit).is_some_and(|it| it.token == token)
        {
            self.stop_march(cx, unit);
        }
    }

    pub(super) fn stop_march(&mut self, cx: &mut Context, unit: UnitId) {
        if let Some(march) = self[unit].mission.as_mut().and_then(|it| it.march.take()) {
            if let Some(marching) = &mut self.marching
                && marching.get(&march.commander) == Some(&unit)
            {
                marching.remove(&march.commander);
            }
            for entity in march
                .followers
                .iter()
                .map(|it| it.entity)
                .chain([march.commander])
            {
                cx.driving.pull_up(cx.world, entity);
            }
        }
    }

    pub(super) fn end_march(&mut self, cx: &mut Context, unit: UnitId, outcome: OrderOutcome) {
        if let Some(march) = self.march_mut(unit) {
            let message = AgentMessage::OrderEnded {
                token: march.token,
                outcome,
            };
            cx.world.send(march.commander, Priority::Normal, message);
        }
        self.stop_march(cx, unit);
        self[unit]
            .mission
            .iter_mut()
            .for_each(|it| it.passed.clear());
    }

    /// The unit in whose march an entity is.
    fn marching_with(&self, entity: BlockId) -> Option<(UnitId, &March)> {
        let chain = self.upwards(self.unit_of(entity)?);
        let mut marches =
            chain.filter_map(|unit| Some((unit, self[unit].mission.as_ref()?.march.as_ref()?)));
        marches.find(|(_, it)| {
            it.commander == entity || it.followers.iter().any(|it| it.entity == entity)
        })
    }

    /// How far an entity was from its station at the last look, if it is keeping one.
    pub(crate) fn station_error_m(&self, entity: BlockId) -> Option<f64> {
        let followers = &self.marching_with(entity)?.1.followers;
        let follower = followers
            .iter()
            .find(|it| it.entity == entity && it.mark_m.is_some());
        follower.map(|it| it.error_m)
    }

    /// Handles the message that an order which a unit gave a driver has ended.
    pub(crate) fn driven(&mut self, cx: &mut Context, entity: BlockId, outcome: OrderOutcome) {
        if !cx.world.can_move(entity) {
            self.member_changed(cx, entity);
        }
        // An order that was given since has taken the place of the one that ended.
        let is_news = !cx.driving.drives_for(entity, Issuer::Unit);
        let Some(unit) = self
            .marching_with(entity)
            .map(|it| it.0)
            .filter(|_| is_news)
        else {
            return;
        };
        let Some(march) = self.march_mut(unit) else {
            return;
        };
        let is_final = march.guide.route.is_some() || march.lead == Lead::Arrived;
        match (
            march.followers.iter_mut().find(|it| it.entity == entity),
            outcome,
        ) {
            (Some(follower), OrderOutcome::Failed(failure)) => {
                (follower.failures, follower.failure) =
                    (follower.failures + 1, Some((*failure, cx.world.now())));
                follower.join_m = None;
            }
            (Some(follower), OrderOutcome::Arrived) => {
                follower.there = is_final
                    && follower.join_m.is_some()
                    && cx.world.kind(entity).abilities().plans_routes;
                (follower.failures, follower.failure) = (0, None);
            }
            (None, OrderOutcome::Arrived) => march.lead = Lead::Arrived,
            (None, outcome @ OrderOutcome::Failed(_)) => self.end_march(cx, unit, outcome),
            _ => {}
        }
    }
}

fn no_unit() -> Refusal {
    Refusal::of(
        Code::NoUnit,
        "only the commander of a unit on a mission can do this",
    )
}
