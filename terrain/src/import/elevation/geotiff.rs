//! GeoTIFF: the first band of the first image, placed by its GeoKeys.

use std::fs::File;
use std::io::BufReader;

use glam::DAffine2;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::mosaic::Mosaic;
use super::raster::{FOOT_M, Frame, Raster};
use crate::geometry::Point;
use crate::import::Cause;
use crate::import::options::{Crs, ImportOptions};
use crate::import::source::Source;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;
const USER_DEFINED: u16 = 32767;
const GDAL_METADATA: u16 = 42112;
const SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;

type Tiff<'a> = Decoder<BufReader<&'a File>>;

pub(in crate::import) fn read(
    source: &mut Source,
    mosaic: &Mosaic,
    options: &ImportOptions,
) -> Result<Raster, Cause> {
    let broken = |error| format!("the TIFF is cut, damaged or too large: {error}");
    let mut tiff = Decoder::new(BufReader::new(&source.file)).map_err(broken)?;
    check_compression(tiff.find_tag_unsigned(Tag::Compression)?.unwrap_or(1))?;
    if tiff
        .find_tag_unsigned::<u16>(Tag::SamplesPerPixel)?
        .unwrap_or(1)
        != 1
    {
        return Err("it has several bands, so it may be a picture; keep the heights with `gdal_translate -b 1`".into());
    }
    let keys = Keys(
        tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag)
            .unwrap_or_default(),
    );
    let size = <[u32; 2]>::from(tiff.dimensions()?).map(|side| side as usize);
    let frame = Frame {
        size,
        to_world: placement(&mut tiff, &keys)?,
        crs: keys.crs(options)?,
    };
    let mut raster = mosaic.blank(frame, source.length)?;

    let no_data = tiff
        .get_tag_ascii_string(Tag::GdalNodata)
        .ok()
        .and_then(|text| text.trim().parse::<f32>().ok());
    let metadata = tiff
        .get_tag_ascii_string(Tag::from_u16_exhaustive(GDAL_METADATA))
        .unwrap_or_default();
    let item = |role: &str| {
        Some(
            metadata
                .split_once(&format!("role=\"{role}\""))?
                .1
                .split(['>', '<'])
                .nth(1)?
                .trim(),
        )
    };
    let [scale, offset] = [("scale", 1.0), ("offset", 0.0)].map(|(role, plain)| {
        item(role)
            .and_then(|text| text.parse().ok())
            .unwrap_or(plain)
    });
    let unit_m = keys
        .unit_m()
        .or(item("unittype").and_then(unit_m))
        .unwrap_or(if options.feet { FOOT_M } else { 1.0 });

    let chunk = <[u32; 2]>::from(tiff.chunk_dimensions()).map(|side| (side as usize).max(1));
    let across = size[0].div_ceil(chunk[0]);
    let lengths = tiff
        .get_tag_u64_vec(Tag::TileByteCounts)
        .or_else(|_| tiff.get_tag_u64_vec(Tag::StripByteCounts))?;
    if lengths.len() != across * size[1].div_ceil(chunk[1]) {
        return Err(
            "the TIFF is damaged: its size does not match its number of tiles or strips".into(),
        );
    }
    for (index, length) in lengths.into_iter().enumerate() {
        let first = [index % across * chunk[0], index / across * chunk[1]];
        // A sparse file leaves out the chunks that are all void.
        if length > 0 && raster.needs(first, chunk) {
            let width = chunk[0].min(size[0] - first[0]);
            each_value(
                tiff.read_chunk(index as u32).map_err(broken)?,
                |at, value| {
                    if Some(value as f32) != no_data {
                        raster.set(
                            [first[0] + at % width, first[1] + at / width],
                            value,
                            |raw| (raw * scale + offset) * unit_m,
                        );
                    }
                },
            );
        }
    }
    Ok(raster)
}

fn check_compression(code: u16) -> Result<(), String> {
    let name = match code {
        1 | 5 | 8 | 32773 | 32946 | 50000 => return Ok(()),
        6 | 7 => "JPEG".into(),
        34887 => "LERC".into(),
        34925 => "LZMA".into(),
        50001 => "WebP".into(),
        other => format!("number {other}"),
    };
    Err(format!(
        "its compression, {name}, is not supported; convert it with `gdal_translate -co COMPRESS=DEFLATE`"
    ))
}

fn each_value(chunk: DecodingResult, mut take: impl FnMut(usize, f64)) {
    macro_rules! plain {
        ($($kind:ident),*) => {
            match chunk {
                $(DecodingResult::$kind(values) => values.into_iter().enumerate().for_each(|(at, value)| take(at, value as f64)),)*
                DecodingResult::F16(values) => values.into_iter().enumerate().for_each(|(at, value)| take(at, value.to_f64())),
                DecodingResult::F64(values) => values.into_iter().enumerate().for_each(|(at, value)| take(at, value)),
            }
        };
    }
    plain!(U8, U16, U32, U64, I8, I16, I32, I64, F32);
}

/// Turns a column and row into the coordinates of that sample's centre.
fn placement(tiff: &mut Tiff, keys: &Keys) -> Result<DAffine2, &'static str> {
    let [scale, tie, matrix] = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::ModelTransformationTag,
    ]
    .map(|tag| tiff.get_tag_f64_vec(tag).unwrap_or_default());
    let to_world = match (&scale[..], &tie[..], &matrix[..]) {
        (&[across, down, ..], &[column, row, _, x, y, ..], _) => DAffine2::from_cols_array(&[
            across,
            0.0,
            0.0,
            -down,
            x - column * across,
            y + row * down,
        ]),
        (_, _, &[a, b, _, x, c, d, _, y, ..]) => DAffine2::from_cols_array(&[a, c, b, d, x, y]),
        _ => {
            return Err(
                "the TIFF does not say where it lies; place it with `gdal_translate -a_ullr`",
            );
        }
    };
    // Unless a pixel is a point, raster coordinates count from the first pixel's corner.
    let to_center = if keys.get(RASTER_TYPE) == Some(2) {
        0.0
    } else {
        0.5
    };
    Ok(to_world * DAffine2::from_translation(Point::splat(to_center)))
}

fn unit_m(name: &str) -> Option<f64> {
    match name.to_ascii_lowercase().as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" => Some(FOOT_M),
        "us survey foot" | "us-ft" | "ftus" | "foot_us" => Some(SURVEY_FOOT_M),
        _ => None,
    }
}

/// The GeoKey directory.
struct Keys(Vec<u16>);

impl Keys {
    fn get(&self, key: u16) -> Option<u16> {
        self.0
            .as_chunks()
            .0
            .iter()
            .skip(1)
            .find_map(|&[id, place, _, value]| (id == key && place == 0).then_some(value))
    }

    fn crs(&self, options: &ImportOptions) -> Result<Crs, String> {
        let code = |key| {
            self.get(key)
                .filter(|&code| code != USER_DEFINED && code != 0)
        };
        let named = match (
            self.get(MODEL_TYPE),
            code(PROJECTED_CRS),
            code(GEOGRAPHIC_CRS),
        ) {
            (Some(2), _, Some(code)) | (_, Some(code), _) => Crs::from_epsg(code),
            (Some(2), ..) => Ok(options.crs.clone().unwrap_or(Crs::DEGREES)),
            _ => Err("it names no coordinate system by an EPSG code".into()),
        };
        named.or_else(|cause| {
            options
                .crs
                .clone()
                .ok_or(format!("{cause}; give one with --crs"))
        })
    }

    fn unit_m(&self) -> Option<f64> {
        let by_system = || match self.get(VERTICAL_CRS)? {
            5702 | 6360 | 8052 => Some(9003),
            5754 | 6130..=6132 | 8050 | 8228 => Some(9002),
            _ => None,
        };
        match self.get(VERTICAL_UNITS).or_else(by_system)? {
            9001 => Some(1.0),
            9002 => Some(FOOT_M),
            9003 => Some(SURVEY_FOOT_M),
            _ => None,
        }
    }
}
