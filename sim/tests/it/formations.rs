//! Units keep their stations on the move.

use serde_json::Value;

use crate::harness::{EQUATOR, HILLS, Rig, finish, obstacle, rig};

fn at(rig: &mut Rig, name: &str) -> [f64; 2] {
    let shown = rig.ask(&format!("show {name}"));
    ["x", "y"].map(|axis| shown[axis].as_f64().unwrap())
}

#[test]
fn each_formation_is_taken_up_on_the_move_and_kept() {
    // To the right of the leader and ahead of it, for the second, third and fourth tank.
    for (formation, stations) in [
        ("column", [[0.0, -50.0], [0.0, -100.0], [0.0, -150.0]]),
        ("line", [[50.0, 0.0], [-50.0, 0.0], [100.0, 0.0]]),
        ("wedge", [[50.0, -50.0], [-50.0, -50.0], [100.0, -100.0]]),
        ("vee", [[50.0, 50.0], [-50.0, 50.0], [100.0, 100.0]]),
        ("echelon", [[50.0, -50.0], [100.0, -100.0], [150.0, -150.0]]),
    ] {
        let mut rig = rig(
            EQUATOR,
            &[
                "unit P m1a1-platoon 2000,5000 heading 200",
                "task P move 5000,5000",
            ],
        );
        rig.ask(&format!("formation P {formation}"));
        rig.run(200.0);
        for (tolerance_m, moving) in [(5.0, true), (3.0, false)] {
            let [x, y] = at(&mut rig, "P-1");
            assert_eq!(x < 4_900.0, moving);
            let mut found: Vec<_> = (2..=4)
                .map(|nth| at(&mut rig, &format!("P-{nth}")))
                .collect();
            for [right, ahead] in stations {
                found.retain(|it| (it[0] - x - ahead).hypot(it[1] - y + right) > tolerance_m);
            }
            assert!(
                found.is_empty(),
                "{formation}: leader at {x},{y}, and {found:?}"
            );
            assert_eq!(finish(&mut rig, 1)["event"], "arrived");
        }
        assert!(rig.events_of("arrived").len() == 1 && rig.events_of("collided").is_empty());
    }
}

#[test]
fn a_company_closes_to_a_column_at_a_gap_and_opens_again() {
    let walls = obstacle([0.0, 4_000.0], [4_994.0, 4_060.0])
        + &obstacle([5_006.0, 4_000.0], [10_000.0, 4_060.0]);
    let mut rig = rig(
        &format!("{EQUATOR}{walls}"),
        &[
            "unit C t72-company 5000,2500 formation line",
            "task C move 5000,6000",
        ],
    );
    assert_eq!(finish(&mut rig, 1)["event"], "arrived");
    assert!(rig.events_of("collided").is_empty());
    let all = rig.ask("list");
    let (mut xs, ys): (Vec<_>, Vec<_>) = all
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["x"].as_f64().unwrap(), it["y"].as_f64().unwrap()))
        .unzip();
    xs.sort_by(f64::total_cmp);
    assert!(
        ys.len() == 14 && ys.iter().all(|y| (y - 6_000.0).abs() < 5.0),
        "{ys:?}"
    );
    assert!(
        xs.windows(2).all(|it| (it[1] - it[0] - 50.0).abs() < 5.0),
        "{xs:?}"
    );
}

#[test]
fn two_companies_that_meet_head_on_at_a_bridge_both_arrive() {
    let ground = HILLS
        .replace("seed = 7", "seed = 1990")
        .replace("6000", "8000");
    for east_m in [4_900, 5_100, 5_400] {
        let east = format!("unit E m1a1-company {east_m},4300 heading 270");
        let mut rig = rig(
            &ground,
            &["unit W m1a1-company 3300,4250 heading 90", &east],
        );
        rig.tell(&["task W move 5300,4200", "task E move 3000,4100"]);
        for order in [1, 2] {
            assert_eq!(finish(&mut rig, order)["event"], "arrived", "{east_m}");
        }
        assert_eq!(rig.events_of("collided"), [&Value::Null; 0], "{east_m}");
    }
}

#[test]
fn a_wide_formation_gets_round_sharp_bends() {
    for formation in ["line", "wedge", "echelon"] {
        for to in ["7000,5000", "3000,5000", "6000,3200", "4200,3000"] {
            let unit = format!("unit C m1a1-company 5000,3000 formation {formation}");
            let mut rig = rig(
                EQUATOR,
                &[&unit, &format!("task C move {to} via 5000,5000")],
            );
            let end = finish(&mut rig, 1);
            assert!(
                end["event"] == "arrived" && end["time"].as_f64() < Some(1_100.0),
                "{formation} {to}: {end}"
            );
        }
    }
}

#[test]
fn every_template_gets_there_together() {
    let templates = rig(EQUATOR, &[]).ask("templates");
    for template in templates
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["entities"].as_u64() < Some(50))
    {
        let unit = format!(
            "unit U {} 5000,5000 heading 20",
            template["name"].as_str().unwrap()
        );
        let mut rig = rig(EQUATOR, &[&unit, "task U move 5600,4800"]);
        assert_eq!(finish(&mut rig, 1)["event"], "arrived", "{template}");
        assert_eq!(rig.events_of("collided"), [&Value::Null; 0], "{template}");
        assert_eq!(rig.ask("show U")["strength"], template["entities"]);
    }
}
