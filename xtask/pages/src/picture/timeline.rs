//! A row for each stream, with each operation as early as its waits allow. Widths are not times.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use emulator::trace::{Operation, Page};

use super::Picture;
use super::canvas::{Canvas, MARGIN, WIDTH, shortened};

const MOST_COLUMNS: usize = 16;
const ROW: f32 = 50.0;
const BOX: f32 = 28.0;

/// For each operation, all those that have to end before it starts.
type Predecessors = BTreeMap<u64, BTreeSet<u64>>;

pub fn draw(picture: &Picture, page: &Page) -> Result<String> {
    let run = page.runs.iter().find(|run| !run.operations.is_empty());
    let mut all = Vec::from_iter(&run.context("the run queued no work")?.operations);
    all.sort_by_key(|operation| operation.id);
    let mut shown = all.clone();
    shown.retain(|it| {
        !picture.without.iter().any(|name| [&*it.name, name_of(it).0].contains(&&**name))
    });
    let listing =
        || Vec::from_iter((1..).zip(&shown).map(|(n, it)| format!("{n} {}", name_of(it).0)));
    let [first, last] = picture.operations.unwrap_or([1, shown.len()]);
    let chosen = shown.get(first.wrapping_sub(1)..last);
    let chosen = chosen.with_context(|| format!("the operations are {}", listing().join(", ")))?;

    let (earlier, mut columns) = (predecessors(&all), HashMap::<u64, usize>::new());
    for operation in chosen {
        let before = earlier[&operation.id].iter().filter_map(|id| columns.get(id));
        columns.insert(operation.id, before.max().map_or(0, |column| column + 1));
    }
    let count = columns.values().max().map_or(0, |last| last + 1);
    ensure!(count <= MOST_COLUMNS, "too long; choose `operations` from {}", listing().join(", "));

    let streams = Vec::from_iter(BTreeSet::from_iter(chosen.iter().map(|it| it.stream)));
    let has_devices = streams.iter().any(|&(device, _)| device > 0);
    let left = if has_devices { 178.0 } else { 118.0 };
    let pitch = ((WIDTH - MARGIN - left) / count as f32).min(150.0);
    let gap = (0.15 * pitch).min(16.0);
    let corner = |operation: &Operation| {
        let row = streams.iter().position(|&stream| stream == operation.stream).unwrap_or(0);
        (left + pitch * columns[&operation.id] as f32, MARGIN + ROW * row as f32)
    };

    let mut canvas = Canvas::default();
    for (row, (device, stream)) in streams.iter().enumerate() {
        let y = MARGIN + ROW * row as f32 + BOX / 2.0;
        let name = if *stream == 0 { "default stream".into() } else { format!("stream {stream}") };
        let name = if has_devices { format!("device {device}, {name}") } else { name };
        canvas.text("end dim", (left - 10.0, y + 4.0), name);
        canvas.line("faint", &[(left, y), (WIDTH - MARGIN, y)]);
    }
    for operation in chosen {
        let ((x, y), (name, class)) = (corner(operation), name_of(operation));
        canvas.rounded(class, (x, y), (pitch - gap, BOX), 4.0);
        let name = shortened(name, ((pitch - gap - 2.0) / 5.5) as usize);
        canvas.fitted("", (x + (pitch - gap) / 2.0, y + BOX / 2.0), pitch - gap, name);
    }
    for operation in chosen {
        for other in direct_waits(operation, chosen, &earlier) {
            let (from, to) = (corner(other), corner(operation));
            canvas.arrow((from.0 + pitch - gap, from.1 + BOX / 2.0), (to.0, to.1 + BOX / 2.0));
        }
    }
    let y = MARGIN + ROW * streams.len() as f32;
    let note = "Time runs to the right, and work in one column may overlap. An arrow is a wait.";
    canvas.text("small dim", (left, y), note);
    Ok(canvas.finish("The work of each stream", y))
}

/// Those of the `chosen` operations on other streams that `operation` waits for. A wait that follows
/// from other waits is left out.
fn direct_waits<'a>(
    operation: &Operation,
    chosen: &[&'a Operation],
    earlier: &Predecessors,
) -> Vec<&'a Operation> {
    let follows = |later: &Operation, other: &Operation| earlier[&later.id].contains(&other.id);
    let before = || chosen.iter().copied().filter(|other| follows(operation, other));
    let is_direct = |it: &Operation| !before().any(|between| follows(between, it));
    before().filter(|it| it.stream != operation.stream && is_direct(it)).collect()
}

fn predecessors(operations: &[&Operation]) -> Predecessors {
    let (mut all, mut latest) = (Predecessors::new(), HashMap::new());
    for operation in operations {
        let direct =
            operation.after.iter().copied().chain(latest.insert(operation.stream, operation.id));
        let with_theirs =
            direct.flat_map(|id| all.get(&id).into_iter().flatten().copied().chain([id]));
        all.insert(operation.id, with_theirs.collect());
    }
    all
}

/// An operation's name as the lessons use it, and its colour.
fn name_of(operation: &Operation) -> (&str, &'static str) {
    match &*operation.name {
        "copy from host to device" => ("upload", "blue"),
        "copy from device to host" => ("download", "orange"),
        name if name.starts_with("copy ") => ("copy", "purple"),
        name @ ("memset" | "free") => (name, "box"),
        name => (name, "green"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_passes_through_streams_and_waits() {
        let operation = |id, stream, after: &[u64]| Operation {
            id,
            stream: (0, stream),
            name: "k".into(),
            after: after.into(),
        };
        let all = [
            operation(1, 1, &[]),
            operation(2, 1, &[]),
            operation(3, 2, &[]),
            operation(4, 2, &[2]),
        ];
        let earlier = predecessors(&Vec::from_iter(&all));
        assert_eq!([&earlier[&3], &earlier[&4]], [&BTreeSet::new(), &BTreeSet::from([1, 2, 3])]);
    }
}
