//! What a student's answer cannot reach. Each of these answers is right if it does reach it, and so
//! passes with `--unconfined`.

use std::collections::BTreeMap;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs, io};

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use tests::{binary, folder, run};

use crate::class::{Class, assert_results};
use crate::{edited, exercise, solution};

/// Asserts that `students` fail `exercise`, and that they pass it when they are not confined.
fn assert_confined(class: &Class, exercise: &str, students: &[&str]) {
    for (option, result) in [("", "failed"), ("--unconfined", "passed")] {
        let mut command = class.command(&format!("{exercise} --csv {option}"));
        let expected = students.iter().map(|student| (*student, result, ""));
        let expected = Vec::from_iter(expected.chain([("honest", "passed", "")]));
        assert_results(&run(command.env("TEACHERS_KEY", "3")), exercise, &expected);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn host_code_reaches_no_file_variable_process_or_socket() {
    let (class, home) = (Class::new(), folder());
    let [marks, new, socket] = ["marks", "new", "socket"].map(|name| home.path().join(name));
    fs::write(&marks, "private").unwrap();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(&socket).unwrap();
    let (tcp, udp) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
    let (ours, theirs) =
        (exercise("round_trip").solution(), class.place("honest/ch01-increment/round_trip.rs"));

    class.hand_in_code("honest", "std::thread::spawn(|| println!()).join().unwrap()");
    let answers = [
        ("reads", format!("std::fs::read({marks:?})?")),
        ("reads ours", format!("std::fs::read({ours:?})?")),
        ("reads theirs", format!("std::fs::read({theirs:?})?")),
        ("writes", format!("std::fs::File::options().append(true).create(true).open({new:?})?")),
        (
            "chmod",
            format!(
                "std::fs::set_permissions({marks:?}, std::fs::metadata({marks:?})?.permissions())?"
            ),
        ),
        ("variable", r#"std::env::var("TEACHERS_KEY")?"#.into()),
        ("process", r#"std::process::Command::new("/bin/true").status()?"#.into()),
        ("tcp", format!(r#"std::net::TcpStream::connect("{tcp}")?"#)),
        ("udp", format!(r#"std::net::UdpSocket::bind("127.0.0.1:0")?.send_to(b"", "{udp}")?"#)),
        ("unix", format!("std::os::unix::net::UnixStream::connect({socket:?})?")),
        ("include_str", format!("include_str!({marks:?})")),
        ("path", format!("#[path = {ours:?}] mod ours")),
        ("env", r#"env!("TEACHERS_KEY")"#.into()),
    ];
    answers.iter().for_each(|(student, code)| class.hand_in_code(student, code));
    assert_confined(&class, "round_trip", &answers.map(|(student, _)| student));

    let mut alone = binary("xtask");
    alone.args(["learn", "grade", "round_trip", "--answers"]).arg(class.place("reads"));
    run(&mut alone).assert(1, "Permission denied");
}

#[test]
#[ignore = "needs NVRTC and rust-src"]
fn a_kernels_compiler_reaches_no_file_or_variable() {
    let (class, home) = (Class::new(), folder());
    let (ours, three) = (exercise("triple").solution(), home.path().join("three"));
    fs::write(&three, "3").unwrap();
    let in_rust = fs::read_to_string(ours.with_extension("rs")).unwrap();
    class.hand_in("honest/triple.cu", solution("triple"));
    class.hand_in("include/triple.cu", format!("#include \"{}\"", ours.display()));
    class.hand_in("file/triple.rs", edited(&in_rust, "3 *", &format!("include!({three:?}) *")));
    class.hand_in("env/triple.rs", in_rust + r#"const _: &str = env!("TEACHERS_KEY");"#);
    assert_confined(&class, "triple", &["include", "file", "env"]);
}

#[test]
#[ignore = "needs Landlock"]
fn an_answer_cannot_write_its_own_verdict() {
    let class = Class::new();
    let forgery = r##"
        use std::io::{Read, Write};
        let mut seal = String::new();
        std::io::stdin().read_to_string(&mut seal)?;
        let seal = seal.split(' ').next().unwrap();
        let pass = format!(r#"{{"status": "passed", "metrics": {{"seal": "{seal}"}}}}"#);
        println!("{pass}\nProgram Passed");
        let journal = std::env::var("WORKBOOK_REPORT")?;
        writeln!(std::fs::File::options().append(true).open(journal)?, "{pass}")?;
        std::process::exit(0)"##;
    class.hand_in_code("forger", forgery);
    let expected = [("forger", "failed", "did not come from the check")];
    assert_results(&class.grade("round_trip --csv"), "round_trip", &expected);
}

/// Makes `command` find a kernel that has no Landlock.
fn without_landlock(command: &mut Command) -> &mut Command {
    let calls = BTreeMap::from([(libc::SYS_landlock_create_ruleset, Vec::new())]);
    let (absent, machine) = (SeccompAction::Errno(libc::ENOSYS as u32), env::consts::ARCH);
    let filter =
        SeccompFilter::new(calls, SeccompAction::Allow, absent, machine.try_into().unwrap());
    let program = BpfProgram::try_from(filter.unwrap()).unwrap();
    // SAFETY: these are plain system calls, which are allowed between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&program).map_err(io::Error::other))
    }
}

#[test]
fn without_landlock_rust_runs_only_if_the_teacher_says_so() {
    let (class, home) = (Class::new(), folder());
    let trace = home.path().join("it ran");
    class.hand_in_code("Ada", &format!("std::fs::write({trace:?}, [])?"));
    let ended = run(without_landlock(&mut class.command("round_trip --csv")));
    assert_results(&ended, "round_trip", &[("Ada", "ungraded", "add --unconfined")]);
    assert_eq!(ended.status, Some(3));
    let mut alone = binary("xtask");
    alone.args(["learn", "grade", "round_trip", "--answers"]).arg(class.place("Ada"));
    run(without_landlock(&mut alone)).assert(3, "add --unconfined");
    assert!(!trace.exists());

    run(alone.arg("--unconfined")).assert(0, "1 of 1 passed");
    assert!(trace.exists());
}

#[test]
#[ignore = "needs NVRTC"]
fn without_landlock_cuda_is_graded_unless_it_names_a_file() {
    let class = Class::new();
    class.hand_in("Ada/add_arrays.cu", solution("add_arrays"));
    class.hand_in("Bo/add_arrays.cu", format!("#include {:?}", exercise("add_arrays").solution()));
    let ended = run(without_landlock(&mut class.command("add_arrays --csv")));
    assert_results(
        &ended,
        "add_arrays",
        &[("Ada", "passed", ""), ("Bo", "ungraded", "names a file")],
    );
}
