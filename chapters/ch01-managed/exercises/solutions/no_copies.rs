//! The host fills the array through an ordinary slice, and the kernel gets the same memory as a
//! pointer. Passing it as `&mut a` also tells cudarc to wait for this launch in `as_slice`.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::UnifiedSlice;
use kernels::exercises::GIVEN;

pub fn no_copies(lab: &Lab, input: &[f32]) -> Result<UnifiedSlice<f32>> {
    let (context, stream, n) = (lab.context(), lab.stream(), input.len());
    let step = lab.kernel(GIVEN, "step")?;

    // SAFETY: the next line writes every element.
    let mut a = unsafe { context.alloc_unified::<f32>(n, true) }?;
    a.as_mut_slice()?.copy_from_slice(input);
    // SAFETY: `a` has `n` elements.
    unsafe { step.on(&stream).arg(&mut a).arg(&n).launch(cover(n, 256)) }?;
    Ok(a)
}
