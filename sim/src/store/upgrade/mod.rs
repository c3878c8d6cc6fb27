//! From format 1 to today's sections.
//!
//! A record whose shape has not changed is taken over with [`carry`], and one that has changed with
//! [`Fields`]. Both refuse a field that would be lost, so the fixtures of format 1 fail until an
//! upgrade here follows a change of a record.

mod driving;
mod fields;
mod journal;
mod messages;
mod units;

use self::fields::{Fields, Upgraded, carry};
pub(super) use self::journal::entry;
use super::sections::{
    SavedExercise, SavedGround, SavedMessages, SavedMotion, SavedRoster, SavedTracks, Sections,
};
use super::v1::{self, Checkpoint};
use crate::agents::SavedAgents;
use crate::catalog::SavedCatalog;
use crate::link::{Inbox, Management};
use crate::motion::Stance;

pub(super) fn checkpoint(old: &Checkpoint) -> Upgraded<Sections> {
    let exercise = SavedExercise {
        scenario: carry(&old.scenario)?,
        definitions: carry(&old.definitions)?,
        seed: old.seed,
        start_time: None,
        truth_period: old.truth_period,
        grammar: 1,
    };
    let display = old.display.as_ref().map(carry).transpose()?;
    Ok(Sections {
        catalog: catalog(old, &exercise)?,
        exercise,
        ground: ground(old),
        executive: SavedMessages {
            queue: messages::executive(old)?,
            managers: carry(&old.managers)?,
        },
        outbox: carry(&old.outbox)?,
        roster: SavedRoster {
            identities: carry(&old.identities)?,
            next_number: old.next_number,
        },
        motion: motion(old)?,
        driving: driving::section(old)?,
        sensing: carry(&old.forces.sensing)?,
        combat: carry(&old.forces.combat)?,
        tactics: Default::default(),
        smoke: Default::default(),
        sky: Default::default(),
        avionics: Default::default(),
        artillery: Default::default(),
        engineering: Default::default(),
        logistics: Default::default(),
        mounting: Default::default(),
        units: units::section(old)?,
        agents: agents(&old.minds)?,
        updates: carry(&old.updates)?,
        tracker: SavedTracks {
            table: carry(&old.tracker)?,
            expiry: carry(&old.expiry)?,
        },
        inbox: inbox(old)?,
        orders: carry(&old.orders)?,
        events: carry(&old.events)?,
        display: display.unwrap_or_default(),
    })
}

/// Format 1 holds only the names of the types, so their figures are those of this build.
fn catalog(old: &Checkpoint, exercise: &SavedExercise) -> Upgraded<SavedCatalog> {
    let mut scenario = exercise.scenario.clone();
    scenario.defined.clone_from(&exercise.definitions);
    let catalog = scenario
        .catalog()
        .and_then(|catalog| catalog.ordered_as(&old.type_names, &old.munition_names));
    Ok(catalog.map_err(|error| error.to_string())?.save())
}

fn ground(old: &Checkpoint) -> SavedGround {
    let kind = old.scenario.terrain.kind.as_deref();
    let is_generated = kind.is_some_and(|kind| kind.eq_ignore_ascii_case("generated"));
    SavedGround {
        fingerprint: old.terrain_fingerprint,
        generator: is_generated.then_some(1),
        height_offset_m: old.height_offset_m,
    }
}

fn inbox(old: &Checkpoint) -> Upgraded<Inbox> {
    let management = Fields::of(&Management::default()).set("waiting", &old.inbox.requests);
    let inbox = Fields::of(&old.inbox).without("requests");
    inbox.set_fields("management", management).finish()
}

fn motion(old: &Checkpoint) -> Upgraded<SavedMotion> {
    #[derive(serde::Serialize)]
    #[serde(rename_all = "snake_case")]
    enum Model<'a> {
        Ground { road: Option<()> },
        Air(&'a v1::bodies::Flight),
    }
    let bodies = old.bodies.iter().map(|body| {
        let model = body
            .flight
            .as_ref()
            .map_or(Model::Ground { road: None }, Model::Air);
        let body = Fields::of(body).without("flight").without("slews");
        body.set("model", &model).set("stance", &Stance::default())
    });
    Fields::default().set_list("bodies", bodies).finish()
}

fn agents(old: &v1::agents::Minds) -> Upgraded<SavedAgents> {
    let slots = old.minds.iter().map(|mind| {
        let slot = Fields::of(mind).rename("habits", "memory");
        slot.rename("duties", "pending")
    });
    let agents = Fields::of(old).without("minds").rename("habits", "memory");
    agents.set_list("slots", slots).finish()
}
