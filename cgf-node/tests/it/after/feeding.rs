//! The live feeds, over real sockets on loopback.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use cgf_pdu::Force;

use super::{HOSTILE, after_phrase, parked, python};
use crate::harness::{Folder, Node, PATIENCE, data, eventually, free_port};
use crate::wire::{PLACE, Peer, assert_near, state_at, words};

const GREETING: &str = "XtraLib.Stream.0\nTacview.RealTimeTelemetry.0\n";

/// A node whose `Scout` sees a remote enemy 500 m away, and not our `Hidden`, which is 8 km away.
fn bridge<'a>(folder: &'a Folder, settings: &str) -> Node<'a> {
    let scenario = format!(
        r#"visibility = 3000
        terrain = {{ center = "{}N,{}E" }}
        entity = [
          {{ name = "Scout", type = "truck", at = "9500,10000", heading = 90 }},
          {{ name = "Hidden", type = "truck", at = "1000,10000", force = "opposing" }},
        ]"#,
        PLACE.lat_deg, PLACE.lon_deg
    );
    folder.write("s.toml", scenario);
    let port = free_port();
    let node = folder.node(port, 1990, &words(&format!("s.toml {settings}")));
    Peer::new().send(
        port,
        &state_at(0.0, parked(1, 0.0, Force::OPPOSING, HOSTILE)),
    );
    node
}

fn attribute<'a>(event: &'a str, name: &str) -> &'a str {
    let rest = event.split_once(&format!(" {name}=\"")).unwrap().1;
    rest.split_once('"').unwrap().0
}

/// The latest event of each callsign, once the events suit `is_enough`.
fn gather(
    receiver: &Peer,
    is_enough: impl Fn(&BTreeMap<String, String>) -> bool,
) -> BTreeMap<String, String> {
    let mut events = BTreeMap::new();
    eventually("the events", || {
        let event = String::from_utf8(receiver.receive()).unwrap();
        events.insert(attribute(&event, "callsign").to_owned(), event);
        is_enough(&events).then_some(())
    });
    events
}

#[test]
fn cot_has_the_truth_or_only_what_a_force_knows() {
    let (folder, receiver) = (Folder::new(), Peer::new());
    let settings = format!(
        "--set cot.address={} --set cot.period=200ms",
        receiver.address()
    );
    let node = bridge(&folder, &settings);
    let truth = gather(&receiver, |events| events.len() == 3);
    node.stop().ok();
    let types = Vec::from_iter(
        truth
            .iter()
            .map(|(callsign, it)| (&callsign[..], attribute(it, "type"))),
    );
    let escaped = "=&lt;b&gt;&quot;,&amp;|\\";
    assert_eq!(
        types,
        [
            (escaped, "a-h-G-E-V-A-T"),
            ("Hidden", "a-h-G-E-V-U"),
            ("Scout", "a-f-G-E-V-U")
        ]
    );
    assert_eq!(
        attribute(&truth[escaped], "lat"),
        format!("{:.7}", PLACE.lat_deg)
    );
    assert!(
        truth
            .values()
            .all(|it| attribute(it, "how") == "m-s" && it.contains("<remarks>SIMULATED"))
    );

    receiver.drain();
    let _node = bridge(&folder, &format!("{settings} --set cot.force=friendly"));
    let is_identified = |event: &String| attribute(event, "type") == "a-h-G-E-V-A-T";
    let picture = gather(&receiver, |events| events.values().any(is_identified));
    assert_eq!(Vec::from_iter(picture.keys()), ["Contact 7:8:1", "Scout"]);
}

#[test]
#[ignore = "needs CGF_TEST_PYTHON with taky, pytak and lxml, and CGF_TEST_DATA"]
fn cot_passes_the_schema_and_reaches_pytak_through_taky() {
    let (folder, receiver) = (Folder::new(), Peer::new());
    for (force, count) in [("", 3), ("--set cot.force=friendly", 2)] {
        let node = bridge(
            &folder,
            &format!("--set cot.address={} {force}", receiver.address()),
        );
        for (nth, event) in gather(&receiver, |events| events.len() == count)
            .values()
            .enumerate()
        {
            folder.write(&format!("{count}-{nth}.xml"), event);
        }
        node.stop().ok();
        receiver.drain();
    }
    // The node starts before the server, and must keep trying.
    let port = free_port().to_string();
    let _node = bridge(
        &folder,
        &format!("--set cot.address=tcp://127.0.0.1:{port}"),
    );
    let tracks = python(
        &folder,
        "read_cot.py",
        &[&port, &data("cot/event.xsd"), "3"],
    );
    assert_eq!(tracks["Scout"]["type"], "a-f-G-E-V-U");
    let remote = &tracks[HOSTILE];
    assert!(remote["how"] == "m-s" && remote["remarks"].as_str().unwrap().starts_with("SIMULATED"));
    for (key, degrees) in [("lat", PLACE.lat_deg), ("lon", PLACE.lon_deg)] {
        assert_near(
            &remote[key].as_str().unwrap().parse().unwrap(),
            degrees,
            1e-6,
        );
    }
}

/// A client that has exchanged greetings.
fn tacview(node: &Node) -> BufReader<TcpStream> {
    let address = after_phrase("Tacview can connect to ", || node.process.log());
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    write!(stream, "{GREETING}Tester\n0\0").unwrap();
    let (mut reader, mut greeting) = (BufReader::new(stream), Vec::new());
    reader.read_until(0, &mut greeting).unwrap();
    assert_eq!(greeting, format!("{GREETING}cgf-node\n\0").as_bytes());
    reader
}

fn read_until(reader: &mut impl BufRead, phrase: &str) -> String {
    let mut text = String::new();
    eventually(phrase, || {
        let start = text.len();
        (0..1_000).find(|_| {
            reader.read_line(&mut text).unwrap() == 0 || text[start..].contains(phrase)
        })?;
        text.contains(phrase).then_some(())
    });
    text
}

#[test]
fn tacview_is_greeted_and_told_of_local_and_remote_entities() {
    let folder = Folder::new();
    let node = bridge(&folder, "--set tacview.listen=127.0.0.1:0");
    let mut client = tacview(&node);
    let text = read_until(&mut client, "Registration=7:8:1");
    assert!(text.starts_with("FileType=text/acmi/tacview\n") && text.contains("CallSign=Scout"));
    assert!(
        text.contains(&format!("T={:.7}|{:.7}|", PLACE.lon_deg, PLACE.lat_deg)),
        "{text}"
    );
    node.ctl("damage Scout destroyed").ok();
    read_until(&mut client, "0,Event=Destroyed|1|");
    node.ctl("remove Hidden").ok();
    read_until(&mut client, "\n-2\n");

    let mut stranger = TcpStream::connect(client.get_ref().peer_addr().unwrap()).unwrap();
    stranger.write_all(b"GET / HTTP/1.1\r\n\r\n\0").unwrap();
    let mut answer = String::new();
    stranger.read_to_string(&mut answer).unwrap();
    assert!(!answer.contains("FileType"));
}

#[test]
fn readers_that_stall_hold_up_neither_the_node_nor_another_reader() {
    let (folder, server) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    folder.write(
        "s.toml",
        "crowd = [{ prefix = 'T', type = 'truck', count = 3000 }]",
    );
    let line = format!(
        "s.toml --set tacview.listen=0 --set tacview.period=100ms --set cot.period=100ms --set cot.address=tcp://{}",
        server.local_addr().unwrap()
    );
    let node = folder.node(free_port(), 1990, &words(&line));
    let (_stalled_server, _stalled_client) = (server.accept().unwrap(), tacview(&node));
    // The feed gives up on a server only when a write has been blocked for a long time.
    crate::wire::wait_for_log(&node.process, "will keep trying");
    node.ctl("create Late truck 5,5").ok();
    read_until(&mut tacview(&node), "CallSign=Late");
    assert_eq!(node.ask("status")["skipped"], 0.0);
    node.stop().ok();
}

#[test]
fn the_feeds_are_off_unless_set_and_bad_settings_are_refused() {
    let folder = Folder::new();
    let log = bridge(&folder, "").stop().stderr;
    assert!(
        !log.contains("Tacview") && !log.contains("Cursor on Target"),
        "{log}"
    );
    for (setting, cause) in [
        ("cot.address=tls://127.0.0.1:8089", "TLS is not spoken"),
        ("cot.address=127.0.0.1", "udp://HOST:PORT"),
        ("cot.force=bleu", "bleu"),
        ("tacview.period=1ms", "100ms"),
    ] {
        let key = setting.split('=').next().unwrap();
        folder
            .run(&["run", "--duration", "1s", "--set", setting])
            .fails(1, &[key, cause]);
    }
}
