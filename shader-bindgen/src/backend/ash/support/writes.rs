/// What a binding can be given.
pub trait Descriptor: Copy {
    #[doc(hidden)]
    fn raw(self) -> RawDescriptor;
    #[doc(hidden)]
    fn slice(all: &[Self]) -> Descriptors<'_>;
}

#[doc(hidden)]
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
    fn get(&self, index: usize) -> Option<RawDescriptor> {
        Some(match self {
            Self::One(only) => return (index == 0).then_some(*only),
            Self::Buffers(all) => all.get(index)?.raw(),
            Self::Images(all) => all.get(index)?.raw(),
            Self::Samplers(all) => all.get(index)?.raw(),
            Self::Combined(all) => all.get(index)?.raw(),
            Self::Views(all) => all.get(index)?.raw(),
            Self::Structures(all) => all.get(index)?.raw(),
            Self::Addresses(all) => RawDescriptor::Address(*all.get(index)?),
            Self::StructureAddresses(all) => all.get(index)?.raw(),
        })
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
descriptor!(vk::AccelerationStructureKHR, Structures, |own| RawDescriptor::Structure(own));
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

impl<S, D: Descriptor> Slot<S, D> {
    pub(in super::super) const fn new(at: Binding) -> Self {
        Self { at, types: PhantomData }
    }

    /// One kind's view of a mutable binding.
    pub(in super::super) const fn of_kind(at: Binding, kind: support::DescriptorKind) -> Self {
        Self::new(Binding { kind, ..at })
    }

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

plain!(RawDescriptor[] RawDescriptor {});
plain!(Descriptors[] Descriptors<'_> {});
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

/// Moves `values` to the front of `room`, and leaves the rest as `room`.
fn place<'a, T>(room: &mut &'a mut [T], values: impl Iterator<Item = T>) -> &'a mut [T] {
    let len = values.zip(room.iter_mut()).map(|(value, free)| *free = value).count();
    let (placed, rest) = ::core::mem::take(room).split_at_mut(len);
    *room = rest;
    placed
}

/// Calls `consume` with the updates as Vulkan takes them, unless there is nothing to write.
fn with_vk_writes<'a>(
    updates: impl Iterator<Item = Update<'a>> + Clone,
    consume: impl FnOnce(&[vk::WriteDescriptorSet<'_>]),
) {
    let updates = updates.filter(|update| update.write.count > 0);
    macro_rules! room {
        ($($name:ident for $kind:ident),*) => {$(
            let is_kind = |own: &Update<'_>| matches!(own.write.values.get(0), Some(RawDescriptor::$kind(_)));
            let len = updates.clone().filter(is_kind).map(|own| own.write.count as usize).sum();
            let mut scratch = Scratch::new();
            let mut $name = scratch.take(len);
        )*};
    }
    room!(buffers for Buffer, images for Image, views for View, structures for Structure);
    room!(links for Structure);
    let mut scratch = Scratch::new();
    let all = scratch.take(updates.clone().count());
    for (info, Update { set, write }) in all.iter_mut().zip(updates) {
        macro_rules! placed {
            ($room:ident, $kind:ident) => {
                place(
                    &mut $room,
                    (0..).map_while(|index| match write.values.get(index)? {
                        RawDescriptor::$kind(value) => Some(value),
                        _ => None,
                    }),
                )
            };
        }
        let base = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(write.at.binding);
        let base = base.dst_array_element(write.first).descriptor_type(write.at.kind.to_vk());
        *info = match write.values.get(0) {
            Some(RawDescriptor::Buffer(_)) => base.buffer_info(placed!(buffers, Buffer)),
            Some(RawDescriptor::Image(_)) => base.image_info(placed!(images, Image)),
            Some(RawDescriptor::View(_)) => base.texel_buffer_view(placed!(views, View)),
            Some(RawDescriptor::Structure(_)) => {
                let link = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                    .acceleration_structures(placed!(structures, Structure));
                let link = &mut place(&mut links, [link].into_iter())[0];
                base.descriptor_count(write.count).push_next(link)
            }
            _ => panic!("an address can only be written to a descriptor buffer"),
        };
    }
    if !all.is_empty() {
        consume(all);
    }
}
