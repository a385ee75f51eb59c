//! Pictures, as PNG.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::file::save;

/// A picture with 8 bits each of red, green and blue.
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 3]>,
}

/// How many rows of `width` make `len` elements.
pub(crate) fn rows(width: usize, len: usize) -> Result<usize> {
    ensure!(len > 0 && len.is_multiple_of(width), "{len} values do not fill rows of {width}");
    Ok(len / width)
}

impl Image {
    /// A picture from rows of `width` pixels, the top row first.
    pub fn new(width: usize, pixels: Vec<[u8; 3]>) -> Result<Self> {
        let height = rows(width, pixels.len())?.try_into()?;
        Ok(Self { width: width.try_into()?, height, pixels })
    }

    /// Writes a PNG file.
    pub fn save_png(&self, path: &Path) -> Result<()> {
        save(path, |file| {
            let mut encoder = png::Encoder::new(file, self.width, self.height);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(self.pixels.as_flattened())?;
            Ok(writer.finish()?)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Cursor;

    use super::*;

    #[test]
    fn the_file_holds_the_pixels() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("picture");
        let image = Image::new(2, vec![*b"abc", *b"def"])?;

        image.save_png(&path)?;
        let mut bytes = [0; 6];
        let mut reader = png::Decoder::new(Cursor::new(fs::read(&path)?)).read_info()?;
        assert_eq!(reader.next_frame(&mut bytes)?.width, 2);
        assert_eq!(&bytes, b"abcdef");
        Ok(())
    }

    #[test]
    fn the_pixels_must_fill_whole_rows() {
        for (width, len) in [(2, 3), (0, 3), (2, 0), (0, 0)] {
            assert!(Image::new(width, vec![[0; 3]; len]).is_err());
        }
    }
}
