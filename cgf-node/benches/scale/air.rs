//! `simulate` with airliners on routes, against as many tanks that wander over the same hills.

use crate::Plan;
use crate::crowd::{ground, simulate_scenario, wanderers};
use crate::figure::{Runs, Target};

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
        let runs = Runs::of(|| Ok(simulate_scenario(scenario, seconds, "")?.0))?;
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
    Runs(vec![ratio]).show(
        "the cost of an airliner over that of a tank",
        Target::AtMost(1.0),
        |it| *it,
    );
    Ok(())
}
