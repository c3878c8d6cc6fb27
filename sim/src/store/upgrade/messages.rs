//! The messages of format 1, which were one flat list, by the subsystem that now handles them.

use cgf_executive::SavedExecutive;

use super::fields::{Fields, Upgraded, carry};
use crate::messages::{
    AgentMessage, CombatMessage, ConsoleMessage, DrivingMessage, ExerciseMessage, LinkMessage,
    Message, SensingMessage, Transition, UnitMessage,
};
use crate::store::v1::Checkpoint;
use crate::store::v1::messages::{Envelope, Message as Old};

pub(super) fn executive(old: &Checkpoint) -> Upgraded<SavedExecutive<Message>> {
    let envelopes = old.executive.messages.iter().map(|old| {
        let message = old.message.as_ref().map(message).transpose()?;
        let (timer, to) = (old.timer, old.to);
        Ok(Envelope { timer, to, message })
    });
    let envelopes: Vec<_> = envelopes.collect::<Upgraded<_>>()?;
    let executive = Fields::of(&old.executive);
    executive.set("messages", &envelopes).finish()
}

fn message(old: &Old) -> Upgraded<Message> {
    Ok(match old {
        Old::Steer => DrivingMessage::Steer.into(),
        Old::Meet(meeting) => DrivingMessage::Meet(carry(meeting)?).into(),
        Old::Slewed => DrivingMessage::Slewed.into(),
        Old::Struck(by) => {
            DrivingMessage::RemoteCollision(Fields::default().set("by", by).finish()?).into()
        }
        Old::Plan => DrivingMessage::Plan.into(),

        Old::Scan => SensingMessage::Scan.into(),
        Old::Radio(sighting) => SensingMessage::Radio(carry(sighting)?).into(),
        Old::Fired { shooter, target } => {
            let (shooter, target) = (carry(shooter)?, carry(target)?);
            SensingMessage::Fired { shooter, target }.into()
        }

        Old::Aim => CombatMessage::Aim.into(),
        Old::Land(shot) => CombatMessage::ShotImpact(carry(shot)?).into(),
        Old::Barrage(barrage) => CombatMessage::Barrage(carry(barrage)?).into(),
        Old::Burst(burst) => CombatMessage::RemoteDetonation(carry(burst)?).into(),

        Old::Driven(ending) => UnitMessage::Driven(carry(ending)?).into(),
        Old::Unit(unit, signal) => UnitMessage::Timer(carry(unit)?, carry(signal)?).into(),

        Old::OrderEnded { token, ending } => {
            let (token, outcome) = (*token, carry(ending)?);
            AgentMessage::OrderEnded { token, outcome }.into()
        }
        Old::Wake => AgentMessage::Wake.into(),
        Old::Letter(letter) => AgentMessage::Delivery(carry(letter)?).into(),
        Old::Posted(side) => AgentMessage::Posted(carry(side)?).into(),
        Old::Brief(brief) => AgentMessage::Brief(carry(brief)?).into(),
        Old::Dismiss(serial) => AgentMessage::Dismiss(*serial).into(),

        Old::Publish => LinkMessage::Publish.into(),
        Old::Expire => LinkMessage::Expire.into(),
        Old::Collided(impact) => LinkMessage::Collided(carry(impact)?).into(),

        Old::Alert => ExerciseMessage::Alert.into(),
        Old::Damaged => ExerciseMessage::Damaged.into(),
        Old::Truth => ExerciseMessage::Truth.into(),

        Old::Freeze(true) => ConsoleMessage::Freeze(Transition::PAUSE).into(),
        Old::Freeze(false) => ConsoleMessage::Freeze(Transition::Start(None)).into(),
        Old::Command { ticket, line } => {
            let (ticket, line) = (*ticket, line.as_str().into());
            ConsoleMessage::Command { ticket, line }.into()
        }
        Old::ScenarioOrder(index) => ConsoleMessage::ScenarioOrder(*index).into(),
        Old::Deadline { ticket } => ConsoleMessage::Deadline { ticket: *ticket }.into(),
    })
}
