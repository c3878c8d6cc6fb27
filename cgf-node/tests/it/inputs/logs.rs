//! The logs of Open-DIS and KDIS, and PDUs with no length.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::{samples, tool};
use crate::harness::{Finished, Folder};
use crate::wire::{assert_near, json_lines, state_at, tank, words};

/// Writes a record as text.
type Form<'a> = &'a dyn Fn(&Vec<u8>) -> String;

fn summary(folder: &Folder, file: &str) -> Finished {
    folder.run(&["inspect", file, "--summary", "--json"])
}

/// Three datagrams, each after its time in nanoseconds, two seconds apart.
fn records() -> Vec<Vec<u8>> {
    let record = |nth: u16| {
        [
            &(u64::from(nth) * 2_000_000_000).to_be_bytes()[..],
            &state_at(0.0, tank(nth + 1, 0.0)),
        ]
        .concat()
    };
    (0..3).map(record).collect()
}

#[test]
fn each_log_has_its_pdus_and_its_duration() {
    let folder = samples();
    let (start, finish) = (
        &b"# Start, ENCODING_BINARY\r\n"[..],
        &b"# Finish, ENCODING_BINARY\r\n"[..],
    );
    let bare: Vec<_> = records().iter().flat_map(|it| it[8..].to_vec()).collect();
    folder.write("binary.dislog", [start, &bare, finish].concat());
    folder.write(
        "timed.dislog",
        [start, &records().concat(), finish].concat(),
    );
    folder.write("headless.dislog", records().concat());
    // KDIS itself writes the bytes 10 to 15 with one digit.
    folder.write(
        "short-digits.log",
        folder
            .read("hex-lines.log")
            .replace(" 09 ", " a ")
            .replace('\n', "\r\n"),
    );
    for (file, pdus, seconds) in [
        ("first-time-of-day.dislog", 6, 5.0),
        ("bang-comments.dislog", 3, 2.0),
        ("hex-lines.log", 3, 2.0),
        ("short-digits.log", 3, 2.0),
        ("binary.dislog", 3, 0.0),
        ("timed.dislog", 3, 4.0),
        ("headless.dislog", 3, 4.0),
    ] {
        let result = summary(&folder, file);
        assert_eq!(result.stderr, "", "{file}");
        let totals = result.json();
        assert!(
            totals["pdus"] == pdus && totals["malformed"] == 0,
            "{file}: {totals}"
        );
        assert_near(&totals["duration"], seconds, 1e-6);
    }
    folder.write(
        "mangled.dislog",
        [start, String::from_utf8_lossy(&bare).as_bytes()].concat(),
    );
    summary(&folder, "mangled.dislog").fails(1, &["saved its bytes as text", "ENCODING_BASE64"]);
}

#[test]
fn a_cut_last_record_before_the_closing_comment_is_a_warning() {
    let folder = Folder::new();
    let joined = |bytes: &[u8], glue, word: fn(&u8) -> String| {
        bytes.iter().map(word).collect::<Vec<_>>().join(glue)
    };
    let forms: [Form; 3] = [
        &|record| STANDARD.encode(record),
        &|record| joined(record, ",", |byte| (*byte as i8).to_string()),
        &|record| {
            format!(
                "1\n{}",
                joined(&record[8..], " ", |byte| format!("{byte:02x}"))
            )
        },
    ];
    for form in forms {
        let text = records().iter().map(form).collect::<Vec<_>>().join("\n");
        for missing in 40..44 {
            folder.write(
                "cut.log",
                format!("{}\n# Finish\n", &text[..text.len() - missing]),
            );
            let result = summary(&folder, "cut.log");
            assert!(
                result.stderr.contains("is cut off in record 3"),
                "{result:?}"
            );
            let totals = result.json();
            assert!(totals["pdus"] == 2 && totals["malformed"] == 0, "{totals}");
        }
        folder.write("damaged.log", format!("{text}\n*** ***\n{text}\n"));
        summary(&folder, "damaged.log").fails(1, &["record 4 is damaged"]);
    }
}

#[test]
fn a_bundle_of_pdus_with_no_length_is_split() {
    let listed = json_lines(
        &samples()
            .run(&words("inspect length0-bundle.pcap --json"))
            .ok(),
    );
    let types: Vec<&Value> = listed.iter().map(|pdu| &pdu["type"]).collect();
    assert_eq!(types, [2, 3, 1]);
}

#[test]
#[ignore = "needs tshark"]
fn a_recording_has_the_ethernet_addresses_of_its_hosts() {
    let folder = samples();
    folder
        .run(&words(
            "simulate pasted-degrees.toml --duration 1s --record r.pcap",
        ))
        .ok();
    let fields = tool(
        &folder,
        "tshark -r r.pcap -c 1 -T fields -e ip.dst -e eth.dst -e eth.src",
    );
    assert!(
        fields.contains(".255\tff:ff:ff:ff:ff:ff\t02:00:"),
        "{fields}"
    );
}
