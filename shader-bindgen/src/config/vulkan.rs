//! Options for what a Vulkan engine decides, and shaders cannot say.

use super::{
    Rules, options,
    stages::{STAGES, StageNames},
    strings,
};
use crate::diagnostics::Problem;
use spirv_reflect_core::Stage;

const RESOURCE: &str = "give a resource's name, such as \"albedo\" or \"lit::albedo\"";
const ARRAY: &str = "give the name of an array of descriptors, such as \"textures\"";

options! {
    /// How descriptors are kept, and how ray-tracing shaders are grouped.
    struct VulkanSettings in vulkan, under "Vulkan";

    /// Gives the named array of descriptors this length, lets elements stay unwritten, and lets
    /// them be written after the set is bound.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders")
    ///     .ash(true)
    ///     .share_set("frame", 0)
    ///     .bindless("textures", 4096)
    ///     .generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn bindless(name: impl Into<String>, count: u32) {
        field: bindless: Rules<u32>,
        set: |rules| rules.add(name, count),
        must_match: ARRAY,
        flag: Flag::text(
            "NAME=COUNT",
            "Give an array a length, and make it partially bound and updatable after binding",
            |builder, text| numbered(text).map(|(name, count)| builder.bindless(name, count)),
        ),
    }

    /// Lets the named resource be written between binding its set and submitting the commands.
    pub fn update_after_bind(name: impl Into<String>) {
        field: updated_after_bind: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: RESOURCE,
        flag: Flag::text("NAME", "Let a resource be written after binding", |builder, name| {
            Ok(builder.update_after_bind(name))
        }),
    }

    /// Lets descriptors of the named resource be written while commands that do not use them run.
    pub fn update_while_pending(name: impl Into<String>) {
        field: updated_while_pending: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: RESOURCE,
        flag: Flag::text(
            "NAME",
            "Let unused descriptors be written while the device works",
            |builder, name| Ok(builder.update_while_pending(name)),
        ),
    }

    /// Lets each set choose the length of the named array, up to its bound. The array must be its
    /// set's last binding.
    pub fn variable_count(name: impl Into<String>) {
        field: variable_counts: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: ARRAY,
        flag: Flag::text("NAME", "Let each set choose an array's length", |builder, name| {
            Ok(builder.variable_count(name))
        }),
    }

    /// Makes the named sampler, or a combined image sampler's, a part of its set's layout.
    pub fn immutable_sampler(name: impl Into<String>) {
        field: immutable_samplers: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: "give the name of a sampler or of a combined image sampler",
        flag: Flag::text("NAME", "Make a sampler a part of the layout", |builder, name| {
            Ok(builder.immutable_sampler(name))
        }),
    }

    /// Lets more stages see the named resource or push constants. A stage is named as in a file's
    /// extension or a `[shader("...")]` attribute. `"graphics"` stands for the five from vertex to
    /// fragment, `"ray-tracing"` for those six, and `"all"` for every one.
    pub fn visible_to(name: impl Into<String>, stages: impl IntoIterator<Item = impl Into<String>>) {
        field: visibilities: Rules<Vec<String>>,
        set: |rules| rules.add(name, strings(stages)),
        must_match: "give the name of a resource or of push constants, such as \"lit::camera\"",
        flag: Flag::text(
            "NAME=STAGE,...",
            "Let more stages see a resource or push constants; also all, graphics, ray-tracing",
            |builder, text| pair(text).map(|(name, stages)| builder.visible_to(name, stages.split(','))),
        ),
    }

    /// Makes a set one whose descriptors are pushed into the command buffer: `"set1"` of every
    /// pipeline, `"lit::set1"`, or a shared set by its name.
    pub fn push_descriptors(set: impl Into<String>) {
        field: pushed_sets: Rules<()>,
        set: |rules| rules.add(set, ()),
        must_match: "give a set, such as \"set1\" or \"lit::set1\", or a shared set's name",
        flag: Flag::text("SET", "Push a set's descriptors, as in lit::set1", |builder, set| {
            Ok(builder.push_descriptors(set))
        }),
    }

    /// Makes the pipelines whose modules match this glob take their sets from descriptor buffers.
    pub fn descriptor_buffers(pipelines: impl Into<String>) {
        field: descriptor_buffers: Rules<()>,
        set: |rules| rules.add(pipelines, ()),
        must_match: "give the module of a pipeline that has a set, or a glob such as \"post::*\"",
        flag: Flag::text(
            "PIPELINE_GLOB",
            "Take these pipelines' sets from descriptor buffers",
            |builder, pipelines| Ok(builder.descriptor_buffers(pipelines)),
        ),
    }

    /// Makes a hit group of the shaders in these files, in each ray-tracing pipeline that has them
    /// all, or in one (`"rays::glass"`). `file#entry` picks one entry point. A shader may join
    /// several groups; those that join none are grouped by their files' stems.
    ///
    /// In one file, entry points go together when their names differ only in the kind, as
    /// `leafClosestHit` and `leafAnyHit` do.
    ///
    /// If you declare no group, and a pipeline has at most one hit shader of each kind, those are
    /// one group whatever their stems. A folder's pipeline skips that rule if a hit shader shares
    /// its stem with others that generate no rays, as `shadow.rahit` does with `shadow.rmiss`.
    pub fn hit_group(name: impl Into<String>, files: impl IntoIterator<Item = impl Into<String>>) {
        field: hit_groups: Rules<Vec<String>>,
        set: |rules| rules.add(name, strings(files)),
        must_match: "give closest-hit, any-hit or intersection shaders that are all in one pipeline",
        flag: Flag::text("NAME=FILE,...", "Make a hit group from these files", |builder, text| {
            pair(text).map(|(name, files)| builder.hit_group(name, files.split(',')))
        }),
    }
}

/// The `VkShaderStageFlags` that a word of `visible_to` stands for.
pub(crate) fn stage_flags(word: &str) -> Option<u32> {
    let all_that = |test: fn(&StageNames) -> bool| {
        STAGES.iter().filter(|names| test(names)).map(|names| names.stage.vk_flag()).sum()
    };
    Some(match &*word.to_ascii_lowercase().replace(['-', '_'], "") {
        "all" => all_that(|_| true),
        "graphics" => all_that(|names| names.stage.vk_flag() <= Stage::Fragment.vk_flag()),
        "raytracing" => all_that(StageNames::is_ray_tracing),
        word => {
            let by_name = STAGES.iter().find(|names| names.stage.name().replace('_', "") == word);
            by_name.or(StageNames::parse(word))?.stage.vk_flag()
        }
    })
}

impl VulkanSettings {
    /// One for each value that is wrong whatever the shaders are.
    pub fn problems(&self) -> Vec<Problem> {
        let words = self.visibilities.iter().flat_map(|rule| &rule.value);
        let stages = words.filter(|word| stage_flags(word).is_none()).map(|word| {
            Problem::in_settings(
                format!("`visible_to` names {word:?}, which is not a stage"),
                "give one such as \"vertex\", or \"graphics\", \"ray-tracing\" or \"all\"",
            )
        });
        let counts = self.bindless.iter().filter(|rule| rule.value == 0).map(|rule| {
            let message = format!("`bindless` gives {:?} no descriptors", rule.key);
            Problem::in_settings(message, "give the most that the array will hold")
        });
        stages.chain(counts).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::stage_flags;

    #[test]
    fn stages_have_vulkans_bits() {
        let words = ["graphics", "ray-tracing", "all", "closest_hit", "Pixel", "comp", "lib"];
        let expected = [0x1f, 0x3f00, 0x3fff, 0x400, 0x10, 0x20].map(Some);
        assert_eq!(words.map(stage_flags), [&expected[..], &[None]].concat()[..]);
    }
}
