//! Builds the programs in `tests/textbook` with `cuda-emulate nvcc`, and runs them on the emulator.
//! Without nvcc on PATH, every test here is reported as ignored.
//!
//! A program's opening comment may give options for `nvcc` and for `cuda-emulate`, and the line at
//! which the emulator `finds` a mistake. `NAME.out` is what it printed on an H100.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Trial};
use tests::{Ended, binary, folder, plain, run};

fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("textbook")
}

/// The words of the line `// KEY: ...` in a program.
fn setting(name: &str, key: &str) -> Vec<String> {
    let source = fs::read_to_string(programs().join(format!("{name}.cu"))).unwrap();
    let line = source.lines().find_map(|line| line.strip_prefix(&format!("// {key}: ")));
    line.unwrap_or_default().split_whitespace().map(String::from).collect()
}

fn build_and_run(nvcc: &mut Command, name: &str) -> Ended {
    let folder = folder();
    let program = folder.path().join("program");
    nvcc.current_dir(programs()).arg(format!("{name}.cu")).args(setting(name, "nvcc"));
    let built = run(nvcc.arg("-o").arg(&program));
    assert_eq!(built.status, Some(0), "{built}");
    run(binary("cuda-emulate").args(setting(name, "cuda-emulate")).arg("--").arg(program))
}

fn emulated(name: &str) -> Ended {
    build_and_run(binary("cuda-emulate").arg("nvcc"), name)
}

/// A program runs once, for both of its tests. One with no recording is not compared.
fn trials(name: &str) -> [Trial; 2] {
    let (own, mistake) = (name.to_string(), setting(name, "finds").pop());
    let ended = Arc::new(LazyLock::new(move || emulated(&own)));
    let (same, recording) = (ended.clone(), programs().join(format!("{name}.out")));
    let is_unrecorded = !recording.exists();
    [
        Trial::test(format!("{name}::draws_only_the_findings_that_it_should"), move || {
            let ended: &Ended = &ended;
            match mistake {
                Some(place) => ended.assert(1, &place),
                None => assert_eq!(ended.status, Some(0), "{ended}"),
            }
            // The loader, too, must have nothing to say.
            let remarks = ["warning", "version information"];
            assert!(!remarks.iter().any(|it| ended.stderr.contains(it)), "{ended}");
            Ok(())
        }),
        Trial::test(format!("{name}::prints_what_an_h100_does"), move || {
            assert_eq!(same.stdout, fs::read_to_string(recording)?.replace('\r', ""));
            Ok(())
        })
        .with_ignored_flag(is_unrecorded),
    ]
}

fn a_race_names_its_kernel_and_its_lines() {
    let ended = emulated("mistakes/race");
    for text in ["data race on shared memory in kernel `reverse<...>`", "race.cu:4", "race.cu:5"] {
        ended.assert(1, text);
    }
}

fn a_race_in_a_functor_is_not_excused_as_the_librarys() {
    emulated("mistakes/functor").assert(1, "functor.cu:7");
}

fn a_product_of_cublaslt_does_not_wait_for_the_device() {
    emulated("mistakes/product").assert(1, "race between streams");
}

fn an_unsupported_call_fails_the_run() {
    emulated("mistakes/array")
        .assert(3, "cudaMallocMipmappedArray failed: this call is not supported");
}

fn a_static_runtime_gets_the_cure() {
    build_and_run(&mut plain("nvcc"), "mistakes/race").assert(3, "`cuda-emulate nvcc`");
}

fn main() {
    let files = xtask::file_names(&programs()).unwrap();
    let names = files.iter().filter_map(|file| file.strip_suffix(".cu"));
    let (mut all, comparisons): (Vec<_>, Vec<_>) = names.map(|name| trials(name).into()).unzip();
    macro_rules! others {
        ($($test:ident),*) => {
            [$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*]
        };
    }
    all.extend(others![
        a_race_names_its_kernel_and_its_lines,
        a_race_in_a_functor_is_not_excused_as_the_librarys,
        a_product_of_cublaslt_does_not_wait_for_the_device,
        an_unsupported_call_fails_the_run,
        a_static_runtime_gets_the_cure
    ]);
    all.extend(comparisons);
    if !cfg!(target_os = "linux") || plain("nvcc").arg("--version").output().is_err() {
        eprintln!("this is not Linux with nvcc on PATH, so no program is built or run");
        all = all.into_iter().map(|trial| trial.with_ignored_flag(true)).collect();
    }
    libtest_mimic::run(&Arguments::from_args(), all).exit();
}
