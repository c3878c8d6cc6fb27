//! Which node owns what, when several run the same scenario.
//!
//! Every node lays out the whole scenario, so that each entity starts in the same place whichever
//! node owns it. The node then keeps its own share.

use std::collections::{BTreeSet, HashMap};

use cgf_pdu::EntityId;

use super::file::Scenario;
use super::spawner::EntitySpec;
use crate::kernel::LinkSettings;
use crate::text::KeyError;
use crate::text::values::within;

/// The part of a scenario that one node runs. If the scenario is [dealt](super::dealing), the numbers
/// of the shares stand in for applications.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// The node's application, unless the node runs everything.
    ours: Option<u16>,
    /// The owner of each entry that names no application.
    default: u16,
}

impl Share {
    /// Whether this node runs all of the scenario.
    pub(crate) fn is_whole(self) -> bool {
        self.ours.is_none()
    }

    /// Whether this node owns an entry that has this `application` key.
    pub(crate) fn owns(self, application: Option<u16>) -> bool {
        self.ours
            .is_none_or(|ours| ours == application.unwrap_or(self.default))
    }
}

/// An entry of a scenario that can have an `application` key.
struct Entry {
    table: &'static str,
    index: usize,
    application: Option<u16>,
}

impl Scenario {
    fn owned_entries(&self) -> impl Iterator<Item = Entry> {
        let entry = |table, index, application| Entry {
            table,
            index,
            application,
        };
        let entities = self.entities.iter().enumerate();
        let entities =
            entities.map(move |(index, entity)| entry("entity", index, entity.application));
        let crowds = self.crowds.iter().enumerate();
        let crowds = crowds.map(move |(index, crowd)| entry("crowd", index, crowd.application));
        let units = self.units.iter().enumerate();
        // A unit with no template is on every node that has any of its subunits.
        let units = units.filter(|(_, unit)| unit.template.is_some());
        let units = units.map(move |(index, unit)| entry("unit", index, unit.application));
        let orders = self.orders.iter().enumerate();
        let orders = orders.map(move |(index, order)| entry("order", index, order.application));
        entities.chain(crowds).chain(units).chain(orders)
    }

    /// The applications that the scenario names. With none, any node runs the whole scenario.
    fn applications(&self) -> BTreeSet<u16> {
        let named = self.owned_entries().filter_map(|entry| entry.application);
        named.chain(self.application).collect()
    }

    pub(crate) fn share(&self, link: &LinkSettings) -> Share {
        if let Some([ours, count]) = link.share {
            let (ours, default) = ((count > 1).then_some(ours), 1);
            return Share { ours, default };
        }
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
        for Entry {
            table,
            index,
            application,
        } in self.owned_entries()
        {
            check(application)
                .map_err(|cause| KeyError::new(format!("{table}[{index}].application"), cause))?;
        }
        let share = self.share(link);
        let has_any = self
            .owned_entries()
            .any(|entry| share.owns(entry.application));
        if share.ours.is_some() && link.share.is_none() && !has_any {
            let (ours, named) = (link.application, self.applications());
            tracing::warn!(
                "the scenario gives nothing to application {ours}; set network.application to one of {named:?}"
            );
        }
        Ok(())
    }
}

/// Which of the entities and units that a scenario's orders can name are this node's.
pub(crate) struct Owners {
    /// This node's.
    application: u16,
    /// By name in lower case: whether this node owns the entity, or any part of the unit.
    is_ours: HashMap<String, bool>,
}

impl Owners {
    /// `created` has the name and the `application` of each order that makes an entity or a unit.
    pub(crate) fn new<'a>(
        (share, application): (Share, u16),
        created: impl Iterator<Item = (&'a str, Option<u16>)>,
        specs: &'a [EntitySpec],
    ) -> Self {
        let entities = specs
            .iter()
            .map(|spec| (spec.name.as_str(), spec.application));
        let mut is_ours: HashMap<_, _> = created
            .chain(entities)
            .map(|(name, application)| (name.trim().to_lowercase(), share.owns(application)))
            .collect();
        // Each node carries out an order to a unit for its own part of that unit.
        let mut units = HashMap::new();
        for spec in specs {
            for unit in spec.unit.iter().flat_map(|unit| unit.chain()) {
                *units.entry(unit.name.to_lowercase()).or_insert(false) |=
                    share.owns(spec.application);
            }
        }
        is_ours.extend(units);
        Self {
            application,
            is_ours,
        }
    }

    /// Whether this node carries out an order to this name or id. An unknown name concerns every node.
    pub(crate) fn concerns_us(&self, name: &str) -> bool {
        match (
            with_parents(name).find_map(|name| self.is_ours.get(&name.to_lowercase())),
            name.parse::<EntityId>(),
        ) {
            (Some(is_ours), _) => *is_ours,
            (None, Ok(id)) => id.application == self.application,
            (None, Err(_)) => true,
        }
    }
}

/// A name, and then the units that a template would have put it in: `A.1-2`, `A.1` and `A`.
pub(super) fn with_parents(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        let (parent, number) = name.rsplit_once(['.', '-'])?;
        number.parse::<u8>().ok().map(|_| parent)
    })
}
