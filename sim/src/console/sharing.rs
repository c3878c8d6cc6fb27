//! Which of a scenario's entities and orders are this node's, when several nodes run the scenario.

use glam::DVec2;

use super::command::Scope;
use super::line::Words;
use super::state::Console;
use super::table::Line;
use crate::exercise::Exercise;
use crate::scenario::{Dealer, EntitySpec, OrderEntry, Owners};

/// One of the scenario's orders.
struct Shared<'a> {
    entry: &'a OrderEntry,
    scope: Scope,
    /// Its first argument.
    name: &'a str,
    /// The only node that carries it out.
    application: Option<u16>,
}

impl Console {
    /// Starts the scenario with the entities of all nodes. Other nodes' orders have had their turn.
    pub(crate) fn start(&mut self, exercise: &mut Exercise, seed: u64, mut specs: Vec<EntitySpec>) {
        let ours = our_orders(exercise, &mut specs);
        self.ledger.scripted = (0..ours.len()).filter(|index| !ours[*index]).collect();
        exercise.start(seed, specs, &ours);
    }
}

/// For each order, whether this node carries it out. An order that names no `application` goes
/// where its command's [`Scope`] says. `specs` are the entities of all nodes, and a deal gives each
/// its owner.
fn our_orders(exercise: &Exercise, specs: &mut [EntitySpec]) -> Vec<bool> {
    let (entries, link) = (&exercise.scenario.orders, &exercise.outbox.link);
    let share = exercise.scenario.share(link);
    if share.is_whole() {
        return vec![true; entries.len()];
    }
    let orders = entries.iter().map(|entry| {
        let line = Line::read(&entry.command).ok().flatten();
        Shared {
            entry,
            scope: (line.as_ref()).map_or(Scope::Owners, |it| it.command.spec.scope),
            name: line.map_or("", |line| line.first_argument()),
            application: entry.application,
        }
    });
    let mut orders: Vec<_> = orders.collect();
    if let Some([_, count]) = link.share {
        deal(exercise, count, specs, &mut orders);
    }
    let created = orders.iter().filter(|it| it.scope == Scope::Creator);
    let created = created.map(|order| (order.name, order.application));
    let named = if orders.is_empty() { &[] } else { &*specs };
    let owners = Owners::new((share, link.application), created, named);
    let is_ours = |order: &Shared| match (order.application, order.scope) {
        (None, Scope::Owners) => owners.concerns_us(order.name),
        (application, _) => share.owns(application),
    };
    orders.iter().map(is_ours).collect()
}

/// Gives each entity, and each order that makes something, the number of a share.
fn deal(exercise: &Exercise, count: u16, specs: &mut [EntitySpec], orders: &mut [Shared]) {
    let makers = orders.iter().filter(|it| it.scope == Scope::Creator);
    let made: Vec<_> = makers.map(|order| made_by(exercise, order)).collect();
    let mut dealer = Dealer::new(specs, &made);
    for Shared { entry, name, .. } in &*orders {
        dealer.tie(name, entry.when.iter().chain([&entry.command]));
    }
    let mut shares = dealer.deal(count).into_iter();
    for spec in specs {
        spec.application = shares.next();
    }
    for order in orders {
        let is_maker = order.scope == Scope::Creator;
        order.application = is_maker.then(|| shares.next()).flatten();
    }
}

/// The name of what an order makes, its first position, and its number of entities.
fn made_by<'a>(exercise: &Exercise, order: &Shared<'a>) -> (&'a str, DVec2, usize) {
    let (world, mut at, mut entities) = (&exercise.world, None, 1);
    if let Ok(mut words) = Words::split(&order.entry.command) {
        words.nth(1);
        let template = words.peek().and_then(|it| world.catalog.template(it).ok());
        entities = template.map_or(1, |template| template.entities);
        while words.peek_position().is_none() && words.next().is_some() {}
        at = (words.peek_position()).and_then(|(at, _)| world.terrain.arena().resolve(&at).ok());
    }
    (order.name, at.unwrap_or_default().into(), entities)
}
