//! A sample of each body that `Pdu::body` reads beyond the released types.

use cgf_pdu::*;

use crate::harness::{POSITION_M, ROUND, THEM, US, VELOCITY_MPS, header, sample};

pub const RADIO: RadioId = RadioId {
    entity: US,
    number: 2,
};

pub fn bytes_of(body: &Body<'_>, version: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    body.encode(header(version), &mut bytes);
    bytes
}

fn storage() -> &'static mut Vec<u8> {
    Box::leak(Box::default())
}

fn reliable<T>(plain: T) -> Reliable<T> {
    Reliable { service: 1, plain }
}

pub fn report() -> (ContactReport<'static>, ReportedContact) {
    let report = ContactReport {
        range_m: 9000.0,
        delay_s: 1.5,
        loss: 0.25,
        net: b"friendly/a/0",
    };
    let contact = ReportedContact {
        id: THEM,
        flags: ReportedContact::IDENTIFIED,
        force: Force::OPPOSING,
        entity_type: "1.1.222.1.2.1.0".parse().unwrap(),
        age_s: 0.5,
        position_m: POSITION_M,
        velocity_mps: VELOCITY_MPS,
    };
    (report, contact)
}

pub fn bodies() -> Vec<Body<'static>> {
    let mut bodies = radios_and_aggregates();
    for number in [11, 12, 13, 14, 15, 18, 19, 20, 21, 22] {
        bodies.push(match sample(PduType(number)) {
            Pdu::CreateEntity(plain) => Body::CreateEntityR(reliable(plain)),
            Pdu::RemoveEntity(plain) => Body::RemoveEntityR(reliable(plain)),
            Pdu::StartResume(plain) => Body::StartResumeR(reliable(plain)),
            Pdu::StopFreeze(plain) => Body::StopFreezeR(reliable(plain)),
            Pdu::Acknowledge(plain) => Body::AcknowledgeR(plain),
            Pdu::DataQuery(plain) => Body::DataQueryR(reliable(plain)),
            Pdu::SetData(plain) => Body::SetDataR(reliable(plain)),
            Pdu::Data(plain) => Body::DataR(reliable(plain)),
            Pdu::EventReport(plain) => Body::EventReportR(plain),
            Pdu::Comment(plain) => Body::CommentR(plain),
            other => panic!("{other:?} has no reliable form"),
        });
    }
    let (originator, receiver, request) = (US, THEM, 77);
    let datums = Datums::build(&[(11_000, 99)], &[(240_000, b"hello")], storage()).unwrap();
    let action = Action {
        originator,
        receiver,
        request,
        code: 4,
        datums,
    };
    let records = Records {
        originator,
        receiver,
        request,
        service: 1,
        event_type: 0,
        rest: Records::NONE,
    };
    bodies.extend([
        Body::ActionRequest(action),
        Body::ActionResponse(action),
        Body::ActionRequestR(reliable(action)),
        Body::ActionResponseR(action),
        Body::RecordR(records),
        Body::SetRecordR(records),
        Body::RecordQueryR(records),
    ]);
    bodies
}

fn radios_and_aggregates() -> Vec<Body<'static>> {
    let (report, contact) = report();
    vec![
        Body::Transmitter(Transmitter {
            radio: RADIO,
            radio_type: "7.1.225.3.0.0.0".parse().unwrap(),
            state: RadioState::ACTIVE,
            input_source: 8,
            antenna_m: POSITION_M,
            antenna_offset_m: [4.5, 5.5, 6.5],
            frequency_hz: 51_025_000,
            bandwidth_hz: 25_000.0,
            power_dbm: 47.0,
            modulation: Modulation {
                spread_spectrum: 0,
                major: 3,
                detail: 2,
                system: 1,
            },
            crypto_system: 5,
            crypto_key: 6,
            modulation_parameters: &[1, 2, 3, 4, 5, 6, 7, 8],
            records: (1, &[0, 0, 0, 9, 0, 8, 1, 2]),
            ..Transmitter::default()
        }),
        Body::Signal(report.signal(RADIO, &[contact], storage()).unwrap()),
        Body::Receiver(Receiver {
            radio: RADIO,
            state: 2,
            power_dbm: -70.0,
            transmitter: RadioId {
                entity: THEM,
                number: 3,
            },
        }),
        Body::AggregateState(AggregateState {
            id: US,
            force: Force::OPPOSING,
            state: AggregateState::DISAGGREGATED,
            aggregate_type: "1.1.222.3.2.1.0".parse().unwrap(),
            formation: 3,
            marking: AggregateMarking::new("Red platoon 7"),
            size_m: [4.5, 5.5, 6.5],
            angles_rad: [1.25, -0.5, 2.75],
            position_m: POSITION_M,
            velocity_mps: VELOCITY_MPS,
            aggregates: IdList::build([ROUND], storage()),
            entities: IdList::build([THEM, US], storage()),
            ..AggregateState::default()
        }),
    ]
}
