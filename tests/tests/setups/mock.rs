//! A machine with a mock GPU, and whichever files a test puts on it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;
use tests::run;

/// The emulator's library, which makes a fine cuBLAS too.
pub static EMULATOR: LazyLock<PathBuf> =
    LazyLock::new(|| emulator::install::unpack().unwrap().join("libworkbook_emulator.so"));

/// The driver of `mock_driver.rs`.
pub static DRIVER: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libmock_driver.so");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "tests/setups/mock_driver.rs"]);
    rustc.args(["-Clink-arg=-Wl,--no-as-needed", &format!("-Clink-arg={}", EMULATOR.display())]);
    let built = run(rustc.arg("-o").arg(&library));
    assert_eq!(built.status, Some(0), "{built}");
    library
});

/// A root folder whose `lib` is the loader's path.
pub struct Machine(TempDir);

impl Machine {
    /// One with no driver and no libraries. Empty files hide any that the real machine has.
    pub fn bare() -> Self {
        let machine = Self(crate::folder());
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

    /// Installs `library` under the name `file`.
    pub fn with(self, file: &str, library: &Path) -> Self {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&path);
        symlink(library, path).unwrap();
        self
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn command(&self, package: &str, arguments: &str) -> Command {
        let mut command = crate::command(package, arguments);
        command.env_remove("CUDA_VISIBLE_DEVICES").env_remove("WSL_DISTRO_NAME");
        for (variable, folder) in [
            ("LD_LIBRARY_PATH", "lib"),
            ("CUDA_HOME", "cuda"),
            ("VIRTUAL_ENV", "venv"),
            ("XDG_CACHE_HOME", "cache"),
        ] {
            command.env(variable, self.path(folder));
        }
        command
    }
}
