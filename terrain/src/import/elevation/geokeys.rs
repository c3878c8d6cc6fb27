//! The GeoKeys of a GeoTIFF, and the coordinate system that they name or spell out.

use std::fmt::Write;

use crate::import::crs::{
    Crs, Heights, ellipsoid_by_code, from_prj, geodetic_by_code, geodetic_by_name, unit_by_code,
};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const ANGULAR_UNITS: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTED_CRS: u16 = 3072;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const PARALLELS: [u16; 2] = [3078, 3079];
const AZIMUTH: u16 = 3094;
const GRID_ANGLE: u16 = 3096;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;
// Writers differ in whether they call a parameter that of the natural origin, the false origin or
// the centre.
const LONGITUDES: [u16; 4] = [3095, 3080, 3084, 3088];
const LATITUDES: [u16; 3] = [3081, 3085, 3089];
const EASTINGS: [u16; 3] = [3082, 3086, 3090];
const NORTHINGS: [u16; 3] = [3083, 3087, 3091];
const SCALES: [u16; 2] = [3092, 3093];
const USER_DEFINED: u16 = 32767;
/// The tag that holds the keys' real numbers.
const DOUBLES: u16 = 34736;

/// The GeoKey directory, and the tags that it points into.
pub(super) struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    /// The citations.
    pub text: String,
}

impl GeoKeys {
    /// Whether a pixel is a point, and not an area.
    pub fn has_point_pixels(&self) -> bool {
        self.code(RASTER_TYPE) == Some(2)
    }

    /// The system that an EPSG code names, if there is a code.
    pub fn named(&self) -> Option<Result<Crs, String>> {
        Some(
            match (
                self.code(MODEL_TYPE),
                self.code(PROJECTED_CRS),
                self.code(GEOGRAPHIC_CRS),
            ) {
                (Some(2), _, Some(code)) => {
                    Crs::from_epsg(code).and_then(|crs| self.in_angular_units(crs))
                }
                (_, Some(code), _) => {
                    // A rarer unit is taken to be the system's own.
                    Crs::from_epsg_in(code, self.linear_unit_m().unwrap_or_default())
                }
                _ => return None,
            },
        )
    }

    /// The system that the keys spell out, if they describe one.
    pub fn spelt_out(&self) -> Option<Result<Crs, String>> {
        if let Some((_, wkt)) = self.text.split_once("ESRI PE String = ")
            && let Ok(crs) = from_prj(wkt)
        {
            return Some(Ok(crs));
        }
        let geodetic = self.geodetic();
        if self.code(MODEL_TYPE) == Some(2) {
            let crs = Crs::from_proj(&format!("+proj=longlat {}", geodetic?));
            return Some(crs.and_then(|crs| self.in_angular_units(crs)));
        }
        self.code(PROJECTION).or(self.code(METHOD))?;
        Some(self.projected(geodetic))
    }

    /// Whether the keys say that the coordinates are a longitude and a latitude.
    pub fn is_geographic(&self) -> bool {
        self.code(MODEL_TYPE) == Some(2)
    }

    pub fn heights(&self) -> Result<Heights, String> {
        let mut heights = self
            .code(VERTICAL_CRS)
            .map_or(Heights::UNSAID, Heights::of_epsg);
        if let Some(code) = self.code(VERTICAL_UNITS) {
            let unknown = format!(
                "its heights are in the unit EPSG:{code}, which is not known; scale them to metres with `gdal_translate -a_scale`"
            );
            heights.unit_m = Some(unit_by_code(code).ok_or(unknown)?);
        }
        Ok(heights)
    }

    fn projected(&self, geodetic: Option<String>) -> Result<Crs, String> {
        if self
            .code(ANGULAR_UNITS)
            .is_some_and(|unit| ![9102, 9122].contains(&unit))
        {
            return Err("its projection is not spelt out in degrees".into());
        }
        let unit_m = self.linear_unit_m()?.unwrap_or(1.0);
        let projection = match (self.code(PROJECTION), self.code(METHOD)) {
            (Some(code @ 16001..=16060), _) => format!("+proj=utm +zone={}", code - 16000),
            (Some(code @ 16101..=16160), _) => format!("+proj=utm +zone={} +south", code - 16100),
            (_, Some(method)) => self.projection(method, unit_m)?,
            (code, None) => {
                return Err(format!(
                    "its projection, number {}, is not known",
                    code.unwrap_or(0)
                ));
            }
        };
        let mut crs = Crs::from_proj(&format!(
            "{projection} +to_meter={unit_m} {}",
            geodetic.as_deref().unwrap_or_default()
        ))?;
        if geodetic.is_none() {
            crs.caveat = Some("it names no datum, and is read as WGS 84");
        }
        Ok(crs)
    }

    /// The PROJ words of a projection by one of GeoTIFF's methods.
    fn projection(&self, method: u16, unit_m: f64) -> Result<String, String> {
        let first = |keys: &[u16]| keys.iter().find_map(|key| self.number(*key));
        let [lon, lat] = [first(&LONGITUDES), first(&LATITUDES)].map(Option::unwrap_or_default);
        let [near, far] = PARALLELS.map(|key| self.number(key));
        let (parallel, scale) = (near.unwrap_or(0.0), first(&SCALES).unwrap_or(1.0));
        let cone = format!(
            "+lat_0={lat} +lat_1={parallel} +lat_2={}",
            far.unwrap_or(parallel)
        );
        let origin = format!("+lat_0={lat} +k_0={scale}");
        let azimuth = self.number(AZIMUTH).unwrap_or(0.0);
        let skew = self.number(GRID_ANGLE).unwrap_or(azimuth);
        let oblique = format!("{origin} +lonc={lon} +alpha={azimuth} +gamma={skew}");
        let words = match method {
            1 => format!("tmerc {origin}"),
            3 => format!("omerc {oblique} +no_uoff"),
            7 if near.is_some() => format!("merc +lat_ts={parallel}"),
            7 => format!("merc +k_0={scale}"),
            8 => format!("lcc {cone}"),
            9 => format!("lcc {origin} +lat_1={lat}"),
            10 => format!("laea {origin}"),
            11 => format!("aea {cone}"),
            12 => format!("aeqd {origin}"),
            13 => format!("eqdc {cone}"),
            14 => format!("stere {origin}"),
            15 => format!(
                "stere +lat_0={} +lat_ts={lat} +k_0={scale}",
                90f64.copysign(lat)
            ),
            16 => format!("sterea {origin}"),
            17 => format!("eqc {origin} +lat_ts={parallel}"),
            18 => format!("cass {origin}"),
            22 => format!("poly {origin}"),
            24 => "sinu".into(),
            28 => format!("cea +lat_ts={parallel}"),
            9815 if azimuth == 90.0 && skew == 90.0 => format!("somerc {origin}"),
            9815 => format!("omerc {oblique}"),
            other => {
                return Err(format!(
                    "its method of projection, number {other}, is not known"
                ));
            }
        };
        let [x_m, y_m] = [EASTINGS, NORTHINGS].map(|keys| first(&keys).unwrap_or(0.0) * unit_m);
        Ok(format!("+proj={words} +lon_0={lon} +x_0={x_m} +y_0={y_m}"))
    }

    /// The PROJ words of the ellipsoid, its shift and the prime meridian.
    fn geodetic(&self) -> Option<String> {
        // A datum's code is 2000 more than that of its geographic system.
        let of_datum = self.code(DATUM).and_then(|code| code.checked_sub(2000));
        let by_code = self
            .code(GEOGRAPHIC_CRS)
            .or(of_datum)
            .and_then(geodetic_by_code);
        let by_name = || geodetic_by_name(self.text.split_once("Datum = ")?.1.split('|').next()?);
        let shift: Vec<_> = self.numbers(TO_WGS84).iter().map(f64::to_string).collect();
        let mut words = by_code.or_else(by_name).or_else(|| self.ellipsoid())?;
        if !shift.is_empty() {
            words = format!("+towgs84={} {words}", shift.join(","));
        }
        if let Some(meridian_deg) = self.number(PRIME_MERIDIAN).filter(|it| *it != 0.0) {
            let _ = write!(words, " +pm={meridian_deg}");
        }
        Some(words)
    }

    fn ellipsoid(&self) -> Option<String> {
        let Some(major_m) = self.number(SEMI_MAJOR_AXIS) else {
            return match self.code(ELLIPSOID)? {
                7030 => Some("+ellps=WGS84".into()),
                code => ellipsoid_by_code(code),
            };
        };
        Some(
            match self.number(INVERSE_FLATTENING).filter(|it| *it > 0.0) {
                Some(inverse) => format!("+a={major_m} +rf={inverse}"),
                None => format!(
                    "+a={major_m} +b={}",
                    self.number(SEMI_MINOR_AXIS).unwrap_or(major_m)
                ),
            },
        )
    }

    fn linear_unit_m(&self) -> Result<Option<f64>, String> {
        match self.code(LINEAR_UNITS) {
            Some(code) => unit_by_code(code)
                .map(Some)
                .ok_or(format!("its unit of length, EPSG:{code}, is not known")),
            None => Ok(self.number(LINEAR_UNIT_SIZE)),
        }
    }

    fn in_angular_units(&self, crs: Crs) -> Result<Crs, String> {
        match self.code(ANGULAR_UNITS) {
            None | Some(9102 | 9122) => Ok(crs),
            Some(9101) => crs.with_angles_of(1.0),
            Some(9104) => crs.with_angles_of(1f64.to_radians() / 3600.0),
            Some(9105 | 9106) => crs.with_angles_of(std::f64::consts::PI / 200.0),
            Some(code) => Err(format!("its unit of angle, EPSG:{code}, is not known")),
        }
    }

    /// A key's tag, count and value or offset.
    fn entry(&self, key: u16) -> Option<[u16; 3]> {
        let mut entries = self.directory.as_chunks().0.iter().skip(1);
        entries.find_map(|&[id, tag, count, value]| (id == key).then_some([tag, count, value]))
    }

    /// A key's code, unless the code says that the thing is undefined or is spelt out.
    fn code(&self, key: u16) -> Option<u16> {
        let [tag, _, code] = self.entry(key)?;
        (tag == 0 && code != 0 && code != USER_DEFINED).then_some(code)
    }

    fn numbers(&self, key: u16) -> &[f64] {
        let entry = self.entry(key).filter(|[tag, ..]| *tag == DOUBLES);
        let [_, count, offset] = entry.unwrap_or_default().map(usize::from);
        self.doubles.get(offset..offset + count).unwrap_or_default()
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key).first().copied()
    }
}
