// SAFETY: each of these is a transparent wrapper round integers.
unsafe impl<T: ?Sized> ::bytemuck::Zeroable for DevicePtr<T> {}
unsafe impl<T: ?Sized + 'static> ::bytemuck::Pod for DevicePtr<T> {}
unsafe impl ::bytemuck::Zeroable for F16 {}
unsafe impl ::bytemuck::Pod for F16 {}
unsafe impl ::bytemuck::Zeroable for Bool32 {}
unsafe impl ::bytemuck::Pod for Bool32 {}

// SAFETY: it is a transparent wrapper round its rows.
unsafe impl<Rows: ::bytemuck::Zeroable> ::bytemuck::Zeroable for RowMajor<Rows> {}
unsafe impl<Rows: ::bytemuck::Pod> ::bytemuck::Pod for RowMajor<Rows> {}
