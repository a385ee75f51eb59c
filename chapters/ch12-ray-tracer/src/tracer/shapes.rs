//! Things to hit.

use super::ray::{Hit, NEAR};
use super::{Ray, Vec3};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sphere {
    pub centre: Vec3,
    /// A negative one turns the normals inward, which makes a cavity.
    pub radius: f32,
    pub material: u32,
}

impl Sphere {
    pub fn hit(&self, ray: Ray) -> Option<Hit> {
        let offset = self.centre - ray.origin;
        let middle = offset.dot(ray.direction);
        let half_squared = middle * middle - (offset.dot(offset) - self.radius * self.radius);
        let half = (half_squared > 0.0).then(|| half_squared.sqrt())?;
        let distance = [middle - half, middle + half].into_iter().find(|&root| root > NEAR)?;
        let normal = (ray.at(distance) - self.centre) / self.radius;
        Some(Hit { distance, normal, material: self.material })
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub material: u32,
}

impl Triangle {
    pub fn hit(&self, ray: Ray) -> Option<Hit> {
        let [a, b, c] = self.corners;
        let (ab, ac, offset) = (b - a, c - a, ray.origin - a);
        let (p, q) = (ray.direction.cross(ac), offset.cross(ab));
        let determinant = ab.dot(p);
        let [u, v, distance] =
            [offset.dot(p), ray.direction.dot(q), ac.dot(q)].map(|x| x / determinant);
        let inside = u >= 0.0 && v >= 0.0 && u + v <= 1.0;
        (determinant.abs() >= 1e-5 && inside && distance > NEAR).then(|| {
            let normal = determinant.signum() * ab.cross(ac).unit();
            Hit { distance, normal, material: self.material }
        })
    }
}
