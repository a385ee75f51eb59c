//! Makes what the command carries: its front for NVRTC, the C headers, and the starter project.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use serde_json::Value;

/// The crates whose `src` a starter project gets: the package, its folder in a checkout, and its
/// place below `starter`.
const SUPPORT: [(&str, &str, &str); 4] = [
    ("cuda-emulate-test", "../testing", "both/support/cuda-emulate-test/src/"),
    ("checked-launch", "../../common/launch", "cuda/support/checked-launch/src/"),
    ("workbook-compiler", "../../kernels/compiler", "rust/support/compiler/src/"),
    ("workbook-gpu", "../../kernels/gpu", "rust/support/gpu/src/"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    println!("cargo::rustc-env=TARGET={target}");

    println!("cargo::rerun-if-changed=nvrtc");
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(["nvrtc/lib.rs", "--edition=2024", "--crate-type=cdylib", "--crate-name=nvrtc"]);
    rustc
        .args(["-Cpanic=abort", "-Cstrip=symbols", "--target", &target, "-o"])
        .arg(out.join("front.bin"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    if !rustc.status()?.success() {
        return Err("the front for NVRTC did not build".into());
    }

    let headers = entries(&package("workbook-kernels", "../../kernels")?.join("libc"), "")?;
    fs::write(out.join("headers.rs"), format!("&[{headers}]"))?;

    let mut starter = entries(&env::current_dir()?.join("starter"), "")?;
    for (name, in_checkout, place) in SUPPORT {
        starter += &entries(&package(name, in_checkout)?.join("src"), place)?;
    }
    Ok(fs::write(out.join("starter.rs"), format!("&[{starter}]"))?)
}

/// The folder of another of the workbook's packages. Outside a checkout, cargo knows where it is.
fn package(name: &str, in_checkout: &str) -> Result<PathBuf, Box<dyn Error>> {
    // `cargo package` keeps the manifest under this name.
    if !Path::new("Cargo.toml.orig").exists() {
        return Ok(env::current_dir()?.join(in_checkout));
    }
    let mut cargo = Command::new(env::var("CARGO")?);
    let listing =
        cargo.args(["metadata", "--format-version=1"]).stderr(Stdio::inherit()).output()?;
    let listing: Value = serde_json::from_slice(&listing.stdout)?;
    let found = listing["packages"].as_array().into_iter().flatten().find(|it| it["name"] == name);
    let manifest = found.and_then(|it| it["manifest_path"].as_str());
    Ok(Path::new(manifest.ok_or(format!("cargo does not know {name}"))?).with_file_name(""))
}

/// A line of Rust for each file below `folder`, with its name after `prefix`, and its bytes.
fn entries(folder: &Path, prefix: &str) -> Result<String, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut lines = String::new();
    for path in files(folder)? {
        let name = format!("{prefix}{}", path.strip_prefix(folder)?.display()).replace('\\', "/");
        lines += &format!("({name:?}, include_bytes!({path:?})),\n");
    }
    Ok(lines)
}

/// The files below `folder`, in order, without the hidden ones that editors leave.
fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            let path = entry.path();
            found.extend(if path.is_dir() { files(&path)? } else { vec![path] });
        }
    }
    found.sort();
    Ok(found)
}
