use crate::prelude::*;

/// Values of m, n and k that fit no tile. The first is small enough to be shown whole.
const SHAPES: [[usize; 3]; 5] = [[2, 3, 4], [1, 1, 1], [70, 37, 45], [33, 130, 7], [5, 9, 100]];

/// Whole tiles, on which the budgets are counted.
const WHOLE: [usize; 3] = [64, 128, 96];

/// A shape whose factors hold an infinity, which shows a tile that has run on into the next row.
const SPOILT: [usize; 3] = [3, 2, 5];

/// Irregular elements for A and B.
fn factors(t: &mut Trial, [m, n, k]: [usize; 3]) -> (Vec<f32>, Vec<f32>) {
    let (mut a, mut b) = (t.values::<f32>(m * k), t.values::<f32>(k * n));
    if [m, n, k] == SPOILT {
        // With one sign throughout, no sum is NaN.
        a.iter_mut().chain(&mut b).for_each(|element| *element = element.abs());
        (a[k], b[k]) = (f32::INFINITY, f32::INFINITY);
    }
    (a, b)
}

/// A B for matrices that are stored row by row, which are their transposes by columns.
fn by_rows([m, n, k]: [usize; 3], a: &[f32], b: &[f32]) -> Vec<f32> {
    product([n, m, k], b, a)
}

/// Launches a `block` for each `tile` of C, both given as width and height, and gives C.
fn multiply(
    t: &mut Trial,
    [m, n, k]: [usize; 3],
    (a, b): (&[f32], &[f32]),
    tile: (usize, usize),
    block: (usize, usize),
) -> Result<Vec<f32>> {
    let (a, b, c) = (t.upload(a.to_vec())?, t.upload(b.to_vec())?, t.output::<f32>(m * n)?);
    let grid = (n.div_ceil(tile.0), m.div_ceil(tile.1));
    t.launch(shape(grid, block), &[&a, &b, &c, &m, &n, &k])?;
    Ok(t.lab.stream().clone_dtoh(&c.dev)?)
}

/// Checks a plain product of irregular factors.
fn check_product(
    t: &mut Trial,
    [m, n, k]: [usize; 3],
    tile: (usize, usize),
    block: (usize, usize),
) -> Result<()> {
    let (a, b) = factors(t, [m, n, k]);
    let c = multiply(t, [m, n, k], (&a, &b), tile, block)?;
    t.expect("c", &c, by_rows([m, n, k], &a, &b))
}

/// Twice the sectors that tiles of 16 × 16 load. A kernel without tiles loads at least twice this.
fn sectors_with_tiles() -> usize {
    WHOLE.iter().product::<usize>() / 32
}

pub fn many_products(t: &mut Trial) -> Result<()> {
    for ([m, n, k], count) in SHAPES.into_iter().zip([2, 1, 3, 2, 40]) {
        let (a, b) = (t.random::<f32>(count * m * k)?, t.random::<f32>(k * n)?);
        let c = t.output(count * m * n)?;
        t.launch(cover((n, m, count), (32, 8, 1)), &[&a, &b, &c, &m, &n, &k])?;
        t.expect("c", &c, by_rows([count * m, n, k], &a, &b))?;
        t.in_parallel(FEW_STEPS + 6 * k)?;
    }
    Ok(())
}

pub fn by_columns(t: &mut Trial) -> Result<()> {
    for [m, n, k] in SHAPES.into_iter().chain([SPOILT, WHOLE]) {
        let (a, b) = factors(t, [m, n, k]);
        let c = multiply(t, [m, n, k], (&a, &b), (32, 32), (32, 32))?;
        t.expect("c", &c, product([m, n, k], &a, &b))?;
        t.in_parallel(4 * FEW_STEPS + 12 * k)?;
    }
    t.budget(Cost::Sectors, 160_000)
}

pub fn times_transpose(t: &mut Trial) -> Result<()> {
    for [m, n, k] in SHAPES.into_iter().chain([SPOILT, WHOLE]) {
        let (a, b) = factors(t, [m, n, k]);
        let c = multiply(t, [m, n, k], (&a, &b), (32, 32), (32, 32))?;
        let turned = Vec::from_iter((0..k * n).map(|i| b[i % n * k + i / n]));
        t.expect("c", &c, by_rows([m, n, k], &a, &turned))?;
        t.in_parallel(8 * FEW_STEPS + 12 * k)?;
    }
    t.budget(Cost::Sectors, sectors_with_tiles())?;
    t.budget(Cost::BankConflicts, 0)
}

pub fn cheapest_trips(t: &mut Trial) -> Result<()> {
    // A quarter of the trains do not run, so with few stations some trips are impossible.
    let fare =
        |value: f32| if value < -0.5 { f32::INFINITY } else { (value * 500.0 + 251.0).round() };
    for [m, n, k] in SHAPES.into_iter().chain([[19, 21, 2], WHOLE]) {
        let [a, b] = [m * k, k * n].map(|len| Vec::from_iter(t.values(len).into_iter().map(fare)));
        let c = multiply(t, [m, n, k], (&a, &b), (16, 16), (16, 16))?;
        let cheapest = |i: usize| {
            (0..k).map(|p| a[i / n * k + p] + b[p * n + i % n]).fold(f32::INFINITY, f32::min)
        };
        t.expect("c", &c, (0..m * n).map(cheapest))?;
        t.in_parallel(4 * FEW_STEPS + 12 * k)?;
    }
    t.budget(Cost::Sectors, sectors_with_tiles())
}

pub fn spoilt_row(t: &mut Trial) -> Result<()> {
    // A zero that really is in B must still meet the infinity.
    let c = multiply(t, [1, 1, 2], (&[f32::INFINITY, 1.0], &[0.0, 1.0]), (16, 16), (16, 16))?;
    t.claim(format!("inf × 0 + 1 × 1 is NaN, and it is {}", c[0]), c[0].is_nan())?;

    for [m, n, k] in SHAPES.into_iter().chain([WHOLE]) {
        // First one in the last row of A, and then one in the last row of B.
        for factor in 0..2 {
            let mut factors = [t.values(m * k), t.values(k * n)];
            factors[factor][[(m - 1) * k, (k - 1) * n][factor]] = f32::INFINITY;
            let [a, b] = &factors;
            let c = multiply(t, [m, n, k], (a, b), (16, 16), (16, 16))?;
            t.expect("c", &c, by_rows([m, n, k], a, b))?;
            t.in_parallel(4 * FEW_STEPS + 12 * k)?;
        }
    }
    t.at_most(Cost::Sectors, sectors_with_tiles(), "the block no longer shares what it loads")
}

pub fn tile_roof(t: &mut Trial, answer: fn(f64, f64, f64, f64, f64) -> f64) -> Result<()> {
    for (rows, columns, bytes, gb_per_s, gflop_per_s, roof) in [
        (32.0, 32.0, 4.0, 3000.0, 60_000.0, 24_000.0),
        (128.0, 128.0, 4.0, 3000.0, 60_000.0, 60_000.0),
        (16.0, 48.0, 4.0, 1000.0, 20_000.0, 6000.0),
        (192.0, 64.0, 2.0, 3000.0, 800_000.0, 144_000.0),
        (1.0, 1.0, 8.0, 320.0, 250.0, 40.0),
    ] {
        let what = format!("tile_roof({rows}, {columns}, {bytes}, {gb_per_s}, {gflop_per_s})");
        let got = answer(rows, columns, bytes, gb_per_s, gflop_per_s);
        t.expect_within(1e-6, &what, &vec![got], [roof])?;
    }
    Ok(())
}

pub fn own_tile(t: &mut Trial) -> Result<()> {
    for [m, n, k] in SHAPES.into_iter().chain([SPOILT, WHOLE]) {
        check_product(t, [m, n, k], (64, 64), (16, 16))?;
    }
    // Each of the 16 warps needs 8 loads for each value of p, and may take 11.
    t.budget(Cost::WarpSteps, 16 * 11 * WHOLE[2])?;
    t.budget(Cost::LocalBytes, 0)?;
    t.in_parallel(20 * WHOLE[2])
}

pub fn wide_rows(t: &mut Trial) -> Result<()> {
    for [m, n, k] in SHAPES.map(|[m, n, k]| [m, 4 * n, k]).into_iter().chain([WHOLE]) {
        check_product(t, [m, n, k], (128, 8), (32, 8))?;
    }
    // Each of the 64 warps needs 2 loads for each value of p, and may take 3.
    t.budget(Cost::WarpSteps, 64 * 3 * WHOLE[2])?;
    t.in_parallel(12 * WHOLE[2])
}

pub fn early_refill(t: &mut Trial) -> Result<()> {
    for [m, n, k] in [[16, 16, 16], [16, 48, 32], [32, 16, 80], WHOLE] {
        check_product(t, [m, n, k], (16, 16), (16, 16))?;
        t.in_parallel(FEW_STEPS + 12 * k)?;
        t.at_least(Cost::AsyncBytes, m * n * k / 2, "the tiles must come by asynchronous copies")?;
    }
    t.at_most(Cost::Sectors, sectors_with_tiles(), "the terms must come from the shared tiles")
}
