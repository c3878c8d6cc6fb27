//! Nets and evolution.

use cgf_behavior::{Gene, Net, Population, Sample};

use crate::harness::Run;

#[test]
fn a_net_learns_exclusive_or_and_is_saved_loaded_and_called() {
    // Far from 1, so that the scales matter.
    let samples = [
        [0.0, 0.0, 100.0],
        [0.0, 500.0, 200.0],
        [500.0, 0.0, 200.0],
        [500.0, 500.0, 100.0],
    ];
    let samples = samples.map(|[a, b, out]| Sample {
        inputs: vec![a, b],
        outputs: vec![out],
    });
    let mut net = Net::new(&[2, 6, 1], 1).unwrap();
    assert!(net.train(&samples, 2_000, 1).unwrap() < 0.1);
    let main = "[script.main]\nsequence = \"say(round(xor(0, 500)) + ' ' + round(xor(500, 500)))\"";
    let run = Run::new(&(net.to_toml("xor") + main));
    assert_eq!(
        (run.log().as_str(), run.library.net("xor")),
        ("200 100", Some(&net))
    );
    assert!(
        net.train(
            &[Sample {
                inputs: vec![f64::NAN, 0.0],
                outputs: vec![0.0]
            }],
            1,
            1
        )
        .is_err()
    );
}

fn evolve(population: &mut Population, generations: usize) {
    for _ in 0..generations {
        let score = |it: &Vec<f64>| -(it[0] - 3.0).powi(2) - (it[1] + 2.0).abs();
        let fitness: Vec<_> = population.members().iter().map(score).collect();
        population.advance(&fitness).unwrap();
    }
}

#[test]
fn evolution_finds_the_peak_and_resumes_exactly() {
    let genes = vec![Gene::real("x", -10.0, 10.0), Gene::whole("n", -5, 5)];
    let mut unbroken = Population::new(genes, 30, 7).unwrap();
    evolve(&mut unbroken, 5);
    let json = serde_json::to_string(&unbroken).unwrap();
    let mut resumed: Population = serde_json::from_str(&json).unwrap();
    evolve(&mut unbroken, 45);
    evolve(&mut resumed, 45);
    assert_eq!(resumed, unbroken);
    let best = &resumed.members()[0];
    assert!((best[0] - 3.0).abs() < 0.1 && best[1] == -2.0, "{best:?}");
    assert!(serde_json::from_str::<Population>(&json.replace("10.0", "0.1")).is_err());
}
