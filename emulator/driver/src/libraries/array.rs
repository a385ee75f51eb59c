//! Strided arrays in device memory: vectors, matrices, batches and tensors alike.

use std::ops::Range;

use engine::Fault;

use super::Element;
use crate::runtime::CheckedMemory;

/// The most elements moved at once, which bounds the size of the staging buffer.
const CHUNK: usize = 8192;

/// One dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub len: usize,
    /// The distance between neighbours, in elements.
    pub step: i64,
}

/// Where the elements of an array lie. In packed form, the first axis varies fastest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub address: u64,
    pub element: Element,
    pub axes: Vec<Axis>,
}

impl Array {
    pub fn vector(address: u64, element: Element, len: usize) -> Self {
        Self { address, element, axes: vec![Axis { len, step: 1 }] }
    }

    /// A column-major matrix whose columns start `pitch` elements apart.
    pub fn matrix(address: u64, element: Element, [rows, columns]: [usize; 2], pitch: i64) -> Self {
        let axes = vec![Axis { len: rows, step: 1 }, Axis { len: columns, step: pitch }];
        Self { address, element, axes }
    }

    /// The same layout at another address.
    pub fn at(&self, address: u64) -> Self {
        Self { address, ..self.clone() }
    }

    /// The elements whose indices lie in `ranges`, which are for the last axes.
    pub fn part(&self, ranges: &[Range<usize>]) -> Self {
        let mut part = self.clone();
        for (axis, range) in (0..self.axes.len()).rev().zip(ranges.iter().rev()) {
            part.address = part.offset(part.axes[axis].step.wrapping_mul(range.start as i64));
            part.axes[axis].len = range.len();
        }
        part
    }

    /// The address that lies `elements` past the first.
    pub fn offset(&self, elements: i64) -> u64 {
        self.address.wrapping_add_signed(elements.wrapping_mul(self.element.size() as i64))
    }

    pub fn len(&self) -> usize {
        self.axes.iter().fold(1, |len, axis| len.saturating_mul(axis.len))
    }

    /// The host memory that its elements take once they are loaded.
    pub fn loaded_bytes(&self) -> usize {
        self.len().saturating_mul(size_of::<f64>())
    }

    /// Reads every element.
    pub fn load(&self, memory: &mut CheckedMemory) -> Result<Vec<f64>, Fault> {
        let mut values = self.reserve(memory)?;
        let mut bytes = Vec::new();
        for (address, len) in self.runs() {
            bytes.resize(len * self.element.size(), 0);
            memory.read(address, &mut bytes)?;
            self.element.decode(&bytes, &mut values);
        }
        Ok(values)
    }

    /// Every element times `factor`. As in BLAS, a factor of zero reads nothing, not even a NaN.
    pub fn load_scaled(&self, memory: &mut CheckedMemory, factor: f64) -> Result<Vec<f64>, Fault> {
        if factor == 0.0 {
            let mut zeros = self.reserve(memory)?;
            zeros.resize(self.len(), 0.0);
            return Ok(zeros);
        }
        Ok(self.load(memory)?.into_iter().map(|value| factor * value).collect())
    }

    /// Writes every element, and nothing between them.
    pub fn store(&self, memory: &mut CheckedMemory, mut values: &[f64]) -> Result<(), Fault> {
        let mut bytes = Vec::new();
        for (address, len) in self.runs() {
            let run;
            (run, values) = values.split_at(len);
            bytes.clear();
            self.element.encode(run, &mut bytes);
            memory.write(address, &bytes)?;
        }
        Ok(())
    }

    /// Room for the elements, once they are known to lie within one buffer.
    fn reserve(&self, memory: &mut CheckedMemory) -> Result<Vec<f64>, Fault> {
        if self.len() > 0 {
            let spans = self.axes.iter().map(|axis| axis.step.saturating_mul(axis.len as i64 - 1));
            let first = spans.clone().filter(|&span| span < 0).fold(0, i64::saturating_add);
            let extent = spans.fold(1, |sum: u64, span| sum.saturating_add(span.unsigned_abs()));
            memory
                .check(self.offset(first), self.element.size().saturating_mul(extent as usize))?;
        }
        Ok(Vec::with_capacity(self.len()))
    }

    /// The address and length of each stretch of adjacent elements, in packed order.
    fn runs(&self) -> impl Iterator<Item = (u64, usize)> {
        let (mut run, mut outer) = (1, &self.axes[..]);
        while let [axis, rest @ ..] = outer
            && (axis.step == run as i64 || axis.len == 1)
        {
            (run, outer) = (axis.len.saturating_mul(run), rest);
        }
        offsets(outer).take(self.len()).flat_map(move |start| {
            pieces(run, CHUNK)
                .map(move |at| (self.offset(start.wrapping_add(at.start as i64)), at.len()))
        })
    }
}

/// `0..len`, cut into ranges of at most `most`.
pub fn pieces(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(most).map(move |start| start..len.min(start.saturating_add(most)))
}

/// The offset of each element of an array with these axes, in packed order.
fn offsets(axes: &[Axis]) -> impl Iterator<Item = i64> {
    let count = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.len));
    (0..count).map(move |mut index| {
        axes.iter().fold(0, |offset: i64, axis| {
            let along = index % axis.len;
            index /= axis.len;
            offset.wrapping_add(axis.step.wrapping_mul(along as i64))
        })
    })
}

/// A factor such as alpha: read from the host during the call, or from the device when it runs.
#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    Host(f64),
    Device(u64, Element),
}

impl Scalar {
    pub fn get(self, memory: &mut CheckedMemory) -> Result<f64, Fault> {
        match self {
            Self::Host(value) => Ok(value),
            Self::Device(address, element) => {
                Ok(Array::vector(address, element, 1).load(memory)?[0])
            }
        }
    }
}
