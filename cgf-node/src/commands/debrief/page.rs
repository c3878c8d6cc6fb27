//! A debrief as a page to hand out.

use cgf_pdu::{EntityId, Force};

use super::account::{Account, Tally};
use crate::recording::{Engagement, Entity, Kill, Ledger, Outcome, Shot};
use crate::report::{Axis, clock, escape, page, plot, table};

const FRATRICIDE: &str = "<span class=\"alert\">fratricide</span>";
/// The most losses that are marked on one unit's timeline.
const MARKS_MAX: usize = 200;

/// `map` is HTML.
pub fn write(account: &Account, ledger: &Ledger, map: &str) -> String {
    let mut body = format!(
        "<h2>Outcome</h2>\n{}",
        tallies(account, "Force", &account.forces)
    );
    body += &format!("<h2>Map</h2>\n{map}");
    if !account.kills.is_empty() {
        body += &format!("<h2>Losses over time</h2>\n{}", losses(account));
    }
    if !account.units.is_empty() {
        body += &format!(
            "<h2>Units</h2>\n{}",
            tallies(account, "Unit", &account.units)
        );
    }
    let kills = || (1..).zip(account.kills);
    body += &format!("<h2>Kills</h2>\n{}", kill_table(ledger, kills().collect()));
    let own_losses = kills().filter(|(_, kill)| kill.engagement.fratricide);
    let at_friends = (ledger.shots.iter()).filter(|shot| shot.engagement.fratricide);
    body += &format!(
        "<h2>Fratricide</h2>\n<h3>Losses to their own side</h3>\n{}<h3>Shots at their own side</h3>\n{}",
        kill_table(ledger, own_losses.collect()),
        shot_table(ledger, at_friends.collect())
    );
    if !account.missing.is_empty() {
        let gaps = (account.missing.iter()).map(|gap| format!("<li>{}</li>\n", escape(gap)));
        let gaps: String = gaps.collect();
        body += &format!("<h2>What the recording does not tell</h2>\n<ul>\n{gaps}</ul>\n");
    }
    body += &format!(
        "<h2>Details</h2>\n<details><summary>Every entity</summary>\n{}</details>\n\
         <details><summary>Every shot</summary>\n{}</details>",
        entity_table(&ledger.entities),
        shot_table(ledger, ledger.shots.iter().collect())
    );
    page(
        &format!("Debrief: {}", account.file),
        &account.summary(),
        &body,
    )
}

fn coloured(force: Force, text: &str) -> String {
    format!("<span class=\"{}\">{}</span>", force.side(), escape(text))
}

/// A shooter or a target, in its side's colour and with its type.
fn party(ledger: &Ledger, id: Option<EntityId>, nobody: &str) -> String {
    match ledger.entity(id) {
        Some(entity) => {
            let (name, kind) = (
                coloured(entity.force, &entity.name),
                escape(entity.type_label()),
            );
            format!("{name} <span class=\"dim\">{kind}</span>")
        }
        None => id.map_or_else(
            || format!("<span class=\"dim\">{nobody}</span>"),
            |id| id.to_string(),
        ),
    }
}

fn tallies(account: &Account, noun: &str, tallies: &[Tally]) -> String {
    let time = Axis::of_time([account.start, account.end], [4.0, 196.0]);
    let row = |tally: &Tally| {
        let side = tally.force.to_string();
        let mark = |time_s: &f64| format!("M{} 2v10", time.at(*time_s));
        let marks: String = tally.loss_times.iter().take(MARKS_MAX).map(mark).collect();
        let timeline = format!(
            "<svg class=\"{side}\" width=\"200\" height=\"14\"><path class=\"grid\" d=\"M4 7h192\"/>\
             <path class=\"line\" stroke-width=\"2\" d=\"{marks}\"/></svg>"
        );
        let counts = [tally.entities, tally.lost, tally.fratricides].map(|it| it.to_string());
        let scores = [tally.shots, tally.hits, tally.kills].map(|it| it.to_string());
        let name = coloured(tally.force, tally.unit.unwrap_or(&side));
        [&[name][..], &counts, &scores, &[timeline]].concat()
    };
    let span = format!("Losses, {} to {}", clock(account.start), clock(account.end));
    let headings = [
        noun,
        ">Entities",
        ">Lost",
        ">To own side",
        ">Shots",
        ">Hits",
        ">Kills",
        &span,
    ];
    table(&headings, tallies.iter().map(row))
}

/// Each force's losses so far, as a line of steps.
fn losses(account: &Account) -> String {
    let most = account
        .forces
        .iter()
        .map(|tally| tally.lost)
        .max()
        .unwrap_or(0);
    let time = Axis::of_time([account.start, account.end], [40.0, 840.0]);
    let count = Axis::new([0.0, most as f64], [210.0, 14.0], 1.0);
    let mut content = time.columns([14.0, 210.0], clock) + &count.rows([40.0, 840.0]);
    let mut losers: Vec<_> = account.forces.iter().filter(|it| it.lost > 0).collect();
    losers.sort_by_key(|tally| std::cmp::Reverse(tally.lost));
    let mut label_y = 0.0_f64;
    for Tally {
        force,
        lost,
        loss_times,
        ..
    } in losers
    {
        let steps = (1..).zip(loss_times);
        let steps =
            steps.map(|(nth, time_s)| format!("H{}V{}", time.at(*time_s), count.at(nth.into())));
        let steps: String = steps.collect();
        label_y = count.at(*lost as f64).max(label_y + 14.0);
        content += &format!(
            "<g class=\"{force}\"><path class=\"line\" stroke-width=\"2\" d=\"M40 210{steps}H840\"/>\
             <text class=\"label\" x=\"848\" y=\"{label_y}\" dy=\"4\">{force}: {lost}</text></g>"
        );
    }
    plot(
        [960.0, 236.0],
        "The losses of each force over time",
        &content,
    )
}

/// The munition and the range.
fn means(engagement: &Engagement, range_m: Option<f64>) -> [String; 2] {
    [
        escape(
            engagement
                .munition_description
                .as_deref()
                .unwrap_or_default(),
        ),
        range_m.map_or(String::new(), |range_m| format!("{range_m:.0} m")),
    ]
}

fn table_or_none(headings: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    match rows.len() {
        0 => "<p>None.</p>\n".to_owned(),
        _ => table(headings, rows),
    }
}

/// Each kill comes with its number on the map.
fn kill_table(ledger: &Ledger, kills: Vec<(usize, &Kill)>) -> String {
    let row = |(number, kill): (usize, &Kill)| {
        let engagement = &kill.engagement;
        let [munition, range] = means(engagement, kill.range);
        vec![
            number.to_string(),
            clock(engagement.time),
            party(ledger, engagement.target_id, ""),
            party(ledger, engagement.shooter_id, "unknown shooter"),
            munition,
            range,
            if engagement.fratricide {
                FRATRICIDE
            } else {
                ""
            }
            .to_owned(),
        ]
    };
    let headings = [">No.", "Time", "Destroyed", "By", "With", ">Range", ""];
    table_or_none(&headings, kills.into_iter().map(row))
}

fn shot_table(ledger: &Ledger, shots: Vec<&Shot>) -> String {
    let row = |shot: &Shot| {
        let engagement = &shot.engagement;
        let [munition, range] = means(engagement, shot.range);
        let outcome = match shot.outcome {
            Some(Outcome::Kill) => "<b>kill</b>",
            Some(Outcome::Hit) => "hit",
            Some(Outcome::Miss) => "miss",
            None => "<span class=\"dim\">unknown</span>",
        };
        vec![
            clock(engagement.time),
            party(ledger, engagement.shooter_id, "no entity"),
            party(ledger, engagement.target_id, "an area"),
            munition,
            range,
            outcome.to_owned(),
        ]
    };
    let headings = ["Time", "Shooter", "Target", "With", ">Range", "Outcome"];
    table_or_none(&headings, shots.into_iter().map(row))
}

fn entity_table(entities: &[Entity]) -> String {
    let row = |entity: &Entity| {
        let names = [
            coloured(entity.force, &entity.name),
            escape(entity.type_label()),
            escape(entity.unit.as_deref().unwrap_or_default()),
            entity.id.to_string(),
        ];
        let scores = [entity.shots, entity.hits, entity.kills].map(|it| it.to_string());
        let end = [
            entity.damage.to_owned(),
            entity.destroyed.map(clock).unwrap_or_default(),
        ];
        [&names[..], &scores, &end].concat()
    };
    let headings = [
        "Name",
        "Type",
        "Unit",
        "Id",
        ">Shots",
        ">Hits",
        ">Kills",
        "Damage",
        "Destroyed",
    ];
    table_or_none(&headings, entities.iter().map(row))
}
