//! What cargo has to be told, should the command be cargo or start it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_config2::Config;
use emulator::install::loader_path_of;

use crate::home::Home;

/// The hidden option with which cargo starts this program as its runner.
pub const AS_RUNNER: &str = "as-runner";

/// The words of the runner that the user has configured, which ours starts in turn.
const THEIR_RUNNER: &str = "WORKBOOK_RUNNER";
const BETWEEN_WORDS: &str = "\x1f";

/// The options that bear on which features cudarc gets, each with whether it takes a value.
const FEATURE_OPTIONS: [(&str, bool); 8] = [
    ("--manifest-path", true),
    ("--features", true),
    ("-F", true),
    ("--all-features", false),
    ("--no-default-features", false),
    ("--locked", false),
    ("--offline", false),
    ("--frozen", false),
];

/// Makes cargo and nextest start tests through [`crate::runner`].
pub fn set_runner(command: &mut Command, home: &Home) {
    let target = env!("TARGET");
    // If the configuration is broken, cargo will say so itself.
    if let Ok(Some(theirs)) = Config::load().and_then(|config| config.runner(target)) {
        let words = [theirs.path.into_os_string()].into_iter().chain(theirs.args);
        let words = Vec::from_iter(words);
        let is_ours =
            |word: &OsString| is_called(word, "cuda-emulate") || *word == *format!("--{AS_RUNNER}");
        if words.iter().any(is_ours) {
            return;
        }
        command.env(THEIR_RUNNER, words.join(OsStr::new(BETWEEN_WORDS)));
    }
    let variable = format!("CARGO_TARGET_{}_RUNNER", target.to_uppercase().replace('-', "_"));
    command.env(variable, home.again(AS_RUNNER).join(" ") + " --");
}

/// A command that starts `program` as cargo would have, had its runner not been replaced.
pub fn through_their_runner(program: &OsStr) -> Command {
    let theirs = env::var(THEIR_RUNNER).unwrap_or_default();
    let words = theirs.split_terminator(BETWEEN_WORDS).map(OsStr::new).chain([program]);
    let words = Vec::from_iter(words);
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).env_remove(THEIR_RUNNER);
    command
}

/// Lets cudarc build without a toolkit, though its features ask for one.
pub fn stand_in_for_the_toolkit(command: &mut Command) -> Result<()> {
    const VERSION: &str = "CUDARC_CUDA_VERSION";
    const LINKER_PATH: &str = "LIBRARY_PATH";
    let is_cargo = is_called(command.get_program(), "cargo");
    if !is_cargo || Command::new("nvcc").arg("--version").output().is_ok() {
        return Ok(());
    }
    let features = features_of_cudarc(command);
    let has = |prefix: &str| features.iter().any(|feature| feature.starts_with(prefix));
    if has("cuda-version-from-build-system") && !has("cuda-1") && env::var_os(VERSION).is_none() {
        command.env(VERSION, "12040");
    }
    if has("dynamic-linking") {
        let theirs = env::var_os(LINKER_PATH);
        let path = theirs.iter().flat_map(env::split_paths).chain(loader_path_of(command));
        let path = env::join_paths(path)?;
        command.env(LINKER_PATH, path);
    }
    Ok(())
}

/// Those that it has in the project on which `cargo` is to work. Without a project there are none.
fn features_of_cudarc(cargo: &Command) -> Vec<String> {
    let mut tree = Command::new(cargo.get_program());
    tree.args(["tree", "--workspace", "--prefix=none", "--format={p} {f}"]);
    let mut words = cargo.get_args().take_while(|&word| word != "--");
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let option = FEATURE_OPTIONS.iter().find(|(name, _)| text.starts_with(name));
        if let Some(&(name, takes_value)) = option {
            tree.arg(word).args((takes_value && text == name).then(|| words.next()).flatten());
        }
    }
    let listing = tree.output().map(|output| output.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let lines = listing.lines().filter(|line| line.starts_with("cudarc v"));
    lines.flat_map(|line| line.split([' ', ','])).map(String::from).collect()
}

fn is_called(program: &OsStr, name: &str) -> bool {
    let program = Path::new(program);
    program.ends_with(name) || program.ends_with(format!("{name}{}", env::consts::EXE_SUFFIX))
}
