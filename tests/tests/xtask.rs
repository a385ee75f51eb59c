//! The xtask's commands, as a user runs them.

use std::ffi::OsString;
use std::fs;
use std::process::Command;

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use serde_json::Value;
use tests::{Ended, binary, run};

fn xtask(arguments: &str) -> Command {
    let mut command = binary("xtask");
    command.args(arguments.split_whitespace());
    command
}

fn path_of(lesson: &str) -> OsString {
    binary(lesson).get_program().into()
}

#[test]
fn the_committed_ptx_is_current() {
    run(&mut xtask("ptx --check")).assert(0, "is current");
}

#[test]
fn run_all_sums_up() {
    run(&mut xtask("run-all -p ch04-shfl --device emulator")).assert(0, "3 passed, 0 failed");
    run(xtask("run-all -p ch01-errors --device emulator").env("WORKBOOK_INJECT", "drop-stores"))
        .assert(1, "1 passed, 2 failed, 0 skipped");
    assert_eq!(run(&mut xtask("run-all -p ch04-shfl --device emulator --json")).json().len(), 3);
}

#[test]
fn run_all_stops_at_a_bad_option() {
    run(&mut xtask("run-all -p ch04-shfl --size 0")).assert(2, "a size is a whole number");
    run(&mut xtask("run-all -p ch04-shfl --list")).assert(2, "runs no program");
    run(&mut xtask("run-all -p ch99-magic")).assert(2, "there is no lesson `ch99-magic`");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix")]
fn emulate_passes_on_the_exit_status() {
    run(xtask("emulate -- sh -c").arg("echo $WORKBOOK_CHECK; exit 7"))
        .assert(7, "memory,init,race,sync\n");
    run(&mut xtask("emulate -- no-such-program")).assert(2, "cannot run `no-such-program`");
    run(&mut xtask("emulate --check rase -- true")).assert(2, "there is no check `rase`");
}

#[test]
fn emulate_fails_on_a_finding_unless_its_check_is_off() {
    let faulty = |options| run(xtask(options).arg(path_of("ch01-errors")).arg("async-error"));
    faulty("emulate --").assert(1, "The emulator found 1 mistake.");
    faulty("emulate --check none --").assert(0, "Program Passed");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix")]
fn emulate_does_not_pass_a_command_that_never_starts_the_emulator() {
    run(&mut xtask("emulate -- true")).assert(3, "never loaded and started the emulator");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix")]
fn emulate_names_the_signal_that_ends_its_command() {
    run(xtask("emulate -- sh -c").arg("kill -TERM $$")).assert(143, "died of signal: 15 (SIGTERM)");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn emulate_fails_when_its_report_takes_no_more() {
    let full = |lesson, program| {
        run(xtask("emulate --report /dev/full --").arg(path_of(lesson)).arg(program))
    };
    full("ch04-shfl", "shfl").assert(3, "cannot write the report, which lacks");
    full("ch01-errors", "async-error").assert(1, "The emulator found 1 mistake.");
    run(&mut xtask("emulate --report / -- true")).assert(2, "cannot write /");
}

/// Runs this test again under `emulate`. There it launches a kernel, in whose PTX `p` points to a
/// word, and calls `exit` without waiting.
fn launch_and_exit(body: &str, exit: unsafe extern "C" fn(i32) -> !) -> Ended {
    const CHILD: &str = "TEST_CHILD";
    if std::env::var_os(CHILD).is_none() {
        // Through `env`, it is not taken for a test.
        let mut command = xtask("emulate -- env");
        command.arg(std::env::current_exe().unwrap()).arg(std::thread::current().name().unwrap());
        return run(command.arg("--exact").env(CHILD, "1"));
    }
    let ptx = format!(
        ".version 8.4 .target sm_90 .address_size 64 .visible .entry k(.param .u64 word) {{
        .reg .u64 p; .reg .u32 x; .reg .pred q; ld.param.u64 p, [word]; {body} ret; }}"
    );
    let stream = CudaContext::new(0).unwrap().default_stream();
    let kernel = stream.context().load_module(ptx.into()).unwrap().load_function("k").unwrap();
    let mut word = stream.alloc_zeros::<u32>(1).unwrap();
    // SAFETY: the kernel takes one word, and nothing is used after the exit.
    unsafe {
        let config = LaunchConfig::for_num_elems(2048);
        stream.launch_builder(&kernel).arg(&mut word).launch(config).unwrap();
        exit(0)
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn emulate_fails_when_queued_work_never_runs() {
    launch_and_exit("", libc::_exit).assert(3, "left 2 queued operations unrun");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn emulate_fails_on_a_trap_that_the_program_never_sees() {
    launch_and_exit("trap;", libc::exit).assert(1, "kernel `k` faulted: it ran a `trap`");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn emulate_passes_with_a_warning() {
    let peek = "ld.global.u32 x, [p]; setp.ge.u32 q, x, 5; @q bra DONE;
        atom.global.max.u32 x, [p], 5; DONE:";
    launch_and_exit(peek, libc::exit).assert(0, "gave 1 warning, and found no mistake");
}

#[test]
fn emulate_shows_several_devices() {
    let mut command = xtask("emulate --devices 3 --");
    run(command.arg(path_of("ch01-device-query")).arg("pci-bus-id")).assert(0, "device 2:");
    run(command.env("CUDA_VISIBLE_DEVICES", "2")).assert(0, "9.0, at 0000:03:00.0");
}

#[test]
fn emulate_reports_and_profiles_each_launch() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = xtask("emulate --profile --report launches.jsonl --");
    run(command.arg(path_of("ch04-shfl")).arg("shfl").current_dir(&folder))
        .assert(0, "sectors/load");

    let report = fs::read_to_string(folder.path().join("launches.jsonl")).unwrap();
    let records = report.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let launches: Vec<_> = records.filter(|record| record["type"] == "launch").collect();
    assert_eq!(launches.len(), 3, "{report}");
    assert_eq!(launches[1]["kernel"], "butterfly_sum");
    assert_eq!(launches[1]["global_store_sectors"], 6 * 4);
}
