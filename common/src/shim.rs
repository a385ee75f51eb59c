//! Host code in CUDA C++, for libraries that exist only as templates, such as Thrust and CUB.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cudarc::driver::sys::CUstream;
use cudarc::driver::{CudaContext, CudaStream};
use libloading::Library;

use crate::platform::{end_with_parent, uninterrupted};
use crate::{Comparison, Lab, is_skip, skip};

/// A shared library that nvcc has made from one file. It dereferences to libloading's library.
///
/// It is never unloaded, since the CUDA runtime inside it runs code at exit.
pub struct Shim(ManuallyDrop<Library>);

impl Shim {
    /// Loads `source`, compiled for this GPU with these further `options` for nvcc. It is compiled
    /// once, and kept beside the running program. If there is no nvcc, the error is a skip.
    pub fn load(context: &CudaContext, source: &'static str, options: &[&str]) -> Result<Self> {
        let (major, minor) = context.compute_capability()?;
        let target = format!("-arch=sm_{major}{minor}");
        let options = [&["-O2", "-std=c++17", &target], options].concat();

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
        ensure!(status == 0, "`{name}` failed with CUDA error {status}");
        Ok(())
    }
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
        let shim = match lab.is_emulated() {
            true => skip("it needs a GPU"),
            false => Shim::load(&lab.context(), source, options),
        };
        if let Some(why) = shim.as_ref().err().filter(|why| !is_skip(why)) {
            lab.fail(format_args!("{name}: {why:#}"));
        }
        self.peer_needs(name, shim)
    }
}

impl Deref for Shim {
    type Target = Library;

    fn deref(&self) -> &Library {
        &self.0
    }
}

/// Builds in a draft folder and moves the result into place, so that no run can load half of it.
fn build(source: &str, options: &[&str], library: &Path) -> Result<()> {
    let draft = library.with_extension(process::id().to_string());
    fs::create_dir_all(&draft).with_context(|| format!("cannot create {}", draft.display()))?;
    let built = compile(source, options, &draft)
        .and_then(|()| Ok(fs::rename(draft.join("shim.so"), library)?));
    fs::remove_dir_all(draft)?;
    built
}

fn compile(source: &str, options: &[&str], folder: &Path) -> Result<()> {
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
