//! Runs a whole kernel that keeps to the conventions of `case.cuh`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use cudarc::driver::{CudaContext, CudaModule, CudaStream, DevicePtr, LaunchConfig, PushKernelArg};

use crate::operand::Random;
use crate::{digest, tensor};

/// The length of the kernel's input and of its output.
const WORDS: usize = 16384;

/// Prints a digest of the kernel's output and the name of its file, after whatever it prints itself.
pub fn run(context: &Arc<CudaContext>, path: &Path, show_values: bool) -> Result<()> {
    let output = launch(context, &fs::read_to_string(path)?)?;
    if show_values {
        output.iter().enumerate().for_each(|(index, word)| println!("{index}: {word:x}"));
    }
    let name = path.file_stem().unwrap_or_default().display();
    println!("{} {name}", digest(output.into_iter().map(u64::from)));
    Ok(())
}

/// Launches the module's `run` as its global `launch` asks, and returns the output.
fn launch(context: &Arc<CudaContext>, ptx: &str) -> Result<Vec<u32>> {
    let stream = context.default_stream();
    let module = context.load_module(ptx.into())?;
    let fields = read_global(&module, &stream, "launch")?;
    let [blocks, threads, shared_mem_bytes, cooperative] = fields[..] else {
        bail!("the global `launch` is not a `Launch`");
    };
    let shape =
        LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (threads, 1, 1), shared_mem_bytes };

    let mut random = Random(0);
    let input: Vec<u32> = (0..WORDS).map(|_| random.bits() as u32).collect();
    let input = stream.clone_htod(&input)?;
    let mut output = stream.alloc_zeros::<u32>(WORDS)?;
    if ptx.contains(" tensors[") {
        let buffers = [input.device_ptr(&stream).0, output.device_ptr(&stream).0];
        let maps = tensor::encode_all(&read_global(&module, &stream, "tensors")?, buffers)?;
        stream.memcpy_htod(&maps, &mut module.get_global("maps", &stream)?)?;
    }
    let kernel = module.load_function("run")?;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut output);
    // SAFETY: by the conventions, the kernel takes these two arrays and stays within them.
    unsafe {
        if cooperative != 0 { launch.launch_cooperative(shape) } else { launch.launch(shape) }
    }?;
    stream.synchronize()?;
    Ok(stream.clone_dtoh(&output)?)
}

/// The words of one of the module's variables.
fn read_global(module: &Arc<CudaModule>, stream: &Arc<CudaStream>, name: &str) -> Result<Vec<u32>> {
    let bytes = stream.clone_dtoh(&module.get_global(name, stream)?)?;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}
