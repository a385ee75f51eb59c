//! A picture's size, and the rays that each pixel gets.

use anyhow::Result;
use common::Lab;

use crate::tracer::{Place, Random};

/// The kernels' struct of the same name. Pixels are numbered row by row, from the bottom left.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Film {
    pub width: u32,
    pub height: u32,
    pub samples: u32,
    pub seed: u32,
    pub first_row: u32,
}

/// The value of `--seed`.
pub fn seed(lab: &Lab) -> Result<u32> {
    lab.option("seed", 4322, 0..=u32::MAX)
}

impl Film {
    /// Enough for a check that needs a scene of its own.
    pub const THUMBNAIL: Self = Self { width: 16, height: 8, samples: 1, seed: 0, first_row: 0 };

    pub fn pixels(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The rays that leave the camera.
    pub fn rays(&self) -> usize {
        self.pixels() * self.samples as usize
    }

    pub fn describe(&self) -> String {
        let rays = if self.samples == 1 { "ray" } else { "rays" };
        format!("{} x {} pixels, {} {rays} each", self.width, self.height, self.samples)
    }

    /// The place that is so far to the right and up from a pixel's bottom left corner.
    pub fn place(&self, pixel: u32, right: f32, up: f32) -> Place {
        let (x, y) = ((pixel % self.width) as f32, (pixel / self.width) as f32);
        Place { u: (x + right) / self.width as f32, v: (y + up) / self.height as f32 }
    }

    pub fn anywhere_in(&self, pixel: u32, random: &mut Random) -> Place {
        self.place(pixel, random.uniform(), random.uniform())
    }
}
