//! Rules of engagement, fire, and what an entity knows of others.

use std::time::Duration;

use cgf_pdu::{EntityId, EntityType, Force};
use serde::Serialize;

use super::arms::fire_at_report;
use super::orders::{EntityOrder, give};
use crate::catalog::{Payload, Roe};
use crate::console::call::Call;
use crate::console::command::{Argument, Command, Scope, Spec};
use crate::console::line::Words;
use crate::console::lookup::{find_all, find_any, find_local};
use crate::console::parser::{Parser, from_text, only_name, whole_number};
use crate::console::state::{Accepted, Console};
use crate::events::EventData;
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::messages::{Barrage, CombatMessage, Contact, Order, Source};
use crate::text::values::{parse_number, rounded, within};

/// The most barrages that can be under way.
const BARRAGES_MAX: usize = 1_000;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("roe NAME hold|return|free", "Set the rules of engagement of an entity or a unit")
            .first(Argument::Entity)
            .logged()
            .steps(|parser| Ok((parser.name()?, parser.words.read("the rule", from_text)?)), set_roe),
        Spec::new("fire NAME TARGET", "Fire one shot or burst")
            .queues()
            .steps(|parser| Ok((parser.name()?, parser.words.word("the target")?.trim().to_owned())), fire),
        Spec::new("barrage POS [rounds N] [radius METRES] [munition NAME]", "Call indirect fire on a point")
            .scope(Scope::Once)
            .steps(parse_barrage, barrage),
        Spec::new("munition TYPE [warhead N]", "Show what another simulator's munition counts as")
            .scope(Scope::Once)
            .steps(parse_munition, munition),
        Spec::new("contacts NAME", "Show what an entity, or a unit's leader, knows of others")
            .first(Argument::Observed)
            .steps(only_name, contacts),
    ]
}

fn set_roe(call: &mut Call, (name, roe): (String, Roe)) -> Result<(), Refusal> {
    for entity in find_all(call.exercise, &name)? {
        let Exercise { world, combat, .. } = call.exercise;
        combat.command_roe(world, entity, roe);
    }
    Ok(())
}

fn fire(call: &mut Call, (name, target): (String, String)) -> Result<Accepted, Refusal> {
    let world = &call.exercise.world;
    let (shooter, target) = (find_local(world, &name)?, find_any(world, &target)?);
    call.exercise.combat.check_armed(world, shooter)?;
    if target == world.roster[shooter].id {
        return Err(Refusal::of(
            Code::BadValue,
            "an entity cannot fire at itself",
        ));
    }
    let mut munitions = world
        .kind(shooter)
        .weapons
        .iter()
        .map(|it| &world.catalog[it.munition]);
    if munitions.all(|it| it.is_indirect()) {
        return fire_at_report(call, (name, shooter), target);
    }
    let order = Order::Fire { target };
    give(call, EntityOrder { name, order })
}

fn parse_munition(parser: &mut Parser) -> Result<(EntityType, u16), Refusal> {
    let number = |word: &str| within(whole_number(word)? as f64, 0.0..=65_535.0, "");
    let dis = parser.words.read("the type", from_text)?;
    Ok((
        dis,
        parser.optional("warhead", number)?.unwrap_or(0.0) as u16,
    ))
}

#[derive(Serialize)]
struct MunitionReply {
    entity_type: EntityType,
    description: String,
    /// The name of the munition whose figures decide the damage.
    counts_as: String,
    /// Whether a table has the type.
    known: bool,
    blast: f64,
}

fn munition(call: &mut Call, (dis, warhead): (EntityType, u16)) -> Result<MunitionReply, Refusal> {
    let world = &call.exercise.world;
    let payload = Payload::Munition {
        warhead,
        fuse: 0,
        rounds: 1,
    };
    let class = world.catalog.classify(dis, payload);
    let munition = &world.catalog[class.munition];
    Ok(MunitionReply {
        entity_type: dis,
        description: world.type_names.describe(dis),
        counts_as: munition.name.clone(),
        known: !class.is_guess,
        blast: munition.blast_with_m(warhead),
    })
}

fn parse_barrage(parser: &mut Parser) -> Result<Barrage, Refusal> {
    let catalog = &parser.world.catalog;
    let mut barrage = Barrage {
        order: 0,
        at: parser.position()?,
        radius_m: 30.0,
        munition: catalog.shell(),
        rounds: 6,
    };
    let rounds = |word: &str| within(whole_number(word)? as f64, 1.0..=1_000.0, "rounds");
    let radius = |word: &str| within(parse_number(word)?, 0.0..=5_000.0, "m");
    let munition = |word: &str| catalog.find_munition(word);
    let words = &mut parser.words;
    while let Some(option) = words.option(&["rounds", "radius", "munition"])? {
        match option {
            "rounds" => barrage.rounds = words.read("the number of rounds", rounds)? as u16,
            "radius" => barrage.radius_m = words.read("the radius", radius)?,
            _ => barrage.munition = words.read("the munition", munition)?,
        }
    }
    Ok(barrage)
}

fn barrage(call: &mut Call, barrage: Barrage) -> Result<Accepted, Refusal> {
    let order = call.order_number();
    let Exercise { world, combat, .. } = call.exercise;
    if combat.barrages.len() >= BARRAGES_MAX {
        return Err(Refusal::of(Code::Limit, "1000 barrages can be under way"));
    }
    world.announce(EventData::Barrage {
        x: rounded(barrage.at.x, 3),
        y: rounded(barrage.at.y, 3),
        radius: barrage.radius_m,
        rounds: barrage.rounds,
        munition: world.catalog[barrage.munition].name.clone(),
    });
    let message = CombatMessage::Barrage(Box::new(Barrage { order, ..barrage }));
    let due = world.now() + Duration::from_millis(1);
    world.send_at(world.managers.network, due, message);
    combat.barrages.insert(order);
    Ok(call.accept())
}

impl Console {
    /// Each barrage whose last round has yet to land, as `[x, y, radius]`.
    pub(in crate::console) fn barrages(&self, exercise: &Exercise) -> Vec<[f64; 3]> {
        let ring = |order| {
            let mut words = Words::split(self.ledger.wordings.get(order)?).ok()?;
            words.next();
            let world = &exercise.world;
            let barrage = parse_barrage(&mut Parser { words, world }).ok()?;
            Some([barrage.at.x, barrage.at.y, barrage.radius_m].map(f64::round))
        };
        exercise.combat.barrages.iter().filter_map(ring).collect()
    }
}

#[derive(Serialize)]
struct ContactRow {
    /// The name is for the operator. The entity knows only the other fields.
    name: String,
    id: EntityId,
    /// `identified` or `detected`.
    level: &'static str,
    #[serde(rename = "type")]
    kind: Option<String>,
    force: Option<Force>,
    source: Source,
    in_sight: bool,
    x: f64,
    y: f64,
    z: f64,
    range: f64,
    speed: f64,
    age: f64,
    attacker: bool,
    destroyed: bool,
}

/// Nearest first.
fn contacts(call: &mut Call, name: String) -> Result<Vec<ContactRow>, Refusal> {
    let Exercise {
        world,
        units,
        sensing,
        ..
    } = &*call.exercise;
    let entity = match units.find(&name) {
        Some(unit) => units[unit]
            .leader
            .ok_or_else(|| Refusal::of(Code::NoLeader, "the unit has no leader"))?,
        None => find_local(world, &name)?,
    };
    let (now, here) = (world.now(), world.state(entity).position);
    let range_m = |contact: &Contact| contact.position(now).distance(here);
    let mut contacts: Vec<_> = sensing.contacts(entity, now).collect();
    contacts.sort_by(|a, b| range_m(a).total_cmp(&range_m(b)));
    let row = |contact: &Contact| ContactRow {
        name: world.name_of(contact.id),
        id: contact.id,
        level: contact.identity.map_or("detected", |_| "identified"),
        kind: contact.identity.map(|(_, kind)| world.type_name(kind)),
        force: contact.identity.map(|(force, _)| force),
        source: contact.source,
        in_sight: contact.is_in_sight(now),
        x: rounded(contact.position(now).x, 1),
        y: rounded(contact.position(now).y, 1),
        z: rounded(contact.at.z, 1),
        range: rounded(range_m(contact), 1),
        speed: rounded(contact.velocity_mps.length(), 1),
        age: rounded(now.seconds_since(contact.time), 2),
        attacker: contact.attacker,
        destroyed: contact.destroyed,
    };
    Ok(contacts.into_iter().map(row).collect())
}
