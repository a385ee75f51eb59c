//! Comparing results with what was expected, and saying how they differ.

use std::borrow::Borrow;
use std::fmt::{self, Debug, Display};

use approx::{abs_diff_eq, ulps_eq};

use crate::Real;

/// How far a result may be from the expected value. NaN is never close to anything.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Tolerance {
    /// At most this far.
    Absolute(f64),
    /// At most this fraction of the expected value.
    Relative(f64),
    /// At most this fraction of 1 + |expected|: absolute near zero, and relative far from it.
    Mixed(f64),
    /// At most this many representable numbers away.
    Ulps(u32),
}

impl Tolerance {
    /// Whether `got` is close enough to `expected`.
    pub fn allows<T: Real>(self, got: T, expected: T) -> bool {
        let (wide_got, wide_expected): (f64, f64) = (got.into(), expected.into());
        let within = |limit: f64| {
            got == expected
                || expected.is_finite() && abs_diff_eq!(wide_got, wide_expected, epsilon = limit)
        };
        match self {
            Self::Absolute(limit) => within(limit),
            Self::Relative(fraction) => within(fraction * wide_expected.abs()),
            Self::Mixed(fraction) => within(fraction * (1.0 + wide_expected.abs())),
            Self::Ulps(ulps) => ulps_eq!(got, expected, epsilon = T::zero(), max_ulps = ulps),
        }
    }
}

impl Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Absolute(limit) => write!(f, "within {limit:.1e}"),
            Self::Relative(fraction) => write!(f, "within {fraction:.1e} relative"),
            Self::Mixed(fraction) => write!(f, "within {fraction:.1e} of 1 + its size"),
            Self::Ulps(ulps) => write!(f, "within {ulps} ulp"),
        }
    }
}

/// The elements of a result that do not agree with what was expected.
pub struct Differences<Expected> {
    /// How many there are.
    pub count: usize,
    /// The first five, each with its index.
    pub first: Vec<(usize, Expected)>,
}

impl<Expected> Differences<Expected> {
    /// Compares element by element. Lengths that differ are an error, which says so.
    pub fn between<T>(
        got: &[T],
        expected: impl IntoIterator<Item = Expected>,
        agree: impl Fn(&T, &T) -> bool,
    ) -> Result<Self, String>
    where
        Expected: Borrow<T>,
    {
        let (mut expected, len) = (expected.into_iter(), got.len());
        let mut found = Self { count: 0, first: Vec::new() };
        for (index, got) in got.iter().enumerate() {
            let Some(expected) = expected.next() else {
                return Err(format!("expected {index} elements but got {len}"));
            };
            if !agree(got, expected.borrow()) {
                found.count += 1;
                found.first.extend((found.count <= 5).then_some((index, expected)));
            }
        }
        match expected.next() {
            Some(_) => Err(format!("expected more elements than the {len} that came")),
            None => Ok(found),
        }
    }
}

/// Describes the first element that does not agree, and counts the others.
pub fn difference<T: Debug>(
    got: &[T],
    expected: impl IntoIterator<Item: Borrow<T>>,
    agree: impl Fn(&T, &T) -> bool,
) -> Option<String> {
    Differences::between(got, expected, agree).map_or_else(Some, |Differences { count, first }| {
        let (index, expected) = first.first()?;
        let (expected, len, got): (&T, _, _) = (expected.borrow(), got.len(), &got[*index]);
        Some(format!(
            "expected {expected:?} but got {got:?} at element {index} ({count} of {len} differ)"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::Tolerance::{Absolute, Mixed, Relative, Ulps};
    use super::*;

    #[test]
    fn the_first_difference_is_placed_and_the_rest_counted() {
        assert_eq!(difference(&[4, 4], [4, 4], i32::eq), None);
        assert_eq!(
            difference(&[4, 1, 4, 2], [4; 4], i32::eq).unwrap(),
            "expected 4 but got 1 at element 1 (2 of 4 differ)"
        );
    }

    #[test]
    fn lengths_must_agree() {
        assert_eq!(difference(&[4, 4], [4], i32::eq).unwrap(), "expected 1 elements but got 2");
        assert!(difference(&[4], [4, 4], i32::eq).is_some());
    }

    #[test]
    fn nan_and_infinity_are_close_to_nothing() {
        for tolerance in [Absolute(1e30), Relative(1e30), Mixed(1e30), Ulps(1000)] {
            for bad in [f32::NAN, f32::INFINITY] {
                assert!(!tolerance.allows(bad, 1.0) && !tolerance.allows(1.0, bad));
            }
            assert!(!tolerance.allows(f64::NAN, f64::NAN));
        }
    }

    #[test]
    fn each_tolerance_has_an_edge() {
        assert!(Absolute(0.5).allows(100.5, 100.0) && !Absolute(0.5).allows(100.6, 100.0));
        assert!(Relative(0.01).allows(101.0, 100.0) && !Relative(0.01).allows(101.005, 100.0));
        assert!(Mixed(0.5).allows(5.0, 3.0) && !Mixed(0.5).allows(5.1, 3.0));
        let above = 1e-20_f32.next_up();
        assert!(Ulps(1).allows(above, 1e-20) && !Ulps(1).allows(above.next_up(), 1e-20));
    }
}
