//! `import-c2sim`.

use serde_json::Value;

use crate::harness::{Finished, Folder, data, free_port};
use crate::wire::{assert_near, json_lines, words};

/// A place so many thousandths of a degree north and east of 50 N 11 E.
fn location([north, east]: [u8; 2]) -> String {
    format!(
        "<Location><GeodeticCoordinate><Latitude>50.{north:03}</Latitude><Longitude>11.{east:03}</Longitude></GeodeticCoordinate></Location>"
    )
}

/// An object whose name is also its UUID.
fn object(kind: &str, name: &str, places: &[[u8; 2]], rest: &str) -> String {
    let places: String = places.iter().copied().map(location).collect();
    format!(
        "<Entity><Kinds><{kind}><CurrentState><PhysicalState>{places}</PhysicalState></CurrentState>\
         <Name>{name}</Name><UUID>{name}</UUID>{rest}</{kind}></Kinds></Entity>\n"
    )
}

fn actor(
    kind: &str,
    name: &str,
    place: [u8; 2],
    [superior, symbol, echelon]: [&str; 3],
    dis: [u8; 4],
) -> String {
    let [dis_kind, domain, country, category] = dis;
    let rest = format!(
        "<EntityDescriptor><Side>B</Side><Superior>{superior}</Superior></EntityDescriptor>\
         <APP6CSymbol><APP6C-SIDC>{symbol}</APP6C-SIDC></APP6CSymbol><EchelonCode>{echelon}</EchelonCode>\
         <SISOEntityType><DISCategory>{category}</DISCategory><DISCountry>{country}</DISCountry>\
         <DISDomain>{domain}</DISDomain><DISKind>{dis_kind}</DISKind></SISOEntityType>"
    );
    object(kind, name, &[place], &rest)
}

fn initialization() -> String {
    let objects = [
        actor(
            "Unit",
            "Coy",
            [0, 0],
            ["", "SFGPUCA---AE---", "COY"],
            [0; 4],
        ),
        actor(
            "Unit",
            "Tanks",
            [0, 10],
            ["Coy", "SFGPUCA----D---", "PLT"],
            [0; 4],
        ),
        actor(
            "Unit",
            "Trains",
            [0, 20],
            ["Coy", "SFGPUST--------", "SECT"],
            [0; 4],
        ),
        actor(
            "Vehicle",
            "Lorry",
            [0, 20],
            ["Trains", "", ""],
            [1, 1, 225, 7],
        ),
        actor(
            "Vehicle",
            "Jeep",
            [1, 21],
            ["Trains", "", ""],
            [1, 1, 225, 6],
        ),
        actor(
            "Unit",
            "Drone",
            [0, 30],
            ["Coy", "SFAPMFQ--------", "NOS"],
            [1, 2, 225, 50],
        ),
        actor(
            "SubsurfaceVessel",
            "Boat",
            [0, 40],
            ["", "SFUPS----------", ""],
            [1, 4, 225, 1],
        ),
        object("Route", "RT-1", &[[3, 10], [3, 15]], ""),
        object("TacticalArea", "Wood", &[[5, 19], [7, 21]], ""),
    ];
    format!(
        "<MessageBody xmlns='http://www.sisostds.org/schemas/C2SIM/1.1'><C2SIMInitializationBody><ObjectDefinitions>\n{}\
         <AbstractObject><ForceSide><Name>Blue</Name><UUID>b</UUID></ForceSide></AbstractObject></ObjectDefinitions>\
         <ScenarioSetting><DateTime><IsoDateTime>2030-06-01T05:00:00Z</IsoDateTime></DateTime></ScenarioSetting>\
         </C2SIMInitializationBody></MessageBody>",
        objects.concat()
    )
}

fn task(name: &str, performer: &str, code: &str, rest: &str) -> String {
    format!(
        "<Task><ManeuverWarfareTask><Name>{name}</Name><UUID>{name}</UUID><PerformingEntity>{performer}</PerformingEntity>\
         <TaskActionCode>{code}</TaskActionCode>{rest}</ManeuverWarfareTask></Task>\n"
    )
}

fn after(other: &str, seconds: u16) -> String {
    format!(
        "<ActionTemporalRelationship><ActionTemporalAssociationCode>STREND</ActionTemporalAssociationCode>\
         <Duration><IsoTimeDuration>P00Y00M00DT00H00M{seconds}S</IsoTimeDuration></Duration>\
         <TemporalAssociationWithAction>{other}</TemporalAssociationWithAction></ActionTemporalRelationship>"
    )
}

fn import(folder: &Folder, tasks: &[String]) -> Finished {
    folder.write("init.xml", initialization());
    folder.write(
        "order.xml",
        format!(
            "<Message><OrderBody>\n{}</OrderBody></Message>",
            tasks.concat()
        ),
    );
    folder.run(&words(
        "import-c2sim init.xml order.xml -o s.toml --force --json",
    ))
}

/// The events that end the tasks of a run.
fn ends(folder: &Folder, duration: &str) -> Vec<Value> {
    let line =
        format!("simulate s.toml --duration {duration} --events e --truth t.csv --truth-period 5s");
    folder.run(&words(&line)).ok();
    let mut events = json_lines(&folder.read("e"));
    events.retain(|event| event["mission"].is_string() && event["order"].is_u64());
    events
}

/// The times at which an entity was within 60 m of a place.
fn times_near(truth: &str, name: &str, [lat_deg, lon_deg]: [f64; 2]) -> Vec<f64> {
    let rows = truth
        .lines()
        .map(|row| row.split(',').collect::<Vec<_>>())
        .filter(|row| row[1] == name);
    let numbers = rows.map(|row| [0, 5, 6].map(|at| row[at].parse::<f64>().unwrap()));
    let near = numbers.filter(|[_, lat, lon]| {
        (lat - lat_deg).hypot((lon - lon_deg) * lat_deg.to_radians().cos()) < 5.4e-4
    });
    near.map(|[time, ..]| time).collect()
}

#[test]
fn units_get_their_templates_and_equipment_and_the_rest_is_listed() {
    let folder = Folder::new();
    folder.write(
        "init.xml",
        initialization().replace('<', "<c:").replace("<c:/", "</c:"),
    );
    let report = folder
        .run(&words("import-c2sim init.xml -o s.toml --json"))
        .json();
    assert!(
        report["areas"] == 2 && report["unmapped"].as_array().unwrap().len() == 1,
        "{report}"
    );
    assert!(
        report["unmapped"][0]["name"] == "Boat" && report["unmapped"][0]["line"] == 8,
        "{report}"
    );
    let node = folder.node(free_port(), 10, &["s.toml", "--paused"]);
    node.ask("step 30s");
    for (name, kind, unit) in [
        ("Tanks-4", "m1a1", "Tanks"),
        ("Trains-1", "truck", "Trains"),
        ("Trains-2", "hmmwv", "Trains"),
        ("Drone-1", "rq7", "Drone"),
    ] {
        let entity = node.ask(&format!("show {name}"));
        assert!(entity["type"] == kind && entity["unit"] == unit, "{entity}");
        assert_eq!(node.ask(&format!("show {unit}"))["parent"], "Coy");
    }
    assert_near(&node.ask("show Trains-2")["lat"], 50.001, 1e-5);
    assert_near(&node.ask("show Trains-2")["lon"], 11.021, 1e-5);
    assert_eq!(node.ask("status")["date"], "2030-06-01T05:00:30Z");
}

#[test]
fn tasks_wait_for_their_times_and_for_each_other() {
    let folder = Folder::new();
    let at_two_minutes = "<StartTime><DateTime><IsoDateTime>2030-06-01T05:02:00Z</IsoDateTime></DateTime></StartTime>";
    let report = import(
        &folder,
        &[
            task(
                "Back",
                "Tanks",
                "MOVE",
                &(after("Out", 0) + &location([0, 15])),
            ),
            task(
                "Follow",
                "Trains",
                "TRANS",
                &(after("Out", 90) + "<MapGraphicID>Wood</MapGraphicID>"),
            ),
            task(
                "Out",
                "Tanks",
                "MOVE",
                &format!(
                    "<MapGraphicID>RT-1</MapGraphicID>{}{at_two_minutes}",
                    location([6, 15])
                ),
            ),
            task("Shift", "Coy", "MOVE", &location([2, 0])),
        ],
    )
    .json();
    assert_eq!(report["tasks"], 4);
    let ends = ends(&folder, "12m");
    let end = |name: &str| {
        let event = ends
            .iter()
            .find(|it| it["mission"].as_str().unwrap().ends_with(name))
            .unwrap();
        assert_eq!(event["event"], "arrived", "{event}");
        event["time"].as_f64().unwrap()
    };
    let (out_s, truth) = (end("out"), folder.read("t.csv"));
    assert!(
        end("shift") < 120.0 && out_s < end("back") && out_s + 90.0 < end("follow"),
        "{ends:?}"
    );
    let way = [
        [50.003, 11.01],
        [50.003, 11.015],
        [50.006, 11.015],
        [50.0, 11.015],
    ];
    assert!(
        way.map(|place| times_near(&truth, "Tanks-1", place)[0])
            .is_sorted()
    );
    assert!((120.0..150.0).contains(&times_near(&truth, "Tanks-1", [50.0, 11.01]).pop().unwrap()));
    assert!(
        (90.0..120.0)
            .contains(&(times_near(&truth, "Trains-1", [50.0, 11.02]).pop().unwrap() - out_s))
    );
    assert_eq!(
        times_near(&truth, "Trains-1", [50.006, 11.02]).pop(),
        Some(720.0)
    );
}

#[test]
fn every_kind_of_task_starts_its_mission() {
    let folder = Folder::new();
    let rest = "<MapGraphicID>RT-1</MapGraphicID><Duration><IsoTimeDuration>PT1M</IsoTimeDuration></Duration>";
    for (code, mission) in [
        ("SEIZE", "attack"),
        ("DEFEND", "defend"),
        ("OCCUPY", "occupy"),
        ("SCREEN", "screen"),
        ("RECCE", "recon"),
        ("PATROL", "patrol"),
        ("WITHDR", "withdraw"),
        ("AMBUSH", "ambush"),
        ("SUPPRS", "support"),
    ] {
        import(
            &folder,
            &[
                task("Wait", "Tanks", "HoldInPlace", rest),
                task("It", "Tanks", code, &(after("Wait", 0) + rest)),
            ],
        )
        .ok();
        assert!(
            folder
                .read("s.tasks.toml")
                .contains(&format!("  {mission}("))
        );
        let ends = ends(&folder, "20m");
        assert_near(&ends[0]["time"], 60.0, 3.0);
        assert!(
            ends[1]["event"] != "failed" || ends[1]["code"] == "no_enemy",
            "{code}: {}",
            ends[1]
        );
    }
}

#[test]
fn tasks_that_cannot_be_carried_out_are_listed() {
    let folder = Folder::new();
    let there = location([5, 5]);
    let cases = [
        (
            task("A", "Tanks", "JAM", &there),
            "no mission carries out `JAM`",
        ),
        (
            task("B", "Nobody", "MOVE", &there),
            "not in the initialization",
        ),
        (
            task("C", "Boat", "MOVE", &there),
            "performer is not imported",
        ),
        (task("D", "Tanks", "MOVE", ""), "no location"),
        (
            task("E", "Tanks", "MOVE", &there.replace("50.", "40.")),
            "over 200 km",
        ),
        (
            task("F", "Tanks", "MOVE", &(after("G", 0) + &there)),
            "wait for each other",
        ),
        (
            task("G", "Trains", "MOVE", &(after("F", 0) + &there)),
            "wait for each other",
        ),
        (
            task(
                "H",
                "Tanks",
                "MOVE",
                &(after("I", 7).replace("7S", "7X") + &there),
            ),
            "is not a duration",
        ),
    ];
    let mut tasks: Vec<_> = cases.iter().map(|case| case.0.clone()).collect();
    tasks.push(task("I", "Tanks", "MOVE", &(after("C", 0) + &there)));
    let report = import(&folder, &tasks).json();
    assert_eq!(report["tasks"], 1);
    for (index, (_, phrase)) in cases.iter().enumerate() {
        let entry = &report["unmapped"][index + 1];
        assert!(
            entry["file"] == "order.xml" && entry["line"] == index + 2,
            "{entry}"
        );
        assert!(
            entry["reason"].as_str().unwrap().contains(phrase),
            "{entry}"
        );
    }
    assert!(
        report["notes"]
            .to_string()
            .contains("does not wait for a task that is left out")
    );
}

#[test]
fn wrong_files_are_refused_and_nothing_is_written() {
    let folder = Folder::new();
    import(&folder, &[task("Go", "Tanks", "MOVE", &location([5, 5]))]).ok();
    folder.write("empty.xml", "<C2SIMInitializationBody/>");
    folder.write("cut.xml", &initialization()[..900]);
    folder.write(
        "idle.xml",
        format!("<OrderBody>{}</OrderBody>", task("A", "Tanks", "JAM", "")),
    );
    for (files, phrase) in [
        (
            "order.xml init.xml",
            "order.xml: it has no <C2SIMInitializationBody>",
        ),
        ("init.xml init.xml", "init.xml: it has no <OrderBody>"),
        ("empty.xml", "nothing to import"),
        ("cut.xml", "cut.xml:"),
        ("init.xml idle.xml", "no mission carries out `JAM`"),
    ] {
        folder
            .run(&words(&format!("import-c2sim {files} -o new.toml")))
            .fails(1, &[phrase]);
    }
    folder.write("new.tasks.toml", "# mine");
    folder
        .run(&words("import-c2sim init.xml order.xml -o new.toml"))
        .fails(1, &["new.tasks.toml exists"]);
    folder
        .run(&words("import-c2sim init.xml order.xml"))
        .fails(2, &["-o"]);
    assert!(!folder.path("new.toml").exists());
}

#[test]
#[ignore = "needs the third-party test data"]
fn the_units_of_a_real_order_carry_out_their_moves_in_sequence() {
    let (route_start, route_end, base) = (
        [58.637863, 16.162447],
        [58.745235, 16.939855],
        [58.734342, 17.001257],
    );
    // Read from the files: each performer's places, and when it may set out.
    let moves: [(&str, f64, &[[f64; 2]]); 6] = [
        (
            "NorC1-1",
            0.0,
            &[[58.66513, 16.312227], [58.677858, 16.271561]],
        ),
        (
            "4BnBdeQRF-1",
            0.0,
            &[[58.677858, 16.271561], [58.586727, 16.249418]],
        ),
        ("3BnACoy-1", 180.0, &[[58.614, 16.153]]),
        (
            "3BnBCoy-1",
            180.0,
            &[[58.624, 16.163], route_start, route_end, base],
        ),
        (
            "3BnCCoy-1",
            300.0,
            &[[58.644, 16.154], route_start, route_end, base],
        ),
        (
            "3BnHQ-1",
            360.0,
            &[[58.634, 16.124], route_start, route_end],
        ),
    ];
    let folder = Folder::new();
    let files = ["initialization", "order-body"].map(|name| data(&format!("c2sim/{name}.xml")));
    let report = folder
        .run(&[
            "import-c2sim",
            &files[0],
            &files[1],
            "--hold-fire",
            "-o",
            "s.toml",
            "--json",
        ])
        .json();
    assert!(report["tasks"] == 11 && report["areas"] == 12, "{report}");
    // With nothing to see, the run is quick.
    folder.write(
        "s.toml",
        format!("visibility = 0\n{}", folder.read("s.toml")),
    );
    let ends = ends(&folder, "90m");
    assert_eq!(
        ends.iter().filter(|it| it["event"] == "arrived").count(),
        10,
        "{ends:?}"
    );
    let truth = folder.read("t.csv");
    for (name, start_s, places) in moves {
        let rows = truth.lines().map(|row| row.split(',').collect::<Vec<_>>());
        let first_move = rows
            .filter(|row| row[1] == name)
            .find(|row| row[9].parse::<f64>().unwrap() != 0.0);
        assert!(
            (0.0..30.0).contains(&(first_move.unwrap()[0].parse::<f64>().unwrap() - start_s)),
            "{name}"
        );
        let next = |last_s: f64, place: &[f64; 2]| {
            times_near(&truth, name, *place)
                .into_iter()
                .find(|it| *it > last_s)
        };
        assert!(places.iter().try_fold(start_s, next).is_some(), "{name}");
    }
}

#[test]
fn ships_alone_are_put_on_the_sea_and_beside_an_army_are_listed() {
    let boat = actor("SurfaceVessel", "Launch", [0, 40], [""; 3], [1, 3, 225, 7]);
    let all = initialization();
    let (head, rest) = all.split_at(all.find("<Entity>").unwrap());
    let tail = &rest[rest.find("<AbstractObject>").unwrap()..];
    for (rest, ground, is_listed) in [(tail, "\"sea\"", false), (rest, "\"flat\"", true)] {
        let folder = Folder::new();
        folder.write("init.xml", [head, &boat, rest].concat());
        let report = folder.run(&words("import-c2sim init.xml -o s.toml")).ok();
        assert!(folder.read("s.toml").contains(ground));
        assert_eq!(report.contains("as a `patrol-boat`"), is_listed, "{report}");
    }
}
