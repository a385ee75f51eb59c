// A device function for a loop to call: what OpenACC declares with `routine seq`.
#pragma once

__device__ __noinline__ inline float axpy(float a, float x, float y) { return a * x + y; }
