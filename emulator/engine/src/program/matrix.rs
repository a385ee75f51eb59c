//! The instructions for tensor cores, with their operands resolved.

use super::{Address, Touch};
use crate::isa::{Fragment, Lines, Product};
use crate::registers::Register;

#[derive(Clone)]
pub enum MatrixOperation {
    Multiply(Box<Multiply>),
    Load(Box<Tile>),
    Store(Box<Tile>),
    Transpose {
        from: Held,
        to: Held,
    },
    Start(Box<Start>),
    Fence,
    Commit,
    /// Waits for all committed groups of products but the `spared` newest.
    Wait {
        spared: u32,
    },
}

/// A matrix in a warp's registers.
#[derive(Clone)]
pub struct Held {
    pub fragment: Fragment,
    /// If there are more than the fragment needs, they repeat it.
    pub registers: Vec<Register>,
}

#[derive(Clone)]
pub struct Multiply {
    pub product: Product,
    pub sources: [Held; 3],
    pub result: Held,
}

/// A matrix in registers, and its place in memory.
#[derive(Clone)]
pub struct Tile {
    pub held: Held,
    pub lines: Lines,
    pub address: Address,
    /// The elements from the start of one row or column to that of the next.
    pub stride: Register,
    /// The access to one piece of a row or a column.
    pub touch: Touch,
}

/// A product that goes on while the warp does, and whose sums stay in their registers.
#[derive(Clone)]
pub struct Start {
    pub product: Product,
    pub factors: [Factor; 2],
    pub sums: Held,
    /// A predicate. Where it is false, the sums start from zero.
    pub accumulates: Register,
    pub is_negated: bool,
    /// The access to 16 bytes of a factor in shared memory.
    pub touch: Touch,
}

#[derive(Clone)]
pub enum Factor {
    Held(Held),
    /// In shared memory. Its neighbouring elements go into one sum, unless it `is_transposed`.
    Described {
        descriptor: Register,
        is_transposed: bool,
    },
}
