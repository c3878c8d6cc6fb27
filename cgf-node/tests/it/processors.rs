//! The same inputs give the same bytes on any processor.

use crate::harness::Folder;

/// Makes glibc choose the `sin`, `atan2` and `pow` that it has for an older x86-64 processor.
const OLDER_PROCESSOR: &str = "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4";
const OUTPUTS: [&str; 4] = ["checkpoint", "events", "record", "truth"];

/// A fight in a crowd. The two versions of a function seldom differ, so it takes hundreds of hulls
/// that turn: with the C library's functions, this gives another checkpoint for each seed below.
const SCENARIO: &str = r#"
terrain = { kind = "flat", size = 6000 }
crowd = [
  { prefix = "B", type = "m1a1", count = 300, area = ["500,500", "2800,5500"], behavior = "wander" },
  { prefix = "R", type = "t72", force = "opposing", count = 300, area = ["3200,500", "5500,5500"], behavior = "wander" },
]
unit = [{ name = "A", template = "m1a1-platoon", at = "3000,3000", roe = "free", mission = "attack 4000,3000" }]
"#;

/// The files that the scenario gives, in the order of [`OUTPUTS`].
fn simulate(seed: &str, tunables: &str) -> [Vec<u8>; 4] {
    let folder = Folder::new();
    folder.write("s.toml", SCENARIO);
    let mut command = folder.command(&["simulate", "s.toml", "--seed", seed, "--duration", "40s"]);
    for output in OUTPUTS {
        command.arg(format!("--{output}")).arg(output);
    }
    command.env("GLIBC_TUNABLES", tunables);
    folder.spawn(command).finish().ok();
    assert!(folder.read("events").contains(r#""event":"hit""#));
    OUTPUTS.map(|output| std::fs::read(folder.path(output)).unwrap())
}

#[test]
fn a_fight_gives_the_same_files_without_fused_multiply_add() {
    let by_seed = ["1", "2"].map(|seed| {
        let [native, older] = ["", OLDER_PROCESSOR].map(|tunables| simulate(seed, tunables));
        for (index, output) in OUTPUTS.iter().enumerate() {
            assert!(native[index] == older[index], "the {output} of seed {seed}");
        }
        native
    });
    assert!(by_seed[0] != by_seed[1], "the seed is ignored");
}
