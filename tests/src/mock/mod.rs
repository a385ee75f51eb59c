//! A machine with a mock GPU, and whichever files a test puts on it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{folder, run};

/// The emulator's library, which makes a fine cuBLAS too. Its SONAME is changed, or else the mock
/// driver would need a `libcuda.so.1`, and find itself.
pub static EMULATOR: LazyLock<PathBuf> = LazyLock::new(|| {
    let unpacked = emulator::install::unpack().unwrap().join("libworkbook_emulator.so");
    let (mut bytes, soname) = (fs::read(unpacked).unwrap(), b"libcuda.so.1\0");
    if let Some(start) = bytes.windows(soname.len()).position(|name| name == soname) {
        bytes[start..][..soname.len()].copy_from_slice(b"libmock.so.1\0");
    }
    let folder = std::env::current_exe().unwrap().with_extension("mock");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("libmock.so.1"), bytes).unwrap();
    folder.join("libmock.so.1")
});

/// The driver of `driver.rs`.
pub static DRIVER: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = std::env::current_exe().unwrap().with_extension("mock-driver.so");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "src/mock/driver.rs"]);
    rustc.args(["-Clink-arg=-Wl,--no-as-needed", &format!("-Clink-arg={}", EMULATOR.display())]);
    rustc.arg(format!("-Clink-arg=-Wl,-rpath,{}", EMULATOR.parent().unwrap().display()));
    let built = run(rustc.arg("-Clink-arg=-Wl,-soname,libcuda.so.1").arg("-o").arg(&library));
    assert_eq!(built.status, Some(0), "{built}");
    library
});

/// A root folder whose `lib` is the loader's path.
pub struct Machine(TempDir);

impl Machine {
    /// One with no driver and no libraries. Empty files hide any that the real machine has.
    pub fn bare() -> Self {
        let machine = Self(folder());
        fs::create_dir(machine.path("lib")).unwrap();
        for (name, versions) in emulator::install::STANDS_IN_FOR {
            let versioned = versions.iter().map(|version| format!("lib{name}.so.{version}"));
            for file in versioned.chain([format!("lib{name}.so")]) {
                fs::write(machine.path("lib").join(file), "").unwrap();
            }
        }
        machine
    }

    /// One with a driver that has only its versioned name, as most have.
    pub fn with_gpu() -> Self {
        Self::bare().with("lib/libcuda.so.1", &DRIVER)
    }

    /// Installs each of NVIDIA's other libraries.
    pub fn with_libraries(self) -> Self {
        let names = emulator::install::STANDS_IN_FOR.iter().filter(|(name, _)| *name != "cuda");
        names.fold(self, |machine, (name, _)| machine.with(&format!("lib/lib{name}.so"), &EMULATOR))
    }

    /// Installs `library` under the name `file`.
    pub fn with(self, file: &str, library: &Path) -> Self {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&path);
        symlink(library, path).unwrap();
        self
    }

    /// Installs under the name `file` a library that needs `libgone.so.12`, which is nowhere.
    pub fn with_orphan(self, file: &str) -> Self {
        let (mut library, needed) = (fs::read(&*DRIVER).unwrap(), b"libgcc_s.so.1");
        let start = library.windows(needed.len()).position(|name| name == needed).unwrap();
        library[start..][..needed.len()].copy_from_slice(b"libgone.so.12");
        let orphan = self.path("orphan.so");
        fs::write(&orphan, library).unwrap();
        self.with(file, &orphan)
    }

    /// Where `file` really is.
    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Makes `command` run on this machine.
    pub fn host(&self, mut command: Command) -> Command {
        for variable in ["CUDA_LAUNCH_BLOCKING", "CUDA_VISIBLE_DEVICES", "WSL_DISTRO_NAME"] {
            command.env_remove(variable);
        }
        for (variable, folder) in [
            ("LD_LIBRARY_PATH", "lib"),
            ("CUDA_HOME", "cuda"),
            ("VIRTUAL_ENV", "venv"),
            ("WORKBOOK_DRIVER_FOLDER", "wsl"),
            ("XDG_CACHE_HOME", "cache"),
        ] {
            command.env(variable, self.path(folder));
        }
        command
    }
}
