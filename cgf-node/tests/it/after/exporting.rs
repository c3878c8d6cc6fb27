//! `export`: ACMI, CSV and GeoJSON.

use serde_json::Value;

use super::{FIGHT, duel_folder, journal, list, python};
use crate::harness::{Folder, data};
use crate::wire::{PLACE, assert_near, words};

/// The metres in a degree of longitude at 50.05° N and 400 m up, on WGS 84.
const DEGREE_M: f64 = 71_625.9;

#[test]
fn acmi_has_each_entity_its_loss_and_its_departure_and_a_marking_stays_one_value() {
    let folder = duel_folder();
    folder.run(&words("export duel.pcap -o d.acmi")).ok();
    let text = folder.read("d.acmi");
    assert!(text.starts_with("FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceTime="));
    assert!(
        text.contains(",CallSign==<b>\"\\,&__,Registration=7:8:2,Coalition=opposing,Color=Red")
    );
    assert!(
        text.contains("#7.500\n0,Event=Message|2|=<b>\"\\,&__ destroyed by Gunner"),
        "{text}"
    );
    assert_eq!(text.matches("Event=Destroyed|").count(), 3);
    let last_frames = text.split_once("#18.000\n").unwrap().1;
    assert!(
        last_frames
            .split_once("#19.000")
            .unwrap()
            .0
            .ends_with("\n-1\n")
    );
    let times = text
        .lines()
        .filter_map(|line| line.strip_prefix('#')?.parse::<f64>().ok());
    assert!(times.is_sorted_by(|a, b| a < b));

    folder
        .run(&words("export duel.pcap -o d.kml"))
        .fails(2, &[".acmi, .csv or .geojson"]);
    folder
        .run(&words("export none.pcap -o d.acmi"))
        .fails(1, &["none.pcap"]);
    assert_eq!(folder.read("d.acmi"), text);
}

#[test]
fn geojson_has_a_line_with_its_times_for_each_entity() {
    let folder = duel_folder();
    folder
        .run(&words("export duel.pcap -o d.geojson --period 2s"))
        .ok();
    let tracks: Value = serde_json::from_str(&folder.read("d.geojson")).unwrap();
    let [gunner, .., mover] = list(&tracks, "features") else {
        panic!("{tracks}");
    };
    assert_eq!(gunner["properties"]["times"].to_string(), "[0.0,16.0]");
    let (times, points) = (
        list(&mover["properties"], "times"),
        list(&mover["geometry"], "coordinates"),
    );
    assert_eq!((times.len(), points.len()), (11, 11));
    for (time_s, point) in times.iter().zip(points) {
        let east_m = 10.0 * time_s.as_f64().unwrap() - 1_000.0;
        assert_near(&point[0], PLACE.lon_deg + east_m / DEGREE_M, 1.0 / DEGREE_M);
        assert_near(&point[1], PLACE.lat_deg, 1e-5);
    }
}

#[test]
fn the_csv_of_a_journal_has_the_runs_own_true_states() {
    let folder = Folder::new();
    journal(&folder, FIGHT, &["step 30s"]);
    folder.run(&words("export run.cgfj -o again.csv")).ok();
    let (truth, again) = (folder.read("run.csv"), folder.read("again.csv"));
    let later = |text: &str| {
        let rows = text.lines().filter(|row| !row.starts_with("0,"));
        Vec::from_iter(rows.map(|row| Vec::from_iter(row.split(',').take(11)).join(",")))
    };
    assert!(later(&truth).len() > 200);
    assert_eq!(later(&again), later(&truth));
}

#[test]
#[ignore = "needs CGF_TEST_PYTHON with pyacmi, and CGF_TEST_DATA"]
fn pyacmi_reads_the_right_places_and_times() {
    let folder = duel_folder();
    let read = |file: &str| {
        folder.run(&["export", file, "-o", "out.acmi"]).ok();
        python(&folder, "read_acmi.py", &["out.acmi"])
    };
    let duel = read("duel.pcap");
    assert_eq!(duel["objects"].as_object().unwrap().len(), 5);
    assert_eq!(duel["objects"]["7:8:1"]["removed"], 18.0);
    // This reader keeps the backslash before a comma.
    assert_eq!(duel["objects"]["7:8:2"]["callsign"], "=<b>\"\\,&__");
    let places = list(&duel["objects"]["7:8:5"], "places").iter();
    let places = Vec::from_iter(places.filter(|it| it[0].as_f64().unwrap().fract() == 0.0));
    assert_eq!(places.len(), 21);
    for place in places {
        let east_m = 10.0 * place[0].as_f64().unwrap() - 1_000.0;
        assert_near(&place[1], PLACE.lat_deg, 1e-5);
        assert_near(&place[2], PLACE.lon_deg + east_m / DEGREE_M, 1.0 / DEGREE_M);
        // The geoid is about 47 m above the ellipsoid in northern Bavaria.
        assert_near(&place[3], PLACE.alt_m - 47.0, 1.0);
        assert_near(&place[4], 90.0, 0.1);
    }

    let battle = read(&data("captures/battle-v5.pcap"));
    assert_eq!(battle["reference"], "1970-01-01T00:00:00");
    let objects = battle["objects"].as_object().unwrap();
    assert_eq!(
        objects
            .values()
            .filter(|it| it["removed"].is_null())
            .count(),
        9
    );
    for place in objects.values().flat_map(|it| list(it, "places")) {
        assert_near(&place[1], 36.01, 0.015);
        assert_near(&place[2], -122.985, 0.02);
    }
}
