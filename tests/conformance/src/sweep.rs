//! Runs every form of the instruction table.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};

use crate::form::{self, BLOCK, Form};
use crate::operand::{ROWS, Type};
use crate::{accuracy, digest};

/// Prints a line for each form whose text contains `filter`: a verdict on its results, then the text.
pub fn run(context: &Arc<CudaContext>, filter: &str, show_values: bool) -> Result<()> {
    let mut columns = HashMap::new();
    for form in form::all()?.iter().filter(|form| form.text.contains(filter)) {
        let mut sources = Vec::new();
        for (position, &ty) in form.sources.iter().enumerate() {
            sources.extend(&*columns.entry((position, ty)).or_insert_with(|| ty.column(position)));
        }
        let results = launch(context, form, &sources).with_context(|| form.text.clone())?;
        if show_values {
            for index in 0..ROWS {
                println!("{:x?} -> {:x?}", row(&sources, index), row(&results, index));
            }
        }
        println!("{} {}", verdict(form, &sources, &results), form.text);
    }
    Ok(())
}

/// A digest of exact results. Approximate ones are `accurate`, or else the first that is not.
fn verdict(form: &Form, sources: &[u64], results: &[u64]) -> String {
    if accuracy::is_approximate(form) {
        let wrong = (0..ROWS).find(|&i| !accuracy::accepts(form, &row(sources, i), results[i]));
        return wrong
            .map_or("accurate".into(), |i| format!("{:x?} -> {:x}", row(sources, i), results[i]));
    }
    let typed = results.chunks(ROWS).zip(&form.results);
    digest(typed.flat_map(|(column, &ty)| column.iter().map(move |&bits| comparable(ty, bits))))
}

fn row(columns: &[u64], index: usize) -> Vec<u64> {
    columns.chunks(ROWS).map(|column| column[index]).collect()
}

/// Hides which NaN a double is, since that depends on the order that the compiler gives operands.
fn comparable(ty: Type, bits: u64) -> u64 {
    if ty.fraction_bits == Some(52) && ty.value(bits, 0).is_nan() { u64::MAX } else { bits }
}

fn launch(context: &Arc<CudaContext>, form: &Form, sources: &[u64]) -> Result<Vec<u64>> {
    let kernel = context.load_module(form.ptx().into())?.load_function("run")?;
    let stream = context.default_stream();
    let sources = stream.clone_htod(sources)?;
    let mut results = stream.alloc_zeros::<u64>(form.results.len() * ROWS)?;
    let mut spare = stream.alloc_zeros::<u64>(2 * ROWS)?;
    let shape = LaunchConfig {
        grid_dim: ((ROWS / BLOCK) as u32, 1, 1),
        block_dim: (BLOCK as u32, 1, 1),
        shared_mem_bytes: 0,
    };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&sources).arg(&mut results).arg(&mut spare);
    // SAFETY: the kernel takes these three arrays, and each thread keeps to its own row of them.
    unsafe { launch.launch(shape) }?;
    Ok(stream.clone_dtoh(&results)?)
}
