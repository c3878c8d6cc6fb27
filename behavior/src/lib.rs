//! A behaviour engine for simulated agents, with no knowledge of what they are.
//!
//! A host declares a [`Vocabulary`] of actions and questions, loads TOML behaviour files into a
//! [`Library`], and steps each [`Agent`] when it wakes. State machines, rule sets, plans and
//! mission scripts all compile to states and transitions, so one interpreter runs them and any
//! can call any other. Inference and [`Net`]s are called from expressions.
//!
//! ```
//! use cgf_behavior::{Agent, Fault, Host, Library, Progress, Source, Status, Value, Vocabulary, Word};
//!
//! struct Bell(Vec<String>);
//!
//! impl Host for Bell {
//!     fn now_us(&self) -> u64 { 0 }
//!     fn me(&self) -> u64 { 1 }
//!     fn random(&mut self) -> f64 { 0.5 }
//!     fn ask(&mut self, _: usize, _: &[Value]) -> Result<Value, Fault> { Ok(Value::Nothing) }
//!     fn act(&mut self, _: usize, arguments: &[Value]) -> Result<Progress, Fault> {
//!         self.0.push(arguments[0].text()?.to_owned());
//!         Ok(Progress::Done)
//!     }
//! }
//!
//! let vocabulary = Vocabulary::new([Word::action("ring(sound: text)", "Rings the bell.")]);
//! let file = r#"script.chime.sequence = ["ring('ding')", "wait(2s)", "ring('dong')"]"#;
//! let library = Library::load(vocabulary, &[Source::new("chime.toml", file)])?;
//!
//! let (mut agent, mut bell) = (Agent::default(), Bell(Vec::new()));
//! agent.start(&library, &library.call("chime", &[])?)?;
//! assert_eq!(agent.step(&library, &mut bell), Status::Waiting { until_us: Some(2_000_000) });
//! assert_eq!(bell.0, ["ding"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

// Each module uses only those above it.
mod limits;
mod spelling;

mod fault;
mod value;

mod host;
mod learning;
mod sharing;
mod vocabulary;

mod syntax;

mod program;

mod run;

mod load;

pub use fault::Fault;
pub use host::{Host, Note, Progress};
pub use learning::{Gene, Net, Population, Sample};
pub use load::{Diagnostic, Expression, LoadError, Source};
pub use program::{Behavior, Call, Library, Parameter};
pub use run::{Agent, FrameView, SavedAgent, StackView, Status};
pub use sharing::{Blackboard, Message};
pub use syntax::called_names;
pub use value::{Type, Value};
pub use vocabulary::{Event, Vocabulary, Word};
