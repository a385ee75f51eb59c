//! Blurs, sharpens and outlines a picture, with one kernel and three sets of weights.
//!
//! `cargo run --release -p ch17-convolution -- picture --picture photo.jpg --out filtered`

use std::path::{Path, PathBuf};

use anyhow::Result;
use common::{Bytes, Lab, Sizes, refuse};
use figures::Image;
use image::RgbImage;

use crate::filter::{Filter, SIDE, Version, Weights};
use crate::landscape::landscape;
use crate::picture_file;
use crate::plane::{Plane, rounding};
use crate::separable::{bell, square_of};

/// Each filter's name, and how much it takes of the pixel itself and of the blur around it.
const FILTERS: [(&str, f32, f32); 3] =
    [("blur", 0.0, 1.0), ("sharpen", 2.5, -1.5), ("edges", 6.0, -6.0)];

fn mix(of_pixel: f32, of_blur: f32) -> Weights {
    let blur = square_of(&bell(SIDE / 2));
    let mut weights: Weights = std::array::from_fn(|i| of_blur * blur[i]);
    weights[SIDE * SIDE / 2] += of_pixel;
    weights
}

/// The red, the green and the blue of a picture.
fn planes(picture: &RgbImage) -> [Plane; 3] {
    [0, 1, 2].map(|colour| Plane {
        width: picture.width() as usize,
        height: picture.height() as usize,
        pixels: picture.pixels().map(|pixel| f32::from(pixel[colour]) / 255.0).collect(),
    })
}

/// Writes three colours as a PNG file. The cast saturates, so values outside 0 to 1 are cut off.
fn save(path: &Path, width: usize, colours: [&Vec<f32>; 3]) -> Result<()> {
    let pixel = |i: usize| colours.map(|colour| (255.0 * colour[i]).round() as u8);
    Image::new(width, (0..colours[0].len()).map(pixel).collect())?.save_png(path)?;
    println!("Wrote {}.", path.display());
    Ok(())
}

/// The picture that the options ask for, unless a result would replace its file.
fn chosen(lab: &Lab, longest: u32) -> Result<RgbImage> {
    let Some(path) = lab.parsed_option::<PathBuf>("picture")? else {
        return Ok(landscape(longest));
    };
    let shown = path.display();
    for name in ["before"].into_iter().chain(FILTERS.map(|(name, ..)| name)) {
        let result = lab.out_file(&format!("{name}.png"))?;
        if result.is_some_and(|result| same_file::is_same_file(&path, result).unwrap_or(false)) {
            return refuse(format_args!("a result would replace {shown}; name another --out"));
        }
    }
    picture_file::read(&path, longest)
        .or_else(|why| refuse(format_args!("cannot read {shown} as a PNG or JPEG picture: {why}")))
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 36 * n * n, device: 8 * n * n });
    let longest = lab.size(Sizes { gpu: 1024, emulator: 200, max: 1 << 13 })?;
    let before = planes(&chosen(lab, longest as u32)?);
    let Plane { width, height, .. } = before[0];
    println!("{width} x {height} pixels");
    match lab.out_file("before.png")? {
        Some(path) => save(&path, width, before.each_ref().map(|plane| &plane.pixels))?,
        None => println!("To see the pictures, add --out and the name of a folder."),
    }

    for (name, of_pixel, of_blur) in FILTERS {
        let weights = mix(of_pixel, of_blur);
        let filter = Filter::new(&lab.stream(), Version::Window, &weights)?;
        let mut after = [vec![], vec![], vec![]];
        for (plane, after) in before.iter().zip(&mut after) {
            *after = filter.apply(plane)?;
            let expected = plane.filtered(&weights, SIDE).pixels;
            lab.check_all_close(name, after, expected, rounding(&weights));
        }
        if let Some(path) = lab.out_file(&format!("{name}.png"))? {
            save(&path, width, after.each_ref())?;
        }
    }
    Ok(())
}
