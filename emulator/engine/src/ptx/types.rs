//! The types that registers, variables and instructions have.

/// A fundamental type of PTX.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named as in PTX")]
#[rustfmt::skip]
pub enum Type {
    Pred,
    B8, B16, B32, B64, B128,
    U8, U16, U32, U64, U16x2,
    S8, S16, S32, S64, S16x2,
    F16, F16x2, Bf16, Bf16x2, Tf32, F32, F64,
    E4m3x2, E5m2x2,
}

impl Type {
    #[rustfmt::skip]
    pub(crate) fn named(name: &str) -> Option<Self> {
        use Type::*;
        Some(match name {
            "pred" => Pred,
            "b8" => B8, "b16" => B16, "b32" => B32, "b64" => B64, "b128" => B128,
            "u8" => U8, "u16" => U16, "u32" => U32, "u64" => U64, "u16x2" => U16x2,
            "s8" => S8, "s16" => S16, "s32" => S32, "s64" => S64, "s16x2" => S16x2,
            "f16" => F16, "f16x2" => F16x2, "bf16" => Bf16, "bf16x2" => Bf16x2,
            "tf32" => Tf32, "f32" => F32, "f64" => F64,
            "e4m3x2" => E4m3x2, "e5m2x2" => E5m2x2,
            _ => return None,
        })
    }

    pub(crate) fn bits(self) -> u32 {
        use Type::*;
        match self {
            Pred => 1,
            B8 | U8 | S8 => 8,
            B16 | U16 | S16 | F16 | Bf16 | E4m3x2 | E5m2x2 => 16,
            B32 | U32 | S32 | U16x2 | S16x2 | F16x2 | Bf16x2 | Tf32 | F32 => 32,
            B64 | U64 | S64 | F64 => 64,
            B128 => 128,
        }
    }

    /// The size of a value.
    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// The type of each half of a 32-bit pair. Any other type is its own element.
    pub fn element(self) -> Self {
        match self {
            Self::U16x2 => Self::U16,
            Self::S16x2 => Self::S16,
            Self::F16x2 => Self::F16,
            Self::Bf16x2 => Self::Bf16,
            _ => self,
        }
    }

    pub(crate) fn is_pair(self) -> bool {
        self.element() != self
    }

    /// Whether it is one floating-point number of a format that has arithmetic.
    pub(crate) fn is_scalar_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    /// Whether it is one signed integer.
    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16 | Self::S32 | Self::S64)
    }

    /// Whether it is one integer, and not just bits.
    pub(crate) fn is_integer(self) -> bool {
        self.is_signed() || matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether it is a floating-point number or a pair of them.
    pub fn is_float(self) -> bool {
        use Type::*;
        matches!(self, F16 | F16x2 | Bf16 | Bf16x2 | Tf32 | F32 | F64 | E4m3x2 | E5m2x2)
    }
}
