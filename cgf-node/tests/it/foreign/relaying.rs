//! Radios, aggregates and reliable requests through `inspect`, `replay` and the gateway.

use std::collections::BTreeSet;

use super::packing::{Heard, Pack, SITE, State, aggregate, speech, transmitter};
use crate::harness::{Folder, free_port};
use crate::wire::{PLACE, Peer, capture, json_lines, wait_for_log, words};

/// A tank's state, and then one PDU of each family.
fn pdus(version: u8) -> Vec<Vec<u8>> {
    let at = PLACE.to_geocentric();
    let stop = Pack::default()
        .shorts(&[SITE, 1, 0, SITE, 1, 1])
        .longs(&[0, 0, 0x0102_0000, 5]);
    let tank = State::opposing(1, "1.1.222.1.2.1", at).pdu();
    let mut pdus = vec![tank, transmitter(at), speech(), aggregate(at), stop.pdu(54)];
    pdus.iter_mut().for_each(|pdu| pdu[0] = version);
    pdus
}

fn write_capture(folder: &Folder, version: u8) {
    folder.write(
        "c.pcap",
        capture(pdus(version).into_iter().map(|pdu| (0.0, pdu))),
    );
}

#[test]
fn inspect_shows_their_fields_and_filters_them_by_entity() {
    for version in [6, 7] {
        let folder = Folder::new();
        write_capture(&folder, version);
        let text = folder.run(&words("inspect c.pcap --json")).ok();
        for phrase in ["T-72", "45500000", "2 Coy", "\"request\":5"] {
            assert!(text.contains(phrase), "no {phrase} in {text}");
        }
        let of_tank = json_lines(
            &folder
                .run(&words("inspect c.pcap --json --entity 9:1:1,9:1:500"))
                .ok(),
        );
        let types: Vec<_> = of_tank
            .iter()
            .map(|pdu| pdu["type"].as_u64().unwrap())
            .collect();
        // A request of an exercise manager is about no entity.
        assert_eq!(types, [1, 25, 26, 33]);
        assert_eq!(
            folder
                .run(&words("inspect c.pcap --json --entity 9:1:7"))
                .ok(),
            ""
        );
    }
}

#[test]
fn each_copy_of_a_multiplied_capture_has_its_own_radio_and_aggregate() {
    for version in [6, 7] {
        let (folder, peer) = (Folder::new(), Peer::new());
        write_capture(&folder, version);
        let line = format!(
            "replay c.pcap --multiply 3 --set network.address={}",
            peer.address()
        );
        folder.run(&words(&line)).ok();
        let heard: Vec<_> = peer.drain().into_iter().map(Heard).collect();
        let ids = |pdu_type, offset| -> BTreeSet<_> {
            let those = heard.iter().filter(|it| it.pdu_type() == pdu_type);
            those.map(|it| it.id(offset)).collect()
        };
        let tanks = ids(1, 12);
        assert_eq!((tanks.len(), ids(33, 12).len()), (3, 3));
        assert_eq!(
            [ids(25, 12), ids(26, 12), ids(33, 132)],
            [(); 3].map(|()| tanks.clone())
        );
    }
}

#[test]
fn they_cross_a_gateway_between_versions_6_and_7() {
    let (folder, ports, peers) = (
        Folder::new(),
        [free_port(), free_port()],
        [Peer::new(), Peer::new()],
    );
    let side = |nth: usize| {
        let (port, address, version) = (ports[nth], peers[nth].address(), 6 + nth);
        format!("port = {port}\naddress = '{address}'\nprotocol = 'dis{version}'\n")
    };
    folder.write("g.toml", format!("[a]\n{}[b]\n{}", side(0), side(1)));
    let gateway = folder.spawn(folder.command(&words("gateway --config g.toml --duration 2m")));
    wait_for_log(&gateway, "[b] sending");
    for (from, to) in [(0, 1), (1, 0)] {
        for mut pdu in pdus(6 + from as u8) {
            // Each side has an application of its own, or the gateway would suspect a loop.
            pdu[15] += from as u8;
            peers[from].send(ports[from], &pdu);
            let crossed = peers[to].receive();
            assert_eq!(
                (crossed[0], crossed[2], &crossed[12..]),
                (6 + to as u8, pdu[2], &pdu[12..])
            );
        }
    }
}
