// An atomic orders nothing but itself: another block may see the ticket before the store that came
// first. The writer's fence keeps its store ahead of its ticket, and the reader's keeps its loads
// behind its own.

extern "C" __global__ void last_block(int* total, int* partials, unsigned* tickets, const int* in) {
    unsigned b = blockIdx.x;
    partials[b] = in[b] * in[b];
    __threadfence();
    if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
    __threadfence();

    int sum = 0;
    for (unsigned k = 0; k < gridDim.x; k++) sum += partials[k];
    *total = sum;
}
