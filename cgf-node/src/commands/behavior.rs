//! `behavior`: the vocabulary's reference, and a behaviour as a graph.

use std::path::PathBuf;

use cgf_sim::{Behaviors, Scenario};

use crate::exercise::ScenarioSource;
use crate::storage::files::read_behaviors;
use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the vocabulary and the behaviours, as Markdown
    Words {
        /// Behaviour files, or one scenario that names them
        files: Vec<PathBuf>,
    },
    /// Print a behaviour for Graphviz: pipe it to `dot -Tsvg`
    Graph {
        /// The behaviour
        name: String,
        /// Behaviour files, or one scenario that names them
        files: Vec<PathBuf>,
    },
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let text = match args.command {
        Command::Words { files } => load(&files)?.reference(),
        Command::Graph { name, files } => load(&files)?.graphviz(&name)?,
    };
    output::print(text.trim_end())
}

fn load(files: &[PathBuf]) -> anyhow::Result<Behaviors> {
    if let [file] = files
        && let source = ScenarioSource::read(Some(file))?
        && let Ok(scenario) = source.parse()
    {
        return source.behaviors(&scenario);
    }
    read_behaviors(files, &Scenario::default())
}
