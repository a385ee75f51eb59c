//! Showing what was expected beside what came.

use common::{Differences, Table, Tolerance};

use crate::array::Element;

/// An input of up to this many elements is shown whole.
const FEW: usize = 40;

/// Something that the answer was given.
pub enum Input {
    /// As `n = 6`.
    Number(String),
    /// A name, and the elements.
    Array(String, Vec<String>),
}

impl Input {
    /// An array that is only for output has no elements to show.
    pub fn array<T: Element>(name: &str, values: &[T]) -> Self {
        let written = values.iter().filter(|&&value| value != T::POISON);
        Self::Array(name.into(), written.map(|value| format!("{value:?}")).collect())
    }

    /// The whole of it, if that is short.
    fn whole(&self) -> Option<String> {
        match self {
            Self::Number(text) => Some(text.clone()),
            Self::Array(name, values) => (1..=FEW)
                .contains(&values.len())
                .then(|| format!("{name} = [{}]", values.join(", "))),
        }
    }

    /// Its heading and its elements, if it is long and has one for each of `len` results.
    fn column(&self, len: usize) -> Option<(String, &[String])> {
        let Self::Array(name, values) = self else { return None };
        (values.len() == len && len > FEW).then(|| (format!("input {name}"), &values[..]))
    }
}

/// How `got` differs from `expected`, if it does by more than `tolerance` × (1 + |expected|).
pub fn difference<T: Element>(
    got: &[T],
    expected: &[T],
    tolerance: f64,
    inputs: &[Input],
) -> Option<String> {
    let agree = |&got: &T, &expected: &T| {
        Tolerance::Mixed(tolerance).allows::<f64>(got.into(), expected.into())
    };
    let Ok(wrong) = Differences::between(got, expected, agree) else {
        return Some(format!("should have {} elements but has {}", expected.len(), got.len()));
    };
    let show =
        |value: T| if value == T::POISON { "unwritten".into() } else { format!("{value:?}") };

    let (names, columns): (Vec<_>, Vec<_>) =
        inputs.iter().filter_map(|input| input.column(got.len())).unzip();
    let headings = ["element", "expected", "actual"].map(String::from);
    let mut table = Table::new(headings.into_iter().chain(names));
    for &(i, _) in &wrong.first {
        let results = [i.to_string(), show(expected[i]), show(got[i])];
        table.row(results.iter().chain(columns.iter().map(|column| &column[i])));
    }
    let (count, len) = (wrong.count, got.len());
    let short: Vec<_> = inputs.iter().filter_map(Input::whole).collect();
    let given = match short.is_empty() {
        true => String::new(),
        false => format!("\n\nIt was given:\n  {}", short.join("\n  ")),
    };
    (count > 0).then(|| format!("is wrong in {count} of {len} elements\n\n{table}{given}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_elements_are_counted_and_poison_is_named() {
        let how = difference(&[1, 5, i32::POISON], &[1, 2, 3], 0.0, &[]).unwrap();
        let words: Vec<_> = how.split_whitespace().collect();
        assert_eq!(
            words.join(" "),
            "is wrong in 2 of 3 elements element expected actual 1 2 5 2 3 unwritten"
        );
    }

    #[test]
    fn short_inputs_are_shown_whole_and_long_ones_beside_the_wrong_elements() {
        let (long, mut got) = (Vec::from_iter(100..200), vec![0; 100]);
        got[7] = 1;
        let inputs = [
            Input::array("out", &[i32::POISON; 100]),
            Input::array("a", &long),
            Input::array("b", &long[..50]),
            Input::array("c", &[4, 5]),
            Input::Number("n = 100".into()),
        ];
        assert_eq!(
            difference(&got, &[0; 100], 0.0, &inputs).unwrap(),
            "\
is wrong in 1 of 100 elements

element  expected  actual  input a
      7         0       1      107

It was given:
  c = [4, 5]
  n = 100"
        );
    }

    #[test]
    fn only_rounding_is_forgiven() {
        let differs = |got: &[f32]| difference(got, &[100.0], f32::TOLERANCE, &[]).is_some();
        assert!(!differs(&[100.001]));
        assert!(differs(&[100.01]) && differs(&[f32::NAN]) && differs(&[f32::INFINITY]));
        assert!(differs(&[]) && differs(&[100.0, 100.0]));
    }
}
