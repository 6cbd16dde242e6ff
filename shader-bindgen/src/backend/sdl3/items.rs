//! The items of one stage's module, and their tokens.

use super::{
    classes::Class,
    slots::{self, Slot},
};
use crate::{
    diagnostics::code,
    emit::{
        Emit,
        tokens::{Here, doc, ident, number},
    },
    model::{Commitment, pipeline::StageId, plan::PipelinePlan, types::Ty},
    names::{Case, Namespace},
};
use proc_macro2::TokenStream;
use quote::quote;
use spirv_reflect_core::{DescriptorKind, Stage};

pub(super) struct StageItems {
    stage: Stage,
    /// Each class that the stage can have, with its constant and its count.
    counts: Vec<(Class, &'static str, u32)>,
    constants: Vec<SlotConstant>,
    has_code: bool,
    /// How many vertex buffers and attributes it has, if its inputs can be fed.
    vertex_input: Option<(usize, usize)>,
}

struct SlotConstant {
    name: String,
    source_name: String,
    class: Class,
    index: u32,
    /// The code relies on its class. A sampler alone is served by the slot of its texture.
    #[cfg_attr(not(feature = "reload"), allow(dead_code, reason = "only reloading asks"))]
    is_needed: bool,
    contents: Option<Ty>,
}

impl StageItems {
    pub fn new(pipeline: &PipelinePlan<'_>, id: StageId, slots: &[Slot<'_>]) -> Self {
        let plan = &pipeline.stages[id.0];
        let stage = pipeline.linked[id].stage().unwrap_or(Stage::Compute);
        let mut names = Namespace::new(Case::Screaming);
        names.reserve(&[if stage == Stage::Compute { "PIPELINE" } else { "SHADER" }]);
        let mut counts = Vec::new();
        for &(class, name) in Class::counted_in(stage) {
            names.reserve(&[name]);
            counts.push((class, name, slots::count(slots, class)));
        }
        let mut constants = Vec::new();
        for slot in slots.iter().filter(|slot| !slot.is_undecided) {
            let (wanted, contents) = names_and_contents(slot, pipeline);
            let free = wanted.iter().filter_map(|name| names.take_if_free(name));
            constants.extend(free.map(|name| SlotConstant {
                name,
                source_name: slot.resource.names[0].clone(),
                class: slot.class,
                index: slot.index,
                is_needed: slot.is_used && slot.resource.kind != DescriptorKind::Sampler,
                contents: contents.clone(),
            }));
        }
        let vertex_input = plan.vertex_buffers.as_ref().map(|buffers| {
            (buffers.len(), buffers.iter().map(|buffer| buffer.attributes.len()).sum())
        });
        let has_code =
            plan.spirv.is_some() && (stage != Stage::Compute || plan.workgroup.is_some());
        Self { stage, counts, constants, has_code, vertex_input }
    }

    fn creation(&self) -> TokenStream {
        let fields = self.counts.iter().map(|(_, name, _)| {
            let field = ident(&name.to_lowercase());
            let name = ident(name);
            quote!(#field: #name,)
        });
        let new = quote!(support::for_sdl3::Program::new);
        if self.stage == Stage::Compute {
            return quote! {
                /// This compute pipeline, which `create` makes.
                pub const PIPELINE: support::for_sdl3::ComputePipeline<'static> = #new(
                    super::STAGE,
                    support::for_sdl3::ComputeInfo { #(#fields)* thread_count: super::WORKGROUP_SIZE }
                );
            };
        }
        let stage = ident(&Case::Camel.convert(self.stage.name()));
        quote! {
            /// This stage's shader, which `create` makes.
            pub const SHADER: support::for_sdl3::Shader<'static> = #new(
                super::STAGE,
                support::for_sdl3::ShaderInfo { stage: ::sdl3::gpu::ShaderStage::#stage, #(#fields)* }
            );
        }
    }

    fn constant(&self, constant: &SlotConstant, here: Here<'_>) -> TokenStream {
        let SlotConstant { source_name, class, .. } = constant;
        let name = ident(&constant.name);
        let index = number(constant.index);
        let stage = self.stage.name();
        let call = match class {
            Class::Sampler => format!("bind_{stage}_samplers"),
            Class::StorageTexture => format!("bind_{stage}_storage_textures"),
            Class::StorageBuffer => format!("bind_{stage}_storage_buffers"),
            Class::WritableTexture | Class::WritableBuffer => "begin_compute_pass".into(),
            Class::Uniform => "push".into(),
        };
        let docs = doc(format!("The {} {}, for `{call}`.", class.noun(), code(source_name)));
        if *class != Class::Uniform {
            return quote! {
                #docs pub const #name: support::for_sdl3::Resource = support::for_sdl3::Resource::new(#index);
            };
        }
        let ty = here.contents(constant.contents.as_ref());
        let stage = ident(&stage.to_uppercase());
        quote! {
            #docs pub const #name: support::for_sdl3::Uniform<#ty> =
                support::for_sdl3::Uniform::new(support::Stages::#stage, #index);
        }
    }
}

/// The names of a resource's constants in its pipeline or in its shared set, and what it holds.
fn names_and_contents(slot: &Slot<'_>, pipeline: &PipelinePlan<'_>) -> (Vec<String>, Option<Ty>) {
    if let Some(names) = pipeline.constants.get(slot.position) {
        return (names.clone(), pipeline.contents[slot.position].clone());
    }
    let mut bindings = pipeline.sets.iter().flat_map(|set| &set.bindings);
    let shared = bindings.find(|it| (it.slot.set, it.slot.binding) == slot.place);
    shared.map(|it| (vec![it.field.clone()], it.contents.clone())).unwrap_or_default()
}

impl Emit for StageItems {
    fn emit(&self, here: Here<'_>) -> TokenStream {
        let counts = self.counts.iter().map(|&(class, name, count)| {
            let docs = doc(format!("How many {}s it has.", class.noun()));
            let name = ident(name);
            let count = number(count);
            quote!(#docs pub const #name: u32 = #count;)
        });
        let creation = self.has_code.then(|| self.creation());
        let constants = self.constants.iter().map(|constant| self.constant(constant, here));
        let vertex_input = self.vertex_input.map(|(buffers, attributes)| {
            let [buffers, attributes] = [buffers, attributes].map(number);
            quote! {
                /// The descriptions and attributes of its vertex buffers.
                pub fn vertex_input() -> support::for_sdl3::VertexInput<#buffers, #attributes> {
                    const _: () = support::for_sdl3::check_formats(super::VERTEX_BUFFERS);
                    support::for_sdl3::VertexInput::new(super::VERTEX_BUFFERS)
                }
            }
        });
        quote!(#(#counts)* #creation #(#constants)* #vertex_input)
    }

    /// The app keeps its counts, so new code can use only what they have a slot of its class for.
    fn commitments(&self) -> Vec<Commitment> {
        let slots = self.constants.iter().map(|constant| Commitment::Provided {
            what: format!("{} to be a {}", code(&constant.source_name), constant.class.noun()),
            is_needed: constant.is_needed,
        });
        // A stage without slots has settled that too.
        let stage = Commitment::Provided { what: "its counts".into(), is_needed: true };
        slots.chain([stage]).collect()
    }
}
