//! The kernel compiler fuses `a + b * c` into one instruction, which rounds once. Rust never does.
//!
//! `cargo run -p ch02-accuracy -- fma`

use anyhow::Result;
use common::{Kernel, Lab, Table, shape};
use kernels::ch02::FMA;

// B * C is 1 + 2⁻¹¹ + 2⁻²⁴. The last term does not fit in an `f32`, and A cancels the others.
const A: f32 = -(1.0 + 1.0 / 2048.0);
const B: f32 = 1.0 + 1.0 / 4096.0;
const C: f32 = B;
const LAST_TERM: f32 = 1.0 / (4096.0 * 4096.0);

fn evaluate(lab: &Lab, kernel: &Kernel) -> Result<f32> {
    let stream = lab.stream();
    let mut result_dev = stream.clone_htod(&[f32::NAN])?;
    let launch = kernel.on(&stream).arg(&A).arg(&B).arg(&C).arg(&mut result_dev);
    // SAFETY: one thread writes one number.
    unsafe { launch.launch(shape(1, 1)) }?;
    Ok(stream.clone_dtoh(&result_dev)?[0])
}

/// The `f32` arithmetic in a kernel's PTX.
fn arithmetic(kernel: &Kernel) -> Vec<&'static str> {
    kernel.ptx().split_whitespace().filter(|word| word.ends_with(".rn.f32")).collect()
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let cases: [(&str, &[&str], f32, f32); 2] = [
        ("fused", &["fma.rn.f32"], B.mul_add(C, A), LAST_TERM),
        ("separate", &["mul.rn.f32", "add.rn.f32"], A + B * C, 0.0),
    ];

    let mut table = Table::new(["kernel", "instructions", "device", "host"]);
    for (name, expected_instructions, host, expected) in cases {
        let kernel = lab.kernel(FMA, name)?;
        let (instructions, device) = (arithmetic(&kernel), evaluate(lab, &kernel)?);
        table.row([name, &instructions.join(", "), &format!("{device:e}"), &format!("{host:e}")]);
        lab.check_all(format!("the PTX of `{name}`"), &instructions, expected_instructions);
        lab.check_eq(format!("{name}, on the device"), device, expected);
        lab.check_eq(format!("{name}, on the host"), host, expected);
    }
    println!("{table}");
    Ok(())
}
