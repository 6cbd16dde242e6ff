//! The calls that create all set layouts, and a whole pipeline.

use super::{
    common::{api_module, safety},
    sets::Names,
};
use crate::{
    backend::ash::plan::{Constants, Creation, Kind, Source, Sources, WorkgroupSize},
    emit::tokens::{Here, doc, ident, number},
    model::ModulePath,
};
use proc_macro2::TokenStream;
use quote::quote;

/// The parameters that the sets need, and each set's `SetSource`.
fn sources(all: &Sources, takes_shared: bool) -> (TokenStream, Vec<TokenStream>) {
    let gap =
        if all.uses_descriptor_buffers { quote!(DESCRIPTOR_BUFFER_EXT) } else { quote!(empty()) };
    let each = all.sets.iter().map(|source| {
        let Some(Source { layout, samplers, shared }) = source else {
            return (quote!(), quote!(gap(vk::DescriptorSetLayoutCreateFlags::#gap)));
        };
        let Names { set_type, samplers: samplers_type, .. } = Names::of(layout);
        match (
            shared.as_deref().filter(|_| takes_shared).map(ident),
            samplers.as_deref().map(ident),
        ) {
            (Some(name), _) => (
                quote!(#name: support::for_ash::SetLayout<#set_type>,),
                quote!(Shared(#name.handle)),
            ),
            (_, Some(name)) => (quote!(#name: &#samplers_type,), quote!(own::<#set_type>(#name))),
            _ => (quote!(), quote!(own::<#set_type>(&()))),
        }
    });
    each.map(|(parameter, call)| (parameter, quote!(support::for_ash::SetSource::#call))).unzip()
}

pub(super) fn set_layouts(all: &Sources) -> TokenStream {
    let count = number(all.sets.len());
    let safety = safety("vkCreateDescriptorSetLayout");
    let (parameters, sets) = sources(all, false);
    quote! {
        /// Creates the layout of each set, and an empty one for each gap between them.
        #safety
        pub unsafe fn create_set_layouts(device: &::ash::Device, #parameters) -> VkResult<[vk::DescriptorSetLayout; #count]> {
            unsafe { support::for_ash::create_set_layouts(device, [#(#sets),*]) }
        }
    }
}

/// The tokens for a pipeline's specialization constants.
struct Specializing {
    definition: TokenStream,
    ty: TokenStream,
    /// They give `constants` to the stages in `specialized`.
    statements: TokenStream,
    /// The value that the first stage is made with.
    first: TokenStream,
}

fn specializing(constants: &Constants, here: Here<'_>) -> Option<Specializing> {
    match constants {
        Constants::None => None,
        Constants::Common(stages) => {
            let stages = (0..*stages).map(number);
            Some(Specializing {
                definition: TokenStream::new(),
                ty: quote!(super::Specialization),
                statements: quote!(specialized.give(&[#(#stages),*], &SPECIALIZATION_ENTRIES, &constants.data());),
                first: quote!(constants),
            })
        }
        Constants::ByStage(stages) => Some(by_stage(stages, here)),
    }
}

fn by_stage(stages: &[Option<(ModulePath, String)>], here: Here<'_>) -> Specializing {
    let mut fields = TokenStream::new();
    let mut statements = TokenStream::new();
    for (index, stage) in stages.iter().enumerate() {
        let Some((module, name)) = stage else { continue };
        let docs = doc(format!("Those of `{name}`."));
        let name = ident(name);
        let index = number(index);
        let ty = here.path(&module.item("Specialization"));
        let entries = here.path(&api_module(module).item("SPECIALIZATION_ENTRIES"));
        fields.extend(quote!(#docs pub #name: #ty,));
        statements.extend(quote!(specialized.give(&[#index], &#entries, &constants.#name.data());));
    }
    let first = stages[0].iter().map(|(_, name)| ident(name));
    Specializing {
        definition: quote! {
            /// The specialization constants of each stage.
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct Specializations { #fields }
        },
        ty: quote!(Specializations),
        statements,
        first: quote!(#(&constants.#first)*),
    }
}

/// The tokens that differ with the kind of pipeline.
struct KindTokens {
    /// The function that `create_pipeline` stands for.
    function: &'static str,
    parameters: TokenStream,
    /// The value that those make, and its type.
    state: TokenStream,
    state_type: TokenStream,
    /// Fields of the recipe.
    fields: TokenStream,
}

fn kind_tokens(kind: &Kind, here: Here<'_>) -> KindTokens {
    match kind {
        Kind::Compute => KindTokens {
            function: "vkCreateComputePipelines",
            parameters: quote!(),
            state: quote!(()),
            state_type: quote!(()),
            fields: quote!(),
        },
        Kind::Graphics { vertex, fragment } => {
            let buffers = vertex.iter().map(|module| here.path(&module.item("VERTEX_BUFFERS")));
            let outputs = fragment.iter().map(|module| here.path(&module.item("OUTPUTS")));
            KindTokens {
                function: "vkCreateGraphicsPipelines",
                parameters: quote!(state: &support::for_ash::GraphicsState<'_>,),
                state: quote!(state),
                state_type: quote!(&'a support::for_ash::GraphicsState<'a>),
                fields: quote!(#(vertex_buffers: Some(#buffers),)* #(outputs: #outputs,)*),
            }
        }
        Kind::RayTracing => KindTokens {
            function: "vkCreateRayTracingPipelinesKHR",
            parameters: quote!(loader: &::ash::khr::ray_tracing_pipeline::Device, max_recursion_depth: u32,),
            state: quote!((loader, max_recursion_depth)),
            state_type: quote!((&'a ::ash::khr::ray_tracing_pipeline::Device, u32)),
            fields: quote!(groups: &RAY_TRACING_GROUPS,),
        },
    }
}

pub(super) fn pipeline(plan: &Creation, here: Here<'_>) -> TokenStream {
    let set_types = plan.sources.layouts().map(|layout| Names::of(layout).set_type);
    let (set_parameters, sets) = sources(&plan.sources, true);
    let KindTokens { function, parameters, state, state_type, mut fields } =
        kind_tokens(&plan.kind, here);
    if let Some(WorkgroupSize::Fixed(size)) = &plan.workgroup {
        let axes = size.map(number);
        fields.extend(quote!(workgroup_size: Some([#(#axes),*]),));
    }
    if plan.sources.uses_descriptor_buffers {
        fields.extend(quote!(flags: vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT,));
    }
    let specializing = specializing(&plan.constants, here);
    let specialize = specializing.as_ref().map(|Specializing { ty, statements, first, .. }| {
        let size = match &plan.workgroup {
            Some(WorkgroupSize::Specialized(module)) => {
                let function = here.path(&module.item("workgroup_size"));
                quote!(specialized.workgroup_size = Some(#function(#first));)
            }
            _ => quote!(),
        };
        quote! {
            fn specialize(constants: &#ty, specialized: &mut support::for_ash::Specialized) {
                #statements
                #size
            }
        }
    });
    let (definition, constants, argument) = match &specializing {
        Some(Specializing { definition, ty, .. }) => (Some(definition), ty.clone(), quote!(, #ty)),
        None => (None, quote!(()), quote!()),
    };
    let safety = safety(function);
    quote! {
        #(impl support::for_ash::HasSet<#set_types> for PipelineType {})*

        impl support::for_ash::HasRecipe for PipelineType {
            type State<'a> = #state_type;
            type Constants = #constants;
            const RECIPE: support::for_ash::Recipe = support::for_ash::Recipe {
                stages: super::STAGES,
                push_ranges: &PUSH_CONSTANT_RANGES,
                #fields
                ..support::for_ash::Recipe::EMPTY
            };
            #specialize
        }

        /// The pipeline with its layout.
        pub type Pipeline = support::for_ash::Pipeline<PipelineType>;
        #definition

        /// Creates the pipeline, its layout, and the layouts of the sets that it does not share.
        #safety
        pub unsafe fn create_pipeline(
            device: &::ash::Device, #set_parameters #parameters options: support::for_ash::Options<'_ #argument>
        ) -> VkResult<Pipeline> {
            unsafe { Pipeline::create(device, &[#(#sets),*], #state, options) }
        }
    }
}
