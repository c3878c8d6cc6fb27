//! `generate`: what a package installs beside the program.

use std::path::PathBuf;

use anyhow::Context;
use clap_complete::Shell;

use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Write a man page for each command
    Man {
        /// Where to, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
    /// Print a shell's completion script
    Completions { shell: Shell },
    /// Print a JSON Schema, by which an editor completes and checks a TOML file
    Schema { file: File },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    Config,
    Scenario,
}

/// `program` describes the whole command line.
pub fn run(args: Args, mut program: clap::Command) -> anyhow::Result<()> {
    match args.what {
        What::Man { folder } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program, &folder))
            .with_context(|| format!("cannot write to {}", folder.display())),
        What::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program, "cgf-node", &mut script);
            output::print(String::from_utf8_lossy(&script).trim_end())
        }
        What::Schema { file } => output::print(match file {
            File::Config => include_str!("../../schemas/config.json").trim_end(),
            File::Scenario => include_str!("../../schemas/scenario.json").trim_end(),
        }),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};

    /// Compares each table's keys in a schema with those that the program lists when it refuses an
    /// unknown one there. `refusal` reads a file that holds such a table.
    fn compare(schema: &Value, refusal: &dyn Fn(Value) -> String) {
        if let Some(items) = schema.get("items") {
            return compare(items, &|table| refusal(json!([table])));
        }
        let Some(properties) = schema["properties"].as_object() else {
            return;
        };
        let message = refusal(json!({"?": 0}));
        let known: BTreeSet<_> = message.split('`').skip(3).step_by(2).collect();
        let listed: BTreeSet<_> = properties.keys().map(String::as_str).collect();
        assert_eq!(listed, known, "a file in cgf-node/schemas is out of date");
        for (key, inner) in properties {
            compare(inner, &|table| refusal(json!({key: table})));
        }
    }

    fn check<T: serde::de::DeserializeOwned>(schema: &str) {
        let refusal = |file| serde_json::from_value::<T>(file).err().unwrap().to_string();
        compare(&serde_json::from_str(schema).unwrap(), &refusal);
    }

    #[test]
    fn the_schemas_have_the_keys_that_the_program_reads() {
        check::<crate::config::Config>(include_str!("../../schemas/config.json"));
        check::<cgf_sim::Scenario>(include_str!("../../schemas/scenario.json"));
    }
}
