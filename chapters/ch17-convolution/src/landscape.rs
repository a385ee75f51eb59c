//! The built-in picture. It has smooth shades, sharp edges, and lines of many widths.

use image::{Rgb, RgbImage};

/// The colour at (x, y), where x runs from 0 to 4 and y from 0 at the top to 3.
fn colour(x: f32, y: f32) -> [u8; 3] {
    let within =
        |left, right, top, bottom| (left..right).contains(&x) && (top..bottom).contains(&y);
    let is_in_stripe = |place: f32| place.fract() < 0.5;
    // The fence runs into the distance, so its posts get thinner.
    if within(1.9, 4.0, 1.8 + 0.1 * x, 3.0 - 0.15 * x) && is_in_stripe(0.3 * x.powi(3)) {
        [250, 250, 240]
    } else if within(0.65, 1.05, 1.7, 2.1) {
        let is_bar = (x - 0.85).abs() < 0.02 || (y - 1.9).abs() < 0.02;
        if is_bar { [60, 40, 30] } else { [140, 200, 240] }
    } else if within(1.25, 1.55, 1.85, 2.5) {
        [90, 55, 35]
    } else if within(0.45, 1.75, 1.5, 2.5) {
        [240, 220, 180]
    } else if within(0.0, 4.0, 0.8 + 0.85 * (x - 1.1).abs(), 1.5) {
        if is_in_stripe(9.0 * y) { [190, 60, 45] } else { [150, 40, 35] }
    } else if y > 1.9 + 0.15 * (2.0 * x).sin() {
        [60, (210.0 - 35.0 * y) as u8, 60]
    } else if (x - 3.1).hypot(y - 0.7) < 0.35 {
        [255, 215, 70]
    } else {
        [(60.0 + 70.0 * y) as u8, (130.0 + 45.0 * y) as u8, 230]
    }
}

/// A house and a fence under the sun, `width` pixels wide and three quarters as high.
pub fn landscape(width: u32) -> RgbImage {
    let place = |pixel| 4.0 * (pixel as f32 + 0.5) / width as f32;
    RgbImage::from_fn(width, (3 * width).div_ceil(4), |x, y| Rgb(colour(place(x), place(y))))
}
