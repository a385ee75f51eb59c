//! Pictures of what threads did, and charts of what was measured.

mod accesses;
mod banks;
mod canvas;
mod chart;
mod fragments;
mod lanes;
mod matrix;
mod moments;
mod shuffles;
mod timeline;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use emulator::trace::Page;
use moments::Scene;
use serde::Deserialize;

/// One table of `pictures.toml`. `docs/writing-a-page.md` describes the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Picture {
    draw: Option<Drawing>,
    pub run: String,
    kernel: Option<String>,
    launch: Option<u64>,
    blocks: Vec<String>,
    warps: Vec<u32>,
    threads: Option<u32>,
    buffers: Vec<String>,
    kind: Option<String>,
    lines: Vec<String>,
    rounds: Vec<usize>,
    widths: BTreeMap<String, u64>,
    label: Option<Label>,
    sectors: bool,
    transposed: Vec<String>,
    operations: Option<[usize; 2]>,
    without: Vec<String>,
    x: String,
    y: Vec<String>,
    /// What the columns of `y` are measured in, if their names do not say.
    unit: Option<String>,
    log: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Drawing {
    Accesses,
    Matrix,
    Banks,
    Shuffles,
    Fragments,
    Lanes,
    Timeline,
    Chart,
}

/// What is written in the cells of a matrix.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Label {
    Thread,
    Warp,
    Block,
    Round,
    Value,
    Count,
}

impl Picture {
    pub fn is_chart(&self) -> bool {
        self.draw == Some(Drawing::Chart)
    }

    /// The options that make `--trace` record what this picture shows.
    pub fn trace_options(&self) -> Vec<String> {
        let Some(kernel) = &self.kernel else { return Vec::new() };
        let launch = self.launch.unwrap_or(1);
        let mut options =
            vec![format!("--trace-kernel={kernel}"), format!("--trace-launch={launch}")];
        options.extend(self.blocks.iter().map(|block| format!("--trace-block={block}")));
        options.extend(self.blocks.is_empty().then(|| "--trace-block=0".into()));
        options
    }

    /// The SVG of a chart, from what its run printed on `device`.
    pub fn chart(&self, output: &str, device: &str) -> Result<String> {
        chart::draw(self, output, device)
    }

    /// The SVG of any other picture, from the trace of its run.
    pub fn of(&self, page: &Page) -> Result<String> {
        let scene = || {
            let kernel = self.kernel.as_ref().context("the picture needs a `kernel`")?;
            let launch = self.launch.unwrap_or(1);
            let trace = page.traces().find(|it| it.kernel == *kernel && it.launch == launch);
            anyhow::Ok(Scene { picture: self, trace: trace.context("that launch was not traced")? })
        };
        match self.draw {
            Some(Drawing::Accesses) => accesses::draw(&scene()?),
            Some(Drawing::Matrix) => matrix::draw(&scene()?),
            Some(Drawing::Banks) => banks::draw(&scene()?),
            Some(Drawing::Shuffles) => shuffles::draw(&scene()?),
            Some(Drawing::Fragments) => fragments::draw(&scene()?),
            Some(Drawing::Lanes) => lanes::draw(&scene()?),
            Some(Drawing::Timeline) => timeline::draw(self, page),
            Some(Drawing::Chart) | None => bail!("the picture needs a `draw`"),
        }
    }
}

/// "1 sector", "4 sectors"
fn count(number: impl Into<u64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}
