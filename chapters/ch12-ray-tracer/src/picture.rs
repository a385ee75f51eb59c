//! A finished picture, and the files that show it.

use std::fmt::Write;

use anyhow::Result;
use common::Lab;
use figures::{Image, save_text};

use crate::tracer::Rgb;

/// Rows of pixels, the bottom row first.
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

/// How a file's levels stand for light.
#[derive(Clone, Copy)]
pub enum Encoding {
    Linear,
    /// A screen shows roughly the square of a level, so real light is stored as its square root.
    SquareRoot,
}

impl Encoding {
    /// Levels from 0 to 255. Anything brighter is clipped.
    pub fn levels(self, colour: Rgb) -> [u8; 3] {
        colour.to_array().map(|light| match self {
            Self::Linear => (255.0 * light) as u8,
            Self::SquareRoot => (255.0 * light.sqrt()) as u8,
        })
    }
}

impl Picture {
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Files begin with the top row.
    fn levels_from_the_top(&self, encoding: Encoding) -> impl Iterator<Item = [u8; 3]> {
        self.pixels.rchunks(self.width).flatten().map(move |&colour| encoding.levels(colour))
    }

    /// The plainest of picture formats: a header, and then three numbers for each pixel.
    pub fn to_ppm(&self, encoding: Encoding) -> Result<String> {
        let mut text = format!("P3\n{} {}\n255\n", self.width, self.height());
        for [red, green, blue] in self.levels_from_the_top(encoding) {
            writeln!(text, "{red} {green} {blue}")?;
        }
        Ok(text)
    }

    /// Writes `name.ppm` and `name.png`, if `--out` was given.
    pub fn save(&self, lab: &Lab, name: &str, encoding: Encoding) -> Result<()> {
        let Some(stem) = lab.out_file(name)? else { return Ok(()) };
        let [ppm, png] = ["ppm", "png"].map(|format| stem.with_extension(format));
        save_text(&ppm, &self.to_ppm(encoding)?)?;
        Image::new(self.width, self.levels_from_the_top(encoding).collect())?.save_png(&png)?;
        println!("wrote {} and {}", png.display(), ppm.display());
        Ok(())
    }
}

/// The mean of each channel, summed in double precision.
pub fn mean(colours: impl IntoIterator<Item = Rgb>) -> [f64; 3] {
    let (mut sums, mut count) = ([0.0; 3], 0.0);
    for colour in colours {
        sums = std::array::from_fn(|channel| sums[channel] + f64::from(colour.to_array()[channel]));
        count += 1.0;
    }
    sums.map(|sum| sum / count)
}
