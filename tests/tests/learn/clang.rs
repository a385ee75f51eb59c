//! Kernels in CUDA C++ with clang, as on macOS. `learn verify` covers the exercises' own answers.

use tests::{Ended, run};

use crate::{Learner, line_of};

const SUM: &str = "c[i] = a[i] + b[i];";

/// Checks the solution of `add_arrays` with one change.
fn submit(old: &str, new: &str) -> Ended {
    let learner = Learner::new();
    learner.save("add_arrays", old, new);
    run(learner.command("check add_arrays").env("WORKBOOK_COMPILER", "clang"))
}

#[test]
#[ignore = "needs clang"]
fn a_mistake_that_the_optimiser_erases_is_found() {
    let overrun = "{ float part[2];
        for (int k = 0; k < 4; k++) part[k] = k % 2 ? b[i] : a[i];
        c[i] = part[0] + part[1]; }";
    submit(SUM, overrun).assert(1, "mistake: error[memory]: out-of-bounds write of local memory");
    submit(SUM, &overrun.replace("[2]", "[4]")).assert(0, "passes");
    submit(SUM, "{ int one; if (n > 256) one = 1; c[i] = one * a[i] + b[i]; }")
        .assert(1, "in the unoptimised build, the emulator found a mistake: error[init]");
    submit(SUM, "{ int zero; c[i] = a[i] + b[i] + zero * threadIdx.x; }")
        .assert(1, "mistake: error[init]");
}

#[test]
#[ignore = "needs clang"]
fn a_finding_inside_a_header_names_the_learners_line() {
    let place = format!("add_arrays.cu:{}", line_of("add_arrays", SUM));
    for access in ["c[i] = __ldg(a + n);", "atomicAdd(c + n, 1);"] {
        let ended = submit(SUM, access);
        ended.assert(1, "mistake: error[memory]");
        ended.assert(1, &place);
    }
}

#[test]
#[ignore = "needs clang"]
fn what_clang_cannot_compile_is_told_its_cause() {
    for (old, new, cause) in [
        ("extern", "// nvrtc: --restrict\nextern", "nothing like NVRTC's option --restrict"),
        ("extern", "__managed__ int count;\nextern", "error: clang has no __managed__ variables"),
        (SUM, "c[i] = __vadd2(1, 2);", "docs/clang.md lists what takes NVRTC"),
        ("extern", "#include <iostream>\nextern", "To print, use `printf`"),
        ("size_t i", "uint32_t i", "Add `#include <stdint.h>`"),
        ("__global__ ", "", "extern \"C\" __global__"),
        ("size_t n", "int n", "; declare it as `size_t n`\n"),
    ] {
        submit(old, new).assert(1, cause);
    }
}

#[test]
fn an_unknown_compiler_is_refused() {
    run(Learner::new().command("check add_arrays").env("WORKBOOK_COMPILER", "gcc"))
        .assert(2, "must be `nvrtc` or `clang`");
}
