//! Writing a program once for both `f32` and `f64`.

use std::fmt::{Debug, Display, LowerExp};
use std::iter::Sum;

use approx::UlpsEq;
use cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use num_traits::{Float, FloatConst, NumAssign};

/// The value of `--precision`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Single precision.
    F32,
    /// Double precision.
    F64,
}

/// `f32` or `f64`.
pub trait Real:
    sealed::Sealed
    + Float
    + FloatConst
    + NumAssign
    + Sum
    + Into<f64>
    + UlpsEq<Epsilon = Self>
    + DeviceRepr
    + ValidAsZeroBits
    + Default
    + Debug
    + Display
    + LowerExp
    + Send
    + Sync
    + Unpin
    + 'static
{
    /// `"f32"` or `"f64"`. A kernel that exists in both precisions has this at the end of its name.
    const NAME: &str;

    /// The nearest value to `x`.
    fn of(x: f64) -> Self;

    /// `single` for `f32` and `double` for `f64`: a tolerance, say.
    fn choose<V>(single: V, double: V) -> V {
        if size_of::<Self>() == size_of::<f32>() { single } else { double }
    }
}

impl Real for f32 {
    const NAME: &str = "f32";

    #[inline]
    fn of(x: f64) -> Self {
        x as f32
    }
}

impl Real for f64 {
    const NAME: &str = "f64";

    #[inline]
    fn of(x: f64) -> Self {
        x
    }
}

/// Kernels are chosen by [`Real::NAME`], so no other type may claim to be one of these.
mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}
