/// A stage's map entries, in a `static` whose address tells whose they are. The stage's index
/// keeps it from being merged with an equal constant.
#[repr(C)]
pub(in super::super) struct OwnEntries<const N: usize> {
    pub entries: [vk::SpecializationMapEntry; N],
    pub stage: usize,
}

/// Gives values to the stage whose entries they have, and any others to all stages.
pub(in super::super) fn to_owner<'a, const N: usize>(
    values: Option<&'a vk::SpecializationInfo<'a>>,
    owners: &[(usize, &[vk::SpecializationMapEntry])],
) -> [Option<&'a vk::SpecializationInfo<'a>>; N] {
    let entries = values.map_or(::core::ptr::null(), |values| values.p_map_entries);
    let owner = owners.iter().find(|(_, listed)| listed.as_ptr() == entries);
    ::core::array::from_fn(|at| values.filter(|_| owner.is_none_or(|(stage, _)| *stage == at)))
}
