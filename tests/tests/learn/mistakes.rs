//! What beginners write, and what they are told.

use std::fs;

use crate::{Learner, edited, solution};

const SUM: &str = "c[i] = a[i] + b[i];";

#[test]
#[ignore = "needs NVRTC"]
fn a_mistake_that_the_optimiser_erases_is_found() {
    let learner = Learner::new();
    let overrun = "{ float part[2];
        for (int k = 0; k < 4; k++) part[k] = k % 2 ? b[i] : a[i];
        c[i] = part[0] + part[1]; }";
    learner
        .submit("add_arrays", SUM, overrun)
        .assert(1, "in the unoptimised build, the emulator found a mistake: error[memory]");
    learner.submit("add_arrays", SUM, &overrun.replace("[2]", "[4]")).assert(0, "passes");

    let unset = "{ int one; if (n > 256) one = 1; c[i] = one * a[i] + b[i]; }";
    learner
        .submit("add_arrays", SUM, unset)
        .assert(1, "in the unoptimised build, the emulator found a mistake: error[init]");
    learner
        .submit("add_arrays", SUM, "{ int zero; c[i] = a[i] + b[i] + zero * threadIdx.x; }")
        .assert(1, "`zero` is used but never set");
}

#[test]
#[ignore = "needs NVRTC"]
fn answers_that_use_nvidias_libraries_pass_in_both_builds() {
    let learner = Learner::new();
    for (header, count) in [
        ("cuda/atomic", "cuda::atomic_ref<unsigned>(bins[in[i] % 10])++;"),
        (
            "cooperative_groups.h",
            "{ using namespace cooperative_groups;
               auto peers = labeled_partition(coalesced_threads(), in[i] % 10);
               if (peers.thread_rank() == 0) atomicAdd(&bins[in[i] % 10], peers.size()); }",
        ),
    ] {
        let answer = format!(
            r#"#include <{header}>
            extern "C" __global__ void histogram(unsigned* bins, const unsigned* in, size_t n) {{
                size_t i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) {count}
            }}"#
        );
        fs::write(learner.file("histogram"), answer).unwrap();
        learner.learn("check histogram").assert(0, "histogram passes");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_kernel_that_cannot_be_called_is_told_its_cure() {
    let learner = Learner::new();
    let heading = r#"`extern "C" __global__ void add_arrays(...)`"#;
    for (old, new, cure) in [
        ("size_t n", "int n", "; declare it as `size_t n`\n"),
        ("const float* a", "const int* a", "; declare it as `const float* a`\n"),
        ("size_t n", "size_t n, int m", "the check passes (float*, float*, float*, size_t)"),
        ("extern \"C\" ", "", heading),
        (&solution("add_arrays"), "", heading),
        ("void add_arrays", "void add", "no kernel `add_arrays`, only add;"),
        ("__global__ ", "", "Declare the kernel `extern \"C\" __global__`"),
        ("extern", "int main() {} extern", "Leave out `main`"),
        ("extern", "#include <iostream>\nextern", "To print, use `printf`"),
        ("size_t i", "uint32_t i", "Add `#include <stdint.h>`"),
    ] {
        let ended = learner.submit("add_arrays", old, new);
        ended.assert(1, cure);
        assert!(!ended.stdout.contains("-default-device"), "{ended}");
    }
}

#[test]
fn host_code_that_launches_wrongly_is_told_its_cure() {
    let learner = Learner::new();
    for (old, new, cure) in [
        (".arg(&n)", ".arg(&(n as i32))", "; pass a value of type `usize`\n"),
        (".arg(&in_dev)", ".arg(&n)", "; pass a buffer of `f32`\n"),
        (".arg(&in_dev).arg(&n)", ".arg(&n).arg(&in_dev)", "pass the arguments in the order"),
        ("clone_htod(input)", "alloc_zeros::<f64>(n)", "but got a buffer of `f64`"),
    ] {
        learner.submit("round_trip", old, new).assert(1, cure);
    }
}

#[test]
fn the_import_that_rustc_suggests_compiles() {
    let learner = Learner::new();
    let ended =
        learner.submit("round_trip", "square.on(&stream)", "stream.launch_builder(&square)");
    let unchecked = fs::read_to_string(learner.file("round_trip")).unwrap();
    let import = ended.stdout.lines().find_map(|line| Some(line.split_once(" + ")?.1)).unwrap();
    fs::write(learner.file("round_trip"), format!("{unchecked}{import}")).unwrap();
    learner.learn("check round_trip").assert(0, "round_trip passes");
}

#[test]
#[ignore = "needs NVRTC"]
fn the_c_headers_compile_before_and_after_nvidias() {
    let c = ["assert", "float", "limits", "math", "stddef", "stdint", "stdio", "stdlib", "string"];
    let others = "limits cuda.h cuda_runtime.h device_launch_parameters.h cooperative_groups.h \
        cuda_fp16.h cuda_pipeline.h cuda/atomic cuda/std/complex";
    let mut headers = c.map(|name| [format!("{name}.h"), format!("c{name}")]).concat();
    headers.extend(others.split(' ').map(String::from));
    let sum = "{ constexpr float LOWEST = -INFINITY;
        static_assert(sizeof(std::sqrt(2.f)) == 4 && sizeof(sqrt(2)) == 8);
        assert(LOWEST < -FLT_MAX && FLT_MAX == std::numeric_limits<float>::max());
        assert(DBL_EPSILON == std::numeric_limits<double>::epsilon() && std::isnan(NAN));
        assert(std::uint32_t(INT_MAX) + 1 == 1u << 31 && SIZE_MAX + 1 == 0);
        assert(std::abs(std::cos(M_PI) + 1) < 1e-9 && std::round(pow(2, 3)) == 8);
        float sum = a[i] + b[i];
        std::memcpy(c + i, &sum, sizeof sum); }";

    let learner = Learner::new();
    for _ in 0..2 {
        let includes = String::from_iter(headers.iter().map(|name| format!("#include <{name}>\n")));
        let answer = includes + &edited(&solution("add_arrays"), SUM, sum);
        fs::write(learner.file("add_arrays"), answer).unwrap();
        let checked = learner.learn("check add_arrays --json").json().remove(0);
        assert_eq!([&checked["status"], &checked["output"]], ["passed", ""]);
        headers.reverse();
    }
}
