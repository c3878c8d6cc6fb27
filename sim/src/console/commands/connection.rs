//! The client's own connection, ending the node, and `help`.

use serde::Serialize;

use super::TOPICS;
use crate::agents::{HelpRow, explain, topics};
use crate::console::call::{Answer, Call};
use crate::console::command::{Argument, Command, Spec};
use crate::console::parser::{nothing, whole_number};
use crate::console::reply::Request;
use crate::console::table::{COMMANDS, find, names, unknown_command};
use crate::kernel::Refusal;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("watch [since SEQ]", "Turn this connection into a stream of events")
            .needs_client()
            .steps(|parser| parser.optional("since", whole_number), |_, since| Ok(Answer::request(Request::Watch { since }))),
        Spec::new("format text|json", "Choose how replies are written")
            .needs_client()
            .steps(|parser| parser.words.choose("format", &[("json", true), ("text", false)]), |_, json| Ok(Answer::request(Request::Format { json }))),
        Spec::new("shutdown", "End the node")
            .steps(nothing, |_, ()| Ok(Answer::request(Request::Shutdown))),
        Spec::new("commands", "List the commands by topic, with what a program needs to offer them")
            .steps(nothing, |_, ()| Ok(menu())),
        Spec::new("help [COMMAND]", "List the commands, or explain one")
            .or("help words|behaviors|WORD", "List what behaviours can do and ask, or the behaviours, or explain one")
            .steps(|parser| Ok(parser.words.take_if_any().map(str::to_owned)), help),
    ]
}

#[derive(Serialize)]
struct MenuRow {
    topic: &'static str,
    usage: &'static str,
    /// `any` if the first argument is an entity or a unit that exists, and `unit` if it is a unit.
    subject: Option<&'static str>,
    /// Whether the command can follow `then`.
    queues: bool,
    /// Whether a scenario, and so `schedule`, can give the command.
    scheduled: bool,
    effect: &'static str,
}

fn menu() -> Vec<MenuRow> {
    let mut rows = Vec::new();
    for (topic, commands) in TOPICS {
        for Command { spec, .. } in commands() {
            rows.extend(spec.forms.iter().map(|form| MenuRow {
                topic,
                usage: form.usage,
                subject: match spec.first {
                    Argument::Entity | Argument::Observed => Some("any"),
                    Argument::Unit => Some("unit"),
                    Argument::Other => None,
                },
                queues: spec.queues,
                scheduled: !spec.needs_client && !form.usage.contains("FILE"),
                effect: form.effect,
            }));
        }
    }
    rows
}

fn help_rows(command: &Command) -> impl Iterator<Item = HelpRow> {
    command.spec.forms.iter().map(|form| HelpRow {
        usage: form.usage.to_owned(),
        effect: form.effect.to_owned(),
    })
}

/// A topic can be both a command and a behaviour's word, as `halt` is.
fn help(call: &mut Call, topic: Option<String>) -> Result<Vec<HelpRow>, Refusal> {
    let Some(topic) = topic else {
        return Ok(COMMANDS.iter().flat_map(help_rows).collect());
    };
    let library = &call.exercise.agents.library;
    let rows = find(&topic).into_iter().flat_map(help_rows);
    let rows: Vec<_> = rows.chain(explain(library, &topic)).collect();
    if rows.is_empty() {
        return Err(unknown_command(&topic, names().chain(topics(library))));
    }
    Ok(rows)
}
