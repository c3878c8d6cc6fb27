//! Handing each message to the subsystem that it is for.

use cgf_executive::BlockId;

use super::Simulation;
use crate::exercise::{AgentAccess, Exercise};
use crate::messages::{ExerciseMessage, LinkMessage, Message};
use crate::world::Sample;
use crate::{combat, units};

impl Simulation {
    /// Handles a message, and says how many ordinary messages the work was worth.
    pub(super) fn dispatch(&mut self, to: BlockId, message: Message) -> usize {
        let exercise = &mut self.exercise;
        let Exercise {
            world,
            driving,
            sensing,
            outbox,
            ..
        } = exercise;
        match message {
            Message::Driving(message) => return driving.handle(world, to, message),
            Message::Sensing(message) => return 1 + sensing.handle(world, message),
            Message::Combat(message) => {
                let mut cx = combat::Context {
                    world,
                    outbox,
                    driving,
                    sensing,
                    smoke: &mut exercise.smoke,
                    tracers: Vec::new(),
                };
                exercise.combat.handle(&mut cx, to, message);
                for tracer in &cx.tracers {
                    exercise.display.notice_shot(cx.world, tracer);
                }
            }
            Message::Tactics(message) => return exercise.tactics.handle(world, message),
            Message::Units(message) => {
                let mut cx = units::Context::new(world, driving);
                return 1 + exercise.units.handle(&mut cx, sensing, to, message);
            }
            Message::Agents(message) => {
                let AgentAccess { agents, mut cx } = exercise.agent_access();
                agents.handle(&mut cx, to, message);
                exercise.heed_fieldworks();
            }
            Message::Link(LinkMessage::Publish) => {
                return 1 + exercise.updates.publish(world, outbox);
            }
            Message::Link(LinkMessage::Expire) => exercise.expire_tracks(),
            Message::Link(LinkMessage::Collided(impact)) => outbox.send_collision(world, &impact),
            Message::Link(LinkMessage::Announce) => return 1 + exercise.announce(),
            Message::Link(LinkMessage::Broadcast(report)) => exercise.broadcast(&report),
            Message::Link(LinkMessage::AnswerQueries) => {
                exercise.inbox.management.answer_queries(world, outbox);
            }
            Message::Exercise(ExerciseMessage::Alert) => exercise.alerted(to),
            Message::Exercise(ExerciseMessage::Damaged) => exercise.damaged(to),
            Message::Exercise(ExerciseMessage::Truth) => return 1 + self.sample_truth(),
            Message::Exercise(ExerciseMessage::Tick(duty)) => exercise.tick(duty),
            Message::Console(message) => self.console.handle(exercise, message),
        }
        1
    }

    /// Samples every entity's true state, and says how many samples wait to be polled.
    fn sample_truth(&mut self) -> usize {
        let world = &self.exercise.world;
        let entities = world.roster.iter();
        self.samples
            .extend(entities.map(|identity| Sample::of(world, identity.block)));
        if let Some(period) = self.exercise.truth_period {
            self.exercise.sample_at(self.exercise.world.now() + period);
        }
        self.samples.len()
    }
}
