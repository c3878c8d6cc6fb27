//! `terrain correlate`: how far another simulator's ground is from ours, and what would mend it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::ensure;
use cgf_pdu::{EntityId, Pdu};
use cgf_terrain::{Geodetic, Position};
use cgf_wire::traffic::Decoder;
use serde_json::json;

use super::database::{Database, print};
use crate::commands::traffic_args::{CaptureArgs, FrameArgs};

/// The DIS kinds of platforms and life forms, and the land domain.
const KINDS: [u8; 2] = [1, 3];
const LAND: u8 = 1;
/// The most fixes that are kept; later ones are not measured.
const FIXES_MAX: usize = 4_000_000;
/// An entity counts again only once it has moved this far, so that parked ones do not outvote the rest.
const MOVED_M: f64 = 10.0;
/// Ground within this much of ours needs no mending.
const CLOSE_M: f64 = 0.5;
/// A wider spread than this means that the two grounds differ in shape.
const SPREAD_M: f64 = 2.0;

#[derive(clap::Args)]
pub struct CorrelateArgs {
    /// A .cgft file
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// A capture of the other simulator's traffic
    capture: PathBuf,
    #[command(flatten)]
    part: CaptureArgs,
    #[command(flatten)]
    frame: FrameArgs,
}

/// The land entities of a capture, against our ground.
#[derive(Default)]
struct Survey {
    /// Where each entity last counted, and how far above our ground it was at each such place.
    entities: BTreeMap<EntityId, ([f64; 2], Vec<f64>)>,
    /// How many heights `entities` holds.
    fixes: usize,
    /// How many fixes were outside the arena.
    outside: u64,
    /// The place of one fix that was outside the arena.
    elsewhere: Option<Geodetic>,
}

impl Survey {
    fn take(&mut self, database: &Database, id: EntityId, position_m: [f64; 3]) {
        let local = database
            .arena()
            .from_geocentric(position_m)
            .map(|([x, y, alt_m], _)| ([x, y], alt_m));
        let Some((at, alt_m)) = local.filter(|(at, _)| database.arena().contains(*at)) else {
            self.outside += 1;
            self.elsewhere
                .get_or_insert(Geodetic::from_geocentric(position_m));
            return;
        };
        let ground = database.ground(at);
        if self.fixes < FIXES_MAX && !ground.closed {
            let (last, offsets_m) = self.entities.entry(id).or_default();
            if offsets_m.is_empty() || libm::hypot(at[0] - last[0], at[1] - last[1]) >= MOVED_M {
                *last = at;
                offsets_m.push(alt_m - ground.alt_m());
                self.fixes += 1;
            }
        }
    }
}

pub fn correlate(args: &CorrelateArgs, as_json: bool) -> anyhow::Result<()> {
    let (database, decoder) = (
        Database::open(&args.database)?,
        Decoder::new(args.frame.frame()?),
    );
    let mut capture = args.part.open(&args.capture)?;
    let mut survey = Survey::default();
    while let Some(datagram) = capture.read()? {
        decoder.decode(&datagram.payload, |received| {
            if let Ok(received) = received
                && let Pdu::EntityState(state) = &received.pdu
                && KINDS.contains(&state.entity_type.kind)
                && state.entity_type.domain == LAND
            {
                survey.take(&database, state.id, state.kinematics.position_m);
            }
        });
    }
    capture.warn();
    ensure!(
        survey.fixes > 0,
        "{}: {}",
        args.capture.display(),
        match survey.elsewhere {
            Some(place) => format!(
                "none of its land entities is in the arena; one is at {:.4}",
                Position::Geographic(place)
            ),
            None => "it has no land entities".into(),
        }
    );

    let mut offsets_m: Vec<f64> = survey
        .entities
        .values()
        .flat_map(|entity| entity.1.iter().copied())
        .collect();
    let median_m = quantile(&mut offsets_m, 0.5);
    let (lowest_m, highest_m) = (offsets_m[0], offsets_m[offsets_m.len() - 1]);
    let spread_m = quantile(
        &mut offsets_m
            .iter()
            .map(|offset_m| (offset_m - median_m).abs())
            .collect::<Vec<_>>(),
        0.9,
    );
    let geoid_m = database
        .ground(database.arena().size_m().map(|side_m| side_m / 2.0))
        .geoid_m;
    let setting =
        (median_m.abs() > CLOSE_M).then(|| format!("terrain.height_offset={median_m:.2}"));
    let mut advice = setting
        .as_ref()
        .map_or("no offset is needed".into(), |setting| {
            format!("run with --set {setting}")
        });
    if geoid_m.abs() > 2.0 * SPREAD_M && (median_m + geoid_m).abs() < SPREAD_M {
        advice += ", or import with --geoid none: they send sea-level heights as ellipsoid heights";
    }
    if spread_m > SPREAD_M {
        advice += "; the grounds also differ in shape, which no offset mends: share one, with `terrain export`";
    }
    let entities = survey.entities.iter_mut().map(|(id, (_, offsets_m))| {
        json!({"id": id.to_string(), "fixes": offsets_m.len(), "median_m": quantile(offsets_m, 0.5)})
    });
    let entities: Vec<_> = entities.collect();
    let text = format!(
        "land entities: {}, at {} places; {} fixes were outside the arena\n\
         height above our ground: median {median_m:+.2} m, from {lowest_m:+.2} to {highest_m:+.2} m; 90% within {spread_m:.2} m of the median\n{advice}",
        entities.len(),
        survey.fixes,
        survey.outside,
    );
    let value = json!({
        "entities": entities.len(), "fixes": survey.fixes, "outside": survey.outside,
        "median_m": median_m, "min_m": lowest_m, "max_m": highest_m, "spread_m": spread_m,
        "setting": setting, "advice": advice, "by_entity": entities,
    });
    print(as_json, &value, text)
}

/// Sorts values, which must not be empty, and returns the value at this fraction of the way up.
fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() as f64 * fraction) as usize]
}
