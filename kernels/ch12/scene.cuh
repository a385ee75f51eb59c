// Everything that the host says about a picture. Each stage reads a little more of it.
#pragma once
#include "camera.cuh"
#include "materials.cuh"
#include "shapes.cuh"

struct Scene {
    Span<Sphere> spheres;
    Span<Triangle> triangles;
    Span<Material> materials;
    Camera camera;
    float daylight;  // scales the sky
};
