//! Reads PTX text into a syntax tree. Nothing here knows what an instruction does.

mod error;
mod lexer;
mod opcode;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;

pub use error::{Error, Result};
pub use opcode::{Modifiers, Type};
pub use parser::parse;
pub use syntax::*;

/// The longest module, in bytes.
pub const MAX_TEXT_BYTES: usize = 64 << 20;
/// The deepest nesting of braces, and of brackets in an expression.
pub const MAX_NESTING: usize = 64;
/// The most bytes of initial values in one module.
pub const MAX_INITIAL_BYTES: usize = 256 << 20;
