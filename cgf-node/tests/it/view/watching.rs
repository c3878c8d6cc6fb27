//! Frames over HTTP, and browsers that stall.

use serde_json::{Value, json};

use super::{Page, site};
use crate::wire::words;

const CROWD: &str = "[terrain]\ncenter = \"0N,3E\"\nsize = 4000\n\
                     [[crowd]]\nprefix = \"T\"\ntype = \"t72\"\ncount = 300\n";

fn wish(after: &Value) -> Value {
    json!({"after": after, "view": {"center": [2000, 2000], "pixel_m": 5, "pixels": [1000, 1000]}})
}

#[test]
fn a_browser_that_stalls_holds_nothing_up_and_is_resynchronised() {
    let folder = site(&[("scenario.toml", CROWD)]);
    let page = Page::open(&folder, &[]);
    let frame = |after: &Value| page.call("frame", wish(after)).unwrap();
    let count = |frame: &Value| frame["symbols"].as_object().map_or(0, |it| it.len());
    let first = frame(&Value::Null);
    assert_eq!((count(&first), &first["whole"]), (300, &json!(true)));
    let second = frame(&first["frame"]);
    assert_eq!((count(&second), &second["whole"]), (0, &json!(false)));

    // Its next frame is made and never read, and so are those of forty others.
    let path = format!("/{}/api/frame", page.token);
    let _stalled: Vec<_> = (0..41)
        .map(|_| page.begin(&path, "", Some(&wish(&second["frame"]))))
        .collect();
    page.node.ask("remove T1");
    page.node.ctl("--wait heading T2 90").ok();
    frame(&Value::Null);

    let again = frame(&second["frame"]);
    assert_eq!((count(&again), &again["whole"]), (299, &json!(true)));
    assert!(
        again["events"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["event"] == "removed")
    );
    assert_eq!(page.node.stop().status, Some(0));
}

#[test]
fn the_cursor_has_a_place_on_earth_and_tiles_end_at_the_arena() {
    let folder = site(&[("scenario.toml", CROWD)]);
    let page = Page::open(&folder, &[]);
    // UTM zone 31 has its false easting of 500 km at 3°E, where its scale is 0.9996.
    let place = |x: f64, y: f64| page.call("place", json!({"center": [x, y]})).unwrap();
    assert_eq!(place(2000.5, 2000.0)["mgrs"], "31NEA0000000000");
    assert_eq!(place(3000.0, 4000.0)["mgrs"], "31NEA0099901999");
    let tile = tiny_skia::Pixmap::decode_png(&page.get("tiles/2/3/3").body).unwrap();
    assert_eq!((tile.width(), tile.height()), (256, 256));
    for outside in ["2/4/0", "127/0/0", "-128/0/0", "11/4294967295/0"] {
        assert_eq!(
            page.get(&format!("tiles/{outside}")).status,
            404,
            "{outside}"
        );
    }
}

#[test]
fn a_restored_scenarios_areas_reach_an_open_page() {
    let area = "[[area]]\nname = 'Ford'\npolygon = ['0,0', '9,9']\n";
    let other = format!("{CROWD}{area}");
    let folder = site(&[("scenario.toml", CROWD), ("other.toml", &other)]);
    let line = "simulate site/other.toml --duration 1s --checkpoint c";
    folder.run(&words(line)).ok();
    let page = Page::open(&folder, &[]);
    let first = page.call("frame", wish(&Value::Null)).unwrap();
    page.node.ask("restore c");
    let second = page.call("frame", wish(&first["frame"])).unwrap();
    assert_eq!(second["ground"]["areas"][0]["name"], "Ford");
}
