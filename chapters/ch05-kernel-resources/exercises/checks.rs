use cudarc::driver::CudaSlice;
use kernels::exercises::GIVEN;

use crate::prelude::*;

type Line = fn(&Lab, &mut CudaSlice<f32>, f32, f32) -> Result<()>;

pub fn set_constant(t: &mut Trial, answer: Line) -> Result<()> {
    let mut cases = RAGGED.map(|n| (n, t.values::<f32>(2))).to_vec();
    cases.extend([[0.0, 3.0], [-2.0, 0.0], [0.0, 0.0]].map(|line| (6, line.to_vec())));
    for (n, line) in cases {
        let mut a = t.random::<f32>(n)?;
        t.given(&[("a", &a), ("(slope, intercept)", &line)]);
        t.observe(|lab| answer(lab, &mut a.dev, line[0], line[1]))?;
        t.expect("a", &a, a.iter().map(|a| a * line[0] + line[1]))?;
        t.made_by("apply_line", n)?;
        let (stream, module) = (t.lab.stream(), t.lab.module(GIVEN)?);
        let bytes = stream.clone_dtoh(&module.get_global("line", &stream)?)?;
        let is_set = bytes == [line[0].to_ne_bytes(), line[1].to_ne_bytes()].concat();
        t.require(is_set, "`line` does not hold the slope and the intercept")?;
    }
    Ok(())
}

pub fn more_shared(
    t: &mut Trial,
    answer: fn(&Lab, &mut CudaSlice<f32>) -> Result<()>,
) -> Result<()> {
    for n in RAGGED.into_iter().chain([12_289, 16_000]) {
        let mut a = t.random::<f32>(n)?;
        t.given(&[("a", &a)]);
        t.observe(|lab| answer(lab, &mut a.dev))?;
        t.expect("a", &a, a.iter().rev().copied())?;
        t.made_by("reverse", n)?;
        t.require(t.queued.count("reverse") == 1, "one launch should reverse the whole array")?;
    }
    Ok(())
}

pub fn no_table(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (input, out, order) = (t.random::<f32>(n)?, t.output(n)?, t.permutation(n));
        let exponents = t.upload(order.iter().map(|k| k % 16))?;
        t.launch(cover(n, 128), &[&out, &input, &exponents, &n])?;
        t.expect("out", &out, (0..n).map(|i| input[i].powi(exponents[i] as i32)))?;
        t.at_most(Cost::Writes, 4 * n.div_ceil(32), "powers are now kept in global memory")?;
        t.in_parallel(FEW_STEPS)?;
    }
    let bases = [0f32, 1.0, -1.0, 2.0, -1.5, 10.0];
    let (input, n) = (t.upload(bases.iter().flat_map(|&x| [x; 16]))?, 16 * bases.len());
    let (out, exponents) = (t.output(n)?, t.upload((0..n as u32).map(|k| k % 16))?);
    t.launch(cover(n, 128), &[&out, &input, &exponents, &n])?;
    t.expect("out", &out, (0..n).map(|i| input[i].powi(exponents[i] as i32)))?;
    t.budget(Cost::LocalBytes, 0)
}
