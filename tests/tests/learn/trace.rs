//! Traces of answers.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use emulator::trace::Page;
use tests::run;

use crate::Learner;

/// Saves an answer to `triple` that is wrong only for a block of 33 threads.
fn go_wrong(learner: &Learner) {
    learner.save("triple", "out[i] =", "out[i] = (blockDim.x == 33) +");
}

fn assert_shows_the_case(page: &Page) {
    let [trace] = Vec::from_iter(page.traces())[..] else { panic!("{page:?}") };
    assert!(trace.launch > 1 && trace.block == [33, 1, 1]);
    assert!(trace.sources.iter().any(|(_, text)| text.contains("(blockDim.x == 33)")));
    assert!(page.remark.contains("`out`"), "{}", page.remark);
}

#[test]
fn a_trace_is_of_one_exercise() {
    let learner = Learner::new();
    for several in ["--all", "triple add_arrays"] {
        let mut check = learner.command(&format!("check {several}"));
        run(check.arg("--trace").arg(learner.0.path().join("page.html")))
            .assert(2, "--trace is for one exercise");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn check_traces_the_case_that_fails() {
    let learner = Learner::new();
    let file = learner.0.path().join("page.html");
    let check =
        |what: &str| run(learner.command(&format!("check {what}")).arg("--trace").arg(&file));
    fs::write(learner.file("triple"), "not C++").unwrap();
    check("triple").assert(1, "nothing to trace until the answer compiles");

    go_wrong(&learner);
    check("triple").assert(1, "The trace is in");
    assert_shows_the_case(&Page::read(&file).unwrap());
}

#[test]
#[ignore = "needs NVRTC"]
fn one_key_traces_while_watching() {
    let learner = Learner::new();
    go_wrong(&learner);
    let mut watch = learner.command("triple");
    let mut child = watch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"t\nq\n").unwrap();
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(printed.contains("The trace is in"), "{printed}");
    assert_shows_the_case(&Page::read(&learner.0.path().join("trace.html")).unwrap());
}
