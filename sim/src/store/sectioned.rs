//! How named sections are written and read, in any serde format.
//!
//! The shape is `{ "driving": { "v1": RECORD }, ... }`. A record of an older version goes through
//! its upgrade step as it is read. Unknown sections and later versions are refused.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};
use serde::{Serialize, Serializer};

/// Declares a struct with one field for each section. A row is
///
/// ```text
/// name: Record = "v3" [required], hash: Whole, save: |state, portion| ..., "v1" => step, "v2" => step;
/// ```
///
/// where a step is a `fn(OldRecord) -> Result<Record, String>`. A section that is not `[required]`
/// is its record's `Default` when a file lacks it.
macro_rules! sections {
    (
        $(#[$about:meta])* struct $table:ident from $state:ty;
        $($(#[$note:meta])* $name:ident: $record:ty = $version:literal $([$required:ident])?,
            hash: $coverage:ident, save: $save:expr $(, $old:literal => $step:expr)*;)+
    ) => {
        $(#[$about])*
        #[derive(Debug)]
        pub(crate) struct $table {
            $($(#[$note])* pub(crate) $name: $record,)+
        }

        const _: () = {
            use serde::de::{Deserialize, Deserializer, Error, MapAccess, VariantAccess, Visitor};
            use serde::ser::{Serialize, SerializeMap, Serializer};

            use $crate::kernel::Portion;
            use $crate::store::hashing::{Coverage, Hashes};
            use $crate::store::sectioned::{Record, Tagged, Versions, newer};

            const NAMES: &[&str] = &[$(stringify!($name)),+];

            impl $table {
                pub(crate) fn of(state: &$state) -> Self {
                    Self {
                        $($name: {
                            let save: fn(&$state, Portion) -> $record = $save;
                            save(state, Portion::ALL)
                        },)+
                    }
                }

                /// A hash of each section that can be hashed at this size.
                pub(crate) fn hashes(state: &$state, portion: Portion) -> Hashes {
                    let mut hashes = Hashes::default();
                    $(if Coverage::$coverage.includes(portion) {
                        let save: fn(&$state, Portion) -> $record = $save;
                        let record = save(state, portion);
                        hashes.add(stringify!($name), $version, &record);
                    })+
                    hashes
                }
            }

            impl Serialize for $table {
                fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                    let mut map = output.serialize_map(Some(NAMES.len()))?;
                    $(map.serialize_entry(stringify!($name), &Tagged($version, &self.$name))?;)+
                    map.end()
                }
            }

            /// A type for each section, which knows how to read its versions.
            #[allow(non_camel_case_types)]
            mod readers {
                $(pub(super) struct $name;)+
            }

            $(impl Record for readers::$name {
                type Current = $record;
                const VERSIONS: &[&str] = &[$($old,)* $version];

                fn read<'de, A: VariantAccess<'de>>(version: &str, input: A) -> Result<$record, A::Error> {
                    match version {
                        $version => input.newtype_variant(),
                        $($old => $step(input.newtype_variant()?).map_err(A::Error::custom),)*
                        _ => Err(newer(stringify!($name), version, $version)),
                    }
                }
            })+

            struct TableVisitor;

            impl<'de> Visitor<'de> for TableVisitor {
                type Value = $table;

                fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str("named sections")
                }

                fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$table, A::Error> {
                    $(let mut $name = None;)+
                    while let Some(name) = map.next_key::<String>()? {
                        match name.as_str() {
                            $(stringify!($name) if $name.is_none() => {
                                $name = Some(map.next_value_seed(Versions::<readers::$name>::new())?);
                            })+
                            name if NAMES.contains(&name) => {
                                return Err(A::Error::custom(format!("it has two sections `{name}`")));
                            }
                            name => return Err($crate::store::sectioned::unknown(name)),
                        }
                    }
                    Ok($table {
                        $($name: $crate::store::sectioned::sections!(@found $name $($required)?),)+
                    })
                }
            }

            impl<'de> Deserialize<'de> for $table {
                fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    input.deserialize_struct("Sections", NAMES, TableVisitor)
                }
            }
        };
    };
    (@found $name:ident) => {
        $name.unwrap_or_default()
    };
    (@found $name:ident required) => {
        $name.ok_or_else(|| Error::custom(concat!("it has no section `", stringify!($name), "`")))?
    };
}

pub(super) use sections;

/// Starts the text of each error that means "from a newer build" and not "damaged".
pub(super) const NEWER: &str = "this build does not know ";

pub(super) fn unknown<E: de::Error>(section: &str) -> E {
    E::custom(format_args!("{NEWER}its section `{section:.64}`"))
}

pub(super) fn unknown_field<E: de::Error>(path: &str) -> E {
    E::custom(format_args!("{NEWER}its field `{path:.200}`"))
}

pub(super) fn newer<E: de::Error>(section: &str, found: &str, known: &str) -> E {
    E::custom(format_args!(
        "{NEWER}{found:.64} of its section `{section}`, and reads up to {known}"
    ))
}

/// A record under its version.
pub(super) struct Tagged<'a, T>(pub(super) &'static str, pub(super) &'a T);

impl<T: Serialize> Serialize for Tagged<'_, T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map([(self.0, self.1)])
    }
}

/// How one section is read.
pub(super) trait Record {
    type Current;
    /// Oldest first.
    const VERSIONS: &[&str];

    fn read<'de, A: VariantAccess<'de>>(version: &str, input: A)
    -> Result<Self::Current, A::Error>;
}

/// Reads a section of any version that is known.
pub(super) struct Versions<R>(PhantomData<R>);

impl<R> Versions<R> {
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<'de, R: Record> DeserializeSeed<'de> for Versions<R> {
    type Value = R::Current;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<R::Current, D::Error> {
        input.deserialize_enum("Version", R::VERSIONS, self)
    }
}

impl<'de, R: Record> Visitor<'de> for Versions<R> {
    type Value = R::Current;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a record under its version")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<R::Current, A::Error> {
        let (version, record) = input.variant::<String>()?;
        R::read(&version, record)
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};
    use serde_json::json;

    use crate::kernel::Portion;

    #[derive(Deserialize)]
    struct InFeet {
        depth_ft: f64,
    }

    #[derive(Debug, Default, Serialize, Deserialize)]
    pub(crate) struct InMetres {
        depth_m: f64,
    }

    fn to_metres(old: InFeet) -> Result<InMetres, String> {
        let depth_m = old.depth_ft * 0.3048;
        Ok(InMetres { depth_m })
    }

    sections! {
        struct Toy from f64;
        seed: u8 = "v1" [required], hash: Never, save: |_, _| 7;
        fords: InMetres = "v2", hash: Whole, save: |depth_m, _| InMetres { depth_m: *depth_m },
            "v1" => to_metres;
    }

    #[test]
    fn an_older_section_goes_through_its_step_and_a_missing_one_is_empty() {
        let read = |value| serde_json::from_value::<Toy>(value).map(|toy| json!(toy));
        let old = json!({"fords": {"v1": {"depth_ft": 10.0}}, "seed": {"v1": 7}});
        assert_eq!(read(old).unwrap(), json!(Toy::of(&3.048)));
        assert_eq!(
            read(json!({"seed": {"v1": 7}})).unwrap(),
            json!(Toy::of(&0.0))
        );
        assert!(read(json!({})).unwrap_err().to_string().contains("`seed`"));
        let [one, two] = [1.0, 2.0].map(|depth_m| Toy::hashes(&depth_m, Portion::ALL));
        assert_eq!(one.differences(&two), ["fords"]);
    }
}
