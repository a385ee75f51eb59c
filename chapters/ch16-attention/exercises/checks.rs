use crate::prelude::*;

/// A score near 300 is rounded by 1.5e-5 in each operation, and its weight is off by the same fraction.
const WITH_HUGE_SCORES: f64 = 5e-4;

/// The mean of the values, weighted by the softmax of their scores. With no terms it is 0.
fn attend(scores_and_values: impl Iterator<Item = (f64, f32)> + Clone) -> f32 {
    let maximum = scores_and_values.clone().fold(f64::NEG_INFINITY, |most, term| most.max(term.0));
    let (mut total, mut sum) = (0.0, 0.0);
    for (score, value) in scores_and_values {
        total += (score - maximum).exp();
        sum += (score - maximum).exp() * f64::from(value);
    }
    if total > 0.0 { (sum / total) as f32 } else { 0.0 }
}

/// Attention to these `keys`, where a query, a key and a value are one number each.
fn of_numbers(query: f32, k: &[f32], v: &[f32], keys: impl Iterator<Item = usize> + Clone) -> f32 {
    attend(keys.map(|key| (f64::from(query) * f64::from(k[key]), v[key])))
}

/// Irregular values that are at most `reach` from `centre`.
fn around(t: &mut Trial, len: usize, (centre, reach): (f32, f32)) -> Vec<f32> {
    t.values::<f32>(len).iter().map(|value| centre + reach * value).collect()
}

pub fn short_attention(t: &mut Trial) -> Result<()> {
    const WIDTH: usize = 32;
    // With keys near 1, queries near ±30 give scores near ±170.
    let cases = [(2, 0.0), (1, 0.0), (19, 0.0), (32, 0.0), (32, 30.0), (7, -30.0), (5, -7e9)];
    for (length, centre) in cases {
        let len = length * WIDTH;
        let (mut q, mut k) = (around(t, len, (centre, 3.0)), around(t, len, (1.0, 0.2)));
        if centre < -1e3 {
            // Scores below -1e9. Each has one term and all are equal, so rounding decides nothing.
            q.chunks_mut(WIDTH).for_each(|query| query[1..].fill(0.0));
            k.fill(1.0);
        }
        let (q, k, v, out) = (t.upload(q)?, t.upload(k)?, t.random::<f32>(len)?, t.output(len)?);
        t.launch(shape(length, 32), &[&out, &q, &k, &v, &length])?;
        let score = |query: usize, key: usize| {
            let term = |c| f64::from(q[query * WIDTH + c]) * f64::from(k[key * WIDTH + c]);
            (0..WIDTH).map(term).sum::<f64>() / (WIDTH as f64).sqrt()
        };
        let element = |i: usize| {
            attend((0..=i / WIDTH).map(|key| (score(i / WIDTH, key), v[key * WIDTH + i % WIDTH])))
        };
        t.expect_within(WITH_HUGE_SCORES, "out", &out, (0..len).map(element))?;
        t.in_parallel(1000)?;
    }
    Ok(())
}

pub fn no_square(t: &mut Trial) -> Result<()> {
    // The reach of the queries, and the keys' centre and reach. The last keys are all the same.
    let cases = [
        (3, 4, 2.0, (0.0, 1.0)),
        (1, 1, 2.0, (0.0, 1.0)),
        (70, 45, 300.0, (0.0, 1.0)),
        (33, 100, 300.0, (1.0, 0.01)),
        (5, 5000, 9.0, (0.0, 1.0)),
        (200, 90, 9.0, (0.7, 0.0)),
    ];
    for (m, n, reach, keys) in cases {
        let (q, k) = (around(t, m, (0.0, reach)), around(t, n, keys));
        let (q, k, v) = (t.upload(q)?, t.upload(k)?, t.random::<f32>(n)?);
        let (out, square) = (t.output(m)?, t.output::<f32>(m * n)?);
        t.launch(cover(m, 64), &[&out, &square, &q, &k, &v, &m, &n])?;
        let expected = q.iter().map(|&query| of_numbers(query, &k, &v, 0..n));
        t.expect_within(WITH_HUGE_SCORES, "out", &out, expected)?;
        t.in_parallel(FEW_STEPS + 10 * n)?;
        t.budget(Cost::Writes, 4 * m)?;
    }
    t.budget(Cost::LocalBytes, 256)
}

pub fn merge_parts(t: &mut Trial) -> Result<()> {
    const WIDTH: usize = 64;
    let cases =
        [(1, 2, 0.0), (3, 1, 0.0), (9, 7, 0.0), (9, 5, 200.0), (9, 5, -200.0), (5, 70, 0.0)];
    for (queries, parts, centre) in cases {
        let mut maxima = around(t, queries * parts, (centre, 3.0));
        let mut totals = around(t, queries * parts, (5.0, 4.0));
        let mut sums = around(t, queries * parts * WIDTH, (0.0, 4.0));
        if parts > 2 {
            // One part towers over the others, and every later query has two empty ones.
            maxima[parts - 2] += 150.0;
            for query in 1..queries {
                for p in [query - 1, query].map(|part| query * parts + part % parts) {
                    (maxima[p], totals[p]) = (f32::NEG_INFINITY, 0.0);
                    sums[p * WIDTH..][..WIDTH].fill(0.0);
                }
            }
        }
        let (maxima, totals, sums) = (t.upload(maxima)?, t.upload(totals)?, t.upload(sums)?);
        let out = t.output(queries * WIDTH)?;
        t.launch(shape(queries, WIDTH), &[&out, &maxima, &totals, &sums, &parts])?;
        // A part acts as one key, whose value is the part's own result.
        let as_key = |p: usize, column: usize| {
            let score = f64::from(maxima[p]) + f64::from(totals[p]).ln();
            (score, sums[p * WIDTH + column] / totals[p])
        };
        let element = |i: usize| {
            let own = i / WIDTH * parts..(i / WIDTH + 1) * parts;
            attend(own.filter(|&p| totals[p] > 0.0).map(|p| as_key(p, i % WIDTH)))
        };
        t.expect_within(WITH_HUGE_SCORES, "out", &out, (0..queries * WIDTH).map(element))?;
        t.in_parallel(FEW_STEPS + 12 * parts)?;
    }
    Ok(())
}

pub fn hidden_keys(t: &mut Trial) -> Result<()> {
    // The length, the keys that are hidden, and the reach of the queries.
    let cases = [
        (6, 4..6, 2.0),
        (6, 0..2, 2.0),
        (1, 0..1, 2.0),
        (70, 0..0, 300.0),
        (150, 0..67, 300.0),
        (150, 20..90, 2.0),
        (40, 0..3, 2f32.powi(120)),
    ];
    for (length, padding, reach) in cases {
        let (mut q, mut k) = (around(t, length, (0.0, reach)), around(t, length, (1.0, 0.02)));
        if reach > 1e3 {
            // Such scores have to be exact, since the least rounding would decide the weights.
            q.iter_mut().for_each(|query| *query = reach.copysign(*query));
            k.iter_mut().for_each(|key| *key = (*key * 128.0).round());
        }
        let (q, k, v) = (t.upload(q)?, t.upload(k)?, t.random::<f32>(length)?);
        let hidden =
            (0..length).map(|key| i32::from(padding.contains(&key)) * (1 + key as i32 % 3));
        let (hidden, out) = (t.upload(hidden)?, t.output(length)?);
        t.launch(cover(length, 64), &[&out, &q, &k, &v, &hidden, &length])?;
        let row = |i: usize| of_numbers(q[i], &k, &v, (0..=i).filter(|&key| hidden[key] == 0));
        t.expect_within(WITH_HUGE_SCORES, "out", &out, (0..length).map(row))?;
        t.in_parallel(FEW_STEPS + 10 * length)?;
    }
    Ok(())
}

pub fn recent_keys(t: &mut Trial) -> Result<()> {
    let cases: [(usize, usize); 8] =
        [(6, 2), (1, 1), (130, 1), (200, 65), (200, 66), (150, 999), (700, 300), (2000, 100)];
    for (length, window) in cases {
        let q = around(t, length, (0.0, 3.0));
        let (q, k, v) = (t.upload(q)?, t.random::<f32>(length)?, t.random::<f32>(length)?);
        let out = t.output(length)?;
        t.launch(cover(length, 64), &[&out, &q, &k, &v, &length, &window])?;
        let row = |i: usize| of_numbers(q[i], &k, &v, (i + 1).saturating_sub(window)..=i);
        t.expect("out", &out, (0..length).map(row))?;
        t.in_parallel(FEW_STEPS + 8 * (length + 64))?;
    }
    t.budget(Cost::LoadedSectors, 2800)
}

pub fn two_products(t: &mut Trial) -> Result<()> {
    let with_transpose = |x: &[f32], y: &[f32]| {
        let element = |i: usize| (0..16).map(|c| x[i / 16 * 16 + c] * y[i % 16 * 16 + c]).sum();
        Vec::<f32>::from_iter((0..256).map(element))
    };
    let pair = |two: &[f32]| two[0].to_bits() >> 16 | two[1].to_bits();
    for reach in [4.0, 4.0, 15.0] {
        // Whole numbers keep every sum exact. Those of S that are above 256 have to be rounded.
        let [a, b] = [(); 2].map(|()| around(t, 256, (0.0, reach)));
        let [a, b] = [a, b].map(|matrix| Vec::from_iter(matrix.into_iter().map(f32::round)));
        let (a_dev, b_dev) = (t.upload(a.chunks(2).map(pair))?, t.upload(b.chunks(2).map(pair))?);
        let out = t.output(256)?;
        t.launch(shape(1, 32), &[&out, &a_dev, &b_dev])?;
        let s = Vec::from_iter(with_transpose(&a, &b).iter().map(|&x| bf16::from_f32(x).to_f32()));
        t.expect_within(0.0, "out", &out, with_transpose(&s, &s))?;
        t.at_most(Cost::Exchanges, 0, "S must stay in each lane's own registers")?;
        t.at_most(Cost::Requests, 24, "it goes to memory for more than A, B and the result")?;
    }
    Ok(())
}

pub fn share_triangle(t: &mut Trial) -> Result<()> {
    // The last two have a budget, and their tiles can be shared out exactly.
    for (length, blocks) in [(6, 1), (1, 3), (150, 2), (200, 9), (333, 4), (1024, 8), (576, 3)] {
        let (q, k, v) = (t.random::<f32>(length)?, t.random(length)?, t.random(length)?);
        let out = t.output(length)?;
        t.launch(shape(blocks, 32), &[&out, &q, &k, &v, &length])?;
        t.expect("out", &out, (0..length).map(|i| of_numbers(q[i], &k, &v, 0..=i)))?;
        let tiles = length.div_ceil(32);
        t.at_most(Cost::Writes, tiles, "a tile is made more than once")?;
        let loads = (1..=tiles).map(|i| 2 * length.min(32 * i)).sum();
        t.at_least(Cost::Requests, loads, "`attend` has to stay as it is")?;
        if length > 500 {
            // A key takes two steps, and the last query of tile i has 32 (i + 1) keys.
            let even_share = (1..=length / 32).map(|i| 2 * 32 * i).sum::<usize>() / blocks;
            t.budget(Cost::Steps, even_share + even_share / 12)?;
        }
    }
    Ok(())
}
