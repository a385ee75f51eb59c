// A device has only `memcpy` and `memset`.
#pragma once

#include <stddef.h>

namespace std {
using ::memcpy;
using ::memset;
}
