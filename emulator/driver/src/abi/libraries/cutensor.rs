//! Version 2 of cuTENSOR's interface, for contractions.

use std::ffi::c_int;

use engine::Format;

use super::arguments::{
    aligned, at_least, f32_or_f64, give, host_scalar, lacks, list, not_null, require,
};
use super::{Handles, Refusal, Result, calls, queue, start, statuses, version};
use crate::abi::pointer::{In, Out};
use crate::libraries::tensor::{Contraction, Tensor};
use crate::libraries::{Array, Axis, Element};
use crate::runtime::Error;

statuses! {
    "CUTENSOR_STATUS_", named by [cutensorGetErrorString];
    NOT_INITIALIZED = 1, INVALID_VALUE = 7, ALLOC_FAILED = 3, CUDA_ERROR = 18,
    ARCH_MISMATCH = 8, MAPPING_ERROR = 11, EXECUTION_FAILED = 13, INTERNAL_ERROR = 14,
    NOT_SUPPORTED = 15, LICENSE_ERROR = 16, CUBLAS_ERROR = 17, INSUFFICIENT_WORKSPACE = 19,
    INSUFFICIENT_DRIVER = 20, IO_ERROR = 21,
}

const IDENTITY: c_int = 1;
const WORKSPACE_ALIGNMENT: u64 = 256;

/// Exports the compute descriptors, which are variables that hold opaque pointers. Each of ours
/// holds the bits of a significand: the least precision that it asks for.
macro_rules! compute_descriptors {
    ($($name:ident = $bits:literal,)*) => {
        $(
            #[unsafe(no_mangle)]
            static $name: usize = $bits;
        )*
    };
}

compute_descriptors! {
    CUTENSOR_COMPUTE_DESC_16BF = 8,
    CUTENSOR_COMPUTE_DESC_16F = 11,
    CUTENSOR_COMPUTE_DESC_TF32 = 11,
    CUTENSOR_COMPUTE_DESC_3XTF32 = 22,
    CUTENSOR_COMPUTE_DESC_32F = 24,
    CUTENSOR_COMPUTE_DESC_64F = 53,
}

static HANDLES: Handles<()> = Handles::new("handle", Error::InvalidValue);
static PREFERENCES: Handles<()> = Handles::new("pref", Error::InvalidValue);
/// Each layout, with the alignment that its data is promised to have.
static TENSORS: Handles<(Array, u64)> = Handles::new("desc", Error::InvalidValue);
static OPERATIONS: Handles<Operation> = Handles::new("desc", Error::InvalidValue);
/// Each contraction, with its operation's alignments.
static PLANS: Handles<(Contraction, [u64; 4])> = Handles::new("plan", Error::InvalidValue);

#[derive(Clone)]
struct Operation {
    tensors: [Tensor; 3],
    /// Of A, B, C and D.
    alignments: [u64; 4],
    /// What the factors are rounded to first.
    rounding: Option<Format>,
}

impl Operation {
    /// From the descriptor and the modes of each of A, B, C and D.
    fn new(operands: [(char, usize, In<i32>); 4], compute: usize) -> Result<Self> {
        let [a, b, c, d] = operands.map(|(letter, descriptor, modes)| -> Result<_> {
            let (array, alignment) = TENSORS.get_as(&format!("desc{letter}"), descriptor)?;
            let modes = list(format_args!("mode{letter}"), modes, array.axes.len())?;
            Ok((Tensor { array, modes: modes.to_vec() }, alignment))
        });
        let operands = [a?, b?, c?, d?];
        let alignments = operands.each_ref().map(|(_, alignment)| *alignment);
        let [a, b, c, d] = operands.map(|(tensor, _)| tensor);
        let refuse = |name: &str, value: &str, rule: &str| {
            Err(lacks(Status::NOT_SUPPORTED, name, value, rule))
        };
        if c != d {
            return refuse("descD", "another layout than C's", "the same, with the same modes");
        }
        not_null("descCompute", compute as u64)?;
        let element = c.array.element;
        for (name, factor) in [("descA", a.array.element), ("descB", b.array.element)] {
            if factor != element {
                return refuse(name, &format!("of {factor:?}"), &format!("of {element:?} like C"));
            }
        }
        let rounding = match (element, compute) {
            (Element::F32, 8) => Some(Format::BF16),
            (Element::F32, 11) => Some(Format::TF32),
            (Element::F64, 24) => Some(Format::F32),
            (Element::F32, ..=24) | (Element::F64, 25..) => None,
            (Element::F32, _) => return refuse("descCompute", "64F", "32F or less for F32 data"),
            _ => return refuse("descCompute", "less than 32F", "32F or 64F for F64 data"),
        };
        for (index, mode) in c.modes.iter().enumerate() {
            let is_known = a.modes.contains(mode) || b.modes.contains(mode);
            require(is_known, format_args!("modeC[{index}]"), mode, "a mode of A or of B")?;
        }
        Ok(Self { tensors: [a, b, c], alignments, rounding })
    }
}

#[unsafe(no_mangle)]
extern "C" fn cutensorGetVersion() -> usize {
    2_00_00
}

#[unsafe(no_mangle)]
extern "C" fn cutensorGetCudartVersion() -> usize {
    version::CUDART
}

calls! {
    fn cutensorCreate(handle: Out<usize>) {
        start("cuTENSOR")?;
        give("handle", handle, HANDLES.add(()))
    }

    fn cutensorCreateTensorDescriptor(
        handle: usize, descriptor: Out<usize>, modes: u32, extents: In<i64>, strides: In<i64>,
        element: c_int, alignment: u32
    ) {
        HANDLES.get(handle)?;
        let element = f32_or_f64(Status::NOT_SUPPORTED, "dataType", element)?;
        let is_aligned = alignment > 0 && (alignment as usize).is_multiple_of(element.size());
        let rule = format_args!("a positive multiple of {}", element.size());
        require(is_aligned, "alignmentRequirement", alignment, rule)?;
        let mut array = Array { address: 0, element, axes: Vec::new() };
        for (mode, &extent) in list("extent", extents, modes as usize)?.iter().enumerate() {
            let len = at_least(1, format_args!("extent[{mode}]"), extent)?;
            // Without strides, the tensor is packed with its first mode fastest.
            let step = strides.at(mode).unwrap_or(array.len() as i64);
            at_least(1, format_args!("stride[{mode}]"), step)?;
            array.axes.push(Axis { len, step });
        }
        if i64::try_from(array.len()).is_err() {
            return Err(lacks(Status::NOT_SUPPORTED, "extent", "2^63 elements or more", "fewer"));
        }
        give("desc", descriptor, TENSORS.add((array, alignment.into())))
    }

    fn cutensorCreateContraction(
        handle: usize, operation: Out<usize>,
        a: usize, modes_a: In<i32>, op_a: c_int, b: usize, modes_b: In<i32>, op_b: c_int,
        c: usize, modes_c: In<i32>, op_c: c_int, d: usize, modes_d: In<i32>, compute: usize
    ) {
        HANDLES.get(handle)?;
        for (name, op) in [("opA", op_a), ("opB", op_b), ("opC", op_c)] {
            if op != IDENTITY {
                return Err(lacks(Status::NOT_SUPPORTED, name, op, "CUTENSOR_OP_IDENTITY (1)"));
            }
        }
        let operands = [('A', a, modes_a), ('B', b, modes_b), ('C', c, modes_c), ('D', d, modes_d)];
        give("desc", operation, OPERATIONS.add(Operation::new(operands, compute)?))
    }

    fn cutensorCreatePlanPreference(
        handle: usize, preference: Out<usize>, algorithm: c_int, jit: c_int
    ) {
        HANDLES.get(handle)?;
        require(matches!(jit, 0 | 1), "jitMode", jit, "CUTENSOR_JIT_MODE_NONE (0) or _DEFAULT (1)")?;
        // The named algorithms are negative, and kernels are numbered from 0.
        if !matches!(algorithm, -6 | -4..) {
            return Err(lacks(Status::NOT_SUPPORTED, "algo", algorithm, "-6, or -4 or more"));
        }
        give("pref", preference, PREFERENCES.add(()))
    }

    fn cutensorEstimateWorkspaceSize(
        handle: usize, operation: usize, preference: usize, appetite: c_int, size: Out<u64>
    ) {
        HANDLES.get(handle)?;
        OPERATIONS.get(operation)?;
        PREFERENCES.get(preference)?;
        require((1..=3).contains(&appetite), "workspacePref", appetite, "1, 2 or 3")?;
        give("workspaceSizeEstimate", size, 0)
    }

    fn cutensorCreatePlan(
        handle: usize, plan: Out<usize>, operation: usize, preference: usize, _limit: u64
    ) {
        HANDLES.get(handle)?;
        // The header allows a null preference, but the library refuses one.
        PREFERENCES.get(preference)?;
        let Operation { tensors, alignments, rounding } = OPERATIONS.get(operation)?;
        // The library notices extents that disagree only now, and blames itself.
        let contraction = Contraction::new(&tensors, rounding).map_err(|why| {
            Refusal::new(Error::InvalidValue, format_args!("in `desc`, {why}"))
                .with(Status::INTERNAL_ERROR)
        })?;
        give("plan", plan, PLANS.add((contraction, alignments)))
    }

    fn cutensorPlanGetAttribute(
        handle: usize, plan: usize, attribute: c_int, value: Out<u64>, size: usize
    ) {
        HANDLES.get(handle)?;
        PLANS.get(plan)?;
        require(attribute == 0, "attr", attribute, "CUTENSOR_PLAN_REQUIRED_WORKSPACE (0)")?;
        require(size == size_of::<u64>(), "sizeInBytes", size, size_of::<u64>())?;
        give("buf", value, 0)
    }

    fn cutensorContract(
        handle: usize, plan: usize, alpha: In<u8>, a: u64, b: u64, beta: In<u8>, c: u64, d: u64,
        workspace: u64, _workspace_size: u64, stream: usize
    ) {
        HANDLES.get(handle)?;
        let ((contraction, alignments), data) = (PLANS.get(plan)?, [a, b, c, d]);
        for ((name, address), alignment) in "ABCD".chars().zip(data).zip(alignments) {
            not_null(name, address)?;
            aligned(name, address, alignment)?;
        }
        aligned("workspace", workspace, WORKSPACE_ALIGNMENT)?;
        let element = contraction.arrays[0].element;
        let factors = [host_scalar("alpha", alpha, element)?, host_scalar("beta", beta, element)?];
        queue(stream, "cuTENSOR contraction", contraction.host_bytes(), move |memory| {
            contraction.run(memory, factors, data)
        })
    }

    fn cutensorDestroyPlan(plan: usize) {
        PLANS.remove_unless_null(plan)
    }

    fn cutensorDestroyPlanPreference(preference: usize) {
        PREFERENCES.remove_unless_null(preference)
    }

    fn cutensorDestroyOperationDescriptor(operation: usize) {
        OPERATIONS.remove_unless_null(operation)
    }

    fn cutensorDestroyTensorDescriptor(descriptor: usize) {
        TENSORS.remove_unless_null(descriptor)
    }

    fn cutensorDestroy(handle: usize) {
        HANDLES.remove_unless_null(handle)
    }
}
