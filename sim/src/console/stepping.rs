//! Pausing, and the steps that `step` and `next` begin.

use std::time::Duration;

use cgf_executive::BlockId;
use serde::Serialize;

use super::state::{Console, Step};
use crate::agents::StackFrame;
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};

/// The reply to a step that ran for its whole time.
#[derive(Serialize)]
struct Stepped {
    time: f64,
}

/// The reply to a step that ended at a breakpoint.
#[derive(Serialize)]
struct Stopped {
    time: f64,
    #[serde(rename = "break")]
    entity: String,
    frames: Vec<StackFrame>,
}

impl Console {
    pub(super) fn set_paused(&mut self, exercise: &mut Exercise, paused: bool) {
        self.cut_step_short();
        exercise.agents.break_next(None);
        exercise.set_paused(paused);
        exercise.updates.notice_all(&mut exercise.world);
    }

    pub(super) fn begin_step(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        span: Duration,
    ) -> Result<(), Refusal> {
        if self.step.is_some() {
            return Err(Refusal::of(Code::Busy, "another step is under way"));
        }
        exercise.set_paused(true);
        exercise.agents.release(&mut exercise.world);
        let end = exercise.world.now() + span;
        self.step = Some(Step { ticket, end });
        Ok(())
    }

    /// Replies to the step under way, which has reached its end.
    pub(crate) fn finish_step(&mut self, exercise: &mut Exercise) {
        if let Some(Step { ticket, end }) = self.step.take() {
            exercise.agents.break_next(None);
            exercise.updates.notice_all(&mut exercise.world);
            self.reply(
                ticket,
                &Stepped {
                    time: end.seconds(),
                },
            );
        }
    }

    pub(crate) fn cut_step_short(&mut self) {
        if let Some(step) = self.step.take() {
            let reason = "the step was cut short by a pause, a resume, a reset or a restore";
            self.refuse(step.ticket, Refusal::of(Code::Interrupted, reason));
        }
    }

    /// Pauses the node for an entity that has come to a breakpoint. A step ends there.
    pub(crate) fn stop_at_break(&mut self, exercise: &mut Exercise, entity: BlockId) {
        if let Some(step) = self.step.take() {
            let stack = exercise.agents.describe(&exercise.world, entity);
            let stopped = Stopped {
                time: exercise.world.now().seconds(),
                entity: stack.name,
                frames: stack.frames,
            };
            self.reply(step.ticket, &stopped);
        }
        self.set_paused(exercise, true);
    }
}
