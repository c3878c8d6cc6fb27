//! Minefields and obstacles.

use super::{Ground, Layout, holds};
use crate::runs::{Fix, Run};

impl Layout {
    /// The corners of a belt across the axis.
    fn belt(&mut self, half_m: f64) -> [String; 4] {
        let depth_m = self.draw(100.0, 250.0);
        [
            [0.0, -half_m],
            [depth_m, -half_m],
            [depth_m, half_m],
            [0.0, half_m],
        ]
        .map(|at| self.place(at))
    }

    fn lay_mines(&mut self, force: &str, half_m: f64) {
        let corners = self.belt(half_m);
        self.text +=
            &format!("[[minefield]]\nname = 'Belt'\nforce = '{force}'\npolygon = {corners:?}\n");
    }

    /// A company that moves along the axis.
    fn cross(&mut self) -> Option<Run> {
        let formation = ["wedge", "line", "column", "vee"][self.random.usize(..4)];
        self.add(
            "Blue",
            "m1a1-company",
            [-1_200.0, 0.0],
            &format!("formation = '{formation}'"),
        );
        self.task("Blue move {}", [1_500.0, 0.0]);
        self.run(2_400.0, 2)
    }
}

fn has_arrived(run: &Run) -> bool {
    run.end_of("Blue")
        .is_some_and(|end| end["event"] == "arrived")
}

#[test]
fn an_unknown_minefield_costs_a_company_a_few_tanks() {
    holds(
        "loses a few, and goes round",
        Ground::Flat,
        ["opposing", "friendly"],
        |layout, force| {
            layout.lay_mines(force, 600.0);
            let run = layout.cross()?;
            let has_reported = run
                .events_of("Blue", "report")
                .any(|it| it["text"].as_str().unwrap().contains("minefield"));
            Some((1..=6).contains(&run.count("hit")) && has_reported && has_arrived(&run))
        },
    );
}

#[test]
fn a_known_minefield_costs_none() {
    holds(
        "loses none",
        Ground::Generated,
        ["friendly", "opposing"],
        |layout, force| {
            layout.lay_mines(force, 600.0);
            let run = layout.cross()?;
            Some(run.count("hit") == 0 && has_arrived(&run))
        },
    );
}

#[test]
fn a_breached_lane_is_used() {
    holds(
        "drives through the lane",
        Ground::Flat,
        ["breach", "move"],
        |layout, mission| {
            layout.lay_mines(
                if mission == "breach" {
                    "opposing"
                } else {
                    "friendly"
                },
                1_500.0,
            );
            let aside_m = layout.draw(-200.0, 200.0);
            layout.add("Sappers", "m1a1-platoon", [-500.0, aside_m], "");
            layout.add("Blue", "m1a1-company", [-1_200.0, 0.0], "");
            layout.task(
                &format!("Sappers {mission} {{}}"),
                [if mission == "breach" { 50.0 } else { -100.0 }, aside_m],
            );
            layout.order(
                0,
                &format!("then task Sappers move {}", layout.place([-400.0, 900.0])),
            );
            layout.order(
                420,
                &format!("task Blue move {}", layout.place([1_500.0, 0.0])),
            );
            let run = layout.run(2_400.0, 2)?;
            let is_in_lane = |fix: &Fix| layout.distance_m(fix, [50.0, aside_m]) < 25.0;
            Some(
                run.count("hit") == 0
                    && has_arrived(&run)
                    && run.lives("Blue").all(|life| life.iter().any(is_in_lane)),
            )
        },
    );
}

#[test]
fn a_unit_breaches_what_it_cannot_go_round() {
    holds(
        "breaches by itself",
        Ground::Flat,
        ["9000", "600"],
        |layout, half_width| {
            layout.lay_mines("friendly", half_width.parse().unwrap());
            let run = layout.cross()?;
            Some(run.count("breached") == 1 && run.count("hit") == 0 && has_arrived(&run))
        },
    );
}

#[test]
fn an_obstacle_that_is_built_during_a_run_is_found_and_avoided() {
    holds(
        "finds it and goes round",
        Ground::Flat,
        ["keep", "remove"],
        |layout, fate| {
            let corners = layout.belt(400.0).join(" ");
            layout.order(20, &format!("obstacle Ditch {corners} force opposing"));
            if fate == "remove" {
                layout.order(30, "remove Ditch");
            }
            let run = layout.cross()?;
            assert_eq!(run.count("collided"), 0, "{}", layout.text);
            let goes_round = run
                .lives("Blue")
                .all(|life| life.iter().any(|fix| layout.on_axis(fix)[1].abs() > 400.0));
            Some(run.count("found") == 1 && goes_round && has_arrived(&run))
        },
    );
}
