//! Running behaviours, with the files that they come from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::driving::Order;
use super::messages::Role;
use super::units::Assignment;
use super::values::{BlockId, Force, Time, Timer};

#[derive(Serialize, Deserialize)]
pub struct Minds {
    pub sources: Vec<Source>,
    pub areas: Vec<(String, Value)>,
    pub fingerprint: u64,
    pub seed: u64,
    pub minds: Vec<Mind>,
    pub habits: Habits,
    pub commons: Commons,
    pub readers: Vec<BlockId>,
    pub held: Vec<BlockId>,
}

#[derive(Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
    #[serde(default)]
    pub replaceable: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Mind {
    pub entity: BlockId,
    pub agent: Agent,
    pub habits: Habits,
    pub timer: Option<(Timer, Time)>,
    pub duties: Option<Duties>,
}

#[derive(Serialize, Deserialize)]
pub struct Duties {
    pub order: Option<u64>,
    pub queue: Vec<(u64, Queued)>,
    pub mark: Option<u64>,
    pub role: Option<Role>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Queued {
    Order(Order),
    Behave(Assignment),
}

#[derive(Serialize, Deserialize)]
pub struct Habits {
    pub random: u64,
    pub orders: u64,
    pub arrived: bool,
    pub announces: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Commons {
    pub blackboards: BTreeMap<String, BTreeMap<String, BlackboardEntry>>,
    pub posted: Option<(Force, Time)>,
    pub letters_due_us: Vec<u64>,
    pub traced: Vec<BlockId>,
    pub breakpoints: Vec<Breakpoint>,
    pub stepping: Option<BlockId>,
}

#[derive(Serialize, Deserialize)]
pub struct Breakpoint {
    pub behavior: String,
    pub state: String,
    pub entity: Option<BlockId>,
}

#[derive(Serialize, Deserialize)]
pub struct BlackboardEntry {
    pub writes: Vec<Write>,
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    pub due_us: u64,
    pub writer: u64,
    pub value: Value,
}

#[derive(Serialize, Deserialize)]
pub struct AgentMessage {
    pub name: String,
    pub content: Value,
    pub sender: u64,
    pub due_us: u64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    pub version: u32,
    pub beginning: Option<(String, BTreeMap<String, Value>)>,
    pub stacks: Vec<Stack>,
    pub variables: BTreeMap<String, Value>,
    pub descriptors: BTreeMap<String, String>,
    pub inbox: Vec<AgentMessage>,
    pub taken: Vec<AgentMessage>,
    pub repairs: Vec<Repair>,
    pub awaited: u64,
    pub instant_us: u64,
    pub moves: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Stack {
    #[serde(default)]
    pub owner: Option<(u8, u8)>,
    pub frames: Vec<Frame>,
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub behavior: String,
    #[serde(default)]
    pub variant: String,
    pub state: String,
    #[serde(default)]
    pub statement: Option<(String, usize)>,
    pub activity: FrameActivity,
    pub entered_us: u64,
    #[serde(default)]
    pub owner: Option<u8>,
    #[serde(default)]
    pub condition_failed: bool,
    #[serde(default)]
    pub values: BTreeMap<String, Value>,
    #[serde(default)]
    pub arguments: BTreeMap<String, Value>,
    #[serde(default)]
    pub fired: Vec<(String, usize)>,
    #[serde(default)]
    pub started: Vec<String>,
    #[serde(default)]
    pub retries: u8,
    #[serde(default)]
    pub fault: Option<Fault>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FrameActivity {
    Entered,
    Ready,
    Calling,
    Order(u64),
    Suspended,
    Failed,
    Sleeping(u64),
    Watching,
    Done,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    Cancel(u64),
    Tell(String),
    Fail(Fault),
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub code: String,
    pub reason: String,
    pub stack: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Nothing,
    Number(f64),
    Boolean(bool),
    Text(String),
    Position([f64; 2]),
    Entity(u64),
    List(Vec<Value>),
}
