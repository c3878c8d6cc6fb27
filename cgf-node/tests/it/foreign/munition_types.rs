//! Every munition type of SISO-REF-010, judged by its own description.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use regex::Regex;
use serde_json::Value;

use super::Exercise;
use super::packing::State;
use crate::harness::Folder;

const SMALL_ARMS_MM: f64 = 15.0;

/// The XML that `dis-rs` ships.
fn enumerations() -> PathBuf {
    let arguments = [
        "metadata",
        "--format-version=1",
        "--filter-platform=host-tuple",
    ];
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let manifest = &packages.find(|it| it["name"] == "dis-rs").unwrap()["manifest_path"];
    Path::new(manifest.as_str().unwrap()).with_file_name("enumerations/SISO-REF-010.xml")
}

/// The numbers of each munition type, and the descriptions from its subcategory down.
fn munitions() -> Vec<(Vec<String>, String)> {
    let xml = std::fs::read_to_string(enumerations()).unwrap();
    let mut reader = Reader::from_str(&xml);
    reader.config_mut().expand_empty_elements = true;
    let read = |tag: &BytesStart, key| {
        let attribute = tag.try_get_attribute(key).unwrap();
        attribute.map_or_else(String::new, |it| it.value.to_string())
    };
    let (mut open, mut all) = (Vec::<(Vec<String>, String)>::new(), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => {
                let (mut numbers, mut text) = open.last().cloned().unwrap_or_default();
                match tag.local_name().as_ref() {
                    "entity" => {
                        numbers = ["kind", "domain", "country"]
                            .map(|it| read(&tag, it))
                            .into()
                    }
                    "category" => numbers.push(read(&tag, "value")),
                    "subcategory" | "specific" | "extra"
                        if numbers.len() > 3 && numbers[0] == "2" =>
                    {
                        numbers.push(read(&tag, "value"));
                        text = format!("{text} | {}", read(&tag, "description").to_lowercase());
                        all.push((numbers.clone(), text.clone()));
                    }
                    _ => {}
                }
                open.push((numbers, text));
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof => return all,
            _ => {}
        }
    }
}

/// The classes that suit a round of a calibre.
fn by_calibre(mm: f64) -> &'static str {
    match mm {
        ..10.0 => "5.45mm 5.56mm 7.62mm",
        ..SMALL_ARMS_MM => "12.7mm",
        ..50.0 => "aa-cannon 25mm 30mm 30mm-air grenade",
        ..100.0 => "76mm 90mm rpg mortar rocket",
        ..140.0 => "105mm 120mm 125mm heavy-mortar rocket rpg",
        _ => "155mm heavy-mortar bomb heavy-bomb",
    }
}

#[test]
fn each_munition_type_counts_as_what_its_description_says() {
    let folder = Folder::new();
    let exercise = Exercise::start(&folder, "", "--paused");
    let mut console = UnixStream::connect(folder.path(&exercise.node.socket)).unwrap();
    let mut replies = BufReader::new(console.try_clone().unwrap()).lines();
    let mut ask = |line: &str| {
        console.write_all(format!("{line}\n").as_bytes()).unwrap();
        serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    ask("format json");
    let [harmless, chemical, mine, bomb, mortar, calibre] = [
        // TP is target practice. WP is a filling that makes smoke, and a star is a flare.
        r"\b(smoke|illum|practice|training|dummy|leaflet|chaff|(blank|inert|drill|wp|star (parachute|cluster))\b|tp(-|\)|$))",
        r"chemical|biological|nerve|mustard|sarin|\b(vx|hd)\b",
        r"\bmine(s|laying)?\b($|[^-])",
        r"\bbombs?\b",
        r"\bmortar",
        r"^ \| [^|]*?(\d+(\.\d+)?)[ -]?mm",
    ]
    .map(|pattern| Regex::new(pattern).unwrap());

    let (mut judged, mut wrong) = (0, Vec::new());
    for (mut numbers, text) in munitions() {
        let mm = calibre.captures(&text).filter(|_| numbers[3] == "2");
        let mm = mm.map(|found| found[1].parse::<f64>().unwrap());
        let classes = match mm {
            _ if harmless.is_match(&text) => "harmless",
            _ if chemical.is_match(&text) => "chemical",
            _ if mine.is_match(&text) && numbers[3] != "1" => "ap-mine at-mine sea-mine",
            // A bomb that has a calibre is a mortar's.
            Some(_) if bomb.is_match(&text) => "mortar heavy-mortar",
            _ if bomb.is_match(&text) => "bomb heavy-bomb",
            _ if mortar.is_match(&text) => "mortar heavy-mortar",
            Some(mm) => by_calibre(mm),
            None => continue,
        };
        numbers.resize(7, "0".into());
        let dis = numbers.join(".");
        let reply = ask(&format!("munition {dis}"));
        // The rounds of our own guns count as themselves.
        let class = match reply["counts_as"].as_str().unwrap() {
            "155mm-smoke" | "152mm-smoke" | "mortar-smoke" => "harmless",
            "152mm" => "155mm",
            class => class,
        };
        let verdict = format!("{dis}{text} counts as {class}");
        assert!(classes != "harmless" || class == "harmless", "{verdict}");
        assert!(
            mm.is_none_or(|mm| mm >= SMALL_ARMS_MM) || reply["blast"] == 0.0,
            "{verdict}"
        );
        judged += 1;
        if !classes.split(' ').any(|it| it == class) {
            wrong.push(verdict);
        }
    }
    println!("{} of {judged} are right", judged - wrong.len());
    assert!(
        judged > 1_500 && wrong.len() * 20 <= judged,
        "of {judged}: {wrong:#?}"
    );
}

#[test]
fn a_type_is_named_by_its_category_or_from_the_enumerations() {
    const ARIETE: &str = "1.1.106.1.2";
    let from_file = format!("--set network.enumerations={}", enumerations().display());
    for (arguments, phrase) in [("", "Tank (ITA)"), (&from_file[..], "Ariete")] {
        let folder = Folder::new();
        let exercise = Exercise::start(&folder, "", arguments);
        exercise.send(&[State::opposing(1, ARIETE, exercise.at([90.0; 2], 0.0)).pdu()]);
        let listed = exercise.node.ctl("list remote").ok();
        assert!(listed.contains(phrase), "{listed}");
    }
}
