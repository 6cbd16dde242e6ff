//! Compares generated structs with those of encase's derive. `random_encase.rs` adds both kinds,
//! and a `main`.

#![allow(dead_code)]

use encase::{
    CalculateSizeFor, DynamicStorageBuffer, ShaderSize, ShaderType, StorageBuffer,
    internal::{CreateFrom, ReadFrom, WriteInto},
};
use shaders::support::{Header, Padded, WithTail};
use std::{any::type_name, panic};

struct Vector<T, const N: usize>([T; N]);
struct Matrix<T, const C: usize, const R: usize>([[T; R]; C]);

macro_rules! wrapper {
    ([$($generics:tt)*] $ty:ty, $inner:ty) => {
        impl<$($generics)*> AsRef<$inner> for $ty {
            fn as_ref(&self) -> &$inner {
                &self.0
            }
        }

        impl<$($generics)*> AsMut<$inner> for $ty {
            fn as_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }

        impl<$($generics)*> From<$inner> for $ty {
            fn from(inner: $inner) -> Self {
                Self(inner)
            }
        }

        impl<$($generics)*> Fill for $ty
        where
            T: Fill,
        {
            fn fill(&mut self, last: &mut u16) {
                self.0.fill_each(last);
            }
        }
    };
}

wrapper!([T, const N: usize] Vector<T, N>, [T; N]);
wrapper!([T, const C: usize, const R: usize] Matrix<T, C, R>, [[T; R]; C]);

macro_rules! shader_types {
    ($($rows:tt)*) => {$(
        encase::impl_vector!($rows, Vector<T, $rows>; using AsRef AsMut From);
        encase::impl_matrix!(2, $rows, Matrix<T, 2, $rows>; using AsRef AsMut From);
        encase::impl_matrix!(3, $rows, Matrix<T, 3, $rows>; using AsRef AsMut From);
        encase::impl_matrix!(4, $rows, Matrix<T, 4, $rows>; using AsRef AsMut From);
    )*};
}

shader_types!(2 3 4);

/// Gives each scalar the next number, and reaches it by its name.
trait Fill {
    fn fill(&mut self, last: &mut u16);
}

trait FillEach {
    fn fill_each(&mut self, last: &mut u16);
}

impl<T: Fill> FillEach for [T] {
    fn fill_each(&mut self, last: &mut u16) {
        for element in self {
            element.fill(last);
        }
    }
}

macro_rules! fill {
    (scalars $($ty:ty)*) => {$(
        impl Fill for $ty {
            fn fill(&mut self, last: &mut u16) {
                *last += 1;
                *self = (*last).into();
            }
        }
    )*};
    ($ty:ty; $($field:ident)*) => {
        impl Fill for $ty {
            fn fill(&mut self, last: &mut u16) {
                $(Fill::fill(&mut self.$field, last);)*
            }
        }
    };
}

fill!(scalars f32 u32 i32);

impl<T: Fill, const N: usize> Fill for [T; N] {
    fn fill(&mut self, last: &mut u16) {
        self.fill_each(last);
    }
}

impl<T: Fill> Fill for Vec<T> {
    fn fill(&mut self, last: &mut u16) {
        self.fill_each(last);
    }
}

impl<T: Fill, const PAD: usize> Fill for Padded<T, PAD> {
    fn fill(&mut self, last: &mut u16) {
        self.value.fill(last);
    }
}

impl<H: Header<Element: Fill> + Fill> Fill for WithTail<H> {
    fn fill(&mut self, last: &mut u16) {
        self.header.fill(last);
        self.elements.fill_each(last);
    }
}

/// A user's struct with one of each place that another can have in it.
#[derive(ShaderType)]
struct Around<T: ShaderType + ShaderSize> {
    before: f32,
    nested: T,
    between: f32,
    pair: [T; 2],
    #[shader(size(runtime))]
    many: Vec<T>,
}

impl<T: ShaderType + ShaderSize + Fill> Fill for Around<T> {
    fn fill(&mut self, last: &mut u16) {
        self.before.fill(last);
        self.nested.fill(last);
        self.between.fill(last);
        self.pair.fill_each(last);
        self.many.fill_each(last);
    }
}

trait Whole: ShaderType + WriteInto + ReadFrom + CreateFrom + Fill {}

impl<T: ShaderType + WriteInto + ReadFrom + CreateFrom + Fill> Whole for T {}

/// What encase makes of a type.
#[derive(Debug, PartialEq)]
struct Outcome {
    min_size: u64,
    size: u64,
    suits_uniforms: bool,
    /// Two values in a dynamic buffer, of which the second was read back from the first.
    bytes: Vec<u8>,
}

/// For the value that `length` bytes hold.
fn outcome<T: Whole>(length: u64) -> Outcome {
    let zeroed = || -> T { StorageBuffer::new(vec![0; length as usize]).create().unwrap() };
    let mut value = zeroed();
    value.fill(&mut 0);
    let mut buffer = DynamicStorageBuffer::new_with_alignment(Vec::new(), 32);
    buffer.write(&value).unwrap();
    let mut read_back = zeroed();
    StorageBuffer::new(buffer.as_ref().clone()).read(&mut read_back).unwrap();
    buffer.write(&read_back).unwrap();
    Outcome {
        min_size: T::min_size().get(),
        size: value.size().get(),
        suits_uniforms: returns(T::assert_uniform_compat),
        bytes: buffer.into_inner(),
    }
}

fn returns(function: fn()) -> bool {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(function);
    panic::set_hook(hook);
    result.is_ok()
}

fn assert_same<Ours: Whole, Derived: Whole>(length: u64) {
    assert_eq!(outcome::<Ours>(length), outcome::<Derived>(length), "{}", type_name::<Ours>());
}

fn compare<Ours: Whole + ShaderSize, Derived: Whole + ShaderSize>() {
    assert_same::<Ours, Derived>(Derived::SHADER_SIZE.get());
    assert_same::<Around<Ours>, Around<Derived>>(Around::<Derived>::calculate_size_for(3).get());
}

fn compare_with_tail<H: Header<Element: Fill> + Fill, Derived: Whole + CalculateSizeFor>() {
    for count in [0, 1, 5] {
        let length = Derived::calculate_size_for(count);
        assert_eq!(WithTail::<H>::calculate_size_for(count), length, "{}", type_name::<H>());
        assert_same::<WithTail<H>, Derived>(length.get());
    }
}
