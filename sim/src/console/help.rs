//! The list of commands: for `help`, for errors and for completion.

use cgf_behavior::Library;
use serde_json::{Value, json};

use super::line::bad;
use crate::agents::{explain, topics};
use crate::kernel::{Code, Refusal};
use crate::text::words::unknown;

/// Each command's usage, which starts with its name, and what it does.
const COMMANDS: &[(&str, &str)] = &[
    (
        "create NAME TYPE POS [heading A] [force F]",
        "Make an entity",
    ),
    (
        "remove NAME",
        "Remove an entity or a unit, and tell other nodes",
    ),
    ("speed NAME V", "Come to a speed; a negative one backs up"),
    (
        "accel NAME A",
        "Set the rate of speeding up and slowing down",
    ),
    (
        "turn NAME left|right RATE",
        "Keep turning, in degrees a second",
    ),
    ("turn NAME straight", "Stop turning"),
    ("heading NAME A", "Turn to a heading"),
    ("goto NAME POS [speed V]", "Drive straight there, and stop"),
    (
        "goto NAME POS through V",
        "Pass through the point at that speed",
    ),
    (
        "route NAME POS [via POS...] [speed V] [prefer fast|short|road|covered] [threat POS...]",
        "Plan a way there, follow it, and stop",
    ),
    ("halt NAME", "Stop an entity, or cancel a unit's mission"),
    (
        "turret NAME A",
        "Slew the turret, clockwise from the hull's heading",
    ),
    ("gun NAME A", "Raise the gun to an elevation"),
    (
        "altitude NAME METRES",
        "Set the height above the ground that an aircraft keeps",
    ),
    (
        "unit NAME TEMPLATE POS [heading A] [force F] [parent UNIT] [formation F]",
        "Make a unit",
    ),
    (
        "task NAME MISSION [ARG...]",
        "Give a unit, or an entity, a mission",
    ),
    (
        "formation UNIT column|line|wedge|vee|echelon",
        "Change a unit's formation",
    ),
    (
        "release NAME",
        "Hand a member or a subunit back to its unit",
    ),
    (
        "roe NAME hold|return|free",
        "Set the rules of engagement of an entity or a unit",
    ),
    ("fire NAME TARGET", "Fire one shot or burst"),
    (
        "barrage POS [rounds N] [radius METRES] [munition NAME]",
        "Call indirect fire on a point",
    ),
    (
        "contacts NAME",
        "Show what an entity, or a unit's leader, knows of others",
    ),
    ("place NAME POS [heading A]", "Put an entity somewhere else"),
    (
        "damage NAME none|mobility|firepower|destroyed",
        "Set the damage of an entity or a unit",
    ),
    ("repair NAME", "Take all damage away"),
    ("resupply NAME", "Fill up with fuel and ammunition"),
    ("then ORDER...", "Queue an order behind the entity's others"),
    (
        "behave NAME BEHAVIOR [KEY=VALUE...]",
        "Give an entity a behaviour, with arguments and descriptors",
    ),
    (
        "stack NAME",
        "Show where an entity's behaviour is, and its variables",
    ),
    (
        "trace NAME on|off",
        "Write an event for each thing that its behaviour does",
    ),
    (
        "assign NAME KEY=VALUE...",
        "Set its variables, locals and descriptors",
    ),
    (
        "ask NAME EXPRESSION",
        "Work out an expression inside its behaviour",
    ),
    (
        "eval EXPRESSION",
        "Work out an expression, as a scenario's `when` would",
    ),
    (
        "break [BEHAVIOR.STATE [NAME]]",
        "Pause when that state is entered, or list the breakpoints",
    ),
    (
        "unbreak [BEHAVIOR.STATE]",
        "Remove a breakpoint, or all of them",
    ),
    (
        "next NAME [timeout T]",
        "Run until the entity enters its next state, and stay paused",
    ),
    ("reload", "Read the scenario's behaviour files again"),
    ("graph BEHAVIOR", "Write a behaviour for Graphviz"),
    ("wait ORDER [timeout T]", "Reply when that order ends"),
    ("list [local|remote]", "List entities"),
    (
        "near POS METRES",
        "List the entities within a distance of a point",
    ),
    ("show NAME", "Show one entity, local or remote, or a unit"),
    ("types", "List the entity types"),
    ("units", "List the units"),
    ("templates", "List the unit templates"),
    ("missions", "List the missions, with their arguments"),
    ("status", "Show the time and the counters"),
    ("metrics", "Show the counters as Prometheus reads them"),
    ("peers", "Show who is sending"),
    (
        "doctor",
        "Show what we send, where to, and what looks wrong",
    ),
    (
        "view",
        "Show the plan view's address, centre, scale and layers",
    ),
    (
        "view center POS|NAME",
        "Centre the plan view on a place or an entity",
    ),
    ("view pan DX,DY", "Move it, in metres east and north"),
    ("view scale M", "Show this many metres from edge to edge"),
    (
        "view layer terrain|grid|labels|units|areas|routes|shots|fixes|visible|planner|patches on|off",
        "Choose what it draws",
    ),
    (
        "view select [NAME]",
        "Choose whose visible area and local map it draws",
    ),
    ("view save FILE.png", "Write it as a picture"),
    (
        "save FILE.toml [replace]",
        "Write a scenario that starts from where things stand",
    ),
    ("get [KEY]", "Show a live setting, or all of them"),
    ("set KEY VALUE", "Change a live setting"),
    ("pause", "Stop exercise time on this node"),
    ("resume", "Let exercise time run"),
    (
        "step T",
        "Run for an exercise time, flat out, and stay paused",
    ),
    ("reset [seed N]", "Start the scenario again"),
    ("checkpoint FILE", "Save the whole exercise"),
    ("restore FILE", "Go back to a checkpoint"),
    (
        "exercise freeze|start",
        "Tell every node, and list who acknowledged",
    ),
    (
        "watch [since SEQ]",
        "Turn this connection into a stream of events",
    ),
    ("format text|json", "Choose how replies are written"),
    ("shutdown", "End the node"),
    ("help [COMMAND]", "List the commands, or explain one"),
    (
        "help words|behaviors|WORD",
        "List what behaviours can do and ask, or the behaviours, or explain one",
    ),
];

fn name_of(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or(usage)
}

/// The name of the command that `word` is, in any letter case.
pub(super) fn verb(word: &str) -> Result<&'static str, Refusal> {
    let names: Vec<_> = COMMANDS.iter().map(|row| name_of(row.0)).collect();
    let known = names.iter().find(|name| name.eq_ignore_ascii_case(word));
    let refusal = || Refusal::of(Code::UnknownCommand, unknown("command", word, &names));
    known.copied().ok_or_else(refusal)
}

/// The refusal with the command's usage after it.
pub(super) fn with_usage(verb: &str, refusal: Refusal) -> Refusal {
    if refusal.code != bad("").code {
        return refusal;
    }
    let forms = COMMANDS
        .iter()
        .map(|row| row.0)
        .filter(|usage| name_of(usage) == verb);
    let usage = forms.collect::<Vec<_>>().join(", or ");
    bad(format!("{} (usage: {usage})", refusal.reason))
}

pub(super) fn help(topic: Option<&str>, library: &Library) -> Result<Value, Refusal> {
    let explained = topic.map_or_else(Vec::new, |topic| explain(library, topic));
    if let Some(topic) = topic.filter(|it| explained.is_empty() && verb(it).is_err()) {
        let known: Vec<_> = COMMANDS
            .iter()
            .map(|row| name_of(row.0))
            .chain(topics(library))
            .collect();
        return Err(Refusal::of(
            Code::UnknownCommand,
            unknown("command", topic, &known),
        ));
    }
    let rows = COMMANDS
        .iter()
        .filter(|row| topic.is_none_or(|it| name_of(row.0).eq_ignore_ascii_case(it)));
    let rows = rows.map(|(usage, effect)| json!({"usage": usage, "effect": effect}));
    Ok(rows.chain(explained).collect())
}

/// For completion: the keywords that can follow a command, or with none, the commands.
pub fn keywords(command: Option<&str>) -> Vec<&'static str> {
    let is_keyword = |word: &&str| word.starts_with(|c: char| c.is_ascii_lowercase());
    let usages = COMMANDS.iter().map(|row| row.0);
    let mut words: Vec<_> = match command {
        None => usages.map(name_of).collect(),
        Some(command) => usages
            .filter(|usage| name_of(usage).eq_ignore_ascii_case(command))
            .flat_map(|usage| usage.split([' ', '|', '[', ']']).skip(1).filter(is_keyword))
            .collect(),
    };
    words.sort_unstable();
    words.dedup();
    words
}
