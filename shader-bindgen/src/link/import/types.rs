//! Importing one block of one shader, type by type.

use super::split_matrices::join_columns;
use crate::{
    config::CodeSettings,
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        MatrixTerms, Shader, Wrapper,
        shapes::{Matrix, Member, Origin, PointeeId, Role, Shape, ShapeId, Shapes, Struct},
    },
    names::first_named,
};
use spirv_reflect_core::{self as reflect, ArrayLength, Scalar, ScalarKind, TypeId, TypeKind};
use std::collections::HashMap;

/// rustc gives up near 128 levels.
const DEEPEST: u32 = 64;
const UNLIMITED: u64 = u64::MAX;
const MOVE_THE_ARRAY: &str = "make the array the block's own last member";

/// `None` is a type that takes no bytes.
type Imported = Result<Option<ShapeId>, Problem>;

/// A shader's structs so far, each by the room that it had.
pub(super) type ImportedStructs = HashMap<TypeId, HashMap<u64, Option<ShapeId>>>;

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

impl<'n> Site<'n> {
    fn alone(name: &'n str) -> Self {
        Self { name, room: UNLIMITED, is_bool: false }
    }
}

pub(super) struct TypeImport<'a> {
    pub shader: &'a Shader,
    pub code: &'a CodeSettings,
    pub shapes: &'a mut Shapes,
    pub structs: &'a mut ImportedStructs,
    pub pointees: &'a mut HashMap<String, PointeeId>,
    /// Pointees still to be imported, with their types and names.
    pub pending: Vec<(PointeeId, TypeId, String)>,
    pub report: &'a mut Report,
}

impl TypeImport<'_> {
    pub fn block(mut self, ty: TypeId, name: &str) -> Result<ShapeId, Problem> {
        // A shell round one value is named after its variable, and variables share such shells.
        let shape = match self.shader.module.as_struct(ty) {
            Some(declared) if declared.members.len() == 1 => {
                self.structure(ty, declared, Site::alone(name))?
            }
            _ => self.shape(ty, Site::alone(name))?,
        };
        let block =
            shape.filter(|shape| self.shapes.as_struct(*shape).is_some()).unwrap_or_else(|| {
                let value = |shape| Member { offset: 0, name: "value".into(), shape };
                let members: Vec<_> = shape.into_iter().map(value).collect();
                let origin = Origin {
                    member_comments: vec![Vec::new(); members.len()],
                    ..self.origin(ty, name, &[])
                };
                self.shapes
                    .add_struct(Struct { name: name.into(), members, role: Role::Data }, origin)
            });
        self.finish_pointees()?;
        Ok(block)
    }

    /// Imports the struct that a pointer leads to, unless a block has already reached it.
    pub fn stray_pointee(mut self, pointer: &reflect::Pointer) -> Result<(), Problem> {
        let is_new_struct =
            |ty| self.shader.module.as_struct(ty).is_some() && !self.structs.contains_key(&ty);
        if pointer.pointee.is_some_and(is_new_struct) {
            self.pointer(pointer, "pointee");
        }
        self.finish_pointees()
    }

    /// A queue, since chains of pointers are as long as the input makes them.
    fn finish_pointees(&mut self) -> Result<(), Problem> {
        while let Some((id, ty, name)) = self.pending.pop() {
            let shape = self.shape(ty, Site::alone(&name))?;
            self.shapes.set_pointee(id, shape);
        }
        Ok(())
    }

    fn problem(&self, name: &str, fault: &str, help: &str) -> Problem {
        Problem::new(&self.shader.path, format!("{} {fault}", code(name)), help)
    }

    fn undecorated(&self, name: &str, decoration: &str, help: &str) -> Problem {
        let fault = format!("has no {decoration} decoration, so its bytes are not known");
        self.problem(name, &fault, help)
    }

    fn decorated(&self, value: Option<u32>, name: &str, decoration: &str) -> Result<u64, Problem> {
        let help = "Vulkan requires explicit layouts: compile the shader for Vulkan, or add the \
                    decoration";
        value.map(u64::from).ok_or_else(|| self.undecorated(name, decoration, help))
    }

    fn origin(&self, ty: TypeId, owner: &str, members: &[Member]) -> Origin {
        let source = &self.shader.declarations;
        let comment =
            |member: &Member| source.member(owner, &member.name).map(|found| found.comment.clone());
        let stated_size = source.struct_sizes.iter().find(|(name, _)| name == owner);
        Origin {
            comment: source.structure(owner).map(|found| found.comment.clone()).unwrap_or_default(),
            member_comments: members
                .iter()
                .map(|member| comment(member).unwrap_or_default())
                .collect(),
            dialect: self.shader.dialect,
            hash: Some(self.shader.hashes.of_type(ty)),
            stated_size: stated_size.map_or(0, |(_, size)| (*size).into()),
            stated_alignment: source.struct_alignments.get(owner).copied(),
            declaring_file: source.struct_files.get(owner).cloned(),
            in_source: self.shader.types.structs.get(&ty).cloned().unwrap_or_default(),
        }
    }

    fn shape(&mut self, ty: TypeId, site: Site<'_>) -> Imported {
        let found = &self.shader.module[ty];
        let shape = match &found.kind {
            TypeKind::Scalar(scalar) => {
                Shape::Vector { scalar: self.scalar(*scalar, site)?, lanes: 1 }
            }
            TypeKind::Vector(vector) => {
                Shape::Vector { scalar: self.scalar(vector.scalar, site)?, lanes: vector.lanes }
            }
            TypeKind::Matrix(matrix) => self.matrix(matrix, site)?,
            TypeKind::Array(array) => return self.array(ty, array, site),
            TypeKind::Pointer(pointer) => self.pointer(pointer, site.name),
            TypeKind::Struct(declared) => {
                let is_cramped = found.size.is_some_and(|size| u64::from(size) > site.room);
                let room = if is_cramped { site.room } else { UNLIMITED };
                if let Some(&known) = self.structs.get(&ty).and_then(|by_room| by_room.get(&room)) {
                    return Ok(known);
                }
                let shape = self.structure(ty, declared, Site { room, ..site })?;
                self.structs.entry(ty).or_default().insert(room, shape);
                return Ok(shape);
            }
            _ => {
                let fault =
                    "is an image, a sampler or another type that has no bytes a host can write";
                return Err(self.problem(
                    site.name,
                    fault,
                    "bind it on its own, or exclude this shader",
                ));
            }
        };
        Ok(Some(self.shapes.add(shape)))
    }

    fn scalar(&self, scalar: Scalar, site: Site<'_>) -> Result<Scalar, Problem> {
        use ScalarKind::{Bool, Float, Int, Uint};
        match (scalar.kind, scalar.bits) {
            (Int | Uint, 32) if site.is_bool => Ok(Scalar::new(Bool, 32)),
            (Bool, _) if !self.code.bool32 => Ok(Scalar::new(Uint, 32)),
            (Float, 8) => Ok(Scalar::new(Uint, 8)),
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
        let fault = if measures.is_open {
            "whose elements hold runtime arrays".into()
        } else if stride < measures.extent {
            format!("but its elements take {} bytes, so they overlap", measures.extent)
        } else if !self.shapes.stays_aligned(element, stride) {
            format!("which misaligns its {}-byte scalars", measures.scalar_alignment)
        } else {
            return Ok(());
        };
        let help = "Vulkan does not allow this. If a specialization constant sets an inner \
                    length, lower it";
        Err(self.problem(name, &format!("has a stride of {stride}, {fault}"), help))
    }

    fn check_depth(&self, id: ShapeId, site: Site<'_>) -> Imported {
        if self.shapes.measures(id).depth > DEEPEST {
            return Err(self.problem(
                site.name,
                "exceeds a limit: types nested 64 deep",
                "flatten it",
            ));
        }
        Ok(Some(id))
    }

    fn matrix(&mut self, matrix: &reflect::Matrix, site: Site<'_>) -> Result<Shape, Problem> {
        let Some(stride) = matrix.stride.map(u64::from) else {
            let help = "compile the shader for Vulkan. Some releases of DXC leave the stride out \
                        in an array of arrays: use one array, or put the inner array in a struct";
            return Err(self.undecorated(site.name, "MatrixStride", help));
        };
        let (vectors, vector) = matrix.stored_vectors();
        let scalar = self.scalar(vector.scalar, site)?;
        let lanes = vector.lanes;
        let element = self.shapes.add(Shape::Vector { scalar, lanes });
        self.check_stride(site.name, stride, element)?;
        let terms = self.shader.dialect.matrix_terms();
        let rows = matrix.row_major != (terms == MatrixTerms::Swapped);
        let in_source_terms = terms != MatrixTerms::Unknown;
        Ok(Shape::Matrix(Matrix { scalar, vectors, lanes, stride, rows, in_source_terms }))
    }

    fn array(&mut self, ty: TypeId, array: &reflect::Array, site: Site<'_>) -> Imported {
        let stride = self.decorated(array.stride, site.name, "ArrayStride")?;
        let Some(element) = self.shape(array.element, Site { room: stride, ..site })? else {
            return Ok(None);
        };
        self.check_stride(site.name, stride, element)?;
        let length = match array.length {
            ArrayLength::Runtime => None,
            // `specialization::check_runtime_lengths` reports one that ends no buffer.
            _ if site.room > u32::MAX.into()
                && self.shader.has_runtime_length(ty)
                && !self.shader.has_runtime_length(array.element) =>
            {
                None
            }
            ArrayLength::Fixed(0) | ArrayLength::Specialized(0) => return Ok(None),
            ArrayLength::Fixed(length) => Some(length.into()),
            ArrayLength::Specialized(length) => {
                let fitting =
                    site.room.saturating_sub(self.shapes.measures(element).extent) / stride + 1;
                if fitting < length.into() {
                    let fault = format!(
                        "has {length} elements, but the compiler left room for {fitting}, so the \
                         others overlap what follows"
                    );
                    let help = "make it the block's last member, or give it a length that is no \
                                specialization constant";
                    self.report
                        .deny(WarningKind::ArrayOverrun, self.problem(site.name, &fault, help));
                }
                Some(fitting.min(length.into()))
            }
            _ => {
                let help = "give its specialization constants usable defaults, or set them with \
                            `.specialize(..)`";
                return Err(self.problem(site.name, "has a length that cannot be computed", help));
            }
        };
        let id = self.shapes.add(Shape::Array { element, length, stride });
        self.check_depth(id, site)
    }

    fn pointer(&mut self, pointer: &reflect::Pointer, name: &str) -> Shape {
        let module = &self.shader.module;
        let hashes = &self.shader.hashes;
        let Some(ty) = pointer.pointee.filter(|ty| module[*ty].size.is_some()) else {
            return Shape::Pointer(None);
        };
        let mut key =
            format!("{} {:?} {}", hashes.of_type(ty), pointer.stride, module.type_name(ty));
        for member in module.as_struct(ty).iter().flat_map(|declared| &declared.members) {
            key.extend(["\0", &member.name]);
        }
        let number = self.pointees.len();
        let id = self.pointees.entry(key).or_insert_with(|| {
            let id = self.shapes.add_pointee(pointer.stride.map(u64::from));
            // Not named after the member: along a chain, such names would grow without end.
            let name =
                if name == "pointee" { "pointee".into() } else { format!("pointee {number}") };
            self.pending.push((id, ty, name));
            id
        });
        Shape::Pointer(Some(*id))
    }

    fn structure(
        &mut self,
        ty: TypeId,
        declared: &reflect::Struct<'_>,
        site: Site<'_>,
    ) -> Imported {
        if let (Some(wrapper), [only]) = (Wrapper::of(declared), &declared.members[..]) {
            if only.name == "data" && only.offset == Some(0) {
                return Ok(self.shape(only.ty, site)?.map(|value| self.unwrapped(wrapper, value)));
            }
        }
        let name = first_named([self.shader.struct_name(ty), site.name]);
        // DXC leaves out namespaces, so two structs may have one name.
        let source_names =
            self.shader.types.structs.get(&ty).map(|declared| &declared.source_names);
        let mut source_names = source_names.into_iter().flatten();
        let declared_name =
            source_names.find(|name| self.shader.declarations.structure(name).is_some());
        let owner = declared_name.map_or(self.shader.owner_in_source(name), String::as_str);
        let mut members = self.members(declared, owner, Site { name, ..site })?;
        let has_split_matrices = self.shader.dialect.splits_matrices(&declared.name);
        if has_split_matrices {
            let is_declared =
                |member: &str| self.shader.declarations.member(owner, member).is_some();
            members = join_columns(&members, is_declared, self.shapes);
        }
        match &members[..] {
            [] => Ok(None),
            [matrix] if has_split_matrices && matrix.name.is_empty() => Ok(Some(matrix.shape)),
            [only] if self.is_open_struct(only.shape) && only.offset == 0 => Ok(Some(only.shape)),
            [only] if self.is_open_struct(only.shape) => {
                Err(self.problem(name, "holds a struct with a runtime array", MOVE_THE_ARRAY))
            }
            _ => {
                let origin = self.origin(ty, owner, &members);
                let name =
                    origin.in_source.source_names.first().map_or(name, String::as_str).into();
                let found = Struct { name, members, role: Role::Data };
                let matrix = self.code.math.and_then(|_| found.as_matrix(self.shapes));
                let id = match matrix {
                    Some(matrix) => self.shapes.add(Shape::Matrix(matrix)),
                    None => self.shapes.add_struct(found, origin),
                };
                self.check_depth(id, site)
            }
        }
    }

    fn is_open_struct(&self, id: ShapeId) -> bool {
        self.shapes.measures(id).is_open && self.shapes.as_struct(id).is_some()
    }

    fn unwrapped(&mut self, wrapper: Wrapper, value: ShapeId) -> ShapeId {
        let (
            Wrapper::Matrix { rows },
            &Shape::Array { element, length: Some(length @ ..=4), stride },
        ) = (wrapper, &self.shapes[value])
        else {
            return value;
        };
        let Shape::Vector { scalar, lanes } = self.shapes[element] else { return value };
        let vectors = length as u32;
        self.shapes.add(Shape::Matrix(Matrix {
            scalar,
            vectors,
            lanes,
            stride,
            rows,
            in_source_terms: true,
        }))
    }

    /// DXC names every member but the struct that another derives from.
    fn is_base(&self, member: &reflect::Member<'_>, owner: &reflect::Struct<'_>) -> bool {
        let is_named = |other: &reflect::Member<'_>| !matches!(&*other.name, "" | "base");
        owner.members.len() > 1
            && owner.members[1..].iter().all(is_named)
            && self.shader.module.as_struct(member.ty).is_some()
    }

    /// From the last to the first, since each one's room ends where the next begins.
    fn members(
        &mut self,
        declared: &reflect::Struct<'_>,
        owner: &str,
        site: Site<'_>,
    ) -> Result<Vec<Member>, Problem> {
        let is_alone = declared.members.len() == 1;
        let mut members: Vec<Member> = Vec::new();
        for member in declared.members_by_offset().rev() {
            // A counter may have no offset, and a lone member has only one place to be.
            let offset = member.offset.or(is_alone.then_some(0));
            let offset =
                self.decorated(offset, &format!("{}.{}", site.name, member.name), "Offset")?;
            let is_shell = is_alone && (member.name.is_empty() || member.name == "__member0");
            let name = match &*member.name {
                _ if is_shell && offset == 0 => "value".into(),
                "" if self.is_base(member, declared) => "base".into(),
                "" => format!("at_{offset}"),
                name => name.to_string(),
            };
            let next = members.last();
            let inner = Site {
                name: &if is_shell { site.name.into() } else { format!("{}.{name}", site.name) },
                room: next.map_or(site.room, |next| next.offset).saturating_sub(offset),
                is_bool: self.code.bool32
                    && self
                        .shader
                        .declarations
                        .member(owner, &name)
                        .is_some_and(|found| found.is_bool()),
            };
            let Some(shape) = self.shape(member.ty, inner)? else { continue };
            let measures = self.shapes.measures(shape);
            if let Some(next) =
                next.filter(|next| measures.is_open || offset + measures.extent > next.offset)
            {
                let fault = format!(
                    "at offset {offset} overlaps {} at offset {}",
                    code(&next.name),
                    next.offset
                );
                return Err(self.problem(
                    inner.name,
                    &fault,
                    "Rust fields cannot overlap: move one of them",
                ));
            }
            if !is_alone && self.is_open_struct(shape) {
                return Err(self.problem(inner.name, "holds a runtime array", MOVE_THE_ARRAY));
            }
            members.push(Member { offset, name, shape });
        }
        members.reverse();
        Ok(members)
    }
}
