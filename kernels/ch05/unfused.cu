// nvrtc: -fmad=false
// The same source with contraction off: two instructions, and two roundings.
#include "fused.cu"
