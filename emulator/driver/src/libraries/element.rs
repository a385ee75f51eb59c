//! The types that libraries keep in memory, and their conversion to and from `f64`.

use engine::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F16,
    Bf16,
    F32,
    F64,
    U32,
    I32,
    /// Indices and addresses, which are all exact as `f64`.
    I64,
}

impl Element {
    /// The real floating-point type that a `cudaDataType` names.
    pub fn real(code: i32) -> Option<Self> {
        match code {
            0 => Some(Self::F32),
            1 => Some(Self::F64),
            2 => Some(Self::F16),
            14 => Some(Self::Bf16),
            _ => None,
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 | Self::I64 => 8,
        }
    }

    /// Appends the value of each element in `bytes`.
    pub fn decode(self, bytes: &[u8], values: &mut Vec<f64>) {
        fn each<const N: usize>(bytes: &[u8], to: &mut Vec<f64>, value: impl Fn([u8; N]) -> f64) {
            to.extend(bytes.as_chunks().0.iter().copied().map(value));
        }
        let half = |format: Format| move |bytes| format.value(u16::from_le_bytes(bytes).into());
        match self {
            Self::F16 => each(bytes, values, half(Format::F16)),
            Self::Bf16 => each(bytes, values, half(Format::BF16)),
            Self::F32 => each(bytes, values, |bytes| f32::from_le_bytes(bytes).into()),
            Self::F64 => each(bytes, values, f64::from_le_bytes),
            Self::U32 => each(bytes, values, |bytes| u32::from_le_bytes(bytes).into()),
            Self::I32 => each(bytes, values, |bytes| i32::from_le_bytes(bytes).into()),
            Self::I64 => each(bytes, values, |bytes| i64::from_le_bytes(bytes) as f64),
        }
    }

    /// Appends the bytes of the element nearest to each of `values`.
    pub fn encode(self, values: &[f64], bytes: &mut Vec<u8>) {
        fn each<const N: usize>(values: &[f64], to: &mut Vec<u8>, bytes: impl Fn(f64) -> [u8; N]) {
            to.extend(values.iter().copied().flat_map(bytes));
        }
        let half = |format: Format| move |value| (format.nearest(value) as u16).to_le_bytes();
        match self {
            Self::F16 => each(values, bytes, half(Format::F16)),
            Self::Bf16 => each(values, bytes, half(Format::BF16)),
            Self::F32 => each(values, bytes, |value| (value as f32).to_le_bytes()),
            Self::F64 => each(values, bytes, f64::to_le_bytes),
            Self::U32 => each(values, bytes, |value| (value as u32).to_le_bytes()),
            Self::I32 => each(values, bytes, |value| (value as i32).to_le_bytes()),
            Self::I64 => each(values, bytes, |value| (value as i64).to_le_bytes()),
        }
    }
}
