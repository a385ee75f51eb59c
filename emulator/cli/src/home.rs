//! What differs between `cuda-emulate` and a program that has it as a subcommand.

use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use crate::platform;

/// The program that this code is part of. The default is `cuda-emulate` itself.
#[derive(Default)]
pub struct Home {
    /// The subcommand that leads here.
    pub subcommand: Option<&'static str>,
    /// More folders that the file names in PTX may be relative to.
    pub sources: Vec<PathBuf>,
    /// Where to keep NVRTC, if not in the user's cache.
    pub cache: Option<PathBuf>,
}

impl Home {
    /// The words that start this code again with `option`. None needs quoting, because cargo splits
    /// a runner at every space.
    pub(crate) fn again(&self, option: &str) -> Vec<String> {
        let name = || Some(env::current_exe().ok()?.file_name()?.to_str()?.into());
        let path = plain_path().or_else(name).unwrap_or_default();
        [path]
            .into_iter()
            .chain(self.subcommand.map(String::from))
            .chain([format!("--{option}")])
            .collect()
    }
}

/// Sees to it that `command` can run the words of [`Home::again`]. Without a plain path they have
/// only this program's name, so its folder goes on `PATH`.
pub fn lead_back_here(command: &mut Command) -> io::Result<()> {
    if plain_path().is_none() {
        let (ours, theirs) = (env::current_exe()?.with_file_name(""), env::var_os("PATH"));
        let folders = [ours].into_iter().chain(theirs.iter().flat_map(env::split_paths));
        command.env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
    }
    Ok(())
}

fn plain_path() -> Option<String> {
    let marks = if cfg!(windows) { r"\:._-" } else { "/._-" };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
    let path = env::current_exe().ok().and_then(|path| path.to_str().map(String::from));
    path.filter(|path| path.chars().all(is_plain)).or_else(platform::plain_path_of_this_program)
}
