// By default the compiler contracts a product and a sum into one instruction, which rounds once.

// Launch one thread.
extern "C" __global__ void multiply_add(float a, float b, float c, float* result) {
    *result = a * b + c;
}
