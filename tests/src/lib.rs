//! What the tests share: fresh binaries, and what came of running one.

#[cfg(target_os = "linux")]
pub mod mock;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use kernels::{Source, tree};
use serde_json::Value;
use tempfile::TempDir;
use xtask::lessons::{self, Profile};

/// Off Linux, lists as ignored the tests or modules of these names, which compile only on Linux.
#[macro_export]
macro_rules! ignored_off_linux {
    ($($name:ident),*) => {$(
        #[cfg(not(target_os = "linux"))]
        #[test]
        #[ignore = "needs Linux"]
        fn $name() {
            panic!("this needs Linux");
        }
    )*};
}

/// A command that starts the binary of `package`, with none of the user's `WORKBOOK_` settings.
///
/// `cargo test` does not build other packages' binaries, so this does, once.
pub fn binary(package: &str) -> Command {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().expect("an earlier build failed");
    plain(built.entry(package.into()).or_insert_with(|| build(package)))
}

/// A command that starts `program` with none of the user's `WORKBOOK_` settings.
pub fn plain(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove("RUST_BACKTRACE");
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("WORKBOOK_") && name != "WORKBOOK_EMULATOR_LIBRARY" {
            command.env_remove(name);
        }
    }
    command
}

/// The file `tests/kernels/emulator/NAME.cu`, whose PTX must be current.
pub fn source(name: &str) -> Source {
    let path = format!("tests/kernels/emulator/{name}.cu");
    let root = Path::new(kernels::FOLDER);
    let unit = tree::Unit::at(root, root.join("..").join(&path)).expect("the file exists");
    assert!(unit.is_fresh(), "{path} has changed since it was compiled; run `cargo xtask ptx`");
    let text = |file: &Path| &*tree::read(file).expect("it was read just now").leak();
    Source::new(path.leak(), text(&unit.cuda), text(&unit.ptx))
}

/// An empty folder, with spaces and accents in its name.
pub fn folder() -> TempDir {
    tempfile::Builder::new().prefix("caché de José ").tempdir().expect("a temporary folder")
}

fn build(package: &str) -> PathBuf {
    lessons::build_binaries(&[package.into()], Profile::Tested).expect("it builds").remove(0)
}

/// A process that has ended. It prints as everything that a failing test should show.
pub struct Ended {
    /// The exit status, or `None` after a signal.
    pub status: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

/// Runs `command` to its end.
pub fn run(command: &mut Command) -> Ended {
    let output = command.output().expect("the binary starts");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ended {
        status: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Ended {
    /// Standard output, every line of which must be JSON.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        let records: Result<_, _> = self.stdout.lines().map(serde_json::from_str).collect();
        records.unwrap_or_else(|why| panic!("the output is not JSON: {why}\n{self}"))
    }

    /// Asserts that the process ended with `status`, said `text` once, and did not panic.
    #[track_caller]
    pub fn assert(&self, status: i32, text: &str) {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, Some(status), "{self}");
        assert_eq!(said.matches(text).count(), 1, "`{text}` should appear once\n{self}");
        assert!(!said.contains("panicked"), "{self}");
    }
}

impl Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { status, stdout, stderr } = self;
        write!(f, "exit status {status:?}\n--- stdout\n{stdout}--- stderr\n{stderr}")
    }
}
