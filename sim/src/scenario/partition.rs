//! Which node owns what, when several run the same scenario.
//!
//! Every node musters all of it, so that each entity starts in the same place whoever owns it, and
//! then keeps its own share.

use std::collections::{BTreeSet, HashMap};

use cgf_pdu::EntityId;

use super::file::Scenario;
use super::spawner::EntitySpec;
use crate::kernel::LinkSettings;
use crate::text::KeyError;
use crate::text::values::within;

/// The commands that name what they make, and so have no owner to follow.
const MAKERS: [&str; 2] = ["create", "unit"];
/// Those that name no entity, and must still be carried out only once.
const ONCE: [&str; 1] = ["barrage"];

/// The part of a scenario that one node runs.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// The node's application, unless it runs everything.
    ours: Option<u16>,
    /// The owner of whatever names none.
    default: u16,
}

impl Share {
    /// Whether this node owns an entry that has this `application` key.
    pub(crate) fn owns(self, application: Option<u16>) -> bool {
        self.ours
            .is_none_or(|ours| ours == application.unwrap_or(self.default))
    }
}

impl Scenario {
    /// Each entry that can have an `application`: its table and index, the name that orders know
    /// it by, and that key.
    fn assignments(&self) -> impl Iterator<Item = (&str, usize, Option<&str>, Option<u16>)> {
        let entities = self.entities.iter().enumerate();
        let entities = entities.map(|(at, it)| ("entity", at, Some(&*it.name), it.application));
        let crowds = self.crowds.iter().enumerate();
        let crowds = crowds.map(|(at, it)| ("crowd", at, None, it.application));
        let units = self.units.iter().enumerate();
        // A unit with no template is on every node that has any of its subunits.
        let units = units.filter(|(_, it)| it.template.is_some());
        let units = units.map(|(at, it)| ("unit", at, None, it.application));
        let orders = self.orders.iter().enumerate().map(|(at, it)| {
            let (verb, name) = verb_and_subject(&it.command);
            let made = MAKERS.contains(&&*verb).then_some(name);
            ("order", at, made, it.application)
        });
        entities.chain(crowds).chain(units).chain(orders)
    }

    /// The applications that the scenario names. With none, any node runs all of it.
    fn applications(&self) -> BTreeSet<u16> {
        let named = self.assignments().filter_map(|it| it.3);
        named.chain(self.application).collect()
    }

    pub(crate) fn share(&self, link: &LinkSettings) -> Share {
        let is_split = !link.whole_scenario && !self.applications().is_empty();
        Share {
            ours: is_split.then_some(link.application),
            default: (self.application).unwrap_or(LinkSettings::default().application),
        }
    }

    /// Refuses an application that no node can have, and warns a node that is given nothing.
    pub(crate) fn check_applications(&self, link: &LinkSettings) -> Result<(), KeyError> {
        let check = |application: Option<u16>| {
            let range = 1.0..=f64::from(EntityId::MAX_NUMBER);
            within(application.unwrap_or(1).into(), range, "")
        };
        check(self.application).map_err(|cause| KeyError::new("application", cause))?;
        for (table, index, _, application) in self.assignments() {
            check(application)
                .map_err(|cause| KeyError::new(format!("{table}[{index}].application"), cause))?;
        }
        let share = self.share(link);
        let has_any = self.assignments().any(|it| share.owns(it.3));
        if share.ours.is_some() && !has_any {
            let (ours, named) = (link.application, self.applications());
            tracing::warn!(
                "the scenario gives nothing to application {ours}; set network.application to one of {named:?}"
            );
        }
        Ok(())
    }

    /// For each order, whether this node carries it out. One that names no `application` follows
    /// the entity that it is for, or if it is for none, goes to every node.
    pub(crate) fn our_orders(&self, share: Share, entity_specs: &[EntitySpec]) -> Vec<bool> {
        if share.ours.is_none() || self.orders.is_empty() {
            return vec![true; self.orders.len()];
        }
        let mustered = entity_specs.iter().map(|it| (&*it.name, it.application));
        let named = self.assignments().filter_map(|it| Some((it.2?, it.3)));
        // Each node carries out an order to a unit for its own part of that unit.
        let mut units = HashMap::new();
        for entity_spec in entity_specs {
            for spec in entity_spec.unit.iter().flat_map(|it| it.chain()) {
                *units.entry(spec.name.to_lowercase()).or_insert(false) |=
                    share.owns(entity_spec.application);
            }
        }
        let owners: HashMap<_, _> = named
            .chain(mustered)
            .map(|(name, application)| (name.trim().to_lowercase(), application))
            .collect();
        let is_ours = |command: &str, application: Option<u16>| {
            let (verb, subject) = verb_and_subject(command);
            if application.is_some() || MAKERS.contains(&&*verb) || ONCE.contains(&&*verb) {
                return share.owns(application);
            }
            if let Some(is_ours) = units.get(&subject.trim().to_lowercase()) {
                return *is_ours;
            }
            let by_id = subject
                .parse()
                .ok()
                .map(|id: EntityId| Some(id.application));
            let owner = owners.get(&subject.trim().to_lowercase()).copied();
            owner.or(by_id).is_none_or(|owner| share.owns(owner))
        };
        let orders = self.orders.iter();
        orders
            .map(|order| is_ours(&order.command, order.application))
            .collect()
    }
}

/// A command's name in lower case, and the word after it.
fn verb_and_subject(command: &str) -> (String, &str) {
    fn word(text: &str) -> (&str, &str) {
        let text = text.trim_start();
        let split = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"'),
            None => text.split_once(char::is_whitespace),
        };
        split.unwrap_or((text, ""))
    }
    let (mut verb, mut rest) = word(command);
    if verb.eq_ignore_ascii_case("then") {
        (verb, rest) = word(rest);
    }
    (verb.to_lowercase(), word(rest).0)
}
