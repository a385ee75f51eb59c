//! What the names of a module stand for, and where its instructions came from.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use report::Place;

use super::Variables;
use super::needs::Missing;
use crate::isa::{self, Function, Instruction, Opcode};
use crate::layout::FUNCTION_WINDOW;
use crate::ptx::{self, Cause, Operand, Space};

/// The most instructions in a module, counting a function once for each kernel that reaches it.
const MAX_INSTRUCTIONS: usize = 4 << 20;
/// A finding quotes this many bytes of a line of PTX.
const MAX_QUOTE: usize = 200;
/// A function that wraps some assembly has instructions from at most this many lines.
const WRAPPER_LINES: usize = 4;
/// What stands between the folders of a path, which may be from Windows.
const SEPARATORS: [char; 2] = ['/', '\\'];

/// A file's number, and a line in it.
type Line = (u32, u32);

pub struct Symbols<'a> {
    pub module: &'a isa::Module<'a>,
    pub variables: &'a Variables,
    pub(super) missing: Missing<'a>,
    functions: HashMap<&'a str, usize>,
    /// The functions that a pointer can lead to.
    pointed_to: BTreeSet<usize>,
    files: HashMap<u32, Arc<str>>,
    lines: Vec<&'a str>,
    /// The numbers of those at which inline assembly begins and ends, in turn.
    assembly: Vec<u32>,
    instructions: usize,
}

impl<'a> Symbols<'a> {
    pub fn new(lines: Vec<&'a str>, module: &'a isa::Module<'a>, variables: &'a Variables) -> Self {
        let functions = module.functions.iter().map(|function| function.name).zip(0..).collect();
        let files =
            module.files.iter().map(|(&number, path)| (number, path.as_str().into())).collect();
        let comments = lines.iter().zip(1..).filter(|(line, _)| line.ends_with(" inline asm"));
        let assembly = comments.map(|(_, number)| number).collect();
        let mut symbols = Self {
            module,
            variables,
            missing: Missing::new(module),
            functions,
            pointed_to: BTreeSet::new(),
            files,
            lines,
            assembly,
            instructions: 0,
        };

        let inner = module.functions.iter().flat_map(|function| &function.variables);
        let relocations = inner.chain(&module.variables).flat_map(|variable| &variable.relocations);
        let stored = relocations.map(|relocation| relocation.symbol);
        let code = module.functions.iter().flat_map(|function| &function.body);
        let loaded = code.filter(|instruction| instruction.opcode != Opcode::Call).flat_map(names);
        symbols.pointed_to =
            stored.chain(loaded).filter_map(|name| symbols.device_function(name)).collect();
        symbols
    }

    /// The index in the module of the function called `name`.
    fn function(&self, name: &str) -> Option<usize> {
        self.functions.get(self.module.aliases.get(name).unwrap_or(&name)).copied()
    }

    pub fn device_function(&self, name: &str) -> Option<usize> {
        self.function(name).filter(|&index| !self.module.functions[index].is_kernel)
    }

    pub fn function_address(index: usize) -> u64 {
        FUNCTION_WINDOW + 16 * index as u64
    }

    /// The address of a global or constant variable, or of a function.
    pub fn address(&self, name: &str) -> Option<u64> {
        let variable = self.variables.by_name.get(name).map(|allocation| allocation.base);
        variable.or_else(|| self.function(name).map(Self::function_address))
    }

    /// The kernel, then every function that it may call.
    pub fn reachable_from(&mut self, kernel: usize) -> ptx::Result<Vec<usize>> {
        let (mut members, mut seen) = (vec![kernel], HashSet::from([kernel]));
        let (mut done, mut has_pointer_call) = (0, false);
        while let Some(&member) = members.get(done) {
            let Function { body, line, variables, .. } = &self.module.functions[member];
            self.instructions += 1 + variables.len() + body.iter().map(weight).sum::<usize>();
            if self.instructions > MAX_INSTRUCTIONS {
                let why =
                    format!("the kernels exceed the limit of {MAX_INSTRUCTIONS} instructions");
                return Err(Cause::Lacking.at(*line, why));
            }
            for call in body.iter().filter(|instruction| instruction.opcode == Opcode::Call) {
                let named = names(call).filter_map(|name| self.device_function(name));
                members.extend(named.filter(|&callee| seen.insert(callee)));
                let by_pointer =
                    call.operands.iter().any(|operand| matches!(operand, Operand::Register { .. }));
                if by_pointer && !std::mem::replace(&mut has_pointer_call, true) {
                    members.extend(self.pointed_to.iter().filter(|&&callee| seen.insert(callee)));
                }
            }
            done += 1;
        }
        Ok(members)
    }

    /// Where each instruction of `function` came from: the innermost line that the user wrote, or the
    /// call if that line is in a mere wrapper.
    ///
    /// A compiler gives no line to what it has merged, and under `-G` only the header's to what it
    /// has inlined. Such an instruction takes the line of the one before it, unless the function
    /// is the library's, in which only a functor here and there is the user's.
    pub fn places(&self, function: &Function) -> Vec<Place> {
        let (mut last_own, is_users) = (None, !is_thrust_or_cub(function.name));
        let wrappers = self.calls_of_wrappers(function);
        let places = function.body.iter().map(|instruction| {
            let origin = &instruction.origin[..];
            let call = (1..origin.len()).rfind(|&at| wrappers.contains(&origin[at..]));
            let own = self.own_line(&origin[call.unwrap_or(0)..]).or(self.own_line(origin));
            last_own = own.or(last_own.filter(|_| is_users));
            match last_own.or_else(|| self.lines_of(origin).last()) {
                Some((file, line)) => Place::Source { file: file.clone(), line },
                None => {
                    let text = self.lines.get(instruction.line as usize - 1).unwrap_or(&"");
                    let text = text[..text.floor_char_boundary(MAX_QUOTE)].into();
                    Place::Ptx { line: instruction.line, text }
                }
            }
        });
        places.collect()
    }

    /// The origin of each call in `function` whose callee was inlined, and is only a few lines around
    /// some assembly, with no access to memory of their own.
    fn calls_of_wrappers<'f>(&self, function: &'f Function) -> HashSet<&'f [Line]> {
        let (mut calls, mut bodies) = (HashSet::new(), HashMap::<_, HashSet<_>>::new());
        let mut others = HashSet::new();
        for instruction in &function.body {
            let origin = &instruction.origin[..];
            for at in (1..origin.len()).filter(|&at| origin[at - 1].1 > 0) {
                bodies.entry(&origin[at..]).or_default().insert(origin[at - 1]);
            }
            if origin.len() > 1 && self.is_assembly(instruction) {
                calls.insert(&origin[1..]);
            } else if instruction.opcode.access().is_some_and(|it| it.space != Some(Space::Param)) {
                others.extend((1..origin.len()).map(|at| &origin[at..]));
            }
        }
        calls.retain(|call| bodies.get(call).is_some_and(|lines| lines.len() <= WRAPPER_LINES));
        &calls - &others
    }

    /// Whether it stands between the comments that a compiler puts around inline assembly.
    fn is_assembly(&self, instruction: &Instruction) -> bool {
        self.assembly.partition_point(|&comment| comment < instruction.line) % 2 == 1
    }

    /// Whether any of `function` stems from a file that is not the toolkit's.
    pub fn has_own_lines(&self, function: &Function) -> bool {
        function.body.iter().any(|instruction| self.own_line(&instruction.origin).is_some())
    }

    /// Whether `instruction` is written in one of the toolkit's files.
    pub fn is_foreign(&self, instruction: &Instruction) -> bool {
        self.lines_of(&instruction.origin).next().is_some_and(|(file, _)| is_toolkit(file))
    }

    /// Whether `instruction` is part of cooperative groups, and not of a lambda that they call.
    pub fn is_for_groups(&self, instruction: &Instruction) -> bool {
        let mut inner = self.lines_of(&instruction.origin).take_while(|(file, _)| is_toolkit(file));
        inner.any(|(file, _)| is_in_folder(file, "cooperative_groups"))
    }

    fn own_line(&self, origin: &[Line]) -> Option<(&Arc<str>, u32)> {
        self.lines_of(origin).find(|(file, _)| !is_toolkit(file))
    }

    /// The files and lines that an instruction stems from, innermost first.
    fn lines_of(&self, origin: &[Line]) -> impl Iterator<Item = (&Arc<str>, u32)> {
        let known = origin.iter().filter(|(_, line)| *line > 0);
        known.filter_map(|(file, line)| Some((self.files.get(file)?, *line)))
    }
}

/// Whether a function's mangled name is in the namespace of one of these libraries.
pub fn is_thrust_or_cub(symbol: &str) -> bool {
    symbol.starts_with("_ZN6thrust") || symbol.starts_with("_ZN3cub")
}

/// Whether a source file is NVIDIA's, or some other header that findings pass over.
pub fn is_toolkit(path: &str) -> bool {
    let name = path.rsplit(SEPARATORS).next().unwrap_or_default();
    path.starts_with("nvidia/") || is_in_folder(path, "include") || name.starts_with("__nv")
}

fn is_in_folder(path: &str, folder: &str) -> bool {
    path.rsplit(SEPARATORS).skip(1).any(|part| part == folder)
}

/// An instruction counts once, and a jump table once for each entry.
fn weight(instruction: &Instruction) -> usize {
    let entries = instruction
        .operands
        .iter()
        .map(|operand| if let Operand::Labels(list) = operand { list.len() } else { 0 });
    entries.sum::<usize>().max(1)
}

/// The names from outside its function that an instruction uses.
pub fn names<'a>(instruction: &'a Instruction<'a>) -> impl Iterator<Item = &'a str> {
    // The deepest are those in a list in square brackets, as in `[image, {x, y}]`.
    let parts = instruction.operands.iter().flat_map(Operand::parts);
    let all =
        instruction.operands.iter().chain(parts.clone()).chain(parts.flat_map(Operand::parts));
    all.filter_map(|operand| if let Operand::Name(name, _) = operand { Some(*name) } else { None })
}

#[cfg(test)]
mod tests {
    use super::is_toolkit;

    #[test]
    fn the_toolkits_files_are_known_by_their_folder() {
        assert!(is_toolkit("/usr/local/cuda/include/crt/mma.hpp"));
        assert!(is_toolkit(r"C:\CUDA\v12.4\include\sm_30_intrinsics.hpp"));
        assert!(!is_toolkit("what_to_include/sum.cu"));
    }
}
