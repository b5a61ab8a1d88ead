//! A normal distribution of many variables, which narrows as they are observed one by one.

/// The 19 measures, then mass and age.
pub(super) const VARIABLES: usize = super::Measure::COUNT + 2;

/// A distribution as `fitted.rs` stores it.
pub(super) struct Fit {
    pub mean: [f64; VARIABLES],
    /// The lower triangle, row by row.
    pub covariance: [f64; VARIABLES * (VARIABLES + 1) / 2],
}

/// Observing a variable sweeps it (Goodnight 1979). The rows of those observed then hold their
/// precision, from which each can be predicted by the others with no further solving.
pub(super) struct Normal {
    mean: [f64; VARIABLES],
    covariance: [[f64; VARIABLES]; VARIABLES],
    observed: [Option<f64>; VARIABLES],
}

impl Normal {
    pub fn new(fit: &Fit) -> Self {
        let at = |row: usize, column: usize| fit.covariance[row * (row + 1) / 2 + column];
        let covariance = std::array::from_fn(|i| std::array::from_fn(|j| at(i.max(j), i.min(j))));
        Self { mean: fit.mean, covariance, observed: [None; VARIABLES] }
    }

    /// A variable's mean and standard deviation, given every other that has been observed.
    pub fn predict(&self, variable: usize) -> (f64, f64) {
        let (mean, variance) = (self.mean[variable], self.covariance[variable][variable]);
        match self.observed[variable] {
            Some(value) => (value - mean / variance, (-1.0 / variance).sqrt()),
            None => (mean, variance.sqrt()),
        }
    }

    /// Gives the value's log density, less a constant. A variable may be observed once.
    pub fn observe(&mut self, variable: usize, value: f64) -> f64 {
        let (shared, miss) = (self.covariance[variable], value - self.mean[variable]);
        let variance = shared[variable];
        let mut slopes = shared.map(|shared| shared / variance);
        for (other, row) in self.covariance.iter_mut().enumerate() {
            self.mean[other] += slopes[other] * miss;
            for column in 0..VARIABLES {
                row[column] -= slopes[other] * shared[column];
            }
            row[variable] = slopes[other];
        }
        slopes[variable] = -1.0 / variance;
        self.covariance[variable] = slopes;
        self.mean[variable] = -miss / variance;
        self.observed[variable] = Some(value);
        -0.5 * (miss * miss / variance + libm::log(variance))
    }
}
