//! The benchmark's cases. Each times its loop and its kernel, and compares their results.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Launch, Module, cover, shape};
use cudarc::driver::{CudaStream, LaunchConfig};
use half::bf16;
use tensors::TensorMap;

use crate::time;

pub struct Case {
    pub name: &'static str,
    /// Returns the milliseconds of the loop and of the kernel.
    pub run: fn(&Module, &Arc<CudaStream>) -> Result<[f64; 2]>,
}

pub const CASES: &[Case] = &[
    Case {
        name: "vector add, 2^24 f64",
        run: |module, stream| vector_add(module, stream, 1 << 24),
    },
    Case {
        name: "vector add, a tenth of that",
        run: |module, stream| vector_add(module, stream, (1 << 24) / 10),
    },
    Case { name: "tiled matrix product, 512^3 f32", run: matrix_product },
    Case {
        name: "the same by wmma, 512^3 bf16",
        run: |_, stream| tensor_product(stream, "by_wmma"),
    },
    Case { name: "the same by mma, 512^3 bf16", run: |_, stream| tensor_product(stream, "by_mma") },
    Case {
        name: "the same by wgmma, 512^3 bf16",
        run: |_, stream| tensor_product(stream, "by_wgmma"),
    },
    Case { name: "tiled transpose, 2048^2 f32", run: transpose },
    Case { name: "sum by shuffles, 2^22 u32", run: sum },
    Case { name: "histogram by atomics, 2^22 bytes", run: histogram },
    Case { name: "divergent loop, 2^17 threads", run: collatz },
    Case { name: "expf, sinf and logf, 2^21 f32", run: damped_wave },
    Case { name: "random reads, 2^22 u32", run: gather },
    Case { name: "scattered writes, 2^22 u32", run: scatter },
];

fn time_loop<T>(result: &mut T, work: impl Fn(&mut T)) -> Result<f64> {
    time(|| {
        work(black_box(result));
        Ok(())
    })
}

fn finish(stream: &CudaStream, launch: Launch, config: LaunchConfig) -> Result<()> {
    // SAFETY: every case gives its kernel buffers as long as the launch needs.
    unsafe { launch.launch(config) }?;
    Ok(stream.synchronize()?)
}

/// Small whole numbers, so that sums are exact in any order.
fn numbers<T: From<u8>>(n: usize) -> Vec<T> {
    (0..n).map(|i| T::from((i.wrapping_mul(0x9E37_79B9) >> 13) as u8)).collect()
}

fn vector_add(module: &Module, stream: &Arc<CudaStream>, n: usize) -> Result<[f64; 2]> {
    let (a, b, mut c) = (numbers::<f64>(n), vec![0.5; n], vec![0.0; n]);
    let native =
        time_loop(&mut c, |c| c.iter_mut().zip(&a).zip(&b).for_each(|((c, a), b)| *c = a + b))?;

    let (a, b, mut c_dev) =
        (stream.clone_htod(&a)?, stream.clone_htod(&b)?, stream.alloc_zeros::<f64>(n)?);
    let kernel = module.kernel("vector_add")?;
    let emulated = time(|| {
        finish(stream, kernel.on(stream).arg(&a).arg(&b).arg(&mut c_dev).arg(&n), cover(n, 256))
    })?;
    ensure!(stream.clone_dtoh(&c_dev)? == c);
    Ok([native, emulated])
}

/// Two matrices of `n` rows, their product, and the time that a loop takes for it.
fn product_by_loop(n: usize) -> Result<([Vec<f32>; 3], f64)> {
    let (a, mut c) = (numbers::<f32>(n * n), vec![0.0; n * n]);
    let b: Vec<f32> = a.iter().rev().map(|a| a % 16.0).collect();
    let native = time_loop(&mut c, |c| {
        c.fill(0.0);
        for (a_row, c_row) in a.chunks(n).zip(c.chunks_mut(n)) {
            for (a, b_row) in a_row.iter().zip(b.chunks(n)) {
                c_row.iter_mut().zip(b_row).for_each(|(c, b)| *c += a * b);
            }
        }
    })?;
    Ok(([a, b, c], native))
}

fn matrix_product(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let n = black_box(512);
    let ([a, b, c], native) = product_by_loop(n)?;
    let (a, b, mut c_dev) =
        (stream.clone_htod(&a)?, stream.clone_htod(&b)?, stream.alloc_zeros::<f32>(n * n)?);
    let (kernel, config) = (module.kernel("matrix_product")?, cover((n, n), (16, 16)));
    let emulated = time(|| {
        finish(stream, kernel.on(stream).arg(&a).arg(&b).arg(&mut c_dev).arg(&(n as i32)), config)
    })?;
    ensure!(stream.clone_dtoh(&c_dev)? == c);
    Ok([native, emulated])
}

fn tensor_product(stream: &Arc<CudaStream>, name: &str) -> Result<[f64; 2]> {
    let n = black_box(512);
    let ([a, mut b, c], native) = product_by_loop(n)?;
    let mut config = cover(n * n / 32, 128);
    if name != "by_wmma" {
        b = (0..n * n).map(|i| b[i % n * n + i / n]).collect();
        config = shape((n / 128, n / 128), (256, 1));
    }
    let upload = |values: Vec<f32>| {
        stream.clone_htod(&Vec::from_iter(values.into_iter().map(bf16::from_f32)))
    };
    let (a, b, mut c_dev) = (upload(a)?, upload(b)?, stream.alloc_zeros::<f32>(n * n)?);
    let maps = [TensorMap::new(&a, [n, n], 128)?, TensorMap::new(&b, [n, n], 128)?];
    let kernel = Module::load(stream.context(), tests::source("benchmark_tensor"))?.kernel(name)?;
    let emulated = time(|| {
        let launch = match name {
            "by_wgmma" => kernel.on(stream).arg(&maps[0]).arg(&maps[1]),
            _ => kernel.on(stream).arg(&a).arg(&b),
        };
        finish(stream, launch.arg(&mut c_dev).arg(&(n as i32)), config)
    })?;
    ensure!(stream.clone_dtoh(&c_dev)? == c);
    Ok([native, emulated])
}

fn transpose(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let n = 2048;
    let (a, mut b) = (numbers::<f32>(n * n), vec![0.0; n * n]);
    let native = time_loop(&mut b, |b| {
        b.iter_mut().enumerate().for_each(|(i, b)| *b = a[i % n * n + i / n])
    })?;

    let (a, mut b_dev) = (stream.clone_htod(&a)?, stream.alloc_zeros::<f32>(n * n)?);
    let (kernel, config) = (module.kernel("transpose")?, shape((n / 32, n / 32), (32, 8)));
    let emulated = time(|| {
        finish(stream, kernel.on(stream).arg(&a).arg(&mut b_dev).arg(&(n as i32)), config)
    })?;
    ensure!(stream.clone_dtoh(&b_dev)? == b);
    Ok([native, emulated])
}

fn sum(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let (values, mut total) = (numbers::<u32>(1 << 22), 0);
    let native = time_loop(&mut total, |total| *total = values.iter().sum())?;

    let (values, mut total_dev) = (stream.clone_htod(&values)?, stream.alloc_zeros::<u32>(1)?);
    let kernel = module.kernel("sum")?;
    let emulated = time(|| {
        stream.memset_zeros(&mut total_dev)?;
        finish(stream, kernel.on(stream).arg(&values).arg(&mut total_dev), cover(values.len(), 256))
    })?;
    ensure!(stream.clone_dtoh(&total_dev)? == [total]);
    Ok([native, emulated])
}

fn histogram(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let (bytes, mut bins) = (numbers::<u8>(1 << 22), [0; 256]);
    let native = time_loop(&mut bins, |bins| {
        bins.fill(0);
        bytes.iter().for_each(|&byte| bins[usize::from(byte)] += 1);
    })?;

    let (bytes, mut bins_dev) = (stream.clone_htod(&bytes)?, stream.alloc_zeros::<u32>(256)?);
    let kernel = module.kernel("histogram")?;
    let emulated = time(|| {
        stream.memset_zeros(&mut bins_dev)?;
        finish(
            stream,
            kernel.on(stream).arg(&bytes).arg(&mut bins_dev).arg(&bytes.len()),
            shape(256, 256),
        )
    })?;
    ensure!(stream.clone_dtoh(&bins_dev)? == bins);
    Ok([native, emulated])
}

fn collatz(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let next = |&x: &u64| Some(if x % 2 == 1 { 3 * x + 1 } else { x / 2 });
    let count =
        |start| std::iter::successors(Some(start), next).take_while(|&x| x != 1).count() as u32;
    let mut steps = vec![0; 1 << 17];
    let native = time_loop(&mut steps, |steps| {
        steps.iter_mut().zip(1..).for_each(|(steps, start)| *steps = count(start))
    })?;

    let (kernel, mut steps_dev) =
        (module.kernel("collatz")?, stream.alloc_zeros::<u32>(steps.len())?);
    let emulated =
        time(|| finish(stream, kernel.on(stream).arg(&mut steps_dev), cover(steps.len(), 256)))?;
    ensure!(stream.clone_dtoh(&steps_dev)? == steps);
    Ok([native, emulated])
}

fn damped_wave(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let n = 1 << 21;
    let (times, mut heights): (Vec<_>, _) =
        ((0..n).map(|i| i as f32 * 1e-6).collect(), vec![0.0; n]);
    let height = |t: f32| (-t).exp() * (10.0 * t).sin() + (1.0 + t).ln();
    let native = time_loop(&mut heights, |heights| {
        heights.iter_mut().zip(&times).for_each(|(h, &t)| *h = height(t))
    })?;

    let (times, mut heights_dev) = (stream.clone_htod(&times)?, stream.alloc_zeros::<f32>(n)?);
    let kernel = module.kernel("damped_wave")?;
    let emulated = time(|| {
        finish(stream, kernel.on(stream).arg(&times).arg(&mut heights_dev), cover(n, 256))
    })?;
    ensure!(
        stream.clone_dtoh(&heights_dev)?.iter().zip(&heights).all(|(a, b)| (a - b).abs() < 1e-5)
    );
    Ok([native, emulated])
}

fn gather(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let n = 1 << 22;
    let scramble = |i: u32| (i ^ i >> 7).wrapping_mul(0x9E37_79B9) >> 10;
    let indices: Vec<_> = (0..n as u32).map(scramble).collect();
    let (table, mut found) = (numbers::<u32>(n), vec![0; n]);
    let native = time_loop(&mut found, |found| {
        found.iter_mut().zip(&indices).for_each(|(found, &i)| *found = table[i as usize])
    })?;

    let (table, indices) = (stream.clone_htod(&table)?, stream.clone_htod(&indices)?);
    let (kernel, mut found_dev) = (module.kernel("gather")?, stream.alloc_zeros::<u32>(n)?);
    let emulated = time(|| {
        let launch = kernel.on(stream).arg(&table).arg(&indices).arg(&mut found_dev);
        finish(stream, launch, cover(n, 256))
    })?;
    ensure!(stream.clone_dtoh(&found_dev)? == found);
    Ok([native, emulated])
}

fn scatter(module: &Module, stream: &Arc<CudaStream>) -> Result<[f64; 2]> {
    let n = 1 << 22;
    // The factor is odd, so every index comes once.
    let indices: Vec<_> = (0..n as u32).map(|i| i.wrapping_mul(0x9E37_79B9) % n as u32).collect();
    let (values, mut placed) = (numbers::<u32>(n), vec![0; n]);
    let native = time_loop(&mut placed, |placed| {
        indices.iter().zip(&values).for_each(|(&i, &value)| placed[i as usize] = value)
    })?;

    let (values, indices) = (stream.clone_htod(&values)?, stream.clone_htod(&indices)?);
    let (kernel, mut placed_dev) = (module.kernel("scatter")?, stream.alloc_zeros::<u32>(n)?);
    let emulated = time(|| {
        let launch = kernel.on(stream).arg(&values).arg(&indices).arg(&mut placed_dev);
        finish(stream, launch, cover(n, 256))
    })?;
    ensure!(stream.clone_dtoh(&placed_dev)? == placed);
    Ok([native, emulated])
}
