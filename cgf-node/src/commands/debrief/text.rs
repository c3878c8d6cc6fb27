//! A debrief for the terminal.

use serde_json::{Value, json};

use super::account::{Account, Tally};
use crate::recording::Kill;
use crate::report::clock;
use crate::terminal::render;

pub fn write(account: &Account) -> String {
    let tallies = |tallies: &[Tally]| Vec::from_iter(tallies.iter().map(tally_row));
    let sections = [
        ("Forces", tallies(&account.forces)),
        ("Units", tallies(&account.units)),
        ("Kills", account.kills.iter().map(kill_row).collect()),
    ];
    let mut text = format!("{}\n{}\n", account.file, account.summary());
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        text += &format!("\n{title}\n{}", render(&rows.into()));
    }
    if !account.missing.is_empty() {
        text += "\nMissing\n";
        text.extend(account.missing.iter().map(|gap| format!("{gap}\n")));
    }
    text
}

fn tally_row(tally: &Tally) -> Value {
    let mut row = json!(tally);
    row.as_object_mut()
        .map(|row| row.shift_remove("loss_times"));
    let ends = [
        ("first_loss", tally.loss_times.first()),
        ("last_loss", tally.loss_times.last()),
    ];
    for (key, time_s) in ends {
        row[key] = json!(time_s.copied().map(clock));
    }
    row
}

fn kill_row(kill: &Kill) -> Value {
    let engagement = &kill.engagement;
    json!({
        "time": clock(engagement.time),
        "target": engagement.target,
        "shooter": engagement.shooter.as_deref().unwrap_or("(unknown)"),
        "munition": engagement.munition_description,
        "range": kill.range.map(|range_m| range_m.round() as u64),
        "note": engagement.fratricide.then_some("fratricide"),
    })
}
