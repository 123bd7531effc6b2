//! Which arrangements a test scores. The choice depends on the input alone.

use crate::random::Random;

/// Up to this many items, a transform costs more than it saves.
const FEW_ITEMS: usize = 32;
/// The most rotations taken from one order. It bounds the transforms' length, and so memory.
const MOST_LAGS: usize = 1 << 14;

pub enum Scheme {
    /// Runs of consecutive rotations of random orders.
    Rotations,
    Shuffles(Shuffles),
}

/// Numbered arrangements within strata. Number 0 is the observed one.
pub struct Shuffles {
    pub strata: Vec<Vec<u32>>,
    /// The number of arrangements, the observed one included.
    pub count: usize,
    /// Whether these are all the arrangements, each once, or else random draws.
    pub exhaustive: bool,
    seed: u64,
}

impl Scheme {
    pub fn choose(items: usize, labels: Option<&[u32]>, permutations: usize, seed: u64) -> Self {
        let mut order: Vec<u32> = (0..items as u32).collect();
        let label = |item: u32| labels.map_or(0, |labels| labels[item as usize]);
        order.sort_by_key(|&item| label(item));
        let strata: Vec<_> =
            order.chunk_by(|&a, &b| label(a) == label(b)).map(<[u32]>::to_vec).collect();
        if strata.len() == 1 && items > FEW_ITEMS {
            return Self::Rotations;
        }
        let mut factors = strata.iter().flat_map(|stratum| 1..=stratum.len());
        let all = factors.try_fold(1usize, usize::checked_mul).filter(|&all| all <= permutations);
        Self::Shuffles(Shuffles {
            strata,
            count: all.unwrap_or(permutations + 1),
            exhaustive: all.is_some(),
            seed,
        })
    }
}

impl Shuffles {
    /// Writes which item takes each place in arrangement `number`.
    pub fn arrangement(&self, number: usize, order: &mut [u32]) {
        order.iter_mut().zip(0..).for_each(|(place, item)| *place = item);
        let (mut random, mut digits) = (Random::new(self.seed, number as u64), number);
        // Fisher–Yates, whose choices are random draws or the digits of `number`.
        for stratum in &self.strata {
            for last in (1..stratum.len()).rev() {
                let back = if self.exhaustive || number == 0 {
                    let digit = digits % (last + 1);
                    digits /= last + 1;
                    digit
                } else {
                    random.below(last + 1)
                };
                order.swap(stratum[last] as usize, stratum[last - back] as usize);
            }
        }
    }
}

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
        let lags = slots.div_ceil(slots.div_ceil(items.min(MOST_LAGS)));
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn few_arrangements_are_listed_once_and_stay_within_strata() {
        let labels = [0, 1, 0, 2, 0, 1];
        let Scheme::Shuffles(shuffles) = Scheme::choose(6, Some(&labels), 99, 0) else { panic!() };
        let mut seen = HashSet::new();
        for number in 0..shuffles.count {
            let mut order = [0; 6];
            shuffles.arrangement(number, &mut order);
            assert_eq!(order.map(|item| labels[item as usize]), labels);
            assert_eq!(order == [0, 1, 2, 3, 4, 5], number == 0);
            seen.insert(order);
        }
        assert_eq!((shuffles.count, seen.len(), shuffles.exhaustive), (12, 12, true));
    }
}
