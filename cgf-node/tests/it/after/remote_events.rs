//! Other simulators' entities are in a node's events and true states.

use cgf_pdu::{Appearance, Force, Frame, Frames, Pdu};

use super::{HOSTILE, columns, duel, parked, with};
use crate::harness::{Folder, eventually, free_port};
use crate::wire::{PLACE, Peer, json_lines, state_at, words};

fn scenario(entities: &str) -> String {
    let center = format!("{}N,{}E", PLACE.lat_deg, PLACE.lon_deg);
    format!("terrain = {{ center = \"{center}\", size = 10000 }}\nentity = [{entities}]")
}

#[test]
fn shots_losses_arrivals_and_departures_are_events() {
    let (folder, port, peer) = (Folder::new(), free_port(), Peer::new());
    folder.write("s.toml", scenario(""));
    let line =
        "s.toml --events e.jsonl --set tracker.timeout=3s --set tracker.stationary_timeout=3s";
    let node = folder.node(port, 1990, &words(line));
    for (_, datagram) in duel() {
        peer.send(port, &datagram);
    }
    eventually("the tracks to end", || {
        let status = node.ask("status");
        (status["tracks_started"] == 5 && status["remote_entities"] == 0).then_some(())
    });
    node.stop().ok();
    let events = json_lines(&folder.read("e.jsonl"));
    let of = |kind: &str, keys| columns(events.iter().filter(|it| it["event"] == kind), keys);
    assert_eq!(
        of("remote_appeared", &["entity", "id", "force"])[0],
        "Gunner 7:8:1 friendly"
    );
    assert_eq!(of("remote_appeared", &["id"]).len(), 5);
    assert_eq!(
        of("remote_fired", &["shooter", "target_id", "range"]),
        [
            "Gunner 7:8:2 1500.0",
            "Gunner 7:8:2 1500.0",
            "Gunner 7:8:3 400.0"
        ]
    );
    assert_eq!(
        of("remote_detonated", &["event_id", "result"]),
        ["7:8:1 3", "7:8:2 1", "7:8:3 1"]
    );
    assert_eq!(
        of("remote_damaged", &["entity", "damage"]),
        ["Friend mobility"]
    );
    assert_eq!(
        of("remote_destroyed", &["target", "shooter", "event_id"]),
        [
            &format!("{HOSTILE} Gunner 7:8:2"),
            "Friend Gunner 7:8:3",
            "Lone null null"
        ]
    );
    let departures = of("remote_left", &["reason"]);
    assert_eq!(
        departures,
        [
            "deactivated",
            "timed_out",
            "timed_out",
            "timed_out",
            "timed_out"
        ]
    );
    assert!(of("fired", &[]).is_empty() && of("destroyed", &[]).is_empty());
}

#[test]
fn a_trainee_that_our_tank_kills_names_our_tank_and_the_truth_has_both() {
    let (folder, port, peer) = (Folder::new(), free_port(), Peer::new());
    folder.write(
        "s.toml",
        scenario(r#"{ name = "Ours", type = "m1a1", at = "4700,5000", roe = "free" }"#),
    );
    let line = format!(
        "s.toml --events e.jsonl --truth t.csv --truth-remote --truth-details --journal j --set network.address={}",
        peer.address()
    );
    let node = folder.node(port, 1990, &words(&line));
    let trainee = parked(1, 0.0, Force::OPPOSING, HOSTILE);
    peer.send(port, &state_at(0.0, trainee));
    // The trainee's simulator takes the first hit as fatal.
    let is_hit =
        |frame: Frame| matches!(frame.decode(), Ok(Pdu::Detonation(it)) if it.target == trainee.id);
    eventually("a hit", || {
        Frames::new(&peer.receive())
            .flatten()
            .any(is_hit)
            .then_some(())
    });
    peer.send(port, &state_at(1.0, with(trainee, Appearance::DESTROYED)));
    eventually("the wreck's row", || {
        folder.read("t.csv").contains("destroyed").then_some(())
    });
    node.stop().ok();
    let events = json_lines(&folder.read("e.jsonl"));
    let losses = events.iter().filter(|it| it["event"] == "remote_destroyed");
    assert_eq!(columns(losses, &["shooter", "munition"]), ["Ours 120mm"]);

    let truth = folder.read("t.csv");
    let heading = "time,name,x,y,z,lat,lon,alt,heading,speed,fuel";
    assert!(truth.starts_with(&format!("{heading},force,type,unit,damage,id,local\n")));
    let wreck = truth.lines().find(|row| row.contains("destroyed")).unwrap();
    assert!(wreck.contains(r#","'=<b>"",&|\",5000,5000,"#), "{wreck}");
    assert!(wreck.ends_with(",destroyed,7:8:1,false"), "{wreck}");
    // The released columns of our own rows are those of a plain --truth.
    folder
        .run(&words("simulate --journal j --truth plain.csv"))
        .ok();
    let ours = truth
        .lines()
        .filter_map(|row| row.strip_suffix(",friendly,m1a1,,none,1:1990:1,true"));
    let plain = folder.read("plain.csv");
    assert_eq!(
        Vec::from_iter([heading].into_iter().chain(ours)),
        Vec::from_iter(plain.lines())
    );
}
