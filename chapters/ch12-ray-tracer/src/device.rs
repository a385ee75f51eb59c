//! Copying a scene to the device, and rendering it there.

use std::any::Any;
use std::sync::Arc;

use anyhow::Result;
use common::{Kernel, Lab, Timing, cover};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DeviceRepr};
use figures::Progress;

use crate::film::Film;
use crate::picture::Picture;
use crate::tracer::{Camera, Material, Rgb, Scene, Sphere, Triangle, Vec3, grey};

/// Lets these types be kernel arguments and the elements of device arrays.
macro_rules! shared_with_kernels {
    ($($Type:ty),*) => {$(
        // SAFETY: it is plain data, laid out like the kernels' struct of the same name.
        unsafe impl cudarc::driver::DeviceRepr for $Type {}
    )*};
}
pub(crate) use shared_with_kernels;

shared_with_kernels!(Vec3, Film, Sphere, Triangle, Material, SceneOnDevice);

/// An array in device memory, in a form that can be part of a larger argument.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Span {
    address: u64,
    count: u32,
}

/// The kernels' `Scene`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SceneOnDevice {
    spheres: Span,
    triangles: Span,
    materials: Span,
    camera: Camera,
    daylight: f32,
}

/// Owns the arrays that spans point to.
pub struct Uploads {
    stream: Arc<CudaStream>,
    arrays: Vec<Box<dyn Any>>,
}

impl Uploads {
    pub fn span<T: DeviceRepr + 'static>(&mut self, items: &[T]) -> Result<Span> {
        if items.is_empty() {
            return Ok(Span::default());
        }
        let array = self.stream.clone_htod(items)?;
        let address = array.device_ptr(&self.stream).0;
        self.arrays.push(Box::new(array));
        Ok(Span { address, count: items.len().try_into()? })
    }

    pub fn scene(&mut self, scene: &Scene) -> Result<SceneOnDevice> {
        Ok(SceneOnDevice {
            spheres: self.span(&scene.spheres)?,
            triangles: self.span(&scene.triangles)?,
            materials: self.span(&scene.materials)?,
            camera: Camera::new(scene.view),
            daylight: scene.daylight,
        })
    }
}

/// A kernel, with the last of its three arguments: the world that it renders.
pub struct Renderer<World> {
    kernel: Kernel,
    block: (usize, usize),
    world: World,
    uploads: Uploads,
}

impl<World: DeviceRepr> Renderer<World> {
    pub fn new(
        lab: &Lab,
        kernel: Kernel,
        block: (usize, usize),
        upload: impl FnOnce(&mut Uploads) -> Result<World>,
    ) -> Result<Self> {
        let mut uploads = Uploads { stream: lab.stream(), arrays: Vec::new() };
        Ok(Self { kernel, block, world: upload(&mut uploads)?, uploads })
    }

    pub fn name(&self) -> &str {
        self.kernel.name()
    }

    /// Renders in bands of rows, between which a progress bar can move.
    pub fn render(&self, lab: &Lab, film: Film) -> Result<Picture> {
        let stream = &self.uploads.stream;
        let mut pixels_dev = self.unpainted(film)?;
        let (width, height) = (film.width as usize, film.height as usize);
        let rays_per_band: usize = lab.by_device(1 << 30, 1 << 15);
        let band = rays_per_band.div_ceil(film.rays() / height).next_multiple_of(self.block.1);

        let progress = Progress::new(self.name(), height);
        for first_row in (0..height).step_by(band) {
            let rows = band.min(height - first_row);
            self.launch(&mut pixels_dev, Film { first_row: first_row as u32, ..film }, rows)?;
            stream.synchronize()?;
            progress.advance(rows);
        }
        Ok(Picture { width, pixels: stream.clone_dtoh(&pixels_dev)? })
    }

    /// Times the whole picture, as one launch.
    pub fn time(&self, lab: &Lab, film: Film) -> Result<Timing> {
        let mut pixels_dev = self.unpainted(film)?;
        lab.time(|| self.launch(&mut pixels_dev, film, film.height as usize))
    }

    fn unpainted(&self, film: Film) -> Result<CudaSlice<Rgb>> {
        Ok(self.uploads.stream.clone_htod(&vec![grey(f32::NAN); film.pixels()])?)
    }

    fn launch(&self, pixels_dev: &mut CudaSlice<Rgb>, film: Film, rows: usize) -> Result<()> {
        let launch = self.kernel.on(&self.uploads.stream).arg(pixels_dev).arg(&film);
        // SAFETY: the kernel writes only the film's pixels, and reads arrays that `uploads` owns.
        unsafe { launch.arg(&self.world).launch(cover((film.width as usize, rows), self.block)) }
    }
}
