//! NVIDIA's libraries, as the toolkit and pip install them.

use tests::mock::{EMULATOR, Machine};
use tests::run;

use crate::commands::Commands;

const PACKAGES: &str = "venv/lib/python3.12/site-packages";

#[test]
fn a_library_is_found_under_its_versioned_name_in_each_layout() {
    let blas = ("ch07-cublas", "sgemm-new --size 20");
    let tensor = ("ch07-cutensor", "cutensor-contraction --size 20");
    for (file, (lesson, program)) in [
        ("lib/libcublas.so.12".into(), blas),
        ("lib/libcublas.so.13".into(), blas),
        ("cuda/lib64/libcublas.so.12".into(), blas),
        ("cuda/lib64/libcublas.so.13".into(), blas),
        (format!("{PACKAGES}/nvidia/cublas/lib/libcublas.so.12"), blas),
        (format!("{PACKAGES}/nvidia/cu13/lib/libcublas.so.13"), blas),
        ("lib/libcutensor.so.2".into(), tensor),
        (format!("{PACKAGES}/cutensor/lib/libcutensor.so.2"), tensor),
    ] {
        let machine = Machine::with_gpu().with(&file, &EMULATOR);
        for output in ["--device=gpu", "--json"] {
            run(machine.command(lesson, program).arg(output)).assert(0, "Program Passed");
        }
    }
}

#[test]
fn a_missing_library_stops_only_what_needs_it() {
    let machine = Machine::with_gpu().with("lib/libcublas.so.12", &EMULATOR);
    let ended = run(&mut machine.command("ch07-cusolver", ""));
    ended.assert(0, "Program Skipped: libcusolver.so was not found; add its folder");
    ended.assert(0, "pip install nvidia-cusolver-cu12");
    run(&mut machine.command("ch07-cublas", "sgemm-new --size 20")).assert(0, "Program Passed");
}

#[test]
fn a_library_that_does_not_load_names_what_it_lacks() {
    let contract = |machine: &Machine| {
        run(&mut machine.command("ch07-cutensor", "cutensor-contraction --size 20"))
    };
    for folder in ["lib".into(), format!("{PACKAGES}/cutensor/lib")] {
        let machine = Machine::with_gpu().with_orphan(&format!("{folder}/libcutensor.so.2"));
        for ended in [contract(&machine), run(&mut machine.command("xtask", "doctor"))] {
            ended.assert(0, "libcutensor.so does not load (libgone.so.12: cannot open");
            ended.assert(0, "pip install cutensor-cu12 nvidia-cublas-cu12");
        }
        let mended = machine.with("cuda/lib64/libcutensor.so.2", &EMULATOR);
        contract(&mended).assert(0, "Program Passed");
    }
}

#[test]
fn cuda_cpp_that_does_not_compile_fails_its_program() {
    let (failing, bare) =
        (Machine::with_gpu().with("bin/nvcc", "/bin/false".as_ref()), Machine::with_gpu());
    for (lesson, program) in [("ch07-cuda-c", "thrust-sort"), ("ch09-reductions", "sum-tuned")] {
        let on = |machine: &Machine| {
            run(machine.command(lesson, program).arg("--size=100").env("PATH", machine.path("bin")))
        };
        let ended = on(&failing);
        ended.assert(1, "Program Failed");
        assert!(ended.stdout.contains("nvcc failed"), "{ended}");
        on(&bare).assert(0, "cannot run nvcc");
    }
}

#[test]
fn a_missing_peer_is_named_and_not_timed() {
    let machine = Machine::with_gpu();
    for (lesson, program, cause) in [
        ("ch13-interop", "saxpy-tuned --size 100 --json", "libcublas.so was not found"),
        ("ch09-reductions", "sum-tuned --size 100 --json", "cannot run nvcc"),
    ] {
        let ended = run(machine.command(lesson, program).env("PATH", machine.path("bin")));
        ended.assert(0, &format!("is missing: {cause}"));
        let metrics = &ended.json()[0]["metrics"];
        assert!(metrics["ours_ms"].is_number() && metrics["peer_ms"].is_null(), "{ended}");
        assert!(metrics["peer_missing"].as_str().unwrap().contains(cause), "{ended}");
    }
}
