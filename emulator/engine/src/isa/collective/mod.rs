//! What the lanes of a warp do together: shuffles, votes, matches, reductions and `__syncwarp`.

mod meeting;
mod shuffle;

use shuffle::Direction;

use super::{Meaning, exactly, require, require_any, step, take_type};
use crate::link::{Decoded, Linker, Refusal};
use crate::program::{End, Site};
use crate::ptx::{Modifiers, Operand, Type};
use crate::registers::{LANES, Predicate, Register};

pub struct Collective {
    kind: Kind,
    pub site: Site,
    pub members: Register,
    /// Before `sm_70` there need be no mask: the members are whichever lanes come together.
    is_maskless: bool,
    /// What each lane contributes; then, for a shuffle, which lane it asks for and the bounds.
    sources: [Register; 3],
    result: Register,
    flag: Predicate,
}

impl Collective {
    /// Whether lanes pass values to one another, as they do in a reduction too.
    pub fn is_shuffle(&self) -> bool {
        matches!(self.kind, Kind::Shuffle(_) | Kind::Reduce(_))
    }

    /// Whether lanes learn which of them agree, as they do in a match too.
    pub fn is_vote(&self) -> bool {
        !self.is_shuffle() && !matches!(self.kind, Kind::Sync | Kind::Elect)
    }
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
    let is_maskless = !words.take("sync");
    if is_maskless && linker.architecture() >= 70 {
        return Err(Refusal::Unsupported);
    }
    let [source_type, result_type] = types;
    let arity = match kind {
        Kind::Sync | Kind::Elect => 0,
        Kind::Shuffle(_) => 3,
        _ => 1,
    };
    let (given, members) = match operands.split_at_checked(arity) {
        Some((given, [])) if is_maskless => (given, linker.destination(&Operand::Sink, Type::B32)?),
        Some((given, [members])) if !is_maskless => (given, linker.source(members, Type::B32)?),
        _ => return Err(Refusal::Operands),
    };
    let mut sources = [members; 3];
    for (source, operand) in sources.iter_mut().zip(given) {
        *source = linker.source(operand, source_type)?;
    }
    let [result, Register::Predicate(flag)] =
        linker.destinations(result, [result_type, Type::Pred])?
    else {
        return Err(Refusal::Operands);
    };
    let site = linker.site();
    let collective = Collective { kind, site, members, is_maskless, sources, result, flag };
    Ok(Meaning::End(End::Collective(Box::new(collective))))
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
    let direction = match require_any(words, &["up", "down", "bfly", "idx"])? {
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
    let reduction = match require_any(words, &["add", "and", "or", "xor", "min", "max"])? {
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
