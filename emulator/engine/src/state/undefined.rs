//! The undefined bits in a thread's registers and local memory.
//!
//! They come from unwritten memory, from a variable that was never set, from a division by zero,
//! from a lane that is absent from a shuffle, or from a product that is not complete. To hold some is
//! common and harmless: a compiler reads a structure's padding along with its fields, and half the
//! lanes of a warp reduction compute rubbish that nobody keeps. They become a mistake when they
//! have an effect.

use std::collections::HashMap;

use super::Buffer;
use crate::program::{Action, Pc, Site};
use crate::registers::{LANES, Mask, Predicate, Register, lanes, mask_where};

/// Where undefined bits came from.
#[derive(Clone, Copy)]
pub enum Origin {
    Unwritten(Read),
    /// A thread's own variable or array, with the instruction that first did more than move it.
    Unset {
        read: Option<Site>,
        is_in_memory: bool,
    },
    /// An integer division by zero.
    Quotient(Site),
    /// In the shuffle at `site`, lane `asker` read lane `absent`.
    Absent {
        site: Site,
        asker: u8,
        absent: u8,
        has_exited: bool,
    },
    /// A `wgmma` of this group that has not been waited for, with the instruction that first did more
    /// than move its sums.
    InFlight {
        site: Site,
        group: u32,
        read: Option<Site>,
    },
}

/// One lane's read of memory that nothing wrote.
#[derive(Clone, Copy)]
pub struct Read {
    pub site: Site,
    pub lane: u8,
    pub action: Action,
    pub size: u8,
    pub buffer: Buffer,
    /// The first unwritten byte.
    pub offset: usize,
}

/// Lanes that are inside an `if` whose condition was undefined.
pub struct TaintedBranch {
    pub lanes: Mask,
    pub taints: Taints,
    /// Where its arms meet, and the registers that they write.
    pub join: Pc,
    pub registers: Vec<Register>,
}

/// The undefined bits of one value, and where they came from. A value that has some is *tainted*.
#[derive(Clone, Copy)]
pub struct Taint {
    pub bits: u64,
    pub origin: Origin,
    pub severity: Severity,
}

/// How surely it is a mistake to store undefined bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// They may be padding, which it is no mistake to copy.
    Padding,
    /// They are a whole value, which has only been copied so far.
    Copied,
    Computed,
}

impl Taint {
    /// The same taint on other bits, if there are any.
    pub fn on(self, bits: u64) -> Option<Self> {
        (bits != 0).then_some(Self { bits, ..self })
    }

    /// The taint of a value that has been computed from this one, in who knows what way.
    pub fn spread(self) -> Self {
        Self { bits: u64::MAX, severity: Severity::Computed, ..self }
    }

    /// Notes that the instruction at `site` does more than move the value.
    pub fn used_at(mut self, site: Site) -> Self {
        if let Origin::Unset { read, .. } | Origin::InFlight { read, .. } = &mut self.origin {
            read.get_or_insert(site);
        }
        self
    }

    /// Whether it is that of mere sums of a `wgmma`, whose group `is_complete`.
    fn lands(self, is_complete: impl Fn(u32) -> bool) -> bool {
        self.severity != Severity::Computed
            && matches!(self.origin, Origin::InFlight { group, .. } if is_complete(group))
    }

    /// The taint of a value that has these two parts.
    pub fn merge(self, other: Self) -> Self {
        let worse = if other.severity > self.severity { other } else { self };
        Self { bits: self.bits | other.bits, ..worse }
    }
}

/// One for each lane.
pub type Taints = [Option<Taint>; LANES];

/// Where a thread keeps a value.
#[derive(Clone, Copy)]
pub enum Location {
    Register(Register),
    /// At most eight bytes of local memory.
    Local {
        address: u64,
        len: usize,
    },
}

/// All that is undefined in one warp.
#[derive(Default)]
pub struct Undefined {
    /// By [`key`], and how many are tainted.
    registers: Vec<Option<Box<Taints>>>,
    tainted: usize,
    /// By lane and address, each byte.
    pub local: HashMap<(usize, u64), Taint>,
    pub branches: Vec<TaintedBranch>,
    /// What the load or the division at hand has brought: the element, the lane, and the taint.
    pub loaded: Vec<(usize, usize, Taint)>,
    /// The bytes that the store at hand gives no value: the lane, and the offset from its address.
    pub blanks: Vec<(usize, usize)>,
    /// Where they came from, if they are more than padding.
    pub blanks_origin: Option<Origin>,
}

/// A condition and its negation are one register.
fn key(register: Register) -> usize {
    match register {
        Register::Predicate(Predicate { index, .. }) => 3 * index as usize,
        Register::Narrow(index) => 3 * index as usize + 1,
        Register::Wide(index) => 3 * index as usize + 2,
    }
}

impl Undefined {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.tainted == 0 && self.local.is_empty() && self.branches.is_empty()
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            *self = Self::default();
        }
    }

    /// The store at hand has been made.
    pub fn forget_blanks(&mut self) {
        self.blanks.clear();
        self.blanks_origin = None;
    }

    pub fn of(&self, register: Register) -> Option<&Taints> {
        self.registers.get(key(register))?.as_deref()
    }

    /// Notes that the lanes in `some` have given `register` a proper value.
    #[inline]
    pub fn define(&mut self, register: Register, some: Mask) {
        if let Some(slot) = self.registers.get_mut(key(register))
            && let Some(taints) = slot
        {
            lanes(some).for_each(|lane| taints[lane] = None);
            if taints.iter().all(Option::is_none) {
                (*slot, self.tainted) = (None, self.tainted - 1);
            }
        }
    }

    /// Notes that `register` holds a variable to which the lanes in `some` have given no value.
    pub fn unset(&mut self, register: Register, some: Mask) {
        let origin = Origin::Unset { read: None, is_in_memory: false };
        self.assign(register, some, |_| {
            Some(Taint { bits: u64::MAX, origin, severity: Severity::Copied })
        });
    }

    /// Gives `taint` to the lanes of `register` that have none.
    pub fn taint_the_rest(&mut self, register: Register, taint: Taint) {
        let had = self.of(register).map_or(0, |taints| mask_where(|lane| taints[lane].is_some()));
        self.assign(register, !had, |_| Some(taint));
    }

    /// Defines those sums of a `wgmma` in `register` whose group `is_complete`.
    pub fn land(&mut self, register: Register, is_complete: impl Fn(u32) -> bool) {
        if let Some(taints) = self.of(register) {
            let landed = mask_where(|lane| taints[lane].is_some_and(|it| it.lands(&is_complete)));
            self.define(register, landed);
        }
    }

    /// Defines those sums in all registers and in local memory, since they may have been moved.
    pub fn land_all(&mut self, is_complete: impl Fn(u32) -> bool) {
        for index in 0..self.registers.len().div_ceil(3) as u32 {
            self.land(Register::Narrow(index), &is_complete);
            self.land(Register::Wide(index), &is_complete);
        }
        self.local.retain(|_, taint| !taint.lands(&is_complete));
    }

    /// Replaces the taints of `register` in the lanes of `some`.
    pub fn assign(
        &mut self,
        register: Register,
        some: Mask,
        taint: impl Fn(usize) -> Option<Taint>,
    ) {
        if lanes(some).any(|lane| taint(lane).is_some()) {
            self.registers.resize(self.registers.len().max(key(register) + 1), None);
            let slot = &mut self.registers[key(register)];
            self.tainted += usize::from(slot.is_none());
            let taints = slot.get_or_insert_default();
            lanes(some).for_each(|lane| taints[lane] = taint(lane));
        } else {
            self.define(register, some);
        }
    }

    pub fn get(&self, location: Location, lane: usize) -> Option<Taint> {
        match location {
            Location::Register(register) => self.of(register)?[lane],
            Location::Local { address, len } => (0..len as u64)
                .filter_map(|at| {
                    let byte = self.local.get(&(lane, address.wrapping_add(at)))?;
                    byte.on(byte.bits << (8 * at))
                })
                .reduce(Taint::merge),
        }
    }

    pub fn put(&mut self, location: Location, lane: usize, taint: Option<Taint>) {
        match location {
            Location::Register(register) => self.assign(register, 1 << lane, |_| taint),
            Location::Local { .. } if taint.is_none() && self.local.is_empty() => {}
            Location::Local { address, len } => {
                for at in 0..len as u64 {
                    let key = (lane, address.wrapping_add(at));
                    match taint.and_then(|taint| taint.on(taint.bits >> (8 * at) & 0xFF)) {
                        Some(byte) => self.local.insert(key, byte),
                        None => self.local.remove(&key),
                    };
                }
            }
        }
    }
}
