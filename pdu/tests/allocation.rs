//! Decoding an Entity State allocates nothing.

use std::hint::black_box;

use cgf_pdu::{EntityState, Frames, Header, Pdu, Timestamp};

#[test]
fn an_entity_state_with_parts_is_decoded_in_place() {
    let state = EntityState {
        parameters: &[[1; 16]; 4],
        ..EntityState::default()
    };
    let mut datagram = Vec::new();
    Pdu::EntityState(state).encode(Header::new(7, 1, Timestamp::default()), &mut datagram);
    let counted = allocation_counter::measure(|| {
        let frame = Frames::new(black_box(&datagram)).next().unwrap().unwrap();
        assert_eq!(frame.decode().unwrap(), Pdu::EntityState(state));
    });
    assert_eq!(counted.count_total, 0);
}
