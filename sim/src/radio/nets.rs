//! Radio nets: who is on which, and whether a message gets through.

use std::collections::BTreeMap;
use std::sync::Arc;

use cgf_executive::BlockId;
use cgf_pdu::Force;
use serde::{Deserialize, Serialize};

use super::propagation::{antenna, has_radio, is_short, reaches};
use crate::kernel::{Random, Slots};
use crate::world::{EntityView, World};

/// The most stations on a net. Entities that join later start another net.
const STATIONS_MAX: usize = 40;
/// The full name of a command net ends in this, and that of any other net in a number.
const COMMAND: &str = "/command";

#[derive(Default, Debug, Serialize, Deserialize)]
pub(crate) struct Nets {
    /// By side, name and number.
    stations: BTreeMap<Arc<str>, Vec<BlockId>>,
    /// The number of the net that is being filled, for each side and name that has filled one.
    filling: BTreeMap<String, u32>,
    #[serde(skip)]
    nets: Slots<Arc<str>>,
}

/// A copy is for saving, and is not indexed.
impl Clone for Nets {
    fn clone(&self) -> Self {
        Self {
            stations: self.stations.clone(),
            filling: self.filling.clone(),
            nets: Slots::default(),
        }
    }
}

impl Nets {
    pub(crate) fn indexed(mut self) -> Self {
        for (net, stations) in &self.stations {
            for &entity in stations {
                self.nets.insert(entity, Arc::clone(net));
            }
        }
        self
    }

    pub(crate) fn all_stations(&self) -> impl Iterator<Item = BlockId> {
        self.stations.values().flatten().copied()
    }

    pub(crate) fn join(&mut self, entity: BlockId, side: Force, name: Option<&str>) {
        let name = format!("{side}/{}", name.unwrap_or("").trim().to_lowercase());
        let number = self.filling.get(&name).copied().unwrap_or(0);
        let entry = self.stations.entry(format!("{name}/{number}").into());
        self.nets.insert(entity, Arc::clone(entry.key()));
        let stations = entry.or_default();
        stations.push(entity);
        if stations.len() == STATIONS_MAX {
            self.filling.insert(name, number + 1);
        }
    }

    pub(crate) fn leave(&mut self, entity: BlockId) {
        if let Some(net) = self.nets.remove(entity)
            && let Some(stations) = self.stations.get_mut(&net)
        {
            stations.retain(|station| *station != entity);
            if stations.is_empty() {
                self.stations.remove(&net);
            }
        }
    }

    /// The stations on an entity's net, the entity included.
    pub(crate) fn stations(&self, entity: BlockId) -> &[BlockId] {
        let net = self.nets.get(entity).and_then(|net| self.stations.get(net));
        net.map_or(&[], Vec::as_slice)
    }

    /// The full name of an entity's net, such as `friendly/alpha/0`. It is the same on every node.
    pub(crate) fn name(&self, entity: BlockId) -> Option<&str> {
        self.nets.get(entity).map(|name| &**name)
    }

    /// The same, to keep.
    pub(crate) fn shared_name(&self, entity: BlockId) -> Option<Arc<str>> {
        self.nets.get(entity).cloned()
    }

    /// The name by which entities join the net with this full name, in lower case.
    pub(crate) fn short_name(net: &str) -> Option<&str> {
        Some(net.split_once('/')?.1.rsplit_once('/')?.0)
    }

    /// Our stations on the net with this full name.
    pub(crate) fn stations_on(&self, net: &str) -> &[BlockId] {
        self.stations.get(net).map_or(&[], Vec::as_slice)
    }

    /// The full name of the net on which a unit's leader gets reports from other nodes.
    pub(crate) fn command_net(side: Force, unit: &str) -> String {
        format!("{side}/{}{COMMAND}", unit.to_lowercase())
    }

    /// The unit whose command net this is.
    pub(crate) fn commanded_unit(net: &str) -> Option<&str> {
        Some(net.strip_suffix(COMMAND)?.split_once('/')?.1)
    }

    /// Whether one message gets from one entity to another.
    pub(crate) fn carries(world: &World, from: BlockId, to: BlockId, random: &mut Random) -> bool {
        let radio = world.kind(from).radio;
        let distance_m = world
            .state(from)
            .position
            .distance(world.state(to).position);
        let tip = |entity| antenna(&EntityView::local(world, entity));
        has_radio(world, from)
            && has_radio(world, to)
            && distance_m <= radio.range
            && !random.chance(radio.loss)
            && (is_short(distance_m, radio.range)
                || reaches(&world.terrain, tip(from), tip(to), radio.range))
    }
}
