//! Orders to riders, guns and smoke launchers.

use cgf_executive::BlockId;
use glam::DVec2;

use super::orders::Tasking;
use super::units::task;
use crate::artillery::{Artillery, Load, ROUNDS_MAX};
use crate::console::call::Call;
use crate::console::command::{Argument, Command, Spec};
use crate::console::lookup::find_all;
use crate::console::parser::{Parser, only_name, whole_number};
use crate::console::state::Accepted;
use crate::events::{EventData, OrderEnd};
use crate::exercise::Exercise;
use crate::kernel::{Code, Purpose, Random, Refusal};
use crate::messages::{Assignment, Source};
use crate::mounting::Mounting;
use crate::radio::Nets;
use crate::text::values::within;
use cgf_pdu::EntityId;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("mount NAME CARRIER", "Have people get into a vehicle, or into a unit's vehicles")
            .queues()
            .steps(|parser| Ok((parser.name()?, parser.words.word("the carrier")?.trim().to_owned())), mount),
        Spec::new("dismount NAME", "Have riders get out. The name is theirs, or their carriers'")
            .queues()
            .steps(only_name, dismount),
        Spec::new("fire-mission UNIT POS [rounds N] [munition NAME]", "Have guns fire at a point")
            .queues()
            .steps(parse_fire_mission, fire_mission),
        Spec::new("smoke NAME", "Have a vehicle or a unit screen itself with smoke")
            .first(Argument::Entity)
            .steps(only_name, smoke),
    ]
}

fn give(
    call: &mut Call,
    name: String,
    mission: &str,
    pairs: &[(&str, String)],
) -> Result<Accepted, Refusal> {
    let mut assignment = Assignment::named(&call.exercise.agents.built_in(mission));
    assignment.pairs = pairs
        .iter()
        .map(|(key, value)| ((*key).to_owned(), value.clone()))
        .collect();
    task(call, Tasking { name, assignment })
}

fn mount(call: &mut Call, (name, carrier): (String, String)) -> Result<Accepted, Refusal> {
    let exercise = &*call.exercise;
    let (riders, carriers) = (find_all(exercise, &name)?, find_all(exercise, &carrier)?);
    if !call.then {
        exercise
            .mounting
            .seats_for(&exercise.world, exercise.units.by_unit(&riders), &carriers)?;
    }
    give(call, name, "mount", &[("carrier", carrier)])
}

fn dismount(call: &mut Call, name: String) -> Result<Accepted, Refusal> {
    let entities = find_all(call.exercise, &name)?;
    if !call.then {
        Mounting::check_riders(&call.exercise.world, &entities)?;
    }
    give(call, name, "dismount", &[])
}

struct FireOrder {
    name: String,
    at: DVec2,
    /// Zero for the usual number.
    rounds: f64,
    munition: (String, Load),
}

fn parse_fire_mission(parser: &mut Parser) -> Result<FireOrder, Refusal> {
    let mut order = FireOrder {
        name: parser.name()?,
        at: parser.position()?,
        rounds: 0.0,
        munition: ("he".to_owned(), Load::HighExplosive),
    };
    let rounds = |word: &str| within(whole_number(word)? as f64, 1.0..=ROUNDS_MAX, "rounds");
    let munition = |word: &str| Ok((word.to_owned(), Load::named(parser.world, word)?));
    while let Some(option) = parser.words.option(&["rounds", "munition"])? {
        match option {
            "rounds" => order.rounds = parser.words.read("the number of rounds", rounds)?,
            _ => order.munition = parser.words.read("the munition", munition)?,
        }
    }
    Ok(order)
}

fn fire_mission(call: &mut Call, order: FireOrder) -> Result<Accepted, Refusal> {
    let FireOrder {
        name,
        at,
        rounds,
        munition: (munition, load),
    } = order;
    let (exercise, guns) = (&*call.exercise, find_all(call.exercise, &name)?);
    if !call.then {
        Artillery::guns_for(&exercise.world, &exercise.combat, &guns, (at, load))?;
    }
    let pairs = [
        ("at", format!("{:.3},{:.3}", at.x, at.y)),
        ("rounds", rounds.to_string()),
        ("munition", munition),
    ];
    give(call, name, "fire_mission", &pairs)
}

/// Has a gun fire one round at where an observer of its side, which it hears on the radio, has an entity.
pub(super) fn fire_at_report(
    call: &mut Call,
    (name, gun): (String, BlockId),
    target: EntityId,
) -> Result<Accepted, Refusal> {
    let Exercise { world, sensing, .. } = &*call.exercise;
    let (now, side) = (world.now(), world.roster[gun].force.side());
    let friends = world.roster.iter().filter(|it| it.force.side() == side);
    let reports = friends.filter_map(|observer| {
        let contact = sensing
            .contact(observer.block, target, now)
            .filter(|it| it.source != Source::Heard)?;
        let mut random = Random::at(sensing.seed, Purpose::Radio, observer.id, now);
        // A call that is lost is said again.
        let is_heard = (0..5).any(|_| Nets::carries(world, observer.block, gun, &mut random));
        (observer.block == gun || is_heard).then_some(contact)
    });
    let freshest = reports.max_by_key(|contact| contact.time);
    let freshest = freshest
        .ok_or_else(|| Refusal::of(Code::NoSight, "no observer that it hears has the target"))?;
    let order = FireOrder {
        name,
        at: freshest.position(now),
        rounds: 1.0,
        munition: ("he".to_owned(), Load::HighExplosive),
    };
    fire_mission(call, order)
}

/// The order is over at once, and leaves any mission running.
fn smoke(call: &mut Call, name: String) -> Result<Accepted, Refusal> {
    let (number, entities) = (call.order_number(), find_all(call.exercise, &name)?);
    let Exercise {
        world,
        sensing,
        smoke,
        outbox,
        units,
        ..
    } = call.exercise;
    let salvos = entities.iter().map(|&entity| {
        let here = world.state(entity).position;
        let threats = sensing
            .threats(world, entity)
            .map(|it| it.position(world.now()));
        let nearest = threats.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
        smoke.fire_salvo(world, outbox, entity, nearest)
    });
    salvos
        .reduce(|first, other| other.or(first))
        .unwrap_or(Ok(()))?;
    let name = units.find(&name).map_or_else(
        || world.roster[entities[0]].name.to_string(),
        |unit| units[unit].name.clone(),
    );
    world.emit_named(&name, EventData::Completed(OrderEnd::of(number)));
    Ok(call.accept())
}
