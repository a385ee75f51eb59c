//! Showing what was expected beside what came.

use common::Table;

use crate::array::Element;

/// How many wrong elements are listed.
const ROWS: usize = 5;

/// How `got` differs from `expected`, if it does by more than `tolerance` × (1 + |expected|).
pub fn difference<T: Element>(got: &[T], expected: &[T], tolerance: f64) -> Option<String> {
    if got.len() != expected.len() {
        return Some(format!("should have {} elements but has {}", expected.len(), got.len()));
    }
    let agrees = |&i: &usize| {
        let (got, expected): (f64, f64) = (got[i].into(), expected[i].into());
        got == expected || (got - expected).abs() <= tolerance * (1.0 + expected.abs())
    };
    let wrong: Vec<_> = (0..got.len()).filter(|i| !agrees(i)).collect();
    let show =
        |value: T| if value == T::POISON { "unwritten".into() } else { format!("{value:?}") };

    let mut table = Table::new(["element", "expected", "actual"]);
    for &i in wrong.iter().take(ROWS) {
        table.row([i.to_string(), show(expected[i]), show(got[i])]);
    }
    let (count, len) = (wrong.len(), got.len());
    (count > 0).then(|| format!("is wrong in {count} of {len} elements\n\n{table}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_elements_are_counted_and_poison_is_named() {
        let how = difference(&[1, 5, i32::POISON], &[1, 2, 3], 0.0).unwrap();
        let words: Vec<_> = how.split_whitespace().collect();
        assert_eq!(
            words.join(" "),
            "is wrong in 2 of 3 elements element expected actual 1 2 5 2 3 unwritten"
        );
    }

    #[test]
    fn only_rounding_is_forgiven() {
        let differs = |got: &[f32]| difference(got, &[100.0], f32::TOLERANCE).is_some();
        assert!(!differs(&[100.001]));
        assert!(differs(&[100.01]) && differs(&[f32::NAN]) && differs(&[f32::INFINITY]));
        assert!(differs(&[]) && differs(&[100.0, 100.0]));
    }
}
