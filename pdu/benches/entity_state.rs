//! CPU time to decode and to encode a tank's Entity State, beside `dis-rs` in the same run.

use std::hint::black_box;

use bytes::BytesMut;
use cgf_pdu::{
    Algorithm, Articulation, EntityId, EntityState, Frames, Header, Kinematics, Marking, Timestamp,
};
use rustix::time::{ClockId, clock_gettime};

const PDUS: u16 = 1000;
const PASSES: u32 = 100;
const ROUNDS: usize = 15;

fn cpu_ns() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}

/// Nanoseconds for each item.
fn time<T>(items: &[T], work: &mut impl FnMut(&T)) -> f64 {
    let start = cpu_ns();
    for _ in 0..PASSES {
        items.iter().for_each(|item| work(black_box(item)));
    }
    (cpu_ns() - start) / f64::from(PASSES) / items.len() as f64
}

/// Times the two in turn, so that both meet the same noise, and prints the medians.
fn compare<A, B>(
    name: &str,
    (a, mut ours): (&[A], impl FnMut(&A)),
    (b, mut theirs): (&[B], impl FnMut(&B)),
) {
    let rounds: [_; ROUNDS] = std::array::from_fn(|_| [time(a, &mut ours), time(b, &mut theirs)]);
    let [ours_ns, theirs_ns] = [0, 1].map(|side| {
        let mut times = rounds.map(|round| round[side]);
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let ratio = theirs_ns / ours_ns;
    println!("{name}: cgf-pdu {ours_ns:.1} ns, dis-rs {theirs_ns:.1} ns, {ratio:.1} times as fast");
}

fn main() {
    let header = Header::new(7, 1, Timestamp(0x1234_5678));
    let parts = [
        Articulation::new(Articulation::TURRET_AZIMUTH, 0, 0.5),
        Articulation::new(Articulation::GUN_ELEVATION, 1, 0.1),
    ]
    .map(Articulation::to_parameter);
    for parameters in [&parts[..], &[]] {
        let tank = |number| EntityState {
            id: EntityId::new(1, 1990, number),
            entity_type: "1.1.225.1.1.2.0".parse().expect("this is an entity type"),
            kinematics: Kinematics {
                position_m: [4_025_000.0 + f64::from(number), 819_000.0, 4_863_000.0],
                velocity_mps: [1.0, 2.0, 3.0],
                algorithm: Algorithm::FPW,
                ..Default::default()
            },
            marking: Marking::new(&format!("T{number}")),
            parameters,
            ..Default::default()
        };
        let states: Vec<_> = (1..=PDUS).map(tank).collect();
        let encode = |state: &EntityState<'_>| {
            let mut bytes = Vec::new();
            state.encode(header, &mut bytes);
            bytes
        };
        let datagrams: Vec<_> = states.iter().map(encode).collect();
        let parse = |bytes: &Vec<u8>| dis_rs::parse(bytes).expect("dis-rs reads what we write");
        let theirs: Vec<_> = datagrams.iter().flat_map(parse).collect();

        println!("Entity State with {} articulations", parameters.len());
        let decode = |bytes: &Vec<u8>| {
            for frame in Frames::new(bytes) {
                let frame = frame.expect("it is whole");
                black_box((&frame.header, &frame.decode()));
            }
        };
        compare(
            "  decode",
            (&datagrams, decode),
            (&datagrams, |bytes| drop(black_box(parse(bytes)))),
        );

        let (mut out, mut their_out) = (Vec::with_capacity(1500), BytesMut::with_capacity(1500));
        let encode_ours = |state: &EntityState<'_>| {
            out.clear();
            state.encode(black_box(header), &mut out);
            black_box(&out);
        };
        let encode_theirs = |pdu: &dis_rs::model::Pdu| {
            their_out.clear();
            pdu.serialize(&mut their_out).expect("there is room");
            black_box(&their_out);
        };
        compare("  encode", (&states, encode_ours), (&theirs, encode_theirs));
    }
}
