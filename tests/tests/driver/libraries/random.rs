//! cuRAND, against the values that an H100 gave.

use std::ptr::null_mut;

use cudarc::curand::{CudaRng, result, sys};
use cudarc::driver::{CudaSlice, DeviceRepr, ValidAsZeroBits};

use super::{assert_close, raw, stream};
use crate::rig::anywhere;

const SEED: u64 = 1234;
const SAMPLED: [usize; 4] = [0, 1, 4096, 199_999];

/// The 200,000 values that `fill` draws from a fresh generator.
fn draw<T: DeviceRepr + ValidAsZeroBits>(
    fill: impl FnOnce(&mut CudaRng, &mut CudaSlice<T>),
) -> Vec<T> {
    let stream = stream();
    let mut values = stream.alloc_zeros(200_000).unwrap();
    fill(&mut CudaRng::new(SEED, stream.clone()).unwrap(), &mut values);
    stream.clone_dtoh(&values).unwrap()
}

fn bits() -> Vec<u32> {
    draw(|rng, values| rng.fill_with_uniform(values).unwrap())
}

#[test]
fn uniform_values_are_those_of_an_h100() {
    anywhere(0, || {
        let bits = bits();
        assert_eq!(SAMPLED.map(|i| bits[i]), [0x253d_5e15, 0xd1f7_605a, 0x6f55_8604, 0x721e_8bfa]);

        let singles = draw::<f32>(|rng, values| rng.fill_with_uniform(values).unwrap());
        assert_eq!(SAMPLED.map(|i| singles[i]), [0.14546764, 0.8201809, 0.43489873, 0.4457786]);

        let doubles = draw::<f64>(|rng, values| rng.fill_with_uniform(values).unwrap());
        let expected =
            [0.43489880438841294, 0.9264169202024377, 0.45516523048612917, 0.3190225432424852];
        assert_eq!(SAMPLED.map(|i| doubles[i]), expected);
        let (x, y) = doubles.split_at(100_000);
        assert_eq!(x.iter().zip(y).filter(|&(x, y)| x * x + y * y <= 1.0).count(), 78_429);
    });
}

#[test]
fn normal_values_are_close_to_those_of_an_h100() {
    anywhere(0, || {
        let singles = draw(|rng, values| rng.fill_with_normal(values, 0f32, 1.0).unwrap());
        let expected = [0.7809736, -1.8015779, 1.939027, -1.7724546];
        assert_close(&SAMPLED.map(|i| singles[i].into()), &expected, 3e-6);

        let doubles = draw(|rng, values| rng.fill_with_normal(values, 0f64, 1.0).unwrap());
        let expected =
            [0.3587397985244547, -1.239592503223552, 1.4438503460964678, 0.17799613348681556];
        assert_close(&SAMPLED.map(|i| doubles[i]), &expected, 3e-15);

        let logs = draw(|rng, values| rng.fill_with_log_normal(values, 1f64, 0.5).unwrap());
        assert_close(&SAMPLED.map(|i| logs[i].ln()), &expected.map(|z| 1.0 + 0.5 * z), 3e-15);
    });
}

#[test]
fn consecutive_calls_continue_one_sequence() {
    anywhere(0, || {
        let in_pieces = draw::<u32>(|rng, values| {
            for piece in [0..3, 3..5000, 5000..200_000] {
                rng.fill_with_uniform(&mut values.slice_mut(piece)).unwrap();
            }
        });
        assert!(in_pieces == bits());
    });
}

#[test]
fn an_offset_skips_values_and_a_seed_does_not_rewind() {
    anywhere(0, || {
        let skipped = draw::<u32>(|rng, values| {
            rng.set_offset(9001).unwrap();
            rng.fill_with_uniform(&mut values.slice_mut(..5)).unwrap();
            rng.set_seed(SEED).unwrap();
            rng.fill_with_uniform(&mut values.slice_mut(5..)).unwrap();
        });
        let bits = bits();
        assert_eq!(skipped[..10], bits[9001..9011]);
        assert!(skipped[..100_000] == bits[9001..109_001]);

        let far = draw::<u32>(|rng, values| {
            rng.set_seed((1 << 40) + 5).unwrap();
            rng.set_offset((1 << 50) + 3).unwrap();
            rng.fill_with_uniform(values).unwrap();
        });
        assert_eq!(far[..2], [3_212_321_264, 1_668_232_326]);
    });
}

#[test]
fn a_pair_of_normal_values_takes_one_turn_and_two_steps() {
    anywhere(0, || {
        let mixed = draw::<u32>(|rng, values| {
            let mut normal = values.stream().alloc_zeros::<f32>(6).unwrap();
            rng.fill_with_normal(&mut normal, 0.0, 1.0).unwrap();
            rng.fill_with_uniform(values).unwrap();
        });
        let bits = bits();
        assert_eq!([mixed[0], mixed[4093], mixed[4096]], [bits[3], bits[2 * 4096], bits[4096 + 3]]);
    });
}

#[test]
fn poisson_counts_have_their_mean_as_their_variance() {
    anywhere(0, || {
        let stream = stream();
        let counts = stream.alloc_zeros::<u32>(40_000).unwrap();
        let generator = result::create_generator().unwrap();
        for mean in [0.5, 30.0, 1e5] {
            // SAFETY: the generator is live, and the buffer holds as many counts as are drawn.
            unsafe {
                result::set_stream(generator, stream.cu_stream().cast()).unwrap();
                result::generate::poisson_u32(generator, raw(&counts), counts.len(), mean).unwrap();
            }
            let drawn = stream.clone_dtoh(&counts).unwrap();
            let standard = drawn.iter().map(|&count| (f64::from(count) - mean) / mean.sqrt());
            let moment = |power| standard.clone().map(|z| z.powi(power)).sum::<f64>() / 40_000.0;
            assert_close(&[moment(1), moment(2)], &[0.0, 1.0], 0.04);
        }
        // SAFETY: the generator is live and is not used again.
        unsafe { result::destroy_generator(generator) }.unwrap();
    });
}

#[test]
fn bad_arguments_get_their_statuses() {
    anywhere(0, || {
        let data = stream().alloc_zeros::<u64>(4).unwrap();
        let generator = result::create_generator().unwrap();
        expect!(NOT_INITIALIZED, sys::curandGenerateNormal(null_mut(), raw(&data), 3, 0.0, 1.0));
        expect!(LENGTH_NOT_MULTIPLE, sys::curandGenerateNormal(generator, raw(&data), 3, 0.0, 1.0));
        expect!(TYPE_ERROR, sys::curandGenerateLongLong(generator, raw(&data), 4));
        expect!(OUT_OF_RANGE, sys::curandGeneratePoisson(generator, raw(&data), 4, 0.0));
        let dynamic = sys::curandOrdering::CURAND_ORDERING_PSEUDO_DYNAMIC;
        ok!(sys::curandSetGeneratorOrdering(generator, dynamic));
        ok!(sys::curandDestroyGenerator(generator));
    });
}

#[test]
fn normal_values_are_stored_in_aligned_pairs() {
    anywhere(0, || {
        let stream = stream();
        let data = stream.alloc_zeros::<f32>(3).unwrap();
        let (generator, first) = (result::create_generator().unwrap(), raw::<_, f32>(&data));
        ok!(sys::curandGenerateNormal(generator, first.add(1), 2, 0.0, 1.0));
        expect!(MISALIGNED_ADDRESS, cudarc::driver::sys::cuCtxSynchronize());
    });
}
