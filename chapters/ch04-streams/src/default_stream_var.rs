//! A buffer remembers the stream that allocated it. A kernel still runs where it is launched.
//!
//! `cargo run -p ch04-streams -- default-stream-var`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, Array, Loops, counting};
use crate::stream::{Kind, Stream};

/// The least and the greatest element, found in the array's own stream.
fn extremes(loops: &Loops, array: &Array) -> Result<Vec<f32>> {
    let stream = array.stream();
    let mut range_dev = stream.alloc_zeros(2)?;
    loops.extremes(stream, &mut range_dev, array)?;
    Ok(stream.clone_dtoh(&range_dev)?)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;
    let (null, owner) = (Stream::new(lab, Kind::Null)?, Stream::new(lab, Kind::Blocking)?);
    let (mut a_dev, mut b_dev) = (owner.alloc_zeros(n)?, owner.alloc_zeros(n)?);

    // The null stream will do only because the owner is a blocking stream. The owner always will.
    for (name, stream) in [("null", &null), ("owning", &owner)] {
        loops.fill(&owner, &mut a_dev, 1.0)?;
        loops.fill(&owner, &mut b_dev, 1.0)?;
        loops.add(stream, &mut a_dev, &b_dev)?;
        loops.add_count(stream, &mut a_dev, 1.0)?;

        let (min_a, max_b) = (extremes(&loops, &a_dev)?[0], extremes(&loops, &b_dev)?[1]);
        println!("a += b + k in the {name} stream: min a = {min_a}, max b = {max_b}");
        lab.check_eq(format!("min a and max b, {name} stream"), (min_a, max_b), (3.0, 1.0));
        let a = a_dev.stream().clone_dtoh(&a_dev)?;
        lab.check_all(format!("a, {name} stream"), &a, counting(n).map(|k| k + 2.0));
    }
    Ok(())
}
