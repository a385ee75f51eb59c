//! What several lessons' checks work out on the host.

/// What the given kernel `step` makes of `values` in so many launches.
pub fn stepped(values: &[f32], launches: usize) -> Vec<f32> {
    values.iter().map(|&a| (0..launches).fold(a, |a, _| 2.0 * a + 1.0)).collect()
}

/// The product of an m × k and a k × n matrix, with all three stored by columns.
pub fn product([m, n, k]: [usize; 3], a: &[f32], b: &[f32]) -> Vec<f32> {
    (0..m * n).map(|e| (0..k).map(|j| a[j * m + e % m] * b[e / m * k + j]).sum()).collect()
}

/// The wavenumber of element `j` in a transform of length `n`.
pub fn wavenumber(j: usize, n: usize) -> f32 {
    if 2 * j <= n { j as f32 } else { j as f32 - n as f32 }
}
