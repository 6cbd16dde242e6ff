//! SPIR-V reflection in safe Rust, without `std`.
//!
//! [`reflect`] reads a module in either byte order, at any alignment, and returns what it
//! declares: entry points, descriptors, push constants, stage variables, specialization
//! constants and the layout of every block. The module need not pass `spirv-val`, and
//! instructions that this crate does not know are passed over.
//!
//! ```
//! # #[rustfmt::skip]
//! # let words: &[u32] = &[
//! #     0x0723_0203, 0x0001_0000, 0, 9, 0,
//! #     0x0004_0005, 6, 0x6867_696c, 0x74,
//! #     0x0005_0006, 4, 1, 0x6964_6172, 0x7375,
//! #     0x0003_0047, 4, 2, 0x0005_0048, 4, 0, 35, 0, 0x0005_0048, 4, 1, 35, 12,
//! #     0x0004_0047, 6, 34, 0, 0x0004_0047, 6, 33, 1,
//! #     0x0003_0016, 2, 32, 0x0004_0017, 3, 2, 3, 0x0004_001e, 4, 3, 2,
//! #     0x0004_0020, 5, 2, 4, 0x0004_003b, 5, 6, 2,
//! # ];
//! # let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
//! use spirv_reflect_core::{DescriptorKind, reflect};
//!
//! // layout(set = 0, binding = 1) uniform Light { vec3 position; float radius; } light;
//! let module = reflect(&bytes)?;
//! let light = &module.descriptors()[0];
//! assert_eq!(light.name, "light");
//! assert_eq!((light.set, light.binding), (Some(0), Some(1)));
//! assert_eq!(light.kind, DescriptorKind::UniformBuffer);
//!
//! let radius = module.find(light.ty, "radius").expect("the block has this member");
//! assert_eq!(radius.offset, Some(12));
//! # Ok::<(), spirv_reflect_core::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | reflect under other specialization values | [`reflect_specialized`] |
//! | list or look up members | [`Module::walk`], [`Module::find`] |
//! | see what an entry point touches | [`EntryPoint::uses`], [`EntryPoint::samplings`], [`Module::member_use`] |
//! | compute or recognise std140, std430, scalar or HLSL packing | [`Module::lay_out`], [`Module::layout_fit`] |
//! | move a binding or a location | [`Patch`] |
//! | read or change single instructions | [`raw`] |
//! | see how an interface has changed | [`diff`] |
//! | key a cache by layout | [`pipeline_layout_hash`], [`Module::layout_hashes`] |
//!
//! No input makes this crate panic or hang: what exceeds the [`limits`] is an [`Error`].

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

extern crate alloc;

mod analysis;
mod binary;
mod error;
pub mod limits;
mod model;
mod parse;
mod patch;
pub mod raw;

pub use analysis::{
    diff::{change::Change, diff},
    hash::{LAYOUT_HASH_VERSION, LayoutHashes, pipeline_layout_hash},
    layout::{LayoutFit, MemberOrder},
    layout_rule::LayoutRule,
    locations::LocationSlot,
    usage::MemberUse,
    walk::{Place, Walk},
};
pub use error::{Error, ErrorKind};
pub use model::{
    codes::{
        BuiltIn, Capability, Dimension, ExecutionModeKind, Generator, ImageFormat, SourceLanguage,
        StorageClass,
    },
    constants::{DerivedConstant, SpecConstant, Value},
    entry_point::{EntryPoint, ExecutionMode, Operand, Stage, StageVariable},
    io::{Interpolation, Io},
    module::Module,
    resources::{
        Block, Descriptor, DescriptorKind, Heap, HeapAccess, LooseUniform, Sampling, VariableId,
    },
    scalar::{Scalar, ScalarKind},
    types::{
        Access, Array, ArrayLength, Image, Matrix, Member, Pointer, Struct, Type, TypeId, TypeKind,
        Vector,
    },
};
pub use patch::Patch;

/// Reflects a SPIR-V module, with specialization constants at their defaults.
///
/// Names in the result borrow from `bytes`; [`Module::into_owned`] detaches them.
///
/// # Errors
///
/// When `bytes` is not SPIR-V, is cut off or malformed, or exceeds the [`limits`].
pub fn reflect(bytes: &[u8]) -> Result<Module<'_>, Error> {
    reflect_specialized(bytes, &[])
}

/// Reflects a module as if the given `(specialization id, value)` pairs were set.
///
/// Array lengths, descriptor counts and workgroup sizes follow the values. As in Vulkan, an id
/// that the module lacks is ignored.
///
/// # Errors
///
/// As [`reflect`], and when a value does not fit its constant's type.
pub fn reflect_specialized<'a>(
    bytes: &'a [u8],
    values: &[(u32, Value)],
) -> Result<Module<'a>, Error> {
    parse::parse(bytes, values)
}
