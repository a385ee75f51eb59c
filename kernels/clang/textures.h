// Reading a texture. The instruction always gives four channels of 32 bits, of which a texel of
// type T keeps the first few.

using cudaTextureObject_t = unsigned long long;

// The type of one channel: `float` for a `float4`, and for a `float`.
template <class T> __device__ auto __channel(T* texel) -> decltype(texel->x);
template <class T> __device__ T __channel(...);

// `place` is the coordinates in PTX, and the arguments after it are their operands.
#define __TEX(shape, result, reg, coordinates, place, ...)                                      \
    asm volatile("tex." shape ".v4." result "." coordinates " {%0, %1, %2, %3}, [%4, " place "];" \
                 : "=" reg(wide[0]), "=" reg(wide[1]), "=" reg(wide[2]), "=" reg(wide[3])       \
                 : "l"(texture), __VA_ARGS__)
#define __FETCH(shape, ...)                                                                   \
    using Channel = decltype(__channel<T>(nullptr));                                          \
    decltype(+Channel()) wide[4];                                                             \
    if constexpr (__is_floating_point(Channel)) __TEX(shape, "f32", "f", __VA_ARGS__);        \
    else if constexpr (__is_signed(Channel)) __TEX(shape, "s32", "r", __VA_ARGS__);           \
    else __TEX(shape, "u32", "r", __VA_ARGS__);                                               \
    Channel channels[] = {Channel(wide[0]), Channel(wide[1]), Channel(wide[2]), Channel(wide[3])}; \
    T texel;                                                                                  \
    __builtin_memcpy(&texel, channels, sizeof(T));                                            \
    return texel;

template <class T> __BUILTIN T tex1Dfetch(cudaTextureObject_t texture, int x) {
    __FETCH("1d", "s32", "{%5}", "r"(x))
}
template <class T> __BUILTIN T tex1D(cudaTextureObject_t texture, float x) {
    __FETCH("1d", "f32", "{%5}", "f"(x))
}
template <class T> __BUILTIN T tex2D(cudaTextureObject_t texture, float x, float y) {
    __FETCH("2d", "f32", "{%5, %6}", "f"(x), "f"(y))
}
template <class T> __BUILTIN T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
    __FETCH("3d", "f32", "{%5, %6, %7, %7}", "f"(x), "f"(y), "f"(z))
}
#undef __FETCH
#undef __TEX
