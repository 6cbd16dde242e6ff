extern crate alloc;

use super::super::support::{self, Binding, PoolSizes, PushConstant, Stage, Tail};
use ::ash::{Device, Instance, prelude::VkResult, vk};
use ::core::{ffi::CStr, marker::PhantomData};
use alloc::{borrow::Cow, sync::Arc, vec::Vec};

/// `Debug` by these fields, and `Copy` if asked for, whatever the type's parameters implement.
macro_rules! plain {
    (Copy, $name:ident[$($generics:tt)*] $ty:ty { $($field:ident),* }) => {
        impl<$($generics)*> Clone for $ty {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $ty {}

        plain!($name[$($generics)*] $ty { $($field),* });
    };
    ($name:ident[$($generics:tt)*] $ty:ty { $($field:ident),* }) => {
        impl<$($generics)*> ::core::fmt::Debug for $ty {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                support::debug(f, stringify!($name $($field)*), &[$(&self.$field),*])
            }
        }
    };
}

fn has_depth(format: vk::Format) -> bool {
    let depth_and_stencil = vk::Format::D16_UNORM..=vk::Format::D32_SFLOAT_S8_UINT;
    depth_and_stencil.contains(&format) && format != vk::Format::S8_UINT
}

fn has_stencil(format: vk::Format) -> bool {
    (vk::Format::S8_UINT..=vk::Format::D32_SFLOAT_S8_UINT).contains(&format)
}
