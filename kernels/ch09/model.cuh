// An option's terms. A share ends at spot * exp(drift + diffusion * z), for a standard normal z.
#pragma once

template <typename Real>
struct Model {
    Real spot, strike;
    Real drift;      // (r - sigma^2 / 2) T
    Real diffusion;  // sigma sqrt(T)
    Real discount;   // exp(-r T)
};
