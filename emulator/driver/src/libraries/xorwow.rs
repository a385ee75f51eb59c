//! Marsaglia's XORWOW generator, seeded and interleaved as cuRAND's default generator is.

use std::array;

/// How many subsequences take turns to give a number.
pub const SUBSEQUENCES: usize = 4096;
/// Subsequences start 2^67 steps apart.
const LOG2_SPACING: u32 = 67;
/// What each step adds to the Weyl counter.
const WEYL_STEP: u32 = 362_437;

/// The 160 bits of the shift register.
type Register = [u32; 5];

/// One subsequence: an xorshift register plus a counter.
#[derive(Clone, Copy)]
pub struct Xorwow {
    register: Register,
    counter: u32,
}

impl Xorwow {
    /// Every subsequence, as it stands after `offset` numbers have been drawn from them in turn.
    pub fn subsequences(seed: u64, offset: u64) -> Vec<Self> {
        let (rounds, ahead) = (offset / SUBSEQUENCES as u64, offset as usize % SUBSEQUENCES);
        let Self { mut register, counter } = Self::seeded(seed);
        let counter = counter.wrapping_add(WEYL_STEP.wrapping_mul(rounds as u32));

        let mut jump = Jump::one_step();
        for bit in 0..LOG2_SPACING {
            if u128::from(rounds) >> bit & 1 == 1 {
                register = jump.apply(register);
            }
            jump = jump.twice();
        }
        let registers = std::iter::successors(Some(register), |&last| Some(jump.apply(last)));
        let mut all: Vec<_> =
            registers.take(SUBSEQUENCES).map(|register| Self { register, counter }).collect();
        all[..ahead].iter_mut().for_each(|one| _ = one.next());
        all
    }

    /// Marsaglia's starting state, disturbed by the two scrambled halves of the seed.
    fn seeded(seed: u64) -> Self {
        let low = (seed as u32 ^ 0xaad2_6b49).wrapping_mul(1_099_087_573);
        let high = ((seed >> 32) as u32 ^ 0xf7dc_efdd).wrapping_mul(2_591_861_531);
        let register = [
            low.wrapping_add(123_456_789),
            low ^ 362_436_069,
            high.wrapping_add(521_288_629),
            high ^ 88_675_123,
            low.wrapping_add(5_783_321),
        ];
        Self { register, counter: low.wrapping_add(high).wrapping_add(6_615_241) }
    }

    pub fn next(&mut self) -> u32 {
        self.register = shift(self.register);
        self.counter = self.counter.wrapping_add(WEYL_STEP);
        self.register[4].wrapping_add(self.counter)
    }
}

fn shift([oldest, a, b, c, newest]: Register) -> Register {
    let mixed = oldest ^ (oldest >> 2);
    [a, b, c, newest, newest ^ (newest << 4) ^ mixed ^ (mixed << 1)]
}

/// Many steps at once. A step is linear over bits, so it is enough to know what becomes of each.
struct Jump([Register; 160]);

impl Jump {
    fn one_step() -> Self {
        let only = |bit: usize| array::from_fn(|word| u32::from(word == bit / 32) << (bit % 32));
        Self(array::from_fn(|bit| shift(only(bit))))
    }

    fn twice(&self) -> Self {
        Self(self.0.map(|image| self.apply(image)))
    }

    fn apply(&self, register: Register) -> Register {
        self.0.iter().enumerate().fold([0; 5], |sum, (bit, image)| {
            let is_set = register[bit / 32] >> (bit % 32) & 1;
            array::from_fn(|word| sum[word] ^ (image[word] * is_set))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_offset_gives_the_number_that_an_h100_gave() {
        let recorded = [(0, 624_778_773), (4095, 3_856_448_218), (199_999, 1_914_604_538)];
        for (offset, number) in recorded {
            let mut all = Xorwow::subsequences(1234, offset);
            assert_eq!(all[offset as usize % SUBSEQUENCES].next(), number);
        }
    }
}
