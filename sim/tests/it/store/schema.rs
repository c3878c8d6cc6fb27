//! The stored schema against its committed listings, one for each version of each section.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use cgf_sim::Saved;

use super::fixtures;
use super::tracer::{Shape, shape_at};

const REGENERATE: &str = "CGF_WRITE_SCHEMA=1 cargo test -p cgf-sim --test it store::schema";

/// An indented outline with no Rust names, so that it changes only when the stored shape does.
#[derive(Default)]
struct Listing {
    text: String,
    /// Where each struct and enum was first listed.
    listed: HashMap<String, String>,
}

impl Listing {
    fn add(&mut self, path: &[usize], names: &[&str], label: &str) {
        let (mut path, mut kind) = (path.to_vec(), String::new());
        let shape = loop {
            match shape_at::<Saved>(&path) {
                Shape::Option => kind += "optional ",
                Shape::List => kind += "list of ",
                shape => break shape,
            }
            path.push(0);
        };
        let names = [names, &[label]].concat();
        let numbers = |count: usize| (0..count).map(|number| number.to_string()).collect();
        let part = |number| [&path[..], &[number]].concat();
        let (what, parts): (String, Vec<String>) = match &shape {
            Shape::Struct(identity, _) | Shape::Enum(identity, _)
                if self.listed.contains_key(identity) =>
            {
                (format!("as {}", self.listed[identity]), Vec::new())
            }
            Shape::Struct(identity, parts) | Shape::Enum(identity, parts) => {
                if !identity.is_empty() {
                    self.listed.insert(identity.clone(), names.join("."));
                }
                let what = if matches!(shape, Shape::Enum(..)) {
                    "one of"
                } else {
                    "struct"
                };
                (what.into(), parts.iter().map(|it| it.to_string()).collect())
            }
            Shape::Tuple(count) => match shape_at::<Saved>(&part(0)) {
                first @ Shape::Plain(name)
                    if (1..*count).all(|it| shape_at::<Saved>(&part(it)) == first) =>
                {
                    (format!("{count} x {name}"), Vec::new())
                }
                _ => ("tuple".into(), numbers(*count)),
            },
            Shape::Map => ("map".into(), vec!["key".into(), "value".into()]),
            Shape::Plain(name) => (name.to_string(), Vec::new()),
            Shape::Option | Shape::List => unreachable!("the loop has passed these"),
        };
        self.text += &format!("{}{label}: {kind}{what}\n", "  ".repeat(names.len() - 1));
        // The order of fields and variants is not stored.
        let mut parts: Vec<_> = parts.iter().zip(0..).collect();
        parts.sort();
        for (label, number) in parts {
            self.add(&part(number), &names, label);
        }
    }
}

fn names(path: &[usize]) -> impl Iterator<Item = (usize, &'static str)> + use<> {
    let (Shape::Struct(_, names) | Shape::Enum(_, names)) = shape_at::<Saved>(path) else {
        panic!("{path:?} has no named parts");
    };
    names.iter().copied().enumerate()
}

/// The text of each listing, by the name of its file.
fn listings() -> BTreeMap<String, String> {
    let (mut all, mut format_1) = (BTreeMap::new(), Listing::default());
    for (top, key) in names(&[]) {
        if key != "sections" {
            format_1.add(&[top], &[], key);
            continue;
        }
        for (section, name) in names(&[top]) {
            for (version, tag) in names(&[top, section]) {
                let mut listing = Listing::default();
                listing.add(&[top, section, version], &[], name);
                all.insert(format!("{name}.{tag}.txt"), listing.text);
            }
        }
    }
    all.insert("format-1.txt".to_owned(), format_1.text);
    all
}

/// Whether every line of `old` is still there. The fixtures show that what is new may be absent.
fn has_only_grown(old: &str, new: &str) -> bool {
    let mut lines = new.lines();
    old.lines().all(|kept| lines.any(|line| line == kept))
}

#[test]
fn every_section_is_stored_as_its_listing_says() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/store/schema");
    let is_draft = fixtures().join("format-2/draft").exists();
    let may_write = std::env::var_os("CGF_WRITE_SCHEMA").is_some();
    let (listings, mut faults) = (listings(), Vec::new());
    for (name, text) in &listings {
        let committed = fs::read_to_string(folder.join(name)).ok();
        if committed.as_ref() == Some(text) {
            continue;
        }
        let is_frozen = (committed.as_ref())
            .is_some_and(|old| name == "format-1.txt" || !(is_draft || has_only_grown(old, text)));
        if may_write && !is_frozen {
            fs::write(folder.join(name), text).unwrap();
            continue;
        }
        let old = committed.unwrap_or_default();
        let same = old
            .lines()
            .zip(text.lines())
            .take_while(|(old, new)| old == new)
            .count();
        let [was, is] = [&old, text].map(|text| text.lines().nth(same).unwrap_or("").trim());
        let advice = match is_frozen {
            true => {
                "Users have files of this version. Leave it as it was: give the section's row in \
                store/sections.rs the next version and an upgrade step from this one"
            }
            false => "See that each new field has a default, and that store/upgrade/ makes it",
        };
        faults.push(format!(
            "{name}:{}: `{was}` is now `{is}`.\n{advice}, and then run\n    {REGENERATE}",
            same + 1
        ));
    }
    for file in fs::read_dir(&folder).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        match listings.contains_key(&name) {
            true => {}
            false if may_write && is_draft => fs::remove_file(folder.join(name)).unwrap(),
            false => faults.push(format!(
                "{name} can no longer be read. If no release has written it, run\n    {REGENERATE}"
            )),
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}
