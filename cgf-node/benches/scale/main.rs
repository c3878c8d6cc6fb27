//! Every figure of scale, measured on the built program over loopback, each with its baseline.
//!
//! `cargo bench --bench scale -- [quick] [PART...] [COUNT] [TERRAIN.cgft] [PATH/cgf-node]`
//!
//! `quick` takes shorter runs, and fewer. The parts are in `PARTS`. An absolute path to a build of version
//! 0.1.0 is the baseline of `brigades`, `singles` and the memory of `air`.
//! A count replaces the sizes of the crowds. A terrain file is only used to compare its hilliness
//! with that of the generated ground.

mod air;
mod brigades;
mod columns;
mod crowd;
mod figure;
mod idle;
mod live;
mod program;
mod shares;
mod sockets;
mod stalls;
mod tenfold;
mod tracking;
mod traffic;
mod view;

use anyhow::bail;

use figure::Runs;
use program::OURS;

/// How the figures are taken.
#[derive(Default)]
struct Plan {
    quick: bool,
    count: Option<usize>,
    terrain: Option<String>,
    release: Option<String>,
}

impl Plan {
    fn runs<T>(&self, mut run: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<Runs<T>> {
        match self.quick {
            true => Ok(Runs(vec![run()?])),
            false => Runs::of(run),
        }
    }

    /// Runs of this build, in turn with runs of the release if that was given.
    fn beside_release<T>(
        &self,
        run: impl Fn(&str) -> anyhow::Result<T>,
    ) -> anyhow::Result<(Runs<T>, Option<Runs<T>>)> {
        let pairs =
            self.runs(|| Ok((run(OURS)?, self.release.as_deref().map(&run).transpose()?)))?;
        let (ours, theirs): (Vec<_>, Vec<_>) = pairs.0.into_iter().unzip();
        Ok((
            Runs(ours),
            theirs.into_iter().collect::<Option<_>>().map(Runs),
        ))
    }
}

type Part = fn(&Plan) -> anyhow::Result<()>;

const PARTS: [(&str, Part); 14] = [
    ("crowd", crowd::measure),
    ("air", air::measure),
    ("brigades", brigades::measure),
    ("columns", columns::measure),
    ("live", live::measure),
    ("singles", live::measure_singles),
    ("shares", shares::measure),
    ("stalls", stalls::measure),
    ("tenfold", tenfold::measure),
    ("far", tracking::measure_far),
    ("tracking", tracking::measure),
    ("sockets", sockets::measure),
    ("idle", idle::measure),
    ("view", view::measure),
];

fn main() -> anyhow::Result<()> {
    let (mut plan, mut chosen) = (Plan::default(), Vec::new());
    for word in std::env::args().skip(1) {
        match word.as_str() {
            "--bench" => {}
            "quick" => plan.quick = true,
            _ if PARTS.iter().any(|part| part.0 == word) => chosen.push(word),
            _ if word.ends_with(".cgft") => plan.terrain = Some(word),
            _ if word.ends_with("/cgf-node") => plan.release = Some(word),
            _ => match word.parse() {
                Ok(count) => plan.count = Some(count),
                Err(_) => {
                    bail!("`{word}` is not `quick`, a part, a count, a terrain file or a program")
                }
            },
        }
    }
    println!("Each figure is a median, with its runs in brackets.");
    for (name, measure) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            measure(&plan)?;
        }
    }
    Ok(())
}
