//! The ray tracer on the host: the reference for the kernels, and the types that describe a scene.
//!
//! Each module has a header of the same name in `kernels/ch12`. The types have C's layout, so a
//! scene is copied to the device as it is.

mod camera;
mod materials;
mod path;
mod random;
mod ray;
mod scene;
mod shapes;
mod vec3;

pub use camera::{Camera, Place, View};
pub use materials::Material;
pub use path::trace;
pub use random::Random;
pub use ray::Ray;
pub use scene::Scene;
pub use shapes::{Sphere, Triangle};
pub use vec3::{Rgb, Vec3, grey, rgb, vec3};
