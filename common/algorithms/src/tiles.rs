//! The steps of a transpose over several devices, each of which moves one tile.

use std::ptr::{null, null_mut};
use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Kernel, Module, shape};
use cudarc::driver::sys::CUmemorytype::CU_MEMORYTYPE_UNIFIED;
use cudarc::driver::sys::{self, CUdeviceptr};
use cudarc::driver::{CudaContext, CudaStream, DevicePtr, DevicePtrMut};
use kernels::algorithms::TILES;

use crate::Slabs;
use crate::slabs::SIDE;

/// The kernels' `SIDE` by `ROWS`.
const BLOCK: (usize, usize) = (SIDE, 8);

/// Moves the tiles of [`Slabs`] on one device. Each method queues its work on `stream`.
pub struct Tiles {
    slabs: Slabs,
    copy: Kernel,
    transpose: Kernel,
}

/// Where a tile is.
#[derive(Clone, Copy)]
pub enum Tile<'a, Buffer> {
    /// In a slab, at this index.
    InSlab(&'a Buffer, usize),
    /// Alone in a buffer, with no gaps between its rows.
    Packed(&'a Buffer),
}

impl Tiles {
    /// Loads the kernels on a device.
    pub fn new(context: &Arc<CudaContext>, slabs: Slabs) -> Result<Self> {
        let module = Module::load(context, TILES)?;
        let (copy, transpose) = (module.kernel("copy_tile")?, module.kernel("transpose_tile")?);
        Ok(Self { slabs, copy, transpose })
    }

    /// Turns `tile` over, and makes it tile `index` of the transposed slab `output`.
    pub fn transpose(
        &self,
        stream: &CudaStream,
        tile: Tile<impl DevicePtr<f32>>,
        output: &mut impl DevicePtrMut<f32>,
        index: usize,
    ) -> Result<()> {
        let ((_, height), (_, tile_height)) = (self.slabs.extent(), self.slabs.tile_extent());
        let fits = output.len() == self.slabs.slab_len() && self.slabs.has_tile(index);
        ensure!(fits, "the output has no tile {index}");
        let (slab, _writing) = output.device_ptr_mut(stream);
        let to = slab + bytes(index * tile_height) as u64;
        // SAFETY: a turned tile with the output's pitch lies inside the output.
        unsafe { self.launch(&self.transpose, stream, tile, to, height) }
    }

    /// Packs `tile` into `packed`, with a kernel.
    pub fn pack(
        &self,
        stream: &CudaStream,
        tile: Tile<impl DevicePtr<f32>>,
        packed: &mut impl DevicePtrMut<f32>,
    ) -> Result<()> {
        ensure!(packed.len() >= self.slabs.tile_len(), "the buffer cannot hold a tile");
        let (to, _writing) = packed.device_ptr_mut(stream);
        // SAFETY: `packed` holds a tile with no gaps.
        unsafe { self.launch(&self.copy, stream, tile, to, self.slabs.tile_extent().0) }
    }

    /// Packs `tile` with a two-dimensional copy, which can cross to another device or the host.
    ///
    /// # Safety
    ///
    /// `packed` must be device or pinned memory with room for a tile, which nothing else touches
    /// until the copy is done.
    pub unsafe fn copy(
        &self,
        stream: &CudaStream,
        tile: Tile<impl DevicePtr<f32>>,
        packed: CUdeviceptr,
    ) -> Result<()> {
        let (buffer, offset, pitch) = self.locate(tile)?;
        let (from, _reading) = buffer.device_ptr(stream);
        let (width, height) = self.slabs.tile_extent();
        // With "unified" addresses, the driver works out whose memory each one is.
        let copy = sys::CUDA_MEMCPY2D {
            srcMemoryType: CU_MEMORYTYPE_UNIFIED,
            srcDevice: from,
            srcXInBytes: bytes(offset),
            srcY: 0,
            srcPitch: bytes(pitch),
            srcHost: null(),
            srcArray: null_mut(),
            dstMemoryType: CU_MEMORYTYPE_UNIFIED,
            dstDevice: packed,
            dstXInBytes: 0,
            dstY: 0,
            dstPitch: bytes(width),
            dstHost: null_mut(),
            dstArray: null_mut(),
            WidthInBytes: bytes(width),
            Height: height,
        };
        stream.context().bind_to_thread()?;
        // SAFETY: `locate` has checked the source, and the caller answers for the destination.
        Ok(unsafe { sys::cuMemcpy2DAsync_v2(&copy, stream.cu_stream()) }.result()?)
    }

    /// The tile's buffer, the offset of its first element, and its pitch.
    fn locate<'a, B: DevicePtr<f32>>(&self, tile: Tile<'a, B>) -> Result<(&'a B, usize, usize)> {
        let (width, height) = self.slabs.tile_extent();
        let (buffer, offset, pitch) = match tile {
            Tile::InSlab(slab, index) => {
                ensure!(self.slabs.has_tile(index), "the input has no tile {index}");
                (slab, index * width, self.slabs.extent().0)
            }
            Tile::Packed(buffer) => (buffer, 0, width),
        };
        ensure!(pitch * height <= buffer.len(), "the input is too short to hold the tile");
        Ok((buffer, offset, pitch))
    }

    /// Queues a block of `kernel` for each square of `tile`.
    ///
    /// # Safety
    ///
    /// What `kernel` makes of a tile must fit at `to`, with the pitch `to_pitch`.
    unsafe fn launch(
        &self,
        kernel: &Kernel,
        stream: &CudaStream,
        tile: Tile<impl DevicePtr<f32>>,
        to: CUdeviceptr,
        to_pitch: usize,
    ) -> Result<()> {
        let (buffer, offset, pitch) = self.locate(tile)?;
        let (start, _reading) = buffer.device_ptr(stream);
        let from = start + bytes(offset) as u64;
        let (width, height) = self.slabs.tile_extent();
        let launch = kernel.on(stream).arg(&to).arg(&to_pitch).arg(&from).arg(&pitch);
        // SAFETY: `locate` has checked the source, and the caller answers for the destination.
        unsafe { launch.launch(shape((width / SIDE, height / SIDE), BLOCK)) }
    }
}

fn bytes(elements: usize) -> usize {
    elements * size_of::<f32>()
}
