//! Sizes in settings, such as `256MiB`.

use serde::{Deserialize, Deserializer, de};

/// The same as [`parse`], for a setting.
pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    parse(&String::deserialize(input)?).map_err(de::Error::custom)
}

/// Reads a size as bytes.
pub fn parse(text: &str) -> Result<usize, &'static str> {
    const UNITS: [(&str, f64); 7] = [
        ("kib", 1024.0),
        ("mib", 1_048_576.0),
        ("gib", 1_073_741_824.0),
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
        ("b", 1.0),
    ];
    let text = text.to_lowercase();
    let bytes = UNITS.iter().find_map(|(unit, factor)| {
        let number: f64 = text.trim().strip_suffix(unit)?.trim().parse().ok()?;
        Some(number * factor)
    });
    match bytes {
        Some(bytes) if (1024.0..=1024.0 * UNITS[2].1).contains(&bytes) => Ok(bytes as usize),
        _ => Err("expected a size from 1KiB to 1024GiB, like 256MiB"),
    }
}
