// The stages in which rays bounce. Launch a thread for each pixel.
#include "path.cuh"

// Surfaces scatter light in all directions.
extern "C" __global__ void diffuse(Rgb* pixels, Film film, Scene scene) {
    render<fixed, matte>(pixels, film, scene, scene.spheres);
}

// Some reflect it.
extern "C" __global__ void metal(Rgb* pixels, Film film, Scene scene) {
    render<fixed, with_metal>(pixels, film, scene, scene.spheres);
}

// Some let it through.
extern "C" __global__ void dielectric(Rgb* pixels, Film film, Scene scene) {
    render<fixed, with_glass>(pixels, film, scene, scene.spheres);
}

// The camera can stand anywhere.
extern "C" __global__ void camera(Rgb* pixels, Film film, Scene scene) {
    render<pinhole, with_glass>(pixels, film, scene, scene.spheres);
}

// It has a lens. This kernel also renders the cover.
extern "C" __global__ void defocus_blur(Rgb* pixels, Film film, Scene scene) {
    render<thin_lens, with_glass>(pixels, film, scene, scene.spheres);
}

// There is a second kind of shape.
extern "C" __global__ void triangle(Rgb* pixels, Film film, Scene scene) {
    render<pinhole, with_glass>(pixels, film, scene, scene.spheres, scene.triangles);
}

// Some surfaces shine.
extern "C" __global__ void lights(Rgb* pixels, Film film, Scene scene) {
    render<pinhole, with_lights>(pixels, film, scene, scene.spheres, scene.triangles);
}

// A surface's colour varies from point to point.
extern "C" __global__ void texture(Rgb* pixels, Film film, Scene scene) {
    render<pinhole, with_texture>(pixels, film, scene, scene.spheres, scene.triangles);
}
