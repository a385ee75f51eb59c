//! The checks from which a program's verdict comes. After one fails, the program carries on.

use std::borrow::Borrow;
use std::fmt::{Debug, Display};

use super::compare::difference;
use crate::{Lab, Real, Tolerance};

impl Lab {
    /// Checks that `claim`, such as "the lock ends free", holds.
    pub fn check(&mut self, claim: impl Display, holds: bool) {
        self.record((!holds).then(|| format!("expected that {claim}, but it is not so")));
    }

    /// Checks that a value is exactly as expected.
    pub fn check_eq<T: PartialEq + Debug>(&mut self, what: impl Display, got: T, expected: T) {
        self.record(
            (got != expected).then(|| format!("{what}: expected {expected:?} but got {got:?}")),
        );
    }

    /// Checks that a number is close to the expected one.
    pub fn check_close<T: Real>(
        &mut self,
        what: impl Display,
        got: T,
        expected: T,
        tolerance: Tolerance,
    ) {
        let failure = || format!("{what}: expected {expected:?} {tolerance} but got {got:?}");
        self.record((!tolerance.allows(got, expected)).then(failure));
    }

    /// Checks every element, and the length, against a slice or an iterator.
    pub fn check_all<T: PartialEq + Debug>(
        &mut self,
        what: impl Display,
        got: &[T],
        expected: impl IntoIterator<Item: Borrow<T>>,
    ) {
        self.check_all_by(what, got, expected, T::eq);
    }

    /// Like [`check_all`](Self::check_all), for numbers that need only be close.
    pub fn check_all_close<T: Real>(
        &mut self,
        what: impl Display,
        got: &[T],
        expected: impl IntoIterator<Item: Borrow<T>>,
        tolerance: Tolerance,
    ) {
        let is_close = |&got: &T, &expected: &T| tolerance.allows(got, expected);
        self.check_all_by(format_args!("{what}, {tolerance}"), got, expected, is_close);
    }

    /// Like [`check_all`](Self::check_all), where `agree(got, expected)` judges each element.
    pub fn check_all_by<T: Debug>(
        &mut self,
        what: impl Display,
        got: &[T],
        expected: impl IntoIterator<Item: Borrow<T>>,
        agree: impl Fn(&T, &T) -> bool,
    ) {
        self.record(difference(got, expected, agree).map(|how| format!("{what}: {how}")));
    }

    /// Fails the program for this `reason`, and lets it carry on.
    pub fn fail(&mut self, reason: impl Display) {
        self.record(Some(reason.to_string()));
    }

    fn record(&mut self, failure: Option<String>) {
        self.results.checks_made += 1;
        self.results.failures.extend(failure);
    }
}
