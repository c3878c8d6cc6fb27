//! Which of a scenario's orders this node carries out, when several nodes run the scenario.

use super::command::Scope;
use super::table::Line;
use crate::exercise::Exercise;
use crate::scenario::{EntitySpec, Owners};

/// For each order, whether this node carries it out. An order that names no `application` goes
/// where its command's [`Scope`] says. `specs` are the entities of all nodes.
pub(crate) fn our_orders(exercise: &Exercise, specs: &[EntitySpec]) -> Vec<bool> {
    let orders = &exercise.scenario.orders;
    let share = exercise.scenario.share(&exercise.outbox.link);
    if share.is_whole() || orders.is_empty() {
        return vec![true; orders.len()];
    }
    let lines = orders.iter().map(|order| match Line::read(&order.command) {
        Ok(Some(line)) => (order, line.command.spec.scope, line.first_argument()),
        _ => (order, Scope::Owners, ""),
    });
    let created = lines
        .clone()
        .filter(|(_, scope, _)| *scope == Scope::Creator);
    let created = created.map(|(order, _, name)| (name, order.application));
    let owners = Owners::new(share, created, specs);
    lines
        .map(|(order, scope, name)| match (order.application, scope) {
            (None, Scope::Owners) => owners.concerns_us(name),
            (application, _) => share.owns(application),
        })
        .collect()
}
