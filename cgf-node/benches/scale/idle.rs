//! What a node costs when nothing moves.

use std::time::{Duration, Instant};

use crate::Plan;
use crate::crowd::{crowd, ground};
use crate::figure::Runs;
use crate::figure::Target::AtMost;
use crate::program::Node;
use crate::traffic::socket;

const PARKED: usize = 100_000;

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let span = Duration::from_secs(if plan.quick { 5 } else { 20 });
    println!("run: % of a core when nothing moves, over {span:?}");
    let (sink, port) = socket()?;
    sink.set_nonblocking(true)?;
    let parked = ground(PARKED) + &crowd(PARKED, "");
    let nodes = [
        Node::start(&parked, port, "--set network.bundle=true")?,
        Node::start("", port, "")?,
    ];
    let watch = |span| {
        let (start, mut shares) = (Instant::now(), [0.0; 2]);
        let before_s = [nodes[0].program.cpu_s()?, nodes[1].program.cpu_s()?];
        while start.elapsed() < span {
            std::thread::sleep(Duration::from_millis(20));
            while sink.recv(&mut [0]).is_ok() {}
        }
        for (index, share) in shares.iter_mut().enumerate() {
            let used_s = nodes[index].program.cpu_s()? - before_s[index];
            *share = 100.0 * used_s / start.elapsed().as_secs_f64();
        }
        Ok(shares)
    };
    // The first seconds have the announcements.
    watch(Duration::from_secs(2))?;
    let runs = Runs::of(|| watch(span))?;
    runs.show("100,000 parked entities, bundled", AtMost(5.0), |it| it[0]);
    runs.show("an empty node", AtMost(0.5), |it| it[1]);
    Ok(())
}
