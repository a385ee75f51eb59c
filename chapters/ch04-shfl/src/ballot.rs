//! Three warps vote on which of their values exceed 40. Those lanes then vote on which are even.
//!
//! `cargo run -p ch04-shfl -- ballot`

use anyhow::Result;
use common::{Lab, Table, shape};
use kernels::ch04::BALLOT;

const WARP_SIZE: usize = 32;
const THREADS: i32 = 96;
const THRESHOLD: i32 = 40;

/// One word for each warp, in which bit i is the vote of lane i.
fn reference(values: &[i32], vote: impl Fn(i32) -> bool) -> Vec<u32> {
    let ballot = |warp: &[i32]| warp.iter().rfold(0, |bits, &v| bits << 1 | u32::from(vote(v)));
    values.chunks(WARP_SIZE).map(ballot).collect()
}

/// The first and the second ballot of each warp.
fn vote_twice(lab: &Lab, values: &[i32]) -> Result<(Vec<u32>, Vec<u32>)> {
    let stream = lab.stream();
    let kernel = lab.kernel(BALLOT, "vote_twice")?;
    let values_dev = stream.clone_htod(values)?;
    let unwritten = vec![0xdead_beef_u32; values.len().div_ceil(WARP_SIZE)];
    let mut above_dev = stream.clone_htod(&unwritten)?;
    let mut even_dev = stream.clone_htod(&unwritten)?;

    let launch = kernel.on(&stream).arg(&values_dev).arg(&THRESHOLD);
    // SAFETY: there is a value for each thread, and a word for each warp in both outputs.
    unsafe { launch.arg(&mut above_dev).arg(&mut even_dev).launch(shape(1, values.len())) }?;
    Ok((stream.clone_dtoh(&above_dev)?, stream.clone_dtoh(&even_dev)?))
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let counting: Vec<i32> = (1..=THREADS).collect();
    let (above, even) = vote_twice(lab, &counting)?;

    let mut table = Table::new(["warp", "t > 40, lane 0 last", "and t is even"]);
    for (warp, (above, even)) in above.iter().zip(&even).enumerate() {
        table.row([warp.to_string(), format!("{above:#034b}"), format!("{even:#034b}")]);
    }
    println!("{table}");
    lab.check_all("first ballot", &above, [0, 0xffff_ff00, 0xffff_ffff]);
    lab.check_all("second ballot", &even, [0, 0xaaaa_aa00, 0xaaaa_aaaa]);

    // Here the members of the second vote are scattered over each warp.
    let scattered: Vec<i32> = counting.iter().map(|t| t * 37 % 97).collect();
    let (above, even) = vote_twice(lab, &scattered)?;
    lab.check_all("first scattered ballot", &above, reference(&scattered, |v| v > THRESHOLD));
    let expected = reference(&scattered, |v| v > THRESHOLD && v % 2 == 0);
    lab.check_all("second scattered ballot", &even, expected);
    Ok(())
}
