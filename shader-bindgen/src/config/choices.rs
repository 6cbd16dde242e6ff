//! The enums that the builder's methods take.

/// Declares an enum with the keyword that the command takes for each variant.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $keyword:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        #[cfg_attr(not(feature = "cli"), allow(dead_code))]
        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }
        }
    };
}

choice! {
    /// A shader source language.
    pub enum Language {
        /// GLSL, by `glslc` or `glslang`.
        Glsl = "glsl",
        /// HLSL, by `dxc`, or else by `glslc` or `glslang`.
        Hlsl = "hlsl",
        /// Slang, by `slangc`.
        Slang = "slang",
        /// WGSL, by naga, with the `wgsl` feature.
        Wgsl = "wgsl",
        /// SPIR-V assembly, by `spirv-as`.
        Assembly = "assembly",
    }
}

choice! {
    /// A shader compiler.
    pub enum Tool {
        /// `glslc`; variable `SHADER_BINDGEN_GLSLC`.
        Glslc = "glslc",
        /// `glslang` or `glslangValidator`; variable `SHADER_BINDGEN_GLSLANG`.
        Glslang = "glslang",
        /// `dxc`; variable `SHADER_BINDGEN_DXC`.
        Dxc = "dxc",
        /// `slangc`; variable `SHADER_BINDGEN_SLANGC`.
        Slangc = "slangc",
        /// `spirv-as`; variable `SHADER_BINDGEN_SPIRV_AS`.
        SpirvAs = "spirv-as",
    }
}

choice! {
    /// The Vulkan version that sources are compiled for.
    #[derive(PartialOrd, Ord)]
    pub enum TargetEnv {
        /// Vulkan 1.0, SPIR-V 1.0.
        Vulkan1_0 = "vulkan1.0",
        /// Vulkan 1.1, SPIR-V 1.3.
        Vulkan1_1 = "vulkan1.1",
        /// Vulkan 1.2, SPIR-V 1.5.
        Vulkan1_2 = "vulkan1.2",
        /// Vulkan 1.3, SPIR-V 1.6.
        Vulkan1_3 = "vulkan1.3",
        /// Vulkan 1.4, SPIR-V 1.6.
        Vulkan1_4 = "vulkan1.4",
    }
}

impl TargetEnv {
    pub(crate) fn spirv_minor_version(self) -> u8 {
        [0, 3, 5, 6, 6][self as usize]
    }
}

choice! {
    /// A math library whose vectors and matrices generated code uses.
    #[derive(PartialOrd, Ord)]
    pub enum Math {
        /// `glam`, with its `bytemuck` feature.
        Glam = "glam",
        /// `mint`.
        Mint = "mint",
        /// `nalgebra`, with its `bytemuck` feature.
        Nalgebra = "nalgebra",
    }
}

choice! {
    /// A browser's graphics API, as it is without any limit raised or feature asked for.
    pub enum Limits {
        /// WebGPU.
        WebGpu = "webgpu",
        /// WebGL2, as wgpu uses it.
        WebGl2 = "webgl2",
    }
}

pub(super) use choice;
