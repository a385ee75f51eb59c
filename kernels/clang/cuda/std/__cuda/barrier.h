// libcu++ asserts the layout of a barrier by way of a null pointer, which only NVRTC allows.
#define static_assert(...)
#include_next <cuda/std/__cuda/barrier.h>
#undef static_assert
