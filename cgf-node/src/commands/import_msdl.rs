//! `import-msdl`: an order of battle in MSDL (SISO-STD-007) as a scenario.

use std::path::PathBuf;

use anyhow::Context;
use cgf_text::printable;

use super::import_args::ImportArgs;
use crate::orbat::msdl;

#[derive(clap::Args)]
pub struct Args {
    /// The MSDL file
    #[arg(required_unless_present = "print_table")]
    file: Option<PathBuf>,
    #[command(flatten)]
    import: ImportArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.import
        .import(args.file.as_slice(), |documents, friendly| {
            let (file, root) = &documents[0];
            msdl::read(file, root, friendly).with_context(|| printable(file))
        })
}
