// There is no loop: the launch takes its place. `threadIdx.x` is the only thing that differs from
// one thread to the next, so it has to choose the element.

extern "C" __global__ void triple(int* out, const int* in) {
    unsigned i = threadIdx.x;
    out[i] = 3 * in[i];
}
