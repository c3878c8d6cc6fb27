//! Files that fail while the node runs show in `status`, `doctor`, the metrics and the page.

use std::fs::{self, File};
use std::process::Command;

use rustix::fs::{CWD, Mode, mkfifoat};

use super::browser::browse;
use super::{Page, site};
use crate::harness::eventually;
use crate::wire::words;

/// Waits until exactly these parts have failed, in all three reports, and gives the reasons.
fn await_failures(page: &Page, parts: &[&str]) -> String {
    let failures = eventually(&format!("failures of {parts:?}"), || {
        let failures = page.node.ask("status")["failures"].take();
        let found = failures.as_array().into_iter().flatten();
        let is_so = found
            .map(|it| it["part"].as_str().unwrap())
            .eq(parts.iter().copied());
        is_so.then(|| failures.to_string())
    });
    let findings = page.node.ask("doctor")["findings"].to_string();
    let metrics = page.request("/metrics", "", None).text();
    for part in ["recording", "journal", "checkpoint", "terrain"] {
        let has_failed = parts.contains(&part);
        let line = format!(
            "cgf_file_failed{{part=\"{part}\"}} {}\n",
            u8::from(has_failed)
        );
        assert!(metrics.contains(&line), "{metrics}");
        assert_eq!(
            findings.contains(&format!("\"{part}_")),
            has_failed,
            "{findings}"
        );
    }
    failures
}

#[test]
fn each_file_that_fails_is_reported() {
    let folder = site(&[("scenario.toml", "[terrain]\nfile = 't.cgft'\n")]);
    folder
        .run(&words("terrain generate --size 3000 -o site/t.cgft"))
        .ok();
    fs::create_dir(folder.path("kept")).unwrap();
    // A pipe takes writes for as long as it has a reader, as a disk does while it has room.
    let [recording, journal] = ["e", "j"].map(|name| {
        mkfifoat(CWD, folder.path(name), Mode::RWXU).unwrap();
        let mut reader = Command::new("cat");
        reader.arg(folder.path(name));
        folder.spawn(reader)
    });
    let files = words("--events e --journal j --checkpoint kept/c --checkpoint-period 100ms");
    let page = Page::open(&folder, &files);
    await_failures(&page, &[]);

    fs::rename(folder.path("kept"), folder.path("away")).unwrap();
    assert!(await_failures(&page, &["checkpoint"]).contains("kept/c"));
    fs::rename(folder.path("away"), folder.path("kept")).unwrap();
    await_failures(&page, &[]);

    drop((recording, journal));
    page.node.ask("pause");
    await_failures(&page, &["recording", "journal"]);

    let terrain = File::options().write(true).open(folder.path("site/t.cgft"));
    terrain.unwrap().set_len(1_000).unwrap();
    let all = ["recording", "journal", "terrain"];
    assert!(await_failures(&page, &all).contains("cut short: 1000 of"));
    let _ = page.command("create A m1a1 2500,2500");
    assert!(await_failures(&page, &all).contains("patches could not be read"));
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_page_shows_a_recording_that_a_full_disk_has_ended() {
    let tank = "[[entity]]\nname = 'A'\ntype = 't72'\nat = '9,9'\n";
    let folder = site(&[("scenario.toml", tank)]);
    let page = Page::open(&folder, &words("--events /dev/full"));
    browse("health.js", &page.address());
}
