//! What is said when a kernel faults on a GPU, which does not tell whose fault it was.

use std::process::Command;

use tests::mock::Machine;
use tests::run;

use crate::commands::Commands;

const ADVICE: &str = "(CUDA_ERROR_ILLEGAL_ADDRESS); run with --device emulator to see the line";

#[track_caller]
fn blames(command: &mut Command, culprit: &str) {
    let ended = run(command);
    ended.assert(1, &format!("\n{culprit}"));
    ended.assert(1, ADVICE);
    // The repeat is not heard.
    ended.assert(1, "launching\n");
    ended.assert(1, "Program Failed");
}

#[test]
fn the_one_kernel_is_named_though_others_ran_before_and_after() {
    let machine = Machine::with_gpu();
    for arguments in ["fault", "fault --json", "fault-with-handles"] {
        let ended = run(&mut machine.command("unruly", arguments));
        assert!(!ended.to_string().contains("increment_multiblock"), "{ended}");
    }
    for program in ["fault", "fault-with-handles"] {
        blames(&mut machine.command("unruly", program), "kernel `increment` faulted: ");
    }
    let blocking = [("CUDA_LAUNCH_BLOCKING", "1")];
    blames(machine.command("unruly", "fault").envs(blocking), "kernel `increment` faulted: ");
}

#[test]
fn no_other_kernel_is_blamed_for_one_that_cudarcs_builder_launched() {
    let culprit = "a library call, or a kernel in Rust or launched with cudarc alone, faulted: ";
    blames(&mut Machine::with_gpu().command("unruly", "fault-unchecked"), culprit);
}

#[test]
fn no_kernel_is_blamed_for_a_fault_that_does_not_come_again() {
    let culprit = "a kernel faulted, but not when the program was repeated: ";
    blames(&mut Machine::with_gpu().command("unruly", "fault-once"), culprit);
}

#[test]
fn the_next_program_has_a_working_device() {
    let records = run(&mut Machine::with_gpu().command("unruly", "--json")).json();
    let [faulted, next, ..] = &records[..] else { panic!("{records:?}") };
    assert!(faulted["reason"].as_str().unwrap().starts_with("kernel `increment` faulted"));
    assert!(next["device"] == "gpu" && next["status"] == "passed", "{next}");
}
