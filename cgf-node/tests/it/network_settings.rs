//! The `[network]` table, and the sockets that it opens.

use crate::harness::{Finished, Folder, free_port};
use crate::wire::*;

fn listen(port: u16, settings: &str) -> Finished {
    let folder = Folder::new();
    folder.write("n.toml", format!("[network]\nport = {port}\n{settings}"));
    folder.run(&words("inspect --live --duration 10ms --config n.toml"))
}

#[test]
fn a_bad_setting_is_refused_with_its_place_and_cause() {
    for (settings, phrase) in [
        ("exercise = 0", "0 is not from 1 to 255"),
        ("application = 65535", "not from 1 to 65533"),
        ("protocol = 'dis8'", "dis7, dis6 or simnet"),
        ("timestamps = 'absolut'", "absolute"),
        ("adress = '127.0.0.1'", "address"),
        ("address = '127.0.0.256'", "neither an IPv4 address nor"),
        ("address = ['127.0.0.1:0']", "port that is not from 1"),
        ("address = '::1'", "IPv6"),
        ("transport = 'Ethernet'", "only protocol = \"simnet\""),
        (
            "transport = 'ethernet'\nprotocol = 'SIMNET'",
            "not loopback",
        ),
    ] {
        listen(free_port(), settings).fails(1, &["n.toml:3", phrase]);
    }
    listen(free_port(), "interface = 'nowhere0'")
        .fails(1, &["no interface \"nowhere0\"", "lo (127.0.0.1)"]);
}

#[test]
fn a_port_that_is_held_and_not_shared_is_reported() {
    let holder = Peer::new();
    listen(holder.port, "").fails(1, &[&holder.port.to_string(), "another program holds"]);
}

#[test]
fn each_address_of_a_list_gets_every_datagram() {
    let (folder, peers) = (Folder::new(), [Peer::new(), Peer::new()]);
    folder.write("in", convoy(2, 1));
    let addresses = format!(
        "address = ['localhost', '{}']\nsend_port = {}",
        peers[1].address(),
        peers[0].port
    );
    folder.write(
        "n.toml",
        format!("[network]\ninterface = '127.0.0.1'\nttl = 3\n{addresses}"),
    );
    folder.run(&words("replay in --config n.toml")).ok();
    assert_eq!(peers.map(|peer| peer.drain().len()), [2, 2]);
}

#[test]
fn a_replay_does_not_take_unicast_from_a_listener_on_its_port() {
    let (folder, port) = (Folder::new(), free_port());
    folder.write("in", convoy(50, 1));
    let line = format!(
        "inspect --live --summary --json --count 50 --duration 1m --set network.port={port}"
    );
    let listener = folder.spawn(folder.command(&words(&line)));
    wait_for_log(&listener, "listening");
    folder
        .run(&words(&format!(
            "replay in --to 127.0.0.1 --set network.port={port}"
        )))
        .ok();
    assert_eq!(listener.finish().json()["entities"], 50);
}
