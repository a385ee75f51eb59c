// `atomicAdd` and the rest. They are inline PTX because clang's own atomics lose their scope.

// `reg` is the letter by which inline PTX asks for a register that holds a T.
#define __ATOMIC(name, T, reg, instruction)                                             \
    __BUILTIN T name(T* address, T value) {                                             \
        T old;                                                                          \
        asm volatile("atom" instruction " %0, [%1], %2;"                                \
                     : "=" reg(old) : "l"(address), reg(value) : "memory");             \
        return old;                                                                     \
    }

#define __COMPARE_AND_SWAP(name, T, reg, instruction)                                   \
    __BUILTIN T name(T* address, T expected, T value) {                                 \
        T old;                                                                          \
        asm volatile("atom" instruction " %0, [%1], %2, %3;"                            \
                     : "=" reg(old) : "l"(address), reg(expected), reg(value) : "memory"); \
        return old;                                                                     \
    }

#define __FOR_INTEGERS(suffix, scope, T, reg, sign, bits)         \
    __ATOMIC(atomicAdd##suffix, T, reg, scope ".add.u" bits)      \
    __ATOMIC(atomicMin##suffix, T, reg, scope ".min." sign bits)  \
    __ATOMIC(atomicMax##suffix, T, reg, scope ".max." sign bits)  \
    __ATOMIC(atomicAnd##suffix, T, reg, scope ".and.b" bits)      \
    __ATOMIC(atomicOr##suffix, T, reg, scope ".or.b" bits)        \
    __ATOMIC(atomicXor##suffix, T, reg, scope ".xor.b" bits)      \
    __ATOMIC(atomicExch##suffix, T, reg, scope ".exch.b" bits)    \
    __COMPARE_AND_SWAP(atomicCAS##suffix, T, reg, scope ".cas.b" bits)

#define __FOR_SCOPE(suffix, scope)                                                 \
    __FOR_INTEGERS(suffix, scope, int, "r", "s", "32")                             \
    __FOR_INTEGERS(suffix, scope, unsigned, "r", "u", "32")                        \
    __FOR_INTEGERS(suffix, scope, unsigned long long, "l", "u", "64")              \
    __ATOMIC(atomicMin##suffix, long long, "l", scope ".min.s64")                  \
    __ATOMIC(atomicMax##suffix, long long, "l", scope ".max.s64")                  \
    __ATOMIC(atomicInc##suffix, unsigned, "r", scope ".inc.u32")                   \
    __ATOMIC(atomicDec##suffix, unsigned, "r", scope ".dec.u32")                   \
    __ATOMIC(atomicAdd##suffix, float, "f", scope ".add.f32")                      \
    __ATOMIC(atomicAdd##suffix, double, "d", scope ".add.f64")                     \
    __ATOMIC(atomicExch##suffix, float, "f", scope ".exch.b32")                    \
    __COMPARE_AND_SWAP(atomicCAS##suffix, unsigned short, "h", scope ".cas.b16")   \
    __BUILTIN unsigned atomicSub##suffix(unsigned* address, unsigned value) {      \
        return atomicAdd##suffix(address, -value);                                 \
    }                                                                              \
    __BUILTIN int atomicSub##suffix(int* address, int value) {                     \
        return atomicSub##suffix((unsigned*)address, value);                       \
    }

__FOR_SCOPE(, "")
__FOR_SCOPE(_block, ".cta")
__FOR_SCOPE(_system, ".sys")
