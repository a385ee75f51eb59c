//! What texture and surface objects stand for. An element of either is a *texel*.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

/// Texels in global memory.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The address of the first texel.
    pub address: u64,
    /// The type of a texel.
    pub texel: Texel,
    /// What its coordinates mean.
    pub geometry: Geometry,
    /// The texels of a row, the rows of a slice, and the slices, layers or faces. None is zero.
    pub size: [usize; 3],
    /// The bytes from one row to the next.
    pub pitch: usize,
}

impl Image {
    /// The address of byte `x` of a row.
    pub fn locate(&self, [x, y, z]: [usize; 3]) -> u64 {
        self.address + ((z * self.size[1] + y) * self.pitch + x) as u64
    }

    /// The bytes of a row, the rows and the slices.
    pub fn extent(&self) -> [usize; 3] {
        [self.size[0] * self.texel.bytes(), self.size[1], self.size[2]]
    }
}

/// One, two or four numbers of one type, such as the red, green, blue and alpha of a colour.
#[derive(Clone, Copy, Debug)]
pub struct Texel {
    /// The kind of each number.
    pub number: Number,
    /// The size of each.
    pub channel_bytes: usize,
    /// How many there are.
    pub channels: usize,
}

impl Texel {
    /// Its size.
    pub fn bytes(self) -> usize {
        self.channels * self.channel_bytes
    }
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// An integer from zero up.
    Unsigned,
    /// One in two's complement.
    Signed,
    /// A `half` or a `float`.
    Float,
}

/// The form of an image, or that which an instruction expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// The shape of one layer.
    pub shape: Shape,
    /// Whether an integer picks one of several such.
    pub is_layered: bool,
}

/// How a texel is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// By an integer, in linear memory.
    Buffer,
    /// By so many coordinates, from one to three.
    Axes(usize),
    /// By a direction from the centre of a cube, whose six faces are images.
    Cube,
}

/// How a texture turns coordinates into values.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// What lies beyond the image, along each axis.
    pub edges: [Edge; 3],
    /// The bits of each channel of [`Edge::Border`].
    pub border: [u32; 4],
    /// Whether coordinates run from 0 to 1, and not to the image's size.
    pub is_normalised: bool,
    /// Whether it blends the nearest texels.
    pub filters: bool,
    /// Whether integers come out as floats, with 1 for the largest.
    pub promotes: bool,
}

/// CUDA's address modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// The image repeats.
    Wrap,
    /// Its last texel does.
    Clamp,
    /// It repeats, and every other copy is reversed.
    Mirror,
    /// There is one fixed value.
    Border,
}

/// What a kernel's handle stands for.
#[derive(Clone, Copy)]
pub enum View {
    /// A texture object.
    Texture(Image, Sampler),
    /// A surface object.
    Surface(Image),
}

/// The live objects, by their handles.
#[derive(Default)]
pub struct Views(RwLock<HashMap<u64, View>>);

impl Views {
    /// Makes a handle stand for `view`.
    pub fn insert(&self, handle: u64, view: View) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(handle, view);
    }

    /// Makes it stand for nothing.
    pub fn remove(&self, handle: u64) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&handle);
    }

    /// What it stands for.
    pub fn get(&self, handle: u64) -> Option<View> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&handle).copied()
    }
}
