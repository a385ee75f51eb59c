use crate::prelude::*;

/// A Bᵀ, where the rows of both have `k` elements.
fn times_transpose(a: &[bf16], b: &[bf16], k: usize) -> Vec<f32> {
    let shape = Shape { m: a.len() / k, n: b.len() / k, k };
    product_with_transpose(a, b, shape).into_iter().map(|sum| sum as f32).collect()
}

/// The transpose of a matrix whose rows have `n` elements.
fn transposed(matrix: &[bf16], n: usize) -> Vec<bf16> {
    (0..n).flat_map(|x| matrix[x..].iter().step_by(n).copied()).collect()
}

fn on_tensor_cores(t: &Trial, multiply_adds: usize) -> Result<()> {
    t.at_least(Cost::TensorMultiplyAdds, multiply_adds, "the tensor cores must make the product")
}

fn by_tma(t: &Trial, elements: usize) -> Result<()> {
    t.at_least(Cost::BulkBytes, 2 * elements, "the TMA must move the boxes")
}

fn without_shared_memory(t: &Trial) -> Result<()> {
    t.at_most(Cost::SharedRequests, 0, "it uses shared memory")
}

pub fn fit_rows(t: &mut Trial) -> Result<()> {
    for (rows, columns) in [(2, 5), (9, 70), (5, 1), (6, 1000)] {
        // Rows of large numbers, tiny ones, zeros, and negative ones.
        let sizes: [fn(f32) -> f32; 4] = [|x| 3e4 * x, |x| 1e-9 * x, |_| 0.0, |x| -x.abs()];
        let values = t.values::<f32>(rows * columns).into_iter().enumerate();
        let input = t.upload(values.map(|(i, x)| sizes[i / columns % 4](x)))?;
        let (shortened, scales) = (t.output::<f32>(input.len())?, t.output::<f32>(rows)?);
        t.launch(shape(rows, 32), &[&shortened, &scales, &input, &columns])?;

        let found = t.lab.stream().clone_dtoh(&scales.dev)?;
        let got = t.lab.stream().clone_dtoh(&shortened.dev)?;
        let mut expected = Vec::new();
        for (row, (values, found)) in input.chunks(columns).zip(found).enumerate() {
            let greatest = values.iter().fold(0.0, |greatest, x| x.abs().max(greatest));
            let scale = if greatest > 0.0 { greatest / 448.0 } else { 1.0 };
            let claim = format!("`scales[{row}]` is {scale:e}, and it is {found:e}");
            t.claim(claim, (found / scale - 1.0).abs() < 1e-5)?;
            // Half way between two numbers, the rounding of the division may pick either.
            expected.extend(values.iter().zip(&got[row * columns..]).map(|(x, &got)| {
                let [low, high] = [0.99999, 1.00001].map(|nudge| nearest_fp8(x / scale * nudge));
                if got == low { low } else { high }
            }));
        }
        t.expect_within(0.0, "shortened", &shortened, expected)?;
        t.in_parallel(FEW_STEPS + columns / 4)?;
    }
    Ok(())
}

fn nearest_fp8(x: f32) -> f32 {
    let last_place = (x.abs().log2().floor().max(-6.0) - 3.0).exp2();
    (x / last_place).round_ties_even() * last_place
}

pub fn add_product(t: &mut Trial) -> Result<()> {
    for (m, n, k) in [(16, 16, 16), (32, 80, 48), (48, 32, 112)] {
        let (a, b, c) =
            (t.random::<bf16>(m * k)?, t.random::<bf16>(k * n)?, t.random::<f32>(m * n)?);
        t.launch(shape((n / 16, m / 16), 32), &[&c, &a, &b, &(n as u32), &(k as u32)])?;
        let product = times_transpose(&a, &transposed(&b, n), k);
        t.expect("c", &c, c.iter().zip(product).map(|(old, sum)| old + sum))?;
        on_tensor_cores(t, m * n * k)?;
    }
    Ok(())
}

pub fn row_maxima(t: &mut Trial) -> Result<()> {
    for (m, n, is_negative) in [(16, 8, false), (48, 200, false), (32, 24, true)] {
        let mut factor = |len, sign: bf16| {
            let values = t.values::<bf16>(len).into_iter();
            t.upload(values.map(|x| if is_negative { x.copysign(sign) } else { x }))
        };
        let (a, b) = (factor(m * 16, bf16::ONE)?, factor(n * 16, bf16::NEG_ONE)?);
        let maxima = t.output::<f32>(m)?;
        t.launch(shape(m / 16, 32), &[&maxima, &a, &b, &(n as u32)])?;
        let greatest = |row: &[f32]| row.iter().copied().fold(f32::MIN, f32::max);
        t.expect("maxima", &maxima, times_transpose(&a, &b, 16).chunks(n).map(greatest))?;
        on_tensor_cores(t, m * n * 16)?;
        without_shared_memory(t)?;
        t.at_most(Cost::Atomics, 0, "it uses atomics")?;
        // The starter reads 4 times for each block, and twice for each fragment.
        t.at_most(Cost::Requests, m / 16 * (24 + n / 2), "it does not use the sums that it has")?;
    }
    Ok(())
}

pub fn flipped_factor(t: &mut Trial) -> Result<()> {
    for blocks in [1, 5] {
        let (a, b) = (t.random::<bf16>(256 * blocks)?, t.random::<bf16>(256 * blocks)?);
        let c = t.output::<f32>(256 * blocks)?;
        t.launch(shape(blocks, 32), &[&c, &a, &b])?;
        let pairs = a.chunks(256).zip(b.chunks(256));
        t.expect("c", &c, pairs.flat_map(|(a, b)| times_transpose(a, &transposed(b, 16), 16)))?;
        on_tensor_cores(t, 16 * 256 * blocks)?;
        // Two stores, and a load for each of eight matrices at most.
        t.at_most(Cost::SharedRequests, 10 * blocks, "it moves B element by element")?;
        t.at_most(Cost::Requests, 6 * blocks, "it moves B element by element")?;
    }
    t.require(t.code.contains("ldmatrix"), "it has to use `ldmatrix`")
}

pub fn narrow_tile(t: &mut Trial) -> Result<()> {
    for blocks in [1, 5] {
        let (a, c) = (t.random::<bf16>(512 * blocks)?, t.output::<f32>(128 * blocks)?);
        t.launch(shape(blocks, 32), &[&c, &a])?;
        t.expect("c", &c, a.chunks(512).flat_map(|a| times_transpose(a, &a[..256], 32)))?;
        on_tensor_cores(t, 32 * 128 * blocks)?;
    }
    t.budget(Cost::BankConflicts, 0)?;
    t.require(t.code.contains("ldmatrix"), "it has to keep the tile, and `ldmatrix`")?;
    let bytes = t.kernel.as_ref().map_or(Ok(0), |kernel| kernel.shared_size_bytes())?;
    t.require(bytes <= 1024, &format!("it has {bytes} bytes of shared memory, and may have 1024"))
}

pub fn stale_phase(t: &mut Trial) -> Result<()> {
    for (rows, columns) in [(3, 8), (16, 64), (45, 200)] {
        let (matrix, sums) = (t.random::<bf16>(rows * columns)?, t.output::<f32>(columns)?);
        let map = TensorMap::new(&matrix.dev, [columns, rows], 8)?;
        t.launch(cover(columns, 64), &[&sums, &map, &(rows as u32), &(columns as u32)])?;
        let sum = |x| matrix[x..].iter().step_by(columns).map(|&value| f32::from(value)).sum();
        t.expect("sums", &sums, (0..columns).map(sum))?;
        t.in_parallel(FEW_STEPS + 12 * rows)?;
    }
    Ok(())
}

pub fn early_release(t: &mut Trial) -> Result<()> {
    for (blocks, steps) in [(1, 1), (2, 3)] {
        let (m, k) = (64 * blocks, 64 * steps);
        let (a, b, c) = (t.random::<bf16>(m * k)?, t.random::<bf16>(128 * k)?, t.output(m * 128)?);
        let (a_map, b_map) =
            (TensorMap::new(&a.dev, [k, m], 64)?, TensorMap::new(&b.dev, [k, 128], 128)?);
        t.launch(shape(blocks, 160), &[&c, &a_map, &b_map, &(steps as u32)])?;
        t.expect("c", &c, times_transpose(&a, &b, k))?;
        on_tensor_cores(t, m * 128 * k)?;
    }
    Ok(())
}

pub fn box_out(t: &mut Trial) -> Result<()> {
    for (rows, columns) in [(3, 8), (45, 200)] {
        let table = t.output::<bf16>(rows * columns)?;
        let map = TensorMap::new(&table.dev, [columns, rows], 8)?;
        t.launch(cover(columns, 64), &[&map, &(rows as u32)])?;
        let entry = |i| bf16::from_f32((i / columns * (i % columns) % 100) as f32);
        t.expect_within(0.0, "table", &table, (0..rows * columns).map(entry))?;
        by_tma(t, rows * columns)?;
        t.in_parallel(FEW_STEPS + 12 * rows)?;
    }
    t.require(t.lab.warnings()?.is_empty(), "a block ends while the TMA may read its tile")
}

pub fn fused_relu(t: &mut Trial) -> Result<()> {
    for (m, n) in [(16, 8), (48, 200)] {
        let (a, b, bias) =
            (t.random::<bf16>(m * 16)?, t.random::<bf16>(n * 16)?, t.random::<f32>(n)?);
        let c = t.output::<f32>(m * n)?;
        t.launch(shape(m / 16, 32), &[&c, &a, &b, &bias, &(n as u32)])?;
        let sums = times_transpose(&a, &b, 16).into_iter().zip(bias.iter().cycle());
        t.expect("c", &c, sums.map(|(sum, bias)| (sum + bias).max(0.0)))?;
        on_tensor_cores(t, m * n * 16)?;
        without_shared_memory(t)?;
    }
    // C is 1200 sectors, and the starter's loads of A and B touch 1296.
    t.budget(Cost::Sectors, 4200)
}
