//! Hashes that tell whether host code still fits a shader.

use crate::model::{EntryPoint, Module, Scalar, ScalarKind, TypeId, TypeKind};
use alloc::{collections::BTreeSet, vec, vec::Vec};

/// The version of the hashes' definition. A given version's hashes never change.
///
/// `H(a, b, ...)` is 64-bit FNV-1a over the version and then each argument, all as
/// little-endian `u64`. No name takes part, so stripping and optimisation change nothing.
///
/// | type | hash |
/// |---|---|
/// | scalar | `H(1, kind, bits)`; kind is 0 bool, 1 int, 2 uint, 3 float, or 4 plus the `FPEncoding` |
/// | vector | `H(2, scalar, lanes)` |
/// | matrix | `H(3, scalar, columns, rows, stride, row_major)` |
/// | array | `H(4, element, length, stride)`; a runtime array has length 0 |
/// | struct | `H(5, offset, member, ...)` in offset order; with one member at offset 0, that member's hash |
/// | pointer | `H(6, pointee, stride)`; the pointee counts as 0 when untyped, or behind 8 other pointers |
/// | other | `H(7)` |
///
/// An offset or stride that is missing, or that `OffsetIdEXT` or `ArrayStrideIdEXT` gives, counts
/// as 0. An entry point hashes as `H(8, stage, part, ...)`, with its
/// `VkShaderStageFlagBits` and these parts, sorted and without repeats:
///
/// | for each | part |
/// |---|---|
/// | descriptor that it uses | `H(9, set, binding, VkDescriptorType, count, type)`; what is missing counts as 0 |
/// | push-constant block or shader record that it uses | `H(10, type)` or `H(11, type)` |
/// | location of a vertex input or fragment output that it uses | `H(12, location, component, scalar, lanes)` |
/// | workgroup size | `H(13, x, y, z)` |
///
/// A pipeline is `H(14, entry point, ...)`, sorted.
pub const LAYOUT_HASH_VERSION: u32 = 1;

const POINTERS_FOLLOWED: usize = 8;

fn hash(tag: u64, values: &[u64]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0000_0100_0000_01b3;
    let values = [LAYOUT_HASH_VERSION.into(), tag].into_iter().chain(values.iter().copied());
    let bytes = values.flat_map(u64::to_le_bytes);
    bytes.fold(OFFSET_BASIS, |state, byte| (state ^ u64::from(byte)).wrapping_mul(PRIME))
}

fn or_zero(value: Option<u32>) -> u64 {
    value.map_or(0, u64::from)
}

fn scalar_hash(scalar: Scalar) -> u64 {
    let kind = match scalar.kind {
        ScalarKind::Bool => 0,
        ScalarKind::Int => 1,
        ScalarKind::Uint => 2,
        ScalarKind::Float => 3,
        ScalarKind::EncodedFloat(encoding) => 4 + u64::from(encoding),
    };
    hash(1, &[kind, scalar.bits.into()])
}

/// The layout hash of every type in a module. Made by [`Module::layout_hashes`].
#[derive(Clone, Debug)]
pub struct LayoutHashes(Vec<u64>);

impl LayoutHashes {
    /// The hash of a type: for a block, the `LAYOUT_HASH` of the struct generated from it.
    pub fn of_type(&self, ty: TypeId) -> u64 {
        self.0[ty.0 as usize]
    }

    fn of_entry_point(&self, module: &Module<'_>, entry: &EntryPoint<'_>) -> u64 {
        let mut parts = BTreeSet::new();
        for d in module.descriptors.iter().filter(|descriptor| entry.uses(descriptor.id)) {
            let kind = d.kind.vk_descriptor_type().unwrap_or(0) as u64;
            let [set, binding, count] = [d.set, d.binding, d.count].map(or_zero);
            parts.insert(hash(9, &[set, binding, kind, count, self.of_type(d.ty)]));
        }
        for (tag, blocks) in [(10, &module.push_constants), (11, &module.shader_records)] {
            let used = blocks.iter().filter(|block| entry.uses(block.id));
            parts.extend(used.map(|block| hash(tag, &[self.of_type(block.ty)])));
        }
        for variable in entry.host_variables().iter().filter(|variable| variable.used) {
            for slot in module.location_slots(variable).unwrap_or_default() {
                let [location, component, lanes] =
                    [slot.location, slot.component, slot.lanes].map(u64::from);
                parts.insert(hash(12, &[location, component, scalar_hash(slot.scalar), lanes]));
            }
        }
        if let Some(size) = entry.workgroup_size {
            parts.insert(hash(13, &size.map(|axis| axis.value.into())));
        }
        hash(8, &[entry.stage.vk_flag().into()].into_iter().chain(parts).collect::<Vec<_>>())
    }
}

impl Module<'_> {
    /// Hashes the layout of every type, as [`LAYOUT_HASH_VERSION`] defines.
    pub fn layout_hashes(&self) -> LayoutHashes {
        let has_pointers = self.types().any(|(_, ty)| matches!(ty.kind, TypeKind::Pointer(_)));
        let rounds = if has_pointers { 1 + POINTERS_FOLLOWED } else { 1 };
        // Each round takes its pointees from the round before, which ends cycles.
        let mut hashes = LayoutHashes(vec![0; self.types().len()]);
        for _ in 0..rounds {
            let pointees = hashes.clone();
            for (id, ty) in self.types() {
                hashes.0[id.0 as usize] = type_hash(&ty.kind, &hashes, &pointees);
            }
        }
        hashes
    }
}

fn type_hash(kind: &TypeKind<'_>, parts: &LayoutHashes, pointees: &LayoutHashes) -> u64 {
    match kind {
        TypeKind::Scalar(scalar) => scalar_hash(*scalar),
        TypeKind::Vector(vector) => hash(2, &[scalar_hash(vector.scalar), vector.lanes.into()]),
        TypeKind::Matrix(matrix) => {
            let (scalar, stride) = (scalar_hash(matrix.scalar), or_zero(matrix.stride));
            let (columns, rows) = (matrix.columns.into(), matrix.rows.into());
            hash(3, &[scalar, columns, rows, stride, matrix.row_major.into()])
        }
        TypeKind::Array(array) => {
            let length = or_zero(array.length.get());
            hash(4, &[parts.of_type(array.element), length, or_zero(array.literal_stride)])
        }
        TypeKind::Struct(declared) => {
            let mut members: Vec<[u64; 2]> = (declared.members.iter())
                .map(|member| [or_zero(member.literal_offset), parts.of_type(member.ty)])
                .collect();
            members.sort_by_key(|&[offset, _]| offset);
            match members[..] {
                [[0, only]] => only,
                _ => hash(5, members.as_flattened()),
            }
        }
        TypeKind::Pointer(pointer) => {
            let pointee = pointer.pointee.map_or(0, |ty| pointees.of_type(ty));
            hash(6, &[pointee, or_zero(pointer.stride)])
        }
        _ => hash(7, &[]),
    }
}

/// The `LAYOUT_HASH` of the pipeline made of every given entry point, in any order.
///
/// It covers what the entry points statically use, so dropping unused resources leaves it alone.
/// It does change if an optimiser removes a resource's last use as dead code; [`diff`](crate::diff)
/// then still finds the shaders compatible. [`LAYOUT_HASH_VERSION`] has the definition.
pub fn pipeline_layout_hash<'m, 'a: 'm>(
    stages: impl IntoIterator<Item = (&'m Module<'a>, &'m EntryPoint<'a>)>,
) -> u64 {
    let mut last: Option<(&Module<'_>, LayoutHashes)> = None;
    let mut hashes = Vec::new();
    for (module, entry) in stages {
        last.take_if(|(hashed, _)| !core::ptr::eq(*hashed, module));
        let (_, types) = last.get_or_insert_with(|| (module, module.layout_hashes()));
        hashes.push(types.of_entry_point(module, entry));
    }
    hashes.sort_unstable();
    hash(14, &hashes)
}
