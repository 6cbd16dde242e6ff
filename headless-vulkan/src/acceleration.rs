//! Acceleration structures, for a device that has the extension.

use crate::Gpu;
use ash::{khr::acceleration_structure, vk};

/// Opaque primitives.
#[derive(Clone, Copy)]
pub enum Geometry<'a> {
    Triangles(&'a [[[f32; 3]; 3]]),
    /// Each by its least and its greatest corner.
    Boxes(&'a [[[f32; 3]; 2]]),
}

/// Geometry in world space, with the index of its hit record.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub geometry: Geometry<'a>,
    pub record: u32,
}

fn at(device_address: u64) -> vk::DeviceOrHostAddressConstKHR {
    vk::DeviceOrHostAddressConstKHR { device_address }
}

impl Gpu {
    /// A top-level structure.
    pub fn scene(&self, instances: &[Instance<'_>]) -> vk::AccelerationStructureKHR {
        let instance = |own: &Instance<'_>| vk::AccelerationStructureInstanceKHR {
            transform: vk::TransformMatrixKHR {
                matrix: std::array::from_fn(|at| f32::from(at % 5 == 0)),
            },
            instance_custom_index_and_mask: vk::Packed24_8::new(0, u8::MAX),
            instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(
                own.record, 0,
            ),
            acceleration_structure_reference: vk::AccelerationStructureReferenceKHR {
                device_handle: self.bottom_level(own.geometry),
            },
        };
        let all: Vec<_> = instances.iter().map(instance).collect();
        // SAFETY: an instance has no padding.
        let bytes =
            unsafe { std::slice::from_raw_parts(all.as_ptr().cast::<u8>(), size_of_val(&*all)) };
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
            .data(at(self.upload(bytes).address));
        self.build(
            vk::GeometryTypeKHR::INSTANCES,
            vk::AccelerationStructureGeometryDataKHR { instances },
            all.len(),
        )
        .0
    }

    /// Returns its address.
    fn bottom_level(&self, geometry: Geometry<'_>) -> u64 {
        type Data<'a> = vk::AccelerationStructureGeometryDataKHR<'a>;
        let (kind, data, count) = match geometry {
            Geometry::Triangles(all) => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(at(self.upload(all).address))
                    .vertex_stride(size_of::<[f32; 3]>() as u64)
                    .max_vertex(all.as_flattened().len() as u32 - 1)
                    .index_type(vk::IndexType::NONE_KHR);
                (vk::GeometryTypeKHR::TRIANGLES, Data { triangles }, all.len())
            }
            Geometry::Boxes(all) => {
                let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                    .data(at(self.upload(all).address))
                    .stride(size_of::<vk::AabbPositionsKHR>() as u64);
                (vk::GeometryTypeKHR::AABBS, Data { aabbs }, all.len())
            }
        };
        self.build(kind, data, count).1
    }

    fn build(
        &self,
        kind: vk::GeometryTypeKHR,
        data: vk::AccelerationStructureGeometryDataKHR<'_>,
        count: usize,
    ) -> (vk::AccelerationStructureKHR, u64) {
        /// The most that a device may ask for.
        const SCRATCH_ALIGNMENT: u64 = 256;
        let loader = acceleration_structure::Device::new(&self.adapter.instance, &self.device);
        let level = match kind {
            vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
            _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
        };
        let geometry =
            vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data);
        let geometries = [geometry.flags(vk::GeometryFlagsKHR::OPAQUE)];
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .geometries(&geometries);
        let (mut sizes, on_device) =
            (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        // SAFETY: the buffers have the sizes that the driver asks for, and the build is waited for.
        unsafe {
            loader.get_acceleration_structure_build_sizes(
                on_device,
                &info,
                &[count as u32],
                &mut sizes,
            );
            let size = sizes.acceleration_structure_size;
            let home = vk::AccelerationStructureCreateInfoKHR::default().ty(level).size(size);
            let home = home.buffer(self.buffer(size as usize).handle);
            let handle =
                loader.create_acceleration_structure(&home, None).expect("the driver refused");
            let scratch = self.buffer((sizes.build_scratch_size + SCRATCH_ALIGNMENT) as usize);
            let device_address = scratch.address.next_multiple_of(SCRATCH_ALIGNMENT);
            let info = info
                .dst_acceleration_structure(handle)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
            let ranges =
                [vk::AccelerationStructureBuildRangeInfoKHR::default()
                    .primitive_count(count as u32)];
            self.run(|commands| {
                loader.cmd_build_acceleration_structures(commands, &[info], &[&ranges])
            });
            let query = vk::AccelerationStructureDeviceAddressInfoKHR::default()
                .acceleration_structure(handle);
            let address = loader.get_acceleration_structure_device_address(&query);
            self.defer(move |_| loader.destroy_acceleration_structure(handle, None));
            (handle, address)
        }
    }
}
