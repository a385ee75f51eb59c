//! The four sorts of `radix.rs`, on random and on hard inputs, beside CUB's.
//!
//! `cargo run --release -p ch17-scan-and-sort -- sort`

use std::cmp::Ordering;

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, Sizes};
use cudarc::driver::CudaSlice;
use rand::distr::{Distribution, StandardUniform, slice::Choose};
use rand_distr::StandardNormal;
use rayon::prelude::*;
use tensors::random;

use crate::cub::Cub;
use crate::radix::{Method, Radix, TILE};

const PEER: (&str, &str) = ("CUB DeviceRadixSort", "sort");

const VERSIONS: [(Role, &str, Method); 4] = [
    (Role::First, "a bit at a time", Method::Bits),
    (Role::Step, "a byte at a time", Method::Direct),
    (Role::Step, "staged in shared memory", Method::Staged),
    (Role::Tuned, "one sweep", Method::OneSweep),
];

/// Floats that `<` cannot order, or that lie next to those.
const AWKWARD: [f32; 10] =
    [0.0, f32::NAN, -1.5, -0.0, f32::INFINITY, -f32::NAN, 1e-45, -f32::INFINITY, 1.5, -1e-45];

/// CUB's order differs from `total_cmp` in one way: the two zeros are equal.
fn cub_order(a: &f32, b: &f32) -> Ordering {
    if a == b { Ordering::Equal } else { a.total_cmp(b) }
}

/// The reference, which is a stable sort.
fn on_host(keys: &[f32], order: impl Fn(&f32, &f32) -> Ordering + Sync) -> Vec<f32> {
    let mut sorted = keys.to_vec();
    sorted.par_sort_by(order);
    sorted
}

/// Runs `sort` into an output that holds rubbish, and checks it. The comparison is of bits, since
/// `==` cannot tell the zeros apart and fails every NaN.
fn check(
    lab: &mut Lab,
    name: &str,
    expected: &[f32],
    sort: impl FnOnce(&mut CudaSlice<f32>) -> Result<()>,
) -> Result<CudaSlice<f32>> {
    let mut host = vec![-7.7e33; expected.len()];
    let mut output = lab.stream().clone_htod(&host)?;
    sort(&mut output)?;
    lab.stream().memcpy_dtoh(&output, &mut host)?;
    let bits: Vec<u32> = host.into_iter().map(f32::to_bits).collect();
    lab.check_all(name, &bits, expected.iter().map(|key| key.to_bits()));
    Ok(output)
}

fn check_hard_inputs(lab: &mut Lab, radix: &mut Radix, mut cub: Option<&mut Cub>) -> Result<()> {
    let (stream, any_bits) = (lab.stream(), StandardUniform.map(f32::from_bits));
    let inputs = [
        ("one key", vec![-0.0]),
        ("a few awkward keys", AWKWARD.to_vec()),
        ("many awkward keys", random(100, Choose::new(&AWKWARD)?.map(|key| *key))),
        ("any bits", random(TILE + 1, any_bits)),
        // This NaN is the highest key, with which a short tile is filled up.
        ("one repeated key", vec![f32::from_bits(0x7fff_ffff); TILE + 2]),
    ];
    for (what, keys) in inputs {
        let (input, expected) = (stream.clone_htod(&keys)?, on_host(&keys, f32::total_cmp));
        let mut spare = stream.alloc_zeros(keys.len())?;
        // The long inputs are for the edges of tiles, which the sort by bits does not have.
        let is_long = keys.len() > TILE;
        for (role, name, method) in VERSIONS.into_iter().skip(is_long.into()) {
            let ours = |output: &mut _| radix.sort(method, &input, &mut spare, output);
            let output = check(lab, &format!("{name}, {what}"), &expected, ours)?;
            if role == Role::Tuned && keys.len() == AWKWARD.len() {
                println!("ours: {}", with_signs(&stream.clone_dtoh(&output)?));
            }
        }
        let Some(cub) = cub.as_mut() else { continue };
        // SAFETY: both buffers have the same number of floats.
        let peer = |output: &mut _| unsafe { cub.queue(&input, output) };
        let output = check(lab, &format!("CUB, {what}"), &on_host(&keys, cub_order), peer)?;
        if keys.len() == AWKWARD.len() {
            println!("CUB:  {}", with_signs(&stream.clone_dtoh(&output)?));
        }
    }
    Ok(())
}

/// Rust prints a NaN without its sign.
fn with_signs(keys: &[f32]) -> String {
    let sign = |key: &f32| if key.is_sign_negative() { '-' } else { '+' };
    Vec::from_iter(keys.iter().map(|key| format!("{}{:?}", sign(key), key.abs()))).join(" ")
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 16 * n, device: 29 * n });
    let n = lab.size(Sizes { gpu: 1 << 26, emulator: 300, max: 1 << 28 })?;
    let (stream, keys) = (lab.stream(), random(n, StandardNormal));
    let (input, expected) = (stream.clone_htod(&keys)?, on_host(&keys, f32::total_cmp));
    // The hard inputs have up to two tiles.
    let capacity = n.max(2 * TILE);
    let (mut radix, mut spare) = (Radix::new(&stream, capacity)?, stream.alloc_zeros(n)?);
    let mut comparison = Comparison::default();
    let mut cub = Cub::load(lab, &mut comparison, PEER, capacity)?;

    for (role, name, method) in VERSIONS {
        let mut ours = |output: &mut _| radix.sort(method, &input, &mut spare, output);
        let mut output = check(lab, name, &expected, &mut ours)?;
        let Some(cub) = cub.as_mut().filter(|_| role == Role::Tuned) else {
            comparison.time(lab, role, name, || ours(&mut output))?;
            continue;
        };
        // SAFETY: both buffers have `n` floats.
        let mut peer = |output: &mut _| unsafe { cub.queue(&input, output) };
        // The two orders agree here, since none of these keys is a zero.
        let mut peer_output = check(lab, PEER.0, &expected, &mut peer)?;
        comparison.time_in_turn(
            lab,
            (name, || ours(&mut output)),
            (PEER.0, || peer(&mut peer_output)),
        )?;
    }
    println!("{n} f32");
    comparison.report(lab, None)?;
    check_hard_inputs(lab, &mut radix, cub.as_mut())
}
