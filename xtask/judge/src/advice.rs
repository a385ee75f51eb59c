//! What a beginner needs to be told besides the compiler's errors.

/// Words in an error, any of which calls for the advice beside them.
pub type Advice = &'static [(&'static [&'static str], &'static str)];

pub const FOR_RUST_KERNELS: Advice = &[
    (
        &["unlinked crate", "can't find crate", "cannot find macro `vec`", "`Vec`"],
        "A kernel has no heap and no operating system. It may use `core` and `gpu`, and not `std`.",
    ),
    (&["cannot find macro `kernel`"], "Keep the starter's `use gpu::*;`."),
    (
        &["`Cell<", "`gpu::Cell<"],
        "Read a cell with `cell.get()`, and write it with `cell.set(value)`.",
    ),
];

/// For host code, and for kernels in CUDA C++. NVRTC puts names in double quotes, and clang in single.
pub const FOR_THE_REST: Advice = &[
    (
        &["--> main.rs"],
        "main.rs is the check, and it cannot call your function. Keep the `pub`, the name and the \
         types that the starter has.",
    ),
    (
        &["unlinked crate", "can't find crate"],
        "An answer may use `std`, `anyhow`, `common`, `cudarc`, `kernels` and `regions`.",
    ),
    (
        &["cannot find type `Cuda", "type `LaunchConfig`", "function `shape`", "function `cover`"],
        "Import `CudaSlice`, `CudaStream` and `LaunchConfig` from `cudarc::driver`, and `cover` and \
         `shape` from `common`.",
    ),
    (
        &["is considered a host function", "call to __host__ function"],
        "The file holds only code for the device. Declare the kernel `extern \"C\" __global__`, and \
         each function that it calls `__device__`. Leave out `main`: the check allocates the \
         arrays and launches the kernel.",
    ),
    (
        &["is considered a host variable", "reference to __host__ variable"],
        "Declare a variable outside a function `constexpr`, `__constant__` or `__device__`.",
    ),
    (
        &["cannot open source file", "' file not found"],
        "A kernel can include the C headers, such as <math.h> or <cstdint>, CUDA's own, and those \
         in kernels/include/. The rest of the C++ library, such as <iostream> and <vector>, is for \
         the host. To print, use `printf`.",
    ),
    (
        &["INT_MAX\" is undefined", "INT_MIN\" is undefined", "identifier 'INT_M"],
        "Add `#include <limits.h>`.",
    ),
    (
        &["identifier \"FLT_", "identifier \"DBL_", "identifier 'FLT_", "identifier 'DBL_"],
        "Add `#include <float.h>`.",
    ),
    (
        &[
            "\"INFINITY\" is undefined",
            "\"NAN\" is undefined",
            "identifier \"M_PI",
            "identifier 'INFINITY'",
            "identifier 'NAN'",
            "identifier 'M_PI",
        ],
        "Add `#include <math.h>`.",
    ),
    (
        &[
            "8_t\" is undefined",
            "16_t\" is undefined",
            "32_t\" is undefined",
            "64_t\" is undefined",
            "name 'int8_t'",
            "name 'int16_t'",
            "name 'int32_t'",
            "name 'int64_t'",
            "name 'uint8_t'",
            "name 'uint16_t'",
            "name 'uint32_t'",
            "name 'uint64_t'",
        ],
        "Add `#include <stdint.h>`.",
    ),
    (
        &["\"uint\" is undefined", "type name 'uint'"],
        "Write `unsigned`, or add `#include <stdlib.h>`.",
    ),
    (
        &["namespace \"std\" has no member", "in namespace 'std'"],
        "A name in `std` needs its header, such as <cmath> or <cstdint>. `min` and `max` need \
         neither a header nor `std::`.",
    ),
];

/// NVRTC's cure for host code. It would make the kernel an ordinary function, or `main` run nowhere.
const WRONG_CURE: &str = " Consider using -default-device";

/// A compiler's `log`, followed by the advice that it calls for.
pub fn with_advice(log: &str, all: Advice) -> String {
    let lines = log.trim_end().lines().map(|line| line.split(WRONG_CURE).next().unwrap_or(line));
    let mut text = Vec::from_iter(lines).join("\n");
    for (signs, advice) in all {
        if signs.iter().any(|sign| log.contains(sign)) {
            text += &format!("\n\n{advice}");
        }
    }
    text
}

/// What the emulator's cures name in CUDA C++, and the same in Rust.
const IN_RUST: [(&str, &str); 10] = [
    ("`__syncthreads()`", "`barrier()`"),
    ("`__syncwarp()`", "`warp::barrier`"),
    ("`__threadfence()`", "`fence(Scope::Device)`"),
    ("`__threadfence_block()`", "`fence(Scope::Block)`"),
    ("`__ballot_sync`", "`warp::ballot`"),
    ("`atomicAdd`", "`fetch_add`"),
    ("`atomicMax`", "`fetch_max`"),
    ("`atomicOr`", "`fetch_or`"),
    ("`atomicExch`", "`swap`"),
    ("`atomicCAS`", "`compare_and_swap`"),
];

/// What the runner says of a failed `assert`, which is how a panic ends a kernel.
const ASSERTED: &str = "the device faulted: device-side assert triggered (CUDA_ERROR_ASSERT)";

/// A check's `output`, with a panic and the emulator's cures worded for a kernel in Rust.
pub fn worded_for_rust(output: &str) -> String {
    let reword = |line: &str| {
        let names = IN_RUST.iter().filter(|_| line.trim_start().starts_with("= help:"));
        names.fold(line.to_owned(), |line, (cuda, rust)| line.replace(cuda, rust))
    };
    output.replace(ASSERTED, "a panic ended the kernel").split_inclusive('\n').map(reword).collect()
}
