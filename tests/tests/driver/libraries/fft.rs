//! cuFFT, against the definition of the transform.

use std::f64::consts::TAU;
use std::ptr::null_mut;

use cudarc::cufft::sys::{self, cufftType_t::*};
use cudarc::cufft::{CudaFft, result};

use super::{assert_close, numbers, raw, stream};
use crate::rig::anywhere;

const FORWARD: i32 = -1;

/// The forward transform by its definition. Sizes are slowest first; a value is two reals.
fn dft(sizes: &[usize], signal: &[f64]) -> Vec<f64> {
    let turns = |mut j: usize, mut k: usize| -> f64 {
        let along = sizes.iter().rev().map(|&size| {
            let turns = (j % size * (k % size)) as f64 / size as f64;
            (j, k) = (j / size, k / size);
            turns
        });
        along.sum()
    };
    let coefficient = |k| {
        signal.as_chunks().0.iter().enumerate().fold([0.0; 2], |sum, (j, [re, im])| {
            let (sin, cos) = (-TAU * turns(j, k)).sin_cos();
            [sum[0] + re * cos - im * sin, sum[1] + re * sin + im * cos]
        })
    };
    (0..signal.len() / 2).flat_map(coefficient).collect()
}

/// The first `kept` values of each `width`.
fn trim(values: &[f64], width: usize, kept: usize) -> Vec<f64> {
    values.chunks(width).flat_map(|row| &row[..kept]).copied().collect()
}

#[test]
fn complex_transforms_match_the_definition() {
    anywhere(0, || {
        let stream = stream();
        for sizes in [&[1][..], &[16], &[131], &[6, 5], &[3, 4, 7]] {
            let signal = numbers(2 * sizes.iter().product::<usize>(), 0);
            let n: Vec<_> = sizes.iter().map(|&size| size as i32).collect();
            let fft = CudaFft::plan_many(&n, None, 1, 0, None, 1, 0, CUFFT_Z2Z, 1, stream.clone());
            let (fft, data) = (fft.unwrap(), stream.clone_htod(&signal).unwrap());
            let scaled = signal.iter().map(|value| value * (signal.len() / 2) as f64).collect();
            for (direction, expected) in [(FORWARD, dft(sizes, &signal)), (-FORWARD, scaled)] {
                // SAFETY: the buffer holds one whole signal.
                unsafe { result::exec_z2z(fft.handle(), raw(&data), raw(&data), direction) }
                    .unwrap();
                assert_close(&stream.clone_dtoh(&data).unwrap(), &expected, 1e-10);
            }
        }
    });
}

#[test]
fn real_rows_are_padded_in_place_and_packed_otherwise() {
    anywhere(0, || {
        let stream = stream();
        for (width, in_place) in [(6, false), (6, true), (7, false), (7, true)] {
            let padded = 2 * (width / 2 + 1);
            let pitch = if in_place { padded } else { width };
            let stored = numbers(3 * pitch, 0);
            let signal = trim(&stored, pitch, width);
            let [forward, inverse] = [CUFFT_D2Z, CUFFT_Z2D]
                .map(|kind| CudaFft::plan_2d(3, width as i32, kind, stream.clone()).unwrap());
            let real = stream.clone_htod(&stored).unwrap();
            let apart = stream.alloc_zeros::<f64>(3 * padded).unwrap();
            let spectrum = if in_place { &real } else { &apart };

            // SAFETY: both buffers hold three rows of their layout.
            unsafe { result::exec_d2z(forward.handle(), raw(&real), raw(spectrum)) }.unwrap();
            let complex: Vec<_> = signal.iter().flat_map(|&re| [re, 0.0]).collect();
            let expected = trim(&dft(&[3, width], &complex), 2 * width, padded);
            assert_close(&stream.clone_dtoh(spectrum).unwrap(), &expected, 1e-11);

            // SAFETY: as above.
            unsafe { result::exec_z2d(inverse.handle(), raw(spectrum), raw(&real)) }.unwrap();
            let scaled: Vec<_> = signal.iter().map(|value| value * signal.len() as f64).collect();
            assert_close(&trim(&stream.clone_dtoh(&real).unwrap(), pitch, width), &scaled, 1e-11);
        }
    });
}

#[test]
fn advanced_layouts_place_every_element_and_touch_no_other() {
    anywhere(0, || {
        let stream = stream();
        // Two 2 by 3 signals come interleaved, in rows of 4, and leave 11 apart, in rows of 5.
        let (inembed, onembed) = (Some(&[2, 4][..]), Some(&[2, 5][..]));
        let fft = CudaFft::plan_many(
            &[2, 3],
            inembed,
            2,
            1,
            onembed,
            1,
            11,
            CUFFT_C2C,
            2,
            stream.clone(),
        );
        let (stored, mut expected) = (numbers(32, 0), vec![9.0; 44]);
        for signal in 0..2usize {
            let places = |row: usize, stride: usize, distance: usize| {
                let element = move |i: usize| (i / 3 * row + i % 3) * stride + signal * distance;
                (0..12).map(move |part| 2 * element(part / 2) + part % 2)
            };
            let input: Vec<_> = places(4, 2, 1).map(|at| stored[at]).collect();
            places(5, 1, 11).zip(dft(&[2, 3], &input)).for_each(|(at, value)| expected[at] = value);
        }

        let input =
            stream.clone_htod(&stored.iter().map(|&x| x as f32).collect::<Vec<_>>()).unwrap();
        let (fft, output) = (fft.unwrap(), stream.clone_htod(&[9f32; 44]).unwrap());
        // SAFETY: both buffers hold their whole layout.
        unsafe { result::exec_c2c(fft.handle(), raw(&input), raw(&output), FORWARD) }.unwrap();
        let got: Vec<f64> =
            stream.clone_dtoh(&output).unwrap().into_iter().map(f64::from).collect();
        assert_close(&got, &expected, 1e-4);
    });
}

#[test]
fn a_plan_can_be_made_in_steps_around_the_callers_work_area() {
    anywhere(0, || {
        let stream = stream();
        let data = stream.clone_htod(&[1f32, 2.0, 3.0, 4.0, 0.0, 0.0]).unwrap();
        let (mut plan, mut size, mut asked_later) = (0, 0, 1);
        // SAFETY: the data is padded for a transform in place, and the work area outlives it.
        unsafe {
            sys::cufftCreate(&mut plan).result().unwrap();
            sys::cufftSetAutoAllocation(plan, 0).result().unwrap();
            sys::cufftMakePlan1d(plan, 4, CUFFT_R2C, 1, &mut size).result().unwrap();
            sys::cufftGetSize(plan, &mut asked_later).result().unwrap();
            let work_area = stream.alloc::<u8>(size.max(1)).unwrap();
            sys::cufftSetWorkArea(plan, raw(&work_area)).result().unwrap();
            sys::cufftSetStream(plan, stream.cu_stream().cast()).result().unwrap();
            sys::cufftExecR2C(plan, raw(&data), raw(&data)).result().unwrap();
            assert_eq!(stream.clone_dtoh(&data).unwrap(), [10.0, 0.0, -2.0, 2.0, -2.0, 0.0]);
            sys::cufftDestroy(plan).result().unwrap();
        }
        assert_eq!(asked_later, size);
    });
}

#[test]
fn bad_arguments_get_their_statuses() {
    anywhere(0, || {
        let stream = stream();
        let fft = CudaFft::plan_1d(4, CUFFT_C2C, 1, stream.clone()).unwrap();
        let (data, mut plan) = (stream.alloc_zeros::<f64>(8).unwrap(), 0);
        let (made, x) = (fft.handle(), raw(&data));
        expect!(INVALID_SIZE, sys::cufftPlan1d(&mut plan, 0, CUFFT_C2C, 1));
        expect!(INVALID_SIZE, sys::cufftPlan1d(&mut plan, 4, CUFFT_C2C, 0));
        expect!(INVALID_PLAN, sys::cufftExecC2C(12_345_678, x, x, FORWARD));
        expect!(INVALID_VALUE, sys::cufftExecC2C(made, x, x, 0));

        let n: *mut i32 = &mut 4;
        for (embedding, distance) in [(null_mut(), 4), (n, 0), (n, -4)] {
            expect!(
                INVALID_VALUE,
                sys::cufftPlanMany(&mut plan, 1, n, embedding, 1, distance, n, 1, 4, CUFFT_C2C, 2)
            );
        }

        let patience = sys::cufftProperty::NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT;
        expect!(NOT_SUPPORTED, sys::cufftSetPlanPropertyInt64(made, patience, 1));
        ok!(sys::cufftCreate(&mut plan));
        ok!(sys::cufftSetPlanPropertyInt64(plan, patience, 1));
        expect!(INVALID_VALUE, sys::cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, null_mut()));
    });
}
