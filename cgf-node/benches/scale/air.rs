//! `simulate` with airliners on routes, against as many tanks that wander over the same hills.

use crate::Plan;
use crate::crowd::{crowd, ground, simulate_build, simulate_scenario, wanderers};
use crate::figure::{Target, show};

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let (count, seconds) = (
        plan.count.unwrap_or(10_000),
        if plan.quick { 60 } else { 600 },
    );
    println!(
        "simulate: {count} airliners on routes for {seconds} s, start-up and terrain included"
    );
    let routes = [
        "2000,2000;80000,9000;40000,70000",
        "15000,3000;-60000,20000",
        "9000,15000;9000,-70000;70000,-20000",
        "1000,9000;-40000,-60000",
    ];
    let crowds = routes.iter().enumerate().map(|(nth, points)| {
        format!(
            "[[crowd]]\nprefix = \"A{nth}-\"\ntype = \"b737\"\ncount = {}\nbehavior = \"airway points={points} level={}\"\n",
            count / routes.len(),
            9_700 + 300 * nth
        )
    });
    let airliners = ground(count) + &crowds.collect::<String>();
    let entity_seconds = (count * seconds) as f64;
    let cost = |scenario: &str, name: &str| {
        let runs = plan.runs(|| Ok(simulate_scenario(scenario, seconds, "")?.0))?;
        let cost = runs.show(
            &format!("{name}: µs of CPU per entity-second"),
            Target::None,
            |it| it.cpu_s * 1e6 / entity_seconds,
        );
        runs.show("  PDUs per entity-second", Target::None, |it| {
            it.pdus / entity_seconds
        });
        anyhow::Ok(cost)
    };
    let ratio = cost(&airliners, "airliners")? / cost(&wanderers(count), "baseline: tanks")?;
    show(
        "the cost of an airliner over that of a tank",
        Target::AtMost(1.0),
        ratio,
    );

    // The difference between two crowds on the same flat ground leaves out the program's own size.
    let (ours, release) = plan.beside_release(|build| {
        let peak_bytes = |count| {
            let scenario =
                "[terrain]\nsize = 90000\n".to_owned() + &crowd(count, "behavior = 'wander'");
            anyhow::Ok(simulate_build(build, &scenario, 30, "")?.0.peak_bytes)
        };
        Ok((peak_bytes(200_000)? - peak_bytes(100_000)?) / 100_000.0)
    })?;
    let most = release.map(|runs| {
        runs.show(
            "baseline: bytes for each further tank in the release",
            Target::None,
            |it| *it,
        )
    });
    ours.show(
        "bytes for each further tank",
        most.map_or(Target::None, Target::AtMost),
        |it| *it,
    );
    Ok(())
}
