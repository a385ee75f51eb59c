//! What a surface does to a ray.

use super::{Random, Rgb, Vec3, grey};

const GLASS_INDEX: f32 = 1.5;

#[derive(Clone, Copy)]
#[repr(u32)]
enum Kind {
    Matte,
    Metal,
    Glass,
    Light,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Material {
    kind: Kind,
    colour: Rgb,
    fuzz: f32,
    checks: f32,
    other_colour: Rgb,
}

impl Material {
    pub fn matte(colour: Rgb) -> Self {
        Self { kind: Kind::Matte, colour, fuzz: 0.0, checks: 0.0, other_colour: colour }
    }

    /// With no `fuzz` it is a mirror.
    pub fn metal(colour: Rgb, fuzz: f32) -> Self {
        Self { kind: Kind::Metal, fuzz, ..Self::matte(colour) }
    }

    pub fn glass() -> Self {
        Self { kind: Kind::Glass, ..Self::matte(grey(1.0)) }
    }

    pub fn light(colour: Rgb) -> Self {
        Self { kind: Kind::Light, ..Self::matte(colour) }
    }

    /// Squares of side π / `checks` over the x-z plane, of which every other has `other_colour`.
    pub fn chequered(self, checks: f32, other_colour: Rgb) -> Self {
        Self { checks, other_colour, ..self }
    }

    pub fn colour_at(&self, point: Vec3) -> Rgb {
        let phase = self.checks * point;
        if phase.x.sin() * phase.z.sin() < 0.0 { self.other_colour } else { self.colour }
    }

    pub fn scatter(&self, direction: Vec3, normal: Vec3, random: &mut Random) -> Fate {
        let (ball, coin) = (random.in_ball(), random.uniform());
        let reflection = direction - 2.0 * direction.dot(normal) * normal;
        match self.kind {
            Kind::Matte => Fate::Onward(normal + ball),
            Kind::Metal => match reflection + self.fuzz * ball {
                outward if outward.dot(normal) > 0.0 => Fate::Onward(outward),
                _ => Fate::Absorbed,
            },
            Kind::Glass => Fate::Onward(refraction(direction, normal, coin).unwrap_or(reflection)),
            Kind::Light => Fate::Lit,
        }
    }
}

/// What becomes of a path at a surface.
pub enum Fate {
    Onward(Vec3),
    Absorbed,
    Lit,
}

/// The direction through a surface of glass, unless Snell's law or the `coin` says to reflect.
fn refraction(direction: Vec3, normal: Vec3, coin: f32) -> Option<Vec3> {
    let along = direction.dot(normal);
    let (ratio, cosine) = match along > 0.0 {
        true => (GLASS_INDEX, GLASS_INDEX * along),
        false => (1.0 / GLASS_INDEX, -along),
    };
    let refracted = 1.0 - ratio * ratio * (1.0 - along * along);
    let reflectance = 0.04 + 0.96 * (1.0 - cosine).powi(5);
    (refracted > 0.0 && coin >= reflectance)
        .then(|| ratio * (direction - along * normal) + refracted.sqrt().copysign(along) * normal)
}
