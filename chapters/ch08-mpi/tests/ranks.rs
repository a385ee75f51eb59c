//! Runs the lesson over real MPI: `cargo test -p ch08-mpi --features mpi`.

use std::process::Command;

const LESSON: &str = env!("CARGO_BIN_EXE_ch08-mpi");
const PROGRAMS: usize = 4;

/// The exit status, and what was printed.
fn run(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().expect("the command starts");
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Checks the exit status, and how often `text` was printed.
#[track_caller]
fn check(command: &mut Command, status: i32, text: &str, times: usize) {
    let (code, printed) = run(command);
    assert_eq!((code, printed.matches(text).count()), (Some(status), times), "{printed}");
}

/// A user's own launcher.
fn mpirun() -> Command {
    let mut mpirun = Command::new("mpirun");
    mpirun.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
    mpirun.args(["--oversubscribe", "--timeout", "120"]);
    mpirun
}

/// Two ranks of `transpose-mpi`, of which only the second suffers the `fault`.
fn with_fault_in_rank_1(fault: &str) -> Command {
    let (mut mpirun, rank) = (mpirun(), [LESSON, "transpose-mpi", "--device", "emulator"]);
    mpirun.args(["-n", "1"]).args(rank);
    mpirun.args([":", "-n", "1", "env", &format!("WORKBOOK_INJECT={fault}")]).args(rank);
    mpirun
}

#[test]
fn the_lesson_starts_its_own_ranks() {
    for ranks in ["1", "2", "3", "4"] {
        check(Command::new(LESSON).args(["--ranks", ranks]), 0, "Program Passed", PROGRAMS);
    }
}

#[test]
fn under_a_launcher_only_one_rank_speaks() {
    for ranks in ["2", "4"] {
        let (status, printed) = run(mpirun().args(["-n", ranks, LESSON, "--json"]));
        let passed: Vec<_> = printed.lines().map(|line| line.contains(r#""passed""#)).collect();
        assert_eq!((status, passed), (Some(0), vec![true; PROGRAMS]), "{printed}");
    }
}

#[test]
fn every_program_fails_without_stores() {
    let mut lesson = Command::new(LESSON);
    lesson.envs([("WORKBOOK_INJECT", "drop-stores"), ("WORKBOOK_CHECK", "none")]);
    check(lesson.args(["--device", "emulator"]), 1, "Program Failed", PROGRAMS);
}

#[test]
fn one_wrong_rank_fails_the_program() {
    check(&mut with_fault_in_rank_1("drop-stores"), 1, "rank 1: ", 1);
}

#[test]
fn a_rank_that_breaks_off_does_not_leave_the_others_waiting() {
    check(&mut with_fault_in_rank_1("alloc:2"), 3, "rank 1: an allocation failed", 1);
}

#[test]
fn a_size_that_cannot_be_shared_is_refused() {
    check(Command::new(LESSON).args(["transpose-mpi", "--size", "96"]), 2, "multiple of 128", 1);
}

#[test]
fn without_a_launcher_the_programs_are_skipped() {
    check(Command::new(LESSON).env("PATH", "/nonexistent"), 0, "mpirun was not found", PROGRAMS);
}
