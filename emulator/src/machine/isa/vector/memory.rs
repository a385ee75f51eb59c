//! Loads and stores of 32-bit and 64-bit words, when all lanes stay within one buffer.

use super::Simd;
use crate::machine::link::Address;
use crate::machine::observe::Run;
use crate::machine::program::Op;
use crate::machine::registers::{FULL, LANES, Mask, Register, Word, first_lane, lanes};
use crate::machine::run::{Context, Touch, Window};
use crate::ptx::Space;

const HALF: usize = LANES / 2;

/// A faster form of the load `general`, which it falls back on.
pub fn load(touch: Touch, address: Address, results: &[Register], general: Op) -> Op {
    specialise::<false>(touch, address, results, general)
}

/// A faster form of the store `general`, which it falls back on.
pub fn store(touch: Touch, address: Address, sources: &[Register], general: Op) -> Op {
    specialise::<true>(touch, address, sources, general)
}

fn specialise<const STORES: bool>(
    touch: Touch,
    address: Address,
    rows: &[Register],
    general: Op,
) -> Op {
    let Some(simd) =
        Simd::detect().filter(|_| !matches!(touch.space, Some(Space::Local | Space::Param)))
    else {
        return general;
    };
    if let Some(plan) = Plan::<u32, u32>::new(touch, address, rows) {
        plan.compile::<STORES>(simd, general)
    } else if let Some(plan) = Plan::<u32, u64>::new(touch, address, rows) {
        plan.compile::<STORES>(simd, general)
    } else if let Some(plan) = Plan::<u64, u32>::new(touch, address, rows) {
        plan.compile::<STORES>(simd, general)
    } else if let Some(plan) = Plan::<u64, u64>::new(touch, address, rows) {
        plan.compile::<STORES>(simd, general)
    } else {
        general
    }
}

/// An access with addresses of type `A` to vectors of `W`.
struct Plan<A, W> {
    touch: Touch,
    base: u32,
    offset: A,
    rows: Vec<u32>,
    words: std::marker::PhantomData<W>,
}

/// Sixteen lanes that use one word, or consecutive words. Most accesses are two of these.
#[derive(Clone, Copy)]
struct Half {
    address: u64,
    is_broadcast: bool,
}

impl<A: Word, W: Word> Plan<A, W> {
    const SIZE: u64 = size_of::<W>() as u64;

    fn new(touch: Touch, address: Address, rows: &[Register]) -> Option<Self> {
        let rows: Vec<_> = rows.iter().map(|&row| W::index(row)).collect::<Option<_>>()?;
        let (base, offset) = (A::index(address.base)?, A::truncate(address.offset));
        (touch.size == rows.len() * size_of::<W>()).then_some(Self {
            touch,
            base,
            offset,
            rows,
            words: std::marker::PhantomData,
        })
    }

    fn compile<const STORES: bool>(self, simd: Simd, general: Op) -> Op {
        simd.compile(
            #[inline(always)]
            move |cx, mask| {
                let is_done =
                    mask == FULL && self.rows.len() == 1 && self.by_halves::<STORES>(cx).is_some()
                        || !cx.core.observer.watches_memory
                            && self.by_lanes::<STORES>(cx, mask).is_some();
                if is_done { Ok(()) } else { general(cx, mask) }
            },
        )
    }

    #[inline(always)]
    fn add(base: A, offset: u64) -> u64 {
        A::truncate(base.into().wrapping_add(offset)).into()
    }

    #[inline(always)]
    fn half(&self, bases: &[A; HALF]) -> Option<Half> {
        let (mut is_broadcast, mut is_consecutive) = (true, true);
        for (lane, &base) in bases.iter().enumerate() {
            is_broadcast &= base == bases[0];
            is_consecutive &= base == A::truncate(Self::add(bases[0], lane as u64 * Self::SIZE));
        }
        (is_broadcast | is_consecutive)
            .then_some(Half { address: Self::add(bases[0], self.offset.into()), is_broadcast })
    }

    #[inline(always)]
    fn by_halves<const STORES: bool>(&self, cx: &mut Context) -> Option<()> {
        let (bases, _) = cx.warp.registers.row::<A>(self.base).as_chunks();
        let halves = [self.half(&bases[0])?, self.half(&bases[1])?];
        let window = cx.window(&self.touch, halves[0].address)?;
        for Half { address, is_broadcast } in halves {
            let len = if is_broadcast { Self::SIZE } else { Self::SIZE * HALF as u64 };
            if !window.holds(address, len) || address % Self::SIZE != 0 || STORES && is_broadcast {
                return None;
            }
        }
        let (is_watched, mut changed) = (cx.core.observer.watches_memory, 0);
        let (row, _) = cx.warp.registers.row_mut::<W>(self.rows[0]).as_chunks_mut::<HALF>();
        for (index, (half, values)) in halves.iter().zip(row).enumerate() {
            let host = (half.address - window.start + window.host) as *mut [W; HALF];
            // SAFETY: the window holds these bytes, and they are aligned.
            unsafe {
                if STORES {
                    if is_watched {
                        let old = host.read();
                        (0..HALF).for_each(|lane| {
                            changed |=
                                Mask::from(old[lane] != values[lane]) << (index * HALF + lane)
                        });
                    }
                    host.write(*values);
                } else if half.is_broadcast {
                    *values = [host.cast::<W>().read(); HALF];
                } else {
                    *values = host.read();
                }
            }
        }
        if is_watched {
            self.observe(cx, &window, halves, changed);
        }
        Some(())
    }

    #[inline(always)]
    fn observe(&self, cx: &mut Context, window: &Window, [low, high]: [Half; 2], changed: Mask) {
        let run = |half: Half, lane: usize, count: usize| {
            Run::new(lane, count, half.address - window.start, half.is_broadcast)
        };
        let step = if low.is_broadcast { 0 } else { Self::SIZE * HALF as u64 };
        if low.is_broadcast == high.is_broadcast && low.address + step == high.address {
            cx.observe(&self.touch, window, &[run(low, 0, LANES)], changed, false);
        } else {
            cx.observe(
                &self.touch,
                window,
                &[run(low, 0, HALF), run(high, HALF, HALF)],
                changed,
                false,
            );
        }
    }

    #[inline(always)]
    fn by_lanes<const STORES: bool>(&self, cx: &mut Context, mask: Mask) -> Option<()> {
        let size = self.touch.size as u64;
        let mut bases = *cx.warp.registers.row::<A>(self.base);
        let first = bases[first_lane(mask)];
        if mask != FULL {
            // Idle lanes borrow a valid address, so that the loops below need no condition.
            (0..LANES).for_each(
                #[inline(always)]
                |lane| bases[lane] = A::blend(mask & 1 << lane != 0, bases[lane], first),
            );
        }
        let window = cx.window(&self.touch, Self::add(first, self.offset.into()))?;
        let (last, shift) =
            (window.len.checked_sub(size)?, self.offset.into().wrapping_sub(window.start));
        let (mut offsets, mut is_valid) = (
            [A::default(); LANES],
            size_of::<A>() == 8 || window.start + window.len <= u32::MAX.into(),
        );
        for lane in 0..LANES {
            offsets[lane] = A::truncate(Self::add(bases[lane], shift));
            is_valid &= (offsets[lane].into() <= last) & (offsets[lane].into() & (size - 1) == 0);
        }
        if !is_valid || window.start & (size - 1) != 0 {
            return None;
        }
        for (index, &row) in self.rows.iter().enumerate() {
            let host =
                |lane: usize| ((window.host + offsets[lane].into()) as *mut W).wrapping_add(index);
            if STORES {
                let values = cx.warp.registers.row::<W>(row);
                // SAFETY: the window holds every lane's vector, and each is aligned.
                lanes(mask).for_each(
                    #[inline(always)]
                    |lane| unsafe { host(lane).write(values[lane]) },
                );
            } else {
                let mut values = [W::default(); LANES];
                // SAFETY: as above.
                (0..LANES).for_each(
                    #[inline(always)]
                    |lane| values[lane] = unsafe { host(lane).read() },
                );
                cx.warp.registers.set_row(row, mask, values);
            }
        }
        Some(())
    }
}
