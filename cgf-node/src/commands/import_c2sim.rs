//! `import-c2sim`: a C2SIM initialization and its orders as a scenario.

use std::path::PathBuf;

use super::import_args::ImportArgs;
use crate::orbat::c2sim;

#[derive(clap::Args)]
pub struct Args {
    /// The initialization, and then any orders
    #[arg(required_unless_present = "print_table", value_name = "FILE.xml")]
    files: Vec<PathBuf>,
    /// Have every unit hold its fire, to rehearse the moves without a fight
    #[arg(long)]
    hold_fire: bool,
    #[command(flatten)]
    import: ImportArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.import.import(&args.files, |documents, friendly| {
        let mut orbat = c2sim::read(documents, friendly)?;
        if args.hold_fire {
            orbat.hold_fire();
        }
        Ok(orbat)
    })
}
