//! The macros that turn one declaration of an option into its field, method and flag.

/// Declares a group of settings: its struct, its field in [`Settings`](super::Settings), its
/// heading in the docs and in `--help`, and its options. An option is a builder method, and has:
///
/// - `field`: what keeps its value, with a default unless that is `Default`'s;
/// - `set`: what the method does to that field;
/// - `must_match`, for [`Rules`](super::Rules) whose keys have to name something: what they should be;
/// - `flag`: its flag in the command, which has the method's name, or `None`.
///
/// The fields after `with` follow from the options of other groups, and `run::complete` sets them.
macro_rules! options {
    (
        $(#[$group_doc:meta])*
        struct $group:ident in $place:ident, under $heading:literal
        $(, with { $($(#[$derived_doc:meta])* $derived:ident: $derived_type:ty,)* })?;
        $(
            $(#[$doc:meta])*
            pub fn $method:ident($($parameter:ident: $parameter_type:ty),* $(,)?) {
                field: $(#[$field_meta:meta])* $field:ident: $field_type:ty $(= $default:expr)?,
                set: |$value:ident| $set:expr,
                $(must_match: $help:expr,)?
                flag: $flag:expr,
            }
        )*
    ) => {
        $(#[$group_doc])*
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
        pub(crate) struct $group {
            $($(#[$field_meta])* pub $field: $field_type,)*
            $($($(#[$derived_doc])* pub $derived: $derived_type,)*)?
        }

        impl Default for $group {
            fn default() -> Self {
                Self {
                    $($field: options!(@default $($default)?),)*
                    $($($derived: Default::default(),)*)?
                }
            }
        }

        impl $group {
            pub(super) fn unmatched(&self) -> Vec<$crate::diagnostics::Problem> {
                let each: &[Vec<_>] = &[$($(self.$field.unmatched(stringify!($method), $help),)?)*];
                each.concat()
            }

            #[cfg(feature = "cli")]
            pub(super) fn flags() -> Vec<$crate::config::flag::Flag> {
                #[allow(unused_imports, reason = "not every group's flags need both")]
                use $crate::config::{Builder, flag::*};
                let each = [$((stringify!($method), Option::<Flag>::from($flag)),)*];
                each.into_iter().filter_map(|(method, flag)| Some(flag?.of(method, $heading))).collect()
            }
        }

        #[doc = concat!("# ", $heading)]
        impl $crate::config::Builder {
            $(
                $(#[$doc])*
                pub fn $method(mut self, $($parameter: $parameter_type),*) -> Self {
                    let $value = &mut self.0.$place.$field;
                    $set;
                    self
                }
            )*
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// Declares [`Settings`](super::Settings) from its groups.
macro_rules! settings {
    ($($place:ident: $group:ty,)*) => {
        /// All that a builder has recorded. Each step of a run takes the groups that it needs.
        #[derive(Clone, Debug, Default)]
        #[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
        pub(crate) struct Settings {
            $(pub $place: $group,)*
        }

        impl Settings {
            /// A rule that has named nothing is a typo, or has outlived its shader.
            pub fn unmatched(&self) -> Vec<Problem> {
                [$(self.$place.unmatched(),)*].concat()
            }

            /// The command's flags, in the order of `--help`.
            #[cfg(feature = "cli")]
            pub fn flags() -> Vec<flag::Flag> {
                [$(<$group>::flags(),)*].into_iter().flatten().collect()
            }
        }
    };
}

pub(super) use {options, settings};
