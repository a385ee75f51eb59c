//! There is no default stream to switch. A routine takes its stream, and runs in any.
//!
//! `cargo run -p ch04-streams -- default-stream`

use anyhow::Result;
use common::{Lab, Table};

use crate::loops::{self, Array, Loops, counting};
use crate::stream::{Kind, Stream};

/// Queues a = base + k, and then the search for its extremes, which will be in the array returned.
fn ramp(loops: &Loops, stream: &Stream, a_dev: &mut Array, base: f32) -> Result<Array> {
    let mut range_dev = stream.alloc_zeros(2)?;
    loops.fill(stream, a_dev, base)?;
    loops.add_count(stream, a_dev, 1.0)?;
    loops.extremes(stream, &mut range_dev, a_dev)?;
    Ok(range_dev)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;
    let (null, created) = (Stream::new(lab, Kind::Null)?, Stream::new(lab, Kind::Blocking)?);
    let (mut a_dev, mut b_dev) = (null.alloc_zeros(n)?, created.alloc_zeros(n)?);

    // The second call reuses a. It is in a blocking stream, so it waits for the first.
    let calls = [
        (&null, 1.0, ramp(&loops, &null, &mut a_dev, 1.0)?),
        (&created, 2.0, ramp(&loops, &created, &mut a_dev, 2.0)?),
        (&created, 3.0, ramp(&loops, &created, &mut b_dev, 3.0)?),
    ];

    let mut table = Table::new(["stream", "base", "maximum"]);
    for (stream, base, range_dev) in calls {
        let range = stream.clone_dtoh(&range_dev)?;
        table.row([stream.kind().to_string(), base.to_string(), range[1].to_string()]);
        lab.check_all(format!("the extremes of {base} + k"), &range, [base + 1.0, base + n as f32]);
    }
    println!("{table}");
    lab.check_all("a", &created.clone_dtoh(&a_dev)?, counting(n).map(|k| 2.0 + k));
    lab.check_all("b", &created.clone_dtoh(&b_dev)?, counting(n).map(|k| 3.0 + k));
    Ok(())
}
