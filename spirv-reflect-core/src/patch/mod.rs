//! Changing sets, bindings, locations and specialization defaults in a module.

mod editor;

use crate::{
    binary::numbers::{decoration, op},
    error::{Error, ErrorKind},
    model::{Module, ScalarBits, ScalarKind, StageVariable, Value, VariableId},
    parse::parse,
};
use alloc::{collections::BTreeSet, vec::Vec};
use editor::Editor;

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
    editor: Editor,
}

fn refuse<T>(reason: &'static str) -> Result<T, Error> {
    Err(Error::new(ErrorKind::CannotPatch(reason), 0))
}

impl<'a> Patch<'a> {
    /// Starts from these bytes, which stay as they are.
    ///
    /// # Errors
    ///
    /// As [`reflect`](crate::reflect).
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { module: parse(bytes, &[])?, editor: Editor::new(bytes)? })
    }

    /// Moves a descriptor to another set.
    ///
    /// # Errors
    ///
    /// When the variable is not a descriptor of this module.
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
    pub fn set_location(
        &mut self,
        variable: VariableId,
        location: u32,
    ) -> Result<&mut Self, Error> {
        let is_uniform = self.module.loose_uniforms.iter().any(|uniform| uniform.id == variable);
        let on_members = match self.stage_variables().find(|found| found.id == variable) {
            Some(found) => self.has_member_locations(found)?,
            None if is_uniform => false,
            None => return refuse("the variable is not an input, an output or a loose uniform"),
        };
        if on_members {
            self.shift_member_locations(variable, location)?;
        } else {
            self.editor.decorate(variable.0, decoration::Location, location);
        }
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
            bits = ScalarBits::new(scalar, bits).signed() as u64;
        }
        let globals = self.editor.globals_mut();
        let targets: BTreeSet<u32> = (globals.iter())
            .filter_map(|global| match (global.opcode, &global.operands[..]) {
                (op::Decorate, &[target, decoration::SpecId, found]) if found == id => Some(target),
                _ => None,
            })
            .collect();
        for global in globals {
            match (global.opcode, &mut global.operands[..]) {
                (op::SpecConstant, [_, result, words @ ..]) if targets.contains(result) => {
                    for (word, new) in words.iter_mut().zip([bits as u32, (bits >> 32) as u32]) {
                        *word = new;
                    }
                }
                (op::SpecConstantTrue | op::SpecConstantFalse, [_, result, ..])
                    if targets.contains(result) =>
                {
                    global.opcode =
                        if bits == 0 { op::SpecConstantFalse } else { op::SpecConstantTrue };
                }
                _ => {}
            }
        }
        Ok(self)
    }

    /// The changed module, in the byte order of the original.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.editor.to_bytes()
    }

    fn decorate_descriptor(
        &mut self,
        variable: VariableId,
        kind: u32,
        value: u32,
    ) -> Result<&mut Self, Error> {
        if !self.module.descriptors.iter().any(|descriptor| descriptor.id == variable) {
            return refuse("the variable is not a descriptor");
        }
        self.editor.decorate(variable.0, kind, value);
        Ok(self)
    }

    fn stage_variables(&self) -> impl Iterator<Item = &StageVariable<'a>> {
        self.module.entry_points.iter().flat_map(|entry| entry.inputs.iter().chain(&entry.outputs))
    }

    /// Whether the locations stand on the variable's members. An error if it cannot be moved.
    fn has_member_locations(&self, variable: &StageVariable<'_>) -> Result<bool, Error> {
        if variable.is_built_in {
            return refuse("a built-in has no location");
        }
        let block = self.module.without_arrays(variable.ty);
        let members = self.module.as_struct(block).map_or(&[][..], |block| &block.members);
        let on_members = members.iter().any(|member| member.io.location.is_some());
        let mut others = self.stage_variables().filter(|other| other.id != variable.id);
        if on_members && others.any(|other| self.module.without_arrays(other.ty) == block) {
            return refuse("another variable shares the struct that holds the locations");
        }
        Ok(on_members)
    }

    fn shift_member_locations(&mut self, variable: VariableId, start: u32) -> Result<(), Error> {
        let block = self.editor.innermost_type(variable.0);
        let locations: Vec<&mut u32> = (self.editor.globals_mut().iter_mut())
            .filter_map(|global| match (global.opcode, &mut global.operands[..]) {
                (op::MemberDecorate, [id, _, decoration::Location, at]) if *id == block => Some(at),
                (op::Decorate, [id, decoration::Location, at]) if *id == variable.0 => Some(at),
                _ => None,
            })
            .collect();
        let first = locations.iter().map(|at| **at).min().unwrap_or(0);
        if locations.iter().any(|at| (**at - first).checked_add(start).is_none()) {
            return refuse("a member's location would overflow");
        }
        for location in locations {
            *location = *location - first + start;
        }
        Ok(())
    }
}
