//! A container from another library joins in by giving up its raw pointer, as Thrust's does.
//!
//! `cargo run -p ch13-interop -- openacc-thrust`

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaSlice, DevicePtrMut};
use kernels::ch13::LOOPS;

use crate::case::{A, Case, Loops, Ramp};

/// The part of `thrust::device_vector<float>` that we need. It knows nothing of regions.
struct DeviceVector(CudaSlice<f32>);

impl DeviceVector {
    /// Thrust's `sequence`, or with a step of zero its `fill`.
    fn sequence(lab: &Lab, n: usize, Ramp { first, step }: Ramp) -> Result<Self> {
        let (stream, fill) = (lab.stream(), lab.kernel(LOOPS, "fill")?);
        let mut buffer = stream.alloc_zeros(n)?;
        let launch = fill.on(&stream).arg(&n).arg(&mut buffer).arg(&first).arg(&step);
        // SAFETY: the buffer has `n` elements.
        unsafe { launch.launch(cover(n, 256)) }?;
        Ok(Self(buffer))
    }

    /// Thrust's `raw_pointer_cast(vector.data())`.
    fn raw_pointer(&mut self) -> CUdeviceptr {
        let stream = self.0.stream().clone();
        self.0.device_ptr_mut(&stream).0
    }

    fn to_host(&self) -> Result<Vec<f32>> {
        Ok(self.0.stream().clone_dtoh(&self.0)?)
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let Loops { acc, saxpy, .. } = Loops::new(lab)?;
    for case in Case::both(lab)? {
        let mut x = DeviceVector::sequence(lab, case.n, case.x)?;
        let mut y = DeviceVector::sequence(lab, case.n, case.y)?;
        // SAFETY: both vectors have `case.n` elements, and were filled on the loop's stream.
        unsafe { acc.parallel_loop(&saxpy, case.n, (A, x.raw_pointer(), y.raw_pointer())) }?;
        case.check(lab, &y.to_host()?);
    }
    Ok(())
}
