//! The options of the commands that read other simulators' traffic.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use cgf_pdu::{EntityId, Force, PduType};
use cgf_terrain::Geodetic;
use cgf_text::parse_duration;
use cgf_wire::capture::{Capture, Part};
use cgf_wire::traffic::{Area, Filter, SimnetFrame, place};

use crate::terminal::output::Exit;

/// Which part of a capture is read.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Part of the capture")]
pub struct CaptureArgs {
    /// Skip this much, counted from the first PDU
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    from: Option<Duration>,
    /// Stop here, counted from the first PDU
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    until: Option<Duration>,
    /// Take only what was sent to these UDP ports [default: find them by content]
    #[arg(long, value_name = "PORT", value_delimiter = ',')]
    capture_port: Vec<u16>,
}

impl CaptureArgs {
    /// Opens this part of a capture file, or of standard input for `-`.
    pub fn open(&self, path: &Path) -> anyhow::Result<Capture> {
        let part = Part {
            from: self.from.unwrap_or_default(),
            until: self.until,
            ports: self.capture_port.clone(),
        };
        ensure!(
            part.until.is_none_or(|until| until > part.from),
            Exit::Usage("--until must be later than --from".into())
        );
        Capture::open(path, part)
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Filters (lists take commas)")]
pub struct FilterArgs {
    /// Only these exercises
    #[arg(long, value_name = "N", value_delimiter = ',')]
    exercise: Vec<u8>,
    /// Only these PDU types, by number or by name, like entity-state,fire
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<PduType>,
    /// Only entities of these forces
    #[arg(long, value_name = "FORCE", value_delimiter = ',')]
    force: Vec<Force>,
    /// Only PDUs about these entities, like 1:1990:7
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    entity: Vec<EntityId>,
    /// Only what lies between two corners, like 50.0N,11.5E 50.1N,11.6E
    #[arg(long, num_args = 2, value_names = ["SW", "NE"], value_parser = place, action = clap::ArgAction::Set)]
    area: Vec<Geodetic>,
}

impl FilterArgs {
    pub fn filter(&self) -> anyhow::Result<Filter> {
        let area = self
            .area
            .first_chunk()
            .map(|&[south_west, north_east]| Area::new(south_west, north_east));
        Ok(Filter {
            exercises: self.exercise.clone(),
            types: self.types.clone(),
            forces: self.force.clone(),
            entities: self.entity.clone(),
            area: area
                .transpose()
                .map_err(|cause| Exit::Usage(format!("--area: {cause}")))?,
            known_forces: HashMap::new(),
        })
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "SIMNET")]
pub struct FrameArgs {
    /// The south-west corner of the SIMNET exercise's arena, like 50.0N,11.5E
    #[arg(long, value_name = "POS", value_parser = place, conflicts_with = "center")]
    origin: Option<Geodetic>,
    /// The centre of that arena, in place of --origin
    #[arg(long, value_name = "POS", value_parser = place)]
    center: Option<Geodetic>,
    /// The side of that arena in metres [default: 20000]
    #[arg(long, value_name = "M")]
    size: Option<f64>,
    /// The exercise's terrain database, in place of those three
    #[arg(long, value_name = "FILE.cgft", conflicts_with_all = ["origin", "center", "size"])]
    pub terrain: Option<PathBuf>,
}

impl FrameArgs {
    pub fn frame(&self) -> anyhow::Result<SimnetFrame> {
        match &self.terrain {
            Some(path) => SimnetFrame::of_terrain(path),
            None => SimnetFrame::square(self.origin, self.center, self.size),
        }
    }
}
