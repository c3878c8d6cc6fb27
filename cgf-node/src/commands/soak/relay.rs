//! Judging someone else's relay or gateway by what comes back from it.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::time::{Duration, Instant};

use cgf_pdu::Pdu;
use cgf_text::{format_duration, parse_duration};
use cgf_wire::network::{DATAGRAM_BYTES_MAX, Network, NetworkSettings, Target};
use cgf_wire::traffic::Decoder;

use super::matching::Matching;
use super::report::{RelayFigures, Report};
use crate::commands::replay::{Player, open_sender};
use crate::system::Ending;
use crate::terminal::output::Exit;
use crate::terminal::{Progress, between, share};

/// How many returned datagrams are read before the next is sent.
const BATCH: usize = 256;

#[derive(clap::Args)]
#[command(next_help_heading = "Judging a relay, in place of a node")]
pub struct RelayArgs {
    /// Where the relay listens
    #[arg(long, value_name = "HOST[:PORT]", requires = "listen")]
    pub to: Option<Target>,
    /// Where the relay sends: a port here, with an address or a multicast group if you like
    #[arg(long, value_name = "[ADDRESS:]PORT", requires = "to", value_parser = listen_address)]
    pub listen: Option<SocketAddrV4>,
    /// The share of Entity States that may be lost
    #[arg(long, value_name = "SHARE", default_value = "0%", value_parser = share, requires = "to")]
    max_loss: f64,
    /// The time within which 99% of them must come back
    #[arg(long, value_name = "T", default_value = "250ms", value_parser = parse_duration, requires = "to")]
    max_latency: Duration,
    /// How far from its place any of them may come back, in metres
    #[arg(long, value_name = "M", default_value_t = 0.1, value_parser = between(1e-6, 1e7), requires = "to")]
    max_error: f64,
}

fn listen_address(text: &str) -> Result<SocketAddrV4, String> {
    let (host, port) = text.trim().rsplit_once(':').unwrap_or(("", text.trim()));
    let ip = match host {
        "" => Some(Ipv4Addr::UNSPECIFIED),
        "localhost" => Some(Ipv4Addr::LOCALHOST),
        _ => host.parse().ok(),
    };
    let address = ip
        .zip(port.parse().ok().filter(|&port| port > 0))
        .map(|(ip, port)| SocketAddrV4::new(ip, port));
    address
        .ok_or_else(|| "expected a port, or an IPv4 address and a port, like 127.0.0.1:3001".into())
}

pub struct RelayTest {
    sender: Network,
    listener: Network,
    decoder: Decoder,
    matching: Matching,
    report: Report,
}

impl RelayTest {
    pub fn open(
        args: &RelayArgs,
        listen: SocketAddrV4,
        settings: &NetworkSettings,
        decoder: Decoder,
    ) -> anyhow::Result<Self> {
        let named = Some(listen.ip()).filter(|ip| !ip.is_unspecified());
        let address = named
            .iter()
            .map(|ip| Target {
                host: ip.to_string(),
                port: None,
            })
            .collect();
        let listening = NetworkSettings {
            port: listen.port(),
            address,
            ..settings.clone()
        };
        listening
            .validate("network")
            .map_err(|error| Exit::Usage(format!("--listen: {}", error.cause)))?;
        Ok(Self {
            sender: open_sender(settings, args.to.as_ref())?,
            listener: Network::open(&listening)?,
            decoder,
            matching: Matching::new(args.max_error, args.max_latency),
            report: Report::default(),
        })
    }

    pub async fn run(
        mut self,
        args: &RelayArgs,
        player: &mut Player,
        mut ending: Ending,
    ) -> anyhow::Result<Report> {
        let (mut buffer, mut progress) = (vec![0; DATAGRAM_BYTES_MAX], Progress::new());
        loop {
            tokio::select! {
                biased;
                () = ending.reached() => break,
                datagram = player.next_due() => match datagram? {
                    Some(datagram) => self.send(&datagram),
                    None => break,
                },
                () = self.listener.readable() => tokio::task::yield_now().await,
            }
            self.receive(&mut buffer);
            progress.show(|| player.progress());
        }
        let deadline = Instant::now() + self.matching.window();
        while self.matching.matched < self.matching.sent && Instant::now() < deadline {
            let _ = tokio::time::timeout_at(deadline.into(), self.listener.readable()).await;
            self.receive(&mut buffer);
        }
        Ok(self.judge(args))
    }

    fn send(&mut self, datagram: &[u8]) {
        let now = Instant::now();
        self.sender.send(datagram);
        self.decoder.decode(datagram, |received| {
            if let Ok((header, Pdu::EntityState(state))) = received.map(|it| (it.header, it.pdu)) {
                self.matching.send(now, header.timestamp, &state);
            }
        });
    }

    fn receive(&mut self, buffer: &mut [u8]) {
        for _ in 0..BATCH {
            let Some((length, source)) = self.listener.receive(buffer) else {
                return;
            };
            // With one port for both, what was sent would seem to come back by itself.
            if source == self.sender.source() {
                continue;
            }
            self.decoder.decode(&buffer[..length], |received| {
                let Ok(received) = received else {
                    return self.report.malformed += 1;
                };
                self.report.pdus_received += 1;
                if let Pdu::EntityState(state) = received.pdu {
                    self.matching
                        .receive(Instant::now(), received.header.timestamp, &state);
                }
            });
        }
    }

    fn judge(self, args: &RelayArgs) -> Report {
        let Self {
            matching,
            mut report,
            sender,
            listener,
            decoder,
        } = self;
        let (sent, lost) = (matching.sent, matching.sent - matching.matched);
        let figures = RelayFigures {
            states_sent: sent,
            states_added: matching.added,
            latency_median_ms: matching.latency_ms.at(0.5),
            latency_p99_ms: matching.latency_ms.at(0.99),
            position_error_max_m: matching.error_m.at(1.0),
        };
        let failures = &mut report.failures;
        failures.extend(sender.counters().last_send_error.clone());
        if sent == 0 {
            failures.push("no Entity States were sent, and a relay is judged by those".into());
        } else if matching.matched == 0 {
            let (to, local) = (sender.destinations()[0], listener.local());
            failures.push(format!("all {sent} Entity States were lost; is the relay listening at {to} and sending to {local}?"));
        } else if lost as f64 > args.max_loss * sent as f64 {
            let (share, limit) = (100.0 * lost as f64 / sent as f64, 100.0 * args.max_loss);
            let ours = if listener.overflows() > 0 {
                "; some overflowed the soak's own socket, so lower --speed"
            } else {
                ""
            };
            failures.push(format!("{lost} of {sent} Entity States were lost: {share:.2}%, over --max-loss {limit}%{ours}"));
        }
        if let Some(latency_ms) = figures
            .latency_p99_ms
            .filter(|&ms| ms > args.max_latency.as_secs_f64() * 1e3)
        {
            let limit = format_duration(args.max_latency);
            failures.push(format!(
                "the 99th percentile of latency is {latency_ms:.0} ms, over --max-latency {limit}"
            ));
        }
        if let Some(error_m) = figures
            .position_error_max_m
            .filter(|&error_m| error_m > args.max_error)
        {
            let unplaced = error_m > 1000.0 && !decoder.frame.placed;
            let advice = if unplaced {
                "; if one side is SIMNET, give its --origin and --size"
            } else {
                ""
            };
            failures.push(format!(
                "a position came back with an error of {error_m:.3} m, over --max-error {}{advice}",
                args.max_error
            ));
        }
        Report {
            lost,
            entities_seen: matching.entities_seen(),
            dr_error_median_m: matching.dr_error_m.at(0.5),
            relay: Some(figures),
            ..report
        }
    }
}
