//! The initialization manager: it makes and removes entities, and starts, pauses and resets the
//! exercise.

use std::collections::HashSet;
use std::time::Duration;

use cgf_executive::{BlockId, Clock, Executive, Priority, Time, Timer};
use cgf_pdu::{EntityId, Marking};
use cgf_terrain::Terrain;

use crate::display::Display;
use crate::driving::Driving;
use crate::events::EventLog;
use crate::forces::Forces;
use crate::message::Message;
use crate::motion::{Activity, Bodies, Body};
use crate::network::{Inbox, Outbox};
use crate::sensing::Sensing;

use crate::roster::{Identity, Roster};
use crate::scenario::{Recruit, Scenario};
use crate::settings::{Settings, TrackerSettings};
use crate::text::KeyError;
use crate::text::words::quoted;
use crate::tracker::Tracker;
use crate::types::Damage;
use crate::update::Updates;
use crate::vocabulary::{Around, Minds, load};
use crate::world::{Managers, World};

/// How often a scenario's `when` is tried.
pub(crate) const WHEN_PERIOD: Duration = Duration::from_secs(1);

/// The world and the managers that work on it.
pub(crate) struct Exercise {
    pub(crate) scenario: Scenario,
    pub(crate) seed: u64,

    pub(crate) truth_period: Option<Duration>,
    pub(crate) world: World,
    pub(crate) driving: Driving,
    pub(crate) forces: Forces,
    pub(crate) minds: Minds,
    pub(crate) updates: Updates,
    pub(crate) display: Display,
    /// The tracker's next `Expire` message, while it has any tracks.
    pub(crate) expiry: Option<Timer>,
    pub(crate) inbox: Inbox,
    pub(crate) outbox: Outbox,
}

impl Exercise {
    /// An exercise with no entities yet.
    pub(crate) fn new(
        mut scenario: Scenario,
        terrain: Terrain,
        settings: Settings,
    ) -> Result<Self, KeyError> {
        scenario.check_applications(&settings.link)?;
        let catalog = scenario.catalog()?;
        let visibility = scenario
            .visibility
            .map(Sensing::check_visibility)
            .transpose();
        visibility.map_err(|cause| KeyError::new("visibility", cause))?;
        let (sources, areas) = (
            std::mem::take(&mut scenario.sources),
            scenario.resolve_areas(&terrain)?,
        );
        if sources.len() < scenario.behavior_files().len() {
            return Err(KeyError::new("behaviors", "these files have not been read"));
        }
        let (library, _) =
            load(&sources, &areas).map_err(|it| KeyError::new("behaviors", &it.mistakes[0]))?;
        let mut executive = Executive::new();
        executive.set_paused(settings.paused);
        Ok(Self {
            seed: settings.seed.unwrap_or(scenario.seed),
            scenario,

            truth_period: settings.truth_period.filter(|period| !period.is_zero()),
            driving: Driving::default(),
            forces: Forces::default(),
            minds: Minds::new(library, sources, areas),
            updates: Updates::new(settings.update),
            display: Display::default(),
            expiry: None,
            inbox: Inbox::default(),
            outbox: Outbox::new(settings.link.clone(), &catalog),
            world: World {
                managers: Managers::register(&mut executive),
                executive,
                catalog,
                roster: Roster::new(settings.link.node()),
                bodies: Bodies::new(terrain.arena().size_m().into()),
                terrain,
                tracker: Tracker::new(settings.tracker),
                events: EventLog::default(),
                height_offset_m: settings.height_offset_m,
            },
        })
    }

    /// The minds, and what they work on.
    pub(crate) fn lend(&mut self) -> (&mut Minds, Around<'_>) {
        let around = (&mut self.world, &mut self.driving, &mut self.forces);
        (&mut self.minds, around)
    }

    /// Starts the scenario from time zero, in place of all that there is. Other nodes are told of
    /// the entities that do not come back; tracks and link time go on.
    pub(crate) fn start(&mut self, seed: u64, mut recruits: Vec<Recruit>) {
        let share = self.scenario.share(&self.outbox.link);
        let our_orders = self.scenario.our_orders(share, &recruits);
        recruits.retain(|recruit| share.owns(recruit.application));
        let ids = self
            .world
            .roster
            .number(recruits.iter().map(|recruit| recruit.number));
        let staying: HashSet<_> = ids.iter().copied().collect();
        self.stand_all_down();
        for entity in self.entities() {
            if !staying.contains(&self.world.roster[entity].id) {
                self.updates
                    .deactivate(&self.world, &mut self.outbox, entity);
            }
            self.discard(entity);
        }
        self.world.executive.restart_exercise();
        self.driving = Driving::default();
        self.forces = Forces::new(seed, self.scenario.visibility.unwrap_or(Sensing::CLEAR_M));
        self.seed = seed;
        self.minds.restart(seed);
        self.world.roster.next_number =
            recruits.iter().filter(|r| r.number.is_none()).count() as u32;
        let (mut assignments, mut missions) = (Vec::new(), Vec::new());
        for (nth, (mut recruit, id)) in recruits.into_iter().zip(ids).enumerate() {
            let behavior = recruit.behavior.take();
            // A parent's mission is given first, so that a subunit's own takes its place.
            let charters = recruit.unit.iter().flat_map(|it| it.chain());
            let new: Vec<_> = charters
                .take_while(|it| self.forces.units.find(&it.name).is_none())
                .collect();
            missions.extend(
                new.into_iter()
                    .rev()
                    .filter_map(|it| Some((it.name.clone(), it.mission.clone()?))),
            );
            let entity = self.create(recruit, id, nth);
            assignments.extend(behavior.map(|assignment| (entity, assignment)));
        }
        self.assign(&assignments);
        self.task_all(&missions);
        let Managers { console, .. } = self.world.managers;
        for (index, order) in self.scenario.orders.iter().enumerate() {
            if !our_orders[index] {
                continue;
            }
            // The first look at a condition comes after time 0, so that a `reset` cannot hold time still.
            let first = order.when.as_ref().map_or(Duration::ZERO, |_| WHEN_PERIOD);
            self.world.send_at(
                console,
                Time::ZERO + order.time.max(first),
                Message::ScenarioOrder(index),
            );
        }
        if self.truth_period.is_some() {
            self.sample_at(Time::ZERO);
        }
    }

    /// Has the true states sampled at each multiple of another period, or never.
    pub(crate) fn set_truth_period(&mut self, period: Option<Duration>) {
        let period = period.filter(|period| period.as_micros() > 0);
        if std::mem::replace(&mut self.truth_period, period) == period {
            return;
        }
        let executive = &mut self.world.executive;
        executive.cancel_where(|message| matches!(message, Message::Truth));
        if let Some(period) = period {
            let (now_us, period_us) = (self.world.now().micros(), (Time::ZERO + period).micros());
            self.sample_at(Time::from_micros(now_us.next_multiple_of(period_us)));
        }
    }

    /// Has the true states sampled at an exercise time, after all motion at that instant.
    pub(crate) fn sample_at(&mut self, due: Time) {
        let World {
            executive,
            managers,
            ..
        } = &mut self.world;
        executive.send_at(
            managers.initialization,
            Priority::Low,
            Clock::Exercise,
            due,
            Message::Truth,
        );
    }

    /// Makes an entity, the `nth` of those that are made together.
    pub(crate) fn create(&mut self, recruit: Recruit, id: EntityId, nth: usize) -> BlockId {
        let world = &mut self.world;
        let block = world.executive.register();
        let text = recruit.marking.as_deref().unwrap_or(&recruit.name);
        let marking = Marking::new(text);
        // One warning stands for a whole crowd.
        if !marking.matches(text) && nth < 20 {
            tracing::warn!(
                "{} goes on the network as `{marking}`: a marking is 11 ASCII characters",
                quoted(text)
            );
        }
        world.roster.insert(Identity {
            block,
            name: recruit.name.into(),
            id,
            force: recruit.force,
            marking,
        });
        let kind = &world.catalog[recruit.kind];
        let mut body = Body::new(
            block,
            recruit.kind,
            kind,
            Activity::steady(world.now(), recruit.state),
        );
        let fuel = recruit.fuel.filter(|_| kind.fuel > 0.0);
        body.range_m *= fuel.map_or(1.0, |fuel| fuel / kind.fuel);
        world.bodies.insert(body);
        world
            .events
            .roll_call(world.now(), &world.roster[block].name, Some(id));
        self.driving.add(world, block);
        self.updates.add(world, block, nth);
        let Forces {
            sensing,
            combat,
            units,
        } = &mut self.forces;
        sensing.add(world, block, recruit.net.as_deref());
        recruit
            .roe
            .inspect(|&roe| combat.command_roe(world, block, roe));
        recruit.unit.inspect(|charter| units.enlist(block, charter));

        block
    }

    /// Removes entities, and tells other nodes.
    pub(crate) fn remove_all(&mut self, entities: &[BlockId]) {
        self.forces
            .units
            .wind_up((&mut self.world, &mut self.driving), entities);
        for &entity in entities {
            self.updates
                .deactivate(&self.world, &mut self.outbox, entity);
            self.discard(entity);
        }
    }

    /// Cancels every mission and barrage, before all entities go.
    pub(crate) fn stand_all_down(&mut self) {
        let (entities, world) = (self.entities(), &mut self.world);
        self.forces
            .units
            .wind_up((world, &mut self.driving), &entities);
        for order in std::mem::take(&mut self.forces.combat.barrages) {
            world.events.emit(world.now(), "cancelled", None).order = Some(order);
        }
    }

    /// Handles the message that an entity's damage or supplies have changed.
    pub(crate) fn damaged(&mut self, entity: BlockId) {
        let (minds, (world, driving, forces)) = self.lend();
        if world.bodies[entity].damage == Damage::Destroyed {
            minds.perish((world, driving, forces), entity);
            forces.sensing.forget(entity);
        }
        driving.damaged(world, entity);
        forces.units.member_changed((world, driving), entity);
        forces.combat.alert(world, driving, &forces.sensing, entity);
    }

    /// Removes an entity, and tells no other node.
    pub(crate) fn discard(&mut self, entity: BlockId) {
        let world = &mut self.world;
        let (driving, forces) = (&mut self.driving, &mut self.forces);
        self.minds.remove((world, driving, forces), entity);
        forces.units.remove((world, driving), entity);
        forces.combat.remove(world, entity);
        forces.sensing.remove(world, entity);
        self.driving.remove(world, entity);
        self.updates.remove(entity);
        world
            .events
            .roll_call(world.now(), &world.roster[entity].name, None);
        world.bodies.remove(entity);
        world.roster.remove(entity);
        world.executive.remove(entity);
    }

    pub(crate) fn entities(&self) -> Vec<BlockId> {
        self.world
            .roster
            .iter()
            .map(|identity| identity.block)
            .collect()
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        let world = &mut self.world;
        if !paused {
            self.minds.release(world);
        }
        if world.executive.is_paused() != paused {
            world.executive.set_paused(paused);
            world
                .events
                .emit(world.now(), if paused { "paused" } else { "resumed" }, None);
            self.updates.announce_all(world);
        }
    }

    /// Takes in a datagram, and lets drivers know of the remote hulls that it moved.
    pub(crate) fn receive(&mut self, source: &str, datagram: &[u8]) {
        let world = &mut self.world;
        self.inbox
            .receive(world, &mut self.outbox, source, datagram);
        for id in self.inbox.fixed.drain(..) {
            let track = (world.roster.len() > 0)
                .then(|| world.tracker.get(id))
                .flatten();
            if let Some(mover) = track.and_then(|track| world.remote_hull(track)) {
                self.driving.remote_moved(world, &mover);
            }
        }
        for (shooter, position_m) in self.inbox.bursts.drain(..) {
            self.display.notice_burst(world, shooter, position_m);
        }
        self.forces.sensing.keep_scanning(world);
        self.keep_expiring();
    }

    pub(crate) fn expire_tracks(&mut self) {
        self.expiry = None;
        self.world.tracker.expire(self.world.link_now());
        self.keep_expiring();
    }

    pub(crate) fn configure_tracker(&mut self, settings: TrackerSettings) {
        self.world.tracker.configure(settings);
        self.expiry
            .take()
            .map(|timer| self.world.executive.cancel(timer));
        self.keep_expiring();
    }

    fn keep_expiring(&mut self) {
        let world = &mut self.world;
        if self.expiry.is_none() && !world.tracker.is_idle() {
            let due = world.link_now() + world.tracker.settings().period;
            self.expiry = Some(world.send_at_link(world.managers.tracker, due, Message::Expire));
        }
    }

    /// Damage is logged and is no event: when it is found depends on the cache.
    pub(crate) fn report_damaged_ground(&self) {
        for patch in self.world.terrain.take_damage() {
            let ([x, y], number, cause) = (patch.corner, patch.number, patch.cause);
            tracing::warn!(
                "terrain patch {number} at {x},{y} is damaged and its ground is closed: {cause}"
            );
        }
    }
}
