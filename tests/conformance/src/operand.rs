//! The operands of the sweep: edge values crossed with each other, then seeded random ones.
//!
//! Any change to these values calls for a new recording.

use half::{bf16, f16};

/// How many rows of operands each form runs on.
pub const ROWS: usize = 2048;

/// The first two operands of a form meet in every pair of this many edge values.
const CROSSED: usize = 32;

/// SplitMix64, written out because a recording depends on these very numbers.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }
}

/// A PTX type, as far as choosing and reading values needs it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    /// The width of one element.
    pub bits: u32,
    pub elements: u32,
    /// The width of the fraction, for floating-point types.
    pub fraction_bits: Option<u32>,
}

impl Type {
    pub fn named(name: &str) -> Option<Self> {
        let (element, elements) = name.strip_suffix("x2").map_or((name, 1), |element| (element, 2));
        let (bits, fraction_bits) = match element {
            "pred" => (1, None),
            "f16" => (16, Some(10)),
            "bf16" => (16, Some(7)),
            "f32" | "tf32" => (32, Some(23)),
            "f64" => (64, Some(52)),
            "e4m3" | "e5m2" => (8, None),
            _ => (element.strip_prefix(['b', 'u', 's'])?.parse().ok().filter(|&n| n >= 8)?, None),
        };
        Some(Self { bits, elements, fraction_bits })
    }

    /// The width of the register that holds it: 1 for a predicate, otherwise at least 16.
    pub fn register_bits(self) -> u32 {
        if self.bits == 1 { 1 } else { (self.bits * self.elements).max(16) }
    }

    /// The value of element number `index` of a floating-point register.
    pub fn value(self, register: u64, index: u32) -> f64 {
        let bits = register >> (self.bits * index);
        match self.fraction_bits {
            Some(10) => f16::from_bits(bits as u16).into(),
            Some(7) => bf16::from_bits(bits as u16).into(),
            Some(23) => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The greatest finite value of a floating-point type.
    pub fn greatest(self) -> f64 {
        self.value((1 << (self.bits - 1)) - (1 << self.fraction_bits.unwrap_or(0)) - 1, 0)
    }

    /// The values that source number `position` of a form takes, one for each row.
    pub fn column(self, position: usize) -> Vec<u64> {
        let mut random = Random(position as u64);
        let edges =
            self.fraction_bits.map_or_else(|| self.integer_edges(), |f| self.float_edges(f));
        let mut element = |row: usize, index: u32| match position + index as usize {
            0 if row < CROSSED * CROSSED => edges[row / CROSSED],
            1 if row < CROSSED * CROSSED => edges[row % CROSSED],
            _ if random.below(4) == 0 => edges[random.below(edges.len())],
            _ => self.any(&mut random),
        };
        let mask = u64::MAX >> (64 - self.bits);
        let mut register =
            |row| (0..self.elements).map(|i| (element(row, i) & mask) << (self.bits * i)).sum();
        (0..ROWS).map(&mut register).collect()
    }

    fn integer_edges(self) -> Vec<u64> {
        let sign = 1u64 << (self.bits - 1);
        let small: [i64; 26] = [
            0, 1, 2, 3, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 0x7FFF,
            0x8000, 0x80_0000, -1, -2, -128, -32769,
        ];
        let large = [sign, sign - 1, sign + 1, sign / 3, 0x1_0100_0001, 0x7F80_FF01_807F_01FF];
        small.into_iter().map(|n| n as u64).chain(large).collect()
    }

    fn float_edges(self, fraction_bits: u32) -> Vec<u64> {
        let (sign, normal) = (1u64 << (self.bits - 1), 1u64 << fraction_bits);
        let infinity = sign - normal;
        let one = (infinity / 2) & infinity;
        let power = |n: i64| one.saturating_add_signed(n * normal as i64).min(infinity - normal);
        let (half, quiet) = (power(-1), normal / 2);
        let positive = [
            0,
            1,
            normal - 1,
            normal,
            normal + 1,
            half,
            one - 1,
            one,
            one + 1,
            one + quiet,
            power(1) + quiet / 2,
            power(31),
            power(63),
            infinity - 1,
            infinity,
            infinity + quiet,
            infinity + 1,
            sign - 9,
            one - 2,
            power(-24),
        ];
        let negative = [0, 1, normal, half, one, one + quiet, power(7), power(31), power(63)];
        let last = [infinity - 1, infinity, infinity + quiet + 5];
        let limits = [8, 15, 16, 32, 64, -6, -14, -25, -126].map(power);
        let negative = negative.into_iter().chain(last).map(|bits| bits | sign);
        let around_limits = limits.into_iter().flat_map(|bits| [bits, bits.saturating_sub(1)]);
        positive.into_iter().chain(negative).chain(around_limits).collect()
    }

    /// Any bits at all, a small integer, or a float of moderate size that may well be a tie.
    fn any(self, random: &mut Random) -> u64 {
        let bits = random.bits();
        let shift = random.below(self.bits as usize) as u32;
        match self.fraction_bits {
            _ if random.below(3) == 0 => bits,
            None => (bits as i64 >> (64 - self.bits + shift)) as u64,
            Some(fraction_bits) => {
                let sign = 1 << (self.bits - 1);
                let exponent = (sign >> fraction_bits) / 2 + random.below(24) as u64 - 12;
                let fraction = (bits << (shift % fraction_bits)) % (1 << fraction_bits);
                bits & sign | exponent << fraction_bits | fraction
            }
        }
    }
}
