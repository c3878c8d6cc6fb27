//! Runs a state's statements, calls behaviours, and gives orders to the host.

use super::evaluation::{Scope, admit};
use super::frame::{Activity, Frame, Role, Stack};
use super::functions::span_us;
use super::step::{Flow, Step};
use crate::fault::Fault;
use crate::host::Progress;
use crate::limits::{DEPTH, MOMENT_US, SENDS, STACKS};
use crate::program::{Expr, Op, Place, Statement};
use crate::sharing::Message;
use crate::value::Value;

/// What runs after a statement.
enum Next {
    /// The next statement.
    Onward,
    Jump(usize),
    Wait(Activity),
    /// The frame that the statement pushed.
    Callee,
}

impl Step<'_> {
    /// Runs the top frame until it has to wait. Returns whether the frame made any progress.
    pub fn run_statements(&mut self, stack: usize) -> Flow<bool> {
        let (library, depth) = (self.library, self.top_depth(stack));
        let mut moved = self.top(stack).activity != Activity::Watching;
        while let Some(statement) = self.top(stack).statement(library) {
            let next = match statement.op {
                Op::Finish => {
                    let home = self.agent.stacks[stack].home(depth);
                    return self.end(stack, home).map(|()| true);
                }
                Op::Call(..) if depth + 1 >= DEPTH => return Err(self.too_deep(stack)),
                Op::Retry(_) | Op::Resume | Op::Rethrow => {
                    return self.recover(stack, &statement.op).map(|()| true);
                }
                _ => self.execute(stack, depth, statement),
            };
            match next {
                Ok(Next::Onward) => self.top(stack).proceed(library),
                Ok(Next::Jump(to)) => self.top(stack).jump(to, library),
                Ok(Next::Wait(activity)) => {
                    self.top(stack).activity = activity;
                    return Ok(moved);
                }
                Ok(Next::Callee) => {
                    self.frame(stack, depth).activity = Activity::Calling;
                    return self.announce(stack).map(|()| true);
                }
                Err(fault) => return self.raise(stack, depth, fault, false).map(|()| true),
            }
            moved = true;
        }
        self.top(stack).activity = Activity::Done;
        Ok(true)
    }

    /// Runs a frame's `always`, up to the first error. Orders in it are given, but not waited for.
    pub fn run_always(&mut self, stack: usize, depth: usize) -> Result<(), Fault> {
        let library = self.library;
        let frame = self.frame(stack, depth);
        let (always, mut at) = (&frame.variant(library).always, 0);
        if frame.role != Role::Call {
            return Ok(());
        }
        while let Some(statement) = always.get(at) {
            at = match self.execute(stack, depth, statement)? {
                Next::Jump(to) => to,
                _ => at + 1,
            };
        }
        Ok(())
    }

    fn execute(&mut self, stack: usize, depth: usize, it: &Statement) -> Result<Next, Fault> {
        if !matches!(
            it.op,
            Op::Unless(..) | Op::Jump(_) | Op::WaitUntil(_) | Op::WaitForParallel
        ) {
            self.trace(stack, depth, || it.text.clone());
        }
        match &it.op {
            Op::Assign(place, expr) => {
                let value = self.scope(stack, depth).value(expr)?;
                self.assign(stack, depth, *place, value)?;
            }
            Op::Act(word, arguments) => {
                let arguments = self.scope(stack, depth).values(arguments)?;
                return self.act(stack, *word, arguments);
            }
            Op::Call(behavior, arguments) => {
                let arguments = self.scope(stack, depth).values(arguments)?;
                return self
                    .call(stack, *behavior, arguments)
                    .map(|()| Next::Callee);
            }
            // Even a wait of zero ends the run of statements, so a loop of waits counts towards the
            // limit on moves.
            Op::Wait(seconds) => {
                let span_us = span_us(self.scope(stack, depth).number(seconds)?);
                return Ok(Next::Wait(Activity::Sleeping(
                    self.now_us.saturating_add(span_us),
                )));
            }
            Op::WaitUntil(condition) => {
                let verdict = self.test(stack, depth, condition)?;
                if !verdict.holds {
                    return Ok(Next::Wait(Activity::Watching));
                }
                self.accept(stack, depth, condition, verdict);
            }
            Op::WaitForParallel => {
                let own = Some((stack as u8, depth as u8));
                if self.agent.stacks.iter().any(|it| it.owner == own) {
                    return Ok(Next::Wait(Activity::Watching));
                }
            }
            Op::Send(message, arguments) => self.send(stack, depth, *message, arguments)?,
            Op::Become(tree, node) => self.agent.memory_mut().set_descriptor(*tree, *node),
            Op::Unless(condition, otherwise) => {
                let verdict = self.test(stack, depth, condition)?;
                let next = if verdict.holds {
                    Next::Onward
                } else {
                    Next::Jump(*otherwise)
                };
                self.accept(stack, depth, condition, verdict);
                return Ok(next);
            }
            Op::Jump(to) => return Ok(Next::Jump(*to)),
            Op::Fail(arguments) => {
                let texts = self.scope(stack, depth).values(&**arguments)?;
                return Err(Fault::new(
                    texts[1].text().unwrap_or("failed"),
                    texts[0].text()?,
                ));
            }
            Op::Finish | Op::Retry(_) | Op::Resume | Op::Rethrow => {
                unreachable!("`run_statements` runs these, and the loader keeps them from `always`")
            }
        }
        Ok(Next::Onward)
    }

    fn assign(&mut self, stack: usize, depth: usize, to: Place, value: Value) -> Result<(), Fault> {
        match to {
            Place::Slot(slot) => {
                let base = usize::from(self.frame(stack, depth).base);
                self.agent.stacks[stack].values[base + slot] = value;
            }
            Place::Variable(variable) => self.agent.memory_mut().set_variable(variable, value),
            Place::Shared(entry) => {
                let entry = &self.library.shared[entry].name;
                let ((board, key), me) =
                    (entry.split_once('.').unwrap_or_default(), self.host.me());
                let missing = || Fault::new("unsupported", "there are no blackboards here");
                let blackboard = self.host.blackboard(board).ok_or_else(missing)?;
                let due_us = blackboard.write(key, value, me, self.now_us);
                self.host.blackboard_written(board, due_us);
            }
        }
        Ok(())
    }

    fn send(
        &mut self,
        stack: usize,
        depth: usize,
        name: usize,
        it: &[Expr; 3],
    ) -> Result<(), Fault> {
        let mut scope = self.scope(stack, depth);
        let (receiver, content) = (scope.value(&it[0])?.entity()?, scope.value(&it[1])?);
        let delay_us = span_us(scope.value(&it[2])?.number().unwrap_or(0.0));
        self.sends += 1;
        if self.sends > SENDS {
            return Err(Fault::limit(format_args!(
                "over {SENDS} messages were sent at once"
            )));
        }
        let message = Message {
            name: self.library.messages[name].name.clone(),
            content,
            sender: self.host.me(),
            due_us: self.now_us.saturating_add(delay_us.max(MOMENT_US)),
        };
        self.host.send(receiver, message)
    }

    fn act(&mut self, stack: usize, word: usize, arguments: Vec<Value>) -> Result<Next, Fault> {
        admit(&self.library.vocabulary.words[word], &arguments)?;
        let Progress::Running(order) = self.host.act(word, &arguments)? else {
            return Ok(Next::Onward);
        };
        let values = &mut self.agent.stacks[stack].values;
        values.reserve_exact(arguments.len());
        values.extend(arguments);
        Ok(Next::Wait(Activity::Order(order)))
    }

    /// Gives the top frame's suspended order again.
    pub fn take_up(&mut self, stack: usize) -> Flow {
        let (library, depth) = (self.library, self.top_depth(stack));
        let top = self.top(stack);
        let (start, statement) = (top.arguments(library), top.statement(library));
        let Some(Statement {
            op: Op::Act(word, _),
            text,
            ..
        }) = statement
        else {
            unreachable!("only an order is suspended, and a restore checks that too");
        };
        self.trace(stack, depth, || format!("takes up {text}"));
        let arguments = self.agent.stacks[stack].values.split_off(start);
        match self.act(stack, *word, arguments) {
            Ok(Next::Wait(activity)) => self.top(stack).activity = activity,
            Ok(_) => self.top(stack).proceed(library),
            Err(fault) => return self.raise(stack, depth, fault, false),
        }
        Ok(())
    }

    /// Pushes a frame of the variant that fits the agent, and starts its parallel tasks.
    pub fn call(
        &mut self,
        stack: usize,
        behavior: usize,
        mut values: Vec<Value>,
    ) -> Result<(), Fault> {
        let library = self.library;
        let index = library.choose(behavior, &self.agent.memory().descriptors)?;
        let variant = &library.variants[index];
        if self.agent.stacks.len() + variant.parallel.len() > STACKS {
            return Err(Fault::limit(format_args!(
                "an agent has at most {STACKS} stacks"
            )));
        }
        values.resize(variant.slots.len(), Value::Nothing);
        for (at, slot) in variant.slots.iter().enumerate() {
            if let (Value::Nothing, Some(initial)) = (&values[at], &slot.initial) {
                let mut scope = Scope::new(library, self.host);
                (scope.memory, scope.values) = (self.agent.memory(), &values);
                scope.slots = &variant.slots;
                values[at] = scope.value(initial)?;
            }
        }
        for (parameter, value) in library.behaviors[behavior].parameters.iter().zip(&values) {
            parameter.admit(value)?;
        }
        let frame = |state, role, base| Frame {
            entered_us: self.now_us,
            ..Frame::new(index, state, role, base, base)
        };
        let owner = Some((stack as u8, self.agent.stacks[stack].frames.len() as u8));
        for &state in &variant.parallel {
            self.agent.stacks.push(Stack {
                frames: vec![frame(state, Role::Parallel, 0)],
                values: values.clone(),
                owner,
            });
        }
        let stack = &mut self.agent.stacks[stack];
        stack.push(frame(variant.start, Role::Call, stack.values.len()));
        stack.values.reserve_exact(values.len());
        stack.values.extend(values);
        Ok(())
    }
}
