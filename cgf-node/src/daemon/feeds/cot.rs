//! Cursor on Target: a datagram for each event, or a stream of events to a TAK server.

use std::collections::HashSet;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use cgf_pdu::Force;
use cgf_sim::Simulation;
use tokio::io::{AsyncWriteExt, sink};
use tokio::net::{TcpStream, UdpSocket, lookup_host};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{ENTITIES_MAX, Feed};
use crate::config::{CotAddress, CotSettings};
use crate::daemon::node::wall_time;
use crate::interchange::cot::Track;

/// How long a server may take to accept the connection, or to read one event.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(2);
/// A receiver drops a track that has missed three periods, and never one that is younger than this.
const STALE_MIN: Duration = Duration::from_secs(10);
/// Datagrams leave in bursts of this many, a millisecond or more apart.
const BURST: usize = 20;

pub type Latest = Arc<Vec<Track>>;

/// Every entity, or else a side's own entities and their contacts.
pub fn copy(simulation: &Simulation, side: Option<Force>) -> Latest {
    let side = side.map(Force::side);
    let records = simulation.entity_records();
    let own = records.filter(|record| side.is_none_or(|side| record.force.side() == side));
    let own: Vec<_> = own.take(ENTITIES_MAX).collect();
    let ids: HashSet<_> = own.iter().map(|record| record.id).collect();
    let contacts = side.map_or(Vec::new(), |side| simulation.side_contacts(side));
    let contacts = contacts.iter().filter(|contact| !ids.contains(&contact.id));
    let tracks = (own.into_iter().map(Track::of_entity)).chain(contacts.map(Track::of_contact));
    Arc::new(tracks.take(ENTITIES_MAX).collect())
}

pub fn start(settings: &CotSettings, exercise: u8) -> anyhow::Result<Option<Feed<Latest>>> {
    let Some(address) = settings.address.clone() else {
        return Ok(None);
    };
    tracing::info!("Cursor on Target goes to {address}");
    let (viewer, period) = (
        settings.force.map_or(Force::FRIENDLY, Force::side),
        settings.period,
    );
    let work = move |latest| {
        let sender = Sender {
            address,
            latest,
            exercise,
            viewer,
            stale_after: STALE_MIN.max(3 * period),
            has_complained: false,
        };
        sender.keep_sending()
    };
    Feed::start("CoT", period, work).map(Some)
}

struct Sender {
    address: CotAddress,
    latest: watch::Receiver<Latest>,
    exercise: u8,
    /// The side that the affiliations are from.
    viewer: Force,
    stale_after: Duration,
    /// Whether the present run of failures has been logged.
    has_complained: bool,
}

impl Sender {
    /// Sends until the node ends, and starts again after each failure.
    async fn keep_sending(mut self) -> anyhow::Result<()> {
        while self.latest.has_changed().is_ok() {
            let sent = match self.address.is_tcp {
                true => self.stream().await,
                false => self.datagrams().await,
            };
            if let Err(error) = sent {
                if !std::mem::replace(&mut self.has_complained, true) {
                    tracing::warn!(
                        "cot.address: cannot send to {}, and will keep trying: {error}",
                        self.address
                    );
                }
                sleep(RETRY).await;
            }
        }
        Ok(())
    }

    /// The next tracks, unless the node has ended.
    async fn next(&mut self) -> Option<Latest> {
        self.latest.changed().await.ok()?;
        Some(self.latest.borrow_and_update().clone())
    }

    fn event(&self, track: &Track) -> String {
        let now = wall_time();
        track.event(self.exercise, self.viewer, now, now + self.stale_after)
    }

    async fn datagrams(&mut self) -> io::Result<()> {
        let to = lookup_host(&self.address.host_and_port).await?.next();
        let to = to.ok_or_else(|| io::Error::other("the name has no address"))?;
        let from = match to {
            SocketAddr::V4(_) => SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)),
            SocketAddr::V6(_) => SocketAddr::from((Ipv6Addr::UNSPECIFIED, 0)),
        };
        let socket = UdpSocket::bind(from).await?;
        while let Some(tracks) = self.next().await {
            for burst in tracks.chunks(BURST) {
                for track in burst {
                    socket.send_to(self.event(track).as_bytes(), to).await?;
                }
                self.has_complained = false;
                sleep(Duration::from_millis(1)).await;
            }
        }
        Ok(())
    }

    async fn stream(&mut self) -> io::Result<()> {
        let connecting = TcpStream::connect(&self.address.host_and_port);
        let (mut reader, mut writer) = timeout(PATIENCE, connecting).await??.into_split();
        let send = async {
            while let Some(tracks) = self.next().await {
                for track in tracks.iter() {
                    timeout(PATIENCE, writer.write_all(self.event(track).as_bytes())).await??;
                }
                self.has_complained = false;
            }
            Ok(())
        };
        // A server sends each client the others' events, and drops a client that does not read them.
        let mut nowhere = sink();
        tokio::select! {
            sent = send => sent,
            read = tokio::io::copy(&mut reader, &mut nowhere) => {
                read.and(Err(io::Error::other("the server closed the connection")))
            }
        }
    }
}
