//! `simulate` with loads that could cost the square of their size: each at one size, and at ten times that.

use crate::Plan;
use crate::crowd::{crowd, simulate_scenario};
use crate::figure::Target::{self, AtMost};
use crate::figure::show;

/// What is multiplied, the smaller count, the seconds to simulate, and the scenario for a count.
type Load = (&'static str, usize, usize, fn(usize) -> String);

const LOADS: [Load; 6] = [
    (
        "tanks whose parent is damaged, repaired and resupplied",
        2_000,
        6,
        overridden,
    ),
    ("platoons whose parent is tasked", 500, 2, tasked),
    ("tanks routed to one point", 7, 900, converging),
    ("tanks of two forces, interleaved", 1_000, 30, interleaved),
    (
        "corners of an obstacle that a route passes",
        1_000,
        600,
        ragged,
    ),
    ("tanks on one spot", 2_000, 5, piled),
];

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    for (name, count, seconds, scenario) in LOADS {
        println!("simulate: {name}, for {seconds} s");
        let cost = |count: usize| {
            let runs = plan.runs(|| Ok(simulate_scenario(&scenario(count), seconds, "")?.0))?;
            anyhow::Ok(
                runs.show(&format!("seconds of CPU for {count}"), Target::None, |it| {
                    it.cpu_s
                }),
            )
        };
        let small_s = cost(count)?;
        show(
            "the cost of ten times as many",
            AtMost(13.0),
            cost(10 * count)? / small_s,
        );
    }
    Ok(())
}

fn order(time_s: usize, command: &str) -> String {
    format!("[[order]]\ntime = '{time_s}s'\ncommand = '{command}'\n")
}

/// So many platoons of four, 400 m apart on flat ground, under the parent `All`.
pub fn army(platoons: usize) -> String {
    let side = platoons.isqrt() + 1;
    let row = |row: usize| {
        format!(
            "[[unit]]\nname = 'R{row}P'\ntemplate = 'm1a1-platoon'\nparent = 'All'\nat = '500,{}'\ncount = {}\nstep = [400, 0]\n",
            500 + 400 * row,
            side.min(platoons - row * side)
        )
    };
    let rows: String = (0..platoons.div_ceil(side)).map(row).collect();
    format!(
        "[terrain]\nsize = {}\n[[unit]]\nname = 'All'\n{rows}",
        400 * side + 4_000
    )
}

fn overridden(tanks: usize) -> String {
    let commands = [
        "damage All mobility",
        "repair All",
        "resupply All",
        "damage All destroyed",
        "repair All",
    ];
    let orders = (1..)
        .zip(commands)
        .map(|(time_s, command)| order(time_s, command));
    army(tanks / 4) + &orders.collect::<String>()
}

fn tasked(platoons: usize) -> String {
    army(platoons) + &order(1, "task All advance 1000")
}

fn converging(tanks: usize) -> String {
    let orders = (1..=tanks).map(|nth| order(0, &format!("route T{nth} 3000,3000")));
    crowd(tanks, "area = ['1000,1000', '2000,2000']") + &orders.collect::<String>()
}

fn interleaved(tanks: usize) -> String {
    let ours = crowd(tanks / 2, "roe = 'hold'");
    let theirs = ours.replace("\"T\"", "'R'") + "force = 'opposing'\n";
    format!(
        "[terrain]\nsize = {}\n{ours}{theirs}",
        1_000 * tanks.isqrt()
    )
}

fn ragged(corners: usize) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let corner = |nth: usize| {
        let (sin, cos) = (std::f64::consts::TAU * nth as f64 / corners as f64).sin_cos();
        let radius_m = 400.0 + 100.0 * random.f64();
        format!(
            "'{:.3},{:.3}',",
            3_000.0 + radius_m * cos,
            3_000.0 + radius_m * sin
        )
    };
    let polygon: String = (0..corners).map(corner).collect();
    format!(
        "[[obstacle]]\npolygon = [{polygon}]\n[[entity]]\nname = 'T'\ntype = 't72'\nat = '2000,3000'\n"
    ) + &order(0, "route T 4000,3000")
}

fn piled(tanks: usize) -> String {
    let tank = |nth| format!("[[entity]]\nname = 'T{nth}'\ntype = 't72'\nat = '1000,1000'\n");
    (0..tanks).map(tank).collect()
}
