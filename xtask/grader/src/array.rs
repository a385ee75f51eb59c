//! Test data, and how it is passed to a kernel.

use std::fmt::Debug;
use std::ops::Deref;

use anyhow::Result;
use common::Launch;
use cudarc::driver::{CudaSlice, DeviceRepr};
use rand::Rng;
use tensors::bf16;

use crate::compare::Input;

/// What arrays in checks hold.
pub trait Element: DeviceRepr + Copy + Debug + Default + PartialEq + Into<f64> {
    /// What an output holds until it is written. No right answer is close to it.
    const POISON: Self;
    /// How far a result may be from the reference, as a fraction of 1 + its size. That leaves room
    /// for any order of summation.
    const TOLERANCE: f64;

    /// A value of either sign if the type has both, and small enough to be summed.
    fn random(rng: &mut impl Rng) -> Self;
}

macro_rules! elements {
    ($($type:ty: $poison:expr, $tolerance:expr, $range:expr;)*) => {$(
        impl Element for $type {
            const POISON: Self = $poison;
            const TOLERANCE: f64 = $tolerance;

            fn random(rng: &mut impl Rng) -> Self {
                rng.random_range($range)
            }
        }
    )*};
}

elements! {
    f32: -7.7e33, 2e-5, -1.0..1.0;
    f64: -7.7e33, 1e-12, -1.0..1.0;
    i32: -777_777_777, 0.0, -999..1000;
    u32: 3_777_777_777, 0.0, 0..1000;
}

impl Element for bf16 {
    const POISON: Self = bf16::from_f32_const(f32::POISON);
    /// One unit in the last place, since a sum near the middle of two may round to either.
    const TOLERANCE: f64 = 1.0 / 128.0;

    fn random(rng: &mut impl Rng) -> Self {
        bf16::from_f32(f32::random(rng))
    }
}

/// An array on the device. It dereferences to what the array held at first.
pub struct Array<T> {
    pub(crate) host: Vec<T>,
    /// The device's copy.
    pub dev: CudaSlice<T>,
    /// The elements along each axis, as a kernel in Rust is told them.
    pub(crate) extents: [usize; 3],
}

impl<T> Array<T> {
    /// Gives it two or three dimensions, for a kernel in Rust that takes an `Array` or `Own` of them.
    pub fn shaped<const D: usize>(mut self, shape: [usize; D]) -> Self {
        assert_eq!(shape.iter().product::<usize>(), self.len(), "the shape does not fit");
        self.extents = std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(1));
        self
    }
}

impl<T> Deref for Array<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.host
    }
}

/// Wherever an answer has left its results.
pub trait Results<T> {
    /// Brings them to the host.
    fn fetch(&self) -> Result<Vec<T>>;
}

impl<T: Element> Results<T> for CudaSlice<T> {
    fn fetch(&self) -> Result<Vec<T>> {
        Ok(self.stream().clone_dtoh(self)?)
    }
}

impl<T: Element> Results<T> for Array<T> {
    fn fetch(&self) -> Result<Vec<T>> {
        self.dev.fetch()
    }
}

impl<T: Element> Results<T> for Vec<T> {
    fn fetch(&self) -> Result<Vec<T>> {
        Ok(self.clone())
    }
}

/// An array or a number, in a list of a kernel's arguments.
pub trait Argument {
    /// Adds it to a launch.
    fn push<'a>(&'a self, launch: Launch<'a>) -> Launch<'a>;

    /// What a mismatch shows of it.
    fn input(&self, name: &str) -> Input;

    /// The elements along each axis. A number has none.
    fn extents(&self) -> [usize; 3] {
        [0; 3]
    }
}

impl<T: Element> Argument for Array<T> {
    fn push<'a>(&'a self, launch: Launch<'a>) -> Launch<'a> {
        launch.arg(&self.dev)
    }

    fn input(&self, name: &str) -> Input {
        Input::array(name, self)
    }

    fn extents(&self) -> [usize; 3] {
        self.extents
    }
}

impl<T: DeviceRepr + Debug> Argument for T {
    fn push<'a>(&'a self, launch: Launch<'a>) -> Launch<'a> {
        launch.arg(self)
    }

    fn input(&self, name: &str) -> Input {
        Input::Number(format!("{name} = {self:?}"))
    }
}
