//! A capture as the datagrams to send, each at its time.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use cgf_pdu::{Body, Header, Protocol, Received};
use cgf_wire::capture::Capture;
use cgf_wire::traffic::{Decoder, Filter};
use tokio::time::{Instant, sleep_until};

use super::clones::Clones;
use super::impairment::{Impaired, Impairment};
use super::options::PlayArgs;
use super::retiming::{Moment, Retiming};
use crate::terminal::output::Exit;

/// The pause between one loop and the next, by the capture's clock.
const LOOP_GAP: Duration = Duration::from_secs(1);
/// How much is done before other tasks, and signals, get a turn.
const STEPS_PER_TURN: u32 = 64;
/// How many malformed datagrams are looked past for the first PDU.
const READ_AHEAD_MAX: usize = 1000;

/// Counts of the datagrams and PDUs that have been handed out for sending.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub datagrams: u64,
    pub pdus: u64,
    pub malformed: u64,
}

pub struct Player {
    args: PlayArgs,
    capture: Capture,
    decoder: Decoder,
    filter: Filter,
    retiming: Option<Retiming>,
    clones: Clones,
    impairment: Impairment,
    /// The loops that are over.
    loops_done: u64,
    /// The capture's time for the first datagram of this loop.
    first: Option<Duration>,
    /// Where this loop starts in the replay.
    loop_start: Duration,
    /// The time of `current`.
    moment: Moment,
    /// The latest datagram, filtered and retimed. The copies are made from it.
    current: Vec<u8>,
    /// The copies of `current` that are yet to be made.
    copies_left: std::ops::Range<usize>,
    /// The datagrams to send at `moment`.
    ready: VecDeque<Vec<u8>>,
    /// The protocol and exercise of the first PDU, once there has been one.
    first_pdu: Option<(Protocol, u8)>,
    ended: bool,
    /// When the first datagram was asked for.
    began: Option<Instant>,
    steps: u32,
    totals: Totals,
}

impl Player {
    /// `real_time` says that the receiver's clock runs at its usual rate, not at the replay's.
    pub fn open(args: &PlayArgs, real_time: bool) -> anyhow::Result<Self> {
        if (args.loops != 1 || args.multiply > 1)
            && (args.capture == Path::new("-")
                || args.capture.metadata().is_ok_and(|file| !file.is_file()))
        {
            return Err(Exit::Usage(
                "--loops and --multiply read the capture again, so it must be a file".into(),
            )
            .into());
        }
        let open = || args.part.open(&args.capture);
        let decoder = Decoder::new(args.frame.frame()?);
        let clones = match usize::from(args.multiply) - 1 {
            0 => Clones::default(),
            count => Clones::plan(open()?, &decoder, count, args.spacing)?,
        };
        Ok(Self {
            args: args.clone(),
            filter: args.filter.filter()?,
            capture: open()?,
            decoder,
            retiming: (!args.keep_timestamps)
                .then(|| Retiming::new(if real_time { args.speed } else { 1.0 })),
            clones,
            impairment: Impairment::new(&args.impairment),
            loops_done: 0,
            first: None,
            loop_start: Duration::ZERO,
            moment: Moment::default(),
            current: Vec::new(),
            copies_left: 0..0,
            ready: VecDeque::new(),
            first_pdu: None,
            ended: false,
            began: None,
            steps: 0,
            totals: Totals::default(),
        })
    }

    /// Waits until the next datagram is due; `None` at the end. It can be cancelled safely.
    pub async fn next_due(&mut self) -> anyhow::Result<Option<Vec<u8>>> {
        while self.ready.is_empty() && !self.ended {
            self.steps = (self.steps + 1) % STEPS_PER_TURN;
            if self.steps == 0 {
                tokio::task::yield_now().await;
            }
            self.step()?;
        }
        let due = *self.began.get_or_insert_with(Instant::now)
            + self.moment.played.div_f64(self.args.speed);
        if !self.ready.is_empty() && due > Instant::now() {
            sleep_until(due).await;
        }
        Ok(self.ready.pop_front().inspect(|datagram| {
            self.totals.datagrams += 1;
            self.decoder.decode(datagram, |received| match received {
                Ok(_) => self.totals.pdus += 1,
                Err(_) => self.totals.malformed += 1,
            });
        }))
    }

    /// The protocol and exercise of the first PDU. It reads ahead, but does not start the clock.
    pub fn first_pdu(&mut self) -> anyhow::Result<Option<(Protocol, u8)>> {
        while self.first_pdu.is_none() && !self.ended && self.ready.len() < READ_AHEAD_MAX {
            self.step()?;
        }
        Ok(self.first_pdu)
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn impaired(&self) -> Impaired {
        self.impairment.done
    }

    pub fn progress(&self) -> String {
        let (number, at_s) = (self.loops_done + 1, self.moment.captured.as_secs());
        format!(
            "loop {number}, {at_s} s into the capture, {} PDUs",
            self.totals.pdus
        )
    }

    /// Warns of what could not be used in the capture.
    pub fn warn(&self) {
        self.capture.warn();
    }

    /// Why there was nothing to play, if so.
    pub fn why_empty(&self) -> Option<String> {
        self.first_pdu.is_none().then(|| self.capture.why_empty())
    }

    /// Makes one copy, or reads one datagram, or starts the next loop.
    fn step(&mut self) -> anyhow::Result<()> {
        let mut out = Vec::new();
        if let Some(index) = self.copies_left.next() {
            self.decoder.decode(&self.current, |received| {
                let mut lists = Default::default();
                if let Some((received, copy)) = received
                    .ok()
                    .and_then(|it| Some((it, self.clones.copy(index, &it.pdu, &mut lists)?)))
                {
                    align(&mut out);
                    self.decoder
                        .encode_like(&received, received.header, &copy, &mut out);
                }
            });
            if out.is_empty() {
                self.copies_left = 0..0;
            }
        } else if self.read(&mut out)? {
            self.current.clone_from(&out);
            self.copies_left = 0..self.clones.count();
        } else {
            self.end_loop()?;
        }
        if !out.is_empty() {
            self.impairment.pass(out, &mut self.ready);
        }
        Ok(())
    }

    /// Puts the next datagram in `out`, filtered and retimed. Returns false at the end of a loop.
    fn read(&mut self, out: &mut Vec<u8>) -> anyhow::Result<bool> {
        let Some(datagram) = self.capture.read()? else {
            return Ok(false);
        };
        // A capture's clock can step back; the replay's does not.
        let captured = datagram
            .time
            .saturating_sub(*self.first.get_or_insert(datagram.time))
            .max(self.moment.captured);
        self.moment = Moment {
            captured,
            played: self.loop_start + captured,
        };

        // With no filter, padding and malformed parts go out too, and PDUs are changed in place.
        let in_place = self.filter.is_empty();
        if in_place {
            out.clone_from(&datagram.payload);
        }
        let (mut parts, mut changed) = (Vec::new(), Vec::new());
        self.decoder.decode(&datagram.payload, |received| {
            let Some(received) = received
                .ok()
                .filter(|received| self.filter.admits(received))
            else {
                return;
            };
            let protocol = Protocol::of(received.bytes).unwrap_or_default();
            self.first_pdu
                .get_or_insert((protocol, received.header.exercise));
            let start = if in_place {
                datagram
                    .payload
                    .element_offset(&received.bytes[0])
                    .expect("a PDU is part of its datagram")
            } else {
                align(out);
                out.extend_from_slice(received.bytes);
                out.len() - received.bytes.len()
            };
            if let Some(retiming) = &mut self.retiming {
                let header = retiming.header(datagram.source, &received, self.moment);
                let hastened = retiming.hastened(&received.pdu, &mut parts);
                let bytes = &mut out[start..start + received.bytes.len()];
                rewrite(
                    &self.decoder,
                    &received,
                    header,
                    hastened,
                    bytes,
                    &mut changed,
                );
            }
        });
        Ok(true)
    }

    fn end_loop(&mut self) -> anyhow::Result<()> {
        self.loops_done += 1;
        if self.loops_done == self.args.loops || self.first_pdu.is_none() {
            self.ended = true;
            self.impairment.release(&mut self.ready);
            return Ok(());
        }
        self.capture = self.args.part.open(&self.args.capture)?;
        self.loop_start = self.moment.played + LOOP_GAP;
        (self.first, self.moment.captured) = (None, Duration::ZERO);
        Ok(())
    }
}

/// Pads a bundle for its next PDU.
fn align(datagram: &mut Vec<u8>) {
    datagram.resize(datagram.len().next_multiple_of(8), 0);
}

/// Gives the `bytes` of a PDU a new header, and perhaps a new body of the same size.
fn rewrite(
    decoder: &Decoder,
    received: &Received<'_>,
    header: Header,
    body: Option<Body<'_>>,
    bytes: &mut [u8],
    room: &mut Vec<u8>,
) {
    if body.is_none() && header == received.header {
        return;
    }
    let dis = Protocol::of(bytes) != Some(Protocol::Simnet);
    if let (true, Some(start)) = (dis, bytes.first_chunk_mut()) {
        header.overwrite(start);
    }
    // DIS keeps the rest of its header, whose length field may be odd; SIMNET's time is in its body.
    let kept = if dis { Header::SIZE } else { 0 };
    room.clear();
    if let Some(body) = body.or_else(|| received.pdu.body().ok().filter(|_| !dis))
        && decoder.encode_like(received, header, &body, room)
        && let Some(old) = bytes.get_mut(kept..room.len())
    {
        old.copy_from_slice(&room[kept..]);
    }
}
