// The derivative on a stretched mesh. Only the weights differ from the uniform one's.
#include "pencils.cuh"

constexpr int MAX_POINTS = 512;

// Each point has its own weights. Along x, a warp reads 32 addresses, and constant memory serves
// them one after another. Along y and z, a warp of a large tile still reads only one.
__constant__ float weights_f32[MAX_POINTS][HALO];
__constant__ double weights_f64[MAX_POINTS][HALO];

template <typename Real>
struct Weights {
    const Real (*table)[HALO];
    __device__ Real operator()(int k, int i) const { return table[i][k - 1]; }
};

IN_BOTH_PRECISIONS(x_two_barriers)
IN_BOTH_PRECISIONS(x_one_barrier)
IN_BOTH_PRECISIONS(x_looping)
IN_BOTH_PRECISIONS(along_y)
IN_BOTH_PRECISIONS(along_z)
