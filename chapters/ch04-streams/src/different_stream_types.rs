//! A kernel in each kind of stream, followed by an unrelated upload in the null stream.
//!
//! `cargo run -p ch04-streams -- different-stream-types`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, counting, filled};
use crate::stream::Kind::{Blocking, NonBlocking, Null};
use crate::stream::Stream;
use crate::timeline::Timeline;

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;
    let null = Stream::new(lab, Null)?;
    let a: Vec<f32> = counting(n).map(|k| -k).collect();

    for kind in [Null, Blocking, NonBlocking] {
        let stream = Stream::new(lab, kind)?;
        let (mut a_dev, mut b_dev) = (filled(lab, n, f32::NAN)?, filled(lab, n, f32::NAN)?);

        let mut timeline = Timeline::new(lab)?;
        timeline.note("b = k", &stream, |s| loops.count(s, &mut b_dev))?;
        timeline.note("upload a", &null, |s| Ok(s.memcpy_htod(&a, &mut a_dev)?))?;

        // What frees the upload from the kernel also frees the download of the kernel's result.
        if kind == NonBlocking && !lab.flag("no-wait") {
            stream.synchronize()?;
        }
        lab.check_all(format!("b, {kind}"), &null.clone_dtoh(&b_dev)?, counting(n));
        lab.check_all(format!("a, {kind}"), &null.clone_dtoh(&a_dev)?, &a);

        timeline.check_steps(lab, if kind == NonBlocking { &[1, 1] } else { &[1, 2] })?;
        let ran = timeline.draw(lab)?;
        if kind != NonBlocking {
            lab.check(format!("the upload follows the {kind} stream"), ran[0].precedes(ran[1]));
        }
    }
    Ok(())
}
