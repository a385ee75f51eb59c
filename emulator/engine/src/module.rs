//! Loads a module: gives its variables memory, and links each of its kernels.

use std::sync::{Arc, OnceLock};

use crate::geometry::volume;
use crate::isa;
use crate::kernel::Kernel;
use crate::link::{Symbols, Variables, inline_wrappers, link, size_variadic_parameters};
use crate::memory::{Allocation, Memory};
use crate::ptx::{self, Cause, Error, Input, Inputs};

/// A loaded module. Its variables are freed when it and all its kernels are dropped.
pub struct Module {
    kernels: Vec<Arc<Kernel>>,
    refused: Vec<(String, Error)>,
    variables: Arc<Variables>,
}

impl Module {
    /// A fault in the PTX refuses the whole module. A kernel that is sound, but that the emulator
    /// cannot run, is [refused](Self::refused) alone.
    pub fn load(text: &str, memory: &Arc<Memory>, device: usize) -> ptx::Result<Self> {
        Self::link(&[Input { name: String::new(), text: text.into() }], memory, device, None)
    }

    /// Loads one module from inputs that may use each other's functions and variables. If `twin`
    /// was loaded from the same inputs, the two share their managed variables.
    pub fn link(
        inputs: &[Input],
        memory: &Arc<Memory>,
        device: usize,
        twin: Option<&Self>,
    ) -> ptx::Result<Self> {
        let inputs = Inputs(inputs);
        Self::build(inputs, memory, device, twin).map_err(|error| inputs.locate(error))
    }

    fn build(
        inputs: Inputs,
        memory: &Arc<Memory>,
        device: usize,
        twin: Option<&Self>,
    ) -> ptx::Result<Self> {
        let parts = inputs.parse()?;
        let renames = ptx::renames(&parts);
        let mut module = isa::decode(ptx::join(inputs, parts, &renames)?);
        size_variadic_parameters(&mut module);
        inline_wrappers(&mut module);
        let lender = twin.map(|twin| twin.variables.clone());
        let variables = Arc::new(Variables::allocate(&module, memory, device, lender)?);
        let mut symbols = Symbols::new(inputs.lines(), &module, &variables);
        variables.initialise(&symbols)?;

        let (mut kernels, mut refused) = (Vec::new(), Vec::new());
        let functions = module.functions.iter().enumerate();
        for (index, function) in functions.filter(|(_, function)| function.is_kernel) {
            match kernel(&mut symbols, index, &variables) {
                Ok(kernel) => kernels.push(Arc::new(kernel)),
                Err(why) if matches!(why.cause, Cause::Lacking | Cause::Unresolved) => {
                    refused.push((function.name.into(), inputs.locate(why)));
                }
                Err(why) => return Err(why),
            }
        }
        Ok(Self { kernels, refused, variables })
    }

    /// The kernels that can run, in the order of the text.
    pub fn kernels(&self) -> &[Arc<Kernel>] {
        &self.kernels
    }

    /// The name of each other kernel, and why it cannot.
    pub fn refused(&self) -> &[(String, Error)] {
        &self.refused
    }

    /// The memory of one of its `__device__` or `__constant__` variables.
    pub fn variable(&self, name: &str) -> Option<&Arc<Allocation>> {
        self.variables.by_name.get(name)
    }
}

/// The kernel that is function `index` of the module.
fn kernel(symbols: &mut Symbols, index: usize, variables: &Arc<Variables>) -> ptx::Result<Kernel> {
    let (program, parameters) = link(symbols, index)?;
    let isa::Function { name, bounds, .. } = symbols.module.functions[index];
    let threads = |shape| u32::try_from(volume(shape)).unwrap_or(u32::MAX);
    Ok(Kernel {
        name: name.into(),
        parameters,
        static_shared_bytes: program.static_shared_bytes(),
        local_bytes: program.functions[0].local_bytes,
        constant_bytes: variables.constant_bytes,
        max_threads: bounds.max_block.map(threads),
        required_block: bounds.block,
        required_cluster: bounds.cluster,
        max_cluster_blocks: bounds.max_cluster_blocks,
        needs_cluster: bounds.needs_cluster,
        target: symbols.module.target,
        program,
        code: OnceLock::new(),
        _variables: variables.clone(),
    })
}
