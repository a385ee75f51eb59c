//! cuFFT's many ways to describe a transform, each of which can be planned or sized.

use std::ffi::c_int;

use engine::memory::CAPACITY;

use super::{PLANS, Status, create, make, work_size};
use crate::abi::libraries::arguments::{at_least, give, lacks, list, not_null, require};
use crate::abi::libraries::{Refusal, Result, calls};
use crate::abi::pointer::{In, Out};
use crate::libraries::Element;
use crate::libraries::fft::{Kind, Layout, Problem};

/// The longest dimension. A plan's tables take host memory in proportion to it.
const LONGEST: usize = 1 << 26;

/// Each `cufftType`.
const TYPES: [(c_int, &str, Kind, Element); 6] = [
    (0x29, "CUFFT_C2C", Kind::ComplexToComplex, Element::F32),
    (0x2a, "CUFFT_R2C", Kind::RealToComplex, Element::F32),
    (0x2c, "CUFFT_C2R", Kind::ComplexToReal, Element::F32),
    (0x69, "CUFFT_Z2Z", Kind::ComplexToComplex, Element::F64),
    (0x6a, "CUFFT_D2Z", Kind::RealToComplex, Element::F64),
    (0x6c, "CUFFT_Z2D", Kind::ComplexToReal, Element::F64),
];

pub fn type_name(kind: Kind, element: Element) -> &'static str {
    TYPES.iter().find(|row| (row.2, row.3) == (kind, element)).map_or("", |row| row.1)
}

/// `listed` has each size with its name, slowest first.
fn packed(
    listed: &[(&str, impl Copy + Into<i64>)],
    code: c_int,
    batch: impl Into<i64>,
) -> Result<Problem> {
    let &(.., kind, element) = TYPES.iter().find(|row| row.0 == code).ok_or_else(|| {
        let rule = "a `cufftType` such as CUFFT_C2C (41)";
        Refusal::argument("type", code, rule).with(Status::INVALID_TYPE)
    })?;
    let positive = |name: &str, value: i64| {
        at_least(1, name, value).map_err(|why| why.with(Status::INVALID_SIZE))
    };
    let batch = positive("batch", batch.into())?;
    let sizes = listed.iter().rev().map(|&(name, size)| positive(name, size.into()));
    let sizes: Vec<usize> = sizes.collect::<Result<_>>()?;

    let values = sizes.iter().fold(batch, |values, &size| values.saturating_mul(size));
    let most = CAPACITY / element.size();
    if values > most {
        let rule = format_args!("at most {most}, to fit the device's memory");
        let names: Vec<&str> = listed.iter().map(|&(name, _)| name).collect();
        let product = format_args!("{} * batch", names.join(" * "));
        return Err(Refusal::argument(product, values, rule).with(Status::ALLOC_FAILED));
    }
    if let Some(&(name, size)) = listed.iter().find(|&&(_, size)| size.into() > LONGEST as i64) {
        return Err(lacks(
            Status::INVALID_SIZE,
            name,
            size.into(),
            format_args!("at most {LONGEST}"),
        ));
    }
    Ok(Problem { kind, element, sizes, batch, layouts: None })
}

/// Each of `sides` is an embedding, a stride and a distance. Both embeddings are given,
/// or else neither, and then the data is packed.
fn many<T: Copy + Into<i64>>(
    rank: c_int,
    sizes: In<T>,
    sides: [(In<T>, T, T); 2],
    kind: c_int,
    batch: T,
) -> Result<Problem> {
    require((1..=3).contains(&rank), "rank", rank, "1, 2 or 3")?;
    let sizes = list("n", sizes, rank as usize)?.iter().copied();
    let mut problem =
        packed(&Vec::from_iter(["n[0]", "n[1]", "n[2]"].into_iter().zip(sizes)), kind, batch)?;
    if sides.iter().any(|(embedding, ..)| !embedding.is_null()) {
        let layout = |side: char, (embedding, stride, distance): (In<T>, T, T)| -> Result<Layout> {
            let embedding = list(format_args!("{side}nembed"), embedding, rank as usize)?;
            Ok(Layout {
                embedding: embedding
                    .iter()
                    .rev()
                    .map(|&size| size.into().max(0) as usize)
                    .collect(),
                stride: at_least(1, format_args!("{side}stride"), stride)? as i64,
                distance: at_least(1, format_args!("{side}dist"), distance)? as i64,
            })
        };
        problem.layouts = Some([layout('i', sides[0])?, layout('o', sides[1])?]);
    }
    Ok(problem)
}

/// Exports the four things that can be done with one way of describing a transform.
macro_rules! planners {
    (
        $make:ident, $size:ident $(, $plan:ident, $estimate:ident)?;
        fn $parameters:tt => $problem:expr
    ) => {
        planners! { @with_handle $make $size $parameters $problem }
        $(planners! { @without_handle $plan $estimate $parameters $problem })?
    };
    (@with_handle $make:ident $size:ident ($($parameters:tt)*) $problem:expr) => {
        calls! {
            fn $make(handle: c_int, $($parameters)*, size: Out<usize>) {
                not_null("workSize", size.address())?;
                let problem = $problem?;
                size.set(work_size(&problem))?;
                make(handle, problem)
            }

            fn $size(handle: c_int, $($parameters)*, size: Out<usize>) {
                PLANS.get(handle as usize)?;
                give("workSize", size, work_size(&$problem?))
            }
        }
    };
    (@without_handle $plan:ident $estimate:ident ($($parameters:tt)*) $problem:expr) => {
        calls! {
            fn $plan(handle: Out<c_int>, $($parameters)*) {
                not_null("plan", handle.address())?;
                let (problem, created) = ($problem?, create()?);
                make(created, problem).inspect_err(|_| _ = PLANS.remove(created as usize))?;
                Ok(handle.set(created)?)
            }

            fn $estimate($($parameters)*, size: Out<usize>) {
                give("workSize", size, work_size(&$problem?))
            }
        }
    };
}

planners! { cufftMakePlan1d, cufftGetSize1d, cufftPlan1d, cufftEstimate1d;
    fn(nx: c_int, kind: c_int, batch: c_int) => packed(&[("nx", nx)], kind, batch)
}

planners! { cufftMakePlan2d, cufftGetSize2d, cufftPlan2d, cufftEstimate2d;
    fn(nx: c_int, ny: c_int, kind: c_int) => packed(&[("nx", nx), ("ny", ny)], kind, 1)
}

planners! { cufftMakePlan3d, cufftGetSize3d, cufftPlan3d, cufftEstimate3d;
    fn(nx: c_int, ny: c_int, nz: c_int, kind: c_int) =>
        packed(&[("nx", nx), ("ny", ny), ("nz", nz)], kind, 1)
}

planners! { cufftMakePlanMany, cufftGetSizeMany, cufftPlanMany, cufftEstimateMany;
    fn(
        rank: c_int, n: In<c_int>, inembed: In<c_int>, istride: c_int, idist: c_int,
        onembed: In<c_int>, ostride: c_int, odist: c_int, kind: c_int, batch: c_int
    ) => many(rank, n, [(inembed, istride, idist), (onembed, ostride, odist)], kind, batch)
}

planners! { cufftMakePlanMany64, cufftGetSizeMany64;
    fn(
        rank: c_int, n: In<i64>, inembed: In<i64>, istride: i64, idist: i64,
        onembed: In<i64>, ostride: i64, odist: i64, kind: c_int, batch: i64
    ) => many(rank, n, [(inembed, istride, idist), (onembed, ostride, odist)], kind, batch)
}
