use cudarc::driver::UnifiedSlice;

use crate::prelude::*;

pub fn no_copies(
    t: &mut Trial,
    answer: fn(&Lab, &[f32]) -> Result<UnifiedSlice<f32>>,
) -> Result<()> {
    for n in [6, 1500, 1, 12_347] {
        let input = t.values::<f32>(n);
        t.given(&[("input", &input)]);
        let a = t.observe(|lab| answer(lab, &input))?;
        t.expect("result", &a.as_slice()?.to_vec(), stepped(&input, 1))?;
        t.made_by("step", n)?;
        t.budget(Cost::Copies, 0)?;
    }
    Ok(())
}

pub fn too_early(
    t: &mut Trial,
    answer: fn(&Lab, &mut UnifiedSlice<f32>) -> Result<Vec<f32>>,
) -> Result<()> {
    for n in RAGGED {
        let input = t.values::<f32>(n);
        // SAFETY: the next line writes every element.
        let mut a = unsafe { t.lab.context().alloc_unified(n, true) }?;
        a.as_mut_slice()?.copy_from_slice(&input);
        t.given(&[("a", &input)]);
        let result = t.observe(|lab| {
            keep_busy(&lab.stream())?;
            answer(lab, &mut a)
        })?;
        t.expect("result", &result, stepped(&input, 1))?;
        t.expect("a", &a.as_slice()?.to_vec(), stepped(&input, 1))?;
        t.made_by("step", n)?;
        t.require(t.queued.unfinished == 0, "the function returned before its kernel had run")?;
    }
    let tells_cudarc =
        ["(a)", "(&*a)", "(&mut*a)"].iter().any(|a| t.code.contains(&format!(".arg{a}")));
    t.require(!tells_cudarc, "the kernel should still be given the bare address")
}
