//! What the lessons on matrix products, softmax, attention and sorting share.
//!
//! Depending on this crate also lets cudarc's buffers and cuBLAS take [`bf16`].

mod inputs;
mod product;
mod pytorch;
mod tensor_map;

pub use half::bf16;
pub use inputs::{narrow, normal, random, widen};
pub use product::{Shape, product, product_with_transpose};
pub use pytorch::{Element, Input, PyTorch};
pub use tensor_map::TensorMap;
