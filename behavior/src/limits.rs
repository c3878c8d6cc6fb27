//! Every limit on behaviour files and running agents.

/// Bytes in one behaviour file.
pub(crate) const FILE_BYTES: usize = 4 << 20;
/// Bytes in one condition, or one string of statements.
pub(crate) const CODE_BYTES: usize = 16 << 10;
/// Levels of brackets, operators and `if` in one piece of code.
pub(crate) const NESTING: usize = 64;
/// Characters in a name.
pub(crate) const NAME_CHARS: usize = 64;
/// Entries in one table or list of a file; also declarations of one kind in a library.
pub(crate) const ENTRIES: usize = 1_024;
/// Transitions in a library. A rule set has a transition from each rule to every higher-ranked
/// rule.
pub(crate) const TRANSITIONS: usize = 1_000_000;
/// Rules in a rule set.
pub(crate) const RULES: usize = 256;
/// Statements in one state.
pub(crate) const STATEMENTS: usize = 1_024;
/// Parameters of a behaviour; also its locals.
pub(crate) const SLOTS: usize = 64;
/// Interrupts in one behaviour: each has a bit in its frame.
pub(crate) const INTERRUPTS: usize = 64;
/// The largest count that `retry` takes.
pub(crate) const RETRIES: u8 = 100;
/// Mistakes that one load reports.
pub(crate) const DIAGNOSTICS: usize = 50;

/// Frames on one stack.
pub(crate) const DEPTH: usize = 32;
/// Stacks of one agent.
pub(crate) const STACKS: usize = 16;
/// Transitions, calls and returns of one agent in one instant.
pub(crate) const MOVES: u16 = 1_000;
/// Messages that an agent sends in one step.
pub(crate) const SENDS: usize = 256;
/// Messages that wait for one agent. A further message drops the oldest.
pub(crate) const INBOX: usize = 64;
/// Items in a list value.
pub(crate) const LIST_ITEMS: usize = 4_096;
/// Bytes in a text value.
pub(crate) const TEXT_BYTES: usize = 4_096;
/// The shortest wait, and the delay of a message or of a write to a blackboard.
pub(crate) const MOMENT_US: u64 = 1_000;
/// How often a question is asked again, unless its word declares another period.
pub(crate) const POLL_US: u64 = 1_000_000;
