//! Cargo's runner, which makes a finding fail the test that caused it.
//!
//! The tests of one binary share a process, and so a context. The driver cannot make one of them
//! panic, and one's fault would spoil them all. So each test gets a process of its own, and fails
//! if the emulator has found a mistake there. That holds even if it ignores every error, or ends
//! before its kernels have run.

mod harness;
mod options;
mod process;
mod transcript;

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::Result;

use crate::cargo::{AS_RUNNER, through_their_runner};
use crate::failure::refuse;
use crate::home::Home;
use crate::platform;
use options::Options;

/// The exit status of tests that have failed.
const FAILED: u8 = 101;

/// This is set for what a program of doc tests starts.
const ONE_DOC_TEST: &str = "WORKBOOK_DOC_TEST";

/// Whether cargo or rustdoc has built `program` as a test.
pub fn is_test(program: &OsStr) -> bool {
    let folder = Path::new(program).parent().unwrap_or("".as_ref());
    folder.ends_with("deps") || is_doc_test(program) || has_standard_harness(program)
}

fn is_doc_test(program: &OsStr) -> bool {
    let mut folders = Path::new(program).iter().map(OsStr::to_string_lossy);
    Path::new(program).ends_with(format!("rust_out{EXE_SUFFIX}"))
        && folders.any(|name| name.starts_with("rustdoctest"))
}

fn has_standard_harness(program: &OsStr) -> bool {
    // The harness's help has this. It is in pieces here, lest this program be taken for a test.
    let phrase = ["The FILTER", "string is tested", "against the name"].join(" ");
    // A bare name would be looked up in `PATH`.
    Path::new(program).iter().count() > 1 && platform::program_contains(program.as_ref(), &phrase)
}

/// Runs a program that cargo has built, in an environment that is on the emulator already.
pub fn run(program: &OsStr, arguments: &[OsString], home: &Home) -> Result<u8> {
    let mut command = through_their_runner(program);
    command.args(arguments);
    if !is_test(program) {
        let why = platform::become_command(&mut command);
        return refuse(format_args!("cannot run `{}`: {why}", command.get_program().display()));
    }

    if is_doc_test(program) {
        // Where rustdoc merges doc tests, their program starts the one that a variable names for
        // each of them. That one must not get the variable in turn, or it would do the same.
        if env::var_os(ONE_DOC_TEST).is_none() {
            let runner = home.again(AS_RUNNER).join(" ");
            let script = platform::write_script(&runner, program.as_ref(), &mut command)?;
            command.env("RUSTDOC_DOCTEST_BIN_PATH", script).env(ONE_DOC_TEST, "1");
        }
    } else if has_standard_harness(program)
        && let Some(options) = Options::parse(arguments)
    {
        return Ok(if harness::run(program, &options)? { 0 } else { FAILED });
    }

    let ended = process::run(command, || Ok(()))?;
    ended.complaints().iter().for_each(|complaint| eprintln!("error: {complaint}"));
    Ok(match ended.status.code() {
        Some(code @ 1..=255) => code as u8,
        _ if ended.has_passed() => 0,
        _ => FAILED,
    })
}
