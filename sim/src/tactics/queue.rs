//! The surveys that wait, in the order of asking. They are stored as a list.

use std::collections::{BTreeMap, BTreeSet};

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::request::SurveyRequest;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Job {
    /// Whose behaviour waits for it, and with which token.
    pub(super) commander: BlockId,
    pub(super) token: u64,
    pub(super) request: SurveyRequest,
    /// How many slices it has had. A survey is a pure function, so this is all that need be saved.
    pub(super) slices: u64,
}

impl Job {
    fn entities(&self) -> impl Iterator<Item = usize> {
        let crews = self.request.crews.iter().map(|crew| crew.entity);
        crews.chain([self.commander]).map(|entity| entity.index())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Job>", into = "Vec<Job>")]
pub(super) struct Queue {
    /// By ticket. A job's entities change only while it is out of the queue.
    pub(super) jobs: BTreeMap<u64, Job>,
    /// Each entity's index, with the ticket of each job that names it.
    named: BTreeSet<(usize, u64)>,
}

impl Queue {
    pub(super) fn push(&mut self, job: Job) {
        let ticket = self.jobs.last_key_value().map_or(0, |(last, _)| last + 1);
        self.put(ticket, job);
    }

    pub(super) fn put(&mut self, ticket: u64, job: Job) {
        self.named.extend(job.entities().map(|it| (it, ticket)));
        self.jobs.insert(ticket, job);
    }

    pub(super) fn take(&mut self, ticket: u64) -> Option<Job> {
        let job = self.jobs.remove(&ticket)?;
        for entity in job.entities() {
            self.named.remove(&(entity, ticket));
        }
        Some(job)
    }

    /// The tickets of the jobs in which an entity is the commander or a crew.
    pub(super) fn naming(&self, entity: BlockId) -> Vec<u64> {
        let pairs = self
            .named
            .range((entity.index(), 0)..=(entity.index(), u64::MAX));
        pairs.map(|(_, ticket)| *ticket).collect()
    }
}

impl From<Vec<Job>> for Queue {
    fn from(jobs: Vec<Job>) -> Self {
        let mut queue = Self::default();
        jobs.into_iter().for_each(|job| queue.push(job));
        queue
    }
}

impl From<Queue> for Vec<Job> {
    fn from(queue: Queue) -> Self {
        queue.jobs.into_values().collect()
    }
}
