// Barriers that also hold a vote among all threads of a block.

// What a block learns from the three votes.
struct Tally {
    int all, any, count;
};

// Launch one block. Thread t, counted from 1, votes on t > offset. The whole block gets the same
// answers, and each thread writes what it heard to its own element of `tallies`.
extern "C" __global__ void block_vote(int offset, Tally* tallies) {
    int t = threadIdx.x + 1;
    bool vote = t > offset;

    Tally heard;
    heard.all = __syncthreads_and(vote) != 0;
    heard.any = __syncthreads_or(vote) != 0;
    heard.count = __syncthreads_count(vote);
    tallies[threadIdx.x] = heard;
}
