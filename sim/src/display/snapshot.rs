//! One whole frame, for a program that draws the frame itself. Its numbers are rounded as those
//! of a viewer's frames are.

use serde::Serialize;

use super::scene::{Cluster, Scene};
use super::symbol::Symbol;
use crate::catalog::Damage;

/// All that is in a viewport at one instant. Positions are in metres.
#[derive(Debug)]
pub struct Snapshot {
    /// Link time.
    pub link_time_s: f64,
    /// Exercise time.
    pub time_s: f64,
    /// The names of the layers that are switched on.
    pub layers: Vec<&'static str>,
    /// The named areas.
    pub areas: Vec<Area>,
    /// The corners of each of the scenario's obstacles.
    pub obstacles: Vec<Vec<[f64; 2]>>,
    /// The minefields, the obstacles that can be breached, and the lanes.
    pub fieldworks: Vec<super::DrawnFieldwork>,
    /// Each cloud of smoke as `[x, y, radius, density]`.
    pub clouds: Vec<[f64; 4]>,
    /// Each missile and bomb as `[x, y, east, north]`: its place, and its velocity in plan.
    pub missiles: Vec<[f64; 4]>,
    /// Where the selected entity is.
    pub selected_at: Option<[f64; 2]>,
    /// Entities and units, always in the same order.
    pub symbols: Vec<DrawnSymbol>,
    /// The entities that are only counted, always in the same order.
    pub clusters: Vec<Cluster>,
    /// Each recent shot as `[time, x, y, x, y]`.
    pub shots: Vec<[f64; 5]>,
    /// Each run of cached patches as its west, south, east and north edges.
    pub patches: Vec<[f64; 4]>,
}

/// A named area.
#[derive(Debug, Serialize)]
pub struct Area {
    /// The area's name.
    pub name: String,
    /// Two corners stand for a rectangle.
    pub corners: Vec<[f64; 2]>,
}

/// An entity or a unit in a snapshot.
#[derive(Debug)]
pub struct DrawnSymbol {
    /// The position.
    pub at: [f64; 2],
    /// The way that the hull faces.
    pub heading_rad: f64,
    /// The name, or a remote entity's marking.
    pub name: String,
    /// `friendly`, `opposing`, `neutral` or `other`.
    pub side: &'static str,
    /// Whether this node simulates the entity.
    pub local: bool,
    /// What goes in the symbol's frame, such as `armor`.
    pub icon: &'static str,
    /// Whether the entity has any damage.
    pub is_damaged: bool,
    /// Whether the entity is a wreck.
    pub is_destroyed: bool,
    /// Clockwise from the hull's heading.
    pub turret_deg: Option<f64>,
    /// For a unit: how many of its members have no damage, and how many it has.
    pub strength: Option<[usize; 2]>,
    /// An aircraft's height above sea level.
    pub height_m: Option<f64>,
    /// The range in metres and the field in degrees of a radar that is on.
    pub radar: Option<[f64; 2]>,
    /// The points still to drive through.
    pub route: Vec<[f64; 2]>,
    /// The last state on the network: link time, then position, velocity and acceleration in plan.
    pub fix: Option<[f64; 7]>,
}

impl DrawnSymbol {
    fn of(symbol: &Symbol) -> Self {
        let [_, x, y, direction_rad, .., crab_rad] = symbol.course.numbers();
        Self {
            at: [x, y],
            heading_rad: direction_rad + crab_rad,
            name: symbol.name.clone(),
            side: symbol.side,
            local: symbol.local,
            icon: symbol.icon,
            is_damaged: symbol.damage != Damage::None,
            is_destroyed: symbol.damage == Damage::Destroyed,
            turret_deg: symbol.turret,
            strength: (symbol.strength)
                .map(|[left, all]| [left - symbol.damaged.unwrap_or(0), all]),
            height_m: symbol.height,
            radar: symbol.radar,
            route: symbol.route.clone(),
            fix: symbol.fix,
        }
    }
}

impl Scene {
    /// In the order of their keys, as in a viewer's frame.
    pub(crate) fn drawn_symbols(&self) -> Vec<DrawnSymbol> {
        let mut symbols: Vec<_> = self.symbols.iter().collect();
        symbols.sort_by_cached_key(|(key, _)| key.to_string());
        symbols
            .iter()
            .map(|(_, symbol)| DrawnSymbol::of(symbol))
            .collect()
    }

    /// In the order of their keys, as in a viewer's frame.
    pub(crate) fn drawn_clusters(&self) -> Vec<Cluster> {
        let mut clusters: Vec<_> = self.clusters.iter().collect();
        clusters.sort_by_cached_key(|(cell, _)| cell.to_string());
        clusters.iter().map(|(_, cluster)| **cluster).collect()
    }
}
