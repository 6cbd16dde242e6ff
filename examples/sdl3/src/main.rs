//! Paints a chequerboard in a compute pass, draws it twice side by side, and prints the pixels.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}
mod transfer;

use sdl3::{Error, gpu::*};
use shaders::{
    checker,
    tile::{self, frag, vert},
};

const SIDE: u32 = 4;
const FORMAT: TextureFormat = TextureFormat::R8g8b8a8Unorm;

fn main() -> Result<(), Error> {
    sdl3::hint::set("SDL_VIDEO_DRIVER", "offscreen");
    let sdl = sdl3::init()?;
    let _video = sdl.video()?;
    let device = Device::new(ShaderFormat::SPIRV, true)?;

    let board =
        texture(&device, SIDE, TextureUsage::COMPUTE_STORAGE_WRITE | TextureUsage::SAMPLER)?;
    let target = texture(&device, 2 * SIDE, TextureUsage::COLOR_TARGET)?;
    paint(&device, &board)?;
    draw(&device, &board, &target)?;
    for row in transfer::download(&device, &target)?.chunks(2 * SIDE as usize) {
        let pixels = row.iter().map(|&pixel| format!("{:08x}", u32::from_be_bytes(pixel)));
        println!("{}", pixels.collect::<Vec<_>>().join(" "));
    }
    Ok(())
}

fn texture(device: &Device, width: u32, usage: TextureUsage) -> Result<Texture<'static>, Error> {
    let info = TextureCreateInfo::new().with_format(FORMAT).with_usage(usage);
    let info = info.with_width(width).with_height(SIDE);
    device.create_texture(info.with_layer_count_or_depth(1).with_num_levels(1))
}

fn paint(device: &Device, board: &Texture<'_>) -> Result<(), Error> {
    let pipeline = checker::for_sdl3::PIPELINE.create(device)?;
    let commands = device.acquire_command_buffer()?;
    let written = [StorageTextureReadWriteBinding::new().with_texture(board)];
    let pass = device.begin_compute_pass(&commands, &written, &[])?;
    pass.bind_compute_pipeline(&pipeline);
    let colors = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]];
    let squares = checker::Squares::new(checker::SquaresFields { side: 2, colors });
    checker::for_sdl3::SQUARES.push(&commands, &squares);
    let [x, y, z] = checker::workgroups_for([SIDE, SIDE, 1]);
    pass.dispatch(x, y, z);
    device.end_compute_pass(pass);
    commands.submit()
}

fn draw(device: &Device, board: &Texture<'static>, target: &Texture<'_>) -> Result<(), Error> {
    let vertex = vert::for_sdl3::SHADER.create(device)?;
    let fragment = frag::for_sdl3::SHADER.create(device)?;
    let input = vert::for_sdl3::vertex_input();
    let formats = [ColorTargetDescription::new().with_format(FORMAT)];
    let pipeline = device
        .create_graphics_pipeline()
        .with_vertex_shader(&vertex)
        .with_fragment_shader(&fragment)
        .with_vertex_input_state(input.state())
        .with_primitive_type(PrimitiveType::TriangleStrip)
        .with_target_info(
            GraphicsPipelineTargetInfo::new().with_color_target_descriptions(&formats),
        )
        .build()?;

    let corners =
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|corner| vert::Vertex { corner });
    let corners = transfer::upload(device, BufferUsageFlags::VERTEX, &corners)?;
    let instances = [-1.0, 0.0].map(|left| vert::Instance { left });
    let instances = transfer::upload(device, BufferUsageFlags::VERTEX, &instances)?;
    let glow = [tile::Glow { color: [0.0, 0.0, 0.2, 0.0] }];
    let glow = transfer::upload(device, BufferUsageFlags::GRAPHICS_STORAGE_READ, &glow)?;
    let sampler = device.create_sampler(SamplerCreateInfo::new())?;

    let commands = device.acquire_command_buffer()?;
    let colors = [ColorTargetInfo::default().with_texture(target).with_load_op(LoadOp::CLEAR)];
    let pass = device.begin_render_pass(&commands, &colors, None)?;
    pass.bind_graphics_pipeline(&pipeline);
    for (layout, buffer) in [(vert::VERTEX_BUFFER, &corners), (vert::INSTANCE_BUFFER, &instances)] {
        pass.bind_vertex_buffers(layout.binding, &[BufferBinding::new().with_buffer(buffer)]);
    }
    let sampled = TextureSamplerBinding::new().with_texture(board).with_sampler(&sampler);
    pass.bind_fragment_samplers(frag::for_sdl3::BOARD.slot, &[sampled]);
    pass.bind_fragment_storage_buffers(frag::for_sdl3::GLOW.slot, std::slice::from_ref(&glow));
    vert::for_sdl3::TILE.push(&commands, &tile::Tile::new(tile::TileFields { size: [1.0, 2.0] }));
    frag::for_sdl3::LOOK.push(&commands, &tile::Look { tint: [0.8, 0.4, 1.0], opacity: 0.6 });
    pass.draw_primitives(4, 2, 0, 0);
    device.end_render_pass(pass);
    commands.submit()
}
