//! The further compilations of a source that permutations and pipelines' variants ask for.
//!
//! Each goes by its source's name with marks after the stem, as in `lit+ALPHA_TEST=1+QUALITY=2.frag`
//! or `blur+@sharp.frag`. A stored `.spv` has that name too, so the marks alone bring them together.

use crate::{
    config::{AxisValue, FEWER, PermutationSettings, glob},
    diagnostics::{Problem, Report},
    model::{File, FileName, OwnSettings, Shader, stages::StageNames},
    names::Case,
};
use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
};

/// Gives each source its own defines and flags, and repeats it for each further compilation.
pub(crate) fn expand(
    files: Vec<File>,
    settings: &PermutationSettings,
    report: &mut Report,
) -> Vec<File> {
    let mut all = Vec::new();
    for file in files {
        if file.name.is_spirv {
            all.push(file);
        } else if let Some(compilations) = report.ok(compilations(&file, settings)) {
            // As a header it is compiled once.
            let copy = |(index, own)| File {
                own,
                types: file.types.filter(|_| index == 0),
                ..file.clone()
            };
            all.extend(compilations.into_iter().enumerate().map(copy));
        }
    }
    all
}

/// The first compilation of a source, less the defines that end its list, one for each axis.
pub(super) fn without_axes(first: &File) -> File {
    let mut file = first.clone();
    let axes = std::mem::take(&mut file.own.marks).matches('=').count();
    file.own.defines.truncate(first.own.defines.len() - axes);
    file
}

/// Each permutation of a source, as it is and for each pipeline's variant that may need it.
fn compilations(file: &File, settings: &PermutationSettings) -> Result<Vec<OwnSettings>, Problem> {
    let combinations = settings
        .combinations(&file.label)
        .map_err(|fault| Problem::new(&file.path, fault, FEWER))?;
    let defined = |(name, value): &(String, String)| (name.clone(), Some(value.clone()));
    let plain = OwnSettings {
        marks: String::new(),
        defines: file.rules(&settings.defines).into_iter().map(defined).collect(),
        tool_flags: file.rules(&settings.tool_flags).into_iter().cloned().collect(),
    };
    let variants = settings
        .pipeline_variants
        .iter()
        .filter(|variant| variant.files.iter().any(|wanted| may_name(wanted, file)));
    let variants = variants.map(|variant| OwnSettings {
        marks: format!("+@{}", tag(&variant.name)),
        defines: plain.defines.iter().cloned().chain(variant.defines.iter().map(defined)).collect(),
        ..plain.clone()
    });
    let all = [plain.clone()].into_iter().chain(variants).flat_map(|start| {
        combinations.iter().map(move |values| {
            let mut own = start.clone();
            own.marks.extend(values.iter().map(|axis| format!("+{axis}")));
            own.defines.extend(values.iter().map(AxisValue::define));
            own
        })
    });
    Ok(all.collect())
}

/// Whether one of a named pipeline's files could be this source. Too many only cost time.
fn may_name(wanted: &str, file: &File) -> bool {
    let without_entry = wanted.rsplit_once('#').map_or(wanted, |(file, _)| file);
    [wanted, without_entry].iter().any(|name| {
        glob::matches(name.trim_end_matches(".spv"), &file.label)
            || Path::new(name)
                .canonicalize()
                .is_ok_and(|path| file.path.canonicalize().is_ok_and(|own| own == path))
    })
}

fn tag(pipeline: &str) -> String {
    Case::Snake.convert(pipeline)
}

/// What a label's marks say, and the label without them.
#[derive(Debug, Default, PartialEq)]
struct Marks {
    plain_label: String,
    pipeline: Option<String>,
    values: Vec<AxisValue>,
}

impl Marks {
    fn read(label: &str, settings: &PermutationSettings) -> Self {
        let mut parts = label.split('+');
        let mut marks =
            Self { plain_label: parts.next().unwrap_or_default().into(), ..Self::default() };
        for part in parts {
            let (mark, rest) = part.split_at(part.find('.').unwrap_or(part.len()));
            let value = mark
                .split_once('=')
                .and_then(|(name, value)| settings.axis_value(name, value.parse().ok()?));
            let variant = settings
                .pipeline_variants
                .iter()
                .find(|own| mark.strip_prefix('@') == Some(&tag(&own.name)));
            match (value, variant) {
                (Some(value), _) => marks.values.push(value),
                (_, Some(variant)) => marks.pipeline = Some(variant.name.clone()),
                // The user's own plus sign.
                _ => marks.plain_label.extend(["+", mark]),
            }
            marks.plain_label += rest;
        }
        marks
    }
}

/// Makes one shader of all permutations of a source: the first, which then holds the others.
pub(crate) fn gather(
    shaders: Vec<Shader>,
    settings: &PermutationSettings,
    report: &mut Report,
) -> Vec<Shader> {
    let (mut plain, mut marked) = (Vec::new(), BTreeMap::<_, Vec<Shader>>::new());
    for mut shader in shaders {
        let Marks { plain_label, pipeline, values } = Marks::read(&shader.label, settings);
        if plain_label == shader.label {
            plain.push(shader);
            continue;
        }
        // One source may give a shader for each of its entry points.
        let entries: Vec<_> = shader
            .module
            .entry_points()
            .iter()
            .map(|own| (own.stage, own.name.to_string()))
            .collect();
        (shader.only_in, shader.permutation) = (pipeline.clone(), values);
        marked.entry((plain_label, pipeline, entries)).or_default().push(shader);
    }
    // What was stored before a source had permutations belongs to none of them.
    let permuted = marked.keys().filter(|(_, pipeline, _)| pipeline.is_none());
    let permuted: HashSet<_> = permuted.map(|(label, ..)| label.trim_end_matches(".spv")).collect();
    plain.retain(|shader| {
        shader.types.is_header || !permuted.contains(shader.label.trim_end_matches(".spv"))
    });

    for ((label, ..), all) in marked {
        report.extend(missing_permutations(&label, &all, settings));
        plain.push(first_of(all, label, settings));
    }
    for variant in &settings.pipeline_variants {
        if !variant.files.is_empty()
            && !plain.iter().any(|shader| shader.only_in.as_ref() == Some(&variant.name))
        {
            let message =
                format!("`pipeline_variant` has no source to compile for {:?}", variant.name);
            report.error(Problem::in_settings(message, STORE_THEM));
        }
    }
    plain.sort_by(|a, b| a.label.cmp(&b.label));
    plain
}

const STORE_THEM: &str =
    "if only `.spv` files are read, run `compile` again with the same settings";

/// Stored files may be those of other axes.
fn missing_permutations(
    label: &str,
    found: &[Shader],
    settings: &PermutationSettings,
) -> Option<Problem> {
    let expected =
        settings.combinations(label.strip_suffix(".spv")?).ok().filter(|all| !all[0].is_empty())?;
    let (expected, stored): (HashSet<_>, HashSet<_>) =
        (expected.iter().collect(), found.iter().map(|own| &own.permutation).collect());
    (expected != stored).then(|| {
        Problem::new(
            &found[0].path,
            "the stored permutations are not those that the settings ask for",
            STORE_THEM,
        )
    })
}

fn first_of(mut all: Vec<Shader>, plain_label: String, settings: &PermutationSettings) -> Shader {
    all.sort_by(|a, b| a.permutation.cmp(&b.permutation));
    let mut first = all.remove(0);
    // Without its marks, the stem may turn out to end in a stage, as `lit_frag` does.
    let marked_stem = first.place.last().cloned().unwrap_or_default();
    let extensions = first.label.rsplit_once(&marked_stem).map_or("", |(_, after)| after);
    let name = FileName {
        stem: Marks::read(&marked_stem, settings).plain_label,
        stage: extensions.split('.').find_map(StageNames::parse),
        language: None,
        is_spirv: false,
    };
    first.place = super::shader::place(&plain_label, &name, &first.module);
    first.label = plain_label;
    drop_varying_constants(&mut first, &all);
    Shader { other_permutations: all, ..first }
}

/// A constant of the module would otherwise be wrong for some of the code that it picks.
fn drop_varying_constants(first: &mut Shader, others: &[Shader]) {
    let values = |shader: &Shader| -> HashSet<(String, String)> {
        let scalars = shader
            .declarations
            .constants
            .iter()
            .map(|own| (own.name.clone(), format!("{} {}", own.scalar, own.bits())));
        scalars
            .chain(
                shader
                    .computed_constants
                    .iter()
                    .map(|own| (own.name.clone(), format!("{:?}", own.value))),
            )
            .collect()
    };
    let (own, mut varying) = (values(first), HashSet::new());
    for other in others {
        varying.extend(own.symmetric_difference(&values(other)).map(|(name, _)| name.clone()));
    }
    first.declarations.constants.retain(|constant| !varying.contains(&constant.name));
    first.computed_constants.retain(|constant| !varying.contains(&constant.name));
    for found in others.iter().flat_map(|other| &other.types.enums) {
        match first.types.enums.iter().find(|own| own.name == found.name) {
            Some(own) => varying.extend((!own.equals(found)).then(|| own.name.clone())),
            None => first.types.enums.push(found.clone()),
        }
    }
    first.types.enums.retain(|own| !varying.contains(&own.name));
    first.declarations.valueless_names.extend(varying.iter().cloned());
    first.varying_constants = varying.into_iter().collect();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Builder, Permutations};

    #[test]
    fn only_marks_of_the_builders_making_are_read() {
        let builder = Builder::new("").permutations("*", Permutations::new().values("Q", [1, 2]));
        let settings =
            builder.pipeline_variant("post/Sharp", "blur", [("A", "1")]).settings().permuting;
        let marks = Marks::read("c++/a+b+@post_sharp+Q=2.frag.spv", &settings);
        assert_eq!(
            (&*marks.plain_label, marks.pipeline.as_deref()),
            ("c++/a+b.frag.spv", Some("post/Sharp"))
        );
        assert_eq!(marks.values, [AxisValue { name: "Q".into(), is_switch: false, value: 2 }]);
        assert_eq!(Marks::read("a+Q=3+R=1.frag", &settings).plain_label, "a+Q=3+R=1.frag");
    }
}
