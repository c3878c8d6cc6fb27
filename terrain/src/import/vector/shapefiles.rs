//! Shapefiles whose columns are OpenStreetMap tags, or the `kind` that export writes.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

use shapefile::dbase::{self, FieldValue};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::layer::{Geometry, Layer};
use super::tags::Drawing;
use crate::import::Cause;
use crate::import::options::ImportOptions;
use crate::import::source::Source;

pub(super) fn read(
    source: &Source,
    options: &ImportOptions,
    drawing: &mut Drawing,
    warnings: &mut Vec<String>,
) -> Result<(), Cause> {
    let path = source.sidecar("dbf").ok_or(
        "its .dbf file, which says what the shapes are, is missing; keep the two side by side",
    )?;
    let broken = |error| format!("the shapefile is cut or damaged: {error}");
    let broken_table = |error| format!("its .dbf file is cut or damaged: {error}");
    let shapes = BufReader::new(&source.file);
    // After an edit in place, only the index says which records still count.
    let mut shapes = match source.sidecar("shx") {
        Some(index) => ShapeReader::with_shx(shapes, BufReader::new(File::open(index)?)),
        None => ShapeReader::new(shapes),
    }
    .map_err(broken)?;
    // Only the plain words of tags matter, so the encoding of names does not.
    let table = dbase::ReaderBuilder::new().with_encoding(dbase::UnicodeLossy);
    let mut table = table.open(&path).map_err(broken_table)?;
    let mut marks = DeletionMarks {
        file: BufReader::new(File::open(&path)?),
        row_bytes: table.header().size_of_record,
    };
    marks.file.seek(SeekFrom::Start(
        table.header().offset_to_first_record.into(),
    ))?;
    let mut rows = table.iter_records();

    let mut layer = Layer::new(drawing, options);
    for shape in shapes.iter_shapes() {
        let shape = shape.map_err(broken)?;
        if marks.is_next_deleted() {
            continue;
        }
        let row = rows
            .next()
            .ok_or("its .dbf file has fewer rows than there are shapes")?;
        let cells = row.map_err(broken_table)?.into_iter();
        let mut properties: Vec<_> = cells
            .filter_map(|(key, value)| Some((key, text(value)?)))
            .collect();
        properties.sort();
        layer.add(parts(&shape), &properties)?;
    }
    if rows.next().is_some() {
        return Err(
            "the shapefile is cut short: its .dbf file has more rows than there are shapes".into(),
        );
    }
    let crs = source.crs(None, layer.first_projected.is_none(), options, warnings)?;
    Ok(layer.finish(&crs, &source.name, warnings)?)
}

/// The first byte of each row of a table. The table's reader skips deleted rows without a word,
/// and their shapes must be skipped with them.
struct DeletionMarks {
    file: BufReader<File>,
    row_bytes: u16,
}

impl DeletionMarks {
    fn is_next_deleted(&mut self) -> bool {
        let mut row = vec![0; self.row_bytes.into()];
        self.file.read_exact(&mut row).is_ok() && row.first() == Some(&b'*')
    }
}

fn text(value: FieldValue) -> Option<String> {
    Some(match value {
        FieldValue::Character(text) => text?,
        FieldValue::Memo(text) => text,
        FieldValue::Logical(switch) => switch?.to_string(),
        FieldValue::Numeric(number) => number?.to_string(),
        FieldValue::Float(number) => number?.to_string(),
        FieldValue::Integer(number) => number.to_string(),
        FieldValue::Double(number) | FieldValue::Currency(number) => number.to_string(),
        _ => return None,
    })
}

fn parts(shape: &Shape) -> Vec<Geometry> {
    match shape {
        Shape::Point(point) => points(&[*point]),
        Shape::PointM(point) => points(&[*point]),
        Shape::PointZ(point) => points(&[*point]),
        Shape::Multipoint(all) => points(all.points()),
        Shape::MultipointM(all) => points(all.points()),
        Shape::MultipointZ(all) => points(all.points()),
        Shape::Polyline(line) => lines(line.parts()),
        Shape::PolylineM(line) => lines(line.parts()),
        Shape::PolylineZ(line) => lines(line.parts()),
        Shape::Polygon(polygon) => rings(polygon.rings()),
        Shape::PolygonM(polygon) => rings(polygon.rings()),
        Shape::PolygonZ(polygon) => rings(polygon.rings()),
        Shape::Multipatch(_) | Shape::NullShape => Vec::new(),
    }
}

fn plain(points: &[impl HasXY]) -> Vec<[f64; 2]> {
    points.iter().map(|point| [point.x(), point.y()]).collect()
}

fn points(points: &[impl HasXY]) -> Vec<Geometry> {
    plain(points).into_iter().map(Geometry::Point).collect()
}

fn lines(parts: &[Vec<impl HasXY>]) -> Vec<Geometry> {
    parts
        .iter()
        .map(|part| Geometry::Line(plain(part)))
        .collect()
}

fn rings(rings: &[PolygonRing<impl HasXY>]) -> Vec<Geometry> {
    vec![Geometry::Polygon(
        rings.iter().map(|ring| plain(ring.points())).collect(),
    )]
}
