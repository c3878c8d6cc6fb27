//! The built-in questions, and calls of nets and inferences.

use super::evaluation::{Scope, finite};
use crate::fault::Fault;
use crate::limits::{LIST_ITEMS, MOMENT_US};
use crate::program::{BUILTINS, Expr, Function};
use crate::value::Value;

/// Converts seconds to whole microseconds. Any span above 0 lasts at least `MOMENT_US`, so that a
/// loop of waits cannot stall the host.
pub(super) fn span_us(seconds: f64) -> u64 {
    match seconds > 0.0 {
        true => ((seconds * 1e6).round() as u64).max(MOMENT_US),
        false => 0,
    }
}

impl Scope<'_> {
    pub(super) fn apply(
        &mut self,
        function: Function,
        word: usize,
        arguments: &[Expr],
    ) -> Result<Value, Fault> {
        let word = &BUILTINS[word].1;
        self.answer(word, arguments, |scope, it| scope.compute(function, it))
    }

    pub(super) fn recall(&mut self, net: usize, arguments: &[Expr]) -> Result<Value, Fault> {
        let inputs: Result<Vec<_>, _> = arguments.iter().map(|it| self.number(it)).collect();
        let (name, net) = &self.library.nets[net];
        let outputs = net.recall(&inputs?)?.into_iter().map(finite);
        let value = match outputs.collect::<Result<Vec<_>, _>>()?[..] {
            [only] => only.into(),
            ref several => several.iter().copied().collect(),
        };
        self.see(name, &value);
        Ok(value)
    }

    pub(super) fn infer(
        &mut self,
        inference: usize,
        fact: usize,
        explain: bool,
        arguments: &[Expr],
    ) -> Result<Value, Fault> {
        let inference = &self.library.inferences[inference];
        let values = self.values(arguments)?;
        let mut inner = Scope {
            memory: self.memory,
            values: &values,
            slots: &inference.slots,
            wake: self.wake,
            ..Scope::new(self.library, &mut *self.host)
        };
        let evidence = inference.evidence.iter().map(|it| match inner.value(it)? {
            Value::Boolean(truth) => Ok(if truth { 1.0 } else { -1.0 }),
            other => Ok(other.number()?.clamp(-1.0, 1.0)),
        });
        let evidence: Result<Vec<_>, Fault> = evidence.collect();
        self.wake = inner.wake;
        let facts = inference.conclude(evidence?);
        self.see(&inference.facts[fact], &facts[fact].into());
        Ok(match explain {
            true => inference.explain(fact, &facts).as_str().into(),
            false => facts[fact].into(),
        })
    }

    fn compute(&mut self, function: Function, arguments: &[Value]) -> Result<Value, Fault> {
        let number = |index: usize| arguments[index].number();
        let position = |index: usize| arguments[index].position();
        let items = || arguments[0].list();
        let entered_us = self.frame.map_or(0, |frame| frame.entered_us);
        let fault = self.frame.and_then(|frame| frame.fault.as_ref());
        Ok(match function {
            Function::Done => self.is_done().into(),
            Function::After => {
                let due_us = entered_us.saturating_add(span_us(number(0)?));
                let passed = self.host.now_us() >= due_us;
                if !passed {
                    self.wake.at(due_us);
                }
                passed.into()
            }
            Function::Elapsed => {
                (self.host.now_us().saturating_sub(entered_us) as f64 / 1e6).into()
            }
            Function::Time => (self.host.now_us() as f64 / 1e6).into(),
            Function::Error => fault.map_or("", Fault::reason).into(),
            Function::ErrorCode => fault.map_or("", Fault::code).into(),
            Function::Chance => (self.host.random() < number(0)?).into(),
            Function::Random => {
                let (low, high) = (number(0)?, number(1)?);
                finite(low + (high - low) * self.host.random())?.into()
            }
            Function::Pick => {
                let index = self.host.random() * items()?.len() as f64;
                let item = items()?.get(index as usize).cloned();
                item.ok_or_else(|| Fault::bad_value("there is nothing to pick from"))?
            }
            Function::Abs => number(0)?.abs().into(),
            Function::Min => number(0)?.min(number(1)?).into(),
            Function::Max => number(0)?.max(number(1)?).into(),
            Function::Clamp => number(0)?.max(number(1)?).min(number(2)?).into(),
            Function::Floor => number(0)?.floor().into(),
            Function::Round => number(0)?.round().into(),
            Function::Sqrt if number(0)? < 0.0 => {
                return Err(Fault::bad_value("a negative number has no square root"));
            }
            Function::Sqrt => number(0)?.sqrt().into(),
            Function::Sin => libm::sin(number(0)?.to_radians()).into(),
            Function::Cos => libm::cos(number(0)?.to_radians()).into(),
            Function::Distance | Function::Bearing => {
                let (from, to) = (position(0)?, position(1)?);
                let (east, north) = (to[0] - from[0], to[1] - from[1]);
                finite(match function {
                    Function::Distance => libm::hypot(east, north),
                    _ => libm::atan2(east, north).to_degrees().rem_euclid(360.0),
                })?
                .into()
            }
            Function::Offset => {
                let ([x, y], distance) = (position(0)?, number(2)?);
                let (east, north) = libm::sincos(number(1)?.to_radians());
                [finite(x + east * distance)?, finite(y + north * distance)?].into()
            }
            Function::Inside => arguments[1].encloses(position(0)?)?.into(),
            Function::Center => {
                let (mut sum, count) = ([0.0; 2], items()?.len() as f64);
                for corner in items()? {
                    let [x, y] = corner.position()?;
                    sum = [sum[0] + x / count, sum[1] + y / count];
                }
                if count == 0.0 {
                    Value::Nothing
                } else {
                    sum.into()
                }
            }
            Function::Length => (items()?.len() as f64).into(),
            Function::Contains => items()?.contains(&arguments[1]).into(),
            Function::Append if items()?.len() >= LIST_ITEMS => {
                return Err(Fault::limit(format_args!(
                    "a list is over {LIST_ITEMS} items"
                )));
            }
            Function::Append => items()?.iter().chain(&arguments[1..]).cloned().collect(),
            Function::Without => items()?
                .iter()
                .filter(|it| **it != arguments[1])
                .cloned()
                .collect(),
        })
    }
}

impl Value {
    /// Whether this area holds the point. An area is a list of positions: the corners of a
    /// polygon, or two opposite corners of a box.
    pub fn encloses(&self, [x, y]: [f64; 2]) -> Result<bool, Fault> {
        match self.list()? {
            [] | [_] => Err(Fault::bad_value("an area needs at least two corners")),
            [a, b] => {
                let (a, b) = (a.position()?, b.position()?);
                let between = |it: f64, a: f64, b: f64| a.min(b) <= it && it <= a.max(b);
                Ok(between(x, a[0], b[0]) && between(y, a[1], b[1]))
            }
            corners @ [.., last] => {
                let (mut inside, mut a) = (false, last.position()?);
                for corner in corners {
                    let b = corner.position()?;
                    let crossing = a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
                    inside ^= (a[1] > y) != (b[1] > y) && x < crossing;
                    a = b;
                }
                Ok(inside)
            }
        }
    }
}
