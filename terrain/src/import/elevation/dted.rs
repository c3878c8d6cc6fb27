//! DTED of any level (MIL-PRF-89020): a record of sign-and-magnitude heights for each meridian.

use std::io::{BufReader, Read};

use super::mosaic::Mosaic;
use super::raster::{Frame, Raster};
use crate::geometry::Point;
use crate::import::Cause;
use crate::import::crs::Crs;
use crate::import::source::Source;

/// The length of the two records between the user header and the heights.
const DESCRIPTION_BYTES: i64 = 648 + 2700;
const SENTINEL: u8 = 0xaa;

pub(in crate::import) fn read(source: &mut Source, mosaic: &Mosaic) -> Result<Raster, Cause> {
    let mut input = BufReader::new(&source.file);
    let mut header = [0; 80];
    // Files from tape have labels before the user header.
    while !header.starts_with(b"UHL") {
        input
            .read_exact(&mut header)
            .map_err(|_| "the DTED header is cut short")?;
    }
    let frame = frame(&header).ok_or("the DTED header has a malformed origin, spacing or size")?;
    let [columns, rows] = frame.size;
    input.seek_relative(DESCRIPTION_BYTES)?;
    let mut record = vec![0; 12 + 2 * rows];
    if source.length < (columns * record.len()) as u64 {
        return Err(format!(
            "it is cut short: its header claims {columns} by {rows} posts, and it has {} bytes",
            source.length
        )
        .into());
    }
    let mut raster = mosaic.blank(frame, source.length)?;
    for column in 0..columns {
        input
            .read_exact(&mut record)
            .map_err(|_| format!("it is cut short in record {column} of {columns}"))?;
        let (body, checksum) = record
            .split_last_chunk()
            .expect("a record has 12 bytes or more");
        if body[0] != SENTINEL
            || body.iter().map(|&byte| u32::from(byte)).sum::<u32>()
                != u32::from_be_bytes(*checksum)
        {
            return Err(format!(
                "it is corrupt: record {column} has the wrong checksum or sentinel"
            )
            .into());
        }
        for (row, &bytes) in body[8..].as_chunks().0.iter().enumerate() {
            raster.set([column, row], height_m(bytes), |height_m| height_m);
        }
    }
    Ok(raster)
}

fn height_m(bytes: [u8; 2]) -> f64 {
    match u16::from_be_bytes(bytes) {
        above @ ..0x8000 => above.into(),
        // Some producers wrote two's complement, which would read as deeper than any sea.
        wrong @ 0xc000..=0xfffe => (wrong as i16).into(),
        below => -f64::from(below & 0x7fff),
    }
}

fn frame(header: &[u8; 80]) -> Option<Frame> {
    let number = |start: usize, digits: usize| {
        str::from_utf8(&header[start..start + digits])
            .ok()?
            .trim()
            .parse::<u16>()
            .ok()
    };
    let angle_deg = |start: usize| {
        let [degrees, minutes, seconds] = [
            number(start, 3)?,
            number(start + 3, 2)?,
            number(start + 5, 2)?,
        ]
        .map(f64::from);
        let sign = match header[start + 7].to_ascii_uppercase() {
            b'N' | b'E' => 1.0,
            b'S' | b'W' => -1.0,
            _ => return None,
        };
        Some(sign * (degrees + minutes / 60.0 + seconds / 3600.0))
    };
    // The spacing is in tenths of a second.
    let step = Point::new(number(20, 4)?.into(), number(24, 4)?.into()) / 36_000.0;
    let size = [number(47, 4)?, number(51, 4)?].map(usize::from);
    Some(Frame::upright(
        size,
        Point::new(angle_deg(4)?, angle_deg(12)?),
        step,
        Crs::DEGREES,
    ))
}
