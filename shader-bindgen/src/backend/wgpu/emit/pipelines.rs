//! The struct `Pipeline`, which creates a whole pipeline and sets it with its bind groups.

use super::{
    groups::{GroupNames, offsets_type},
    stages::permuted_code,
};
use crate::{
    backend::wgpu::items::{
        CodeForm, Fragment, Group, Layout, Parameter, PipelineStages, StageCall, VertexChoice,
        VertexVariant, WholePipeline, WorkgroupSize, for_wgpu,
    },
    diagnostics::code,
    emit::tokens::{Here, doc, ident, number},
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// One that every constructor takes.
struct ConstructorParameter {
    name: Ident,
    ty: TokenStream,
}

impl ConstructorParameter {
    fn new(name: &str, ty: TokenStream) -> Self {
        Self { name: ident(name), ty }
    }
}

/// What differs between a compute pipeline and a render pipeline.
#[derive(Default)]
struct Parts {
    raw_type: TokenStream,
    parameters: Vec<ConstructorParameter>,
    /// Statements that end by defining `raw`.
    creation: TokenStream,
    fields: TokenStream,
    values: TokenStream,
    /// The start of `set`'s signature, and its first statement.
    set_signature: TokenStream,
    set_generics: TokenStream,
    set_pipeline: TokenStream,
    methods: TokenStream,
}

pub(super) fn pipeline(plan: &WholePipeline, here: Here<'_>) -> TokenStream {
    let parts = parts(plan, here);
    let constructors = constructors(plan, &parts, here);
    let create_groups = plan.layout.groups.iter().flatten().map(|group| create_group(group));
    let set = set(&plan.layout, &parts);
    let Parts { raw_type, fields, methods, .. } = parts;
    quote! {
        /// The whole pipeline.
        #[derive(Clone, Debug)]
        pub struct Pipeline {
            /// wgpu's own.
            pub raw: #raw_type,
            /// The layouts that it was made on.
            pub layouts: support::for_wgpu::Layouts,
            #fields
        }

        impl Pipeline {
            #constructors
            #(#create_groups)*
            #set
            #methods
        }
    }
}

fn parts(plan: &WholePipeline, here: Here<'_>) -> Parts {
    let label = &plan.layout.label;
    let mut parts = match &plan.stages {
        PipelineStages::Compute { stage, workgroup_size } => {
            compute(stage, workgroup_size.as_ref(), label, here)
        }
        PipelineStages::Render { vertex, fragment } => {
            render(vertex, fragment.as_ref(), label, here)
        }
    };
    for Parameter { name, ty } in &plan.parameters {
        let ty = here.path(ty);
        parts.parameters.push(ConstructorParameter::new(name, quote!(&#ty)));
    }
    if plan.layout.gaps_to_fill().next().is_some() {
        parts.fields.extend(quote!(empty_group: ::wgpu::BindGroup,));
        parts.values.extend(quote!(empty_group: support::for_wgpu::empty_group(device, #label),));
    }
    parts
}

/// `with_options`, and the shorter ways to call it.
fn constructors(plan: &WholePipeline, parts: &Parts, here: Here<'_>) -> TokenStream {
    let Parts { parameters, creation, values, .. } = parts;
    let arguments: Vec<_> = parameters.iter().map(|parameter| &parameter.name).collect();
    let parameters = parameters.iter().map(|ConstructorParameter { name, ty }| quote!(#name: #ty));
    let parameters = quote!(#(#parameters),*);
    let key_type = plan.permutation.as_ref().map(|ty| here.path(ty));
    let key_parameter = key_type.as_ref().map(|ty| quote!(permutation: #ty,));
    let key = key_type.as_ref().map(|_| quote!(permutation,));

    let with_code = (!plan.code_forms.is_empty()).then(|| {
        let forms = plan.code_forms.iter().map(|form| match form {
            CodeForm::Spirv => (quote!(spirv), quote!(&[&[u32]])),
            CodeForm::Wgsl => (quote!(wgsl), quote!(&[&str])),
        });
        let (forms, types): (Vec<_>, Vec<_>) = forms.unzip();
        // A key only picks code, and all of that is given.
        let key = key_type.as_ref().map(|ty| quote!(#ty::DEFAULT,));
        quote! {
            /// As [`new`](Self::new), from reloaded code for each stage, by the stage's `INDEX`.
            pub fn with_code(device: &::wgpu::Device, #(#forms: #types,)* #parameters) -> Self {
                let options = support::for_wgpu::Options::default() #(.#forms(#forms))*;
                Self::with_options(device, options, #key #(#arguments),*)
            }
        }
    });
    quote! {
        /// Creates it, with its layouts and its shaders. The device needs [`FEATURES`] and [`LIMITS`].
        pub fn new(device: &::wgpu::Device, #key_parameter #parameters) -> Self {
            Self::with_options(device, support::for_wgpu::Options::default(), #key #(#arguments),*)
        }
        #with_code
        /// As [`new`](Self::new), with a label, a cache, other code, or modules or layouts that exist.
        pub fn with_options(
            device: &::wgpu::Device,
            options: support::for_wgpu::Options<'_>,
            #key_parameter
            #parameters
        ) -> Self {
            let layouts = options.layouts_or(device, create_bind_group_layouts, create_pipeline_layout);
            #creation
            Self { raw, layouts, #values }
        }
    }
}

fn create_group(group: &Group) -> TokenStream {
    let GroupNames { resources, group: ty, .. } = GroupNames::of(group);
    let name = format_ident!("create_group{}", group.index);
    let summary = doc(format!("Creates bind group {}, on this pipeline's layout.", group.index));
    let index = number(group.index);
    quote! {
        #summary
        pub fn #name(&self, device: &::wgpu::Device, resources: &#resources<'_>) -> #ty {
            #ty { raw: resources.create_bind_group(device, &self.layouts.groups[#index]) }
        }
    }
}

fn set(layout: &Layout, parts: &Parts) -> TokenStream {
    let Parts { set_generics, set_signature, set_pipeline, .. } = parts;
    let mut parameters = Vec::new();
    let mut calls = Vec::new();
    for group in layout.groups.iter().flatten() {
        let name = format_ident!("group{}", group.index);
        let ty = GroupNames::of(group).group;
        parameters.push(quote!(#name: &#ty));
        let offsets = offsets_type(group).map(|ty| {
            let offsets = format_ident!("offsets{}", group.index);
            parameters.push(quote!(#offsets: #ty));
            offsets
        });
        calls.push(quote!(#name.set(pass, #offsets);));
    }
    let gaps = layout.gaps_to_fill().map(number);
    quote! {
        /// Sets it, and each of its bind groups.
        pub fn set #set_generics(#set_signature, #(#parameters),*) {
            #set_pipeline
            #(#calls)*
            #(support::for_wgpu::Pass::bind_group(pass, #gaps, &self.empty_group, &[]);)*
        }
    }
}

fn compute(call: &StageCall, size: Option<&WorkgroupSize>, label: &str, here: Here<'_>) -> Parts {
    let stage = stage(call, here);
    let mut parts = Parts {
        raw_type: quote!(::wgpu::ComputePipeline),
        creation: quote! {
            let stage = #stage;
            let raw = support::for_wgpu::compute_pipeline(device, &options, #label, &layouts, stage);
        },
        set_signature: quote!(&self, pass: &mut ::wgpu::ComputePass<'_>),
        set_pipeline: quote!(pass.set_pipeline(&self.raw);),
        ..Parts::default()
    };
    let constants = call.constants.as_deref().map(ident);
    let size = match size {
        None => return parts,
        Some(WorkgroupSize::Fixed) => quote!(super::WORKGROUP_SIZE),
        Some(WorkgroupSize::Computed) => quote!(super::workgroup_size(#constants)),
    };
    parts.fields = quote!(workgroup_size: [u32; 3],);
    parts.values = quote!(workgroup_size: #size,);
    parts.methods = quote! {
        /// Dispatches the workgroups that cover these invocations, rounding up.
        pub fn dispatch(&self, pass: &mut ::wgpu::ComputePass<'_>, items: [u32; 3]) {
            let [x, y, z] = support::workgroups_for(self.workgroup_size, items);
            pass.dispatch_workgroups(x, y, z);
        }
    };
    parts
}

fn render(
    choice: &VertexChoice,
    fragment: Option<&Fragment>,
    label: &str,
    here: Here<'_>,
) -> Parts {
    let mut parameters = Vec::new();
    let vertex = match choice {
        VertexChoice::Only(call) => vertex_stage(call, here),
        VertexChoice::OneOf(ty, arms) => {
            let ty = here.path(ty);
            parameters.push(ConstructorParameter::new("vertex", ty.clone()));
            let arms = arms.iter().map(|(variant, call)| {
                let variant = ident(variant);
                let stage = vertex_stage(call, here);
                quote!(#ty::#variant => #stage,)
            });
            quote!(match vertex { #(#arms)* })
        }
    };
    let (targets, spread) = targets(fragment.map_or(&[], |fragment| &fragment.targets));
    parameters.extend(targets);
    parameters.push(ConstructorParameter::new("state", quote!(support::for_wgpu::RenderState)));
    let fragment = fragment.map(|fragment| stage(&fragment.stage, here));
    let fragment = fragment.map_or(quote!(None), |stage| quote!(Some((#stage, &targets[..]))));
    Parts {
        raw_type: quote!(::wgpu::RenderPipeline),
        parameters,
        creation: quote! {
            #spread
            let vertex = #vertex;
            let fragment = #fragment;
            let raw = support::for_wgpu::render_pipeline(
                device, &options, #label, &layouts, vertex, fragment, state
            );
        },
        set_generics: quote!(<'a>),
        set_signature: quote!(&'a self, pass: &mut impl support::for_wgpu::DrawPass<'a>),
        set_pipeline: quote!(pass.pipeline(&self.raw);),
        ..Parts::default()
    }
}

/// The parameter with a target for each output, and what moves each to its output's location.
fn targets(has_output: &[bool]) -> (Option<ConstructorParameter>, TokenStream) {
    let name = |location: usize| has_output[location].then(|| format_ident!("target{location}"));
    let at_locations: Vec<_> = (0..has_output.len()).map(name).collect();
    let given: Vec<_> = at_locations.iter().flatten().collect();
    let count = number(given.len());
    let ty = quote!([Option<::wgpu::ColorTargetState>; #count]);
    let parameter = Some(ConstructorParameter::new("targets", ty));
    if given.is_empty() {
        return (None, quote!(let targets: [Option<::wgpu::ColorTargetState>; 0] = [];));
    } else if given.len() == at_locations.len() {
        return (parameter, quote!());
    }
    let spread = at_locations
        .iter()
        .map(|target| target.as_ref().map_or(quote!(None), |target| quote!(#target)));
    (parameter, quote!(let [#(#given),*] = targets; let targets = [#(#spread),*];))
}

fn vertex_stage(call: &StageCall, here: Here<'_>) -> TokenStream {
    let stage = stage(call, here);
    let buffers = here.path(&call.module.item("VERTEX_BUFFERS"));
    quote!((#stage, #buffers))
}

fn stage(call: &StageCall, here: Here<'_>) -> TokenStream {
    let neutral = |name| here.path(&call.module.item(name));
    let in_wgpu = |name| here.path(&for_wgpu(&call.module).item(name));
    let index = neutral("INDEX");
    let embedded = match call.form {
        _ if call.is_permuted => permuted_code(call.form, &index),
        CodeForm::Spirv => neutral("SPIRV"),
        CodeForm::Wgsl => neutral("WGSL"),
    };
    let (variant, code) = match call.form {
        CodeForm::Spirv => (quote!(Spirv), quote!(options.spirv_or(#index, #embedded))),
        CodeForm::Wgsl => (quote!(Wgsl), quote!(options.wgsl_or(#index, #embedded))),
    };
    let constants = match (call.constants.as_deref().map(ident), call.form) {
        (None, _) => quote!(Default::default()),
        // Optimised SPIR-V may lack some of the constants, so their list depends on the code.
        (Some(values), CodeForm::Spirv) => {
            let function = in_wgpu("constants_for");
            quote!(#function(#values, #code))
        }
        (Some(values), CodeForm::Wgsl) => {
            let function = in_wgpu("constants");
            quote!(#function(#values))
        }
    };
    let create_module = in_wgpu("create_shader_module_from");
    let entry_point = neutral("ENTRY_POINT_NAME");
    quote!(support::for_wgpu::Stage {
        code: support::for_wgpu::Code::#variant(#code, #create_module),
        entry_point: #entry_point,
        constants: #constants
    })
}

pub(super) fn vertex_stages(variants: &[VertexVariant]) -> TokenStream {
    let variants = variants.iter().map(|VertexVariant { name, entry_point }| {
        let docs = doc(format!("{}.", code(entry_point)));
        let name = ident(name);
        quote!(#docs #name,)
    });
    quote! {
        /// The vertex stages that a fragment stage's `Pipeline` may have.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum VertexStage { #(#variants)* }
    }
}
