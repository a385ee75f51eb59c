#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

// These are not standard, but Linux has them here, and many kernels use them.
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

namespace std {
using ::abs, ::labs, ::llabs, ::malloc, ::free;
}
