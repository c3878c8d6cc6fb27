//! The main job, end to end: real ground, a real capture, and tshark as the judge.

use std::collections::BTreeSet;
use std::process::Command;

use cgf_terrain::Geodetic;

use crate::harness::{Folder, data, eventually, free_port};
use crate::wire::{assert_near, distance_m, words};

/// The fields of each DIS PDU that matches a filter, as tshark reads them.
fn tshark(capture: &str, port: u16, filter: &str, fields: &[&str]) -> Vec<Vec<String>> {
    let mut command = Command::new("tshark");
    command.args([
        "-r",
        capture,
        "-d",
        &format!("udp.port=={port},dis"),
        "-Y",
        filter,
        "-T",
        "fields",
    ]);
    let output = command
        .args(fields.iter().flat_map(|field| ["-e", field]))
        .output()
        .expect("tshark is installed");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let rows = String::from_utf8(output.stdout).unwrap();
    rows.lines()
        .map(|row| row.split('\t').map(str::to_owned).collect())
        .collect()
}

fn location(fields: &[String]) -> [f64; 3] {
    [0, 1, 2].map(|axis| fields[axis].parse().unwrap())
}

#[test]
#[ignore = "needs tshark and CGF_TEST_DATA"]
fn a_tank_is_routed_over_bayreuth_while_a_battle_is_replayed() {
    const PLACE: [&str; 3] = [
        "dis.entity_location.x",
        "dis.entity_location.y",
        "dis.entity_location.z",
    ];
    let (folder, port, battle) = (Folder::new(), free_port(), data("captures/battle-v5.pcap"));
    let tiles =
        ["N49E011", "N50E011"].map(|tile| data(&format!("terrain/bayreuth/{tile}.hgt.zip")));
    let import = format!(
        "terrain import {} -o b.cgft --bounds 49.97N,11.47E 50.05N,11.61E",
        tiles.join(" ")
    );
    folder.run(&words(&import)).ok();
    folder.write("s.toml", "[terrain]\nfile = \"b.cgft\"\n");
    let node = folder.node(port, 77, &words("s.toml --record r.pcap"));
    node.ask("create A11 m1a1 50.0N,11.55E heading 90");
    let order = node.ask("route A11 50.0N,11.551E")["order"].take();
    folder
        .run(&words(&format!(
            "replay {battle} --speed 20 --set network.port={port}"
        )))
        .ok();
    eventually("the whole capture", || {
        (node.ask("status")["pdus_in"] == 759).then_some(())
    });

    let remotes = node.ask("list remote");
    assert_eq!(remotes.as_array().unwrap().len(), 9);
    let id_fields = [
        "dis.entity_id_site",
        "dis.entity_id_application",
        "dis.entity_id_entity",
    ];
    let fixes = tshark(
        &battle,
        3000,
        "dis.pdu_type == 1",
        &[id_fields, PLACE].concat(),
    );
    for remote in remotes.as_array().unwrap() {
        let last = fixes
            .iter()
            .rfind(|fix| remote["id"] == fix[..3].join(":"))
            .unwrap();
        let [lat, lon, alt, speed, age] =
            ["lat", "lon", "alt", "speed", "age"].map(|f| remote[f].as_f64().unwrap());
        let off_m = distance_m(
            Geodetic::new(lat, lon, alt).to_geocentric(),
            location(&last[3..]),
        );
        assert!(
            off_m <= 0.01 + 2.0 * speed * (age + 3.0),
            "{off_m} m off: {remote}"
        );
        assert!(
            (35.99..36.03).contains(&lat)
                && (-123.01..-122.96).contains(&lon)
                && remote["x"].is_null()
        );
    }

    assert_eq!(node.ask(&format!("wait {order}"))["event"], "arrived");
    let tank = node.ask("show A11");
    assert_near(&tank["lon"], 11.551, 1e-6);
    let [z, alt] = ["z", "alt"].map(|field| tank[field].as_f64().unwrap());
    assert!((alt - z - 47.35).abs() < 0.1 && z > 300.0, "{tank}");
    node.stop().ok();

    let capture = folder.path("r.pcap").display().to_string();
    let sizes = [
        "udp.length",
        "dis.pdu_length",
        "dis.num_articulation_params",
        "dis.entity_marking",
        "_ws.malformed",
    ];
    let ours = "udp.payload[0] == 07";
    let sent = tshark(&capture, port, ours, &[&PLACE[..], &sizes].concat());
    assert_eq!(
        sent.len() + 759,
        tshark(&capture, port, "udp", &["frame.number"]).len()
    );
    let shapes: BTreeSet<_> = sent.iter().map(|pdu| pdu[3..].join(" ")).collect();
    assert_eq!(shapes, ["200 192 3 A11 ".to_owned()].into());
    let goal = Geodetic::new(50.0, 11.551, alt).to_geocentric();
    assert!(sent.len() > 3 && distance_m(location(sent.last().unwrap()), goal) < 0.1);
}
