//! Barriers that live in a 64-bit word of shared memory.

use crate::isa::{MbarrierOp, Scope};
use crate::program::{Action, Mbarrier, Site, Touch};
use crate::ptx::Space;
use crate::registers::{LANES, Mask, Register, lanes};
use crate::run::Context;
use crate::state::{Awaited, Flow};

/// The fields of the word. PTX leaves their layout open.
#[derive(Clone, Copy)]
struct State {
    phase: u64,
    /// The arrivals that each phase needs, and those that this one still lacks.
    expected: u64,
    pending: u64,
    /// The bytes that asynchronous operations have yet to move.
    bytes: u64,
}

impl State {
    const BITS: u32 = 21;
    const FIELD: u64 = (1 << Self::BITS) - 1;

    fn decode(word: u64) -> Self {
        let [bytes, pending, expected, phase] =
            [0, 1, 2, 3].map(|field| word >> (field * Self::BITS) & Self::FIELD);
        Self { phase, expected, pending, bytes }
    }

    /// Begins the next phase if this one is complete.
    fn encode(mut self) -> u64 {
        if (self.pending | self.bytes) & Self::FIELD == 0 {
            (self.phase, self.pending) = (self.phase ^ 1, self.expected);
        }
        [self.phase, self.expected, self.pending, self.bytes]
            .into_iter()
            .fold(0, |word, field| word << Self::BITS | field & Self::FIELD)
    }

    /// The bytes that have yet to come. Too many make it negative.
    fn lacking_bytes(self) -> i64 {
        let unused = u64::BITS - Self::BITS;
        (self.bytes << unused) as i64 >> unused
    }

    fn arrive(self, count: u64) -> Self {
        Self { pending: self.pending.wrapping_sub(count), ..self }
    }

    fn expect(self, bytes: u64) -> Self {
        Self { bytes: self.bytes.wrapping_add(bytes), ..self }
    }
}

/// From the word and the instruction's operand: the new word, and the instruction's result.
fn apply(operator: MbarrierOp, word: u64, operand: u64) -> (u64, u64) {
    let state = State::decode(word);
    match operator {
        MbarrierOp::Init => {
            (State { phase: 0, expected: operand, pending: operand, bytes: 0 }.encode(), 0)
        }
        MbarrierOp::Invalidate => (0, 0),
        MbarrierOp::ExpectBytes => (state.expect(operand).encode(), 0),
        MbarrierOp::CompleteBytes => (state.expect(operand.wrapping_neg()).encode(), 0),
        MbarrierOp::Arrive { drops, expects_bytes } => {
            let (count, bytes) = if expects_bytes { (1, operand) } else { (operand, 0) };
            let expected = state.expected.wrapping_sub(if drops { count } else { 0 });
            (State { expected, ..state.expect(bytes).arrive(count) }.encode(), word)
        }
        MbarrierOp::Test { by_parity } => {
            let awaited = if by_parity { operand & 1 } else { State::decode(operand).phase };
            (word, (state.phase != awaited).into())
        }
    }
}

/// Whether a phase lies between two values of the word.
fn completes(old: u64, new: u64) -> bool {
    State::decode(old).phase != State::decode(new).phase
}

impl Context<'_> {
    pub(super) fn mbarrier(&mut self, mbarrier: &Mbarrier, mask: Mask) -> Flow {
        let &Mbarrier { operator, address, ref touch, operand, result } = mbarrier;
        let action = touch.action;
        if action == Action::Update {
            self.fence(mask, Scope::Device);
        }
        let addresses = self.addresses(address, touch.space);
        // The lanes whose test succeeds, and those of them that find an odd phase.
        let (mut passed, mut odd) = (0, 0);
        self.access(touch, mask, &addresses, &mut |warp, cells| {
            let mut changed = 0;
            for lane in lanes(cells.lanes) {
                let old = cells.load(lane, 0, 8);
                let (word, answer) = apply(operator, old, warp.registers.get(operand, lane));
                changed |= Mask::from(action == Action::Store || completes(old, word)) << lane;
                if action.writes() {
                    cells.store(lane, 0, 8, word);
                }
                if let Some(result) = result {
                    warp.registers.set(result, lane, answer);
                }
                if action == Action::Load {
                    let state = State::decode(word);
                    warp.awaited = (answer == 0).then(|| Awaited {
                        site: touch.site,
                        lanes: cells.lanes,
                        address: addresses[lane] as u32,
                        arrivals: state.pending,
                        bytes: state.lacking_bytes(),
                    });
                    warp.dozing &= !((answer as Mask) << lane);
                    passed |= (answer as Mask) << lane;
                    odd |= (state.phase as Mask) << lane;
                }
            }
            warp.polls += u32::from(action == Action::Load && passed & cells.lanes == 0);
            changed
        })?;
        lanes(passed)
            .for_each(|lane| self.land_bulk_loads(addresses[lane], (odd >> lane & 1).into()));
        Ok(())
    }

    pub(super) fn pending_count(&mut self, result: Register, token: Register, mask: Mask) {
        let counts = self.warp.registers.get_all(token).map(|word| State::decode(word).pending);
        self.warp.registers.set_all(result, mask, &counts);
    }

    /// Tells the mbarrier at `address` that a lane has moved `bytes` of those that it expects.
    /// Returns the parity of the phase that they count for.
    pub(super) fn complete_bytes(
        &mut self,
        site: Site,
        lane: usize,
        address: u64,
        bytes: u64,
    ) -> Flow<u64> {
        let touch = Touch {
            scope: Some(Scope::Device),
            has_phases: true,
            ..Touch::plain(site, Some(Space::Shared), 8, Action::Update)
        };
        let complete = |word| apply(MbarrierOp::CompleteBytes, word, bytes).0;
        self.fence(1 << lane, Scope::Device);
        let mut old = 0;
        self.access(&touch, 1 << lane, &[address; LANES], &mut |_, cells| {
            old = cells.update(lane, 0, 8, &complete);
            Mask::from(completes(old, complete(old))) << lane
        })?;
        Ok(State::decode(old).phase)
    }
}
