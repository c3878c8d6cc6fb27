//! The node under test, on a thread of its own, so that it can be judged even if it hangs.

use std::net::{Ipv4Addr, UdpSocket};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cgf_pdu::EntityId;
use cgf_sim::{Code, Refusal, Request, Status};
use cgf_wire::network::{Address, Network, NetworkSettings, Target, Transport};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::config::Config;
use crate::daemon::control::{Inquiry, Server};
use crate::daemon::node::{Clock, Node};
use crate::exercise::{ScenarioSource, settings};
use crate::storage::recordings::{RecordingArgs, Recordings};
use crate::system::block_on;

/// How often the node is read, in real time.
const READING_PERIOD: Duration = Duration::from_millis(10);
/// How often a reading lists the tracks.
const LISTING_PERIOD: Duration = Duration::from_millis(250);
/// How long the socket must be empty before the missing datagrams count as lost.
const QUIET: Duration = Duration::from_millis(500);

pub struct Setup {
    pub config: Config,
    pub scenario: ScenarioSource,
    pub recordings: RecordingArgs,
    pub speed: f64,
    pub socket: Option<PathBuf>,
    /// A node that falls further behind than this has failed, and need not catch up.
    pub max_stall: Duration,
    /// How far past the end of the capture the tracks are looked at again, in rising order.
    pub aftermath: [Duration; 2],
}

pub struct Reading {
    /// The datagrams that the node has read.
    pub datagrams: u64,
    pub link_time: Duration,
    /// The most that the node has been behind its clock, in real time.
    pub stall: Duration,
    pub tracks: Option<Vec<EntityId>>,
    pub status: Status,
}

pub enum News {
    /// The node is listening at this address.
    Ready(Address),
    Playing(Reading),
    /// The capture has ended, and the node's clock is being run forward.
    Aftermath(Reading),
    Ended(anyhow::Result<()>),
}

/// The judge's end of the node.
pub struct Subject {
    pub news: UnboundedReceiver<News>,
    /// The number of datagrams sent, which is set once the last has been sent.
    pub sent: Arc<OnceLock<u64>>,
}

impl Subject {
    pub fn start(setup: Setup) -> Self {
        let ((outbox, news), sent) = (unbounded_channel(), Arc::new(OnceLock::new()));
        let expected = Arc::clone(&sent);
        std::thread::spawn(move || {
            let result = block_on(run(setup, &outbox, &expected));
            let _ = outbox.send(News::Ended(result));
        });
        Self { news, sent }
    }
}

async fn run(
    setup: Setup,
    outbox: &UnboundedSender<News>,
    sent: &OnceLock<u64>,
) -> anyhow::Result<()> {
    let Setup { config, speed, .. } = &setup;
    let mut settings = settings(config);
    settings.truth_period = setup.recordings.truth_period();
    let simulation = setup.scenario.start(config, settings)?;
    // What the scenario's own entities send goes here, and no further.
    let sink = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let network = Network::open(&NetworkSettings {
        transport: Transport::Udp,
        interface: Ipv4Addr::LOCALHOST.to_string(),
        address: vec![Target::from(sink.local_addr()?)],
        port: 0,
        ..config.network.clone()
    })?;
    let mut server = setup.socket.as_deref().map(Server::open).transpose()?;
    let mut node = Node::new(
        simulation,
        network,
        Recordings::create(&setup.recordings)?,
        Clock::start(*speed),
    );
    let tell = |news| {
        outbox
            .send(news)
            .map_err(|_| anyhow::anyhow!("the soak has ended"))
    };
    tell(News::Ready(node.network.local()))?;

    let (mut stall, mut read, mut listed) = (Duration::ZERO, Instant::now(), Instant::now());
    // Once everything is sent the clock stops, so that the final tracks are the tracks at the
    // capture's end.
    let (mut end, mut heard) = (None, Instant::now());
    loop {
        let inquiry = tokio::select! {
            Some(inquiry) = async { Some(server.as_mut()?.next().await) } => Some(inquiry),
            _ = tokio::time::timeout(READING_PERIOD, node.wait()) => None,
        };
        if let Some(inquiry) = inquiry {
            handle_inquiry(&mut node, inquiry);
        }
        let reached = node.simulation.link_time();
        let mut now = end.unwrap_or_else(|| node.clock.now());
        stall = stall.max(now.saturating_sub(reached).div_f64(*speed));
        if stall > setup.max_stall {
            now = reached;
        }
        let before = node.network.counters().received;
        let arrived = turn(&mut node, server.as_mut(), now);
        let received = node.network.counters().received;
        if received > before || end.is_none() {
            heard = Instant::now();
        }
        if let Some(&sent) = sent.get() {
            end = Some(now);
            if arrived && (received >= sent || heard.elapsed() > QUIET) {
                break;
            }
        }
        if read.elapsed() >= READING_PERIOD {
            let list = listed.elapsed() >= LISTING_PERIOD;
            tell(News::Playing(reading(&node, stall, list)))?;
            read = Instant::now();
            listed = if list { read } else { listed };
        }
    }
    node.report_link();
    tell(News::Playing(reading(&node, stall, true)))?;

    if let Some(server) = server {
        server.close().await;
    }

    // Without its own entities, the node gets through the timeouts at once.
    node.simulation.handle_shutdown();
    let end = node.simulation.link_time();
    for later in setup.aftermath {
        while !turn(&mut node, None, end + later) {
            tell(News::Aftermath(reading(&node, stall, false)))?;
        }
        tell(News::Aftermath(reading(&node, stall, true)))?;
    }
    node.recordings.finish()
}

fn handle_inquiry(node: &mut Node, inquiry: Inquiry) {
    match inquiry {
        Inquiry::Command { ticket, line } => {
            node.report_link();
            node.simulation.handle_command(ticket, &line);
        }
        Inquiry::Hangup { ticket } => node.simulation.handle_hangup(ticket),
    }
}

fn turn(node: &mut Node, mut server: Option<&mut Server>, link_time: Duration) -> bool {
    let arrived = node.turn(link_time);
    node.announce(server.as_deref_mut());
    while let Some(mut reply) = node.simulation.poll_reply() {
        let of_the_connection =
            |it: &Request| matches!(it, Request::Format { .. } | Request::Watch { .. });
        if reply.request.take_if(|it| !of_the_connection(it)).is_some() {
            reply.result = Err(Refusal::of(
                Code::Unsupported,
                "a node under a soak cannot do that",
            ));
        }
        if let Some(server) = &mut server {
            server.reply(reply);
        }
    }
    arrived
}

fn reading(node: &Node, stall: Duration, list: bool) -> Reading {
    Reading {
        datagrams: node.network.counters().received,
        link_time: node.simulation.link_time(),
        stall,
        tracks: list.then(|| node.simulation.remote_ids().collect()),
        status: node.simulation.status(),
    }
}
