//! Wrong on purpose: the upload is left out, so the kernel works on whatever the memory held.
//!
//! `cargo run -p ch02-debugging -- initcheck`

use anyhow::Result;
use common::Lab;

use crate::case::{self, B};

/// A value that no correct run produces.
const POISON: i32 = 999_999_000;

pub fn run(lab: &mut Lab) -> Result<()> {
    let a = case::input(lab)?;
    let (stream, n) = (lab.stream(), a.len());

    // Poison makes the mistake show in the results, on any device.
    let mut a_dev = stream.clone_htod(&vec![POISON; n])?;
    case::increment(lab, a_dev.as_view_mut())?;
    let poisoned = stream.clone_dtoh(&a_dev)?;
    println!("poisoned, no upload:  a[0] = {}", poisoned[0]);
    lab.check_all("the results without the upload", &poisoned, vec![POISON + B; n]);

    stream.memcpy_htod(&a, &mut a_dev)?;
    case::increment(lab, a_dev.as_view_mut())?;
    let uploaded = stream.clone_dtoh(&a_dev)?;
    println!("with the upload:      a[0] = {}", uploaded[0]);
    lab.check_all("the results with the upload", &uploaded, case::reference(&a));
    lab.check_eq("findings so far", lab.findings()?.len(), 0);

    // Fresh memory may hold anything, even the right input. Only a checker can tell.
    // SAFETY: any bits are an `i32`, and the host never looks at these.
    let mut fresh_dev = unsafe { stream.alloc::<i32>(n) }?;
    case::increment(lab, fresh_dev.as_view_mut())?;
    Ok(stream.synchronize()?)
}
