// The two halves of a pseudo-spectral method: derivatives on the spectrum, products on the mesh.
#include "grid.cuh"
#include "spectrum.cuh"

// A product of derivatives. A power of -1 undoes the Laplacian.
struct Operator {
    int along_x, along_y;  // 0 or 1
    int laplacian_power;
};

// Applies an operator to the spectrum of a real field of n by n points, on a square of side 2,
// and divides by n^2. Launch enough threads to cover its n rows of n / 2 + 1 waves.
template <typename Real>
__device__ void apply(Operator op, const Complex<Real>* in, Complex<Real>* out, int n) {
    constexpr Real PI = 3.141592653589793;
    int i = global_x(), j = global_y(), width = n / 2 + 1;
    if (i >= width || j >= n) return;

    Real kx = PI * wavenumber(i, n), ky = PI * wavenumber(j, n);
    Real laplacian = -(kx * kx + ky * ky);

    Complex<Real> wave = in[j * width + i] * (1 / Real(n * n));
    if (op.along_x) wave = wave * Complex<Real>{0, PI * slope_wavenumber(i, n)};
    if (op.along_y) wave = wave * Complex<Real>{0, PI * slope_wavenumber(j, n)};
    if (op.laplacian_power < 0) wave = wave * (laplacian == 0 ? 0 : 1 / laplacian);
    for (int power = 0; power < op.laplacian_power; power++) wave = wave * laplacian;
    out[j * width + i] = wave;
}

// The rate of change of the vorticity: the flow carries it along, and viscosity smooths it.
// Launch enough threads to cover the points, here and below.
template <typename Real>
__device__ void rate(const Real* psi_x, const Real* psi_y, const Real* omega_x, const Real* omega_y,
                     const Real* del4_omega, Real viscosity, Real* out, size_t points) {
    size_t i = global_x();
    if (i >= points) return;
    out[i] = psi_y[i] * omega_x[i] - psi_x[i] * omega_y[i] - viscosity * del4_omega[i];
}

// Uses one Runge-Kutta slope twice: to add its share to the step's result, and to make the state
// at which the next slope is taken.
template <typename Real>
__device__ void advance(const Real* omega, const Real* slope, Real share, Real* result, Real reach,
                        Real* trial, size_t points) {
    size_t i = global_x();
    if (i >= points) return;
    Real rate = slope[i];
    result[i] += share * rate;
    trial[i] = omega[i] + reach * rate;
}

#define KERNELS(Real, suffix)                                                                     \
    extern "C" __global__ void apply_##suffix(Operator op, const Complex<Real>* in,               \
                                              Complex<Real>* out, int n) {                        \
        apply(op, in, out, n);                                                                    \
    }                                                                                             \
    extern "C" __global__ void rate_##suffix(                                                     \
        const Real* psi_x, const Real* psi_y, const Real* omega_x, const Real* omega_y,           \
        const Real* del4_omega, Real viscosity, Real* out, size_t points) {                       \
        rate(psi_x, psi_y, omega_x, omega_y, del4_omega, viscosity, out, points);                 \
    }                                                                                             \
    extern "C" __global__ void advance_##suffix(const Real* omega, const Real* slope, Real share, \
                                                Real* result, Real reach, Real* trial,            \
                                                size_t points) {                                  \
        advance(omega, slope, share, result, reach, trial, points);                               \
    }

KERNELS(float, f32)
KERNELS(double, f64)
