//! What the lanes of a warp do together: shuffles, votes, matches, reductions and `__syncwarp`.
//!
//! A lane waits until every live lane in its member mask has reached a collective of the same kind
//! with the same mask. That need not be the same instruction.

use super::{Meaning, exactly, require, step, take_type};
use crate::machine::link::{Decoded, Linker, Refusal};
use crate::machine::observe::sync;
use crate::machine::program::{End, Site};
use crate::machine::registers::{
    FULL, LANES, Mask, Predicate, Register, Word, each_lane, first_lane, lanes, mask_where,
};
use crate::machine::run::{Context, Group};
use crate::ptx::{Modifiers, Operand, Type};

pub struct Collective {
    kind: Kind,
    pub site: Site,
    pub members: Register,
    /// What each lane contributes; then, for a shuffle, which lane it asks for and the bounds.
    sources: [Register; 3],
    result: Register,
    flag: Predicate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Sync,
    Shuffle(Direction),
    All,
    Any,
    Uniform,
    Ballot,
    MatchAny,
    MatchAll,
    Reduce(Reduction),
    Elect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reduction {
    Add,
    And,
    Or,
    Xor,
    /// Values are compared after flipping these bits, which covers both extremes and both signs.
    Least(u32),
}

/// Resolves the operands of `kind`. The last of `operands` is the member mask.
fn collective(
    linker: &mut Linker,
    words: &mut Modifiers,
    kind: Kind,
    types: [Type; 2],
    result: &Operand,
    operands: &[Operand],
) -> Decoded<Meaning> {
    require(words, "sync")?;
    let [source_type, result_type] = types;
    let arity = match kind {
        Kind::Sync | Kind::Elect => 0,
        Kind::Shuffle(_) => 3,
        _ => 1,
    };
    let Some((members, given)) = operands.split_last().filter(|(_, given)| given.len() == arity)
    else {
        return Err(Refusal::Operands);
    };
    let members = linker.source(members, Type::B32)?;
    let mut sources = [members; 3];
    for (source, operand) in sources.iter_mut().zip(given) {
        *source = linker.source(operand, source_type)?;
    }
    let [result, Register::Predicate(flag)] =
        linker.destinations(result, [result_type, Type::Pred])?
    else {
        return Err(Refusal::Operands);
    };
    let is_narrow = |register: &Register| matches!(register, Register::Narrow(_));
    if !is_narrow(&members)
        || matches!(kind, Kind::Shuffle(_)) && !sources.iter().chain([&result]).all(is_narrow)
    {
        return Err(Refusal::Operands);
    }
    Ok(Meaning::End(End::Collective(Box::new(Collective {
        kind,
        site: linker.site(),
        members,
        sources,
        result,
        flag,
    }))))
}

/// A collective whose first operand is its result.
fn with_result(
    linker: &mut Linker,
    words: &mut Modifiers,
    kind: Kind,
    types: [Type; 2],
    operands: &[Operand],
) -> Decoded<Meaning> {
    let (result, operands) = operands.split_first().ok_or(Refusal::Operands)?;
    collective(linker, words, kind, types, result, operands)
}

pub fn sync_warp(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    collective(linker, words, Kind::Sync, [Type::B32; 2], &Operand::Sink, operands)
}

pub fn shuffle(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    require(words, "b32")?;
    let direction =
        match words.take_any(&["up", "down", "bfly", "idx"]).ok_or(Refusal::Unsupported)? {
            "up" => Direction::Up,
            "down" => Direction::Down,
            "bfly" => Direction::Butterfly,
            _ => Direction::Index,
        };
    with_result(linker, words, Kind::Shuffle(direction), [Type::B32; 2], operands)
}

pub fn vote(linker: &mut Linker, words: &mut Modifiers, operands: &[Operand]) -> Decoded<Meaning> {
    let ty = take_type(words)?;
    let kind = match (words.take_any(&["all", "any", "uni", "ballot"]), ty) {
        (Some("all"), Type::Pred) => Kind::All,
        (Some("any"), Type::Pred) => Kind::Any,
        (Some("uni"), Type::Pred) => Kind::Uniform,
        (Some("ballot"), Type::B32) => Kind::Ballot,
        _ => return Err(Refusal::Unsupported),
    };
    with_result(linker, words, kind, [Type::Pred, ty], operands)
}

pub fn matching(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    let (kind, ty) = match (words.take_any(&["any", "all"]), take_type(words)?) {
        (Some("any"), ty @ (Type::B32 | Type::B64)) => (Kind::MatchAny, ty),
        (Some("all"), ty @ (Type::B32 | Type::B64)) => (Kind::MatchAll, ty),
        _ => return Err(Refusal::Unsupported),
    };
    with_result(linker, words, kind, [ty, Type::B32], operands)
}

pub fn reduce(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    let ty @ (Type::B32 | Type::U32 | Type::S32) = take_type(words)? else {
        return Err(Refusal::Unsupported);
    };
    let sign = u32::from(ty.is_signed()) << 31;
    let reduction = match words
        .take_any(&["add", "and", "or", "xor", "min", "max"])
        .ok_or(Refusal::Unsupported)?
    {
        "add" => Reduction::Add,
        "and" => Reduction::And,
        "or" => Reduction::Or,
        "xor" => Reduction::Xor,
        "min" => Reduction::Least(sign),
        _ => Reduction::Least(!sign),
    };
    with_result(linker, words, Kind::Reduce(reduction), [ty; 2], operands)
}

pub fn elect(linker: &mut Linker, words: &mut Modifiers, operands: &[Operand]) -> Decoded<Meaning> {
    with_result(linker, words, Kind::Elect, [Type::B32; 2], operands)
}

pub fn active_mask(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    require(words, "b32")?;
    let [result] = exactly(operands)?;
    let result = linker.destination(result, Type::B32)?;
    step(move |cx, mask| {
        cx.warp.registers.set_all(result, mask, &[mask.into(); LANES]);
        Ok(())
    })
}

/// Lanes that meet, from one instruction.
type Party<'a> = (&'a Collective, Mask);

impl<'a> Context<'a> {
    pub fn join_collective(&mut self, collective: &Collective, group: Group) {
        let next = self.grid.program.blocks[group.pc as usize].next;
        let mut left = group.lanes;
        while left != 0 {
            let masks = self.warp.registers.narrow(collective.members);
            let members = masks[first_lane(left)];
            let all_agree = masks.iter().fold(0, |bits, mask| bits | mask ^ members) == 0;
            let lanes =
                if all_agree { left } else { left & mask_where(|lane| masks[lane] == members) };
            left &= !lanes;
            if lanes & !members != 0 {
                sync::caller_left_out(self, collective.site, members, lanes & !members);
            }
            if members & self.warp.live & !lanes == 0 {
                self.meet(&[(collective, lanes)], members);
                self.warp.ready.push(Group { lanes, pc: next, ..group });
            } else {
                self.warp.waiting.push(Group { lanes, ..group });
            }
        }
        self.settle_collectives();
    }

    /// Completes each collective whose members have all arrived or exited.
    pub fn settle_collectives(&mut self) {
        let mut index = 0;
        while let Some(group) = self.warp.waiting.get(index) {
            index += 1;
            let Some((first, members)) = self.collective_at(group) else { continue };
            let party = |group: &Group| {
                let (other, mask) = self.collective_at(group)?;
                (other.kind == first.kind && mask == members).then_some((other, group.lanes))
            };
            let present =
                self.warp.waiting.iter().filter_map(party).fold(0, |all, (_, lanes)| all | lanes);
            if members & self.warp.live & !present == 0 {
                let parties: Vec<_> = self.warp.waiting.iter().filter_map(party).collect();
                self.meet(&parties, members);
                self.warp.resume_where(self.grid, |group| group.lanes & present != 0);
                index = 0;
            }
        }
    }

    /// The collective at which `group` waits, and its member mask.
    fn collective_at(&self, group: &Group) -> Option<(&'a Collective, Mask)> {
        let End::Collective(collective) = &self.grid.program.blocks[group.pc as usize].end else {
            return None;
        };
        Some((
            collective,
            self.warp.registers.get(collective.members, first_lane(group.lanes)) as Mask,
        ))
    }

    fn meet(&mut self, parties: &[Party], members: Mask) {
        let (first, present) =
            (parties[0].0, parties.iter().fold(0, |all, (_, lanes)| all | lanes));
        self.core.observer.lanes_met(self.grid, self.warp, first.site, members, present);
        if first.kind == Kind::Sync {
            return self.core.observer.warp_synchronised(self.warp, present);
        }
        if let Kind::Shuffle(direction) = first.kind {
            return self.shuffle(parties, direction, present);
        }
        let mut values = self.warp.registers.get_all(first.sources[0]);
        for &(other, some) in &parties[1..] {
            lanes(some)
                .for_each(|lane| values[lane] = self.warp.registers.get(other.sources[0], lane));
        }
        let (results, flags) = if first.kind == Kind::MatchAny {
            (each_lane(|own| (present & mask_where(|lane| values[lane] == values[own])).into()), 0)
        } else {
            let (result, flags) = first.kind.combine(present, &values);
            ([result.into(); LANES], flags)
        };
        for &(collective, some) in parties {
            self.warp.undefined.set(collective.result, some, 0);
            self.warp.registers.set_all(collective.result, some, &results);
            self.warp.registers.set_predicate(collective.flag, some, flags);
        }
    }

    fn shuffle(&mut self, parties: &[Party], direction: Direction, present: Mask) {
        // Hardware leaves the value of an absent lane undefined. In practice it is zero.
        let mut values = [0; LANES];
        for &(collective, some) in parties {
            let own = self.warp.registers.narrow(collective.sources[0]);
            values = if some == FULL {
                *own
            } else {
                each_lane(|lane| Word::blend(some & 1 << lane != 0, own[lane], values[lane]))
            };
        }
        for &(collective, some) in parties {
            let registers = &mut self.warp.registers;
            let (sources, valid) = direction.sources(
                registers.narrow(collective.sources[1]),
                registers.narrow(collective.sources[2]),
            );
            if let Register::Narrow(result) = collective.result {
                registers.set_row(
                    result,
                    some,
                    each_lane(|lane| values[sources[lane] as usize % LANES]),
                );
            }
            registers.set_predicate(collective.flag, some, valid);
            self.trace_shuffle(
                collective.site,
                [collective.sources[0], collective.result],
                some,
                present,
                &sources,
            );
        }
    }
}

impl Direction {
    /// The lane that each lane reads, and the lanes for which that is not merely themselves
    /// because the one that they asked for is out of bounds.
    fn sources(self, asked: &[u32; LANES], bounds: &[u32; LANES]) -> ([u32; LANES], Mask) {
        let segment = |lane: usize| bounds[lane] as i32 >> 8 & 31;
        let limits = each_lane(|lane| {
            lane as i32 & segment(lane) | bounds[lane] as i32 & 31 & !segment(lane)
        });
        let asked = |lane: usize| asked[lane] as i32 & 31;
        let wanted = match self {
            Self::Up => each_lane(|lane| lane as i32 - asked(lane)),
            Self::Down => each_lane(|lane| lane as i32 + asked(lane)),
            Self::Butterfly => each_lane(|lane| lane as i32 ^ asked(lane)),
            Self::Index => {
                each_lane(|lane| lane as i32 & segment(lane) | asked(lane) & !segment(lane))
            }
        };
        // Going up, the limit is a lower one; flipping all bits reverses the comparison.
        let flip = if self == Self::Up { -1 } else { 0 };
        let is_valid = |lane: usize| wanted[lane] ^ flip <= limits[lane] ^ flip;
        (
            each_lane(|lane| Word::blend(is_valid(lane), wanted[lane] as u32, lane as u32)),
            mask_where(is_valid),
        )
    }
}

impl Kind {
    /// The result that every lane gets, and the lanes whose second result is true.
    fn combine(self, present: Mask, values: &[u64; LANES]) -> (u32, Mask) {
        let votes = || present & mask_where(|lane| values[lane] & 1 == 1);
        let all = lanes(present).map(|lane| values[lane] as u32);
        let result = match self {
            Self::All => (votes() == present).into(),
            Self::Any => (votes() != 0).into(),
            Self::Uniform => (votes() == 0 || votes() == present).into(),
            Self::Ballot => votes(),
            Self::Reduce(Reduction::Add) => all.fold(0, u32::wrapping_add),
            Self::Reduce(Reduction::And) => all.fold(!0, |a, b| a & b),
            Self::Reduce(Reduction::Or) => all.fold(0, |a, b| a | b),
            Self::Reduce(Reduction::Xor) => all.fold(0, |a, b| a ^ b),
            Self::Reduce(Reduction::Least(flip)) => {
                all.fold(!0, |least, value| least.min(value ^ flip)) ^ flip
            }
            Self::Elect => return (first_lane(present) as u32, 1 << first_lane(present)),
            Self::MatchAll
                if lanes(present).all(|lane| values[lane] == values[first_lane(present)]) =>
            {
                return (present, present);
            }
            Self::MatchAll | Self::MatchAny | Self::Shuffle(_) | Self::Sync => 0,
        };
        (result, 0)
    }
}
