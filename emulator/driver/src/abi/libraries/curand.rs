//! cuRAND's host interface, for its default generator.

use std::ffi::c_int;

use super::arguments::{give, lacks, require};
use super::{Handles, Refusal, Result, calls, queue, start, statuses, version};
use crate::abi::pointer::Out;
use crate::libraries::random::{Distribution, Generator};
use crate::libraries::{Array, Element};
use crate::runtime::Error;

statuses! {
    "CURAND_STATUS_", named by [];
    NOT_INITIALIZED = 101, OUT_OF_RANGE = 104, ALLOCATION_FAILED = 102, LAUNCH_FAILURE = 201,
    TYPE_ERROR = 103, LENGTH_NOT_MULTIPLE = 105, INTERNAL_ERROR = 999,
}

const VERSION: c_int = 10;
const GREATEST_POISSON_MEAN: f64 = 400_000.0;

/// Each generator, with its stream.
static GENERATORS: Handles<(Generator, usize)> = Handles::new("generator", Error::NotInitialized);

fn generate(handle: usize, output: Array, distribution: Distribution) -> Result {
    let (work, stream) = GENERATORS.with(handle, |(generator, stream)| {
        if !output.len().is_multiple_of(distribution.values_per_turn()) {
            let rule = "even, since normal values are made in pairs";
            return Err(
                Refusal::argument("n", output.len(), rule).with(Status::LENGTH_NOT_MULTIPLE)
            );
        }
        Ok((generator.fill(output, distribution), *stream))
    })??;
    queue(stream, "cuRAND generation", 0, work)
}

/// Refuses a call that only quasi-random generators take.
fn needs_quasi_random(handle: usize) -> Result {
    GENERATORS.with(handle, |_| ())?;
    Err(Refusal::argument("generator", "pseudo-random", "quasi-random").with(Status::TYPE_ERROR))
}

calls! {
    fn curandCreateGenerator(handle: Out<usize>, kind: c_int) {
        // The default generator, by either of its names.
        if !matches!(kind, 100 | 101) {
            let rule = "CURAND_RNG_PSEUDO_DEFAULT (100) or CURAND_RNG_PSEUDO_XORWOW (101)";
            return Err(lacks(Status::TYPE_ERROR, "rng_type", kind, rule));
        }
        start("cuRAND")?;
        give("generator", handle, GENERATORS.add(Default::default()))
    }

    fn curandDestroyGenerator(handle: usize) {
        GENERATORS.remove(handle)
    }

    fn curandSetStream(handle: usize, stream: usize) {
        GENERATORS.with(handle, |(_, ours)| *ours = stream)
    }

    fn curandSetPseudoRandomGeneratorSeed(handle: usize, seed: u64) {
        GENERATORS.with(handle, |(generator, _)| generator.set_seed(seed))
    }

    fn curandSetGeneratorOffset(handle: usize, offset: u64) {
        GENERATORS.with(handle, |(generator, _)| generator.set_offset(offset))
    }

    fn curandSetGeneratorOrdering(handle: usize, ordering: c_int) {
        // For XORWOW, the best, default, legacy and dynamic orderings are the same.
        GENERATORS.with(handle, |_| match ordering {
            100 | 101 | 103 | 104 => Ok(()),
            _ => Err(lacks(Status::OUT_OF_RANGE, "order", ordering, "100, 101, 103 or 104")),
        })?
    }

    fn curandSetQuasiRandomGeneratorDimensions(handle: usize, _dimensions: u32) {
        needs_quasi_random(handle)
    }

    fn curandGenerateSeeds(handle: usize) {
        GENERATORS.with(handle, |_| ())
    }

    fn curandGenerate(handle: usize, output: u64, len: usize) {
        generate(handle, Array::vector(output, Element::U32, len), Distribution::Bits)
    }

    fn curandGenerateLongLong(handle: usize, _output: u64, _len: usize) {
        needs_quasi_random(handle)
    }

    fn curandGenerateUniform(handle: usize, output: u64, len: usize) {
        generate(handle, Array::vector(output, Element::F32, len), Distribution::Uniform)
    }

    fn curandGenerateUniformDouble(handle: usize, output: u64, len: usize) {
        generate(handle, Array::vector(output, Element::F64, len), Distribution::Uniform)
    }

    fn curandGenerateNormal(handle: usize, output: u64, len: usize, mean: f32, deviation: f32) {
        let normal = Distribution::Normal { mean: mean.into(), deviation: deviation.into() };
        generate(handle, Array::vector(output, Element::F32, len), normal)
    }

    fn curandGenerateNormalDouble(
        handle: usize, output: u64, len: usize, mean: f64, deviation: f64
    ) {
        let normal = Distribution::Normal { mean, deviation };
        generate(handle, Array::vector(output, Element::F64, len), normal)
    }

    fn curandGenerateLogNormal(handle: usize, output: u64, len: usize, mean: f32, deviation: f32) {
        let log_normal = Distribution::LogNormal { mean: mean.into(), deviation: deviation.into() };
        generate(handle, Array::vector(output, Element::F32, len), log_normal)
    }

    fn curandGenerateLogNormalDouble(
        handle: usize, output: u64, len: usize, mean: f64, deviation: f64
    ) {
        let log_normal = Distribution::LogNormal { mean, deviation };
        generate(handle, Array::vector(output, Element::F64, len), log_normal)
    }

    fn curandGeneratePoisson(handle: usize, output: u64, len: usize, mean: f64) {
        let rule = format_args!("above 0 and at most {GREATEST_POISSON_MEAN}");
        require(mean > 0.0 && mean <= GREATEST_POISSON_MEAN, "lambda", mean, rule)?;
        generate(handle, Array::vector(output, Element::U32, len), Distribution::poisson(mean))
    }

    fn curandGetVersion(version: Out<c_int>) {
        give("version", version, 1000 * VERSION)
    }

    fn curandGetProperty(property: c_int, value: Out<c_int>) {
        version::give_part(VERSION, property, value)
    }
}
