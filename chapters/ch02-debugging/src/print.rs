//! A kernel can call `printf`. The text appears when the host next waits for the device.
//!
//! `cargo run -p ch02-debugging -- print`

use anyhow::Result;
use common::{Bytes, Lab, Sizes, cover, stdout_of};
use kernels::ch02::DEBUGGING;

use crate::case::{self, B};

const BLOCK: usize = 256;

/// The elements that the kernel prints: the last two of one warp, and the first of the next.
const PRINTED: [usize; 3] = [30, 31, 32];

/// Checks the results and the printed lines, and gives the latter.
fn increment_and_print(lab: &mut Lab, a: &[i32]) -> Result<String> {
    let (stream, n) = (lab.stream(), a.len());
    let kernel = lab.kernel(DEBUGGING, "increment_and_print")?;
    let mut a_dev = stream.clone_htod(a)?;

    let text = stdout_of(|| {
        // SAFETY: the kernel touches the first `n` elements.
        unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&n).arg(&B).launch(cover(n, BLOCK)) }?;
        Ok(lab.context().synchronize()?)
    })?;
    let expected = case::reference(a);
    lab.check_all("a", &stream.clone_dtoh(&a_dev)?, &expected);

    // Warps run in no particular order, so neither do their lines.
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    lines.sort();
    let printed = PRINTED.into_iter().filter(|&i| i < n);
    lab.check_all("the lines", &lines, printed.map(|i| format!("a[{i}] = {}", expected[i])));
    Ok(text)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 12 * n, device: 4 * n });
    let n = lab.size(Sizes { gpu: 1 << 20, emulator: 1 << 14, max: 1 << 26 })?;
    print!("{}", increment_and_print(lab, &vec![1; n])?);

    // Among ones, a thread that printed its neighbour's element would go unnoticed.
    increment_and_print(lab, &Vec::from_iter(0..n as i32))?;
    Ok(())
}
