//! An event marks a point in a stream. The host can wait for it, and so can another stream.
//!
//! `cargo run -p ch04-streams -- event-sync`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, counting, filled};
use crate::stream::{Kind, Stream};
use crate::timeline::Timeline;

#[derive(Debug)]
enum Waiter {
    Host,
    Stream,
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;
    let (first, second) = (Stream::new(lab, Kind::Blocking)?, Stream::new(lab, Kind::Blocking)?);

    for waiter in [Waiter::Host, Waiter::Stream] {
        let array = || filled(lab, n, f32::NAN);
        let (mut a_dev, mut b_dev, mut c_dev) = (array()?, array()?, array()?);

        let mut timeline = Timeline::new(lab)?;
        timeline.note("a = k", &first, |s| loops.count(s, &mut a_dev))?;
        let a_is_ready = first.record_event(None)?;
        timeline.note("b = a + 1", &first, |s| loops.offset(s, &mut b_dev, &a_dev, 1.0))?;

        // c needs a but not b. Waiting for the whole of the first stream would be too much.
        match waiter {
            _ if lab.flag("no-wait") => {}
            Waiter::Host => a_is_ready.synchronize()?,
            Waiter::Stream => second.wait(&a_is_ready)?,
        }
        timeline.note("c = a + 2", &second, |s| loops.offset(s, &mut c_dev, &a_dev, 2.0))?;

        let (b, c) = (first.clone_dtoh(&b_dev)?, second.clone_dtoh(&c_dev)?);
        lab.check_all(format!("{waiter:?} waits: b"), &b, counting(n).map(|k| k + 1.0));
        lab.check_all(format!("{waiter:?} waits: c"), &c, counting(n).map(|k| k + 2.0));

        println!("{waiter:?} waits");
        timeline.check_steps(lab, &[1, 2, 2])?;
        let ran = timeline.draw(lab)?;
        lab.check("c follows a", ran[0].precedes(ran[2]));
    }
    Ok(())
}
