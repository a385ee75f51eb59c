//! Grading a class into one gradebook.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;
use tests::{Ended, binary, folder, run};

use crate::{edited, exercise, round_trip_after, solution};

/// A folder with one in it for each student.
pub struct Class(pub TempDir);

/// A row of the gradebook, by the headings of its columns.
pub type Row = HashMap<String, String>;

impl Class {
    pub fn new() -> Self {
        Self(folder())
    }

    /// Where `file` is to be. The folders above it are made.
    pub fn place(&self, file: &str) -> PathBuf {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn hand_in(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.place(file), content).unwrap();
    }

    /// Hands in a right answer to `round_trip` that runs `code` first.
    pub fn hand_in_code(&self, student: &str, code: &str) {
        self.hand_in(&format!("{student}/ch01-increment/round_trip.rs"), round_trip_after(code));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = binary("xtask");
        command.args(["learn", "grade", "--class"]).arg(self.0.path());
        command.args(arguments.split_whitespace());
        command
    }

    pub fn grade(&self, arguments: &str) -> Ended {
        run(&mut self.command(arguments))
    }
}

pub fn rows(ended: &Ended) -> Vec<Row> {
    assert!(ended.stdout.starts_with("student,"), "{ended}");
    csv::Reader::from_reader(ended.stdout.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Asserts the result of each student in `exercise`, and words in its reason.
#[track_caller]
pub fn assert_results(ended: &Ended, exercise: &str, expected: &[(&str, &str, &str)]) {
    let rows = rows(ended);
    assert_eq!(rows.len(), expected.len(), "{ended}");
    for (student, result, words) in expected {
        let row = rows.iter().find(|row| row["student"] == *student).expect(student);
        assert_eq!(row[exercise], *result, "{student}\n{ended}");
        assert!(row[&format!("{exercise} reason")].contains(words), "{student}\n{ended}");
    }
}

/// The starter of `one_copy`, which is right and over budget, with `code` before its loop.
fn many_copies(code: &str) -> String {
    let starter = fs::read_to_string(exercise("one_copy").starter()).unwrap();
    edited(&starter, "let mut start = 0;", &format!("{code} let mut start = 0_usize;"))
}

#[test]
#[ignore = "needs Landlock"]
fn the_gradebook_has_points_results_and_costs() {
    let class = Class::new();
    let from_windows = format!("\u{feff}{}", solution("one_copy").replace('\n', "\r\n"));
    class.hand_in("Ada/answers/ch05-transfers/one_copy.rs", from_windows);
    class.hand_in("Ada/old/one_copy.rs", "fn");
    class.hand_in("Ada/fill_device.rs", solution("fill_device"));
    class.hand_in("Bo/ch05-transfers/one_copy.rs", many_copies(""));
    // This one goes wrong only in the last case, after it has exceeded the budget in the first.
    class.hand_in("Cy/one_copy.rs", many_copies("let rows = &rows[..rows.len().min(100)];"));
    for clutter in ["Di/.DS_Store", ".DS_Store", "__MACOSX/Ada/._one_copy.rs", "Ed.zip"] {
        class.hand_in(clutter, "");
    }

    let options = "one_copy fill_device --points ch05-transfers=3 --over-budget 0.1";
    let ended = class.grade(&format!("{options} --csv"));
    ended.assert(1, "Ed.zip\" is no folder");
    let columns = ["student", "points", "out of", "one_copy", "one_copy points", "one_copy copies"];
    let cells = Vec::from_iter(rows(&ended).iter().map(|row| columns.map(|it| row[it].clone())));
    let expected = [
        ["Ada", "4", "4", "passed", "3", "1"],
        ["Bo", "0.3", "4", "over budget", "0.3", "100"],
        ["Cy", "0", "4", "failed", "0", ""],
        ["Di", "0", "4", "unattempted", "0", ""],
    ];
    assert_eq!(cells, expected, "{ended}");

    for student in ["Ada", "Cy", "Di"] {
        fs::remove_dir_all(class.place(student)).unwrap();
    }
    let record = class.grade("one_copy --json").json().remove(0);
    let fields = ["student", "status", "result", "points", "costs"].map(|name| &record[name]);
    let costs = json!({ "copies": { "spent": 100, "limit": 1 } });
    assert_eq!(json!(fields), json!(["Bo", "failed", "over budget", 0.0, costs]));
    class
        .grade(options)
        .assert(1, "Bo               0.3       0            1       0            1");
}

#[test]
#[ignore = "needs Landlock"]
fn a_broken_submission_stops_no_other() {
    let class = Class::new();
    class.hand_in_code("right", "");
    class.hand_in_code("crash", "std::process::abort()");
    class.hand_in_code("output", r#"print!("{}", "x".repeat(1 << 24))"#);
    class.hand_in_code("memory", "std::hint::black_box(vec![1u8; 5 << 30])");
    class.hand_in("huge/round_trip.rs", vec![b' '; 2 << 20]);
    class.hand_in("binary/round_trip.rs", b"\xff\xfef\0n\0");
    class.hand_in(
        "latin/round_trip.rs",
        [b"// Jos\xe9\n", solution("round_trip").as_bytes()].concat(),
    );
    class.hand_in("folder/round_trip.rs/round_trip.rs", "");
    assert!(
        Command::new("mkfifo").arg(class.place("fifo/round_trip.rs")).status().unwrap().success()
    );
    symlink("round_trip.rs", class.place("loop/round_trip.rs")).unwrap();
    symlink("../right/ch01-increment/round_trip.rs", class.place("copy/round_trip.rs")).unwrap();
    let solutions = exercise("round_trip").solution().with_file_name("");
    symlink(solutions, class.place("ours/ch01-increment")).unwrap();
    symlink("right", class.place("linked")).unwrap();
    class.hand_in_code("shut", "");
    let set_mode = |mode| fs::set_permissions(class.place("shut"), PermissionsExt::from_mode(mode));
    set_mode(0o000).unwrap();
    // No mode keeps root out.
    let shut = if fs::read_dir(class.place("shut")).is_ok() { "passed" } else { "ungraded" };

    let ended = class.grade("round_trip --csv");
    set_mode(0o700).unwrap();
    ended.assert(3, "answers or folders are ungraded");
    let expected = [
        ("right", "passed", ""),
        ("crash", "failed", "SIGABRT"),
        ("output", "passed", ""),
        ("memory", "failed", "an answer may use 4 GiB"),
        ("huge", "failed", "at most 1 MiB"),
        ("binary", "failed", "save it as UTF-8"),
        ("latin", "passed", ""),
        ("folder", "failed", "not a plain file"),
        ("fifo", "failed", "not a plain file"),
        ("loop", "failed", "symbolic links"),
        ("copy", "failed", "leads out of the folder"),
        ("ours", "failed", "leads out of the folder"),
        ("linked", "ungraded", ""),
        ("shut", shut, ""),
    ];
    assert_results(&ended, "round_trip", &expected);
}

#[test]
#[ignore = "takes ten seconds"]
fn an_answer_that_never_ends_stops_no_other() {
    let class = Class::new();
    class.hand_in_code("right", "");
    class.hand_in_code("asleep", "loop { std::thread::park() }");
    class.hand_in_code("stopped", r#"unsafe extern "C" { safe fn raise(signal: i32); } raise(19)"#);
    let waited = |student| (student, "failed", "waited for ten seconds");
    let expected = [("right", "passed", ""), waited("asleep"), waited("stopped")];
    assert_results(&class.grade("round_trip --csv"), "round_trip", &expected);
}

#[test]
#[ignore = "needs Landlock"]
fn names_and_messages_stay_text() {
    let class = Class::new();
    class.hand_in_code("=1+1, \"José\"\n", r#"anyhow::ensure!(n == 0, "@SUM(A1)\x1b[2J")"#);
    let ended = class.grade("round_trip --csv");
    let [row] = &rows(&ended)[..] else { panic!("{ended}") };
    assert_eq!([&row["student"], &row["round_trip reason"]], ["'=1+1, \"José\" ", "'@SUM(A1) [2J"]);
}

#[test]
fn bad_usage_is_named() {
    let class = Class::new();
    class.grade("").assert(3, "has no folders");
    class.grade("--csv --json").assert(2, "choose one");
    class.grade("--points tripel=2").assert(2, "no exercise or lesson `tripel`");
    class.grade("--points triple=NaN").assert(2, "as in triple=2.5");
    class.grade("--over-budget 50").assert(2, "from 0 to 1");
}
