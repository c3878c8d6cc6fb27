//! Bad commands, files and datagrams are explained, and change nothing.

use cgf_pdu::Pdu;
use cgf_sim::{Settings, keywords};

use crate::harness::{AMPLE, EQUATOR, HILLS, Rig, crowd, encode, obstacle, remote};

#[test]
fn a_bad_command_names_the_cause_and_the_nearest_word() {
    let mut rig = Rig::tank(&["create Alpha t72 9,9"]);
    let before = (rig.ask("list"), rig.ask("get"));
    for (command, code, phrase) in [
        ("gotoo A 1,1", "unknown_command", "did you mean `goto`?"),
        ("goto Alfha 1,1", "no_such_entity", "did you mean `Alpha`?"),
        (
            "goto A",
            "bad_command",
            "the position is missing (usage: goto NAME",
        ),
        ("goto A 1,1 sped 3", "bad_command", "did you mean `speed`?"),
        ("goto A 20000,1", "outside_arena", "10000,10000"),
        ("goto A 1,1 speed 0", "bad_command", "not between"),
        ("speed A NaN", "bad_command", "not a speed"),
        ("halt A now", "bad_command", "`now` is one word too many"),
        ("create B m1a2 1,1", "no_such_type", "did you mean `m1a1`?"),
        ("create a t72 1,1", "name_taken", "`a`"),
        ("create \"B t72 1,1", "bad_command", "quote"),
        ("create B\u{1b}[2J t72 1,1", "bad_command", "\\u{1b}"),
        ("then status", "bad_command", "`then`"),
        ("step 5", "bad_command", "unit"),
        (
            "set update.perod 1s",
            "no_such_setting",
            "did you mean `update.period`?",
        ),
        ("set update.period 0s", "bad_value", "not between"),
        ("set network.site 4", "fixed_setting", "configuration"),
        (&"x".repeat(70_000), "limit", "65536"),
    ] {
        let refusal = rig.refusal(command);
        assert!(
            refusal.code == code && refusal.reason.contains(phrase),
            "{refusal:?}"
        );
    }
    assert_eq!((rig.ask("list"), rig.ask("get")), before);
}

#[test]
fn a_bad_scenario_names_the_line_the_key_and_the_nearest_word() {
    let entity = "[[entity]]\nname = \"A\"\ntype = \"t72\"\nat = \"9,9\"\n";
    let wall = obstacle([0.0, 0.0], [20.0, 20.0]);
    for (text, message) in [
        (
            "sed = 1".into(),
            "s.toml:1:1: sed: unknown key `sed`; did you mean `seed`?",
        ),
        ("\nseed = ".into(), "s.toml:2:"),
        (
            "version = 2\nnovel = 1".into(),
            "s.toml:1:11: version: this build reads scenarios of version 1",
        ),
        (
            "[terrain]\nkind = \"flatt\"".into(),
            "s.toml:2:8: terrain.kind: unknown kind `flatt`; did you mean `flat`?",
        ),
        (
            "[terrain]\nsize = nan".into(),
            "s.toml:2:8: terrain.size: NaN is not between",
        ),
        (
            "[terrain]\nfile = \"none.cgft\"".into(),
            "s.toml:2:8: terrain.file:",
        ),
        (
            entity.replace("t72", "t27"),
            "s.toml:3:8: entity[0].type: unknown type `t27`; did you mean `t72`?",
        ),
        (
            entity.replace("9,9", "-9,9"),
            "s.toml:4:6: entity[0].at: -9,9 is outside the arena",
        ),
        (
            entity.repeat(2),
            "s.toml:6:8: entity[1].name: two entities are named `A`",
        ),
        (
            format!("{entity}{wall}"),
            "s.toml:4:6: entity[0].at: 9,9 is not free ground: obstacle",
        ),
        (
            format!("{entity}[[order]]\ncommand = \"halt B\""),
            "s.toml:6:11: order[0].command: unknown entity `B`",
        ),
        (
            "[[type]]\nname = \"x\"\nlike = \"t72\"\nbraking = -1".into(),
            "s.toml:4:11: type[0].braking: -1 is not",
        ),
        (
            "[[type]]\nname = \"x\"".into(),
            "s.toml:1:1: type[0].top_speed: give this key",
        ),
        (
            crowd("T", 500, r#"["0,0", "50,50"]"#),
            "s.toml:4:9: crowd[0].count: the area has free ground for only",
        ),
        (
            crowd("T", 1 << 40, r#"["0,0", "50,50"]"#),
            "crowd[0].count: this node can have 1000000 entities",
        ),
        (format!("a = {}", "[".repeat(100_000)), "s.toml:1:"),
    ] {
        let error = Rig::open(text.as_bytes(), Settings::default(), AMPLE)
            .err()
            .expect(message);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_scenario_as_people_save_it_reads_the_same() {
    let clean = "[[entity]]\nname = \"A\"\ntype = \"t72\"\nforce = \"opposing\"\nat = \"9,9\"\nheading = 90\n";
    let shouted = "[[ENTITY]]\n Name = \" A \"\nTYPE = \"T72 \"\nForce = \"Opposing\"\nat = \" 9, 9\"\nheading = \"90\"";
    let utf16: Vec<_> = format!("\u{FEFF}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    let listed = |text: &[u8]| {
        Rig::open(text, Settings::default(), AMPLE)
            .unwrap()
            .ask("list")
    };
    for text in [shouted.as_bytes(), windows.as_bytes(), &utf16] {
        assert_eq!(listed(text), listed(clean.as_bytes()));
    }
}

#[test]
fn random_commands_and_datagrams_leave_the_node_sound_and_end_every_order_once() {
    let values = "T1 T2 T3 R 0 1 -3 9 400 1e308 0.001 5s 100ms 3000,3000 3050,2990 0,0 2900,3100 t72 X update.period";
    let values: Vec<_> = values.split(' ').collect();
    let orders = [
        "goto",
        "route",
        "speed",
        "accel",
        "heading",
        "turret",
        "halt",
        "then goto",
        "then route",
    ];
    let mut random = fastrand::Rng::with_seed(11);
    let crowd = crowd("T", 6, r#"["2950,2950", "3050,3050"]"#);
    let mut rig = Rig::new(&format!("{HILLS}center = \"0N,0E\"\n{crowd}"));
    for _ in 0..30_000 {
        let (verb, name) = match random.bool() {
            true => (random.choice(keywords(None)).unwrap(), ""),
            false => (random.choice(orders).unwrap(), values[random.usize(..3)]),
        };
        let words = [&values[..], &keywords(Some(verb))].concat();
        let rest: Vec<_> = (0..random.usize(..4))
            .map(|_| words[random.usize(..words.len())])
            .collect();
        if verb != "reset" || random.u8(..20) == 0 {
            rig.send(&format!("{verb} {name} {}", rest.join(" ")));
        }
        let mut datagram = encode(
            rig.now_s(),
            Pdu::EntityState(remote(random.f64() * 80.0, 3.0)),
        );
        for _ in 0..random.usize(..6) {
            datagram[random.usize(..144)] = random.u8(..);
        }
        rig.hear_bytes(&datagram[..random.usize(100..300).min(144)]);
        rig.run(0.02);
    }
    for row in rig.ask("list local").as_array().unwrap() {
        assert!(
            ["x", "y", "z", "heading", "speed"]
                .iter()
                .all(|field| row[field].is_f64()),
            "{row}"
        );
    }
    rig.simulation.handle_shutdown();
    rig.collect();
    let mut ended: Vec<_> = rig
        .events
        .iter()
        .filter_map(|event| event["order"].as_u64())
        .collect();
    ended.sort_unstable();
    assert!(ended.len() > 300, "{}", ended.len());
    assert!(ended.iter().copied().eq(1..=ended.len() as u64));
    rig.ask("create Last t72 3000,3000");
    assert_eq!(rig.ask("halt Last")["order"], ended.len() + 1);
}

#[test]
fn every_command_that_help_lists_is_understood() {
    let mut rig = Rig::new(EQUATOR);
    for verb in keywords(None) {
        let ticket = rig.send(&format!("{verb} A"));
        let refusal = rig.reply(ticket).unwrap().err();
        assert!(
            refusal.is_none_or(|no| !no.reason.contains("is not an order")),
            "{verb}"
        );
    }
}
