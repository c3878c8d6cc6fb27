//! `simulate` with companies that march in column, beside the same companies standing still.

use crate::Plan;
use crate::figure::Runs;
use crate::figure::Target::{self, AtMost};
use crate::program::Program;

const COMPANIES: usize = 40;
const TANKS: usize = 14 * COMPANIES;

pub fn measure(plan: &Plan) -> anyhow::Result<()> {
    let seconds = if plan.quick { 300 } else { 1_200 };
    println!("simulate: {COMPANIES} companies in column for {seconds} s, start-up included");
    let [mut standing, mut orders] = ["[terrain]\nsize = 20000\n".to_owned(), String::new()];
    for company in 0..COMPANIES {
        let y = 2_000 + 400 * company;
        standing += &format!(
            "[[unit]]\nname = \"C{company}\"\ntemplate = \"m1a1-company\"\nformation = \"column\"\n\
             at = \"2000,{y}\"\nheading = 90\n"
        );
        orders += &format!("[[order]]\ncommand = \"task C{company} march 19000,{y}\"\n");
    }
    let marching = standing.clone() + &orders;
    let cost_us = |scenario: &str| {
        let mut program =
            Program::start(scenario, &format!("simulate s.toml --duration {seconds}s"))?;
        anyhow::Ok(1e6 * program.finish()? / (TANKS * seconds) as f64)
    };
    let runs = Runs::of(|| Ok([cost_us(&marching)?, cost_us(&standing)?]))?;
    runs.show(
        "µs of CPU per entity-second, marching",
        AtMost(5.0),
        |costs| costs[0],
    );
    runs.show("the same, standing", Target::None, |costs| costs[1]);
    Ok(())
}
