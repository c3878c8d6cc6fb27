//! What we send, as the `dis-rs` crate reads it.

use cgf_pdu::{Articulation, EntityId, EventId, Pdu};
use dis_rs::entity_state::model::EntityAppearance;
use dis_rs::model::{self, PduBody};

use crate::harness::{encoded, header, samples};

/// Whether one of our values equals one of theirs.
trait Same<Theirs> {
    fn same(&self, theirs: &Theirs) -> bool;
}

macro_rules! same {
    ($($ours:ty, $theirs:ty, |$a:ident, $b:ident| $test:expr;)*) => {$(
        impl Same<$theirs> for $ours {
            fn same(&self, $b: &$theirs) -> bool {
                let $a = self;
                $test
            }
        }
    )*};
}

same! {
    u32, u32, |a, b| a == b;
    f32, f32, |a, b| a == b;
    [f32; 3], model::VectorF32, |a, b| *b == model::VectorF32::new(a[0], a[1], a[2]);
    [f32; 3], model::Orientation, |a, b| *a == [b.psi, b.theta, b.phi];
    [f64; 3], model::Location, |a, b| *b == model::Location::new(a[0], a[1], a[2]);
    EntityId, model::EntityId, |a, b| a.to_string() == b.to_string();
    EventId, model::EventId, |a, b| a.to_string() == b.to_string();
    cgf_pdu::EntityType, model::EntityType, |a, b| b.to_string().parse() == Ok(*a);
    cgf_pdu::ClockTime, model::ClockTime, |a, b| (a.hour, a.past_hour.0) == (b.hour, b.time_past_hour);
    cgf_pdu::Descriptor, model::MunitionDescriptor, |a, b| a.munition.same(&b.entity_type)
        && [a.warhead, a.fuse, a.quantity, a.rate] == [b.warhead.into(), b.fuse.into(), b.quantity, b.rate];
    &[cgf_pdu::Parameter], Vec<model::VariableParameter>, |a, b| {
        a.iter().map(Articulation::from_parameter).eq(b.iter().map(articulation))
    };
    cgf_pdu::Datums<'_>, Vec<model::FixedDatum>, |a, b| {
        a.fixed().eq(b.iter().map(|datum| (datum.datum_id.into(), datum.datum_value)))
    };
    cgf_pdu::Datums<'_>, Vec<model::VariableDatum>, |a, b| {
        let theirs = b.iter().map(|datum| (datum.datum_id.into(), &datum.datum_value[..]));
        a.variable().map(|datum| (datum.id, datum.value)).eq(theirs)
    };
}

fn articulation(record: &model::VariableParameter) -> Option<Articulation> {
    let model::VariableParameter::Articulated(part) = record else {
        return None;
    };
    let kind = u32::from(part.type_class) + u32::from(part.type_metric);
    let ours = Articulation::new(kind, part.attachment_id, part.parameter_value);
    Some(Articulation {
        change: part.change_indicator,
        ..ours
    })
}

macro_rules! fields {
    ($a:expr, $b:expr; $($ours:ident = $theirs:ident),*) => {{$(
        assert!($a.$ours.same(&$b.$theirs), "{:?} was read as {:?}", $a.$ours, $b.$theirs);
    )*}};
}

macro_rules! addressed {
    ($a:expr, $b:expr; $($more:tt)*) => {
        fields!($a, $b; originator = originating_id, receiver = receiving_id, $($more)*)
    };
}

#[test]
fn every_field_of_every_type_in_both_versions() {
    for version in [6, 7] {
        for pdu in samples() {
            let bytes = encoded(&pdu, header(version));
            let [theirs] = &dis_rs::parse(&bytes).unwrap()[..] else {
                panic!("not one PDU")
            };
            let head = theirs.header;
            assert_eq!(
                [
                    head.protocol_version.into(),
                    head.exercise_id,
                    head.pdu_type.into()
                ],
                [version, 5, pdu.pdu_type().0]
            );
            assert_eq!(head.protocol_family, head.pdu_type.into());
            assert_eq!(usize::from(head.pdu_length), bytes.len());
            assert_eq!(u32::from(head.timestamp), 0x8000_0000);
            compare(pdu, &theirs.body);
        }
    }
}

fn compare(ours: Pdu<'_>, theirs: &PduBody) {
    match (ours, theirs) {
        (Pdu::EntityState(a), PduBody::EntityState(b)) => {
            let (motion, reckoning) = (a.kinematics, &b.dead_reckoning_parameters);
            fields!(a, b; id = entity_id, entity_type = entity_type,
                alternative_type = alternative_entity_type, parameters = variable_parameters);
            fields!(motion, b; position_m = entity_location, velocity_mps = entity_linear_velocity,
                angles_rad = entity_orientation);
            fields!(motion, reckoning; acceleration_mps2 = linear_acceleration, rates_radps = angular_velocity);
            assert_eq!(
                [a.force.0, motion.algorithm.0],
                [u8::from(b.force_id), reckoning.algorithm.into()]
            );
            assert_eq!(a.marking.to_string(), b.entity_marking.marking_string);
            let EntityAppearance::LandPlatform(look) = b.entity_appearance else {
                panic!("not a land platform")
            };
            assert_eq!(a.appearance.damage(), u8::from(look.damage));
            assert!(look.is_frozen && look.power_plant_on && !look.is_flaming);
        }
        (Pdu::EntityStateUpdate(a), PduBody::EntityStateUpdate(b)) => {
            fields!(a, b; id = entity_id, position_m = entity_location, velocity_mps = entity_linear_velocity,
                angles_rad = entity_orientation, parameters = variable_parameters);
        }
        (Pdu::Fire(a), PduBody::Fire(b)) => {
            fields!(a, b; shooter = firing_entity_id, target = target_entity_id, munition = entity_id,
                event = event_id, fire_mission = fire_mission_index, position_m = location_in_world,
                velocity_mps = velocity, range_m = range);
            assert!(
                matches!(&b.descriptor, dis_rs::fire::model::FireDescriptor::Munition(d) if a.descriptor.same(d))
            );
        }
        (Pdu::Detonation(a), PduBody::Detonation(b)) => {
            use dis_rs::detonation::model::DetonationDescriptor::Munition;
            fields!(a, b; shooter = source_entity_id, target = target_entity_id, munition = exploding_entity_id,
                event = event_id, velocity_mps = velocity, position_m = location_in_world_coordinates,
                target_offset_m = location_in_entity_coordinates, parameters = variable_parameters);
            assert!(matches!(&b.descriptor, Munition(d) if a.descriptor.same(d)));
            assert_eq!(a.result, u8::from(b.detonation_result));
        }
        (Pdu::Collision(a), PduBody::Collision(b)) => {
            fields!(a, b; issuer = issuing_entity_id, other = colliding_entity_id, event = event_id,
                velocity_mps = velocity, mass_kg = mass, offset_m = location);
            assert_eq!(a.collision_type, u8::from(b.collision_type));
        }
        (Pdu::CreateEntity(a), PduBody::CreateEntity(b)) => addressed!(a, b; request = request_id),
        (Pdu::RemoveEntity(a), PduBody::RemoveEntity(b)) => addressed!(a, b; request = request_id),
        (Pdu::StartResume(a), PduBody::StartResume(b)) => {
            addressed!(a, b; request = request_id, real_time = real_world_time, simulation_time = simulation_time);
        }
        (Pdu::StopFreeze(a), PduBody::StopFreeze(b)) => {
            addressed!(a, b; request = request_id, real_time = real_world_time);
            assert_eq!(a.reason, u8::from(b.reason));
        }
        (Pdu::Acknowledge(a), PduBody::Acknowledge(b)) => {
            addressed!(a, b; request = request_id);
            assert_eq!(
                format!("{:?} {:?}", b.acknowledge_flag, b.response_flag),
                "StopFreeze AbleToComply"
            );
        }
        (Pdu::DataQuery(a), PduBody::DataQuery(b)) => {
            addressed!(a, b; request = request_id);
            let ids: [u32; 3] = [
                b.time_interval.into(),
                b.fixed_datum_records[0].into(),
                b.variable_datum_records[0].into(),
            ];
            assert_eq!([a.interval.0, 11_000, 240_000], ids);
        }
        (Pdu::SetData(a), PduBody::SetData(b)) => {
            addressed!(a, b; request = request_id, datums = fixed_datum_records, datums = variable_datum_records);
        }
        (Pdu::Data(a), PduBody::Data(b)) => {
            addressed!(a, b; request = request_id, datums = fixed_datum_records, datums = variable_datum_records);
        }
        (Pdu::EventReport(a), PduBody::EventReport(b)) => {
            addressed!(a, b; datums = fixed_datum_records, datums = variable_datum_records);
            assert_eq!(a.event_type, u32::from(b.event_type));
        }
        (Pdu::Comment(a), PduBody::Comment(b)) => addressed!(a, b; datums = variable_datum_records),
        (a, b) => panic!("{a:?} was read as {b:?}"),
    }
}
