//! `libcublasLt`: products with a bias, made of the driver's cuBLAS.
//!
//! It lies here because only programs built by nvcc call it. The build script links it on its own.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::ptr;

use super::driver::{driver, lacking, require};
use super::export::answer;
use super::{Address, Handle, Result, Status, context, given};

/// A descriptor of a product, of a matrix or of preferences: the values of its attributes.
struct Descriptor(BTreeMap<u32, usize>);

// The attributes of a product.
const COMPUTE_TYPE: u32 = 0;
const SCALE_TYPE: u32 = 1;
const TRANSPOSE_A: u32 = 3;
const TRANSPOSE_B: u32 = 4;
const EPILOGUE: u32 = 7;
const BIAS: u32 = 8;
const BIAS_TYPE: u32 = 26;
// The attributes of a matrix.
const TYPE: u32 = 0;
const ROWS: u32 = 2;
const COLUMNS: u32 = 3;
const LEADING: u32 = 4;
const BATCH: u32 = 5;
const STRIDE: u32 = 6;
// Epilogues, and types.
const PLAIN: usize = 1;
const ADD_BIAS: usize = 4;
const F32: usize = 0;
const F16: usize = 2;
const BF16: usize = 14;

/// `cublasLtMatmulHeuristicResult_t`. All zeros say that an algorithm works, with no workspace.
type Heuristic = [u64; 12];

impl Descriptor {
    fn create(to: Option<&mut *mut Self>, values: &[(u32, usize)]) -> Result<()> {
        *given(to)? = Box::into_raw(Box::new(Self(values.iter().copied().collect())));
        Ok(())
    }

    fn get(&self, attribute: u32) -> usize {
        self.0.get(&attribute).copied().unwrap_or(0)
    }

    /// An attribute that is not `known` may only be set to 0, as it starts.
    fn set(&mut self, attribute: u32, value: *const u8, size: usize, known: &[u32]) -> Result<()> {
        let why = "give a pointer to the value, and its size";
        require(!value.is_null() && matches!(size, 4 | 8), Status::INVALID_VALUE, why)?;
        let mut bytes = [0; 8];
        // SAFETY: the program promises `size` bytes, and they fit.
        unsafe { value.copy_to(bytes.as_mut_ptr(), size) };
        if bytes != [0; 8] && !known.contains(&attribute) {
            return lacking(&format!("the attribute {attribute}"));
        }
        self.0.insert(attribute, usize::from_le_bytes(bytes));
        Ok(())
    }
}

/// A matrix, or a batch of them, and whether it is used transposed.
#[derive(Clone, Copy)]
struct Operand<'a>(Address, &'a Descriptor, usize);

impl Operand<'_> {
    fn shape(self) -> [usize; 2] {
        let [rows, columns] = [ROWS, COLUMNS].map(|it| self.1.get(it));
        if self.2 == 0 { [rows, columns] } else { [columns, rows] }
    }
}

/// Queues `d = alpha * a * b + beta * d`.
#[rustfmt::skip]
fn gemm(blas: Handle, [alpha, beta]: [f32; 2], [a, b, d]: [Operand; 3], kind: usize) -> Result<()> {
    let ([m, k], [_, n]) = (a.shape(), b.shape());
    let why = "the shapes of the matrices do not agree";
    require(b.shape()[0] == k && d.shape() == [m, n], Status::INVALID_VALUE, why)?;
    let int = |matrix: Operand, attribute| matrix.1.get(attribute) as i32;
    driver!(cublasGemmStridedBatchedEx(
        blas, a.2 as i32, b.2 as i32, m as i32, n as i32, k as i32, &alpha,
        a.0, int(a, TYPE), int(a, LEADING), a.1.get(STRIDE),
        b.0, int(b, TYPE), int(b, LEADING), b.1.get(STRIDE), &beta,
        d.0, int(d, TYPE), int(d, LEADING), d.1.get(STRIDE),
        int(d, BATCH), kind as i32, -1_i32,
    ))
}

/// The bytes of an element of this type, and the bits of 1 in it.
fn element(kind: usize) -> Result<(usize, u32)> {
    match kind {
        F32 => Ok((4, 1_f32.to_bits())),
        F16 => Ok((2, 0x3c00)),
        BF16 => Ok((2, 0x3f80)),
        _ => lacking("a result of another type than f32, f16 and bf16"),
    }
}

fn copy(Operand(to, d, _): Operand, Operand(from, c, _): Operand, stream: Handle) -> Result<()> {
    let is_alike = [TYPE, ROWS, COLUMNS].iter().all(|&it| c.get(it) == d.get(it));
    require(is_alike, Status::INVALID_VALUE, "give C and D the same type and shape")?;
    let (size, _) = element(d.get(TYPE))?;
    for (matrix, column) in (0..d.get(BATCH)).flat_map(|i| (0..d.get(COLUMNS)).map(move |j| (i, j)))
    {
        let offset = |it: &Descriptor| size * (matrix * it.get(STRIDE) + column * it.get(LEADING));
        driver!(cuMemcpyDtoDAsync_v2(
            to + offset(d),
            from + offset(c),
            size * d.get(ROWS),
            stream
        ))?;
    }
    Ok(())
}

/// Queues `d = bias + beta * d`, as the product of the bias and a row of ones.
fn add_bias(
    blas: Handle,
    product: &Descriptor,
    beta: f32,
    d: Operand,
    stream: Handle,
) -> Result<()> {
    const COMPUTE_F32: usize = 68;
    let (kind, [rows, columns], mut ones) = (d.1.get(TYPE), d.shape(), 0_usize);
    if product.0.get(&BIAS_TYPE).is_some_and(|&it| it != kind) {
        return lacking("a bias of another type than the result");
    }
    let (size, one) = element(kind)?;
    driver!(cuMemAllocAsync(&raw mut ones, size * columns, stream))?;
    match size {
        2 => driver!(cuMemsetD16Async(ones, one as u16, columns, stream))?,
        _ => driver!(cuMemsetD32Async(ones, one, columns, stream))?,
    }
    let vector = |n| Descriptor([(TYPE, kind), (ROWS, n), (COLUMNS, 1), (LEADING, n)].into());
    let (column, row) = (vector(rows), vector(columns));
    let operands = [Operand(product.get(BIAS), &column, 0), Operand(ones, &row, 1), d];
    gemm(blas, [1.0, beta], operands, COMPUTE_F32).and(driver!(cuMemFreeAsync(ones, stream)))
}

/// This thread's handle of cuBLAS, set to `stream`. It is never destroyed, because that would wait
/// for the whole device, and so would hide races and spoil a capture.
fn blas_in(stream: Handle) -> Result<Handle> {
    thread_local!(static BLAS: Cell<Handle> = const { Cell::new(0) });
    context::enter()?;
    let mut blas = BLAS.get();
    if blas == 0 {
        driver!(cublasCreate_v2(&raw mut blas))?;
        BLAS.set(blas);
    }
    driver!(cublasSetStream_v2(blas, stream)).map(|()| blas)
}

fn multiply(
    product: &Descriptor,
    [alpha, mut beta]: [f32; 2],
    [a, b, c, d]: [Operand; 4],
    stream: Handle,
) -> Result<()> {
    let blas = blas_in(stream)?;
    if beta != 0.0 && c.0 != d.0 {
        copy(d, c, stream)?;
    }
    match product.get(EPILOGUE) {
        PLAIN => {}
        ADD_BIAS => add_bias(blas, product, beta, d, stream).map(|()| beta = 1.0)?,
        other => return lacking(&format!("the epilogue {other}")),
    }
    gemm(blas, [alpha, beta], [a, b, d], product.get(COMPUTE_TYPE))
}

/// Exports functions that give a `cublasStatus_t`.
macro_rules! exports {
    ($(fn $name:ident $parameters:tt $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name $parameters -> i32 {
            answer(concat!(stringify!($name), "\0"), "", Box::new(|| $body)).in_cublas()
        }
    )*};
}

type Given<'a> = Option<&'a Descriptor>;
type New<'a> = Option<&'a mut *mut Descriptor>;

exports! {
    fn cublasLtCreate(handle: Option<&mut Handle>) {
        context::enter()?;
        *given(handle)? = ptr::dangling::<u64>() as Handle;
        Ok(())
    }

    fn cublasLtDestroy(_handle: Handle) {
        Ok(())
    }

    fn cublasLtMatmulDescCreate(product: New, compute: u32, scale: u32) {
        let types = [(COMPUTE_TYPE, compute as usize), (SCALE_TYPE, scale as usize)];
        Descriptor::create(product, &[types[0], types[1], (EPILOGUE, PLAIN)])
    }

    fn cublasLtMatrixLayoutCreate(
        matrix: New, kind: u32, rows: usize, columns: usize, leading: usize,
    ) {
        let kind = kind as usize;
        Descriptor::create(
            matrix,
            &[(TYPE, kind), (ROWS, rows), (COLUMNS, columns), (LEADING, leading), (BATCH, 1)],
        )
    }

    fn cublasLtMatmulPreferenceCreate(preferences: New) {
        Descriptor::create(preferences, &[])
    }

    fn cublasLtMatmulDescSetAttribute(
        product: Option<&mut Descriptor>, attribute: u32, value: *const u8, size: usize,
    ) {
        let known = [COMPUTE_TYPE, SCALE_TYPE, TRANSPOSE_A, TRANSPOSE_B, EPILOGUE, BIAS, BIAS_TYPE];
        given(product)?.set(attribute, value, size, &known)
    }

    fn cublasLtMatrixLayoutSetAttribute(
        matrix: Option<&mut Descriptor>, attribute: u32, value: *const u8, size: usize,
    ) {
        given(matrix)?.set(attribute, value, size, &[TYPE, ROWS, COLUMNS, LEADING, BATCH, STRIDE])
    }

    // There is one algorithm, so preferences have nothing to choose from.
    fn cublasLtMatmulPreferenceSetAttribute(preferences: Given) {
        given(preferences).map(drop)
    }

    fn cublasLtMatmulDescDestroy(product: Option<Box<Descriptor>>) {
        given(product).map(drop)
    }

    fn cublasLtMatrixLayoutDestroy(matrix: Option<Box<Descriptor>>) {
        given(matrix).map(drop)
    }

    fn cublasLtMatmulPreferenceDestroy(preferences: Option<Box<Descriptor>>) {
        given(preferences).map(drop)
    }

    fn cublasLtMatmulAlgoGetHeuristic(
        _handle: Handle, _product: Given, _a: Given, _b: Given, _c: Given, _d: Given,
        _preferences: Given, capacity: i32, best: Option<&mut Heuristic>, count: Option<&mut i32>,
    ) {
        require(capacity > 0, Status::INVALID_VALUE, "ask for at least one algorithm")?;
        (*given(best)?, *given(count)?) = (Heuristic::default(), 1);
        Ok(())
    }

    fn cublasLtMatmul(
        _handle: Handle, product: Given, alpha: Option<&f32>, a: Address, a_is: Given, b: Address,
        b_is: Given, beta: Option<&f32>, c: Address, c_is: Given, d: Address, d_is: Given,
        _algorithm: Address, _workspace: Address, _workspace_size: usize, stream: Handle,
    ) {
        let product = given(product)?;
        if product.get(SCALE_TYPE) != F32 {
            return lacking("a scale type other than `CUDA_R_32F`");
        }
        let scales = [*given(alpha)?, *given(beta)?];
        let operands = [
            Operand(a, given(a_is)?, product.get(TRANSPOSE_A)),
            Operand(b, given(b_is)?, product.get(TRANSPOSE_B)),
            Operand(c, given(c_is)?, 0),
            Operand(d, given(d_is)?, 0),
        ];
        multiply(product, scales, operands, stream)
    }
}

macro_rules! not_supported {
    ($($name:ident)*) => {
        exports! { $(fn $name() { lacking("this call") })* }
    };
}

not_supported! {
    cublasLtEmulationDescCreate cublasLtEmulationDescDestroy cublasLtEmulationDescGetAttribute
    cublasLtEmulationDescInit_internal cublasLtEmulationDescSetAttribute cublasLtGetProperty
    cublasLtHeuristicsCacheGetCapacity cublasLtHeuristicsCacheSetCapacity cublasLtLoggerForceDisable
    cublasLtLoggerOpenFile cublasLtLoggerSetCallback cublasLtLoggerSetFile cublasLtLoggerSetLevel
    cublasLtLoggerSetMask cublasLtMatmulAlgoCapGetAttribute cublasLtMatmulAlgoCheck
    cublasLtMatmulAlgoConfigGetAttribute cublasLtMatmulAlgoConfigSetAttribute
    cublasLtMatmulAlgoGetIds cublasLtMatmulAlgoInit cublasLtMatmulDescGetAttribute
    cublasLtMatmulDescInit_internal cublasLtMatmulPreferenceGetAttribute
    cublasLtMatmulPreferenceInit_internal cublasLtMatrixLayoutGetAttribute
    cublasLtMatrixLayoutInit_internal cublasLtMatrixTransform cublasLtMatrixTransformDescCreate
    cublasLtMatrixTransformDescDestroy cublasLtMatrixTransformDescGetAttribute
    cublasLtMatrixTransformDescInit_internal cublasLtMatrixTransformDescSetAttribute
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetVersion() -> usize {
    if cfg!(cuda_12) { 120_000 } else { 130_000 }
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetCudartVersion() -> usize {
    super::VERSION as usize
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetStatusName(status: i32) -> *const c_char {
    let name = match status {
        0 => c"CUBLAS_STATUS_SUCCESS",
        7 => c"CUBLAS_STATUS_INVALID_VALUE",
        13 => c"CUBLAS_STATUS_EXECUTION_FAILED",
        15 => c"CUBLAS_STATUS_NOT_SUPPORTED",
        _ => c"a status that cuBLASLt does not give here",
    };
    name.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetStatusString(status: i32) -> *const c_char {
    cublasLtGetStatusName(status)
}
