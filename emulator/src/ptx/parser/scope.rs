//! The names that a function declares, and the braces within which each is seen.

use std::collections::HashMap;
use std::rc::Rc;

use super::variable::Element;
use crate::ptx::{Error, Function, Operand, Result, Variable};

/// A function that is being read.
#[derive(Default)]
pub struct Draft<'a> {
    pub function: Function<'a>,
    scopes: Vec<Scope<'a>>,
}

#[derive(Default)]
struct Scope<'a> {
    /// The first instruction inside it.
    start: usize,
    /// Variables, and the registers that have been used.
    names: HashMap<&'a str, Operand<'a>>,
    /// `.reg .b32 %r<9>` by its stem. A register is made only when it is used.
    families: HashMap<&'a str, (Element, u32)>,
    labels: HashMap<&'a str, Rc<[usize]>>,
    /// `.branchtargets` lists, each with its line and its name.
    tables: Vec<(u32, &'a str, Vec<&'a str>)>,
}

impl<'a> Draft<'a> {
    pub fn open_scope(&mut self) {
        self.scopes.push(Scope { start: self.function.body.len(), ..Scope::default() });
    }

    /// Ends the innermost scope. Only now are all its labels known.
    pub fn close_scope(&mut self) -> Result<()> {
        let Scope { start, mut labels, tables, .. } = self.scopes.pop().unwrap_or_default();
        for (line, name, entries) in tables {
            let find = |entry| {
                let outer = self.scopes.iter().rev().map(|scope| &scope.labels);
                [&labels]
                    .into_iter()
                    .chain(outer)
                    .find_map(|labels| labels.get(entry)?.first().copied())
            };
            match (entries.iter().map(find).collect(), self.scopes.last_mut()) {
                (Some(targets), _) => _ = labels.insert(name, targets),
                (None, Some(outer)) if !entries.iter().any(|entry| labels.contains_key(entry)) => {
                    outer.tables.push((line, name, entries));
                }
                (None, _) => {
                    return Err(Error::new(
                        line,
                        format!("`{name:.80}` lists a label that does not exist"),
                    ));
                }
            }
        }
        if !labels.is_empty() {
            for operand in self.function.body[start..]
                .iter_mut()
                .flat_map(|instruction| &mut instruction.operands)
            {
                if let Operand::Name(name, 0) = operand
                    && let Some(targets) = labels.get(name)
                {
                    *operand = Operand::Labels(targets.clone());
                }
            }
        }
        Ok(())
    }

    /// Puts a label on the next instruction. Returns whether its name is new.
    pub fn declare_label(&mut self, name: &'a str) -> bool {
        let next = self.function.body.len();
        self.innermost().labels.insert(name, Rc::new([next])).is_none()
    }

    pub fn declare_table(&mut self, line: u32, name: &'a str, entries: Vec<&'a str>) {
        self.innermost().tables.push((line, name, entries));
    }

    pub fn declare_family(&mut self, stem: &'a str, element: Element, count: u32) {
        self.innermost().families.insert(stem, (element, count));
    }

    pub fn declare_register(&mut self, name: &'a str, element: Element) -> Operand<'a> {
        self.make_register(self.scopes.len() - 1, name, element)
    }

    pub fn declare_variable(&mut self, variable: Variable<'a>) -> Operand<'a> {
        let operand = Operand::Variable(self.function.variables.len(), 0);
        self.innermost().names.insert(variable.name, operand.clone());
        self.function.variables.push(variable);
        operand
    }

    /// The register or variable that `name` means here.
    pub fn find(&mut self, name: &'a str) -> Option<Operand<'a>> {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[stem.len()..].parse::<u32>().ok();
        for (depth, scope) in self.scopes.iter().enumerate().rev() {
            if let Some(operand) = scope.names.get(name) {
                return Some(operand.clone());
            }
            if let Some(&(element, count)) = scope.families.get(stem)
                && number.is_some_and(|number| number < count)
            {
                return Some(self.make_register(depth, name, element));
            }
        }
        None
    }

    /// A vector register is a list of scalar ones.
    fn make_register(&mut self, depth: usize, name: &'a str, element: Element) -> Operand<'a> {
        let registers = &mut self.function.registers;
        let mut scalar = || {
            registers.push(element.ty);
            Operand::Register { index: registers.len() - 1, negated: false, selector: "" }
        };
        let operand = match element.lanes {
            1 => scalar(),
            lanes => Operand::List((0..lanes).map(|_| scalar()).collect()),
        };
        self.scopes[depth].names.insert(name, operand.clone());
        operand
    }

    fn innermost(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("declarations are read inside a scope")
    }
}
