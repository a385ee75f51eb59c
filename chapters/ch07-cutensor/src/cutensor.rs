//! Safe owners for cuTENSOR's objects, for contractions of f64 matrices.
//!
//! Every object borrows the handle that made it, so the compiler sees that the handle goes last.

use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use algorithms::dense::DeviceMatrix;
use anyhow::{Context, Result, ensure};
use cudarc::cutensor::result::{self, CutensorError};
use cudarc::cutensor::sys::cutensorOperator_t::CUTENSOR_OP_IDENTITY as AS_IS;
use cudarc::cutensor::sys::{self, cudaDataType_t::CUDA_R_64F};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DevicePtrMut};

/// What we promise of each tensor's address, in bytes. Device allocations are aligned to 256.
const ALIGNMENT: u32 = 128;

/// One of the library's objects, and the function that destroys it.
pub struct Owned<'handle, Raw: Copy> {
    raw: Raw,
    destroy: unsafe fn(Raw) -> Result<(), CutensorError>,
    handle: PhantomData<&'handle Handle>,
}

impl<Raw: Copy> Owned<'_, Raw> {
    fn new(raw: Raw, destroy: unsafe fn(Raw) -> Result<(), CutensorError>) -> Self {
        Self { raw, destroy, handle: PhantomData }
    }
}

impl<Raw: Copy> Drop for Owned<'_, Raw> {
    fn drop(&mut self) {
        // SAFETY: this is the object's only owner, and its handle is still alive.
        if let Err(error) = unsafe { (self.destroy)(self.raw) } {
            eprintln!("warning: cannot destroy an object of cuTENSOR's: {error}");
        }
    }
}

/// The layout of a matrix, without its data.
pub struct Tensor<'handle> {
    descriptor: Owned<'handle, sys::cutensorTensorDescriptor_t>,
    shape: [usize; 2],
}

/// What is to be computed.
pub struct Contraction<'handle> {
    descriptor: Owned<'handle, sys::cutensorOperationDescriptor_t>,
    shapes: [[usize; 2]; 3],
}

/// Which algorithms a plan may choose from.
pub type Preference<'handle> = Owned<'handle, sys::cutensorPlanPreference_t>;

/// A contraction with its kernel chosen and its workspace allocated, ready to run many times.
pub struct Plan<'handle> {
    plan: Owned<'handle, sys::cutensorPlan_t>,
    handle: &'handle Handle,
    shapes: [[usize; 2]; 3],
    workspace: CudaSlice<u8>,
}

/// The library's state, and the stream for its work.
pub struct Handle {
    handle: Owned<'static, sys::cutensorHandle_t>,
    stream: Arc<CudaStream>,
}

impl Handle {
    pub fn new(stream: Arc<CudaStream>) -> Result<Self> {
        stream.context().bind_to_thread()?;
        Ok(Self { handle: Owned::new(result::create_handle()?, result::destroy_handle), stream })
    }

    pub fn stream(&self) -> &Arc<CudaStream> {
        &self.stream
    }

    /// Describes a column-major matrix of f64.
    pub fn tensor(&self, shape: [usize; 2]) -> Result<Tensor<'_>> {
        let extents: [i64; 2] = [shape[0].try_into()?, shape[1].try_into()?];
        let (handle, extents, packed) = (self.handle.raw, extents.as_ptr(), ptr::null());
        // SAFETY: there are two extents. Without strides, the first mode is contiguous.
        let raw = unsafe {
            result::create_tensor_descriptor(handle, 2, extents, packed, CUDA_R_64F, ALIGNMENT)
        }?;
        Ok(Tensor { descriptor: Owned::new(raw, result::destroy_tensor_descriptor), shape })
    }

    /// Describes `c = a b`, given a label for each mode of each. Modes that `c` lacks are summed.
    pub fn contraction(&self, operands: [(&Tensor, &[u8; 2]); 3]) -> Result<Contraction<'_>> {
        let [a, b, c] = operands.map(|(tensor, _)| tensor.descriptor.raw);
        let modes = operands.map(|(_, labels)| labels.map(i32::from));
        let [of_a, of_b, of_c] = modes.each_ref().map(|modes| modes.as_ptr());
        let (handle, precision) = (self.handle.raw, double_precision()?);
        // SAFETY: each tensor has two modes. `c` is both the addend and the result.
        let raw = unsafe {
            result::create_contraction(
                handle, a, of_a, AS_IS, b, of_b, AS_IS, c, of_c, AS_IS, c, of_c, precision,
            )
        }?;
        let descriptor = Owned::new(raw, result::destroy_operation_descriptor);
        Ok(Contraction { descriptor, shapes: operands.map(|(tensor, _)| tensor.shape) })
    }

    /// Lets the library choose any of its ready-made kernels.
    pub fn default_preference(&self) -> Result<Preference<'_>> {
        let algorithm = sys::cutensorAlgo_t::CUTENSOR_ALGO_DEFAULT;
        let jit = sys::cutensorJitMode_t::CUTENSOR_JIT_MODE_NONE;
        // SAFETY: the handle is alive.
        let raw = unsafe { result::create_plan_preference(self.handle.raw, algorithm, jit) }?;
        Ok(Owned::new(raw, result::destroy_plan_preference))
    }

    /// How many bytes of workspace would let the contraction run well.
    pub fn estimate_workspace(&self, what: &Contraction, preference: &Preference) -> Result<u64> {
        let (handle, what) = (self.handle.raw, what.descriptor.raw);
        let appetite = sys::cutensorWorksizePreference_t::CUTENSOR_WORKSPACE_DEFAULT;
        // SAFETY: all three objects are alive.
        Ok(unsafe { result::estimate_workspace_size(handle, what, preference.raw, appetite) }?)
    }

    /// Chooses a kernel that needs at most `bytes` of workspace.
    pub fn plan(
        &self,
        what: &Contraction,
        preference: &Preference,
        bytes: u64,
    ) -> Result<Plan<'_>> {
        let workspace = self.stream.alloc_zeros(usize::try_from(bytes)?.max(1))?;
        // SAFETY: all three objects are alive.
        let raw = unsafe {
            result::create_plan(self.handle.raw, what.descriptor.raw, preference.raw, bytes)
        }?;
        let plan = Owned::new(raw, result::destroy_plan);
        Ok(Plan { plan, handle: self, shapes: what.shapes, workspace })
    }
}

impl Plan<'_> {
    /// Queues the contraction of `a` and `b` into `c`.
    pub fn run(
        &mut self,
        a: &DeviceMatrix<f64>,
        b: &DeviceMatrix<f64>,
        c: &mut DeviceMatrix<f64>,
    ) -> Result<()> {
        let (planned, given) = (self.shapes, [a.shape(), b.shape(), c.shape()]);
        ensure!(given == planned, "the plan is for the shapes {planned:?}, not {given:?}");

        let (Handle { handle, stream }, mut c) = (self.handle, c.elements_mut());
        let bytes = self.workspace.len() as u64;
        let (a, _a_in_use) = a.elements().device_ptr(stream);
        let (b, _b_in_use) = b.elements().device_ptr(stream);
        let (c, _c_in_use) = c.device_ptr_mut(stream);
        let (workspace, _workspace_in_use) = self.workspace.device_ptr_mut(stream);
        let [a, b, c, workspace] = [a, b, c, workspace].map(|address| address as *mut _);
        let [alpha, beta] = [&1f64, &0f64].map(|factor| ptr::from_ref(factor).cast());
        let (handle, plan, stream) = (handle.raw, self.plan.raw, stream.cu_stream().cast());
        // SAFETY: the matrices have the planned shapes, and each is a whole, aligned allocation.
        Ok(unsafe {
            result::contract(handle, plan, alpha, a, b, beta, c, c, workspace, bytes, stream)
        }?)
    }
}

/// The precision of the arithmetic. It is a variable in the library, which cudarc does not bind.
fn double_precision() -> Result<sys::cutensorComputeDescriptor_t> {
    // SAFETY: the header declares this variable as a constant descriptor, and a symbol is the
    // address of its variable.
    unsafe {
        let symbol = sys::culib().get::<*const _>("CUTENSOR_COMPUTE_DESC_64F");
        Ok(**symbol.context("this lesson needs version 2 of cuTENSOR")?)
    }
}
