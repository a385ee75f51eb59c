// Loops that are slow on purpose. Launch each with one thread: it then lasts long enough to be
// seen on a timeline, and leaves the rest of the device to other streams. Below, k is i + 1.

// a = value
extern "C" __global__ void fill(float* a, size_t n, float value) {
    for (size_t i = 0; i < n; i++) a[i] = value;
}

// a = k
extern "C" __global__ void count(float* a, size_t n) {
    for (size_t i = 0; i < n; i++) a[i] = i + 1;
}

// a = 1 / k
extern "C" __global__ void reciprocals(float* a, size_t n) {
    for (size_t i = 0; i < n; i++) a[i] = 1.0f / (i + 1);
}

// a += value
extern "C" __global__ void add_value(float* a, size_t n, float value) {
    for (size_t i = 0; i < n; i++) a[i] += value;
}

// a += factor * k
extern "C" __global__ void add_count(float* a, size_t n, float factor) {
    for (size_t i = 0; i < n; i++) a[i] += factor * (i + 1);
}

// a += b
extern "C" __global__ void add(float* a, const float* b, size_t n) {
    for (size_t i = 0; i < n; i++) a[i] += b[i];
}

// a = b + value
extern "C" __global__ void offset(float* a, const float* b, size_t n, float value) {
    for (size_t i = 0; i < n; i++) a[i] = b[i] + value;
}

// range = {min a, max a}, for n of at least 1
extern "C" __global__ void extremes(float* range, const float* a, size_t n) {
    float least = a[0], greatest = a[0];
    for (size_t i = 1; i < n; i++) {
        least = fminf(least, a[i]);
        greatest = fmaxf(greatest, a[i]);
    }
    range[0] = least;
    range[1] = greatest;
}
