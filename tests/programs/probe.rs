// Prints where rustc puts each scalar of the generated types. The test adds `probe!` for each struct.

use shaders::support::{Buffer, DevicePtr, F16, Padded, PushConstant, RowMajor, Tail, Trimmed};
use std::mem::offset_of;

/// `at` holds the offsets of the pointers followed so far, then the present one.
type Walk = fn(at: &[usize], name: &str);

trait Probe {
    fn walk(at: &[usize], name: &str);
}

fn step(walk: Walk, at: &[usize], by: usize, name: &str) {
    walk(&[&at[..at.len() - 1], &[at[at.len() - 1] + by]].concat(), name);
}

fn samples(length: usize) -> Vec<usize> {
    if length <= 4 { (0..length).collect() } else { vec![0, 1, length - 1] }
}

fn leaf(at: &[usize], ty: &str, name: &str) {
    println!("{at:?};{ty};{name}");
}

macro_rules! scalars {
    ($($ty:ident)*) => {$(
        impl Probe for $ty {
            fn walk(at: &[usize], name: &str) {
                leaf(at, &stringify!($ty).to_lowercase(), name);
            }
        }
    )*};
}

scalars!(f32 f64 F16 i8 u8 i16 u16 i32 u32 i64 u64);

impl<T: Probe, const N: usize> Probe for [T; N] {
    fn walk(at: &[usize], name: &str) {
        samples(N).into_iter().for_each(|index| step(T::walk, at, index * size_of::<T>(), name));
    }
}

impl<T: Probe> Probe for [T] {
    fn walk(at: &[usize], name: &str) {
        <[T; 2]>::walk(at, name);
    }
}

impl<T: Probe, const PAD: usize> Probe for Padded<T, PAD> {
    fn walk(at: &[usize], name: &str) {
        step(T::walk, at, offset_of!(Self, value), name);
    }
}

impl<T: Probe, const PAD: usize, const HEAD: usize> Probe for Trimmed<T, PAD, HEAD> {
    fn walk(at: &[usize], name: &str) {
        for index in samples(HEAD + 1) {
            let offset = if index == HEAD {
                offset_of!(Self, last)
            } else {
                index * size_of::<Padded<T, PAD>>()
            };
            step(T::walk, at, offset, name);
        }
    }
}

impl<Rows: Probe> Probe for RowMajor<Rows> {
    fn walk(at: &[usize], name: &str) {
        step(Rows::walk, at, offset_of!(Self, 0), name);
    }
}

/// A header's own walk goes on into its elements.
impl<H: Probe, E> Probe for Tail<H, E> {
    fn walk(at: &[usize], name: &str) {
        H::walk(at, name);
    }
}

impl<T: Probe + ?Sized> Probe for DevicePtr<T> {
    fn walk(at: &[usize], name: &str) {
        leaf(at, "pointer", name);
        if at.len() < 3 {
            T::walk(&[at, &[0]].concat(), "");
        }
    }
}

fn walk_of_field<S, F: Probe>(_: fn(&S) -> F) -> Walk {
    F::walk
}

#[allow(dead_code)]
fn walk_of_tail<H, E: Probe>(
    _: for<'a> fn(&'a [u8]) -> Result<(&'a H, &'a [E]), shaders::support::ViewError>,
) -> Walk {
    <[E]>::walk
}

macro_rules! probe {
    ($ty:ty; $($field:ident)* $(; $split:ident)?) => {
        impl Probe for $ty {
            fn walk(at: &[usize], _: &str) {
                $(step(walk_of_field(|value: &Self| value.$field), at, offset_of!(Self, $field), stringify!($field));)*
                $(step(walk_of_tail(Self::$split), at, size_of::<Self>(), "");)?
            }
        }
    };
}

trait Root {
    fn print(self, module: &str);
}

impl<T: Probe + ?Sized> Root for Buffer<T> {
    fn print(self, module: &str) {
        println!("# {module} {}.{}", self.set, self.binding);
        T::walk(&[0], "");
    }
}

impl<T: Probe> Root for PushConstant<T> {
    fn print(self, module: &str) {
        println!("# {module} push");
        assert_eq!(self.size as usize, size_of::<T>());
        T::walk(&[self.offset as usize], "");
    }
}

fn print_struct<T: Probe>(module: &str) {
    println!("# {module} other");
    T::walk(&[0], "");
}
