//! A list of what a device must have, filled from the registry's words.

use super::registry::{
    CORE_SINCE, DEPENDENCIES, FLOAT_CONTROLS_PROPERTIES, STRUCTS, SUBGROUP_OPERATIONS,
    SUBGROUP_PROPERTIES,
};
use crate::{model::Commitment, names::Case};
use std::collections::BTreeMap;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Requirements {
    /// Of Vulkan 1.
    pub minor_version: u8,
    /// By the names of their constants.
    pub needs: BTreeMap<String, Need>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Need {
    pub name: String,
    pub kind: NeedKind,
    /// The minor version that makes it needless.
    pub until: Option<u8>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum NeedKind {
    Extension,
    Feature {
        s_type: i32,
        any_of: Vec<usize>,
    },
    Property {
        s_type: i32,
        any_of: Vec<usize>,
        bits: u32,
    },
    /// A member of `vk::PhysicalDevice{owner}`, or one element of it, is at least `least`.
    Limit {
        owner: &'static str,
        member: String,
        element: usize,
        least: u32,
    },
}

/// The owner of the limits of Vulkan 1.0.
pub(crate) const CORE: &str = "Limits";

/// A limit of devices.
pub(super) struct Limit<'a> {
    /// The struct that has it, as ash names it after `PhysicalDevice`.
    pub owner: &'static str,
    pub name: &'a str,
    pub axis: Option<usize>,
    /// What no device falls short of.
    pub guaranteed: u64,
}

pub(super) fn row<T: Copy>(table: &[(&str, T)], key: &str) -> Option<T> {
    table.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
}

impl Requirements {
    pub fn of_words(words: &str) -> Self {
        let mut all = Self::default();
        all.add(words);
        all
    }

    /// Adds needs that are spelled as the registry's rows are.
    pub(super) fn add(&mut self, words: &str) {
        for word in words.split_whitespace() {
            if let Some(minor) = word.strip_prefix("1.").and_then(|minor| minor.parse().ok()) {
                self.minor_version = self.minor_version.max(minor);
            } else if let Some(bit) = SUBGROUP_OPERATIONS.iter().position(|name| *name == word) {
                // `supportedOperations` follows `subgroupSize` and `supportedStages`.
                let kind = NeedKind::Property {
                    s_type: SUBGROUP_PROPERTIES,
                    any_of: vec![2],
                    bits: 1 << bit,
                };
                self.insert(word, word, kind);
                self.add("1.1");
            } else if word.starts_with("VK_") {
                self.insert(word, word, NeedKind::Extension);
                self.add(row(DEPENDENCIES, word).unwrap_or_default());
            } else {
                self.add_members(word, words);
            }
        }
    }

    pub(super) fn add_limit(
        &mut self,
        Limit { owner, name, axis, guaranteed }: Limit<'_>,
        used: u64,
    ) {
        if used <= guaranteed {
            return;
        }
        let least = u32::try_from(used).unwrap_or(u32::MAX);
        let index = axis.map(|axis| format!("[{axis}]")).unwrap_or_default();
        let member = Case::Snake.convert(name);
        let kind = NeedKind::Limit { owner, member, element: axis.unwrap_or(0), least };
        self.insert(
            &format!("{name}{index} of {least}"),
            &format!("{name}{index} >= {least}"),
            kind,
        );
        // Any other struct is asked for through a chain, which came with 1.1.
        self.add(if owner == CORE { "1.0" } else { "1.1" });
    }

    /// Where two extensions have a member of one name, the row names the one that is meant.
    fn add_members(&mut self, word: &str, row: &str) {
        let candidates = STRUCTS.iter().filter_map(|&(s_type, origin, members)| {
            let place = |name| members.split_whitespace().position(|member| member == name);
            Some((s_type, origin, word.split('|').map(place).collect::<Option<Vec<_>>>()?))
        });
        let best =
            candidates.min_by_key(|(_, origin, _)| row.split(' ').all(|listed| listed != *origin));
        let (s_type, origin, any_of) = best.expect("tests resolve every word that we have");
        let kind = match s_type {
            FLOAT_CONTROLS_PROPERTIES => NeedKind::Property { s_type, any_of, bits: 1 },
            _ => NeedKind::Feature { s_type, any_of },
        };
        let vendor = origin.split('_').nth(1);
        self.insert(&format!("{word} {}", vendor.unwrap_or_default()), word, kind);
        // An extension's struct is asked for through a chain, which came with 1.1.
        self.add(if vendor.is_some() { "1.1" } else { origin });
    }

    fn insert(&mut self, key: &str, word: &str, kind: NeedKind) {
        let need = Need { name: word.replace('|', " or "), kind, until: row(CORE_SINCE, word) };
        self.needs.insert(Case::Screaming.convert(key), need);
    }

    #[cfg_attr(not(feature = "reload"), allow(dead_code))]
    pub fn commitment(&self) -> Commitment {
        let versions = (1..=self.minor_version).map(|minor| (format!("Vulkan 1.{minor}"), 1));
        let needs = self.needs.values().map(|need| match need.kind {
            NeedKind::Limit { least, .. } => {
                (format!("more {}", need.name.split(' ').next().unwrap_or_default()), least.into())
            }
            _ => (need.name.clone(), 1),
        });
        let in_core = CORE_SINCE.iter().filter(|(_, since)| *since <= self.minor_version);
        Commitment::Device {
            needed: versions.chain(needs).collect(),
            implied: in_core.map(|(name, _)| name.to_string()).collect(),
        }
    }

    /// Drops what its version has made needless.
    pub(super) fn trimmed(mut self) -> Self {
        self.needs.retain(|_, need| need.until.is_none_or(|until| until > self.minor_version));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::{super::registry::*, *};
    use spirv_reflect_core::Capability;

    #[test]
    fn every_row_resolves_and_names_a_capability() {
        let known: Vec<_> = (0..10_000).map(|number| Capability(number).to_string()).collect();
        for (name, words) in CAPABILITIES.iter().chain(SPIRV_EXTENSIONS).chain(DEPENDENCIES) {
            assert!(name.contains('_') || known.iter().any(|listed| listed == name), "{name}");
            let found = Requirements::of_words(words);
            assert_eq!(found == Requirements::default(), words.is_empty(), "{name}");
        }
        assert!(STRUCTS.iter().all(|(.., members)| members.split_whitespace().count() <= 64));
    }

    #[test]
    fn a_row_chooses_between_features_of_one_name() {
        let s_type = |capability, key: &str| match Requirements::of_words(
            row(CAPABILITIES, capability).unwrap(),
        )
        .needs[key]
            .kind
        {
            NeedKind::Feature { s_type, .. } => s_type,
            _ => 0,
        };
        assert_eq!(s_type("CooperativeMatrixNV", "COOPERATIVE_MATRIX_NV"), 1_000_249_000);
        assert_eq!(s_type("CooperativeMatrixKHR", "COOPERATIVE_MATRIX_KHR"), 1_000_506_000);
    }
}
