//! Civil traffic in a real town.

use super::CentreLines;
use crate::harness::Folder;
use crate::runs::{IMPORTED, Run, import_area, population};

#[test]
#[ignore = "needs the third-party data"]
fn cars_keep_moving_in_monaco_with_no_collision() {
    let (folder, roads) = (Folder::new(), CentreLines::of("monaco"));
    import_area(&folder, "monaco");
    let (count, seconds) = (population(200, 500), population(480, 3_600));
    let crowd = format!(
        "[[crowd]]\nprefix = \"C\"\ntype = \"car\"\ncount = {count}\nforce = \"neutral\"\nbehavior = \"traffic\"\n"
    );
    let run = Run::of(&folder, &(IMPORTED.to_owned() + &crowd), seconds as f64);

    let halts = run
        .tracks
        .values()
        .flat_map(|track| track.split(|fix| fix.speed != 0.0));
    let longest_s = halts.map(<[_]>::len).max().unwrap();
    let fixes = || run.tracks.values().flatten().step_by(7);
    let on_road =
        fixes().filter(|fix| roads.hold(fix, 5.0)).count() as f64 / fixes().count() as f64;
    let mean_mps = fixes().map(|fix| fix.speed).sum::<f64>() / fixes().count() as f64;
    println!(
        "{count} cars for {seconds} s: {mean_mps:.1} m/s, {on_road:.3} on roads, the longest halt {longest_s} s"
    );
    assert_eq!(run.count("collided"), 0, "{:?}", run.trouble());
    assert!(longest_s < 300 && on_road > 0.97 && mean_mps > 4.0);
}
