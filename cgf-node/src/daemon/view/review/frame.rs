//! One moment of a recording, in the form of the plan view's frames.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::{PI, TAU};
use std::io;

use cgf_pdu::{EntityId, Force};
use cgf_sim::Viewport;
use cgf_terrain::Arena;
use cgf_text::values::rounded;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::index::Index;
use super::tape::{DAMAGE, DESTROYED, Pose};
use crate::interchange::Category;
use crate::recording::Entity;

/// With more entities than this in view, those that share a cell are sent as a count.
const SYMBOLS_MAX: usize = 2_000;
const CELL_PIXELS: f64 = 56.0;
const MARGIN_PIXELS: f64 = 64.0;
/// The most entities in the order of battle.
const LISTED_MAX: usize = 300;
/// A shot is drawn for this long, unless so many have been fired since.
const SHOT_S: f64 = 4.0;
const SHOTS_MAX: usize = 256;
/// An entity that goes this much further between two samples than its speed allows was put there.
const JUMP_M: f64 = 30.0;

#[derive(Deserialize)]
pub struct Wish {
    time: f64,
    /// The side whose knowledge is shown. With none, the truth is.
    side: Option<Force>,
    view: Viewport,
}

/// An entity at the moment that is shown.
struct Sighting<'a> {
    entity: &'a Entity,
    pose: Pose,
    at: [f64; 2],
    heading_rad: f64,
    velocity_mps: [f64; 2],
}

/// The attributes that the page draws a symbol from.
#[derive(Serialize)]
struct Symbol<'a> {
    course: [f64; 8],
    name: &'a str,
    side: Force,
    /// The page fills the symbols of local entities, and only edges the others: here, the contacts.
    local: bool,
    icon: &'static str,
    damage: &'static str,
    hull: (),
    turret: (),
    strength: (),
    route: [(); 0],
    fix: (),
}

impl Index {
    pub fn frame(&self, arena: &Arena, wish: &Wish) -> io::Result<Value> {
        let blocks = &self.tape.blocks;
        let after = blocks.partition_point(|block| block.time_s <= wish.time);
        let sightings = self.sightings(after, wish)?;
        let (port, time_s) = (&wish.view, wish.time);
        let is_selected = |it: &&Sighting| port.selected == Some(it.entity.id.to_string());
        let selected = sightings.iter().find(is_selected);
        let is_in_view = |it: &&Sighting| {
            let reach_m = |axis: usize| (port.pixels[axis] / 2.0 + MARGIN_PIXELS) * port.pixel_m;
            [0, 1]
                .iter()
                .all(|&axis| (it.at[axis] - port.center[axis]).abs() <= reach_m(axis))
        };
        let (alone, clusters) = gather(sightings.iter().filter(is_in_view).collect(), port.pixel_m);
        let symbols =
            (alone.into_iter().chain(selected)).map(|it| (it.entity.id, it.symbol(time_s)));

        let mut shots = Vec::new();
        let first = blocks.partition_point(|block| block.time_s <= time_s - SHOT_S);
        for block in blocks.iter().take(after + 1).skip(first) {
            let tracers = self.tape.tracers(block)?.into_iter().filter(|tracer| {
                (0.0..SHOT_S).contains(&(time_s - tracer.time_s))
                    && wish
                        .side
                        .is_none_or(|side| tracer.sides >> side.side().0 & 1 == 1)
            });
            shots.extend(tracers.map(|it| [&[it.time_s][..], &it.line_m.map(f64::from)].concat()));
        }
        Ok(json!({
            "whole": true,
            "link_time": time_s,
            "symbols": symbols.collect::<BTreeMap<_, _>>(),
            "clusters": clusters,
            "shots": shots[shots.len().saturating_sub(SHOTS_MAX)..],
            "selection": selected.map(|it| it.describe(arena)),
            "roll": roll(&sightings, port.find.as_deref().unwrap_or_default()),
        }))
    }

    /// Every entity that is shown, between the sample before the block `after` and that block.
    fn sightings(&self, after: usize, wish: &Wish) -> io::Result<Vec<Sighting<'_>>> {
        let (blocks, entities) = (&self.tape.blocks, &self.ledger.entities);
        let Some(block) = blocks.get(after.saturating_sub(1)) else {
            return Ok(Vec::new());
        };
        let (next, mut later) = (blocks.get(after), HashMap::new());
        if let Some(next) = next {
            let poses = self.tape.poses(next)?.into_iter();
            later.extend(poses.map(|pose| ((pose.entity, pose.observer), pose)));
        }
        let span_s = next.map_or(0.0, |next| next.time_s - block.time_s);
        let kills = &self.ledger.kills;
        let kills = &kills[kills.partition_point(|it| it.engagement.time <= block.time_s)..];
        let kills = kills
            .iter()
            .take_while(|it| it.engagement.time <= wish.time);
        let lost: Vec<EntityId> = kills.filter_map(|it| it.engagement.target_id).collect();
        let sighting = |mut pose: Pose| {
            let entity = &entities[pose.entity as usize];
            let observer = wish
                .side
                .map(Force::side)
                .filter(|side| *side != entity.force.side());
            let is_shown = pose.observer == observer.map_or(0, |side| side.0);
            if pose.observer == 0 && lost.contains(&entity.id) {
                pose.damage = DESTROYED;
            }
            let next = later.get(&(pose.entity, pose.observer));
            is_shown
                .then(|| Sighting::between(entity, pose, next, span_s, wish.time - block.time_s))
        };
        Ok(self
            .tape
            .poses(block)?
            .into_iter()
            .filter_map(sighting)
            .collect())
    }
}

impl<'a> Sighting<'a> {
    /// An entity `since_s` after one pose, on its way to a pose that is `span_s` later.
    fn between(
        entity: &'a Entity,
        pose: Pose,
        next: Option<&Pose>,
        span_s: f64,
        since_s: f64,
    ) -> Self {
        let way_m = |next: &Pose| {
            [0, 1].map(|axis| f64::from(next.position_m[axis] - pose.position_m[axis]))
        };
        let next = next.filter(|next| {
            let ([east_m, north_m], top_mps) =
                (way_m(next), pose.speed_mps.abs().max(next.speed_mps.abs()));
            span_s > 0.0 && libm::hypot(east_m, north_m) <= f64::from(top_mps) * span_s + JUMP_M
        });
        let velocity_mps = next.map_or([0.0; 2], |next| way_m(next).map(|metres| metres / span_s));
        let turn_rad = next.map_or(0.0, |next| {
            let turn_rad = f64::from(next.heading_rad - pose.heading_rad);
            ((turn_rad + PI).rem_euclid(TAU) - PI) * since_s / span_s
        });
        Self {
            entity,
            pose,
            at: [0, 1].map(|axis| f64::from(pose.position_m[axis]) + velocity_mps[axis] * since_s),
            heading_rad: f64::from(pose.heading_rad) + turn_rad,
            velocity_mps,
        }
    }

    fn is_contact(&self) -> bool {
        self.pose.observer != 0
    }

    fn side(&self) -> Force {
        match self.pose.is_identified {
            true => self.entity.force.side(),
            false => Force::OTHER,
        }
    }

    /// The name and the type, as far as they are known.
    fn names(&self) -> (&'a str, &'a str) {
        match self.pose.is_identified {
            true => (&self.entity.name, self.entity.type_label()),
            false => ("Unknown", "not identified"),
        }
    }

    fn damage(&self) -> &'static str {
        DAMAGE[usize::from(self.pose.damage)]
    }

    fn symbol(&self, time_s: f64) -> Symbol<'a> {
        let ([x, y], [east_mps, north_mps]) = (self.at, self.velocity_mps);
        let (direction_rad, speed_mps) = (
            libm::atan2(east_mps, north_mps),
            libm::hypot(east_mps, north_mps),
        );
        let crab_rad = self.heading_rad - direction_rad;
        Symbol {
            course: [time_s, x, y, direction_rad, speed_mps, 0.0, 0.0, crab_rad]
                .map(|it| rounded(it, 3)),
            name: self.names().0,
            side: self.side(),
            local: !self.is_contact(),
            icon: match self.pose.is_identified {
                true => Category::of(self.entity.entity_type).icon(),
                false => "unknown",
            },
            damage: self.damage(),
            hull: (),
            turret: (),
            strength: (),
            route: [],
            fix: (),
        }
    }

    fn unit(&self) -> Option<&'a str> {
        self.entity.unit.as_deref().filter(|_| !self.is_contact())
    }

    /// The entity's row in the order of battle.
    fn row(&self) -> Value {
        let (name, kind) = self.names();
        json!({
            "id": self.entity.id, "name": name, "force": self.side(), "type": kind,
            "parent": self.unit(), "damage": self.damage(),
        })
    }

    fn describe(&self, arena: &Arena) -> Value {
        let ([x, y], mut fields) = (self.at, self.row());
        let place = arena.to_geodetic([x, y, 0.0]);
        let numbers = [
            ("x", x),
            ("y", y),
            ("z", self.pose.position_m[2].into()),
            ("lat", place.lat_deg),
            ("lon", place.lon_deg),
            ("heading", self.heading_rad.to_degrees().rem_euclid(360.0)),
            ("speed", self.pose.speed_mps.into()),
        ];
        for (key, number) in numbers {
            fields[key] = number.into();
        }
        fields["contact"] = self.is_contact().into();
        fields
    }
}

type Clusters = BTreeMap<String, (f64, f64, Force, usize)>;

/// In a dense view, counts the entities that share a cell with others of their side.
fn gather<'a, 'b>(seen: Vec<&'b Sighting<'a>>, pixel_m: f64) -> (Vec<&'b Sighting<'a>>, Clusters) {
    if seen.len() <= SYMBOLS_MAX {
        return (seen, Clusters::new());
    }
    let mut cells = HashMap::<_, Vec<_>>::new();
    for sighting in seen {
        let cell = sighting
            .at
            .map(|metres| (metres / (CELL_PIXELS * pixel_m)).floor() as i64);
        cells
            .entry((cell, sighting.side()))
            .or_default()
            .push(sighting);
    }
    let (mut alone, mut clusters) = (Vec::new(), Clusters::new());
    for (([column, row], side), members) in cells {
        let mean =
            |axis: usize| members.iter().map(|it| it.at[axis]).sum::<f64>() / members.len() as f64;
        match members[..] {
            [only] => alone.push(only),
            _ => drop(clusters.insert(
                format!("{column},{row},{side}"),
                (mean(0), mean(1), side, members.len()),
            )),
        }
    }
    (alone, clusters)
}

/// The first entities whose names or units contain a text, with their units.
fn roll(sightings: &[Sighting], find: &str) -> Value {
    let part = find.trim().to_lowercase();
    let has_part = |name: &str| name.to_lowercase().contains(&part);
    let matches = |it: &&Sighting| has_part(it.names().0) || it.unit().is_some_and(has_part);
    let listed: Vec<_> = sightings.iter().filter(matches).take(LISTED_MAX).collect();
    let mut units = BTreeMap::new();
    units.extend(
        listed
            .iter()
            .filter_map(|it| Some((it.unit()?, (it.side(), 0, 0, 0)))),
    );
    for sighting in sightings {
        if let Some((_, strength, damaged, entities)) =
            sighting.unit().and_then(|unit| units.get_mut(unit))
        {
            *strength += usize::from(sighting.pose.damage != DESTROYED);
            *damaged += usize::from(![0, DESTROYED].contains(&sighting.pose.damage));
            *entities += 1;
        }
    }
    let unit_row = |(name, (force, strength, damaged, entities))| json!({"name": name, "force": force, "parent": null, "strength": strength, "damaged": damaged, "entities": entities});
    json!({
        "units": Vec::from_iter(units.into_iter().map(unit_row)),
        "local": Vec::from_iter(listed.iter().map(|it| it.row())),
        "remote": [],
        "aggregates": [],
        "more": listed.len() == LISTED_MAX,
    })
}
