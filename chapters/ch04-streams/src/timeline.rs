//! When each piece of work ran, from an event on each side of it.

use anyhow::Result;
use common::{Lab, Mark, Table, cell};
use cudarc::driver::CudaEvent;
use cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;

use crate::stream::{Kind, Stream};

/// The width of the picture, in characters.
const COLUMNS: f32 = 40.0;

pub struct Timeline {
    start: Mark,
    /// Work that has been queued, with its name and the kind of its stream.
    work: Vec<(String, Kind, [CudaEvent; 2])>,
}

/// When some work ran, in milliseconds after the first work started.
#[derive(Clone, Copy)]
pub struct Interval {
    start: f32,
    end: f32,
}

impl Interval {
    pub fn precedes(self, other: Self) -> bool {
        self.end <= other.start
    }
}

impl Timeline {
    pub fn new(lab: &Lab) -> Result<Self> {
        Ok(Self { start: lab.mark()?, work: Vec::new() })
    }

    /// Notes what `work` queues on `stream`. The events order nothing that the work does not.
    pub fn note(
        &mut self,
        name: impl Into<String>,
        stream: &Stream,
        work: impl FnOnce(&Stream) -> Result<()>,
    ) -> Result<()> {
        let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        work(stream)?;
        let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        self.work.push((name.into(), stream.kind(), [start, end]));
        Ok(())
    }

    /// Checks the step at which each piece of work can run. Pieces with the same step may overlap.
    /// A GPU need not overlap them, but the emulator knows whether anything makes one wait.
    pub fn check_steps(&self, lab: &mut Lab, expected: &[usize]) -> Result<()> {
        if let Some(steps) = lab.steps_since(self.start)? {
            lab.check_eq("the steps of the timeline", &steps[..self.work.len()], expected);
        }
        Ok(())
    }

    /// Waits for all the work, draws it, and gives its intervals in the order of queueing.
    pub fn draw(self, lab: &Lab) -> Result<Vec<Interval>> {
        let Some((.., [origin, _])) = self.work.first() else { return Ok(Vec::new()) };
        let mut intervals = Vec::new();
        for (.., [start, end]) in &self.work {
            let (start, end) = (origin.elapsed_ms(start)?, origin.elapsed_ms(end)?);
            intervals.push(Interval { start, end });
        }

        let last = intervals.iter().map(|interval| interval.end).fold(0.0, f32::max);
        let column = |ms: f32| (COLUMNS * ms / last).round() as usize;
        let mut table =
            Table::new(["work", "stream", "ms", lab.by_device("", "emulated timeline")]);
        for ((name, kind, _), &Interval { start, end }) in self.work.iter().zip(&intervals) {
            let length = column(end).saturating_sub(column(start)).max(1);
            let bar = " ".repeat(column(start)) + &"█".repeat(length);
            let gpu_ms = lab.by_device(Some(f64::from(end - start)), None);
            table.row([name, &kind.to_string(), &cell(gpu_ms, 2), &bar]);
        }
        println!("{table}\n");
        Ok(intervals)
    }
}
