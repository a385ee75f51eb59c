//! Wrong on purpose: every thread's index is one too low. All the results are still right, and the
//! first thread damages whatever lies before the array.
//!
//! `cargo run -p ch02-debugging -- memcheck`

use anyhow::Result;
use common::{Check, Lab, cover};
use cudarc::driver::CudaViewMut;
use kernels::ch02::DEBUGGING;

use crate::case::{self, B, BLOCK};

/// Lies on each side of the array, where a stray access will change it.
const GUARD: i32 = 1000;

/// Queues the faulty kernel.
///
/// # Safety
///
/// The word before `a_dev` must be the caller's to spoil, or a checker must be there to stop it.
unsafe fn increment_off_by_one(lab: &Lab, mut a_dev: CudaViewMut<i32>) -> Result<()> {
    let (stream, n) = (lab.stream(), a_dev.len());
    let kernel = lab.kernel(DEBUGGING, "increment_off_by_one")?;
    // SAFETY: the kernel touches elements -1 to n - 1, and the caller answers for the first.
    unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&n).arg(&B).launch(cover(n + 1, BLOCK)) }
}

/// Runs a kernel on `a` between two guards. Checks its results, and gives the guards.
fn between_guards(
    lab: &mut Lab,
    name: &str,
    a: &[i32],
    increment: impl Fn(&Lab, CudaViewMut<i32>) -> Result<()>,
) -> Result<[i32; 2]> {
    let (stream, n) = (lab.stream(), a.len());
    let mut padded_dev = stream.clone_htod(&[&[GUARD], a, &[GUARD]].concat())?;
    increment(lab, padded_dev.slice_mut(1..=n))?;
    let padded = stream.clone_dtoh(&padded_dev)?;

    let (before, results, after) = (padded[0], &padded[1..=n], padded[n + 1]);
    println!("{name:9}  {before} | {} ... {} | {after}", results[0], results[n - 1]);
    lab.check_all(format!("the {name} kernel's results"), results, case::reference(a));
    Ok([before, after])
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let a = case::input(lab)?;

    let guards = between_guards(lab, "corrected", &a, case::increment)?;
    lab.check_eq("the corrected kernel's guards", guards, [GUARD, GUARD]);

    // SAFETY: the word before the view is a guard.
    let faulty = |lab: &Lab, a_dev: CudaViewMut<i32>| unsafe { increment_off_by_one(lab, a_dev) };
    let guards = between_guards(lab, "faulty", &a, faulty)?;
    lab.check_eq("the faulty kernel's guards", guards, [GUARD + B, GUARD]);

    // A checker knows where allocations end, but nothing of views, so it needs the guards gone.
    if lab.flag("unguarded") || lab.detects(Check::Memory) {
        let mut a_dev = lab.stream().clone_htod(&a)?;
        // SAFETY: a checker is watching: the emulator's, or the one that the flag is meant for.
        unsafe { increment_off_by_one(lab, a_dev.as_view_mut()) }?;
        match lab.stream().synchronize() {
            Ok(()) => println!("without guards, the device noticed nothing"),
            Err(fault) => println!("without guards: {:?}", fault.0),
        }
    }
    if lab.detects(Check::Memory) {
        let findings = lab.findings()?;
        for detail in ["increment_off_by_one", "bytes -4..0", "thread 0 of block 0"] {
            let is_there = findings.iter().any(|finding| finding.message.contains(detail));
            lab.check(format!("the finding says \"{detail}\""), is_there);
        }
    }
    Ok(())
}
