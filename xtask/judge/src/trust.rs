//! Keeps someone else's answer from the user's files, variables and network.

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Result, ensure};
use common::platform::end_with_parent;

use crate::exercise::Language;
use crate::platform;
use crate::{Answer, watchdog};

/// Seconds of processor time for a compiler. The solutions need less than one.
const COMPILING_TIME: u64 = 60;

const NO_LANDLOCK: &str = "this machine cannot confine it, which takes Linux 5.19 or later with \
    Landlock; grade it on one that can, or add --unconfined to give it all of your rights";

/// What an answer may do, as it is compiled and as it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// All that the user may.
    Full,
    /// Nothing but compute.
    Confined,
    /// The machine cannot confine it, so it is judged only if it has no way to reach out.
    Screened,
}

impl Trust {
    /// The least that this machine can give.
    pub fn least() -> Self {
        if platform::has_landlock() { Self::Confined } else { Self::Screened }
    }

    /// Fails if `answer` may not be judged at all.
    pub(crate) fn admit(self, answer: &Answer) -> Result<()> {
        if self == Self::Screened {
            let (path, is_cuda) =
                (answer.path.display(), answer.exercise.language() == Language::Cuda);
            // Only the paths and the compiler of Linux are known to the screening.
            ensure!(cfg!(target_os = "linux"), "{path} is someone else's, and {NO_LANDLOCK}");
            ensure!(is_cuda, "{path} is in Rust, and {NO_LANDLOCK}");
            ensure!(names_only_headers(&answer.text), "{path} names a file, and {NO_LANDLOCK}");
        }
        Ok(())
    }

    /// Runs a compiler that works in `folder`, and also `reads` these files and folders.
    pub fn compile(
        self,
        command: &mut Command,
        folder: &Path,
        reads: &[&Path],
    ) -> io::Result<Output> {
        end_with_parent(command).stdin(Stdio::null());
        if self == Self::Full {
            return command.output();
        }
        let limits = watchdog::limit(command, COMPILING_TIME);
        if self == Self::Confined {
            confine(command.env("PATH", "/usr/bin:/bin").env("TMPDIR", folder), reads, folder)?;
            platform::forbid_sockets(command)?;
        }
        let (mut file, mut stdout) = (tempfile::tempfile_in(folder)?, Vec::new());
        let mut ended = watchdog::run(command, Some(file.try_clone()?.into()), limits)?;
        if ended.runaway.is_some() {
            ended.printed +=
                "error: the compiler was stopped, since it took too much time or room\n";
        }
        file.rewind()?;
        file.read_to_end(&mut stdout)?;
        Ok(Output { status: ended.status, stdout, stderr: ended.printed.into() })
    }

    /// Prepares a check that `reads` these files and folders, and writes only to its `journal`.
    pub(crate) fn prepare(
        self,
        check: &mut Command,
        reads: &[&Path],
        journal: &Path,
    ) -> io::Result<()> {
        if self == Self::Confined {
            confine(check, reads, journal)?;
            platform::allow_only_computing(check)?;
        }
        Ok(())
    }
}

/// Leaves `command` its own program, these files, and the variables that have been set for it.
fn confine(command: &mut Command, reads: &[&Path], writes: &Path) -> io::Result<()> {
    let set = command.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into())));
    let set: Vec<(OsString, OsString)> = set.collect();
    let program = command.env_clear().envs(set).get_program().to_owned();
    platform::allow_only_files(command, &[reads, &[program.as_ref()]].concat(), &[writes])
}

/// Whether CUDA C++ can make its compiler open nothing but headers. In doubt it says no.
fn names_only_headers(source: &str) -> bool {
    let options = |source| {
        kernels::tree::options(source).into_iter().filter(|option| !option.starts_with("-arch="))
    };
    let has_options = options(source).ne(options(""));

    // A directive may be spread over lines, have a comment in it, or begin with `%:`.
    let code = source.replace(|c: char| c.is_whitespace() || c == '\\', "");
    let is_plain = |rest: &str| {
        let end = if rest.starts_with('<') { '>' } else { '"' };
        let name = rest.strip_prefix(['<', '"']).and_then(|rest| rest.split_once(end));
        name.is_some_and(|(name, _)| !name.starts_with('/') && !name.contains(".."))
    };
    let directives = ["include", "import", "embed"];
    let starts = ["#", "%:", "*/"].map(|start| directives.map(|name| format!("{start}{name}")));
    let mut rests = starts.iter().flatten().flat_map(|start| code.split(start).skip(1));
    !has_options && rests.all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::names_only_headers;

    #[test]
    fn a_kernel_that_could_open_a_file_of_its_choice_is_told_from_one_that_cannot() {
        let honest = "// nvrtc: -arch=compute_80\n#include \"grid.cuh\"\n\
            # include <cooperative_groups/scan.h> // include the scan";
        assert!(names_only_headers(honest));
        for source in [
            "#include \"/home/a.cu\"",
            "#include <../a.cu>",
            "#inc\\\nlude \"a/../../a.cu\"",
            "#/**/include \"/a.cu\"",
            "%:include FILE",
            "#import \"/a.cu\"",
            "#embed \"/a.cu\"",
            "// nvrtc: -I/home\n#include <a.cu>",
            "// nvrtc: -std=c++20",
        ] {
            assert!(!names_only_headers(source), "{source}");
        }
    }
}
