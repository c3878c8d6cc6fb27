//! From an order of battle to the text of a scenario, and the report on that.

use std::collections::{HashMap, HashSet};
use std::fmt;

use anyhow::{bail, ensure};
use cgf_terrain::Position;
use cgf_text::printable;
use serde::Serialize;

use super::layout::{Layout, TOO_FAR};
use super::missions::{self, POINTS_MAX, script_name};
use super::model::{Graphic, Item, Orbat, Remark, Task};
use super::organization::Organization;
use super::sequence::sequence;
use super::symbols::Symbols;
use super::tables::{Names, Tables};
use super::writer::Writer;

/// The most units and entities, which keeps the scenario within the limits of a TOML file.
const ITEMS_MAX: usize = 100_000;
/// A scenario's limit on areas, and on the corners of one.
const AREAS_MAX: usize = 1_000;
/// The most remarks that an error repeats.
const LISTED_MAX: usize = 10;
/// The most remarks of each kind that the scenario repeats as comments.
const COMMENTS_MAX: usize = 10_000;

#[derive(Default, Serialize)]
pub struct Conversion {
    #[serde(skip)]
    pub scenario: String,
    /// The behaviour file that the scenario names, if there are tasks.
    #[serde(skip)]
    pub missions: Option<String>,
    pub units: usize,
    pub entities: usize,
    /// The units that only hold others.
    pub headquarters: usize,
    pub areas: usize,
    pub tasks: usize,
    /// What is not in the scenario.
    pub unmapped: Vec<Remark>,
    /// What is in it otherwise than as written.
    pub notes: Vec<Remark>,
}

impl Conversion {
    /// `missions_file` is what the scenario calls the behaviour file.
    pub fn of(mut orbat: Orbat, symbols: &Symbols, missions_file: &str) -> anyhow::Result<Self> {
        let too_many = |count| {
            format!("it has {count} units and items of equipment, and the limit is {ITEMS_MAX}")
        };
        ensure!(orbat.items.len() <= ITEMS_MAX, too_many(orbat.items.len()));
        let Organization {
            mut mapped,
            left_out,
            notes,
            is_at_sea,
        } = Organization::of(&orbat.items, symbols);
        let total: usize = mapped.iter().flatten().map(|it| it.quantity).sum();
        ensure!(total <= ITEMS_MAX, too_many(total));
        let mut conversion = Self {
            unmapped: orbat.left_out.drain(..).chain(left_out).collect(),
            notes: orbat.notes.drain(..).chain(notes).collect(),
            ..Self::default()
        };
        let places: Vec<_> = mapped.iter().flatten().map(|it| it.place).collect();
        let Some(mut layout) = Layout::around(&places) else {
            bail!(conversion.why_nothing());
        };
        for (item, mapped) in orbat.items.iter().zip(&mut mapped) {
            if mapped.take_if(|it| !layout.admit(&[it.place])).is_some() {
                conversion.unmapped.push(item.origin.remark(TOO_FAR));
            }
        }
        let areas = conversion.areas(&orbat.graphics, &mut layout);
        let is_near: Vec<_> = orbat
            .tasks
            .iter()
            .map(|task| layout.admit(&task.points))
            .collect();
        let Writer {
            forces,
            mut orders,
            names,
            units,
            headquarters,
            entities,
            ..
        } = Writer::write(&orbat, &mapped, &mut layout);
        (
            conversion.units,
            conversion.headquarters,
            conversion.entities,
        ) = (units, headquarters, entities);
        let order = conversion.choose_tasks(&mut orbat.tasks, &orbat.items, &names, &is_near);
        if order.is_empty() && orbat.has_orders {
            let reasons = conversion
                .unmapped
                .iter()
                .filter(|it| it.origin.symbol.is_empty())
                .rev();
            bail!(
                "no task of the orders can be carried out; mend them, or import the initialization alone{}",
                listed(reasons)
            );
        }
        give_tasks(&orbat.tasks, &order, &names, &mut orders);
        conversion.tasks = order.len();
        conversion.missions = (!order.is_empty()).then(|| missions::file(&orbat.tasks, &order));

        let mut head = Tables::default();
        head.key("version", 1);
        head.key("name", printable(&orbat.title));
        orbat
            .start_time
            .into_iter()
            .for_each(|it| head.key("start_time", it));
        if conversion.missions.is_some() {
            head.key("behaviors", vec![missions_file]);
        }
        let (center, size_m) = layout.arena();
        head.text += "\n[terrain]\n";
        head.key("kind", if is_at_sea { "sea" } else { "flat" });
        head.key("center", format!("{center:.5}"));
        head.key("size", size_m);
        conversion.scenario = [head, areas, forces, orders, conversion.comments()]
            .map(|it| it.text)
            .concat();
        Ok(conversion)
    }

    fn why_nothing(&self) -> String {
        match self.unmapped.len() {
            0 => "it has no units and no equipment, so there is nothing to import".into(),
            count => format!(
                "none of its {count} items can be imported; mend the file, or give a --table{}",
                listed(self.unmapped.iter())
            ),
        }
    }

    /// Each graphic as a named area. A point is an area with two corners in one place.
    fn areas(&mut self, graphics: &[Graphic], layout: &mut Layout) -> Tables {
        let (mut tables, mut names) = (Tables::default(), Names::default());
        for Graphic { origin, points } in graphics {
            if self.areas == AREAS_MAX || points.len() > AREAS_MAX {
                self.unmapped.push(origin.remark(format!(
                    "a scenario has {AREAS_MAX} areas at most, of as many points"
                )));
            } else if layout.admit(points) {
                let name = origin
                    .name
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                // A plain word could be a force, or hide a word of the behaviours.
                let is_safe = name.starts_with(char::is_alphabetic)
                    && name.contains(|c: char| c == '_' || c.is_ascii_digit())
                    && name.contains(char::is_uppercase);
                let corners = points.iter().cycle().take(points.len().max(2));
                tables.begin("area");
                tables.key(
                    "name",
                    names.claim(
                        &if is_safe {
                            name
                        } else {
                            format!("Area_{name}")
                        },
                        "",
                    ),
                );
                tables.key(
                    "polygon",
                    corners
                        .map(|it| format!("{:.7}", Position::Geographic(*it)))
                        .collect::<Vec<_>>(),
                );
                self.areas += 1;
            } else {
                self.unmapped.push(origin.remark(TOO_FAR));
            }
        }
        tables
    }

    /// The indices of the tasks that can be carried out, in the order in which they are given.
    fn choose_tasks(
        &mut self,
        tasks: &mut [Task],
        items: &[Item],
        names: &HashMap<usize, String>,
        is_near: &[bool],
    ) -> Vec<usize> {
        let fault = |(task, is_near): (&Task, &bool)| match names.contains_key(&task.performer) {
            false => Some("its performer is not imported"),
            true => (!is_near).then_some(TOO_FAR),
        };
        let faults: Vec<_> = tasks.iter().zip(is_near).map(fault).collect();
        let forces: Vec<_> = tasks
            .iter()
            .map(|task| items[task.performer].force)
            .collect();
        for (task, force) in tasks.iter_mut().zip(&forces) {
            let count = task.links.len();
            task.links
                .retain(|link| faults[link.task].is_none() && forces[link.task] == *force);
            if task.links.len() < count {
                self.notes.push(
                    task.origin.remark(
                        "it does not wait for a task that is left out, or is another force's",
                    ),
                );
            }
            if task.points.len() > POINTS_MAX {
                let last = task.points.len() - 1;
                task.points = (0..POINTS_MAX)
                    .map(|nth| task.points[nth * last / (POINTS_MAX - 1)])
                    .collect();
                self.notes.push(
                    task.origin
                        .remark(format!("its way is thinned to {POINTS_MAX} points")),
                );
            }
        }
        let mut order = sequence(tasks);
        for (index, task) in tasks.iter().enumerate() {
            let in_ring =
                (!order.contains(&index)).then_some("it waits for tasks that wait for each other");
            self.unmapped.extend(
                faults[index]
                    .or(in_ring)
                    .map(|reason| task.origin.remark(reason)),
            );
        }
        order.retain(|index| faults[*index].is_none());
        order
    }

    /// Puts the remarks in the order of the files, and gives them as comments.
    fn comments(&mut self) -> Tables {
        let mut comments = Tables::default();
        for (label, remarks) in [
            ("Not imported", &mut self.unmapped),
            ("Note", &mut self.notes),
        ] {
            remarks.sort_by_cached_key(|it| (it.origin.file.clone(), it.origin.line));
            comments.text += if remarks.is_empty() { "" } else { "\n" };
            remarks
                .iter()
                .take(COMMENTS_MAX)
                .for_each(|it| comments.comment(&format!("{label}: {it}")));
        }
        comments
    }
}

/// The first remarks, each on a line of its own.
fn listed<'a>(remarks: impl Iterator<Item = &'a Remark>) -> String {
    remarks
        .take(LISTED_MAX)
        .map(|it| format!("\n  {it}"))
        .collect()
}

/// Writes the orders that queue each performer's tasks.
fn give_tasks(
    tasks: &[Task],
    order: &[usize],
    names: &HashMap<usize, String>,
    orders: &mut Tables,
) {
    let mut busy = HashSet::new();
    for &index in order {
        let task = &tasks[index];
        let then = if busy.insert(task.performer) {
            ""
        } else {
            "then "
        };
        orders.begin("order");
        orders.key(
            "command",
            format!(
                "{then}task {} {}",
                names[&task.performer],
                script_name(index, task)
            ),
        );
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = &self.origin;
        let symbol = Some(&origin.symbol)
            .filter(|it| !it.is_empty())
            .map(|it| format!(" ({it})"));
        let text = format!(
            "{}:{}: {}{}: {}",
            origin.file,
            origin.line,
            origin.name,
            symbol.unwrap_or_default(),
            self.reason
        );
        f.write_str(&printable(&text))
    }
}
