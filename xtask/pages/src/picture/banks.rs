//! A warp's accesses to shared memory, as the words that it takes from each bank.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use emulator::trace::{Action, Buffer, Space, Step};

use super::canvas::{Canvas, MARGIN, WIDTH};
use super::count;
use super::moments::{Scene, WARP, colour, verb};

const BANKS: u64 = 32;
const WORD: u64 = 4;
const MOST_ACCESSES: usize = 6;

const LEFT: f32 = 72.0;
const PITCH: f32 = (WIDTH - MARGIN - LEFT) / BANKS as f32;

/// The lanes that use each word of each bank.
type Banks = BTreeMap<u64, BTreeMap<u64, BTreeSet<u32>>>;

/// Some lanes that are served together, and the words that they use.
type Phase = (Range<u32>, Banks);

pub fn draw(scene: &Scene) -> Result<String> {
    let accesses = scene.accesses(Some(Space::Shared))?;
    ensure!(accesses.len() <= MOST_ACCESSES, "too many accesses; choose some with `rounds`");
    let (mut canvas, mut y) = (Canvas::default(), MARGIN);
    for access in accesses {
        let [(_, step)] = access.moment.steps[..] else {
            bail!("banks are shown for one warp; choose it with `warps`");
        };
        ensure!(access.cost > 0, "the counters leave this access out; choose another with `lines`");
        let phases = phases(scene, step, access.buffer);
        let cost = count(access.cost, "wavefront");
        let mut heading = format!("{}: {}, in {cost}", access.buffer.name, verb(access.kind));
        if let [(lanes, _), _, ..] = &phases[..] {
            heading += &format!("; the lanes are served {} at a time", lanes.len());
        }
        canvas.heading(y, heading, scene.source(step));
        y = table(&mut canvas, y + 40.0, &phases, colour(access.kind)) + 12.0;
    }
    Ok(canvas.finish(&scene.title("The banks"), y - 22.0))
}

/// Draws the row of banks at `y` and a band for each phase below it, and says where that ends.
fn table(canvas: &mut Canvas, mut y: f32, phases: &[Phase], colour: &str) -> f32 {
    canvas.text("end dim", (LEFT - 8.0, y + 14.0), "bank");
    if phases.len() == 1 {
        canvas.text("end dim", (LEFT - 8.0, y + 36.0), "lanes");
    }
    for bank in 0..BANKS {
        let x = LEFT + PITCH * bank as f32;
        canvas.rect("box", (x, y), (PITCH, 20.0));
        canvas.fitted("dim", (x + PITCH / 2.0, y + 10.0), PITCH, bank);
    }
    y += if phases.len() == 1 { 24.0 } else { 28.0 };

    let depth = |banks: &Banks| banks.values().map(BTreeMap::len).max().unwrap_or(1);
    let is_deep = phases.iter().map(|(_, banks)| depth(banks)).sum::<usize>() > 8;
    let height = if is_deep { 11.0 } else { 18.0 };
    for (lanes, banks) in phases {
        let band = height * depth(banks) as f32;
        if phases.len() > 1 {
            let name = format!("{} to {}", lanes.start, lanes.end - 1);
            canvas.rect("idle", (LEFT - 2.0, y - 2.0), (PITCH * BANKS as f32 + 4.0, band + 4.0));
            canvas.text("end small dim", (LEFT - 8.0, y + height / 2.0 + 4.0), name);
        }
        for (&bank, words) in banks {
            for (row, label) in words.values().map(label).enumerate() {
                let (x, y) = (LEFT + PITCH * bank as f32, y + height * row as f32);
                canvas.rect(colour, (x + 1.0, y), (PITCH - 2.0, height));
                let width = if is_deep { 3.0 + 5.5 * label.len() as f32 } else { PITCH - 2.0 };
                canvas.fitted("", (x + PITCH / 2.0, y + height / 2.0), width, label);
            }
        }
        y += band + 10.0;
    }
    y
}

/// What is written on a word that these `lanes` use.
fn label(lanes: &BTreeSet<u32>) -> String {
    match (lanes.first().unwrap_or(&0), lanes.len()) {
        (_, 32) => "all".into(),
        (lane, 1) => lane.to_string(),
        (lane, _) => format!("{lane}+"),
    }
}

/// Lanes that move 8 or 16 bytes are served a part of the warp at a time, and meet only the others
/// of their part. These are the parts that have an active lane.
fn phases(scene: &Scene, step: &Step, buffer: &Buffer) -> Vec<Phase> {
    let Action::Access { size, ref offsets, ideal, .. } = step.action else { return Vec::new() };
    let split = |width: u32| {
        let mut phases = BTreeMap::<u32, Banks>::new();
        for (lane, offset) in step.active().zip(offsets) {
            let (banks, start) = (phases.entry(lane / width).or_default(), buffer.address + offset);
            let words = start / WORD..(start + u64::from(size)).div_ceil(WORD);
            for word in words.filter(|_| scene.shows(step.warp * WARP + lane)) {
                banks.entry(word % BANKS).or_default().entry(word).or_default().insert(lane);
            }
        }
        Vec::from_iter(phases.into_iter().map(|(at, banks)| (at * width..(at + 1) * width, banks)))
    };
    // The counters know when lanes that read in pairs have made the parts twice as large.
    let width = WARP.min((BANKS * WORD) as u32 / size);
    let mut phases = Some(split(width))
        .filter(|it| it.len() <= ideal as usize)
        .unwrap_or_else(|| split(2 * width));
    phases.retain(|(_, banks)| !banks.is_empty());
    phases
}
