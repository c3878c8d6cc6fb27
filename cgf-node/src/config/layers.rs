//! Defaults, then a file, then the environment, then `--set`.
//!
//! Each layer is checked by itself before they are merged, so that an error names its source.

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use cgf_text::{Document, KeyError, explain_unknown, printable};
use config::{File, FileFormat};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::storage::files::read_document;

/// Settings with limits, or with values that must agree with each other.
pub trait Validate {
    /// Refuses the first value that is not acceptable, by its key.
    fn validate(&self) -> Result<(), KeyError>;
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ConfigArgs {
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// One setting, such as network.port=3001 (repeatable)
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub settings: Vec<(String, String)>,
}

/// One setting from the environment or the command line.
struct Override {
    /// The variable or flag that the setting came from, for errors.
    source: String,
    key: String,
    value: String,
}

impl ConfigArgs {
    /// The settings that the layers add up to. `T` must have a default for every key.
    pub fn load<T: DeserializeOwned + Validate>(&self) -> anyhow::Result<T> {
        let document = self.config.as_deref().map(read_document).transpose()?;
        let mut tables = Vec::new();
        if let Some(document) = &document {
            document.parse::<T>()?;
            tables.push(document.parse::<Table>()?);
        }
        warn_of_single_underscores::<T>();
        let overrides = self.overrides();
        for layer in &overrides {
            tables.push(layer.table::<T>()?);
        }

        let mut builder = config::Config::builder();
        for table in tables {
            builder = builder.add_source(File::from_str(&table.to_string(), FileFormat::Toml));
        }
        let settings: T = builder.build()?.try_deserialize()?;
        match settings.validate() {
            Ok(()) => Ok(settings),
            Err(error) => Err(blame(error, &overrides, document.as_ref())),
        }
    }

    /// Whether a file, a variable or a flag gives any setting.
    pub fn says_anything(&self) -> bool {
        self.config.is_some() || !self.overrides().is_empty()
    }

    /// Whether a file, a variable or a flag gives this key of this table.
    pub fn gives(&self, table: &str, key: &str) -> bool {
        let in_file = |path: &PathBuf| {
            let tables = read_document(path).ok()?.parse::<Table>().ok()?;
            tables.get(table)?.get(key).cloned()
        };
        let dotted = format!("{table}.{key}");
        self.overrides().iter().any(|layer| layer.key == dotted)
            || self.config.as_ref().and_then(in_file).is_some()
    }

    fn overrides(&self) -> Vec<Override> {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            let name = name.into_string().ok()?;
            // Only a variable that names a table and a key is a setting.
            let key = name.strip_prefix("CGF_").filter(|key| key.contains("__"))?;
            Some(Override {
                key: key.replace("__", ".").to_lowercase(),
                value: value.to_string_lossy().into_owned(),
                source: format!("variable {}", printable(&name)),
            })
        });
        let flags = self.settings.iter().map(|(key, value)| Override {
            source: format!("--set {}", printable(key)),
            key: key.clone(),
            value: value.clone(),
        });
        variables.chain(flags).collect()
    }
}

impl Override {
    /// The setting as a table. Its value is read as TOML, as text or as a switch: the first of
    /// those that suits the key.
    fn table<T: DeserializeOwned>(&self) -> anyhow::Result<Table> {
        if self.key.split('.').count() > 8 {
            bail!("{}: no key has so many parts", self.source);
        }
        let text = self.value.trim();
        let switch = match &*text.to_lowercase() {
            "true" | "1" | "yes" | "on" => Some(true.into()),
            "false" | "0" | "no" | "off" => Some(false.into()),
            _ => None,
        };
        let readings = text
            .parse::<Value>()
            .into_iter()
            .chain([text.into()])
            .chain(switch);
        let mut first_error = None;
        for value in readings {
            let nest = |inner, name: &str| Value::Table(Table::from_iter([(name.into(), inner)]));
            let nested = self.key.rsplit('.').fold(value, nest);
            match nested.clone().try_into::<T>() {
                Ok(_) => return Ok(nested.try_into()?),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        let error = first_error.expect("the value was at least tried as text");
        bail!("{}: {}", self.source, explain_unknown(error.message()))
    }
}

/// Warns of each variable that would name a table of `T` if it had two underscores after the table.
fn warn_of_single_underscores<T: DeserializeOwned>() {
    for (name, _) in std::env::vars_os() {
        let name = name.to_string_lossy();
        let Some(rest) = name.strip_prefix("CGF_").filter(|it| !it.contains("__")) else {
            continue;
        };
        let is_table = |end: &usize| {
            let empty = Table::from_iter([(rest[..*end].to_lowercase(), Table::new().into())]);
            empty.try_into::<T>().is_ok()
        };
        if let Some(end) = rest.rmatch_indices('_').map(|it| it.0).find(is_table) {
            let (table, key) = rest.split_at(end);
            let advice =
                format!("{name} is ignored; write CGF_{table}_{key}, with two underscores");
            tracing::warn!("{}", printable(&advice));
        }
    }
}

/// Names the layer that gave the refused value.
fn blame(error: KeyError, overrides: &[Override], file: Option<&Document>) -> anyhow::Error {
    match (overrides.iter().rfind(|layer| layer.key == error.key), file) {
        (Some(layer), _) => anyhow!("{}: {}", layer.source, error.cause),
        (None, Some(file)) => file.locate(&error).into(),
        (None, None) => error.into(),
    }
}

fn key_and_value(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((key, value)) => Ok((key.trim().to_lowercase(), value.to_owned())),
        None => Err("expected KEY=VALUE, such as network.port=3001".into()),
    }
}
