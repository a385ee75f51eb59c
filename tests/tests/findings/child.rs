//! The process that launches one test kernel. It is this binary again, started on the emulator.

use std::env;

use anyhow::Result;
use cudarc::driver::{CudaContext, DevicePtr, PushKernelArg};
use cudarc::nvrtc::Ptx;

use crate::{Case, tensor_map};

/// Tells the child which kernel to launch.
pub const KERNEL: &str = "WORKBOOK_TEST_KERNEL";
/// Tells it to take the line information out of the PTX.
pub const WITHOUT_LINES: &str = "WORKBOOK_TEST_WITHOUT_LINES";
/// Tells it how to make the first buffer instead: `large`, `managed`, or `full` of 100,000.
pub const BUFFER: &str = "WORKBOOK_TEST_BUFFER";
/// Tells it to print the first buffer at the end.
pub const PRINTS: &str = "WORKBOOK_TEST_PRINTS";

/// The length of each buffer, as in `mistakes.cuh`.
const N: usize = 1000;

pub fn launch(case: Case) -> Result<()> {
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let ptx = case.source.ptx()?;
    let ptx = if env::var_os(WITHOUT_LINES).is_some() { without_lines(ptx) } else { ptx.into() };
    let module = context.load_module(Ptx::from_src(ptx))?;
    let kernel = module.load_function(case.name)?;

    let kind = env::var(BUFFER).unwrap_or_default();
    let zeros = match &kind[..] {
        "full" => stream.clone_htod(&[100_000; N])?,
        "large" => stream.alloc_zeros::<i32>(1 << 25)?,
        _ => stream.alloc_zeros::<i32>(N)?,
    };
    // SAFETY: it is filled before anything reads it.
    let mut managed = unsafe { context.alloc_unified::<i32>(N, true) }?;
    managed.as_mut_slice()?.fill(0);
    let counting = stream.clone_htod(&Vec::from_iter(0..N as i32))?;
    if case.source.path().ends_with("/matrix_mistakes.cu") {
        tensor_map::set(&module, &stream, counting.device_ptr(&stream).0)?;
    }
    // SAFETY: only the emulator reads these buffers, and it checks every access.
    let (fresh, freed) = unsafe { (stream.alloc::<i32>(N)?, stream.alloc::<i32>(N)?) };
    let dangling = freed.device_ptr(&stream).0;
    drop(freed);

    let mut launch = stream.launch_builder(&kernel);
    match &kind[..] {
        "managed" => launch.arg(&managed),
        _ => launch.arg(&zeros),
    };
    launch.arg(&counting).arg(&fresh).arg(&dangling);
    // SAFETY: as above.
    unsafe {
        if case.launch.ends_with("cooperative") {
            launch.launch_cooperative(case.config())
        } else {
            launch.launch(case.config())
        }
    }?;
    if let Err(fault) = stream.synchronize() {
        eprintln!("{:?}", fault.0);
    } else if env::var_os(PRINTS).is_some() {
        eprintln!("{:?}", stream.clone_dtoh(&zeros)?);
    }
    Ok(())
}

/// `ptx` without its line information.
pub fn without_lines(ptx: &str) -> String {
    Vec::from_iter(ptx.lines().filter(|line| !line.trim_start().starts_with(".loc\t"))).join("\n")
}
