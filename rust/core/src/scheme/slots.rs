//! The places of a test's arrangements, in runs that each come from one random order.

use crate::random::Random;

/// Slot `s` is lag `s % lags` of orbit `s / lags`.
pub struct Slots {
    pub count: usize,
    pub lags: usize,
    /// Uniform over the slots, which is what makes the test exact.
    pub observed: usize,
}

impl Slots {
    /// The length of the fewest equal runs, none over `most`, that cover a test's slots.
    pub fn run_length(permutations: usize, most: usize) -> usize {
        (permutations + 1).div_ceil((permutations + 1).div_ceil(most))
    }

    pub fn draw(permutations: usize, lags: usize, random: &mut Random) -> Self {
        Self { count: permutations + 1, lags, observed: random.below(permutations + 1) }
    }

    pub fn orbits(&self) -> usize {
        self.count.div_ceil(self.lags)
    }

    /// The observed arrangement's lag, if it is in this orbit.
    pub fn observed_lag(&self, orbit: usize) -> Option<usize> {
        (orbit == self.observed / self.lags).then_some(self.observed % self.lags)
    }

    /// `scores` has a value for each fixed source in each slot.
    pub fn put_observed_first(&self, scores: &mut [f64]) {
        let sources = scores.len() / self.count;
        (0..sources).for_each(|source| scores.swap(source, self.observed * sources + source));
    }
}
