//! What the lanes of a warp do together: shuffles, votes, matches, reductions and `__syncwarp`.
//!
//! A lane waits until every live lane in its member mask has reached a collective of the same kind
//! with the same mask. That need not be the same instruction.

use std::array;

use super::{Meaning, exactly, require, step, take_type};
use crate::machine::link::{Decoded, Linker, Refusal};
use crate::machine::observe::sync;
use crate::machine::program::{End, Site};
use crate::machine::registers::{LANES, Mask, Register, first_lane, lanes, mask_where};
use crate::machine::run::{Context, Group};
use crate::ptx::{Modifiers, Operand, Type};

pub struct Collective {
    kind: Kind,
    pub site: Site,
    pub members: Register,
    /// What each lane contributes; then, for a shuffle, which lane it asks for and the bounds.
    sources: [Register; 3],
    results: [Register; 2],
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
    let results = linker.destinations(result, [result_type, Type::Pred])?;
    Ok(Meaning::End(End::Collective(Box::new(Collective {
        kind,
        site: linker.site(),
        members,
        sources,
        results,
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
        for (members, lanes) in self.partition(collective.members, group.lanes) {
            let members = members as Mask;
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
        let mut values = self.warp.registers.get_all(first.sources[0]);
        for &(other, some) in &parties[1..] {
            lanes(some)
                .for_each(|lane| values[lane] = self.warp.registers.get(other.sources[0], lane));
        }
        for &(collective, some) in parties {
            let (results, flags) = match first.kind {
                Kind::Shuffle(direction) => {
                    self.shuffle(collective, direction, some, present, &values)
                }
                Kind::MatchAny => {
                    (values.map(|own| (present & mask_where(|lane| values[lane] == own)).into()), 0)
                }
                kind => {
                    let (result, flags) = kind.combine(present, &values);
                    ([result.into(); LANES], flags)
                }
            };
            let [result, flag] = collective.results;
            if !matches!(first.kind, Kind::Shuffle(_)) {
                self.warp.undefined.set(result, some, 0);
            }
            self.warp.registers.set_all(result, some, &results);
            if let Register::Predicate(flag) = flag {
                self.warp.registers.set_predicate(flag, some, flags);
            }
        }
    }

    /// Each lane's result, and the lanes whose source was within bounds.
    fn shuffle(
        &mut self,
        collective: &Collective,
        direction: Direction,
        some: Mask,
        present: Mask,
        values: &[u64; LANES],
    ) -> ([u64; LANES], Mask) {
        let [_, asked, bounds] =
            collective.sources.map(|source| self.warp.registers.get_all(source));
        let mut valid = 0;
        let sources: [usize; LANES] = array::from_fn(|lane| {
            let (own, asked, clamp, segment) = (
                lane as i32,
                asked[lane] as i32 & 31,
                bounds[lane] as i32 & 31,
                bounds[lane] as i32 >> 8 & 31,
            );
            let limit = own & segment | clamp & !segment;
            let source = match direction {
                Direction::Up => own - asked,
                Direction::Down => own + asked,
                Direction::Butterfly => own ^ asked,
                Direction::Index => own & segment | asked & !segment,
            };
            let is_valid =
                if direction == Direction::Up { source >= limit } else { source <= limit };
            valid |= Mask::from(is_valid) << lane;
            if is_valid { source as usize % LANES } else { lane }
        });
        self.trace_shuffle(
            collective.site,
            [collective.sources[0], collective.results[0]],
            some,
            present,
            &sources,
        );
        // Hardware leaves a value from an absent lane undefined. In practice it is zero.
        (sources.map(|source| if present >> source & 1 == 1 { values[source] } else { 0 }), valid)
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
