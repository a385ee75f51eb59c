//! The emulator prints what an H100 printed, and finds no fault in code that has none.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use emulator::settings::{CHECK, REPORT};
use kernels::tree;

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs the program on the emulator, and compares its output with a recording line by line.
fn check(subcommand: &str, files: &[PathBuf], checks: &str, recording: &str) {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_conformance"));
    command.arg(subcommand).args(files).env(CHECK, checks).env(REPORT, report.path());
    emulator::install::attach(&mut command).unwrap();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let printed = String::from_utf8(output.stdout).unwrap();
    let recorded = fs::read_to_string(here(recording)).unwrap();
    let differences: String = (printed.lines().zip(recorded.lines()))
        .filter(|(ours, theirs)| ours != theirs)
        .map(|(ours, theirs)| format!("emulator: {ours}\n    H100: {theirs}\n"))
        .collect();
    assert!(differences.is_empty(), "\n{differences}");
    assert_eq!(printed.lines().count(), recorded.lines().count());

    let records = fs::read_to_string(report.path()).unwrap();
    let findings: Vec<_> = records.lines().filter(|line| line.contains(r#""finding""#)).collect();
    assert!(findings.is_empty(), "{findings:#?}");
}

/// The checks take the emulator along other paths, so kernels run both with and without them.
fn check_kernels(files: &[PathBuf], recording: &str) {
    for checks in ["none", "all"] {
        check("kernels", files, checks, recording);
    }
}

#[test]
fn instructions() {
    check("instructions", &[], "memory", "h100/instructions.txt");
}

#[test]
fn kernels() {
    let mut units = tree::units(Path::new(kernels::FOLDER), &here("../kernels")).unwrap();
    units.retain(|unit| unit.chapter == "conformance");
    assert!(units.iter().all(tree::Unit::is_fresh), "the PTX is stale; run `cargo xtask ptx`");
    let files: Vec<_> = units.into_iter().map(|unit| unit.ptx).collect();
    check_kernels(&files, "h100/kernels.txt");
}

#[test]
fn ptx_from_elsewhere() {
    check_kernels(&tree::files(&here("ptx"), "ptx").unwrap(), "h100/other_ptx.txt");
}
