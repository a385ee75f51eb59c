use std::cmp::Ordering;

use cudarc::driver::DevicePtr;

use crate::prelude::*;

/// The emulator serves atomics in the order of their threads, so the results would not show this.
const BY_LUCK: &str = "do without atomics: on a GPU, threads get their turns at one in any order";

/// What `bins` should hold once `values` have been counted into it.
fn counted(bins: &[u32], values: &[u32]) -> Vec<u32> {
    let mut bins = bins.to_vec();
    values.iter().for_each(|&value| bins[value as usize] += 1);
    bins
}

pub fn many_bins(t: &mut Trial) -> Result<()> {
    let irregular = ANY_GRID.map(|(n, blocks)| (t.values::<u32>(n), blocks));
    let every_bin = Vec::from_iter((0..30_000).map(|i| i % 1000));
    for (values, blocks) in irregular.into_iter().chain([(vec![999; 3000], 2), (every_bin, 4)]) {
        let (n, input, bins) = (values.len(), t.upload(values)?, t.random::<u32>(1000)?);
        t.launch(shape(blocks, 256), &[&bins, &input, &n])?;
        t.expect("bins", &bins, counted(&bins, &input))?;
        t.in_parallel(FEW_STEPS + 4 * n.div_ceil(blocks * 256))?;
        let fault = "each block should count in shared memory, and add only its own counts";
        t.at_most(Cost::GlobalAtomics, 1024 * blocks, fault)?;
    }
    Ok(())
}

pub fn long_runs(t: &mut Trial) -> Result<()> {
    const BINS: u32 = 100_000;
    // The factor spreads the values over all the bins, and keeps different ones apart.
    let spread = |value: u32| BINS - 1 - value * 7919 % BINS;
    let mut inputs = Vec::from(RAGGED.map(|n| Vec::from_iter(t.values(n).into_iter().map(spread))));
    // A value comes back after another, and the first bin and the last are both in use.
    inputs.push(t.values::<u32>(999).iter().map(|x| x % 2 * (BINS - 1)).collect());
    let run = |x: u32| std::iter::repeat_n(spread(x), 50 + x as usize / 4);
    inputs.push(t.values(200).into_iter().flat_map(run).collect());

    for values in &inputs {
        let (n, input) = (values.len(), t.upload(values.iter().copied())?);
        let bins = t.random::<u32>(BINS as usize)?;
        t.launch(cover(n.div_ceil(16), 128), &[&bins, &input, &n])?;
        t.expect("bins", &bins, counted(&bins, &input))?;
        t.in_parallel(8 * FEW_STEPS)?;
    }
    t.budget(Cost::GlobalAtomics, inputs[inputs.len() - 1].len() / 8)
}

pub fn restart_sums(t: &mut Trial) -> Result<()> {
    // Heads are common, rare, everywhere and nowhere. They are marked by any number but 0.
    let mixed = RAGGED.map(|n| (n, 300));
    for (n, in_1000) in mixed.into_iter().chain([(2000, 40), (70, 1000), (70, 0)]) {
        let marks = t.values::<u32>(n).into_iter().map(|x| if x < in_1000 { x + 1 } else { 0 });
        let (is_head, a) = (t.upload(marks)?, t.random::<i32>(n)?);
        t.launch(cover(n, 128), &[&a, &is_head, &n])?;
        let head = |i| (0..=i).rfind(|&k| k % 32 == 0 || is_head[k] != 0).unwrap_or(0);
        t.expect("a", &a, (0..n).map(|i| a[head(i)..=i].iter().sum()))?;

        let (warps, fault) = (4 * n.div_ceil(128), "the sums should pass from lane to lane");
        t.at_most(Cost::SharedRequests, 0, fault)?;
        t.at_most(Cost::Requests, 6 * warps, fault)?;
        t.at_most(Cost::ShufflesAndVotes, 16 * warps, "the elements are not added in rounds")?;
    }
    Ok(())
}

pub fn silent_tile(t: &mut Trial) -> Result<()> {
    // The sums come to 0 in two ways, and pass through the values that might stand in for it.
    let edges = [vec![0, 0, 5, 0, 7], vec![1, u32::MAX - 1, 1, 1 << 31, 1 << 30, 1 << 30, 3]];
    for values in edges.into_iter().chain([t.values(1), t.values(200)]) {
        let (n, input) = (values.len(), t.upload(values)?);
        let (out, stream) = (t.output::<u32>(n)?, t.lab.stream());
        let board = stream.alloc_zeros::<u64>(n)?;
        let (board, _using) = board.device_ptr(&stream);
        t.launch(shape(n, 1), &[&out, &input, &t.upload([0u32])?, &board])?;
        let sum = |i: usize| input[..=i].iter().fold(0u32, |sum, &x| sum.wrapping_add(x));
        t.expect("out", &out, (0..n).map(sum))?;
    }
    t.at_most(Cost::Requests, 12 * 200, "each tile should get its sum from the tile before")
}

pub fn merge_pairs(t: &mut Trial) -> Result<()> {
    let mut sorted = |n, kinds: i32| {
        let mut keys = Vec::from_iter(t.values::<i32>(n).iter().map(|x| x % kinds));
        keys.sort();
        keys
    };
    let (low, high) = (vec![i32::MIN; 300], vec![i32::MAX; 41]);
    let cases = [
        (vec![1, 4, 4], vec![2, 4]),
        (sorted(1, 1000), sorted(700, 1000)),
        (sorted(700, 1000), sorted(1, 1000)),
        (sorted(333, 3), sorted(257, 3)),
        (sorted(900, 1), sorted(1100, 1)),
        (low.clone(), high.clone()),
        (high.clone(), low.clone()),
        ([&low[..], &high].concat(), [&low[..], &high].concat()),
        (sorted(5003, 1000), sorted(7344, 1000)),
    ];
    for (a, b) in cases {
        let (keys, a, b) = ([&a[..], &b].concat(), t.upload(a)?, t.upload(b)?);
        let (n, a_len, b_len) = (keys.len(), a.len() as u32, b.len() as u32);
        let (out, from) = (t.output::<i32>(n)?, t.output::<u32>(n)?);
        t.launch(cover(n, 128), &[&out, &from, &a, &a_len, &b, &b_len])?;
        let mut order = Vec::from_iter(0..n as u32);
        order.sort_by_key(|&i| keys[i as usize]);
        t.expect("out", &out, order.iter().map(|&i| keys[i as usize]))?;
        t.expect("from", &from, order)?;
        t.at_most(Cost::Atomics, 0, BY_LUCK)?;
        t.in_parallel(100)?;
    }
    Ok(())
}

/// The keys that the answer gives to `scores`.
fn keys_of(t: &mut Trial, scores: &[f32]) -> Result<Vec<u32>> {
    let n = scores.len();
    let (keys, scores) = (t.output::<u32>(n)?, t.upload(scores.iter().copied())?);
    t.launch(cover(n, 128), &[&keys, &scores, &n])?;
    t.at_most(Cost::Steps, FEW_STEPS, "each thread should make one key, from one score")?;
    Ok(t.lab.stream().clone_dtoh(&keys.dev)?)
}

pub fn best_first(t: &mut Trial) -> Result<()> {
    let (tiny, nans) = (f32::from_bits(1), [0x7fc0_0000, 0x7f80_0001, 0x7fff_ffff]);
    let mut scores = vec![2.5, 1.0, 1f32.next_up(), 0.0, tiny, f32::MAX, f32::INFINITY];
    scores.extend(nans.map(f32::from_bits));
    scores.extend(t.values::<f32>(291).iter().map(|x| (80.0 * x).exp()));
    let scores = Vec::from_iter(scores.iter().flat_map(|&score| [score, -score]));

    let keys = keys_of(t, &scores)?;
    for (i, j) in (0..scores.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let (x, y) = (scores[i], scores[j]);
        let order = y.partial_cmp(&x).unwrap_or(x.is_nan().cmp(&y.is_nan()));
        if keys[i].cmp(&keys[j]) != order {
            let (of_x, of_y) = (keys[i], keys[j]);
            let relation = match order {
                Ordering::Less => "a lower key than",
                Ordering::Equal => "the same key as",
                Ordering::Greater => "a higher key than",
            };
            anyhow::bail!(
                "{x:?} should have {relation} {y:?}, but they have {of_x:#010x} and {of_y:#010x}"
            );
        }
    }
    let alone = keys_of(t, &scores[3..4])?;
    t.claim("a score has the same key in any array", alone[0] == keys[3])
}

pub fn sort_warps(t: &mut Trial) -> Result<()> {
    // The factor spreads them over the whole range of the type.
    let irregular =
        RAGGED.map(|n| Vec::from_iter(t.values::<u32>(n).iter().map(|x| x * 4_294_961)));
    let one_digit = [0, 15].map(|digit| Vec::from_iter((0..45).map(|i| !i << 4 | digit)));
    for values in irregular.into_iter().chain(one_digit) {
        let (n, mut sorted) = (values.len(), values.clone());
        let keys = t.upload(values)?;
        t.launch(cover(n, 128), &[&keys, &n])?;
        sorted.chunks_mut(32).for_each(|warp| warp.sort_by_key(|key| key % 16));
        t.expect("keys", &keys, sorted)?;
        t.at_most(Cost::Atomics, 0, BY_LUCK)?;
        t.at_most(Cost::Steps, 28, "a vote can ask all 32 lanes about one bit in a single step")?;
    }
    Ok(())
}

pub fn stage_keys(t: &mut Trial) -> Result<()> {
    const TILE: usize = 1024;
    for n in [6, 1, 257, TILE, TILE + 1, 12_347] {
        let keys = t.random::<u32>(n)?;
        let mut order = Vec::from_iter(0..n);
        order.sort_by_key(|&i| keys[i] % 16);
        let (mut places, tiles) = (vec![0; n], n.div_ceil(TILE));
        let (mut next, mut shifts) = (vec![0; tiles], vec![0; 16 * tiles]);
        for (place, &i) in (0..).zip(&order) {
            let tile = i / TILE;
            places[i] = next[tile] as u32;
            shifts[16 * tile + keys[i] as usize % 16] = place - next[tile];
            next[tile] += 1;
        }
        let (out, places, shifts) =
            (t.output::<u32>(n)?, t.upload(places)?, t.upload::<i32>(shifts)?);
        t.launch(shape(tiles, 256), &[&out, &keys, &places, &shifts, &(n as u32)])?;
        t.expect("out", &out, order.iter().map(|&i| keys[i]))?;
        t.in_parallel(2 * FEW_STEPS)?;
    }
    t.budget(Cost::Sectors, 12_347 * 55 / 100)
}
