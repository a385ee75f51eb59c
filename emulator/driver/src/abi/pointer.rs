//! Pointers from callers.
//!
//! Values of these types only ever arrive as an export's arguments, or inside what those point to.
//! Each carries its caller's promise, so that using one takes no more than a test for null.

use std::ffi::{CStr, c_char};
use std::slice;

use crate::runtime::{Error, Result};

const NO_INPUT: &str = "a pointer that it reads from is null or misaligned; pass a valid one";
const NO_OUTPUT: &str = "there is no room for its result; pass a pointer to some";

/// A pointer to something that the call reads.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn address(self) -> u64 {
        self.0 as u64
    }

    pub fn get(self) -> Result<T> {
        self.at(0)
    }

    /// An element of the array that it points to.
    pub fn at(self, index: usize) -> Result<T> {
        Error::InvalidValue.require(!self.is_null(), NO_INPUT)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { self.0.add(index).read_unaligned() })
    }

    pub fn slice<'call>(self, len: usize) -> Result<&'call [T]> {
        if len == 0 {
            return Ok(&[]);
        }
        Error::InvalidValue.require(!self.is_null() && self.0.is_aligned(), NO_INPUT)?;
        // SAFETY: the caller's promise, which lasts as long as the call.
        Ok(unsafe { slice::from_raw_parts(self.0, len) })
    }

    /// For an argument whose type depends on another.
    pub fn cast<U>(self) -> In<U> {
        In(self.0.cast())
    }
}

impl In<c_char> {
    /// The bytes before the first zero.
    pub fn bytes<'call>(self) -> Result<&'call [u8]> {
        Error::InvalidValue.require(!self.is_null(), NO_INPUT)?;
        // SAFETY: the caller's promise, which lasts as long as the call.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes()?).into_owned())
    }
}

/// A pointer to where the call puts a result.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn address(self) -> u64 {
        self.0 as u64
    }

    /// Refuses null early, before the call makes something that it could not hand over.
    pub fn given(self) -> Result<Self> {
        Error::InvalidValue.require(!self.is_null(), NO_OUTPUT).map(|()| self)
    }

    pub fn set(self, value: T) -> Result<()> {
        self.set_at(0, value)
    }

    /// For a result that the caller may decline.
    pub fn set_if_given(self, value: T) -> Result<()> {
        if self.is_null() { Ok(()) } else { self.set(value) }
    }

    /// Sets an element of the array that it points to.
    pub fn set_at(self, index: usize, value: T) -> Result<()> {
        self.given()?;
        // SAFETY: the caller's promise.
        unsafe { self.0.add(index).write_unaligned(value) };
        Ok(())
    }

    /// Sets the first elements of the array that it points to.
    pub fn set_slice(self, values: &[T]) -> Result<()> {
        values.iter().enumerate().try_for_each(|(index, &value)| self.set_at(index, value))
    }

    /// For an argument that is read as well as written.
    pub fn input(self) -> In<T> {
        In(self.0)
    }

    /// For a result whose type depends on an argument.
    pub fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

impl Out<c_char> {
    /// Writes as much of `text` as fits in `capacity` bytes with a final zero. Returns how much.
    pub fn set_text(self, text: &str, capacity: usize) -> Result<usize> {
        Error::InvalidValue.require(capacity > 0, NO_OUTPUT)?;
        let len = text.len().min(capacity - 1);
        let mut bytes = text.bytes().take(len).chain([0]).enumerate();
        bytes.try_for_each(|(index, byte)| self.set_at(index, byte as c_char)).map(|()| len)
    }
}
