//! Sums 32 numbers across a warp in five shuffles, and shows every stage.
//!
//! `cargo run -p ch04-shfl -- shfl`

use anyhow::Result;
use common::{Lab, shape};
use kernels::ch04::SHFL;

const WARP_SIZE: usize = 32;
/// The values themselves, and then one stage for each doubling.
const STAGES: usize = 1 + WARP_SIZE.ilog2() as usize;

type Warp = [i32; WARP_SIZE];

/// At stage s, each lane holds the sum of its aligned group of 2^s lanes.
fn reference(values: &Warp, stage: usize) -> Vec<i32> {
    let groups = values.chunks(1 << stage);
    groups.flat_map(|group| vec![group.iter().sum(); group.len()]).collect()
}

fn butterfly_sum(lab: &Lab, values: &Warp) -> Result<Vec<Warp>> {
    let stream = lab.stream();
    let kernel = lab.kernel(SHFL, "butterfly_sum")?;
    let values_dev = stream.clone_htod(values)?;
    let mut stages_dev = stream.clone_htod(&[[i32::MIN; WARP_SIZE]; STAGES])?;

    let launch = kernel.on(&stream).arg(&values_dev).arg(&mut stages_dev);
    // SAFETY: one warp reads a value for each lane and writes `STAGES` rows.
    unsafe { launch.launch(shape(1, WARP_SIZE)) }?;
    Ok(stream.clone_dtoh(&stages_dev)?)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let counting: Warp = std::array::from_fn(|lane| lane as i32 + 1);
    let stages = butterfly_sum(lab, &counting)?;
    for (stage, sums) in stages.iter().enumerate() {
        let first_lanes: String = sums[..16].iter().map(|sum| format!("{sum:4}")).collect();
        println!("stage {stage}:{first_lanes} ...");
    }
    let lane_0: Vec<i32> = stages.iter().map(|sums| sums[0]).collect();
    lab.check_all("lane 0", &lane_0, [1, 3, 10, 36, 136, 528]);

    // Many pairs of counting numbers have the same sum, which could hide a wrong partner.
    let uneven = counting.map(|t| t * t * t - 1000);
    for (values, stages) in [(counting, stages), (uneven, butterfly_sum(lab, &uneven)?)] {
        for (stage, sums) in stages.iter().enumerate() {
            lab.check_all(format!("stage {stage}"), sums, reference(&values, stage));
        }
    }
    Ok(())
}
