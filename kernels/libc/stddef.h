// libcu++ defines `offsetof`.
#pragma once

#include <cuda/std/cstddef>

namespace std {
using ::ptrdiff_t, ::size_t;
using ::cuda::std::max_align_t, ::cuda::std::nullptr_t;
}
