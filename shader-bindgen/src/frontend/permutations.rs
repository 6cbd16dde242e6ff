//! The further compilations of a source that variants and permutations ask for.
//!
//! [`expand`] repeats each source once for each [`Compilation`], and [`gather`] makes one shader of
//! the permutations again. A stored `.spv` tells its compilation by marks after its stem, as in
//! `lit+ALPHA_TEST=1+QUALITY=2.frag.spv` or `blur+@sharp.frag.spv`.

use crate::{
    config::{FEWER, PermutationSettings, Rules, Variant, glob},
    diagnostics::{Problem, Report},
    model::{Compilation, File, Marks, Shader, source_types::InitialValue},
    names::Case,
};
use spirv_reflect_core::TypeId;
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

const STORE_THEM: &str =
    "if only `.spv` files are read, run `compile` again with the same settings";

/// Gives each file its compilation, and repeats a source that has several.
pub(crate) fn expand(
    files: Vec<File>,
    variants: &Rules<Variant>,
    settings: &PermutationSettings,
    report: &mut Report,
) -> Vec<File> {
    let mut expanded = Vec::new();
    for mut file in files {
        if file.name.is_spirv {
            expanded.push(File { compilation: read_marks(&file.name.stem, settings), ..file });
            continue;
        }
        for compilation in report.ok(compilations(&file, variants, settings)).unwrap_or_default() {
            expanded.push(File { compilation, ..file.clone() });
            // As a header it is compiled once.
            file.types = None;
        }
    }
    expanded
}

/// The first is of no variant.
fn compilations(
    file: &File,
    variants: &Rules<Variant>,
    settings: &PermutationSettings,
) -> Result<Vec<Compilation>, Problem> {
    let permutations = settings
        .combinations(&file.label)
        .map_err(|fault| Problem::new(&file.path, fault, FEWER))?;
    let defines: Vec<_> = file.rules(&settings.defines).into_iter().cloned().collect();
    let tool_flags: Vec<_> = file.rules(&settings.tool_flags).into_iter().cloned().collect();
    let variants = if file.name.language.is_some() { file.rules(variants) } else { Vec::new() };
    let pipeline_variants = (settings.pipeline_variants.iter())
        .filter(|variant| variant.files.iter().any(|wanted| may_name(wanted, file)));

    let mut all = Vec::new();
    for pipeline_variant in none_and_each(pipeline_variants) {
        for permutation in &permutations {
            for variant in none_and_each(variants.iter().copied()) {
                all.push(Compilation {
                    defines: defines.clone(),
                    tool_flags: tool_flags.clone(),
                    variant: variant.cloned(),
                    pipeline_variant: pipeline_variant.cloned(),
                    permutation: permutation.clone(),
                });
            }
        }
    }
    Ok(all)
}

fn none_and_each<T>(items: impl Iterator<Item = T>) -> impl Iterator<Item = Option<T>> {
    [None].into_iter().chain(items.map(Some))
}

/// Whether one of a named pipeline's files could be this source. Too many only cost time.
fn may_name(wanted: &str, file: &File) -> bool {
    let without_entry = wanted.rsplit_once('#').map_or(wanted, |(file, _)| file);
    let is_this_file = |path| file.path.canonicalize().is_ok_and(|real| real == path);
    [wanted, without_entry].iter().any(|name| {
        glob::matches(name.trim_end_matches(".spv"), &file.label)
            || Path::new(name).canonicalize().is_ok_and(is_this_file)
    })
}

/// The compilation that the end of a stored file's stem tells. Any other plus sign is the user's.
fn read_marks(stem: &str, settings: &PermutationSettings) -> Compilation {
    let mut compilation = Compilation::default();
    let mut rest = stem;
    while let Some((before, mark)) = rest.rsplit_once('+') {
        let Some(value) = settings.axis_value(mark) else {
            let mut variants = settings.pipeline_variants.iter();
            let is_named = |name| mark.strip_prefix('@') == Some(&Case::Snake.convert(name));
            compilation.pipeline_variant = variants.find(|found| is_named(&found.name)).cloned();
            break;
        };
        compilation.permutation.insert(0, value);
        rest = before;
    }
    compilation
}

/// Makes one shader of all permutations of a source: the first, which then holds the others.
pub(crate) fn gather(
    shaders: Vec<Shader>,
    settings: &PermutationSettings,
    report: &mut Report,
) -> Vec<Shader> {
    let mut gathered = Vec::new();
    let mut groups = BTreeMap::<_, Vec<Shader>>::new();
    for shader in shaders {
        if shader.permutation.is_empty() && shader.only_in.is_none() {
            gathered.push(shader);
            continue;
        }
        // One source may give a shader for each of its entry points.
        let entries = shader.module.entry_points().iter();
        let entries: Vec<_> = entries.map(|entry| (entry.stage, entry.name.to_string())).collect();
        let marks =
            Marks { pipeline_variant: shader.only_in.as_deref(), permutation: &shader.permutation };
        let key = (marks.removed_from(&shader.label), shader.only_in.clone(), entries);
        groups.entry(key).or_default().push(shader);
    }
    // What was stored before a source had permutations belongs to none of them.
    let permuted = groups.keys().filter(|(_, only_in, _)| only_in.is_none());
    let permuted: HashSet<_> = permuted.map(|(label, ..)| label.trim_end_matches(".spv")).collect();
    gathered.retain(|shader| {
        shader.types.is_header || !permuted.contains(shader.label.trim_end_matches(".spv"))
    });

    for ((label, ..), mut others) in groups {
        report.extend(missing_permutations(&label, &others, settings));
        others.sort_by(|a, b| a.permutation.cmp(&b.permutation));
        let mut first = others.remove(0);
        drop_varying_constants(&mut first, &others);
        others.iter().for_each(|other| dispute_varying_initializers(&mut first, other));
        // The others keep the marks in their labels, from which their embedded files are named.
        gathered.push(Shader { label, other_permutations: others, ..first });
    }
    for variant in settings.pipeline_variants.iter().filter(|variant| !variant.files.is_empty()) {
        if !gathered.iter().any(|shader| shader.only_in.as_ref() == Some(&variant.name)) {
            let message =
                format!("`pipeline_variant` has no source to compile for {:?}", variant.name);
            report.error(Problem::in_settings(message, STORE_THEM));
        }
    }
    gathered.sort_by(|a, b| a.label.cmp(&b.label));
    gathered
}

/// Stored files may be those of other axes.
fn missing_permutations(
    label: &str,
    found: &[Shader],
    settings: &PermutationSettings,
) -> Option<Problem> {
    let expected = settings.combinations(label.strip_suffix(".spv")?).ok()?;
    let stored: BTreeSet<_> = found.iter().map(|shader| &shader.permutation).collect();
    if expected[0].is_empty() || stored == expected.iter().collect() {
        return None;
    }
    let message = "the stored permutations are not those that the settings ask for";
    Some(Problem::new(&found[0].path, message, STORE_THEM))
}

/// A constant of the module would otherwise be wrong for some of the code that it picks.
fn drop_varying_constants(first: &mut Shader, others: &[Shader]) {
    let first_values = constant_values(first);
    let mut varying = BTreeSet::new();
    for other in others {
        let values = constant_values(other);
        varying.extend(first_values.symmetric_difference(&values).map(|(name, _)| name.clone()));
    }
    first.declarations.constants.retain(|constant| !varying.contains(&constant.name));
    first.computed_constants.retain(|constant| !varying.contains(&constant.name));
    for found in others.iter().flat_map(|other| &other.types.enums) {
        match first.types.enums.iter().find(|known| known.name == found.name) {
            Some(known) if known.equals(found) => {}
            Some(known) => _ = varying.insert(known.name.clone()),
            None => first.types.enums.push(found.clone()),
        }
    }
    first.types.enums.retain(|known| !varying.contains(&known.name));
    first.declarations.valueless_names.extend(varying.iter().cloned());
    first.varying_constants = varying.into_iter().collect();
}

/// A struct's `DEFAULT` would otherwise be wrong for the other permutation.
fn dispute_varying_initializers(first: &mut Shader, other: &Shader) {
    let mut disputed = Vec::new();
    for (giver, taker) in [(&*first, other), (other, &*first)] {
        let initialized =
            giver.types.structs.iter().filter(|(_, in_source)| !in_source.initializers.is_empty());
        for (&ty, in_source) in initialized {
            let name = giver.struct_name(ty);
            for same in structs_named(taker, name) {
                let members = taker.module.as_struct(same).map_or(&[][..], |found| &found.members);
                let values =
                    taker.types.structs.get(&same).map(|in_source| &in_source.initializers);
                for (member, value) in &in_source.initializers {
                    let is_stored = members
                        .iter()
                        .any(|found| found.name == **member && found.offset.is_some());
                    if is_stored && values.and_then(|values| values.get(member)) != Some(value) {
                        disputed.extend(structs_named(first, name).map(|ty| (ty, member.clone())));
                    }
                }
            }
        }
    }
    for (ty, member) in disputed {
        let in_source = first.types.structs.entry(ty).or_default();
        in_source.initializers.insert(member, InitialValue::disputed());
    }
}

fn structs_named<'s>(shader: &'s Shader, name: &'s str) -> impl Iterator<Item = TypeId> + 's {
    shader.module.types().map(|(ty, _)| ty).filter(move |&ty| shader.struct_name(ty) == name)
}

/// Each constant's name, and its value as text that can be compared.
fn constant_values(shader: &Shader) -> HashSet<(String, String)> {
    let mut values = HashSet::new();
    for constant in &shader.declarations.constants {
        values.insert((constant.name.clone(), format!("{} {}", constant.scalar, constant.bits())));
    }
    for constant in &shader.computed_constants {
        values.insert((constant.name.clone(), format!("{:?}", constant.value)));
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Builder, Permutations, config::AxisValue};

    #[test]
    fn only_marks_of_the_builders_making_are_read() {
        let builder = Builder::new("").permutations("*", Permutations::new().values("Q", [1, 2]));
        let settings =
            builder.pipeline_variant("post/Sharp", "blur", [("A", "1")]).settings().permuting;
        let read = read_marks("a+b+@post_sharp+Q=2", &settings);
        assert_eq!(
            read.marks().removed_from("c++/a+b+@post_sharp+Q=2.frag.spv"),
            "c++/a+b.frag.spv"
        );
        assert_eq!(read.permutation, [AxisValue { name: "Q".into(), is_switch: false, value: 2 }]);
        assert_eq!(read.pipeline_variant.unwrap().name, "post/Sharp");
        assert!(!read_marks("a+Q=3+R=1", &settings).is_marked());
    }
}
