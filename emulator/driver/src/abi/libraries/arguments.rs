//! The checks of arguments that the libraries share. Each takes the argument's name in the header.

use std::ffi::c_int;
use std::fmt::Display;

use super::{Refusal, Result};
use crate::abi::pointer::{In, Out};
use crate::libraries::Element;

/// Refuses the argument `name` unless it is valid. `rule` says what it must be.
pub fn require(
    is_valid: bool,
    name: impl Display,
    value: impl Display,
    rule: impl Display,
) -> Result {
    if is_valid { Ok(()) } else { Err(Refusal::argument(name, value, rule)) }
}

pub fn at_least(least: i64, name: impl Display, value: impl Into<i64>) -> Result<usize> {
    let value = value.into();
    require(value >= least, name, value, format_args!("at least {least}"))?;
    Ok(value as usize)
}

/// A size or a number of things.
pub fn count(name: impl Display, value: impl Into<i64>) -> Result<usize> {
    at_least(0, name, value)
}

/// The distance between the columns of a matrix that is stored with this many rows.
pub fn leading_dimension(name: &str, value: i64, rows: usize) -> Result<i64> {
    let least = rows.max(1) as i64;
    let rule = format_args!("at least {least}, since the matrix is stored in columns of {rows}");
    require(value >= least, name, value, rule).map(|()| value)
}

pub fn not_null(name: impl Display, address: u64) -> Result {
    require(address != 0, name, "null", "an address")
}

pub fn aligned(name: impl Display, address: u64, bytes: u64) -> Result {
    let (value, rule) = (format_args!("{address:#x}"), format_args!("aligned to {bytes} bytes"));
    require(address.is_multiple_of(bytes), name, value, rule)
}

/// Hands a result to the caller.
pub fn give<T: Copy>(name: &str, place: Out<T>, value: T) -> Result {
    not_null(name, place.address())?;
    Ok(place.set(value)?)
}

/// An array in the caller's memory.
pub fn list<'call, T: Copy>(name: impl Display, start: In<T>, len: usize) -> Result<&'call [T]> {
    if len > 0 {
        not_null(&name, start.address())?;
        aligned(&name, start.address(), align_of::<T>() as u64)?;
    }
    Ok(start.slice(len)?)
}

/// Reads a factor such as alpha from the caller's memory.
pub fn host_scalar(name: &str, pointer: In<u8>, element: Element) -> Result<f64> {
    let mut value = Vec::new();
    element.decode(list(name, pointer, element.size())?, &mut value);
    Ok(value[0])
}

/// Refuses, with `status`, what NVIDIA's library may take and the stand-in does not.
pub fn lacks(status: i32, name: impl Display, value: impl Display, rule: impl Display) -> Refusal {
    Refusal::argument(name, value, format_args!("{rule}; the rest is not supported")).with(status)
}

/// The `cudaDataType` given to a stand-in that takes only these two.
pub fn f32_or_f64(status: i32, name: &str, code: c_int) -> Result<Element> {
    let element = Element::real(code).filter(|element| element.size() >= 4);
    element.ok_or_else(|| lacks(status, name, code, "CUDA_R_32F (0) or CUDA_R_64F (1)"))
}
