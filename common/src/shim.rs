//! Host code in CUDA C++, for libraries that exist only as templates, such as Thrust and CUB.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cudarc::driver::sys::{CUresult, CUstream};
use cudarc::driver::{CudaContext, CudaStream, DriverError};
use libloading::Library;

use crate::platform::{end_with_parent, uninterrupted};
use crate::{Comparison, Lab, skip};

/// A shared library that nvcc has made from one file. It dereferences to libloading's library.
///
/// It is never unloaded, since the CUDA runtime inside it runs code at exit.
pub struct Shim(ManuallyDrop<Library>);

impl Shim {
    /// Loads `source`, compiled for this GPU with these further `options` for nvcc. It is compiled
    /// once, and kept beside the running program. If there is no nvcc, the error is a skip.
    pub fn load(context: &CudaContext, source: &'static str, options: &[&str]) -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return skip("the workbook builds host code with nvcc only on Linux");
        }
        let (major, minor) = context.compute_capability()?;
        let target = format!("-arch=sm_{major}{minor}");
        let options = [&["-O2", "-std=c++17", &target], options].concat();
        let mut options = Vec::from_iter(options.into_iter().map(OsString::from));
        if emulator::install::is_attached() {
            options = load_runtime(options)?;
        }

        let mut hash = DefaultHasher::new();
        (source, &options).hash(&mut hash);
        let library = env::current_exe()?.with_file_name(format!("shim-{:016x}.so", hash.finish()));
        if !library.exists() {
            // Ctrl-C stops nvcc at once, and this process once the draft is gone.
            uninterrupted(|| build(source, &options, &library))?;
        }
        // SAFETY: the library is made from the program's own source.
        Ok(Self(ManuallyDrop::new(unsafe { Library::new(library) }?)))
    }

    /// Calls `extern "C" int name(const Arguments&, cudaStream_t)`, which returns a CUDA status.
    ///
    /// # Safety
    ///
    /// The function must have that signature, `A` the layout of its `Arguments`, and every address
    /// in them must be valid for the work that it queues.
    pub unsafe fn call<A>(&self, name: &str, arguments: &A, stream: &CudaStream) -> Result<()> {
        // The CUDA runtime adopts the context that is current.
        stream.context().bind_to_thread()?;
        // SAFETY: the caller answers for the signature and the arguments.
        let status = unsafe {
            let function = self.get::<unsafe extern "C" fn(&A, CUstream) -> i32>(name)?;
            function(arguments, stream.cu_stream())
        };
        Self::check(&format!("`{name}`"), status)
    }

    /// Turns a status that the CUDA runtime gave to `who` into a `Result`.
    pub fn check(who: &str, status: i32) -> Result<()> {
        const OUT_OF_MEMORY: CUresult = CUresult::CUDA_ERROR_OUT_OF_MEMORY;
        ensure!(status != OUT_OF_MEMORY as i32, DriverError(OUT_OF_MEMORY));
        ensure!(status == 0, "{who} failed with CUDA error {status}");
        Ok(())
    }
}

/// Loads the stand-ins for the CUDA runtime, which never unload, and gives nvcc's options for them.
/// A shim that asks for one by name then gets it, wherever NVIDIA's may be.
#[cfg(feature = "emulated-shims")]
fn load_runtime(options: Vec<OsString>) -> Result<Vec<OsString>> {
    let folder = emulator::install::unpack_others(&runtime::LIBRARIES)?;
    for (name, _) in runtime::LIBRARIES {
        // SAFETY: a stand-in runs no code when it is loaded.
        unsafe { Library::new(folder.join(name)) }?;
    }
    Ok(runtime::nvcc::adapt(options))
}

#[cfg(not(feature = "emulated-shims"))]
fn load_runtime(_options: Vec<OsString>) -> Result<Vec<OsString>> {
    skip("it needs a GPU")
}

impl Comparison {
    /// Loads the peer `name` from a [`Shim`], or else notes why it is missing. A source that does
    /// not compile fails the program.
    pub fn peer_shim(
        &mut self,
        lab: &mut Lab,
        name: &str,
        source: &'static str,
        options: &[&str],
    ) -> Option<Shim> {
        let context = lab.context();
        self.start_peer(lab, name, || Shim::load(&context, source, options))
    }
}

impl Deref for Shim {
    type Target = Library;

    fn deref(&self) -> &Library {
        &self.0
    }
}

/// Builds in a draft folder and moves the result into place, so that no run can load half of it.
fn build(source: &str, options: &[OsString], library: &Path) -> Result<()> {
    let draft = library.with_extension(process::id().to_string());
    fs::create_dir_all(&draft).with_context(|| format!("cannot create {}", draft.display()))?;
    let built = compile(source, options, &draft)
        .and_then(|()| Ok(fs::rename(draft.join("shim.so"), library)?));
    fs::remove_dir_all(draft)?;
    built
}

fn compile(source: &str, options: &[OsString], folder: &Path) -> Result<()> {
    fs::write(folder.join("shim.cu"), source)?;
    let mut nvcc = Command::new("nvcc");
    nvcc.args(options).args(["-shared", "-Xcompiler", "-fPIC", "shim.cu", "-o", "shim.so"]);
    let output = end_with_parent(&mut nvcc).current_dir(folder).output().or_else(|why| {
        skip(format_args!("cannot run nvcc, which comes with the CUDA toolkit: {why}"))
    })?;
    ensure!(
        output.status.success(),
        "nvcc failed; mend what it says, or take it off PATH to run without it: {}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(())
}
