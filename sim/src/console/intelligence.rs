//! What `units`, `templates`, `missions` and `contacts` say.

use cgf_behavior::Behavior;
use cgf_executive::BlockId;
use serde_json::{Value, json};

use crate::catalog::{Damage, Template};
use crate::exercise::Exercise;
use crate::kernel::UnitId;
use crate::messages::Contact;
use crate::text::values::rounded;
use crate::world::World;

pub(super) fn units(exercise: &Exercise) -> Value {
    let units = exercise.units.iter();
    units.map(|(number, _)| unit(exercise, number)).collect()
}

pub(super) fn unit(exercise: &Exercise, number: UnitId) -> Value {
    let (world, units) = (&exercise.world, &exercise.units);
    let (unit, entities, at) = (
        &units[number],
        units.entities(number),
        units.centre(world, number),
    );
    let name = |entity: &BlockId| &world.roster[*entity].name;
    let alive = entities
        .iter()
        .filter(|it| world.bodies[**it].damage != Damage::Destroyed);
    let detached = entities.iter().filter(|it| units.is_detached(**it));
    json!({
        "name": unit.name, "template": unit.template, "force": unit.force,
        "parent": unit.parent.map(|it| &units[it].name), "leader": unit.leader.as_ref().map(name),
        "formation": unit.present_formation(), "mission": unit.mission().map(|it| it.0), "order": unit.mission().and_then(|it| it.1),
        "entities": entities.len(), "strength": alive.count(), "x": rounded(at.x, 1), "y": rounded(at.y, 1),
        "members": unit.members.iter().map(name).collect::<Vec<_>>(),
        "detached": detached.map(name).collect::<Vec<_>>(),
    })
}

pub(super) fn templates(world: &World) -> Value {
    let row = |it: &Template| json!({"name": it.name, "entities": it.entities, "formation": it.formation, "spacing": it.spacing_m});
    world.catalog.templates().map(row).collect()
}

pub(super) fn missions(exercise: &Exercise) -> Value {
    let row = |mission: &Behavior| {
        let parameters = mission.parameters().iter();
        let parameters = parameters.map(
            |it| json!({"name": it.name(), "type": it.type_name(), "required": it.is_required()}),
        );
        json!({"name": mission.name(), "about": mission.about(), "parameters": parameters.collect::<Value>()})
    };
    crate::agents::missions(&exercise.agents.library)
        .map(row)
        .collect()
}

/// Nearest first. The name is the operator's to see; the entity knows only the rest.
pub(super) fn contacts(exercise: &Exercise, entity: BlockId) -> Value {
    let (world, now) = (&exercise.world, exercise.world.now());
    let range_m = |it: &Contact| it.position(now).distance(world.state(entity).position);
    let mut contacts: Vec<_> = exercise.sensing.contacts(entity, now).collect();
    contacts.sort_by(|a, b| range_m(a).total_cmp(&range_m(b)));
    let row = |it: &Contact| {
        json!({
            "name": world.name_of(it.id), "id": it.id,
            "level": if it.identity.is_some() { "identified" } else { "detected" },
            "type": it.identity.map(|it| world.type_name(it.1)), "force": it.identity.map(|it| it.0),
            "source": it.source, "in_sight": it.is_in_sight(now),
            "x": rounded(it.position(now).x, 1), "y": rounded(it.position(now).y, 1), "z": rounded(it.at.z, 1),
            "range": rounded(range_m(it), 1), "speed": rounded(it.velocity_mps.length(), 1),
            "age": rounded(now.seconds_since(it.time), 2), "attacker": it.attacker, "destroyed": it.destroyed,
        })
    };
    contacts.into_iter().map(row).collect()
}
