use cudarc::driver::sys::CUresult::*;
use cudarc::driver::{CudaSlice, DriverError};

use crate::prelude::*;

pub fn silent_failure(
    t: &mut Trial,
    answer: fn(&Lab, &mut CudaSlice<f32>) -> Result<()>,
) -> Result<()> {
    for n in [1, 1024, 1025, 5000, 70_001] {
        let mut a = t.random::<f32>(n)?;
        t.given(&[("a", &a)]);
        t.observe(|lab| answer(lab, &mut a.dev))?;
        t.expect("a", &a, stepped(&a, 1))?;
        t.made_by("step", n)?;
    }
    // With the shape mended, only a launch of no blocks shows whether errors are still dropped.
    // Not every GPU can allocate an empty buffer.
    if t.lab.is_emulated() {
        let Err(error) = answer(t.lab, &mut t.lab.stream().null()?) else {
            return t
                .claim("an empty buffer, whose launch the driver refuses, gives an error", false);
        };
        // An answer may quote the error in a message of its own.
        let error = format!("{error:#}");
        let is_passed_on = error.contains("CUDA_ERROR_INVALID_VALUE")
            || error.contains("cannot launch `step` with grid");
        let claim = format!("an empty buffer gives the driver's own error (it gave `{error}`)");
        t.claim(claim, is_passed_on)?;
    }
    Ok(())
}

pub fn differences(t: &mut Trial) -> Result<()> {
    for n in RAGGED.map(|n| n + 1).into_iter().chain([256]) {
        let (input, out) = (t.random::<f32>(n)?, t.output(n - 1)?);
        t.launch(cover(n, 256), &[&out, &input, &n])?;
        t.expect("out", &out, input.windows(2).map(|pair| pair[1] - pair[0]))?;
        t.in_parallel(FEW_STEPS)?;
    }
    let (input, out) = (t.random::<f32>(1)?, t.output::<f32>(1)?);
    t.launch(shape(1, 256), &[&out, &input, &1usize])?;
    t.expect("out, when one element has no neighbour", &out, out.to_vec())
}

type Launcher<'a> = &'a mut dyn FnMut(usize) -> Result<(), DriverError>;

pub fn retry_smaller(
    t: &mut Trial,
    answer: fn(Launcher) -> Result<usize, DriverError>,
) -> Result<()> {
    for (largest, code, tries, expected) in [
        (1024, CUDA_ERROR_INVALID_VALUE, 1, Some(1024)),
        (300, CUDA_ERROR_INVALID_VALUE, 3, Some(256)),
        (32, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 6, Some(32)),
        (16, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 6, None),
        (512, CUDA_ERROR_ILLEGAL_ADDRESS, 1, None),
        (512, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 2, Some(512)),
        (100, CUDA_ERROR_INVALID_VALUE, 5, Some(64)),
        (0, CUDA_ERROR_INVALID_VALUE, 6, None),
        (128, CUDA_ERROR_OUT_OF_MEMORY, 1, None),
        (0, CUDA_ERROR_LAUNCH_FAILED, 1, None),
    ] {
        let mut tried = Vec::new();
        let got = answer(&mut |block| {
            tried.push(block);
            if block <= largest { Ok(()) } else { Err(DriverError(code)) }
        });
        let case = format!("when blocks over {largest} get {code:?}");
        t.expect_eq(format!("{case}, the result"), got.map_err(|why| why.0), expected.ok_or(code))?;
        t.expect_eq(
            format!("{case}, the sizes tried"),
            tried,
            (0..tries).map(|k| 1024 >> k).collect(),
        )?;
    }
    let (invalid, resources) = (CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    for (codes, expected) in [
        (vec![invalid, resources, invalid], Ok(128)),
        (vec![invalid, invalid, invalid, invalid, invalid, resources], Err(resources)),
        (vec![resources, resources, resources, resources, resources, invalid], Err(invalid)),
        (
            vec![resources, invalid, resources, invalid, resources, CUDA_ERROR_UNKNOWN],
            Err(CUDA_ERROR_UNKNOWN),
        ),
    ] {
        let mut left = codes.iter();
        let got = answer(&mut |_| left.next().map_or(Ok(()), |&code| Err(DriverError(code))));
        let case = format!("when the tries get {codes:?} in turn, the result");
        t.expect_eq(case, got.map_err(|why| why.0), expected)?;
    }
    let mut codes = [CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_ILLEGAL_ADDRESS].into_iter();
    let got = answer(&mut |_| codes.next().map_or(Ok(()), |code| Err(DriverError(code))));
    let case = "when the second try gets another error, the result";
    t.expect_eq(case, got.map_err(|why| why.0), Err(CUDA_ERROR_ILLEGAL_ADDRESS))
}
