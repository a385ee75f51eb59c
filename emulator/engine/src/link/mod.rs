//! Turns a kernel and the functions that it can reach into one [`Program`].

mod allocator;
mod dataflow;
mod flow;
mod idiom;
mod inline;
mod load_use;
mod local_arrays;
mod lower;
mod needs;
mod operands;
mod provenance;
mod storage;
mod symbols;
mod unset;
mod variables;

use std::collections::HashMap;
use std::ops::Range;

use allocator::{Allocator, MAX_REGISTERS};
use dataflow::Dataflow;
use flow::Graph;
pub use inline::inline_wrappers;
use local_arrays::LocalArrays;
use lower::Lowered;
use operands::{Refusal, Resolved};
use provenance::Provenance;
use report::Place;
pub use storage::size_variadic_parameters;
use storage::{Home, Storage};
pub use symbols::{Symbols, is_thrust_or_cub, is_toolkit};
pub use variables::Variables;

use crate::isa::{self, Instruction, Opcode};
use crate::program::{BasicBlock, End, Function, Idiom, Pc, Program, Site, Step, Traits, Uses};
use crate::ptx::{self, Cause};
use crate::registers::{Predicate, Register};

/// Links the kernel that is function `kernel` of the module. Also says where its parameters lie.
pub fn link(symbols: &mut Symbols, kernel: usize) -> ptx::Result<(Program, Vec<Range<usize>>)> {
    let members = symbols.reachable_from(kernel)?;
    members.iter().try_for_each(|&it| symbols.missing.check(&symbols.module.functions[it]))?;
    let mut storage = Storage::new(symbols, &members)?;
    let mut instructions =
        members.iter().flat_map(|&member| &symbols.module.functions[member].body);
    let mut whole = Whole {
        has_fence: instructions
            .any(|instruction| matches!(instruction.opcode, Opcode::Fence { .. })),
        symbols,
        has_own_lines: symbols.has_own_lines(&symbols.module.functions[kernel]),
        numbers: members.iter().enumerate().map(|(number, &member)| (member, number)).collect(),
        allocator: Allocator::new(),
        blocks: Vec::new(),
        places: Vec::new(),
        traits: Traits::default(),
        local_arrays: HashMap::new(),
        outputs: (members.len() == 1).then(Vec::new),
    };
    let functions =
        members.iter().map(|&member| Linker::new(&mut whole, &storage, member).finish());
    let functions = functions.collect::<ptx::Result<_>>()?;
    let Whole { allocator, blocks, places, traits, outputs, local_arrays, .. } = whole;
    let (registers, presets) = allocator.finish();
    let shared = std::mem::take(&mut storage.shared);
    Ok((
        Program {
            blocks,
            functions,
            places,
            registers,
            presets,
            shared,
            traits,
            outputs,
            local_arrays: local_arrays.into_iter().map(|(array, number)| (number, array)).collect(),
            rehearsed: 0.into(),
        },
        storage.arguments,
    ))
}

/// What the functions of one program have in common.
struct Whole<'a> {
    symbols: &'a Symbols<'a>,
    /// From a function's index in the module to its index in the program.
    numbers: HashMap<usize, usize>,
    allocator: Allocator,
    blocks: Vec<BasicBlock>,
    places: Vec<Place>,
    /// Whether the kernel has lines from outside the toolkit.
    has_own_lines: bool,
    has_fence: bool,
    traits: Traits,
    outputs: Option<Vec<usize>>,
    /// The number that addresses carry for each array, by its start and end in its frame.
    local_arrays: HashMap<[u32; 2], u64>,
}

/// Links one function.
struct Linker<'l, 'a> {
    whole: &'l mut Whole<'a>,
    storage: &'l Storage<'a>,
    index: usize,
    function: &'a isa::Function<'a>,
    /// Where each instruction came from.
    places: Vec<Place>,
    graph: Graph,
    dataflow: Dataflow,
    /// The idiom of each instruction.
    idioms: Vec<Idiom>,
    /// For each register, whether a thread may read it before writing it.
    may_be_unset: Vec<bool>,
    local_arrays: LocalArrays,
    /// Where each of the function's registers is kept, once it has been met.
    homes: Vec<Option<Register>>,
    /// The block that the function starts with.
    entry: Pc,
    /// The instruction at hand, and what has been learnt of it so far.
    position: usize,
    uses: Uses,
}

impl<'l, 'a> Linker<'l, 'a> {
    fn new(whole: &'l mut Whole<'a>, storage: &'l Storage<'a>, index: usize) -> Self {
        let function = &whole.symbols.module.functions[index];
        let graph = Graph::new(function);
        let dataflow = Dataflow::new(function, &graph);
        let (homes, entry) = (vec![None; function.registers.len()], whole.blocks.len() as Pc);
        Self {
            places: whole.symbols.places(function),
            storage,
            index,
            function,
            idioms: idiom::idioms(whole.symbols, Provenance::new(function, &dataflow), &graph),
            may_be_unset: unset::may_be_unset(function, &graph, &dataflow),
            whole,
            graph,
            dataflow,
            local_arrays: LocalArrays::new(function),
            homes,
            entry,
            position: usize::MAX,
            uses: Uses::default(),
        }
    }

    fn finish(mut self) -> ptx::Result<Function> {
        let function = self.function;
        // A kernel's parameters lie in the launch's arguments.
        let mut slots = |operands| match function.is_kernel {
            true => Ok(Vec::new()),
            false => self.slots(operands).map_err(|why| why.about(function.name, function.line)),
        };
        let (parameters, results) = (slots(&function.parameters)?, slots(&function.results)?);
        for node in 0..self.graph.nodes.len() {
            let block = self.block(node)?;
            self.whole.blocks.push(block);
        }
        let frame = &self.storage.frames[&self.index];
        let unset = self.homes.iter().zip(&self.may_be_unset);
        Ok(Function {
            address: Symbols::function_address(self.index),
            entry: self.entry,
            is_foreign: self.whole.has_own_lines && !self.whole.symbols.has_own_lines(function),
            parameters,
            is_variadic: function.is_variadic,
            results,
            local_bytes: frame.local_bytes,
            parameter_bytes: frame.parameter_bytes,
            registers: self.lasting_registers(),
            unset: unset.filter_map(|(&home, &is)| home.filter(|_| is)).collect(),
        })
    }

    fn block(&mut self, node: usize) -> ptx::Result<BasicBlock> {
        self.graph.current = node;
        let (instructions, next) =
            (self.graph.nodes[node].instructions.clone(), self.graph.nodes[node].next);
        let first = self.whole.places.len() as Site;
        let mut block = BasicBlock {
            steps: Vec::new(),
            guard: Predicate::ALWAYS,
            end: next.map_or_else(|| self.leave(), |next| End::Jump(self.entry + next as Pc)),
            next: self.entry + next.unwrap_or(node) as Pc,
            sites: first..first + instructions.len() as Site,
            uses: Vec::new(),
            ending: Uses::default(),
            synchronises: false,
            draws_ticket: false,
            tests_memory: false,
            needs_whole_warp: false,
        };
        for position in instructions {
            self.position = position;
            let instruction = &self.function.body[position];
            let refuse = |why: Refusal| why.about(instruction.text, instruction.line);
            let (guard, lowered) = self.instruction(instruction).map_err(refuse)?;
            self.release_registers(position);
            let uses = std::mem::take(&mut self.uses);
            block.needs_whole_warp |= matches!(instruction.opcode, Opcode::Matrix(_));
            match lowered {
                Lowered::Step(operation) => {
                    block.synchronises |= uses.synchronises;
                    block.draws_ticket |= uses.draws_ticket;
                    block.steps.push(Step { guard, operation });
                    block.uses.push(uses);
                }
                Lowered::End(end) => {
                    (block.guard, block.end, block.ending) = (guard, end, uses);
                    block.tests_memory = !self.provenance().loads(&instruction.guard).is_empty();
                }
                Lowered::StepAndEnd(operation, end) => {
                    block.steps.push(Step { guard, operation });
                    block.uses.push(uses);
                    (block.guard, block.end) = (guard, end);
                }
                Lowered::Nothing => {}
            }
            if self.whole.allocator.is_full() {
                let why =
                    format!("the kernel needs more than the limit of {MAX_REGISTERS} registers");
                return Err(Cause::Lacking.at(instruction.line, why));
            }
        }
        Ok(block)
    }

    fn instruction(&mut self, instruction: &Instruction<'a>) -> Resolved<(Predicate, Lowered)> {
        let guard = instruction
            .guard
            .as_ref()
            .map_or(Ok(Predicate::ALWAYS), |guard| self.predicate(guard))?;
        self.uses = Uses { site: self.whole.places.len() as Site, ..Uses::default() };
        self.whole.places.push(self.places[self.position].clone());
        Ok((guard, self.lower(&instruction.opcode, &instruction.operands)?))
    }

    /// The opcode of the instruction at hand. Before the first, the linker is at the function's
    /// signature, whose operands are like those of a call.
    fn opcode(&self) -> &'a Opcode {
        self.function.body.get(self.position).map_or(&Opcode::Call, |at_hand| &at_hand.opcode)
    }

    fn site(&self) -> Site {
        self.uses.site
    }

    fn idiom(&self) -> Idiom {
        self.idioms[self.position]
    }

    fn provenance(&self) -> Provenance<'_> {
        Provenance::new(self.function, &self.dataflow)
    }

    /// Notes that the instruction at hand reads what other threads write atomically.
    fn note_listener(&mut self) {
        // The barriers of cooperative groups order their threads alike, whoever comes first.
        self.whole.traits.meets_by_chance |= self.idiom() != Idiom::Groups;
    }

    /// What `ret` means in this function.
    fn leave(&self) -> End {
        if self.function.is_kernel { End::Exit } else { End::Return }
    }

    /// The block that a jump to instruction `label` goes to.
    fn target(&self, label: usize) -> Pc {
        self.entry + self.graph.target(label) as Pc
    }

    /// The device function called `name`, and its index in the program.
    fn callee(&self, name: &str) -> Option<(usize, &'a isa::Function<'a>)> {
        let Whole { symbols, numbers, .. } = &*self.whole;
        let index = symbols.device_function(name)?;
        Some((*numbers.get(&index)?, &symbols.module.functions[index]))
    }

    fn home_of(&self, variable: usize) -> Home {
        self.storage.frames[&self.index].homes[variable]
    }
}
