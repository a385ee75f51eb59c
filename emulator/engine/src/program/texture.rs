//! The operands of an instruction for a texture or a surface.

use super::Touch;
use crate::registers::Register;

#[derive(Clone)]
pub struct TexelAccess {
    /// The texture or surface object.
    pub handle: Register,
    pub layer: Register,
    /// A coordinate or a layer that the instruction lacks is zero.
    pub coordinates: [Register; 3],
    /// The results, or what a store writes.
    pub values: Vec<Register>,
    /// For a texture it lacks the size, which the object decides.
    pub touch: Touch,
}
