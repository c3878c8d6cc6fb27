//! SRTM tiles: a square of big-endian two's-complement heights from the north-west, placed by name.

use std::io::Read;

use super::mosaic::Mosaic;
use super::raster::{Frame, Raster};
use crate::geometry::Point;
use crate::import::Cause;
use crate::import::crs::Crs;
use crate::import::source::Source;

pub(in crate::import) fn read(source: &mut Source, mosaic: &Mosaic) -> Result<Raster, Cause> {
    let length = source.length;
    let side = [1201, 3601].into_iter().find(|&side| length == 2 * (side * side) as u64).ok_or_else(|| {
        format!("it has {length} bytes, and an SRTM tile has 2884802 or 25934402, so it is cut or is something else")
    })?;
    let corner = corner(&source.name).ok_or("an SRTM tile is placed by its name, which must hold its south-west corner, as in N50E011.hgt")?;
    let step = Point::new(1.0, -1.0) / (side - 1) as f64;
    let mut raster = mosaic.blank(
        Frame::upright([side; 2], corner + Point::Y, step, Crs::DEGREES),
        length,
    )?;
    let mut line = vec![[0; 2]; side];
    for row in 0..side {
        source.file.read_exact(line.as_flattened_mut())?;
        for (column, &bytes) in line.iter().enumerate() {
            raster.set(
                [column, row],
                i16::from_be_bytes(bytes).into(),
                |height_m| height_m,
            );
        }
    }
    Ok(raster)
}

/// The longitude and latitude in a name such as `N37W123.hgt` or `srtm_s01_e036.hgt`.
fn corner(name: &str) -> Option<Point> {
    let name = name.to_ascii_uppercase().replace('_', "");
    name.as_bytes().windows(7).find_map(|word| {
        let degrees = |part: &[u8], letters: &[u8; 2], most: f64| {
            let sign = [1.0, -1.0][letters.iter().position(|&letter| letter == part[0])?];
            let value = part[1..].iter().try_fold(0, |value, &digit| {
                Some(value * 10 + char::from(digit).to_digit(10)?)
            })?;
            Some(sign * f64::from(value)).filter(|value| (-most..most).contains(value))
        };
        Some(Point::new(
            degrees(&word[3..], b"EW", 180.0)?,
            degrees(&word[..3], b"NS", 90.0)?,
        ))
    })
}
