//! Clang's options for a file, whose `// nvrtc:` lines are written for the other compiler.

use judge::Build;
use kernels::tree;

/// For both steps. NVRTC 12.4 writes the same version of PTX.
const BOTH: &str = "-triple nvptx64-nvidia-cuda -target-feature +ptx84 \
    -debug-info-kind=line-directives-only -fdebug-compilation-dir=.";

/// From the source to IR, which is not optimised yet. Like NVRTC, clang is to allow a pointer of one
/// type to data of another, and is not to delete the code around a variable that has not been set.
const FRONT: &str = "-x cuda -fcuda-is-device -emit-llvm -disable-llvm-passes -fdeclspec \
    -relaxed-aliasing -no-enable-noundef-analysis -fno-finite-loops -ferror-limit 10 \
    -Wuninitialized -Wno-c++11-narrowing -Wno-c++20-extensions";

/// From IR to PTX.
const BACK: &str = "-x ir -S";

/// NVRTC inlines every function that it can.
const OPTIMISED: &str = "-O3 -funroll-loops -mllvm -inline-threshold=100000";

/// Without these, libdevice takes approximate quotients and square roots.
const PRECISE_MATH: &str =
    "-mllvm -nvvm-reflect-add=__CUDA_PREC_DIV=1 -mllvm -nvvm-reflect-add=__CUDA_PREC_SQRT=1";
const FAST_MATH: &str = "-D__USE_FAST_MATH__ -fdenormal-fp-math-f32=preserve-sign \
    -mllvm -nvptx-prec-divf32=0 -mllvm -nvptx-prec-sqrtf32=0";

/// The options of the two steps.
pub struct Options {
    pub both: Vec<String>,
    pub front: Vec<String>,
    pub back: Vec<String>,
    /// Whether other files may call this one's functions.
    pub is_relocatable: bool,
}

impl Options {
    /// Translates the options of `source`. One that means nothing to clang is refused by
    /// `builtins.h`, as an error in the file.
    pub fn new(source: &str, mut build: Build) -> Self {
        let (mut both, mut front) = (words(BOTH), words(FRONT));
        let (mut math, mut fuses, mut is_relocatable) = (PRECISE_MATH, true, false);
        for option in tree::options(source) {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            match name.trim_start_matches('-') {
                "arch" | "gpu-architecture" => {
                    let number = value.rsplit('_').next().unwrap_or(value);
                    both.extend(["-target-cpu".into(), format!("sm_{number}")]);
                }
                "std" => front.push(format!("-std={value}")),
                "fmad" => fuses = value != "false",
                "use_fast_math" => math = FAST_MATH,
                "rdc" | "relocatable-device-code" => is_relocatable = value == "true",
                "G" | "device-debug" => build = Build::Unoptimised,
                // Clang always has lines and 128-bit integers, and lacks NVRTC's numbered warnings.
                "lineinfo" | "device-int128" | "diag-suppress" => {}
                _ if option.starts_with("-D") || option.starts_with("-U") => {
                    front.push(option.into());
                }
                _ => front.push(format!("-D__UNKNOWN_OPTION={option:?}")),
            }
        }
        both.extend(words(math));
        let mut back = words(BACK);
        if build == Build::Optimised {
            both.extend(words(OPTIMISED));
        } else {
            // The first marks each function as not to be optimised, unless it is `__forceinline__`.
            // So the second touches only those, without which cooperative groups are very slow.
            front.push("-O0".into());
            back.push("-O1".into());
        }
        both.push(format!("-ffp-contract={}", if fuses { "fast" } else { "off" }));
        front.extend(is_relocatable.then(|| "-fgpu-rdc".into()));
        Self { both, front, back, is_relocatable }
    }
}

fn words(options: &str) -> Vec<String> {
    options.split_whitespace().map(String::from).collect()
}
