//! Makes the tensor maps that a kernel asks for by the conventions of `tensor.cuh`.

use std::mem::{MaybeUninit, transmute};

use anyhow::Result;
use cudarc::driver::sys::*;

/// The bytes of a map for each `Tensor` in `words`. Each tensor lies in one of the two `buffers`.
pub fn encode_all(words: &[u32], buffers: [CUdeviceptr; 2]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for tensor in words.as_chunks().0 {
        bytes.extend(encode(tensor, buffers)?.opaque.into_iter().flat_map(u64::to_le_bytes));
    }
    Ok(bytes)
}

fn encode(tensor: &[u32; 16], buffers: [CUdeviceptr; 2]) -> Result<CUtensorMap> {
    let [is_output, element, swizzle, fill, ..] = *tensor;
    let (wide, mut map) = (tensor.map(u64::from), MaybeUninit::uninit());
    // SAFETY: the arrays have three elements, and the kernel's file gives valid enumerators.
    unsafe {
        cuTensorMapEncodeTiled(
            map.as_mut_ptr(),
            transmute::<u32, CUtensorMapDataType>(element),
            3,
            buffers[is_output as usize] as _,
            wide[4..].as_ptr(),
            wide[7..].as_ptr(),
            tensor[10..].as_ptr(),
            tensor[13..].as_ptr(),
            CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            transmute::<u32, CUtensorMapSwizzle>(swizzle),
            CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_NONE,
            transmute::<u32, CUtensorMapFloatOOBfill>(fill),
        )
        .result()?;
        Ok(map.assume_init())
    }
}
