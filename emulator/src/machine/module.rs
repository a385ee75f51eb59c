//! Loads a module: gives its variables memory, and links each of its kernels.

use std::collections::HashMap;
use std::sync::Arc;

use super::link::{Symbols, inline_wrappers, link};
use super::{Kernel, special};
use crate::memory::{Allocation, Kind, Memory};
use crate::ptx::{self, Error, Space};

/// The size of a module's constant memory, as on hardware.
const MAX_CONSTANT: usize = 64 << 10;

/// A loaded module. Its variables are freed when it and all its kernels are dropped.
pub struct Module {
    kernels: Vec<Arc<Kernel>>,
    variables: Arc<Variables>,
}

impl Module {
    /// Any fault in any kernel refuses the whole module.
    pub fn load(text: &str, memory: &Arc<Memory>, device: usize) -> ptx::Result<Self> {
        let mut syntax = ptx::parse(text)?;
        inline_wrappers(&mut syntax);
        let variables = Arc::new(Variables::allocate(&syntax, memory, device)?);
        let mut symbols = Symbols::new(text, &syntax, &variables)?;
        variables.initialise(&syntax, &symbols)?;

        let mut kernels = Vec::new();
        for (index, function) in
            syntax.functions.iter().enumerate().filter(|(_, function)| function.is_kernel)
        {
            let (program, parameters) = link(&mut symbols, index)?;
            let threads =
                |shape: [u32; 3]| special::volume(shape.map(|extent| extent.min(1 << 10))) as u32;
            kernels.push(Arc::new(Kernel {
                name: function.name.into(),
                parameters,
                static_shared_bytes: program.static_shared_bytes(),
                local_bytes: program.functions[0].local_bytes,
                constant_bytes: variables.constant_bytes,
                max_threads: function.bounds.max_block.map(threads),
                required_block: function.bounds.block,
                required_cluster: function.bounds.cluster,
                needs_cluster: function.bounds.needs_cluster,
                target: syntax.target,
                program,
                _variables: variables.clone(),
            }));
        }
        Ok(Self { kernels, variables })
    }

    pub fn kernels(&self) -> &[Arc<Kernel>] {
        &self.kernels
    }

    pub fn variable(&self, name: &str) -> Option<&Arc<Allocation>> {
        self.variables.by_name.get(name)
    }
}

/// The memory of a module's global and constant variables.
pub struct Variables {
    pub by_name: HashMap<String, Arc<Allocation>>,
    constant_bytes: usize,
    memory: Arc<Memory>,
}

impl Variables {
    fn allocate(syntax: &ptx::Module, memory: &Arc<Memory>, device: usize) -> ptx::Result<Self> {
        let mut variables =
            Self { by_name: HashMap::new(), constant_bytes: 0, memory: memory.clone() };
        for variable in syntax
            .variables
            .iter()
            .filter(|variable| variable.space != Space::Shared && !variable.is_extern)
        {
            let &ptx::Variable { name, line, size, .. } = variable;
            let refuse = |why: &str| Error::new(line, format!("`{name:.80}` {why}"));
            let kind = match variable.space {
                Space::Const => Kind::Constant(name.into()),
                _ if variable.is_managed => Kind::Managed,
                _ => Kind::Variable(name.into()),
            };
            variables.constant_bytes += if variable.space == Space::Const { size } else { 0 };
            if variables.constant_bytes > MAX_CONSTANT {
                return Err(refuse("does not fit in the 64 KiB of constant memory"));
            }
            if variables.by_name.contains_key(name) {
                return Err(refuse("is defined twice"));
            }
            let allocation = memory
                .allocate(kind, device, size)
                .ok_or_else(|| refuse("does not fit in device memory"))?;
            variables.by_name.insert(name.into(), allocation);
        }
        Ok(variables)
    }

    fn initialise(&self, syntax: &ptx::Module, symbols: &Symbols) -> ptx::Result<()> {
        for variable in syntax.variables.iter().filter(|variable| !variable.is_extern) {
            let mut bytes = variable.initial.clone();
            for &ptx::Relocation { at, len, symbol, addend, shift } in &variable.relocations {
                let address = symbols.address(symbol).ok_or_else(|| {
                    Error::new(variable.line, format!("`{symbol:.80}` is not defined"))
                })?;
                bytes[at..at + len]
                    .copy_from_slice(&(address.wrapping_add(addend) >> shift).to_le_bytes()[..len]);
            }
            if let Some(Ok(span)) = self
                .by_name
                .get(variable.name)
                .map(|found| self.memory.span(found.base, bytes.len()))
            {
                span.write(&bytes);
            }
        }
        Ok(())
    }
}

impl Drop for Variables {
    fn drop(&mut self) {
        self.by_name.values().for_each(|allocation| _ = self.memory.free(allocation.base));
    }
}
