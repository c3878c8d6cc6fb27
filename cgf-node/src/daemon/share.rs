//! `--share I/N`: which of several nodes this is, and its application number.

use anyhow::ensure;
use cgf_pdu::EntityId;

use crate::config::{Config, ConfigArgs};
use crate::experiments::seeds::Shard;

const SHARES_MAX: usize = 1_000;
/// A node of a million entities takes this many application numbers.
const APPLICATIONS: u16 = 16;

/// `I`, from 1, and `N`.
#[derive(Clone, Copy, Debug)]
pub struct Share(pub [u16; 2]);

impl Share {
    pub fn parse(text: &str) -> Result<Self, String> {
        match Shard::parse(text)?.numbers() {
            numbers @ [_, ..=SHARES_MAX] => Ok(Self(numbers.map(|it| it as u16))),
            _ => Err(format!("a scenario has {SHARES_MAX} shares at most")),
        }
    }

    /// The configuration's application is the first share's, unless `--set` gives this node its own.
    pub fn number(self, config: &mut Config, args: &ConfigArgs) -> anyhow::Result<()> {
        let (mut keys, first) = (args.settings.iter(), config.network.application);
        if keys.all(|(key, _)| key != "network.application") {
            let own = first.saturating_add((self.0[0] - 1) * APPLICATIONS);
            ensure!(
                own <= EntityId::MAX_NUMBER,
                "--share: network.application {first} leaves no number for share {}",
                self.0[0]
            );
            config.network.application = own;
        }
        Ok(())
    }
}
