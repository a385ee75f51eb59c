//! Thrust behind a safe function: compiles `thrust.cu` with nvcc, and loads the result.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cudarc::driver::sys::{CUdeviceptr, CUstream};
use cudarc::driver::{CudaContext, CudaSlice, DevicePtrMut};
use libloading::Library;

use crate::thrust_sort::Key;

const SHIM: &str = include_str!("thrust.cu");

/// The loaded shim. It is never unloaded, since the CUDA runtime inside it runs code at exit.
pub struct Thrust(ManuallyDrop<Library>);

impl Thrust {
    /// Loads the shim for this device. It is compiled once, and kept beside this program.
    pub fn load(context: &CudaContext) -> Result<Self> {
        let (major, minor) = context.compute_capability()?;
        let target = format!("sm_{major}{minor}");
        let mut hash = DefaultHasher::new();
        SHIM.hash(&mut hash);
        let name = format!("thrust-{target}-{:016x}.so", hash.finish());
        let library = env::current_exe()?.with_file_name(name);
        if !library.exists() {
            compile(&target, &library)?;
        }
        // SAFETY: the library is our own shim.
        Ok(Self(ManuallyDrop::new(unsafe { Library::new(library) }?)))
    }

    pub fn sort<K: Key>(&self, keys: &mut CudaSlice<K>) -> Result<()> {
        type Sort = unsafe extern "C" fn(CUdeviceptr, usize, CUstream) -> i32;
        let (stream, n) = (keys.stream().clone(), keys.len());
        // The CUDA runtime, on which Thrust is built, adopts the context that is current.
        stream.context().bind_to_thread()?;
        let (address, _in_use) = keys.device_ptr_mut(&stream);
        // SAFETY: the shim's function for `K` has this signature, and `n` keys lie at `address`.
        let status = unsafe {
            self.0.get::<Sort>(format!("sort_{}", K::NAME))?(address, n, stream.cu_stream())
        };
        ensure!(status == 0, "Thrust failed with CUDA error {status}");
        Ok(())
    }
}

fn compile(target: &str, library: &Path) -> Result<()> {
    // The finished file is moved into place, so that no other run can load half of it.
    let folder = tempfile::tempdir_in(library.with_file_name(""))?;
    fs::write(folder.path().join("thrust.cu"), SHIM)?;
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-O2", "-std=c++17", "-arch", target, "-shared", "-Xcompiler", "-fPIC"]);
    nvcc.args(["thrust.cu", "-o", "thrust.so"]).current_dir(&folder);
    let output = nvcc.output().context("cannot run nvcc, which comes with the CUDA toolkit")?;
    ensure!(output.status.success(), "nvcc failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(fs::rename(folder.path().join("thrust.so"), library)?)
}
