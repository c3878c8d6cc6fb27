//! Sending commands, and printing what comes back.

use anyhow::bail;
use cgf_sim::internal::split_words;
use cgf_text::printable;
use serde_json::{Map, Value};

use super::connection::Connection;
use super::paths::anchor;
use crate::terminal::{output, render};

pub(super) struct Session {
    pub(super) connection: Connection,
    pub(super) json: bool,
    /// Whether an order is followed to its end.
    pub(super) wait: bool,
}

impl Session {
    pub(super) fn command(&mut self, line: &str) -> anyhow::Result<()> {
        let lower = line.to_lowercase();
        let words = split_words(&lower);
        // The connection itself stays in JSON.
        if let ["format", format @ ("json" | "text"), ..] = words[..] {
            self.json = format == "json";
            return self.print(&Value::Null);
        }
        let result = self.connection.ask(&anchor(line)?)?;
        if words.first() == Some(&"watch") {
            while let Some(event) = self.connection.line() {
                output::print(event)?;
            }
            return Ok(());
        }
        let is_bare =
            |fields: &&Map<_, _>| fields.keys().all(|key| key == "order" || key == "warning");
        let accepted = result.as_object().filter(is_bare).filter(|_| self.wait);
        let Some(order) = accepted.and_then(|fields| fields.get("order")) else {
            return self.print(&result);
        };
        if let Some(warning) = result["warning"].as_str() {
            tracing::warn!("{}", printable(warning));
        }
        let end = self.connection.ask(&format!("wait {order}"))?;
        self.print(&end)?;
        match (end["event"].as_str(), end["reason"].as_str()) {
            (Some("cancelled"), _) => bail!("order {order} was cancelled"),
            (Some("failed"), reason) => {
                bail!("order {order} failed: {}", reason.unwrap_or_default())
            }
            _ => Ok(()),
        }
    }

    fn print(&self, result: &Value) -> anyhow::Result<()> {
        match render(result).trim_end() {
            _ if self.json => output::print_json(result),
            "" => output::print("ok"),
            text => output::print(text),
        }
    }
}
