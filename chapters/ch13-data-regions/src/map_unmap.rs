//! Lends a buffer of our own to the present table, as the device's copy of a host array.
//!
//! `cargo run -p ch13-data-regions -- map-unmap`

use anyhow::Result;
use common::Lab;
use cudarc::driver::DevicePtr;
use kernels::ch13::LOOPS;
use regions::{Activity, Error, Offload};

use crate::{N, fresh};

pub fn run(lab: &mut Lab) -> Result<()> {
    let (stream, acc) = (lab.stream(), Offload::new(lab.stream()));
    let saxpy = lab.kernel(LOOPS, "saxpy")?;
    let (x, mut y) = (fresh(1), fresh(2));
    let y_dev = stream.clone_htod(&fresh(3))?;
    let address = y_dev.device_ptr(&stream).0;

    // The table takes the buffer, so that nothing can free it while it is mapped.
    acc.map(&y, y_dev)?;
    lab.check("a mapped array is present", acc.is_present(&y));
    lab.check_eq("its device address", acc.use_device(&y)?.address(), address);
    lab.check_eq("the work of mapping", acc.activity(), Activity::default());
    let again = acc.map(&y, stream.alloc_zeros(N)?);
    lab.check_eq("mapping it twice", again, Err(Error::AlreadyPresent));

    // SAFETY: `saxpy` reads N elements of x and updates N of y.
    unsafe { acc.parallel_loop(&saxpy, N, (2f32, &x[..], &mut y[..])) }?;

    let region = acc.present(&y)?;
    lab.check_eq("unmapping inside a region", acc.unmap(&y).err(), Some(Error::NotUnmappable));
    region.end()?;

    let in_buffer = stream.clone_dtoh(&acc.unmap(&y)?)?;
    println!(
        "The buffer's y[0] went from {} to {}; the host's is still {}",
        fresh(3)[0],
        in_buffer[0],
        y[0]
    );
    lab.check("an unmapped array is absent", !acc.is_present(&y));
    lab.check_all("the buffer", &in_buffer, fresh(3).iter().zip(x).map(|(y, x)| y + 2.0 * x));
    lab.check_all("the host's array", &y, fresh(2));
    Ok(())
}
