//! The memory of a module's global and constant variables.

use std::collections::HashMap;
use std::sync::Arc;

use super::Symbols;
use super::storage::source_name;
use crate::isa;
use crate::memory::{Allocation, Kind, Memory};
use crate::ptx::{self, Error, Space, Variable};

/// The size of a module's constant memory, as on hardware.
const MAX_CONSTANT: usize = 64 << 10;

/// The buffers of a module's variables. They are freed when this is dropped.
pub struct Variables {
    /// The variables that are declared outside functions.
    pub by_name: HashMap<String, Arc<Allocation>>,
    /// The others, by the index of the function in the module and their own index in that.
    pub in_functions: HashMap<(usize, usize), Arc<Allocation>>,
    pub constant_bytes: usize,
    /// The variables of another module from the same text. The two share the managed ones.
    lender: Option<Arc<Self>>,
    memory: Arc<Memory>,
}

impl Variables {
    pub fn allocate(
        module: &isa::Module,
        memory: &Arc<Memory>,
        device: usize,
        lender: Option<Arc<Self>>,
    ) -> ptx::Result<Self> {
        let mut variables = Self {
            by_name: HashMap::new(),
            in_functions: HashMap::new(),
            constant_bytes: 0,
            lender,
            memory: memory.clone(),
        };
        for (_, variable) in needing_memory(&module.variables) {
            let allocation = match variables.borrowed(variable.name) {
                Some(allocation) => allocation.clone(),
                None => variables.allocate_one(variable, device)?,
            };
            variables.by_name.insert(variable.name.into(), allocation);
        }
        for (owner, function) in module.functions.iter().enumerate() {
            for (index, variable) in needing_memory(&function.variables) {
                let allocation = variables.allocate_one(variable, device)?;
                variables.in_functions.insert((owner, index), allocation);
            }
        }
        Ok(variables)
    }

    fn borrowed(&self, name: &str) -> Option<&Arc<Allocation>> {
        self.lender.as_ref()?.by_name.get(name).filter(|lent| lent.kind == Kind::Managed)
    }

    fn allocate_one(&mut self, variable: &Variable, device: usize) -> ptx::Result<Arc<Allocation>> {
        let kind = match variable.space {
            Space::Const => {
                self.constant_bytes += variable.size;
                Kind::Constant(source_name(variable.name).into())
            }
            _ if variable.is_managed => Kind::Managed,
            _ => Kind::Variable(source_name(variable.name).into()),
        };
        if self.constant_bytes > MAX_CONSTANT {
            return Err(refusal(variable, "does not fit in the 64 KiB of constant memory"));
        }
        let allocation = self.memory.allocate(kind, device, variable.size);
        allocation.ok_or_else(|| refusal(variable, "does not fit in device memory"))
    }

    /// Gives each variable its initial value, which may hold the addresses of others.
    pub fn initialise(&self, symbols: &Symbols) -> ptx::Result<()> {
        // No kernel that names a variable with such a zero in it can run.
        let address = |name: &str| symbols.address(name).or(symbols.missing.has(name).then_some(0));
        for (_, variable) in needing_memory(&symbols.module.variables) {
            if self.borrowed(variable.name).is_none() {
                self.fill(self.by_name[variable.name].base, variable, address)?;
            }
        }
        for (owner, function) in symbols.module.functions.iter().enumerate() {
            let mut own = HashMap::new();
            for (index, variable) in needing_memory(&function.variables) {
                let base = self.in_functions[&(owner, index)].base;
                own.insert(variable.name, base);
                self.fill(base, variable, |name| own.get(name).copied().or(address(name)))?;
            }
        }
        Ok(())
    }

    fn fill(
        &self,
        base: u64,
        variable: &Variable,
        address_of: impl Fn(&str) -> Option<u64>,
    ) -> ptx::Result<()> {
        let mut bytes = variable.initial.clone();
        for &ptx::Relocation { at, len, symbol, addend, shift } in &variable.relocations {
            let address = address_of(symbol).ok_or_else(|| {
                Error::new(variable.line, format!("`{symbol:.80}` is not defined"))
            })?;
            let value = address.wrapping_add(addend) >> shift;
            bytes[at..at + len].copy_from_slice(&value.to_le_bytes()[..len]);
        }
        // An empty variable has no span.
        if let Ok(span) = self.memory.span(base, bytes.len()) {
            span.write(&bytes);
        }
        Ok(())
    }
}

impl Drop for Variables {
    fn drop(&mut self) {
        let own = self.by_name.iter().filter(|(name, _)| self.borrowed(name).is_none());
        for allocation in own.map(|(_, allocation)| allocation).chain(self.in_functions.values()) {
            self.memory.free(allocation.base);
        }
    }
}

/// The definitions in global and constant memory, each with its index.
fn needing_memory<'v, 'a>(
    variables: &'v [Variable<'a>],
) -> impl Iterator<Item = (usize, &'v Variable<'a>)> {
    variables.iter().enumerate().filter(|(_, variable)| {
        matches!(variable.space, Space::Global | Space::Const) && !variable.is_extern
    })
}

fn refusal(variable: &Variable, why: &str) -> Error {
    Error::new(variable.line, format!("`{:.80}` {why}", variable.name))
}
