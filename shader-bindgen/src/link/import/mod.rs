//! From a module's types to shapes. The module's offsets and strides are the truth: what Rust
//! cannot express is an error, never a guess.

mod wrappers;

use super::{
    compiler_names,
    shapes::{Matrix, Member, Origin, Pointee, Role, Shape, ShapeId, Shapes, Struct},
};
use crate::{
    WarningKind,
    collections::{IntoVec, Map, Set},
    diagnostics::Problem,
    diagnostics::Report,
    diagnostics::code,
    ignored::Ignored,
    model::{Dialect, Shader},
};
use spirv_reflect_core::{self as reflect, ArrayLength, Scalar, ScalarKind, TypeId, TypeKind};

/// rustc gives up near 128 levels.
const DEEPEST: u32 = 64;
const UNLIMITED: u64 = u64::MAX;

/// `None` is a type that takes no bytes.
type Imported = Result<Option<ShapeId>, Problem>;

/// Where a type stands.
#[derive(Clone, Copy)]
struct Site<'n> {
    /// Names it in messages, and names it for good if it is a struct without a name.
    name: &'n str,
    /// The bytes before whatever comes next.
    room: u64,
    /// The source declares it `bool`, and the user wants to see that.
    is_bool: bool,
}

pub(super) struct Importer<'s> {
    pub shader: &'s Shader,
    bool32: bool,
    structs: Map<(TypeId, u64), Option<ShapeId>>,
    /// Those structs, whatever their room.
    imported: Set<TypeId>,
    /// Pointees still to be imported: their index, type and name.
    pending: Vec<(usize, TypeId, String)>,
}

impl<'s> Importer<'s> {
    pub fn new(shader: &'s Shader, bool32: bool) -> Self {
        Self {
            shader,
            bool32,
            structs: Map::default(),
            imported: Set::default(),
            pending: Vec::new(),
        }
    }

    /// A block with all that it points to, always as a struct. `None` after an error.
    pub fn block(
        &mut self,
        ty: TypeId,
        name: &str,
        shapes: &mut Shapes,
        report: &mut Report,
    ) -> Option<ShapeId> {
        let mut import = Import { importer: self, shapes, report };
        let block = import.block(ty, name).and_then(|block| import.pointees().map(|()| block));
        block.map_err(|problem| report.error(problem)).ok()
    }

    /// Adds the structs that are only reached through an address made from integers.
    pub fn stray_pointees(&mut self, shapes: &mut Shapes, report: &mut Report) {
        let module = &self.shader.module;
        for (_, ty) in module.types().rev() {
            let TypeKind::Pointer(pointer @ reflect::Pointer { pointee: Some(pointee), .. }) =
                &ty.kind
            else {
                continue;
            };
            let is_new = self.imported.get(pointee).is_none();
            if is_new && module.as_struct(*pointee).is_some() && module[*pointee].size.is_some() {
                let mut import = Import { importer: self, shapes, report };
                import.pointer(pointer, "pointee");
                import.pointees().unwrap_or_else(|problem| report.error(problem));
            }
        }
    }
}

struct Import<'a, 's> {
    importer: &'a mut Importer<'s>,
    shapes: &'a mut Shapes,
    report: &'a mut Report,
}

impl Import<'_, '_> {
    fn problem(&self, name: &str, what: &str, help: &str) -> Problem {
        Problem::new(&self.importer.shader.path, format!("{} {what}", code(name)), help)
    }

    fn undecorated(&self, name: &str, decoration: &str) -> Problem {
        let help = "Vulkan requires explicit layouts: compile the shader for Vulkan, or add the \
                    decoration";
        self.problem(
            name,
            &format!("has no {decoration} decoration, so its bytes are not known"),
            help,
        )
    }

    fn origin(&self, ty: TypeId, name: &str) -> Ignored<Origin> {
        let shader = self.importer.shader;
        let stated_size = shader
            .declarations
            .struct_sizes
            .iter()
            .find(|(own, _)| own == name)
            .map_or(0, |(_, size)| *size);
        Ignored(Origin {
            comment: shader
                .declarations
                .structure(name)
                .map(|found| found.comment.clone())
                .unwrap_or_default(),
            dialect: shader.dialect,
            hash: Some(shader.hashes.of_type(ty)),
            stated_size: stated_size.into(),
        })
    }

    fn block(&mut self, ty: TypeId, name: &str) -> Result<ShapeId, Problem> {
        let site = Site { name, room: UNLIMITED, is_bool: false };
        let declared = self.importer.shader.module.as_struct(ty);
        // A shell round one value is named after its variable, and variables share such shells.
        let shape = match declared {
            Some(declared) if declared.members.len() == 1 => self.structure(ty, declared, site)?,
            _ => self.shape(ty, site)?,
        };
        if let Some(block) = shape.filter(|shape| self.shapes.as_struct(*shape).is_some()) {
            return Ok(block);
        }
        let members = shape.map(|shape| Member {
            offset: 0,
            name: "value".into(),
            shape,
            comment: Ignored::default(),
        });
        let (members, origin) = (members.into_iter().into_vec(), self.origin(ty, name));
        Ok(self.shapes.intern(Shape::Struct(Struct {
            name: name.into(),
            members,
            role: Role::Data,
            origin,
        })))
    }

    /// A queue, since chains of pointers are as long as the input makes them.
    fn pointees(&mut self) -> Result<(), Problem> {
        while let Some((index, ty, name)) = self.importer.pending.pop() {
            self.shapes.pointees[index].shape =
                self.shape(ty, Site { name: &name, room: UNLIMITED, is_bool: false })?;
        }
        Ok(())
    }

    fn shape(&mut self, ty: TypeId, site: Site<'_>) -> Imported {
        let found = &self.importer.shader.module[ty];
        let shape = match &found.kind {
            TypeKind::Scalar(scalar) => {
                Shape::Vector { scalar: self.scalar(*scalar, site)?, lanes: 1 }
            }
            TypeKind::Vector(vector) => {
                Shape::Vector { scalar: self.scalar(vector.scalar, site)?, lanes: vector.lanes }
            }
            TypeKind::Matrix(matrix) => self.matrix(matrix, site)?,
            TypeKind::Array(array) => return self.array(array, site),
            TypeKind::Pointer(pointer) => self.pointer(pointer, site.name),
            TypeKind::Struct(declared) => {
                let room = if found.size.is_some_and(|size| u64::from(size) > site.room) {
                    site.room
                } else {
                    UNLIMITED
                };
                if let Some(&known) = self.importer.structs.get(&(ty, room)) {
                    return Ok(known);
                }
                let shape = self.structure(ty, declared, Site { room, ..site })?;
                self.importer.structs.insert((ty, room), shape);
                self.importer.imported.add(ty);
                return Ok(shape);
            }
            _ => {
                let what =
                    "is an image, a sampler or another type that has no bytes a host can write";
                return Err(self.problem(
                    site.name,
                    what,
                    "bind it on its own, or exclude this shader",
                ));
            }
        };
        Ok(Some(self.shapes.intern(shape)))
    }

    fn scalar(&self, scalar: Scalar, site: Site<'_>) -> Result<Scalar, Problem> {
        match (scalar.kind, scalar.bits) {
            (ScalarKind::Int | ScalarKind::Uint, 32) if site.is_bool => {
                Ok(Scalar::new(ScalarKind::Bool, 32))
            }
            (ScalarKind::Bool, _) if !self.importer.bool32 => Ok(Scalar::new(ScalarKind::Uint, 32)),
            (ScalarKind::Float, 8) => Ok(Scalar::new(ScalarKind::Uint, 8)),
            (_, 8 | 16 | 32 | 64) => Ok(scalar),
            (_, bits) => Err(self.problem(
                site.name,
                &format!("is {bits} bits wide"),
                "use 8, 16, 32 or 64 bits",
            )),
        }
    }

    fn check_stride(&self, name: &str, stride: u64, element: ShapeId) -> Result<(), Problem> {
        let measures = self.shapes.measures(element);
        let can_pack = self.shapes.as_struct(self.shapes.without_arrays(element)).is_some();
        let fault = if measures.is_open {
            "whose elements hold runtime arrays".into()
        } else if stride < measures.extent {
            format!("but its elements take {} bytes, so they overlap", measures.extent)
        } else if stride % measures.scalar_alignment != 0 && !can_pack {
            format!("which misaligns its {}-byte scalars", measures.scalar_alignment)
        } else {
            return Ok(());
        };
        let help = "Vulkan does not allow this. If a specialization constant sets an inner \
                    length, lower it";
        Err(self.problem(name, &format!("has a stride of {stride}, {fault}"), help))
    }

    fn matrix(&mut self, matrix: &reflect::Matrix, site: Site<'_>) -> Result<Shape, Problem> {
        let stride =
            matrix.stride.ok_or_else(|| self.undecorated(site.name, "MatrixStride"))?.into();
        let (vectors, vector) = matrix.stored_vectors();
        let (scalar, lanes) = (self.scalar(vector.scalar, site)?, vector.lanes);
        let element = self.shapes.intern(Shape::Vector { scalar, lanes });
        self.check_stride(site.name, stride, element)?;
        let dialect = self.importer.shader.dialect;
        let rows = matrix.row_major != (dialect == Dialect::Hlsl);
        Ok(Shape::Matrix(Matrix {
            scalar,
            vectors,
            lanes,
            stride,
            rows,
            in_source_terms: dialect != Dialect::Unknown,
        }))
    }

    fn array(&mut self, array: &reflect::Array, site: Site<'_>) -> Imported {
        let stride: u64 =
            array.stride.ok_or_else(|| self.undecorated(site.name, "ArrayStride"))?.into();
        let Some(element) = self.shape(array.element, Site { room: stride, ..site })? else {
            return Ok(None);
        };
        self.check_stride(site.name, stride, element)?;
        let length = match array.length {
            ArrayLength::Runtime => None,
            ArrayLength::Fixed(0) | ArrayLength::Specialized(0) => return Ok(None),
            ArrayLength::Fixed(length) => Some(length.into()),
            ArrayLength::Specialized(length) => {
                let fitting =
                    site.room.saturating_sub(self.shapes.measures(element).extent) / stride + 1;
                if fitting < length.into() {
                    let what = format!(
                        "has {length} elements, but the compiler left room for {fitting}, so Rust \
                         gets {fitting}"
                    );
                    let help = "make it the block's last member, or give it a plain constant as \
                                its length";
                    self.report
                        .warn(WarningKind::ArrayOverrun, self.problem(site.name, &what, help));
                }
                Some(fitting.min(length.into()))
            }
            _ => {
                let help = "give its specialization constants usable defaults, or set them with \
                            `.specialize(..)`";
                return Err(self.problem(site.name, "has a length that cannot be computed", help));
            }
        };
        self.nested(Shape::Array { element, length, stride }, site)
    }

    fn nested(&mut self, shape: Shape, site: Site<'_>) -> Imported {
        let id = self.shapes.intern(shape);
        if self.shapes.measures(id).depth > DEEPEST {
            return Err(self.problem(
                site.name,
                "exceeds a limit: types nested 64 deep",
                "flatten it",
            ));
        }
        Ok(Some(id))
    }

    fn pointer(&mut self, pointer: &reflect::Pointer, name: &str) -> Shape {
        let shader = self.importer.shader;
        let Some(pointee) =
            pointer.pointee.filter(|pointee| shader.module[*pointee].size.is_some())
        else {
            return Shape::Pointer(None);
        };
        let mut key = format!("{} {:?}", shader.hashes.of_type(pointee), pointer.stride);
        key += &shader.module.type_name(pointee);
        for member in shader.module.as_struct(pointee).iter().flat_map(|declared| &declared.members)
        {
            key.extend(["\0", &member.name]);
        }
        let next = self.shapes.pointees.len();
        let index = *self.shapes.pointee_ids.get_or_insert(key, next);
        if index == next {
            self.shapes
                .pointees
                .push(Pointee { shape: None, stride: pointer.stride.map(u64::from) });
            // Not named after the member: along a chain, such names would grow without end.
            let name = if name == "pointee" { "pointee".into() } else { format!("pointee {next}") };
            self.importer.pending.push((index, pointee, name));
        }
        Shape::Pointer(Some(index))
    }

    fn structure(
        &mut self,
        ty: TypeId,
        declared: &reflect::Struct<'_>,
        site: Site<'_>,
    ) -> Imported {
        if let Some(unwrapped) = self.slang_wrapper(declared, site) {
            return unwrapped;
        }
        let shader = self.importer.shader;
        let own_name = compiler_names::struct_name(&declared.name, shader);
        let name = if own_name.is_empty() { site.name } else { own_name };
        // glslang names the block of `ConstantBuffer<T> x` after `x`.
        let as_variable =
            shader.declarations.variable(name).filter(|found| found.has_word("ConstantBuffer"));
        let in_source = match as_variable.and_then(|found| found.type_words.last()) {
            _ if compiler_names::holds_loose_uniforms(name) => "",
            Some(element) => element,
            None => name,
        };

        let alone = declared.members.len() == 1;
        let mut members: Vec<Member> = Vec::new();
        for member in declared.members_by_offset().rev() {
            // DXC's counter has no offset, and a lone member has only one place to be.
            let offset = member.offset.or(alone.then_some(0));
            let offset: u64 = offset
                .ok_or_else(|| self.undecorated(&format!("{name}.{}", member.name), "Offset"))?
                .into();
            let is_shell = alone && (member.name.is_empty() || member.name == "__member0");
            let member_name = match &*member.name {
                _ if is_shell && offset == 0 => "value".into(),
                "" => format!("at_{offset}"),
                own => own.to_string(),
            };
            let source = shader.declarations.member(in_source, &member_name);
            let next = members.last();
            let inner = Site {
                name: &if is_shell { name.into() } else { format!("{name}.{member_name}") },
                room: next.map_or(site.room, |next| next.offset).saturating_sub(offset),
                is_bool: self.importer.bool32 && source.is_some_and(|source| source.is_bool()),
            };
            let Some(shape) = self.shape(member.ty, inner)? else { continue };
            let measures = self.shapes.measures(shape);
            let end = if measures.is_open { UNLIMITED } else { offset + measures.extent };
            if let Some(next) = next.filter(|next| end > next.offset) {
                let what = format!(
                    "at offset {offset} overlaps {} at offset {}",
                    code(&next.name),
                    next.offset
                );
                return Err(self.problem(
                    inner.name,
                    &what,
                    "Rust fields cannot overlap: move one of them",
                ));
            }
            if measures.is_open && !alone && self.shapes.as_struct(shape).is_some() {
                return Err(self.problem(
                    inner.name,
                    "holds a runtime array",
                    "make the array the block's own last member",
                ));
            }
            let comment = Ignored(source.map(|source| source.comment.clone()).unwrap_or_default());
            members.push(Member { offset, name: member_name, shape, comment });
        }
        members.reverse();
        if shader.dialect == Dialect::Wgsl && declared.name.starts_with("std140_") {
            members = self.join_columns(members, in_source);
            if let [Member { name, shape, .. }] = &members[..] {
                if name.is_empty() {
                    return Ok(Some(*shape));
                }
            }
        }
        match &members[..] {
            [] => Ok(None),
            [only]
                if self.shapes.measures(only.shape).is_open
                    && self.shapes.as_struct(only.shape).is_some() =>
            {
                match only.offset {
                    0 => Ok(Some(only.shape)),
                    _ => Err(self.problem(
                        name,
                        "holds a struct with a runtime array",
                        "make the array the block's own last member",
                    )),
                }
            }
            _ => {
                let origin = self.origin(ty, in_source);
                self.nested(
                    Shape::Struct(Struct { name: name.into(), members, role: Role::Data, origin }),
                    site,
                )
            }
        }
    }
}
