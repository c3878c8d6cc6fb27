//! Positions as people paste them.

use super::{samples, tool};
use crate::harness::{Folder, free_port};
use crate::terrain::sources::{import, terrain};
use crate::wire::{assert_near, words};

/// 50.01 N 11.51 E. The metres of the grid are GDAL's.
const FORMS: [&str; 22] = [
    "50.01N,11.51E",
    "50.01N, 11.51E",
    "50.01N 11.51E",
    "50.01° N, 11.51° E",
    "50,01°\u{A0}N, 11,51°\u{A0}E",
    "N50.01,E11.51",
    "N 50.01 E 11.51",
    "11.51e 50.01n",
    "50.01°, 11.51°",
    "+50.01° +11.51°",
    "50°00'36.0\"N 11°30'36.0\"E",
    "50° 0′ 36″ N, 11° 30′ 36″ E",
    "N50°00.600' E011°30.600'",
    "50 00 36 N 11 30 36 E",
    "50:00:36N 011-30-36E",
    "50°00'36\", 11°30'36\"",
    "500036N0113036E",
    "5000.6N 01130.6E",
    "32U 679837 5542761",
    "32 N 679837mE 5542761mN",
    "32U PA 79837 42761",
    "32UPA 7983742761",
];

#[track_caller]
fn assert_at(found: &serde_json::Value, [lat_deg, lon_deg]: [f64; 2]) {
    assert_near(&found["lat"], lat_deg, 2e-5);
    assert_near(&found["lon"], lon_deg, 3e-5);
}

#[test]
fn every_form_is_one_place_to_the_program_a_scenario_and_the_console() {
    let folder = samples();
    import(&folder, "flat.tif");
    let entity = |(index, form): (usize, &&str)| {
        let at = toml::Value::from(*form);
        format!("[[entity]]\nname = 'S{index}'\ntype = 'rq7'\nat = {at}\n")
    };
    folder.write(
        "s.toml",
        FORMS.iter().enumerate().map(entity).collect::<String>(),
    );
    let node = folder.node(free_port(), 10, &["s.toml", "--paused"]);
    for (index, form) in FORMS.iter().enumerate() {
        assert_at(
            &folder
                .run(&["terrain", "probe", "t.cgft", form, "--json"])
                .json(),
            [50.01, 11.51],
        );
        assert_at(&node.ask(&format!("show S{index}")), [50.01, 11.51]);
        node.ask(&format!("create C{index} rq7 {form} heading 90"));
        assert_at(&node.ask(&format!("show C{index}")), [50.01, 11.51]);
    }
}

#[test]
fn positions_of_several_words_can_follow_each_other() {
    let folder = Folder::new();
    let node = folder.node(free_port(), 10, &["--paused"]);
    node.ask("create A hmmwv 32U PA 79737 42761");
    node.ask("unit U hmmwv-section 50.012N, 11.51E heading 90");
    node.ask("route A N 50.0105 E 11.51 via 32U PA 7980 4276 N 50.0102 E 11.51 speed 10");
    node.ask("task U move 50°00'54\"N 11°30'36\"E via 32U 679900 5543100 50.014N 11.511E");
    node.ask("view center 50.01N 11.51E");
    node.ask("step 3m");
    assert_at(&node.ask("show A"), [50.0105, 11.51]);
    assert_at(&node.ask("show U-1"), [50.015, 11.51]);
    assert_eq!(
        node.ask("near 32U PA 79837 42816 100")
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn degrees_with_signs_are_read_where_there_is_no_arena() {
    let folder = Folder::new();
    terrain(
        &folder,
        "generate --size 1km --center -33.86,-70.5 -o t.cgft",
    )
    .ok();
    for form in [
        "-33.86°,-70.5°",
        "-33.86 -70.5",
        "−33°51'36\" −70°30'",
        "33.86S 70.5W",
    ] {
        assert_at(
            &folder
                .run(&["terrain", "probe", "t.cgft", form, "--json"])
                .json(),
            [-33.86, -70.5],
        );
    }
    folder.write("s.toml", "[terrain]\ncenter = '-33.86, -70.5'\n[[entity]]\nname = 'A'\ntype = 't72'\nat = '10000,10000'");
    assert_at(
        &folder.node(free_port(), 10, &["s.toml"]).ask("show A"),
        [-33.86, -70.5],
    );
}

#[test]
fn plain_numbers_stay_metres_with_a_warning_if_they_are_degrees_in_the_arena() {
    let folder = samples();
    let advice = "if it is degrees, write 50.01N,11.51E";
    folder
        .run(&words("check pasted-degrees.toml"))
        .fails(0, &["pasted-degrees.toml:4:6", "write 50.01N,11.55E"]);
    import(&folder, "flat.tif");
    terrain(&folder, "probe t.cgft 11.51,50.01").fails(0, &[advice]);
    assert_eq!(terrain(&folder, "probe t.cgft 50.5,11.51").stderr, "");
    let node = folder.node(free_port(), 10, &[]);
    assert!(node.ctl("create A m1a1 50.01, 11.51").ok().contains(advice));
    assert_near(&node.ask("show A")["x"], 50.01, 1e-3);
    node.ctl("--wait goto A 50.01,11.51").fails(0, &[advice]);
    assert!(node.ask("create B m1a1 500,100").get("warning").is_none());
}

#[test]
fn what_is_almost_a_position_is_refused() {
    let folder = Folder::new();
    for (form, cause) in [
        ("50°61'N 11°E", "write metres"),
        ("50.5°30'N 11°E", "write metres"),
        ("50N 11N", "write metres"),
        ("1200 800", "write metres"),
        ("32U PA 798 42761", "as many digits"),
        ("32T 679837 5542761", "not in band T"),
        ("61U 679837 5542761", "from 1 to 60"),
    ] {
        folder
            .run(&["terrain", "probe", "t.cgft", form])
            .fails(2, &[cause]);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn utm_is_where_gdal_has_it() {
    let folder = Folder::new();
    for (code, form) in [
        (32632, "32U 679837 5542761"),
        (32756, "56H 334368 6250948"),
        (32756, "56S 334368 6250948"),
        (32611, "11S 384000 3768000"),
        (32721, "21 south 440000 4270000"),
    ] {
        let metres = words(form)[words(form).len() - 2..].join("~");
        let answer = tool(
            &folder,
            &format!("sh -c echo~{metres}|gdaltransform~-s_srs~EPSG:{code}~-t_srs~EPSG:4326"),
        );
        let [lon_deg, lat_deg] = [0, 1].map(|at| words(&answer)[at].parse().unwrap());
        folder
            .run(&[
                "terrain", "generate", "--size", "100", "--origin", form, "-o", "t.cgft",
            ])
            .ok();
        assert_at(
            &terrain(&folder, "probe t.cgft 0,0 --json").json(),
            [lat_deg, lon_deg],
        );
    }
}
