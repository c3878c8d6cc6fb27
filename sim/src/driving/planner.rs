//! The planner's queue. Routes are worked on in slices, a fixed amount of work to each simulated
//! millisecond, so that a route takes the same simulated time in every run and stalls nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use cgf_executive::BlockId;
use cgf_terrain::{Preference, RouteError};
use serde::{Deserialize, Serialize};

use super::path::Node;
use super::trip::{TripRequest, TripSearch};
use crate::kernel::slices_per_ms;
use crate::messages::DrivingMessage;
use crate::world::World;

const SLICE: Duration = Duration::from_millis(1);
/// About 0.3 ms of a core.
const WORK_PER_SLICE: u64 = 3_000;
/// So many of the oldest searches take every second turn. More would only hold more memory.
const OLDEST: usize = 4;
/// The other turns go to those of the first so many searches that have had the fewest slices, so that a short
/// route does not wait for long ones.
const WINDOW: usize = 64;
/// A search that has had this many slices is a long one.
const LONG_SLICES: u64 = 256;
/// With so many routes waiting, or in a large exercise, the covered and the short routes of a
/// fight are rough ones, which take far less work.
const BUSY: usize = 48;
/// In a large exercise, the planner rests this long after a unit's route. The members' lanes take more
/// work than the route did, so thousands of units must not all set off at once.
const SETTING_OFF: Duration = Duration::from_micros(1_500);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Job {
    entity: BlockId,
    request: TripRequest,
    /// How many slices it has had. A search is a pure function, so this is all that need be saved.
    slices: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jobs {
    /// By ticket, which is the order of asking.
    waiting: BTreeMap<u64, Job>,
    tickets: u64,
    /// How many slices have been worked.
    turns: u64,
    /// Whether a `Plan` message is on its way.
    running: bool,
}

impl Jobs {
    /// The ticket of the search that gets the next slice.
    fn next_turn(&mut self) -> Option<u64> {
        self.turns += 1;
        let window = self.waiting.iter().take(WINDOW);
        let short = window.filter(|(_, job)| self.turns % 2 == 1 && job.slices < LONG_SLICES);
        // A search keeps its turn until its slices have doubled, while its ground is still cached.
        let shortest = short.min_by_key(|(_, job)| (job.slices / 4 + 1).ilog2());
        let place = (self.turns / 2).checked_rem(self.waiting.len().min(OLDEST) as u64)?;
        let oldest = || self.waiting.iter().nth(place as usize);
        shortest.or_else(oldest).map(|(ticket, _)| *ticket)
    }

    /// Those whose routes wait.
    pub(super) fn entities(&self) -> impl Iterator<Item = BlockId> {
        self.waiting.values().map(|job| job.entity)
    }
}

#[derive(Default)]
pub(super) struct Planner {
    pub(super) jobs: Jobs,
    /// The searches that have begun, by ticket.
    searches: BTreeMap<u64, TripSearch>,
}

impl Planner {
    /// Takes up saved jobs. Their searches are done again, as far as they had got, when next needed.
    pub(super) fn resume(jobs: Jobs) -> Self {
        let searches = BTreeMap::new();
        Self { jobs, searches }
    }

    /// Asks for a route, and gives the ticket that cancels it.
    pub(super) fn ask(
        &mut self,
        world: &mut World,
        entity: BlockId,
        mut request: TripRequest,
    ) -> u64 {
        let is_loaded = self.jobs.waiting.len() >= BUSY || world.is_large();
        let tactical = [Preference::Covered, Preference::Short];
        request.route.rough = is_loaded && tactical.contains(&request.route.preference);
        self.jobs.tickets += 1;
        let job = Job {
            entity,
            request,
            slices: 0,
        };
        self.jobs.waiting.insert(self.jobs.tickets, job);
        self.keep_running(world, Duration::ZERO);
        self.jobs.tickets
    }

    pub(super) fn cancel(&mut self, ticket: u64) {
        self.jobs.waiting.remove(&ticket);
        self.searches.remove(&ticket);
    }

    /// Drops the work that has been done, as the ground has changed.
    pub(super) fn start_again(&mut self) {
        self.searches.clear();
        self.jobs
            .waiting
            .values_mut()
            .for_each(|job| job.slices = 0);
    }

    /// Works one slice, and gives the route that it finished, if any. `leads` says whether an entity
    /// plans for a unit.
    pub(super) fn work(
        &mut self,
        world: &mut World,
        leads: impl Fn(BlockId) -> bool,
    ) -> Option<(BlockId, Result<Vec<Node>, RouteError>)> {
        self.jobs.running = false;
        let finished = self.slice(world);
        let rests = world.is_large() && finished.as_ref().is_some_and(|(it, _)| leads(*it));
        self.keep_running(world, SETTING_OFF * u32::from(rests));
        finished
    }

    fn slice(&mut self, world: &World) -> Option<(BlockId, Result<Vec<Node>, RouteError>)> {
        let ticket = self.jobs.next_turn()?;
        let job = self.jobs.waiting.get_mut(&ticket)?;
        let terrain = world.known_ground(job.entity);
        let search = self.searches.entry(ticket).or_insert_with(|| {
            let mut search = TripSearch::new(job.request.clone());
            for _ in 0..job.slices {
                search.advance(terrain, WORK_PER_SLICE);
            }
            search
        });
        job.slices += 1;
        let finished = (job.entity, search.advance(terrain, WORK_PER_SLICE)?);
        self.cancel(ticket);
        Some(finished)
    }

    fn keep_running(&mut self, world: &mut World, rest: Duration) {
        if !self.jobs.running && !self.jobs.waiting.is_empty() {
            self.jobs.running = true;
            world.send_at(
                world.managers.planner,
                world.now() + rest + SLICE / slices_per_ms(self.jobs.waiting.len()),
                DrivingMessage::Plan,
            );
        }
    }
}
