//! Makes a terrain file from elevation and map data.

mod crs;
mod elevation;
mod format;
mod gdal;
mod options;
mod source;
mod unpacking;
mod vector;

use std::path::{Path, PathBuf};

pub use crs::Crs;
pub use options::{Geoid, ImportOptions};

use crate::cache::CacheBudget;
use crate::coordinates::{Arena, Geodetic};
use crate::feature::Feature;
use crate::geometry::{Point, Rect};
use crate::patch::{CELLS, Content, Layout, PATCH_M, POST_M, Posts};
use crate::roads;
use crate::source::file::{self, Description};
use crate::terrain::Terrain;
use elevation::{GeoidGrid, Mosaic};
use format::Format;
use gdal::NeedsGdal;
use source::Source;
use vector::Map;

/// Why a source cannot be read, in words for the user.
type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why an import failed. It names the file, if one is at fault.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ImportError(String);

/// What an import made.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Imported {
    /// What the new file says about itself.
    pub description: Description,
    /// What was assumed or left out, for the user to check.
    pub warnings: Vec<String>,
}

/// How far an import has got.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// It is reading this source.
    Reading(&'a str),
    /// It has written this many patches, of this many.
    Writing(u64, u64),
}

/// Reads sources of any supported format, and writes a terrain file whole or not at all.
pub fn import(
    sources: &[PathBuf],
    output: &Path,
    options: &ImportOptions,
    mut progress: impl FnMut(Progress),
) -> Result<Imported, ImportError> {
    let fail = |cause: &dyn std::fmt::Display| ImportError(cause.to_string());
    let bounded = options
        .bounds
        .map(|[a, b]| Arena::from_bounds(a, b))
        .transpose()
        .map_err(|error| fail(&error))?;
    let mut inputs = Inputs {
        mosaic: Mosaic::new(bounded.clone(), options),
        map: Map::new(bounded.as_ref(), options),
        ..Inputs::default()
    };
    for path in sources
        .iter()
        .filter(|path| !unpacking::is_sidecar(path, sources))
    {
        if path
            .canonicalize()
            .is_ok_and(|path| output.canonicalize().is_ok_and(|output| path == output))
        {
            return Err(ImportError(format!(
                "{} is both a source and the output",
                path.display()
            )));
        }
        let skipped = unpacking::unpack(path, &mut |source| {
            progress(Progress::Reading(&source.name));
            inputs.read(source, options)
        })
        .map_err(|cause| ImportError(format!("{}: {cause}", path.display())))?;
        if let Some(first) = skipped.first() {
            inputs.warnings.push(format!(
                "{}: {} members that only GDAL reads were skipped, such as {first}; to use one, unpack it and name it",
                path.display(),
                skipped.len()
            ));
        }
    }
    let Inputs {
        mosaic,
        mut map,
        names,
        mut credits,
        mut warnings,
    } = inputs;
    map.assemble(&mut warnings);
    let arena = match bounded {
        Some(arena) => arena,
        None => enclosing(mosaic.outline().unwrap_or_else(|| map.outline()))?
            .ok_or_else(|| nothing_made(&names, "", &warnings))?,
    };
    mosaic
        .check_cover(&arena, &mut warnings)
        .map_err(|cause| fail(&cause))?;
    let geoid = GeoidGrid::new(&arena, options.geoid);
    let post_m = |[column, row]: [usize; 2]| {
        let [x, y] = [column, row].map(|index| index as f64 * POST_M);
        mosaic.height_m(arena.to_geodetic([x, y, 0.0]), || geoid.at([x, y]))
    };
    let mut network = map.network(&arena).map_err(|cause| fail(&cause))?;
    let features = map
        .features(&arena, &post_m, &mut warnings)
        .map_err(|cause| fail(&cause))?;

    if features.is_empty() && mosaic.outline().is_none() {
        return Err(nothing_made(&names, " within the bounds", &warnings));
    }

    let mut description = Description::new(arena.clone(), names);
    credits.extend(options.credits.iter().cloned());
    credits.sort();
    credits.dedup();
    (description.credits, description.geoid) = (credits, options.geoid.to_string());
    description.voids_filled = mosaic.voids_filled();
    for feature in &features {
        *description
            .features
            .entry(feature.kind().into())
            .or_default() += 1;
    }

    let layout = Layout::of(&arena);
    let mut cutter = Cutter::new(layout, &features);
    let content = |number| {
        progress(Progress::Writing(number as u64, layout.count() as u64));
        let place @ [column, row] = layout.place(number);
        Ok(Content {
            posts: Posts::from_fn(|[x, y]| post_m([column * CELLS + x, row * CELLS + y])),
            geoid_m: [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| {
                geoid.at([column + x, row + y].map(|index| index as f64 * PATCH_M)) as f32
            }),
            features: cutter.take(place),
        })
    };
    file::write(output, &description, content, |patches| {
        let ground =
            Terrain::of_database(patches, description.clone(), CacheBudget::Bytes(64 << 20));
        network.survey(&ground);
        roads::record::encode(&network, &ground)
    })
    .map_err(|error| ImportError(format!("cannot write {error}")))?;
    Ok(Imported {
        description,
        warnings,
    })
}

/// What has been read so far.
#[derive(Default)]
struct Inputs {
    /// The heights.
    mosaic: Mosaic,
    /// The features.
    map: Map,
    /// The names of the sources.
    names: Vec<String>,
    /// Whom they are credited to.
    credits: Vec<String>,
    /// What the user should check.
    warnings: Vec<String>,
}

impl Inputs {
    fn read(&mut self, mut source: Source, options: &ImportOptions) -> Result<(), Cause> {
        match self
            .read_directly(&mut source, options)
            .map_err(|cause| cause.downcast::<NeedsGdal>())
        {
            Ok(()) => {}
            Err(Ok(why)) => self.read_with_gdal(&source, &why.0, options)?,
            Err(Err(cause)) => return Err(cause),
        }
        self.credits.extend(match source.format {
            Format::Hgt => Some("SRTM: NASA, public domain".into()),
            Format::OsmXml | Format::OsmPbf | Format::OverpassJson => {
                Some("Map data © OpenStreetMap contributors, ODbL 1.0".into())
            }
            _ => None,
        });
        self.names.push(source.name);
        Ok(())
    }

    fn read_directly(&mut self, source: &mut Source, options: &ImportOptions) -> Result<(), Cause> {
        let (mosaic, warnings) = (&self.mosaic, &mut self.warnings);
        let raster = match source.format {
            Format::Hgt => elevation::hgt::read(source, mosaic)?,
            Format::Dted => elevation::dted::read(source, mosaic)?,
            Format::GeoTiff => elevation::geotiff::read(source, mosaic, options, warnings)?,
            Format::AsciiGrid => elevation::ascii::read(source, mosaic, options, warnings)?,
            Format::OsmXml => return self.map.read_xml(source, warnings),
            Format::OsmPbf => return self.map.read_pbf(&source.file),
            Format::OverpassJson => return self.map.read_overpass(source, warnings),
            Format::GeoJson => return self.map.read_geojson(source, options, warnings),
            Format::Shapefile => return self.map.read_shapefile(source, options, warnings),
            Format::GdalRaster | Format::GdalVector => {
                return Err(NeedsGdal("only GDAL reads this format".into()).into());
            }
        };
        self.mosaic.add(raster);
        Ok(())
    }

    fn read_with_gdal(
        &mut self,
        source: &Source,
        why: &str,
        options: &ImportOptions,
    ) -> Result<(), Cause> {
        let converted = match source.format {
            // A GeoPackage may hold heights in place of features.
            Format::GdalVector => match gdal::VECTOR.convert(source, why) {
                Ok(features) if features.0.length > 0 => Ok(features),
                features => gdal::RASTER.convert(source, why).or(features),
            },
            _ => gdal::RASTER.convert(source, why),
        };
        let (mut converted, _folder) = converted?;
        self.read_directly(&mut converted, options)
    }
}

/// The error of an import that found nothing. The warnings may say why.
fn nothing_made(names: &[String], place: &str, warnings: &[String]) -> ImportError {
    let reasons: String = warnings
        .iter()
        .filter(|it| names.iter().any(|name| it.starts_with(name)))
        .map(|it| format!("; {it}"))
        .collect();
    ImportError(format!(
        "the sources ({}) hold no heights and no features{place}{reasons}; check the files and any --bounds, or add an elevation source",
        names.join(", ")
    ))
}

/// The arena that holds some places, each a longitude and a latitude, if there are any.
fn enclosing(places: Vec<Point>) -> Result<Option<Arena>, ImportError> {
    let Some(&first) = places.first() else {
        return Ok(None);
    };
    let beside_first =
        |place: Point| place.with_x(first.x + elevation::wrap_deg(place.x - first.x));
    let Rect { min, max } = Rect::holding(places.into_iter().map(beside_first));
    let margin_deg = if (max - min).min_element() < 1e-3 {
        1e-3
    } else {
        0.0
    };
    let [south_west, north_east] =
        [min - margin_deg, max + margin_deg].map(|corner| Geodetic::new(corner.y, corner.x, 0.0));
    Arena::from_bounds(south_west, north_east)
        .map(Some)
        .map_err(|error| {
            ImportError(format!(
                "the sources cover too much ground ({error}); choose a part with --bounds"
            ))
        })
}

/// Cuts features into patches, a row of patches at a time.
struct Cutter<'a> {
    /// The patches.
    layout: Layout,
    /// The features that touch each row.
    rows: Vec<Vec<&'a Feature>>,
    /// The parts in each patch of the current row.
    patches: Vec<Vec<Feature>>,
}

impl<'a> Cutter<'a> {
    fn new(layout: Layout, features: &'a [Feature]) -> Self {
        let mut rows = vec![Vec::new(); layout.counts[1]];
        for feature in features {
            let touched =
                feature
                    .bounds()
                    .grown(1e-6)
                    .squares(Point::ZERO, PATCH_M, [1, layout.counts[1]]);
            touched.for_each(|[_, row]| rows[row].push(feature));
        }
        Self {
            layout,
            rows,
            patches: vec![Vec::new(); layout.counts[0]],
        }
    }

    /// The features of a patch. Patches are taken in the order of their numbers.
    fn take(&mut self, [column, row]: [usize; 2]) -> Vec<Feature> {
        if column == 0 {
            let band = Rect::new(
                Layout::square_at([0, row]).min,
                Layout::square_at([self.layout.counts[0] - 1, row]).max,
            );
            let mut parts = Vec::new();
            self.rows[row]
                .iter()
                .for_each(|feature| feature.cut(&band, true, &mut parts));
            for part in parts {
                for [column, _] in part.bounds().grown(1e-6).squares(
                    Point::ZERO,
                    PATCH_M,
                    [self.layout.counts[0], 1],
                ) {
                    part.cut(
                        &Layout::square_at([column, row]),
                        true,
                        &mut self.patches[column],
                    );
                }
            }
        }
        std::mem::take(&mut self.patches[column])
    }
}
