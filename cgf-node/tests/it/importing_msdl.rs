//! `import-msdl`.

use std::fs;

use serde_json::Value;

use crate::harness::{Finished, Folder, data, free_port};
use crate::wire::words;

const SIDES: &str = "<ForceSides>
  <ForceSide><ObjectHandle>r</ObjectHandle><ForceSideName>Red</ForceSideName><Associations><Association>
    <AffiliateHandle>b</AffiliateHandle><Relationship>HO</Relationship></Association></Associations></ForceSide>
  <ForceSide><ObjectHandle>army</ObjectHandle><AllegianceHandle>r</AllegianceHandle></ForceSide>
  <ForceSide><ObjectHandle>b</ObjectHandle><ForceSideName>Blue</ForceSideName></ForceSide>
</ForceSides>";

/// The Eiffel Tower, 48.8582N 2.2945E, in each of MSDL's forms.
const PLACES: [&str; 4] = [
    "<GDC><Latitude>48.8582</Latitude><Longitude>2.2945</Longitude></GDC>",
    "<GCC><X>4200952.5</X><Y>168323.8</Y><Z>4780198.4</Z></GCC>",
    "<UTM><UTMGridZone>31U</UTMGridZone><UTMEasting>448252</UTMEasting><UTMNorthing>5411933</UTMNorthing></UTM>",
    "<MGRS><MGRSGridZone>31U</MGRSGridZone><MGRSGridSquare>DQ</MGRSGridSquare><MGRSPrecision>5</MGRSPrecision>\
     <MGRSEasting>48252</MGRSEasting><MGRSNorthing>11933</MGRSNorthing></MGRS>",
];

fn equipment(name: &str, symbol: &str, side: &str, place: &str) -> String {
    format!(
        "<EquipmentItem><Name>{name}</Name><SymbolIdentifier>{symbol}</SymbolIdentifier>\
         <Disposition><Location><CoordinateData>{place}</CoordinateData></Location></Disposition><Relations>\
         <HoldingOrganization><OwnerData><ForceOwnerHandle>{side}</ForceOwnerHandle></OwnerData>\
         </HoldingOrganization></Relations></EquipmentItem>\n"
    )
}

fn document(equipment: &str) -> String {
    format!(
        "<MilitaryScenario>{SIDES}<Organizations><Equipment>\n{equipment}</Equipment></Organizations></MilitaryScenario>"
    )
}

fn import(folder: &Folder, bytes: impl AsRef<[u8]>, options: &str) -> Finished {
    folder.write("in.xml", bytes);
    folder.run(&words(&format!(
        "import-msdl in.xml -o s.toml --force --json {options}"
    )))
}

/// The scenario's entries of one kind, each as these keys' values.
fn entries(folder: &Folder, table: &str, keys: &[&str]) -> Vec<String> {
    let scenario: toml::Table = folder.read("s.toml").parse().unwrap();
    let entry = |it: &toml::Value| {
        keys.iter()
            .map(|key| it[key].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    scenario[table]
        .as_array()
        .unwrap()
        .iter()
        .map(entry)
        .collect()
}

#[test]
fn each_form_of_location_gives_the_same_place() {
    let folder = Folder::new();
    for place in PLACES {
        import(
            &folder,
            document(&equipment("T", "S-G-EVAT------G", "b", place)),
            "",
        )
        .ok();
        let at = entries(&folder, "entity", &["at"]).remove(0);
        let (lat, lon) = at.trim_end_matches('E').split_once("N,").unwrap();
        let error =
            (lat.parse::<f64>().unwrap() - 48.8582).hypot(lon.parse::<f64>().unwrap() - 2.2945);
        assert!(error < 2e-5, "{place} gives {at}");
    }
}

#[test]
fn sides_and_the_table_decide_what_is_made_and_the_rest_is_listed() {
    let folder = Folder::new();
    let far = PLACES[0].replace("48.", "28.");
    let text = document(
        &[
            equipment("A &amp; \"B\"", "S-G-EVAT------G", "b", PLACES[0]),
            equipment("a &#38; b", "S-G-EVAT------G", "army", PLACES[0]),
            equipment("Ship", "S-U-S---------S", "b", PLACES[0]),
            equipment("Stray", "S-G-EVAT------G", "b", &far),
            equipment("Nobody's", "S-G-EVAT------G", "x", PLACES[0]),
        ]
        .concat(),
    );
    let report = import(&folder, &text, "").json();
    let made = || entries(&folder, "entity", &["name", "type", "force"]);
    assert_eq!(made(), ["A_&_B m1a1 friendly", "a_&_b_2 t72 opposing"]);
    let unmapped = report["unmapped"].as_array().unwrap();
    assert_eq!(unmapped.len(), 3);
    for (item, (line, phrase)) in
        unmapped
            .iter()
            .zip([(9, "no type"), (10, "200 km"), (11, "no side")])
    {
        assert!(
            item["line"] == line && item["reason"].as_str().unwrap().contains(phrase),
            "{item}"
        );
    }
    let clean = folder.read("s.toml");
    let prefixed = text
        .replace('<', "<m:")
        .replace("<m:/", "</m:")
        .replace('\n', "\r\n");
    let utf16 = format!("\u{FEFF}<?xml version='1.0' encoding='UTF-16'?>{prefixed}");
    import(
        &folder,
        utf16
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>(),
        "",
    )
    .ok();
    assert_eq!(folder.read("s.toml"), clean);

    let table = folder.run(&words("import-msdl --print-table")).ok();
    folder.write(
        "t.csv",
        table.replacen('\n', "\nS*U,,,,,t72\n", 1).replace(',', ";"),
    );
    import(&folder, &text, "--table t.csv --friendly red").ok();
    assert_eq!(
        made(),
        [
            "A_&_B t72 opposing",
            "a_&_b_2 m1a1 friendly",
            "Ship t72 opposing"
        ]
    );
    folder
        .run(&words("import-msdl in.xml -o s.toml"))
        .fails(1, &["would be lost"]);
}

#[test]
fn bad_xml_is_refused_and_entities_are_not_expanded() {
    let folder = Folder::new();
    folder.write("secret", "private words");
    let sound = document(&equipment("&e;", "S-G-EVAT------G", "b", PLACES[0]));
    let external = format!(
        "<!DOCTYPE m [<!ENTITY e SYSTEM '{}'>]>{sound}",
        folder.path("secret").display()
    );
    for (text, phrase) in [
        (external, "in.xml:7: the entity &e; is not expanded"),
        (
            format!("<!DOCTYPE m [<!ENTITY e 'ha'>]>{sound}"),
            "is not expanded",
        ),
        (sound[..300].to_owned(), "in.xml:"),
        ("<a>".repeat(100_000), "nested 64 deep"),
        ("<osm/>".to_owned(), "MSDL's is <MilitaryScenario>"),
        ("name = 'Crossing'".to_owned(), "not XML"),
    ] {
        import(&folder, text, "").fails(1, &[phrase]);
        assert!(!folder.path("s.toml").exists());
    }
}

#[test]
fn units_keep_their_chain_of_command() {
    let unit = |name: &str, symbol: &str, superior: &str| {
        let relation = match superior {
            "" => "<ForceSideHandle>army</ForceSideHandle>".to_owned(),
            _ => format!(
                "<CommandRelation><CommandingSuperiorHandle>{superior}</CommandingSuperiorHandle></CommandRelation>"
            ),
        };
        format!(
            "<Unit><ObjectHandle>{name}</ObjectHandle><Name>{name}</Name><SymbolIdentifier>{symbol}</SymbolIdentifier>\
             <Disposition><Location><CoordinateData>{}</CoordinateData></Location></Disposition>\
             <Relations><ForceRelation><ForceRelationData>{relation}</ForceRelationData></ForceRelation></Relations></Unit>",
            PLACES[0]
        )
    };
    let (platoon, company) = ("S-G-UCA----D--G", "S-G-UCA----E--G");
    let units = [
        unit("A", platoon, "Coy"),
        unit("A-1", platoon, "Coy"),
        unit("Coy", company, "Bn"),
        unit("Bn", "", ""),
        unit("Loop", company, "Loop"),
    ];
    let text = format!(
        "<MilitaryScenario>{SIDES}<Organizations><Units>{}</Units></Organizations></MilitaryScenario>",
        units.concat()
    );
    let folder = Folder::new();
    let report = import(&folder, text, "").json();
    assert!(
        report["units"] == 2 && report["unmapped"][0]["name"] == "Loop",
        "{report}"
    );
    let node = folder.node(free_port(), 10, &["s.toml", "--paused"]);
    let brief =
        |it: &Value| format!("{} {} {}", it["name"], it["template"], it["parent"]).replace('"', "");
    let units: Vec<_> = node
        .ask("units")
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect();
    assert_eq!(
        units,
        [
            "Bn null null",
            "Coy null Bn",
            "A t72-platoon Coy",
            "A_1 t72-platoon Coy"
        ]
    );
}

#[test]
fn a_servers_file_is_read_as_far_as_it_can_be() {
    let unit = |name: &str, symbol: &str, place: &str| {
        format!(
            "<Unit><ObjectHandle>{name}</ObjectHandle><Name>{name}</Name><SymbolIdentifier>{symbol}</SymbolIdentifier>\
             <UnitSymbolModifiers><Echelon>COMPANY</Echelon></UnitSymbolModifiers>\
             <Disposition><Location><CoordinateChoice>GDC</CoordinateChoice><CoordinateData/>{place}</Location></Disposition></Unit>\n"
        )
    };
    let file = |units: &[String]| {
        format!(
            "<MilitaryScenario><Organizations><Units>\n{}</Units></Organizations></MilitaryScenario>",
            units.concat()
        )
    };
    let lost = unit(
        "Lost",
        "SFGPUCA--------",
        &PLACES[0].replace("Longitude", "East"),
    );
    let folder = Folder::new();
    import(&folder, file(std::slice::from_ref(&lost)), "")
        .fails(1, &["in.xml:2: Lost", "its GDC has no <Longitude>"]);
    assert!(!folder.path("s.toml").exists());

    let units = [
        unit(
            "Süd",
            "SFGPUCA----D---",
            &PLACES[0].replace("Longitude", "Longitute"),
        ),
        unit("Guns", "SHGPUCF--------", PLACES[0]),
        unit("Drone", "SFAPMFQ--------", PLACES[0]),
        lost,
    ];
    let latin: Vec<_> = file(&units).chars().map(|it| it as u8).collect();
    let report = import(
        &folder,
        [b"<?xml version='1.0' encoding='ISO-8859-1'?>", &latin[..]].concat(),
        "",
    )
    .json();
    let made = entries(&folder, "unit", &["name", "template"]);
    assert_eq!(made[0], "Süd m1a1-platoon");
    assert_eq!(entries(&folder, "entity", &["name", "type"]), ["Drone rq7"]);
    let notes = report["notes"].to_string();
    assert!(
        notes.contains("<Longitute> is read as <Longitude>") && notes.contains("one `rq7`"),
        "{notes}"
    );
    assert_eq!(made[1], "Guns 2s19-battery");
}

#[test]
fn the_dis_type_comes_first_and_a_model_must_suit_the_symbol() {
    let item = |name: &str, symbol: &str, model: &str, dis: &str| {
        let more = format!(
            "<EquipmentSymbolModifiers><EquipmentType>{model}</EquipmentType></EquipmentSymbolModifiers><Model><EntityType>{dis}</EntityType></Model><Name>"
        );
        equipment(name, symbol, "b", PLACES[0]).replace("<Name>", &more)
    };
    let items = [
        item("A", "S-G-EVU-------G", "", "1.1.225.1.1.2.0"),
        item("B", "", "Soviet T-72B3", ""),
        item("C", "S-G-EWR-------G", "M2A1", ""),
        item("D", "", "M2A1 machine gun", ""),
        item("E", "", "Agricultural tractor", ""),
    ];
    let folder = Folder::new();
    import(&folder, document(&items.concat()), "").ok();
    assert_eq!(
        entries(&folder, "entity", &["name", "type"]),
        ["A m1a1", "B t72", "C rifleman-us"]
    );

    folder.write(
        "t.csv",
        "symbol,force,echelon,model,template,type\n,,,tractor,,tractor|truck\n,,,T72,,t90\n",
    );
    let report = import(&folder, document(&items.concat()), "--table t.csv").json();
    assert_eq!(
        report["notes"][0]["reason"],
        "this build has no type `tractor`, so `truck` stands in"
    );
    assert_eq!(
        report["unmapped"][1]["reason"],
        "this build has no type `t90`"
    );
}

#[test]
#[ignore = "needs the third-party test data"]
fn real_files_import_and_run() {
    let folder = Folder::new();
    let sides_only = fs::read(data("msdl/msdllib-sides-only.xml")).unwrap();
    import(&folder, sides_only, "").fails(1, &["nothing to import"]);
    // Counted in the files: units with a location and no subunits, tanks, and items left out.
    for (file, units, entities, unmapped) in [("simple", 4, 1, 2), ("netn", 4, 1, 1)] {
        let bytes = fs::read(data(&format!("msdl/msdllib-{file}.xml"))).unwrap();
        let report: Value = import(&folder, bytes, "").json();
        assert!(
            report["units"] == units && report["entities"] == entities,
            "{file}: {report}"
        );
        assert_eq!(report["unmapped"].as_array().unwrap().len(), unmapped);
        let status = folder
            .run(&words("simulate s.toml --duration 2m --json --events e"))
            .json();
        // Three companies of 14, and the tank that is the fourth unit's only equipment.
        assert_eq!(status["local_entities"], 43);
        assert!(folder.read("e").contains("\"detected\""), "{file}");
        let scenario = folder.read("s.toml");
        assert!(scenario.contains("spacing = 250.0") && scenario.contains("heading = 175.4"));
    }
}
