//! Reverses an array through shared memory, with a group's `sync` for the barrier.
//!
//! `cargo run -p ch04-cooperative-groups -- cg-reverse`

use anyhow::Result;
use common::{Lab, Sizes, shape};
use cudarc::driver::LaunchConfig;
use kernels::ch04::CG_REVERSE;

pub fn run(lab: &mut Lab) -> Result<()> {
    let n = lab.size(Sizes { gpu: 64, emulator: 64, max: 1024 })?;
    let stream = lab.stream();
    let kernel = lab.kernel(CG_REVERSE, "reverse_block")?;
    let a: Vec<f32> = (1..=n).map(|k| k as f32).collect();
    let mut a_dev = stream.clone_htod(&a)?;

    let config = LaunchConfig { shared_mem_bytes: a_dev.num_bytes().try_into()?, ..shape(1, n) };
    // SAFETY: there is a thread and a float of shared memory for each element.
    unsafe { kernel.on(&stream).arg(&mut a_dev).launch(config) }?;

    let reversed = stream.clone_dtoh(&a_dev)?;
    println!("1 ... {n} became {} ... {}", reversed[0], reversed[n - 1]);
    lab.check_all("a", &reversed, a.iter().rev());
    Ok(())
}
