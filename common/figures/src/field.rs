//! Scalar fields in colour, still and moving.
//!
//! A field is a slice of rows. Row 0 is drawn at the bottom, so that y points up.

use std::path::Path;

use anyhow::{Context, Result};

use crate::Image;
use crate::file::save;
use crate::image::rows;

/// How long an animation shows each frame, in hundredths of a second.
const FRAME_DELAY: u16 = 6;

/// The colours in a palette: as many as a GIF can have.
const SHADES: usize = 256;

/// A colour for every number. Those out of range get the colour of the nearer end.
#[derive(Clone, Copy, Debug)]
pub struct Colours {
    gradient: colorous::Gradient,
    first: f64,
    last: f64,
}

impl Colours {
    /// From dark violet at `low`, through green, to yellow at `high`.
    pub fn sequential(low: f64, high: f64) -> Self {
        Self { gradient: colorous::VIRIDIS, first: low, last: high }
    }

    /// From blue at `-limit`, through white at zero, to red at `limit`.
    pub fn diverging(limit: f64) -> Self {
        Self { gradient: colorous::RED_BLUE, first: limit, last: -limit }
    }

    /// A picture of a field, with one pixel for each value.
    pub fn paint<T: Copy + Into<f64>>(self, width: usize, field: &[T]) -> Result<Image> {
        let (palette, shades) = (self.palette(), self.shades(width, field)?);
        Image::new(width, shades.into_iter().map(|shade| palette[usize::from(shade)]).collect())
    }

    fn palette(self) -> [[u8; 3]; SHADES] {
        std::array::from_fn(|shade| self.gradient.eval_rational(shade, SHADES).into_array())
    }

    /// Each value's place in the palette, the top row first.
    fn shades<T: Copy + Into<f64>>(self, width: usize, field: &[T]) -> Result<Vec<u8>> {
        rows(width, field.len())?;
        let fraction = |x: f64| (x - self.first) / (self.last - self.first);
        // The cast saturates, which brings a value that is out of range to the nearer end.
        let shade = |&x: &T| (SHADES as f64 * fraction(x.into())) as u8;
        Ok(field.rchunks(width).flatten().map(shade).collect())
    }
}

/// A field that changes with time.
pub struct Animation {
    colours: Colours,
    frames: Vec<gif::Frame<'static>>,
}

impl Animation {
    /// An animation with no frames yet.
    pub fn new(colours: Colours) -> Self {
        Self { colours, frames: Vec::new() }
    }

    /// Adds a frame.
    pub fn push<T: Copy + Into<f64>>(&mut self, width: usize, field: &[T]) -> Result<()> {
        let side = |pixels| u16::try_from(pixels).context("the field is too large for a GIF");
        let (height, shades) = (rows(width, field.len())?, self.colours.shades(width, field)?);
        let mut frame = gif::Frame::from_indexed_pixels(side(width)?, side(height)?, shades, None);
        frame.delay = FRAME_DELAY;
        frame.make_lzw_pre_encoded();
        self.frames.push(frame);
        Ok(())
    }

    /// Writes a GIF file that repeats for ever.
    pub fn save_gif(&self, path: &Path) -> Result<()> {
        save(path, |file| {
            let first = self.frames.first().context("the animation has no frames")?;
            let palette = self.colours.palette();
            let mut gif =
                gif::Encoder::new(file, first.width, first.height, palette.as_flattened())?;
            gif.set_repeat(gif::Repeat::Infinite)?;
            self.frames.iter().try_for_each(|frame| gif.write_lzw_pre_encoded_frame(frame))?;
            gif.into_inner()?;
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_back_clamped_and_with_y_pointing_up() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("field.gif");
        let mut animation = Animation::new(Colours::sequential(0.0, 4.0));
        animation.push(2, &[0.0, 1.0, 2.0, 4.0])?;
        animation.push(2, &[-9.0, 9.0, 3.0, 3.0])?;
        animation.save_gif(&path)?;

        let frames = gif::Decoder::new(std::fs::File::open(path)?)?.into_iter();
        let shades: Vec<_> = frames.map(|frame| frame.unwrap().buffer.to_vec()).collect();
        assert_eq!(shades, [[128, 255, 0, 64], [192, 192, 0, 255]]);
        Ok(())
    }
}
