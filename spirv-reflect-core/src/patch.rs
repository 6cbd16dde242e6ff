//! Changing sets, bindings, locations and specialization defaults in a module.

use crate::{
    Error, ErrorKind, Module, ScalarKind, Value, VariableId,
    collections::Table,
    constants::sign_extend,
    numbers::{decoration, op},
    words::{self, ByteOrder, Cursor, HEADER_WORDS},
};
use alloc::{vec, vec::Vec};

/// An editor for one module. Ids stay as they are, so a [`VariableId`] from [`reflect`](crate::reflect)
/// on the same bytes names the same variable here and in the result.
///
/// ```
/// use spirv_reflect_core::{Error, Patch, reflect};
///
/// fn move_to_set(bytes: &[u8], set: u32) -> Result<Vec<u8>, Error> {
///     let mut patch = Patch::new(bytes)?;
///     for descriptor in reflect(bytes)?.descriptors() {
///         patch.set_descriptor_set(descriptor.id, set)?;
///     }
///     Ok(patch.to_bytes())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Patch<'a> {
    module: Module<'a>,
    order: ByteOrder,
    /// Little-endian.
    header: Vec<u8>,
    /// Each instruction before the first function: its bare opcode, then its operands.
    globals: Vec<Vec<u32>>,
    /// The rest, little-endian.
    functions: Vec<u8>,
}

fn refuse<T>(reason: &'static str) -> Result<T, Error> {
    Err(Error::new(ErrorKind::CannotPatch(reason), 0))
}

fn is(instruction: &[u32], opcode: u16) -> bool {
    instruction[0] == u32::from(opcode)
}

impl<'a> Patch<'a> {
    /// Starts from these bytes, which stay as they are.
    ///
    /// # Errors
    ///
    /// As [`reflect`](crate::reflect).
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let module = crate::reflect(bytes)?;
        let order = words::check_header(bytes)?;
        let mut little =
            if order == ByteOrder::Big { words::swapped(bytes) } else { bytes.to_vec() };
        let header = little[..HEADER_WORDS * 4].to_vec();
        let (mut globals, mut cursor, mut at) = (Vec::new(), Cursor::new(&little), HEADER_WORDS);
        while let Some(instruction) = cursor.next() {
            if instruction.opcode == op::Function {
                break;
            }
            let mut words = vec![instruction.opcode.into()];
            for index in 1..instruction.len() {
                words.push(instruction.word(index));
            }
            globals.push(words);
            at = cursor.at;
        }
        Ok(Self { module, order, header, globals, functions: little.split_off(at * 4) })
    }

    /// Moves a descriptor to another set.
    ///
    /// # Errors
    ///
    /// When the variable is not a descriptor of this module.
    #[inline]
    pub fn set_descriptor_set(
        &mut self,
        descriptor: VariableId,
        set: u32,
    ) -> Result<&mut Self, Error> {
        self.decorate_descriptor(descriptor, decoration::DescriptorSet, set)
    }

    /// Moves a descriptor to another binding.
    ///
    /// # Errors
    ///
    /// When the variable is not a descriptor of this module.
    #[inline]
    pub fn set_binding(
        &mut self,
        descriptor: VariableId,
        binding: u32,
    ) -> Result<&mut Self, Error> {
        self.decorate_descriptor(descriptor, decoration::Binding, binding)
    }

    /// Moves a stage input, a stage output or a loose uniform so that it starts at `location`.
    /// Members with locations of their own keep their distances.
    ///
    /// # Errors
    ///
    /// When the variable is none of these or is a built-in, or when its members have locations
    /// and another variable shares their struct.
    #[inline]
    pub fn set_location(
        &mut self,
        variable: VariableId,
        location: u32,
    ) -> Result<&mut Self, Error> {
        let module = &self.module;
        let stage_variables = || {
            module.entry_points.iter().flat_map(|entry| entry.inputs.iter().chain(&entry.outputs))
        };
        match stage_variables().find(|candidate| candidate.id == variable) {
            Some(found) if found.is_built_in => return refuse("a built-in has no location"),
            Some(found) => {
                let block = module.without_arrays(found.ty);
                let members = module.as_struct(block).map_or(&[][..], |block| &block.members);
                if members.iter().any(|member| member.io.location.is_some()) {
                    if stage_variables()
                        .any(|v| v.id != variable && module.without_arrays(v.ty) == block)
                    {
                        return refuse(
                            "another variable shares the struct that holds the locations",
                        );
                    }
                    return self.shift_block(variable.0, location);
                }
            }
            None if module.loose_uniforms.iter().any(|uniform| uniform.id == variable) => {}
            None => return refuse("the variable is not an input, an output or a loose uniform"),
        }
        self.decorate(variable.0, decoration::Location, location);
        Ok(self)
    }

    /// Changes the default of every specialization constant with this id.
    ///
    /// # Errors
    ///
    /// When no constant has the id, or the value does not fit its type.
    pub fn set_spec_default(&mut self, id: u32, value: Value) -> Result<&mut Self, Error> {
        let mut scalars =
            self.module.spec_constants.iter().filter(|c| c.id == id).map(|c| c.scalar);
        let Some(scalar) = scalars.next() else {
            return refuse("no constant has this specialization id");
        };
        let bits = value.to_bits(scalar).filter(|_| scalars.all(|other| other.bits == scalar.bits));
        let mut bits = bits.ok_or(Error::new(ErrorKind::ValueDoesNotFit(id), 0))?;
        if scalar.kind == ScalarKind::Int {
            bits = sign_extend(bits, scalar) as u64;
        }
        self.dissolve_groups();
        let mut targets = Table::default();
        for words in &self.globals {
            if is(words, op::Decorate) && words[2..] == [decoration::SpecId, id] {
                targets.add(&[words[1]]);
            }
        }
        for words in &mut self.globals {
            if words.len() < 3 || targets.get(&[words[2]]).is_none() {
                continue;
            }
            if is(words, op::SpecConstant) {
                for (index, word) in words[3..].iter_mut().take(2).enumerate() {
                    *word = (bits >> (32 * index)) as u32;
                }
            } else if is(words, op::SpecConstantTrue) || is(words, op::SpecConstantFalse) {
                words[0] =
                    if bits == 0 { op::SpecConstantFalse } else { op::SpecConstantTrue }.into();
            }
        }
        Ok(self)
    }

    /// The changed module, in the byte order of the original.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.clone();
        for words in &self.globals {
            bytes.extend_from_slice(&(words[0] | (words.len() as u32) << 16).to_le_bytes());
            for word in &words[1..] {
                bytes.extend_from_slice(&word.to_le_bytes());
            }
        }
        bytes.extend_from_slice(&self.functions);
        if self.order == ByteOrder::Big { words::swapped(&bytes) } else { bytes }
    }

    #[inline]
    fn decorate_descriptor(
        &mut self,
        variable: VariableId,
        kind: u32,
        value: u32,
    ) -> Result<&mut Self, Error> {
        if !self.module.descriptors.iter().any(|descriptor| descriptor.id == variable) {
            return refuse("the variable is not a descriptor");
        }
        self.decorate(variable.0, kind, value);
        Ok(self)
    }

    #[inline]
    fn decorate(&mut self, target: u32, kind: u32, value: u32) {
        self.dissolve_groups();
        let decorate = vec![op::Decorate.into(), target, kind, value];
        let mut found = false;
        for words in self.globals.iter_mut().filter(|words| words.starts_with(&decorate[..3])) {
            words.clone_from(&decorate);
            found = true;
        }
        if !found {
            self.annotate(vec![decorate]);
        }
    }

    /// Inserts annotations where they belong: before the first annotation or type.
    fn annotate(&mut self, mut annotations: Vec<Vec<u32>>) {
        let at = self.globals.iter().position(|words| {
            let opcode = words[0] as u16;
            matches!(opcode, op::Decorate..=op::GroupMemberDecorate | op::TypeVoid..=op::TypeForwardPointer)
                || opcode >= op::DecorateId
        });
        let mut rest = self.globals.split_off(at.unwrap_or(self.globals.len()));
        self.globals.append(&mut annotations);
        self.globals.append(&mut rest);
    }

    /// Gives each target of a decoration group its own decorations, so that one can change alone.
    fn dissolve_groups(&mut self) {
        let applies =
            |words: &Vec<u32>| is(words, op::GroupDecorate) || is(words, op::GroupMemberDecorate);
        if !self.globals.iter().any(applies) {
            return;
        }
        let (mut groups, mut group_of_id) = (Vec::<Vec<Vec<u32>>>::new(), Table::default());
        for words in
            self.globals.iter().filter(|words| is(words, op::DecorationGroup) && words.len() > 1)
        {
            group_of_id.set(&words[1..2], groups.len() as u32);
            groups.push(Vec::new());
        }
        let mut applications = Vec::new();
        self.globals.retain(|words| {
            let Some(group) = words.get(1).and_then(|&id| group_of_id.get(&[id])) else {
                return true;
            };
            let group = group as usize;
            match words[0] as u16 {
                op::Decorate | op::DecorateId | op::DecorateString => {
                    groups[group].push(words.clone())
                }
                op::GroupDecorate | op::GroupMemberDecorate => {
                    applications.push((group, words.clone()))
                }
                op::DecorationGroup | op::Name => {}
                _ => return true,
            }
            false
        });
        let mut copies = Vec::new();
        for (group, application) in &applications {
            let on_members = is(application, op::GroupMemberDecorate);
            for target in application[2..].chunks_exact(if on_members { 2 } else { 1 }) {
                for words in &groups[*group] {
                    let opcode = match (on_members, words[0] as u16) {
                        (false, same) => same,
                        (true, op::DecorateString) => op::MemberDecorateString,
                        (true, _) => op::MemberDecorate,
                    };
                    copies.push([&[opcode.into()], target, &words[2..]].concat());
                }
            }
        }
        self.annotate(copies);
    }

    #[inline]
    fn shift_block(&mut self, variable: u32, location: u32) -> Result<&mut Self, Error> {
        self.dissolve_groups();
        // From the variable through its pointer and arrays to the struct. Parts precede their uses.
        let mut block = variable;
        for words in self.globals.iter().rev() {
            block = match (words[0] as u16, &words[1..]) {
                (op::Variable, &[ty, id, ..])
                | (op::TypePointer, &[id, _, ty])
                | (op::TypeArray | op::TypeRuntimeArray, &[id, ty, ..])
                    if id == block =>
                {
                    ty
                }
                _ => block,
            };
        }
        let mut locations: Vec<&mut u32> = (self.globals.iter_mut())
            .filter_map(|words| match (words[0] as u16, &mut words[1..]) {
                (op::MemberDecorate, [id, _, decoration::Location, at]) if *id == block => Some(at),
                (op::Decorate, [id, decoration::Location, at]) if *id == variable => Some(at),
                _ => None,
            })
            .collect();
        let first = locations.iter().map(|at| **at).min().unwrap_or(0);
        if locations.iter().any(|at| (**at - first).checked_add(location).is_none()) {
            return refuse("a member's location would overflow");
        }
        locations.iter_mut().for_each(|at| **at = **at - first + location);
        Ok(self)
    }
}
