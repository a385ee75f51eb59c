// The derivative on an evenly spaced mesh, and three cut-down kernels that show what limits it.
#include "pencils.cuh"

// Every point has the same weights. A warp reads one address, which constant memory broadcasts.
__constant__ float weights_f32[HALO];
__constant__ double weights_f64[HALO];

template <typename Real>
struct Weights {
    const Real* table;
    __device__ Real operator()(int k, int) const { return table[k - 1]; }
};

IN_BOTH_PRECISIONS(x_two_barriers)
IN_BOTH_PRECISIONS(x_one_barrier)
IN_BOTH_PRECISIONS(x_looping)
IN_BOTH_PRECISIONS(along_y)
IN_BOTH_PRECISIONS(along_z)

// `x_one_barrier` without the arithmetic: it copies f through the tile.
template <typename Real>
__device__ void memory_only(const Real* f, Real* df, Box box, Weights<Real>) {
    int i = threadIdx.x, j = blockIdx.x * blockDim.y + threadIdx.y;
    Pencil<Real> pencil = row_of_tile<Real>(threadIdx.y, box.x);

    if (j < box.y) pencil.put(i, f[box.index(i, j, blockIdx.y)]);
    __syncthreads();  // A copy has no need of it, but its cost is to be measured.
    if (j < box.y) df[box.index(i, j, blockIdx.y)] = pencil[i];
}

// And without the tile.
template <typename Real>
__device__ void global_only(const Real* f, Real* df, Box box, Weights<Real>) {
    int j = blockIdx.x * blockDim.y + threadIdx.y;
    size_t point = box.index(threadIdx.x, j, blockIdx.y);
    if (j < box.y) df[point] = f[point];
}

// Always 0, but the compiler cannot know that, because the host could change it.
__constant__ int never;

// `x_one_barrier` without global memory. A result that is not stored would not be computed, so
// the store stays, behind a test that needs the result and never succeeds.
template <typename Real>
__device__ void math_only(const Real*, Real* df, Box box, Weights<Real> weight) {
    int i = threadIdx.x, j = blockIdx.x * blockDim.y + threadIdx.y;
    Pencil<Real> pencil = row_of_tile<Real>(threadIdx.y, box.x);

    pencil.put(i, i);
    __syncthreads();  // The pencil is whole before the stencil reads it.
    Real result = pencil.derivative(i, weight);
    if (result * never == 1) df[box.index(i, j, blockIdx.y)] = result;
}

IN_BOTH_PRECISIONS(memory_only)
IN_BOTH_PRECISIONS(global_only)
IN_BOTH_PRECISIONS(math_only)
