//! The reduction for each type and operation, and what the compaction refuses.

use std::fmt::Debug;
use std::iter::Sum;
use std::sync::Arc;

use algorithms::{Compaction, Number, Reduction, Scan};
use cudarc::driver::{CudaContext, CudaStream};

use crate::rig::anywhere;

fn stream() -> Arc<CudaStream> {
    CudaContext::new(0).unwrap().default_stream()
}

/// The sum, minimum and maximum of `values`, taken through a view that starts one element in.
fn reduce<T: Number + Default>(values: &[T]) -> [T; 3] {
    let stream = stream();
    let buffer = stream.clone_htod(&[&[T::default()], values].concat()).unwrap();
    [Reduction::sum, Reduction::min, Reduction::max]
        .map(|new| new(&stream).unwrap().of(&buffer.slice(1..)).unwrap())
}

/// Puts the extremes last, where a wrong bound would lose them.
fn agrees_with_the_host<T>([low, middle, high]: [T; 3], lengths: &[usize])
where
    T: Number + Default + Sum + PartialEq + Debug,
{
    assert_eq!(reduce(&[low]), [low; 3]);
    for &n in lengths {
        let values = [vec![middle; n - 2], vec![low, high]].concat();
        assert_eq!(reduce(&values), [values.iter().copied().sum(), low, high], "{n} elements");
    }
}

#[test]
fn every_type_reduces_as_on_the_host() {
    anywhere(0, || {
        agrees_with_the_host([-3, -2, -1_i32], &[2, 31, 33, 255, 257, 2048, 2049, 300_001]);
        agrees_with_the_host([1, 2, 1_u32 << 31], &[5000]);
        agrees_with_the_host([-1 << 40, -5, 1_i64 << 35], &[5000]);
        agrees_with_the_host([1 << 33, 1 << 34, 1_u64 << 63], &[5000]);
        agrees_with_the_host([-2.5, -1.5, -0.5_f32], &[5000]);
        agrees_with_the_host([0.25, 1.5, 1e12_f64], &[5000]);
    });
}

#[test]
fn nothing_reduces_to_the_identity_and_nan_to_nan() {
    anywhere(0, || {
        assert_eq!(reduce::<i32>(&[]), [0, i32::MAX, i32::MIN]);
        assert_eq!(reduce::<f64>(&[]), [0.0, f64::INFINITY, f64::NEG_INFINITY]);
        for place in [0, 77, 2999] {
            let mut values = [1.0; 3000];
            values[place] = f32::NAN;
            assert_eq!(reduce(&values).map(f32::is_nan), [true; 3]);
        }
    });
}

#[test]
fn a_compaction_can_be_used_again_and_refuses_what_does_not_fit() {
    anywhere(0, || {
        let stream = stream();
        let values = stream.clone_htod(&[5, 6, 7, 8]).unwrap();
        let mask = stream.clone_htod(&[true, false, true, true]).unwrap();
        let mut compaction = Compaction::new(&stream, 3, Scan::Plain).unwrap();
        let mut kept = |n, flags| match compaction.of(&values.slice(..n), &mask.slice(..flags)) {
            Ok(kept) => format!("{:?}", stream.clone_dtoh(&kept.values).unwrap()),
            Err(why) => why.to_string(),
        };
        assert_eq!([kept(3, 3), kept(2, 2), kept(0, 0)], ["[5, 7]", "[5]", "[]"]);
        assert_eq!(kept(3, 2), "the mask has 2 elements and the values 3");
        assert_eq!(kept(4, 4), "this compaction has room for 3 elements, not 4");
        assert!(Compaction::<i32>::new(&stream, 1 << 32, Scan::Plain).is_err());
    });
}
