//! What a tensor core makes of three matrices.

mod halves;

use super::softfloat::{Exact, Format};
use crate::isa::{Element, Family, Product, Rounding, Slice};

/// This many neighbouring sums are worked out side by side. Every row is a multiple of it.
const ABREAST: usize = 8;
/// The exponents of zeros count for nothing, and this is less than any other's power of two.
const TINY: f64 = 1e-120;
/// The binary places that each term of a sum keeps, and those that it keeps in a `wgmma` on bytes.
const PLACES: u32 = 25;
const BYTE_PLACES: u32 = 13;
/// The least exponent of a normal `f32`.
const LEAST_EXPONENT: i32 = -126;

/// Turns C into A × B + C.
pub fn multiply(product: &Product, factors: [&[Slice]; 2], sums: &mut Vec<Slice>) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_vectors(product: &Product, factors: [&[Slice]; 2], sums: &mut Vec<Slice>) {
            either_way(product, factors, sums)
        }
        // SAFETY: the processor has the feature.
        return unsafe { with_vectors(product, factors, sums) };
    }
    either_way(product, factors, sums)
}

#[inline(always)]
fn either_way(product: &Product, [a, b]: [&[Slice]; 2], sums: &mut Vec<Slice>) {
    if !halves::multiply(product, [a, b], sums) {
        let (a, b, c) = (product.a.unpack(a), product.b.unpack(b), product.c.unpack(sums));
        *sums = product.d.pack(&in_general(product, [&a, &b, &c]));
    }
}

/// Each matrix is given as the bits of its elements, row by row.
#[inline(always)]
fn in_general(product: &Product, [a, b, c]: [&[u64]; 3]) -> Vec<u64> {
    match product.a.element {
        Element::F64 => by_elements(product, [a, b, c], &|sum, pairs| {
            pairs.fold(sum, |sum, [a, b]| fused(product.rounding, [a, b, sum]))
        }),
        element if element.is_integer() => by_elements(product, [a, b, c], &|sum, pairs| {
            let term = |[a, b]: [u64; 2]| integer(element, a) * integer(product.b.element, b);
            let sum = integer(Element::S32, sum) + pairs.map(term).sum::<i64>();
            let bounded = sum.clamp(i32::MIN.into(), i32::MAX.into());
            u64::from(if product.saturates { bounded } else { sum } as u32)
        }),
        _ => floats(product, [a, b, c]),
    }
}

/// The pairs of factors that go into one sum.
type Pairs<'a> = &'a mut dyn Iterator<Item = [u64; 2]>;

fn by_elements(
    product: &Product,
    [a, b, c]: [&[u64]; 3],
    add_up: &dyn Fn(u64, Pairs) -> u64,
) -> Vec<u64> {
    let (k, n) = (product.b.rows, product.b.columns);
    let sum = |(at, &start): (usize, &u64)| {
        add_up(start, &mut (0..k).map(|step| [a[at / n * k + step], b[step * n + at % n]]))
    };
    c.iter().enumerate().map(sum).collect()
}

fn fused(rounding: Rounding, operands: [u64; 3]) -> u64 {
    let [a, b, c] = operands.map(f64::from_bits);
    Format::F64.round(Exact::product(a, b).plus(c, rounding), rounding)
}

fn integer(element: Element, bits: u64) -> i64 {
    let unused = if matches!(element, Element::U4 | Element::U8) { 0 } else { 64 - element.bits() };
    (bits << unused) as i64 >> unused
}

/// Floats narrower than doubles, which hold every value on the way without rounding.
#[inline(always)]
fn floats(product: &Product, [a, b, c]: [&[u64]; 3]) -> Vec<u64> {
    let (family, is_byte) = (product.family, product.a.element.bits() == 8);
    let (k, n) = (product.b.rows, product.b.columns);
    // Only `wgmma` multiplies bytes as they are. `mma` widens them to `f16` first.
    let is_widened = family == Family::Mma;
    let a = Floats::of(product.a.element, a, is_widened);
    let b = Floats::of(product.b.element, b, is_widened);
    let c = Floats::of(product.c.element, c, false);
    let in_two = |c: Floats, is_first: fn(usize) -> bool| {
        let (first, second): (Vec<_>, Vec<_>) = (0..k).partition(|&step| is_first(step));
        let half = aligned([&a, &b], c, [k, n], &first, PLACES);
        let half = Floats::new(map(&half, truncated), LEAST_EXPONENT);
        aligned([&a, &b], half, [k, n], &second, PLACES)
    };
    let sums = match family {
        Family::Wmma if product.a.element == Element::Tf32 => in_two(c, |step| step < 4),
        Family::Mma if is_byte => {
            let zeros = Floats::new(vec![0.0; c.values.len()], LEAST_EXPONENT);
            let sums = in_two(zeros, |step| step % 4 < 2).into_iter().zip(c.values);
            sums.map(|(sum, c)| f64::from(truncated(sum) as f32 + c as f32)).collect()
        }
        _ => aligned(
            [&a, &b],
            c,
            [k, n],
            &Vec::from_iter(0..k),
            if is_byte { BYTE_PLACES } else { PLACES },
        ),
    };
    let kept = if is_byte && family == Family::Wgmma { u32::MAX << (23 - BYTE_PLACES) } else { !0 };
    let single = |sum: f64| match sum.is_nan() {
        true => Format::F32.nan(),
        false => ((truncated(sum) as f32).to_bits() & kept).into(),
    };
    match product.d.element {
        Element::F16 => map(&sums, |sum| Format::F16.nearest(sum)),
        _ => map(&sums, single),
    }
}

/// Adds the exact products of some `steps` to C all at once. Each term is lined up with the one of
/// the greatest exponent, and loses its bits beyond so many binary `places`.
#[inline(always)]
fn aligned(
    [a, b]: [&Floats; 2],
    Floats { values: mut sums, powers }: Floats,
    [k, n]: [usize; 2],
    steps: &[usize],
    places: u32,
) -> Vec<f64> {
    let group = |values: &[f64], at: usize| -> [f64; ABREAST] {
        values[at..at + ABREAST].try_into().expect("the slice is that long")
    };
    for at in (0..sums.len()).step_by(ABREAST) {
        let (row, column) = (at / n * k, at % n);
        let mut greatest = group(&powers, at);
        for step in steps {
            let left = a.powers[row + step];
            for (greatest, right) in greatest.iter_mut().zip(group(&b.powers, step * n + column)) {
                *greatest = if left * right > *greatest { left * right } else { *greatest };
            }
        }
        let (mut scales, mut totals) = (greatest, group(&sums, at));
        for (scale, total) in scales.iter_mut().zip(&mut totals) {
            *scale = f64::from(1 << places) / *scale;
            *total = (*total * *scale).trunc();
        }
        for step in steps {
            let (left, rights) = (a.values[row + step], group(&b.values, step * n + column));
            for ((total, right), scale) in totals.iter_mut().zip(rights).zip(scales) {
                *total += (left * right * scale).trunc();
            }
        }
        for ((sum, total), scale) in sums[at..].iter_mut().zip(totals).zip(scales) {
            *sum = total / scale + 0.0; // No sum is -0.
        }
    }
    sums
}

/// The `f32` that is next to `sum` towards zero, or an infinity.
#[inline(always)]
fn truncated(sum: f64) -> f64 {
    let nearest = sum as f32;
    let is_past = f64::from(nearest).abs() > sum.abs() && sum.abs() < 2f64.powi(128);
    f32::from_bits(nearest.to_bits() - u32::from(is_past)).into()
}

/// Unlike `collect`, this is compiled into its caller, and so gets the caller's vector instructions.
#[inline(always)]
fn map<T: Copy, U: Copy + Default>(items: &[T], change: impl Fn(T) -> U) -> Vec<U> {
    let mut results = vec![U::default(); items.len()];
    for (result, &item) in results.iter_mut().zip(items) {
        *result = change(item);
    }
    results
}

/// Some elements, and the power of two that the exponent of each stands for.
struct Floats {
    values: Vec<f64>,
    powers: Vec<f64>,
}

impl Floats {
    #[inline(always)]
    fn of(element: Element, bits: &[u64], is_widened: bool) -> Self {
        let single = |bits: u64| f64::from(f32::from_bits(bits as u32));
        let each = |format: Format| map(bits, |bits| format.value(bits));
        let (values, least_exponent) = match element {
            Element::E4m3 => (each(Format::E4M3), if is_widened { -14 } else { -6 }),
            Element::E5m2 => (each(Format::E5M2), -14),
            Element::F16 => (each(Format::F16), -14),
            Element::Bf16 => (map(bits, |bits| single(bits << 16)), LEAST_EXPONENT),
            Element::Tf32 => (map(bits, |bits| single(bits & !0x1FFF)), LEAST_EXPONENT),
            _ => (map(bits, single), LEAST_EXPONENT),
        };
        Self::new(values, least_exponent)
    }

    /// Subnormal numbers have the least exponent, however small they are.
    #[inline(always)]
    fn new(values: Vec<f64>, least_exponent: i32) -> Self {
        let (least, most) = (2f64.powi(least_exponent), 2f64.powi(128));
        let power = |value: f64| {
            let power = f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
            if value == 0.0 { TINY } else { power.max(least).min(most) }
        };
        Self { powers: map(&values, power), values }
    }
}
