//! Rotations within strata: the circles turn independently.

use super::{Circles, Slots};
use crate::random::Random;

/// The most arrangements that are taken from one order, since its items never leave their circles.
const MOST_LAGS: usize = 6 * Circles::LARGEST;
/// In a sample of the pairs: the sizes of a band, and the largest circle.
const SAMPLED_BANDS: std::ops::RangeInclusive<usize> = 8..=256;
const SAMPLED_CIRCLE: usize = 64;
/// A sample's circles of one size read their turns from one list, each from a start of its own.
const SHARED_STARTS: usize = 1 << 16;

/// The arrangements of a test. At each lag, every circle of an orbit has its own turn.
pub struct Turns {
    pub slots: Slots,
    pub layout: Circles,
    /// The pairs of bands that are scored.
    pub band_pairs: Vec<[u32; 2]>,
    pub is_sample: bool,
    /// Where each circle's turns start in `turns`.
    starts: Vec<usize>,
    turns: Vec<u16>,
    seed: u64,
}

impl Turns {
    pub fn new(strata: Vec<Vec<u32>>, permutations: usize, seed: u64) -> Self {
        let movable: usize = strata.iter().map(Vec::len).filter(|&size| size > 1).sum();
        // One order is worth a few shuffles for each movable item. Small tests can afford more.
        let most = (movable * movable / 1024).clamp(movable / 2, 2 * movable).clamp(1, MOST_LAGS);
        let lags = Self::lags(permutations, most);
        let mut random = Random::new(seed, 0);
        let layout = Circles::by_size(strata, Some(&mut random));
        let (mut starts, mut turns) = (Vec::new(), Vec::new());
        for circles in layout.circles.chunk_by(|a, b| a.places.len() == 1 && b.places.len() == 1) {
            starts.extend(std::iter::repeat_n(turns.len(), circles.len()));
            turns.extend(even_turns(circles[0].places.len(), lags, &mut random));
        }
        let (slots, band_pairs) =
            (Slots::draw(permutations, lags, &mut random), layout.all_band_pairs());
        Self { slots, layout, band_pairs, is_sample: false, starts, turns, seed }
    }

    /// The same on up to `pairs` of the pairs, which the seed and the strata alone choose.
    pub fn sampled(strata: Vec<Vec<u32>>, pairs: usize, permutations: usize, seed: u64) -> Self {
        let partners = 2 * pairs / strata.iter().map(Vec::len).sum::<usize>();
        let band = (1 << (partners / 4).max(1).ilog2())
            .clamp(*SAMPLED_BANDS.start(), *SAMPLED_BANDS.end());
        let (lags, mut random) = (Self::lags(permutations, MOST_LAGS), Random::new(seed, 0));
        let layout = Circles::mixed(strata, band.min(SAMPLED_CIRCLE), band, &mut random);
        let choices = SHARED_STARTS.min(16 * layout.circles.len());
        let (mut lists, mut starts, mut turns) =
            ([None; SAMPLED_CIRCLE + 1], Vec::new(), Vec::new());
        for circle in &layout.circles {
            let list = *lists[circle.places.len()].get_or_insert_with(|| {
                turns.extend(even_turns(circle.places.len(), lags + choices, &mut random));
                turns.len() - lags - choices
            });
            starts.push(list + random.below(choices));
        }
        let (slots, band_pairs) =
            (Slots::draw(permutations, lags, &mut random), layout.some_band_pairs(pairs));
        Self { slots, layout, band_pairs, is_sample: true, starts, turns, seed }
    }

    /// One transform takes two orbits, so they come in twos.
    fn lags(permutations: usize, most: usize) -> usize {
        Slots::run_length(permutations, 2 * most).div_ceil(2)
    }

    /// How far a circle is turned at each lag. At the observed arrangement's lag, none is.
    #[inline(always)]
    pub fn of_circle(&self, circle: usize) -> impl Iterator<Item = u16> {
        let turns = &self.turns[self.starts[circle]..][..self.slots.lags];
        let size = self.layout.circles[circle].places.len() as u16;
        let back = size - turns[self.slots.observed % self.slots.lags];
        turns.iter().map(move |turn| (turn + back).min((turn + back).wrapping_sub(size)))
    }

    /// An orbit's items before they are turned. The observed one's are in the layout's own order.
    pub fn order(&self, orbit: usize) -> Option<Vec<u32>> {
        let is_drawn = self.slots.observed_lag(orbit).is_none();
        is_drawn.then(|| self.layout.shuffled(&mut Random::new(self.seed, orbit as u64 + 1)))
    }
}

/// Every turn about equally often, in a random order. Independent draws would repeat more.
fn even_turns(size: usize, lags: usize, random: &mut Random) -> Vec<u16> {
    let mut turns: Vec<u16> = (0..size as u16).cycle().take(lags.max(size)).collect();
    random.shuffle(&mut turns);
    turns.truncate(lags);
    turns
}
