//! Scoring a run.

use super::Simulation;
use crate::exercise::AgentAccess;
use crate::kernel::{Code, Refusal};

impl Simulation {
    /// The number that an expression gives now, as the console's `eval` would work it out; true is
    /// 1 and false is 0. It can also use these named numbers. Nothing changes. A mistake in the
    /// expression itself has the code `bad_expression`.
    pub fn measure(&mut self, code: &str, numbers: &[(&str, f64)]) -> Result<f64, Refusal> {
        let AgentAccess { agents, mut cx } = self.exercise.agent_access();
        let value = &agents.evaluate_with(&mut cx, None, code, numbers)?["value"];
        match value.as_f64().or(value.as_bool().map(f64::from)) {
            Some(number) => Ok(number),
            None if value.is_null() => Err(Refusal::of(Code::BadValue, "it gives nothing")),
            None => Err(Refusal::of(
                Code::BadExpression,
                "it must give a number or a boolean",
            )),
        }
    }
}
