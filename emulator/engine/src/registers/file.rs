//! The values in a warp's registers.

use std::ops::{BitOr, BitXor};

use super::{Counts, FULL, LANES, Mask, Predicate, Ramp, Register, each_lane, mask_where};

/// One register of every lane. It holds its `values`, its `ramp`, or both.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Row<W> {
    values: [W; LANES],
    ramp: Ramp<W>,
    has_values: bool,
    has_ramp: bool,
}

impl<W: Word> Row<W> {
    fn zero() -> Self {
        Self {
            values: [W::default(); LANES],
            ramp: Ramp::default(),
            has_values: true,
            has_ramp: true,
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> W {
        if self.has_values { self.values[lane] } else { self.ramp.at(lane) }
    }

    #[inline(always)]
    fn get_all(&self) -> [u64; LANES] {
        match self.has_values {
            true => each_lane(|lane| self.values[lane].into()),
            false => {
                let values = self.ramp.values();
                each_lane(|lane| values[lane].into())
            }
        }
    }

    #[inline(always)]
    fn write_out(&mut self) {
        std::hint::cold_path();
        (self.values, self.has_values) = (self.ramp.values(), true);
    }
}

pub struct Registers {
    predicates: Vec<Mask>,
    narrow: Vec<Row<u32>>,
    wide: Vec<Row<u64>>,
}

impl Registers {
    pub fn new(counts: Counts) -> Self {
        Self {
            predicates: vec![0; counts.predicates as usize],
            narrow: vec![Row::zero(); counts.narrow as usize],
            wide: vec![Row::zero(); counts.wide as usize],
        }
    }

    /// The lanes in which `predicate` holds.
    #[inline(always)]
    pub fn test(&self, predicate: Predicate) -> Mask {
        self.predicates[predicate.index as usize] ^ predicate.invert
    }

    #[inline(always)]
    pub fn set_predicate(&mut self, predicate: Predicate, mask: Mask, values: Mask) {
        let bits = &mut self.predicates[predicate.index as usize];
        *bits = *bits & !mask | (values ^ predicate.invert) & mask;
    }

    /// The ramp of a row, if it is known to have one.
    #[inline(always)]
    pub fn ramp<W: Word>(&self, index: u32) -> Option<Ramp<W>> {
        let row = &W::rows(self)[index as usize];
        row.has_ramp.then_some(row.ramp)
    }

    /// The value of a narrow register, if all lanes are known to have the same.
    #[inline(always)]
    pub fn uniform(&self, register: Register) -> Option<u32> {
        let ramp = self.ramp(u32::index(register)?)?;
        ramp.is_uniform().then_some(ramp.at(0))
    }

    /// Gives all lanes new values.
    #[inline(always)]
    pub fn set_ramp<W: Word>(&mut self, index: u32, ramp: Ramp<W>) {
        let row = &mut W::rows_mut(self)[index as usize];
        (row.ramp, row.has_values, row.has_ramp) = (ramp, false, true);
    }

    /// Makes a row ready for [`Self::row`].
    #[inline(always)]
    pub fn write_out<W: Word>(&mut self, index: u32) {
        let row = &mut W::rows_mut(self)[index as usize];
        if !row.has_values {
            row.write_out();
        }
    }

    /// The values of a row that has been written out.
    #[inline(always)]
    pub fn row<W: Word>(&self, index: u32) -> &[W; LANES] {
        let row = &W::rows(self)[index as usize];
        debug_assert!(row.has_values);
        &row.values
    }

    /// The values of any row.
    #[inline(always)]
    pub fn values<W: Word>(&mut self, index: u32) -> &[W; LANES] {
        self.write_out::<W>(index);
        self.row(index)
    }

    /// The values of a register that the linker has checked to be narrow.
    #[inline(always)]
    pub fn narrow(&mut self, register: Register) -> &[u32; LANES] {
        self.values(u32::index(register).expect("the register is narrow"))
    }

    /// The values of every narrow row that is more than a ramp.
    pub fn narrow_rows(&mut self) -> impl Iterator<Item = &mut [u32; LANES]> {
        self.narrow.iter_mut().filter(|row| !row.has_ramp).map(|row| &mut row.values)
    }

    /// A row for the caller to change in the lanes of `mask`, and in no others.
    #[inline(always)]
    pub fn row_mut<W: Word>(&mut self, index: u32, mask: Mask) -> &mut [W; LANES] {
        let row = &mut W::rows_mut(self)[index as usize];
        if mask != FULL && !row.has_values {
            row.write_out();
        }
        (row.has_values, row.has_ramp) = (true, false);
        &mut row.values
    }

    #[inline(always)]
    pub fn set_row<W: Word>(&mut self, index: u32, mask: Mask, values: [W; LANES]) {
        let row = self.row_mut(index, mask);
        if mask == FULL {
            *row = values;
        } else {
            for lane in 0..LANES {
                row[lane] = W::blend(mask & 1 << lane != 0, values[lane], row[lane]);
            }
        }
    }

    /// Gives every lane its value at the start of a kernel, and looks for a ramp in them.
    pub fn preset(&mut self, register: Register, values: &[u64; LANES]) {
        fn find_ramp<W: Word>(row: &mut Row<W>) {
            if let Some(ramp) = Ramp::of(&row.values) {
                (row.ramp, row.has_ramp) = (ramp, true);
            }
        }
        self.set_all(register, FULL, values);
        match register {
            Register::Predicate(_) => {}
            Register::Narrow(index) => find_ramp(&mut self.narrow[index as usize]),
            Register::Wide(index) => find_ramp(&mut self.wide[index as usize]),
        }
    }

    /// Gives all lanes the same value.
    #[inline]
    pub fn fill(&mut self, register: Register, value: u64) {
        match register {
            Register::Predicate(_) => self.set_all(register, FULL, &[value; LANES]),
            Register::Narrow(index) => self.set_ramp(index, Ramp([value as u32; 3])),
            Register::Wide(index) => self.set_ramp(index, Ramp([value; 3])),
        }
    }

    /// One lane's value, of whatever kind of register.
    #[inline]
    pub fn get(&self, register: Register, lane: usize) -> u64 {
        match register {
            Register::Predicate(predicate) => (self.test(predicate) >> lane & 1).into(),
            Register::Narrow(index) => self.narrow[index as usize].get(lane).into(),
            Register::Wide(index) => self.wide[index as usize].get(lane),
        }
    }

    #[inline]
    pub fn set(&mut self, register: Register, lane: usize, value: u64) {
        match register {
            Register::Predicate(predicate) => {
                self.set_predicate(predicate, 1 << lane, (value as Mask) << lane)
            }
            Register::Narrow(index) => self.row_mut(index, 1 << lane)[lane] = value as u32,
            Register::Wide(index) => self.row_mut(index, 1 << lane)[lane] = value,
        }
    }

    /// Every lane's value, of whatever kind of register.
    #[inline]
    pub fn get_all(&self, register: Register) -> [u64; LANES] {
        match register {
            Register::Predicate(predicate) => {
                let holds = self.test(predicate);
                each_lane(|lane| (holds & 1 << lane != 0).into())
            }
            Register::Narrow(index) => self.narrow[index as usize].get_all(),
            Register::Wide(index) => self.wide[index as usize].get_all(),
        }
    }

    pub fn set_all(&mut self, register: Register, mask: Mask, values: &[u64; LANES]) {
        match register {
            Register::Predicate(predicate) => {
                self.set_predicate(predicate, mask, mask_where(|lane| values[lane] & 1 == 1))
            }
            Register::Narrow(index) => {
                self.set_row(index, mask, each_lane(|lane| values[lane] as u32))
            }
            Register::Wide(index) => self.set_row(index, mask, *values),
        }
    }
}

/// What a row holds: `u32` or `u64`.
pub trait Word:
    Copy
    + Default
    + PartialEq
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Into<u64>
    + Send
    + Sync
    + 'static
{
    /// The row of `register`, if it is of this width.
    fn index(register: Register) -> Option<u32>;
    fn rows(registers: &Registers) -> &[Row<Self>];
    fn rows_mut(registers: &mut Registers) -> &mut [Row<Self>];
    fn truncate(value: u64) -> Self;
    /// Chooses without a branch.
    fn blend(condition: bool, yes: Self, no: Self) -> Self;
}

macro_rules! word {
    ($word:ty, $variant:ident, $field:ident) => {
        impl Word for $word {
            fn index(register: Register) -> Option<u32> {
                if let Register::$variant(index) = register { Some(index) } else { None }
            }

            #[inline(always)]
            fn rows(registers: &Registers) -> &[Row<Self>] {
                &registers.$field
            }

            #[inline(always)]
            fn rows_mut(registers: &mut Registers) -> &mut [Row<Self>] {
                &mut registers.$field
            }

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn blend(condition: bool, yes: Self, no: Self) -> Self {
                no ^ (no ^ yes) & Self::from(condition).wrapping_neg()
            }
        }
    };
}

word!(u32, Narrow, narrow);
word!(u64, Wide, wide);
