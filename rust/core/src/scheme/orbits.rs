//! Runs of consecutive rotations of random orders.

use super::Slots;
use crate::random::Random;

/// The most rotations taken from one order. It bounds the transforms' length, and so memory.
const MOST_LAGS: usize = 1 << 14;

/// The arrangements of a test. At each lag, an orbit is rotated by that many places.
pub struct Orbits {
    pub slots: Slots,
    /// The order of the fixed sources. It is random, since a lexicon's own order is not.
    pub fixed_order: Vec<u32>,
    seed: u64,
}

impl Orbits {
    pub fn new(items: usize, permutations: usize, seed: u64) -> Self {
        let lags = Slots::run_length(permutations, items.min(MOST_LAGS));
        let mut random = Random::new(seed, 0);
        let fixed_order = random.order(items);
        Self { slots: Slots::draw(permutations, lags, &mut random), fixed_order, seed }
    }

    pub fn order(&self, orbit: usize) -> Vec<u32> {
        if let Some(lag) = self.slots.observed_lag(orbit) {
            let mut order = self.fixed_order.clone();
            order.rotate_right(lag);
            order
        } else {
            Random::new(self.seed, orbit as u64 + 1).order(self.fixed_order.len())
        }
    }
}
