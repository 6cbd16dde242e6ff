//! Options that compile some sources with defines or flags of their own.

use super::{Rules, Settings, Tool, glob, options};
use crate::diagnostics::{Problem, code};
use std::fmt;

/// No pipeline has more permutations than this.
pub(crate) const MOST_PERMUTATIONS: usize = 4096;

/// The macros by which a shader's permutations differ, for
/// [`Builder::permutations`](crate::Builder::permutations).
#[derive(Clone, Debug, Default)]
#[must_use]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct Permutations {
    axes: Vec<Axis>,
    excluded: Vec<Vec<(String, u32)>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
struct Axis {
    name: String,
    is_switch: bool,
    values: Vec<u32>,
}

impl Axis {
    fn at(&self, value: u32) -> AxisValue {
        AxisValue { name: self.name.clone(), is_switch: self.is_switch, value }
    }
}

/// The value that one permutation has on one axis.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AxisValue {
    pub name: String,
    pub is_switch: bool,
    pub value: u32,
}

impl AxisValue {
    /// A switch that is off is not defined, so that `#ifdef` and `#if` both work.
    pub fn definition(&self) -> Option<String> {
        (!self.is_switch || self.value != 0).then(|| self.value.to_string())
    }
}

/// As in the names of stored files, and on the command line.
impl fmt::Display for AxisValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

impl Permutations {
    /// Starts without axes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a macro that is either not defined, or defined as 1.
    pub fn switch(mut self, name: impl Into<String>) -> Self {
        self.axes.push(Axis { name: name.into(), is_switch: true, values: vec![0, 1] });
        self
    }

    /// Adds a macro that is defined as each of these numbers.
    pub fn values(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = u32>,
    ) -> Self {
        let mut values: Vec<_> = values.into_iter().take(MOST_PERMUTATIONS + 1).collect();
        values.sort();
        values.dedup();
        self.axes.push(Axis { name: name.into(), is_switch: false, values });
        self
    }

    /// Leaves out the permutations that have all of these values. A switch is 0 or 1.
    pub fn exclude(mut self, values: impl IntoIterator<Item = (impl Into<String>, u32)>) -> Self {
        self.excluded.push(values.into_iter().map(|(name, value)| (name.into(), value)).collect());
        self
    }

    /// Reads `SWITCH,NAME=FIRST..LAST,NAME=A/B/C,!NAME=A+NAME=B`.
    #[cfg(feature = "cli")]
    fn from_flag(text: &str) -> Result<Self, String> {
        use super::flag::{number, numbered};
        text.split(',').try_fold(Self::new(), |all, part| {
            if let Some(values) = part.strip_prefix('!') {
                return Ok(
                    all.exclude(values.split('+').map(numbered).collect::<Result<Vec<_>, _>>()?)
                );
            }
            let Some((name, values)) = part.split_once('=') else { return Ok(all.switch(part)) };
            Ok(match values.split_once("..") {
                Some((first, last)) => all.values(name, number(first)?..=number(last)?),
                None => {
                    all.values(name, values.split('/').map(number).collect::<Result<Vec<_>, _>>()?)
                }
            })
        })
    }

    /// What is wrong with these axes, beside all that the builder has.
    fn fault(&self, all_axes: &[&Axis]) -> Option<String> {
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let in_axis = self.axes.iter().find_map(|axis| {
            let fault = match axis {
                _ if !is_name(&axis.name) => "is not a macro's name",
                _ if axis.values.is_empty() => "has no values",
                _ if all_axes.iter().any(|other| other.name == axis.name && *other != axis) => {
                    "is declared in two ways"
                }
                _ => return None,
            };
            Some(format!("the axis {} {fault}", code(&axis.name)))
        });
        let is_known = |name: &String, value: &u32| {
            self.axes.iter().any(|axis| axis.name == *name && axis.values.contains(value))
        };
        let unknown = self.excluded.iter().flatten().find(|(name, value)| !is_known(name, value));
        in_axis.or(unknown.map(|(name, value)| {
            format!("it excludes {}, which it does not have", code(&format!("{name}={value}")))
        }))
    }

    /// Every combination that is not excluded, lowest values first.
    fn combinations(&self) -> Result<Vec<Vec<AxisValue>>, String> {
        let too_many = || format!("it has more than {MOST_PERMUTATIONS} permutations");
        let mut all = vec![Vec::new()];
        for axis in &self.axes {
            // Exclusions may still bring a larger number down, but not one far larger.
            if all.len() * axis.values.len() > 16 * MOST_PERMUTATIONS {
                return Err(too_many());
            }
            let longer = all.iter().flat_map(|start| {
                axis.values.iter().map(|value| [&start[..], &[axis.at(*value)]].concat())
            });
            all = longer.filter(|values| !self.excludes(values)).collect();
        }
        match all.len() {
            0 => Err("all its permutations are excluded".into()),
            1..=MOST_PERMUTATIONS => Ok(all),
            _ => Err(too_many()),
        }
    }

    /// `values` are those of the first axes.
    fn excludes(&self, values: &[AxisValue]) -> bool {
        let has = |(name, value): &(String, u32)| {
            values.iter().any(|axis| axis.name == *name && axis.value == *value)
        };
        self.excluded.iter().any(|combination| combination.iter().all(has))
    }
}

/// A named pipeline compiled again with more defines.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PipelineVariant {
    pub name: String,
    pub original: String,
    /// Those of the original, once [`Settings::name_pipeline_variants`] has run.
    pub files: Vec<String>,
    pub defines: Vec<(String, String)>,
}

options! {
    /// What differs from one source, or one compilation of it, to the next.
    struct PermutationSettings in permuting, under "Permutations";

    /// Compiles the sources that match a glob once for each combination of some macros.
    ///
    /// Their pipeline keeps one module and one layout, and gets a struct `Permutation` whose value
    /// picks the code at run time.
    ///
    /// ```no_run
    /// use shader_bindgen::{Builder, Permutations};
    ///
    /// let axes = Permutations::new()
    ///     .switch("ALPHA_TEST")
    ///     .values("QUALITY", 0..=2)
    ///     .exclude([("ALPHA_TEST", 1), ("QUALITY", 0)]);
    /// Builder::new("shaders").permutations("lit.*", axes).generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn permutations(glob: impl Into<String>, axes: Permutations) {
        field: rules: Rules<Permutations>,
        set: |rules| rules.add(glob, axes),
        must_match: "give a glob of source files, such as \"lit.*\"",
        flag: Flag::text(
            "GLOB=AXIS,...",
            "Compile files for each combination of macros. An AXIS is SWITCH, NAME=FIRST..LAST or \
             NAME=A/B/C; !NAME=A+NAME=B excludes a combination",
            |builder, text| {
                let (glob, axes) = pair(text)?;
                Ok(builder.permutations(glob, Permutations::from_flag(axes)?))
            },
        )
        .also_for_compile(),
    }

    /// Compiles the files of a [`pipeline`](Self::pipeline) once more, with more defines, as the
    /// pipeline `name`.
    pub fn pipeline_variant(
        name: impl Into<String>,
        pipeline: impl Into<String>,
        defines: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) {
        field: pipeline_variants: Vec<PipelineVariant>,
        set: |variants| variants.push(PipelineVariant {
            name: name.into(),
            original: pipeline.into(),
            files: Vec::new(),
            defines: defines.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
        }),
        flag: Flag::text(
            "NAME=PIPELINE,DEFINE[=VALUE],...",
            "Compile a --pipeline again with more defines, as the pipeline NAME",
            |builder, text| {
                let (name, rest) = pair(text)?;
                let mut parts = rest.split(',');
                let pipeline = parts.next().unwrap_or_default();
                Ok(builder.pipeline_variant(name, pipeline, parts.map(definition)))
            },
        )
        .also_for_compile(),
    }

    /// As [`define`](Self::define), in the sources that match a glob. It wins over `define`.
    pub fn define_for(glob: impl Into<String>, name: impl Into<String>, value: impl Into<String>) {
        field: defines: Rules<(String, String)>,
        set: |rules| rules.add(glob, (name.into(), value.into())),
        must_match: "give a glob of source files, such as \"lit.*\"",
        flag: Flag::text("GLOB=NAME[=VALUE]", "Define a macro in some files", |builder, text| {
            let (glob, (name, value)) = pair(text).map(|(glob, rest)| (glob, definition(rest)))?;
            Ok(builder.define_for(glob, name, value))
        })
        .also_for_compile(),
    }

    /// As [`tool_flag`](Self::tool_flag), for the sources that match a glob, after the others.
    pub fn tool_flag_for(glob: impl Into<String>, tool: Tool, flag: impl Into<String>) {
        field: tool_flags: Rules<(Tool, String)>,
        set: |rules| rules.add(glob, (tool, flag.into())),
        must_match: "give a glob of source files, such as \"lit.*\"",
        flag: Flag::text(
            "GLOB=TOOL=FLAG",
            "Pass one more argument to a compiler, for some files",
            |builder, text| {
                let (glob, rest) = pair(text)?;
                let (name, flag) = pair(rest)?;
                Ok(builder.tool_flag_for(glob, one_of(name, Tool::ALL, Tool::keyword)?, flag))
            },
        )
        .also_for_compile(),
    }
}

impl PermutationSettings {
    fn axes(&self) -> impl Iterator<Item = &Axis> {
        self.rules.iter().flat_map(|rule| &rule.value.axes)
    }

    /// Reads `NAME=VALUE`, if the builder has such an axis with such a value.
    pub fn axis_value(&self, text: &str) -> Option<AxisValue> {
        let (name, value) = text.split_once('=')?;
        let value = value.parse().ok()?;
        let axis = self.axes().find(|axis| axis.name == name && axis.values.contains(&value))?;
        Some(axis.at(value))
    }

    /// One for each use of `permutations` that cannot work.
    pub fn problems(&self) -> Vec<Problem> {
        let axes: Vec<_> = self.axes().collect();
        let faults = self.rules.iter().filter_map(|rule| {
            let fault = rule.value.fault(&axes).or_else(|| rule.value.combinations().err())?;
            Some(Problem::in_settings(format!("`permutations` for {:?}: {fault}", rule.key), FEWER))
        });
        faults.collect()
    }

    /// The permutations of one file, or why it cannot have them. Without axes it has one.
    pub fn combinations(&self, label: &str) -> Result<Vec<Vec<AxisValue>>, String> {
        let mut all = Permutations::new();
        for matched in self.rules.matching(|pattern| glob::matches(pattern, label)) {
            for axis in &matched.axes {
                if !all.axes.contains(axis) {
                    all.axes.push(axis.clone());
                }
            }
            all.excluded.extend(matched.excluded.iter().cloned());
        }
        all.combinations()
    }
}

impl Settings {
    /// Makes each pipeline's variant a named pipeline too. Returns a problem for each that cannot be.
    pub fn name_pipeline_variants(&mut self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let named = self.pipelines.named.clone();
        for PipelineVariant { name, original, files, .. } in &mut self.permuting.pipeline_variants {
            *files = named
                .iter()
                .filter(|(pipeline, _)| pipeline == original)
                .flat_map(|(_, files)| files.clone())
                .collect();
            let fault = if files.is_empty() {
                format!("names {original:?}, which `pipeline` has not made")
            } else if self.pipelines.named.iter().any(|(pipeline, _)| pipeline == name) {
                format!("makes {name:?}, which is a pipeline already")
            } else {
                self.pipelines.named.push((name.clone(), files.clone()));
                continue;
            };
            let help =
                "give a new name, and then that of a `pipeline`; for a stem's files, use `variant`";
            problems.push(Problem::in_settings(format!("`pipeline_variant` {fault}"), help));
        }
        problems
    }
}

pub(crate) const FEWER: &str = "declare each axis once, and keep to 4,096 combinations: exclude \
    some, or make an axis a specialization constant";

#[cfg(test)]
mod tests {
    use super::*;

    fn values(axes: &Permutations) -> Result<Vec<Vec<u32>>, String> {
        Ok(axes
            .combinations()?
            .iter()
            .map(|all| all.iter().map(|axis| axis.value).collect())
            .collect())
    }

    #[test]
    fn exclusions_remove_combinations() {
        let axes =
            Permutations::new().switch("A").values("Q", [2, 0]).exclude([("Q", 0), ("A", 1)]);
        assert_eq!(values(&axes).unwrap(), [[0, 0], [0, 2], [1, 2]]);
        assert!(
            values(&axes.exclude([("Q", 2)]).exclude([("A", 0)])).unwrap_err().contains("all its")
        );
    }

    #[test]
    fn the_limit_is_exact_and_huge_counts_are_not_enumerated() {
        let switches =
            |count| (0..count).fold(Permutations::new(), |all, n| all.switch(format!("S{n}")));
        assert_eq!(values(&switches(12)).unwrap().len(), 4096);
        assert_eq!(values(&switches(13).exclude([("S12", 1)])).unwrap().len(), 4096);
        for too_many in [switches(13), switches(200), Permutations::new().values("N", 0..)] {
            assert!(values(&too_many).unwrap_err().contains("more than 4096"));
        }
    }
}
