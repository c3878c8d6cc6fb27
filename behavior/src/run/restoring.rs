//! Restores a saved agent, with the same behaviour files or with changed ones.
//!
//! A frame whose statement has changed enters its state again. A stack with a state that no longer
//! exists starts again.

use std::collections::BTreeMap;

use super::agent::Agent;
use super::frame::{Activity, Frame, Role, Stack};
use super::memory::Repair;
use super::saving::{SavedAgent, SavedFrame, SavedStack, VERSION, interrupts};
use super::step::Step;
use crate::fault::Fault;
use crate::host::Host;
use crate::limits::{DEPTH, STACKS};
use crate::program::{Expr, Library, Op, Variant};
use crate::value::Value;

impl SavedAgent {
    /// Restores the agent into this library. If the agent was saved from a different library, step
    /// it at once. That step tells the host of each stack or state that had to begin again.
    pub fn restore(&self, library: &Library) -> Result<Agent, Fault> {
        if self.version > VERSION {
            let reason = format!(
                "the agent has format {}; this build reads {VERSION}",
                self.version
            );
            return Err(Fault::bad_value(reason));
        }
        Ok(self.rebuild(library).0)
    }

    /// Rebuilds the agent, and also returns how many frames of each saved stack were kept.
    fn rebuild(&self, library: &Library) -> (Agent, Vec<usize>) {
        let mut agent = Agent::default();
        self.restore_memory(&mut agent, library);
        if let Some((behavior, arguments)) = &self.beginning {
            begin(&mut agent, library, behavior, arguments);
        }
        // For each saved stack, its new index and the number of frames that it kept.
        let mut places: Vec<(usize, usize)> = Vec::new();
        for saved in &self.stacks {
            let owner = saved.owner.and_then(|(stack, depth)| {
                let (stack, kept) = *places.get(usize::from(stack))?;
                (usize::from(depth) < kept).then_some((stack as u8, depth))
            });
            let is_first = places.is_empty() && !agent.is_running();
            let is_wanted = is_first || owner.is_some() && agent.stacks.len() < STACKS;
            let position = agent.stacks.len();
            let kept = if is_wanted {
                self.restore_stack(&mut agent, library, saved, owner)
            } else {
                0
            };
            let top = saved.frames.len().saturating_sub(1);
            let live = agent.stacks.get(position).and_then(|it| it.frames.get(top));
            if let Some(Activity::Order(order)) = saved.frames.last().map(|it| it.activity)
                && live.is_none_or(|it| it.activity != Activity::Order(order))
            {
                agent.memory_mut().repairs.push(Repair::Cancel(order));
            }
            places.push((position, kept));
        }
        for (saved, &(stack, kept)) in self.stacks.iter().zip(&places) {
            for (depth, frame) in saved.frames[..kept].iter().enumerate() {
                self.start_new_tasks(&mut agent, library, (stack, depth), &frame.started);
            }
        }
        (agent.awaited, agent.instant_us, agent.moves) =
            (self.awaited, self.instant_us, self.moves);
        (agent, places.into_iter().map(|place| place.1).collect())
    }

    fn restore_memory(&self, agent: &mut Agent, library: &Library) {
        for (name, value) in &self.variables {
            let mut declared = library.variables.iter();
            if let Some(variable) = declared.position(|it| it.name == *name && value.fits(it.kind))
            {
                agent.memory_mut().set_variable(variable, value.clone());
            }
        }
        for (tree, node) in &self.descriptors {
            if let Err(fault) = agent.describe(library, tree, node) {
                let why = format!("the agent loses {tree}={node}: {fault}");
                agent.memory_mut().repairs.push(Repair::Tell(why));
            }
        }
        for message in &self.inbox {
            agent.deliver(message.clone());
        }
        if !(self.taken.is_empty() && self.repairs.is_empty()) {
            agent.memory_mut().taken.clone_from(&self.taken);
            agent.memory_mut().repairs.extend_from_slice(&self.repairs);
        }
    }

    /// Adds as much of a stack as still fits the files, and returns how many frames it kept.
    fn restore_stack(
        &self,
        agent: &mut Agent,
        library: &Library,
        saved: &SavedStack,
        owner: Option<(u8, u8)>,
    ) -> usize {
        let mut stack = Stack {
            owner,
            ..Stack::default()
        };
        for (depth, frame) in saved.frames.iter().enumerate() {
            let place = format!("{}.{}", frame.behavior, frame.state);
            let Some(restored) = frame.restore(&mut stack, library) else {
                let root = &saved.frames[0];
                let mut why = format!(
                    "`{place}` is gone or has changed; `{}` starts again",
                    root.behavior
                );
                if owner.is_none() {
                    begin(agent, library, &root.behavior, &root.values);
                } else if depth == 0 {
                    why = format!("the parallel task `{place}` is gone or has changed");
                } else {
                    stack.frames.truncate(1);
                    self.reenter(&mut stack, library);
                    agent.stacks.push(stack);
                }
                agent.memory_mut().repairs.push(Repair::Tell(why));
                return usize::from(owner.is_some() && depth > 0);
            };
            stack.push(restored);
            if frame
                .find_statement(&mut stack, library, saved.frames.get(depth + 1))
                .is_none()
            {
                self.reenter(&mut stack, library);
                let why = format!("`{place}` has changed, and is entered again");
                agent.memory_mut().repairs.push(Repair::Tell(why));
                break;
            }
        }
        let kept = stack.frames.len();
        if kept > 0 {
            agent.stacks.push(stack);
        }
        kept
    }

    fn reenter(&self, stack: &mut Stack, library: &Library) {
        let top = stack.top();
        (top.statement, top.activity, top.entered_us) = (0, Activity::Entered, self.instant_us);
        let end = top.arguments(library);
        stack.values.truncate(end);
    }

    /// Starts the parallel tasks that a frame's behaviour has gained.
    fn start_new_tasks(
        &self,
        agent: &mut Agent,
        library: &Library,
        at: (usize, usize),
        started: &[String],
    ) {
        let frame = agent.stacks[at.0].frames[at.1].clone();
        let variant = frame.variant(library);
        let is_new = |state: &&usize| !started.contains(&variant.states[**state].name);
        for &state in variant.parallel.iter().filter(is_new) {
            if frame.role == Role::Call && agent.stacks.len() < STACKS {
                let task = Frame::new(frame.variant as usize, state, Role::Parallel, 0, 0);
                agent.stacks.push(Stack {
                    frames: vec![Frame {
                        entered_us: self.instant_us,
                        ..task
                    }],
                    values: agent.stacks[at.0].values[frame.slots(library)].to_vec(),
                    owner: Some((at.0 as u8, at.1 as u8)),
                });
            }
        }
    }
}

/// Has the agent begin a behaviour. Each saved value that still matches a parameter becomes an
/// argument.
fn begin(agent: &mut Agent, library: &Library, behavior: &str, values: &BTreeMap<String, Value>) {
    let parameters = library
        .behavior(behavior)
        .map_or(&[][..], |it| it.parameters());
    let arguments = parameters
        .iter()
        .filter_map(|it| Some((it.name(), values.get(it.name())?.clone())));
    let call = library.call(behavior, &arguments.collect::<Vec<_>>());
    if let Err(fault) = call.and_then(|call| agent.start(library, &call)) {
        agent.memory_mut().repairs.push(Repair::Fail(fault));
    }
}

impl SavedFrame {
    /// Rebuilds this frame at the start of its state, and adds the frame's values to the stack.
    fn restore(&self, stack: &mut Stack, library: &Library) -> Option<Frame> {
        let mut variants = library.behavior(&self.behavior).ok()?.variants.iter();
        let index = *variants.find(|&&it| library.variants[it].name == self.variant)?;
        let variant = &library.variants[index];
        let (state, floor) = (variant.state_named(&self.state)?, stack.values.len());
        let (is_catch, is_task) = (
            variant.catch == Some(state),
            variant.parallel.contains(&state),
        );
        let (role, base) = match self.owner {
            _ if stack.frames.len() >= DEPTH => return None,
            Some(owner) => {
                let shared = stack.frames.get(usize::from(owner))?;
                let role = match is_catch {
                    true => Role::Catch {
                        owner,
                        condition: self.condition_failed,
                    },
                    false => Role::Interrupt { owner },
                };
                (shared.variant as usize == index).then_some((role, shared.base.into()))?
            }
            None if is_catch || is_task != (stack.owner.is_some() && stack.frames.is_empty()) => {
                return None;
            }
            None => {
                stack.values.append(&mut self.values_for(variant)?);
                (if is_task { Role::Parallel } else { Role::Call }, floor)
            }
        };
        let fired = interrupts(variant, state).filter(|it| self.fired.contains(&it.1));
        Some(Frame {
            entered_us: self.entered_us,
            latches: fired.fold(0, |bits, (latch, _)| bits | latch),
            retries: self.retries,
            fault: self.fault.clone(),
            ..Frame::new(index, state, role, base, floor)
        })
    }

    /// A value for each of the variant's slots. A slot that is new in the files can be filled only
    /// if its initial value is a constant.
    fn values_for(&self, variant: &Variant) -> Option<Vec<Value>> {
        let values =
            variant
                .slots
                .iter()
                .map(|slot| match (self.values.get(&slot.name), &slot.initial) {
                    (Some(value), _) if value.fits(slot.kind) => Some(value.clone()),
                    (_, Some(Expr::Constant(value))) => Some(value.clone()),
                    _ => None,
                });
        values.collect()
    }

    /// Moves the top frame, which was rebuilt from this saved frame, to the saved statement.
    /// Returns `None` if the frame cannot go on there, as when the state no longer has that
    /// statement.
    fn find_statement(
        &self,
        stack: &mut Stack,
        library: &Library,
        above: Option<&Self>,
    ) -> Option<()> {
        let statements = &stack.top().state(library).statements;
        let at = match (&self.statement, self.activity) {
            (_, Activity::Entered) => 0,
            (Some((text, before)), _) => {
                let same = statements
                    .iter()
                    .enumerate()
                    .filter(|it| it.1.text == *text);
                same.map(|it| it.0).nth(*before)?
            }
            (None, _) => statements.len(),
        };
        match (self.activity, statements.get(at).map(|it| &it.op)) {
            (Activity::Order(_), _) if above.is_some() => return None,
            (Activity::Order(_) | Activity::Suspended, Some(Op::Act(word, _))) => {
                let inputs = &library.vocabulary.words[*word].inputs;
                stack.values.reserve_exact(inputs.len());
                for input in inputs {
                    let value = self.arguments.get(&input.name).cloned().unwrap_or_default();
                    stack.values.push(value.fits(input.kind).then_some(value)?);
                }
            }
            (Activity::Order(_) | Activity::Suspended, _) => return None,
            (Activity::Calling, _) if above.is_none() => return None,
            _ => {}
        }
        (stack.top().statement, stack.top().activity) = (at as u16, self.activity);
        Some(())
    }
}

impl Agent {
    /// Moves the agent from one library to another, and runs the `always` of each frame that cannot
    /// go on. Step the agent afterwards.
    pub fn reload(&mut self, old: &Library, new: &Library, host: &mut dyn Host) {
        let mut step = Step::new(self, old, host);
        let saved = step.agent.save(old);
        for (stack, kept) in saved.rebuild(new).1.into_iter().enumerate().rev() {
            for depth in (kept..saved.stacks[stack].frames.len()).rev() {
                // An error is ignored: the frame is dropped anyway, and no caller is left to catch
                // it.
                let _ = step.run_always(stack, depth);
            }
        }
        *self = self.save(old).rebuild(new).0;
    }
}
