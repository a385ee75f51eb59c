//! A lesson whose programs go wrong, for the tests of the runner.

use std::process::ExitCode;

use anyhow::Result;
use common::{Bytes, Kernel, Lab, Program, Sizes, shape};
use cudarc::driver::PushKernelArg;
use kernels::Source;
use kernels::ch01::INCREMENT;

fn main() -> ExitCode {
    let mut programs = vec![
        Program::new("fault", "writes through a wild pointer", fault),
        Program::new("crlf", "loads a kernel as Windows would save it", crlf),
        Program::new("fault-unchecked", "faults in a launch by cudarc's builder", unchecked),
        Program::new("fault-once", "faults unless launches block", once),
        Program::new("fault-with-handles", "faults, and then panics twice", with_handles),
        Program::new("ampere", "needs compute capability 8.0", ampere),
        Program::new("hoard", "wants more memory than any host has", hoard),
        Program::new("declare", "holds 4 bytes an element on each side", declare)
            .option("host", "BYTES", "what it declares there")
            .option("device-bytes", "BYTES", "what it declares there"),
        Program::new("scale", "takes any number", scale).option("by", "X", "the factor"),
    ];
    // These never end, so they run only when named.
    if std::env::args().any(|word| word == "linger" || word == "scribble") {
        programs.push(Program::new("linger", "prints its process id, and waits", linger));
        programs.push(Program::new("scribble", "writes a large file again and again", scribble));
    }
    common::run("unruly", &programs)
}

/// Nothing is at this address, so a kernel that uses it faults.
const WILD: u64 = 1 << 32;

/// Queues a harmless kernel before and after whatever `launch` does with `increment`.
fn among_others(lab: &Lab, launch: impl Fn(&Kernel) -> Result<()>) -> Result<()> {
    let (harmless, stream) = (lab.kernel(INCREMENT, "increment_multiblock")?, lab.stream());
    let increment = lab.kernel(INCREMENT, "increment")?;
    // SAFETY: the array has no elements, so the kernel touches none.
    let other =
        || unsafe { harmless.on(&stream).arg(&WILD).arg(&0_usize).arg(&3).launch(shape(1, 1)) };
    println!("launching");
    other().and_then(|()| launch(&increment)).and_then(|()| other())?;
    Ok(stream.synchronize()?)
}

fn fault(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    // SAFETY: the kernel faults, and harms nothing.
    among_others(lab, |kernel| unsafe { kernel.on(&stream).arg(&WILD).arg(&3).launch(shape(1, 1)) })
}

fn unchecked(lab: &mut Lab) -> Result<()> {
    among_others(lab, |kernel| {
        // SAFETY: the kernel faults, and harms nothing.
        unsafe { lab.stream().launch_builder(kernel).arg(&WILD).arg(&3).launch(shape(1, 1)) }?;
        Ok(())
    })
}

fn once(lab: &mut Lab) -> Result<()> {
    if std::env::var_os("CUDA_LAUNCH_BLOCKING").is_some() { Ok(()) } else { fault(lab) }
}

fn with_handles(lab: &mut Lab) -> Result<()> {
    /// Panics as a library handle of cudarc's does when it is dropped after a fault.
    struct Handle;
    impl Drop for Handle {
        fn drop(&mut self) {
            panic!("the library is out of order");
        }
    }
    let _handles = (Handle, Handle);
    fault(lab)
}

fn crlf(lab: &mut Lab) -> Result<()> {
    increment_edited(lab, "\n", "\r\n")
}

fn ampere(lab: &mut Lab) -> Result<()> {
    increment_edited(lab, ".target sm_75", ".target sm_80")
}

fn increment_edited(lab: &mut Lab, from: &str, to: &str) -> Result<()> {
    let edit = |text: &str| &*text.replace(from, to).leak();
    let source = Source::new("edited.cu", edit(INCREMENT.cuda()), edit(INCREMENT.ptx()?));
    let (kernel, stream) = (lab.kernel(source, "increment")?, lab.stream());
    let mut a_dev = stream.clone_htod(&[1])?;
    // SAFETY: one thread adds to one element.
    unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&3).launch(shape(1, 1)) }?;
    lab.check_all("a", &stream.clone_dtoh(&a_dev)?, [4]);
    Ok(())
}

/// It asks for more than it has declared.
fn hoard(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: n << 20, device: 0 });
    lab.size(Sizes { gpu: 1, emulator: 1, max: 1 << 40 })?;
    std::hint::black_box(vec![0_u8; 1 << 60]);
    Ok(())
}

fn declare(lab: &mut Lab) -> Result<()> {
    let (host, device) = (lab.option("host", 4, 0..=99)?, lab.option("device-bytes", 4, 0..=99)?);
    lab.needs(move |n| Bytes { host: host * n, device: device * n });
    let a = vec![1; lab.size(Sizes { gpu: 1000, emulator: 1000, max: 1 << 24 })?];
    // A buffer that has been freed counts no more, though the free may still be queued.
    for _ in 0..3 {
        let a_dev = lab.stream().clone_htod(&a)?;
        lab.check_eq("the length", a_dev.len(), a.len());
    }
    Ok(())
}

fn scale(lab: &mut Lab) -> Result<()> {
    let factor: Option<f32> = lab.parsed_option("by")?;
    lab.check("the factor is a number", factor.is_some_and(f32::is_finite));
    Ok(())
}

fn linger(_: &mut Lab) -> Result<()> {
    println!("{}", std::process::id());
    loop {
        std::thread::park();
    }
}

fn scribble(lab: &mut Lab) -> Result<()> {
    let (path, bytes) = (lab.out_file("large")?.unwrap_or_default(), vec![1; 1 << 22]);
    loop {
        common::platform::replace_file(&path, &bytes)?;
        println!("written");
    }
}
