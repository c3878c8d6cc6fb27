//! Evaluates expressions.

use super::agent::Agent;
use super::frame::{Activity, Frame};
use super::memory::{BLANK, Memory};
use super::wake::Wake;
use crate::fault::Fault;
use crate::host::Host;
use crate::limits::{POLL_US, TEXT_BYTES};
use crate::program::{Expr, Library, Place, Slot};
use crate::sharing::Message;
use crate::syntax::Operator;
use crate::value::{Type, Value};
use crate::vocabulary::{Event, Word};

/// Everything that an expression can see.
pub(crate) struct Scope<'a> {
    /// Where the expression comes from.
    pub(super) library: &'a Library,
    /// The world.
    pub(super) host: &'a mut dyn Host,
    /// The agent's variables, descriptors and messages.
    pub(super) memory: &'a Memory,
    /// The frame that the expression is evaluated in, if any.
    pub(super) frame: Option<&'a Frame>,
    /// The values of the parameters and locals.
    pub(super) values: &'a [Value],
    /// Their declarations.
    pub(super) slots: &'a [Slot],
    /// The waiting message that a condition is being tried on.
    pub(super) message: Option<&'a Message>,
    /// Whether `received` recognised that message.
    pub(super) recognised: bool,
    /// What could change the values that have been read so far.
    pub(super) wake: Wake,
    /// For the trace: what was read, and its value.
    pub(super) seen: Option<Vec<String>>,
}

impl<'a> Scope<'a> {
    /// A scope with no agent.
    #[inline(always)]
    pub(crate) fn new(library: &'a Library, host: &'a mut dyn Host) -> Self {
        Self {
            library,
            host,
            memory: &BLANK,
            frame: None,
            values: &[],
            slots: &[],
            message: None,
            recognised: false,
            wake: Wake::NEVER,
            seen: None,
        }
    }

    /// A scope inside the agent's frame at this stack and depth, if the agent has such a frame.
    #[inline(always)]
    pub(crate) fn within(
        library: &'a Library,
        host: &'a mut dyn Host,
        agent: &'a Agent,
        (stack, depth): (usize, usize),
    ) -> Self {
        let place = agent
            .stacks
            .get(stack)
            .and_then(|it| Some((it, it.frames.get(depth)?)));
        Self {
            memory: agent.memory(),
            frame: place.map(|(_, frame)| frame),
            values: place.map_or(&[], |(stack, frame)| &stack.values[frame.base.into()..]),
            slots: place.map_or(&[], |(_, frame)| &frame.variant(library).slots),
            ..Self::new(library, host)
        }
    }

    pub(crate) fn value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        Ok(match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Read(place) => self.read(*place),
            Expr::Me => Value::Entity(self.host.me()),
            Expr::Ask(word, arguments) => return self.ask(*word, arguments),
            Expr::Apply(function, word, arguments) => {
                return self.apply(*function, *word, arguments);
            }
            Expr::Not(_) | Expr::Logic(..) | Expr::Compare(..) => self.truth(expr)?.into(),
            Expr::Arithmetic(..) => self.number(expr)?.into(),
            _ => self.rare_value(expr)?,
        })
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool, Fault> {
        Ok(match expr {
            Expr::Not(inner) => !self.truth(inner)?,
            Expr::Logic(operator, pair) => match operator {
                Operator::And => self.truth(&pair[0])? && self.truth(&pair[1])?,
                Operator::Or => self.truth(&pair[0])? || self.truth(&pair[1])?,
                Operator::Equal => self.value(&pair[0])? == self.value(&pair[1])?,
                _ => self.value(&pair[0])? != self.value(&pair[1])?,
            },
            Expr::Compare(operator, pair) => {
                let (a, b) = (self.number(&pair[0])?, self.number(&pair[1])?);
                match operator {
                    Operator::Less => a < b,
                    Operator::AtMost => a <= b,
                    Operator::Greater => a > b,
                    _ => a >= b,
                }
            }
            Expr::Ask(word, arguments) => self.ask(*word, arguments)?.boolean()?,
            _ => self.value(expr)?.boolean()?,
        })
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Result<f64, Fault> {
        match expr {
            Expr::Constant(Value::Number(number)) => Ok(*number),
            Expr::Arithmetic(operator, pair) => {
                arithmetic(*operator, self.number(&pair[0])?, self.number(&pair[1])?)
            }
            Expr::Read(Place::Slot(slot)) if self.seen.is_none() => self.values[*slot].number(),
            Expr::Ask(word, arguments) => self.ask(*word, arguments)?.number(),
            _ => self.value(expr)?.number(),
        }
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Value>, Fault> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    #[inline(always)]
    fn ask(&mut self, index: usize, arguments: &[Expr]) -> Result<Value, Fault> {
        let word = &self.library.vocabulary.words[index];
        self.answer(word, arguments, |scope, it| scope.host.ask(index, it))
    }

    /// Evaluates a question's arguments, has `reply` answer the question, and notes what could
    /// change the answer.
    #[inline(always)]
    pub(super) fn answer(
        &mut self,
        word: &Word,
        arguments: &[Expr],
        reply: impl Fn(&mut Self, &[Value]) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        self.wake.events |= word.event_bits;
        self.wake.poll(word.poll_us);
        match arguments {
            // Most questions in conditions have arguments this simple, which need no copying.
            [] if self.seen.is_none() => reply(self, &[]),
            [Expr::Constant(only @ Value::Number(_))] if self.seen.is_none() => {
                reply(self, std::slice::from_ref(only))
            }
            _ => self.answer_fully(word, arguments, &reply),
        }
    }

    #[inline(never)]
    fn answer_fully(
        &mut self,
        word: &Word,
        arguments: &[Expr],
        reply: &impl Fn(&mut Self, &[Value]) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let arguments: &[Value] = match arguments {
            [a] => &[self.value(a)?],
            [a, b] => &[self.value(a)?, self.value(b)?],
            others => &self.values(others)?,
        };
        admit(word, arguments)?;
        let answer = reply(self, arguments)?;
        if self.seen.is_some() {
            let shown = arguments
                .iter()
                .filter_map(Value::given)
                .map(|it| self.show(it));
            let call = format!("{}({})", word.name, shown.collect::<Vec<_>>().join(", "));
            self.see(&call, &answer);
        }
        Ok(answer)
    }

    pub(super) fn show(&self, value: &Value) -> String {
        value.show(&|entity| self.host.name(entity))
    }

    /// Records a value for the trace, if tracing is on.
    #[cold]
    pub(super) fn see(&mut self, name: &str, value: &Value) {
        let line = self
            .seen
            .is_some()
            .then(|| format!("{name} = {}", self.show(value)));
        if let (Some(seen), Some(line)) = (&mut self.seen, line)
            && !seen.contains(&line)
        {
            seen.push(line);
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.frame.is_some_and(|it| it.activity == Activity::Done)
    }

    fn read(&mut self, place: Place) -> Value {
        let (library, slots) = (self.library, self.slots);
        let (name, value) = match place {
            Place::Slot(slot) => (&slots[slot].name, self.values[slot].clone()),
            Place::Variable(variable) => {
                let value = self.memory.variable(variable, library);
                (&library.variables[variable].name, value.clone())
            }
            Place::Shared(entry) => {
                let entry = &library.shared[entry];
                let (board, key) = entry.name.split_once('.').unwrap_or_default();
                let now_us = self.host.now_us();
                self.wake.events |= Event::BLACKBOARD.bit;
                let written = self
                    .host
                    .blackboard(board)
                    .and_then(|it| it.read(key, now_us));
                let written = written.filter(|value| value.fits(entry.kind));
                (&entry.name, written.unwrap_or(&entry.initial).clone())
            }
        };
        if self.seen.is_some() {
            self.see(name, &value);
        }
        value
    }

    /// Evaluates the expressions that conditions seldom use. They are kept here so that `value`
    /// stays small.
    #[inline(never)]
    fn rare_value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        Ok(match expr {
            Expr::Recall(net, arguments) => self.recall(*net, arguments)?,
            Expr::Infer {
                inference,
                fact,
                explain,
                arguments,
            } => self.infer(*inference, *fact, *explain, arguments)?,
            Expr::Received(message) => {
                let name = &self.library.messages[*message].name;
                let received = self.message.is_some_and(|it| it.name == *name);
                self.recognised |= received;
                received.into()
            }
            Expr::Content(message) => {
                let (content, declared) = (self.last(*message), &self.library.messages[*message]);
                let content = content.map(|it| &it.content);
                let content = content.filter(|it| it.fits(declared.kind));
                let content = content.unwrap_or(&declared.initial);
                self.see(&declared.name, content);
                content.clone()
            }
            Expr::Sender(message) => match self.last(*message) {
                Some(message) => Value::Entity(message.sender),
                None => Value::Nothing,
            },
            Expr::Is(tree, node) => {
                let own = self.memory.descriptor(*tree);
                self.library.trees[*tree].is_within(own, *node).into()
            }
            Expr::Locate(entity) => match self.value(entity)? {
                Value::Entity(entity) => {
                    self.wake.poll(POLL_US);
                    self.host.locate(entity)?.into()
                }
                _ => Value::Nothing,
            },
            Expr::Coordinate(position, axis) => self.value(position)?.position()?[*axis].into(),
            Expr::Index(pair) => {
                let (list, index) = (self.value(&pair[0])?, self.number(&pair[1])?);
                let items = list.list()?;
                let item = items.get(index as usize);
                let item = item.filter(|_| index >= 0.0 && index.fract() == 0.0);
                item.cloned().ok_or_else(|| {
                    let length = items.len();
                    let reason = format!("a list of {length} has no item {index}; the first is 0");
                    Fault::bad_value(reason)
                })?
            }
            Expr::List(items) => Value::List(self.values(items)?.into()),
            Expr::Position(pair) => [self.number(&pair[0])?, self.number(&pair[1])?].into(),
            Expr::Geometry(operator, pair) => {
                let [x, y] = self.value(&pair[0])?.position()?;
                let [by_x, by_y] = match self.value(&pair[1])? {
                    Value::Number(number) => [number; 2],
                    other => other.position()?,
                };
                [
                    arithmetic(*operator, x, by_x)?,
                    arithmetic(*operator, y, by_y)?,
                ]
                .into()
            }
            Expr::Join(pair) => {
                let mut text = String::new();
                for part in self.values(&**pair)? {
                    match part {
                        Value::Text(part) => text.push_str(&part),
                        other => text.push_str(&self.show(&other)),
                    }
                }
                if text.len() > TEXT_BYTES {
                    return Err(Fault::limit(format_args!(
                        "text is over {TEXT_BYTES} bytes"
                    )));
                }
                text.as_str().into()
            }
            Expr::Choice(three) => {
                let chosen = if self.truth(&three[0])? { 1 } else { 2 };
                self.value(&three[chosen])?
            }
            _ => unreachable!("`value` evaluates the other expressions"),
        })
    }

    /// The message of this name that the condition is being tested against, or else the last such
    /// message that was taken.
    fn last(&self, message: usize) -> Option<&'a Message> {
        let mut messages = self.message.into_iter().chain(&self.memory.taken);
        messages.find(|it| it.name == self.library.messages[message].name)
    }
}

/// Refuses what type checking cannot rule out: `nothing`, and text that is not one of the choices.
#[inline]
pub(super) fn admit(word: &Word, arguments: &[Value]) -> Result<(), Fault> {
    for (input, argument) in word.inputs.iter().zip(arguments) {
        let problem = match argument {
            Value::Nothing if !input.optional && input.kind != Type::Any => "is nothing".to_owned(),
            Value::Text(text) if !input.choices.is_empty() && !input.choices.contains(&&**text) => {
                format!("must be one of: {}", input.choices.join(", "))
            }
            _ => continue,
        };
        let reason = format!("`{}` of `{}` {problem}", input.name, word.name);
        return Err(Fault::bad_value(reason));
    }
    Ok(())
}

fn arithmetic(operator: Operator, a: f64, b: f64) -> Result<f64, Fault> {
    match operator {
        Operator::Add => finite(a + b),
        Operator::Subtract => finite(a - b),
        Operator::Multiply => finite(a * b),
        _ if b == 0.0 => Err(Fault::bad_value("division by zero")),
        Operator::Divide => finite(a / b),
        _ => finite(a.rem_euclid(b)),
    }
}

pub(super) fn finite(number: f64) -> Result<f64, Fault> {
    match number.is_finite() {
        true => Ok(number),
        false => Err(Fault::bad_value("a number is too large")),
    }
}
