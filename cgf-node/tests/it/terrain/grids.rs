//! The planner's search on Moving AI grids.

use super::sources::terrain;
use crate::harness::{Folder, data};

#[test]
fn a_diagonal_step_needs_both_cells_beside_it() {
    let folder = Folder::new();
    folder.write(
        "a.map",
        "\u{feff}type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n.@.@\r\n..G@\r\n..@.\r\n",
    );
    let queries = ["0 0 2 0", "0 1 1 2", "0 0 3 2", "1 0 0 0", "2 1 2 1"]
        .map(|ends| format!("0 a b.map 4 3 {ends} 0\r\n"));
    folder.write("a.scen", format!("version 1\r\n{}", queries.concat()));
    assert_eq!(
        terrain(&folder, "route --grid a.map --queries a.scen").ok(),
        "4.00000000\n1.41421356\ninf\ninf\n0.00000000\n"
    );
    folder.write("b.scen", "version 1\r0 a.map 4 3 0 0 4 0 0\r");
    terrain(&folder, "route --grid a.map --queries b.scen")
        .fails(1, &["b.scen: line 2", "outside"]);
    folder.write("b.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.\n");
    terrain(&folder, "route --grid b.map --queries a.scen").fails(1, &["b.map: line 6"]);
}

#[test]
#[ignore = "needs the third-party data"]
fn every_query_gets_its_published_length() {
    let folder = Folder::new();
    let stride = if std::env::var_os("CGF_TEST_FULL").is_some() {
        1
    } else {
        29
    };
    for name in [
        "Berlin_0_256",
        "Paris_0_1024",
        "maze512-16-0",
        "random512-10-0",
    ] {
        let map = data(&format!("grids/{name}.map"));
        let text = std::fs::read_to_string(format!("{map}.scen")).unwrap();
        let queries: Vec<_> = text.lines().skip(1).step_by(stride).collect();
        assert!(queries.len() > 30);
        for batch in queries.chunks(200) {
            folder.write("some.scen", batch.join("\n"));
            let lengths = terrain(&folder, &format!("route --grid {map} --queries some.scen")).ok();
            assert_eq!(lengths.lines().count(), batch.len());
            for (query, length) in batch.iter().zip(lengths.lines()) {
                let published: f64 = query.split_whitespace().last().unwrap().parse().unwrap();
                assert!(
                    (length.parse::<f64>().unwrap() - published).abs() < 0.01,
                    "{query}: {length}"
                );
            }
        }
    }
}
