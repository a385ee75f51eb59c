//! Compiles each file of kernels to `ptx/NAME.ptx` beside it, if it has changed since the last time.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use compiler::Compiler;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src");
    let (root, cache) = (env::current_dir()?, PathBuf::from(env::var("OUT_DIR")?));
    let (units, _) = compiler::units(&root, &root.join("src"))?;
    for unit in units.iter().filter(|unit| !unit.is_fresh()) {
        let compiled = Compiler::new(&cache, || ())?.compile_unit(unit)?;
        let ptx = compiled.ptx.context(compiled.messages)?;
        fs::create_dir_all(unit.ptx.with_file_name(""))?;
        fs::write(&unit.ptx, format!("{}\n{ptx}", unit.stamp()))?;
    }
    Ok(())
}
