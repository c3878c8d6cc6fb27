//! GeoTIFF: the first band of the first image, placed by its GeoKeys.

use std::fs::File;
use std::io::BufReader;

use glam::DAffine2;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::geokeys::GeoKeys;
use super::mosaic::Mosaic;
use super::raster::{Frame, Raster};
use crate::geometry::Point;
use crate::import::Cause;
use crate::import::crs::unit_by_name;
use crate::import::gdal::NeedsGdal;
use crate::import::options::ImportOptions;
use crate::import::source::Source;

const GDAL_METADATA: u16 = 42112;

type Tiff<'a> = Decoder<BufReader<&'a File>>;

pub(in crate::import) fn read(
    source: &Source,
    mosaic: &Mosaic,
    options: &ImportOptions,
    warnings: &mut Vec<String>,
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
    let keys = GeoKeys {
        directory: tiff
            .get_tag_u16_vec(Tag::GeoKeyDirectoryTag)
            .unwrap_or_default(),
        doubles: tiff
            .get_tag_f64_vec(Tag::GeoDoubleParamsTag)
            .unwrap_or_default(),
        text: tiff
            .get_tag_ascii_string(Tag::GeoAsciiParamsTag)
            .unwrap_or_default(),
    };
    let size = <[u32; 2]>::from(tiff.dimensions()?).map(|side| side as usize);
    let to_world = placement(&mut tiff, &keys, source)?;
    let mut crs = match keys.named() {
        Some(Ok(crs)) => source.accept(crs, warnings),
        named => {
            let declared = named.or_else(|| keys.spelt_out());
            source.crs(declared, keys.is_geographic(), options, warnings)?
        }
    };
    crs.heights = keys.heights()?.or(crs.heights);
    let mut heights = crs.heights;
    let mut raster = mosaic.blank(
        Frame {
            size,
            to_world,
            crs,
        },
        source.length,
    )?;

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
    if let Some(name) = item("unittype").filter(|name| heights.unit_m.is_none() && !name.is_empty())
    {
        heights.unit_m = unit_by_name(name);
        if heights.unit_m.is_none() {
            warnings.push(format!(
                "{}: its unit of height, {name:.40}, is not known, and is ignored",
                source.name
            ));
        }
    }
    let unit_m = heights.factor(options.feet);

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

fn check_compression(code: u16) -> Result<(), NeedsGdal> {
    let name = match code {
        1 | 5 | 8 | 32773 | 32946 | 50000 => return Ok(()),
        6 | 7 => "JPEG".into(),
        34887 => "LERC".into(),
        34925 => "LZMA".into(),
        50001 => "WebP".into(),
        other => format!("number {other}"),
    };
    Err(NeedsGdal(format!("its compression is {name}")))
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
fn placement(tiff: &mut Tiff, keys: &GeoKeys, source: &Source) -> Result<DAffine2, Cause> {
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
        _ if ["tfw", "tifw", "wld"]
            .iter()
            .any(|it| source.sidecar(it).is_some()) =>
        {
            return Err(NeedsGdal("a world file places it".into()).into());
        }
        _ => {
            return Err(
                "the TIFF does not say where it lies; place it with `gdal_translate -a_ullr`"
                    .into(),
            );
        }
    };
    // Unless a pixel is a point, raster coordinates count from the first pixel's corner.
    let to_center = if keys.has_point_pixels() { 0.0 } else { 0.5 };
    Ok(to_world * DAffine2::from_translation(Point::splat(to_center)))
}
