//! Sorts device arrays of three types through one interface: with our own kernels, and with
//! Thrust where there is a GPU and nvcc.
//!
//! `cargo run -p ch07-cuda-c -- thrust-sort`

use std::fmt::Debug;

use anyhow::Result;
use common::{Bytes, Lab, Sizes, cover, is_skip};
use cudarc::driver::{CudaSlice, DeviceRepr};
use kernels::ch07::SORT;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::thrust::Thrust;

const SIZES: Sizes = Sizes { gpu: 10_001, emulator: 10_001, max: 1 << 28 };
const BLOCK: usize = 256;

/// A type that both sorters know. NaN has no place in their order.
pub trait Key: DeviceRepr + PartialOrd + Debug + Copy {
    /// How the names of its kernel and of its function in the shim end.
    const NAME: &str;
}

impl Key for i32 {
    const NAME: &str = "i32";
}

impl Key for f32 {
    const NAME: &str = "f32";
}

impl Key for f64 {
    const NAME: &str = "f64";
}

enum Sorter {
    Bitonic,
    Thrust(Thrust),
}

impl Sorter {
    fn sort<K: Key>(&self, lab: &Lab, keys: &mut CudaSlice<K>) -> Result<()> {
        match self {
            Self::Bitonic => bitonic_sort(lab, keys),
            Self::Thrust(thrust) => thrust.sort(keys),
        }
    }
}

/// Merges sorted runs of 1 key into runs of 2, those into runs of 4, and so on.
fn bitonic_sort<K: Key>(lab: &Lab, keys: &mut CudaSlice<K>) -> Result<()> {
    let (stream, n) = (lab.stream(), keys.len());
    let kernel = lab.kernel(SORT, &format!("order_pairs_{}", K::NAME))?;
    for level in 0..n.next_power_of_two().ilog2() {
        // Each key meets its mirror image in the other run, then partners ever closer by.
        let mirror: usize = (2 << level) - 1;
        let closer = (0..level).rev().map(|bit| 1 << bit);
        for partner_bits in [mirror].into_iter().chain(closer) {
            let launch = kernel.on(&stream).arg(&mut *keys).arg(&n).arg(&partner_bits);
            // SAFETY: the kernel stays within the first `n` keys.
            unsafe { launch.launch(cover(n, BLOCK)) }?;
        }
    }
    Ok(())
}

/// Sorts `keys` on the device, and checks them against the host's sort.
fn sorted<K: Key>(lab: &mut Lab, sorter: &Sorter, mut keys: Vec<K>) -> Result<Vec<K>> {
    let stream = lab.stream();
    let mut keys_dev = stream.clone_htod(&keys)?;
    sorter.sort(lab, &mut keys_dev)?;
    let sorted = stream.clone_dtoh(&keys_dev)?;
    keys.sort_by(|a, b| a.partial_cmp(b).expect("no key is NaN"));
    lab.check_all(format!("{} keys of {}", keys.len(), K::NAME), &sorted, &keys);
    Ok(sorted)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let mut rng = SmallRng::seed_from_u64(7);
    let mut ten: [f32; 10] = rng.random();
    ten[4] = 100.0;
    lab.needs(|n| Bytes { host: 28 * n, device: 16 * n });
    let many: Vec<i32> = (0..lab.size(SIZES)?).map(|_| rng.random_range(-1000..1000)).collect();

    let mut sorters = vec![("our kernels", Sorter::Bitonic)];
    if lab.is_emulated() {
        println!("Thrust is left out: it needs a GPU.");
    } else {
        match Thrust::load(&lab.context()) {
            Ok(thrust) => sorters.push(("Thrust", Sorter::Thrust(thrust))),
            Err(why) if is_skip(&why) => println!("Thrust is left out: {why:#}."),
            Err(why) => return Err(why),
        }
    }

    println!("{:11}  {ten:.2?}", "unsorted");
    for (name, sorter) in &sorters {
        let ten = sorted(lab, sorter, ten.to_vec())?;
        println!("{name:11}  {ten:.2?}");
        lab.check_eq("the last of ten", ten[9], 100.0);

        sorted(lab, sorter, many.clone())?;
        sorted(lab, sorter, many.iter().map(|&key| key as f32 / 8.0).collect())?;
        sorted(lab, sorter, many.iter().map(|&key| f64::from(key) / 3.0).collect())?;
    }
    lab.metric("used_thrust", sorters.len() > 1);
    Ok(())
}
