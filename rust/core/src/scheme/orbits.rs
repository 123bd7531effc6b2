//! Runs of consecutive rotations of random orders.

use super::run_length;
use crate::random::Random;

/// The most rotations taken from one order. It bounds the transforms' length, and so memory.
const MOST_LAGS: usize = 1 << 14;

/// The arrangements of a test. Slot `s` is orbit `s / lags`, rotated by `s % lags` places.
pub struct Orbits {
    pub slots: usize,
    pub lags: usize,
    /// The order of the fixed sources. It is random, since a lexicon's own order is not.
    pub fixed_order: Vec<u32>,
    /// Uniform over the slots, which is what makes the test exact.
    pub observed: usize,
    seed: u64,
}

impl Orbits {
    pub fn new(items: usize, permutations: usize, seed: u64) -> Self {
        let slots = permutations + 1;
        let lags = run_length(slots, items.min(MOST_LAGS));
        let mut random = Random::new(seed, 0);
        Self { slots, lags, fixed_order: random.order(items), observed: random.below(slots), seed }
    }

    pub fn count(&self) -> usize {
        self.slots.div_ceil(self.lags)
    }

    pub fn order(&self, orbit: usize) -> Vec<u32> {
        if orbit == self.observed / self.lags {
            let mut order = self.fixed_order.clone();
            order.rotate_right(self.observed % self.lags);
            order
        } else {
            Random::new(self.seed, orbit as u64 + 1).order(self.fixed_order.len())
        }
    }
}
