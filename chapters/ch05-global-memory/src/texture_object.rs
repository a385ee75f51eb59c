//! A texture object that is destroyed when it is dropped. cudarc has only the raw calls for one.

use anyhow::Result;
use cudarc::driver::sys::{self, CUaddress_mode, CUarray_format, CUfilter_mode, CUresourcetype};
use cudarc::driver::{CudaSlice, DevicePtr};

/// The floats from one row to the next. A texture wants each row to start at a round address.
pub fn pitch(width: usize) -> usize {
    width.next_multiple_of(32)
}

/// The texels of an image, with a gap after each row that fills it up to the pitch.
pub fn pitched(texels: &[f32], width: usize) -> Vec<f32> {
    let gap = vec![f32::NAN; pitch(width) - width];
    Vec::from_iter(texels.chunks(width).flat_map(|row| [row, &gap])).concat()
}

/// An image of floats with a linear filter. It borrows its buffer, which therefore can be neither
/// freed nor written while the texture exists.
pub struct Texture<'a> {
    /// The argument for a kernel's `cudaTextureObject_t`.
    pub handle: sys::CUtexObject,
    texels: &'a CudaSlice<f32>,
}

impl<'a> Texture<'a> {
    /// `texels` is [`pitched`], `edge` is the address mode, and `flags` are the driver's `CU_TRSF`s.
    pub fn new(
        texels: &'a CudaSlice<f32>,
        width: usize,
        edge: CUaddress_mode,
        flags: u32,
    ) -> Result<Self> {
        let (address, _in_use) = texels.device_ptr(texels.stream());
        // SAFETY: it is a C struct of numbers, and its one enum has a variant for 0.
        let mut memory: sys::CUDA_RESOURCE_DESC = unsafe { std::mem::zeroed() };
        memory.resType = CUresourcetype::CU_RESOURCE_TYPE_PITCH2D;
        memory.res.pitch2D.devPtr = address;
        memory.res.pitch2D.format = CUarray_format::CU_AD_FORMAT_FLOAT;
        memory.res.pitch2D.numChannels = 1;
        memory.res.pitch2D.width = width;
        memory.res.pitch2D.height = texels.len() / pitch(width);
        memory.res.pitch2D.pitchInBytes = pitch(width) * size_of::<f32>();

        // SAFETY: the same holds for this one and its enums.
        let mut sampling: sys::CUDA_TEXTURE_DESC = unsafe { std::mem::zeroed() };
        sampling.addressMode = [edge; 3];
        sampling.filterMode = CUfilter_mode::CU_TR_FILTER_MODE_LINEAR;
        sampling.flags = flags;

        let mut handle = 0;
        texels.context().bind_to_thread()?;
        // SAFETY: `memory` describes no more than the buffer, and the last argument is optional.
        unsafe { sys::cuTexObjectCreate(&mut handle, &memory, &sampling, std::ptr::null()) }
            .result()?;
        Ok(Self { handle, texels })
    }
}

impl Drop for Texture<'_> {
    fn drop(&mut self) {
        let context = self.texels.context();
        context.record_err(context.synchronize());
        // SAFETY: the handle is this value's own, and the kernels that used it have ended.
        context.record_err(unsafe { sys::cuTexObjectDestroy(self.handle) }.result());
    }
}
