//! The one form in which an interface holds a binding, a member, a constant and all else.

use crate::model::{RegisterClass, stages::STAGES};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

/// Something on which an app and its shaders must agree.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Part {
    /// What messages call it, such as `Light.radius`.
    pub label: String,
    /// Two versions of a part are known by a name that both have, or else by their place.
    pub names: Vec<String>,
    pub place: Option<Place>,
    /// Where the compiler has put it, if the source does not fix its place. An edit to another part
    /// can then shift it.
    pub compiled_place: Option<Place>,
    /// Tells a resource from others of its number, in code that has no names.
    pub class: Option<RegisterClass>,
    pub rules: Rules,
    /// What must stay as it is, where both versions have it.
    pub properties: Vec<(String, String)>,
    /// What the app provides, and how much of it.
    pub offers: BTreeMap<String, u64>,
    /// What the code relies on, which must be among the offers of the build.
    pub needs: BTreeMap<String, u64>,
    pub members: Vec<Part>,
}

/// What an edit may do to a part.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rules {
    /// New code can have it only if the build had it.
    pub is_used: bool,
    /// The app relies on its being there.
    pub must_stay: bool,
    /// The app is still right with the old properties.
    pub is_tunable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Place {
    Binding { set: u32, binding: u32 },
    Input { location: u32 },
    Output { location: u32, component: u32, index: u32 },
    Offset(u64),
    Id(u32),
}

impl Part {
    /// One that new code may gain or lose.
    pub fn optional(name: impl Into<String>) -> Self {
        let label = name.into();
        Self { names: vec![label.clone()], label, ..Self::default() }
    }

    /// One that new code may lose, but not gain.
    pub fn used(name: impl Into<String>) -> Self {
        Self { rules: Rules { is_used: true, ..Rules::default() }, ..Self::optional(name) }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn with(mut self, property: &str, value: impl fmt::Display) -> Self {
        self.properties.push((property.into(), value.to_string()));
        self
    }

    pub fn offer(&mut self, all: impl IntoIterator<Item = impl Into<String>>) {
        self.offers.extend(all.into_iter().map(|what| (what.into(), 1)));
    }

    /// The app was made for this code, so it also offers these.
    pub fn need(&mut self, all: impl IntoIterator<Item = impl Into<String>>) {
        for what in all {
            self.need_amount(&what.into(), 1);
        }
    }

    pub fn need_amount(&mut self, what: &str, amount: u64) {
        for amounts in [&mut self.needs, &mut self.offers] {
            let known = amounts.entry(what.into()).or_default();
            *known = amount.max(*known);
        }
    }

    pub fn shares_a_name_with(&self, other: &Self) -> bool {
        self.names.iter().any(|name| other.names.contains(name))
    }
}

impl Place {
    pub(super) fn numbers(self) -> Vec<(&'static str, u64)> {
        match self {
            Self::Binding { set, binding } => {
                vec![("set", set.into()), ("binding", binding.into())]
            }
            Self::Input { location } => vec![("location", location.into())],
            Self::Output { location, component, index } => vec![
                ("location", location.into()),
                ("component", component.into()),
                ("index", index.into()),
            ],
            Self::Offset(offset) => vec![("offset", offset)],
            Self::Id(id) => vec![("id", id.into())],
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Binding { set, binding } = self {
            return write!(f, "set {set}, binding {binding}");
        }
        let (what, number) = self.numbers()[0];
        write!(f, "{what} {number}")
    }
}

/// A need or an offer for each stage among some `VkShaderStageFlags`.
pub(super) fn visibility(flags: u32) -> impl Iterator<Item = String> {
    let stages = STAGES.iter().map(|names| names.stage);
    let named = stages.filter(move |stage| flags & stage.vk_flag() != 0);
    named.map(|stage| format!("to be visible to the {} stage", stage.name().replace('_', " ")))
}
