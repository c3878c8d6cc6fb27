//! What the console remembers: the orders that it has numbered, and the clients that wait.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use cgf_executive::{Time, Timer};
use cgf_pdu::Acknowledge;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::doctor::LinkReport;
use super::reply::Reply;
use crate::events::Event;
use crate::kernel::{Code, Refusal};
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
    /// Which of the scenario's orders have had their turn.
    #[serde(default)]
    pub(super) scripted: BTreeSet<usize>,
    /// Oldest first.
    pub(super) ends: VecDeque<Event>,
    /// The number of the latest event that has been looked at.
    seen: u64,
}

impl Ledger {
    /// Numbers an order that has been accepted, and gives the reply that says so.
    pub(super) fn accept(&mut self) -> Value {
        self.orders += 1;
        self.open.insert(self.orders);
        json!({"order": self.orders})
    }

    /// Whether an order of the live ledger is open in this saved one. Another run's may only have
    /// the same number.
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
            world.events.emit(world.now(), "cancelled", None).order = Some(order);
        }
        if self.orders == 0 {
            self.ends = saved.ends;
        }
        self.orders = self.orders.max(saved.orders);
        self.open = saved.open;
        (self.wordings, self.scripted) = (saved.wordings, saved.scripted);
    }
}

/// Why a client has not had its reply yet.
#[derive(Debug)]
pub(super) enum Wait {
    Order(u64),
    /// For the answers to the request with this number.
    Answers(u32, Vec<Acknowledge>),
}

#[derive(Debug, Default)]
pub(crate) struct Console {
    pub(crate) ledger: Ledger,
    pub(crate) report: LinkReport,
    pub(crate) replies: VecDeque<Reply>,
    /// The ticket of the `step` that is under way, and the exercise time that it ends at.
    pub(crate) step: Option<(u64, Time)>,
    /// By ticket, with the message that ends the wait if it has a limit.
    pub(super) waits: BTreeMap<u64, (Wait, Option<Timer>)>,
}

impl Console {
    pub(crate) fn resume(ledger: Ledger) -> Self {
        Self {
            ledger,
            ..Self::default()
        }
    }

    pub(crate) fn reply(&mut self, ticket: u64, result: Result<Value, Refusal>) -> &mut Reply {
        self.replies.push_back_mut(Reply {
            ticket,
            result,
            request: None,
            more: None,
        })
    }

    /// Ends a ticket's wait, if it has one, with no reply.
    pub(crate) fn forget(&mut self, world: &mut World, ticket: u64) {
        if let Some((_, Some(deadline))) = self.waits.remove(&ticket) {
            world.executive.cancel(deadline);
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
            let waiting = waits.filter(|(_, wait)| matches!(wait.0, Wait::Order(n) if n == number));
            for ticket in waiting.map(|(ticket, _)| *ticket).collect::<Vec<_>>() {
                self.forget(world, ticket);
                self.reply(ticket, Ok(json!(end)));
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
        for (wait, _) in self.waits.values_mut() {
            if let Wait::Answers(request, answers) = wait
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
    pub(crate) fn deadline(&mut self, ticket: u64) {
        let result = match self.waits.remove(&ticket) {
            None => return,
            Some((Wait::Order(number), _)) => Err(Refusal::of(
                Code::Timeout,
                format!("order {number} has not ended yet"),
            )),
            Some((Wait::Answers(_, mut answers), _)) => {
                answers.sort_by_key(|answer| answer.originator);
                let nodes = |able: bool| {
                    let those = answers
                        .iter()
                        .filter(|a| (a.response != Acknowledge::UNABLE) == able);
                    let names = those
                        .map(|a| format!("{}:{}", a.originator.site, a.originator.application));
                    names.collect::<Vec<_>>()
                };
                Ok(json!({"acknowledged": nodes(true), "unable": nodes(false)}))
            }
        };
        self.reply(ticket, result);
    }
}
