//! SPIR-V enumerations that keep growing. Each holds the module's number, known or not.

use core::fmt;

macro_rules! code {
    ($(#[$doc:meta])* $name:ident($source:ident) { $($constant:ident = $variant:ident,)* }) => {
        $(#[$doc])*
        ///
        /// `Display` gives the specification's name, or the number where that is unknown.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            $(
                #[doc = concat!("`", stringify!($variant), "`.")]
                pub const $constant: Self = Self(spirv::$source::$variant as u32);
            )*
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match spirv::$source::from_u32(self.0) {
                    Some(known) => write!(f, "{known:?}"),
                    None => write!(f, "{}", self.0),
                }
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

code! {
    /// A feature that a module needs.
    Capability(Capability) {
        SHADER = Shader,
        LINKAGE = Linkage,
    }
}

code! {
    /// A value that the pipeline provides or consumes, such as `gl_Position`.
    BuiltIn(BuiltIn) {
        POSITION = Position,
        FRAG_COORD = FragCoord,
        FRAG_DEPTH = FragDepth,
        VERTEX_INDEX = VertexIndex,
        INSTANCE_INDEX = InstanceIndex,
        WORKGROUP_SIZE = WorkgroupSize,
        RESOURCE_HEAP = ResourceHeapEXT,
        SAMPLER_HEAP = SamplerHeapEXT,
    }
}

code! {
    /// What an [`ExecutionMode`](crate::ExecutionMode) sets.
    ExecutionModeKind(ExecutionMode) {
        ORIGIN_UPPER_LEFT = OriginUpperLeft,
        ORIGIN_LOWER_LEFT = OriginLowerLeft,
        LOCAL_SIZE = LocalSize,
        LOCAL_SIZE_ID = LocalSizeId,
        OUTPUT_VERTICES = OutputVertices,
        INVOCATIONS = Invocations,
    }
}

impl ExecutionModeKind {
    /// In a tessellation stage, `Triangles` is what a patch is divided into.
    pub(crate) fn is_input_primitive(self) -> bool {
        use spirv::ExecutionMode::*;
        matches!(
            spirv::ExecutionMode::from_u32(self.0),
            Some(
                InputPoints
                    | InputLines
                    | InputLinesAdjacency
                    | Triangles
                    | InputTrianglesAdjacency
            )
        )
    }

    pub(crate) fn is_output_primitive(self) -> bool {
        use spirv::ExecutionMode::*;
        matches!(
            spirv::ExecutionMode::from_u32(self.0),
            Some(
                Quads
                    | Isolines
                    | PointMode
                    | OutputPoints
                    | OutputLineStrip
                    | OutputTriangleStrip
                    | OutputLinesEXT
                    | OutputTrianglesEXT
            )
        )
    }
}

code! {
    /// The language that a module was compiled from.
    SourceLanguage(SourceLanguage) {
        UNKNOWN = Unknown,
        ESSL = ESSL,
        GLSL = GLSL,
        HLSL = HLSL,
        WGSL = WGSL,
        SLANG = Slang,
    }
}

code! {
    /// The memory that a variable lives in.
    StorageClass(StorageClass) {
        UNIFORM_CONSTANT = UniformConstant,
        INPUT = Input,
        UNIFORM = Uniform,
        OUTPUT = Output,
        PUSH_CONSTANT = PushConstant,
        ATOMIC_COUNTER = AtomicCounter,
        STORAGE_BUFFER = StorageBuffer,
        TILE_ATTACHMENT = TileAttachmentQCOM,
        SHADER_RECORD_BUFFER = ShaderRecordBufferKHR,
        PHYSICAL_STORAGE_BUFFER = PhysicalStorageBuffer,
    }
}

code! {
    /// The shape of an [`Image`](crate::Image).
    Dimension(Dim) {
        ONE = Dim1D,
        TWO = Dim2D,
        THREE = Dim3D,
        CUBE = DimCube,
        RECT = DimRect,
        BUFFER = DimBuffer,
        SUBPASS_DATA = DimSubpassData,
    }
}

code! {
    /// The texel format that a storage image declares.
    ImageFormat(ImageFormat) {
        UNKNOWN = Unknown,
    }
}

/// The tool that wrote a module, from its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Generator {
    /// The tool's number in the Khronos registry.
    pub id: u16,
    /// The tool's own version number.
    pub version: u16,
}

impl Generator {
    pub(crate) fn from_word(word: u32) -> Self {
        match word {
            // naga and some Slang releases write their number into the version's half.
            28 | 40 => Self { id: word as u16, version: 0 },
            _ => Self { id: (word >> 16) as u16, version: word as u16 },
        }
    }

    /// The name of a well-known tool.
    pub fn name(self) -> Option<&'static str> {
        Some(match self.id {
            7 => "spirv-as",
            8 => "glslang",
            13 => "glslc",
            14 => "DXC",
            15 => "rspirv",
            17 => "spirv-link",
            23 => "Tint",
            27 => "rust-gpu",
            28 => "naga",
            40 => "Slang",
            _ => return None,
        })
    }
}
