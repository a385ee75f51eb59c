//! Running, checking and timing the versions, in the same way for each.

use std::sync::Arc;

use anyhow::Result;
use common::{Comparison, Lab, Role};
use cudarc::driver::{CudaSlice, CudaStream};

use crate::reference::{Expected, Output};

/// Queues attention to inputs that it already has, into its argument.
pub type Launch<'a, T> = Box<dyn FnMut(&mut CudaSlice<T>) -> Result<()> + 'a>;

/// Runs a version once. An element that it misses stays NaN, which no check accepts.
pub fn output<T: Output>(
    stream: &Arc<CudaStream>,
    len: usize,
    launch: &mut Launch<T>,
) -> Result<(Vec<T>, CudaSlice<T>)> {
    let mut out = vec![T::NAN; len];
    let mut out_dev = stream.clone_htod(&out)?;
    launch(&mut out_dev)?;
    stream.memcpy_dtoh(&out_dev, &mut out)?;
    Ok((out, out_dev))
}

/// Holds several versions to one expected result.
pub struct Trial<'a> {
    lab: &'a mut Lab,
    expected: &'a Expected,
    comparison: Option<&'a mut Comparison>,
}

impl<'a> Trial<'a> {
    pub fn checking(lab: &'a mut Lab, expected: &'a Expected) -> Self {
        Self { lab, expected, comparison: None }
    }

    pub fn timing(
        lab: &'a mut Lab,
        expected: &'a Expected,
        comparison: &'a mut Comparison,
    ) -> Self {
        Self { lab, expected, comparison: Some(comparison) }
    }

    /// Checks a version, and gives a function that runs it again. If this GPU is too old for the
    /// version, it says so and gives none.
    pub fn check<'b, T: Output>(
        &mut self,
        name: &str,
        version: Result<Launch<'b, T>>,
    ) -> Result<Option<impl FnMut() -> Result<()> + use<'b, T>>> {
        let Some(mut launch) = self.lab.unless_skipped(name, version)? else { return Ok(None) };
        let (out, mut out_dev) =
            output(&self.lab.stream(), self.expected.shape.elements(), &mut launch)?;
        self.expected.check(self.lab, name, &out);
        Ok(Some(move || launch(&mut out_dev)))
    }

    /// Checks a version, and then times it if this trial does that.
    pub fn add<T: Output>(
        &mut self,
        role: Role,
        name: &str,
        version: Result<Launch<T>>,
    ) -> Result<()> {
        match (self.check(name, version)?, &mut self.comparison) {
            (Some(again), Some(comparison)) => comparison.time(self.lab, role, name, again),
            _ => Ok(()),
        }
    }
}
