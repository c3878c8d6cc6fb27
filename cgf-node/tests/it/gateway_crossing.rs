//! `gateway`, between two loopback ports.

use std::time::Duration;

use cgf_pdu::*;
use cgf_terrain::{Arena, Geodetic};
use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Folder, Running, free_port};
use crate::wire::*;

const SIMNET: &str = "protocol = 'simnet'\n[simnet]\norigin = '50.0N,11.5E'\n";

/// A gateway with a simulator on each side.
struct Rig {
    _folder: Folder,
    process: Running,
    ports: [u16; 2],
    peers: [Peer; 2],
}

impl Rig {
    /// `more` goes on from the table `[b]`.
    fn new(more: &str) -> Self {
        let (folder, ports, peers) = (
            Folder::new(),
            [free_port(), free_port()],
            [Peer::new(), Peer::new()],
        );
        let side = |index: usize| {
            format!(
                "port = {}\naddress = '{}'",
                ports[index],
                peers[index].address()
            )
        };
        folder.write(
            "g.toml",
            format!("[a]\n{}\n[b]\n{}\n{more}", side(0), side(1)),
        );
        let process =
            folder.spawn(folder.command(&words("gateway --config g.toml --json --duration 2m")));
        wait_for_log(&process, "[b] sending");
        Self {
            _folder: folder,
            process,
            ports,
            peers,
        }
    }

    fn send(&self, side: usize, datagram: &[u8]) {
        self.peers[side].send(self.ports[side], datagram);
    }

    /// Sends on one side, and gives the next datagram on the other.
    #[track_caller]
    fn cross(&self, side: usize, datagram: &[u8]) -> Vec<u8> {
        self.send(side, datagram);
        self.peers[1 - side].receive()
    }

    fn totals(self) -> Value {
        self.process.signal(Signal::TERM);
        self.process.finish().json()
    }
}

#[test]
fn versions_and_exercises_are_translated_both_ways() {
    let rig = Rig::new("protocol = 'dis6'\nexercise = 4");
    let as_six = |pdu| encode(Header::new(6, 4, header(0.0).timestamp), pdu);
    let state = Pdu::EntityState(tank(1, 0.0));
    let mut attribute = encode(header(0.0), Pdu::Fire(Fire::default()));
    attribute[2] = 72;
    rig.send(
        0,
        &encode(
            Header {
                exercise: 2,
                ..header(0.0)
            },
            state,
        ),
    );
    rig.send(0, b"junk");
    let bundle = [
        attribute,
        encode(
            Header {
                status: 8,
                ..header(0.0)
            },
            state,
        ),
    ]
    .concat();
    assert_eq!(rig.cross(0, &bundle), as_six(state));
    let stop = Pdu::StopFreeze(StopFreeze {
        request: 5,
        ..StopFreeze::default()
    });
    assert_eq!(rig.cross(1, &as_six(stop)), encode(header(0.0), stop));

    assert!(rig.process.log().contains("exercise 2"));
    let totals = &rig.totals()["a_to_b"];
    assert_eq!(
        [
            "pdus_in",
            "pdus_out",
            "other_exercise",
            "malformed",
            "untranslatable"
        ]
        .map(|key| &totals[key]),
        [3, 1, 1, 1, 1]
    );
}

#[test]
fn an_entity_crosses_to_simnet_and_another_crosses_back() {
    let rig = Rig::new(&format!(
        "{SIMNET}guises = [{{ dis = '1.1.78.1.1.0.0', guise = 0x2883080C }}]"
    ));
    let leopard = EntityState {
        entity_type: "1.1.78.1.1.0.0".parse().unwrap(),
        ..tank(1, 0.0)
    };
    let mut vehicle = rig.cross(0, &state_at(0.0, leopard));
    let flat_m = [32, 40, 48].map(|at| f64::from_be_bytes(vehicle[at..at + 8].try_into().unwrap()));
    let arena = Arena::from_origin(Geodetic::new(50.0, 11.5, 0.0), [20_000.0; 2]).unwrap();
    let [x, y] = arena.from_geodetic(PLACE).unwrap();
    assert!(distance_m(flat_m, [x, y, 400.0]) < 0.001, "{flat_m:?}");
    assert_eq!(vehicle[24..28], [0x28, 0x83, 0x08, 0x0C]);

    vehicle[21] = 2;
    let datagram = rig.cross(1, &vehicle);
    let (_, back) = decode_state(&datagram);
    assert_eq!(
        (back.id.entity, back.entity_type, back.marking),
        (2, leopard.entity_type, leopard.marking)
    );
    assert!(
        distance_m(
            back.kinematics.position_after(5.0),
            leopard.kinematics.position_after(5.0)
        ) < 0.001
    );
    assert!(
        back.kinematics
            .axes_after(0.0)
            .angle_to_rad(&leopard.kinematics.axes_after(0.0))
            < 1e-5
    );
}

#[test]
fn simnet_is_told_of_motion_that_it_cannot_extrapolate() {
    let rig = Rig::new(SIMNET);
    let mut speeding = tank(1, 0.0);
    speeding.kinematics.algorithm = Algorithm::FVW;
    speeding.kinematics.acceleration_mps2 = speeding.kinematics.velocity_mps;
    let (first, second) = (
        rig.cross(0, &state_at(0.0, speeding)),
        rig.peers[1].receive(),
    );
    let x_m = |vehicle: &[u8]| f64::from_be_bytes(vehicle[32..40].try_into().unwrap());
    let time_s =
        |vehicle: &[u8]| f64::from(u32::from_be_bytes(vehicle[108..112].try_into().unwrap())) / 1e3;
    let dt_s = time_s(&second) - time_s(&first);
    assert!(
        5.0 * dt_s * dt_s > 0.99,
        "it spoke before the error was 1 m: {dt_s} s"
    );
    assert!((x_m(&second) - x_m(&first) - (10.0 * dt_s + 5.0 * dt_s * dt_s)).abs() < 0.1);
}

#[test]
fn filters_hold_and_an_entity_that_leaves_the_area_is_removed() {
    let rig = Rig::new(
        "[a_to_b]\nforces = ['friendly']\ntypes = [1, 'Fire']\narea = ['50N,11.5E', '50.1N,11.62E']\n[b_to_a]\nenabled = false",
    );
    rig.send(1, &state_at(0.0, tank(9, 0.0)));
    rig.send(
        0,
        &state_at(
            0.0,
            EntityState {
                force: Force::OPPOSING,
                ..tank(2, 0.0)
            },
        ),
    );
    rig.send(0, &state_at(0.0, tank(3, 5000.0)));
    rig.send(0, &encode(header(0.0), Pdu::Comment(Comment::default())));
    let inside = state_at(0.0, tank(1, 0.0));
    assert_eq!(rig.cross(0, &inside), inside);
    let last = rig.cross(0, &state_at(1.0, tank(1, 5000.0)));
    assert_eq!(
        (
            decode_state(&last).1.id.entity,
            decode_state(&last).1.appearance
        ),
        (1, Appearance::DEACTIVATED)
    );
    let totals = rig.totals();
    assert_eq!(
        [
            &totals["a_to_b"]["filtered"],
            &totals["b_to_a"]["filtered"],
            &totals["b_to_a"]["pdus_out"]
        ],
        [4, 1, 0]
    );
}

#[test]
fn thinning_holds_small_errors_back_until_they_grow() {
    let rig = Rig::new("[a_to_b]\nposition_threshold = 10\nheartbeat = '1m'");
    let parked = |east_m| {
        let mut state = tank(1, east_m);
        state.kinematics.velocity_mps = [0.0; 3];
        state
    };
    let east_m = |datagram: &[u8]| {
        distance_m(
            decode_state(datagram).1.kinematics.position_m,
            PLACE.to_geocentric(),
        )
    };
    rig.cross(0, &state_at(0.0, parked(0.0)));
    (1..=3).for_each(|step| {
        rig.send(
            0,
            &state_at(0.1 * f64::from(step), parked(3.0 * f64::from(step))),
        )
    });
    assert!((east_m(&rig.cross(0, &state_at(0.4, parked(12.0)))) - 12.0).abs() < 1e-6);

    let burning = EntityState {
        appearance: Appearance::FLAMES,
        ..parked(12.0)
    };
    assert_eq!(
        rig.cross(0, &state_at(0.5, burning)),
        state_at(0.5, burning)
    );

    // It drives off, and its sender has no reason to report again.
    let driving = EntityState {
        appearance: Appearance::FLAMES,
        ..tank(1, 12.0)
    };
    assert!(east_m(&rig.cross(0, &state_at(0.6, driving))) > 22.0);
    let totals = &rig.totals()["a_to_b"];
    assert_eq!([&totals["thinned"], &totals["added"]], [4, 1]);
}

#[test]
fn a_state_that_follows_one_of_the_gateways_own_is_no_loop() {
    let rig = Rig::new("[a_to_b]\nposition_threshold = 10\nheartbeat = '3s'");
    let mut state = tank(1, 0.0);
    state.kinematics.velocity_mps = [0.0; 3];
    rig.cross(0, &state_at(0.0, state));
    // That is held back, and the gateway repeats it when its heartbeat is due.
    rig.cross(0, &state_at(0.1, state));
    state.appearance = Appearance::FLAMES;
    assert_eq!(rig.cross(0, &state_at(3.1, state)), state_at(3.1, state));
}

#[test]
fn a_turret_that_starts_or_stops_is_not_thinned() {
    let rig = Rig::new("[a_to_b]\norientation_threshold = 30\nheartbeat = '1m'");
    for (time_s, rate) in [(0.0, 0.0), (0.1, 0.5), (0.2, 0.0)] {
        let part = Articulation::new(Articulation::TURRET_AZIMUTH_RATE, 0, rate);
        let parameters = &[part.to_parameter()];
        let state = state_at(
            time_s,
            EntityState {
                parameters,
                ..tank(1, 10.0 * time_s)
            },
        );
        assert_eq!(rig.cross(0, &state), state);
    }
}

#[test]
fn an_entity_that_leaves_the_area_by_an_update_is_removed() {
    let rig = Rig::new("[a_to_b]\narea = ['50N,11.5E', '50.1N,11.62E']");
    rig.cross(0, &state_at(0.0, tank(1, 0.0)));
    let outside = tank(1, 5000.0);
    let update = EntityStateUpdate {
        id: outside.id,
        position_m: outside.kinematics.position_m,
        ..EntityStateUpdate::default()
    };
    let last = rig.cross(0, &encode(header(1.0), Pdu::EntityStateUpdate(update)));
    assert_eq!(decode_state(&last).1.appearance, Appearance::DEACTIVATED);
}

#[test]
fn what_another_relay_brings_back_does_not_cross_again() {
    let (rig, relay) = (Rig::new("protocol = 'dis6'"), Peer::new());
    let fire = encode(header(0.0), Pdu::Fire(Fire::default()));
    for original in [state_at(0.0, tank(1, 0.0)), fire] {
        let mut copy = rig.cross(0, &original);
        copy[5] ^= 1;
        rig.ports.iter().for_each(|&port| relay.send(port, &copy));
    }
    for side in [0, 1] {
        let marker = state_at(0.0, tank(100 + side as u16, 0.0));
        assert_eq!(rig.cross(side, &marker)[1..], marker[1..]);
    }
    let totals = rig.totals();
    assert_eq!(
        [&totals["a_to_b"]["looped"], &totals["b_to_a"]["looped"]],
        [2, 2]
    );
}

#[test]
fn two_gateways_in_a_ring_fall_silent() {
    let (folder, ports, peer) = (Folder::new(), [free_port(), free_port()], Peer::new());
    let line = format!(
        "gateway --json --duration 2m --set a.port={} --set b.port={}",
        ports[0], ports[1]
    );
    let gateways = [0, 1].map(|_| folder.spawn(folder.command(&words(&line))));
    gateways
        .iter()
        .for_each(|gateway| wait_for_log(gateway, "[b] sending"));
    peer.send(ports[0], &state_at(0.0, tank(1, 0.0)));
    peer.send(
        ports[0],
        &encode(header(0.0), Pdu::Comment(Comment::default())),
    );
    gateways
        .iter()
        .for_each(|gateway| wait_for_log(gateway, "sends back what has crossed"));
    std::thread::sleep(Duration::from_millis(500));
    for gateway in gateways {
        gateway.signal(Signal::INT);
        let totals = gateway.finish().json();
        let out = |direction: &str| totals[direction]["pdus_out"].as_u64().unwrap();
        assert!(out("a_to_b") + out("b_to_a") <= 2, "{totals}");
    }
}

#[test]
fn a_gateway_that_cannot_work_is_refused() {
    let (folder, ports) = (Folder::new(), [free_port(), free_port()]);
    for (port, more, phrases) in [
        (ports[0], "", &["g.toml:4", "same network"][..]),
        (ports[1], "protocol = 'simnet'", &["simnet.origin", "flat"]),
        (
            ports[1],
            "[a_to_b]\nforce = ['friendly']",
            &["g.toml:6", "forces"],
        ),
        (
            ports[1],
            "[a_to_b]\ntypes = ['entity']",
            &["not a PDU type"],
        ),
        (
            ports[1],
            "[b_to_a]\nposition_threshold = -1",
            &["b_to_a.position_threshold"],
        ),
    ] {
        folder.write(
            "g.toml",
            format!("[a]\nport = {}\n[b]\nport = {port}\n{more}", ports[0]),
        );
        folder
            .run(&words("gateway --config g.toml --duration 1s"))
            .fails(1, phrases);
    }
    folder.run(&["gateway"]).fails(2, &["--config"]);
}
