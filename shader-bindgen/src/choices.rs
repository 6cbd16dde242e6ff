//! The enums that the builder's methods take.

/// A shader source language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// GLSL, by `glslc` or `glslang`.
    Glsl,
    /// HLSL, by `dxc`, or else by `glslc` or `glslang`.
    Hlsl,
    /// Slang, by `slangc`.
    Slang,
    /// WGSL, by naga, with the `wgsl` feature.
    Wgsl,
    /// SPIR-V assembly, by `spirv-as`.
    Assembly,
}

impl Language {
    pub(crate) fn name(self) -> &'static str {
        ["GLSL", "HLSL", "Slang", "WGSL", "SPIR-V assembly"][self as usize]
    }
}

/// A shader compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// `glslc`; variable `SHADER_BINDGEN_GLSLC`.
    Glslc,
    /// `glslang` or `glslangValidator`; variable `SHADER_BINDGEN_GLSLANG`.
    Glslang,
    /// `dxc`; variable `SHADER_BINDGEN_DXC`.
    Dxc,
    /// `slangc`; variable `SHADER_BINDGEN_SLANGC`.
    Slangc,
    /// `spirv-as`; variable `SHADER_BINDGEN_SPIRV_AS`.
    SpirvAs,
}

/// The Vulkan version that sources are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TargetEnv {
    /// Vulkan 1.0, SPIR-V 1.0.
    Vulkan1_0,
    /// Vulkan 1.1, SPIR-V 1.3.
    Vulkan1_1,
    /// Vulkan 1.2, SPIR-V 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, SPIR-V 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, SPIR-V 1.6.
    Vulkan1_4,
}

impl TargetEnv {
    pub(crate) fn name(self) -> String {
        format!("vulkan1.{}", self as u8)
    }

    pub(crate) fn spirv_minor_version(self) -> u8 {
        [0, 3, 5, 6, 6][self as usize]
    }
}

/// A math library whose vectors and matrices generated code uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Math {
    /// `glam`, with its `bytemuck` feature.
    Glam,
    /// `mint`.
    Mint,
    /// `nalgebra`, with its `bytemuck` feature.
    Nalgebra,
}
