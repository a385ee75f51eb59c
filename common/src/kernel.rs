//! Loading kernels, and launching them with their arguments checked.

use std::fmt::{self, Display};
use std::ops::Deref;
use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use cudarc::driver::sys::CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaModule, CudaStream, DriverError, LaunchConfig,
};
use cudarc::nvrtc::Ptx;
use kernels::Source;
pub(crate) use launch::failed_kernel;
use launch::{Dims, Editable, Launch, shape};

use crate::device::driver;
use crate::heap;
use crate::stop::{skip, unable};

/// A kernel file, loaded on one device. It dereferences to cudarc's module.
#[derive(Clone)]
pub struct Module {
    module: Arc<CudaModule>,
    context: Arc<CudaContext>,
    source: Source,
}

impl Module {
    /// Loads `source`. If it is not for this device, the error skips the program.
    pub fn load(context: &Arc<CudaContext>, source: Source) -> Result<Self> {
        let (path, ptx) = (source.path(), source.ptx()?);
        let (major, minor) = context.compute_capability()?;
        if let Some(target) = Target::of(ptx).filter(|target| !target.suits(10 * major + minor)) {
            return skip(format_args!(
                "{path} needs compute capability {target} and this GPU has {major}.{minor}; \
                 run it with --device emulator",
            ));
        }
        let module = match heap::uncounted(|| context.load_module(Ptx::from_src(ptx))) {
            Err(DriverError(CUDA_ERROR_UNSUPPORTED_PTX_VERSION)) => Err(unable(format_args!(
                "it is of version {}, too new for a driver for CUDA {}; \
                 update the driver, or use --device emulator",
                version(ptx).unwrap_or("unknown"),
                driver::version()?
            ))),
            loaded => loaded.map_err(Into::into),
        };
        let module = module.with_context(|| format!("cannot load the PTX of {path}"))?;
        Ok(Self { module, context: context.clone(), source })
    }

    /// The `extern "C" __global__` function of this name.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let (path, cuda, ptx) = (self.source.path(), self.source.cuda(), self.source.ptx()?);
        let mut checked = launch::Kernel::load(self, launch::Source { path, cuda, ptx }, name)?;
        if path.starts_with("kernels/exercises/") {
            checked.advise_changing(Editable::Host);
        }
        Ok(Kernel { checked, context: self.context.clone(), module_ptx: ptx })
    }
}

impl Deref for Module {
    type Target = Arc<CudaModule>;

    fn deref(&self) -> &Self::Target {
        &self.module
    }
}

/// A kernel that knows its parameters. It dereferences to cudarc's function.
#[derive(Clone)]
pub struct Kernel {
    checked: launch::Kernel,
    context: Arc<CudaContext>,
    module_ptx: &'static str,
}

impl Kernel {
    /// The kernel's name.
    pub fn name(&self) -> &str {
        self.checked.name()
    }

    /// The names of its parameters, as messages give them.
    #[doc(hidden)]
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.checked.parameter_names()
    }

    /// The kernel's own part of the PTX: its parameters, directives and instructions.
    pub fn ptx(&self) -> &'static str {
        let heading = format!(".entry {}(", self.name());
        let rest = &self.module_ptx[self.module_ptx.find(&heading).unwrap_or(0)..];
        rest.split_inclusive("\n}\n").next().unwrap_or(rest)
    }

    /// Makes a refused launch advise changing the kernel only, since an exercise's check calls it.
    #[doc(hidden)]
    pub fn into_answer(mut self) -> Self {
        self.checked.advise_changing(Editable::Kernel);
        self
    }

    /// Begins a launch on `stream`. Add each [`Launch::arg`], then [`Launch::launch`].
    pub fn on<'a>(&'a self, stream: &'a CudaStream) -> Launch<'a> {
        self.checked.on(stream)
    }

    /// As many blocks as the device can hold at once, in a row along x. That is the shape for a
    /// grid-stride loop, and the largest for a cooperative launch.
    pub fn resident_grid(&self, block: impl Dims, shared_bytes: usize) -> Result<LaunchConfig> {
        let config = LaunchConfig { shared_mem_bytes: shared_bytes.try_into()?, ..shape(1, block) };
        let (x, y, z) = config.block_dim;
        let threads = x.saturating_mul(y).saturating_mul(z);
        let blocks = self.checked.occupancy_max_active_blocks_per_multiprocessor(
            threads,
            shared_bytes,
            None,
        )?;
        let multiprocessors = self.context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        Ok(LaunchConfig { grid_dim: (blocks * u32::try_from(multiprocessors)?, 1, 1), ..config })
    }
}

impl Deref for Kernel {
    type Target = CudaFunction;

    fn deref(&self) -> &Self::Target {
        &self.checked
    }
}

/// The GPUs that some PTX is for.
struct Target {
    /// A compute capability, as 10 × major + minor.
    capability: i32,
    /// A target such as `sm_90a` has instructions that later GPUs lack.
    is_exact: bool,
}

impl Target {
    fn of(ptx: &str) -> Option<Self> {
        let (_, rest) = ptx.split_once(".target sm_")?;
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        Some(Self { capability: digits.parse().ok()?, is_exact: after.starts_with('a') })
    }

    fn suits(&self, capability: i32) -> bool {
        capability == self.capability || capability > self.capability && !self.is_exact
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let exactly = if self.is_exact { " exactly," } else { "" };
        write!(f, "{}.{}{exactly}", self.capability / 10, self.capability % 10)
    }
}

/// The version of the PTX language that a module is written in, such as `8.4`.
fn version(ptx: &str) -> Option<&str> {
    ptx.split_once(".version")?.1.split_whitespace().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_gpus_take_a_target_unless_it_ends_in_a() {
        let takers = |ptx| [89, 90, 120].map(|gpu| Target::of(ptx).unwrap().suits(gpu));
        assert_eq!(takers(".version 8.4\n.target sm_90\n"), [false, true, true]);
        assert_eq!(takers(".version 8.4\n.target sm_90a\n"), [false, true, false]);
    }
}
