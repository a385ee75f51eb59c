// Three ways to turn a place in the picture into a ray.
#pragma once
#include "film.cuh"
#include "ray.cuh"

struct Camera {
    Vec3 eye;
    Vec3 corner, across, up;    // the picture's rectangle, which stands at the distance of focus
    Vec3 lens_across, lens_up;  // two radii of the lens

    __device__ Ray ray(Vec3 origin, Place place) const {
        return {origin, unit(corner + place.u * across + place.v * up - origin)};
    }
};

// From the origin, through a window of 4 by 2 at z = -1.
__device__ inline Ray fixed_ray(Place place) {
    return {{0, 0, 0}, unit({4 * place.u - 2, 2 * place.v - 1, -1})};
}

// The cameras share a signature, so that a stage can name the one that it wants.
__device__ inline Ray fixed(const Camera&, Place place, Random&) { return fixed_ray(place); }

__device__ inline Ray pinhole(const Camera& camera, Place place, Random&) {
    return camera.ray(camera.eye, place);
}

// Rays from all over the lens meet on the picture's rectangle, so only that plane is sharp.
__device__ inline Ray thin_lens(const Camera& camera, Place place, Random& random) {
    Vec3 disc = random.in_disc();
    return camera.ray(camera.eye + disc.x * camera.lens_across + disc.y * camera.lens_up, place);
}
