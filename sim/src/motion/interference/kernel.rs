//! The kernel that runs any list of interference laws.

use cgf_executive::Time;

/// The earliest prediction of any law; of equal ones, that of the first in the list. A law gives
/// the first moment, no later than `until`, at which the scene's activity meets something.
pub(crate) fn earliest<Scene, Outcome>(
    laws: &[impl Fn(&Scene, Time) -> Option<(Time, Outcome)>],
    scene: &Scene,
    until: Time,
) -> Option<(Time, Outcome)> {
    let predictions = laws.iter().filter_map(|law| law(scene, until));
    predictions.min_by_key(|prediction| prediction.0)
}
