//! A *library* is code that belongs to no context. It becomes a module in each one that uses it,
//! and each of its kernels (a `CUkernel`) a function there.

use std::ffi::CStr;
use std::sync::Arc;

use engine::memory::Kind;
use engine::{Input, Module};

use super::function::Entry;
use super::handle::{self, Object};
use super::image::{self, LoadResult};
use super::module::{find_kernel, find_variable};
use super::{ByHandle, Error, Function, Handle, Result, Runtime, State};

pub(super) struct Library {
    inputs: Arc<[Input]>,
    /// A module that never runs. It answers questions, and has the managed variables of all others.
    pattern: Arc<Module>,
    /// One for each of [`Entry::all`].
    kernels: Vec<Handle>,
    /// By context. One that has ended with its context may still be listed.
    modules: ByHandle<Handle>,
}

pub(super) struct LibraryKernel {
    library: Handle,
    index: usize,
    pattern: Entry,
    /// The attributes that the program has set.
    settings: Vec<Setting>,
}

#[derive(Clone, Copy)]
struct Setting {
    device: usize,
    number: u32,
    value: i32,
}

impl Object for Library {
    const NOUN: &str = "library";
}

impl Object for LibraryKernel {
    const NOUN: &str = "kernel";
}

impl State {
    /// The library's module in a context, if it has been loaded there.
    fn module_in(&mut self, library: Handle, context: Handle) -> Result<Option<Handle>> {
        let module = self.libraries.get(library)?.modules.get(&context).copied();
        Ok(module.filter(|module| self.modules.0.contains_key(module)))
    }

    /// Passes a kernel's attributes on to the function that it is in a context.
    fn pass_on_settings(&mut self, kernel: Handle, context: Handle) -> Result<()> {
        let &mut LibraryKernel { library, index, .. } = self.kernels.get(kernel)?;
        let Some(module) = self.module_in(library, context)? else { return Ok(()) };
        let device = self.context(context)?.device;
        let entry = self.functions.get(self.modules.get(module)?.functions[index])?;
        self.kernels.get(kernel)?.apply_settings(device, entry)
    }
}

impl LibraryKernel {
    fn apply_settings(&self, device: usize, entry: &mut Entry) -> Result<()> {
        let mut settings = self.settings.iter().filter(|it| it.device == device);
        settings.try_for_each(|it| entry.function()?.inherit_attribute(it.number, it.value))
    }

    fn on(&self, device: usize) -> Result<Function> {
        let mut entry = self.pattern.clone();
        self.apply_settings(device, &mut entry)?;
        entry.function().cloned()
    }
}

impl Runtime {
    pub fn load_library(&self, images: &[&[u8]]) -> LoadResult<Handle> {
        let inputs: Arc<[Input]> = image::inputs(images)?.into();
        let pattern = Arc::new(Module::link(&inputs, &self.memory, 0, None)?);
        let (library, mut state) = (handle::fresh(), self.state());
        let entries = Entry::all(&pattern, 0, 0).into_iter().enumerate();
        let kernels = Vec::from_iter(entries.map(|(index, pattern)| {
            state.kernels.add(LibraryKernel { library, index, pattern, settings: Vec::new() })
        }));
        let modules = ByHandle::default();
        state.libraries.0.insert(library, Library { inputs, pattern, kernels, modules });
        Ok(library)
    }

    pub fn unload_library(&self, handle: Handle) -> Result<()> {
        let library = self.state().libraries.remove(handle)?;
        for kernel in &library.kernels {
            self.state().kernels.0.remove(kernel);
        }
        // A context that has ended, or has had a fault, does not keep the library from going.
        library.modules.values().for_each(|&module| _ = self.unload(module));
        // Copies may be bound for its managed variables.
        self.flush();
        Ok(())
    }

    pub fn library_kernels(&self, library: Handle) -> Result<Vec<Handle>> {
        Ok(self.state().libraries.get(library)?.kernels.clone())
    }

    pub fn find_library_kernel(&self, library: Handle, name: &str) -> Result<Handle> {
        let mut state = self.state();
        let library = state.libraries.get(library)?;
        Ok(library.kernels[find_kernel(&library.pattern, name)?])
    }

    /// The address and size of a `__managed__` variable, which are the same in every context.
    pub fn find_managed(&self, library: Handle, name: &str) -> Result<(u64, usize)> {
        let variable = find_variable(&self.state().libraries.get(library)?.pattern, name)?;
        let why = format_args!("`{name}` is not `__managed__`; use `cuLibraryGetGlobal`");
        Error::NotFound.require(variable.kind == Kind::Managed, why)?;
        Ok((variable.base, variable.size))
    }

    /// The library's module in this thread's context.
    pub fn library_module(&self, library: Handle) -> Result<Handle> {
        let (context, _) = self.state().current_place()?;
        self.load_into(library, context)
    }

    fn load_into(&self, library: Handle, context: Handle) -> Result<Handle> {
        let mut state = self.state();
        if let Some(module) = state.module_in(library, context)? {
            return Ok(module);
        }
        let device = state.context(context)?.device;
        let Library { inputs, pattern, kernels, .. } = state.libraries.get(library)?;
        // The same text has loaded before, so only memory can be lacking.
        let module = Module::link(inputs, &self.memory, device, Some(pattern))
            .map_err(|why| Error::OutOfMemory.because(why))?;
        let kernels = kernels.clone();
        let module = state.open_module(module, context);
        state.modules.get(module)?.is_of_library = true;
        state.libraries.get(library)?.modules.insert(context, module);
        kernels.into_iter().try_for_each(|kernel| state.pass_on_settings(kernel, context))?;
        Ok(module)
    }

    /// The function that a kernel is in the context of `stream`. A function's handle stays as it is.
    pub fn function_for(&self, handle: Handle, stream: Handle) -> Result<Handle> {
        let kernel = self.state().kernels.0.get(&handle).map(|it| (it.library, it.index));
        let Some((library, index)) = kernel else { return Ok(handle) };
        let module = self.load_into(library, self.stream_facts(stream)?.context)?;
        Ok(self.state().modules.get(module)?.functions[index])
    }

    /// A kernel's library, and its name.
    pub fn kernel_facts(&self, kernel: Handle) -> Result<(Handle, Arc<CStr>)> {
        self.state().kernels.get(kernel).map(|it| (it.library, it.pattern.name.clone()))
    }

    /// A kernel with the attributes that it has on a device. It cannot be launched.
    pub fn kernel_on(&self, kernel: Handle, device: usize) -> Result<Function> {
        self.state().kernels.get(kernel)?.on(device)
    }

    pub fn set_kernel_attribute(
        &self,
        handle: Handle,
        device: usize,
        number: u32,
        value: i32,
    ) -> Result<()> {
        let mut state = self.state();
        let kernel = state.kernels.get(handle)?;
        kernel.on(device)?.inherit_attribute(number, value)?;
        kernel.settings.retain(|it| (it.device, it.number) != (device, number));
        kernel.settings.push(Setting { device, number, value });
        let contexts = Vec::from_iter(state.contexts.0.keys().copied());
        contexts.into_iter().try_for_each(|context| state.pass_on_settings(handle, context))
    }
}
