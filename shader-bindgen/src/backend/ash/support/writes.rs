/// What a binding can be given.
pub trait Descriptor: Copy {
    #[doc(hidden)]
    fn raw(self) -> RawDescriptor;
    #[doc(hidden)]
    fn slice(all: &[Self]) -> Descriptors<'_>;
}

#[doc(hidden)]
#[allow(missing_debug_implementations)]
#[derive(Clone, Copy)]
pub enum RawDescriptor {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
    View(vk::BufferView),
    Structure(vk::AccelerationStructureKHR),
    /// An address, a size and a format, for a descriptor buffer.
    Address((u64, u64, vk::Format)),
}

#[doc(hidden)]
#[allow(missing_debug_implementations)]
#[derive(Clone, Copy)]
pub enum Descriptors<'a> {
    One(RawDescriptor),
    Buffers(&'a [BufferRange<()>]),
    Images(&'a [Image]),
    Samplers(&'a [vk::Sampler]),
    Combined(&'a [CombinedImageSampler]),
    Views(&'a [vk::BufferView]),
    Structures(&'a [vk::AccelerationStructureKHR]),
    Addresses(&'a [(u64, u64, vk::Format)]),
    StructureAddresses(&'a [vk::DeviceAddress]),
}

impl Descriptors<'_> {
    /// `index` is below the count of the write that has them.
    fn get(self, index: usize) -> RawDescriptor {
        match self {
            Self::One(only) => only,
            Self::Buffers(all) => all[index].raw(),
            Self::Images(all) => all[index].raw(),
            Self::Samplers(all) => all[index].raw(),
            Self::Combined(all) => all[index].raw(),
            Self::Views(all) => all[index].raw(),
            Self::Structures(all) => all[index].raw(),
            Self::Addresses(all) => RawDescriptor::Address(all[index]),
            Self::StructureAddresses(all) => all[index].raw(),
        }
    }
}

macro_rules! descriptor {
    ($ty:ty, $many:ident, |$this:ident| $raw:expr) => {
        impl Descriptor for $ty {
            fn raw(self) -> RawDescriptor {
                let $this = self;
                $raw
            }

            fn slice(all: &[Self]) -> Descriptors<'_> {
                Descriptors::$many(all)
            }
        }
    };
}

descriptor!(vk::BufferView, Views, |view| RawDescriptor::View(view));
descriptor!(vk::AccelerationStructureKHR, Structures, |handle| RawDescriptor::Structure(handle));
descriptor!(vk::DeviceAddress, StructureAddresses, |address| {
    RawDescriptor::Address((address, 0, vk::Format::UNDEFINED))
});
descriptor!(vk::Sampler, Samplers, |sampler| {
    RawDescriptor::Image(vk::DescriptorImageInfo::default().sampler(sampler))
});
descriptor!(Image, Images, |image| {
    CombinedImageSampler { view: image.view, layout: image.layout, sampler: vk::Sampler::null() }
        .raw()
});
descriptor!(CombinedImageSampler, Combined, |both| {
    let CombinedImageSampler { view: image_view, layout: image_layout, sampler } = both;
    RawDescriptor::Image(vk::DescriptorImageInfo { sampler, image_view, image_layout })
});

impl<T: ?Sized> Descriptor for BufferRange<T> {
    fn raw(self) -> RawDescriptor {
        RawDescriptor::Buffer(self.info)
    }

    fn slice(all: &[Self]) -> Descriptors<'_> {
        // SAFETY: the struct is transparent, whatever it holds.
        Descriptors::Buffers(unsafe {
            ::core::slice::from_raw_parts(all.as_ptr().cast(), all.len())
        })
    }
}

/// A binding of the set `S` whose descriptors are `D`s. It makes [`Write`]s.
pub struct Slot<S, D> {
    at: Binding,
    types: PhantomData<fn(S, D)>,
}

pub(in super::super) const fn slot<S, D>(bindings: &[Binding], position: usize) -> Slot<S, D> {
    Slot { at: bindings[position], types: PhantomData }
}

/// One kind's view of a mutable binding.
pub(in super::super) const fn slot_of_kind<S, D>(
    bindings: &[Binding],
    position: usize,
    kind: support::DescriptorKind,
) -> Slot<S, D> {
    Slot { at: Binding { kind, ..bindings[position] }, types: PhantomData }
}

impl<S, D: Descriptor> Slot<S, D> {
    /// The write of its descriptor, or of an array's first.
    pub fn write(self, value: D) -> Write<'static, S> {
        self.element(0, value)
    }

    /// The write of one element. Panics past the array's end.
    pub fn element(self, index: u32, value: D) -> Write<'static, S> {
        Write::new(self.at, index, 1, Descriptors::One(value.raw()))
    }

    /// The write of elements from `first` on. Panics past the array's end.
    pub fn elements(self, first: u32, values: &[D]) -> Write<'_, S> {
        Write::new(self.at, first, values.len(), D::slice(values))
    }
}

/// Descriptors for one binding of a set of the type `S`.
pub struct Write<'a, S> {
    at: Binding,
    first: u32,
    count: u32,
    values: Descriptors<'a>,
    set: PhantomData<fn(S)>,
}

impl<'a, S> Write<'a, S> {
    fn new(at: Binding, first: u32, count: usize, values: Descriptors<'a>) -> Self {
        let fits = u64::from(first) + count as u64 <= at.count.into();
        let Binding { set, binding, count: most, .. } = at;
        assert!(
            fits,
            "set {set}, binding {binding} has only {most} descriptors, not {first} + {count}"
        );
        Self { at, first, count: count as u32, values, set: PhantomData }
    }

    /// This write for one set, to go into a batch with those for others.
    pub fn to(self, set: Set<S>) -> Update<'a> {
        self.to_handle(set.handle)
    }

    fn to_handle(self, set: vk::DescriptorSet) -> Update<'a> {
        let Self { at, first, count, values, .. } = self;
        Update { set, write: Write { at, first, count, values, set: PhantomData } }
    }
}

/// A [`Write`] together with the set that it is for.
#[derive(Clone, Copy, Debug)]
pub struct Update<'a> {
    set: vk::DescriptorSet,
    write: Write<'a, ()>,
}

plain!(Copy, Slot[S, D] Slot<S, D> { at });
plain!(Copy, Write[S] Write<'_, S> { at, first, count });

/// Applies writes to any number of sets, in one `vkUpdateDescriptorSets`.
///
/// # Safety
///
/// As [`Device::update_descriptor_sets`].
pub unsafe fn update_sets(device: &Device, updates: &[Update<'_>]) {
    with_vk_writes(updates.iter().copied(), |all| unsafe {
        device.update_descriptor_sets(all, &[])
    });
}

pub(in super::super) unsafe fn write<S>(
    device: &Device,
    set: vk::DescriptorSet,
    writes: &[Write<'_, S>],
) {
    let updates = writes.iter().map(|write| write.to_handle(set));
    with_vk_writes(updates, |all| unsafe { device.update_descriptor_sets(all, &[]) });
}

pub(in super::super) unsafe fn write_one<S, D: Descriptor>(
    device: &Device,
    set: vk::DescriptorSet,
    slot: Slot<S, D>,
    value: D,
) {
    unsafe { write(device, set, &[slot.write(value)]) }
}

pub(in super::super) unsafe fn write_elements<S, D: Descriptor>(
    device: &Device,
    set: vk::DescriptorSet,
    slot: Slot<S, D>,
    first: u32,
    values: &[D],
) {
    unsafe { write(device, set, &[slot.elements(first, values)]) }
}

/// Room for `len` values, which is on the stack while they are few.
struct Scratch<T> {
    few: [T; 16],
    many: Vec<T>,
}

impl<T: Copy + Default> Scratch<T> {
    fn new() -> Self {
        Self { few: [T::default(); 16], many: Vec::new() }
    }

    fn take(&mut self, len: usize) -> &mut [T] {
        if len <= self.few.len() {
            return &mut self.few[..len];
        }
        self.many.resize(len, T::default());
        &mut self.many
    }
}

/// Splits off the first `len` values of `room`.
fn claim<'a, T>(room: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    let (claimed, rest) = ::core::mem::take(room).split_at_mut(len);
    *room = rest;
    claimed
}

/// Calls `consume` with the updates as Vulkan takes them, unless there is nothing to write.
fn with_vk_writes<'a>(
    updates: impl Iterator<Item = Update<'a>> + Clone,
    consume: impl FnOnce(&[vk::WriteDescriptorSet<'_>]),
) {
    let [mut writes, mut buffers, mut images, mut views, mut structures] = [0_usize; 5];
    for Update { write, .. } in updates.clone() {
        if write.count == 0 {
            continue;
        }
        let total = match write.values.get(0) {
            RawDescriptor::Buffer(_) => &mut buffers,
            RawDescriptor::Image(_) => &mut images,
            RawDescriptor::View(_) => &mut views,
            RawDescriptor::Structure(_) => &mut structures,
            RawDescriptor::Address(_) => {
                panic!("an address can only be written to a descriptor buffer")
            }
        };
        *total += write.count as usize;
        writes += 1;
    }
    macro_rules! room {
        ($($name:ident: $ty:ty = $len:expr),*) => {$(
            let mut scratch = Scratch::<$ty>::new();
            let mut $name = scratch.take($len);
        )*};
    }
    type Link<'a> = vk::WriteDescriptorSetAccelerationStructureKHR<'a>;
    room!(buffers: vk::DescriptorBufferInfo = buffers, images: vk::DescriptorImageInfo = images);
    room!(views: vk::BufferView = views, links: Link<'_> = structures);
    room!(structures: vk::AccelerationStructureKHR = structures);
    room!(all: vk::WriteDescriptorSet<'_> = writes);
    let mut written = 0;
    for Update { set, write } in updates {
        if write.count == 0 {
            continue;
        }
        macro_rules! placed {
            ($room:ident, $kind:ident) => {{
                let claimed = claim(&mut $room, write.count as usize);
                for index in 0..claimed.len() {
                    if let RawDescriptor::$kind(value) = write.values.get(index) {
                        claimed[index] = value;
                    }
                }
                claimed
            }};
        }
        let base = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(write.at.binding);
        let base = base.dst_array_element(write.first).descriptor_type(write.at.kind.to_vk());
        all[written] = match write.values.get(0) {
            RawDescriptor::Buffer(_) => base.buffer_info(placed!(buffers, Buffer)),
            RawDescriptor::Image(_) => base.image_info(placed!(images, Image)),
            RawDescriptor::View(_) => base.texel_buffer_view(placed!(views, View)),
            RawDescriptor::Structure(_) => {
                let link = &mut claim(&mut links, 1)[0];
                *link = link.acceleration_structures(placed!(structures, Structure));
                base.descriptor_count(write.count).push_next(link)
            }
            RawDescriptor::Address(_) => continue,
        };
        written += 1;
    }
    if written > 0 {
        consume(all);
    }
}
