//! Sizes past which a module is refused. All lie far above what real shaders bring.
//!
//! Below them, time and memory follow the size of the input: never an array's length, the id
//! bound that the header claims, or the number of paths through a type or call graph.

/// The largest module, in bytes.
pub const MODULE_BYTES: usize = 256 << 20;

/// The largest id bound, from the SPIR-V specification's universal limits.
pub const ID_BOUND: u32 = 4_194_303;

/// The deepest nesting of structs and arrays, from the same table.
pub const TYPE_DEPTH: u32 = 255;

/// The largest laid-out type, in bytes. SPIR-V offsets are 32 bits wide.
pub const TYPE_BYTES: u32 = u32::MAX;

/// The most locations that [`Module::location_slots`](crate::Module::location_slots) lists.
pub const LOCATIONS: u32 = 4096;

/// Steps allowed beyond a linear allowance for work that can multiply: decoration groups times
/// their targets, entry points times the functions they reach, and samplings times their callers.
pub(crate) const SHARED_WORK: usize = 1 << 21;
