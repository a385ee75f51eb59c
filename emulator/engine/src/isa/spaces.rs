//! Instructions that convert addresses between state spaces, or ask where one points.

use super::moves::{self, add_constant};
use super::{Meaning, exactly, require_any, step, take_type};
use crate::layout::{self, SharedAddress};
use crate::link::{Address, Decoded, Linker, Refusal};
use crate::memory::Kind;
use crate::ptx::{Modifiers, Operand, Space, Type};
use crate::registers::lanes;

fn take_space(words: &mut Modifiers) -> Decoded<Space> {
    words.take_with(Space::named).ok_or(Refusal::Unsupported)
}

pub fn cvta(linker: &mut Linker, words: &mut Modifiers, operands: &[Operand]) -> Decoded<Meaning> {
    let (space, ty, [result, source]) = (take_space(words)?, take_type(words)?, exactly(operands)?);
    let address = linker.pointer(source)?;
    let window = layout::window_of(address.home.unwrap_or(space));
    let shift = if words.take("to") { window.wrapping_neg() } else { window };
    let offset = address.offset.wrapping_add(shift);
    add_constant(linker, result, ty, Address { offset, ..address })
}

pub fn isspacep(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    let whole_cluster = words.take("shared::cluster");
    let space = if whole_cluster { Space::Shared } else { take_space(words)? };
    let [result, source] = exactly(operands)?;
    let (address, result) = (linker.pointer(source)?, linker.destination(result, Type::Pred)?);
    step(move |cx, mask| {
        let addresses = cx.addresses(address, None);
        for (lane, address) in lanes(mask).map(|lane| (lane, addresses[lane])) {
            let is_constant = || {
                cx.grid
                    .memory
                    .find(address)
                    .is_some_and(|buffer| matches!(buffer.kind, Kind::Constant(_)))
            };
            let holds = match (space, layout::space_of(address)) {
                (Space::Const, Space::Global) => is_constant(),
                (Space::Global, Space::Global) => !is_constant(),
                (Space::Global, Space::Param) => true,
                (Space::Shared, Space::Shared) => {
                    whole_cluster || SharedAddress::decode(address as u32).rank.is_none()
                }
                (asked, found) => asked == found,
            };
            cx.warp.registers.set(result, lane, holds.into());
        }
        Ok(())
    })
}

/// No value is a texture, a sampler or a surface, since a module that declares one is refused.
pub fn istypep(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    require_any(words, &["texref", "samplerref", "surfref"])?;
    let [result, handle] = exactly(operands)?;
    linker.source(handle, Type::U64)?;
    let never = linker.constant(Type::Pred, 0);
    moves::copy(linker, result, Type::Pred, never)
}

/// The address of the same variable in another block of the cluster.
pub fn mapa(linker: &mut Linker, words: &mut Modifiers, operands: &[Operand]) -> Decoded<Meaning> {
    words.take("shared::cluster");
    let (ty, [result, source, rank]) = (take_type(words)?, exactly(operands)?);
    let (address, rank) = (linker.pointer(source)?, linker.source(rank, Type::U32)?);
    let result = linker.destination(result, ty)?;
    step(move |cx, mask| {
        let addresses = cx.addresses(address, None);
        for lane in lanes(mask) {
            // No cluster has a rank of 30, so the clamped address still faults.
            let rank = Some((cx.warp.registers.get(rank, lane) as usize).min(30))
                .filter(|&rank| rank != cx.warp.id.rank);
            let mapped =
                SharedAddress { rank, ..SharedAddress::decode(addresses[lane] as u32) }.encode();
            cx.warp.registers.set(result, lane, addresses[lane] >> 32 << 32 | u64::from(mapped));
        }
        Ok(())
    })
}

pub fn getctarank(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    words.take("shared::cluster");
    let (_, [result, source]) = (take_type(words)?, exactly(operands)?);
    let (address, result) = (linker.pointer(source)?, linker.destination(result, Type::U32)?);
    step(move |cx, mask| {
        let rank =
            |address| SharedAddress::decode(address as u32).rank.unwrap_or(cx.warp.id.rank) as u64;
        let ranks = cx.addresses(address, None).map(rank);
        cx.warp.registers.set_all(result, mask, &ranks);
        Ok(())
    })
}
