// A device function in a file of its own, for any kernel to call.
#pragma once

// Without __noinline__ the call would vanish. With it, the PTX shows a function and its callers.
extern "C" __device__ __noinline__ inline float twice(float x) { return 2 * x; }
