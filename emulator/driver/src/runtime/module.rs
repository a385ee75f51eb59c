//! Loading modules, and finding their kernels and variables.

use std::sync::Arc;

use engine::Module;
use engine::memory::Allocation;

use super::function::Entry;
use super::handle::{self, Object};
use super::image::{self, LoadResult};
use super::names::no_such_kernel;
use super::{Error, Handle, Result, Runtime, State};

pub(super) struct Loaded {
    pub context: Handle,
    module: Module,
    /// One for each of [`Entry::all`].
    pub functions: Vec<Handle>,
    pub is_of_library: bool,
}

impl Object for Loaded {
    const NOUN: &str = "module";
}

impl State {
    fn module(&mut self, handle: Handle) -> Result<&mut Loaded> {
        let loaded = self.modules.get(handle)?;
        self.contexts.get(loaded.context)?.health.check()?;
        Ok(loaded)
    }

    /// Gives handles to a module and its functions.
    pub(super) fn open_module(&mut self, module: Module, context: Handle) -> Handle {
        let handle = handle::fresh();
        let entries = Entry::all(&module, context, handle).into_iter();
        let functions = entries.map(|entry| self.functions.add(entry)).collect();
        self.modules.0.insert(handle, Loaded { context, module, functions, is_of_library: false });
        self.own(context, handle)
    }

    /// Destroys a module, if there is one of this handle, and its functions.
    pub(super) fn close_module(&mut self, handle: Handle) {
        for function in self.modules.0.remove(&handle).into_iter().flat_map(|it| it.functions) {
            self.functions.0.remove(&function);
        }
    }
}

impl Runtime {
    /// Loads the one module that `images` make up.
    pub fn load_module(&self, images: &[&[u8]]) -> LoadResult<Handle> {
        let (context, device) = self.state().current_place()?;
        let module = Module::link(&image::inputs(images)?, &self.memory, device, None)?;
        Ok(self.state().open_module(module, context))
    }

    pub fn unload_module(&self, handle: Handle) -> Result<()> {
        let is_of_library = self.state().modules.get(handle)?.is_of_library;
        let why = "the module belongs to a library; unload that with `cuLibraryUnload`";
        Error::NotPermitted.require(!is_of_library, why)?;
        self.refuse_beside_capture()?;
        self.unload(handle)
    }

    /// Waits for the module's context, as NVIDIA's driver does, and unloads it.
    pub(super) fn unload(&self, handle: Handle) -> Result<()> {
        let context = self.state().modules.get(handle)?.context;
        self.drain(context);
        // Other contexts' copies may be bound for its variables.
        self.flush();
        let mut state = self.state();
        state.close_module(handle);
        state.disown(context, handle)
    }

    pub fn module_functions(&self, module: Handle) -> Result<Vec<Handle>> {
        Ok(self.state().module(module)?.functions.clone())
    }

    pub fn find_function(&self, module: Handle, name: &str) -> Result<Handle> {
        let mut state = self.state();
        let loaded = state.module(module)?;
        Ok(loaded.functions[find_kernel(&loaded.module, name)?])
    }

    /// The address and size of a `__device__` or `__constant__` variable.
    pub fn find_variable(&self, module: Handle, name: &str) -> Result<(u64, usize)> {
        let variable = find_variable(&self.state().module(module)?.module, name)?;
        Ok((variable.base, variable.size))
    }
}

/// Which of [`Entry::all`] is the kernel `name`, if that can run.
pub(super) fn find_kernel(module: &Module, name: &str) -> Result<usize> {
    Error::InvalidValue.require(!name.is_empty(), "the name is empty; give the kernel's")?;
    if let Some(index) = module.kernels().iter().position(|kernel| kernel.name == name) {
        return Ok(index);
    }
    if let Some((_, why)) = module.refused().iter().find(|(refused, _)| refused == name) {
        return Err(Entry::refusal(name, why));
    }
    if module.variable(name).is_some() {
        let why = format_args!("`{name}` is a variable; use `cuModuleGetGlobal`");
        return Err(Error::NotFound.because(why));
    }
    let mut names = Vec::from_iter(module.kernels().iter().map(|kernel| &*kernel.name));
    names.extend(module.refused().iter().map(|(name, _)| &**name));
    Err(Error::NotFound.because(no_such_kernel(name, &names)))
}

pub(super) fn find_variable(module: &Module, name: &str) -> Result<Arc<Allocation>> {
    let why = format_args!("`{name}` is a kernel; use `cuModuleGetFunction`");
    Error::InvalidValue.require(module.kernels().iter().all(|kernel| kernel.name != name), why)?;
    let why = format_args!(
        "the module has no variable `{name}`; check the spelling, and declare it `__device__` \
         or `__constant__`, not `static` and in no namespace"
    );
    module.variable(name).cloned().ok_or_else(|| Error::NotFound.because(why))
}
