// Reads each kind of texture and writes a surface. It fails unless every value is what NVIDIA's formulas give.
// nvcc: --extended-lambda -Wno-deprecated-declarations
#include <cuda_fp16.h>

#include <numeric>

#include "check.h"

using Texture = cudaTextureObject_t;

__managed__ float4 result;
int wrong = 0;

template <class Read> __global__ void evaluate(Read read) { result = read(); }

__device__ float4 widen(float x) { return {x}; }
template <class Four> __device__ float4 widen(Four v) { return {float(v.x), float(v.y), float(v.z), float(v.w)}; }

void compare(const char* what, float4 want) {
    CHECK(cudaDeviceSynchronize());
    if (result.x == want.x && result.y == want.y && result.z == want.z && result.w == want.w) return;
    printf("%s gives %g, %g, %g, %g\n", what, result.x, result.y, result.z, result.w);
    wrong++;
}

// Evaluates an expression in a kernel.
#define EXPECT(read, ...) evaluate<<<1, 1>>>([=] __device__ { return widen(read); }), compare(#read, {__VA_ARGS__})

// 0, 1, 2 and so on.
template <class T> std::vector<T> counting(int n) {
    std::vector<T> values(n);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

template <class T> cudaResourceDesc array_of(const void* values, cudaExtent size, unsigned flags = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
    cudaMemcpy3DParms copy = {};
    copy.extent = {size.width, size.height ? size.height : 1, size.depth ? size.depth : 1};
    copy.srcPtr = {(void*)values, size.width * sizeof(T), size.width, copy.extent.height};
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    return resource;
}

enum Option { FILTERED = 1, NORMALISED = 2, AS_FLOAT = 4 };

Texture texture_of(cudaResourceDesc resource, int options = 0, cudaTextureAddressMode edge = cudaAddressModeClamp) {
    cudaTextureDesc description = {{edge, edge, edge}};
    description.filterMode = options & FILTERED ? cudaFilterModeLinear : cudaFilterModePoint;
    description.readMode = options & AS_FLOAT ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    description.normalizedCoords = (options & NORMALISED) != 0;
    description.borderColor[0] = -8;
    Texture texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
    return texture;
}

void linear_and_pitched_memory() {
    cudaResourceDesc line = {cudaResourceTypeLinear};
    line.res.linear = {upload<signed char>({0, 127, -127, -128, 1, 2, 3, -4}), cudaCreateChannelDesc<char4>(), 8};
    Texture whole = texture_of(line), scaled = texture_of(line, AS_FLOAT);
    EXPECT(tex1Dfetch<char4>(whole, 1), 1, 2, 3, -4);
    EXPECT(tex1Dfetch<char4>(whole, 2), 0);
    EXPECT(tex1Dfetch<char4>(whole, -1), 0);
    EXPECT(tex1Dfetch<float4>(scaled, 0), 0, 1, -1, -1);

    cudaResourceDesc plane = {cudaResourceTypePitch2D};
    plane.res.pitch2D = {upload(counting<float>(16)), cudaCreateChannelDesc<float>(), 3, 2, 32};
    Texture rows = texture_of(plane);
    EXPECT(tex2D<float>(rows, 1.9f, 1), 9);
    EXPECT(tex2D<float>(rows, 7, -1), 2);
}

void edges_and_filters() {
    cudaResourceDesc line = array_of<float>(counting<float>(4).data(), {4});
    Texture wrap = texture_of(line, NORMALISED, cudaAddressModeWrap);
    Texture mirror = texture_of(line, NORMALISED, cudaAddressModeMirror);
    Texture border = texture_of(line, FILTERED, cudaAddressModeBorder);
    Texture cannot_wrap = texture_of(line, 0, cudaAddressModeWrap);
    EXPECT(tex1D<float>(wrap, -0.1f), 3);
    EXPECT(tex1D<float>(mirror, -0.3f), 1);
    EXPECT(tex1D<float>(mirror, 1.3f), 2);
    // A line is sampled as a plane at y = 0, so half of a filter falls on the border above it.
    EXPECT(tex1D<float>(border, 0.25f), (-2 - 8) / 2.0f);
    EXPECT(tex1D<float>(border, 1.6f), (1 + 26 / 256.0f - 8) / 2);
    EXPECT(tex1D<float>(cannot_wrap, 5), 3);

    // Only the last corner has a value, so the result is its weight: 0.1 * 0.3 in 256ths.
    float corner[] = {0, 0, 0, 256};
    Texture weights = texture_of(array_of<float>(corner, {2, 2}), FILTERED);
    EXPECT(tex2D<float>(weights, 0.6f, 0.8f), 8);

    cudaResourceDesc halves = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDescHalf();
    __half values[] = {1.5f, 2.5f};
    CHECK(cudaMallocArray(&halves.res.array.array, &format, 2, 1));
    CHECK(cudaMemcpy2DToArray(halves.res.array.array, 0, 0, values, 4, 4, 1, cudaMemcpyDefault));
    Texture one_row = texture_of(halves, FILTERED);
    EXPECT(tex1D<float>(one_row, 1), 2);
}

void shapes() {
    std::vector<float> values = counting<float>(48);
    Texture volume = texture_of(array_of<float>(values.data(), {4, 3, 2}), FILTERED);
    EXPECT(tex3D<float>(volume, 1, 1.75f, 1.25f), 0.5f + 4 * 1.25f + 12 * 0.75f);
    EXPECT(tex3DLod<float>(volume, 1.5f, 0.5f, 1.5f, 0), 13);

    Texture lines = texture_of(array_of<float>(values.data(), {4, 0, 3}, cudaArrayLayered));
    Texture planes = texture_of(array_of<float>(values.data(), {4, 3, 2}, cudaArrayLayered), FILTERED);
    Texture edged = texture_of(array_of<float>(values.data(), {4, 0, 3}, cudaArrayLayered), FILTERED, cudaAddressModeBorder);
    EXPECT(tex1DLayered<float>(lines, 1, 2), 9);
    // A layer of lines, unlike a single line, has no border above it.
    EXPECT(tex1DLayered<float>(edged, 2.5f, 2), 10);
    EXPECT(tex2DLayered<float>(planes, 1, 1.5f, 1), 16.5f);

    Texture pairs = texture_of(array_of<float2>(values.data(), {4, 3}, cudaArrayTextureGather));
    EXPECT(tex2Dgather<float4>(pairs, 1, 1, 1), 9, 11, 3, 1);

    // Each direction meets the second texel of its face's first row.
    Texture cube = texture_of(array_of<float>(values.data(), {2, 2, 6}, cudaArrayCubemap), NORMALISED);
    float3 directions[] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}};
    for (int face = 0; face < 6; face++) {
        float3 to = directions[face];
        EXPECT(texCubemap<float>(cube, to.x, to.y, to.z), 4.0f * face + 1);
    }
    Texture cubes = texture_of(array_of<float>(values.data(), {2, 2, 12}, cudaArrayCubemap | cudaArrayLayered), NORMALISED);
    EXPECT(texCubemapLayered<float>(cubes, -2, 1, 1, 1), 29);
}

__global__ void negate(cudaSurfaceObject_t surface) {
    int x = threadIdx.x * sizeof(short), y = threadIdx.y;
    short value = surf2Dread<short>(surface, x, y, cudaBoundaryModeZero);
    surf2Dwrite<short>(-value, surface, x, y, cudaBoundaryModeZero);
}

void surfaces() {
    cudaResourceDesc resource = array_of<short>(counting<short>(12).data(), {4, 3}, cudaArraySurfaceLoadStore);
    cudaArray_t array = resource.res.array.array;
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    negate<<<1, dim3(8, 8)>>>(surface);
    EXPECT(float(surf2Dread<short>(surface, 100, -1, cudaBoundaryModeClamp)), -3);
    EXPECT(float(surf2Dread<short>(surface, 8, 0, cudaBoundaryModeZero)), 0);
    EXPECT(surf2Dread<short4>(surface, 0, 1), -4, -5, -6, -7);

    // From the middle of one row, over the next, and into the last.
    short run[8];
    CHECK(cudaMemcpyFromArray(run, array, 4, 0, sizeof run, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 8; i++) CHECK(run[i] != -2 - i);
    CHECK(cudaMemcpyToArray(array, 0, 0, run, sizeof run, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2DArrayToArray(array, 0, 2, array, 4, 1, 4, 1));
    EXPECT(surf2Dread<short4>(surface, 0, 2), -8, -9, -10, -11);
    CHECK(cudaMemcpy2DFromArray(run, 4, array, 2, 0, 4, 2, cudaMemcpyDeviceToHost));
    CHECK(run[0] != -3 || run[3] != -8);
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaFreeArray(array));

    resource = array_of<uchar4>(counting<unsigned char>(96).data(), {4, 3, 2}, cudaArrayLayered | cudaArraySurfaceLoadStore);
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    EXPECT(surf2DLayeredread<uchar4>(surface, 4, 2, 1), 84, 85, 86, 87);
}

int main() {
    linear_and_pitched_memory();
    edges_and_filters();
    shapes();
    surfaces();
    if (wrong > 0) return 1;
    puts("Every value is right.");
}
