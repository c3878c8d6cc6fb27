//! Writing replies as JSON.

use serde::{Serialize, Serializer};
use serde_json::Value;

/// A reply as JSON. A number that is not finite becomes null.
pub(crate) fn to_json(reply: &impl Serialize) -> Value {
    serde_json::to_value(reply).expect("the keys of a reply's maps are text")
}

/// For `#[serde(serialize_with)]`: writes pairs as an object, in their order.
pub(crate) fn as_map<K: Serialize, V: Serialize, S: Serializer>(
    pairs: &[(K, V)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}
