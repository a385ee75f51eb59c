// The forms of Hopper's instructions that attention needs and a plain matrix product does not.
#pragma once
#include "tma.cuh"
#include "warp.cuh"
#include "wgmma.cuh"

// Which of its block's warpgroups this thread belongs to. The shuffle shows the compiler that all lanes
// agree, so that it works out descriptors once for the warp.
__device__ inline unsigned warpgroup_index() { return __shfl_sync(ALL_LANES, threadIdx.x / WARPGROUP, 0); }

// As `load_box`, from one of a stack of matrices. Rows past that matrix's end come as zeros.
__device__ inline void load_box(void* tile, const TensorMap& map, int column, int row, int matrix,
                                Mbarrier& landed) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];"
                 :: "r"(shared_address(tile)), "l"(&map), "r"(column), "r"(row), "r"(matrix),
                    "r"(shared_address(&landed))
                 : "memory");
}

// As `store_box`, to one of a stack of matrices. Rows past that matrix's end are dropped.
__device__ inline void store_box(const TensorMap& map, int column, int row, int matrix,
                                 const void* tile) {
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\n"
                 "cp.async.bulk.commit_group;"
                 :: "l"(&map), "r"(column), "r"(row), "r"(matrix), "r"(shared_address(tile))
                 : "memory");
}

// Describes 16 rows of 128 elements, which lie in two boxes of 64 columns, `apart` bytes apart.
__device__ inline Descriptor describe_rows(const bf16* corner, unsigned apart) {
    return describe(corner) | Descriptor(apart / 16) << 16;
}

// Starts to add A B to the sums, where A is 64 × 16 and B is 16 × 128. A is in registers: each warp
// gives its 16 rows as it would to `mma`, and must leave them alone until the wait. B is from
// `describe_rows`, and the instruction's last 1 says that it lies so.
__device__ inline void wgmma(float (&sums)[16][4], const unsigned (&a)[4], Descriptor b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
        " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
        " %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
        " %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
        "{%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
        : SUMS_32(0), SUMS_32(8)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b)
        : "memory");
}
