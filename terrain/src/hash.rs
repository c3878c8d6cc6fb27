//! Hashes that are the same in every build, for seeds, fingerprints and ids.

/// Folds a value into a hash, with the finalizer of SplitMix64.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = (hash.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Folds numbers into a hash.
pub(crate) fn mix_all(hash: u64, values: &[f64]) -> u64 {
    values
        .iter()
        .fold(hash, |hash, value| mix(hash, value.to_bits()))
}

/// Folds numbers into a hash after rounding them to the nearest `step`, because the last bits of a
/// sine differ from system to system.
pub(crate) fn mix_rounded(hash: u64, values: &[f64], step: f64) -> u64 {
    let steps = values.iter().map(|value| (value / step).round() as i64);
    steps.fold(hash, |hash, steps| mix(hash, steps as u64))
}
