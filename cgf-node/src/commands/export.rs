//! `export`: a capture or a journal for Tacview, a spreadsheet or a GIS.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use cgf_pdu::EntityId;
use cgf_text::values::rounded;
use serde_json::json;

use crate::config::ConfigArgs;
use crate::interchange::{acmi, csv};
use crate::recording::{Entry, Ledger, Playback, RecordingArgs};
use crate::storage::files::write_whole_with;
use crate::storage::recordings::sample_period;
use crate::terminal::output::Exit;

/// GeoJSON groups the points by entity, so they are all held in memory.
const POINTS_MAX: usize = 20_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recording: RecordingArgs,
    /// The file to write: .acmi for Tacview, or .csv or .geojson for tracks
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// The time between an entity's positions
    #[arg(long, value_name = "T", default_value = "1s", value_parser = sample_period)]
    period: Duration,
    #[command(flatten)]
    config: ConfigArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let extension = args.output.extension().unwrap_or_default();
    let write = match extension.to_ascii_lowercase().to_str() {
        Some("acmi") => write_acmi,
        Some("csv") => write_csv,
        Some("geojson") => write_geojson,
        _ => bail!(Exit::Usage(
            "the output's name must end in .acmi, .csv or .geojson".into()
        )),
    };
    args.recording.keep_apart(&args.output)?;
    let mut playback = Playback::open(&args.recording, &args.config)?;
    write_whole_with(&args.output, |out| write(&mut playback, args.period, out))?;
    for gap in playback.gaps() {
        tracing::warn!("{gap}");
    }
    Ok(())
}

fn write_acmi(
    playback: &mut Playback,
    period: Duration,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let (mut ledger, mut encoder) = (Ledger::running(), acmi::Encoder::default());
    // A journal's date is known only once its run has begun, so the first lines wait for that.
    let mut first_lines = Some(String::new());
    let header = |playback: &Playback| acmi::header(&playback.title, playback.epoch);
    playback.play(period, None, |playback, time_s, cue| {
        if let Some(lines) = first_lines.take_if(|_| time_s > playback.start_s) {
            out.write_all((header(playback) + &lines).as_bytes())?;
        }
        let lines = match ledger.take(&playback.simulation, time_s, &cue) {
            Some(Entry::Sample(records)) => encoder.frame(time_s, &records),
            Some(Entry::Shot(shot)) => {
                encoder.message(time_s, shot.engagement.shooter_id, &shot.sentence())
            }
            Some(Entry::Kill(kill)) => {
                encoder.loss(time_s, kill.engagement.target_id, &kill.sentence())
            }
            None => return Ok(()),
        };
        match &mut first_lines {
            Some(first_lines) => *first_lines += &lines,
            None => out.write_all(lines.as_bytes())?,
        }
        Ok(())
    })?;
    let rest = first_lines.map(|lines| header(playback) + &lines);
    Ok(out.write_all(rest.unwrap_or_default().as_bytes())?)
}

fn write_csv(playback: &mut Playback, period: Duration, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut ledger = Ledger::running();
    out.write_all(csv::DETAILED_HEADING.as_bytes())?;
    playback.play(period, None, |playback, time_s, cue| {
        if let Some(Entry::Sample(records)) = ledger.take(&playback.simulation, time_s, &cue) {
            for record in &records {
                writeln!(out, "{}", csv::record_row(time_s, record, true))?;
            }
        }
        Ok(())
    })
}

/// One entity's points: longitude, latitude and height above the ellipsoid.
#[derive(Default)]
struct Track {
    points: Vec<[f64; 3]>,
    times_s: Vec<f64>,
}

fn write_geojson(
    playback: &mut Playback,
    period: Duration,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let (mut ledger, mut count) = (Ledger::running(), 0);
    let mut tracks = BTreeMap::<EntityId, Track>::new();
    playback.play(period, None, |playback, time_s, cue| {
        let Some(Entry::Sample(records)) = ledger.take(&playback.simulation, time_s, &cue) else {
            return Ok(());
        };
        for record in records {
            let (place, track) = (record.place, tracks.entry(record.id).or_default());
            let point = [(place.lon_deg, 7), (place.lat_deg, 7), (place.alt_m, 2)];
            let point = point.map(|(value, places)| rounded(value, places));
            // A halt needs only its first and its last point.
            if track.points.ends_with(&[point, point]) {
                track.times_s.pop();
            } else {
                track.points.push(point);
                count += 1;
            }
            track.times_s.push(time_s);
        }
        ensure!(
            count <= POINTS_MAX,
            "the tracks have more than {POINTS_MAX} points; give a longer --period"
        );
        Ok(())
    })?;
    out.write_all(b"{\"type\":\"FeatureCollection\",\"features\":[")?;
    for (nth, (id, track)) in tracks.into_iter().enumerate() {
        let geometry = match track.points[..] {
            [point] => json!({"type": "Point", "coordinates": point}),
            _ => json!({"type": "LineString", "coordinates": track.points}),
        };
        let mut properties = json!(ledger.entity(Some(id)));
        properties["times"] = json!(track.times_s);
        let feature = json!({"type": "Feature", "geometry": geometry, "properties": properties});
        write!(out, "{}\n{feature}", if nth == 0 { "" } else { "," })?;
    }
    Ok(out.write_all(b"\n]}\n")?)
}
