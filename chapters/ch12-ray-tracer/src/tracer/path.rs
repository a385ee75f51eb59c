//! Following light backward, from the eye to the sky or a lamp.

use super::materials::Fate;
use super::{Random, Ray, Rgb, Scene, grey};

const MOST_BOUNCES: usize = 50;

/// The light that comes back along `ray`, by one random path.
pub fn trace(scene: &Scene, mut ray: Ray, random: &mut Random) -> Rgb {
    let mut colour = grey(1.0);
    for _ in 0..MOST_BOUNCES {
        let Some(hit) = scene.nearest_hit(ray) else { return scene.daylight * colour * ray.sky() };
        let (point, material) = (ray.at(hit.distance), &scene.materials[hit.material as usize]);
        colour = colour * material.colour_at(point);
        match material.scatter(ray.direction, hit.normal, random) {
            Fate::Onward(direction) => ray = Ray::new(point, direction),
            Fate::Lit => return colour,
            Fate::Absorbed => break,
        }
    }
    grey(0.0)
}
