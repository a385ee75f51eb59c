//! What becomes of each register's value in one function.

use super::flow::Graph;
use crate::ptx::{Function, Instruction, Operand, Space};

pub struct Dataflow {
    /// For a register that lives within one basic block, the last instruction that names it.
    pub last_use: Vec<Option<usize>>,
    /// Whether the value may decide where a thread goes.
    steers: Vec<bool>,
    /// Whether it does so here, or leaves the function's sight with no arithmetic done to it.
    may_be_flag: Vec<bool>,
    /// Whether the value goes into what is written to memory, other than through a comparison.
    is_kept: Vec<bool>,
    is_read: Vec<bool>,
    is_compared: Vec<bool>,
    /// Whether the value goes into an address at which global memory may be written.
    aims_write: Vec<bool>,
    /// Whether the value has an effect whichever way selections go.
    is_needed: Vec<bool>,
    /// Whether more is done with the value than to move its bits about.
    is_computed_with: Vec<bool>,
    /// The instructions that write each register.
    pub writers: Vec<Vec<usize>>,
    pub is_parameter: Vec<bool>,
}

impl Dataflow {
    pub fn new(function: &Function, graph: &Graph) -> Self {
        let mut writers = vec![Vec::new(); function.registers.len()];
        for (position, instruction) in function.body.iter().enumerate() {
            for operand in sides(instruction).0 {
                operand.for_registers(&mut |register| writers[register].push(position));
            }
        }
        let mut is_parameter = vec![false; function.registers.len()];
        for operand in function.parameters.iter().chain(&function.results) {
            operand.for_registers(&mut |register| is_parameter[register] = true);
        }

        let trace = |seeds: &[&[_]], follow| origins(function, &writers, seeds.concat(), follow);
        let read_where = |chosen: &dyn Fn(&Instruction, &Operand) -> bool| -> Vec<_> {
            let reads =
                function.body.iter().flat_map(|by| sides(by).1.iter().map(move |read| (by, read)));
            reads.filter(|(by, read)| chosen(by, read)).map(|(_, read)| read).collect()
        };
        let is_address = |operand: &Operand| matches!(operand, Operand::Address(..));
        let has_locals = function.variables.iter().any(|variable| variable.space == Space::Local);
        let guards: Vec<_> =
            function.body.iter().flat_map(|instruction| &instruction.guard).collect();
        let results = Vec::from_iter(&function.results);
        let hidden = read_where(&|by, read| hides(by, has_locals) && !is_address(read));
        let written = read_where(&|by, read| {
            let is_guess = by.opcode.contains(".cas") && by.operands.get(2) == Some(read);
            matches!(by.name(), "st" | "atom" | "red") && !is_address(read) && !is_guess
        });

        let all: Follow = |_, sources| sources;
        let tested = trace(&[&guards], all);
        let passed_on = trace(&[&hidden, &results], |writer, sources| {
            if moves_bits(writer) || matches!(writer.name(), "setp" | "selp" | "not" | "xor") {
                sources
            } else {
                &[]
            }
        });
        Self {
            last_use: last_uses(function, graph, &is_parameter),
            steers: trace(&[&guards, &hidden, &results], all),
            may_be_flag: tested
                .iter()
                .zip(passed_on)
                .map(|(&tested, passed_on)| tested || passed_on)
                .collect(),
            is_kept: trace(&[&written, &results], |writer, sources| {
                if matches!(writer.name(), "setp" | "atom") { &[] } else { sources }
            }),
            is_read: trace(&[&guards, &results, &read_where(&|by, _| by.name() != "mov")], all),
            is_compared: trace(&[&read_where(&|by, _| matches!(by.name(), "setp" | "set"))], all),
            aims_write: trace(
                &[&read_where(&|by, read| may_write_global(by) && is_address(read))],
                |writer, sources| {
                    if matches!(writer.name(), "ld" | "atom") { &[] } else { sources }
                },
            ),
            is_needed: trace(
                &[&guards, &results, &read_where(&|by, _| acts(by))],
                |writer, sources| {
                    sources.get(if writer.name() == "selp" { 2 } else { 0 }..).unwrap_or_default()
                },
            ),
            is_computed_with: trace(
                &[&read_where(&|by, read| is_address(read) || !moves_bits(by))],
                all,
            ),
            writers,
            is_parameter,
        }
    }

    pub fn may_be_flag(&self, operand: &Operand) -> bool {
        any_register(operand, &self.may_be_flag)
    }

    pub fn is_written_once(&self, register: usize) -> bool {
        self.writers[register].len() == 1 && !self.is_parameter[register]
    }

    pub fn steers(&self, operand: &Operand) -> bool {
        any_register(operand, &self.steers)
    }

    pub fn is_read(&self, operand: &Operand) -> bool {
        any_register(operand, &self.is_read)
    }

    pub fn is_compared(&self, operand: &Operand) -> bool {
        any_register(operand, &self.is_compared)
    }

    pub fn aims_write(&self, operand: &Operand) -> bool {
        any_register(operand, &self.aims_write)
    }

    pub fn is_needed(&self, operand: &Operand) -> bool {
        any_register(operand, &self.is_needed)
    }

    pub fn is_computed_with(&self, operand: &Operand) -> bool {
        any_register(operand, &self.is_computed_with)
    }

    pub fn is_kept(&self, operand: &Operand) -> bool {
        any_register(operand, &self.is_kept)
    }
}

fn any_register(operand: &Operand, flags: &[bool]) -> bool {
    let mut any = false;
    operand.for_registers(&mut |register| any |= flags[register]);
    any
}

/// The operands that an instruction writes, and those that it reads.
pub fn sides<'a>(instruction: &'a Instruction<'a>) -> (&'a [Operand<'a>], &'a [Operand<'a>]) {
    let writes = match (instruction.name(), instruction.operands.first()) {
        (_, None | Some(Operand::Address(..))) | ("brx" | "nanosleep" | "stackrestore", _) => false,
        ("call", first) => matches!(first, Some(Operand::List(_))),
        ("bar" | "barrier", _) => instruction.opcode.contains(".red"),
        _ => true,
    };
    instruction.operands.split_at(writes.into())
}

/// Whether it takes values where they cannot be followed, but may come back to steer the thread.
fn hides(instruction: &Instruction, has_locals: bool) -> bool {
    match (instruction.name(), named_space(instruction)) {
        ("st", Some(space)) => matches!(space, Space::Local | Space::Param),
        ("st", None) => has_locals && !instruction.opcode.contains("volatile"),
        (name, _) => matches!(name, "brx" | "call"),
    }
}

fn named_space(instruction: &Instruction) -> Option<Space> {
    instruction.opcode.split('.').find_map(Space::named)
}

fn may_write_global(instruction: &Instruction) -> bool {
    matches!(instruction.name(), "st" | "atom" | "red" | "cp")
        && named_space(instruction).is_none_or(|space| space == Space::Global)
}

/// Whether what it reads matters even if nothing looks at its result.
fn acts(instruction: &Instruction) -> bool {
    sides(instruction).0.is_empty()
        || matches!(
            instruction.name(),
            "ld" | "atom" | "call" | "bar" | "barrier" | "vote" | "match" | "redux"
        )
}

fn moves_bits(instruction: &Instruction) -> bool {
    matches!(
        instruction.name(),
        "st" | "mov" | "shfl" | "cvt" | "prmt" | "bfi" | "and" | "or" | "shl" | "shr"
    )
}

/// Picks those of an instruction's sources that count.
type Follow<'a> = fn(&Instruction, &'a [Operand<'a>]) -> &'a [Operand<'a>];

/// Marks the registers of `seeds`, and all that they are computed from.
fn origins<'a>(
    function: &'a Function<'a>,
    writers: &[Vec<usize>],
    mut seeds: Vec<&'a Operand<'a>>,
    follow: Follow<'a>,
) -> Vec<bool> {
    let (mut marked, mut followed) = (vec![false; writers.len()], vec![false; function.body.len()]);
    while let Some(seed) = seeds.pop() {
        seed.for_registers(&mut |register| {
            let writers = if std::mem::replace(&mut marked[register], true) {
                &[][..]
            } else {
                &writers[register]
            };
            for &position in writers {
                if !std::mem::replace(&mut followed[position], true) {
                    let writer = &function.body[position];
                    seeds.extend(follow(writer, sides(writer).1));
                }
            }
        });
    }
    marked
}

fn last_uses(function: &Function, graph: &Graph, is_parameter: &[bool]) -> Vec<Option<usize>> {
    #[derive(Clone, Copy)]
    enum Life {
        Unborn,
        Within { node: usize, last: usize },
        Long,
    }
    let mut lives: Vec<_> =
        is_parameter.iter().map(|&is| if is { Life::Long } else { Life::Unborn }).collect();
    for (node, positions) in graph.nodes.iter().map(|node| node.instructions.clone()).enumerate() {
        for last in positions {
            let instruction = &function.body[last];
            let (written, read) = sides(instruction);
            let reads = instruction.guard.iter().chain(read).map(|operand| (operand, false));
            for (operand, is_born) in
                reads.chain(written.iter().map(|operand| (operand, instruction.guard.is_none())))
            {
                operand.for_registers(&mut |register| {
                    lives[register] = match lives[register] {
                        Life::Unborn if is_born => Life::Within { node, last },
                        Life::Within { node: home, .. } if home == node => {
                            Life::Within { node, last }
                        }
                        _ => Life::Long,
                    };
                });
            }
        }
    }
    lives
        .into_iter()
        .map(|life| if let Life::Within { last, .. } = life { Some(last) } else { None })
        .collect()
}
