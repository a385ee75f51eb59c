//! Building the two stand-ins for a list of spheres that `kernels/ch12/sphere_grid.cuh` searches.

use anyhow::Result;

use crate::device::{Span, Uploads, shared_with_kernels};
use crate::tracer::{Sphere, Vec3, grey};

/// The side of a cell. Smaller cells hold fewer spheres, but a ray crosses more of them.
const CELL: f32 = 1.0;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Ball {
    centre: Vec3,
    radius_squared: f32,
}

/// The balls `first..end`.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Run {
    first: u32,
    end: u32,
}

shared_with_kernels!(Ball, Run);

#[repr(C)]
pub struct PackedSpheres {
    balls: Span,
    spheres: Span,
}

impl PackedSpheres {
    pub fn upload(spheres: &[Sphere], uploads: &mut Uploads) -> Result<Self> {
        let ball = |s: &Sphere| Ball { centre: s.centre, radius_squared: s.radius * s.radius };
        let balls: Vec<_> = spheres.iter().map(ball).collect();
        Ok(Self { balls: uploads.span(&balls)?, spheres: uploads.span(spheres)? })
    }
}

#[repr(C)]
pub struct SphereGrid {
    packed: PackedSpheres,
    cells: Span,
    large: Run,
    low: Vec3,
    high: Vec3,
    cells_per_unit: f32,
    columns: u32,
}

impl SphereGrid {
    pub fn upload(spheres: &[Sphere], uploads: &mut Uploads) -> Result<Self> {
        let (small, large): (Vec<Sphere>, _) =
            spheres.iter().partition(|sphere| sphere.radius.abs() < CELL / 2.0);
        let corners = small.iter().flat_map(corners);
        let low = corners.clone().reduce(|a, b| a.zip(b, f32::min)).unwrap_or_default();
        let high = corners.reduce(|a, b| a.zip(b, f32::max)).unwrap_or_default();

        // The first and last rows and columns stay empty.
        let cell_of = |point: Vec3| (point - low).to_array().map(|x| (x / CELL) as usize + 1);
        let [columns, _, rows] = cell_of(high).map(|last| last + 2);
        let mut cells = vec![Vec::new(); rows * columns];
        for sphere in small {
            let [[left, _, back], [right, _, front]] = self::corners(&sphere).map(cell_of);
            for row in back..=front {
                (left..=right).for_each(|column| cells[row * columns + column].push(sphere));
            }
        }

        // Each cell has its own copies of its spheres, so the search follows no indices.
        let mut listed = Vec::new();
        let mut list = |spheres: Vec<Sphere>| {
            let first = listed.len() as u32;
            listed.extend(spheres);
            Run { first, end: listed.len() as u32 }
        };
        let large = list(large);
        let cells: Vec<_> = cells.into_iter().map(list).collect();
        Ok(Self {
            packed: PackedSpheres::upload(&listed, uploads)?,
            cells: uploads.span(&cells)?,
            large,
            low,
            high,
            cells_per_unit: 1.0 / CELL,
            columns: columns as u32,
        })
    }
}

/// The lowest and the highest corner of the box around a sphere.
fn corners(sphere: &Sphere) -> [Vec3; 2] {
    let reach = grey(sphere.radius.abs());
    [sphere.centre - reach, sphere.centre + reach]
}
