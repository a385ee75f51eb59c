//! Answers that never end, and runs that are paused or killed.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::{Learner, round_trip_after};

/// Waits until `look` gives something. The limit is only there so that a failing test ends.
fn eventually<T>(look: impl Fn() -> Option<T>) -> T {
    let mut looks = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(50)));
    looks.find_map(|_| look()).expect("it never happened")
}

/// A check, as a shell's job, of a right answer that first waits for the file `go`.
struct Job {
    learn: Child,
    worker: PathBuf,
    stage: PathBuf,
}

impl Job {
    fn start(learner: &Learner) -> Self {
        let [here, go] = ["here", "go"].map(|name| learner.0.path().join(name));
        let code = format!(
            r#"_ = std::os::unix::fs::symlink(std::fs::canonicalize("/proc/self")?, {here:?});
            while !std::fs::exists({go:?})? {{ std::thread::yield_now() }}"#
        );
        fs::write(learner.file("round_trip"), round_trip_after(&code)).unwrap();
        let mut command = learner.command("check round_trip");
        let learn = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
        let worker = eventually(|| fs::read_link(&here).ok());
        Self { learn, stage: fs::read_link(worker.join("cwd")).unwrap(), worker }
    }

    /// A negative `sign` sends it to the whole job.
    fn send(&self, signal: i32, sign: i32) {
        // SAFETY: the process is one that this test started.
        assert_eq!(unsafe { libc::kill(sign * self.learn.id() as i32, signal) }, 0);
    }
}

#[test]
fn a_killed_run_leaves_no_folder_and_no_process() {
    for (signal, sign) in [(libc::SIGTERM, -1), (libc::SIGKILL, -1), (libc::SIGKILL, 1)] {
        let learner = Learner::new();
        let mut job = Job::start(&learner);
        assert!(job.stage.parent().is_some_and(|it| it.ends_with(Path::new("target/stages"))));
        job.send(signal, sign);
        job.learn.wait().unwrap();
        let is_running = || fs::read_link(job.worker.join("cwd")).is_ok();
        eventually(|| (!job.stage.exists() && !is_running()).then_some(()));
    }
}

#[test]
fn a_draft_that_a_killed_run_has_left_is_cleared_away() {
    let learner = Learner::new();
    let draft = learner.0.path().join(".draft");
    fs::write(&draft, "half").unwrap();
    learner.learn("hint").assert(0, "Hint 1");
    assert!(!draft.exists());
}

#[test]
#[ignore = "takes longer than any limit"]
fn a_pause_does_not_fail_an_answer() {
    let learner = Learner::new();
    let mut job = Job::start(&learner);
    job.send(libc::SIGSTOP, -1);
    thread::sleep(Duration::from_secs(32));
    job.send(libc::SIGCONT, -1);
    // The watchdog gets its turn before the answer can end.
    thread::sleep(Duration::from_secs(1));
    fs::write(learner.0.path().join("go"), "").unwrap();
    assert!(job.learn.wait().unwrap().success());
}

#[test]
#[ignore = "takes thirty seconds"]
fn host_code_that_works_for_ever_runs_out_of_time() {
    let ended = Learner::new().submit_code(r#"loop { println!("on") }"#);
    ended.assert(1, "ran out of time");
    assert!(ended.stdout.len() < 100_000);
}

#[test]
#[ignore = "takes ten seconds for each"]
fn host_code_that_waits_for_ever_is_told_so() {
    for code in [
        "let _held = std::io::stdout().lock(); loop { std::thread::park() }",
        "loop { std::thread::sleep(std::time::Duration::from_millis(5)) }",
    ] {
        Learner::new().submit_code(code).assert(1, "it had waited for ten seconds");
    }
}

#[test]
fn an_answer_that_hoards_memory_is_told_the_limit() {
    Learner::new()
        .submit_code("std::hint::black_box(vec![1u8; 5 << 30])")
        .assert(1, "an answer may use 4 GiB");
}
