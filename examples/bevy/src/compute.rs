//! Runs `ramp.wgsl` before each frame is drawn.

use crate::shaders::{cell::CELL_COUNT, ramp};
use bevy::{
    ecs::system::StaticSystemParam,
    prelude::*,
    render::{
        RenderApp, RenderStartup,
        extract_resource::{ExtractResource, ExtractResourcePlugin},
        render_resource::{
            AsBindGroup, BindGroupLayoutDescriptor, CachedComputePipelineId,
            ComputePipelineDescriptor, PipelineCache,
        },
        renderer::{RenderContext, RenderDevice, RenderGraph, RenderGraphSystems},
        storage::ShaderBuffer,
    },
};

#[derive(Resource, ExtractResource, AsBindGroup, Clone)]
pub struct RampInputs {
    #[uniform(0)]
    pub ramp: ramp::Ramp,
    #[storage(1, visibility(compute))]
    pub cells: Handle<ShaderBuffer>,
}

#[derive(Resource)]
struct RampPipeline {
    layout: BindGroupLayoutDescriptor,
    id: CachedComputePipelineId,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(ExtractResourcePlugin::<RampInputs>::default());
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create_pipeline)
        .add_systems(RenderGraph, dispatch.in_set(RenderGraphSystems::Begin));
}

fn create_pipeline(
    mut commands: Commands,
    assets: Res<AssetServer>,
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
) {
    let layout = RampInputs::bind_group_layout_descriptor(&device);
    let id = cache.queue_compute_pipeline(ComputePipelineDescriptor {
        layout: vec![layout.clone()],
        shader: assets.load("shaders/ramp.wgsl"),
        ..default()
    });
    commands.insert_resource(RampPipeline { layout, id });
}

fn dispatch(
    mut context: RenderContext,
    mut resources: StaticSystemParam<<RampInputs as AsBindGroup>::Param>,
    inputs: Res<RampInputs>,
    pipeline: Res<RampPipeline>,
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
) {
    // The shader and the buffer arrive some frames after the start.
    let Some(ready) = cache.get_compute_pipeline(pipeline.id) else { return };
    let Ok(group) = inputs.as_bind_group(&pipeline.layout, &device, &cache, &mut resources) else {
        return;
    };
    let mut pass = context.command_encoder().begin_compute_pass(&default());
    pass.set_pipeline(ready);
    pass.set_bind_group(ramp::set0::INDEX, &group.bind_group, &[]);
    pass.dispatch_workgroups(CELL_COUNT.div_ceil(ramp::WORKGROUP_WIDTH), 1, 1);
}
