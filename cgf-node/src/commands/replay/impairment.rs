//! Seeded loss, duplication, reordering and corruption.

use std::collections::VecDeque;
use std::fmt;

use fastrand::Rng;
use serde::Serialize;

use crate::terminal::share;

/// The most datagrams that overtake a datagram that is held back.
const OVERTAKEN_MAX: u8 = 3;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "A bad network (shares like 5% or 0.05)")]
pub struct ImpairmentArgs {
    /// Leave out this share of the datagrams
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0")]
    loss: f64,
    /// Send this share twice
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0")]
    duplicate: f64,
    /// Hold this share back behind the next one to three
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0")]
    reorder: f64,
    /// Change a few bytes of this share, or cut it short
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0")]
    corrupt: f64,
    /// The same seed picks the same datagrams
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl ImpairmentArgs {
    /// Whether datagrams will arrive out of order, or changed.
    pub fn confuses(&self) -> bool {
        self.reorder + self.corrupt > 0.0
    }
}

/// Counts of the faults that were made on purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Impaired {
    lost: u64,
    duplicated: u64,
    reordered: u64,
    corrupted: u64,
}

/// Nothing, or a clause to end a sentence with.
impl fmt::Display for Impaired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return Ok(());
        }
        let Self {
            lost,
            duplicated,
            reordered,
            corrupted,
        } = self;
        write!(
            f,
            "; on purpose, {lost} lost, {duplicated} duplicated, {reordered} reordered and {corrupted} corrupted"
        )
    }
}

pub struct Impairment {
    args: ImpairmentArgs,
    random: Rng,
    /// A datagram held back, and how many are still to overtake it.
    held: Option<(Vec<u8>, u8)>,
    pub done: Impaired,
}

impl Impairment {
    pub fn new(args: &ImpairmentArgs) -> Self {
        Self {
            args: args.clone(),
            random: Rng::with_seed(args.seed),
            held: None,
            done: Impaired::default(),
        }
    }

    /// Impairs a datagram, and adds to `out` the datagrams that are now to be sent.
    pub fn pass(&mut self, mut datagram: Vec<u8>, out: &mut VecDeque<Vec<u8>>) {
        let ImpairmentArgs {
            loss,
            duplicate,
            reorder,
            corrupt,
            ..
        } = self.args;
        let [lose, duplicate, reorder, corrupt] =
            [loss, duplicate, reorder, corrupt].map(|share| self.random.f64() < share);
        if lose {
            self.done.lost += 1;
            return;
        }
        if corrupt && !datagram.is_empty() {
            self.done.corrupted += 1;
            self.corrupt(&mut datagram);
        }
        if duplicate {
            self.done.duplicated += 1;
            out.push_back(datagram.clone());
        }
        if reorder && self.held.is_none() {
            self.done.reordered += 1;
            self.held = Some((datagram, self.random.u8(1..=OVERTAKEN_MAX)));
            return;
        }
        out.push_back(datagram);
        match &mut self.held {
            Some((_, 1)) => self.release(out),
            Some((_, to_come)) => *to_come -= 1,
            None => {}
        }
    }

    /// Releases the datagram that is held back.
    pub fn release(&mut self, out: &mut VecDeque<Vec<u8>>) {
        out.extend(self.held.take().map(|(datagram, _)| datagram));
    }

    fn corrupt(&mut self, datagram: &mut Vec<u8>) {
        let length = datagram.len() as u32;
        if self.random.u8(..4) == 0 {
            return datagram.truncate(self.random.u32(..length) as usize);
        }
        for _ in 0..self.random.u8(1..=4) {
            datagram[self.random.u32(..length) as usize] ^= self.random.u8(1..);
        }
    }
}
