//! The matrices of an instruction for tensor cores, with the lane that holds each element.

use anyhow::{Result, ensure};
use emulator::trace::{Action, Fragment, Step};

use super::canvas::{COLOURS, Canvas, MARGIN, Point, WIDTH};
use super::count;
use super::moments::{Moment, Scene};

const MOST_STEPS: usize = 4;
/// The room above a matrix, and that to its left for the numbers of the rows.
const CAPTION: f32 = 46.0;
const NUMBERS: f32 = 26.0;
/// That for the name of a warp.
const NAME: f32 = 52.0;
/// The narrowest cell that has room for a lane's number, and the widest.
const PITCHES: [f32; 2] = [14.0, 26.0];
/// The width of a digit in a cell.
const DIGIT: f32 = 6.1;

/// One matrix.
struct Panel<'a> {
    /// Each warp's rows of it. Only that of a `wgmma` has several.
    parts: Vec<(u32, &'a Fragment)>,
    is_for_warpgroup: bool,
    is_transposed: bool,
}

pub fn draw(scene: &Scene) -> Result<String> {
    let moments = scene.moments(|it| matches!(it, Action::Matrix { .. }).then_some(()))?;
    ensure!(moments.len() <= MOST_STEPS, "too many steps; choose some with `lines` and `rounds`");
    let (mut canvas, mut y) = (Canvas::default(), MARGIN);
    for moment in &moments {
        let step = moment.steps[0].1;
        let (instruction, panels) = (matrices(step).0, panels(scene, moment));
        canvas.heading(y, heading(instruction), scene.source(step));
        y += 42.0;

        // All in one row if they fit, and else in as many as it takes.
        let free = WIDTH - 2.0 * MARGIN - panels.iter().map(Panel::left).sum::<f32>();
        let columns: u32 = panels.iter().map(|panel| panel.shape()[1]).sum();
        let pitch = (free / columns as f32).floor().clamp(PITCHES[0], PITCHES[1]);
        let (mut x, mut bottom) = (MARGIN, y);
        for panel in &panels {
            let width = panel.left() + pitch * panel.columns_shown(pitch) as f32;
            if x > MARGIN && x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, bottom + 14.0);
            }
            bottom = bottom.max(panel.draw(&mut canvas, (x, y), pitch));
            x += width;
        }
        y = bottom + 24.0;
    }
    Ok(canvas.finish(&scene.title("The fragments"), y - 24.0))
}

fn matrices(step: &Step) -> (&str, &[Fragment]) {
    match &step.action {
        Action::Matrix { instruction, fragments } => (instruction, fragments),
        _ => ("", &[]),
    }
}

fn heading(instruction: &str) -> String {
    let more = match instruction {
        "ldmatrix" | "stmatrix" => "; lane r gives the address of row r",
        _ => "",
    };
    format!("{instruction}: the lane that holds each element{more}")
}

fn panels<'a>(scene: &Scene, moment: &Moment<'a>) -> Vec<Panel<'a>> {
    let (instruction, fragments) = matrices(moment.steps[0].1);
    let is_for_warpgroup = instruction == "wgmma";
    let panel = |(index, fragment): (usize, &Fragment)| {
        let steps = moment.steps.iter().take(if is_for_warpgroup { usize::MAX } else { 1 });
        let part = |&(_, step): &(usize, &'a Step)| Some((step.warp, matrices(step).1.get(index)?));
        let mut parts = Vec::from_iter(steps.filter_map(part));
        parts.sort_by_key(|(warp, part)| (part.top, *warp));
        parts.dedup_by_key(|(_, part)| part.top);
        let is_transposed = !is_for_warpgroup && scene.picture.transposed.contains(&fragment.name);
        Panel { parts, is_for_warpgroup, is_transposed }
    };
    fragments.iter().enumerate().map(panel).collect()
}

impl Panel<'_> {
    /// Turns a row and a column of the picture into those of the fragment, or back.
    fn turned(&self, [row, column]: [u32; 2]) -> [u32; 2] {
        if self.is_transposed { [column, row] } else { [row, column] }
    }

    /// The rows and the columns of one part.
    fn shape(&self) -> [u32; 2] {
        self.turned(self.parts[0].1.shape)
    }

    fn left(&self) -> f32 {
        NUMBERS + if self.is_for_warpgroup { NAME } else { 0.0 }
    }

    /// As many whole tiles as fit.
    fn columns_shown(&self, pitch: f32) -> u32 {
        let room = ((WIDTH - 2.0 * MARGIN - self.left()) / pitch) as u32;
        self.shape()[1].min(room / 8 * 8)
    }

    /// Returns where it ends.
    fn draw(&self, canvas: &mut Canvas, (x, y): Point, pitch: f32) -> f32 {
        let (first, left) = (self.parts[0].1, x + self.left());
        let ([rows, all], columns) = (self.shape(), self.columns_shown(pitch));
        let high = if self.parts.len() > 1 { 12.0 } else { pitch.min(20.0) };
        let name = &first.name;
        let height = if self.is_for_warpgroup { 4 * rows } else { rows };
        canvas.text("title", (left, y + 10.0), format_args!("{name}, {height} × {all}"));
        let registers = first.holder(first.shape[0] - 1, first.shape[1] - 1)[1] + 1;
        let mut note = count(registers, "register");
        note.extend((columns < all).then(|| format!("; the columns from {columns} on are alike")));
        canvas.text("small dim", (left, y + 25.0), note);

        let mut top = y + CAPTION;
        for column in (0..columns).step_by(if pitch < 17.0 { 2 } else { 1 }) {
            canvas.text("mid small dim", (left + pitch * (column as f32 + 0.5), top - 5.0), column);
        }
        for (number, &(warp, part)) in self.parts.iter().enumerate() {
            if self.is_for_warpgroup {
                canvas.text(
                    "",
                    (x, top + high * rows as f32 / 2.0 + 4.0),
                    format_args!("warp {warp}"),
                );
            }
            for row in (0..rows).step_by(if high < 14.0 { 2 } else { 1 }) {
                let middle = top + high * (row as f32 + 0.5);
                canvas.text("end small dim", (left - 4.0, middle + 4.0), part.top + row);
            }
            let colour = COLOURS[number % COLOURS.len()];
            self.cells(canvas, part, colour, (left, top), (pitch, high));
            top += high * rows as f32 + 4.0;
        }
        top - 4.0
    }

    /// One part, with an outline around each tile.
    fn cells(&self, canvas: &mut Canvas, part: &Fragment, colour: &str, at: Point, cell: Point) {
        let ([rows, _], columns) = (self.shape(), self.columns_shown(cell.0));
        let size = |[row, column]: [u32; 2]| (cell.0 * column as f32, cell.1 * row as f32);
        let corner = |place| (at.0 + size(place).0, at.1 + size(place).1);
        let places = |[down, across]: [u32; 2]| {
            let lefts = (0..columns).step_by(across as usize);
            (0..rows)
                .step_by(down as usize)
                .flat_map(move |row| lefts.clone().map(move |it| [row, it]))
        };
        let lane = |place| part.holder(self.turned(place)[0], self.turned(place)[1])[0];

        // Where cells are small, a lane's neighbouring elements share one number.
        let run = self.turned(if part.is_transposed { [part.run, 1] } else { [1, part.run] });
        let labelled = if cell.0 < 17.0 { run } else { [1, 1] };
        for place in places(run) {
            let class = if lane(place) == 0 { colour } else { "box fine" };
            canvas.rect(class, corner(place), size(run));
        }
        for place in places(labelled) {
            let ((x, y), (width, height)) = (corner(place), size(labelled));
            let middle = (x + width / 2.0, y + height / 2.0);
            let room = DIGIT * lane(place).to_string().len() as f32 + 2.5;
            canvas.fitted("", middle, room, lane(place));
        }
        let tile = self.turned(part.tile());
        places(tile).for_each(|place| canvas.rect("line", corner(place), size(tile)));
    }
}
