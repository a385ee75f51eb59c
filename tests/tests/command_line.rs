//! The options, messages and exit statuses that every lesson has.

use std::process::Command;

use tests::{binary, run};

/// Runs on the emulator, so that the results are the same on any machine.
fn lesson(package: &str, arguments: &str) -> Command {
    let mut command = binary(package);
    command.env("WORKBOOK_DEVICE", "emulator").args(arguments.split_whitespace());
    command
}

#[test]
fn the_list_has_one_program_on_each_line() {
    let listed = run(&mut lesson("ch04-shfl", "--list"));
    let names: Vec<_> = listed.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["syncthreads", "ballot", "shfl"]);
}

#[test]
fn json_is_one_object_for_each_program_even_after_a_fault() {
    let ended = run(&mut lesson("ch01-errors", "--json"));
    let expected = ["error-handling", "sync-error", "async-error"].map(|program| {
        serde_json::json!({
            "package": "ch01-errors", "program": program, "device": "emulator",
            "status": "passed", "reason": null, "metrics": {},
        })
    });
    assert_eq!(ended.json(), expected, "{ended}");
    assert_eq!(ended.status, Some(0));
}

#[test]
fn bad_usage_is_explained() {
    for (arguments, message) in [
        ("multibloc", "invalid value 'multibloc'"),
        ("multiblock --size 0", "a size is a whole number"),
        ("multiblock --size -5", "a size is a whole number"),
        ("multiblock --size many", "a size is a whole number"),
        ("multiblock --size 99999999999", "the limit here is 268435456"),
        ("multiblock --size 18446744073709551616", "a size is a whole number"),
        ("precision --precision f16", "possible values: f32, f64"),
        ("--device tpu", "take auto, gpu or emulator"),
    ] {
        run(&mut lesson("ch01-increment", arguments)).assert(2, message);
    }
    run(lesson("ch04-shfl", "").env("WORKBOOK_INJECT", "rain"))
        .assert(2, "WORKBOOK_INJECT: `rain`");
}

#[test]
fn a_variable_may_be_empty_or_come_from_a_file_with_crlf() {
    for device in ["", "emulator\r"] {
        let variables = [("WORKBOOK_DEVICE", device), ("WORKBOOK_CHECK", "memory\r")];
        run(lesson("ch04-shfl", "shfl").envs(variables)).assert(0, "Program Passed");
    }
}

#[test]
fn sizes_around_warp_and_block_edges_pass() {
    for program in ["multiblock", "multidim", "vec-add"] {
        for size in [1, 31, 33, 257] {
            let arguments = format!("{program} --size {size}");
            run(&mut lesson("ch01-increment", &arguments)).assert(0, "Program Passed");
        }
    }
}

#[test]
fn an_option_that_does_not_apply_gets_a_note() {
    run(&mut lesson("ch04-shfl", "shfl --size 9")).assert(0, "--size has no effect on shfl");
}

#[test]
fn without_a_gpu_auto_says_why_and_gpu_never_falls_back() {
    let hidden = |arguments| run(lesson("ch04-shfl", arguments).env("CUDA_VISIBLE_DEVICES", ""));
    hidden("--device auto").assert(0, "Running on the emulator: ");
    hidden("--device gpu").assert(3, "there is no usable GPU");
}

#[test]
fn a_failed_check_says_what_was_expected_and_where() {
    run(lesson("ch01-increment", "increment").env("WORKBOOK_INJECT", "drop-stores"))
        .assert(1, "ramp + 3: expected 3 but got 0 at element 0 (256 of 256 differ)");
}

#[test]
fn a_finding_quotes_its_line_from_any_folder() {
    run(lesson("ch01-errors", "async-error").current_dir("/")).assert(0, "| a[i] += b;");
}

#[test]
fn the_profile_has_counters_and_a_timeline_but_no_bandwidth() {
    let ended = run(&mut lesson("ch01-increment", "vec-add --size 4096 --profile"));
    ended.assert(0, "Streams, from left to right");
    let rows = ended.stdout.lines().filter(|line| line.starts_with("vec_add"));
    let rows: Vec<Vec<_>> = rows.map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows[0][..4], ["vec_add", "3", "9216", "294912"], "{ended}");
    assert_eq!(rows[1][..5], ["vec_add", "4,", "1024", "8.0", "8.0"], "{ended}");
    assert!(!ended.stdout.contains("GB/s"), "{ended}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn an_unwritable_out_is_refused_before_any_work() {
    for folder in ["/proc", "/dev/null/pictures"] {
        let ended = run(lesson("ch04-shfl", "--out").arg(folder));
        ended.assert(2, &format!("cannot use --out {folder}: "));
        assert_eq!(ended.stdout, "");
    }
}
