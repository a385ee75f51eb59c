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
    /// At most this many representable numbers away.
    Ulps(u32),
}

impl Tolerance {
    pub(super) fn allows<T: Real>(self, got: T, expected: T) -> bool {
        let (wide_got, wide_expected): (f64, f64) = (got.into(), expected.into());
        let within = |limit: f64| {
            got == expected
                || expected.is_finite() && abs_diff_eq!(wide_got, wide_expected, epsilon = limit)
        };
        match self {
            Self::Absolute(limit) => within(limit),
            Self::Relative(fraction) => within(fraction * wide_expected.abs()),
            Self::Ulps(ulps) => ulps_eq!(got, expected, epsilon = T::zero(), max_ulps = ulps),
        }
    }
}

impl Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Absolute(limit) => write!(f, "within {limit:.1e}"),
            Self::Relative(fraction) => write!(f, "within {fraction:.1e} relative"),
            Self::Ulps(ulps) => write!(f, "within {ulps} ulp"),
        }
    }
}

/// Describes the first element that does not agree, and counts the others.
pub fn difference<T: Debug>(
    got: &[T],
    expected: impl IntoIterator<Item: Borrow<T>>,
    agree: impl Fn(&T, &T) -> bool,
) -> Option<String> {
    let mut expected = expected.into_iter();
    let (mut compared, mut wrong, mut first) = (0, 0, None);
    for (got, expected) in got.iter().zip(&mut expected) {
        let expected = expected.borrow();
        if !agree(got, expected) {
            wrong += 1;
            first.get_or_insert_with(|| {
                format!("expected {expected:?} but got {got:?} at element {compared}")
            });
        }
        compared += 1;
    }
    if compared < got.len() {
        Some(format!("expected {compared} elements but got {}", got.len()))
    } else if expected.next().is_some() {
        Some(format!("expected more elements than the {compared} that came"))
    } else {
        first.map(|first| format!("{first} ({wrong} of {compared} differ)"))
    }
}

#[cfg(test)]
mod tests {
    use super::Tolerance::{Absolute, Relative, Ulps};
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
        for tolerance in [Absolute(1e30), Relative(1e30), Ulps(1000)] {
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
        let above = 1e-20_f32.next_up();
        assert!(Ulps(1).allows(above, 1e-20) && !Ulps(1).allows(above.next_up(), 1e-20));
    }
}
