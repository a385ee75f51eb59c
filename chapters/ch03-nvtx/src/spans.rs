//! Finished ranges: their picture, and the checks on their shape.

use std::thread;
use std::time::{Duration, Instant};

use common::{Lab, Table, cell};

/// How long one piece of work takes.
const STEP: Duration = Duration::from_millis(10);

/// The width of the picture, in characters.
const COLUMNS: f64 = 48.0;

/// Stands for something worth profiling.
pub fn work() {
    thread::sleep(STEP);
}

/// A range that has ended.
pub struct Span {
    pub name: String,
    pub start: Instant,
    pub end: Instant,
}

impl Span {
    /// How many of `spans` this one lies in, counting itself.
    pub fn depth(&self, spans: &[Span]) -> usize {
        spans.iter().filter(|outer| outer.start <= self.start && self.end <= outer.end).count()
    }

    /// Checks that the range is long enough to hold so many pieces of work.
    pub fn check_holds(&self, lab: &mut Lab, steps: u32) {
        let least = steps * STEP;
        lab.check(format!("`{}` lasts {least:?}", self.name), self.end - self.start >= least);
    }
}

/// Prints a bar for each span, as a profiler would.
pub fn draw(spans: &[Span]) {
    let (Some(first), Some(end)) = (spans.first(), spans.iter().map(|span| span.end).max()) else {
        return;
    };
    let fraction = |time: Instant| (time - first.start).div_duration_f64(end - first.start);
    let column = |time| (COLUMNS * fraction(time)).round() as usize;

    let mut table = Table::new(["range", "ms", ""]);
    for span in spans {
        let name = "  ".repeat(span.depth(spans) - 1) + &span.name;
        let (left, right) = (column(span.start), column(span.end));
        let ms = 1e3 * (span.end - span.start).as_secs_f64();
        table.row([name, cell(ms, 0), format!("{:>right$}", "█".repeat(right - left))]);
    }
    println!("{table}");
}

/// Checks for one range around four others, which follow each other and each hold one step.
pub fn check_four_in_one(lab: &mut Lab, spans: &[Span]) {
    let shape: Vec<_> = spans.iter().map(|span| (span.name.as_str(), span.depth(spans))).collect();
    let expected = [("all steps", 1), ("step 1", 2), ("step 2", 2), ("step 3", 2), ("step 4", 2)];
    lab.check_all("the names and depths", &shape, expected);

    let [outer, steps @ ..] = spans else { return };
    outer.check_holds(lab, 4);
    steps.iter().for_each(|step| step.check_holds(lab, 1));
    lab.check("the steps are disjoint", steps.is_sorted_by(|one, next| one.end <= next.start));
}
