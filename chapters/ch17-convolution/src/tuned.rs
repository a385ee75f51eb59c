//! The five kernels apply the same random weights to the same random pixels, beside a plain copy.
//!
//! `cargo run --release -p ch17-convolution -- convolution-tuned`

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, Sizes, require_multiple};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::filter::{Filter, QUAD, SIDE, Version, Weights};
use crate::plane::{Plane, rounding};

const VERSIONS: [(Role, Version); 5] = [
    (Role::First, Version::Naive),
    (Role::Step, Version::Constant),
    (Role::Step, Version::Tiled),
    (Role::Step, Version::Window),
    (Role::Tuned, Version::Quads),
];

/// Planes that fit no block, some of them smaller than the filter.
const RAGGED: [(usize, usize); 6] = [(48, 21), (140, 77), (4, 1), (8, 5), (37, 66), (1, 2)];

/// Checks each version that takes the plane's width.
fn check(lab: &mut Lab, weights: &Weights, plane: &Plane) -> Result<()> {
    let expected = plane.filtered(weights, SIDE).pixels;
    for (_, version) in VERSIONS {
        if version != Version::Quads || plane.width.is_multiple_of(QUAD) {
            let got = Filter::new(&lab.stream(), version, weights)?.apply(plane)?;
            let what = format!("{}, {} x {}", version.name(), plane.width, plane.height);
            lab.check_all_close(what, &got, &expected, rounding(weights));
        }
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 12 * n * n, device: 12 * n * n });
    let n = lab.size(Sizes { gpu: 8192, emulator: 128, max: 1 << 14 })?;
    require_multiple(n, QUAD)?;
    // Symmetric weights would hide a filter that is mirrored or transposed.
    let mut rng = SmallRng::seed_from_u64(7);
    let weights: Weights = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
    for (width, height) in RAGGED {
        check(lab, &weights, &Plane::random(width, height))?;
    }
    let (stream, plane) = (lab.stream(), Plane::random(n, n));
    check(lab, &weights, &plane)?;

    let in_dev = stream.clone_htod(&plane.pixels)?;
    let mut comparison = Comparison::default();
    for (role, version) in VERSIONS {
        let filter = Filter::new(&stream, version, &weights)?;
        let mut out_dev = stream.alloc_zeros(n * n)?;
        let work = || filter.queue((n, n), &in_dev, &mut out_dev);
        if role == Role::Tuned {
            let mut copy_dev = stream.alloc_zeros::<f32>(n * n)?;
            let copy = || Ok(stream.memcpy_dtod(&in_dev, &mut copy_dev)?);
            comparison.time_in_turn(lab, (version.name(), work), ("device copy", copy))?;
            lab.check_all("the copy", &stream.clone_dtoh(&copy_dev)?, &plane.pixels);
        } else {
            comparison.time(lab, role, version.name(), work)?;
        }
    }
    println!("{SIDE} x {SIDE} weights on {n} x {n} f32");
    comparison.report(lab, Some(2 * in_dev.num_bytes()))
}
