//! The exercise as it stands, written as a scenario's entities and orders.

use std::collections::HashMap;
use std::time::Duration;

use cgf_executive::BlockId;
use toml::{Table, Value};

use super::state::Console;
use crate::assignment::Assignment;
use crate::exercise::Exercise;
use crate::sample::Sample;
use crate::scenario::Recruit;
use crate::text::format_duration;
use crate::text::values::rounded;

impl Console {
    /// The scenario, with its forces and orders as they are now.
    pub(crate) fn laydown(&self, exercise: &Exercise) -> Table {
        let recruits = exercise.muster(exercise.seed).unwrap_or_default();
        let share = exercise.scenario.share(&exercise.outbox.link);
        let ours = exercise.scenario.our_orders(share, &recruits);
        let recruits: HashMap<_, _> = recruits.iter().map(|it| (it.name.as_str(), it)).collect();
        let (world, mut entities, mut orders) = (&exercise.world, Vec::new(), Vec::new());
        for identity in world.roster.iter() {
            let (block, recruit) = (identity.block, recruits.get(&*identity.name).copied());
            entities.push(entity(exercise, block, recruit));
            // A `speed` order has ended once that speed is reached.
            let speed_mps = rounded(world.state(block).speed_mps, 2);
            let is_idle = exercise.minds.behavior(block).is_none()
                && exercise.driving.order_number(block).is_none();
            if is_idle && speed_mps != 0.0 {
                orders.push(order(&format!("speed \"{}\" {speed_mps}", identity.name)));
            }
        }
        orders.extend(self.ledger.wordings.values().map(|line| order(line)));

        let now = Duration::from_micros(world.now().micros());
        for (index, entry) in exercise.scenario.orders.iter().enumerate() {
            if ours[index] && !self.ledger.scripted.contains(&index) {
                let mut table = order(&entry.command);
                if entry.time > now {
                    table.insert("time".into(), format_duration(entry.time - now).into());
                }
                table.extend(entry.when.clone().map(|when| ("when".into(), when.into())));
                orders.push(table);
            }
        }
        let mut scenario = Table::try_from(&exercise.scenario).unwrap_or_default();
        for (key, rows) in [
            ("crowd", Vec::new()),
            ("unit", Vec::new()),
            ("entity", entities),
            ("order", orders),
        ] {
            match rows.is_empty() {
                true => scenario.remove(key),
                false => scenario.insert(key.to_owned(), rows.into()),
            };
        }
        scenario
    }
}

fn order(command: &str) -> Table {
    Table::from_iter([("command".into(), command.into())])
}

fn entity(exercise: &Exercise, block: BlockId, recruit: Option<&Recruit>) -> Table {
    let (world, minds) = (&exercise.world, &exercise.minds);
    let (sample, kind) = (Sample::of(world, block), world.kind(block));
    let mut table = Table::new();
    let mut put = |key: &str, value: Value| table.insert(key.into(), value);
    put("name", sample.name.into());
    put("type", kind.name.clone().into());
    put("force", world.roster[block].force.to_string().into());
    put(
        "at",
        format!("{},{}", rounded(sample.x, 2), rounded(sample.y, 2)).into(),
    );
    put("heading", rounded(sample.heading, 1).into());
    if sample.fuel < kind.fuel {
        put("fuel", rounded(sample.fuel, 2).min(kind.fuel).into());
    }
    if let Some(recruit) = recruit {
        recruit.marking.clone().map(|it| put("marking", it.into()));
        recruit.number.map(|it| put("number", i64::from(it).into()));
        let is_running = minds.behavior(block).is_some() && minds.order_number(block).is_none();
        let assignment = recruit.behavior.as_ref().filter(|_| is_running);
        assignment.map(|it| put("behavior", wording(exercise, it).into()));
    }
    table
}

/// An assignment as a scenario writes it, with the area that a crowd passed to it.
fn wording(exercise: &Exercise, assignment: &Assignment) -> String {
    let mut words = vec![assignment.behavior.clone()];
    for (key, value) in &assignment.pairs {
        let quote = if value.contains('\'') { '"' } else { '\'' };
        words.push(format!("{key}={quote}{value}{quote}"));
    }
    let behavior = exercise.minds.library.behavior(&assignment.behavior);
    let takes_area = behavior.is_ok_and(|it| it.parameters().iter().any(|it| it.name() == "area"));
    if let Some(area) = assignment.area
        && takes_area
        && assignment.pairs.iter().all(|it| it.0 != "area")
    {
        let (low, high) = (area.low, area.high);
        words.push(format!("area={},{};{},{}", low.x, low.y, high.x, high.y));
    }
    words.join(" ")
}
