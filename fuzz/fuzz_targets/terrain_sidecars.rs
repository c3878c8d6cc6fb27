//! Any bytes as a shapefile with its sidecars: `cargo fuzz run -s none terrain_sidecars`.
//!
//! Seed it with a `.prj`, a `.shp`, a `.dbf` and a `.shx` around 50 N 11 E, joined by `~~~~`. The
//! `.prj` also places a small grid.

#![no_main]

use cgf_terrain::Geodetic;
use cgf_terrain::import::{Geoid, ImportOptions, import};

const GRID: &str = "ncols 2\nnrows 2\nxllcorner 11\nyllcorner 50\ncellsize 0.01\n1 2 3 4\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = |extension| folder.path().join("source").with_extension(extension);
    let mut rest = bytes;
    for extension in ["prj", "shp", "dbf", "shx"] {
        let end = rest.windows(4).position(|it| it == b"~~~~");
        std::fs::write(path(extension), &rest[..end.unwrap_or(rest.len())]).unwrap();
        rest = end.map_or(&[], |end| &rest[end + 4..]);
    }
    std::fs::write(path("asc"), GRID).unwrap();
    let mut options = ImportOptions::default();
    options.bounds = Some([
        Geodetic::new(50.0, 11.0, 0.0),
        Geodetic::new(50.004, 11.006, 0.0),
    ]);
    options.geoid = Geoid::Constant(0.0);
    for extension in ["shp", "asc"] {
        let _ = import(&[path(extension)], &path("cgft"), &options, |_| ());
    }
});
