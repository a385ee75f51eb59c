use crate::prelude::*;

const MASKED: f32 = f32::NEG_INFINITY;
const EPSILON: f64 = 1e-5;

/// Numbers near 1000 are 6e-5 apart, and an honest answer may round to one on its way.
const NEAR_1000: f64 = 1e-4;

/// Ways to make a row of logits from random numbers and from their places, which run from 0 to 1.
/// The first five give finite rows.
const KINDS: [fn(f32, f32) -> f32; 9] = [
    |x, _| 4.0 * x,
    |x, _| 4.0 * x - 1000.0,
    |x, _| 1000.0 * x,
    |x, _| 4.0 * x + 1000.0,
    |x, place| 4.0 * x + 30.0 * place,
    |x, place| if place < 0.6 { MASKED } else { 4.0 * x - 1000.0 },
    |_, _| MASKED,
    |x, place| if place > 0.3 { MASKED } else { 4.0 * x },
    |x, place| if place < 1.0 { x } else { 900.0 },
];

/// Rows of the first so many `kinds`, in turn.
fn logits(t: &mut Trial, rows: usize, columns: usize, kinds: usize) -> Vec<f32> {
    let place = |i: usize| (i % columns + 1) as f32 / columns as f32;
    let values = t.values(rows * columns).into_iter().enumerate();
    values.map(|(i, x)| KINDS[i / columns % kinds](x, place(i))).collect()
}

/// A row for each mean and spread.
fn rows_around(t: &mut Trial, columns: usize, rows: &[(f32, f32)]) -> Vec<f32> {
    let values = t.values::<f32>(rows.len() * columns).into_iter().enumerate();
    values.map(|(i, x)| rows[i / columns].0 + rows[i / columns].1 * x).collect()
}

fn greatest(row: &[f32]) -> f32 {
    row.iter().copied().fold(MASKED, f32::max)
}

/// exp(logit - max) for each logit.
fn terms(row: &[f32]) -> Vec<f64> {
    let max = f64::from(greatest(row).max(f32::MIN));
    row.iter().map(|&x| (f64::from(x) - max).exp()).collect()
}

fn softmax(row: &[f32]) -> Vec<f32> {
    let terms = terms(row);
    let sum = terms.iter().sum::<f64>().max(1.0); // Only a masked row's is less.
    terms.iter().map(|term| (term / sum) as f32).collect()
}

/// Each value less the row's mean.
fn distances(row: &[f32]) -> Vec<f64> {
    let mean = row.iter().map(|&x| f64::from(x)).sum::<f64>() / row.len() as f64;
    row.iter().map(|&x| f64::from(x) - mean).collect()
}

fn dot<T: Copy + Into<f64>>(a: &[T], b: &[T]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| a.into() * b.into()).sum()
}

/// Allows a tenth more than the sectors of so many floats, and no row stowed in local memory.
fn moves_only(t: &mut Trial, floats: usize) -> Result<()> {
    t.budget(Cost::Sectors, floats / 8 * 11 / 10)?;
    t.budget(Cost::LocalBytes, 0)
}

pub fn log_softmax(t: &mut Trial) -> Result<()> {
    for (rows, columns) in [(3, 2), (5, 1), (70, 45), (133, 7)] {
        let logits = logits(t, rows, columns, 5);
        let (logits, out) = (t.upload(logits)?, t.output::<f32>(rows * columns)?);
        t.launch(cover(rows, 64), &[&out, &logits, &rows, &columns])?;
        let expected = logits.chunks(columns).flat_map(|row| {
            let log_of_sum = f64::from(greatest(row)) + terms(row).iter().sum::<f64>().ln();
            row.iter().map(move |&x| (f64::from(x) - log_of_sum) as f32)
        });
        t.expect_within(NEAR_1000, "out", &out, expected)?;
        t.in_parallel(FEW_STEPS + 8 * columns)?;
    }
    Ok(())
}

pub fn short_rows(t: &mut Trial) -> Result<()> {
    for (rows, columns) in [(3, 4), (1, 1), (37, 33), (35, 70), (22, 1000)] {
        let choices = [columns, columns / 2, 0, 1, columns - 1, columns.min(32), columns / 3];
        let lengths = Vec::from_iter(choices.into_iter().cycle().take(rows));
        let mut logits = logits(t, rows, columns, 5);
        let mut expected = Vec::new();
        for (row, &length) in logits.chunks_mut(columns).zip(&lengths) {
            let rubbish = [5000.0, f32::NAN, f32::INFINITY].into_iter().cycle();
            row[length..].iter_mut().zip(rubbish).for_each(|(x, rubbish)| *x = rubbish);
            expected.extend(softmax(&row[..length]));
            expected.extend(vec![0.0; columns - length]);
        }
        let (logits, out) = (t.upload(logits)?, t.output::<f32>(rows * columns)?);
        let lengths = t.upload(lengths.into_iter().map(|length| length as u32))?;
        t.launch(cover(32 * rows, 128), &[&out, &logits, &lengths, &rows, &columns])?;
        t.expect_within(NEAR_1000, "out", &out, expected)?;
        t.in_parallel(3 * FEW_STEPS + 10 * columns.div_ceil(32))?;
    }
    Ok(())
}

pub fn weighted_mean(t: &mut Trial) -> Result<()> {
    for (rows, columns) in [(9, 3), (9, 1), (18, 129), (9, 1001), (5, 40_000)] {
        let logits = logits(t, rows, columns, KINDS.len());
        let (logits, values) = (t.upload(logits)?, t.random::<f32>(rows * columns)?);
        let out = t.output::<f32>(rows)?;
        t.launch(shape(rows, 128), &[&out, &logits, &values, &columns])?;
        let pairs = logits.chunks(columns).zip(values.chunks(columns));
        let expected = pairs.map(|(logits, values)| dot(&softmax(logits), values) as f32);
        t.expect_within(NEAR_1000, "out", &out, expected)?;
        t.in_parallel(700 + 5 * columns.div_ceil(128))?;
    }
    // An answer that branches on a new maximum may load some sectors of `values` in both arms.
    moves_only(t, 2 * 5 * 40_000 + 40_000)
}

pub fn stretch(t: &mut Trial) -> Result<()> {
    let rows = [(0.0, 1.0), (9.0, 2.0), (-9.0, 2.0), (3.0, 0.0), (0.0, 1e6)];
    for columns in [5, 1, 257, 1000, 4095, 4096] {
        let mut values = rows_around(t, columns, &rows);
        values[columns - 1] = 1.5;
        let (input, out) = (t.upload(values)?, t.output::<f32>(rows.len() * columns)?);
        t.launch(shape(rows.len(), 256), &[&out, &input, &columns])?;
        let expected = input.chunks(columns).flat_map(|row| {
            let (low, high) = (row.iter().copied().fold(f32::MAX, f32::min), greatest(row));
            row.iter().map(move |x| if high > low { (x - low) / (high - low) } else { 0.0 })
        });
        t.expect("out", &out, expected)?;
        t.in_parallel(220)?;
    }
    moves_only(t, 2 * rows.len() * 4096)
}

pub fn join_parts(t: &mut Trial) -> Result<()> {
    const PART: usize = 128;
    let rows = KINDS.len();
    for columns in [3_usize, 129, 256, 700, 4300, 16_700] {
        let (logits, parts) = (logits(t, rows, columns, rows), columns.div_ceil(PART));
        let pieces = || logits.chunks(columns).flat_map(|row| row.chunks(PART));
        let maxima = t.upload(pieces().map(greatest))?;
        let sums = t.upload(pieces().map(|part| terms(part).iter().sum::<f64>() as f32))?;
        let terms = t.upload(pieces().flat_map(terms).map(|term| term as f32))?;
        t.launch(shape((parts, rows), PART), &[&terms, &maxima, &sums, &columns, &parts])?;
        t.expect_within(NEAR_1000, "terms", &terms, logits.chunks(columns).flat_map(softmax))?;
        t.in_parallel(2 * FEW_STEPS + 6 * parts)?;
    }
    Ok(())
}

pub fn covariance(t: &mut Trial) -> Result<()> {
    let rows = [(0.0, 1.0), (1013.0, 1.0), (-300.0, 2.0), (5000.0, 3.0), (20.0, 0.0)];
    for columns in [4, 1, 33, 1000] {
        let x = rows_around(t, columns, &rows);
        let y = Vec::from_iter(x.iter().zip(t.values::<f32>(x.len())).map(|(x, e)| 700.0 - x + e));
        let (x, y, out) = (t.upload(x)?, t.upload(y)?, t.output::<f32>(rows.len())?);
        t.launch(shape(rows.len(), 32), &[&out, &x, &y, &columns])?;
        let pairs = x.chunks(columns).zip(y.chunks(columns));
        let expected =
            pairs.map(|(x, y)| dot(&distances(x), &distances(y)) as f32 / columns as f32);
        // A running mean near 5000 is rounded to 5e-4 at each step.
        t.expect_within(1e-3, "out", &out, expected)?;
        t.in_parallel(3 * FEW_STEPS + 8 * columns.div_ceil(32))?;
    }
    Ok(())
}

pub fn standardise(t: &mut Trial) -> Result<()> {
    let rows = [(2.0, 1.0), (0.0, 1.0), (-200.0, 1.0), (0.0, 0.003), (4.0, 0.0)];
    for columns in [6, 256, 1, 33, 200, 255] {
        let values = rows_around(t, columns, &rows);
        let (input, out) = (t.upload(values)?, t.output::<f32>(rows.len() * columns)?);
        t.launch(shape(rows.len(), 256), &[&out, &input, &columns])?;
        let expected = input.chunks(columns).map(distances).flat_map(|row| {
            let deviation = (dot(&row, &row) / columns as f64 + EPSILON).sqrt();
            row.into_iter().map(move |distance| (distance / deviation) as f32)
        });
        t.expect_within(2e-4, "out", &out, expected)?;
        t.in_parallel(3 * FEW_STEPS)?;
    }
    Ok(())
}

pub fn norm_and_dot(t: &mut Trial) -> Result<()> {
    let rows = [(0.0, 1.0), (30.0, 50.0), (0.0, 0.003), (0.0, 0.0)];
    for columns in [5, 1, 129, 1001, 40_000] {
        let values = rows_around(t, columns, &rows);
        // Longer rows get smaller weights, which keeps the scores and their rounding small.
        let weight = t.values::<f32>(columns).into_iter().map(|w| w / (columns as f32).sqrt());
        let (input, weight) = (t.upload(values)?, t.upload(weight)?);
        let (scores, scratch) = (t.output::<f32>(rows.len())?, t.output::<f32>(input.len())?);
        t.launch(shape(rows.len(), 128), &[&scores, &scratch, &input, &weight, &columns])?;
        let expected = input.chunks(columns).map(|row| {
            (dot(row, &weight) / (dot(row, row) / columns as f64 + EPSILON).sqrt()) as f32
        });
        t.expect("scores", &scores, expected)?;
        t.in_parallel(700 + 5 * columns.div_ceil(128))?;
    }
    moves_only(t, 2 * rows.len() * 40_000)
}
