//! Random numbers of several distributions, drawn from XORWOW in cuRAND's order.

use std::f32::consts::TAU as TAU_F32;
use std::f64::consts::TAU;
use std::sync::{Arc, Mutex};

use engine::Fault;

use super::xorwow::{SUBSEQUENCES, Xorwow};
use super::{Array, Element, pieces};
use crate::host::tell;
use crate::mutex::lock;
use crate::runtime::CheckedMemory;

/// How many values are made before they are stored. Even, for normal values come in pairs.
const CHUNK: usize = 8192;

pub enum Distribution {
    Bits,
    /// In (0, 1].
    Uniform,
    Normal {
        mean: f64,
        deviation: f64,
    },
    LogNormal {
        mean: f64,
        deviation: f64,
    },
    /// Counts from `least` on, by their cumulative weights.
    Poisson {
        least: usize,
        cumulative: Vec<f64>,
    },
}

impl Distribution {
    pub fn poisson(mean: f64) -> Self {
        // Counts further from the mean than this are rarer than one in 2^53.
        let spread = 10.0 * mean.sqrt() + 20.0;
        let least = (mean - spread).max(0.0) as usize;
        let (mut weight, mut total) = (1.0, 0.0);
        let cumulative = (least..=(mean + spread) as usize).map(|count| {
            total += weight;
            weight *= mean / (count + 1) as f64;
            total
        });
        Self::Poisson { least, cumulative: cumulative.collect() }
    }

    /// How many values a subsequence gives in its turn.
    pub fn values_per_turn(&self) -> usize {
        if matches!(self, Self::Normal { .. } | Self::LogNormal { .. }) { 2 } else { 1 }
    }

    fn draw(&self, source: &mut Xorwow, element: Element, values: &mut Vec<f64>) {
        let wide = element == Element::F64;
        match *self {
            Self::Bits => values.push(source.next().into()),
            Self::Uniform if wide => values.push(uniform_f64(source)),
            Self::Uniform => values.push(uniform_f32(source).into()),
            Self::Normal { mean, deviation } => {
                values.extend(normal_pair(source, wide).map(|z| mean + deviation * z));
            }
            Self::LogNormal { mean, deviation } => {
                values.extend(normal_pair(source, wide).map(|z| (mean + deviation * z).exp()));
            }
            Self::Poisson { least, ref cumulative } => {
                let target = uniform_f64(source) * cumulative[cumulative.len() - 1];
                values.push((least + cumulative.partition_point(|&sum| sum < target)) as f64);
            }
        }
    }
}

/// The middle of one of 2^32 equal parts of the unit interval, rounded.
fn uniform_f32(source: &mut Xorwow) -> f32 {
    (source.next() as f32 + 0.5) / (1u64 << 32) as f32
}

/// The middle of one of 2^53 equal parts of the unit interval, rounded.
fn uniform_f64(source: &mut Xorwow) -> f64 {
    let bits = u64::from(source.next()) ^ u64::from(source.next()) << 21;
    (bits as f64 + 0.5) / (1u64 << 53) as f64
}

/// The Box-Muller transform: a random radius and angle give two independent normal values.
fn normal_pair(source: &mut Xorwow, wide: bool) -> [f64; 2] {
    let (uniform, angle) = if wide {
        (uniform_f64(source), TAU * uniform_f64(source))
    } else {
        (uniform_f32(source).into(), (TAU_F32 * uniform_f32(source)).into())
    };
    let (radius, (sin, cos)) = ((-2.0 * uniform.ln()).sqrt(), angle.sin_cos());
    [radius * sin, radius * cos]
}

/// A place in the sequence of one seed.
#[derive(Default)]
pub struct Generator {
    seed: u64,
    /// The turns taken so far, or skipped.
    offset: u64,
    /// Made on first use. They advance when the work runs, so a replayed graph draws new numbers.
    subsequences: Option<Arc<Mutex<Vec<Xorwow>>>>,
}

impl Generator {
    /// As in cuRAND, a new seed keeps the offset that earlier calls have reached.
    pub fn set_seed(&mut self, seed: u64) {
        (self.seed, self.subsequences) = (seed, None);
    }

    pub fn set_offset(&mut self, offset: u64) {
        (self.offset, self.subsequences) = (offset, None);
    }

    /// Takes the turns that filling `output` needs, and returns the work of filling it.
    pub fn fill(
        &mut self,
        output: Array,
        distribution: Distribution,
    ) -> impl Fn(&mut CheckedMemory) -> Result<(), Fault> + use<> {
        let start = || Arc::new(Mutex::new(Xorwow::subsequences(self.seed, self.offset)));
        let subsequences = self.subsequences.get_or_insert_with(start).clone();
        let first = self.offset as usize % SUBSEQUENCES;
        let turns = output.len() / distribution.values_per_turn();
        self.offset = self.offset.wrapping_add(turns as u64);

        move |memory| {
            let alignment = distribution.values_per_turn() * output.element.size();
            if !output.address.is_multiple_of(alignment as u64) {
                tell(&format!("emulator: cuRAND's output must be aligned to {alignment} bytes"));
                return Err(Fault::MisalignedAddress);
            }
            let mut subsequences = lock(&subsequences);
            let (mut turn, mut values) = (first, Vec::new());
            for piece in pieces(output.len(), CHUNK) {
                values.clear();
                while values.len() < piece.len() {
                    distribution.draw(&mut subsequences[turn], output.element, &mut values);
                    turn = (turn + 1) % SUBSEQUENCES;
                }
                output.part(&[piece]).store(memory, &values)?;
            }
            Ok(())
        }
    }
}
