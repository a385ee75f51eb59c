//! Drivers and GPUs. A libcuda that loads is not yet a GPU.

use serde_json::json;
use tests::mock::{DRIVER, EMULATOR, Machine};
use tests::{Ended, run};

use crate::commands::Commands;

/// Checks that `auto` takes the emulator, that `gpu` stops, and that both and the doctor say why.
#[track_caller]
fn is_turned_down(machine: &Machine, variables: &[(&str, &str)], cause: &str, cure: &str) {
    let start = |package, arguments| {
        run(machine.command(package, arguments).envs(variables.iter().copied()))
    };
    let auto = start("ch04-shfl", "shfl");
    auto.assert(0, &format!("{cause}. To use a GPU, {cure}"));
    auto.assert(0, "Program Passed");
    start("ch04-shfl", "--device gpu").assert(3, &format!("{cause}; {cure}"));
    start("xtask", "doctor").assert(0, &format!("{cause}; {cure}"));
    start("xtask", "bench").assert(3, &format!("{cause}; {cure}"));
}

#[track_caller]
fn is_used(machine: &Machine) {
    let ended = run(&mut machine.command("ch04-shfl", "shfl --json"));
    let record = &ended.json()[0];
    assert!(record["device"] == "gpu" && record["status"] == "passed", "{ended}");
}

#[test]
fn no_driver() {
    is_turned_down(&Machine::bare(), &[], "no NVIDIA driver was found", "install NVIDIA's driver");
}

#[test]
fn a_driver_that_does_not_load() {
    let machine = Machine::bare().with_orphan("lib/libcuda.so.1");
    let cause = "the NVIDIA driver does not load (libgone.so.12: cannot open shared object file: \
                 No such file or directory)";
    is_turned_down(&machine, &[], cause, "install NVIDIA's driver");
}

#[test]
fn the_toolkits_stub_found_first() {
    let machine = Machine::with_gpu().with("lib/libcuda.so", &DRIVER);
    let cause = format!("{} is only the toolkit's stub", machine.path("lib/libcuda.so").display());
    is_turned_down(&machine, &[("MOCK_INIT", "34")], &cause, "take its folder out of LD_LIBRARY");
}

#[test]
fn a_library_that_is_no_driver() {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let libc = maps.split_whitespace().find(|word| word.contains("/libc.so")).unwrap();
    let machine = Machine::bare().with("lib/libcuda.so", libc.as_ref());
    is_turned_down(&machine, &[], "is no CUDA driver", "take its folder out");
}

#[test]
fn the_emulator_is_never_taken_for_a_gpu() {
    let machine = Machine::bare().with("lib/libcuda.so", &EMULATOR);
    is_turned_down(&machine, &[], "libcuda.so is the emulator", "remove that file");
}

#[test]
fn a_driver_with_only_its_versioned_name() {
    is_used(&Machine::with_gpu());
}

#[test]
fn wsl() {
    let names = ["lib/libcuda.so", "lib/libcuda.so.1", "lib/libcuda.so.1.1"];
    is_used(&names.iter().fold(Machine::bare(), |machine, name| machine.with(name, &DRIVER)));

    let (wsl, cure) =
        (("WSL_DISTRO_NAME", "Ubuntu"), "install the driver in Windows, and put /usr/");
    is_turned_down(&Machine::bare(), &[wsl], "no NVIDIA driver was found", cure);
    // A driver that was installed in Linux hides Windows' own.
    is_turned_down(&Machine::with_gpu(), &[wsl, ("MOCK_INIT", "100")], "sees no device", cure);
}

#[test]
fn a_driver_in_a_folder_that_the_loader_does_not_know() {
    let machine = Machine::bare().with("wsl/libcuda.so.1", &DRIVER);
    is_used(&machine);
    run(&mut machine.command("ch04-shfl", "shfl --device gpu")).assert(0, "Program Passed");
}

#[test]
fn a_demand_for_a_gpu_lists_the_places_that_were_tried() {
    let machine = Machine::bare();
    let [first, last] = ["lib", "wsl/libcuda.so.1"].map(|place| machine.path(place));
    let (first, last) = (first.display(), last.display());
    let list = format!("tried:\n  {first}\n  the system's library folders\n  {last}\n");
    run(&mut machine.command("ch04-shfl", "--device gpu")).assert(3, &list);
    run(&mut machine.command("xtask", "bench")).assert(3, &list);
    assert!(!run(&mut machine.command("ch04-shfl", "shfl")).stderr.contains("tried"));
}

#[test]
fn a_driver_too_old_for_the_bindings() {
    let cause = "the NVIDIA driver is for CUDA 11.8, and 12.4 is needed";
    is_turned_down(&Machine::with_gpu(), &[("MOCK_VERSION", "11080")], cause, "update the driver");
}

#[test]
fn a_driver_too_old_for_the_ptx() {
    run(Machine::with_gpu().command("ch04-shfl", "shfl").env("MOCK_LOAD", "222"))
        .assert(3, "version 8.4, too new for a driver for CUDA 13.0; update the driver");
}

#[test]
fn a_driver_with_no_device() {
    let machine = Machine::with_gpu();
    for nothing in [("MOCK_INIT", "100"), ("MOCK_DEVICES", "0")] {
        is_turned_down(&machine, &[nothing], "sees no device", "find out why nvidia-smi");
    }
    let hidden = [("MOCK_INIT", "100"), ("CUDA_VISIBLE_DEVICES", "")];
    is_turned_down(&machine, &hidden, "CUDA_VISIBLE_DEVICES=\"\" leaves no device", "unset");
}

#[test]
fn a_gpu_that_another_process_holds() {
    run(Machine::with_gpu().command("ch04-shfl", "shfl").env("MOCK_OPEN", "46"))
        .assert(3, "whether another process holds it");
}

#[test]
fn a_gpu_too_old_for_any_lesson() {
    let cause = "the Mock GPU has compute capability 6.1, and 7.5 is needed";
    is_turned_down(&Machine::with_gpu(), &[("MOCK_CAPABILITY", "61")], cause, "choose a newer one");
}

#[test]
fn a_gpu_too_old_for_one_program() {
    let machine = Machine::with_gpu();
    let start = |program| run(machine.command("unruly", program).env("MOCK_CAPABILITY", "75"));
    start("ampere")
        .assert(0, "Skipped: edited.cu needs compute capability 8.0 and this GPU has 7.5");
    start("crlf").assert(0, "Program Passed");
}

/// Runs a program on a mock GPU with this compute capability. Without a PATH there is no PyTorch.
fn on_capability(capability: &str, lesson: &str, program: &str) -> Ended {
    let machine = Machine::with_gpu();
    let mut command = machine.command(lesson, program);
    run(command.arg("--json").env("MOCK_CAPABILITY", capability).env("PATH", ""))
}

#[test]
fn a_gpu_too_old_for_some_steps_runs_the_others_and_names_those() {
    for (lesson, program, steps) in [
        ("ch15-matmul", "matmul-tuned --size 8", &["matmul_tuned"][..]),
        ("ch16-softmax", "softmax-tuned --size 1", &["softmax_shared", "softmax_cluster"]),
    ] {
        let ended = on_capability("75", lesson, program);
        let record = &ended.json()[0];
        assert!(record["device"] == "gpu" && record["status"] == "passed", "{ended}");
        assert_eq!(record["metrics"]["left_out"], json!(steps), "{ended}");
        for step in steps {
            ended.assert(0, &format!("{step} is left out: kernels/"));
        }
    }
}

#[test]
fn a_gpu_too_old_for_every_step_skips_the_program() {
    let ended = on_capability("75", "ch15-tensor-cores", "matmul-bf16 --size 16");
    assert_eq!(ended.json()[0]["status"], "skipped", "{ended}");
    ended.assert(0, "Program Skipped: kernels/ch15/wmma.cu needs compute capability 8.0");
}

#[test]
fn a_gpu_too_small_for_the_books_size() {
    let machine = Machine::with_gpu();
    let start =
        |words| run(machine.command("ch01-increment", words).env("MOCK_FREE_BYTES", "1000000"));
    start("multiblock").assert(
        3,
        "a size of 1048576 needs 4.0 MiB of the device's memory, and 1.0 MiB is free; \
         --size 131072 fits",
    );
    start("multiblock --size 131072").assert(0, "Program Passed");
}

#[test]
fn a_gpu_too_small_for_a_narrow_mesh_of_many_rows() {
    let machine = Machine::with_gpu();
    let mut command = machine.command("ch10-laplace", "laplace2d --size 128 --rows 16384");
    run(command.env("MOCK_FREE_BYTES", "1000000"))
        .assert(3, "a size of 128 needs 24.0 MiB of the device's memory");
}

#[test]
fn the_doctor_describes_a_gpu_and_its_libraries() {
    let machine = Machine::with_gpu().with("cuda/lib64/libcublas.so.13", &EMULATOR);
    let ended = run(&mut machine.command("xtask", "doctor"));
    for line in [
        "libcuda.so.1, for CUDA 13.0\n",
        "Mock GPU, compute capability 9.0, 8192 MiB\n",
        "libcufft.so was not found; add its folder",
        " MiB is free\n",
        "Lessons will run on the GPU.\n",
    ] {
        ended.assert(0, line);
    }
    assert!(!ended.stdout.contains("libcublas.so was not found"), "{ended}");
}

#[test]
fn the_doctor_finds_a_bad_variable() {
    for (variable, value) in [("WORKBOOK_DEVICE", "tpu"), ("WORKBOOK_CHECK", "rase")] {
        let ended = run(Machine::bare().command("xtask", "doctor").env(variable, value));
        ended.assert(2, &format!("{variable}={value}\n"));
        assert!(ended.stderr.contains(variable), "{ended}");
    }
}

#[test]
fn the_doctor_heeds_the_chosen_device() {
    let doctor = |machine: Machine, device| {
        run(machine.command("xtask", "doctor").env("WORKBOOK_DEVICE", device))
    };
    doctor(Machine::with_gpu(), "emulator").assert(0, "Lessons will run on the emulator.");
    doctor(Machine::bare(), "gpu").assert(3, "WORKBOOK_DEVICE asks for a GPU");
}
