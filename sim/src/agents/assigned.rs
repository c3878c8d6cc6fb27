//! What an agent has been given apart from its orders, for a saved scenario.

use cgf_behavior::{Agent, Value};
use cgf_executive::BlockId;

use super::state::Agents;
use super::words::entities;

impl Agents {
    /// Whether an entity still runs the behaviour that it was made with.
    pub(crate) fn has_first_behavior(&self, entity: BlockId) -> bool {
        self.slots.get(entity).is_some_and(|slot| {
            let mut pending = slot.pending.iter();
            slot.agent.is_running() && pending.all(|it| it.order.is_none() && it.role.is_none())
        })
    }

    /// The pairs with which `assign` sets an entity's variables, and if wanted its descriptors.
    pub(crate) fn assigned(
        &self,
        entity: BlockId,
        wants_descriptors: impl Fn() -> bool,
    ) -> Vec<(String, String)> {
        let Some(slot) = self.slots.get(entity) else {
            return Vec::new();
        };
        let (library, idle) = (&self.library, Agent::default());
        let variables = slot.agent.variables(library).into_iter();
        let changed = variables.zip(idle.variables(library));
        let changed = changed.filter(|(now, first)| now != first);
        let changed = changed.filter_map(|((name, value), _)| Some((name.into(), text(value)?)));
        let described = slot.agent.descriptors(library).into_iter();
        let described = described.filter(|_| wants_descriptors());
        let described = described.map(|(tree, value)| (tree.into(), value.into()));
        changed.chain(described).collect()
    }
}

/// A value as the console reads it, if it can.
fn text(value: &Value) -> Option<String> {
    Some(match value {
        Value::Number(number) if number.is_finite() => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Text(text) => text.to_string(),
        Value::Position([x, y]) => format!("{x},{y}"),
        Value::Entity(number) => entities::id(*number).to_string(),
        Value::List(items) => items
            .iter()
            .map(text)
            .collect::<Option<Vec<_>>>()?
            .join(";"),
        _ => return None,
    })
}
