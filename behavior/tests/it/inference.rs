//! Certainty factors.

use crate::harness::Run;

const IDENTIFY: &str = r#"
    script.main.sequence = "wait(1h)"

    [inference.identify]
    params = { range = "number" }
    rules = [
      "if is_enemy and not far then is_threat with 0.5",
      "if enemy_reported and far then is_enemy with 0.75",
      "if silent then is_enemy with 0.6",
      "if waves then not is_enemy with 0.5",
    ]
    [inference.identify.evidence]
    enemy_reported = "flag('reported')"
    far = "range > 2km"
    silent = "flag('silent')"
    waves = "flag('waves') ? 0.8 : 0"
"#;

fn ask(flags: &[&str], code: &str) -> cgf_behavior::Value {
    let mut run = Run::new(IDENTIFY);
    run.world.flags = flags.iter().map(|it| it.to_string()).collect();
    run.agent
        .evaluate(&run.library, &mut run.world, code)
        .unwrap()
}

#[test]
fn certainties_combine_as_in_mycin() {
    for (flags, code, due) in [
        (&[][..], "identify.is_enemy(3km)", 0.0),
        (&["reported"], "identify.is_enemy(3km)", 0.75),
        (&["reported", "silent"], "identify.is_enemy(3km)", 0.9),
        // (0.75 - 0.4) / (1 - 0.4)
        (&["reported", "waves"], "identify.is_enemy(3km)", 0.35 / 0.6),
        // This rule is written before the one that it rests on.
        (&["silent"], "identify.is_threat(range = 500)", 0.3),
    ] {
        let found = ask(flags, code).number().unwrap();
        assert!((found - due).abs() < 1e-12, "{flags:?} {code}: {found}");
    }
}

#[test]
fn a_conclusion_is_explained() {
    assert_eq!(
        ask(&["reported", "silent"], "explain(identify.is_enemy(3km))")
            .text()
            .unwrap(),
        "is_enemy is 0.90: 0.75 by \"if enemy_reported and far then is_enemy with 0.75\", \
         0.60 by \"if silent then is_enemy with 0.6\". enemy_reported is 1.00: evidence. \
         far is 1.00: evidence. silent is 1.00: evidence."
    );
}
