//! Copies and memsets.

use super::{calls, require};
use crate::abi::pointer::In;
use crate::runtime::{Error, Extent, Handle, Layout, Mode, Result, Side, started};

/// An address that may be the caller's own memory.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Anywhere(u64);

impl Anywhere {
    fn plus(self, offset: u64) -> Side {
        // SAFETY: the caller promises that memory which it hands to a copy is valid for the copy.
        unsafe { Side::anywhere(self.0.saturating_add(offset)) }
    }

    fn side(self) -> Side {
        self.plus(0)
    }
}

/// The fields that say which memory one side of a 2-D or 3-D copy is in.
#[derive(Clone, Copy)]
#[repr(C)]
struct Memory {
    kind: u32,
    host: Anywhere,
    device: Anywhere,
    array: Handle,
}

impl Memory {
    const HOST: u32 = 1;
    const DEVICE: u32 = 2;
    const ARRAY: u32 = 3;
    const UNIFIED: u32 = 4;

    /// The box in an array of this `layout`, in which a pitch or a height of 0 means the box's own.
    fn side(self, mut layout: Layout, extent: Extent) -> Result<Side> {
        let [x, y, z] = layout.corner;
        if layout.pitch == 0 {
            layout.pitch = x.saturating_add(extent.width);
        }
        if layout.height == 0 {
            layout.height = y.saturating_add(extent.height);
        }
        let offset = layout.offset((y, z)).saturating_add(x) as u64;
        let side = match self.kind {
            Self::HOST => self.host.plus(offset),
            Self::DEVICE => Side::device(self.device.0.saturating_add(offset)),
            Self::ARRAY => return in_array(self.array, layout.corner, extent),
            Self::UNIFIED => self.device.plus(offset),
            _ if extent.is_empty() => Side::device(0),
            kind => return Err(Error::no_such("CUmemorytype", kind)),
        };
        Ok(side.within(layout))
    }
}

/// The box at `corner` of a CUDA array.
fn in_array(array: Handle, corner: [usize; 3], extent: Extent) -> Result<Side> {
    let image = started()?.array(array)?.image;
    let (size, whole) = ([extent.width, extent.height, extent.depth], image.extent());
    require(
        (0..3).all(|axis| corner[axis].saturating_add(size[axis]) <= whole[axis]),
        format_args!(
            "in bytes, rows and slices, {size:?} at {corner:?} does not fit in an array of {whole:?}"
        ),
    )?;
    Ok(Side::device(image.locate(corner)).within(Layout {
        corner,
        pitch: whole[0],
        height: whole[1],
    }))
}

/// Some bytes of its first row.
fn in_row(array: Handle, offset: usize, len: usize) -> Result<Side> {
    in_array(array, [offset, 0, 0], Extent::line(len))
}

/// One side of `CUDA_MEMCPY2D`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Plane {
    x: usize,
    y: usize,
    memory: Memory,
    pitch: usize,
}

/// `CUDA_MEMCPY2D`, whose source comes first.
#[derive(Clone, Copy)]
#[repr(C)]
struct Copy2D {
    sides: [Plane; 2],
    width: usize,
    height: usize,
}

/// One side of `CUDA_MEMCPY3D` or `CUDA_MEMCPY3D_PEER`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Volume {
    corner: [usize; 3],
    level: usize,
    memory: Memory,
    context: Handle,
    pitch: usize,
    height: usize,
}

/// `CUDA_MEMCPY3D` or `CUDA_MEMCPY3D_PEER`, whose source comes first.
#[derive(Clone, Copy)]
#[repr(C)]
struct Copy3D {
    sides: [Volume; 2],
    size: [usize; 3],
}

impl Copy3D {
    /// The destination, the source and the extent.
    fn parts(self) -> Result<(Side, Side, Extent)> {
        let [width, height, depth] = self.size;
        let extent = Extent { width, height, depth };
        let [from, to] = self.sides.map(|Volume { corner, memory, pitch, height, .. }| {
            memory.side(Layout { corner, pitch, height }, extent)
        });
        Ok((to?, from?, extent))
    }
}

fn copy(to: Side, from: Side, len: usize, mode: Mode) -> Result<()> {
    started()?.copy(to, from, Extent::line(len), mode)
}

fn copy_2d(copy: In<Copy2D>, mode: Mode) -> Result<()> {
    let Copy2D { sides, width, height } = copy.get()?;
    let extent = Extent { width, height, depth: 1 };
    let [from, to] = sides.map(|Plane { x, y, memory, pitch }| {
        memory.side(Layout { corner: [x, y, 0], pitch, height: 0 }, extent)
    });
    started()?.copy(to?, from?, extent, mode)
}

fn copy_3d(copy: In<Copy3D>, mode: Mode) -> Result<()> {
    let (to, from, extent) = copy.get()?.parts()?;
    started()?.copy(to, from, extent, mode)
}

/// Sets `width` values in each of `height` rows.
fn fill(address: u64, [pitch, width, height]: [usize; 3], value: &[u8], mode: Mode) -> Result<()> {
    let extent = Extent { width: width.saturating_mul(value.len()), height, depth: 1 };
    let layout = Layout { pitch: if height > 1 { pitch } else { 0 }, ..Layout::default() };
    started()?.fill(Side::device(address).within(layout), extent, value, mode)
}

/// Exports the four memsets of one type: in one and two dimensions, blocking and in a stream.
macro_rules! memsets {
    ($type:ty: $line:ident $line_async:ident $plane:ident $plane_async:ident) => {
        calls! {
            #[also(ptds)]
            fn $line(to: u64, value: $type, count: usize) {
                fill(to, [0, count, 1], &value.to_ne_bytes(), Mode::Blocking)
            }

            #[also(ptsz)]
            fn $line_async(to: u64, value: $type, count: usize, stream: Handle) {
                fill(to, [0, count, 1], &value.to_ne_bytes(), Mode::In(stream))
            }

            #[also(ptds)]
            fn $plane(to: u64, pitch: usize, value: $type, width: usize, height: usize) {
                fill(to, [pitch, width, height], &value.to_ne_bytes(), Mode::Blocking)
            }

            #[also(ptsz)]
            fn $plane_async(
                to: u64, pitch: usize, value: $type, width: usize, height: usize, stream: Handle,
            ) {
                fill(to, [pitch, width, height], &value.to_ne_bytes(), Mode::In(stream))
            }
        }
    };
}

memsets!(u8: cuMemsetD8_v2 cuMemsetD8Async cuMemsetD2D8_v2 cuMemsetD2D8Async);
memsets!(u16: cuMemsetD16_v2 cuMemsetD16Async cuMemsetD2D16_v2 cuMemsetD2D16Async);
memsets!(u32: cuMemsetD32_v2 cuMemsetD32Async cuMemsetD2D32_v2 cuMemsetD2D32Async);

calls! {
    #[also(ptds)]
    fn cuMemcpy(to: Anywhere, from: Anywhere, len: usize) {
        copy(to.side(), from.side(), len, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpyAsync(to: Anywhere, from: Anywhere, len: usize, stream: Handle) {
        copy(to.side(), from.side(), len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpyHtoD_v2(to: u64, from: Anywhere, len: usize) {
        copy(Side::device(to), from.side(), len, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpyHtoDAsync_v2(to: u64, from: Anywhere, len: usize, stream: Handle) {
        copy(Side::device(to), from.side(), len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpyDtoH_v2(to: Anywhere, from: u64, len: usize) {
        copy(to.side(), Side::device(from), len, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpyDtoHAsync_v2(to: Anywhere, from: u64, len: usize, stream: Handle) {
        copy(to.side(), Side::device(from), len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpyDtoD_v2(to: u64, from: u64, len: usize) {
        copy(Side::device(to), Side::device(from), len, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, len: usize, stream: Handle) {
        copy(Side::device(to), Side::device(from), len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpyHtoA_v2(to: Handle, at: usize, from: Anywhere, len: usize) {
        copy(in_row(to, at, len)?, from.side(), len, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpyHtoAAsync_v2(to: Handle, at: usize, from: Anywhere, len: usize, stream: Handle) {
        copy(in_row(to, at, len)?, from.side(), len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpyAtoH_v2(to: Anywhere, from: Handle, at: usize, len: usize) {
        copy(to.side(), in_row(from, at, len)?, len, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpyAtoHAsync_v2(to: Anywhere, from: Handle, at: usize, len: usize, stream: Handle) {
        copy(to.side(), in_row(from, at, len)?, len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpyDtoA_v2(to: Handle, at: usize, from: u64, len: usize) {
        copy(in_row(to, at, len)?, Side::device(from), len, Mode::Blocking)
    }

    #[also(ptds)]
    fn cuMemcpyAtoD_v2(to: u64, from: Handle, at: usize, len: usize) {
        copy(Side::device(to), in_row(from, at, len)?, len, Mode::Blocking)
    }

    #[also(ptds)]
    fn cuMemcpyAtoA_v2(to: Handle, to_at: usize, from: Handle, from_at: usize, len: usize) {
        copy(in_row(to, to_at, len)?, in_row(from, from_at, len)?, len, Mode::Blocking)
    }

    #[also(ptds)]
    fn cuMemcpyPeer(to: u64, to_context: Handle, from: u64, from_context: Handle, len: usize) {
        let (to, from) = (Side::device(to), Side::device(from));
        started()?.copy_between([to_context, from_context], to, from, Extent::line(len))
    }

    #[also(ptsz)]
    fn cuMemcpyPeerAsync(
        to: u64, to_context: Handle, from: u64, from_context: Handle, len: usize, stream: Handle,
    ) {
        started()?.context_id(to_context)?;
        started()?.context_id(from_context)?;
        copy(Side::device(to), Side::device(from), len, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpy2D_v2 | cuMemcpy2DUnaligned_v2(copy: In<Copy2D>) {
        copy_2d(copy, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpy2DAsync_v2(copy: In<Copy2D>, stream: Handle) {
        copy_2d(copy, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpy3D_v2(copy: In<Copy3D>) {
        copy_3d(copy, Mode::Blocking)
    }

    #[also(ptsz)]
    fn cuMemcpy3DAsync_v2 | cuMemcpy3DPeerAsync(copy: In<Copy3D>, stream: Handle) {
        copy_3d(copy, Mode::In(stream))
    }

    #[also(ptds)]
    fn cuMemcpy3DPeer(copy: In<Copy3D>) {
        let (to, from, extent) = copy.get()?.parts()?;
        started()?.copy_between(copy.get()?.sides.map(|side| side.context), to, from, extent)
    }
}
