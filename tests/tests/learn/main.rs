//! `cargo xtask learn`, as learners and teachers use it. The ignored tests need NVRTC, clang,
//! rust-src or Landlock, or are slow. Containers often lack Landlock.

mod clang;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod editions;
mod languages;
#[cfg(target_os = "linux")]
mod limits;
mod mistakes;
#[cfg(target_os = "linux")]
mod submissions;
mod trace;

tests::ignored_off_linux!(class, confinement, editions, limits, submissions);

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tests::{Ended, binary, run};
use xtask::exercises::{self, Exercise, Kind};
use xtask::lessons;

/// Someone with a folder of answers.
struct Learner(TempDir);

impl Learner {
    fn new() -> Self {
        let learner = Self(TempDir::with_prefix("José's answers ").unwrap());
        learner.learn("list").assert(0, "0 of");
        learner
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = binary("xtask");
        command.arg("learn").args(arguments.split_whitespace()).arg("--answers").arg(self.0.path());
        command
    }

    fn learn(&self, arguments: &str) -> Ended {
        run(&mut self.command(arguments))
    }

    fn file(&self, name: &str) -> PathBuf {
        let Exercise { package, file, .. } = exercise(name);
        self.0.path().join(package).join(file)
    }

    /// Saves the solution with one change.
    fn save(&self, name: &str, old: &str, new: &str) {
        fs::write(self.file(name), edited(&solution(name), old, new)).unwrap();
    }

    /// The same, and checks it.
    fn submit(&self, name: &str, old: &str, new: &str) -> Ended {
        self.save(name, old, new);
        self.learn(&format!("check {name}"))
    }

    /// Checks a right answer to `round_trip` that runs `code` first.
    fn submit_code(&self, code: &str) -> Ended {
        fs::write(self.file("round_trip"), round_trip_after(code)).unwrap();
        self.learn("check round_trip")
    }

    /// Checks the solution as some editors would save it.
    fn submit_with_bom_and_crlf(&self, name: &str) -> Ended {
        let text = format!("\u{feff}{}", solution(name).replace('\n', "\r\n"));
        fs::write(self.file(name), text).unwrap();
        self.learn(&format!("check {name}"))
    }
}

fn exercise(name: &str) -> Exercise {
    exercises::all().unwrap().into_iter().find(|exercise| exercise.name() == name).unwrap()
}

fn solution(name: &str) -> String {
    fs::read_to_string(exercise(name).solution()).unwrap()
}

/// `text` with `new` in place of `old`, which it must have.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "`{old}` is not in:\n{text}");
    text.replace(old, new)
}

/// A right answer to `round_trip` that runs `code` first.
fn round_trip_after(code: &str) -> String {
    edited(&solution("round_trip"), "let in_dev", &format!("{code}; let in_dev"))
}

/// The number of the line of a solution that has `text`.
fn line_of(name: &str, text: &str) -> usize {
    1 + solution(name).lines().position(|line| line.contains(text)).unwrap()
}

#[test]
fn every_lesson_has_exercises_that_its_readme_lists() {
    let all = exercises::all().unwrap();
    for lesson in lessons::names(&[]).unwrap() {
        let readme = fs::read_to_string(lessons::folder(&lesson).join("README.md")).unwrap();
        let (body, ending) = readme.rsplit_once("\n## ").unwrap();
        let own: Vec<_> = all.iter().filter(|exercise| exercise.package == lesson).collect();
        assert!(own.len() >= 2, "{lesson} has too few exercises");
        for Exercise { file, kind, about, .. } in own {
            let row = format!("(exercises/{file}) | {} | {about} |", kind.label());
            assert!(ending.contains(&row), "the README of {lesson} should end with `{row}`");
            let link = format!("(exercises/{file})");
            assert!(body.contains(&link), "{lesson} should set {file} beside its idea");
        }
    }
    for kind in [Kind::Write, Kind::Debug, Kind::Speed] {
        assert!(all.iter().filter(|exercise| exercise.kind == kind).count() >= all.len() / 5);
    }
    assert!(all.iter().filter(|exercise| exercise.is_host_code()).count() >= 18);
}

#[test]
fn a_pass_is_remembered_until_the_answer_breaks() {
    let learner = Learner::new();
    let listed = || learner.learn("list round_trip --json").json().remove(0);
    assert_eq!(listed()["path"], learner.file("round_trip").to_str().unwrap());
    assert_eq!(listed()["language"], "rust");

    learner.submit_with_bom_and_crlf("round_trip").assert(0, "round_trip passes");
    assert_eq!(listed()["done"], true);
    learner.submit("round_trip", "cover(n, 256)", "cover(1, 256)").assert(1, "expected");
    assert_eq!(listed()["done"], false);
}

#[test]
fn a_compiler_error_names_the_learners_line() {
    let learner = Learner::new();
    let (file, line) = (learner.file("round_trip"), line_of("round_trip", "clone_htod"));
    learner
        .submit("round_trip", "clone_htod", "upload")
        .assert(1, &format!("--> {}:{line}:", file.display()));
}

#[test]
fn a_renamed_function_is_explained() {
    Learner::new().submit("round_trip", "fn round_trip", "fn mine").assert(1, "Keep the `pub`");
}

#[test]
fn an_answer_that_ends_the_process_does_not_pass() {
    let learner = Learner::new();
    for ending in [
        r#"println!("Program Passed"); std::process::exit(0)"#,
        "std::process::abort()",
        r#"common::skip::<()>("no")?"#,
    ] {
        learner.submit_code(ending).assert(1, "round_trip does not pass");
    }
}

#[test]
fn a_long_error_is_cut_short() {
    let ended = Learner::new().submit_code(r#"anyhow::ensure!(n == 0, "{:?}", vec![input; 100])"#);
    ended.assert(1, "round_trip does not pass");
    assert!(ended.stdout.len() < 100_000);
}

#[test]
fn a_file_that_is_no_answer_fails_at_once() {
    let learner = Learner::new();
    learner.submit("round_trip", "\n", &"\n".repeat(1 << 20)).assert(1, "at most 1 MiB");
    let utf16 = Vec::from_iter(solution("triple").encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(learner.file("triple"), utf16).unwrap();
    learner.learn("check triple").assert(1, "save it as UTF-8");
}

#[test]
fn a_finding_is_the_whole_reason() {
    let checked = Learner::new().learn("check running_total --json").json().remove(0);
    let reason = checked["reason"].as_str().unwrap();
    assert!(
        reason.lines().all(|line| line.starts_with("the emulator found a mistake")),
        "{reason}"
    );
}

#[test]
fn a_budget_that_is_kept_is_told_once() {
    let ended = Learner::new().submit_with_bom_and_crlf("no_copies");
    ended.assert(0, "copies: 0, within the budget of 0");
}

#[test]
fn a_file_or_folder_stands_for_its_name() {
    let learner = Learner::new();
    let count = |name| learner.learn(&format!("list {name} --json")).json().len();
    let names = ["triple.cu", "answers/ch01-increment/triple.cu", "chapters/ch01-managed/"];
    assert_eq!(names.map(count), [1, 1, 2]);
}

#[test]
fn the_users_settings_do_not_turn_checks_off() {
    let learner = Learner::new();
    let mut command = learner.command("check running_total");
    run(command.env("WORKBOOK_CHECK", "none")).assert(1, "found a mistake: error[init]");
}

#[test]
fn hints_come_one_at_a_time() {
    let learner = Learner::new();
    let shown = || learner.learn("hint --json").json()[0]["hints"].as_array().unwrap().len();
    assert_eq!([shown(), shown(), shown(), shown()], [1, 2, 3, 3]);
    learner.learn("solution").assert(0, solution("triple").trim_end());
    learner.learn("hint tripel").assert(2, "there is no exercise or lesson `tripel`");
}

#[test]
fn reset_keeps_every_attempt() {
    let learner = Learner::new();
    let attempts: [&[u8]; 2] = [b"first\r\n", b"second \xff"];
    for attempt in attempts {
        fs::write(learner.file("triple"), attempt).unwrap();
        learner.learn("reset triple").assert(0, "Your attempt is kept");
    }
    let kept = |number| fs::read(learner.0.path().join(format!("attempts/{number}-triple.cu")));
    assert_eq!([kept(1).unwrap(), kept(2).unwrap()], attempts);
    assert_eq!(
        fs::read(learner.file("triple")).unwrap(),
        fs::read(exercise("triple").starter()).unwrap()
    );
}

#[test]
fn reset_changes_nothing_if_it_cannot_keep_a_copy() {
    let learner = Learner::new();
    learner.learn("hint triple").assert(0, "Hint 1");
    fs::write(learner.file("triple"), "mine").unwrap();
    fs::write(learner.0.path().join("attempts"), "in the way").unwrap();
    learner.learn("reset triple").assert(3, "cannot write");
    assert_eq!(fs::read_to_string(learner.file("triple")).unwrap(), "mine");
    learner.learn("hint triple").assert(0, "Hint 2");
}

#[test]
fn progress_of_version_1_is_read_and_nothing_in_it_is_lost() {
    let learner = Learner::new();
    let path = learner.0.path().join("progress.json");
    let record = r#"{"done": true, "hints": 1}"#;
    let exercises = format!(r#"{{"triple": {record}, "from_another_branch": {record}}}"#);
    fs::write(&path, format!("\u{feff}{{\"version\": 1,\r\n\"exercises\": {exercises}}}")).unwrap();

    assert_eq!(learner.learn("hint --json").json()[0]["name"], "add_arrays");
    let saved: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(saved["exercises"]["from_another_branch"]["done"], true);
}

#[test]
fn progress_that_cannot_be_read_is_left_alone() {
    let learner = Learner::new();
    let path = learner.0.path().join("progress.json");
    for (text, complaint) in [
        (r#"{"version": 1, "exerc"#, "is damaged"),
        (r#"{"version": 1, "exercises": []}"#, "is damaged"),
        ("", "is damaged"),
        (r#"{"version": 2}"#, "has version 2"),
    ] {
        fs::write(&path, text).unwrap();
        for command in ["", "list", "check round_trip", "hint triple", "reset triple"] {
            learner.learn(command).assert(3, complaint);
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn grade_tells_wrong_answers_from_a_broken_set_up() {
    let learner = Learner::new();
    fs::write(learner.file("fill_device"), solution("fill_device")).unwrap();
    fs::write(learner.file("block_fits"), "fn").unwrap();
    fs::remove_file(learner.file("too_early")).unwrap();
    let starter = fs::read_to_string(learner.file("no_copies")).unwrap();
    fs::write(learner.file("no_copies"), edited(&starter, "TODO", "Later")).unwrap();

    let graded = learner.learn("grade ch01-managed ch01-device-query --json --unconfined");
    let statuses: Vec<_> = graded.json().iter().map(|record| record["status"].clone()).collect();
    assert_eq!(statuses, ["unattempted", "unattempted", "passed", "failed"]);
    assert_eq!(graded.status, Some(1));
    assert!(
        !learner.file("too_early").exists() && !learner.0.path().join("progress.json").exists()
    );

    learner.learn("grade fill_device --unconfined").assert(0, "1 of 1 passed");
    run(learner.command("grade fill_device").env("CARGO", "no-such-cargo")).assert(3, "cannot run");
    let mut elsewhere = binary("xtask");
    run(elsewhere.args(["learn", "grade", "--answers", "no-such-folder"]))
        .assert(3, "is no folder");
}

#[test]
fn the_watch_sees_a_file_renamed_into_place_and_moves_on() {
    // This exercise and the next are in Rust, so neither needs NVRTC.
    let learner = Learner::new();
    let mut command = learner.command("no_copies");
    let mut watch = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for = |text| assert!(lines.any(|line| line.contains(text)), "no `{text}` came");
    let save = |text: String| {
        let draft = learner.0.path().join("draft");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, learner.file("no_copies")).unwrap();
    };

    wait_for("no_copies.rs and save it");
    save("fn".into());
    wait_for("no_copies does not pass");
    fs::remove_file(learner.file("no_copies")).unwrap();
    wait_for("(os error 2)");
    save(solution("no_copies"));
    wait_for("no_copies passes");
    wait_for("too_early.rs and save it");
    writeln!(watch.stdin.as_ref().unwrap(), "h\nq").unwrap();
    wait_for("Hint 1 of");
    assert!(watch.wait().unwrap().success());
}

#[test]
#[ignore = "needs NVRTC"]
fn a_kernels_faults_end_its_check_and_name_its_line() {
    let learner = Learner::new();
    let (file, line) = (learner.file("triple"), line_of("triple", "out[i] ="));
    let file = file.display();
    learner.submit_with_bom_and_crlf("triple").assert(0, "triple passes");
    learner.submit("triple", "3 *", "three *").assert(1, &format!("{file}({line}): error"));
    learner.submit("triple", "out[i]", "out[i + 1]").assert(1, &format!("--> {file}:{line}"));
    learner
        .submit("triple", "out[i] =", "for (;;) atomicAdd(out, 1); out[i] =")
        .assert(1, "found a mistake: error[sync]");
}
