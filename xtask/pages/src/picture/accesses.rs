//! Each access as arrows between a row of threads and a row of cells. Values flow down the page.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use emulator::trace::{Buffer, Kind, Space};

use super::canvas::{Canvas, MARGIN, WIDTH};
use super::count;
use super::moments::{Access, Scene, Thread, colour, element_bytes, per_sector, verb};

const MOST_THREADS: usize = 64;
const MOST_ACCESSES: usize = 16;
/// A buffer of at most this many elements is shown whole.
const SHORT: u64 = 34;

/// The rows start here, after their names.
const LEFT: f32 = 104.0;
const ROOM: f32 = WIDTH - MARGIN - LEFT;
const WIDEST: f32 = 52.0;
const ROW: f32 = 24.0;
const ARROWS: f32 = 40.0;

pub fn draw(scene: &Scene) -> Result<String> {
    let (accesses, numbers) = (scene.accesses(None)?, scene.threads());
    let blocks = 0..scene.trace.blocks.len();
    let threads = Vec::from_iter(blocks.flat_map(|b| numbers.iter().map(move |&t| (b, t))));
    ensure!(threads.len() <= MOST_THREADS, "too many threads; choose some with `threads`");
    ensure!(accesses.len() <= MOST_ACCESSES, "too many accesses; choose some with `rounds`");

    let mut drawing = Drawing { scene, accesses: &accesses, threads, canvas: Canvas::default() };
    let (mut y, mut rest) = (MARGIN, &accesses[..]);
    let mut phase = accesses[0].moment.phase;
    while let [first, after @ ..] = rest {
        if first.moment.phase != phase {
            drawing.canvas.rect("green", (MARGIN, y), (WIDTH - 2.0 * MARGIN, 20.0));
            drawing.canvas.text("mid small", (WIDTH / 2.0, y + 14.0), "barrier");
            (y, phase) = (y + 36.0, first.moment.phase);
        }
        // A read and the write that follows it on the same line share their row of threads.
        let line = |access: &Access| (access.moment.phase, access.moment.steps[0].1.line);
        let (read, write) = match after.first() {
            _ if first.kind != Kind::Read => (None, Some(first)),
            Some(next) if next.kind != Kind::Read && line(next) == line(first) => {
                (Some(first), Some(next))
            }
            _ => (Some(first), None),
        };
        let source = scene.source(first.moment.steps[0].1);
        drawing.canvas.code((MARGIN, y + 10.0), WIDTH - 40.0, source);
        y = drawing.statement(y + 22.0, read, write) + 18.0;
        rest = &rest[read.iter().chain(&write).count()..];
    }
    Ok(drawing.canvas.finish(&scene.title("The accesses"), y - 18.0))
}

struct Drawing<'a> {
    scene: &'a Scene<'a>,
    accesses: &'a [Access<'a>],
    threads: Vec<Thread>,
    canvas: Canvas,
}

impl Drawing<'_> {
    /// Draws from `y` downwards, and says where that ends.
    fn statement(&mut self, mut y: f32, read: Option<&Access>, write: Option<&Access>) -> f32 {
        let has_blocks = self.scene.trace.blocks.len() > 1;
        if let Some(read) = read {
            self.cells(read, y + 12.0, y + 4.0);
            self.arrows(read, y + 12.0 + ROW, y + 12.0 + ROW + ARROWS);
            y += 12.0 + ROW + ARROWS;
        } else if has_blocks {
            self.block_names(y + 8.0);
            y += 16.0;
        }
        self.thread_row(y, &Vec::from_iter(read.into_iter().chain(write)));
        y += ROW;
        if let Some(write) = write {
            self.arrows(write, y + ARROWS, y);
            self.cells(write, y + ARROWS, y + ARROWS + ROW + 10.0);
            y += ARROWS + ROW + 16.0;
        } else if has_blocks {
            self.block_names(y + 16.0);
            y += 20.0;
        }
        y
    }

    fn thread_pitch(&self) -> f32 {
        WIDEST.min(ROOM / self.threads.len() as f32)
    }

    fn thread_x(&self, thread: Thread) -> f32 {
        let place = self.threads.iter().position(|&other| other == thread).unwrap_or(0);
        LEFT + (place as f32 + 0.5) * self.thread_pitch()
    }

    fn thread_row(&mut self, y: f32, accesses: &[&Access]) {
        let (pitch, blocks) = (self.thread_pitch(), self.scene.trace.blocks.len());
        self.canvas.text("end dim", (LEFT - 10.0, y + 16.0), "threads");
        let each = pitch * (self.threads.len() / blocks) as f32;
        for block in (0..blocks).filter(|_| blocks > 1) {
            let left = LEFT + block as f32 * each;
            self.canvas.rounded("idle", (left + 1.0, y - 3.0), (each - 2.0, ROW + 6.0), 6.0);
        }
        let width = (0.85 * pitch).min(30.0);
        for &thread in &self.threads {
            let x = self.thread_x(thread);
            let is_busy = accesses.iter().flat_map(|it| &it.touches).any(|it| it.thread == thread);
            let (shape, text) = if is_busy { ("box thick", "") } else { ("idle", "dim") };
            self.canvas.rounded(shape, (x - width / 2.0, y), (width, ROW), width.min(ROW) / 2.0);
            self.canvas.fitted(text, (x, y + ROW / 2.0), width, thread.1);
        }
    }

    fn block_names(&mut self, y: f32) {
        let blocks = self.scene.trace.blocks.len();
        let each = self.thread_pitch() * (self.threads.len() / blocks) as f32;
        for block in 0..blocks {
            let name = format!("block {}", self.scene.block_name(block));
            self.canvas.text("mid small dim", (LEFT + (block as f32 + 0.5) * each, y), name);
        }
    }

    fn shows_sectors(&self, buffer: &Buffer) -> bool {
        self.scene.picture.sectors && buffer.space == Space::Global
    }

    /// The elements of a buffer's row, which are the same in all of its rows. `None` is a gap.
    fn slots(&self, buffer: &Buffer) -> Vec<Option<u64>> {
        let length = buffer.bytes / element_bytes(buffer);
        if length <= SHORT {
            return (0..length).map(Some).collect();
        }
        let unit = if self.shows_sectors(buffer) { per_sector(buffer) } else { 1 };
        let own = self.accesses.iter().filter(|access| access.buffer == buffer);
        let used = own.flat_map(|access| &access.touches).map(|touch| touch.element / unit * unit);
        let (mut slots, mut next) = (Vec::new(), 0);
        for first in BTreeSet::from_iter(used) {
            if first - next > unit.max(3) {
                slots.push(None);
                next = first;
            }
            slots.extend((next..length.min(first + unit)).map(Some));
            next = first + unit;
        }
        slots.extend((next < length).then_some(None));
        slots
    }

    /// The width of a buffer's cells, and the middle of each element's.
    fn cell_places(&self, buffer: &Buffer) -> (f32, BTreeMap<u64, f32>) {
        let slots = self.slots(buffer);
        let pitch = self.thread_pitch().max(34.0).min(ROOM / slots.len() as f32);
        let middle = |place: usize| LEFT + (place as f32 + 0.5) * pitch;
        let places = slots.iter().enumerate().filter_map(|(at, slot)| Some(((*slot)?, middle(at))));
        (pitch, places.collect())
    }

    /// A buffer's row at `y`, with the elements' numbers at `numbers_y`.
    fn cells(&mut self, access: &Access, y: f32, numbers_y: f32) {
        let (buffer, (pitch, places)) = (access.buffer, self.cell_places(access.buffer));
        self.canvas.fitted("code", (LEFT - 48.0, y + ROW / 2.0), 84.0, &buffer.name);
        let mut free = 0.0;
        for (place, slot) in self.slots(buffer).into_iter().enumerate() {
            let x = LEFT + (place as f32 + 0.5) * pitch;
            let Some(element) = slot else {
                self.canvas.fitted("dim", (x, y + ROW / 2.0), pitch, "…");
                continue;
            };
            let touch = access.touches.iter().rfind(|touch| touch.element == element);
            let class = if touch.is_some() { colour(access.kind) } else { "box" };
            let class = if pitch < 5.0 { &format!("{class} fine") } else { class };
            self.canvas.rect(class, (x - pitch / 2.0, y), (pitch, ROW));
            if let Some(touch) = touch.filter(|_| access.kind != Kind::Copy) {
                self.canvas.fitted("", (x, y + ROW / 2.0), pitch, &touch.value);
            }
            // In a crowded row, only some of the cells that matter are numbered.
            let number = element as i64 - (buffer.origin / element_bytes(buffer)) as i64;
            let half = 3.5 * number.to_string().len() as f32 + 1.0;
            let is_notable = pitch >= 14.0 || element % per_sector(buffer) == 0;
            if x - half >= free && is_notable {
                self.canvas.text("mid small dim", (x, numbers_y + 4.0), number);
                free = x + half;
            }
        }
        if self.shows_sectors(buffer) {
            let unit = per_sector(buffer);
            for sector in sectors(access) {
                let cells = places.range(sector * unit..(sector + 1) * unit);
                let width = pitch * cells.count() as f32;
                let left = places[&(sector * unit)] - pitch / 2.0;
                self.canvas.rect("line thick", (left, y - 2.0), (width, ROW + 4.0));
            }
        }
    }

    fn arrows(&mut self, access: &Access, cells_y: f32, threads_y: f32) {
        let (pitch, places) = self.cell_places(access.buffer);
        let middle = (cells_y + threads_y) / 2.0;
        if self.shows_sectors(access.buffer) {
            self.canvas.text("end small dim", (LEFT - 10.0, middle - 2.0), verb(access.kind));
            let sectors = count(sectors(access).len() as u64, "sector");
            self.canvas.text("end small title", (LEFT - 10.0, middle + 12.0), sectors);
        } else {
            self.canvas.text("end small dim", (LEFT - 10.0, middle + 4.0), verb(access.kind));
        }
        for touch in &access.touches {
            let cell = (places[&touch.element], cells_y);
            let thread = (self.thread_x(touch.thread), threads_y);
            let (from, to) =
                if access.kind == Kind::Read { (cell, thread) } else { (thread, cell) };
            if pitch.min(self.thread_pitch()) < 12.0 {
                self.canvas.line("", &[from, to]);
            } else {
                self.canvas.arrow(from, to);
            }
        }
    }
}

/// The sectors that an access touches, counted from the start of its buffer.
fn sectors(access: &Access) -> BTreeSet<u64> {
    access.touches.iter().map(|touch| touch.element / per_sector(access.buffer)).collect()
}
