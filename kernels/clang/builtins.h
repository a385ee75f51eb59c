// What NVRTC has built in and clang lacks. Clang reads this before each kernel's file.
#pragma once
#pragma clang system_header

#ifdef __UNKNOWN_OPTION
static_assert(false, "clang has nothing like NVRTC's option " __UNKNOWN_OPTION);
#endif

// NVIDIA's headers need no C library of the host when they take the compiler for NVRTC.
#undef __clang__
#undef __GNUC__
#define __CUDACC__
#define __CUDACC_RTC__
// From version 12.3 on, they expect it to have the functions for fp16 and bf16 built in.
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 2
#define __CUDACC_VER_BUILD__ 0
// Without these, <math.h> would bring all those functions along by way of libcu++, which is slow.
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT
// Without this, libcu++ would overload functions of <string.h> that a device lacks.
#define __CORRECT_ISO_CPP_STRING_H_PROTO

// The code of these functions counts as their caller's, so a finding names the line of the call.
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
#define __BUILTIN static __device__ __forceinline__

#include "language.h"

#include "vectors.h"

#include "mathematics.h"
#include "addresses.h"
#include "textures.h"
#include "warps.h"

#include "atomics.h"
#include "clusters.h"

#undef __BUILTIN
#pragma clang attribute pop
