//! The commands that a side may give.
//!
//! Each name in a command is looked up among the side's own before the command runs, as the command's
//! own refusals may tell of any entity.

use std::sync::LazyLock;

use cgf_behavior::Type;
use cgf_terrain::Position;
use serde_json::Value;

use super::knowledge::Picture;
use crate::agents::{load, missions};
use crate::console::call::{Answer, Call};
use crate::console::line::{Words, bad};
use crate::console::open_orders::Holder;
use crate::console::state::Console;
use crate::display::Scope;
use crate::kernel::{Code, Refusal};
use crate::messages::Assignment;
use crate::text::words::quoted;

/// The most rows of a list.
const ROWS_MAX: usize = 2_000;

/// Reads the words after an order's first argument, which is the side's own.
type Vet = fn(&Picture, Holder, Words, bool) -> Result<(), Refusal>;
/// Answers a question from the side's picture.
type Ask = fn(&Picture, &Console, Words) -> Result<Value, Refusal>;
/// Whether a row of a command's usual reply may be shown.
type Keep = fn(&Picture, &Value) -> bool;

#[derive(Clone, Copy)]
enum Rule {
    Order(Vet),
    Question(Ask),
    /// The command changes nothing, and gives its usual reply.
    Reference(Keep),
}

fn rule(verb: &str) -> Option<Rule> {
    Some(match verb {
        "speed" | "accel" | "turn" | "heading" | "goto" | "route" | "halt" | "turret" | "gun"
        | "altitude" | "formation" | "release" | "roe" | "dismount" | "smoke" | "fly" | "land"
        | "takeoff" | "emit" | "squawk" | "cancel" => Rule::Order(|_, _, _, _| Ok(())),
        "task" => Rule::Order(vet_task),
        "fire-mission" => Rule::Order(vet_munition),
        "fire" => Rule::Order(vet_fire),
        "mount" => Rule::Order(|it, _, mut words, _| it.need(words.word("the carrier")?).map(drop)),
        "attach" => Rule::Order(vet_attach),
        "amend" => Rule::Order(vet_amend),
        "show" => Rule::Question(|it, _, mut words| it.describe(words.word("the entity")?.trim())),
        "orders" => Rule::Question(|it, console, mut words| {
            Ok(it.orders(console, it.need(words.word("the entity")?)?))
        }),
        "list" => Rule::Question(|it, _, _| Ok(it.rows(it.entities().map(Holder::Entity)))),
        "units" => Rule::Question(|it, _, _| Ok(it.rows(it.units().map(Holder::Unit)))),
        "contacts" => Rule::Question(contacts),
        "status" => Rule::Question(|it, console, _| Ok(it.status(console))),
        // A scenario's other types may be the enemy's.
        "types" => Rule::Reference(|it, row| it.types().any(|kind| row["name"] == *kind.name)),
        "munitions" => {
            Rule::Reference(|it, row| is_carried(it, row["name"].as_str().unwrap_or_default()))
        }
        "missions" => Rule::Reference(|_, row| row["name"].as_str().is_some_and(is_built_in)),
        "help" | "commands" => Rule::Reference(|_, row| {
            let usage = row["usage"].as_str().unwrap_or_default();
            usage.split(' ').next().and_then(rule).is_some()
        }),
        "measure" => Rule::Reference(|_, _| true),
        _ => return None,
    })
}

/// Carries out a line on a side's behalf, if the side may give it.
pub(in crate::console) fn obey(call: &mut Call, side: &str, line: &str) -> Result<Answer, Refusal> {
    let (verb, rule, words, then) = read(line)?;
    let picture = Picture::of(call.exercise, side)?;
    let answer = match rule {
        Rule::Question(ask) => return ask(&picture, call.console, words).map(Answer::Result),
        Rule::Order(vet) => {
            vet_order(&picture, vet, words, then)?;
            call.obey(line)
        }
        // Its words would find the scenario's own behaviours.
        Rule::Reference(_) if verb == "help" => call.obey("help"),
        Rule::Reference(_) => call.obey(line),
    };
    let picture = Picture::of(call.exercise, side)?;
    match (answer, rule) {
        (Ok(Answer::Result(Value::Array(mut rows))), Rule::Reference(keep)) => {
            rows.retain(|row| keep(&picture, row));
            Ok(rows.into())
        }
        (Ok(Answer::Result(result)), _) => Ok(Answer::Result(result)),
        (Ok(_), _) => Ok(().into()),
        (Err(mut refusal), _) => {
            // What follows a name of the wrong kind is suggested from all that there is.
            if !refusal.is(Code::BadCommand) && refusal.reason.contains("unknown ") {
                let end = refusal.reason.find("; ");
                refusal.reason.truncate(end.unwrap_or(usize::MAX));
            }
            Err(refusal)
        }
    }
}

/// A line's command and its rule, its further words, and whether it began with `then`.
fn read(line: &str) -> Result<(String, Rule, Words<'_>, bool), Refusal> {
    let mut words = Words::split(line)?;
    let then = words.accept("then");
    let verb = words.word("the command")?.to_ascii_lowercase();
    let reason = || {
        format!(
            "a side cannot give {}; `help` lists what it can",
            quoted(&verb)
        )
    };
    let rule = rule(&verb).ok_or_else(|| forbidden(reason()))?;
    Ok((verb, rule, words, then))
}

fn forbidden(reason: impl Into<String>) -> Refusal {
    Refusal::of(Code::Forbidden, reason)
}

fn vet_order(picture: &Picture, vet: Vet, mut words: Words, then: bool) -> Result<(), Refusal> {
    let own = picture.need(words.word("the entity")?)?;
    vet(picture, own, words, then)
}

/// A scenario's own missions can read the truth, and their names may tell of the enemy's plan.
fn is_built_in(mission: &str) -> bool {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let library = load(&[], &Vec::new()).map(|(library, _)| library);
        let missions = library.iter().flat_map(missions);
        missions.map(|it| it.name().to_owned()).collect()
    });
    NAMES.iter().any(|name| name.eq_ignore_ascii_case(mission))
}

/// A mission finds the true place of an entity that it names, so it may name only friends.
fn vet_task(picture: &Picture, _: Holder, mut words: Words, _: bool) -> Result<(), Refusal> {
    let given = Assignment::parse_loose(words.rest("the mission")?).map_err(bad)?;
    if !is_built_in(&given.behavior) {
        let name = quoted(&given.behavior);
        return Err(forbidden(format!(
            "a side cannot give {name}; `missions` lists what it can"
        )));
    }
    let (agents, areas) = (&picture.exercise.agents, picture.areas());
    let named = agents.name_arguments(&given)?;
    if let Some((key, _)) = named.descriptors.first() {
        return Err(forbidden(format!(
            "only the instructor sets {}",
            quoted(key)
        )));
    }
    let behavior = agents.library.behavior(&named.behavior);
    let is_friend = |word: &str| picture.own(word).is_some() || picture.is_remote_friend(word);
    let is_area = |word: &str| areas.iter().any(|it| it.eq_ignore_ascii_case(word));
    for (key, value) in &named.pairs {
        let mut parameters = behavior.iter().flat_map(|it| it.parameters());
        let kind = parameters.find(|it| it.name() == key).map(|it| it.kind());
        let is_known = |word: &str| match kind {
            Some(Type::Number | Type::Boolean) => true,
            Some(Type::Text) => picture.own(word).is_some() || is_carried(picture, word),
            Some(Type::Entity) => is_friend(word),
            Some(Type::Position | Type::List(Type::Position)) => {
                word.parse::<Position>().is_ok() || is_friend(word) || is_area(word)
            }
            _ => false,
        };
        // A name may have a semicolon, which elsewhere parts the items of a list.
        let is_list = matches!(kind, Some(Type::List(_)));
        let mut words = value.split_terminator(|c| is_list && c == ';');
        if let Some(word) = words.find(|word| !is_known(word.trim())) {
            let (key, word) = (quoted(key), quoted(word));
            return Err(forbidden(match kind {
                None => format!("the mission has no {key}"),
                Some(_) => format!("{key}: {word} is neither a place nor one of your own"),
            }));
        }
    }
    Ok(())
}

/// A gun is laid on the truth, so the shooter must have the contact in sight. Guns that fire
/// indirectly are laid on a report.
fn vet_fire(picture: &Picture, own: Holder, mut words: Words, then: bool) -> Result<(), Refusal> {
    let (world, sensing) = (&picture.exercise.world, &picture.exercise.sensing);
    let contact = picture.contact(words.word("the target")?.trim());
    let is_fair = contact.is_some_and(|contact| {
        let Holder::Entity(shooter) = own else {
            return false;
        };
        let (now, mut weapons) = (world.now(), world.kind(shooter).weapons.iter());
        let seen = sensing.contact(shooter, contact.id, now);
        seen.is_some_and(|it| it.is_in_sight(now))
            || weapons.all(|it| world.catalog[it.munition].is_indirect())
    });
    let reason = "a side's entity fires at once, at the id of a contact that it has in sight";
    (is_fair && !then)
        .then_some(())
        .ok_or_else(|| forbidden(reason))
}

fn vet_attach(picture: &Picture, _: Holder, mut words: Words, _: bool) -> Result<(), Refusal> {
    match (words.take_if_any(), picture.scope) {
        (Some(parent), _) => picture.need(parent).map(drop),
        (None, Scope::Force(_)) => Ok(()),
        (None, _) => Err(forbidden("a subunit cannot be taken out of your unit")),
    }
}

/// The new order may go into a queue.
fn vet_amend(picture: &Picture, _: Holder, mut words: Words, _: bool) -> Result<(), Refusal> {
    words.word("the order's number")?;
    match read(words.rest("the new order")?)? {
        (verb, Rule::Order(vet), words, _) if verb != "amend" => {
            vet_order(picture, vet, words, true)
        }
        _ => Err(bad("give an order in the place of the old one")),
    }
}

/// All that the side knows together, whichever of its own is named.
fn contacts(picture: &Picture, _: &Console, mut words: Words) -> Result<Value, Refusal> {
    words.take_if_any().map(|it| picture.need(it)).transpose()?;
    let contacts = picture.contacts().iter().take(ROWS_MAX);
    Ok(contacts.map(|it| picture.describe_contact(it)).collect())
}

fn vet_munition(picture: &Picture, _: Holder, words: Words, _: bool) -> Result<(), Refusal> {
    let words: Vec<_> = words.map(|word| word.text).collect();
    let mut named = words
        .windows(2)
        .filter(|it| it[0].trim().eq_ignore_ascii_case("munition"));
    match named.find(|it| !is_carried(picture, it[1])) {
        Some(pair) => Err(forbidden(format!(
            "none of yours fires {}",
            quoted(pair[1])
        ))),
        None => Ok(()),
    }
}

fn is_carried(picture: &Picture, munition: &str) -> bool {
    let catalog = &picture.exercise.world.catalog;
    let weapons = picture.types().flat_map(|kind| &kind.weapons);
    let names = weapons.map(|weapon| &*catalog[weapon.munition].name);
    (names.chain(["he", "smoke"])).any(|name| name.eq_ignore_ascii_case(munition.trim()))
}

impl Picture<'_> {
    fn rows(&self, own: impl Iterator<Item = Holder>) -> Value {
        own.take(ROWS_MAX).map(|it| self.describe_own(it)).collect()
    }
}
