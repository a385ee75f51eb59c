//! Two independent kernels, placed three ways. Only streams of their own let them overlap.
//!
//! `cargo run -p ch04-streams -- two-kernels`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, counting, filled};
use crate::stream::Kind::{Blocking, Null};
use crate::stream::Stream;
use crate::timeline::Timeline;

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;
    let null = lab.stream();

    for (one, other) in [(Null, Null), (Blocking, Null), (Blocking, Blocking)] {
        let (first, second) = (Stream::new(lab, one)?, Stream::new(lab, other)?);
        let (mut a_dev, mut b_dev) = (filled(lab, n, 1.0)?, filled(lab, n, 1.0)?);

        let mut timeline = Timeline::new(lab)?;
        timeline.note("a += k", &first, |s| loops.add_count(s, &mut a_dev, 1.0))?;
        timeline.note("b -= k", &second, |s| loops.add_count(s, &mut b_dev, -1.0))?;

        // These copies are in the null stream, so they wait for every blocking stream.
        let (a, b) = (null.clone_dtoh(&a_dev)?, null.clone_dtoh(&b_dev)?);
        lab.check_all(format!("a, {one} and {other}"), &a, counting(n).map(|k| 1.0 + k));
        lab.check_all(format!("b, {one} and {other}"), &b, counting(n).map(|k| 1.0 - k));

        timeline.check_steps(lab, if other == Null { &[1, 2] } else { &[1, 1] })?;
        let ran = timeline.draw(lab)?;
        if other == Null {
            lab.check(format!("a {one} stream holds up the null stream"), ran[0].precedes(ran[1]));
        }
    }
    Ok(())
}
