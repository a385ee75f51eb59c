//! A correct kernel to step through. It notes who took each element, because a debugger is told
//! which block and thread to look at, not which element.
//!
//! `cargo run -p ch02-debugging -- debug`

use anyhow::Result;
use common::{Lab, cover};
use kernels::ch02::DEBUGGING;

use crate::case::{self, B, BLOCK};

pub fn run(lab: &mut Lab) -> Result<()> {
    let a = case::input(lab)?;
    let (stream, n) = (lab.stream(), a.len());
    let kernel = lab.kernel(DEBUGGING, "increment_and_sign")?;
    let mut a_dev = stream.clone_htod(&a)?;
    let mut authors_dev = stream.clone_htod(&vec![[u32::MAX; 2]; n])?;

    let launch = kernel.on(&stream).arg(&mut a_dev).arg(&n).arg(&B).arg(&mut authors_dev);
    // SAFETY: both arrays have `n` elements, and a `uint2` is two `u32`s.
    unsafe { launch.launch(cover(n, BLOCK)) }?;
    let authors = stream.clone_dtoh(&authors_dev)?;

    let [block, thread] = authors[n - 1];
    println!("element {} belongs to block {block}, thread {thread}", n - 1);
    lab.check_all("a", &stream.clone_dtoh(&a_dev)?, case::reference(&a));
    lab.check_all(
        "the authors",
        &authors,
        (0..n).map(|i| [(i / BLOCK) as u32, (i % BLOCK) as u32]),
    );
    let has_lines = kernel.ptx().split_whitespace().any(|word| word == ".loc");
    lab.check("the PTX has line information", has_lines);
    Ok(())
}
