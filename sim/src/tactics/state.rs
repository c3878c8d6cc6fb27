//! The crews' posts, and the queue of surveys. Each simulated millisecond gets a fixed amount of
//! work, so a survey takes the same simulated time in every run and stalls nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use cgf_executive::{BlockId, Priority};
use serde::{Deserialize, Serialize};

use super::queue::{Job, Queue};
use super::request::{Post, SurveyRequest};
use super::survey::Survey;
use crate::kernel::{Portion, slices_per_ms};
use crate::messages::{AgentMessage, OrderOutcome, TacticsMessage};
use crate::world::World;

const SLICE: Duration = Duration::from_millis(1);
/// A slice counts as this many messages.
const SLICE_WORK: usize = 300;
/// No survey takes more slices than this.
const SLICES_MAX: u64 = 100_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tactics {
    /// By the index of the entity's block.
    posts: BTreeMap<usize, Post>,
    /// A commander has one job in it at most.
    #[serde(rename = "jobs")]
    queue: Queue,
    /// Whether a `Survey` message is on its way.
    running: bool,
    /// The first job, once it has begun.
    #[serde(skip)]
    survey: Option<Survey>,
}

impl std::fmt::Debug for Tactics {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_map().entries(&self.posts).finish()
    }
}

impl Tactics {
    /// The post that the entity was last given in its present mission.
    pub(crate) fn post(&self, entity: BlockId) -> Option<&Post> {
        self.posts.get(&entity.index())
    }

    pub(crate) fn drop_post(&mut self, entity: BlockId) {
        self.posts.remove(&entity.index());
    }

    /// Asks for a survey. The commander's behaviour is told its end with `token`.
    pub(crate) fn ask(
        &mut self,
        world: &mut World,
        (commander, token): (BlockId, u64),
        request: SurveyRequest,
    ) {
        self.cancel(commander, None);
        self.queue.push(Job {
            commander,
            token,
            request,
            slices: 0,
        });
        self.keep_running(world);
    }

    /// Drops a commander's survey: the one with that token, or any.
    pub(crate) fn cancel(&mut self, commander: BlockId, token: Option<u64>) {
        for ticket in self.queue.naming(commander) {
            let job = &self.queue.jobs[&ticket];
            if job.commander == commander && token.is_none_or(|it| it == job.token) {
                self.take(ticket);
            }
        }
    }

    /// Takes a job out of the queue, and drops the work that has been done on it.
    fn take(&mut self, ticket: u64) -> Option<Job> {
        let first = self.queue.jobs.keys().next();
        self.survey.take_if(|_| first == Some(&ticket));
        self.queue.take(ticket)
    }

    /// Forgets an entity that is about to be removed. A survey that it was part of starts again.
    pub(crate) fn remove(&mut self, entity: BlockId) {
        self.drop_post(entity);
        self.cancel(entity, None);
        for ticket in self.queue.naming(entity) {
            let Some(mut job) = self.take(ticket) else {
                continue;
            };
            match &mut job.request.crews[..] {
                // A survey needs a crew, so the commander stands in for the last one.
                [last] => last.entity = job.commander,
                _ => job.request.crews.retain(|crew| crew.entity != entity),
            }
            self.queue.put(ticket, Job { slices: 0, ..job });
        }
    }

    /// Drops the work that has been done on a survey, as the ground has changed.
    pub(crate) fn start_again(&mut self) {
        self.survey = None;
        self.queue.jobs.values_mut().for_each(|job| job.slices = 0);
    }

    /// Handles a message, and says how many ordinary messages the work was worth.
    pub(crate) fn handle(&mut self, world: &mut World, message: TacticsMessage) -> usize {
        let TacticsMessage::Survey = message;
        self.running = false;
        if let Some((&ticket, job)) = self.queue.jobs.iter_mut().next() {
            let terrain = world.known_ground(job.commander);
            let survey = self.survey.get_or_insert_with(|| {
                let mut survey = Survey::new(job.request.clone());
                for _ in 0..job.slices {
                    survey.advance(terrain);
                }
                survey
            });
            job.slices += 1;
            if let Some(posts) = survey.advance(terrain) {
                self.posts.extend(posts);
                let (token, outcome) = (job.token, OrderOutcome::Completed);
                let message = AgentMessage::OrderEnded { token, outcome };
                world.send(job.commander, Priority::Normal, message);
                self.take(ticket);
            }
        }
        self.keep_running(world);
        SLICE_WORK
    }

    fn keep_running(&mut self, world: &mut World) {
        if !self.running && !self.queue.jobs.is_empty() {
            self.running = true;
            let due = world.now() + SLICE / slices_per_ms(self.queue.jobs.len());
            world.send_at(world.managers.planner, due, TacticsMessage::Survey);
        }
    }

    pub(crate) fn save(&self, portion: Portion) -> Self {
        let posts = portion.of(&self.posts).map(|(index, post)| (*index, *post));
        Self {
            posts: posts.collect(),
            queue: portion.unsplit(&self.queue),
            running: self.running,
            survey: None,
        }
    }

    /// `has_agent` says whether an entity can be told of a survey's end.
    pub(crate) fn is_valid(
        &self,
        is_entity: &dyn Fn(BlockId) -> bool,
        has_agent: &dyn Fn(BlockId) -> bool,
    ) -> bool {
        self.queue.jobs.values().all(|job| {
            has_agent(job.commander) && job.slices < SLICES_MAX && job.request.is_valid(is_entity)
        })
    }
}
