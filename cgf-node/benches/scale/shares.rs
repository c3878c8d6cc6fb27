//! `run --share` with the brigades, as two nodes on this machine.

use std::time::{Duration, Instant};

use crate::Plan;
use crate::brigades::brigades;
use crate::figure::Target::{self, AtLeast, AtMost};
use crate::figure::show;
use crate::program::{Node, Program};
use crate::traffic::socket;

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let count = plan.count.unwrap_or(100_000);
    let span = Duration::from_secs(if plan.quick { 60 } else { 300 });
    println!("run: about {count} tanks in brigades, as two nodes, bundled, for {span:?}");
    let (scenario, port) = (brigades(count), socket()?.1);
    let start = |share| {
        let options =
            format!("--set network.port={port} --set network.bundle=true --set terrain.cache=2GiB");
        Program::start(
            &scenario,
            &format!("run s.toml --socket console --duration 20m --share {share}/2 {options}"),
        )
    };
    let mut nodes = [start(1)?, start(2)?]
        .map(|program| Node::connect(program, port))
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let begun = Instant::now();
    let mut records = Vec::new();
    for node in &mut nodes {
        records.push((node.count("time")?, node.program.cpu_s()?, 0.0_f64));
    }
    while begun.elapsed() < span {
        std::thread::sleep(Duration::from_millis(500));
        for (node, (.., overload)) in nodes.iter_mut().zip(&mut records) {
            *overload = overload.max(node.count("overload")?);
        }
    }
    for (node, (time_s, cpu_s, overload)) in nodes.iter_mut().zip(records) {
        show(
            "a node's own entities",
            Target::None,
            node.count("local_entities")?,
        );
        let per_second = |amount: f64| amount / begun.elapsed().as_secs_f64();
        show(
            "  exercise seconds to a real one",
            AtLeast(0.995),
            per_second(node.count("time")? - time_s),
        );
        show(
            "  % of a core",
            Target::None,
            100.0 * per_second(node.program.cpu_s()? - cpu_s),
        );
        show("  highest stage of overload", AtMost(0.0), overload);
    }
    Ok(())
}
