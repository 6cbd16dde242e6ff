//! How a vertex stage's inputs are spread over buffers.

/// One vertex buffer of a pipeline, for [`Builder::vertex_buffer`](crate::Builder::vertex_buffer).
///
/// Inputs go by their names in the shader or in generated code.
///
/// ```no_run
/// use shader_bindgen::{Builder, VertexBuffer};
///
/// Builder::new("shaders")
///     .vertex_buffer("lit", VertexBuffer::per_vertex("Vertex").format("color", "unorm8x4"))
///     .vertex_buffer("lit", VertexBuffer::per_instance("Instance").inputs(["pose"]))
///     .generate()?;
/// # Ok::<(), shader_bindgen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct VertexBuffer {
    pub(crate) name: String,
    pub(crate) per_instance: bool,
    pub(crate) inputs: Vec<String>,
    pub(crate) formats: Vec<(String, String)>,
    pub(crate) existing: Option<String>,
    pub(crate) fields: Vec<(String, String)>,
}

impl VertexBuffer {
    /// A buffer with an element for each vertex. `name` names its struct and its constant.
    pub fn per_vertex(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            per_instance: false,
            inputs: Vec::new(),
            formats: Vec::new(),
            existing: None,
            fields: Vec::new(),
        }
    }

    /// A buffer with an element for each instance.
    pub fn per_instance(name: impl Into<String>) -> Self {
        Self { per_instance: true, ..Self::per_vertex(name) }
    }

    /// The inputs that it feeds. Without this, it feeds the stage's struct of its name, or if there
    /// is none, the inputs that no other buffer feeds.
    pub fn inputs(mut self, inputs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.inputs.extend(inputs.into_iter().map(Into::into));
        self
    }

    /// Feeds an input from another format than its own type.
    ///
    /// Formats are spelled as in WebGPU: `unorm8x4`, `snorm16x2`, `uint16x4`, `float16x2`,
    /// `float32x3`, `unorm10_10_10_2`, `unorm8x4_bgra` and so on.
    pub fn format(mut self, input: impl Into<String>, format: impl Into<String>) -> Self {
        self.formats.push((input.into(), format.into()));
        self
    }

    /// Reads an existing `#[repr(C)]` struct, such as `crate::Mesh`, instead of generating one.
    ///
    /// The stride and offsets come from `size_of` and `offset_of!`, and each format from its
    /// field's type, so spare fields and other widths are fine. A field whose numbers cannot
    /// feed its input does not compile.
    pub fn existing_type(mut self, path: impl Into<String>) -> Self {
        self.existing = Some(path.into());
        self
    }

    /// Names the field that feeds an input, where that is not the input's own name.
    pub fn field(mut self, input: impl Into<String>, field: impl Into<String>) -> Self {
        self.fields.push((input.into(), field.into()));
        self
    }

    /// Reads `NAME,PART,...`, in which each part stands for one of the methods above.
    #[cfg(feature = "cli")]
    pub(super) fn from_flag(text: &str) -> Result<Self, String> {
        let mut parts = text.split(',');
        let buffer = Self::per_vertex(parts.next().unwrap_or_default());
        parts.try_fold(buffer, |buffer, part| {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            Ok(match (key, value.split_once(':')) {
                _ if part == "per-instance" => Self { per_instance: true, ..buffer },
                ("input", _) => buffer.inputs([value]),
                ("type", _) => buffer.existing_type(value),
                ("format", Some((input, format))) => buffer.format(input, format),
                ("field", Some((input, field))) => buffer.field(input, field),
                _ => {
                    return Err(format!(
                        "{part:?} is not per-instance, input=INPUT, format=INPUT:FORMAT, type=PATH \
                         or field=INPUT:FIELD"
                    ));
                }
            })
        })
    }
}
