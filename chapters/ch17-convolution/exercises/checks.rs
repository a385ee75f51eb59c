use std::collections::VecDeque;

use crate::array::Array;
use crate::prelude::*;

/// Widths and heights, from those below any filter's to some that fill several blocks.
fn pictures() -> impl Iterator<Item = (usize, usize)> {
    RAGGED_2D.into_iter().chain(EXTREME_2D)
}

/// The column and the row of each pixel, in the order of memory.
fn pixels(nx: usize, ny: usize) -> impl Iterator<Item = (i32, i32)> {
    (0..nx * ny).map(move |i| ((i % nx) as i32, (i / nx) as i32))
}

/// The steps across and down to each pixel of a window, row by row.
fn window(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..=radius).flat_map(move |j| (-radius..=radius).map(move |i| (i, j)))
}

/// The pixel nearest to (x, y), in a picture with rows of `nx`.
fn clamped<T: Copy>(picture: &[T], nx: usize, x: i32, y: i32) -> T {
    let clamp = |i: i32, n: usize| (i.max(0) as usize).min(n - 1);
    picture[clamp(y, picture.len() / nx) * nx + clamp(x, nx)]
}

pub fn mirror_edges(t: &mut Trial) -> Result<()> {
    let mirror = |i: i32, n: usize| {
        let place = i.rem_euclid(2 * n as i32) as usize;
        place.min(2 * n - 1 - place)
    };
    for (nx, ny) in pictures() {
        let (input, weights) = (t.random::<f32>(nx * ny)?, t.random::<f32>(25)?);
        let (out, size) = (t.output::<f32>(nx * ny)?, (nx as i32, ny as i32));
        t.launch(cover((nx, ny), (32, 8)), &[&out, &input, &weights, &size.0, &size.1])?;
        let filtered = pixels(nx, ny).map(|(x, y)| {
            let around = window(2).map(|(i, j)| input[mirror(y + j, ny) * nx + mirror(x + i, nx)]);
            around.zip(weights.iter()).map(|(pixel, weight)| pixel * weight).sum()
        });
        t.expect("out", &out, filtered)?;
        t.in_parallel(4 * FEW_STEPS)?;
    }
    Ok(())
}

pub fn halo_cells(t: &mut Trial) -> Result<()> {
    for (nx, ny) in [(16, 16)].into_iter().chain(pictures()) {
        let (input, out) = (t.random::<i32>(nx * ny)?, t.output::<i32>(nx * ny)?);
        t.launch(cover((nx, ny), (16, 16)), &[&out, &input, &(nx as i32), &(ny as i32)])?;
        let sum = |(x, y)| window(1).map(|(i, j)| clamped(&input, nx, x + i, y + j)).sum();
        t.expect("out", &out, pixels(nx, ny).map(sum))?;
        t.in_parallel(FEW_STEPS)?;
    }
    t.at_most(Cost::LoadedSectors, 1600, "the sums should come from a tile that is loaded once")
}

pub fn shrink(t: &mut Trial) -> Result<()> {
    for (nx, ny) in pictures().chain([(256, 64)]) {
        let half = (nx.div_ceil(2), ny.div_ceil(2));
        let (input, out) = (t.random::<i32>(nx * ny)?, t.output::<i32>(half.0 * half.1)?);
        t.launch(cover(half, (32, 8)), &[&out, &input, &(nx as i32), &(ny as i32)])?;
        let sum = |(x, y)| window(2).map(|(i, j)| clamped(&input, nx, 2 * x + i, 2 * y + j)).sum();
        t.expect("out", &out, pixels(half.0, half.1).map(|(x, y): (i32, i32)| sum((x, y))))?;
        t.in_parallel(2 * FEW_STEPS)?;
    }
    t.budget(Cost::LoadedSectors, 10_000)
}

pub fn brightest(t: &mut Trial) -> Result<()> {
    for (nx, ny) in pictures().chain([(128, 64)]) {
        // In the upper half, even the brightest pixel is below zero.
        let values = t.values::<i32>(nx * ny).into_iter().enumerate();
        let input = t.upload(values.map(|(i, v)| if i < nx * ny / 2 { v - 1000 } else { v }))?;
        let (out, config) = (t.output::<i32>(nx * ny)?, cover((nx, ny.div_ceil(8)), (32, 4)));
        t.launch(config, &[&out, &input, &(nx as i32), &(ny as i32)])?;
        let around = |(x, y)| window(2).map(move |(i, j)| (x + i, y + j));
        let most = |at| around(at).map(|(x, y)| clamped(&input, nx, x, y)).fold(i32::MIN, i32::max);
        t.expect("out", &out, pixels(nx, ny).map(most))?;
    }
    t.budget(Cost::Steps, 140)?;
    t.at_most(
        Cost::LocalBytes,
        0,
        "an array has left the registers; unroll the loops that index it",
    )
}

pub fn one_trip(t: &mut Trial) -> Result<()> {
    const ACROSS: [i32; 9] = [1, 2, 4, 7, 9, 6, 3, -1, -2];
    const DOWN: [i32; 9] = [-1, 1, 3, 5, 8, 7, 4, 2, 1];
    for (nx, ny) in pictures().chain([(96, 64)]) {
        // Whole numbers of this size add up exactly in any order.
        let whole = t.values::<i32>(nx * ny);
        let (input, out) = (t.upload(whole.iter().map(|&v| v as f32))?, t.output::<f32>(nx * ny)?);
        t.launch(cover((nx, ny), (32, 32)), &[&out, &input, &(nx as i32), &(ny as i32)])?;
        let filtered = pixels(nx, ny).map(|(x, y)| {
            let weight = |i: i32, j: i32| ACROSS[(i + 4) as usize] * DOWN[(j + 4) as usize];
            let terms = window(4).map(|(i, j)| weight(i, j) * clamped(&whole, nx, x + i, y + j));
            terms.sum::<i32>() as f32
        });
        t.expect("out", &out, filtered)?;
    }
    t.budget(Cost::Steps, 70)
}

pub fn wide_box(t: &mut Trial) -> Result<()> {
    let cases = [(3, 4, 1), (1, 1, 2), (33, 7, 0), (5, 66, 3), (3, 9, 1000), (2, 1500, 20)];
    for (nx, ny, radius) in cases.into_iter().chain([(70, 200, 60)]) {
        let (input, out) = (t.random::<i32>(nx * ny)?, t.output::<i32>(nx * ny)?);
        t.launch(cover(nx, 32), &[&out, &input, &(nx as i32), &(ny as i32), &radius])?;
        let sum = |(x, y)| (-radius..=radius).map(|j: i32| clamped(&input, nx, x, y + j)).sum();
        t.expect("out", &out, pixels(nx, ny).map(|(x, y): (i32, i32)| sum((x, y))))?;
    }
    t.budget(Cost::Steps, 1600)
}

/// Zeros for an answer's own use, which a mismatch does not show.
fn scratch(t: &Trial, len: usize) -> Result<Array<i32>> {
    let mut scratch = t.output(len)?;
    t.lab.stream().memset_zeros(&mut scratch.dev)?;
    Ok(scratch)
}

/// Irregular numbers from 0 up to, but not including, `limit`.
fn below(t: &mut Trial, limit: usize, len: usize) -> Vec<i32> {
    let fractions = t.values::<f64>(len).into_iter().map(|v| (v + 1.0) / 2.0);
    fractions.map(|fraction| (fraction * limit as f64) as i32).collect()
}

/// Where each row starts, and the last one ends, when rows of these lengths are put end to end.
fn starts_of(lengths: impl IntoIterator<Item = usize>) -> Vec<i32> {
    let mut starts = vec![0];
    for length in lengths {
        starts.push(starts[starts.len() - 1] + length as i32);
    }
    starts
}

/// The steps of the latest launch's longest thread, or 0 where they are not judged.
fn steps(t: &Trial) -> Result<usize> {
    Ok(t.spent(Cost::Steps)?.unwrap_or(0))
}

pub fn uneven_rows(t: &mut Trial) -> Result<()> {
    let uneven = |row: usize| match (row % 121, row % 29) {
        (60, _) => 4000 - row / 8,
        (_, 7) => 33 + row % 300,
        _ => row * row % 11,
    };
    let gaps = |row: usize| if (300..700).contains(&row) || row > 990 { 0 } else { row % 3 };
    for (lengths, width, blocks) in [
        (vec![2, 0, 3, 1], 5, 1),
        (vec![1], 1, 2),
        (vec![0, 0, 4099, 0], 4100, 3),
        (Vec::from_iter((0..1000).map(gaps)), 7, 2),
        (Vec::from_iter((0..500).map(uneven)), 4001, 1),
        (Vec::from_iter((0..3000).map(uneven)), 5000, 64),
    ] {
        let (rows, entries) = (lengths.len(), lengths.iter().sum());
        // Each row has a run of the shuffled columns, in ascending order.
        let order = t.permutation(width);
        let columns = lengths.iter().enumerate().flat_map(|(row, &length)| {
            let mut run = Vec::from_iter((0..length).map(|k| order[(37 * row + k) % width] as i32));
            run.sort_unstable();
            run
        });
        let (columns, starts) = (t.upload(columns)?, t.upload(starts_of(lengths))?);
        // Small whole numbers add up exactly in any order.
        let mut small = |len| Vec::from_iter(below(t, 19, len).into_iter().map(|v| v as f32 - 9.0));
        let (values, x) = (small(entries), small(width));
        let (values, x, y) = (t.upload(values)?, t.upload(x)?, t.output::<f32>(rows)?);

        let scratch = scratch(t, 2 * (rows + entries) + 65536)?;
        t.launch_cooperative(
            shape(blocks, 128),
            &[&y, &starts, &columns, &values, &x, &(rows as i32), &scratch],
        )?;
        let product = |k: i32| values[k as usize] * x[columns[k as usize] as usize];
        t.expect("y", &y, starts.windows(2).map(|row| (row[0]..row[1]).map(product).sum()))?;
    }
    t.in_parallel(2000)
}

/// Checks one search of a graph, in which `edges[v]` lists where the edges from v lead.
fn search(t: &mut Trial, edges: &[Vec<i32>], source: usize, blocks: usize) -> Result<()> {
    let (n, starts) = (edges.len(), t.upload(starts_of(edges.iter().map(Vec::len)))?);
    let (targets, distances) = (t.upload(edges.concat())?, t.output::<i32>(n)?);
    let scratch = scratch(t, 8 * n + 2 * targets.len() + 65536)?;
    t.launch_cooperative(
        shape(blocks, 128),
        &[&distances, &starts, &targets, &(n as i32), &(source as i32), &scratch],
    )?;

    let (mut expected, mut queue) = (vec![-1; n], VecDeque::from([(source, 0)]));
    while let Some((v, distance)) = queue.pop_front() {
        if expected[v] == -1 {
            expected[v] = distance;
            queue.extend(edges[v].iter().map(|&to| (to as usize, distance + 1)));
        }
    }
    t.expect("distances", &distances, expected)
}

pub fn breadth_first(t: &mut Trial) -> Result<()> {
    let random = |t: &mut Trial, n, each| Vec::from_iter((0..n).map(|_| below(t, n, each)));
    search(t, &[vec![3], vec![1, 4, 4, 0], vec![1], vec![5], vec![3], vec![]], 1, 1)?;
    search(t, &[vec![0]], 0, 2)?;
    search(t, &[vec![1], vec![]], 1, 2)?;
    // A ring, a hub from which all others are one edge away, and a graph that is not all in reach.
    search(t, &Vec::from_iter((0..300).map(|v| vec![(v + 299) % 300])), 7, 2)?;
    let hub = (0..1500).map(|v| if v == 9 { Vec::from_iter(0..1499) } else { vec![1499] });
    search(t, &Vec::from_iter(hub), 9, 3)?;
    let sparse = random(t, 2001, 2);
    search(t, &sparse, 2000, 3)?;

    // A thicket of edges, from which one long path leads away.
    let mut deep = random(t, 200, 128);
    deep[5].push(255);
    deep.extend((200..256).map(|v| vec![v - 1]));
    search(t, &deep, 0, 2)?;
    let fault = "too few threads do the work, or they look at every edge for each distance";
    t.at_most(Cost::Steps, 7000, fault)?;

    let wide = random(t, 16_384, 8);
    search(t, &wide, 77, 64)?;
    t.in_parallel(1800)
}

/// Checks one choice of the `k` largest, and gives its steps.
fn select(t: &mut Trial, numbers: &[i32], k: usize, blocks: usize) -> Result<usize> {
    let (a, top, scratch) = (t.upload(numbers.to_vec())?, t.output(k)?, scratch(t, 1 << 20)?);
    let (n, config) = (a.len() as i32, shape(blocks, 128));
    t.launch_cooperative(config, &[&top, &a, &n, &(k as i32), &scratch])?;
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable_by(|a, b| b.cmp(a));
    t.expect("top", &top, sorted.into_iter().take(k))?;
    t.expect("a", &a, numbers.iter().copied())?;
    steps(t)
}

pub fn top_k(t: &mut Trial) -> Result<()> {
    let any = |t: &mut Trial, len| {
        Vec::from_iter(t.values::<f64>(len).into_iter().map(|v| (v * 2e9) as i32))
    };
    select(t, &[4, -7, 9, 4, 0, 9, 2], 4, 1)?;
    select(t, &[-5], 1, 2)?;
    select(t, &[i32::MIN, i32::MAX, -1, i32::MIN, 0, i32::MAX], 6, 2)?;
    // All are negative; many are equal; the largest are together at the end; they are a block apart.
    let negative = Vec::from_iter(any(t, 1000).into_iter().map(|v| -1 - v.abs()));
    select(t, &negative, 64, 3)?;
    let repeated = below(t, 40, 777);
    select(t, &repeated, 50, 2)?;
    select(t, &Vec::from_iter(0..1301), 33, 5)?;
    select(t, &Vec::from_iter((0..2500).map(|i| i % 128 * 100 + i / 128)), 17, 1)?;

    let short = any(t, 4096);
    for numbers in [&short, &Vec::from_iter(0..4096), &vec![-3; 4096]] {
        select(t, numbers, 4, 32)?;
        let fault = "too few threads do the work, or each number is compared with all the others";
        t.at_most(Cost::Steps, 3000, fault)?;
    }

    // The long array adds only numbers that are not among the largest, so whatever an answer does
    // with its last few candidates costs the same for both. Its very largest is moved to the end.
    let lesser = Vec::from_iter(any(t, 12_288).into_iter().map(|v| v.min(v / 2)));
    let mut long = [&short[..], &lesser].concat();
    let (largest, last) = ((0..short.len()).max_by_key(|&i| short[i]).unwrap_or(0), long.len() - 1);
    long.swap(largest, last);
    let mut added = |blocks| -> Result<usize> {
        Ok(select(t, &long, 4, blocks)?.saturating_sub(select(t, &short, 4, blocks)?))
    };
    let (few, many) = (added(2)?, added(32)?);
    let fault = format!(
        "more blocks do not share the work: a longer array adds {few} steps to the longest thread \
         of 2 blocks, and {many} to that of 32"
    );
    t.require(2 * many <= few, &fault)
}

/// Checks one distance, and gives its steps.
fn compare(t: &mut Trial, a: &[i32], b: &[i32], blocks: usize) -> Result<usize> {
    let (a, b, distance) = (t.upload(a.to_vec())?, t.upload(b.to_vec())?, t.output::<i32>(1)?);
    let (m, n) = (a.len() as i32, b.len() as i32);
    let scratch = scratch(t, 2 * (a.len() + 64) * (b.len() + 64))?;
    t.launch_cooperative(shape(blocks, 64), &[&distance, &a, &m, &b, &n, &scratch])?;

    let mut row = Vec::from_iter(0..=n);
    for (letter, i) in a.iter().zip(1..) {
        let mut corner = std::mem::replace(&mut row[0], i);
        for j in 1..row.len() {
            let least = (row[j].min(row[j - 1]) + 1).min(corner + i32::from(*letter != b[j - 1]));
            corner = std::mem::replace(&mut row[j], least);
        }
    }
    t.expect("distance", &distance, [row[b.len()]])?;
    steps(t)
}

pub fn edit_distance(t: &mut Trial) -> Result<()> {
    let letters = |word: &str| Vec::from_iter(word.bytes().map(i32::from));
    for (a, b) in [("kitten", "sitting"), ("a", "a"), ("a", "b"), ("warp", "r"), ("ab", "ba")] {
        compare(t, &letters(a), &letters(b), 2)?;
    }
    compare(t, &[0, -1, 256, 7], &[65536, -1, 0, 7], 1)?;
    for (m, n, blocks) in [(1, 150, 2), (200, 3, 1), (64, 128, 3), (193, 140, 2)] {
        let (a, b) = (below(t, 4, m), below(t, 4, n));
        compare(t, &a, &b, blocks)?;
    }
    // The best way starts with 100 deletions, far from the table's diagonal.
    let text = below(t, 26, 350);
    compare(t, &text[..250], &text[100..], 3)?;

    let (a, b) = (below(t, 4, 497), below(t, 4, 510));
    let many = compare(t, &a, &b, 8)?;
    t.in_parallel(100_000)?;
    let one = compare(t, &a, &b, 1)?;
    let fault = format!(
        "more blocks do not share the work: the longest thread takes {one} steps with one block, \
         and {many} with 8"
    );
    t.require(4 * many <= 3 * one, &fault)
}
