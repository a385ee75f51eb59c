//! The instructions for textures and surfaces, in the forms that CUDA C++ has.

use super::Opcode;
use super::words::{Words, require};
use crate::ptx::{Operand, Type};
use crate::texture::{Geometry, Shape};

/// `tex` and `tld4`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub geometry: Geometry,
    /// The type of the four results.
    pub ty: Type,
    /// `tld4` gives this channel of each of the four texels that a filter would blend.
    pub gathers: Option<usize>,
}

/// `suld` and `sust`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceAccess {
    pub geometry: Geometry,
    pub ty: Type,
    pub count: usize,
    pub stores: bool,
    pub outside: Outside,
}

/// What becomes of an access outside a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outside {
    Trap,
    /// It goes to the nearest place inside.
    Clamp,
    /// A load gives zero, and a store is dropped.
    Zero,
}

impl Geometry {
    /// How many coordinates follow the layer.
    pub(crate) fn coordinates(self) -> usize {
        match self.shape {
            Shape::Buffer => 1,
            Shape::Axes(axes) => axes,
            Shape::Cube => 3,
        }
    }

    fn take(words: &mut Words) -> Option<Self> {
        let (shape, is_layered) = words.take_from(&[
            ("1d", (Shape::Axes(1), false)),
            ("2d", (Shape::Axes(2), false)),
            ("3d", (Shape::Axes(3), false)),
            ("cube", (Shape::Cube, false)),
            ("a1d", (Shape::Axes(1), true)),
            ("a2d", (Shape::Axes(2), true)),
            ("acube", (Shape::Cube, true)),
        ])?;
        Some(Self { shape, is_layered })
    }
}

pub fn sample(name: &str, words: &mut Words, operands: &[Operand]) -> Option<Opcode> {
    let mut geometry = Geometry::take(words)?;
    words.require("v4")?;
    let ty = words.take_type().filter(|ty| matches!(ty, Type::U32 | Type::S32 | Type::F32))?;
    match words.take_type()? {
        Type::F32 => {}
        Type::S32 if geometry == Geometry { shape: Shape::Axes(1), is_layered: false } => {
            geometry.shape = Shape::Buffer;
        }
        _ => return None,
    }
    let gathers = words.take_from(&[("r", 0), ("g", 1), ("b", 2), ("a", 3)]);
    require(gathers.is_some() == (name == "tld4"))?;
    require(gathers.is_none() || geometry.shape == Shape::Axes(2))?;

    // There are no mipmaps, so every level is the first. Further operands would be offsets or depths.
    words.take("base");
    require(operands.len() == 2 + usize::from(words.take("level")))?;
    let [results, Operand::Address(parts, 0), ..] = operands else { return None };
    let vector = usize::from(geometry.is_layered) + geometry.coordinates();
    require(!matches!(results, Operand::Pair(_)))?;
    require(parts.elements().len() == 1 + vector.next_power_of_two())?;
    Some(Opcode::Sample(Sample { geometry, ty, gathers }))
}

pub fn surface(name: &str, words: &mut Words) -> Option<Opcode> {
    words.require("b")?;
    words.take_any(&["ca", "cg", "cs", "cv", "wb", "wt"]);
    let outside = [("trap", Outside::Trap), ("clamp", Outside::Clamp), ("zero", Outside::Zero)];
    let access = SurfaceAccess {
        geometry: Geometry::take(words).filter(|it| it.shape != Shape::Cube)?,
        ty: words.take_type().filter(|ty| (8..=64).contains(&ty.bits()))?,
        count: words.take_from(&[("v2", 2), ("v4", 4)]).unwrap_or(1),
        stores: name == "sust",
        outside: words.take_from(&outside)?,
    };
    require(access.count * access.ty.bytes() <= 16).and(Some(Opcode::Surface(access)))
}
