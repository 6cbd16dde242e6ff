//! The struct `Pipeline`, which creates a whole pipeline and sets it with its bind groups.

use super::groups::{GroupNames, offsets_type};
use crate::{
    backend::wgpu::items::{
        CodeForm, Fragment, Layout, Parameter, PipelineStages, StageCall, VertexChoice,
        VertexVariant, WholePipeline, WorkgroupSize, for_wgpu,
    },
    diagnostics::code,
    emit::tokens::{Here, doc, ident, number},
    model::ModulePath,
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// What differs between a compute pipeline and a render pipeline.
#[derive(Default)]
struct Parts {
    raw_type: TokenStream,
    /// Of `new`, each with its comma.
    parameters: TokenStream,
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

/// Where a constructor gets the code of its stages.
#[derive(Clone, Copy, PartialEq)]
enum Code {
    Embedded,
    Given,
}

pub(super) fn pipeline(plan: &WholePipeline, here: Here<'_>) -> TokenStream {
    let parts = parts(plan, Code::Embedded, here);
    let set = set(&plan.layout, &parts);
    let module = create_module(&plan.first_module, plan.permutation.is_some(), here);
    let key = plan.permutation.iter().map(|ty| here.path(ty));
    let new = constructor(plan, &parts, &quote!(#(permutation: #key,)*), &module, here);
    let with_code = (!plan.code_forms.is_empty()).then(|| with_code(plan, here));
    let Parts { raw_type, fields, methods, .. } = parts;
    quote! {
        /// The whole pipeline.
        #[derive(Clone, Debug)]
        pub struct Pipeline {
            /// wgpu's own.
            pub raw: #raw_type,
            #fields
        }

        impl Pipeline {
            /// Creates it, with its layout and its shaders. The device needs [`FEATURES`].
            pub fn new #new
            #with_code
            #set
            #methods
        }
    }
}

fn parts(plan: &WholePipeline, code: Code, here: Here<'_>) -> Parts {
    let label = &plan.layout.label;
    let mut parts = match &plan.stages {
        PipelineStages::Compute { stage, workgroup_size } => {
            compute(stage, workgroup_size.as_ref(), label, code, here)
        }
        PipelineStages::Render { vertex, fragment } => {
            render(vertex, fragment.as_ref(), label, code, here)
        }
    };
    if plan.layout.gaps_to_fill().next().is_some() {
        parts.fields.extend(quote!(empty_group: ::wgpu::BindGroup,));
        parts.values.extend(quote!(empty_group: support::for_wgpu::empty_group(device, #label),));
    }
    parts
}

/// All that follows its name. `code` has the parameters from which `module` is made.
fn constructor(
    plan: &WholePipeline,
    Parts { parameters, creation, values, .. }: &Parts,
    code: &TokenStream,
    module: &TokenStream,
    here: Here<'_>,
) -> TokenStream {
    let constants = plan.parameters.iter().map(|Parameter { name, ty }| {
        let (name, ty) = (ident(name), here.path(ty));
        quote!(#name: &#ty)
    });
    quote! {
        (device: &::wgpu::Device, #code #parameters #(#constants),*) -> Self {
            let layout = create_pipeline_layout(device, &create_bind_group_layouts(device));
            let module = #module;
            #creation
            Self { raw, #values }
        }
    }
}

fn with_code(plan: &WholePipeline, here: Here<'_>) -> TokenStream {
    let code = plan.code_forms.iter().map(|form| match form {
        CodeForm::Spirv => quote!(spirv: &[&[u32]],),
        CodeForm::Wgsl => quote!(wgsl: &[&str],),
    });
    let module = create_given_module(&plan.first_module, plan.first_form, here);
    let rest = constructor(plan, &parts(plan, Code::Given, here), &code.collect(), &module, here);
    quote! {
        /// As [`new`](Self::new), from reloaded code for each stage, by the stage's `INDEX`.
        pub fn with_code #rest
    }
}

fn given_code(stage: &ModulePath, form: CodeForm, here: Here<'_>) -> TokenStream {
    let index = here.path(&stage.item("INDEX"));
    match form {
        CodeForm::Spirv => quote!(spirv[#index]),
        CodeForm::Wgsl => quote!(wgsl[#index]),
    }
}

fn create_given_module(stage: &ModulePath, form: CodeForm, here: Here<'_>) -> TokenStream {
    let function = here.path(&for_wgpu(stage).item("create_shader_module_from"));
    let code = given_code(stage, form, here);
    quote!(#function(device, #code))
}

fn set(layout: &Layout, parts: &Parts) -> TokenStream {
    let Parts { set_generics, set_signature, set_pipeline, .. } = parts;
    let (mut parameters, mut calls) = (Vec::new(), Vec::new());
    for group in layout.groups.iter().flatten() {
        let (name, ty) = (format_ident!("group{}", group.index), GroupNames::of(group).group);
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

fn compute(
    call: &StageCall,
    size: Option<&WorkgroupSize>,
    label: &str,
    code: Code,
    here: Here<'_>,
) -> Parts {
    let stage = stage(call, code, here);
    let mut parts = Parts {
        raw_type: quote!(::wgpu::ComputePipeline),
        creation: quote! {
            let stage = #stage;
            let raw = support::for_wgpu::compute_pipeline(device, #label, &layout, stage);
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
    code: Code,
    here: Here<'_>,
) -> Parts {
    let (choice, vertex) = match choice {
        VertexChoice::Only(call) => (quote!(), vertex_stage(call, code, here)),
        VertexChoice::OneOf(ty, arms) => {
            let ty = here.path(ty);
            let arms = arms.iter().map(|(variant, call)| {
                let (variant, stage) = (ident(variant), vertex_stage(call, code, here));
                quote!(#ty::#variant => #stage,)
            });
            (quote!(vertex: #ty,), quote!(match vertex { #(#arms)* }))
        }
    };
    let (targets, spread) = targets(fragment.map_or(&[], |fragment| &fragment.targets));
    let fragment = fragment.map(|fragment| stage(&fragment.stage, code, here));
    let fragment = fragment.map_or(quote!(None), |stage| quote!(Some((#stage, &targets[..]))));
    Parts {
        raw_type: quote!(::wgpu::RenderPipeline),
        parameters: quote!(#choice #targets state: support::for_wgpu::RenderState,),
        creation: quote! {
            #spread
            let vertex = #vertex;
            let fragment = #fragment;
            let raw =
                support::for_wgpu::render_pipeline(device, #label, &layout, vertex, fragment, state);
        },
        set_generics: quote!(<'a>),
        set_signature: quote!(&'a self, pass: &mut impl support::for_wgpu::DrawPass<'a>),
        set_pipeline: quote!(pass.pipeline(&self.raw);),
        ..Parts::default()
    }
}

/// The parameter with a target for each output, and what moves each to its output's location.
fn targets(has_output: &[bool]) -> (TokenStream, TokenStream) {
    let name = |location: usize| has_output[location].then(|| format_ident!("target{location}"));
    let at_locations: Vec<_> = (0..has_output.len()).map(name).collect();
    let given: Vec<_> = at_locations.iter().flatten().collect();
    let count = number(given.len());
    let parameter = quote!(targets: [Option<::wgpu::ColorTargetState>; #count],);
    if given.is_empty() {
        return (quote!(), quote!(let targets: [Option<::wgpu::ColorTargetState>; 0] = [];));
    } else if given.len() == at_locations.len() {
        return (parameter, quote!());
    }
    let spread = at_locations
        .iter()
        .map(|target| target.as_ref().map_or(quote!(None), |target| quote!(#target)));
    (parameter, quote!(let [#(#given),*] = targets; let targets = [#(#spread),*];))
}

fn vertex_stage(call: &StageCall, code: Code, here: Here<'_>) -> TokenStream {
    let (stage, buffers) =
        (stage(call, code, here), here.path(&call.module.item("VERTEX_BUFFERS")));
    quote!((#stage, #buffers))
}

fn create_module(stage: &ModulePath, is_permuted: bool, here: Here<'_>) -> TokenStream {
    let name = if is_permuted { "create_shader_module_for" } else { "create_shader_module" };
    let (function, key) =
        (here.path(&for_wgpu(stage).item(name)), is_permuted.then(|| quote!(permutation)));
    quote!(#function(device, #key))
}

fn stage(call: &StageCall, code: Code, here: Here<'_>) -> TokenStream {
    let module = match code {
        _ if call.has_first_module => quote!(module.clone()),
        Code::Embedded => create_module(&call.module, call.is_permuted, here),
        Code::Given => create_given_module(&call.module, call.form, here),
    };
    // Optimised SPIR-V may lack some of the constants, so their list depends on the code.
    let (function, of_code) = match (code, call.form) {
        (Code::Given, CodeForm::Spirv) => {
            ("constants_for", given_code(&call.module, call.form, here))
        }
        _ if call.has_permuted_constants => ("constants", quote!(permutation)),
        _ => ("constants", quote!()),
    };
    let (function, values) =
        (here.path(&for_wgpu(&call.module).item(function)), call.constants.as_deref().map(ident));
    let constants =
        values.map_or(quote!(Default::default()), |values| quote!(#function(#values, #of_code)));
    let entry_point = here.path(&call.module.item("ENTRY_POINT_NAME"));
    quote!(support::for_wgpu::Stage { module: #module, entry_point: #entry_point, constants: #constants })
}

pub(super) fn vertex_stages(variants: &[VertexVariant]) -> TokenStream {
    let variants = variants.iter().map(|VertexVariant { name, entry_point }| {
        let (docs, name) = (doc(format!("{}.", code(entry_point))), ident(name));
        quote!(#docs #name,)
    });
    quote! {
        /// The vertex stages that a fragment stage's `Pipeline` may have.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum VertexStage { #(#variants)* }
    }
}
