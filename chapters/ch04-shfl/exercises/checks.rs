use crate::prelude::*;

/// Leaves the lanes of each warp no way through memory to learn of one another's elements.
fn not_through_memory(t: &Trial, warps: usize, fault: &str) -> Result<()> {
    t.at_most(Cost::Requests, 5 * warps, fault)?;
    t.at_most(Cost::Sectors, 24 * warps, fault)?;
    t.at_most(Cost::SharedRequests, 4 * warps, fault)?;
    t.at_most(Cost::Atomics, 2 * warps, fault)?;
    t.in_parallel(2 * FEW_STEPS)
}

pub fn warp_max(t: &mut Trial) -> Result<()> {
    let shifts = [0, -1000, i32::MIN + 999, i32::MAX - 999];
    for (n, shift) in shifts.into_iter().flat_map(|shift| RAGGED.map(|n| (n, shift))) {
        let (values, warps) = (t.values::<i32>(n), n.div_ceil(32));
        let (input, out) = (t.upload(values.iter().map(|x| x + shift))?, t.output(warps)?);
        t.launch(cover(n, 128), &[&out, &input, &n])?;
        t.expect("out", &out, input.chunks(32).filter_map(|warp| warp.iter().copied().max()))?;
        if n >= 1000 {
            let fault = "the lanes should pass their values to one another with shuffles";
            t.at_least(Cost::Shuffles, n / 32, fault)?;
            not_through_memory(t, warps, fault)?;
        }
    }
    let (input, out) = (t.upload([i32::MIN; 33])?, t.output(2)?);
    t.launch(shape(1, 128), &[&out, &input, &33usize])?;
    t.expect("out", &out, [i32::MIN; 2])
}

pub fn rank_in_warp(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let values = t.with_uniform_warps(n);
        let (input, rank) = (t.upload(values)?, t.output(n)?);
        t.launch(cover(n, 128), &[&rank, &input, &n])?;
        let before = |i: usize| input[i - i % 32..i].iter().filter(|&&x| x > 0).count() as i32;
        t.expect("rank", &rank, (0..n).map(|i| if input[i] > 0 { before(i) } else { -1 }))?;
        if n >= 1000 {
            let fault = "the lanes should learn of one another's elements from a vote";
            // The two warps with no positive element need no vote.
            t.at_least(Cost::ShufflesAndVotes, n / 32 - 2, fault)?;
            not_through_memory(t, n.div_ceil(32), fault)?;
        }
        // Spare threads may leave before the vote. In full blocks there are none.
        if n % 128 == 0 {
            t.at_most(Cost::AbsentLanes, 0, "a mask still names lanes that never make the call")?;
        }
    }
    // The emulator keeps a branch's lanes together, so running such an answer does not show it up.
    let asks_who_is_here = t.code.contains("activemask");
    t.require(!asks_who_is_here, "they depend on __activemask(), which may miss lanes")
}
