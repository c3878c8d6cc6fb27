//! What the console remembers: the orders that it has numbered, and the clients that wait.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use cgf_executive::{Time, Timer};
use cgf_pdu::Acknowledge;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batches::Batches;
use super::doctor::LinkReport;
use super::reply::Reply;
use crate::events::{Event, EventData, OrderEnd};
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal, to_json};
use crate::messages::ConsoleMessage;
use crate::world::World;

/// The ends of this many orders are remembered for `wait`.
const ENDS_MAX: usize = 10_000;
/// The most acknowledgements that are listed.
const ANSWERS_MAX: usize = 1_000;

/// The part of the console that is saved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// The number of the latest order.
    pub(super) orders: u64,
    pub(super) open: BTreeSet<u64>,
    /// The lines that gave the open orders.
    #[serde(default)]
    pub(super) wordings: BTreeMap<u64, String>,
    /// Which of the scenario's orders have had their turn, were unscheduled or are another node's.
    #[serde(default)]
    pub(super) scripted: BTreeSet<usize>,
    /// How many of the scenario's last orders came from `schedule`.
    #[serde(default)]
    pub(super) added: usize,
    /// Oldest first.
    pub(super) ends: VecDeque<Event>,
    /// The number of the latest event that has been looked at.
    seen: u64,
}

/// The reply to an order.
#[derive(Serialize)]
pub(super) struct Accepted {
    order: u64,
}

impl Ledger {
    /// Numbers an order that has been accepted, and gives the reply that says so.
    pub(super) fn accept(&mut self) -> Accepted {
        self.orders += 1;
        self.open.insert(self.orders);
        Accepted { order: self.orders }
    }

    /// Whether an order of the live ledger is open in this saved ledger. An order of another run
    /// may only have the same number.
    pub(crate) fn reopens(&self, live: &Self, order: u64) -> bool {
        self.open.contains(&order) && self.wordings.get(&order) == live.wordings.get(&order)
    }

    pub(crate) fn is_valid(&self, events: u64) -> bool {
        self.seen <= events && events.max(self.orders) < 1 << 60 && self.ends.len() <= ENDS_MAX
    }

    /// Opens again the orders that were open in a saved ledger, and cancels any other. Numbers go on.
    pub(crate) fn go_back_to(&mut self, saved: Self, world: &mut World) {
        self.seen = world.events.count();
        for &order in self.open.difference(&saved.open) {
            world.announce(EventData::Cancelled(OrderEnd::of(order)));
        }
        if self.orders == 0 {
            self.ends = saved.ends;
        }
        self.orders = self.orders.max(saved.orders);
        self.open = saved.open;
        (self.wordings, self.scripted) = (saved.wordings, saved.scripted);
        self.added = saved.added;
    }
}

/// What a client waits for.
#[derive(Debug)]
pub(super) enum Awaited {
    /// The end of the order with this number.
    Order(u64),
    /// Other nodes' answers to a Start or a Stop.
    Answers {
        request: u32,
        answers: Vec<Acknowledge>,
    },
    /// The last batch of its own command.
    Batches(Batches),
}

#[derive(Debug)]
struct Wait {
    awaited: Awaited,
    /// The message that ends the wait, if the wait has a limit.
    deadline: Option<Timer>,
}

/// The reply to `exercise freeze` and `exercise start`. Each node is `SITE:APPLICATION`.
#[derive(Serialize)]
struct Acknowledgements {
    acknowledged: Vec<String>,
    unable: Vec<String>,
}

/// A `step` or a `next` that is under way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(super) ticket: u64,
    /// In exercise time.
    pub(crate) end: Time,
}

#[derive(Debug, Default)]
pub(crate) struct Console {
    pub(crate) ledger: Ledger,
    pub(crate) report: LinkReport,
    pub(crate) replies: VecDeque<Reply>,
    pub(crate) step: Option<Step>,
    /// By ticket.
    waits: BTreeMap<u64, Wait>,
}

impl Console {
    pub(crate) fn resume(ledger: Ledger) -> Self {
        Self {
            ledger,
            ..Self::default()
        }
    }

    pub(super) fn reply(&mut self, ticket: u64, reply: &impl Serialize) {
        self.push_reply(ticket, Ok(to_json(reply)));
    }

    pub(super) fn refuse(&mut self, ticket: u64, refusal: Refusal) {
        self.push_reply(ticket, Err(refusal));
    }

    pub(super) fn push_reply(&mut self, ticket: u64, result: Result<Value, Refusal>) -> &mut Reply {
        self.replies.push_back_mut(Reply {
            ticket,
            result,
            request: None,
            more: None,
        })
    }

    /// Keeps a reply back. The limit is in link time, so that it runs out during a pause too.
    pub(super) fn hold(
        &mut self,
        world: &mut World,
        ticket: u64,
        awaited: Awaited,
        limit: Option<Duration>,
    ) {
        let deadline = limit.map(|limit| {
            let (due, message) = (
                world.link_now() + limit,
                ConsoleMessage::Deadline { ticket },
            );
            world.send_at_link(world.managers.console, due, message)
        });
        self.waits.insert(ticket, Wait { awaited, deadline });
    }

    /// Ends a ticket's wait, if it has one, with no reply.
    pub(super) fn forget(&mut self, world: &mut World, ticket: u64) -> Option<Awaited> {
        let wait = self.waits.remove(&ticket)?;
        wait.deadline
            .map(|deadline| world.executive.cancel(deadline));
        Some(wait.awaited)
    }

    /// Ends the wait of a client that has gone. A command is never left half done.
    pub(crate) fn hang_up(&mut self, exercise: &mut Exercise, ticket: u64) {
        if let Some(Awaited::Batches(mut batches)) = self.forget(&mut exercise.world, ticket) {
            batches.work(exercise, usize::MAX);
        }
    }

    /// Notes the orders that have ended since the last call, and answers those who wait for them.
    pub(crate) fn notice_ends(&mut self, world: &mut World) {
        if self.ledger.seen == world.events.count() {
            return;
        }
        let ends = world
            .events
            .after(self.ledger.seen)
            .filter(|event| event.order.is_some());
        let ends: Vec<_> = ends.cloned().collect();
        self.ledger.seen = world.events.count();
        for end in ends {
            let number = end.order.unwrap_or_default();
            let waits = self.waits.iter();
            let waiting = waits.filter(
                |(_, wait)| matches!(wait.awaited, Awaited::Order(order) if order == number),
            );
            for ticket in waiting.map(|(ticket, _)| *ticket).collect::<Vec<_>>() {
                self.forget(world, ticket);
                self.reply(ticket, &end);
            }
            self.ledger.open.remove(&number);
            self.ledger.wordings.remove(&number);
            if self.ledger.ends.len() == ENDS_MAX {
                self.ledger.ends.pop_front();
            }
            self.ledger.ends.push_back(end);
        }
    }

    /// Notes another node's answer to `exercise freeze` or `exercise start`.
    pub(crate) fn notice_answer(&mut self, answer: Acknowledge) {
        for wait in self.waits.values_mut() {
            if let Awaited::Answers { request, answers } = &mut wait.awaited
                && *request == answer.request
                && answers.len() < ANSWERS_MAX
                && answers
                    .iter()
                    .all(|known| known.originator != answer.originator)
            {
                answers.push(answer);
            }
        }
    }

    /// Handles the message that a client has waited as long as it meant to.
    pub(crate) fn deadline(&mut self, exercise: &mut Exercise, ticket: u64) {
        match self.waits.remove(&ticket).map(|wait| wait.awaited) {
            None => {}
            Some(Awaited::Batches(batches)) => self.next_batch(exercise, ticket, batches),
            Some(Awaited::Order(number)) => {
                let reason = format!("order {number} has not ended yet");
                self.refuse(ticket, Refusal::of(Code::Timeout, reason));
            }
            Some(Awaited::Answers { mut answers, .. }) => {
                answers.sort_by_key(|answer| answer.originator);
                let nodes = |able: bool| {
                    let answers = answers.iter();
                    answers
                        .filter(|answer| (answer.response != Acknowledge::UNABLE) == able)
                        .map(|answer| answer.originator)
                        .map(|node| format!("{}:{}", node.site, node.application))
                        .collect()
                };
                let (acknowledged, unable) = (nodes(true), nodes(false));
                self.reply(
                    ticket,
                    &Acknowledgements {
                        acknowledged,
                        unable,
                    },
                );
            }
        }
    }
}
