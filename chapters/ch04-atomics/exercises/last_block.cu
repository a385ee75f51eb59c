// Each block has one thread, which publishes a partial result and takes a ticket. Whoever gets the
// last ticket knows that all the others have been here, and adds up their results.
//
// The ticket is atomic, and still there is a race.

extern "C" __global__ void last_block(int* total, int* partials, unsigned* tickets, const int* in) {
    unsigned b = blockIdx.x;
    // TODO: in what order may another block see these two writes?
    partials[b] = in[b] * in[b];
    if (atomicAdd(tickets, 1) != gridDim.x - 1) return;

    int sum = 0;
    for (unsigned k = 0; k < gridDim.x; k++) sum += partials[k];
    *total = sum;
}
