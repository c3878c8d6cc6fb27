//! Production rules and plans.

use cgf_behavior::Status;

use crate::harness::Run;

fn rules(keys: &str) -> Run {
    Run::new(&format!(
        r#"
        [rules.main]
        {keys}
        rule = [
          "if flag('outnumbered') then work('retreat', 5s) else work('attack', 5s)",
          {{ priority = 9, text = "if flag('hit') then {{ say('smoke'); say('back') }}" }},
          {{ priority = 5, name = "report", text = "if not said('report') then say('report')" }},
        ]
        "#
    ))
}

#[test]
fn a_rule_set_fires_its_best_rule_once() {
    let run = rules("");
    assert_eq!(
        (run.log().as_str(), run.status),
        ("report", Status::Completed)
    );
}

#[test]
fn a_rule_set_can_fire_all_its_rules_by_priority() {
    let mut run = rules("fire = 'all'\nevery = '1s'");
    run.flag("hit", true).flag("outnumbered", true);
    assert_eq!(run.until(6.5).log(), "report attack smoke back retreat");
}

#[test]
fn a_better_outcome_takes_over_from_one_that_takes_time() {
    let mut run = rules("every = '1s'\nuntil = \"said('back')\"");
    run.until(2.0)
        .flag("outnumbered", true)
        .until(3.0)
        .flag("hit", true);
    assert_eq!(run.log(), "report attack retreat smoke back");
    assert_eq!((run.status, run.world.orders), (Status::Completed, vec![]));
}

#[test]
fn a_plan_keeps_going_until_its_end_condition() {
    let mut run = Run::new(
        r#"
        [plans.main]
        locals.ore = 0
        otherwise = "say('idle')"
        plan.sell = { when = "ore >= 2 and flag('market')", step = "ore -= 2; say('sell')", until = "ore == 0" }
        plan.mine = { when = "ore == 0", step = "ore += 1; say('mine' + ore)", until = "ore == 4" }
        "#,
    );
    // Selling is preferred and becomes possible, but mining keeps its progress.
    run.flag("market", true).until(5.5).flag("market", false);
    assert_eq!(run.log(), "mine1 mine2 mine3 mine4 sell sell");
    assert!(
        run.until(11.5).log().ends_with("mine4 idle idle"),
        "{}",
        run.log()
    );
}
