//! The host waits for one stream, so that another may use its result. A third carries on.
//!
//! `cargo run -p ch04-streams -- stream-sync`

use anyhow::Result;
use common::Lab;
use common::Tolerance::Ulps;

use crate::loops::{self, counting, filled};
use crate::stream::{Kind, Stream};
use crate::timeline::Timeline;

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;
    let (stream, array) = (|| Stream::new(lab, Kind::Blocking), || filled(lab, n, f32::NAN));
    let (first, second, third) = (stream()?, stream()?, stream()?);
    let (mut a_dev, mut b_dev, mut c_dev) = (array()?, array()?, array()?);

    let mut timeline = Timeline::new(lab)?;
    timeline.note("a = k", &first, |s| loops.count(s, &mut a_dev))?;
    timeline.note("b = k", &second, |s| loops.count(s, &mut b_dev))?;
    timeline.note("c = 1 / k", &third, |s| loops.reciprocals(s, &mut c_dev))?;

    // The sum needs a and b. It is in b's stream, so only a has to be waited for.
    if !lab.flag("no-wait") {
        first.synchronize()?;
    }
    timeline.note("a += b", &second, |s| loops.add(s, &mut a_dev, &b_dev))?;

    let (a, c) = (second.clone_dtoh(&a_dev)?, third.clone_dtoh(&c_dev)?);
    lab.check_all("a", &a, counting(n).map(|k| 2.0 * k));
    lab.check_all_close("c", &c, counting(n).map(f32::recip), Ulps(1));

    timeline.check_steps(lab, &[1, 1, 1, 2])?;
    let ran = timeline.draw(lab)?;
    lab.check("the sum follows a and b", ran[0].precedes(ran[3]) && ran[1].precedes(ran[3]));
    Ok(())
}
