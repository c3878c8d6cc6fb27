//! Another simulator beside a node, over real sockets. Its PDUs are packed and read byte by byte, so
//! no test here depends on our codec.

mod aggregates;
mod air;
mod appearance;
mod collisions;
mod damage;
mod logistics;
mod management;
mod munition_types;
mod objects;
mod packing;
mod radio;
mod relaying;
mod shots;
mod targets;

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Folder, Node, PATIENCE, eventually, free_port};
use crate::wire::{Peer, words};
use packing::Heard;

/// Level ground on the equator, where up, east and north are the geocentric axes.
const EQUATOR: &str = "[terrain]\nkind = 'flat'\norigin = '0N,0E'\nsize = 20000\n";

/// The table of an entity that faces west, towards the other simulator's shots.
fn entity(name: &str, kind: &str, [x, y]: [f64; 2], more: &str) -> String {
    format!("[[entity]]\nname = '{name}'\ntype = '{kind}'\nat = '{x},{y}'\nheading = 270\n{more}\n")
}

/// A node, and the other simulator's socket.
struct Exercise<'a> {
    node: Node<'a>,
    port: u16,
    sender: Peer,
    heard: Receiver<Heard>,
    /// The node's ground, above the ellipsoid.
    ground_m: f64,
}

impl<'a> Exercise<'a> {
    /// Starts a node, as application 10, on a scenario's tables and with more arguments.
    fn start(folder: &'a Folder, tables: &str, arguments: &str) -> Self {
        Self::start_on(folder, EQUATOR, tables, arguments)
    }

    /// The same on other ground, whose corner is at 0N,0E too.
    fn start_on(folder: &'a Folder, ground: &str, tables: &str, arguments: &str) -> Self {
        let (port, listener, (hear, heard)) = (free_port(), Peer::new(), channel());
        let mark = entity("Mark", "car", [10.0, 10.0], "force = 'neutral'");
        let (keys, tables) = tables.split_at(tables.find('[').unwrap_or(tables.len()));
        folder.write("s.toml", format!("{keys}{ground}{tables}{mark}"));
        let address = listener.address();
        std::thread::spawn(move || {
            while let Some(datagram) = listener.receive_within(PATIENCE) {
                if hear.send(Heard(datagram)).is_err() {
                    break;
                }
            }
        });
        let line = format!("s.toml --set network.address={address} {arguments}");
        let node = folder.node(port, 10, &words(&line));
        Self {
            ground_m: node.ask("show Mark")["alt"].as_f64().unwrap(),
            node,
            port,
            sender: Peer::new(),
            heard,
        }
    }

    /// The geocentric coordinates of a point of the arena, so high above the node's ground.
    fn at(&self, [x, y]: [f64; 2], up_m: f64) -> [f64; 3] {
        const EQUATORIAL_M: f64 = 6_378_137.0;
        const MERIDIONAL_M: f64 = 6_335_439.3;
        let (lon, lat, alt_m) = (x / EQUATORIAL_M, y / MERIDIONAL_M, self.ground_m + up_m);
        let normal_m = EQUATORIAL_M / (1.0 - 0.006_694_38 * lat.sin().powi(2)).sqrt();
        let out_m = (normal_m + alt_m) * lat.cos();
        let north_m = (normal_m * (1.0 - 0.006_694_38) + alt_m) * lat.sin();
        [out_m * lon.cos(), out_m * lon.sin(), north_m]
    }

    /// Sends PDUs, and waits until the node has read them.
    fn send(&self, pdus: &[Vec<u8>]) {
        let read = || self.node.ask("status")["pdus_in"].as_u64().unwrap();
        for few in pdus.chunks(100) {
            let expected = read() + few.len() as u64;
            few.iter().for_each(|pdu| self.sender.send(self.port, pdu));
            eventually("the PDUs to be read", || (read() >= expected).then_some(()));
        }
    }

    /// The next PDU from the node that is of this type and passes a test.
    #[track_caller]
    fn expect(&self, pdu_type: u8, is_it: impl Fn(&Heard) -> bool) -> Heard {
        eventually(&format!("a PDU of type {pdu_type}"), || {
            let mut waiting = self.heard.try_iter();
            waiting.find(|pdu| pdu.pdu_type() == pdu_type && is_it(pdu))
        })
    }

    /// The node's PDUs, up to its first short silence.
    fn drain(&self) -> Vec<Heard> {
        std::iter::from_fn(|| self.heard.recv_timeout(Duration::from_millis(250)).ok()).collect()
    }

    fn id(&self, name: &str) -> [u16; 3] {
        id_of(&self.node.ask(&format!("show {name}")))
    }

    fn locals(&self) -> Vec<Value> {
        self.node.ask("list local").as_array().unwrap().clone()
    }
}

fn id_of(described: &Value) -> [u16; 3] {
    let numbers = described["id"].as_str().unwrap().split(':');
    let numbers: Vec<_> = numbers.map(|number| number.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}
