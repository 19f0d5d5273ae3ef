//! Declares the client's types so that a newer client breaks neither parsing nor compiling.

use std::path::PathBuf;

/// The type of a field in a [`payload!`].
pub(crate) trait Field {
    /// Whether the value stands for a field that the client left out.
    fn is_absent(&self) -> bool {
        false
    }
}

impl Field for bool {}
impl Field for u64 {}
impl Field for f64 {}
impl Field for String {}
impl Field for PathBuf {}
impl<T> Field for Vec<T> {}

impl<T> Field for Option<T> {
    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

/// Declares structs in which every field may be missing.
macro_rules! payload {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[$attribute])*
            #[serde(skip_serializing_if = "crate::payload::Field::is_absent")]
            pub $field: $kind,
        )*}

        impl crate::payload::Field for $name {}
    )*};
}

/// Declares enums that take any value that the client may add as `Unknown`.
macro_rules! choice {
    ($(
        $(#[$doc:meta])*
        $name:ident as $case:literal { $($(#[$attribute:meta])* $value:ident,)+ }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = $case)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$attribute])* $value,)+
            /// Missing, or newer than this crate.
            #[default]
            #[serde(other)]
            Unknown,
        }

        impl crate::payload::Field for $name {
            fn is_absent(&self) -> bool {
                *self == Self::Unknown
            }
        }
    )*};
}

pub(crate) use {choice, payload};
