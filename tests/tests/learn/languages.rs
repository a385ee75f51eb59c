//! Kernels that can be answered in CUDA C++ or in Rust.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tests::Ended;

use crate::{Learner, edited, exercise};

fn solution_in_rust() -> String {
    fs::read_to_string(exercise("triple").twin().unwrap().solution()).unwrap()
}

impl Learner {
    fn twin(&self) -> PathBuf {
        self.file("triple").with_extension("rs")
    }

    /// Saves the solution of `triple.rs` with one change, and checks it.
    fn submit_twin(&self, old: &str, new: &str) -> Ended {
        fs::write(self.twin(), edited(&solution_in_rust(), old, new)).unwrap();
        self.learn("check triple --language rust")
    }
}

#[test]
fn the_language_is_chosen_by_the_option_or_by_a_file() {
    let learner = Learner::new();
    assert!(!learner.twin().exists());
    for (arguments, language, languages) in [
        ("triple", "cuda", json!(["cuda", "rust"])),
        ("triple --language rust", "rust", json!(["cuda", "rust"])),
        ("answers/ch01-increment/triple.rs", "rust", json!(["cuda", "rust"])),
        ("triple.cu --language rust", "cuda", json!(["cuda", "rust"])),
        ("round_trip --language cuda", "rust", json!(["rust"])),
        ("tile_sums --language rust", "cuda", json!(["cuda"])),
    ] {
        let listed = learner.learn(&format!("list {arguments} --json")).json().remove(0);
        assert_eq!([&listed["language"], &listed["languages"]], [&json!(language), &languages]);
    }
    learner.learn("solution triple --language rust").assert(0, solution_in_rust().trim_end());
    learner.learn("list --language fortran").assert(2, "cuda, rust");
}

#[test]
fn work_in_rust_leaves_stored_answers_and_progress_whole() {
    let learner = Learner::new();
    let (progress, record) =
        (learner.0.path().join("progress.json"), json!({"done": true, "hints": 2}));
    fs::write(&progress, json!({"version": 1, "exercises": {"triple": record}}).to_string())
        .unwrap();
    fs::write(learner.file("triple"), "mine in C++").unwrap();
    fs::write(learner.twin(), "mine in Rust").unwrap();

    let hinted = learner.learn("hint triple --language rust --json").json().remove(0);
    assert_eq!(hinted["hints"].as_array().unwrap().len(), 1);
    assert_eq!(fs::read_to_string(learner.twin()).unwrap(), "mine in Rust");
    learner.learn("reset triple --language rust").assert(0, "1-triple.rs");

    let kept = fs::read_to_string(learner.0.path().join("attempts/1-triple.rs")).unwrap();
    assert_eq!(kept, "mine in Rust");
    assert_eq!(fs::read_to_string(learner.file("triple")).unwrap(), "mine in C++");
    let saved: Value = serde_json::from_slice(&fs::read(progress).unwrap()).unwrap();
    assert_eq!([&saved["version"], &saved["exercises"]["triple"]], [&json!(1), &record]);
}

#[test]
#[ignore = "needs rust-src"]
fn mistakes_in_a_rust_kernel_name_the_learners_line() {
    let learner = Learner::new();
    let line = 1 + solution_in_rust().lines().position(|line| line.contains("out[i] =")).unwrap();
    let place = format!("{}:{line}:", learner.twin().display());
    let misspelt = learner.submit_twin("3 *", "three *");
    misspelt.assert(1, "error[E0425]");
    misspelt.assert(1, &format!("--> {place}"));
    let overrun = learner.submit_twin("input[i]", "input[i + 1]");
    overrun.assert(1, &place);
    overrun.assert(1, "blocks of 6.\n\na panic ended the kernel");
    learner.submit_twin("3 *", "2 *").assert(1, "input = [");
    learner.submit_twin("fn triple", "fn mine").assert(1, "has no kernel `triple`; keep that name");
    learner.submit_twin("&[i32]", "&[i32], n: usize").assert(1, "2 arguments and `triple` takes 3");
}

#[test]
#[ignore = "needs rust-src"]
fn a_rust_kernel_is_checked_traced_and_graded() {
    let learner = Learner::new();
    learner.submit_twin("3 * input[i]", "input[i] * 3").assert(0, "triple passes");
    let done = |name| learner.learn(&format!("list {name} --json")).json()[0]["done"] == true;
    assert_eq!(["triple.rs", "triple"].map(done), [true, false]);

    let page = learner.0.path().join("trace.html");
    tests::run(learner.command("check triple.rs").arg("--trace").arg(&page))
        .assert(0, "triple passes");
    assert!(fs::read_to_string(page).unwrap().contains("input[i] * 3"));

    let graded = learner.learn("grade triple --json").json().remove(0);
    assert_eq!([&graded["status"], &graded["language"]], ["passed", "rust"]);
    let graded = learner.learn("grade triple --language cuda --json").json().remove(0);
    assert_eq!([&graded["status"], &graded["unrecognised"]], [&json!("unattempted"), &json!([])]);
}

#[test]
#[ignore = "needs rust-src"]
fn a_race_in_rust_gets_its_cure_in_rust() {
    Learner::new().learn("check block_scan.rs").assert(1, "then `barrier()`, then write");
}

#[test]
fn most_kernels_have_a_twin() {
    let all = xtask::exercises::all().unwrap();
    assert!(all.iter().filter_map(|exercise| exercise.twin()).count() >= 36);
}
