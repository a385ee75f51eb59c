//! Builds the engine as a shared library, for `install` to embed.
//!
//! The library is this same crate with the feature `engine`, which links the driver into it, so a
//! nested cargo finds the other layers wherever this crate came from. That build
//! is always optimised and has one folder for all profiles, so it happens once.

use std::env;
use std::error::Error;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The path of a library to embed in place of building one.
const PREBUILT: &str = "WORKBOOK_EMULATOR_LIBRARY";
/// The SONAME of the front library, until `install` gives each copy its own.
const PLACEHOLDER: &str = "libname_to_be_given.so.0";
/// Every learner waits for this build, so only the crates that compute are optimised.
const PROFILE: [&str; 8] = [
    "opt-level=0",
    "package.workbook-engine.opt-level=3",
    "package.matrixmultiply.opt-level=3",
    "package.workbook-driver.opt-level=1",
    "debug=false",
    "strip='debuginfo'",
    "panic='unwind'",
    "codegen-units=16",
];

fn main() {
    if let Err(why) = embed() {
        println!("cargo::error={why}");
    }
}

fn embed() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let system = env::var("CARGO_CFG_TARGET_OS")?;
    // Only on Linux do programs ask for a library by a name with a version in it.
    let has_sonames = system == "linux";
    fs::write(out.join("front.so"), [])?;
    let library = if cfg!(feature = "engine") {
        println!("cargo::rerun-if-changed=build.rs");
        if has_sonames {
            // A program that is linked with the emulator then asks for the driver by its usual name.
            println!("cargo::rustc-link-arg=-Wl,-soname,libcuda.so.1");
        }
        Vec::new()
    } else {
        println!("cargo::rerun-if-env-changed={PREBUILT}");
        let path = match env::var_os(PREBUILT).filter(|path| !path.is_empty()) {
            Some(path) => {
                println!("cargo::rerun-if-changed={}", path.display());
                path.into()
            }
            None => build_engine(&out)?.join(match system.as_str() {
                "windows" => "workbook_emulator.dll",
                "macos" => "libworkbook_emulator.dylib",
                _ => "libworkbook_emulator.so",
            }),
        };
        let bytes =
            fs::read(&path).map_err(|why| format!("cannot read {}: {why}", path.display()))?;
        if has_sonames {
            build_front(&path, &out.join("front.so"))?;
        }
        bytes
    };

    let mut hasher = DefaultHasher::new();
    hasher.write(&library);
    println!("cargo::rustc-env=LIBRARY_HASH={:016x}", hasher.finish());
    println!("cargo::rustc-env=PLACEHOLDER={PLACEHOLDER}");
    Ok(fs::write(out.join("library.so"), library)?)
}

/// Links a library that has no code, and needs the engine.
fn build_front(engine: &Path, front: &Path) -> Result<(), Box<dyn Error>> {
    // Programs that were linked with NVIDIA's libraries look for a version named like the library.
    let versions = front.with_extension("versions");
    fs::write(&versions, format!("{PLACEHOLDER} {{ }};"))?;
    let mut linker = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
    linker.args(["-shared", "-nostdlib", "-Wl,--no-as-needed,-rpath,$ORIGIN"]);
    linker.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(versions);
    linker.arg(format!("-Wl,-soname,{PLACEHOLDER}")).arg(engine).arg("-o").arg(front);
    if !linker.status()?.success() {
        return Err(format!("cannot link against {}", engine.display()).into());
    }
    Ok(())
}

/// Builds the library, and gives the folder that it is in.
fn build_engine(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    // In a checkout the other layers lie beside this one. In a registry they never change.
    for layer in [".", "../driver", "../engine", "../report"].map(Path::new) {
        for path in [layer.join("src"), layer.join("Cargo.toml")].iter().filter(|it| it.exists()) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
    }

    // `out` is TARGET/PROFILE/build/CRATE/out. The outer cargo holds the lock on TARGET/PROFILE.
    let folder = out.ancestors().nth(4).unwrap_or(out).join("emulator");
    let target = env::var("TARGET")?;
    let status = Command::new(env::var_os("CARGO").ok_or("CARGO is not set")?)
        .args(["rustc", "--lib", "--release", "--crate-type=cdylib", "--target", &target])
        .args(["--no-default-features", "--features=engine"])
        .args(PROFILE.map(|setting| format!("--config=profile.release.{setting}")))
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .env("CARGO_INCREMENTAL", "0")
        // Clippy and the outer build's flags would each make cargo start afresh.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .status()?;
    if !status.success() {
        return Err("the emulator's engine did not build; \
            `cargo check -p workbook-driver` shows why"
            .into());
    }
    Ok(folder.join(target).join("release"))
}
