//! Reading the learner's own picture.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage, Rgba};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A small file can claim a vast picture, so both have a limit.
const MAX_BYTES: u64 = 1 << 28;
const MAX_PIXELS: u64 = 1 << 26;

/// Reads a PNG or JPEG file, upright, with white behind whatever is transparent. A picture with a
/// side of more than `longest` pixels is scaled down to that.
pub fn read(path: &Path, longest: u32) -> Result<RgbImage> {
    let file = fs::metadata(path)?;
    ensure!(file.is_file(), "it is not a file");
    ensure!(file.len() <= MAX_BYTES, "it is too large: the limit is {} MiB", MAX_BYTES >> 20);

    let bytes = fs::read(path)?;
    let format = image::guess_format(&bytes)?;
    let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
    let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "it is too large: it has {width} x {height} pixels, and the limit is {MAX_PIXELS} in all"
    );
    if format == ImageFormat::Jpeg {
        require_sound_jpeg(&bytes)?;
    }
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > longest {
        println!("Scaling {width} x {height} pixels down to fit --size {longest}.");
        picture = picture.thumbnail(longest, longest);
    }
    picture.apply_orientation(orientation);

    let picture = picture.into_rgba8();
    Ok(RgbImage::from_fn(picture.width(), picture.height(), |x, y| on_white(picture[(x, y)])))
}

/// `image` fills the damaged part of a JPEG in silence. Its decoder objects only if it is asked to.
fn require_sound_jpeg(bytes: &[u8]) -> Result<()> {
    let any_size = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let decoded =
        JpegDecoder::new_with_options(Cursor::new(bytes), any_size.set_strict_mode(true)).decode();
    decoded.map(drop).map_err(|why| anyhow!("it is damaged: {why}"))
}

fn on_white(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Rgb<u8> {
    let darkness = |colour: u8| u16::from(255 - colour) * u16::from(alpha) / 255;
    Rgb([red, green, blue].map(|colour| 255 - darkness(colour) as u8))
}
