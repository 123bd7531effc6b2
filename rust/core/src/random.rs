//! SplitMix64 (Steele, Lea and Flood 2014), addressed by seed and stream so that no draw depends
//! on which thread makes it.

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline(always)]
fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        let base = mix(seed.wrapping_add(GOLDEN_GAMMA));
        Self(mix(base.wrapping_add(stream.wrapping_mul(GOLDEN_GAMMA))))
    }

    /// The generator as it would be after `draws` draws.
    pub fn skip(self, draws: u64) -> Self {
        Self(self.0.wrapping_add(draws.wrapping_mul(GOLDEN_GAMMA)))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        mix(self.0)
    }

    /// Uniform in `0..bound`, with a bias below `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    pub fn order(&mut self, n: usize) -> Vec<u32> {
        let mut order: Vec<u32> = (0..n as u32).collect();
        self.shuffle(&mut order);
        order
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in (1..values.len()).rev() {
            values.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_are_equally_likely_across_streams() {
        let mut counts = std::collections::HashMap::new();
        for stream in 0..24_000 {
            *counts.entry(Random::new(7, stream).order(4)).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = counts.values().map(|c: &f64| (c - 1000.0).powi(2) / 1000.0).sum();
        assert_eq!(counts.len(), 24);
        assert!(chi_square < 49.7, "above the 99.9% point for 23 degrees of freedom");
    }
}
