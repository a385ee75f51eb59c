//! The layer norm of rows of `bf16`, from global memory and from registers, beside PyTorch.
//!
//! `cargo run --release -p ch16-softmax -- layer-norm`

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Bytes, Comparison, Kernel, Lab, Module, Role, Sizes, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch16::LAYER_NORM;
use rayon::prelude::*;
use tensors::{Input, PyTorch, bf16, narrow, normal, widen};

use crate::variance::moments;

const COLUMNS: usize = 4096;
const PEER: &str = "torch.compile";

/// The kernels' constants of the same names.
const OCTET: usize = 8;
const EPSILON: f64 = 1e-5;

/// A kernel's name, and how many octets each of its threads holds, if it holds the row.
type Version = (&'static str, Option<usize>);
const PLAIN: Version = ("layer_norm_plain", None);
const ONE_OCTET: Version = ("layer_norm_one_octet", Some(1));
const TUNED: Version = ("layer_norm_four_octets", Some(4));

/// A kernel, with a weight and a bias for each column.
struct LayerNorm {
    kernel: Kernel,
    block: usize,
    weight: CudaSlice<bf16>,
    bias: CudaSlice<bf16>,
}

impl LayerNorm {
    fn new(
        stream: &Arc<CudaStream>,
        (name, held): Version,
        weight: &[bf16],
        bias: &[bf16],
    ) -> Result<Self> {
        assert_eq!(weight.len(), bias.len());
        let kernel = Module::load(stream.context(), LAYER_NORM)?.kernel(name)?;
        let (columns, mut block) = (weight.len(), 256);
        if let Some(held) = held {
            let most = usize::try_from(kernel.max_threads_per_block()?)? * held * OCTET;
            ensure!(
                columns.is_multiple_of(OCTET) && columns <= most,
                "{name} needs a multiple of {OCTET} columns up to {most}, and there are {columns}"
            );
            block = columns.div_ceil(held * OCTET).next_multiple_of(32);
        }
        Ok(Self {
            kernel,
            block,
            weight: stream.clone_htod(weight)?,
            bias: stream.clone_htod(bias)?,
        })
    }

    /// Queues the norm of each row of `x`.
    fn launch(
        &self,
        stream: &CudaStream,
        x: &CudaSlice<bf16>,
        out: &mut CudaSlice<bf16>,
    ) -> Result<()> {
        let (rows, columns) = (x.len() / self.weight.len(), u32::try_from(self.weight.len())?);
        assert!(x.len() == rows * self.weight.len() && out.len() == x.len());
        let launch = self.kernel.on(stream).arg(x).arg(&self.weight).arg(&self.bias).arg(out);
        // SAFETY: `x` and `out` are `rows` whole rows, and `new` chose a block that holds one.
        unsafe { launch.arg(&columns).launch(shape(rows, self.block)) }
    }
}

/// Inputs, and the results that `f64` gives for them.
struct Case {
    x: Vec<bf16>,
    weight: Vec<bf16>,
    bias: Vec<bf16>,
    expected: Vec<f32>,
}

impl Case {
    fn new(x: Vec<bf16>, columns: usize) -> Self {
        let [weight, bias] = [5, 6].map(|seed| narrow(&normal(seed, columns)));
        let (wide_weight, wide_bias, mut expected) = (widen(&weight), widen(&bias), widen(&x));
        expected.par_chunks_mut(columns).for_each(|row| {
            let (mean, variance) = moments(row);
            let scale = (variance + EPSILON).sqrt().recip();
            for ((x, &w), &b) in row.iter_mut().zip(&wide_weight).zip(&wide_bias) {
                *x = ((f64::from(*x) - mean) * scale * f64::from(w) + f64::from(b)) as f32;
            }
        });
        Self { x, weight, bias, expected }
    }

    /// Five rows, each of which some mistake would get wrong.
    fn hard(columns: usize) -> Self {
        let noise = normal(7, columns);
        let rows: [fn(f32) -> f32; 5] = [
            |x| x + 3.0,
            |x| 1000.0 + 1.5 * x, // Neighbouring values of a `bf16` are 4 apart here.
            |x| x * 1e15,
            |x| x * 1e-3, // The variance is smaller than EPSILON.
            |_| 5.0,
        ];
        let x = Vec::from_iter(rows.iter().flat_map(|row| noise.iter().copied().map(row)));
        Self::new(narrow(&x), columns)
    }

    /// Rounding to `bf16` changes a result by up to 1/256 of itself. The rest is for the rounding
    /// of a mean near 1000.
    fn check(&self, lab: &mut Lab, name: &str, got: &[bf16]) {
        let what = format!("{name}, rows of {}", self.weight.len());
        lab.check_all_by(what, &widen(got), &self.expected, |got, expected| {
            (got - expected).abs() <= expected.abs() / 256.0 + 2e-4
        });
    }

    /// Checks a version, and gives the work to time.
    fn trial(&self, lab: &mut Lab, version: Version) -> Result<impl FnMut() -> Result<()> + use<>> {
        let stream = lab.stream();
        let norm = LayerNorm::new(&stream, version, &self.weight, &self.bias)?;
        let mut out = vec![bf16::NAN; self.x.len()];
        let (x_dev, mut out_dev) = (stream.clone_htod(&self.x)?, stream.clone_htod(&out)?);
        norm.launch(&stream, &x_dev, &mut out_dev)?;
        stream.memcpy_dtoh(&out_dev, &mut out)?;
        self.check(lab, version.0, &out);
        Ok(move || norm.launch(&stream, &x_dev, &mut out_dev))
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|rows| Bytes { host: 12 * rows * COLUMNS, device: 8 * rows * COLUMNS });
    let rows = lab.size(Sizes { gpu: 1 << 16, emulator: 16, max: 1 << 18 })?;
    for columns in [8, 1000, 8184] {
        let case = Case::hard(columns);
        for version in [PLAIN, ONE_OCTET, TUNED] {
            _ = case.trial(lab, version)?;
        }
    }

    let case = Case::new(narrow(&normal(8, rows * COLUMNS)), COLUMNS);
    let mut comparison = Comparison::default();
    for (role, version) in [(Role::First, PLAIN), (Role::Step, ONE_OCTET)] {
        let work = case.trial(lab, version)?;
        comparison.time(lab, role, version.0, work)?;
    }

    let tuned = case.trial(lab, TUNED)?;
    let inputs = [
        Input::new(&case.x, &[rows, COLUMNS]),
        Input::new(&case.weight, &[COLUMNS]),
        Input::new(&case.bias, &[COLUMNS]),
    ];
    match PyTorch::peer(lab, &mut comparison, (PEER, include_str!("layer_norm.py")), &inputs) {
        Some((mut peer, output)) => {
            case.check(lab, PEER, &output);
            comparison.time_in_turn_with(lab, (TUNED.0, tuned), (PEER, || peer.time()))?;
        }
        None => comparison.time(lab, Role::Tuned, TUNED.0, tuned)?,
    }
    println!("{rows} x {COLUMNS} bf16");
    comparison.report(lab, Some(2 * size_of_val(&case.x[..])))
}
