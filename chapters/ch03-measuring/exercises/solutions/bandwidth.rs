//! Each element costs three transfers, not two: y is read as well as written. Effective bandwidth
//! counts the bytes that the algorithm needs, so whatever the hardware wastes shows as a gap below
//! the peak.

pub fn bandwidth(n: usize, ms: f64, clock_khz: f64, bus_bits: f64) -> (f64, f64) {
    let bytes = (3 * n * size_of::<f32>()) as f64;
    let effective = bytes / (ms * 1e-3) / 1e9;
    let peak = 2.0 * (clock_khz * 1e3) * (bus_bits / 8.0) / 1e9;
    (effective, effective / peak)
}
