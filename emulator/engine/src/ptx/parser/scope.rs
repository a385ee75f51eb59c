//! The names that a function declares, and the braces within which each is seen.

use std::collections::HashMap;
use std::rc::Rc;

use super::variable::Element;
use crate::ptx::{Error, Function, Instruction, Operand, Origin, Result, Type, Variable};

/// A function that is being read.
#[derive(Default)]
pub struct Draft<'a> {
    pub function: Function<'a>,
    /// Where the next instruction comes from.
    pub origin: Origin,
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
    labels: Labels<'a>,
    tables: Vec<Table<'a>>,
}

impl Scope<'_> {
    /// The type of `%r3`, if it is among those that `%r<9>` declares.
    fn family_of(&self, name: &str) -> Option<Element> {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let &(element, count) = self.families.get(stem)?;
        (name[stem.len()..].parse::<u32>().ok()? < count).then_some(element)
    }
}

/// Inline assembly that declares a register does this when it is inlined twice.
fn declared_twice(line: u32, name: &str) -> Error {
    Error::new(line, format!("`{name:.80}` is declared twice; give each its own pair of braces"))
}

/// The instructions that each label or table leads to.
type Labels<'a> = HashMap<&'a str, Rc<[usize]>>;

/// A `.branchtargets` list.
struct Table<'a> {
    line: u32,
    name: &'a str,
    entries: Vec<&'a str>,
}

impl<'a> Draft<'a> {
    pub fn open_scope(&mut self) {
        self.scopes.push(Scope { start: self.function.body.len(), ..Scope::default() });
    }

    /// Ends the innermost scope. Only now are all its labels known.
    pub fn close_scope(&mut self) -> Result<()> {
        let Scope { start, mut labels, tables, .. } = self.scopes.pop().unwrap_or_default();
        for table in tables {
            self.resolve(table, &mut labels)?;
        }
        if labels.is_empty() {
            return Ok(());
        }
        let inside = self.function.body[start..].iter_mut();
        for operand in inside.flat_map(|instruction| &mut instruction.operands) {
            if let Operand::Name(name, 0) = operand
                && let Some(targets) = labels.get(name)
            {
                *operand = Operand::Labels(targets.clone());
            }
        }
        Ok(())
    }

    /// Adds `table` to the `labels` of the scope that has just ended. If its entries lie further
    /// on in an outer scope, it has to wait for the end of that.
    fn resolve(&mut self, table: Table<'a>, labels: &mut Labels<'a>) -> Result<()> {
        let find = |entry| {
            let outer = self.scopes.iter().rev().map(|scope| &scope.labels);
            [&*labels].into_iter().chain(outer).find_map(|known| known.get(entry)?.first().copied())
        };
        if let Some(targets) = table.entries.iter().map(find).collect() {
            labels.insert(table.name, targets);
        } else if let Some(outer) = self.scopes.last_mut()
            && !table.entries.iter().any(|entry| labels.contains_key(entry))
        {
            outer.tables.push(table);
        } else {
            let why = format!("`{:.80}` lists a label that does not exist", table.name);
            return Err(Error::new(table.line, why));
        }
        Ok(())
    }

    /// Adds an instruction that the text only implies, and returns the register with its result.
    pub fn compute(
        &mut self,
        line: u32,
        opcode: &'a str,
        ty: Type,
        mut operands: Vec<Operand<'a>>,
    ) -> Operand<'a> {
        let result = self.function.add_register(ty);
        operands.insert(0, result.clone());
        let origin = self.origin.clone();
        self.function.body.push(Instruction { line, origin, guard: None, opcode, operands });
        result
    }

    /// Puts a label on the next instruction. Returns whether its name is new.
    pub fn declare_label(&mut self, name: &'a str) -> bool {
        let next = self.function.body.len();
        self.innermost().labels.insert(name, Rc::new([next])).is_none()
    }

    pub fn declare_table(&mut self, line: u32, name: &'a str, entries: Vec<&'a str>) {
        self.innermost().tables.push(Table { line, name, entries });
    }

    pub fn declare_family(
        &mut self,
        line: u32,
        stem: &'a str,
        element: Element,
        count: u32,
    ) -> Result<()> {
        match self.innermost().families.insert(stem, (element, count)) {
            Some(_) => Err(declared_twice(line, stem)),
            None => Ok(()),
        }
    }

    pub fn declare_register(
        &mut self,
        line: u32,
        name: &'a str,
        element: Element,
    ) -> Result<Operand<'a>> {
        self.require_new(line, name)?;
        Ok(self.make_register(self.scopes.len() - 1, name, element))
    }

    pub fn declare_variable(&mut self, variable: Variable<'a>) -> Result<Operand<'a>> {
        self.require_new(variable.line, variable.name)?;
        let operand = Operand::Variable(self.function.variables.len(), 0);
        self.innermost().names.insert(variable.name, operand.clone());
        self.function.variables.push(variable);
        Ok(operand)
    }

    fn require_new(&mut self, line: u32, name: &'a str) -> Result<()> {
        let scope = self.innermost();
        if scope.names.contains_key(name) || scope.family_of(name).is_some() {
            return Err(declared_twice(line, name));
        }
        Ok(())
    }

    /// The register or variable that `name` means here.
    pub fn find(&mut self, name: &'a str) -> Option<Operand<'a>> {
        for (depth, scope) in self.scopes.iter().enumerate().rev() {
            if let Some(operand) = scope.names.get(name) {
                return Some(operand.clone());
            }
            if let Some(element) = scope.family_of(name) {
                return Some(self.make_register(depth, name, element));
            }
        }
        None
    }

    /// A vector register is a list of scalar ones.
    fn make_register(&mut self, depth: usize, name: &'a str, element: Element) -> Operand<'a> {
        let mut scalar = || self.function.add_register(element.ty);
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
