//! Big-endian fields of a fixed size. Callers check the length of a whole record first.

use bytes::{Buf, BufMut};

/// A value with a fixed layout on the wire.
pub(crate) trait Field: Copy {
    /// Takes the value from the front of `input`, which must be long enough.
    fn get(input: &mut &[u8]) -> Self;
    /// Appends the value.
    fn put(self, out: &mut impl BufMut);
}

/// Takes a field whose type follows from its use.
#[inline(always)]
pub(crate) fn get<T: Field>(input: &mut &[u8]) -> T {
    T::get(input)
}

macro_rules! number {
    ($($number:ty: $get:ident, $put:ident;)*) => {$(
        impl Field for $number {
            #[inline(always)]
            fn get(input: &mut &[u8]) -> Self {
                input.$get()
            }
            #[inline(always)]
            fn put(self, out: &mut impl BufMut) {
                out.$put(self);
            }
        }
    )*};
}

number! {
    u8: get_u8, put_u8;
    u16: get_u16, put_u16;
    u32: get_u32, put_u32;
    u64: get_u64, put_u64;
    i32: get_i32, put_i32;
    f32: get_f32, put_f32;
    f64: get_f64, put_f64;
}

macro_rules! triple {
    ($($element:ty),*) => {$(
        impl Field for [$element; 3] {
            #[inline(always)]
            fn get(input: &mut &[u8]) -> Self {
                [get(input), get(input), get(input)]
            }
            #[inline(always)]
            fn put(self, out: &mut impl BufMut) {
                self[0].put(out);
                self[1].put(out);
                self[2].put(out);
            }
        }
    )*};
}

triple!(f32, f64, [f32; 3]);

impl<const N: usize> Field for [u8; N] {
    #[inline(always)]
    fn get(input: &mut &[u8]) -> Self {
        let (bytes, rest) = input
            .split_first_chunk()
            .expect("the record's length was checked");
        *input = rest;
        *bytes
    }
    #[inline(always)]
    fn put(self, out: &mut impl BufMut) {
        out.put_slice(&self);
    }
}

/// Makes a struct a [`Field`] from its fields in wire order. `field + n` is followed by `n` bytes
/// of padding, which are ignored when read and written as zeros.
macro_rules! record {
    ($record:ty { $($field:tt $(+ $padding:literal)?),* $(,)? }) => {
        impl $crate::field::Field for $record {
            #[inline(always)]
            fn get(input: &mut &[u8]) -> Self {
                Self {$($field: {
                    let value = $crate::field::get(input);
                    $(*input = &input[$padding..];)?
                    value
                },)*}
            }
            #[inline(always)]
            fn put(self, out: &mut impl bytes::BufMut) {
                $(
                    $crate::field::Field::put(self.$field, out);
                    $(out.put_bytes(0, $padding);)?
                )*
            }
        }
    };
}
pub(crate) use record;
