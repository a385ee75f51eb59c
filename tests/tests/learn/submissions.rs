//! Grading folders as students hand them in.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Learner, exercise, solution};

const NAME: &str = "fill_device";

impl Learner {
    fn hand_in(&self, file: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn graded(&self) -> Value {
        self.learn(&format!("grade {NAME} --json")).json().remove(0)
    }
}

#[test]
#[ignore = "needs Landlock"]
fn an_answer_is_found_by_its_name() {
    for file in [
        "fill_device.rs",
        "answers/ch01-device-query/fill_device.rs",
        "CH01-Device-Query/Fill_Device.RS",
        "ch01-device-query/fill_device.rs.txt",
        "José/week 1/fill_device.rs.TXT",
    ] {
        // The starter is in the usual place.
        let learner = Learner::new();
        let path = learner.hand_in(file, &solution(NAME));
        let graded = learner.graded();
        assert_eq!((&graded["status"], &graded["path"]), (&json!("passed"), &json!(path)));
        assert_eq!([&graded["could_also_be"], &graded["unrecognised"]], [&json!([]); 2]);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn two_files_that_could_be_meant_are_both_named() {
    let learner = Learner::new();
    let first = learner.hand_in("a/fill_device.rs", &solution(NAME));
    learner.hand_in("b/fill_device.rs", &solution(NAME).replace('\n', "\r\n"));
    assert_eq!(learner.graded()["status"], "passed", "a copy leaves no doubt");

    let second = learner.hand_in("b/fill_device.rs", "fn");
    assert_eq!(learner.graded()["could_also_be"], json!([second]));
    let doubt = format!("could be {} or {}", first.display(), second.display());
    learner.learn("grade fill_device").assert(1, &doubt);

    fs::rename(first, learner.file(NAME)).unwrap();
    learner.learn("grade fill_device").assert(0, &format!("could also be {}", second.display()));
}

#[test]
#[ignore = "needs Landlock"]
fn other_files_are_listed_and_never_judged() {
    let learner = Learner::new();
    for file in ["attempts/1-fill_device.rs", ".git/fill_device.rs", "__MACOSX/fill_device.rs"] {
        learner.hand_in(file, &solution(NAME));
    }
    learner.hand_in("trace.html", "");
    let misnamed = learner.hand_in("fill_device (1).rs", &solution(NAME));
    let graded = learner.graded();
    assert_eq!(graded["status"], "unattempted");
    assert_eq!(graded["unrecognised"], json!([misnamed]));
    learner.learn("grade fill_device").assert(1, "fill_device (1).rs was not recognised");
}

#[test]
#[ignore = "needs Landlock"]
fn our_solutions_in_a_whole_checkout_are_no_answers() {
    let learner = Learner::new();
    let ours = exercise(NAME).solution();
    let ours = ours.strip_prefix(xtask::root()).unwrap().display();
    learner.hand_in("workbook/xtask/Cargo.toml", "");
    learner.hand_in(&format!("workbook/{ours}"), &solution(NAME));
    learner.hand_in("exercises/exercises.toml", "");
    learner.hand_in("exercises/solutions/fill_device.rs", &solution(NAME));
    assert_eq!(learner.graded()["status"], "unattempted");

    learner.hand_in("workbook/answers/ch01-device-query/fill_device.rs", &solution(NAME));
    assert_eq!(learner.graded()["status"], "passed");
}
