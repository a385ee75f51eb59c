//! The instructions for tensor cores. All lanes of a warp run each of them together.

use super::words::{Words, require};
use super::{Element, Fragment, Rounding};
use crate::ptx::Space;

/// The warps that share a `wgmma`.
pub const WARPGROUP: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixOp {
    /// `mma` and `wmma.mma`
    Multiply(Product),
    /// `ldmatrix` and `wmma.load`
    Load(Tile),
    /// `stmatrix` and `wmma.store`
    Store(Tile),
    /// `movmatrix`
    Transpose,
    /// `wgmma.mma_async`. The product is one warp's quarter of the warpgroup's.
    Start(Product),
    /// `wgmma.fence`
    Fence,
    /// `wgmma.commit_group`
    Commit,
    /// `wgmma.wait_group`
    Wait,
}

/// D = A × B + C
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    pub a: Fragment,
    pub b: Fragment,
    pub c: Fragment,
    pub d: Fragment,
    pub family: Family,
    /// Only doubles have a choice.
    pub rounding: Rounding,
    /// Whether an integer sum is clamped, and does not wrap.
    pub saturates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Wmma,
    Mma,
    Wgmma,
}

/// A matrix that moves between registers and memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub fragment: Fragment,
    pub space: Option<Space>,
    pub lines: Lines,
}

/// How the addresses of a matrix in memory are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    /// Each lane gives that of one row.
    RowPerLane,
    /// All give the first, and the distance from one row to the next.
    Rows,
    /// The same, where it is the columns whose elements are neighbours.
    Columns,
}

/// The sizes m, n and k of a product of an m × k and a k × n matrix.
type Shape = [usize; 3];

impl MatrixOp {
    pub(super) fn take(name: &str, words: &mut Words) -> Option<Self> {
        words.require("sync")?;
        // `wmma` is older than this word, and means it in any case.
        require(words.take("aligned") || name == "wmma")?;
        match name {
            "mma" => mma(words).map(Self::Multiply),
            "wmma" => wmma(words),
            "wgmma" if words.take("fence") => Some(Self::Fence),
            "wgmma" if words.take("commit_group") => Some(Self::Commit),
            "wgmma" if words.take("wait_group") => Some(Self::Wait),
            "wgmma" => wgmma(words).map(Self::Start),
            "ldmatrix" => squares(words).map(Self::Load),
            "stmatrix" => squares(words).map(Self::Store),
            _ => require(["m8n8", "trans", "b16"].iter().all(|word| words.take(word)))
                .and(Some(Self::Transpose)),
        }
    }
}

impl Product {
    /// Takes the modifiers, and refuses `types` that do not go together.
    fn take(
        words: &mut Words,
        family: Family,
        [m, n, k]: Shape,
        [d, a, b, c]: [Element; 4],
    ) -> Option<Self> {
        use Element::*;
        let is_alike = a.bits() == b.bits() && a.is_integer() == b.is_integer();
        require(a == b || a.bits() <= 8 && is_alike)?;
        let sums: &[Element] = match a {
            F16 | E4m3 | E5m2 => &[F16, F32],
            Bf16 | Tf32 => &[F32],
            F64 => &[F64],
            S4 | U4 | S8 | U8 => &[S32],
            F32 | S32 => &[],
        };
        require(sums.contains(&c) && sums.contains(&d))?;
        let rounding = if a == F64 { Rounding::take(words) } else { None };
        Some(Self {
            a: Fragment::left(a, m, k),
            b: Fragment::right(b, k, n),
            c: Fragment::accumulator(c, m, n),
            d: Fragment::accumulator(d, m, n),
            family,
            rounding: rounding.unwrap_or(Rounding::NearestEven),
            saturates: a.is_integer() && words.take("satfinite"),
        })
    }
}

fn mma(words: &mut Words) -> Option<Product> {
    let (shape, types) = (take_shape(words)?, take_types(words)?);
    require(take_lines(words)? == Lines::Rows && take_lines(words)? == Lines::Columns)?;
    let exists = match (shape, types[1]) {
        ([8, 8, 4] | [16, 8, 4 | 8 | 16], Element::F64) => true,
        (_, Element::F64) => false,
        ([8, 8, k], a) => a.is_integer() && k * a.bits() == 128,
        ([16, 8, k], a) => matches!(k * a.bits(), 128 | 256),
        _ => false,
    };
    Product::take(words, Family::Mma, shape, types).filter(|_| exists)
}

fn wmma(words: &mut Words) -> Option<MatrixOp> {
    use Element::*;
    let (shape @ [m, n, k], lines) = (take_shape(words)?, take_lines(words)?);
    let (factors, sums): (&[Element], &[Element]) = match shape {
        [16, 16, 16] | [32, 8, 16] | [8, 32, 16] => (&[F16, Bf16, S8, U8], &[F16, F32, S32]),
        [16, 16, 8] => (&[Tf32], &[F32]),
        [8, 8, 4] => (&[F64], &[F64]),
        [8, 8, 32] => (&[S4, U4], &[S32]),
        _ => return None,
    };
    if words.take("mma") {
        // A fragment's registers are the same whichever way it lay in memory.
        take_lines(words)?;
        let [d, second] = take_types(words)?;
        let types = take_types(words).map_or([d, F16, F16, second], |[b, c]| [d, second, b, c]);
        require(factors.contains(&types[1]))?;
        return Product::take(words, Family::Wmma, shape, types).map(MatrixOp::Multiply);
    }
    let ([element], loads) = (take_types(words)?, words.take_any(&["load", "store"])? == "load");
    let fragment = match (loads, words.take_any(&["a", "b", "c", "d"])?) {
        (true, "a") if factors.contains(&element) => Fragment::left(element, m, k),
        (true, "b") if factors.contains(&element) => Fragment::right(element, k, n),
        (true, "c") | (false, "d") if sums.contains(&element) => {
            Fragment::accumulator(element, m, n)
        }
        _ => return None,
    };
    require(element.bits() > 4 || fragment.is_transposed == (lines == Lines::Columns))?;
    let space = words.take_space();
    require(matches!(space, None | Some(Space::Global | Space::Shared)))?;
    let tile = Tile { fragment, space, lines };
    Some(if loads { MatrixOp::Load(tile) } else { MatrixOp::Store(tile) })
}

fn wgmma(words: &mut Words) -> Option<Product> {
    words.require("mma_async")?;
    let ([m, n, k], [d, a, b]) = (take_shape(words)?, take_types(words)?);
    require(m == 64 && n % 8 == 0 && k * a.bits() == 256 && (8..=32).contains(&a.bits()))?;
    Product::take(words, Family::Wgmma, [16, n, k], [d, a, b, d])
}

/// The one, two or four matrices of 8 × 8 that `ldmatrix` or `stmatrix` moves, one below the other.
fn squares(words: &mut Words) -> Option<Tile> {
    require(words.take("m8n8") && words.take("b16"))?;
    let rows = words.take_from(&[("x1", 8), ("x2", 16), ("x4", 32)])?;
    let fragment =
        Fragment { is_transposed: words.take("trans"), ..Fragment::left(Element::F16, rows, 8) };
    let space = words.take_any(&["shared", "shared::cta"]).and(Some(Space::Shared));
    Some(Tile { fragment, space, lines: Lines::RowPerLane })
}

/// Takes a word such as `m16n8k16`.
fn take_shape(words: &mut Words) -> Option<Shape> {
    words.take_with(|word| {
        let (m, rest) = word.strip_prefix('m')?.split_once('n')?;
        let (n, k) = rest.split_once('k')?;
        let size = |digits: &str| digits.parse().ok().filter(|size| (1..=256).contains(size));
        Some([size(m)?, size(n)?, size(k)?])
    })
}

fn take_types<const N: usize>(words: &mut Words) -> Option<[Element; N]> {
    let types = std::iter::from_fn(|| words.take_with(Element::named));
    Vec::from_iter(types.take(N)).try_into().ok()
}

fn take_lines(words: &mut Words) -> Option<Lines> {
    words.take_from(&[("row", Lines::Rows), ("col", Lines::Columns)])
}
