//! The arithmetic behind the stand-ins for NVIDIA's libraries.
//!
//! Every operation loads its operands as packed `f64`, computes on the host, and rounds once as it
//! stores the result. So nothing here is generic over the element type, and it compiles quickly.
//! Those that can work a tile at a time do. The others say how much host memory they need.

mod array;
pub mod blas;
mod element;
pub mod factor;
pub mod fft;
pub mod random;
pub mod sparse;
pub mod tensor;
mod xorwow;

pub use array::{Array, Axis, Scalar, pieces};
pub use element::Element;
