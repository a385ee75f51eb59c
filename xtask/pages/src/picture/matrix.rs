//! Each buffer as a matrix, once for the cells that are read and once for those that are written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Result, ensure};
use emulator::trace::{Buffer, Kind, Space};

use super::canvas::{COLOURS, Canvas, MARGIN, Point, WIDTH};
use super::moments::{Access, Scene, Touch, WARP, colour, element_bytes, per_sector, verb};
use super::{Label, count};

/// A side of at most this many cells is shown whole.
const SHORT: u64 = 16;
const LONGEST: u64 = 140;
const GAP: f32 = 22.0;
const CAPTION: f32 = 38.0;

/// All accesses of one kind to one buffer.
struct Panel<'a> {
    buffer: &'a Buffer,
    kind: Kind,
    /// The elements in a row of the buffer.
    width: u64,
    /// The touches of each element, with the round of each.
    cells: BTreeMap<u64, Vec<(usize, &'a Touch)>>,
    cost: u32,
}

/// The part of a matrix that is shown, and where it is on the canvas.
struct Grid {
    corner: Point,
    columns: Range<u64>,
    rows: Range<u64>,
    /// The side of a cell.
    pitch: f32,
}

pub fn draw(scene: &Scene) -> Result<String> {
    let accesses = scene.accesses(None)?;
    let panels = panels(scene, &accesses);
    // The same window on every matrix makes rows and columns easy to compare.
    let side = panels.iter().flat_map(Panel::used).map(|used| used.end - used.start).max();
    let windows = match &panels[..] {
        // A lone matrix with short rows has them whole, and only those that are used.
        [lone] if (SHORT + 1..=2 * SHORT).contains(&lone.width) && scene.picture.sectors => {
            let [_, rows] = lone.used();
            vec![[0..lone.width, rows]]
        }
        _ => Vec::from_iter(panels.iter().map(|panel| panel.window(side.unwrap_or(1)))),
    };
    let most =
        |axis: usize| windows.iter().map(|it| it[axis].end - it[axis].start).max().unwrap_or(1);
    ensure!(most(0).max(most(1)) <= LONGEST, "too large a matrix; give `widths`, or choose less");

    // As many side by side as leave the cells large enough.
    let (smallest, largest) =
        if scene.picture.label.is_some() { (17.0, 40.0) } else { (4.5, 24.0) };
    let share = |across: usize| (WIDTH - 2.0 * MARGIN) / across as f32;
    let pitch = |across| ((share(across) - GAP) / most(0) as f32).min(largest);
    let across = (1..=panels.len().min(4)).rfind(|&across| pitch(across) >= smallest).unwrap_or(1);
    let height = CAPTION + 16.0 + pitch(across) * most(1) as f32 + 14.0;

    let mut canvas = Canvas::default();
    for (number, (panel, [columns, rows])) in panels.iter().zip(windows.clone()).enumerate() {
        let (column, row) = ((number % across) as f32, (number / across) as f32);
        let (left, top) = (MARGIN + column * share(across) + GAP - 4.0, MARGIN + row * height);
        let title = format!("{}: {}", panel.buffer.name, verb(panel.kind));
        canvas.text("title", (left, top + 10.0), title);
        canvas.text("small dim", (left, top + 26.0), panel.note(scene));

        let grid =
            Grid { corner: (left, top + CAPTION + 12.0), columns, rows, pitch: pitch(across) };
        grid.draw(&mut canvas);
        panel.fill_cells(&mut canvas, scene, &grid);
        if scene.picture.sectors && panel.buffer.space == Space::Global {
            panel.outline_sectors(&mut canvas, &grid);
        }
    }
    let rows = panels.len().div_ceil(across) as f32;
    Ok(canvas.finish(&scene.title("The accesses"), MARGIN + rows * height - 14.0))
}

fn panels<'a>(scene: &Scene, accesses: &'a [Access]) -> Vec<Panel<'a>> {
    let mut panels = Vec::<Panel>::new();
    for Access { moment, buffer, kind, touches, cost } in accesses {
        let known = panels.iter().position(|it| (it.buffer, it.kind) == (*buffer, *kind));
        let place = known.unwrap_or_else(|| {
            let width = scene.picture.widths.get(&buffer.name).copied();
            let width = width.unwrap_or(buffer.bytes / element_bytes(buffer)).max(1);
            panels.push(Panel { buffer, kind: *kind, width, cells: BTreeMap::new(), cost: 0 });
            panels.len() - 1
        });
        panels[place].cost += cost;
        for touch in touches {
            panels[place].cells.entry(touch.element).or_default().push((moment.round, touch));
        }
    }
    panels
}

impl Grid {
    /// The empty cells, and the numbers of their columns and rows.
    fn draw(&self, canvas: &mut Canvas) {
        let ((left, top), pitch) = (self.corner, self.pitch);
        let [width, height] =
            [&self.columns, &self.rows].map(|it| pitch * (it.end - it.start) as f32);
        canvas.rect("box", self.corner, (width, height));
        let every = if pitch >= 16.0 { 1 } else { 8 };
        for (step, column) in self.columns.clone().enumerate() {
            let x = left + pitch * step as f32;
            canvas.line("faint", &[(x, top), (x, top + height)]);
            if column % every == 0 {
                canvas.text("mid small dim", (x + pitch / 2.0, top - 4.0), column);
            }
        }
        for (step, row) in self.rows.clone().enumerate() {
            let y = top + pitch * step as f32;
            canvas.line("faint", &[(left, y), (left + width, y)]);
            if row % every == 0 {
                canvas.text("end small dim", (left - 3.0, y + pitch / 2.0 + 4.0), row);
            }
        }
    }

    /// The corner of an element's cell, in a matrix with rows of this `width`.
    fn place(&self, element: u64, width: u64) -> Point {
        let [x, y] = [(element % width, &self.columns), (element / width, &self.rows)]
            .map(|(index, range)| self.pitch * (index as f32 - range.start as f32));
        (self.corner.0 + x, self.corner.1 + y)
    }
}

impl Panel<'_> {
    /// The columns and the rows in which cells are touched.
    fn used(&self) -> [Range<u64>; 2] {
        let span = |along: &dyn Fn(u64) -> u64| {
            let places = || self.cells.keys().map(|&element| along(element));
            places().min().unwrap_or(0)..places().max().unwrap_or(0) + 1
        };
        [span(&|element| element % self.width), span(&|element| element / self.width)]
    }

    /// The columns and rows to show, which are about `side` of each.
    fn window(&self, side: u64) -> [Range<u64>; 2] {
        let [columns, rows] = self.used();
        let height = (self.buffer.bytes / element_bytes(self.buffer) / self.width).max(rows.end);
        [(columns, self.width), (rows, height)].map(|(used, length)| {
            if length <= SHORT.max(side + 2) {
                return 0..length;
            }
            let start = used.end.saturating_sub(side).min(used.start);
            let border = u64::from(side < SHORT);
            start.saturating_sub(border)..length.min(start + side + border)
        })
    }

    fn fill_cells(&self, canvas: &mut Canvas, scene: &Scene, grid: &Grid) {
        let (mut labels, pitch) = (Vec::new(), grid.pitch);
        for (&element, touches) in &self.cells {
            let (x, y) = grid.place(element, self.width);
            let label = scene.picture.label.map(|label| (label, text(scene, label, touches)));
            let class = match &label {
                Some((Label::Warp | Label::Block | Label::Round, text)) => {
                    labels.extend((!labels.contains(text)).then(|| text.clone()));
                    COLOURS[labels.iter().position(|it| it == text).unwrap_or(0) % COLOURS.len()]
                }
                _ => colour(self.kind),
            };
            canvas.rect(class, (x, y), (pitch, pitch));
            if let Some((_, text)) = label {
                canvas.fitted("", (x + pitch / 2.0, y + pitch / 2.0), pitch, text);
            }
        }
    }

    fn outline_sectors(&self, canvas: &mut Canvas, grid: &Grid) {
        let (unit, pitch) = (per_sector(self.buffer), grid.pitch);
        let outline = if pitch < 8.0 { "line" } else { "line thick" };
        for sector in BTreeSet::from_iter(self.cells.keys().map(|element| element / unit)) {
            // A sector may go on in the next row, or outside the window.
            let mut elements = Vec::from_iter(sector * unit..(sector + 1) * unit);
            elements.retain(|it| grid.columns.contains(&(it % self.width)));
            elements.retain(|it| grid.rows.contains(&(it / self.width)));
            for run in elements.chunk_by(|a, b| a / self.width == b / self.width) {
                let corner = grid.place(run[0], self.width);
                canvas.rect(outline, corner, (pitch * run.len() as f32, pitch));
            }
        }
    }

    /// What the accesses cost, or else what the labels are.
    fn note(&self, scene: &Scene) -> String {
        match (self.buffer.space, scene.picture.label) {
            (Space::Global, _) if scene.picture.sectors => {
                count(self.cost, "sector") + ", outlined"
            }
            (_, Some(Label::Thread)) => "by which thread".into(),
            (_, Some(Label::Warp)) => "by which warp".into(),
            (_, Some(Label::Block)) => "by which block".into(),
            (_, Some(Label::Round)) => "in which turn".into(),
            (_, Some(Label::Count)) => "how many times".into(),
            (Space::Shared, _) => "shared memory".into(),
            (Space::Global, _) => "global memory".into(),
            (Space::Constant, _) => "constant memory".into(),
        }
    }
}

/// The label of a cell. If several threads touch it, the first is named.
fn text(scene: &Scene, label: Label, touches: &[(usize, &Touch)]) -> String {
    let (round, &Touch { thread: (block, thread), .. }) = touches[0];
    match label {
        Label::Thread => thread.to_string(),
        Label::Warp => (thread / WARP).to_string(),
        Label::Block => scene.block_name(block),
        Label::Round => round.to_string(),
        Label::Value => touches[touches.len() - 1].1.value.clone(),
        Label::Count => touches.len().to_string(),
    }
}
