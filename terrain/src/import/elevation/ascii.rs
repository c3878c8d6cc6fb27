//! ESRI ASCII grids: a few named numbers, then heights from the north-west.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Bytes, Read};

use super::mosaic::Mosaic;
use super::raster::{Frame, Raster};
use crate::geometry::Point;
use crate::import::Cause;
use crate::import::options::ImportOptions;
use crate::import::source::Source;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const MAX_WORD_BYTES: usize = 64;

pub(in crate::import) fn read(
    source: &mut Source,
    mosaic: &Mosaic,
    options: &ImportOptions,
    warnings: &mut Vec<String>,
) -> Result<Raster, Cause> {
    let mut words = Words {
        bytes: BufReader::new(&source.file).bytes(),
        word: String::new(),
        line: 1,
        next_line: 1,
    };
    let mut header = BTreeMap::new();
    words.advance()?;
    while let Some(key) = KEYS
        .into_iter()
        .find(|key| words.word.eq_ignore_ascii_case(key))
    {
        words.advance()?;
        header.insert(key, words.number()?);
        words.advance()?;
    }
    let get = |key: &str| {
        header.get(key).copied().ok_or(format!(
            "line {}: the header lacks `{key}` before {:?}",
            words.line, words.word
        ))
    };
    let size @ [columns, rows] = [get("ncols")? as usize, get("nrows")? as usize];
    if columns.saturating_mul(rows) as u64 > source.length / 2 {
        return Err(format!("its header claims {columns} by {rows} cells, which {} bytes cannot hold; it may be cut short", source.length).into());
    }
    let step = Point::new(
        get("dx").or(get("cellsize"))?,
        get("dy").or(get("cellsize"))?,
    );
    let center = |axis: &str, step: f64| {
        get(&format!("{axis}llcenter"))
            .or(get(&format!("{axis}llcorner")).map(|edge| edge + step / 2.0))
    };
    let first = Point::new(
        center("x", step.x)?,
        center("y", step.y)? + (rows as f64 - 1.0) * step.y,
    );

    let is_degrees = first.x.abs() <= 360.0 && first.y.abs() <= 90.0 && step.max_element() < 0.1;
    let crs = source.crs(None, is_degrees, options, warnings)?;
    let unit_m = crs.heights.factor(options.feet);
    let mut raster = mosaic.blank(
        Frame::upright(size, first, step * Point::new(1.0, -1.0), crs),
        source.length,
    )?;
    let no_data = header.get("nodata_value").copied();
    for index in 0..columns * rows {
        if words.word.is_empty() {
            return Err(format!(
                "it is cut short after {index} of {} heights",
                columns * rows
            )
            .into());
        }
        let value = words.number()?;
        if Some(value) != no_data {
            raster.set([index % columns, index / columns], value, |value| {
                value * unit_m
            });
        }
        words.advance()?;
    }
    if !words.word.is_empty() {
        return Err(format!(
            "line {}: there are more than {columns} by {rows} heights",
            words.line
        )
        .into());
    }
    Ok(raster)
}

/// The words of a file, one at a time.
struct Words<'a> {
    /// What is left of the file.
    bytes: Bytes<BufReader<&'a File>>,
    /// The current word; empty at the end.
    word: String,
    /// The line that it is on.
    line: u64,
    /// The line that the next byte is on.
    next_line: u64,
}

impl Words<'_> {
    fn advance(&mut self) -> Result<(), Cause> {
        self.word.clear();
        for byte in self.bytes.by_ref() {
            let byte = byte?;
            self.next_line += u64::from(byte == b'\n');
            // DOS ends a text with control-Z.
            if !byte.is_ascii_whitespace() && byte != 0x1a {
                self.line = self.next_line;
                self.word.push(if byte == b',' { '.' } else { byte.into() });
            } else if !self.word.is_empty() {
                break;
            }
            if self.word.len() > MAX_WORD_BYTES {
                return Err(format!(
                    "line {}: a word is too long for a number; heights are parted by spaces",
                    self.line
                )
                .into());
            }
        }
        Ok(())
    }

    /// The word as a number. Some locales write a decimal comma.
    fn number(&self) -> Result<f64, String> {
        self.word
            .parse()
            .map_err(|_| format!("line {}: {:?} is not a number", self.line, self.word))
    }
}
