//! Tells the formats of sources apart.

use std::path::Path;

/// The endings of the names of rasters that only GDAL reads.
const GDAL_RASTERS: [&str; 20] = [
    "adf", "bag", "bil", "bip", "bsq", "bt", "dem", "ers", "flt", "grd", "gxf", "h5", "hf2", "img",
    "jp2", "nc", "rst", "sdat", "vrt", "xyz",
];
/// The same for files of features.
const GDAL_VECTORS: [&str; 10] = [
    "fgb", "gml", "gpkg", "gpx", "kml", "mif", "parquet", "sqlite", "tab", "topojson",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Hgt,
    Dted,
    GeoTiff,
    AsciiGrid,
    OsmXml,
    OsmPbf,
    OverpassJson,
    GeoJson,
    Shapefile,
    GdalRaster,
    GdalVector,
}

impl Format {
    /// The format of a file of `length` bytes that starts with `head`.
    pub fn of(head: &[u8], name: &str, length: u64) -> Option<Self> {
        let text = String::from_utf8_lossy(head).to_ascii_lowercase();
        // A sequence of JSON texts may start each with a record separator.
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\x1e');
        let starts = |marks: &[&[u8]]| marks.iter().any(|mark| head.starts_with(mark));
        let has = |keys: &[&str]| keys.iter().any(|key| text.contains(key));
        let extension = extension(name.as_ref());
        Some(if starts(&[b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"]) {
            // The overviews and the mask of a raster are TIFFs too.
            return (!["ovr", "msk"].contains(&&*extension)).then_some(Self::GeoTiff);
        } else if starts(&[b"UHL", b"VOL", b"HDR"]) && text.contains("uhl1") {
            Self::Dted
        } else if head
            .get(4..32)
            .is_some_and(|header| header.windows(9).any(|word| word == b"OSMHeader"))
        {
            Self::OsmPbf
        } else if starts(&[b"\0\0\x27\x0a"])
            && extension != "shx"
            && extension != "sbn"
            && extension != "sbx"
        {
            Self::Shapefile
        } else if GDAL_VECTORS.contains(&&*extension) {
            Self::GdalVector
        } else if text.starts_with('<') && text.contains("<osm") {
            Self::OsmXml
        } else if text.starts_with('{')
            && has(&["\"elements\""])
            && !has(&["\"features\"", "\"geometry\":{"])
        {
            Self::OverpassJson
        } else if text.starts_with('{') && has(&["\"type\"", "\"features\"", "\"coordinates\""]) {
            Self::GeoJson
        } else if extension != "hdr"
            && ["ncols", "nrows", "xll", "yll", "cellsize"]
                .iter()
                .any(|key| text.starts_with(key))
        {
            Self::AsciiGrid
        } else if is_hgt(name, length) {
            Self::Hgt
        } else if GDAL_RASTERS.contains(&&*extension) {
            Self::GdalRaster
        } else {
            return None;
        })
    }

    pub fn needs_gdal(self) -> bool {
        matches!(self, Self::GdalRaster | Self::GdalVector)
    }
}

/// The ending of a file's name, in lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

/// Whether a file is meant as an SRTM tile, which has no header to know it by.
pub(super) fn is_hgt(name: &str, length: u64) -> bool {
    let name = name.to_ascii_lowercase();
    // NASA ships files of the same size, with other things than heights in them, beside the tiles.
    let is_sidecar = [".num", ".swb", ".err", ".img", ".bil"]
        .iter()
        .any(|end| name.ends_with(end));
    name.ends_with(".hgt")
        || [1201, 3601]
            .iter()
            .any(|side| length == 2 * side * side && !is_sidecar)
}
