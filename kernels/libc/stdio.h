// A device has only `printf`.
#pragma once

#include <stddef.h>

namespace std {
using ::printf;
}
