// libcu++ defines INT_MAX and the rest. A second definition would clash with its own.
#pragma once

#include <cuda/std/climits>
