//! The rules of the road, on small maps whose right answers can be worked out by hand.

use super::road_trip;
use crate::harness::Folder;
use crate::runs::{Fix, IMPORTED, Run};
use crate::terrain::sources::Sketch;

/// A square kilometre with these ways.
fn map(ways: &[(&str, &[[i32; 2]])]) -> Folder {
    let (folder, mut sketch) = (Folder::new(), Sketch::default());
    for (tags, points) in ways {
        sketch.way(tags, points);
    }
    sketch.import(&folder, "");
    folder
}

const HIGH_STREET: (&str, &[[i32; 2]]) = ("highway=secondary", &[[500, 0], [500, 1_000]]);

fn at_y(track: &[Fix], y: f64) -> &Fix {
    track
        .iter()
        .min_by(|a, b| (a.y - y).abs().total_cmp(&(b.y - y).abs()))
        .unwrap()
}

#[test]
fn traffic_keeps_to_its_side_and_passes_what_is_oncoming_at_speed() {
    let folder = map(&[HIGH_STREET]);
    for (side, sign) in [("right", 1.0), ("left", -1.0)] {
        let trips = road_trip("U", "truck", "500,100", 0.0, "500,900")
            + &road_trip("V", "m1a1", "500,900", 180.0, "500,100");
        let run = Run::of(
            &folder,
            &format!("{IMPORTED}traffic_side = \"{side}\"\n{trips}"),
            120.0,
        );
        assert!(
            run.arrival_s(2).is_some() && run.count("collided") == 0,
            "{:?}",
            run.trouble()
        );
        for (name, own_side, cruise_mps) in [("U", sign, 12.0), ("V", -sign, 10.0)] {
            for fix in run.tracks[name]
                .iter()
                .filter(|fix| (300.0..700.0).contains(&fix.y))
            {
                assert!(
                    (1.2..3.0).contains(&((fix.x - 500.0) * own_side))
                        && fix.speed > cruise_mps - 0.2,
                    "{side} {name} {fix:?}"
                );
            }
        }
    }
}

#[test]
fn a_column_is_made_along_its_road_overtakes_a_wreck_and_closes_up_after_a_loss() {
    let folder = map(&[("highway=secondary", &[[100, 100], [500, 100], [500, 1_000]])]);
    let wreck = "[[entity]]\nname = \"W\"\ntype = \"m1a1\"\nat = \"502,500\"\n[[order]]\ntime = \"20s\"\ncommand = \"damage U-3 destroyed\"\n";
    let run = Run::of(
        &folder,
        &(IMPORTED.to_owned() + &road_trip("U", "truck-convoy", "500,200", 0.0, "500,980") + wreck),
        240.0,
    );
    assert!(
        run.arrival_s(1).is_some() && run.count("collided") == 0,
        "{:?}",
        run.trouble()
    );
    // 250 m of road behind the leader: 100 m to the corner, and 150 m west of it.
    let last = run.tracks["U-6"][0];
    assert!(
        (last.x - 350.0).abs() < 8.0
            && (last.y - 100.0).abs() < 3.0
            && (last.heading - 90.0).abs() < 2.0,
        "{last:?}"
    );
    for (place, name) in ["U-1", "U-2", "U-4", "U-5", "U-6"].into_iter().enumerate() {
        let (track, end_y) = (&run.tracks[name], 980.0 - 50.0 * place as f64);
        assert!(at_y(track, 500.0).x < 499.5, "{name} passes on the left");
        assert!(
            (track[track.len() - 1].y - end_y).abs() < 3.0,
            "{name} {:?}",
            track.last()
        );
    }
}

#[test]
fn a_bridge_and_the_road_under_it_do_not_meet() {
    let folder = map(&[
        HIGH_STREET,
        ("highway=secondary", &[[0, 500], [440, 500]]),
        (
            "highway=secondary bridge=yes layer=1",
            &[[440, 500], [560, 500]],
        ),
        ("highway=secondary", &[[560, 500], [1_000, 500]]),
    ]);
    let trips = road_trip("U", "truck", "500,100", 0.0, "500,900")
        + &road_trip("V", "truck", "100,500", 90.0, "900,500");
    let run = Run::of(&folder, &(IMPORTED.to_owned() + &trips), 100.0);
    assert!(
        run.arrival_s(2).is_some() && run.count("collided") == 0,
        "{:?}",
        run.trouble()
    );
    let together = run.tracks["U"]
        .iter()
        .zip(&run.tracks["V"])
        .min_by(|a, b| a.0.distance_m(a.1).total_cmp(&b.0.distance_m(b.1)));
    let (under, over) = together.unwrap();
    assert!(
        under.distance_m(over) < 12.0
            && under.speed > 11.0
            && over.speed > 11.0
            && over.z >= under.z,
        "{under:?} {over:?}"
    );
}

#[test]
fn a_long_way_round_is_told_in_an_event() {
    let folder = Folder::new();
    for (wall_m, detours) in [(3_500, 1), (1_200, 0)] {
        let scenario = format!(
            "[terrain]\nsize = 5000\n[[obstacle]]\npolygon = [\"0,2000\", \"{wall_m},2000\", \"{wall_m},2020\", \"0,2020\"]\n{}",
            road_trip("U", "m1a1", "1000,1900", 0.0, "1000,2100")
        );
        assert_eq!(Run::of(&folder, &scenario, 20.0).count("detour"), detours);
    }
}

#[test]
fn many_vehicles_sent_to_one_point_park_around_it() {
    let folder = Folder::new();
    for (seed, kind) in [(1, "m1a1"), (2, "truck"), (3, "m1a1")] {
        let mut scenario = format!(
            "seed = {seed}\n[terrain]\nsize = 2000\n[[crowd]]\nprefix = \"C\"\ntype = \"{kind}\"\ncount = 30\n"
        );
        scenario.extend(
            (1..=30).map(|nth| format!("[[order]]\ncommand = \"route C{nth} 1000,1000\"\n")),
        );
        let run = Run::of(&folder, &scenario, 600.0);
        assert!(
            run.arrival_s(30).is_some() && run.count("collided") == 0,
            "{scenario}\n{:?}",
            run.trouble()
        );
        let off_m = |track: &Vec<Fix>| {
            track
                .last()
                .map(|fix| (fix.x - 1_000.0).hypot(fix.y - 1_000.0))
        };
        let farthest_m = run.tracks.values().filter_map(off_m).fold(0.0, f64::max);
        assert!(farthest_m < 70.0, "{kind}: {farthest_m}");
    }
}

#[test]
fn traffic_fails_with_its_reason_where_there_is_no_road() {
    let run = Run::of(
        &Folder::new(),
        "[[crowd]]\nprefix = \"C\"\ntype = \"car\"\ncount = 1\nforce = \"neutral\"\nbehavior = \"traffic\"\n",
        60.0,
    );
    assert_eq!(run.trouble()[0]["code"], "no_road");
}
