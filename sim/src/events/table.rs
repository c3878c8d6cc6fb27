//! The macros that turn the table of events into types, JSON and rows of the manual.

/// A field, as the manual describes it.
pub(super) struct FieldRow {
    pub(super) name: &'static str,
    pub(super) meaning: &'static str,
}

/// A kind of event, as the manual describes it.
pub(super) struct KindRow {
    pub(super) name: &'static str,
    pub(super) meaning: &'static str,
    pub(super) fields: &'static [FieldRow],
}

/// Declares the fields of an order's end. A field that is `None` is left out of the JSON.
macro_rules! fields {
    ($(#[$about:meta])* $name:ident {
        $($(#[doc = $meaning:literal])+ $field:ident: $type:ty,)+
    }) => {
        $(#[$about])*
        #[derive(Debug, Default)]
        pub(crate) struct $name {
            /// The number of the operator's order, if the operator gave it.
            pub(crate) order: Option<u64>,
            $($(#[doc = $meaning])+ pub(crate) $field: $type,)+
        }

        impl $name {
            pub(super) const FIELDS: &[super::table::FieldRow] = &[$(super::table::FieldRow {
                name: stringify!($field),
                meaning: concat!($($meaning),+),
            }),+];

            fn write(self, event: &mut super::Event) {
                event.order = self.order;
                $(super::table::write_field!(event, optional $field = self.$field);)+
            }
        }
    };
}

/// Adds a field to an event. `None` is written as null, unless the field is optional.
macro_rules! write_field {
    ($event:ident, optional $field:ident = $value:expr) => {
        if let Some(value) = $value {
            super::table::write_field!($event, $field = value);
        }
    };
    ($event:ident, $field:ident = $value:expr) => {
        $event
            .details
            .insert(stringify!($field).to_owned(), $value.into())
    };
}

/// Declares every kind of event: first those that end an order, then the others with their fields.
macro_rules! events {
    (
        ends { $(#[doc = $end_meaning:literal] $end:ident = $end_name:literal,)+ }
        $($(#[doc = $meaning:literal])+ $kind:ident = $name:literal $({
            $($(#[doc = $field_meaning:literal])+ $(#[$optional:ident])? $field:ident: $type:ty,)+
        })?)+
    ) => {
        /// What happened, with the fields of its kind.
        #[derive(Debug)]
        pub(crate) enum EventData {
            $(#[doc = $end_meaning] $end(OrderEnd),)+
            $($(#[doc = $meaning])+ $kind $({ $($(#[doc = $field_meaning])+ $field: $type,)+ })?,)+
        }

        /// The kinds of event.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum EventKind {
            $(#[doc = $end_meaning] $end,)+
            $($(#[doc = $meaning])+ $kind,)+
        }

        impl EventKind {
            /// The word in an event's `event` field.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$end => $end_name,)+
                    $(Self::$kind => $name,)+
                }
            }

            pub(super) fn named(name: &str) -> Option<Self> {
                match name {
                    $($end_name => Some(Self::$end),)+
                    $($name => Some(Self::$kind),)+
                    _ => None,
                }
            }
        }

        impl EventData {
            pub(super) fn kind(&self) -> EventKind {
                match self {
                    $(Self::$end(_) => EventKind::$end,)+
                    $(Self::$kind { .. } => EventKind::$kind,)+
                }
            }

            /// Puts the fields into an event, in the order of the table.
            pub(super) fn write(self, event: &mut super::Event) {
                match self {
                    $(Self::$end(end))|+ => end.write(event),
                    $(Self::$kind $({ $($field),+ })? => {
                        $($(super::table::write_field!(event, $($optional)? $field = $field);)+)?
                    })+
                }
            }
        }

        pub(super) const END_KINDS: &[super::table::KindRow] = &[$(super::table::KindRow {
            name: $end_name,
            meaning: $end_meaning,
            fields: &[],
        }),+];

        pub(super) const OTHER_KINDS: &[super::table::KindRow] = &[$(super::table::KindRow {
            name: $name,
            meaning: concat!($($meaning),+),
            fields: &[$($(super::table::FieldRow {
                name: stringify!($field),
                meaning: concat!($($field_meaning),+),
            }),+)?],
        }),+];
    };
}

pub(super) use {events, fields, write_field};
