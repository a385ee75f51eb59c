//! `cuda-emulate` as a user meets it: in projects of their own, outside the checkout.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_cuda-emulate");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// A folder in which `cuda-emulate` is on the `PATH`.
struct Project {
    folder: TempDir,
    /// All projects build in one place, so that cudarc is compiled once. So they take turns.
    _turn: File,
}

/// A command's exit status, and all that it said.
struct Ran(Option<i32>, String);

impl Project {
    fn empty() -> Self {
        let turn = File::create(Path::new(SCRATCH).join("projects.lock")).unwrap();
        turn.lock().unwrap();
        Self { folder: TempDir::with_prefix("Ana María's ").unwrap(), _turn: turn }
    }

    fn new(options: &str) -> Self {
        let project = Self::empty();
        project.run(&format!("cuda-emulate new . {options}")).assert(0, "Made the project");
        project
    }

    fn run(&self, line: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(&self.folder);
        for (name, _) in env::vars_os() {
            let settings = ["WORKBOOK_", "NEXTEST", "CARGO_TERM", "RUST_TEST", "LD_LIBRARY_PATH"];
            if settings.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                shell.env_remove(name);
            }
        }
        let path = env::var_os("PATH").unwrap();
        let path = iter::once(Path::new(PROGRAM).with_file_name("")).chain(env::split_paths(&path));
        shell.env("PATH", env::join_paths(path).unwrap());
        let output = shell.env("CARGO_TARGET_DIR", Path::new(SCRATCH).join("projects")).output();
        let output = output.unwrap();
        Ran(output.status.code(), String::from_utf8_lossy(&output.stdout).into())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    fn append(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).with_file_name("")).unwrap();
        let mut file = File::options().create(true).append(true).open(self.path(file)).unwrap();
        write!(file, "\n{text}").unwrap();
    }

    #[track_caller]
    fn replace(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(old), "{file} lacks `{old}`");
        fs::write(self.path(file), text.replace(old, new)).unwrap();
    }
}

impl Ran {
    #[track_caller]
    fn assert(&self, status: i32, text: &str) -> &Self {
        assert!(self.0 == Some(status) && self.1.contains(text), "{:?}\n{}", self.0, self.1);
        self
    }

    /// Asserts that exactly these tests failed, by the word of cargo or of nextest.
    #[track_caller]
    fn assert_failed(&self, tests: &[&str]) {
        let failed = self.1.lines().filter_map(|line| match line.trim().strip_prefix("FAIL [") {
            Some(rest) => rest.split(' ').next_back(),
            None => {
                let name = line.strip_prefix("test ")?.strip_suffix(" ... FAILED")?;
                name.trim_start_matches("src/lib.rs - ").split(' ').next()
            }
        });
        assert_eq!(BTreeSet::from_iter(failed), tests.iter().copied().collect(), "{}", self.1);
    }
}

fn file(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name))
        .unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix")]
fn new_overwrites_nothing() {
    let project = Project::empty();
    for (making, obstacle) in [
        ("mkdir -p a/src && echo mine > a/src/lib.rs", "a/src/lib.rs"),
        ("mkdir b && echo mine > b/tests", "b/tests"),
        ("mkdir c && ln -s nowhere c/README.md", "c/README.md"),
        ("echo mine > d", "d"),
    ] {
        let before = project.run(&format!("{making} && ls -lAR --full-time")).1;
        let new = project.run(&format!("cuda-emulate new {}", &obstacle[..1]));
        new.assert(2, &format!("{obstacle} exists, so nothing was written"));
        assert_eq!(project.run("ls -lAR --full-time").1, before);
    }
    project
        .run("mkdir e && echo mine > e/notes && cuda-emulate new e && cat e/notes")
        .assert(0, "mine");
}

#[test]
#[ignore = "needs NVRTC"]
fn the_last_page_of_the_course_holds() {
    let project = Project::new("");
    project.run("cuda-emulate -- cargo test").assert(0, "3 passed").assert_failed(&[]);
    project.run("cuda-emulate -- cargo run -q").assert(0, "= 500500");
    project.run("cargo fmt --check").assert(0, "");

    project.append("src/kernels.cu", &file("walk/in_place.cu"));
    project.append("src/lib.rs", &file("walk/in_place.rs"));
    project.append("tests/differences.rs", &file("walk/by_hand.rs"));
    let test = || project.run("cuda-emulate -- cargo test --test differences");
    let racy = test();
    racy.assert(1, "--> src/kernels.cu:25\n").assert_failed(&["a_case_by_hand"]);
    assert!(!racy.1.contains("panicked"), "the numbers should be right\n{}", racy.1);

    project.replace("src/kernels.cu", &file("walk/in_place.cu"), &file("walk/differences.cu"));
    project.replace("src/lib.rs", &file("walk/in_place.rs"), &file("walk/differences.rs"));
    project.append("tests/differences.rs", &file("walk/thorough.rs"));
    test().assert(0, "3 passed");
    project.replace("tests/differences.rs", "<= 415", "<= 414");
    test().assert(101, "").assert_failed(&["traffic_stays_in_its_budget"]);
}

#[test]
#[ignore = "needs NVRTC and nextest"]
fn a_finding_fails_exactly_its_test() {
    let (project, cases) = (Project::new(""), file("cases/cases.rs"));
    project.append("tests/cases.rs", &cases);
    let names = cases.lines().filter_map(|line| line.strip_prefix("fn ")?.strip_suffix("() {"));
    let bad = Vec::from_iter(names.filter(|name| name.starts_with("bad_")));

    let ran = project.run("cuda-emulate -- cargo test --test cases -- --test-threads 8");
    ran.assert(1, "8 passed; 11 failed; 1 ignored").assert_failed(&bad);
    // A finding quotes a kernel that was only a string, and knows its parameters' names.
    ran.assert(1, "3 | words[0] = threadIdx.x;").assert(1, "outside `words`");
    ran.assert(1, "test ignored ... ignored, too slow").assert(1, "warning[race]");
    ran.assert(1, "no folder that has <cstdint>");
    assert!(!ran.1.contains("a test's own words"));
    let nextest = "cargo nextest run --test cases --no-fail-fast";
    project.run(&format!("cuda-emulate -- {nextest}")).assert(1, "8 passed").assert_failed(&bad);

    let some = |words| project.run(&format!("cuda-emulate -- cargo test --test cases -- {words}"));
    some("--ignored").assert(1, "19 filtered out").assert_failed(&["ignored"]);
    some("--nocapture right without").assert(0, "own words\n").assert(0, "2 passed");
    some("--skip bad_ --skip with --skip expects -q").assert(0, "3 passed");

    project.append(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'cuda-emulate'");
    project.run("cargo test --test cases").assert(1, "8 passed").assert_failed(&bad);
    project.run(nextest).assert(100, "8 passed").assert_failed(&bad);
    project.run("cargo test --test cases without").assert(0, "none of these tests started");

    // Another runner still runs.
    project.replace(".cargo/config.toml", "'cuda-emulate'", "['env', 'WORKBOOK_CHECK=none']");
    project.run("cuda-emulate -- cargo test --test cases bad_race_in").assert(0, "1 passed");
}

#[test]
#[ignore = "needs NVRTC"]
fn a_finding_fails_exactly_its_doc_test() {
    let project = Project::new("");
    project.append("src/lib.rs", &file("cases/documented.rs"));
    project.replace("src/kernels.cu", "__syncthreads();", "");
    let ran = project.run("cuda-emulate -- cargo test --no-fail-fast");
    ran.assert(1, "error[race]").assert_failed(&[
        "sum_matches_a_loop",
        "bad_merged",
        "bad_standalone",
    ]);
}

#[test]
#[ignore = "needs NVRTC"]
fn cudarc_may_ask_for_a_toolkit() {
    let project = Project::new("");
    project.replace("Cargo.toml", "\"cuda-12040\"", "\"cuda-version-from-build-system\"");
    project.replace("Cargo.toml", "\"dynamic-loading\"", "\"dynamic-linking\"");
    project.run("cuda-emulate -- cargo run -q").assert(0, "= 500500");
}

#[test]
#[ignore = "needs rust-src"]
fn a_project_in_rust_passes_as_it_is_and_follows_its_kernels() {
    let project = Project::new("--rust");
    project.run("RUST_SRC_PATH=/nowhere cuda-emulate -- cargo test").assert(0, "3 passed");
    project.run("cargo fmt --check").assert(0, "");
    project.replace("src/kernels.rs", "barrier();", "");
    let ran = project.run("cuda-emulate -- cargo test");
    ran.assert(1, "--> src/kernels.rs:").assert_failed(&["sum_matches_a_loop"]);
}

#[test]
#[ignore = "needs rust-src"]
fn a_file_of_kernels_in_rust_may_have_modules() {
    let project = Project::new("--rust");
    project.append("src/kernels/sizes.rs", "pub const THREADS: usize = 256;");
    project.replace("src/kernels.rs", "usize = 256;", "usize = sizes::THREADS;\nmod sizes;");
    project.replace("src/lib.rs", "embed!(kernels)", "embed!(kernels::{sizes})");
    project.run("cuda-emulate -- cargo test").assert(0, "3 passed");
}
