//! Tacview's real-time telemetry: a greeting each way, and then ACMI.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_sim::Simulation;
use cgf_sim::internal::EntityRecord;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::{ENTITIES_MAX, Feed};
use crate::config::{Listen, TacviewSettings};
use crate::interchange::acmi;

const PROTOCOL: &str = "XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\n";
const GREETING_BYTES_MAX: u64 = 1_024;
const CLIENTS_MAX: usize = 16;
/// How long a client may take over its greeting, or over reading one frame.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Moment {
    /// Link time, which neither stands still nor goes back.
    time: Duration,
    /// The time since 1970.
    date: Duration,
    records: Vec<EntityRecord>,
}

/// Nothing is copied while there is no client.
pub type Latest = Option<Arc<Moment>>;

pub fn copy(simulation: &Simulation) -> Arc<Moment> {
    Arc::new(Moment {
        time: simulation.link_time(),
        date: simulation.unix_time(),
        records: simulation.entity_records().take(ENTITIES_MAX).collect(),
    })
}

pub fn start(settings: &TacviewSettings) -> anyhow::Result<Option<Feed<Latest>>> {
    let Listen::At(address) = settings.listen else {
        return Ok(None);
    };
    let socket = TcpListener::bind(address);
    let socket = socket.with_context(|| format!("tacview.listen: cannot listen on {address}"))?;
    socket.set_nonblocking(true)?;
    tracing::info!("Tacview can connect to {}", socket.local_addr()?);
    if !address.ip().is_loopback() {
        tracing::warn!("the Tacview feed has no password: whoever can reach it sees every entity");
    }
    Feed::start("Tacview", settings.period, |latest| listen(socket, latest)).map(Some)
}

async fn listen(socket: TcpListener, mut latest: watch::Receiver<Latest>) -> anyhow::Result<()> {
    let socket = tokio::net::TcpListener::from_std(socket)?;
    let places = Arc::new(Semaphore::new(CLIENTS_MAX));
    loop {
        let accepted = tokio::select! {
            accepted = socket.accept() => accepted,
            changed = latest.changed() => match changed {
                Ok(()) => continue,
                Err(_) => return Ok(()),
            },
        };
        let Ok((stream, from)) = accepted else {
            // The usual cause is a lack of file descriptors, which takes a while to pass.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        // A client beyond the limit is turned away.
        if let Ok(place) = Arc::clone(&places).try_acquire_owned() {
            let latest = latest.clone();
            tokio::spawn(async move {
                if let Err(error) = serve(stream, latest).await {
                    tracing::debug!("the Tacview client at {from} has gone: {error:#}");
                }
                drop(place);
            });
        }
    }
}

async fn serve(mut stream: TcpStream, mut latest: watch::Receiver<Latest>) -> anyhow::Result<()> {
    stream
        .write_all(format!("{PROTOCOL}cgf-node\n\0").as_bytes())
        .await?;
    let (mut reader, mut greeting) = (
        BufReader::new((&mut stream).take(GREETING_BYTES_MAX)),
        Vec::new(),
    );
    timeout(PATIENCE, reader.read_until(0, &mut greeting)).await??;
    ensure!(
        greeting.starts_with(PROTOCOL.as_bytes()) && greeting.ends_with(&[0]),
        "its greeting is not Tacview's"
    );
    let (mut encoder, mut has_begun) = (acmi::Encoder::default(), false);
    while latest.changed().await.is_ok() {
        let Some(moment) = latest.borrow_and_update().clone() else {
            continue;
        };
        let mut lines = match std::mem::replace(&mut has_begun, true) {
            true => String::new(),
            false => acmi::header("cgf-node", moment.date.saturating_sub(moment.time)),
        };
        lines += &encoder.frame(moment.time.as_secs_f64(), &moment.records);
        timeout(PATIENCE, stream.write_all(lines.as_bytes())).await??;
    }
    Ok(())
}
