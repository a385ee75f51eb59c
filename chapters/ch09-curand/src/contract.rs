//! A European option's terms, its exact price, and what a simulation of it must achieve.

use std::f64::consts::SQRT_2;

use anyhow::Result;
use common::Tolerance::Absolute;
use common::{Lab, Real};
use cudarc::driver::DeviceRepr;

use crate::sampling::SIGMAS;

/// The right to buy, or to sell, a share at the strike price on the last day.
#[derive(Clone, Copy, Debug)]
pub enum Right {
    Call = 1,
    Put = -1,
}

/// The terms, as the kernel wants them. A share ends at `spot * exp(drift + diffusion * z)`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Model<T> {
    spot: T,
    strike: T,
    drift: T,
    diffusion: T,
    /// Today's worth of one unit of money on the last day.
    discount: T,
}

// SAFETY: it is five numbers, laid out as the kernel's `Model` is.
unsafe impl<T: Real> DeviceRepr for Model<T> {}

/// The mean and standard deviation of a discounted payoff. The mean is the option's price.
#[derive(Clone, Copy)]
pub struct Payoff {
    pub mean: f64,
    pub deviation: f64,
}

impl Model<f64> {
    pub fn from_options(lab: &Lab) -> Result<Self> {
        let volatility: f64 = lab.option("volatility", 0.3, 0.001..=2.0)?;
        let rate = lab.option("rate", 0.05, -0.2..=0.5)?;
        let years: f64 = lab.option("years", 1.0, 0.001..=30.0)?;
        Ok(Self {
            spot: lab.option("spot", 5.0, 0.001..=1e6)?,
            strike: lab.option("strike", 4.0, 0.001..=1e6)?,
            drift: (rate - volatility * volatility / 2.0) * years,
            diffusion: volatility * years.sqrt(),
            discount: (-rate * years).exp(),
        })
    }

    pub fn rounded<T: Real>(self) -> Model<T> {
        let [spot, strike, drift, diffusion, discount] =
            [self.spot, self.strike, self.drift, self.diffusion, self.discount].map(T::of);
        Model { spot, strike, drift, diffusion, discount }
    }

    /// The discounted payoff on the path that the standard normal number `z` picks.
    pub fn payoff(self, right: Right, z: f64) -> f64 {
        let final_price = self.spot * (self.drift + self.diffusion * z).exp();
        (right.sign() * self.discount * (final_price - self.strike)).max(0.0)
    }

    /// Black and Scholes's price, and the deviation that follows from the same integral.
    pub fn exact(self, right: Right) -> Payoff {
        let Self { spot, diffusion, .. } = self;
        let strike = self.discount * self.strike;
        let d2 = (spot / strike).ln() / diffusion - diffusion / 2.0;
        // The share of the price's mean kth power that comes from paths on which the option pays.
        let paying = |k: f64| libm::erfc(-right.sign() * (d2 + k * diffusion) / SQRT_2) / 2.0;

        let mean = right.sign() * (spot * paying(1.0) - strike * paying(0.0));
        let mean_square = spot * spot * (diffusion * diffusion).exp() * paying(2.0)
            - 2.0 * spot * strike * paying(1.0)
            + strike * strike * paying(0.0);
        Payoff { mean, deviation: (mean_square - mean * mean).max(0.0).sqrt() }
    }

    /// How far rounding in `T` may move a result, which grows with the money involved.
    pub fn rounding<T: Real>(self, result: f64) -> f64 {
        T::choose(1e-5, 1e-11) * (self.spot + self.discount * self.strike).max(result)
    }

    /// Checks that chance explains how far the mean of `n` paths is from the exact price.
    pub fn check_price<T: Real>(self, lab: &mut Lab, right: Right, sample: Payoff, n: usize) {
        let exact = self.exact(right);
        // When payoffs are rare, a sample may have none or one, and either deviation alone misleads.
        let standard_error = exact.deviation.max(sample.deviation) / (n as f64).sqrt();
        let tolerance = Absolute(SIGMAS * standard_error + self.rounding::<T>(exact.mean));
        lab.check_close(format!("{} {right:?} price", T::NAME), sample.mean, exact.mean, tolerance);
    }
}

impl Right {
    fn sign(self) -> f64 {
        f64::from(self as i8)
    }
}

impl Payoff {
    /// The statistics of `n` payoffs whose squared distances from their mean sum to `scatter`.
    pub fn of_sample(mean: f64, scatter: f64, n: usize) -> Self {
        Self { mean, deviation: (scatter / (n - 1) as f64).sqrt() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_terms_have_their_known_prices() {
        let discount = (-0.05_f64).exp();
        let model = Model { spot: 5.0, strike: 4.0, drift: 0.005, diffusion: 0.3, discount };
        let show = |Payoff { mean, deviation }| format!("{mean:.7} {deviation:.5}");
        assert_eq!(show(model.exact(Right::Call)), "1.3231043 1.38484");
        assert_eq!(show(model.exact(Right::Put)), "0.1280220 0.31273");
    }
}
