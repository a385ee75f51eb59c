//! A teacher's own exercises, and the edition for students.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tests::{Ended, binary, folder, plain, run};
use xtask::exercises::{self, Exercise};
use xtask::file_names;

use crate::class::{Class, assert_results};

/// A set with a kernel and some host code.
const EXAM: &str = "tests/tests/learn/exam";

/// A copy of it outside the repository.
fn exam() -> (TempDir, PathBuf) {
    let home = folder();
    let exam = home.path().join("week 3.1");
    assert_eq!(run(plain("cp").arg("-r").arg(xtask::root().join(EXAM)).arg(&exam)).status, Some(0));
    (home, exam)
}

fn learn(exam: &Path, arguments: &str, last: &Path) -> Ended {
    run(binary("xtask")
        .args(["learn", "--exercises"])
        .arg(exam)
        .args(arguments.split(' '))
        .arg(last))
}

#[test]
#[ignore = "needs Landlock"]
fn private_exercises_are_graded_and_stay_private() {
    let ((home, exam), class) = (exam(), Class::new());
    let ours = exam.join("solutions/ones.rs");
    class.hand_in("Ada/ones.rs", fs::read(&ours).unwrap());
    class.hand_in("Bo/ones.rs", fs::read_to_string(&ours).unwrap().replace("1.0", "2.0"));
    class.hand_in("Cy/ones.rs", format!("#[path = {ours:?}] mod ours; pub use ours::ones;"));
    let ended = learn(&exam, "grade ones --csv --class", class.0.path());
    let expected =
        [("Ada", "passed", ""), ("Bo", "failed", "is wrong in"), ("Cy", "failed", "not compile")];
    assert_results(&ended, "ones", &expected);

    fs::write(exam.join("checks.rs"), "fn").unwrap();
    learn(&exam, "grade ones --class", class.0.path())
        .assert(3, "the private checks do not compile");
    learn(home.path(), "grade --class", class.0.path()).assert(3, "exercises.toml: No such file");
}

#[test]
#[ignore = "needs NVRTC"]
fn private_exercises_are_verified_like_the_courses() {
    let (_home, exam) = exam();
    learn(&exam, "verify", "week 3.1".as_ref()).assert(0, "2 of 2 exercises are sound");
}

#[test]
fn a_set_is_named_by_its_folder_whatever_dots_that_has() {
    let (home, exam) = exam();
    let mut list = binary("xtask");
    list.args(["learn", "list", "week 3.1", "--json", "--exercises"]).arg(exam);
    assert_eq!(run(list.arg("--answers").arg(home.path().join("answers"))).json().len(), 2);
}

/// Every file under `folder`, as text.
fn texts(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = file_names(folder).unwrap().into_iter().map(|name| folder.join(name));
    let read = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => vec![(path, String::from_utf8_lossy(&bytes).into())],
        Err(_) => texts(&path),
    };
    paths.flat_map(read).collect()
}

#[test]
fn an_edition_has_every_starter_and_gives_no_answer_away() {
    let (home, exam) = exam();
    let edition = home.path().join("for students");
    learn(&exam, "export", &edition).assert(0, "no solutions");
    assert!(!edition.join(".git").exists());
    let texts = texts(&edition);
    let is_in_solutions = |path: &Path| path.iter().any(|name| name == "solutions");
    assert!(!texts.iter().any(|(path, _)| is_in_solutions(path)));

    for exercise in exercises::with_private(&[&exam]).unwrap().iter().flat_map(Exercise::versions) {
        let set = match exercise.is_private() {
            true => edition.join("exercises/week 3.1"),
            false => edition.join("chapters").join(&exercise.package).join("exercises"),
        };
        assert_eq!(
            fs::read(set.join(&exercise.file)).unwrap(),
            fs::read(exercise.starter()).unwrap()
        );
        let manifest = fs::read_to_string(set.join("exercises.toml")).unwrap();
        let secrets = ["fails_with =", "with =", "replace =", exercise.hints.last().unwrap()];
        assert!(!secrets.iter().any(|secret| manifest.contains(secret)), "{manifest}");
        assert!(manifest.contains(&exercise.about) && set.join("checks.rs").exists());
    }
    let mut cargo = plain(env!("CARGO"));
    let listed =
        run(cargo.args(["tree", "--locked", "--offline", "-p", "xtask"]).current_dir(&edition));
    assert_eq!(listed.status, Some(0), "{listed}");
}

#[test]
fn an_export_overwrites_nothing() {
    let (home, exam) = exam();
    let file = home.path().join("README.md");
    fs::write(&file, "mine").unwrap();
    for place in [home.path(), &file] {
        learn(&exam, "export", place).assert(2, "name a new or empty folder");
    }
    assert_eq!(file_names(home.path()).unwrap(), ["README.md", "week 3.1"]);
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
}

#[test]
fn two_sets_of_one_name_are_not_exported_into_one_folder() {
    let ((home, first), (_other_home, second)) = (exam(), exam());
    let manifest = fs::read_to_string(second.join("exercises.toml")).unwrap();
    fs::write(second.join("exercises.toml"), manifest.replace("file = \"", "file = \"other_"))
        .unwrap();
    let (mut export, edition) = (binary("xtask"), home.path().join("for students"));
    export.args(["learn", "export", "--exercises"]).arg(first).arg("--exercises").arg(second);
    run(export.arg(&edition)).assert(2, "would become one folder; rename one");
    assert!(!edition.exists());
}
