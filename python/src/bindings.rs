//! The module `cgf_node._native`. Its stubs, in `_native.pyi`, say what each call takes and gives.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, anyhow, ensure};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::episode::{Episode, Transition};
use crate::observation::{ALLY, CONTACT, Layout, MANEUVERS, OWN};
use crate::setup::{Setup, choose_agents, start};

pyo3::create_exception!(
    cgf_node,
    SimulationError,
    PyException,
    "A scenario, a setting, an action or a command that the simulation refuses."
);

/// Does work without the interpreter's lock. Any failure, even a panic, becomes an exception.
fn detached<T: Send>(py: Python, work: impl FnOnce() -> anyhow::Result<T> + Send) -> PyResult<T> {
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    let result = result.unwrap_or_else(|_| Err(broken()));
    result.map_err(|error| SimulationError::new_err(format!("{error:#}")))
}

fn broken() -> anyhow::Error {
    anyhow!("the simulation has failed inside; make a new environment")
}

fn floats<'a>(py: Python, numbers: impl Iterator<Item = &'a f32>) -> Py<PyByteArray> {
    let bytes: Vec<_> = numbers.map(|number| number.to_ne_bytes()).collect();
    PyByteArray::new(py, bytes.as_flattened()).unbind()
}

fn flags<'a>(py: Python, lists: impl Iterator<Item = &'a [u8]>) -> Py<PyByteArray> {
    PyByteArray::new(py, &Vec::from_iter(lists).concat()).unbind()
}

/// The settings of an environment, from a Python object with these attributes.
#[derive(FromPyObject)]
struct Options {
    scenario: PathBuf,
    agents: Vec<String>,
    step_seconds: f64,
    max_steps: i64,
    allies: i64,
    contacts: i64,
    auto_fire: bool,
    record: Option<PathBuf>,
}

fn within(name: &str, value: i64, [least, most]: [i64; 2]) -> anyhow::Result<usize> {
    ensure!(
        (least..=most).contains(&value),
        "{name} is from {least} to {most}"
    );
    Ok(value as usize)
}

/// Several simulations of one scenario.
#[pyclass(frozen, module = "cgf_node._native")]
struct Simulations {
    setup: Arc<Setup>,
    episodes: Mutex<Vec<Episode>>,
    threads: usize,
}

impl Simulations {
    fn open(options: Options, count: i64, threads: Option<i64>) -> anyhow::Result<Self> {
        let count = within("num_envs", count, [1, 4_096])?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.map_or(Ok(cores), |it| within("threads", it, [1, 1_024]))?;
        ensure!(
            (0.01..=600.0).contains(&options.step_seconds),
            "step_seconds is from 0.01 to 600"
        );
        let layout = Layout {
            allies: within("allies", options.allies, [0, 32])?,
            contacts: within("contacts", options.contacts, [0, 32])?,
        };
        let steps_max = within("max_steps", options.max_steps, [1, 1_000_000])? as u32;
        let simulations = start(&options.scenario, count)?;
        let entities = simulations[0].local_entities();
        let setup = Arc::new(Setup {
            entities: entities.map(|(id, name)| (id, name.to_owned())).collect(),
            agents: choose_agents(&simulations[0], &options.agents)?,
            layout,
            step_command: format!("step {}s", options.step_seconds),
            steps_max,
            auto_fire: options.auto_fire,
            record: options.record,
        });
        if let Some(folder) = &setup.record {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
        }
        let episodes = simulations.into_iter().enumerate();
        let episodes = episodes.map(|(place, it)| Episode::new(it, Arc::clone(&setup), place));
        Ok(Self {
            episodes: Mutex::new(episodes.collect()),
            setup,
            threads,
        })
    }

    fn with_episode<T: Send>(
        &self,
        py: Python,
        place: usize,
        work: impl FnOnce(&mut Episode) -> anyhow::Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, || {
            let mut episodes = self.episodes.lock().map_err(|_| broken())?;
            work(
                episodes
                    .get_mut(place)
                    .context("there is no such environment")?,
            )
        })
    }

    fn advance_all(
        &self,
        actions: &[i64],
        seeds: &[Option<u64>],
    ) -> anyhow::Result<Vec<Transition>> {
        let mut episodes = self.episodes.lock().map_err(|_| broken())?;
        let (count, agents) = (episodes.len(), self.setup.agents.len());
        ensure!(
            seeds.len() == count && actions.len() == count * agents,
            "each of the {count} environments takes {agents} actions"
        );
        let last = self.setup.layout.actions() as i64 - 1;
        let actions = actions
            .iter()
            .map(|action| within("an action", *action, [0, last]));
        let actions = actions.collect::<anyhow::Result<Vec<_>>>()?;
        // Each thread takes the next simulation, as some steps are far slower than others.
        let jobs = Mutex::new(episodes.iter_mut().enumerate());
        let work = || {
            let next = || jobs.lock().ok()?.next();
            let advance = |(place, episode): (usize, &mut Episode)| match seeds[place] {
                Some(seed) => (place, episode.reset(seed)),
                None => (place, episode.step(&actions[place * agents..][..agents])),
            };
            Vec::from_iter(std::iter::from_fn(next).map(advance))
        };
        let mut done = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..self.threads.min(count)).filter_map(spawn).collect();
            let mut done = work();
            for other in others {
                done.extend(
                    other
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
            done
        });
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().map(|(_, transition)| transition).collect()
    }
}

#[pymethods]
impl Simulations {
    #[new]
    fn new(py: Python, options: Options, count: i64, threads: Option<i64>) -> PyResult<Self> {
        detached(py, || Self::open(options, count, threads))
    }

    #[getter]
    fn entities(&self) -> Vec<&str> {
        self.setup
            .entities
            .iter()
            .map(|(_, name)| name.as_str())
            .collect()
    }

    #[getter]
    fn agents(&self) -> Vec<&str> {
        let names = self.entities();
        self.setup
            .agents
            .iter()
            .map(|&place| names[place])
            .collect()
    }

    fn advance(
        &self,
        py: Python,
        actions: Vec<i64>,
        seeds: Vec<Option<u64>>,
    ) -> PyResult<[Py<PyByteArray>; 4]> {
        let all = detached(py, || self.advance_all(&actions, &seeds))?;
        Ok([
            floats(py, all.iter().flat_map(|it| &it.observations)),
            flags(py, all.iter().map(|it| &it.masks[..])),
            floats(py, all.iter().flat_map(|it| &it.rewards)),
            flags(py, all.iter().map(|it| &it.ends[..])),
        ])
    }

    fn state(&self, py: Python, place: usize) -> PyResult<Py<PyByteArray>> {
        let state = self.with_episode(py, place, |episode| {
            let state = episode.state();
            ensure!(!state.is_empty(), "there is no state yet; call reset()");
            Ok(state)
        })?;
        Ok(floats(py, state.iter()))
    }

    fn command(&self, py: Python, place: usize, line: &str) -> PyResult<String> {
        self.with_episode(py, place, |episode| Ok(episode.command(line)?.to_string()))
    }

    fn events(&self, py: Python, place: usize) -> PyResult<String> {
        self.with_episode(py, place, |episode| {
            Ok(serde_json::to_string(&episode.events)?)
        })
    }

    fn finish(&self, py: Python) -> PyResult<()> {
        detached(py, || {
            let mut episodes = self.episodes.lock().map_err(|_| broken())?;
            episodes.iter_mut().try_for_each(Episode::finish)
        })
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Simulations>()?;
    module.add("SimulationError", module.py().get_type::<SimulationError>())?;
    module.add("OWN", OWN)?;
    module.add("ALLY", ALLY)?;
    module.add("CONTACT", CONTACT)?;
    module.add("MANEUVERS", MANEUVERS)
}
