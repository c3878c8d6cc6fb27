//! The units and entities of the scenario, as text.

use std::collections::{HashMap, HashSet};

use cgf_pdu::Force;
use cgf_terrain::Position;

use super::layout::Layout;
use super::model::{Item, Orbat, chain};
use super::organization::Mapped;
use super::tables::{Names, Tables};

/// The most levels of headquarters. A unit that lies deeper reports to the lowest level.
const LEVELS_MAX: usize = 7;
/// The most members of a template. Further equipment makes subunits.
const MEMBERS_MAX: usize = 40;
const FORMATIONS: [&str; 5] = ["column", "line", "wedge", "vee", "echelon"];
/// The distances between items of equipment, and between units, that are given one place.
const ENTITY_SPACING_M: f64 = 20.0;
const UNIT_SPACING_M: f64 = 400.0;

pub struct Writer<'a> {
    items: &'a [Item],
    mapped: &'a [Option<Mapped<'a>>],
    layout: &'a mut Layout,
    /// The items that have tasks.
    tasked: HashSet<usize>,
    idle_roe: Option<&'a str>,
    /// The items that make up each unit with no template of the table's, once for each entity.
    members: HashMap<usize, Vec<usize>>,
    /// The names of the templates that have been written, by their members.
    templates: HashMap<Vec<&'a str>, String>,
    taken: Names,
    pub forces: Tables,
    pub orders: Tables,
    /// What the scenario calls each item that has been written.
    pub names: HashMap<usize, String>,
    /// How many units have entities of their own.
    pub units: usize,
    /// How many have none.
    pub headquarters: usize,
    /// How many entities were written one by one, in a unit or alone.
    pub entities: usize,
}

impl<'a> Writer<'a> {
    pub fn write(
        orbat: &'a Orbat,
        mapped: &'a [Option<Mapped<'a>>],
        layout: &'a mut Layout,
    ) -> Self {
        let items = &orbat.items[..];
        // A unit has a task if one of its members has.
        let holder = |it: usize| items[it].superior.filter(|_| !items[it].is_unit);
        let performers = orbat.tasks.iter().map(|task| task.performer);
        let mut writer = Self {
            items,
            mapped,
            layout,
            tasked: performers
                .flat_map(|it| [Some(it), holder(it)])
                .flatten()
                .collect(),
            idle_roe: orbat.idle_roe,
            members: HashMap::new(),
            templates: HashMap::new(),
            taken: Names::default(),
            forces: Tables::default(),
            orders: Tables::default(),
            names: HashMap::new(),
            units: 0,
            headquarters: 0,
            entities: 0,
        };
        let mut units = Vec::new();
        for (index, it) in mapped
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, (*it)?)))
        {
            let unit = match writer.above(index).next() {
                _ if it.is_template => index,
                Some(superior) if items[index].is_member_of(&items[superior]) => superior,
                // A vehicle with a superior keeps it, as a unit of one.
                Some(_) => index,
                None => {
                    (0..it.quantity).for_each(|_| writer.entity(index, it));
                    continue;
                }
            };
            units.push(unit);
            if !it.is_template {
                writer
                    .members
                    .entry(unit)
                    .or_default()
                    .extend(vec![index; it.quantity]);
            }
        }
        for unit in units {
            let above: Vec<_> = writer.above(unit).collect();
            let mut parent = None;
            for index in above.into_iter().rev().take(LEVELS_MAX).chain([unit]) {
                if !writer.names.contains_key(&index) {
                    writer.unit(index, parent);
                }
                parent = writer.names.get(&index).cloned();
            }
        }
        writer
    }

    /// An item's superiors of its own force, the nearest first.
    fn above(&self, index: usize) -> impl Iterator<Item = usize> + use<'a> {
        let items = self.items;
        chain(items, index)
            .skip(1)
            .take_while(move |it| items[*it].force == items[index].force)
    }

    fn entity(&mut self, index: usize, mapped: Mapped) {
        self.begin("entity", index, None);
        self.forces.key("type", mapped.kind);
        let at = self.layout.stand(mapped.place, ENTITY_SPACING_M);
        self.pose(index, index, at);
        self.entities += 1;
    }

    fn unit(&mut self, index: usize, parent: Option<String>) {
        if let Some(members) = self.members.remove(&index) {
            for (nth, part) in members.chunks(MEMBERS_MAX).enumerate() {
                let parent = if nth == 0 {
                    parent.clone()
                } else {
                    self.names.get(&index).cloned()
                };
                self.unit_of_members(index, parent, part);
            }
            return;
        }
        self.begin("unit", index, parent);
        match self.mapped[index] {
            Some(mapped) => {
                let at = self.layout.stand(mapped.place, UNIT_SPACING_M);
                self.body(index, index, mapped.kind, at);
            }
            None => self.headquarters += 1,
        }
    }

    /// Writes a unit whose entities are these items. Those that have places of their own are put
    /// there when the exercise starts.
    fn unit_of_members(&mut self, index: usize, parent: Option<String>, members: &[usize]) {
        let mapped: Vec<_> = members.iter().filter_map(|it| self.mapped[*it]).collect();
        let template = self.template(mapped.iter().map(|it| it.kind).collect());
        let name = self.begin("unit", index, parent);
        let spacing_m = if members.len() > 1 {
            UNIT_SPACING_M
        } else {
            ENTITY_SPACING_M
        };
        let at = self.layout.stand(mapped[0].place, spacing_m);
        let leader = Some(members[0]).filter(|it| self.items[*it].heading_deg != 0.0);
        self.body(index, leader.unwrap_or(index), &template, at);
        for (nth, &member) in members.iter().enumerate().filter(|(_, it)| **it != index) {
            let (item, member_name) = (&self.items[member], format!("{name}-{}", nth + 1));
            self.forces
                .comment(&format!("{member_name} is {}", item.origin.name));
            let place = mapped[nth].place;
            if nth > 0 && mapped[..nth].iter().all(|it| it.place != place) {
                let at = self.layout.stand(place, ENTITY_SPACING_M);
                self.orders.begin("order");
                self.orders.key(
                    "command",
                    format!(
                        "place {member_name} {at:.7} heading {:.1}",
                        item.heading_deg
                    ),
                );
            }
            self.names.entry(member).or_insert(member_name);
        }
        self.entities += members.len();
    }

    /// The name of a template with these members, which is written if it is new.
    fn template(&mut self, types: Vec<&'a str>) -> String {
        if let Some(name) = self.templates.get(&types) {
            return name.clone();
        }
        let is_mixed = types.iter().any(|it| *it != types[0]);
        let stem = if is_mixed { "mixed" } else { types[0] };
        let name = self.taken.claim(&format!("{stem}-x{}", types.len()), "");
        let runs = types
            .chunk_by(|a, b| a == b)
            .map(|run| format!("{} {}", run.len(), run[0]));
        self.forces.begin("template");
        self.forces.key("name", name.as_str());
        self.forces.key("members", runs.collect::<Vec<_>>());
        self.templates.insert(types, name.clone());
        name
    }

    /// Opens an item's table, and returns the name that it was given.
    fn begin(&mut self, table: &str, index: usize, parent: Option<String>) -> String {
        let item = &self.items[index];
        let name = self.taken.claim(&item.origin.name, table);
        self.forces.begin(table);
        self.forces.key("name", name.as_str());
        self.forces
            .key("force", item.force.unwrap_or(Force::NEUTRAL).to_string());
        if let Some(parent) = parent {
            self.forces.key("parent", parent);
        }
        self.names.entry(index).or_insert(name.clone());
        name
    }

    /// The keys of a unit that has entities. It faces as the item `facing` does.
    fn body(&mut self, index: usize, facing: usize, template: &str, at: Position) {
        let item = &self.items[index];
        self.forces.key("template", template);
        let formation = item.formation.to_lowercase();
        if let Some(known) = FORMATIONS.iter().find(|it| formation.contains(*it)) {
            self.forces.key("formation", *known);
        }
        if let Some(spacing_m) = item.spacing_m.filter(|it| *it > 0.0) {
            self.forces.key("spacing", spacing_m.clamp(3.0, 2_000.0));
        }
        self.pose(index, facing, at);
        self.units += 1;
    }

    fn pose(&mut self, index: usize, facing: usize, at: Position) {
        self.forces.key("at", format!("{at:.7}"));
        self.forces.key(
            "heading",
            (self.items[facing].heading_deg * 10.0).round() / 10.0,
        );
        let has_task = chain(self.items, index).any(|it| self.tasked.contains(&it));
        if let Some(roe) = self.idle_roe.filter(|_| !has_task) {
            self.forces.key("roe", roe);
        }
    }
}
