//! Pipes, signals, and programs that want what the host cannot give.

use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs, thread, time};

use tests::mock::Machine;
use tests::{folder, run};

use crate::commands::command;

fn unruly(arguments: &str) -> Command {
    command("unruly", &format!("{arguments} --device emulator"))
}

/// Makes `command` start as a shell's job does.
fn as_job(command: &mut Command) -> &mut Command {
    // Tests that are started in the background inherit an ignored Ctrl-C.
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    command.process_group(0)
}

/// Starts a job, and waits for the first line that it prints.
fn start(mut command: Command) -> (Child, BufReader<ChildStdout>, String) {
    let mut child = as_job(&mut command).stdout(Stdio::piped()).spawn().unwrap();
    let (mut output, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut line).unwrap();
    (child, output, line)
}

/// A negative id stands for a whole job.
fn send(signal: i32, id: i32) {
    // SAFETY: the process is one that this test started.
    assert_eq!(unsafe { libc::kill(id, signal) }, 0);
}

/// The runner and the worker of a program that never ends, with all their output in one pipe.
fn lingering(launcher: &str) -> (Child, BufReader<ChildStdout>, i32) {
    let mut shell = tests::plain("sh");
    shell.args(["-c", "exec \"$@\" linger --json --device emulator 2>&1", "sh"]);
    if let Some((package, words)) = launcher.split_once(' ') {
        shell.arg(command(package, "").get_program()).args(words.split(' '));
    }
    shell.arg(unruly("").get_program());
    let (runner, output, worker) = start(shell);
    (runner, output, worker.trim().parse().unwrap())
}

#[test]
fn a_closed_pipe_ends_everything_quietly() {
    for (package, arguments) in [
        ("ch04-shfl", "--device emulator"),
        ("ch04-shfl", "shfl --device emulator"),
        ("xtask", "doctor"),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let ended = run(command(package, arguments).stdout(writer));
        assert_eq!((ended.status, ended.stderr.as_str()), (None, ""));
    }
}

#[test]
fn output_to_a_full_disk_is_an_error() {
    for (package, arguments) in [
        ("ch04-shfl", "--device emulator"),
        ("ch04-shfl", "shfl --device emulator"),
        ("ch04-shfl", "shfl --device emulator --json"),
        ("xtask", "doctor"),
    ] {
        run(command(package, arguments).stdout(fs::File::create("/dev/full").unwrap()))
            .assert(3, "error: cannot write to stdout: ");
    }
}

#[test]
fn temporary_files_need_a_folder_and_are_not_left_in_it() {
    let lesson = unruly("").get_program().to_owned();
    let mut emulate = command("xtask", "emulate --profile --");
    emulate.arg(lesson).args(["scale", "--by=2"]);
    for mut command in [unruly("scale --by=2"), unruly("scale --by=2 --json"), emulate] {
        run(command.env("TMPDIR", "/dev/null")).assert(3, "set TMPDIR to a folder");
        let temporary = folder();
        run(command.env("TMPDIR", temporary.path())).assert(0, "Program Passed");
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
    }
}

#[test]
fn no_worker_outlives_its_runner() {
    // Ctrl-C goes to the whole job, but an editor's stop button often reaches only its leader.
    for (signal, sign) in [(libc::SIGINT, -1), (libc::SIGINT, 1), (libc::SIGKILL, 1)] {
        for launcher in ["", "xtask emulate --"] {
            let (mut runner, mut output, _) = lingering(launcher);
            send(signal, sign * runner.id() as i32);
            assert_eq!(runner.wait().unwrap().signal(), Some(signal));
            // The pipe closes only when the last process that has it is gone.
            output.read_to_end(&mut Vec::new()).unwrap();
        }
    }
}

#[test]
fn ctrl_c_leaves_no_half_written_file() {
    for delay in 0..8 {
        let out = folder();
        let mut scribble = unruly("scribble");
        scribble.arg("--out").arg(out.path());
        let (mut child, _output, _) = start(scribble);
        thread::sleep(time::Duration::from_millis(delay));
        send(libc::SIGINT, -(child.id() as i32));
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
        let files = fs::read_dir(&out).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
        assert_eq!(Vec::from_iter(files), [1 << 22]);
    }
}

#[test]
fn ctrl_c_stops_nvcc_and_leaves_no_draft() {
    let machine = Machine::with_gpu();
    let [lesson, nvcc, started] = ["lesson", "nvcc", "started"].map(|file| machine.path(file));
    // A copy, since what nvcc makes is kept beside the binary. Were this process to write the two
    // programs, a child that another test is starting could hold them open.
    let script = r#"cp "$1" "$2"; mkfifo "$4"; printf '%s\n' "$5" > "$3"; chmod +x "$3""#;
    let mut install = tests::plain("sh");
    install.args(["-c", script, "sh"]).arg(command("ch07-cuda-c", "").get_program());
    install.args([&lesson, &nvcc, &started]).arg("#!/bin/sh\nexec sleep 60 3>../started");
    assert_eq!(run(&mut install).status, Some(0));

    let mut sort = machine.host(tests::plain(lesson));
    let path = format!("{}:{}", machine.path("").display(), env::var("PATH").unwrap());
    let mut job = as_job(sort.arg("thrust-sort").env("PATH", path)).spawn().unwrap();
    let held_by_nvcc = fs::File::open(started).unwrap();
    send(libc::SIGINT, -(job.id() as i32));
    assert_eq!(job.wait().unwrap().signal(), Some(libc::SIGINT));
    io::read_to_string(held_by_nvcc).unwrap();
    let mut left = fs::read_dir(machine.path("")).unwrap().map(|file| file.unwrap().file_name());
    assert!(left.all(|name| !name.to_string_lossy().starts_with("shim")));
}

#[test]
fn a_size_beyond_the_hosts_memory_is_refused_before_it_is_tried() {
    let ended = run(&mut unruly("hoard --size 1000000000"));
    ended.assert(3, "a size of 1000000000 needs 1000000000.0 MiB of the host's memory, and ");
    ended.assert(3, " fits\n");
}

#[test]
fn the_audit_finds_a_declaration_that_is_too_low_or_too_high() {
    let audit = |options| run(&mut unruly(&format!("declare --audit-memory {options}")));
    audit("").assert(0, "Program Passed");
    audit("--host 3").assert(1, "takes on the host");
    audit("--host 12").assert(1, "takes on the host");
    audit("--device-bytes 3").assert(1, "takes on the device");
    audit("--device-bytes 12").assert(1, "takes on the device");
}

#[test]
fn a_host_without_the_memory_says_so() {
    run(&mut unruly("hoard")).assert(3, "more bytes; try a smaller --size");
    // Under MPI, every rank but the first has its output discarded.
    run(unruly("hoard").stdout(Stdio::null())).assert(3, "error: the host has no room");
    assert_eq!(run(&mut unruly("hoard --json")).json()[0]["status"], "failed");

    let (mut runner, output, worker) = lingering("");
    send(libc::SIGKILL, worker);
    assert!(io::read_to_string(output).unwrap().contains("when the host's memory runs out"));
    assert_eq!(runner.wait().unwrap().code(), Some(3));
}

#[test]
fn a_parameter_must_be_finite() {
    for value in ["NaN", "inf", "-infinity", "1e999"] {
        run(&mut unruly(&format!("scale --by={value}"))).assert(2, "for --by: it is not finite");
    }
    run(&mut unruly("scale --by -2.5")).assert(0, "Program Passed");
}
