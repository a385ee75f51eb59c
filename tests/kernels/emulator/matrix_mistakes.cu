// Mistakes with tensor cores and tensor copies, each followed by its cure.
// nvrtc: -arch=compute_90a
#include <cuda_fp16.h>
#include <mma.h>

#include "mistakes.cuh"

using namespace nvcuda::wmma;

using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, col_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

__device__ void square(float *out, const half *tile, unsigned stride, bool starts_from_zero = true) {
    Left a;
    Right b;
    Sums c;
    if (starts_from_zero) fill_fragment(c, 0);
    load_matrix_sync(a, tile, stride);
    load_matrix_sync(b, tile, stride);
    mma_sync(c, a, b, c);
    store_matrix_sync(out, c, 16, mem_row_major);
}
// <<<1, 32>>>
KERNEL lanes_skip_a_product(int *out, const int *in) { if (threadIdx.x < 16) square((float *)out, (half *)in, 16); }
// <<<1, 64>>>
KERNEL lanes_skip_a_product_fixed(int *out, const int *in) { if (threadIdx.x < 32) square((float *)out, (half *)in, 16); }

// <<<1, 64>>>
KERNEL a_tile_for_each_thread(int *out, const int *in) { square((float *)out + threadIdx.x * 8, (half *)in, 16); }
// <<<1, 64>>>
KERNEL a_tile_for_each_thread_fixed(int *out, const int *in) { square((float *)out + threadIdx.x / 32 * 256, (half *)in, 16); }

// <<<1, 32>>>
KERNEL odd_stride(int *out, const int *in) { square((float *)out, (half *)in, 17); }
// <<<1, 32>>>
KERNEL odd_stride_fixed(int *out, const int *in) { square((float *)out, (half *)in, 24); }

// <<<1, 32>>>
KERNEL tile_past_the_end(int *out, const int *in) { square((float *)out + 768, (half *)in, 16); }
// <<<1, 32>>>
KERNEL tile_past_the_end_fixed(int *out, const int *in) { square((float *)out + 512, (half *)in, 16); }

// <<<1, 32>>>
KERNEL sums_never_set(int *out, const int *in) { square((float *)out, (half *)in, 16, false); }
// <<<1, 32>>>
KERNEL sums_never_set_fixed(int *out, const int *in) { square((float *)out, (half *)in, 16); }

// Only the top left 8 x 8 sums are kept, so only the first eight rows of the tile matter.
__device__ void corner(int *out, const int *in, unsigned rows) {
    __shared__ alignas(32) int tile[16 * 8];
    for (unsigned i = threadIdx.x; i < rows * 8; i += 32) tile[i] = in[i];
    Left a;
    Right b;
    Sums c;
    fill_fragment(c, 0);
    load_matrix_sync(a, (half *)tile, 16);
    load_matrix_sync(b, (half *)tile, 16);
    mma_sync(c, a, b, c);
    out[threadIdx.x] = c.x[0] + c.x[1];
}
// <<<1, 32>>>
KERNEL unwritten_row_in_a_sum(int *out, const int *in) { corner(out, in, 7); }
// <<<1, 32>>>
KERNEL unwritten_row_in_a_sum_fixed(int *out, const int *in) { corner(out, in, 8); }

// The same, with the sums staged in shared memory.
__device__ void staged_corner(int *out, const int *in, unsigned rows) {
    __shared__ alignas(32) int tile[16 * 8];
    __shared__ alignas(32) float staged[16][16];
    for (unsigned i = threadIdx.x; i < rows * 8; i += 32) tile[i] = in[i];
    square(staged[0], (half *)tile, 16);
    out[threadIdx.x] = staged[threadIdx.x / 4][threadIdx.x % 4];
}
// <<<1, 32>>>
KERNEL unwritten_row_staged(int *out, const int *in) { staged_corner(out, in, 7); }
// <<<1, 32>>>
KERNEL unwritten_row_staged_fixed(int *out, const int *in) { staged_corner(out, in, 8); }

// The host maps the buffer that counts as rows of 32 integers, with a box of 8 rows that is swizzled.
struct alignas(128) Map { unsigned long long words[16]; };
__constant__ Map map;
constexpr unsigned BOX = 8 * 32, BOX_BYTES = 4 * BOX;

using Barrier = unsigned long long;
#define SHARED(pointer) "r"(unsigned(__cvta_generic_to_shared(pointer)))
#define RUN(text, ...) asm volatile(text :: __VA_ARGS__ : "memory")
#define INIT(barrier, count) RUN("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async;", SHARED(&barrier), "r"(count))
#define ARRIVE(barrier) RUN("mbarrier.arrive.shared.b64 _, [%0];", SHARED(&barrier))
#define EXPECT(barrier, bytes) RUN("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", SHARED(&barrier), "r"(bytes))
#define WAIT(barrier, parity) RUN("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }", SHARED(&barrier), "r"(parity))
#define LOAD(tile, x, y, barrier) RUN("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];", SHARED(tile), "l"(&map), "r"(x), "r"(y), SHARED(&barrier))

__device__ void load_two_boxes(int *out, unsigned bytes, bool waits = true, int column = 0, int shift = 0) {
    __shared__ alignas(1024) int tile[3 * BOX];
    __shared__ Barrier full;
    if (threadIdx.x == 0) INIT(full, 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        EXPECT(full, bytes);
        LOAD(tile + shift, column, 0, full);
        LOAD(tile + shift + BOX, column, 8, full);
    }
    if (waits) WAIT(full, 0);
    out[threadIdx.x] = tile[shift + BOX + threadIdx.x];
    WAIT(full, 0);
}
// <<<1, 64>>>
KERNEL read_before_its_phase(int *out) { load_two_boxes(out, 2 * BOX_BYTES, false); }
// <<<1, 64>>>
KERNEL read_before_its_phase_fixed(int *out) { load_two_boxes(out, 2 * BOX_BYTES); }

// <<<1, 64>>>
KERNEL one_box_not_counted(int *out) { load_two_boxes(out, BOX_BYTES); }
// <<<1, 64>>>
KERNEL one_box_not_counted_fixed(int *out) { load_two_boxes(out, 2 * BOX_BYTES); }

// <<<1, 64>>>
KERNEL elements_for_bytes(int *out) { load_two_boxes(out, 2 * BOX); }
// <<<1, 64>>>
KERNEL elements_for_bytes_fixed(int *out) { load_two_boxes(out, 2 * BOX_BYTES); }

// <<<1, 64>>>
KERNEL box_at_an_odd_column(int *out) { load_two_boxes(out, 2 * BOX_BYTES, true, 1); }
// <<<1, 64>>>
KERNEL box_at_an_odd_column_fixed(int *out) { load_two_boxes(out, 2 * BOX_BYTES, true, 4); }

// <<<1, 64>>>
KERNEL box_lands_askew(int *out) { load_two_boxes(out, 2 * BOX_BYTES, true, 0, 4); }
// <<<1, 64>>>
KERNEL box_lands_askew_fixed(int *out) { load_two_boxes(out, 2 * BOX_BYTES, true, 0, 32); }

__device__ void store_twice(int *out, bool fences, int unawaited = -1) {
    __shared__ alignas(128) int tile[64];
    for (int round = 0; round < 2; round++) {
        tile[threadIdx.x] = round;
        if (fences) RUN("fence.proxy.async;");
        __syncthreads();
        if (threadIdx.x == 0) {
            RUN("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;", "l"(out + 64 * round), SHARED(tile));
            RUN("cp.async.bulk.commit_group;");
            if (round != unawaited) RUN("cp.async.bulk.wait_group.read 0;");
        }
        __syncthreads();
    }
}
// <<<1, 64>>>
KERNEL no_proxy_fence(int *out) { store_twice(out, false); }
// <<<1, 64>>>
KERNEL no_proxy_fence_fixed(int *out) { store_twice(out, true); }

// <<<1, 64>>>
KERNEL source_overwritten(int *out) { store_twice(out, true, 0); }
// <<<1, 64>>>
KERNEL source_overwritten_fixed(int *out) { store_twice(out, true); }

// <<<1, 64>>>
KERNEL exit_before_the_store(int *out) { store_twice(out, true, 1); }
// <<<1, 64>>>
KERNEL exit_before_the_store_fixed(int *out) { store_twice(out, true); }

enum Slip { NO_SLIP, RELEASES_EARLY, SKIPS_THE_WAIT, WARP_RETURNS, WRONG_SWIZZLE, STARTS_ASKEW, COUNTS_ALL, READS_LATE, READS_FIRST };

#define START(sums, descriptor) asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {%0, %1, %2, %3}, {%4, %4, %4, %4}, %5, 1; wgmma.commit_group.sync.aligned;" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "r"(1), "l"(descriptor) : "memory")
#define FINISH(sums) asm volatile("wgmma.wait_group.sync.aligned 0;" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) :: "memory")

// The last warp fills one stage, and one thread gives it back for the whole warpgroup.
template <Slip SLIP> __device__ void pipeline(int *out) {
    __shared__ alignas(1024) int stage[BOX];
    __shared__ Barrier full, empty;
    if (threadIdx.x == 0) {
        INIT(full, 1);
        INIT(empty, SLIP == COUNTS_ALL ? 128 : 1);
    }
    __syncthreads();
    if (threadIdx.x >= 128) {
        for (int round = 0; round < 2 && threadIdx.x == 128 && (round == 0 || SLIP != WARP_RETURNS); round++) {
            WAIT(empty, round ^ 1);
            EXPECT(full, BOX_BYTES);
            LOAD(stage, 0, 8 * round, full);
        }
        return;
    }
    if (SLIP == WARP_RETURNS && threadIdx.x >= 96) return;
    unsigned long long start = __cvta_generic_to_shared(stage) % 0x40000 + (SLIP == STARTS_ASKEW ? 112 : 0);
    unsigned long long descriptor = start / 16 | (SLIP == WRONG_SWIZZLE ? 2ull : 1ull) << 62;
    int sums[4] = {};
    for (int round = 0; round < 2; round++) {
        WAIT(full, round);
        if (SLIP == READS_FIRST) out[128 + threadIdx.x] = stage[threadIdx.x];
        START(sums, descriptor);
        if (SLIP == READS_LATE) out[128 + threadIdx.x] = stage[threadIdx.x];
        if (SLIP == RELEASES_EARLY && threadIdx.x == 0) ARRIVE(empty);
        if (SLIP != SKIPS_THE_WAIT || round == 0) FINISH(sums);
        if (SLIP != RELEASES_EARLY && threadIdx.x == 0) ARRIVE(empty);
    }
    out[threadIdx.x] = sums[0] + sums[3];
}
// <<<1, 160>>>
KERNEL stage_refilled_in_use(int *out) { pipeline<RELEASES_EARLY>(out); }
// <<<1, 160>>>
KERNEL stage_refilled_in_use_fixed(int *out) { pipeline<NO_SLIP>(out); }

// <<<1, 160>>>
KERNEL sums_before_the_wait(int *out) { pipeline<SKIPS_THE_WAIT>(out); }
// <<<2, 160>>>
KERNEL sums_before_the_wait_fixed(int *out) { pipeline<NO_SLIP>(out + 128 * blockIdx.x); }

// <<<1, 160>>>
KERNEL warp_leaves_its_group(int *out) { pipeline<WARP_RETURNS>(out); }
// <<<1, 256>>>
KERNEL warp_leaves_its_group_fixed(int *out) { pipeline<NO_SLIP>(out); }

// <<<1, 160>>>
KERNEL swizzles_differ(int *out) { pipeline<WRONG_SWIZZLE>(out); }
// <<<1, 160>>>
KERNEL swizzles_differ_fixed(int *out) { pipeline<NO_SLIP>(out); }

// <<<1, 160>>>
KERNEL descriptor_askew(int *out) { pipeline<STARTS_ASKEW>(out); }
// <<<1, 160>>>
KERNEL descriptor_askew_fixed(int *out) { pipeline<NO_SLIP>(out); }

// <<<1, 160>>>
KERNEL arrivals_miscounted(int *out) { pipeline<COUNTS_ALL>(out); }
// <<<1, 160>>>
KERNEL arrivals_miscounted_fixed(int *out) { pipeline<NO_SLIP>(out); }

// One warp's wait shows that the others have started the product, and not that they have come further.
// <<<1, 160>>>
KERNEL released_for_slower_warps(int *out) { pipeline<READS_LATE>(out); }
// <<<1, 160>>>
KERNEL released_for_slower_warps_fixed(int *out) { pipeline<READS_FIRST>(out); }

#define FENCE(sums) asm volatile("wgmma.fence.sync.aligned;" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) :: "memory")
#define START_UNFENCED(sums, descriptor) asm volatile("wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {%0, %1, %2, %3}, %4, %4, 1; wgmma.commit_group.sync.aligned;" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "l"(descriptor) : "memory")

__device__ unsigned long long fill_and_describe(int *tile, int value) {
    for (int i = threadIdx.x; i < BOX; i += blockDim.x) tile[i] = value;
    RUN("fence.proxy.async;");
    __syncthreads();
    return __cvta_generic_to_shared(tile) % 0x40000 / 16 | 1ull << 62;
}

__device__ void two_products(int *out, int fences, int factor) {
    __shared__ alignas(1024) int tile[BOX];
    unsigned long long descriptor = fill_and_describe(tile, 1);
    int sums[4] = {};
    for (int round = 0; round < 2; round++) {
        for (int &sum : sums) sum *= factor;
        if (round < fences) FENCE(sums);
        START_UNFENCED(sums, descriptor);
        FINISH(sums);
    }
    out[threadIdx.x] = sums[0];
}
// <<<1, 128>>>
KERNEL first_product_unfenced(int *out) { two_products(out, 0, 1); }
// <<<1, 128>>>
KERNEL first_product_unfenced_fixed(int *out) { two_products(out, 1, 1); }

// <<<1, 128>>>
KERNEL changed_sums_unfenced(int *out) { two_products(out, 1, 2); }
// <<<1, 128>>>
KERNEL changed_sums_unfenced_fixed(int *out) { two_products(out, 2, 2); }

// <<<1, 128>>>
KERNEL tile_changed_under_a_product(int *out) {
    __shared__ alignas(1024) int tile[BOX];
    int sums[4] = {};
    START(sums, fill_and_describe(tile, 1));
    __syncthreads();
    fill_and_describe(tile, 2);
    FINISH(sums);
    out[threadIdx.x] = sums[0];
}
// <<<1, 128>>>
KERNEL tile_changed_under_a_product_fixed(int *out) {
    __shared__ alignas(1024) int tile[BOX];
    int sums[4] = {};
    START(sums, fill_and_describe(tile, 1));
    FINISH(sums);
    __syncthreads();
    fill_and_describe(tile, 2);
    out[threadIdx.x] = sums[0];
}

// Sums that are under way may be moved about, even to local memory or into a wider register.
// <<<1, 128>>>
KERNEL sums_are_carried_to_the_wait(int *out, const int *in) {
    __shared__ alignas(1024) int tile[BOX];
    int sums[4] = {}, kept[8] = {};
    unsigned long long descriptor = fill_and_describe(tile, 3);
    START(sums, descriptor);
    kept[in[2]] = sums[0];
    unsigned long long pair;
    asm volatile("mov.b64 %0, {%1, %2};" : "=l"(pair) : "r"(sums[1]), "r"(sums[2]));
    START(sums, descriptor);
    FINISH(sums);
    asm volatile("" : "+l"(pair));
    if (kept[in[2]] != 24 || pair != (24ull << 32 | 24) || sums[3] != 48) __trap();
}

template <int ALIGNMENT> __device__ void unswizzle(int *out) {
    __shared__ Barrier full;
    __shared__ alignas(ALIGNMENT) int tile[BOX];
    if (threadIdx.x == 0) {
        INIT(full, 1);
        EXPECT(full, BOX_BYTES);
        LOAD(tile, 0, 0, full);
    }
    __syncthreads();
    WAIT(full, 0);
    int row = threadIdx.x / 32, column = threadIdx.x % 32;
    out[threadIdx.x] = tile[32 * row + (column ^ 4 * row)];
}
// <<<1, 256>>>
KERNEL swizzled_tile_askew(int *out) { unswizzle<128>(out); }
// <<<1, 256>>>
KERNEL swizzled_tile_askew_fixed(int *out) { unswizzle<1024>(out); }

#define SYNC_CLUSTER() RUN("barrier.cluster.arrive; barrier.cluster.wait;")
#define ARRIVE_AT(rank, barrier) RUN("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1; mbarrier.arrive.release.cluster.shared::cluster.b64 _, [there]; }", SHARED(&barrier), "r"(rank))
#define LOAD_FOR_BOTH(tile, barrier) RUN("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1, {%2, %2}], [%3], %4;", SHARED(tile), "l"(&map), "r"(0), SHARED(&barrier), "h"((short)3))

enum Ending { JUST_ENDS, SYNCS, AWAITS_ARRIVAL, SKIPS_THE_COPY };

// Block 0 loads a tile for both blocks, and then tells block 1 that it has used its own.
__device__ void share_a_tile(int *out, Ending ending) {
    __shared__ alignas(1024) int tile[BOX];
    __shared__ Barrier full, empty;
    INIT(full, 1);
    INIT(empty, 1);
    EXPECT(full, BOX_BYTES);
    SYNC_CLUSTER();
    if (blockIdx.x == 0) LOAD_FOR_BOTH(tile, full);
    if (blockIdx.x == 0 || ending != SKIPS_THE_COPY) {
        WAIT(full, 0);
        out[blockIdx.x] = tile[5];
    }
    if (blockIdx.x == 0) ARRIVE_AT(1, empty);
    if (ending == AWAITS_ARRIVAL && blockIdx.x == 1) WAIT(empty, 0);
    if (ending == SYNCS || ending == SKIPS_THE_COPY) SYNC_CLUSTER();
}
// <<<2, 1>>>
KERNEL __cluster_dims__(2) exit_before_an_arrival(int *out) { share_a_tile(out, JUST_ENDS); }
// <<<2, 1>>>
KERNEL __cluster_dims__(2) exit_before_an_arrival_fixed(int *out) { share_a_tile(out, SYNCS); }

// <<<2, 1>>>
KERNEL __cluster_dims__(2) exit_before_a_multicast(int *out) { share_a_tile(out, SKIPS_THE_COPY); }
// <<<2, 1>>>
KERNEL __cluster_dims__(2) exit_before_a_multicast_fixed(int *out) { share_a_tile(out, AWAITS_ARRIVAL); }

__device__ void store_in_bulk(int *out, int count) {
    __shared__ alignas(16) int row[8];
    for (int i = 0; i < 8; i++) row[i] = i;
    RUN("fence.proxy.async;");
    RUN("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;", "l"(out), SHARED(row), "r"(4 * count));
    RUN("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;");
}
// <<<1, 1>>>
KERNEL bulk_copy_of_an_odd_size(int *out) { store_in_bulk(out, 4 + blockDim.x); }
// <<<1, 1>>>
KERNEL bulk_copy_of_an_odd_size_fixed(int *out) { store_in_bulk(out, 8); }
