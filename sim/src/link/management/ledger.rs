//! What the node remembers of requests: those that wait, those that it has answered, and the
//! queries that it goes on answering. All times are link times.

use std::collections::VecDeque;

use cgf_executive::{Time, Timer};
use serde::{Deserialize, Serialize};

use super::datums::Wanted;
use super::request::Request;
use crate::link::Outbox;
use crate::messages::{ConsoleMessage, LinkMessage, Transition};
use crate::world::World;

/// A Start or a Stop for a later time than this is refused.
const NOTICE_MAX_US: i64 = 24 * 3_600_000_000;
/// The most Starts and Stops that may wait for their time.
const WAITING_MAX: usize = 64;
/// So many reliable requests are remembered, for so long, to recognize their repeats.
const ANSWERED_MAX: usize = 1_024;
const ANSWERED_S: f64 = 60.0;
/// The most periodic queries. A further one is answered once.
const QUERIES_MAX: usize = 64;
/// A periodic query is answered at most this often, and for this long.
const INTERVAL_MIN_S: f64 = 1.0;
const QUERY_LIFE_S: f64 = 3_600.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Management {
    /// When the Starts and Stops that have been accepted are due.
    waiting: Vec<Time>,
    /// Oldest first.
    answered: VecDeque<Answered>,
    queries: Vec<PeriodicQuery>,
    /// Since when the world's clock has run on in a freeze, as a Stop asked.
    pub(crate) clock_runs_since: Option<Time>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Answered {
    request: Request,
    time: Time,
    able: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PeriodicQuery {
    request: Request,
    wanted: Wanted,
    interval_s: f64,
    until: Time,
    /// The message for the next answer.
    timer: Timer,
}

impl Management {
    /// Has a Start or a Stop carried out at its time, and says whether there was room for it.
    pub(crate) fn schedule(
        &mut self,
        world: &mut World,
        transition: Transition,
        notice_us: i64,
    ) -> bool {
        let now = world.link_now();
        self.waiting.retain(|due| *due > now);
        let has_room = notice_us <= NOTICE_MAX_US && self.waiting.len() < WAITING_MAX;
        if has_room {
            let due = Time::from_micros(now.micros() + notice_us.max(0) as u64);
            self.waiting.push(due);
            let message = ConsoleMessage::Freeze(transition);
            world.send_at_link(world.managers.initialization, due, message);
        }
        has_room
    }

    /// Whether a reliable request was obeyed when it first came, if this is a repeat.
    pub(crate) fn recall(&mut self, request: &Request, now: Time) -> Option<bool> {
        self.answered
            .retain(|it| now.seconds_since(it.time) < ANSWERED_S);
        let first = self.answered.iter().find(|it| it.request == *request);
        first.map(|it| it.able)
    }

    /// Notes what became of a request, if it is a reliable one.
    pub(crate) fn remember(&mut self, request: Request, time: Time, able: bool) {
        if request.reliable.is_some() {
            if self.answered.len() >= ANSWERED_MAX {
                self.answered.pop_front();
            }
            self.answered.push_back(Answered {
                request,
                time,
                able,
            });
        }
    }

    /// Goes on answering a query at its interval. It replaces the query with the same addresses
    /// and number, so an interval of 0 ends that one.
    pub(crate) fn subscribe(
        &mut self,
        world: &mut World,
        request: Request,
        wanted: &Wanted,
        interval_s: f64,
    ) {
        let key = |it: &Request| (it.originator, it.receiver, it.number);
        for replaced in self
            .queries
            .extract_if(.., |it| key(&it.request) == key(&request))
        {
            world.executive.cancel(replaced.timer);
        }
        if interval_s > 0.0 && self.queries.len() < QUERIES_MAX {
            self.queries.push(PeriodicQuery {
                request,
                wanted: wanted.clone(),
                interval_s,
                until: world.link_now().plus_seconds(QUERY_LIFE_S),
                timer: answer_after(world, interval_s),
            });
        }
    }

    /// Answers the periodic queries that are due. One ends with the entity that it asks about.
    pub(crate) fn answer_queries(&mut self, world: &mut World, outbox: &mut Outbox) {
        let now = world.link_now();
        self.queries.retain_mut(|query| {
            if query.timer.due() > now {
                return true;
            }
            let request = query.request;
            let is_there = request.is_for_node() || request.entity(world, &outbox.link).is_some();
            let goes_on = is_there && now <= query.until;
            if goes_on {
                request.send_data(&query.wanted, world, outbox);
                query.timer = answer_after(world, query.interval_s);
            }
            goes_on
        });
    }
}

fn answer_after(world: &mut World, interval_s: f64) -> Timer {
    let due = world
        .link_now()
        .plus_seconds(interval_s.max(INTERVAL_MIN_S));
    world.send_at_link(world.managers.network, due, LinkMessage::AnswerQueries)
}
