//! How a lesson describes its programs to the runner.

use std::ops::RangeInclusive;

use crate::{Check, Lab};

/// One program of a lesson.
pub struct Program {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) body: fn(&mut Lab) -> anyhow::Result<()>,
    pub(crate) expected: Vec<Check>,
    pub(crate) devices: RangeInclusive<usize>,
    pub(crate) checks_device_output: bool,
    pub(crate) options: Vec<OwnOption>,
}

/// An option that a program adds to those that every lesson has.
pub(crate) struct OwnOption {
    pub name: &'static str,
    /// What `--help` calls the value. A flag has none.
    pub value: Option<&'static str>,
    pub help: &'static str,
}

impl Program {
    /// A program with the name that the command line uses and the line that `--list` shows.
    pub fn new(
        name: &'static str,
        about: &'static str,
        body: fn(&mut Lab) -> anyhow::Result<()>,
    ) -> Self {
        Self {
            name,
            about,
            body,
            expected: Vec::new(),
            devices: 1..=1,
            checks_device_output: true,
            options: Vec::new(),
        }
    }

    /// Marks a program that is wrong on purpose: it fails unless the emulator's `check` catches it.
    pub fn expects(mut self, check: Check) -> Self {
        self.expected.push(check);
        self
    }

    /// The program needs `counts.start()` devices, and the emulator shows it `counts.end()`.
    ///
    /// With too few GPUs it moves to the emulator, or is skipped under `--device gpu`.
    pub fn devices(self, counts: RangeInclusive<usize>) -> Self {
        Self { devices: counts, ..self }
    }

    /// Marks a program that checks nothing written by a kernel or a library call. The tests
    /// require every other program to fail when the emulator drops such writes.
    pub fn checks_no_device_output(self) -> Self {
        Self { checks_device_output: false, ..self }
    }

    /// Adds the option `--name VALUE`, which [`Lab::option`] reads.
    pub fn option(mut self, name: &'static str, value: &'static str, help: &'static str) -> Self {
        self.options.push(OwnOption { name, value: Some(value), help });
        self
    }

    /// Adds the flag `--name`, which [`Lab::flag`] reads.
    pub fn flag(mut self, name: &'static str, help: &'static str) -> Self {
        self.options.push(OwnOption { name, value: None, help });
        self
    }
}
