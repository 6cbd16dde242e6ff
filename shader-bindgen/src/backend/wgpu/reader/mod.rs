//! Reading a shader as wgpu will, with naga: whether it is taken, and with which features.

#[cfg(feature = "wgpu-check")]
mod browser;
mod capabilities;
#[cfg(feature = "wgpu-check")]
#[path = "../support/lines.rs"]
mod lines;

use super::{features::Features, limits::USUAL_WORKGROUP_MEMORY, verdict::Verdict};
use crate::{config::Limits as Target, model::Shader};
use naga::{
    AddressSpace, ArraySize, Module, TypeInner,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use std::{collections::HashMap, error::Error, iter, thread};

/// What wgpu makes of a shader. The search for its least features starts from a guess.
/// `None` if it cannot be read here, and an error with naga's words if it is refused.
pub(super) fn read(
    shader: &Shader,
    guess: &Features,
    target: Option<Target>,
) -> Option<Result<Verdict, String>> {
    let code = Code::of(shader)?;
    // naga recurses deeply, and panics on some modules.
    let reader = thread::Builder::new().name("naga".into()).stack_size(128 << 20);
    let work = || {
        let (features, (module, info)) = least_features(&code, guess)?;
        let is_wgsl = shader.wgsl.is_some();
        let browser_refusal =
            target.and_then(|target| untranslated(target, is_wgsl, &module, &info));
        let workgroup_bytes =
            if is_wgsl { workgroup_bytes(&module, &info) } else { HashMap::new() };
        Ok(Verdict { features, is_refused: false, workgroup_bytes, browser_refusal })
    };
    let found: thread::Result<Result<_, String>> =
        thread::scope(|scope| match reader.spawn_scoped(scope, work) {
            Ok(thread) => thread.join(),
            // Where no thread can start, this one must do, or the shader would go unchecked.
            Err(_) => Ok(work()),
        });
    Some(found.unwrap_or_else(|_| Err("naga panics on it".into())))
}

#[cfg(feature = "wgpu-check")]
use browser::untranslated;

#[cfg(not(feature = "wgpu-check"))]
fn untranslated(_: Target, _: bool, _: &Module, _: &ModuleInfo) -> Option<String> {
    None
}

fn least_features(code: &Code<'_>, guess: &Features) -> Result<(Features, Validated), String> {
    let check = |features: &Features| code.check(capabilities::given_by(features));
    let mut needed = guess.clone();
    let validated = check(&needed).or_else(|_| {
        needed = capabilities::all_features();
        check(&needed)
    })?;
    // Backwards, so that `SUBGROUP_VERTEX` goes before `SUBGROUP` does.
    for feature in needed.clone().into_iter().rev() {
        needed.remove(feature);
        if check(&needed).is_err() {
            needed.insert(feature);
        }
    }
    // The wider of these two would have done, and fewer devices have it.
    if needed.remove("SHADER_INT64_ATOMIC_ALL_OPS") {
        needed.insert("SHADER_INT64_ATOMIC_MIN_MAX");
        if check(&needed).is_err() {
            needed.remove("SHADER_INT64_ATOMIC_MIN_MAX");
            needed.insert("SHADER_INT64_ATOMIC_ALL_OPS");
        }
    }
    Ok((needed, validated))
}

/// By entry point, as wgpu-core adds them up.
fn workgroup_bytes(module: &Module, info: &ModuleInfo) -> HashMap<String, u64> {
    let of_entry = |index: usize| {
        let uses = info.get_entry_point(index);
        let mut bytes = 0;
        let mut least = 0;
        for (handle, variable) in module.global_variables.iter() {
            if variable.space == AddressSpace::WorkGroup && !uses[handle].is_empty() {
                let ty = &module.types[variable.ty].inner;
                // A browser takes four bytes for a `bool`, and naga one.
                let scale = if is_of_bools(ty, module) { 4 } else { 1 };
                bytes += (scale * u64::from(ty.size(module.to_ctx()))).next_multiple_of(16);
                // Where the app chooses a length, it may take what every device has.
                if matches!(ty, TypeInner::Array { size: ArraySize::Pending(_), .. }) {
                    least = USUAL_WORKGROUP_MEMORY;
                }
            }
        }
        bytes.max(least)
    };
    let entries = module.entry_points.iter().enumerate();
    entries.map(|(index, entry)| (entry.name.clone(), of_entry(index))).collect()
}

fn is_of_bools(ty: &TypeInner, module: &Module) -> bool {
    match *ty {
        TypeInner::Array { base, .. } => is_of_bools(&module.types[base].inner, module),
        _ => ty.scalar() == Some(naga::Scalar::BOOL),
    }
}

type Validated = (Module, ModuleInfo);

enum Code<'s> {
    Wgsl(&'s str),
    #[cfg(feature = "wgpu-check")]
    Spirv(Vec<u32>),
}

impl<'s> Code<'s> {
    fn of(shader: &'s Shader) -> Option<Self> {
        match (&shader.wgsl, &shader.spirv) {
            (Some(wgsl), _) => Some(Self::Wgsl(wgsl)),
            #[cfg(feature = "wgpu-check")]
            (_, Some(spirv)) if has_modest_types(&shader.module) => {
                let words: Vec<_> = spirv_reflect_core::raw::words(spirv).collect();
                Some(Self::Spirv(lines::without_lines(&words)))
            }
            _ => None,
        }
    }

    /// With the options of `wgpu::Device::create_shader_module`.
    fn check(&self, capabilities: Capabilities) -> Result<Validated, String> {
        let module = match self {
            Self::Wgsl(text) => {
                use naga::front::wgsl::{Frontend, Options};
                let options = Options { capabilities, ..Options::new() };
                Frontend::new_with_options(options).parse(text).map_err(|error| causes(&error))?
            }
            #[cfg(feature = "wgpu-check")]
            Self::Spirv(words) => {
                let options = naga::front::spv::Options {
                    adjust_coordinate_space: false,
                    strict_capabilities: true,
                    block_ctx_dump_prefix: None,
                };
                let reader = naga::front::spv::Frontend::new(words.iter().copied(), &options);
                reader.parse().map_err(|error| causes(&error))?
            }
        };
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
        Ok((module, info.map_err(|error| causes(error.as_inner()))?))
    }
}

/// naga visits a struct once for each place that it has in another, which can take for ever.
#[cfg(feature = "wgpu-check")]
fn has_modest_types(module: &spirv_reflect_core::Module<'_>) -> bool {
    const MOST_MEMBERS: u64 = 100_000;
    let mut counts = std::collections::HashMap::new();
    module.types().all(|(id, _)| {
        let members = module.as_struct(id).into_iter().flat_map(|found| &found.members);
        let inside =
            members.map(|member| counts.get(&module.without_arrays(member.ty)).unwrap_or(&0));
        let count = 1 + inside.sum::<u64>();
        counts.insert(id, count);
        count <= MOST_MEMBERS
    })
}

fn causes(error: &(dyn Error + 'static)) -> String {
    let chain = iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
