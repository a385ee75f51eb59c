//! The values that a warp's lanes offer in each shuffle or vote, and what they get.

use std::mem::discriminant;

use anyhow::{Result, bail, ensure};
use emulator::trace::{Action, Step};

use super::canvas::{Canvas, MARGIN, WIDTH};
use super::moments::{Scene, WARP, brief};

const MOST_STEPS: usize = 8;

const LEFT: f32 = 64.0;
const ROW: f32 = 22.0;
const PATHS: f32 = 44.0;

/// Where the lanes are.
struct Columns {
    lanes: u32,
    pitch: f32,
}

pub fn draw(scene: &Scene) -> Result<String> {
    let moments = scene.moments(|action| {
        matches!(action, Action::Shuffle { .. } | Action::Vote { .. }).then(|| discriminant(action))
    })?;
    ensure!(moments.len() <= MOST_STEPS, "too many shuffles; choose some with `rounds`");
    let lanes = WARP.min(scene.threads().len() as u32);
    let columns = Columns { lanes, pitch: ((WIDTH - MARGIN - LEFT) / lanes as f32).min(52.0) };

    let (mut canvas, mut y, mut line) = (Canvas::default(), MARGIN, None);
    for moment in moments {
        let [(_, step)] = moment.steps[..] else {
            bail!("shuffles are shown for one warp; choose it with `warps`");
        };
        if line.replace(step.line) != Some(step.line) {
            canvas.code((MARGIN, y + 10.0), WIDTH - 2.0 * MARGIN, scene.source(step));
            canvas.text("end small dim", (LEFT - 8.0, y + 32.0), "lane");
            for lane in 0..lanes {
                canvas.text("mid small dim", (columns.x(lane), y + 32.0), lane);
            }
            y += 38.0;
        }
        columns.exchange(&mut canvas, step, y);
        y += ROW + PATHS + ROW + 14.0;
    }
    Ok(canvas.finish(&scene.title("The shuffles"), y - 14.0))
}

/// A vote's result, which is a truth value, or else may be a number or a mask.
fn result(value: u128) -> String {
    if value <= 1 { value.to_string() } else { format!("{value} = {value:#x} = {value:#b}") }
}

impl Columns {
    fn x(&self, lane: u32) -> f32 {
        LEFT + (lane as f32 + 0.5) * self.pitch
    }

    /// Draws from `y` downwards what the lanes offer, the paths of those values, and what they get.
    fn exchange(&self, canvas: &mut Canvas, step: &Step, y: f32) {
        let (top, bottom) = (y + ROW, y + ROW + PATHS);
        match &step.action {
            Action::Shuffle { sources, values, offered, element } => {
                let texts =
                    |list: &[u128]| Vec::from_iter(list.iter().map(|&it| brief(element.text(it))));
                self.row(canvas, step, y, ("offers", "blue"), &texts(offered));
                for (lane, &source) in step.active().zip(sources).filter(|it| it.0 < self.lanes) {
                    let from = self.x(u32::from(source)).min(WIDTH - MARGIN);
                    canvas.arrow((from, top), (self.x(lane), bottom));
                }
                self.row(canvas, step, bottom, ("gets", "orange"), &texts(values));
            }
            Action::Vote { offered, values } => {
                let texts = |list: &[u128]| Vec::from_iter(list.iter().map(u128::to_string));
                self.row(canvas, step, y, ("offers", "blue"), &texts(offered));
                for lane in step.active().filter(|&lane| lane < self.lanes) {
                    canvas.arrow((self.x(lane), top), (self.x(lane), bottom));
                }
                if values.iter().all(|value| *value == values[0]) {
                    let width = self.pitch * self.lanes as f32;
                    let middle = (LEFT + width / 2.0, bottom + ROW / 2.0);
                    canvas.text("end dim", (LEFT - 8.0, bottom + 15.0), "all get");
                    canvas.rect("orange", (LEFT, bottom), (width, ROW));
                    canvas.fitted("code", middle, width, result(values[0]));
                } else {
                    self.row(canvas, step, bottom, ("gets", "orange"), &texts(values));
                }
            }
            _ => {}
        }
    }

    /// A cell for each lane, with one of `texts` in that of each active lane.
    fn row(
        &self,
        canvas: &mut Canvas,
        step: &Step,
        y: f32,
        (name, class): (&str, &str),
        texts: &[String],
    ) {
        canvas.text("end dim", (LEFT - 8.0, y + 15.0), name);
        for lane in 0..self.lanes {
            let (x, place) = (self.x(lane), step.active().position(|active| active == lane));
            let class = if place.is_some() { class } else { "idle" };
            canvas.rect(class, (x - self.pitch / 2.0, y), (self.pitch, ROW));
            if let Some(place) = place {
                canvas.fitted("", (x, y + ROW / 2.0), self.pitch, &texts[place]);
            }
        }
    }
}
