//! Describes the matrices that an instruction for tensor cores has in registers.

use report::trace::{self, Action};

use crate::isa::{Family, Fragment, Lines, WARPGROUP};
use crate::program::{Factor, MatrixOperation, Tile};

/// What a trace says of `operation` in the block's warp of number `warp`, if anything.
pub fn describe(operation: &MatrixOperation, warp: usize) -> Option<Action> {
    let (instruction, fragments) = match operation {
        MatrixOperation::Multiply(multiply) => {
            let it = multiply.product;
            let all = vec![named("A", it.a, 0), named("B", it.b, 0), named("sums", it.d, 0)];
            (if it.family == Family::Wmma { "wmma.mma" } else { "mma" }, all)
        }
        MatrixOperation::Start(start) => {
            let (it, is_held) = (start.product, matches!(start.factors[0], Factor::Held(_)));
            let top = warp % WARPGROUP * it.d.rows;
            let a = is_held.then(|| named("A", it.a, top));
            ("wgmma", a.into_iter().chain([named("sums", it.d, top)]).collect())
        }
        MatrixOperation::Load(tile) => moved(tile, ["ldmatrix", "wmma.load"]),
        MatrixOperation::Store(tile) => moved(tile, ["stmatrix", "wmma.store"]),
        MatrixOperation::Transpose { from, to } => {
            ("movmatrix", vec![named("before", from.fragment, 0), named("after", to.fragment, 0)])
        }
        _ => return None,
    };
    Some(Action::Matrix { instruction: instruction.into(), fragments })
}

fn moved<'a>(tile: &Tile, [by_rows, whole]: [&'a str; 2]) -> (&'a str, Vec<trace::Fragment>) {
    let fragment = tile.held.fragment;
    if tile.lines != Lines::RowPerLane {
        return (whole, vec![named("tile", fragment, 0)]);
    }
    let square = |at| named(&format!("matrix {at}"), Fragment { rows: 8, ..fragment }, 8 * at);
    (by_rows, (0..fragment.rows / 8).map(square).collect())
}

fn named(name: &str, fragment: Fragment, top: usize) -> trace::Fragment {
    trace::Fragment {
        name: name.into(),
        top: top as u32,
        shape: [fragment.rows as u32, fragment.columns as u32],
        bits: fragment.element.bits() as u32,
        run: fragment.run as u32,
        is_transposed: fragment.is_transposed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::Element::*;

    #[test]
    fn a_trace_names_the_lane_and_the_register_that_the_engine_uses() {
        for fragment in [
            Fragment::left(Bf16, 16, 16),
            Fragment::left(F64, 16, 8),
            Fragment::right(Tf32, 8, 16),
            Fragment::right(S8, 32, 8),
            Fragment::accumulator(F32, 16, 24),
            Fragment::accumulator(F16, 8, 32),
        ] {
            for (index, places) in fragment.places().enumerate() {
                for (lane, place) in places.into_iter().enumerate() {
                    let [row, column] = [place / fragment.columns, place % fragment.columns];
                    let holder = named("", fragment, 0).holder(row as u32, column as u32);
                    let register = index / fragment.element.per_register();
                    assert_eq!(holder, [lane as u32, register as u32], "{fragment:?}");
                }
            }
        }
    }
}
