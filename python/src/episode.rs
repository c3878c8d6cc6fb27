//! One simulation, taken through one episode after another.
//!
//! Every action is a console command, so an episode's journal repeats it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use cgf_pdu::{EntityId, Force};
use cgf_sim::internal::Perception;
use cgf_sim::{Event, Reply, Request, Simulation};
use serde_json::Value;

use crate::observation::{Action, Scale, are_enemies, own, put};
use crate::setup::Setup;

const TICKET: u64 = 1;
/// Faster than any type, so each goes as fast as it can.
const FULL_SPEED_MPS: u32 = 1_000;
/// The most events of one step that are kept.
const EVENTS_MAX: usize = 10_000;

/// What a reset or a step gives, with the agents one after another in each list.
#[derive(Default)]
pub struct Transition {
    pub observations: Vec<f32>,
    pub masks: Vec<u8>,
    pub rewards: Vec<f32>,
    /// Whether the episode is terminated, and whether it is truncated.
    pub ends: [u8; 2],
}

/// The orders that an agent is carrying out, which the same action need not give again.
#[derive(Clone, Copy, Default)]
struct Orders {
    heading_deg: Option<usize>,
    /// The target, and the order's number.
    firing: Option<(EntityId, u64)>,
}

pub struct Episode {
    simulation: Simulation,
    setup: Arc<Setup>,
    /// This simulation's place among the environment's, and how many episodes it has begun.
    number: (usize, u64),
    /// `None` while no episode is under way.
    steps: Option<u32>,
    scale: Scale,
    /// Each entity's side, and the entity as it is now unless it has been removed.
    sides: Vec<Force>,
    entities: Vec<Option<Perception>>,
    orders: Vec<Orders>,
    is_shut_down: bool,
    /// The events since the latest step or reset began.
    pub events: Vec<Event>,
    /// Where the journal goes, and its bytes so far.
    journal: Option<(PathBuf, Vec<u8>)>,
}

impl Episode {
    pub fn new(simulation: Simulation, setup: Arc<Setup>, place: usize) -> Self {
        Self {
            scale: Scale {
                arena_m: simulation.terrain().arena().size_m(),
                progress: 0.0,
            },
            sides: simulation
                .entity_records()
                .map(|it| it.force.side())
                .collect(),
            simulation,
            setup,
            number: (place, 0),
            steps: None,
            entities: Vec::new(),
            orders: Vec::new(),
            is_shut_down: false,
            events: Vec::new(),
            journal: None,
        }
    }

    pub fn reset(&mut self, seed: u64) -> anyhow::Result<Transition> {
        self.finish()?;
        let setup = Arc::clone(&self.setup);
        self.command(&format!("reset seed {seed}"))?;
        self.events.clear();
        self.number.1 += 1;
        if let Some(folder) = &setup.record {
            let (place, episode) = self.number;
            self.simulation.start_journal();
            let path = folder.join(format!("env{place}-episode{episode}-seed{seed}.cgfj"));
            self.journal = Some((path, Vec::new()));
        }
        for &agent in setup.agents.iter().filter(|_| !setup.auto_fire) {
            self.command(&format!("roe {} hold", setup.entities[agent].0))?;
        }
        self.orders = vec![Orders::default(); setup.agents.len()];
        (self.steps, self.is_shut_down) = (Some(0), false);
        self.look(0);
        Ok(self.transition(vec![0.0; setup.agents.len()], [false; 2]))
    }

    /// Takes one action for each agent. An action that the mask forbids does nothing.
    pub fn step(&mut self, actions: &[usize]) -> anyhow::Result<Transition> {
        let steps = 1 + self
            .steps
            .context("no episode is under way; call reset()")?;
        let setup = Arc::clone(&self.setup);
        let before = self.scores();
        self.events.clear();
        for (agent, &action) in actions.iter().enumerate() {
            self.act(agent, Action::numbered(action));
        }
        self.command(&setup.step_command)?;
        self.steps = Some(steps);
        self.look(steps);
        let rewards = self
            .scores()
            .into_iter()
            .zip(before)
            .map(|(now, then)| (now - then) as f32);
        let is_beaten =
            |&agent: &usize| self.lost(|side| are_enemies(side, self.sides[agent])) == 1.0;
        let terminated = self.is_shut_down
            || setup.agents.iter().any(is_beaten)
            || setup
                .agents
                .iter()
                .all(|&agent| self.living(agent).is_none());
        let truncated = !terminated && steps >= setup.steps_max;
        let transition = self.transition(rewards.collect(), [terminated, truncated]);
        if terminated || truncated {
            self.finish()?;
        }
        Ok(transition)
    }

    /// Ends the episode, and writes its journal if it has one.
    pub fn finish(&mut self) -> anyhow::Result<()> {
        self.steps = None;
        let Some((path, mut bytes)) = self.journal.take() else {
            return Ok(());
        };
        self.simulation.handle_shutdown();
        bytes.extend(self.simulation.poll_journal());
        self.simulation.stop_journal();
        let partial = path.with_added_extension("tmp");
        let written =
            std::fs::write(&partial, bytes).and_then(|()| std::fs::rename(&partial, &path));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Gives a console command, and returns its result.
    pub fn command(&mut self, line: &str) -> anyhow::Result<Value> {
        let Some(reply) = self.give(line) else {
            self.simulation.handle_hangup(TICKET);
            bail!("that command waits for time to pass, and here only a step makes it pass");
        };
        ensure!(
            reply.request.is_none(),
            "that command needs a node: it is not for an environment"
        );
        Ok(reply.result?)
    }

    /// The true state of every entity.
    pub fn state(&self) -> Vec<f32> {
        let mut numbers = Vec::new();
        for entity in &self.entities {
            put(
                &mut numbers,
                entity
                    .as_ref()
                    .map(|it| own(it, self.scale))
                    .unwrap_or_default(),
            );
        }
        numbers
    }

    /// Gives a command, runs until nothing is left to do, and returns the reply if one has come.
    fn give(&mut self, line: &str) -> Option<Reply> {
        self.simulation.handle_command(TICKET, line);
        let mut answer = None;
        loop {
            // The node is paused, so link time need never move.
            let has_arrived = self.simulation.advance(Duration::ZERO);
            while self.simulation.poll_datagram().is_some() {}
            while let Some(event) = self.simulation.poll_event() {
                for orders in &mut self.orders {
                    orders
                        .firing
                        .take_if(|(_, order)| event.order == Some(*order));
                }
                if self.events.len() < EVENTS_MAX {
                    self.events.push(event);
                }
            }
            while let Some(reply) = self.simulation.poll_reply() {
                match reply.ticket {
                    TICKET => answer = Some(reply),
                    _ => self.is_shut_down |= reply.request == Some(Request::Shutdown),
                }
            }
            if let Some((_, bytes)) = &mut self.journal {
                bytes.extend(self.simulation.poll_journal());
            }
            if has_arrived {
                return answer;
            }
        }
    }

    /// An order that the simulation refuses, as when there is no fuel, changes nothing.
    fn act(&mut self, agent: usize, action: Action) {
        let place = self.setup.agents[agent];
        let (id, orders) = (self.setup.entities[place].0, self.orders[agent]);
        let Some(entity) = self.living(place).filter(|it| action.is_allowed(Some(it))) else {
            return;
        };
        let is_still = entity.speed_mps == 0.0;
        match action {
            Action::Halt if orders.heading_deg.is_some() || !is_still => {
                self.give(&format!("halt {id}"));
                self.orders[agent].heading_deg = None;
            }
            Action::Move { heading_deg } => {
                if orders.heading_deg != Some(heading_deg) || is_still {
                    self.give(&format!("heading {id} {heading_deg}"));
                }
                if orders.heading_deg.is_none() || is_still {
                    self.give(&format!("speed {id} {FULL_SPEED_MPS}"));
                }
                self.orders[agent].heading_deg = Some(heading_deg);
            }
            Action::Fire(contact) => {
                let target = entity.contacts[contact].id;
                if orders.firing.is_none_or(|(old, _)| old != target) {
                    let reply = self.give(&format!("fire {id} {target}"));
                    let order = reply.and_then(|it| it.result.ok()?["order"].as_u64());
                    let is_open =
                        |order: &u64| self.events.iter().all(|it| it.order != Some(*order));
                    self.orders[agent].firing = order.filter(is_open).map(|order| (target, order));
                }
            }
            Action::Continue | Action::Halt => {}
        }
    }

    fn look(&mut self, steps: u32) {
        let entities = self.setup.entities.iter();
        self.entities = entities
            .map(|(id, _)| self.simulation.perception(*id))
            .collect();
        self.scale.progress = f64::from(steps) / f64::from(self.setup.steps_max);
    }

    fn living(&self, place: usize) -> Option<&Perception> {
        self.entities[place]
            .as_ref()
            .filter(|entity| !entity.is_destroyed)
    }

    /// The part of some sides' entities that has been lost.
    fn lost(&self, counts: impl Fn(Force) -> bool) -> f64 {
        let places = (0..self.sides.len()).filter(|&place| counts(self.sides[place]));
        let lost = places.clone().filter(|&place| self.living(place).is_none());
        lost.count() as f64 / places.count().max(1) as f64
    }

    /// For each agent, the part of the enemy that is lost, less the part of its own side.
    fn scores(&self) -> Vec<f64> {
        let score =
            |ours| self.lost(|side| are_enemies(side, ours)) - self.lost(|side| side == ours);
        self.setup
            .agents
            .iter()
            .map(|&agent| score(self.sides[agent]))
            .collect()
    }

    fn transition(&self, rewards: Vec<f32>, ends: [bool; 2]) -> Transition {
        let layout = self.setup.layout;
        let mut transition = Transition {
            rewards,
            ends: ends.map(u8::from),
            ..Transition::default()
        };
        for &place in &self.setup.agents {
            let (agent, out) = (self.living(place), &mut transition.observations);
            let is_ally = |&other: &usize| other != place && self.sides[other] == self.sides[place];
            let allies = (0..self.sides.len()).filter(is_ally);
            let allies = allies.filter_map(|other| Some(self.living(other)?.position_m));
            match agent {
                Some(agent) => layout.observe(agent, allies.collect(), self.scale, out),
                None => out.resize(out.len() + layout.features(), 0.0),
            }
            let is_allowed = |number| u8::from(Action::numbered(number).is_allowed(agent));
            transition
                .masks
                .extend((0..layout.actions()).map(is_allowed));
        }
        transition
    }
}
