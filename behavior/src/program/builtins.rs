//! The words that the language has with any host.

use std::sync::LazyLock;

use crate::vocabulary::Word;

/// What a built-in word compiles to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Function(Function),
    Command(Command),
    Received,
    Content,
    Sender,
    Is,
    Explain,
}

/// A built-in question whose arguments are ordinary values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Done,
    After,
    Elapsed,
    Time,
    Error,
    ErrorCode,
    Chance,
    Random,
    Pick,
    Abs,
    Min,
    Max,
    Clamp,
    Floor,
    Round,
    Sqrt,
    Sin,
    Cos,
    Distance,
    Bearing,
    Offset,
    Inside,
    Center,
    Length,
    Contains,
    Append,
    Without,
}

/// A built-in action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Wait,
    WaitUntil,
    Send,
    Become,
    Fail,
    Finish,
    Retry,
    Resume,
    Rethrow,
}

/// Every built-in word, in the order of the reference page.
#[rustfmt::skip]
pub(crate) static BUILTINS: LazyLock<Vec<(Builtin, Word)>> = LazyLock::new(|| {
    use {Command as C, Function as F};
    let lasting = |it, signature, about| (Builtin::Command(it), Word::order(signature, about));
    let instant = |it, signature, about| (Builtin::Command(it), Word::action(signature, about));
    let special = |it, signature, about| (it, Word::question(signature, about).changed_by(&[]));
    let framed = |it, signature, about| special(Builtin::Function(it), signature, about);
    let pure = |it, signature, about| (Builtin::Function(it), framed(it, signature, about).1.impersonal());
    let polled = |it, signature, about| (Builtin::Function(it), Word::question(signature, about).impersonal());
    vec![
        lasting(C::Wait, "wait(time: duration)", "Waits so many seconds."),
        lasting(C::WaitUntil, "wait_until(condition: boolean)", "Waits until the condition is true."),
        instant(C::Send, "send(to: entity, name: message, content?: any, delay?: duration)", "Sends a message that is declared under `[messages]`. It arrives after the delay, and after 1 ms at the soonest."),
        instant(C::Become, "become(tree: descriptor, value: descriptor)", "Changes one of the agent's descriptors, as in `become(morale, shaken)`. Later calls choose their variants by it."),
        instant(C::Fail, "fail(reason: text, code?: text)", "Raises an error. The code is `failed` unless given."),
        instant(C::Finish, "finish()", "Ends this behaviour, with success."),
        instant(C::Retry, "retry(times?: number)", "In `catch`: tries again what failed, at most so many times in a row (3 unless given), and then rethrows."),
        instant(C::Resume, "resume()", "In `catch`: goes on after what failed. A condition that failed counts as false."),
        instant(C::Rethrow, "rethrow()", "In `catch`: ends this behaviour and passes the error to its caller."),
        framed(F::Done, "done() -> boolean", "Whether this state's `do` has finished."),
        framed(F::After, "after(time: duration) -> boolean", "True once this state has lasted so long. The agent wakes at exactly that time."),
        (Builtin::Function(F::Elapsed), Word::question("elapsed() -> duration", "Seconds since this state was entered.")),
        polled(F::Time, "time() -> duration", "Seconds since the start."),
        framed(F::Error, "error() -> text", "In `catch`: the reason for the error."),
        framed(F::ErrorCode, "error_code() -> text", "In `catch`: the error's one-word code."),
        special(Builtin::Received, "received(name: message) -> boolean", "Whether such a message is waiting. A condition is tried on each waiting message, oldest first, and takes the one that makes it true."),
        special(Builtin::Content, "content(name: message) -> any", "What the message carries: the one being tried, or else the last one taken."),
        special(Builtin::Sender, "sender(name: message) -> entity", "Who sent that message."),
        special(Builtin::Is, "is(tree: descriptor, value: descriptor) -> boolean", "Whether the agent is at or below that value, as in `is(expertise, low)`."),
        special(Builtin::Explain, "explain(conclusion: conclusion) -> text", "The rules and evidence behind a conclusion, as in `explain(identify.is_enemy())`."),
        polled(F::Chance, "chance(probability: number) -> boolean", "True with this probability, from 0 to 1, each time it is asked."),
        polled(F::Random, "random(low: number, high: number) -> number", "A number between the two, from the agent's seeded stream."),
        polled(F::Pick, "pick(items: list) -> any", "One of the items, by chance."),
        pure(F::Abs, "abs(value: number) -> number", "The value without its sign."),
        pure(F::Min, "min(a: number, b: number) -> number", "The smaller."),
        pure(F::Max, "max(a: number, b: number) -> number", "The larger."),
        pure(F::Clamp, "clamp(value: number, low: number, high: number) -> number", "The value, kept between the two."),
        pure(F::Floor, "floor(value: number) -> number", "The whole number at or below the value."),
        pure(F::Round, "round(value: number) -> number", "The nearest whole number."),
        pure(F::Sqrt, "sqrt(value: number) -> number", "The square root."),
        pure(F::Sin, "sin(angle: number) -> number", "The sine of an angle in degrees."),
        pure(F::Cos, "cos(angle: number) -> number", "The cosine of an angle in degrees."),
        pure(F::Distance, "distance(from: position, to: position) -> number", "The distance in plan."),
        pure(F::Bearing, "bearing(from: position, to: position) -> number", "The heading from one to the other, in degrees clockwise from the y axis."),
        pure(F::Offset, "offset(from: position, heading: number, distance: number) -> position", "The point so far away on that heading."),
        pure(F::Inside, "inside(point: position, area: area) -> boolean", "Whether the point is in the area: a polygon, or the box between two corners."),
        pure(F::Center, "center(area: area) -> position", "The mean of the area's corners."),
        pure(F::Length, "length(items: list) -> number", "How many items the list has."),
        pure(F::Contains, "contains(items: list, item: any) -> boolean", "Whether the item is in the list."),
        pure(F::Append, "append(items: list, item: any) -> list", "The list with the item at its end."),
        pure(F::Without, "without(items: list, item: any) -> list", "The list without that item."),
    ]
});
