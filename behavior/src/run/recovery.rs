//! How frames leave a stack, and where an error goes.

use super::agent::Status;
use super::frame::{Activity, Frame, Role};
use super::step::{Flow, Step};
use crate::fault::Fault;
use crate::limits::DEPTH;
use crate::program::{Condition, Op};

impl Step<'_> {
    /// Ends a frame with success, and pops the frames above it.
    pub fn end(&mut self, stack: usize, depth: usize) -> Flow {
        let (library, role) = (self.library, self.frame(stack, depth).role);
        if let Role::Catch { .. } = role {
            return self.recover(stack, &Op::Rethrow);
        }
        self.trace(stack, depth, || "ends".to_owned());
        match self.unwind(stack, depth) {
            Some(fault) if depth == 0 => return Err(self.fail(fault)),
            Some(fault) => return self.raise(stack, depth - 1, fault, false),
            None if role == Role::Parallel => self.remove_stack(stack),
            None if depth == 0 => {
                self.clear();
                return Err(Status::Completed);
            }
            None if role == Role::Call => self.top(stack).proceed(library),
            None => {}
        }
        Ok(())
    }

    /// Hands an error to the nearest `catch` at or under a frame.
    pub fn raise(
        &mut self,
        stack: usize,
        mut depth: usize,
        mut fault: Fault,
        mut condition: bool,
    ) -> Flow {
        let library = self.library;
        fault.arose_in(|| self.backtrace(stack, depth, None));
        self.trace(stack, depth, || format!("error: {fault}"));
        loop {
            let frame = self.frame(stack, depth);
            let handling = matches!(frame.role, Role::Catch { .. });
            if let Some(catch) = frame.variant(library).catch.filter(|_| !handling) {
                if !condition {
                    self.cancel_order(stack);
                    self.frame(stack, depth).activity = Activity::Calling;
                }
                let owner = depth as u8;
                self.overlay(stack, depth, catch, Role::Catch { owner, condition })?;
                self.top(stack).fault = Some(fault);
                return self.announce(stack);
            }
            // Report the first error. An error in an `always` during this unwinding is only traced.
            let home = self.agent.stacks[stack].home(depth);
            self.unwind(stack, home);
            if home == 0 {
                return Err(self.fail(fault));
            }
            (depth, condition) = (home - 1, false);
        }
    }

    /// Ends the `catch` frame on top of the stack with `retry`, `resume` or `rethrow`.
    pub fn recover(&mut self, stack: usize, verdict: &Op) -> Flow {
        let (library, depth) = (self.library, self.top_depth(stack));
        let Role::Catch { owner, condition } = self.top(stack).role else {
            unreachable!("the loader allows these only in a `catch`, and a restore checks roles");
        };
        let owner = self.frame(stack, owner.into());
        let choice = match *verdict {
            Op::Retry(times) if owner.retries < times => {
                owner.retries += 1;
                if !condition {
                    owner.activity = Activity::Ready;
                }
                "retries"
            }
            Op::Resume => {
                match condition {
                    true => owner.lenient = true,
                    false => owner.proceed(library),
                }
                "resumes"
            }
            _ => {
                let fault = self.top(stack).fault.take();
                let fault = fault.unwrap_or_else(|| Fault::new("failed", "it failed"));
                return self.raise(stack, depth, fault, false);
            }
        };
        self.trace(stack, depth, || choice.to_owned());
        self.unwind(stack, depth);
        Ok(())
    }

    /// Suspends the top frame, and pushes a new frame that runs a state of the frame at `depth`.
    pub fn overlay(&mut self, stack: usize, depth: usize, state: usize, role: Role) -> Flow {
        if self.top_depth(stack) + 1 >= DEPTH {
            return Err(self.too_deep(stack));
        }
        let library = self.library;
        let stack = &mut self.agent.stacks[stack];
        let top = stack.top();
        if let (Activity::Order(order), Some(statement)) = (top.activity, top.statement(library))
            && let Op::Act(word, _) = statement.op
        {
            top.activity = Activity::Suspended;
            let start = top.arguments(library);
            self.host.suspend(order, word, &mut stack.values[start..]);
        }
        let (owner, floor) = (&stack.frames[depth], stack.values.len());
        stack.push(Frame {
            entered_us: self.now_us,
            ..Frame::new(
                owner.variant as usize,
                state,
                role,
                owner.base.into(),
                floor,
            )
        });
        Ok(())
    }

    /// Cancels the top frame's order, if it has one, and forgets the arguments.
    pub fn cancel_order(&mut self, stack: usize) {
        let stack = &mut self.agent.stacks[stack];
        let top = stack.top();
        if let Activity::Order(order) = top.activity {
            self.host.cancel(order);
        }
        let start = top.arguments(self.library);
        stack.values.truncate(start);
    }

    /// Pops frames until `kept` are left. Returns the first error in an `always`.
    pub fn unwind(&mut self, stack: usize, kept: usize) -> Option<Fault> {
        let mut first = None;
        for depth in (kept..self.agent.stacks[stack].frames.len()).rev() {
            self.cancel_order(stack);
            let own = Some((stack as u8, depth as u8));
            while let Some(task) = self.agent.stacks.iter().rposition(|it| it.owner == own) {
                first = first.or(self.unwind(task, 0));
                self.remove_stack(task);
            }
            if let Err(mut fault) = self.run_always(stack, depth) {
                fault.arose_in(|| self.backtrace(stack, depth, None));
                self.trace(stack, depth, || format!("error in `always`: {fault}"));
                first = first.or(Some(fault));
            }
            let stack = &mut self.agent.stacks[stack];
            stack.values.truncate(stack.frames[depth].floor.into());
            stack.frames.truncate(depth);
        }
        first
    }

    fn remove_stack(&mut self, stack: usize) {
        self.agent.stacks.remove(stack);
        for (owner, _) in self
            .agent
            .stacks
            .iter_mut()
            .filter_map(|it| it.owner.as_mut())
        {
            *owner -= u8::from(usize::from(*owner) > stack);
        }
    }

    /// Leaves the agent idle.
    pub fn clear(&mut self) {
        self.repair();
        if self.agent.is_running() {
            self.unwind(0, 0);
        }
        (self.agent.stacks, self.agent.beginning, self.agent.awaited) = (Vec::new(), None, 0);
    }

    pub fn fail(&mut self, fault: Fault) -> Status {
        self.clear();
        Status::Failed(fault)
    }

    /// Stops the agent with an error that skips every `catch`, because catching it could loop for
    /// ever.
    pub fn give_up(&mut self, stack: usize, mut fault: Fault) -> Status {
        fault.arose_in(|| self.backtrace(stack, self.top_depth(stack), None));
        self.fail(fault)
    }

    pub fn too_deep(&mut self, stack: usize) -> Status {
        let reason = format!("behaviours are nested deeper than the limit of {DEPTH}");
        self.give_up(stack, Fault::limit(reason))
    }

    /// Lists the frames up to `depth`, each as `behavior.state (file:line)`. For a parallel task,
    /// the frames that started the task come first.
    pub fn backtrace(&self, stack: usize, depth: usize, failed: Option<&Condition>) -> Vec<String> {
        let (library, stack) = (self.library, &self.agent.stacks[stack]);
        let owners = stack
            .owner
            .map(|it| self.backtrace(it.0.into(), it.1.into(), None));
        let mut lines = owners.unwrap_or_default();
        for (at, frame) in stack.frames.iter().enumerate().take(depth + 1) {
            let statement = frame.statement(library).map(|it| it.line);
            let line = failed
                .filter(|_| at == depth)
                .map(|it| it.line)
                .or(statement);
            let (file, line) = (
                &frame.variant(library).file,
                line.unwrap_or(frame.state(library).line),
            );
            lines.push(format!("{} ({file}:{line})", frame.title(library)));
        }
        lines
    }
}
