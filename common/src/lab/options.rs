//! The command line, as a program sees it.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;

use super::audit;
use super::memory::ChosenSize;
use crate::options::check_out_folder;
use crate::{Lab, Precision, refuse};

/// A program's default sizes, and the largest that it accepts.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The default on a GPU: the book's size.
    pub gpu: usize,
    /// The default on the emulator: small enough to finish in a moment.
    pub emulator: usize,
    /// The largest `--size`.
    pub max: usize,
}

impl Lab {
    /// The program's one size: the value of `--size`, which is at least 1, or this device's default.
    ///
    /// Call this before allocating: it stops the program if what it [`needs`](Self::needs) at that
    /// size is not free.
    pub fn size(&self, sizes: Sizes) -> Result<usize> {
        self.size_at_least(1, sizes)
    }

    /// Like [`size`](Self::size), for a problem that makes no sense below `min`.
    pub fn size_at_least(&self, min: usize, sizes: Sizes) -> Result<usize> {
        if let Some(chosen) = self.chosen.get() {
            return Ok(chosen.size);
        }
        let (Sizes { gpu, emulator, max }, needs) = (sizes, self.needs.take());
        let size = match self.given("size") {
            Some(size) => size,
            None if self.is_audited() => audit::size_to_audit(needs.as_ref(), sizes),
            None => self.by_device(gpu, emulator),
        };
        if size > max {
            return refuse(format_args!("--size {size} is too large: the limit here is {max}"));
        } else if size < min {
            return refuse(format_args!("--size {size} is too small: the least here is {min}"));
        }
        self.require_room(needs.as_ref(), size, min)?;
        Ok(self.chosen.get_or_init(|| ChosenSize { size, max, needs }).size)
    }

    /// One value on a GPU and another on the emulator, for counts other than the size.
    pub fn by_device<T>(&self, gpu: T, emulator: T) -> T {
        if self.is_emulated() { emulator } else { gpu }
    }

    /// The value of `--precision`, if it was given.
    pub fn precision(&self) -> Option<Precision> {
        self.given("precision")
    }

    /// Runs the `f32` and then the `f64` form of a program, or only the one that `--precision` names.
    pub fn in_each_precision(
        &mut self,
        single: impl FnOnce(&mut Self) -> Result<()>,
        double: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match self.precision() {
            Some(Precision::F32) => single(self),
            Some(Precision::F64) => double(self),
            None => single(self).and_then(|()| double(self)),
        }
    }

    /// Where to write the file `name`, if `--out` was given. The folder is made if need be.
    pub fn out_file(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(folder) = self.given::<PathBuf>("out") else { return Ok(None) };
        check_out_folder(&folder)?;
        Ok(Some(folder.join(name)))
    }

    /// The value of an option declared by [`Program::option`](crate::Program::option), or
    /// `default`. A value that is not `allowed` is refused.
    pub fn option<T>(&self, name: &str, default: T, allowed: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr<Err: Display> + PartialOrd + Debug,
    {
        match self.parsed_option(name)? {
            Some(value) if !allowed.contains(&value) => {
                let (low, high) = allowed.into_inner();
                refuse(format_args!("--{name} must be from {low:?} to {high:?}, not {value:?}"))
            }
            value => Ok(value.unwrap_or(default)),
        }
    }

    /// Like [`option`](Self::option), for a value that has no range or no default.
    pub fn parsed_option<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let Some(text) = self.given::<String>(name) else { return Ok(None) };
        match text.parse() {
            Ok(_) if text.parse().is_ok_and(|number: f64| !number.is_finite()) => {
                refuse(format_args!("invalid value '{text}' for --{name}: it is not finite"))
            }
            Ok(value) => Ok(Some(value)),
            Err(why) => refuse(format_args!("invalid value '{text}' for --{name}: {why}")),
        }
    }

    /// Whether a flag declared by [`Program::flag`](crate::Program::flag) was given.
    pub fn flag(&self, name: &str) -> bool {
        self.given(name).unwrap_or(false)
    }

    fn given<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        self.consulted.borrow_mut().insert(name.into());
        self.options.value(name)
    }

    /// The options that the user gave and the program never asked about.
    pub(crate) fn ignored_options(&self) -> Vec<&str> {
        let consulted = self.consulted.borrow();
        self.options.given_to_programs().filter(|name| !consulted.contains(*name)).collect()
    }
}
