//! Behaviours that a unit gives: its mission to its commander, and drills to its members.

use std::time::Duration;

use cgf_behavior::{Behavior, Fault, Library, Type};
use cgf_executive::{BlockId, Priority};
use cgf_terrain::Position;

use super::Context;
use super::arguments::refusal;
use super::state::Agents;
use crate::driving::check_able;
use crate::kernel::{Code, Refusal};
use crate::messages::{Assignment, ExerciseMessage, OrderOutcome, Role};
use crate::text::words::quoted;

/// So many behaviours that units give at one instant start at once. Each further one starts a gap later,
/// so that the subunits of a huge unit do not all think at the same instants.
const BRIEFED_TOGETHER_MAX: u32 = 256;
const BRIEFING_GAP: Duration = Duration::from_micros(250);

/// The behaviours that are worth offering as missions: not drills, reactions or the like.
pub(crate) fn missions(library: &Library) -> impl Iterator<Item = &Behavior> {
    let parts = ["drill_", "react_", "standing_orders", "wander", "traffic"];
    let behaviors = library.behaviors().iter();
    behaviors.filter(move |behavior| !parts.iter().any(|part| behavior.name().starts_with(part)))
}

impl Agents {
    /// The name of a built-in behaviour, which a user's own of the same name has changed.
    pub(crate) fn built_in(&self, name: &str) -> String {
        let stepped_aside = format!("builtin_{name}");
        match self.library.behavior(&stepped_aside) {
            Ok(_) => stepped_aside,
            Err(_) => name.to_owned(),
        }
    }

    /// Names the arguments of a mission that are given by their order, or as `KEY VALUE`, and sets
    /// its descriptors apart. Positions in a row make one list, where a list is wanted.
    pub(crate) fn name_arguments(&self, given: &Assignment) -> Result<Assignment, Refusal> {
        let behavior = self.library.behavior(&given.behavior).map_err(refusal)?;
        let (parameters, mut named) = (behavior.parameters(), Assignment::named(behavior.name()));
        let is_descriptor = |key: &str| {
            self.library
                .descriptors()
                .any(|(name, _)| name.eq_ignore_ascii_case(key))
        };
        let parameter = |key: &str| {
            parameters
                .iter()
                .find(|parameter| parameter.name().eq_ignore_ascii_case(key))
        };
        let mut pairs = given.pairs.iter().peekable();
        while let Some((key, value)) = pairs.next() {
            let (mut key, mut value) = (key.clone(), value.clone());
            if key.is_empty()
                && (parameter(&value).is_some() || is_descriptor(&value))
                && let Some((_, next)) = pairs.next_if(|(key, _)| key.is_empty())
            {
                (key, value) = (value.to_lowercase(), next.clone());
            } else if key.is_empty() {
                let is_given = |name: &str| {
                    named
                        .pairs
                        .iter()
                        .chain(&given.pairs)
                        .any(|(key, _)| *key == name)
                };
                let next = parameters
                    .iter()
                    .find(|parameter| !is_given(parameter.name()))
                    .ok_or_else(|| {
                        let reason = format!(
                            "{} is one argument too many for {}",
                            quoted(&value),
                            behavior.signature()
                        );
                        Refusal::of(Code::BadValue, reason)
                    })?;
                key = next.name().to_owned();
            }
            if parameter(&key)
                .is_some_and(|parameter| parameter.kind() == Type::List(&Type::Position))
            {
                while let Some((_, more)) = pairs
                    .next_if(|(key, value)| key.is_empty() && value.parse::<Position>().is_ok())
                {
                    value = format!("{value};{more}");
                }
            }
            match parameter(&key).is_none() && is_descriptor(&key) {
                true => named.descriptors.push((key, value)),
                false => named.pairs.push((key, value)),
            }
        }
        let is_unsaid = named.pairs.iter().all(|(key, _)| key != Assignment::ROLES);
        if is_unsaid && parameter(Assignment::ROLES).is_some_and(|it| it.kind() == Type::Boolean) {
            named.pairs.push((Assignment::ROLES.into(), "true".into()));
        }
        Ok(named)
    }

    /// Handles the message that an entity's unit gives it a behaviour.
    pub(crate) fn assume(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        role: Role,
        assignment: &Assignment,
    ) {
        if cx.units.is_detached(entity) || check_able(cx.world, entity, false).is_err() {
            return;
        }
        self.cancel(cx, entity);
        // A mission does not inherit the last one's rules of engagement.
        if cx.units.is_commanding(entity) {
            let mut descriptors = assignment.descriptors.iter().chain(&assignment.pairs);
            let expertise = descriptors.find(|(key, _)| key.eq_ignore_ascii_case("expertise"));
            for member in cx.units.command_of(cx.world, entity) {
                cx.combat
                    .set_expertise(member, expertise.map_or("", |(_, level)| level));
                cx.combat.restore_roe(cx.world, member);
                cx.tactics.drop_post(member);
                cx.world
                    .send(member, Priority::Normal, ExerciseMessage::Alert);
            }
        }
        self.slot(cx.world, entity)
            .pending
            .get_or_insert_default()
            .role = Some(role);
        match self.brief(cx.world, assignment, Some(entity), &|_| false) {
            Ok(briefing) => {
                self.begin(cx, entity, &briefing, None);
                self.briefed += 1;
                if let Some(late) = self.briefed.checked_sub(BRIEFED_TOGETHER_MAX) {
                    self.put_off(cx.world, entity, cx.world.now() + BRIEFING_GAP * late);
                }
            }
            Err(refusal) => {
                let (name, fault) = (
                    assignment.behavior.clone(),
                    Fault::new(refusal.code, refusal.reason),
                );
                self.ended(cx, entity, Some(name), Some(fault));
            }
        }
    }

    /// Handles the message that its unit takes back the role with this serial, or any.
    pub(crate) fn dismiss(&mut self, cx: &mut Context, entity: BlockId, serial: Option<u64>) {
        let role = self
            .slots
            .get(entity)
            .and_then(|slot| slot.pending.as_ref()?.role);
        if role.is_some_and(|role| serial.is_none_or(|serial| serial == role.serial)) {
            self.cancel(cx, entity);
        }
    }

    /// Fails the behaviour of an entity that has been destroyed.
    pub(crate) fn perish(&mut self, cx: &mut Context, entity: BlockId) {
        self.stop(
            cx,
            entity,
            &OrderOutcome::failed(Code::Destroyed, "it has been destroyed"),
        );
    }
}
