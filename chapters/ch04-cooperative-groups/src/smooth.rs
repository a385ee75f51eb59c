//! One kernel fills an array, waits for the whole grid, and then takes a moving average.
//!
//! `cargo run -p ch04-cooperative-groups -- smooth`

use anyhow::Result;
use common::Tolerance::Ulps;
use common::{Lab, Sizes, skip};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH;
use cudarc::driver::sys::CUresult::{CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, CUDA_SUCCESS};
use cudarc::driver::{DriverError, LaunchConfig};
use kernels::ch04::SMOOTH;

const BLOCK: usize = 256;
const RADIUS: usize = 2;
const WINDOW: usize = 2 * RADIUS + 1;

const BOOK_SIZE: usize = 1 << 20;
/// At that size, the first two and the last two averages, whose windows wrap around.
const BOOK_ENDS: [f32; 4] = [419_431.4, 209_717.2, 838_859.8, 629_145.6];

/// The average around element i. Below the size limit the sum is exact, so inside it is i + 1.
fn reference(i: usize, n: usize) -> f32 {
    let around = i as isize - RADIUS as isize..=(i + RADIUS) as isize;
    let sum: isize = around.map(|j| j.rem_euclid(n as isize) + 1).sum();
    sum as f32 / WINDOW as f32
}

pub fn run(lab: &mut Lab) -> Result<()> {
    if lab.context().attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)? == 0 {
        return skip("this GPU cannot launch cooperatively; run it with --device emulator");
    }
    let n = lab.size(Sizes { gpu: BOOK_SIZE, emulator: 50_000, max: 1 << 21 })?;
    let stream = lab.stream();
    let kernel = lab.kernel(SMOOTH, "fill_and_smooth")?;
    let mut a_dev = stream.clone_htod(&vec![f32::NAN; n])?;
    let mut b_dev = a_dev.try_clone()?;
    let mut launch = |config| {
        let launch = kernel.on(&stream).arg(&mut a_dev).arg(&mut b_dev).arg(&n);
        // SAFETY: both arrays have `n` elements.
        unsafe { launch.launch_cooperative(config) }
    };

    // Every block must be on the device at once, or those at the barrier would wait for ever.
    let config = kernel.resident_grid(BLOCK, 0)?;
    let blocks = config.grid_dim.0;
    launch(config)?;
    println!("{blocks} blocks fit on the device at once");

    let too_many = launch(LaunchConfig { grid_dim: (blocks + 1, 1, 1), ..config });
    let refusal = too_many.err().map(anyhow::Error::downcast::<DriverError>).transpose()?;
    let code = refusal.map_or(CUDA_SUCCESS, |error| error.0);
    println!("{} blocks: {code:?}", blocks + 1);
    lab.check_eq("one block more", code, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);

    let (a, b) = (stream.clone_dtoh(&a_dev)?, stream.clone_dtoh(&b_dev)?);
    println!("b = {:?} ... {:?}", &b[..n.min(4)], &b[n.saturating_sub(4)..]);
    lab.check_all("a", &a, (1..=n).map(|k| k as f32));
    lab.check_all("b", &b, (0..n).map(|i| reference(i, n)));
    if n == BOOK_SIZE {
        let ends = [&b[..RADIUS], &b[n - RADIUS..]].concat();
        lab.check_all_close("the ends of b", &ends, BOOK_ENDS, Ulps(1));
    }
    Ok(())
}
