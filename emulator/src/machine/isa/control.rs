//! Branches, calls, traps and barriers.

use super::{Builtin, Meaning, collective, exactly, require, step};
use crate::machine::Fault;
use crate::machine::link::{Decoded, Linker, Refusal};
use crate::machine::observe::Gate;
use crate::machine::program::{Call, Callee, End};
use crate::machine::registers::{Predicate, Register};
use crate::machine::run::Stop;
use crate::ptx::{Modifiers, Operand, Type};
use crate::report;

pub enum Barrier {
    Block {
        id: Register,
        /// How many threads take part, if not all.
        threads: Option<Register>,
        /// `bar.arrive` does not.
        waits: bool,
        /// Whether all threads promise to reach this very instruction.
        is_aligned: bool,
        tally: Option<Tally>,
    },
    /// `barrier.cluster.wait`
    Cluster,
}

/// The vote of a `bar.red`.
pub struct Tally {
    pub vote: Predicate,
    pub result: Register,
    /// The result, from the number of votes for and the number of voters.
    pub count: fn(u32, u32) -> u32,
}

/// `.uni` promises that lanes agree, which saves nothing here.
pub fn uniform(words: &mut Modifiers, end: End) -> Decoded<Meaning> {
    words.take("uni");
    Ok(Meaning::End(end))
}

fn labels<'o>(operand: &'o Operand) -> Decoded<&'o [usize]> {
    match operand {
        Operand::Labels(labels) => Ok(labels),
        Operand::Name(name, _) => Err(Refusal::Undefined((*name).into())),
        _ => Err(Refusal::Operands),
    }
}

pub fn branch(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    let [target] = exactly(operands)?;
    let &[label] = labels(target)? else { return Err(Refusal::Operands) };
    uniform(words, End::Jump(linker.target(label)))
}

pub fn switch(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    require(words, "idx")?;
    let [index, table] = exactly(operands)?;
    let targets = labels(table)?.iter().map(|&label| linker.target(label)).collect();
    uniform(words, End::Switch(linker.source(index, Type::U32)?, targets))
}

pub fn call(linker: &mut Linker, words: &mut Modifiers, operands: &[Operand]) -> Decoded<Meaning> {
    let (results, callee, rest) = match operands {
        [Operand::List(results), callee, rest @ ..] => (&results[..], callee, rest),
        [callee, rest @ ..] => (&[][..], callee, rest),
        [] => return Err(Refusal::Operands),
    };
    let arguments =
        if let Some(Operand::List(arguments)) = rest.first() { &arguments[..] } else { &[] };
    let callee = match *callee {
        Operand::Name(name, 0) => match (linker.callee(name), Builtin::named(name)) {
            (Some(function), _) => Callee::Function(function),
            (_, Some(builtin)) if builtin.arity() == arguments.len() => Callee::Builtin(builtin),
            _ => return Err(Refusal::Undefined(name.into())),
        },
        _ => Callee::Pointer(linker.source(callee, Type::B64)?),
    };
    if results
        .iter()
        .any(|result| !matches!(result, Operand::Variable(..) | Operand::Register { .. }))
    {
        return Err(Refusal::Operands);
    }
    linker.whole.traits.uses_stack = true;
    let mut slots = |operands: &[Operand]| {
        operands.iter().map(|operand| linker.slot(operand)).collect::<Decoded<_>>()
    };
    uniform(
        words,
        End::Call(Box::new(Call {
            callee,
            arguments: slots(arguments)?,
            results: slots(results)?,
        })),
    )
}

pub fn trap(linker: &mut Linker, _: &mut Modifiers, _: &[Operand]) -> Decoded<Meaning> {
    let site = linker.site();
    step(move |cx, mask| {
        let (place, kernel) = (cx.grid.place(site), &cx.grid.launch.kernel.name);
        report::tell(&format!(
            "{}:{}: {} trapped in kernel `{kernel}`",
            place.file(),
            place.line(),
            cx.name(mask)
        ));
        Err(Stop::new(Fault::Trap, None))
    })
}

/// A thread that sleeps is waiting for something, so its loop should let others run.
pub fn sleep(linker: &mut Linker, words: &mut Modifiers, _: &[Operand]) -> Decoded<Meaning> {
    require(words, "u32")?;
    linker.whole.traits.listens = true;
    step(|cx, _| {
        cx.warp.polls += 1;
        Ok(())
    })
}

pub fn barrier(
    linker: &mut Linker,
    words: &mut Modifiers,
    operands: &[Operand],
) -> Decoded<Meaning> {
    if words.take("warp") {
        return collective::sync_warp(linker, words, operands);
    }
    // `bar` is `barrier.aligned`.
    let is_aligned = words.take("aligned") || linker.name == "bar";
    if words.take("cluster") {
        return cluster_barrier(linker, words);
    }
    words.take("cta");
    let kind = words.take_any(&["sync", "arrive", "red"]).ok_or(Refusal::Unsupported)?;
    let (tally, operands) = match operands {
        [result, operands @ .., vote] if kind == "red" => {
            let (ty, count): (_, fn(u32, u32) -> u32) =
                match (words.take_any(&["popc", "and", "or"]), words.take_type()) {
                    (Some("popc"), Some(ty @ Type::U32)) => (ty, |votes, _| votes),
                    (Some("and"), Some(ty @ Type::Pred)) => {
                        (ty, |votes, voters| (votes == voters).into())
                    }
                    (Some("or"), Some(ty @ Type::Pred)) => (ty, |votes, _| (votes > 0).into()),
                    _ => return Err(Refusal::Unsupported),
                };
            (
                Some(Tally {
                    vote: linker.predicate(vote)?,
                    result: linker.destination(result, ty)?,
                    count,
                }),
                operands,
            )
        }
        _ => (None, operands),
    };
    let (id, threads) = match operands {
        [id] if kind != "arrive" => (id, None),
        [id, threads] => (id, Some(linker.source(threads, Type::U32)?)),
        _ => return Err(Refusal::Operands),
    };
    let barrier = Barrier::Block {
        id: linker.source(id, Type::U32)?,
        threads,
        waits: kind != "arrive",
        is_aligned,
        tally,
    };
    Ok(Meaning::End(End::Barrier(Box::new(barrier))))
}

fn cluster_barrier(linker: &mut Linker, words: &mut Modifiers) -> Decoded<Meaning> {
    linker.whole.traits.orders_blocks = true;
    words.take_any(&["release", "acquire", "relaxed"]);
    if words.take("wait") {
        return Ok(Meaning::End(End::Barrier(Box::new(Barrier::Cluster))));
    }
    require(words, "arrive")?;
    step(|cx, mask| {
        cx.warp.cluster_arrived |= mask;
        cx.core.observer.enter(cx.warp.id, mask, Gate::Cluster);
        Ok(())
    })
}
