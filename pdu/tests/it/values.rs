//! The small values as text, and time.

use cgf_pdu::*;

#[test]
fn ids_types_and_forces_read_as_people_type_them() {
    assert_eq!(" 1:1990:7".parse(), Ok(EntityId::new(1, 1990, 7)));
    assert_eq!(
        "1:1:225:1:1:2:0".parse::<EntityType>().unwrap().to_string(),
        "1.1.225.1.1.2.0"
    );
    assert_eq!("Opposing".parse(), Ok(Force(2)));
    assert_eq!(
        (Force(4).to_string(), Force(4).side()),
        ("friendly2".into(), Force::FRIENDLY)
    );
    assert_eq!("entity-state".parse(), Ok(PduType(1)));
    assert_eq!("STOP_FREEZE".parse(), Ok(PduType(14)));
    assert_eq!("DIS6".parse(), Ok(Protocol::Dis6));
    for number in 0..=255 {
        assert_eq!(Force(number).to_string().parse(), Ok(Force(number)));
        assert_eq!(PduType(number).to_string().parse(), Ok(PduType(number)));
        assert_eq!(PduType(number).name().is_some(), number <= 72);
    }
    for bad in ["1:2", "1:2:3:4", "1:2:65536", ""] {
        assert!(bad.parse::<EntityId>().is_err(), "{bad}");
    }
    assert!("1.1.225.256.1.2.0".parse::<EntityType>().is_err());
}

#[test]
fn a_marking_is_shown_as_plain_text_and_stored_whole() {
    for (character_set, bytes, shown) in [
        (1, *b"ABCDEFGHIJK", "ABCDEFGHIJK"),
        (0, *b"Tank 1     ", "Tank 1"),
        (2, *b"A11\0garbage", "A11"),
        (1, *b"\x1b[2Jx\ny\xff\0\0\0", "?[2Jx?y?"),
    ] {
        let marking = Marking {
            character_set,
            bytes,
        };
        assert_eq!(marking.to_string(), shown);
        assert!(marking.matches(&shown.to_lowercase()));
        let stored = serde_json::to_string(&marking).unwrap();
        assert_eq!(serde_json::from_str::<Marking>(&stored).unwrap(), marking);
    }
    assert_eq!(
        Marking::new("Löwe of the desert").to_string(),
        "L?we of the"
    );
}

#[test]
fn timestamps_count_the_hour_and_wrap() {
    assert_eq!(
        Timestamp::from_micros(1_800_000_000, false),
        Timestamp(0x8000_0000)
    );
    assert_eq!(
        Timestamp::from_micros(4_500_000_000, true),
        Timestamp(0x4000_0001)
    );
    assert_eq!(Timestamp(0x8000_0001).to_string(), "30:00.000");
    let before = Timestamp::from_micros(3_599_900_000, true);
    let after = Timestamp::from_micros(3_600_150_000, false);
    assert!((after.micros_since(before) - 250_000).abs() <= 2);
    assert!((before.micros_since(after) + 250_000).abs() <= 2);

    let time = ClockTime::from_unix_micros(1_700_001_000_000_000, true);
    assert_eq!(
        time,
        ClockTime {
            hour: 472_222,
            past_hour: Timestamp(0x8000_0001)
        }
    );
    assert_eq!(time.unix_micros(), 1_700_001_000_000_000);
}

#[test]
fn an_address_names_one_simulator_or_all() {
    assert!(EntityId::ALL.addresses(1, 1990));
    assert!(EntityId::new(1, 0xFFFF, 0).addresses(1, 1990));
    assert!(!EntityId::new(2, 0xFFFF, 0).addresses(1, 1990));
    assert!(!EntityId::new(1, 1991, 0).addresses(1, 1990));
}

#[test]
fn datums_too_large_for_a_pdu_are_refused() {
    assert_eq!(
        Datums::build(&[], &[(1, &[0; 65_500])], &mut Vec::new()),
        None
    );
}
