//! Enums that files and commands write as one word, in any letter case.

/// Declares such an enum, with what errors call it. The first variant is the default.
macro_rules! keywords {
    ($(#[$about:meta])* $name:ident, $kind:literal {
        $($(#[$note:meta])* $variant:ident = $word:literal),+ $(,)?
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String", into = "&'static str")]
        pub(crate) enum $name {
            $($(#[$note])* $variant),+
        }

        impl $name {
            const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant)),+];

            pub(crate) fn name(self) -> &'static str {
                Self::WORDS[self as usize].0
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::WORDS[0].1
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                $crate::text::words::keyword($kind, word.trim(), Self::WORDS)
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(word: String) -> Result<Self, String> {
                word.parse()
            }
        }

        impl From<$name> for &'static str {
            fn from(value: $name) -> Self {
                value.name()
            }
        }
    };
}

pub(crate) use keywords;
