//! Scoring a run.

use super::Simulation;
use crate::agents::ValueView;
use crate::exercise::AgentAccess;
use crate::kernel::{Code, Refusal};

impl Simulation {
    /// The number that an expression gives now, as the console's `eval` would work it out; true is
    /// 1 and false is 0. The expression can also use these named numbers. Nothing changes. A
    /// mistake in the expression itself has the code `bad_expression`.
    pub fn measure(&mut self, code: &str, numbers: &[(&str, f64)]) -> Result<f64, Refusal> {
        let AgentAccess { agents, mut cx } = self.exercise.agent_access();
        match agents.evaluate(&mut cx, None, code, numbers)? {
            ValueView::Number(number) => Ok(number),
            ValueView::Boolean(truth) => Ok(truth.into()),
            ValueView::Nothing => Err(Refusal::of(Code::BadValue, "it gives nothing")),
            _ => Err(Refusal::of(
                Code::BadExpression,
                "it must give a number or a boolean",
            )),
        }
    }
}
