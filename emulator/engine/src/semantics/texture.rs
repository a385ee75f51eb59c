//! Which texels a texture reads at some coordinates, and what it makes of them.

use super::Format;
use crate::texture::{Edge, Image, Number, Sampler, Shape, Texel};

/// Hardware keeps a position between two texels in so many parts.
const PARTS: i64 = 256;

/// The texel at a corner of the cell around the coordinates.
#[derive(Clone, Copy, Default)]
pub struct Tap {
    /// `None` for the border.
    pub address: Option<u64>,
    pub weight: f64,
}

/// Bit 0 of a corner's number says that it is the further one along x, bit 1 along y and bit 2
/// along z. Unless it `blends`, only corner 0 has a weight.
pub fn taps(
    (image, sampler): (&Image, &Sampler),
    shape: Shape,
    (layer, coordinates): (u32, [u32; 3]),
    blends: bool,
) -> [Tap; 8] {
    let mut point = coordinates.map(|bits| f64::from(f32::from_bits(bits)));
    let faces = if shape == Shape::Cube { 6 } else { 1 };
    let mut slice = (layer as usize).min(image.size[2] / faces - 1) * faces;
    let axes = match shape {
        Shape::Buffer => {
            let x = coordinates[0] as usize;
            let address =
                (x < image.size[0]).then(|| image.locate([x * image.texel.bytes(), 0, 0]));
            return std::array::from_fn(|corner| Tap { address, weight: f64::from(corner == 0) });
        }
        // The hardware samples a single line as a plane, at y = 0.
        Shape::Axes(1) if !image.geometry.is_layered => {
            point[1] = 0.0;
            2
        }
        Shape::Axes(axes) => axes,
        Shape::Cube => {
            let (face, [s, t]) = on_cube(point);
            (slice, point) = (slice + face, [s, t, 0.0]);
            2
        }
    };

    // Along each axis: the nearer and the further index, and the further one's share.
    let mut cell = [([Some(0); 2], 0), ([Some(0); 2], 0), ([Some(slice); 2], 0)];
    for axis in 0..axes {
        let (len, is_scaled) = (image.size[axis] as i64, sampler.is_normalised || faces > 1);
        let x = (point[axis] * if is_scaled { len as f64 } else { 1.0 }).clamp(-1e15, 1e15);
        // A texel's value lies at its centre, half a step in.
        let parts = ((x - 0.5) * PARTS as f64 + 0.5).floor() as i64;
        let (near, share) = match blends {
            true => (parts.div_euclid(PARTS), parts.rem_euclid(PARTS)),
            false => (x.floor() as i64, 0),
        };
        cell[axis] =
            ([near, near + 1].map(|index| bring_in(index, len, sampler.edges[axis])), share);
    }

    let [(xs, a), (ys, b), (zs, c)] = cell;
    let both = (a * b + PARTS / 2) / PARTS;
    let in_plane = [PARTS - a - b + both, a - both, b - both, both];
    std::array::from_fn(|corner| {
        let locate = || {
            let x = xs[corner & 1]? * image.texel.bytes();
            Some(image.locate([x, ys[corner >> 1 & 1]?, zs[corner >> 2]?]))
        };
        let weight = in_plane[corner & 3] * [PARTS - c, c][corner >> 2];
        Tap { address: locate(), weight: weight as f64 / (PARTS * PARTS) as f64 }
    })
}

fn bring_in(index: i64, len: i64, edge: Edge) -> Option<usize> {
    let inside = match edge {
        Edge::Wrap => index.rem_euclid(len),
        Edge::Clamp => index.clamp(0, len - 1),
        Edge::Mirror => index.rem_euclid(2 * len).min((-1 - index).rem_euclid(2 * len)),
        Edge::Border => index,
    };
    (0..len).contains(&inside).then_some(inside as usize)
}

/// The face that a direction meets, and the place on it, from 0 to 1.
fn on_cube([x, y, z]: [f64; 3]) -> (usize, [f64; 2]) {
    let (axis, towards, place) = if x.abs() > y.abs() && x.abs() > z.abs() {
        (0, x, [-z * x.signum(), -y])
    } else if y.abs() > z.abs() {
        (1, y, [x, z * y.signum()])
    } else {
        (2, z, [x * z.signum(), -y])
    };
    (2 * axis + usize::from(towards < 0.0), place.map(|it| (it / towards.abs() + 1.0) / 2.0))
}

/// The 32 bits that a kernel gets for a channel whose `bits` are in memory.
pub fn widen(bits: u64, texel: Texel, promotes: bool) -> u32 {
    let unused = 64 - 8 * texel.channel_bytes;
    let (value, largest) = match texel.number {
        Number::Float if texel.channel_bytes == 2 => {
            return (Format::F16.value(bits) as f32).to_bits();
        }
        Number::Float => return bits as u32,
        Number::Unsigned => (bits as i64, u64::MAX >> unused),
        Number::Signed => ((bits << unused) as i64 >> unused, u64::MAX >> unused >> 1),
    };
    if promotes { (value as f32 / largest as f32).max(-1.0).to_bits() } else { value as u32 }
}
