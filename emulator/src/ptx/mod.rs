//! Reads PTX text into a syntax tree.

mod error;
mod opcode;

pub use error::{Error, Result};
pub use opcode::{Modifiers, Type};
