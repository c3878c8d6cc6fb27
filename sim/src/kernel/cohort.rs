//! Which entities take their turns together.

use cgf_executive::BlockId;

/// Entities of one cohort are published, and scan, at the same instants. In a large crowd those are
/// neighbours in memory and on the ground, which makes them cheaper to work on together.
pub(crate) fn cohort(entity: BlockId) -> u64 {
    match entity.index() as u64 {
        few @ ..4_096 => few,
        many => many / 32,
    }
}
