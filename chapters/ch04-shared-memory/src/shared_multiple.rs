//! A block has one dynamic allocation. These kernels carve an `f64` and an `i32` array out of it.
//!
//! `cargo run -p ch04-shared-memory -- shared-multiple`

use anyhow::Result;
use common::{Lab, Sizes, shape};
use cudarc::driver::LaunchConfig;
use kernels::ch04::SHARED_MULTIPLE;

pub fn run(lab: &mut Lab) -> Result<()> {
    let n = lab.size(Sizes { gpu: 512, emulator: 512, max: 1024 })?;
    let stream = lab.stream();
    let a: Vec<f64> = (1..=n).map(|k| k as f64).collect();
    let b: Vec<i32> = (1..=n).map(|k| 10 * k as i32).collect();

    let bytes = size_of_val(a.as_slice()) + size_of_val(b.as_slice());
    let config = LaunchConfig { shared_mem_bytes: bytes.try_into()?, ..shape(1, n) };
    println!("{n} f64 and {n} i32 in {bytes} bytes");

    for name in ["carve_by_pointer", "carve_by_offset"] {
        let kernel = lab.kernel(SHARED_MULTIPLE, name)?;
        let (mut a_dev, mut b_dev) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?);
        // SAFETY: each thread has an element of both arrays, and shared memory for both.
        unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&mut b_dev).launch(config) }?;
        let (doubles, ints) = (stream.clone_dtoh(&a_dev)?, stream.clone_dtoh(&b_dev)?);

        println!("{name:16}  a[0] = {}, b[0] = {}", doubles[0], ints[0]);
        lab.check_all(format!("{name}: a"), &doubles, a.iter().rev());
        lab.check_all(format!("{name}: b"), &ints, b.iter().rev());
    }
    Ok(())
}
