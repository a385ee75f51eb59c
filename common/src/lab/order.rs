//! What the program has queued, and what waits for what. Only the emulator keeps such a list.

use std::collections::HashMap;

use anyhow::Result;

use crate::Lab;

/// A point in the program, from which [`Lab::steps_since`] counts.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

impl Lab {
    /// Marks this point between the copies, launches and library calls that the program queues.
    pub fn mark(&self) -> Result<Mark> {
        Ok(Mark(self.read_report(|report| report.operations.len())?.unwrap_or(0)))
    }

    /// The name of each operation that was queued between two marks. `None` on a GPU.
    pub fn queued_between(&self, start: Mark, end: Mark) -> Result<Option<Vec<String>>> {
        self.read_report(|report| {
            report.operations[start.0..end.0].iter().map(|queued| queued.name.clone()).collect()
        })
    }

    /// For each operation since `mark`, the earliest step at which it can run, counted from 1.
    /// Those that have the same step may overlap. `None` on a GPU.
    pub fn steps_since(&self, mark: Mark) -> Result<Option<Vec<usize>>> {
        self.read_report(|report| {
            let mut steps: HashMap<u64, usize> = HashMap::new();
            let operations = report.operations[mark.0..].iter().map(|operation| {
                let awaited = operation.after.iter().filter_map(|id| steps.get(id));
                let step = 1 + awaited.max().unwrap_or(&0);
                steps.insert(operation.id, step);
                step
            });
            operations.collect()
        })
    }
}
