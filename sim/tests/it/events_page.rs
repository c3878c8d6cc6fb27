//! The manual's page about events and codes says what the program's tables say.

use std::path::Path;

use cgf_terrain::RouteError;

#[test]
fn the_page_is_the_one_that_the_tables_give() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/events.md");
    if std::env::var_os("CGF_UPDATE_DOCS").is_some() {
        std::fs::write(&path, cgf_sim::events_manual()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == cgf_sim::events_manual(),
        "run `CGF_UPDATE_DOCS=1 cargo test -p cgf-sim --test it events_page`"
    );
}

#[test]
fn the_codes_of_the_planner_and_of_the_built_in_behaviours_are_listed() {
    let at = [0.0; 2];
    let errors = [
        RouteError::OutsideArena(at),
        RouteError::StartBlocked(at, ""),
        RouteError::GoalBlocked(at, ""),
        RouteError::Unreachable(at),
        RouteError::TooFar,
    ];
    let mut codes = Vec::from(errors.map(|error| error.code().to_owned()));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/agents/behaviors");
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        // The code is the second quoted text of `fail('reason', 'code')`.
        let calls = text.split("fail(").skip(1);
        let calls = calls.filter_map(|rest| rest.lines().next()?.split('\'').nth(3));
        codes.extend(calls.map(str::to_owned));
    }
    assert!(codes.len() > 10, "{codes:?}");
    let page = cgf_sim::events_manual();
    let (_, table) = page.split_once("## Codes").unwrap();
    for code in codes {
        assert!(table.contains(&format!("| `{code}` |")), "{code}");
    }
}
