//! The map page in a real Chromium, and the pictures and the pace that it asks the node for.

use std::time::{Duration, Instant};

use serde_json::json;
use tiny_skia::Pixmap;

use super::browser::{browse, browse_with, demo};
use super::{Page, site};
use crate::harness::{Folder, eventually, free_port, shipped};
use crate::wire::words;

const EMPTY: &str = "[terrain]\nsize = 6000\n";

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_page_tells_the_truth_with_a_second_page_and_a_suspended_node() {
    let folder = Folder::new();
    let (node, address) = demo(&folder, free_port(), &["--paused"]);
    browse_with("truth.js", &[&address, &node.id().to_string()]);
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn an_exercise_is_planned_with_the_mouse_and_runs_again_from_its_file() {
    let folder = site(&[("scenario.toml", EMPTY)]);
    let page = Page::open(&folder, &["--paused", "--duration", "2h"]);
    browse("planning.js", &page.address());
    let line = "simulate site/ford.toml --duration 3m --events events.jsonl";
    folder.run(&words(line)).ok();
    let events = folder.read("events.jsonl");
    assert!(
        events.contains(r#""event":"fired","entity":"Blue4-1""#),
        "{events}"
    );
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn every_command_mission_and_type_has_a_form() {
    let scenario = "[[entity]]\nname = 'A'\ntype = 'm1a1'\nat = '500,500'\n\
                    [[unit]]\nname = 'P'\ntemplate = 'm1a1-platoon'\nat = '2000,2000'\n\
                    [[area]]\nname = 'Z'\npolygon = ['0,0', '99,99']\n";
    let folder = site(&[("scenario.toml", scenario)]);
    browse("forms.js", &Page::open(&folder, &["--paused"]).address());
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_order_of_battle_holds_both_sides_of_twenty_thousand() {
    let scenario = std::fs::read_to_string(shipped("scenarios/brigades.toml")).unwrap();
    // Flat ground and no missions make the start quick.
    let scenario = scenario
        .replace("generated", "flat")
        .replace("mission =", "#");
    let folder = site(&[("scenario.toml", &scenario)]);
    browse("brigades.js", &Page::open(&folder, &["--paused"]).address());
}

#[test]
fn a_command_past_its_deadline_is_not_carried_out() {
    let folder = site(&[("scenario.toml", EMPTY)]);
    let page = Page::open(&folder, &[]);
    let now = page.call("pulse", json!(null)).unwrap().as_f64().unwrap();
    let pause =
        |deadline: f64| page.call("command", json!({"line": "pause", "deadline": deadline}));
    assert!(pause(now - 1.0).unwrap_err().starts_with("stale"));
    assert_eq!(page.node.ask("status")["paused"], false);
    pause(now + 600.0).unwrap();
    assert_eq!(page.node.ask("status")["paused"], true);
}

#[test]
fn the_pace_changes_with_no_jump_in_time() {
    let folder = site(&[("scenario.toml", EMPTY)]);
    let page = Page::open(&folder, &["--duration", "24h"]);
    let time = || page.node.ask("status")["time"].as_f64().unwrap();
    let began = Instant::now();
    page.command("pace 500").unwrap();
    eventually("the time to fly", || (time() > 300.0).then_some(()));
    assert!(began.elapsed() < Duration::from_secs(100));
    page.command("pace 0.01").unwrap();
    let (slowed, began) = (time(), Instant::now());
    std::thread::sleep(Duration::from_millis(300));
    let passed = time() - slowed;
    assert!(
        slowed > 300.0 && passed > 0.0 && passed < 0.1 * began.elapsed().as_secs_f64(),
        "{passed}"
    );
}

#[test]
fn the_open_sea_is_drawn_blue() {
    let folder = site(&[("scenario.toml", "[terrain]\nkind = 'sea'\n")]);
    let tile = Page::open(&folder, &[]).get("tiles/2/0/0").body;
    let water = Pixmap::decode_png(&tile).unwrap().pixel(9, 9).unwrap();
    assert!(water.blue() > water.green() && water.green() > water.red());
}

#[test]
fn a_picture_shows_an_aircrafts_height_and_its_radars_reach() {
    let jet =
        "[terrain]\nsize = 400000\n[[entity]]\nname = 'J'\ntype = 'f16c'\nat = '200000,200000'\n";
    let folder = site(&[("scenario.toml", jet)]);
    let page = Page::open(&folder, &["--paused"]);
    // How many of the pixels in a box are of the friendly side's dark blue.
    let blue = |[left, top, right, bottom]: [u32; 4]| {
        page.command("view save a.png center 200000,200000 scale 400000 layers labels")
            .unwrap();
        let picture = Pixmap::load_png(folder.path("site/a.png")).unwrap();
        let pixels = (left..right).flat_map(|x| (top..bottom).map(move |y| (x, y)));
        let colours = pixels.filter_map(|(x, y)| picture.pixel(x, y));
        colours
            .filter(|it| it.blue() > it.red().saturating_add(60))
            .count()
    };
    let (ahead, height) = ([0, 0, 1600, 460], [816, 506, 900, 522]);
    assert!(blue(ahead) > 100);
    page.command("emit J off").unwrap();
    assert!(blue(ahead) == 0 && blue(height) > 50);
    assert!(
        page.command("view save a.png new")
            .unwrap_err()
            .starts_with("file_exists")
    );
}
