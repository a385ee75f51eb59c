//! What the five `porting-*` programs share: two loops in each of two forms, and their check.

use anyhow::{Result, ensure};
use common::{Lab, Sizes, cover};
use cudarc::driver::{DevicePtr, DevicePtrMut};
use kernels::ch06::LOOPS;

const BLOCK: usize = 256;

pub fn length(lab: &Lab) -> Result<usize> {
    lab.size(Sizes { gpu: 8, emulator: 8, max: 1 << 20 })
}

/// Shows how the arrays begin, and checks that a = 2, 3, 4 ... and b = 3, 4, 5 ...
pub fn check(lab: &mut Lab, path: &str, a: &[f32], b: &[f32]) -> Result<()> {
    let n = length(lab)?;
    for (name, values, first) in [("a", a, 2), ("b", b, 3)] {
        println!("{path}: {name} = {:?}", &values[..n.min(8)]);
        lab.check_all(format!("{path} {name}"), values, (first..first + n).map(|x| x as f32));
    }
    Ok(())
}

/// The loops as they were.
pub mod host {
    pub fn count_from_2(a: &mut [f32]) {
        for (i, a) in a.iter_mut().enumerate() {
            *a = (i + 2) as f32;
        }
    }

    pub fn add_1(a: &[f32], b: &mut [f32]) {
        for (a, b) in a.iter().zip(b) {
            *b = a + 1.0;
        }
    }
}

/// The loops as kernels, for device and managed buffers alike. They return before the work is done.
pub mod device {
    use super::*;

    pub fn count_from_2(lab: &Lab, a: &mut impl DevicePtrMut<f32>) -> Result<()> {
        let (stream, n) = (lab.stream(), a.len());
        let kernel = lab.kernel(LOOPS, "count_from_2")?;
        let (a, _writing) = a.device_ptr_mut(&stream);
        // SAFETY: `a` has `n` elements.
        unsafe { kernel.on(&stream).arg(&a).arg(&n).launch(cover(n, BLOCK)) }
    }

    pub fn add_1(lab: &Lab, a: &impl DevicePtr<f32>, b: &mut impl DevicePtrMut<f32>) -> Result<()> {
        let (stream, n) = (lab.stream(), a.len());
        ensure!(b.len() == n, "`a` has {n} elements and `b` has {}", b.len());
        let kernel = lab.kernel(LOOPS, "add_1")?;
        let (a, _reading) = a.device_ptr(&stream);
        let (b, _writing) = b.device_ptr_mut(&stream);
        // SAFETY: both arrays have `n` elements.
        unsafe { kernel.on(&stream).arg(&a).arg(&b).arg(&n).launch(cover(n, BLOCK)) }
    }
}
