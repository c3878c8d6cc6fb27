//! A side, its own entities, and what it knows of the rest.

use std::cell::OnceCell;
use std::fmt;

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, Force};
use foldhash::{HashMap, HashSet};
use serde_json::{Value, json};

use super::only;
use crate::catalog::PlatformType;
use crate::console::describe::{EntityDescription, UnitDescription};
use crate::console::open_orders::Holder;
use crate::console::state::Console;
use crate::display::Scope;
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal, UnitId};
use crate::messages::Contact;
use crate::text::values::rounded;
use crate::text::words::{mentions, quoted, unknown};
use crate::world::compass_deg;

const ENTITY: &str = "name id type force local x y z lat lon alt heading pitch roll speed damage \
    entity_type description squawk unit roe station_error ammunition fuel order behavior turret gun \
    carrier riders smoke_salvos cargo_fuel cargo_ammunition emitting decoys frozen";
pub(super) const UNIT: &str = "name template force parent leader formation mission order entities \
    strength immobile disarmed x y members detached role plan";
/// Among more names than this, a near one means little and is slow to find.
const COMPARED_MAX: usize = 5_000;

/// A force, or one unit of a force. As text it is `friendly` or `friendly/Alpha`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::console) struct Side {
    force: Force,
    /// A unit of another force that takes this name later is not the side's.
    unit: Option<String>,
}

impl Side {
    /// The force or the unit that a word names.
    pub(in crate::console) fn named(exercise: &Exercise, word: &str) -> Result<Self, Refusal> {
        let (force, unit) = word
            .split_once('/')
            .map_or((word, None), |it| (it.0, Some(it.1)));
        let mut sides = (0..4).map(Force);
        if let Some(force) = sides.find(|side| side.to_string().eq_ignore_ascii_case(force)) {
            let unit = unit.map(str::to_owned);
            return Ok(Self { force, unit });
        }
        let unit = exercise.units.find(word).map(|unit| &exercise.units[unit]);
        let reason = || format!("{} is neither a force nor a unit", quoted(word));
        let unit = unit.ok_or_else(|| Refusal::of(Code::NoSuchUnit, reason()))?;
        Ok(Self {
            force: unit.force.side(),
            unit: Some(unit.name.clone()),
        })
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.force.fmt(f)?;
        self.unit.iter().try_for_each(|unit| write!(f, "/{unit}"))
    }
}

/// The exercise as one side knows it.
pub(super) struct Picture<'a> {
    pub(super) exercise: &'a Exercise,
    pub(super) side: Side,
    pub(super) scope: Scope,
    contacts: OnceCell<Vec<Contact>>,
    types: OnceCell<Vec<&'a PlatformType>>,
    /// The remote entities, by their markings in lower case.
    marked: OnceCell<HashMap<String, EntityId>>,
}

impl<'a> Picture<'a> {
    pub(super) fn of(exercise: &'a Exercise, word: &str) -> Result<Self, Refusal> {
        let (side, units) = (Side::named(exercise, word)?, &exercise.units);
        let scope = match &side.unit {
            None => Scope::Force(side.force),
            Some(name) => {
                let unit = units.find(name);
                let unit = unit.filter(|unit| units[*unit].force.side() == side.force);
                let reason = || format!("the unit {} is not in the exercise", quoted(name));
                Scope::Unit(unit.ok_or_else(|| Refusal::of(Code::NoSuchUnit, reason()))?)
            }
        };
        Ok(Self {
            exercise,
            side,
            scope,
            contacts: OnceCell::new(),
            types: OnceCell::new(),
            marked: OnceCell::new(),
        })
    }

    pub(super) fn force(&self) -> Force {
        self.side.force
    }

    pub(super) fn owns(&self, entity: BlockId) -> bool {
        let Exercise { world, units, .. } = self.exercise;
        self.scope.has_entity(world, units, entity)
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = BlockId> {
        let blocks = self.exercise.world.roster.iter().map(|it| it.block);
        blocks.filter(|entity| self.owns(*entity))
    }

    pub(super) fn units(&self) -> impl Iterator<Item = UnitId> {
        let units = &self.exercise.units;
        let ids = units.iter().map(|(id, _)| id);
        ids.filter(|unit| self.scope.has_unit(units, *unit))
    }

    /// The types of the side's own entities.
    pub(super) fn types(&self) -> impl Iterator<Item = &'a PlatformType> {
        let types = self.types.get_or_init(|| {
            let kinds = self.entities().map(|it| self.exercise.world.kind(it));
            let by_name: HashMap<_, _> = kinds.map(|kind| (&kind.name, kind)).collect();
            by_name.into_values().collect()
        });
        types.iter().copied()
    }

    /// The side's own entity or unit with this name or id.
    pub(super) fn own(&self, word: &str) -> Option<Holder> {
        let (Exercise { world, units, .. }, word) = (self.exercise, word.trim());
        let unit = units
            .find(word)
            .filter(|it| self.scope.has_unit(units, *it));
        let entity = || world.roster.find(word).filter(|it| self.owns(*it));
        unit.map(Holder::Unit)
            .or_else(|| entity().map(Holder::Entity))
    }

    /// The same. The refusal is alike for a name that is another side's and one that is nobody's.
    pub(super) fn need(&self, word: &str) -> Result<Holder, Refusal> {
        self.own(word).ok_or_else(|| {
            let Exercise { world, units, .. } = self.exercise;
            let names = self.units().map(|unit| &*units[unit].name);
            let names = names.chain(self.entities().map(|it| &*world.roster[it].name));
            let names: Vec<_> = names.take(COMPARED_MAX).collect();
            let reason = unknown("entity or unit of yours", word, &names);
            Refusal::of(Code::NoSuchEntity, reason)
        })
    }

    /// An entity of the side that another node has, by its id.
    pub(super) fn is_remote_friend(&self, word: &str) -> bool {
        let track = (word.parse().ok()).and_then(|id| self.exercise.world.tracker.get(id));
        track.is_some_and(|track| self.scope.has_track(track))
    }

    /// In order of id.
    pub(super) fn contacts(&self) -> &[Contact] {
        let Exercise { world, sensing, .. } = self.exercise;
        (self.contacts).get_or_init(|| sensing.pooled(world, self.entities()))
    }

    /// A side knows a contact only by its id.
    pub(super) fn contact(&self, word: &str) -> Option<&Contact> {
        let (id, contacts) = (word.parse().ok()?, self.contacts());
        let place = contacts.binary_search_by_key(&id, |contact| contact.id);
        place.ok().map(|place| &contacts[place])
    }

    /// The names of the areas that the side's own missions name. Any other may be the enemy's plan.
    pub(super) fn areas(&self) -> Vec<&'a str> {
        let (units, areas) = (&self.exercise.units, &self.exercise.agents.areas);
        let missions = self.units().flat_map(|unit| units[unit].missions());
        let values = missions.flat_map(|(_, mission)| &mission.pairs);
        let values: HashSet<_> = values.map(|it| it.1.trim().to_lowercase()).collect();
        let names = areas.iter().map(|(name, _)| name.as_str());
        let known = names.filter(|name| values.contains(&name.to_lowercase()));
        known.collect()
    }

    /// Text in which another side's entity has become its contact's id, or else `unknown`.
    pub(super) fn masked(&self, text: &str) -> String {
        let Exercise { world, units, .. } = self.exercise;
        let id_of = |word: &str| match world.roster.find(word) {
            Some(entity) => Some((world.roster[entity].id, world.roster[entity].force)),
            None => {
                let marked = self.marked.get_or_init(|| {
                    let tracks = world.tracker.iter();
                    tracks
                        .map(|it| (it.marking.to_string().to_lowercase(), it.id))
                        .collect()
                });
                let id = word
                    .parse()
                    .ok()
                    .or(marked.get(&word.to_lowercase()).copied())?;
                Some((id, world.tracker.get(id)?.force))
            }
        };
        let is_foreign = |word: &str| {
            let force = units.find(word).map(|unit| units[unit].force);
            let force = force.or_else(|| Some(id_of(word)?.1));
            force.is_some_and(|force| force.side() != self.force())
        };
        let (mut masked, mut end) = (String::new(), 0);
        for span in mentions(text, is_foreign) {
            let id = id_of(&text[span.clone()]).map(|(id, _)| id.to_string());
            let id = id.filter(|id| self.contact(id).is_some());
            masked += &text[end..span.start];
            masked += id.as_deref().unwrap_or("unknown");
            end = span.end;
        }
        masked + &text[end..]
    }

    /// Masks those fields of an object that may have names in them.
    pub(super) fn mask(&self, object: &mut Value, fields: &[&str]) {
        for field in fields {
            let texts = match object.get_mut(field) {
                Some(Value::Array(items)) => &mut items[..],
                other => other.map_or(&mut [][..], std::slice::from_mut),
            };
            for text in texts {
                if let Value::String(text) = text {
                    *text = self.masked(text);
                }
            }
        }
    }

    /// What `show` says of one of the side's own, or of a contact.
    pub(super) fn describe(&self, word: &str) -> Result<Value, Refusal> {
        if let Some(contact) = self.contact(word) {
            return Ok(self.describe_contact(contact));
        } else if self.is_remote_friend(word) {
            let remote = EntityDescription::named(self.exercise, word)?;
            return Ok(only(&remote, ENTITY));
        }
        Ok(self.describe_own(self.need(word)?))
    }

    pub(super) fn describe_own(&self, own: Holder) -> Value {
        let mut description = match own {
            Holder::Unit(unit) => only(&UnitDescription::of(self.exercise, unit), UNIT),
            Holder::Entity(it) => only(&EntityDescription::local(self.exercise, it), ENTITY),
        };
        self.mask(&mut description, &["plan", "carrier", "riders"]);
        description
    }

    pub(super) fn describe_contact(&self, contact: &Contact) -> Value {
        let (world, velocity) = (&self.exercise.world, contact.velocity_mps);
        let place = world.terrain.arena().to_geodetic(contact.at.into());
        json!({
            "name": contact.label(world), "id": contact.id, "type": contact.kind(world),
            "force": contact.force(), "local": false, "contact": true, "source": contact.source,
            "in_sight": contact.is_in_sight(world.now()), "damage": contact.damage(),
            "x": rounded(contact.at.x, 1), "y": rounded(contact.at.y, 1), "z": rounded(contact.at.z, 1),
            "lat": rounded(place.lat_deg, 6), "lon": rounded(place.lon_deg, 6),
            "heading": compass_deg(libm::atan2(velocity.x, velocity.y)),
            "speed": rounded(velocity.length(), 1),
        })
    }

    /// The running and queued orders of one of the side's own.
    pub(super) fn orders(&self, console: &Console, own: Holder) -> Value {
        let mut orders = only(
            &console.open_orders(self.exercise, own),
            "order queued command",
        );
        for order in orders.as_array_mut().into_iter().flatten() {
            self.mask(order, &["command"]);
        }
        orders
    }
}
