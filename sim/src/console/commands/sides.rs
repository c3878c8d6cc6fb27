//! Commanding one force or unit, with only what it knows.

use crate::console::call::{Answer, Call};
use crate::console::command::{Command, Spec};
use crate::console::parser::only_name;
use crate::console::reply::Request;
use crate::console::side::{self, Side};
use crate::kernel::Refusal;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("side SIDE", "Show the address of a plan view that is held to what a force or a unit knows")
            .needs_client()
            .steps(only_name, address),
        Spec::new("as SIDE COMMAND...", "Give a command as that plan view would")
            .needs_client()
            .steps(|parser| Ok((parser.name()?, parser.words.rest("the command")?.to_owned())), |call, (side, line)| side::obey(call, &side, &line)),
    ]
}

fn address(call: &mut Call, word: String) -> Result<Answer, Refusal> {
    let side = Side::named(call.exercise, &word)?.to_string();
    Ok(Answer::request(Request::Side { side }))
}
