//! `mul_add` calls these functions of the C library. MinGW's round more than once, so the linker is
//! given exact ones first. They are here because both the engine and the lessons link this crate.

#[unsafe(no_mangle)]
extern "C" fn fmaf(a: f32, b: f32, c: f32) -> f32 {
    libm::fmaf(a, b, c)
}

#[unsafe(no_mangle)]
extern "C" fn fma(a: f64, b: f64, c: f64) -> f64 {
    libm::fma(a, b, c)
}
